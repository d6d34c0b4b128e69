"""The sets of blows that one target could be dealt, each with its exact worth."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from planner.core.boosts import claws_of, stat
from planner.core.state import MemberId
from planner.rules.opposed.state import DAMAGE, Scene
from planner.rules.opposed.wounds import severity_on
from policies.opposed.objective import volleys
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.evaluation import Option
from policies.opposed.objective.harm import with_willpower
from policies.opposed.objective.sizing import HarmSteps
from policies.opposed.objective.volleys import Blow, Volley

# In a shortlist, a set that is worth less than this share of its blows' prices is not added to.
_WORTH_GROWING = 0.6


class BlowKind(NamedTuple):
    """Equal for blows that would do the same to one target. They sort into the order in which they are rolled."""

    slot: int
    slowness: int
    dice: int
    severity: int
    weapon: int
    edge: int
    rerolled_dice: int
    answer_dice: int
    chance: float
    answered: float


@dataclass(frozen=True)
class Bundle:
    blows: tuple[BlowKind, ...]
    worth: float


class BundleValues:
    """Weighs sets of blows, and remembers what it has worked out."""

    def __init__(self, scene: Scene, appraisal: Appraisal) -> None:
        self.scene, self.appraisal = scene, appraisal
        self._samples: dict[tuple[int, BlowKind], Blow] = {}
        self._steps: dict[tuple[int, BlowKind, int], HarmSteps] = {}
        self._volleys: dict[tuple[int, tuple[BlowKind, ...]], Volley] = {}

    def kind_of(self, blow: Blow) -> BlowKind:
        """The kind of a blow, which it shares with all that would do the same to its target."""
        member, target = self.scene.members[blow.member], self.scene.members[blow.target]
        action = member.actions[blow.action]
        severity = severity_on(action, target, claws_of(member, self.appraisal.rated[blow.member].boosts))
        edge = action.bonus + stat(member, self.appraisal.rated[blow.member].boosts, DAMAGE)
        like = BlowKind(
            *(blow.slot, -member.initiative, blow.dice, 0 if blow.tackles else severity, action.weapon, edge),
            *(
                with_willpower(self.appraisal.rated[blow.member], blow.dice),
                blow.answer_dice,
                blow.chance,
                blow.answered,
            ),
        )
        self._samples.setdefault((blow.target, like), blow)
        return like

    def blows_by_target(self, options: Iterable[Option]) -> dict[int, tuple[BlowKind, ...]]:
        """The kinds of blow that these options deal to each target, in the order of rolling."""
        found: dict[int, list[BlowKind]] = {}
        for option in options:
            for blow in option.blows[: option.blow_count]:
                found.setdefault(blow.target, []).append(self.kind_of(blow))
        return {target: tuple(sorted(blows)) for target, blows in found.items()}

    def worth_of_plan(self, options: Sequence[Option]) -> float:
        """The objective: what these options are worth together."""
        on_targets = (self.worth(target, blows) for target, blows in self.blows_by_target(options).items())
        return sum(option.own_worth for option in options) + sum(on_targets)

    def worth(self, target: MemberId, blows: tuple[BlowKind, ...]) -> float:
        """What a set of blows on one target is worth."""
        if not blows:
            return 0.0
        before = self.volley(target, blows[:-1])
        gain = volleys.gain_from(before, self._steps_of(target, blows[-1], before))
        return (before.worth + gain) * volleys.stake_on(self.appraisal, target)

    def volley(self, target: MemberId, blows: tuple[BlowKind, ...]) -> Volley:
        """The chances of each amount of harm that a set of blows does to one target."""
        if (target, blows) not in self._volleys:
            if blows:
                before = self.volley(target, blows[:-1])
                volley = replace(before, chances=list(before.chances), gains=list(before.gains))
                dodges = volleys.is_dodged(self._samples[target, blows[-1]])
                volleys.add_steps(volley, self._steps_of(target, blows[-1], before), dodges)
            else:
                volleys.clear_volley(self.appraisal, volley := Volley(), target)
            self._volleys[target, blows] = volley
        return self._volleys[target, blows]

    def bundles(
        self, target: MemberId, supply: Mapping[BlowKind, int], prices: Mapping[BlowKind, float], width: int
    ) -> tuple[list[Bundle], bool]:
        """For each size, the `width` that gain most over their blows' prices; and whether that is all of them."""
        kinds, level, found, is_all = sorted(supply), [Bundle((), 0.0)], list[Bundle](), True
        while level:
            grown = [
                Bundle(blows, worth)
                for bundle in level
                for kind in kinds
                if (not bundle.blows or kind >= bundle.blows[-1]) and bundle.blows.count(kind) < supply[kind]
                for blows in [(*bundle.blows, kind)]
                for worth in [self.worth(target, blows)]
            ]
            if len(grown) > width:
                grown.sort(key=lambda bundle: sum(prices[kind] for kind in bundle.blows) - bundle.worth)
            found += grown[:width] if found else grown
            is_all &= len(grown) <= width
            level = [
                each
                for each in grown[:width]
                if is_all or each.worth > _WORTH_GROWING * sum(map(prices.__getitem__, each.blows))
            ]
        return found, is_all

    def _steps_of(self, target: MemberId, like: BlowKind, before: Volley) -> HarmSteps:
        key = (target, like, before.dodges)
        if key not in self._steps:
            self._steps[key] = HarmSteps()
            volleys.harm_steps_of(
                self.scene, self.appraisal, self._samples[target, like], before.count, before.dodges, self._steps[key]
            )
        return self._steps[key]


def parts_of(blows: tuple[BlowKind, ...]) -> list[tuple[BlowKind, ...]]:
    """A set of blows, and each that lacks one of them."""
    return [blows, *(blows[:place] + blows[place + 1 :] for place in range(len(blows)))]
