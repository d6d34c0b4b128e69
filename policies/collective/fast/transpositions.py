"""What `fast` keeps of a decision in its transposition table, and what makes two positions the same."""

from planner.core.boosts import spent_boosts
from planner.core.dice import digest, splitmix
from planner.core.machine import is_in_the_fight
from planner.core.records import reserve, rule
from planner.core.state import FIGHTING, UNLIMITED, WAITING, WILLPOWER
from planner.rules.collective.state import CHOSEN, DECLARE, VITAE, Choice, Member, Scene
from policies.collective.fast.declare import declare_strategy, draw_a_strategy
from policies.collective.objective.estimate import Estimate
from policies.common.camps import US, MemberList
from policies.common.matrix_games import drawn
from policies.common.transpositions import TranspositionTable, cached, cached_four, cached_int, key_of_ask


@rule
def _with_member(scene: Scene, key: int, member: Member) -> int:
    key ^= member.boosted + (member.is_held << 6) + (member.is_hidden << 7) + (member.is_hoarding << 8)
    key ^= member.purse[WILLPOWER] << 9
    key = digest(key ^ (member.purse[VITAE] << 32), member.body)
    has_costs = member.boost_count > 0
    for each in member.actions[: member.action_count]:
        has_costs |= each.has_cost > 0
        if each.uses != UNLIMITED:
            key = splitmix(key, each.uses)
    if has_costs:
        key = digest(key ^ (spent_boosts(member) + (member.vitae_spent << 8)), member.purse)
    is_spending = scene.ask.step != DECLARE and member.side == scene.ask.side
    return splitmix(key, member.open + (member.cap << 32)) if is_spending else key


@rule
def key_of_position(scene: Scene, sides: MemberList, random_key: int) -> int:
    """A hash of all that a fight can change and that the pending decision depends on."""
    key, side = key_of_ask(scene, sides, random_key), scene.sides[scene.ask.side]
    for member in scene.members[: scene.member_count]:
        status = member.body.status
        key = _with_member(scene, key, member) if status == FIGHTING else splitmix(key, is_in_the_fight(status))
        if status == WAITING:
            key = splitmix(key, scene.turn)
    if scene.ask.step == DECLARE:
        return key
    for who in side.order[: 0 if scene.order == CHOSEN else side.count]:
        key = splitmix(key, who)
    return splitmix(key, side.successes + (side.mishaps << 32))


@rule
def _cache_declarations(cache: TranspositionTable, choice: Choice, count: int) -> None:
    """Store a side's declarations in the table or, on a hit, read them from there."""
    for each in choice.declarations[:count]:
        each.action, each.boosts, each.willpower, each.vitae = cached_four(
            cache, each.action, each.boosts, each.willpower, each.vitae
        )
        each.further = cached_int(cache, each.further) if each.vitae else 0


@rule
def draw_from_cached_mix(
    scene: Scene, cache: TranspositionTable, estimate: Estimate, random_key: int, choice: Choice
) -> None:
    """Every strategy is kept, since another fight may draw another. A hit stops at the one that is drawn."""
    mixture = estimate.mixtures[US]
    mixture.count = cached_int(cache, mixture.count)
    for strategy in range(mixture.count):
        mixture.chances[strategy] = cached(cache, mixture.chances[strategy])
    for strategy in range(drawn(mixture.chances, mixture.count, random_key) + 1 if cache.is_hit else mixture.count):
        if mixture.chances[strategy] > 0:
            if not cache.is_hit:
                declare_strategy(scene, estimate, strategy, choice)
            _cache_declarations(cache, choice, scene.sides[scene.ask.side].count)
    if not cache.is_hit:
        draw_a_strategy(scene, estimate, random_key, choice)


@rule
def cache_spends(cache: TranspositionTable, choice: Choice) -> None:
    """Store a spend in the table or, on a hit, read it from there."""
    choice.spend_count = cached_int(cache, choice.spend_count)
    reserve(choice.spends, choice.spend_count)
    for spend in choice.spends[: choice.spend_count]:
        spend.member, spend.action, spend.target, spend.successes = cached_four(
            cache, spend.member, spend.action, spend.target, spend.successes
        )
    choice.mishap_count = cached_int(cache, choice.mishap_count)
    for index in range(choice.mishap_count):
        choice.mishaps[index] = cached_int(cache, choice.mishaps[index])
