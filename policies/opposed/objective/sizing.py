"""Sizing a member up: its pools, what would put it out, and the keys under which the odds of its rolls are kept."""

from planner.core.boosts import claws_of, stat, weaknesses_of
from planner.core.dice import digest, splitmix
from planner.core.records import assign, is_compiled, numbers, part, rare_rule, record, rows, rule
from planner.core.state import DEAD, NOBODY, Bits, Flag, MemberId
from planner.direction.briefs import brief_of, has_mercy, spare_willpower
from planner.limits import MAX_ACTIONS, MAX_BOOSTS, MAX_MEMBERS
from planner.rules.opposed import stats, wounds
from planner.rules.opposed.state import (
    AGGRAVATED,
    ARMOR,
    BRAWL,
    DAMAGE,
    LETHAL,
    MENDING,
    SUPERFICIAL,
    Body,
    Hit,
    Member,
    Scene,
)
from policies.common.transpositions import NO_KEY, ValueCache, entry_for, figure_of, four_in
from policies.opposed.objective.odds import OddsTables

MOST_STEPS = 12
_GRAIN = 1 << 30


@record
class RatedMember:
    """One member, as a side sees it."""

    boosts: Bits = 0  # Those that are on, or that it is expected to switch on.
    form: int = 0  # Stands for the boosts with which its sheet was last read, and is 0 until it has been.
    pools: list[int] = numbers(MAX_ACTIONS + 1)
    dodge: int = 0
    modifier: int = 0  # To every pool.
    rerolls: Flag = 0  # Whether it is expected to spend Willpower on them.
    # Two members have the same key if they are alike in that respect.
    weapon_keys: list[int] = numbers(MAX_ACTIONS + 1)
    armor_key: int = 0
    target_key: int = 0
    mercy_key: int = 0
    needs: list[int] = numbers(LETHAL + 1)
    """The points of each severity that would put it out: none if that has been dealt already."""
    deadly: int = 0  # A bit for each severity that cannot put it out without killing it.
    weapon: int = 0
    rates: list[float] = numbers(MAX_ACTIONS + 1, 0.0)  # The harm in one action with each weapon.
    by_power: float = 0.0  # The same for its best power, with a condition counted as harm.
    intake: float = 0.0  # The harm that it takes from one attack.
    threat: float = 0.0  # Its share of its camp's strength.
    action_worth: float = 0.0
    die_worth: float = 0.0  # Of one more die on its attack, or less than 0 until that is worked out.
    load: float = 0.0
    alarm: float = 1.0  # Above 1 for an enemy that is expected to attack someone whom the side holds dear.
    first_guess: int = NOBODY  # The head of the list of attacks that are expected on it.
    moves: int = 0  # Those that an enemy is expected to make in this turn.
    quarry: MemberId = NOBODY  # Whom it makes for. An enemy with nobody moves away from whoever goes for it.
    lag: float = 0.0  # The actions that it would lose in getting at its quarry from where it stands.
    survival: float = 1.0  # How much its later turns count, for the risk that it falls in this one.


@record
class HarmSteps:
    """Chances for each step of the way to putting a target out. A step is a box, unless it has very many."""

    key: int = NO_KEY
    count: int = 0
    chances: list[float] = numbers(MOST_STEPS + 1, 0.0)


@record
class StepsCache:
    entries: list[HarmSteps] = rows(HarmSteps, 1 << 12)


@record
class Scratch:
    hit: Hit = part(Hit)
    body: Body = part(Body)
    trial_body: Body = part(Body)
    rated: list[RatedMember] = rows(RatedMember, MAX_MEMBERS)
    tables: OddsTables = part(OddsTables)
    harms: ValueCache = part(ValueCache)
    needs: ValueCache = part(ValueCache)
    steps: StepsCache = part(StepsCache)


@rare_rule
def _count_needs(scene: Scene, scratch: Scratch, member: Member, rated: RatedMember, boosts: Bits) -> float:
    needs, deadly = rated.needs, 0
    assign(scratch.body, member.fate)
    if boosts != member.boosted:
        wounds.mend(scratch.body, stat(member, boosts & ~member.boosted, MENDING))
        wounds.resize(scratch.body, scene.fills, stats.health_of(member, boosts))
    for severity in range(SUPERFICIAL, LETHAL + 1):
        needs[severity] = wounds.points_to_fell(member, scratch.body, scene.fills, severity, scratch.trial_body)
        deadly |= (wounds.status_of(member, scratch.trial_body) == DEAD) << severity
    return figure_of(deadly, needs[SUPERFICIAL], needs[AGGRAVATED], needs[LETHAL])


@rule
def size_up_wounds(scene: Scene, scratch: Scratch, who: MemberId, boosts: Bits) -> int:
    """Work out the damage that would put a member out, were these boosts on. Returns it all in one number."""
    member, rated = scene.members[who], scratch.rated[who]
    key = digest(who + (boosts << 8) + (member.boosted << 16), member.fate)
    entry, needs = entry_for(scratch.needs, key), rated.needs
    if entry.key != key:
        entry.key, entry.figure = key, _count_needs(scene, scratch, member, rated, boosts)
    rated.deadly, needs[SUPERFICIAL], needs[AGGRAVATED], needs[LETHAL] = four_in(entry.figure)
    return int(entry.figure)


@rule
def _read_the_sheet(member: Member, rated: RatedMember, boosts: Bits) -> None:
    """The keys cover all that `wounds.terms_of` reads."""
    rated.boosts, rated.dodge = boosts, stats.dodge_pool(member, boosts, BRAWL, 0)
    banes = splitmix(member.immune_to, weaknesses_of(member, member.boosted))
    rated.armor_key = splitmix(banes, stat(member, boosts, ARMOR))
    claws, damage = claws_of(member, boosts), stat(member, boosts, DAMAGE)
    for index in range(stats.weapon_count(member)):
        action, rated.pools[index] = member.actions[index], stats.weapon_pool(member, boosts, index)
        blow = action.severity + 4 * claws * action.unarmed + 16 * (action.bonus + damage)
        rated.weapon_keys[index] = splitmix(action.tags, blow)


@rule
def key_of_mercy(scene: Scene, who: MemberId) -> int:
    """Of whom a member would rather not kill, and how much. It is 0 for the ruthless."""
    brief = brief_of(scene, who)
    return digest(int(brief.mercy * _GRAIN), brief.spared) if scene.directed and has_mercy(brief) else 0


@rule
def size_up(scene: Scene, scratch: Scratch, who: MemberId, boosts: Bits) -> None:
    """Note all that a member's rolls hang on, were these boosts on."""
    member, rated = scene.members[who], scratch.rated[who]
    form = 1 + boosts + (member.boosted << MAX_BOOSTS)
    if rated.form != form or not is_compiled():
        rated.form = form
        _read_the_sheet(member, rated, boosts)
    rated.modifier, rated.rerolls = stats.modifier_of(scene, member), int(spare_willpower(scene, who) > 0)
    rated.target_key = splitmix(rated.armor_key + rated.rerolls, size_up_wounds(scene, scratch, who, boosts))
    rated.mercy_key = key_of_mercy(scene, who)
