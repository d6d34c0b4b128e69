"""Letting builds copy each other's game plans, so that the luck of a search is not taken for a difference."""

from planner.analysis.planning.party import all_sheets, party_names
from planner.analysis.planning.ratings import figures_of
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.trials import Trials
from planner.model.scenario import Scenario
from planner.sim.study.findings import TOLERATED, pooled_studies
from planner.sim.study.runner import CLOSE_REMIX, FINE_REMIX, REMIX, SECOND_LOOK, Depth, close_look_by

# A build that differs from the first in more members than this is studied afresh.
_MOST_NEWCOMERS = 2
_SEEMS_WORSE = 0.02


class SharedPlans:
    """`samples` has each build's latest fights, and is kept up to date. `stage` is the progress to show."""

    def __init__(
        self,
        trials: dict[str, Trials],
        samples: dict[str, Sample],
        fights: int | None,
        usual: int,
        stage: tuple[int, int],
    ) -> None:
        self.trials, self.samples, self.fights, self.usual, self.stage = trials, samples, fights, usual, stage
        self.first = next(iter(trials))
        self.studies = {name: study for name, sample in samples.items() if (study := sample.agents.study)}
        self.known = list(self.studies.values())

    def share(self) -> None:
        """Fight each build that was studied again, with leave to copy any plan that another found."""
        for name in self.studies:
            self._remix(name, CLOSE_REMIX if name == self.first else REMIX)
        if doubtful := self._doubtful(_SEEMS_WORSE):
            self._study_again(doubtful)
        # Where the mixes are unsettled, mixing them again moves a figure about as far as a smaller loss.
        if doubtful := self._doubtful(TOLERATED):
            self._look_closely(doubtful)

    def _doubtful(self, loss: float) -> list[str]:
        first, names = self.samples[self.first], self.studies if self.first in self.studies else ()
        return [
            name
            for name in names
            if self.samples[name].against(first).change <= -loss
            and _is_better_on_paper(self.samples[name].scenario, first.scenario)
        ]

    def _study_again(self, doubtful: list[str]) -> None:
        """Plans that were made for another sheet can do badly, and the enemy may have a reply to every build."""
        for name in doubtful:
            self._search(name, SECOND_LOOK)
        self._remix_with(doubtful, CLOSE_REMIX)

    def _look_closely(self, doubtful: list[str]) -> None:
        """The party may have missed a way to play the better sheet, or the enemy a way to beat the worse one."""
        first = self.trials[self.first]
        self._search(
            self.first, close_look_by(side.name for side in first.scenario.sides if side.name not in first.party)
        )
        for name in doubtful:
            self._search(name, close_look_by(first.party))
        self._remix_with(doubtful, FINE_REMIX)

    def _search(self, name: str, depth: Depth) -> None:
        (each := self.trials[name]).stage(f"{name}, looking for a better plan", *self.stage)
        self.known += filter(None, [each.study(each.scenario, depth, start=self.studies[name])])

    def _remix_with(self, doubtful: list[str], depth: Depth) -> None:
        """The first build and these. The rest follow if the first has moved."""
        before = self.studies[self.first].played
        self._remix(self.first, depth)
        for name in doubtful if self.studies[self.first].played == before else list(self.studies)[1:]:
            self._remix(name, depth if name in doubtful else REMIX)

    def _remix(self, name: str, depth: Depth) -> None:
        """A variant leaves the first one's mixes only for a clear gain. After a close look it starts from its own."""
        (each := self.trials[name]).stage(f"{name}, with every build's plans", *self.stage)
        follows = depth != FINE_REMIX and self.first in self.studies and is_a_variant(each, self.trials[self.first])
        start = self.studies[self.first if follows else name]
        self.studies[name] = each.study(each.scenario, depth, start=pooled_studies(start, self.known)) or start
        self.samples[name] = each.final(each.scenario, self.fights, self.usual, self.studies[name])


def is_a_variant(trials: Trials, first: Trials) -> bool:
    """Whether a build is so like the first that the first's plans will suit it."""
    return trials is not first and len(set(_names(trials.scenario)) ^ set(_names(first.scenario))) <= _MOST_NEWCOMERS


def _is_better_on_paper(build: Scenario, first: Scenario) -> bool:
    """Whether some figure or trait has moved the party's way, and none against it."""
    if _names(build) != _names(first):
        return False
    party, gains = party_names(first), list[int]()
    for new, old in zip(all_sheets(build), all_sheets(first), strict=True):
        now, before = new.traits | figures_of(build, new), old.traits | figures_of(first, old)
        way = 1 if new.name in party else -1
        gains += [way * (now.get(key, 0) - before.get(key, 0)) for key in now | before]
    return min(gains) >= 0 < max(gains)


def _names(scenario: Scenario) -> list[str]:
    return [sheet.name for sheet in all_sheets(scenario)]
