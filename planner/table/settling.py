"""Playing on with nobody asked, and saying what it cost."""

from collections.abc import Iterator

from planner import words
from planner.core.questions import Defaults
from planner.core.state import MemberId
from planner.rules.common.fight import AnyFight
from planner.rules.common.table.choices import Fixed
from planner.table import commands
from planner.table.asking import Replay, people_asked
from planner.table.background import stand_ins, with_people
from planner.table.play import Play
from planner.table.position import Line
from planner.table.telling import is_out_of_sight


def settle(play: Play, command: commands.Settle) -> None:
    """Given and standing answers hold, and `typical` makes the rest of people's choices."""
    play.fight.expect_going_on()
    before, turn = play.fight.branched(), max(play.fight.turn, 1)
    said = f"The Storyteller settles the rest of the {command.until}."
    play.record({"command": command.model_dump()}, [Line("overrule", turn, said, said)])
    play_on(play, turn + 1 if command.until == "turn" else None)
    costs = dict(_costs(before, play.fight, play.position.people))
    shown = [cost for name, cost in costs.items() if name in play.position.shown]
    text, for_players = (" ".join(["The cost:", *each]) if each else "" for each in (costs.values(), shown))
    text = text or "It cost nothing." * bool(play.position.people)
    if text:
        play.record({}, [Line("cost", play.fight.turn, text, for_players)])


def play_on(play: Play, turn: int | None) -> None:
    """Until a turn begins, or to the end. A turn is saved as one step, which is many times quicker."""
    fight, position = play.fight, play.position
    hiders = [sheet.name for who, sheet in enumerate(fight.sheets) if _may_hide(play, who)]

    def goes_on() -> bool:
        return fight.pending is not None and (turn is None or fight.turn < turn)

    play.reset_agents(stand_ins(with_people(play.history.scenario, position.policies, position.people)))
    while goes_on() and (play.position.committed is not None or play.is_answered_in_part):
        if not play.question:
            play.take_a_step()
            continue
        for who, choice in _standing_parts(play).items():
            play.fix([who], choice)
        play.delegate()
    while goes_on():
        began = fight.turn
        while fight.pending and fight.turn == began:
            if fight.pending.by_dice:
                fight.roll()
            else:
                fight.apply(fight.editor.around(_standing_parts(play), play.decide))
            # Lines are withheld by who is hidden as they are recorded, so that must not have changed since.
            if not play.is_sealed and any(is_out_of_sight(fight, position, name) for name in hiders):
                break
        play.record_fight({"command": commands.Settle().model_dump()})
    play.reset_agents()


def _may_hide(play: Play, who: MemberId) -> bool:
    has_a_power = any(getattr(each, "effect", None) == "hide" for each in play.fight.sheets[who].usable_actions)
    return has_a_power or is_out_of_sight(play.fight, play.position, play.fight.names.members[who])


def _standing_parts(play: Play) -> Fixed:
    """One who has a standing answer keeps to it, and takes the defaults for the rest of that choice."""
    fight, position = play.fight, play.position
    step, names = fight.pending.step if fight.pending else "", fight.names.members
    named = [name for name in position.people if position.standing.get(name, {}).get(step) in ("never", "always")]
    if not named or not (bound := [who for who in people_asked(fight, position) if names[who] in named]):
        return {}
    return dict.fromkeys(bound, fight.interview(Replay(fight, position, fill=Defaults().ask), bound))


def _costs(before: AnyFight, after: AnyFight, people: list[str]) -> Iterator[tuple[str, str]]:
    for who in sorted(map(after.member_index, people)):
        then, now = before.view(who), after.view(who)
        had, has = (fight.referee.gauges(who) for fight in (before, after))
        parts = [f"took {more} {kind}" for kind in now.wounds if (more := now.wounds[kind] - then.wounds[kind]) > 0]
        purses = (fight.state.scene.members[who].purse for fight in (before, after))
        spent = {name: was - left for name, was, left in zip(after.sheets[who].purse, *purses, strict=False)}
        spent = {name: count for name, count in spent.items() if name in has}
        parts += [f"spent {count} {words.title(name)}" for name, count in spent.items() if count > 0]
        if "hunger" in had and "hunger" in has and has["hunger"].value > had["hunger"].value:
            parts.append(f"is at Hunger {has['hunger'].value}")
        if now.status not in (then.status, "fighting"):
            parts.append(f"{'has' if now.status == 'fled' else 'is'} {now.status}")
        if parts:
            yield now.name, f"{now.name} {words.listed(parts)}."
