"""Weighing a challenge before it is thrown: the pools, the Blood that each may add, and what a win would do."""

from planner.core.boosts import claws_of, is_weak_to, stat
from planner.core.machine import log
from planner.core.records import assign, rule
from planner.core.state import NOBODY, WILLPOWER, Bits, MemberId
from planner.rules.mass import entries, rolls, stats, wounds
from planner.rules.mass.state import (
    AGGRAVATED,
    BLINDING,
    BLOOD,
    BLOW,
    BRAWL,
    BREAKING_HOLD,
    BRUTAL,
    CHEST_PLATE,
    DAMAGE,
    DEADLY,
    DISARM,
    FACING_MAJESTY,
    FOR_A_CHALLENGE,
    GRAPPLE,
    INCENDIARY,
    KNOCK_DOWN,
    KNOCK_OUT,
    PHYSICAL,
    PIERCE,
    READY,
    STAKING,
    STAMINA,
    VAMPIRE,
    Action,
    Form,
    Member,
    Scene,
    State,
    Strike,
)

_EXCEPTIONAL_EDGE = 5


@rule
def is_immune(defender: Member, action: Action) -> bool:
    """Whether an action has a tag that the defender is immune to."""
    return action.tags & defender.immune_to != 0


@rule
def weapon_in_hand(member: Member) -> int:
    """The ready weapon with the highest pool, which is the one that a Disarm takes."""
    best = NOBODY
    for index in range(stats.weapon_count(member)):
        action = member.actions[index]
        is_weapon = action.weapon != BRAWL and action.category == PHYSICAL and action.readiness == READY
        if is_weapon and stats.has_higher_pool(member, index, best):
            best = index
    return best


@rule
def is_caught_unawares(scene: Scene, member: Member) -> bool:
    """Whether a surprised member is still in its first round."""
    return member.surprised > 0 and scene.turn == member.arrives and scene.phase == 0


@rule
def maneuvers_open(scene: Scene, action: Action, target: Member) -> int:
    """The harmful maneuvers whose needs this attack on this target meets."""
    found = BLINDING | KNOCK_DOWN
    if weapon_in_hand(target) != NOBODY:
        found |= DISARM
    if stats.is_hand_to_hand(action):
        found |= GRAPPLE
    if target.kind != VAMPIRE and is_caught_unawares(scene, target):
        found |= KNOCK_OUT
    if action.weapon != BRAWL and (target.stock or wounds.is_in_last_track(target)):
        found |= PIERCE
    return found


@rule
def _stands_firm(attacker: Member, defender: Member, physical_lead: int) -> bool:
    """Against Knock Down and Knock Out. `physical_lead` is what Blood for this challenge adds to the attacker's."""
    own, other = stats.attribute(defender, defender.form, PHYSICAL), stats.attribute(attacker, attacker.form, PHYSICAL)
    return defender.focus == STAMINA and other + physical_lead <= own


@rule
def _maneuvers_that_work(
    scene: Scene, attacker: Member, action: Action, defender: Member, maneuvers: Bits, physical_lead: int
) -> int:
    if not maneuvers or is_immune(defender, action):
        return 0
    resisted = (KNOCK_DOWN | KNOCK_OUT) * _stands_firm(attacker, defender, physical_lead)
    if defender.armor & CHEST_PLATE or (defender.kind == VAMPIRE and not action.qualities & STAKING):
        resisted |= PIERCE
    return maneuvers & maneuvers_open(scene, action, defender) & ~resisted


@rule
def _pool_cost(maneuvers: Bits) -> int:
    return 2 * (maneuvers & DISARM != 0) + 2 * (maneuvers & KNOCK_OUT != 0) + 3 * (maneuvers & PIERCE != 0)


@rule
def _damage_cost(maneuvers: Bits) -> int:
    return 3 * (maneuvers & BLINDING != 0) + 3 * (maneuvers & GRAPPLE != 0) + (maneuvers & KNOCK_DOWN != 0)


@rule
def damage_of(attacker: Member, form: Form, action: Action) -> int:
    """An action's damage on a plain hit, with Potence and boosts, and before Fortitude."""
    potence = stats.potence_in(attacker, action)
    return max(action.amount, 3 if potence >= 5 else 2 if potence >= 2 else 0) + stat(attacker, form.boosts, DAMAGE)


@rule
def _after_fortitude(defender: Member, points: int, is_aggravated: bool) -> tuple[int, int]:
    """One hit, as (normal, aggravated)."""
    aggravated = max(points - defender.fortitude // 2, 0) if is_aggravated else 0
    return max(points - aggravated - max(defender.fortitude - 1, 0) // 2, 0), aggravated


@rule
def weigh(
    scene: Scene,
    strike: Strike,
    attacker: Member,
    form: Form,
    index: int,
    defender: Member,
    defending: Form,
    maneuvers: Bits,
) -> None:
    """Fill in a strike. `form` is the attacker's, and `defending` the defender's."""
    action = attacker.actions[index]
    potence, celerity = stats.potence_in(attacker, action), form.celerity * stats.is_ranged(action)
    strike.attack = max(stats.attack_pool(attacker, form, index) - _pool_cost(maneuvers), 0)
    strike.defense = max(stats.defense_pool(defender, defending, defender.purse[WILLPOWER], attacker, action), 0)
    edges = int(potence >= 3) + int(celerity >= 2) + int(action.qualities & DEADLY != 0)
    strike.edge = _EXCEPTIONAL_EDGE * (edges - int(defending.celerity >= 2 and stats.is_dodged(action)))
    strike.brutal = int(action.qualities & BRUTAL != 0)
    points = damage_of(attacker, form, action) - _damage_cost(maneuvers)
    has_claws = action.unarmed > 0 and claws_of(attacker, form.boosts) > AGGRAVATED
    burns = action.qualities & INCENDIARY != 0 and defender.kind == VAMPIRE
    is_bane = is_weak_to(defender, defender.form.boosts, action.tags)
    is_aggravated = action.effect == AGGRAVATED or has_claws or burns or is_bane
    does_harm = action.effect <= AGGRAVATED and not is_immune(defender, action)
    strike.normal, strike.aggravated = _after_fortitude(defender, points * does_harm, is_aggravated)
    points += 2 if potence >= 4 or celerity >= 4 else 1
    strike.exceptional_normal, strike.exceptional_aggravated = _after_fortitude(
        defender, points * does_harm, is_aggravated
    )
    strike.maneuvers = _maneuvers_that_work(scene, attacker, action, defender, maneuvers, 0)


@rule
def weigh_assisted(
    scene: Scene, strike: Strike, attacker: Member, index: int, defender: Member, maneuvers: Bits, pool_bonus: int
) -> None:
    """The same, for both as they are now, with a Stock NPC's help."""
    weigh(scene, strike, attacker, attacker.form, index, defender, defender.form, maneuvers)
    strike.attack += pool_bonus


@rule
def _pool_per_point(scene: Scene, who: MemberId) -> int:
    """What a point of Physical adds to a member's pool in the challenge in play."""
    challenge = scene.challenge
    if challenge.purpose >= FACING_MAJESTY:
        return int(challenge.purpose == BREAKING_HOLD)
    if who == challenge.attacker:
        return scene.members[who].actions[scene.attack.action].uses_physical
    return int(challenge.category == PHYSICAL)


@rule
def most_blood(scene: Scene, who: MemberId) -> int:
    """The most Blood that a member could put to use on Physical in the challenge in play."""
    has_use = scene.blood_boost == FOR_A_CHALLENGE and _pool_per_point(scene, who) > 0
    return stats.blood_to_spend(scene.members[who]) if has_use else 0


@rule
def weigh_raised(scene: Scene, strike: Strike, attacking: int, defending: int) -> None:
    """Fill in the strike that the challenge in play would be, with this much more Blood from each."""
    challenge, attacker = scene.challenge, scene.members[scene.challenge.attacker]
    assign(strike, challenge.strike)
    strike.attack += attacking * _pool_per_point(scene, challenge.attacker)
    strike.defense += defending * _pool_per_point(scene, challenge.defender)
    if challenge.purpose == BLOW and scene.attack.maneuvers:
        action, defender = attacker.actions[scene.attack.action], scene.members[challenge.defender]
        lead = challenge.physical_lead + attacking - defending
        strike.maneuvers = _maneuvers_that_work(scene, attacker, action, defender, scene.attack.maneuvers, lead)


@rule
def _thresholds(scene: Scene, strike: Strike) -> int:
    """Equal for raised strikes whose tests would end alike."""
    excelling = strike.exceptional_normal + strike.exceptional_aggravated - strike.normal - strike.aggravated
    excels = scene.challenge.purpose == BLOW and excelling > 0 and rolls.can_excel(strike)
    return rolls.standing(strike) + 4 * excels + 8 * strike.maneuvers


@rule
def could_matter(scene: Scene, strike: Strike, who: MemberId) -> bool:
    """Whether any Blood that the member can spend could change the result. `strike` is working space."""
    most, is_attacker = most_blood(scene, who), who == scene.challenge.attacker
    for answer in range(1 + is_attacker * most_blood(scene, scene.challenge.defender) if most else 0):
        weigh_raised(scene, strike, 0, answer)
        without = _thresholds(scene, strike)
        weigh_raised(scene, strike, most * is_attacker, answer if is_attacker else most)
        if _thresholds(scene, strike) != without:
            return True
    return False


@rule
def raise_physical(state: State, who: MemberId, blood: int) -> None:
    """Spend this much of a member's Blood on Physical, for the challenge in play."""
    challenge, member = state.scene.challenge, state.scene.members[who]
    attacking, defending = blood * (who == challenge.attacker), blood * (who != challenge.attacker)
    weigh_raised(state.scene, challenge.strike, attacking, defending)
    challenge.physical_lead += attacking - defending
    member.purse[BLOOD] -= blood
    member.blood_spent += blood
    log(state, entries.RAISED, who, blood)
