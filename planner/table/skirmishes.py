"""Splitting a live fight into skirmishes, each a saved fight that goes on from the same moment, and joining them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from math import dist
from typing import Any

from planner import words
from planner.core import machine, state
from planner.core.dice import splitmix
from planner.core.state import MemberId
from planner.errors import AntagonistError
from planner.files.members import with_free_names
from planner.model.scenario import Scenario, skirmish_name
from planner.model.sheets import Sheet
from planner.rules.common.fight import AnyFight
from planner.rules.common.table import overruling
from planner.rules.common.table.skirmishes import rejoin, skirmish_of
from planner.table.aftermath import as_they_stand
from planner.table.asking import roll_asked
from planner.table.commands import Join, Split
from planner.table.history import History, path_of, save_new
from planner.table.play import Play, afresh
from planner.table.position import Entered, Line, Position
from planner.table.settling import play_on
from planner.table.telling import lines_of

_SEEDS = 1_000_000


def split(play: Play, command: Split) -> None:
    """The whole fight is set aside until its skirmishes are joined."""
    # Lots need nobody, and a skirmish that was waiting for them would have nothing to ask.
    while play.fight.pending and play.fight.pending.by_dice and not roll_asked(play.fight):
        play.take_a_step()
    groups, whole, before = _groups(play.fight, command.size), play.history.journal.path.stem, play.position
    play.keep_answers()
    skirmishes, earlier = [], set[int]()
    with ExitStack() as undoing:
        for number, group in enumerate(groups, 1):
            scenario, seed = _scenario_of(play.fight, group, number), splitmix(play.history.seed, number) % _SEEDS
            part = skirmish_of(play.fight, scenario, seed, earlier)
            said = f"This is skirmish {number} of {len(groups)}, split from {whole}."
            lines = [Line("overrule", part.turn, said), *lines_of(part.take_events())]
            path = save_new(scenario, seed, _position_of(part, play.position, whole), lines)
            undoing.callback(path.unlink)
            sides = {side.name: [sheet.name for sheet in side.members] for side in scenario.sides}
            skirmishes.append({"name": path.stem, "sides": sides})
            earlier |= group
        play.position = replace(before, skirmishes=skirmishes)
        said = f"The fight splits into {words.counted(len(groups), 'skirmish', 'skirmishes')}."
        play.record({"command": command.model_dump()}, [Line("overrule", play.fight.turn, said, said)])
        play.history.save()
        undoing.pop_all()


def _groups(fight: AnyFight, size: int) -> list[set[int]]:
    """The members of each skirmish. The fallen do not count toward its size."""
    fight.expect_going_on()
    names, members = fight.names.members, fight.state.scene.members
    is_in = [machine.is_in_the_fight(member.body.status) for member in members]
    ties = fight.splitter.ties()
    groups = _around_those_present(fight, size) or _dealt(fight, {who for who, each in enumerate(is_in) if each}, size)
    if len(groups) == 1:
        raise AntagonistError(f"It is one fight, and has no more than {size} members. Try a smaller size.")
    for who in (who for who in range(len(names)) if not is_in[who]):
        min(groups, key=lambda group: _remoteness(fight, who, group)).add(who)
    for tie in _linked(ties):
        home = max(groups, key=lambda group: len(group & tie))
        for group in (group for group in groups if group is not home and group & tie):
            group -= tie
            # One that this leaves with no enemies goes along too.
            if len({fight.state.scene.sides[members[who].side].team for who in group if is_in[who]}) < 2:
                home |= group
                group.clear()
        home |= tie
    if len(groups := [group for group in groups if group]) == 1:
        raise AntagonistError("Too many are caught up in one attack or hold to be parted. Play on, and split after it.")
    return groups


def _around_those_present(fight: AnyFight, size: int) -> list[set[int]] | None:
    """Skirmishes that have enemies in them already, and room for those yet to arrive. None if there are none."""
    scene = fight.state.scene
    present, late = (
        {who for who, member in enumerate(scene.members) if member.body.status == status}
        for status in (state.FIGHTING, state.WAITING)
    )
    if not late or len({scene.sides[scene.members[who].side].team for who in present}) < 2:
        return None
    wards = {who: fight.member_index(sheet.guards) for who, sheet in enumerate(fight.sheets) if sheet.guards}
    for most in range(min(size, len(present)), 1, -1):
        try:
            groups = _dealt(fight, present, most)
        except AntagonistError:
            return None
        for who in sorted(late):
            own = {wards.get(who), *(guard for guard, ward in wards.items() if ward == who)}
            min(groups, key=lambda group: (not group & own, len(group))).add(who)
        if max(map(len, groups)) <= size:
            return groups
    return None


def _dealt(fight: AnyFight, members: set[int], size: int) -> list[set[int]]:
    from planner.analysis.splitting import split_up  # networkx is slow to load

    names, splitter = fight.names.members, fight.splitter
    pairs = [*((tie[0], other) for tie in splitter.ties() for other in tie[1:]), *splitter.aims()]
    engaged = [(names[one], names[other]) for one, other in pairs if one != other and {one, other} <= members]
    return [set(map(names.index, each.members)) for each in split_up(as_they_stand(fight, members), size, engaged)]


def _linked(ties: Sequence[Sequence[int]]) -> list[set[int]]:
    """Ties that share a member are one."""
    linked: list[set[int]] = []
    for tie in map(set, filter(None, ties)):
        linked = [*(each for each in linked if not each & tie), tie.union(*(each for each in linked if each & tie))]
    return linked


def _remoteness(fight: AnyFight, who: MemberId, group: set[int]) -> tuple[bool, float, int]:
    """The fallen lie with their own side if they can, and then with whoever is nearest."""
    members, at = fight.state.scene.members, fight.view(who).at or (0, 0)
    gap = min(dist(at, fight.view(other).at or (0, 0)) for other in group)
    return all(members[other].side != members[who].side for other in group), gap, len(group)


def _scenario_of(fight: AnyFight, group: set[int], number: int) -> Scenario:
    """It names the members and their sheets. How they stand is in the skirmish's state."""
    names, members = {fight.names.members[who].casefold() for who in group}, fight.state.scene.members

    def sheet_of(who: MemberId) -> Sheet:
        sheet: Sheet = fight.sheets[who]
        keys: dict[str, Any] = {"guards": None} if sheet.guards and sheet.guards.casefold() not in names else {}
        return sheet.model_copy(update=keys | ({"at": at} if (at := fight.view(who).at) or sheet.position else {}))

    sides = (
        replace(side, members=own, direction=fight.directions[index])
        for index, side in enumerate(fight.scenario.sides)
        if (own := tuple(sheet_of(who) for who in sorted(group) if members[who].side == index))
    )
    name = skirmish_name(fight.scenario.name, number)
    return replace(fight.scenario, name=name, description="", sides=tuple(sides), bounds=None)


def _position_of(part: AnyFight, now: Position, whole: str) -> Position:
    def own(names: Sequence[str]) -> list[str]:
        return [name for name in names if name in part.names.members]

    return replace(
        now,
        fight=part.snapshot(),
        people=own(now.people),
        policies={side: now.policies[side] for side in part.names.sides},
        notes={name: now.notes[name] for name in own(list(now.notes))},
        shown=own(now.shown),
        standing={name: now.standing[name] for name in own(list(now.standing))},
        unseen=own(now.unseen),
        public=0,
        vetoed=[],
        whole=whole,
    )


def join(play: Play, command: Join) -> None:
    """Each skirmish is set aside in its turn."""
    if not play.position.skirmishes:
        raise AntagonistError("This fight has no skirmishes to join.")
    with ExitStack() as locks:
        parts = [_opened(each["name"], play, locks) for each in play.position.skirmishes]
        move: dict[str, Any] = {"command": command.model_dump()}
        said = "The skirmishes are joined."
        told = [Line("overrule", play.fight.turn, said, said)]
        play.position = replace(play.position, skirmishes=[])
        if all(step.move.keys() & {"joins", "commits"} for part in parts for step in part.step.timeline()[1:]):
            play.record(move, told)
        else:
            _catch_up_the_npcs(parts)
            told += _take_in(play, parts)
            play.record_fight(move | {"logs": list(map(_log_of, parts))}, lines=told)
        for part in (part for part in parts if not part.position.is_joined):
            part.position, part.is_undoable = replace(part.position, is_joined=True), True
            part.record({"joins": True}, [Line("overrule", part.fight.turn, said, said)])
            part.history.save()


def _catch_up_the_npcs(parts: Sequence[Play]) -> None:
    """A skirmish that has no people in it is played as far as the others have got."""
    going = [part for part in parts if part.fight.pending and not part.position.is_joined]
    turn = max((part.fight.turn for part in going if part.position.people), default=None)
    for part in (part for part in going if not part.position.people):
        part.is_undoable = True
        play_on(part, turn)


def _opened(name: str, whole: Play, locks: ExitStack) -> Play:
    history = History(path_of(name))
    locks.enter_context(history.journal.locked())
    history.catch_up()
    if not history.steps or history.head.position.whole != whole.history.journal.path.stem:
        raise AntagonistError(f"{name} is no longer a skirmish of this fight. Undo the split to go on without it.")
    if history.head.position.skirmishes:
        raise AntagonistError(f"{name} has been split too. Join its own skirmishes first.")
    return Play(history, history.head, whole.studies)


def _take_in(play: Play, parts: Sequence[Play]) -> list[Line]:
    """Returns what must be told of it."""
    fight, going = play.fight, [part for part in parts if part.fight.pending]
    if unready := fight.splitter.why_not_joined([part.fight.state.scene for part in going]):
        said = (f"Play {going[place].history.journal.path.stem} on {how_far}." for place, how_far in unready.items())
        raise AntagonistError(" ".join(["They cannot be joined just yet.", *said]))
    names = [_enlist_newcomers(play, part) for part in parts]
    told = [line for part, called in zip(parts, names, strict=True) for line in _take_direction(play, part, called)]
    delays, kept = rejoin(fight, [part.fight for part in parts], names), list[Entered]()
    play.position = replace(afresh(play.position), vetoed=[], asked=[])
    for part, called, delay in zip(parts, names, delays, strict=True):
        play.position = _with_settings_of(part, play.position, called)
        kept += [each | {"turn": each["turn"] + delay} for each in _kept_in(part)]
        told += [
            Line("overrule", fight.turn, f"{old} of {part.history.scenario.name} is now {new}.")
            for old, new in called.items()
            if old != new
        ]
    play.position = replace(play.position, kept=_pooled(kept))
    play.reset_agents()
    fight.resume()
    return told


def _enlist_newcomers(play: Play, part: Play) -> dict[str, str]:
    """Two skirmishes may each have brought in a Thug 7. Returns the name that each has in the whole."""
    fight, first = play.fight, sum(len(side.members) for side in part.history.scenario.sides)
    newcomers = part.fight.sheets[first:]
    sheets = with_free_names(newcomers, fight.names.members)
    overruling.expect_room_for(fight, sheets)
    for who, sheet in enumerate(sheets, first):
        fight.enlist(sheet, fight.names.sides.index(part.fight.view(who).side))
    return {old.name: new.name for old, new in zip(newcomers, sheets, strict=True)}


def _take_direction(play: Play, part: Play, called: Mapping[str, str]) -> Iterator[Line]:
    """What was changed in the skirmish is changed in the whole, but for an order that conflicts with another's."""
    fight, start = play.fight, part.history.scenario
    for sheet in part.fight.sheets:
        who = fight.member_index(called.get(sheet.name, sheet.name))
        if sheet.temperament != fight.sheets[who].temperament:
            fight.temper(who, sheet.temperament or "")
    for side, now in zip(start.sides, part.fight.directions, strict=True):
        index, then = fight.names.sides.index(side.name), side.direction
        now = part.fight.lineup().present(start.side_index(side.name), now)
        keys = {key: value for key, value in now if key != "orders" and value != getattr(then, key)}
        own = fight.directions[index]
        left = tuple(each for each in own.orders if each in now.orders or each not in then.orders)
        fight.direct(index, own.changed(orders=left, **keys))
        for order in (each for each in now.orders if each not in then.orders):
            try:
                overruling.redirect(fight, index, [order])
            except AntagonistError as error:
                yield Line("overrule", fight.turn, f'The order "{order}" is dropped. {error}')


def _with_settings_of(part: Play, whole: Position, called: Mapping[str, str]) -> Position:
    then, now = part.history.steps[0].position, part.position
    own = {called.get(name, name) for name in part.fight.names.members}

    def merged(theirs: Sequence[str], others: Sequence[str]) -> list[str]:
        return [*(name for name in others if name not in own), *(called.get(name, name) for name in theirs)]

    return replace(
        whole,
        people=merged(now.people, whole.people),
        shown=merged(now.shown, whole.shown),
        unseen=merged(now.unseen, whole.unseen),
        notes=whole.notes | {called.get(name, name): note for name, note in now.notes.items()},
        standing=whole.standing | {called.get(name, name): now.standing[name] for name in now.standing},
        policies=whole.policies | {side: name for side, name in now.policies.items() if name != then.policies[side]},
        dice=whole.dice if now.dice == then.dice else now.dice,
        usual=whole.usual | {key: name for key, name in now.usual.items() if name != then.usual.get(key)},
    )


def _kept_in(part: Play) -> list[Entered]:
    """The answers that its own members have given to the choice that is under way."""
    if part.fight.pending is None:
        return []
    before = part.position
    part.keep_answers()
    kept, part.position = part.position.kept, before
    own = (None, *part.fight.names.members)
    return [each | {"answers": [answer for answer in each["answers"] if answer[1] in own]} for each in kept]


def _pooled(entries: Sequence[Entered]) -> list[Entered]:
    """A side's one choice has answers from several skirmishes."""
    pooled: dict[tuple[int, str], Entered] = {}
    for each in (each for each in entries if each["answers"] and not each["roll"]):
        earlier = pooled.setdefault(
            key := (each["turn"], each["occasion"]), each | {"answers": [], "is_delegated": False}
        )
        pooled[key] = earlier | {"answers": earlier["answers"] + each["answers"]}
    return list(pooled.values())


def _log_of(part: Play) -> dict[str, Any]:
    steps = part.step.timeline()
    inner = [line for step in steps for log in step.move.get("logs", ()) for line in log["lines"]]
    return {
        "name": part.history.scenario.name,
        "lines": inner + [asdict(line) for step in steps for line in step.lines],
    }
