"""The luck of a throw."""

from planner.core.luck import KINDS, Luck, add_luck
from planner.core.records import rule
from planner.core.state import WILLPOWER
from planner.rules.mass import attacking, rolls, wounds
from planner.rules.mass.state import (
    AGGRAVATED,
    BY_WILLPOWER,
    FELLING,
    FRIENDLY,
    OVERBID,
    TEST,
    WON,
    Scene,
    State,
)

_WOUNDED, _FELLED, _HINDERED = range(KINDS)
_RESULTS = WON + 1
# About how often one who could pay for a retest does so.
_RETESTS = 0.7


@rule
def _outlook(scene: Scene, result: int) -> tuple[float, float]:
    """Roughly, the chances of a hit and of an exceptional one after a throw with this result."""
    challenge = scene.challenge
    strike, tests = challenge.strike, challenge.tests
    last, all_outright = tests.last, tests.all_outright
    rolls.take_test(tests, result)
    leads, excels = rolls.attacker_leads(strike, tests), rolls.is_exceptional(strike, tests)
    willpower = scene.members[challenge.defender if leads else challenge.attacker].purse[WILLPOWER]
    retest = rolls.free_or_paid_retest(strike, tests, willpower)
    again = (retest == OVERBID) + _RETESTS * (retest == BY_WILLPOWER)
    rolls.take_test(tests, WON)
    hits_again = (1 + (rolls.standing(strike) > 1)) / _RESULTS
    excels_again = rolls.is_exceptional(strike, tests) / _RESULTS
    tests.last, tests.all_outright = last, all_outright
    return leads + again * (hits_again - leads), excels + again * (excels_again - excels)


@rule
def count_luck(state: State, luck: Luck) -> None:
    """Of the throw that has just been made."""
    scene, challenge = state.scene, state.scene.challenge
    if scene.ask.step != TEST:
        return
    hit = exceptional = 0.0
    for result in range(_RESULTS):
        hits, excels = _outlook(scene, result)
        surprise = (result == state.throw.result) - 1 / _RESULTS
        hit, exceptional = hit + surprise * hits, exceptional + surprise * excels
    strike, who = challenge.strike, challenge.defender
    if challenge.purpose > FRIENDLY or attacking.action_in_play(scene).effect > AGGRAVATED:
        add_luck(luck, who, _HINDERED, hit)
        return
    boxes = wounds.boxes_left(scene.members[who])
    least = boxes * (strike.maneuvers & FELLING != 0)
    plain = min(max(strike.normal + strike.aggravated, least), boxes)
    worst = min(max(strike.exceptional_normal + strike.exceptional_aggravated, least), boxes)
    add_luck(luck, who, _WOUNDED, (hit - exceptional) * plain + exceptional * worst)
    add_luck(luck, who, _FELLED, (hit - exceptional) * (plain == boxes) + exceptional * (worst == boxes))
