"""What a roll is worth, as a share of putting its loser out."""

from planner.core.boosts import dice_to_resist
from planner.core.records import rare_rule, rule
from planner.core.state import Flag, MemberId, has
from planner.direction.briefs import brief_of
from planner.rules.opposed import stats, wounds
from planner.rules.opposed.state import Action, Scene
from policies.common.transpositions import CacheEntry, entry_for
from policies.opposed.objective.odds import Margins, margins_of
from policies.opposed.objective.sizing import RatedMember, Scratch

# One who is nearly out still fights, so progress short of that counts for less.
SHORT_OF_OUT = 0.7
_INJURY = 0.1
# By a power's effect, the share of its actions that a target loses in each turn. A compelled one also hurts its side.
ACTIONS_LOST = (0.0, 1.0, 0.6, 1.8, 0.45, 0.0, 0.0, 0.0)
# Odd, so that the keys of different pools fall on different places in a cache.
_MORE_THAN_ANY_DICE = 4121

Prospect = tuple[wounds.Terms, int, int, float]
"""All that a win's worth hangs on, but for its margin: the attack's terms, the points that would put its target out at
its severity and at the one that armor leaves, and the share of that which mercy lets count."""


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
    return stats.dice_in(scratch.rated[who].pools[index] + scratch.rated[who].modifier - penalty)


@rule
def dodge_dice(scene: Scene, scratch: Scratch, who: MemberId, weapon: int, is_guarding: Flag, dodges: int) -> int:
    """After `dodges` more than it has rolled."""
    member, rated = scene.members[who], scratch.rated[who]
    pool = rated.dodge + stats.dodge_bonus(member, weapon, max(is_guarding, member.guarding))
    return stats.dice_in(pool + rated.modifier - member.dodges - dodges)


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
