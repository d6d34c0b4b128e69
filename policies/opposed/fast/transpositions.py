"""What `fast` keeps of a side's declarations in its transposition table, and what makes two positions the same."""

from planner.core.boosts import spent_boosts
from planner.core.dice import digest, splitmix
from planner.core.machine import is_in_the_fight
from planner.core.records import rule
from planner.core.state import FIGHTING, MemberId
from planner.direction.briefs import spare_willpower
from planner.rules.opposed import conditions, intents, legality, stats
from planner.rules.opposed.state import ARC, DONE, READY, THROW, TO_POINT, Choice, Deed, Scene
from policies.common.camps import MemberList
from policies.common.transpositions import TranspositionTable, cached_four, cached_int, key_of_ask
from policies.opposed.objective.forecast import is_a_standoff, retreats_of


@rule
def _key_of_member(scene: Scene, who: MemberId) -> int:
    """Of Willpower that only buys rerolls, it matters only whether there is any, and of an enemy's shots, only two."""
    member = scene.members[who]
    flags = 2 * (spare_willpower(scene, who) > 0) + legality.is_caught_unawares(scene, member)
    key = splitmix(flags + 4 * retreats_of(member) + 16 * member.boosted, member.x + (member.y << 32))
    key, has_costs = digest(key ^ conditions.key_of(member), member.fate), member.boost_count > 0
    for action in member.actions[: stats.weapon_count(member)]:
        loaded = action.loaded if member.side == scene.ask.side else min(action.loaded, DONE)
        key = splitmix(key, action.ready + 2 * loaded + (action.uses << 32))
        has_costs |= action.has_cost > 0
    return digest(key ^ spent_boosts(member), member.purse) if has_costs or member.hunger else key


@rule
def key_of_position(scene: Scene, sides: MemberList, random_key: int) -> int:
    """A hash of all that a fight can change and that the pending decision depends on."""
    key = splitmix(key_of_ask(scene, sides, random_key), (scene.turn < scene.max_turns) + 2 * is_a_standoff(scene))
    for who in range(scene.member_count):
        member = scene.members[who]
        status = member.body.status
        key = splitmix(key, _key_of_member(scene, who) if status == FIGHTING else int(is_in_the_fight(status)))
    return key


@rule
def _cache_deed(cache: TranspositionTable, deed: Deed) -> None:
    deed.do, deed.action, deed.target, deed.way = cached_four(cache, deed.do, deed.action, deed.target, deed.way)
    if deed.do == ARC:
        deed.also = cached_int(cache, deed.also)
    if deed.do == THROW or deed.do == READY or deed.way == TO_POINT:
        deed.x, deed.y = cached_int(cache, deed.x), cached_int(cache, deed.y)


@rule
def cache_declarations(scene: Scene, cache: TranspositionTable, choice: Choice) -> None:
    """Store a side's declarations in the table or, on a hit, read them from there."""
    for place in range(scene.sides[scene.ask.side].count):
        each = intents.blank_declaration(choice, place) if cache.is_hit else choice.declarations[place]
        each.boosts, each.pulls, _, _ = cached_four(cache, each.boosts, each.pulls, 0, 0)
        for slot in range(DONE):
            _cache_deed(cache, intents.deed_in(each, slot))
