"""What a roll is worth, as a share of putting its loser out."""

from planner.core.boosts import dice_to_resist, stat
from planner.core.dice import digest, splitmix
from planner.core.records import assign, numbers, part, record, rows, rule
from planner.core.state import DEAD, NOBODY, WILLPOWER, Bits, Flag, MemberId, has
from planner.direction.briefs import brief_of
from planner.limits import MAX_ACTIONS, MAX_MEMBERS
from planner.rules.opposed import stats, wounds
from planner.rules.opposed.state import LETHAL, MENDING, SUPERFICIAL, Action, Body, Hit, Member, Scene
from policies.common.transpositions import SmallTable, ValueCache, cached_int, entry_for, is_cached
from policies.opposed.objective.odds import OddsTables, margins_of

# One who is nearly out still fights, so progress short of that counts for less.
SHORT_OF_OUT = 0.7
_INJURY = 0.1
# By a power's effect, the share of its actions that a target loses in each turn. A compelled one also hurts its side.
ACTIONS_LOST = (0.0, 1.0, 0.6, 1.8, 0.45, 0.0, 0.0, 0.0)


@record
class RatedMember:
    """One member, as a side sees it."""

    key: int = 0  # Of who it is, its wounds and its boosts.
    attack_key: int = 0
    dodge_key: int = 0  # These two are of all that its usual attack, and its usual Dodge of one, hang on.
    boosts: Bits = 0  # Those that are on, or that it is expected to switch on.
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
class Scratch:
    hit: Hit = part(Hit)
    body: Body = part(Body)
    trial_body: Body = part(Body)
    rated: list[RatedMember] = rows(RatedMember, MAX_MEMBERS)
    tables: OddsTables = part(OddsTables)
    harms: ValueCache = part(ValueCache)
    cache: SmallTable = part(SmallTable)


@rule
def _count_needs(scene: Scene, scratch: Scratch, member: Member, rated: RatedMember) -> None:
    rated.deadly = 0
    assign(scratch.body, member.fate)
    if rated.boosts != member.boosted:
        wounds.mend(scratch.body, stat(member, rated.boosts & ~member.boosted, MENDING))
        wounds.resize(scratch.body, scene.fills, stats.health_of(member, rated.boosts))
    for severity in range(SUPERFICIAL, LETHAL + 1):
        rated.needs[severity] = wounds.points_to_fell(member, scratch.body, scene.fills, severity, scratch.trial_body)
        rated.deadly |= (wounds.status_of(member, scratch.trial_body) == DEAD) << severity


@rule
def size_up(scene: Scene, scratch: Scratch, who: MemberId, boosts: Bits) -> None:
    """Work out the damage that would put a member out, were these boosts on."""
    member, rated = scene.members[who], scratch.rated[who]
    rated.key, rated.boosts = digest(who + (boosts << 8) + (member.boosted << 16), member.fate), boosts
    dice = 2 * stats.dice_of(scene, member, stats.PLENTY) + with_willpower(scene, who, 2)
    rated.attack_key = splitmix(who + (boosts << 8), dice)
    rated.dodge_key = splitmix(rated.key, dice + (member.dodges << 16) + (member.guarding << 32))
    if not is_cached(scratch.cache, rated.key):
        _count_needs(scene, scratch, member, rated)
    rated.deadly = cached_int(scratch.cache, rated.deadly)
    for severity in range(SUPERFICIAL, LETHAL + 1):
        rated.needs[severity] = cached_int(scratch.cache, rated.needs[severity])


@rule
def terms_of(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId) -> wounds.Terms:
    """Those of an attack, with the boosts that each member is expected to have on."""
    boosts, its_boosts = scratch.rated[who].boosts, scratch.rated[target].boosts
    return wounds.terms_of(scene.members[who], boosts, index, scene.members[target], its_boosts)


@rule
def progress(
    scene: Scene, scratch: Scratch, who: MemberId, terms: wounds.Terms, target: MemberId, margin: int
) -> float:
    """How far a win by this margin goes toward putting its target out, which is 1."""
    hit, rated = scratch.hit, scratch.rated[target]
    if not rated.needs[LETHAL]:
        return 0.0
    wounds.weigh(hit, terms, margin)
    made = hit.points / rated.needs[hit.severity] if hit.points else 0.0
    if hit.softened:
        made += hit.softened / rated.needs[hit.severity - 1]
    made = min(made + _INJURY * hit.injury * (scene.injury_penalty > 0) * max(1 - made, 0.0), 1.0)
    if scene.directed and rated.deadly >> hit.severity & 1:
        return 0.0 if has(brief_of(scene, who).spared, target) else made * (1 - brief_of(scene, who).mercy)
    return made


@rule
def worth_of(made: float) -> float:
    """The worth of getting this far toward putting a target out, which is worth 1."""
    return 1.0 if made >= 1 else SHORT_OF_OUT * made


@rule
def _harm(
    scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId, dice: int, against: int
) -> float:
    """The same as `harm`, worked out afresh."""
    dice, against = with_willpower(scene, who, dice), with_willpower(scene, target, against)
    margins, total = margins_of(scratch.tables, dice, against), 0.0
    left, terms = margins.wins, terms_of(scene, scratch, who, index, target)
    for margin in range(1, margins.greatest + 1):
        made = progress(scene, scratch, who, terms, target, margin)
        if made >= 1:
            return total + left
        total += margins.chances[margin] * worth_of(made)
        left -= margins.chances[margin]
    return total


@rule
def with_willpower(scene: Scene, who: MemberId, dice: int) -> int:
    """A pool that stands for this one and the rerolls that its owner is expected to buy."""
    return dice + (scene.members[who].purse[WILLPOWER] > brief_of(scene, who).reserve and dice > 1)


@rule
def key_of_roll(scratch: Scratch, who: MemberId, index: int, target: MemberId, dice: int, against: int) -> int:
    """A hash of all that the harm of one roll depends on."""
    pair = scratch.rated[who].attack_key ^ scratch.rated[target].dodge_key
    return splitmix(pair, index + (dice << 8) + (against << 32))


@rule
def harm(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId, dice: int, against: int) -> float:
    """The expected worth of one attack of `dice` against a defence of `against`, with both sides' rerolls."""
    key = key_of_roll(scratch, who, index, target, dice, against)
    entry = entry_for(scratch.harms, key)
    if entry.key != key:
        entry.key, entry.figure = key, _harm(scene, scratch, who, index, target, dice, against)
    return entry.figure


@rule
def attack_dice(scene: Scene, scratch: Scratch, who: MemberId, index: int, penalty: int) -> int:
    """The dice of an attack, with the boosts that its member means to have on."""
    member = scene.members[who]
    return stats.dice_of(scene, member, stats.weapon_pool(member, scratch.rated[who].boosts, index) - penalty)


@rule
def dodge_dice(scene: Scene, scratch: Scratch, who: MemberId, weapon: int, is_guarding: Flag, dodges: int) -> int:
    """After `dodges` more than it has rolled."""
    member = scene.members[who]
    pool = stats.dodge_pool(member, scratch.rated[who].boosts, weapon, max(is_guarding, member.guarding))
    return stats.dice_of(scene, member, pool - member.dodges - dodges)


@rule
def usual_harm(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId, penalty: int) -> float:
    """Against a target that has dodged once."""
    key = key_of_roll(scratch, who, index, target, penalty, -1)
    entry = entry_for(scratch.harms, key)
    if entry.key != key:
        dice = attack_dice(scene, scratch, who, index, penalty)
        against = dodge_dice(scene, scratch, target, scene.members[who].actions[index].weapon, 0, 1)
        entry.key, entry.figure = key, _harm(scene, scratch, who, index, target, dice, against)
    return entry.figure


@rule
def resisting_dice(scene: Scene, scratch: Scratch, action: Action, target: MemberId) -> int:
    """The dice with which a target meets a power."""
    foe = scene.members[target]
    return stats.dice_of(scene, foe, dice_to_resist(action, foe, scratch.rated[target].boosts))


@rule
def chance_to_work(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId) -> float:
    """That a power beats its target's roll, with both sides' rerolls."""
    dice = with_willpower(scene, who, attack_dice(scene, scratch, who, index, 0))
    against = resisting_dice(scene, scratch, scene.members[who].actions[index], target)
    return margins_of(scratch.tables, dice, with_willpower(scene, target, against)).wins


@rule
def harm_by_power(scene: Scene, scratch: Scratch, who: MemberId, index: int, target: MemberId) -> float:
    """The expected worth of a power that deals damage."""
    against = resisting_dice(scene, scratch, scene.members[who].actions[index], target)
    return harm(scene, scratch, who, index, target, attack_dice(scene, scratch, who, index, 0), against)
