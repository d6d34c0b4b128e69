"""The luck of a roll."""

from planner.core.luck import KINDS, Luck, add_luck
from planner.core.records import rule
from planner.core.state import NOBODY
from planner.rules.collective import rolls
from planner.rules.collective.state import KNOCK_OUT, LAND, ROLL, State

_WITH_ITS_SIDE, _STAYING_UP, _RESISTING = range(KINDS)


@rule
def count_luck(state: State, luck: Luck) -> None:
    """Of the roll that has just been made. A side's is shared among its members."""
    scene, ask, successes = state.scene, state.scene.ask, state.throw.successes
    if ask.step == ROLL:
        side, (dice, chance_dice) = scene.sides[ask.side], rolls.side_roll(scene, ask.side)
        surprise = successes - rolls.mean_of(dice, chance_dice)
        for who in side.roster[: side.count]:
            add_luck(luck, who, _WITH_ITS_SIDE, surprise / side.count)
    elif ask.step == KNOCK_OUT:
        fails = rolls.chance_of_no_success(rolls.own_dice(scene, scene.members[ask.member]))
        add_luck(luck, ask.member, _STAYING_UP, fails - (successes == 0))
    elif ask.step == LAND and ask.member != NOBODY:
        mean = rolls.mean_of(rolls.own_dice(scene, scene.members[ask.member]), 0)
        add_luck(luck, ask.member, _RESISTING, successes - mean)
