"""The targets of a greedy spend: what has been spent on each so far, and what more would gain."""

from planner.core.dice import digest, splitmix
from planner.core.records import assign, numbers, part, rare_rule, record, reserve, rows, rule
from planner.core.state import NOBODY, Flag, MemberId
from planner.limits import MAX_POOL
from planner.rules.collective import effects, state
from planner.rules.collective.state import Body, Member, Scene, Side
from policies.collective.objective.appraisal import Appraisal, RatedMember
from policies.collective.objective.evaluation import threat

_EFFECTS = len(state.EFFECT_NAMES)
_REMEMBERED = MAX_POOL
# Among so few, finding twins costs more than it saves.
_FEW = 4


@record
class Gains:
    """The fall in a target's threat for each amount of one effect, filled in on demand."""

    known: int = 0
    falls: list[int] = numbers(_REMEMBERED)


@record
class Victim:
    """Its gains are kept for untouched and touched apart."""

    who: MemberId = 0
    touched: Flag = 0
    is_contested: Flag = 0
    threat: int = 0
    likeness: int = 0
    twin: MemberId = NOBODY  # The last member listed before it that is just as good a target.
    body: Body = part(Body)
    trial: Body = part(Body)
    weighed: list[int] = numbers(_EFFECTS)
    """By effect, the last count of successes that has been weighed with no price or edge, from `Greedy.scan`."""
    gains: list[Gains] = rows(Gains, 2 * _EFFECTS)


@rule
def untouch(appraisal: Appraisal, victim: Victim) -> None:
    """Put a target back as it was before any spend."""
    victim.touched, victim.is_contested, victim.threat = 0, 0, appraisal.rated[victim.who].threat
    assign(victim.body, appraisal.rated[victim.who].body)


@rule
def _likeness(member: Member, rated: RatedMember) -> int:
    """Of all that a threat and a gain hang on."""
    key = splitmix(digest(digest(member.boosted, member.stats), rated.body), rated.threat)
    key = digest(splitmix(splitmix(key, member.weak_to), member.immune_to), member.resists)
    key = splitmix(
        key, member.vampire + 2 * member.ignores_wounds + 4 * (member.purse[state.VITAE] > 0) + 8 * member.regenerate
    )
    return splitmix(key, rated.pool + (member.cover << 20) + (member.is_held << 30) + (member.is_hidden << 31))


@rule
def _find_twins(scene: Scene, appraisal: Appraisal, victims: list[Victim], side: Side) -> None:
    for place in range(side.count):
        victim = victims[side.roster[place]]
        victim.likeness = _likeness(scene.members[victim.who], appraisal.rated[victim.who])
        for earlier in range(place):
            if victims[side.roster[earlier]].likeness == victim.likeness and not scene.members[victim.who].concealment:
                victim.twin = side.roster[earlier]


@rule
def meet_victims(scene: Scene, appraisal: Appraisal, victims: list[Victim]) -> None:
    """Ready a record for each member, and find those that are as good a target as another."""
    reserve(victims, scene.member_count)
    for who in range(scene.member_count):
        victim = victims[who]
        victim.who, victim.twin = who, NOBODY
        reserve(victim.gains, 2 * _EFFECTS)
        untouch(appraisal, victim)
        for effect in range(_EFFECTS):
            victim.gains[effect].known = 0
    # Orders can tell any two members apart.
    for side in scene.sides[: 0 if appraisal.stakes.is_directed else scene.side_count]:
        if side.count > _FEW:
            _find_twins(scene, appraisal, victims, side)


@rule
def has_stand_in(victims: list[Victim], who: MemberId) -> bool:
    """Whether a twin that comes first offers the same moves."""
    return victims[who].twin != NOBODY and not (victims[who].touched or victims[victims[who].twin].touched)


@rule
def _fall(scene: Scene, appraisal: Appraisal, victim: Victim, effect: int, amount: int) -> int:
    assign(victim.trial, victim.body)
    effects.suffer(victim.trial, effect, amount)
    after = threat(scene, appraisal, victim.who, victim.trial)
    if victim.is_contested:
        # Its body does not show what the contest is expected to take, which is the same share of what is left.
        after = after * victim.threat // max(threat(scene, appraisal, victim.who, victim.body), 1)
    return victim.threat - after


@rare_rule
def _new_fall(scene: Scene, appraisal: Appraisal, victim: Victim, gains: Gains, effect: int, amount: int) -> int:
    while gains.known < amount <= _REMEMBERED:
        gains.falls[gains.known] = _fall(scene, appraisal, victim, effect, gains.known + 1)
        gains.known += 1
    return gains.falls[amount - 1] if amount <= _REMEMBERED else _fall(scene, appraisal, victim, effect, amount)


@rule
def gain_from(scene: Scene, appraisal: Appraisal, victim: Victim, effect: int, amount: int) -> int:
    """What this much more of an effect on a target would add to the plan."""
    if amount == 0:
        return 0
    gains = victim.gains[victim.touched * _EFFECTS + effect]
    fall = (
        gains.falls[amount - 1] if amount <= gains.known else _new_fall(scene, appraisal, victim, gains, effect, amount)
    )
    return -fall if effects.is_helpful(effect) else fall


@rule
def touch(victim: Victim, effect: int, amount: int, gain: int) -> None:
    """Give a target an effect that the plan has gained this much by."""
    effects.suffer(victim.body, effect, amount)
    victim.touched, victim.threat = 1, victim.threat + (gain if effects.is_helpful(effect) else -gain)
    for row in range(_EFFECTS, 2 * _EFFECTS):
        victim.gains[row].known = 0
