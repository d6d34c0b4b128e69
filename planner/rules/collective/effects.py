"""What successes buy, and what that does to a target."""

from planner.core.boosts import claws_of, is_weak_to, stat
from planner.core.records import reserve, rule
from planner.core.state import NOBODY, ActionId, Bits, MemberId
from planner.rules.collective import conditions, state, stats
from planner.rules.collective.state import Action, Body, Choice, Member, Scene, Spend
from planner.rules.collective.wounds import heal, wound


@rule
def is_damage(effect: int) -> bool:
    """Whether an effect is bashing, lethal or aggravated damage."""
    return state.BASHING <= effect <= state.AGGRAVATED


@rule
def is_helpful(effect: int) -> bool:
    """Whether an effect is for the user's own side."""
    return effect == state.HEAL or effect == state.HIDE


@rule
def effect_on(action: Action, target: Member, claws: int = 0) -> int:
    """What an action does to this target, after its immunities, its weaknesses, its kind and the user's claws."""
    if action.tags & target.immune_to:
        return state.NOTHING
    if is_weak_to(target, target.boosted, action.tags) and is_damage(action.effect):
        return state.AGGRAVATED
    if action.firearm and target.vampire and action.effect == state.LETHAL:
        return state.BASHING
    return max(action.effect, claws * action.unarmed)


@rule
def damage_edge(scene: Scene, member: Member, boosts: Bits, target: Member) -> int:
    """What is added to each damaging spend: the spender's boosts, less armor that soaks."""
    return stat(member, boosts, state.DAMAGE) - (stats.armor_of(target, target.boosted) if scene.soak else 0)


@rule
def amount_of(action: Action, successes: int, edge: int) -> int:
    """Points of damage, turns of stun, dice taken, wounds healed or progress made."""
    if is_damage(action.effect):
        return max(successes + edge, 0)
    if conditions.is_all_or_nothing(action.effect):
        return action.lasts if successes >= action.needs else 0
    return successes


@rule
def bought(scene: Scene, spend: Spend) -> tuple[int, int]:
    """The effect that a spend has, and its amount."""
    member = scene.members[spend.member]
    action = member.actions[spend.action]
    if spend.target == NOBODY:
        return action.effect, spend.successes
    target = scene.members[spend.target]
    edge = damage_edge(scene, member, member.boosted, target)
    return effect_on(action, target, claws_of(member, member.boosted)), amount_of(action, spend.successes, edge)


@rule
def suffer(body: Body, effect: int, amount: int) -> None:
    """Give a body this much damage, healing or a condition."""
    if is_damage(effect):
        wound(body, effect, amount)
        body.charmed *= amount == 0
    elif effect == state.HEAL:
        heal(body, amount)
    else:
        conditions.inflict(body, effect, amount)


@rule
def suffer_mishap(scene: Scene, body: Body) -> None:
    """Give a body what the `mishap` option says of a dramatic failure."""
    if scene.mishap == state.BRUISING:
        wound(body, state.BASHING, 1)
    elif scene.mishap == state.EXPOSING:
        body.exposed = 1


@rule
def add_spend(choice: Choice, member: int, action: ActionId, target: MemberId, successes: int) -> None:
    """Put one more spend at the end of a choice."""
    reserve(choice.spends, choice.spend_count + 1)
    spend = choice.spends[choice.spend_count]
    spend.member, spend.action, spend.target, spend.successes = member, action, target, successes
    spend.resisted, choice.spend_count = 0, choice.spend_count + 1


@rule
def add_mishap(choice: Choice, member: int) -> None:
    """Have one more member take a dramatic failure in a choice."""
    choice.mishaps[choice.mishap_count] = member
    choice.mishap_count += 1


@rule
def has_mishap(choice: Choice, member: int) -> bool:
    """Whether a choice already gives this member a dramatic failure."""
    for who in choice.mishaps[: choice.mishap_count]:
        if who == member:
            return True
    return False
