"""Letting builds copy each other's game plans, so that the luck of a search is not taken for a difference."""

from planner.analysis.planning.cross_play import against_the_enemy_of, can_be_copied, cross_played, seems_worse
from planner.analysis.planning.party import all_sheets, party_names
from planner.analysis.planning.ratings import figures_of
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.trials import Trials
from planner.model.scenario import Scenario
from planner.model.sheets import Sheet
from planner.sim.study.budgets import CLOSE_REMIX, REMIX, SECOND_LOOK, Depth
from planner.sim.study.findings import pooled_studies

# A build that differs from the first in more members than this is studied afresh.
_MOST_NEWCOMERS = 2
_MOST_PASSES = 3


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
        self.copied: str | None = None
        """The build as against which the enemy fights the first, if that is not the first itself."""

    def share(self) -> str:
        """Fight each build that was studied again, with leave to copy any plan that another found.

        Returns a sentence or two if the enemy's copying has clearly lowered the first build's figure.
        """
        for name in self.studies:
            self._remix(name, CLOSE_REMIX if name == self.first else REMIX)
        first = self.trials[self.first].scenario
        if doubtful := [name for name in self._doubtful() if not can_be_copied(self.trials[name].scenario, first)]:
            self._study_again(doubtful)
        before = self.samples[self.first]
        for left in reversed(range(_MOST_PASSES)):
            if not self._cross_play():
                break
            for name in list(self.studies)[1:] if left else ():
                self._face_the_first_enemy(name)
        if not seems_worse(self.samples[self.first], before):
            return ""
        lost = 100 * before.against(self.samples[self.first]).change
        return (
            f' In "{self.first}", the enemy fights as it would against "{self.copied}", which costs the party '
            f"{lost:.1f} points. The AI at the table does not find that by itself."
        )

    def _doubtful(self) -> list[str]:
        first, names = self.samples[self.first], self.studies if self.first in self.studies else ()
        return [
            name
            for name in names
            if seems_worse(self.samples[name], first)
            and _is_better_on_paper(self.samples[name].scenario, first.scenario)
        ]

    def _study_again(self, doubtful: list[str]) -> None:
        """Plans that were made for another sheet can do badly, and the enemy may have a reply to every build."""
        for name in doubtful:
            each = self._trials_at(name, "looking for a better plan")
            self.known += filter(None, [each.study(each.scenario, SECOND_LOOK, start=self.studies[name])])
        before = self.studies[self.first].played
        self._remix(self.first, CLOSE_REMIX)
        for name in doubtful if self.studies[self.first].played == before else list(self.studies)[1:]:
            self._remix(name, CLOSE_REMIX if name in doubtful else REMIX)

    def _remix(self, name: str, depth: Depth) -> None:
        """A variant leaves the first one's mixes only for a clear gain."""
        each = self._trials_at(name, "with every build's plans")
        follows = self.first in self.studies and is_a_variant(each, self.trials[self.first])
        start = self.studies[self.first if follows else name]
        self.studies[name] = each.study(each.scenario, depth, start=pooled_studies(start, self.known)) or start
        self.samples[name] = each.final(each.scenario, self.fights, self.usual, self.studies[name])

    def _cross_play(self) -> bool:
        """Returns whether the enemy has found a better way to fight the first build."""
        before = self.samples[self.first]
        for name in self._doubtful():
            each, first = self._trials_at(name, "played as the first build is"), self.samples[self.first]
            self.samples[name], self.samples[self.first] = cross_played(each, self.samples[name], first)
            self.copied = self.copied if self.samples[self.first] is first else name
        return self.samples[self.first] is not before

    def _face_the_first_enemy(self, name: str) -> None:
        own, first = self.samples[name], self.samples[self.first]
        if name != self.copied and _names(own.scenario) == _names(first.scenario):
            self.samples[name] = against_the_enemy_of(self._trials_at(name, "against a better enemy"), own, first)

    def _trials_at(self, name: str, doing: str) -> Trials:
        self.trials[name].stage(f"{name}, {doing}", *self.stage)
        return self.trials[name]


def is_a_variant(trials: Trials, first: Trials) -> bool:
    """Whether a build is so like the first that the first's plans will suit it."""
    return trials is not first and len(set(_names(trials.scenario)) ^ set(_names(first.scenario))) <= _MOST_NEWCOMERS


def _is_better_on_paper(build: Scenario, first: Scenario) -> bool:
    """Whether some figure, trait, action or boost has moved the party's way, and none against it."""
    if _names(build) != _names(first):
        return False
    party, gains = party_names(first), list[int]()
    for new, old in zip(all_sheets(build), all_sheets(first), strict=True):
        now, before = _on_paper(build, new), _on_paper(first, old)
        way = 1 if new.name in party else -1
        gains += [way * (now.get(key, 0) - before.get(key, 0)) for key in now | before]
    return min(gains) >= 0 < max(gains)


def _on_paper(scenario: Scenario, sheet: Sheet) -> dict[str, int]:
    names = [each.name for each in sheet.usable_actions] + [each.name for each in sheet.paid_boosts]
    return sheet.traits | figures_of(scenario, sheet) | {f"has {name}": 1 for name in names}


def _names(scenario: Scenario) -> list[str]:
    return [sheet.name for sheet in all_sheets(scenario)]
