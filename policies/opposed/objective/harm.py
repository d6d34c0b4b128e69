"""What a roll is worth, as a share of putting its loser out."""

from planner.core.boosts import claws_of, dice_to_resist, stat, weaknesses_of
from planner.core.dice import digest, splitmix
from planner.core.records import assign, is_compiled, numbers, part, rare_rule, record, rows, rule
from planner.core.state import DEAD, NOBODY, WILLPOWER, Bits, Flag, MemberId, has
from planner.direction.briefs import brief_of, has_mercy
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
    Action,
    Body,
    Hit,
    Member,
    Scene,
)
from policies.common.transpositions import NO_KEY, CacheEntry, ValueCache, entry_for, figure_of, four_in
from policies.opposed.objective.odds import MOST_MARGIN, Margins, OddsTables, margins_of

# One who is nearly out still fights, so progress short of that counts for less.
SHORT_OF_OUT = 0.7
_INJURY = 0.1
# By a power's effect, the share of its actions that a target loses in each turn. A compelled one also hurts its side.
ACTIONS_LOST = (0.0, 1.0, 0.6, 1.8, 0.45, 0.0, 0.0, 0.0)
MOST_STEPS = 12
_GRAIN = 1 << 30
_MORE_THAN_ANY_DICE = 4121

Prospect = tuple[wounds.Terms, int, int, float]
"""All that a win's worth hangs on, but for its margin: the attack's terms, the points that would put its target out at
its severity and at the one that armor leaves, and the share of that which mercy lets count."""


@record
class RatedMember:
    """One member, as a side sees it."""

    boosts: Bits = 0  # Those that are on, or that it is expected to switch on.
    form: int = 0  # Stands for the boosts with which its sheet was last read, and is 0 until it has been.
    dodge: int = 0
    modifier: int = 0
    rerolls: Flag = 0
    armor_key: int = 0
    target_key: int = 0
    mercy_key: int = 0
    needs: list[int] = numbers(LETHAL + 1)
    """The points of each severity that would put it out: none if that has been dealt already."""
    deadly: int = 0  # A bit for each severity that cannot put it out without killing it.
    weapon: int = 0
    rates: list[float] = numbers(MAX_ACTIONS + 1, 0.0)  # The harm in one action with each weapon.
    pools: list[int] = numbers(MAX_ACTIONS + 1)
    weapon_keys: list[int] = numbers(MAX_ACTIONS + 1)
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
class Wins:
    """What one attack is worth if it wins by each margin, as far as that has been needed."""

    key: int = NO_KEY
    count: int = 0
    worths: list[float] = numbers(MOST_MARGIN + 1, 0.0)


@record
class WinsCache:
    entries: list[Wins] = rows(Wins, 1 << 11)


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
    wins: WinsCache = part(WinsCache)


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
    member, rated, brief = scene.members[who], scratch.rated[who], brief_of(scene, who)
    form = 1 + boosts + (member.boosted << MAX_BOOSTS)
    if rated.form != form or not is_compiled():
        rated.form = form
        _read_the_sheet(member, rated, boosts)
    rated.modifier, rated.rerolls = stats.modifier_of(scene, member), int(member.purse[WILLPOWER] > brief.reserve)
    rated.target_key = splitmix(rated.armor_key + rated.rerolls, size_up_wounds(scene, scratch, who, boosts))
    rated.mercy_key = key_of_mercy(scene, who)


@rule
def prospect_on(scene: Scene, scratch: Scratch, who: MemberId, terms: wounds.Terms, target: MemberId) -> Prospect:
    """That of an attack with these terms, on a target that has been sized up."""
    rated, severity, welcome = scratch.rated[target], terms[0], 1.0
    if scene.directed and rated.deadly >> severity & 1:
        welcome = 0.0 if has(brief_of(scene, who).spared, target) else 1 - brief_of(scene, who).mercy
    return terms, rated.needs[severity], rated.needs[max(severity - 1, 0)] * (terms[2] > 0), welcome


@rule
def prospect_of(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId) -> Prospect:
    """That of an attack, with the boosts that each member is expected to have on."""
    boosts, its_boosts = scratch.rated[who].boosts, scratch.rated[target].boosts
    terms = wounds.terms_of(scene.members[who], boosts, index, scene.members[target], its_boosts)
    return prospect_on(scene, scratch, who, terms, target)


@rule
def progress(scene: Scene, scratch: Scratch, prospect: Prospect, margin: int) -> float:
    """How far a win by this margin goes toward putting its target out, which is 1."""
    hit, (terms, need, milder_need, welcome) = scratch.hit, prospect
    if not need:
        return 0.0
    wounds.weigh(hit, terms, margin)
    made = hit.points / need
    if hit.softened:
        made += hit.softened / milder_need
    return welcome * min(made + _INJURY * hit.injury * (scene.injury_penalty > 0) * max(1 - made, 0.0), 1.0)


@rule
def worth_of(made: float) -> float:
    """The worth of getting this far toward putting a target out, which is worth 1."""
    return 1.0 if made >= 1 else SHORT_OF_OUT * made


@rare_rule
def _harm(
    scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId, dice: int, against: int
) -> float:
    margins, total = margins_between(scratch, who, target, dice, against), 0.0
    left, prospect = margins.wins, prospect_of(scene, scratch, who, index, target)
    for margin in range(1, margins.greatest + 1):
        made = progress(scene, scratch, prospect, margin)
        if made >= 1:
            return total + left
        total += margins.chances[margin] * worth_of(made)
        left -= margins.chances[margin]
    return total


@rule
def with_willpower(rated: RatedMember, dice: int) -> int:
    """A pool that stands for this one and the rerolls that its owner is expected to buy."""
    return dice + rated.rerolls * (dice > 1)


@rule
def margins_between(scratch: Scratch, who: MemberId, target: MemberId, dice: int, against: int) -> Margins:
    """Those of one roll, with both sides' rerolls."""
    dice, against = with_willpower(scratch.rated[who], dice), with_willpower(scratch.rated[target], against)
    return margins_of(scratch.tables, dice, against)


@rule
def key_of_roll(scratch: Scratch, who: MemberId, index: int, target: MemberId, dice: int, against: int) -> int:
    """Of all that the harm of one roll hangs on. Members who are alike share it, so the caches stay small."""
    rated = scratch.rated[who]
    pair = (rated.weapon_keys[index] ^ scratch.rated[target].target_key) + rated.mercy_key * (target + 1)
    # A Dodge wears down a die at a time, so the figures for its pools lie side by side.
    return pair + _MORE_THAN_ANY_DICE * (2 * dice + rated.rerolls) + against


@rule
def harm(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId, dice: int, against: int) -> float:
    """The expected worth of one attack of `dice` against a defence of `against`, with both sides' rerolls."""
    key = key_of_roll(scratch, who, index, target, dice, against)
    entry: CacheEntry = entry_for(scratch.harms, key)
    if entry.key != key:
        entry.key, entry.figure = key, _harm(scene, scratch, who, index, target, dice, against)
    return entry.figure


@rule
def attack_dice(scratch: Scratch, who: MemberId, index: int, penalty: int) -> int:
    """The dice of an attack, with the boosts that its member means to have on."""
    return max(scratch.rated[who].pools[index] + scratch.rated[who].modifier - penalty, 1)


@rule
def dodge_dice(scene: Scene, scratch: Scratch, who: MemberId, weapon: int, is_guarding: Flag, dodges: int) -> int:
    """After `dodges` more than it has rolled."""
    member, rated = scene.members[who], scratch.rated[who]
    pool = rated.dodge + stats.dodge_bonus(member, weapon, max(is_guarding, member.guarding))
    return max(pool + rated.modifier - member.dodges - dodges, 1)


@rule
def usual_harm(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId, penalty: int) -> float:
    """Against a target that has dodged once."""
    against = dodge_dice(scene, scratch, target, scene.members[who].actions[index].weapon, 0, 1)
    return harm(scene, scratch, who, index, target, attack_dice(scratch, who, index, penalty), against)


@rule
def resisting_dice(scene: Scene, scratch: Scratch, action: Action, target: MemberId) -> int:
    """The dice with which a target meets a power."""
    foe = scene.members[target]
    return stats.dice_of(scene, foe, dice_to_resist(action, foe, scratch.rated[target].boosts))


@rule
def chance_to_work(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId) -> float:
    """That a power beats its target's roll, with both sides' rerolls."""
    against = resisting_dice(scene, scratch, scene.members[who].actions[index], target)
    return margins_between(scratch, who, target, attack_dice(scratch, who, index, 0), against).wins


@rule
def harm_by_power(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId) -> float:
    """The expected worth of a power that deals damage."""
    against = resisting_dice(scene, scratch, scene.members[who].actions[index], target)
    return harm(scene, scratch, who, index, target, attack_dice(scratch, who, index, 0), against)
