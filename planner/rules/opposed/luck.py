"""The luck of a roll in a contest."""

from planner.core.luck import KINDS, Luck, add_luck
from planner.core.records import rule
from planner.core.state import NOBODY, MemberId
from planner.rules.opposed import attacking, rolls
from planner.rules.opposed.state import DODGING, REROLL, ROLL, UNROLLED, Roll, Scene, State

_STRIKING, _STRUCK, _STRUCK_WHILE_HURT = range(KINDS)
# A lead of this many successes is taken to be safe.
_SAFE_LEAD = 3


@rule
def _expected(roll: Roll) -> float:
    return rolls.mean_successes(roll.dice, 0) if roll.stage == UNROLLED else 1.0 * roll.throw.successes


@rule
def _add_blow(scene: Scene, luck: Luck, attacker: MemberId, target: MemberId, lead: float, surprise: float) -> None:
    """Successes count only as far as the attacker, who was expected to have this lead, is likely to win."""
    fate = scene.members[target].fate
    amount = surprise * min(max((lead + _SAFE_LEAD - 0.5) / (2 * _SAFE_LEAD), 0.0), 1.0)
    add_luck(luck, attacker, _STRIKING, amount)
    add_luck(luck, target, _STRUCK, amount)
    add_luck(luck, target, _STRUCK_WHILE_HURT, amount * (fate.superficial + fate.aggravated) / fate.health)


@rule
def count_luck(state: State, luck: Luck) -> None:
    """Of the roll that has just been made."""
    scene, attack, defense = state.scene, state.scene.contest.attack, state.scene.contest.defense
    if (scene.ask.step != ROLL and scene.ask.step != REROLL) or defense.member == NOBODY:
        return
    roll, sign = attacking.asked_roll(scene), 1 - 2 * scene.contest.is_defense_asked
    more = rolls.mean_successes(rolls.dice_to_reroll(roll.throw), roll.throw.tens % 2) * (scene.ask.step == REROLL)
    lead = _expected(attack) - _expected(defense) + sign * more
    surprise = sign * (state.throw.successes - _expected(roll) - more)
    _add_blow(scene, luck, attack.member, defense.member, lead, surprise)
    if defense.action != DODGING:
        _add_blow(scene, luck, defense.member, attack.member, -lead, -surprise)
