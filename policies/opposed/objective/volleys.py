"""What several blows on one target come to, as each Dodge wears it down."""

from planner.core.records import numbers, rare_rule, record, rule
from planner.core.state import NOBODY, ActionId, Flag, MemberId
from planner.rules.opposed.state import AGGRAVATED, Scene
from policies.common.stakes import spread_share, stake_in
from policies.common.transpositions import entry_for
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.harm import dodge_dice, key_of_roll, margins_between, progress, prospect_of, worth_of
from policies.opposed.objective.sizing import MOST_STEPS, HarmSteps, Scratch


@record
class Blow:
    member: MemberId = NOBODY
    slot: int = 0
    action: ActionId = 0
    tackles: Flag = 0
    target: MemberId = NOBODY
    dice: int = 0
    answer_dice: int = 0
    chance: float = 1.0  # That the target is in range for it.
    answered: float = 0.0  # The chance that it is a merged roll.


@record
class Volley(HarmSteps):
    dodges: int = 0
    worths: list[float] = numbers(MOST_STEPS + 1, 0.0)  # Of each step.
    worth: float = 0.0
    gains: list[float] = numbers(MOST_STEPS + 1, 0.0)  # What each count of further steps would add to its worth.


@rule
def _reckon(volley: Volley) -> None:
    for more in range(volley.count + 1):
        total = 0.0
        for step in range(volley.count + 1):
            total += volley.chances[step] * volley.worths[min(step + more, volley.count)]
        if more == 0:
            volley.worth = total
        volley.gains[more] = total - volley.worth


@rule
def clear_volley(appraisal: Appraisal, volley: Volley, target: MemberId) -> None:
    """Make a volley one of no blows on this target."""
    volley.count, volley.dodges = max(min(appraisal.rated[target].needs[AGGRAVATED], MOST_STEPS), 1), 0
    for step in range(volley.count + 1):
        made = step / volley.count
        # A side that spreads harm finds more of the worth in the first wounds.
        volley.worths[step] = worth_of(made) + appraisal.stakes.spread * (made * (2 - made) - worth_of(made))
        volley.chances[step], volley.gains[step] = 1.0 * (step == 0), volley.worths[step]
    volley.worth = 0.0


@rule
def is_dodged(blow: Blow) -> int:
    """1 if a blow is likely to be met with a Dodge, and so to wear that down."""
    return int(blow.chance - blow.answered >= 0.5)


@rare_rule
def _fill_steps(scene: Scene, scratch: Scratch, blow: Blow, against: int, steps: HarmSteps) -> None:
    margins = margins_between(scratch, blow.member, blow.target, blow.dice, against)
    left, prospect = margins.wins, prospect_of(scene, scratch, blow.member, blow.action, blow.target)
    for step in range(steps.count + 1):
        steps.chances[step] = (1 - left) * (step == 0)
    for margin in range(1, margins.greatest + 1):
        exactly = progress(scene, scratch, prospect, margin) * steps.count
        step, chance = int(exactly + 1e-9), margins.chances[margin]
        if step >= steps.count:
            steps.chances[steps.count] += left
            return
        # What falls between two steps is shared between them.
        steps.chances[step] += chance * (1 + step - exactly)
        steps.chances[step + 1] += chance * (exactly - step)
        left -= chance


@rule
def _steps_of_roll(scene: Scene, scratch: Scratch, blow: Blow, against: int, count: int) -> HarmSteps:
    """Valid until the next call."""
    key = key_of_roll(scratch, blow.member, blow.action, blow.target, blow.dice, against)
    steps: HarmSteps = entry_for(scratch.steps, key)
    if steps.key != key:
        steps.key, steps.count = key, count
        _fill_steps(scene, scratch, blow, against, steps)
    return steps


@rule
def dodge_against(scene: Scene, appraisal: Appraisal, blow: Blow, dodges: int) -> int:
    """The dice of the Dodge that meets a blow, after this many earlier ones."""
    return dodge_dice(scene, appraisal, blow.target, scene.members[blow.member].actions[blow.action].weapon, 0, dodges)


@rule
def _ways_of(blow: Blow) -> tuple[float, float]:
    """The chances that it could hurt against a Dodge, and in a merged roll."""
    return (0.0, 0.0) if blow.tackles else (blow.chance - blow.answered, blow.answered)


@rule
def harm_steps_of(scene: Scene, appraisal: Appraisal, blow: Blow, count: int, dodges: int, steps: HarmSteps) -> None:
    """One blow's steps, on a target that has rolled `dodges` before it."""
    dodged, answered = _ways_of(blow)
    roll = _steps_of_roll(scene, appraisal, blow, dodge_against(scene, appraisal, blow, dodges), count)
    for step in range(count + 1):
        steps.chances[step] = dodged * roll.chances[step]
    if answered:
        roll = _steps_of_roll(scene, appraisal, blow, blow.answer_dice, count)
        for step in range(count + 1):
            steps.chances[step] += answered * roll.chances[step]
    steps.chances[0] += 1 - dodged - answered


@rule
def gain_from(volley: Volley, steps: HarmSteps) -> float:
    """What these steps would add to a volley's worth."""
    total = 0.0
    for step in range(1, volley.count + 1):
        total += steps.chances[step] * volley.gains[step]
    return total


@rule
def gain_of(scene: Scene, appraisal: Appraisal, volley: Volley, blow: Blow, dodges: int) -> tuple[float, float]:
    """What a blow would add after `dodges` more than the volley's, and its chance of putting its target out alone."""
    (dodged, answered), count, gain, fells = _ways_of(blow), volley.count, 0.0, 0.0
    if dodged:
        against = dodge_against(scene, appraisal, blow, volley.dodges + dodges)
        roll = _steps_of_roll(scene, appraisal, blow, against, count)
        gain, fells = dodged * gain_from(volley, roll), dodged * roll.chances[count]
    if answered:
        roll = _steps_of_roll(scene, appraisal, blow, blow.answer_dice, count)
        gain, fells = gain + answered * gain_from(volley, roll), fells + answered * roll.chances[count]
    return gain, fells


@rule
def add_steps(volley: Volley, steps: HarmSteps, dodges: int) -> None:
    """Add one blow to a volley, by convolving their chances."""
    count = volley.count
    for step in range(count - 1, -1, -1):
        chance, volley.chances[step] = volley.chances[step], 0.0
        enough = 1.0
        for more in range(count - step if chance else 0):
            volley.chances[step + more] += chance * steps.chances[more]
            enough -= steps.chances[more]
        volley.chances[count] += chance * enough
    volley.dodges += dodges
    _reckon(volley)


@rule
def stake_on(appraisal: Appraisal, target: MemberId) -> float:
    """What putting this enemy out is worth to the asked side."""
    rated, stakes = appraisal.rated[target], appraisal.stakes
    if not stakes.is_directed:
        return rated.threat * appraisal.offense
    spread = appraisal.usual_threat * spread_share(stakes, stakes.left[target])
    return (
        (rated.threat + stakes.spread * (spread - rated.threat))
        * stake_in(stakes, target)
        * rated.alarm
        * appraisal.offense
    )
