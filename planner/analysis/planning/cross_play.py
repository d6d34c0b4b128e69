"""Letting a side play one build as it plays another, so that the AI's quirks are not taken for what a dot does.

The party can always play a better sheet as it would the worse, and the enemy can fight the worse as it would the
better. Each does so only if that wins it more fights.
"""

from collections.abc import Iterable
from dataclasses import replace

from planner.analysis.planning.party import all_sheets, party_sides
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.trials import Trials
from planner.direction.game_plans import Setting, with_settings
from planner.direction.knobs import BAN_ON_ACTION, BAN_ON_BOOST
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Sheet
from planner.rules.registry import lay_out
from planner.sim.study.findings import PlanMix
from planner.sim.suppositions import MOST_SUPPOSITIONS, Supposition, suppositions


def seems_worse(better: Sample, base: Sample) -> bool:
    """Whether a better sheet wins less by more than luck."""
    gap = better.against(base)
    return gap.is_clear and gap.change < 0


def can_be_copied(better: Scenario, base: Scenario) -> bool:
    """Whether two builds differ in figures that a side can be shown, and not in what a member can do."""
    return bool(_shown(better, base, range(len(base.sides))))


def cross_played(trials: Trials, better: Sample, base: Sample) -> tuple[Sample, Sample]:
    """While the better build seems worse, the party copies its play in the base, and then the enemy the reverse."""
    if seems_worse(better, base):
        better = _copying(trials, better, base, base.scenario, by_party=True)
    if seems_worse(better, base):
        base = _copying(trials, base, better, better.scenario, by_party=False)
    return better, base


def against_the_enemy_of(trials: Trials, variant: Sample, base: Sample) -> Sample:
    """What the enemy has learnt against the base, it may use against any variant."""
    return _copying(trials, variant, base, variant.scenario, by_party=False)


def _copying(trials: Trials, sample: Sample, model: Sample, shown: Scenario, by_party: bool) -> Sample:
    """The sample, unless the party or else its enemy gains by playing as in `model`, on the sheets `shown`."""
    own, theirs, scenario = sample.agents.study, model.agents.study, sample.scenario
    if not (own and theirs):
        return sample
    party = party_sides(scenario)
    sides = {n: side.name for n, side in enumerate(scenario.sides) if (side in party) == by_party}
    sides = {n: name for n, name in sides.items() if name in own.mixes and name in theirs.mixes}
    supposed = (
        *(each for each in own.supposed if each.side not in sides),
        *(each for each in theirs.supposed if each.side in sides),
        *_shown(scenario, shown, sides),
    )
    copied = {name: _going_without(theirs.mixes[name], scenario.sides[n], shown) for n, name in sides.items()}
    study = replace(own, mixes={**own.mixes, **copied}, supposed=supposed)
    if len(supposed) > MOST_SUPPOSITIONS or (study.played, supposed) == (own.played, own.supposed):
        return sample
    return (max if by_party else min)(sample, trials.again(sample, study), key=lambda each: each.won.mean())


def _going_without(mix: PlanMix, side: Side, shown: Scenario) -> PlanMix:
    """A mix in which a side leaves unused each action and boost that the sheets `shown` lack."""
    had = {ban for sheet in all_sheets(shown) for ban in _bans_open_to(sheet)}
    bans = [ban for sheet in side.members for ban in _bans_open_to(sheet) if ban not in had]
    return replace(mix, plans=tuple(with_settings(plan, bans) for plan in mix.plans))


def _bans_open_to(sheet: Sheet) -> list[Setting]:
    actions = [Setting(*BAN_ON_ACTION, (sheet.name,), each.name) for each in sheet.usable_actions]
    return actions + [Setting(*BAN_ON_BOOST, (sheet.name,), each.name) for each in sheet.paid_boosts]


def _shown(true: Scenario, shown: Scenario, sides: Iterable[int]) -> list[Supposition]:
    fight, like = lay_out(true), lay_out(shown)
    if fight.names != like.names:
        return []
    return [each for side in sides for each in suppositions(fight.state.scene, like.state.scene, side)]
