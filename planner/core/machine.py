"""The records and rules that every rule set's state machine shares: who is asked, the log, and the end."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from planner.core.dice import roll_key, splitmix
from planner.core.luck import Luck
from planner.core.records import rare_rule, reserve, rule
from planner.core.state import (
    DOWN,
    FIGHTING,
    MUTUAL,
    STALEMATE,
    WAITING,
    WIN,
    Ask,
    BaseScene,
    BaseSide,
    BaseState,
    Flag,
    Log,
    MemberId,
    MemberRecord,
    SideId,
    Status,
    has,
    own_brief,
)

# The kinds of log entry that every rule set has. Each numbers its own from 0.
TURN_BEGINS, ARRIVES, LEAVES, ENDS = range(-4, 0)


STALLED_TURNS = 50
"""A fight is a stalemate after this many turns in which nobody gets anywhere. Even one chance die scores sooner."""


@rule
def _unworn(member: MemberRecord) -> tuple[int, int]:
    return 0, 0


@rule
def _lengthen(member: MemberRecord, boxes: int) -> None:
    member.body.health += boxes


@rule
def _count_no_luck(state: BaseState, luck: Luck) -> None:
    return


@dataclass(frozen=True)
class Machine:
    """A rule set's state machine. Its state has `scene`, `log`, and `sealed`: a hidden choice for each side."""

    state: type[Any]
    begin: Callable[[Any], None]
    """Run up to the first ask."""
    throw: Callable[[Any, int], None]
    """Answer an ask for dice, from the fight's key."""
    advance: Callable[[Any], None]
    """Apply the answer to the ask, and run up to the next."""
    carry_on: Callable[[Any], None]
    """Find the next ask after the Storyteller has changed the state. It is never compiled."""
    wear: Callable[[Any], tuple[int, int]] = _unworn
    """Give a member's marked boxes, and the blood that it has."""
    lengthen: Callable[[Any, int], None] = _lengthen
    """Add empty boxes to a member's track, or take them away."""
    count_luck: Callable[[Any, Luck], None] = _count_no_luck
    """Add that of the dice that have just been thrown, so that a study can take it out of its results."""


@rule
def log(
    state: BaseState, kind: int, who: MemberId, a: int = 0, b: int = 0, c: int = 0, d: int = 0, e: int = 0, f: int = 0
) -> None:
    """Add an entry to the log, if one is being kept. Its `kind` says what the figures mean."""
    if state.log.kept:
        _write(state.log, state.scene, kind, who, a, b, c, d, e, f)


@rare_rule
def _write(
    written: Log, scene: BaseScene, kind: int, who: MemberId, a: int, b: int, c: int, d: int, e: int, f: int
) -> None:
    reserve(written.entries, written.count + 1)
    entry = written.entries[written.count]
    entry.turn, entry.phase, entry.kind, entry.who = scene.turn, scene.phase, kind, who
    entry.a, entry.b, entry.c, entry.d, entry.e, entry.f = a, b, c, d, e, f
    written.count += 1


@rule
def put_ask(ask: Ask, side: SideId, who: MemberId, by_dice: bool, is_sealed: bool) -> bool:
    """Say who is asked next, and return True. A sealed ask takes no serial, so the sides' order changes no key."""
    ask.side, ask.member, ask.by_dice = side, who, int(by_dice)
    ask.serial += not is_sealed
    return True


@rule
def random_key_for(scene: BaseScene, fight: int) -> int:
    """The asked side's own source of chance for this decision. It is too short to give the dice away."""
    purpose = 1000 + scene.ask.step
    return splitmix(roll_key(fight, scene.turn, scene.sides[scene.ask.side].key, purpose), scene.ask.serial) >> 31


@rule
def shuffle_sides(scene: BaseScene, key: int, order: list[int]) -> None:
    """Put the sides in an order that depends on the key and on their names, and not on how they are listed."""
    for side in range(scene.side_count):
        lot, place = splitmix(key, scene.sides[side].key), 0
        for each in scene.sides[: scene.side_count]:
            place += splitmix(key, each.key) < lot
        order[place] = side


@rule
def rank_of(score: int, lot: int, key: int) -> int:
    """A place in an order: by score, and then by lot."""
    return (score << 32) + (splitmix(lot, key) >> 31)


@rule
def insert_by_rank(order: list[int], count: int, ranks: list[int], who: MemberId) -> None:
    """Add a member to the first `count` of an order that runs from the highest rank."""
    place = count
    while place and ranks[who] > ranks[order[place - 1]]:
        order[place] = order[place - 1]
        place -= 1
    order[place] = who


@rule
def admit(state: BaseState, who: MemberId, is_mid_turn: bool) -> bool:
    """Bring a member in if its turn has come. Those who are there from the start are not announced."""
    member, turn = state.scene.members[who], state.scene.turn
    if member.body.status != WAITING or member.arrives > turn:
        return False
    member.body.status, member.arrives, state.scene.headway_on = FIGHTING, turn, turn
    if turn > 1 or is_mid_turn:
        log(state, ARRIVES, who)
    return True


@rule
def list_fighters(scene: BaseScene) -> None:
    """Fill in each side's roster with its members who are fighting."""
    for each in scene.sides[: scene.side_count]:
        each.count = 0
    for who in range(scene.member_count):
        if scene.members[who].body.status == FIGHTING:
            side = scene.sides[scene.members[who].side]
            side.roster[side.count] = who
            side.count += 1


@rule
def leave(state: BaseState, who: MemberId, status: Status) -> None:
    """Take a member out of the fight as down, dead or fled, and log it."""
    state.scene.members[who].body.status, state.scene.headway_on = status, state.scene.turn
    log(state, LEAVES, who, status)


@rule
def are_enemies(scene: BaseScene, side: SideId, other: int) -> bool:
    """Whether two sides are on different teams."""
    return bool(scene.sides[side].team != scene.sides[other].team)


@rule
def is_in_the_fight(status: Status) -> bool:
    """Those yet to arrive keep their side in the fight."""
    return status <= FIGHTING


@rule
def is_at_the_winners_mercy(scene: BaseScene, who: MemberId) -> bool:
    """Whether a member is down, on a side that has lost."""
    member = scene.members[who]
    has_lost = scene.outcome == WIN and scene.sides[member.side].team != scene.winner
    return bool(has_lost and member.body.status == DOWN)


@rule
def is_as_good_as_dead(scene: BaseScene, who: MemberId) -> bool:
    """One whom a winner was ordered to spare, or to take alive, is not."""
    if not is_at_the_winners_mercy(scene, who):
        return False
    for other in range(scene.member_count if scene.directed else 0):
        if scene.sides[scene.members[other].side].team == scene.winner and has(own_brief(scene, other).spared, who):
            return False
    return True


@rule
def end_with(state: BaseState, teams: int, outcome_without_winner: int) -> None:
    """End the fight. It is a win if `teams` has the bit of exactly one team."""
    scene = state.scene
    scene.outcome = outcome_without_winner
    for team in range(scene.side_count):
        if teams == 1 << team:
            scene.outcome, scene.winner = WIN, team
    log(state, ENDS, scene.winner, scene.outcome, int(is_cut_off(scene)))


@rule
def has_met_aim(scene: BaseScene, side: BaseSide, is_left: Flag) -> bool:
    """As a turn ends."""
    return bool(0 < side.goal <= side.progress or (is_left and 0 < side.survive <= scene.turn))


@rule
def track_stores(member: MemberRecord) -> bool:
    """As a turn ends. Returns whether what a member has to spend has changed."""
    before, member.last_stores = member.last_stores, 0
    for resource in range(len(member.purse)):
        member.last_stores += member.purse[resource]
    member.is_hoarding = int(0 < before == member.last_stores)
    return before != member.last_stores


@rule
def track_wear(scene: BaseScene, member: MemberRecord, wounds: int) -> None:
    """As a turn ends. A member who is worse hurt than ever before, or has less left to spend, is being worn down."""
    if track_stores(member) or wounds > member.worst_wounds:
        member.worst_wounds, scene.headway_on = max(wounds, member.worst_wounds), scene.turn


@rule
def _is_stalled(scene: BaseScene) -> bool:
    """A side that is lasting out its turns is getting somewhere, and so is one that waits for help."""
    if scene.turn - scene.headway_on < STALLED_TURNS:
        return False
    for member in scene.members[: scene.member_count]:
        if member.body.status == WAITING or (member.body.status == FIGHTING and scene.sides[member.side].survive):
            return False
    return True


@rule
def is_cut_off(scene: BaseScene) -> bool:
    """Whether the turn limit ended a fight that was still being decided."""
    return bool(scene.outcome == STALEMATE and scene.turn >= scene.max_turns and not _is_stalled(scene))


@rule
def check_ending(state: BaseState, turn_is_over: bool) -> None:
    """End the fight if it is over. An aim that is met outranks being the last team left."""
    scene = state.scene
    sides_left = teams_left = teams_with_aim_met = 0
    for member in scene.members[: scene.member_count]:
        if is_in_the_fight(member.body.status):
            sides_left |= 1 << member.side
    for index in range(scene.side_count):
        side = scene.sides[index]
        is_left = sides_left >> index & 1
        teams_left |= is_left << side.team
        if turn_is_over and has_met_aim(scene, side, is_left):
            teams_with_aim_met |= 1 << side.team
    if teams_with_aim_met:
        end_with(state, teams_with_aim_met, MUTUAL)
    elif teams_left & (teams_left - 1) == 0:
        end_with(state, teams_left, MUTUAL)
    elif turn_is_over and (scene.turn >= scene.max_turns or _is_stalled(scene)):
        end_with(state, 0, STALEMATE)
