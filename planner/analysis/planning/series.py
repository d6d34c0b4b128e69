"""One party through several fights in a row, with everything carried over."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from planner.analysis.intervals import wilson
from planner.analysis.planning.party import party_names
from planner.analysis.planning.results import Bout, Standing
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.trials import Trials
from planner.core.dice import splitmix
from planner.core.state import WAITING
from planner.model.scenario import Scenario
from planner.rules.common.recovery import Relief
from planner.rules.registry import lay_out
from planner.sim.arrivals import Arrivals, recovery_of
from planner.sim.study.findings import Study


def seed_of_bout(seed: int, number: int) -> int:
    """The first is the fight that `simulate` plays."""
    return seed if number == 1 else splitmix(splitmix(seed, 0), number)


@dataclass(frozen=True)
class Series:
    """So many runs, as far as they have got. A run ends at the first fight that the party does not win."""

    runs: int
    going: int
    arrivals: Arrivals
    """The party in each run that is still going."""
    samples: tuple[Sample, ...] = ()

    @classmethod
    def of(cls, scenario: Scenario, runs: int) -> "Series":
        """Before any fight."""
        return cls(runs, runs, Arrivals.fresh(lay_out(scenario), party_names(scenario)))

    def after(self, trials: Trials, study: Study | None, play: str, reliefs: Sequence[Relief] = ()) -> "Series":
        """With one more fight, and then what the party does before the next. Some run must still be going."""
        sample = trials.arriving(self.arrivals).quick(trials.scenario, self.going, play, study=study)
        ended = self.arrivals.with_rows(sample.worn[sample.won])
        arrivals = ended.relieved(lay_out(trials.scenario), reliefs, trials.seed)
        return replace(self, going=int(sample.won.sum()), arrivals=arrivals, samples=(*self.samples, sample))

    @property
    def win(self) -> float:
        return self.going / self.runs

    @property
    def deaths(self) -> int:
        """The runs that have lost a character. The dead are in every later fight, so each run counts once."""
        ended = sum(np.count_nonzero(each.losses[~each.won]) for each in self.samples)
        return int(ended + sum(np.count_nonzero(each.losses[each.won]) for each in self.samples[-1:]))

    def standings(self, scenario: Scenario) -> dict[str, Standing]:
        """How each of the party stands, on average over the runs that are still going."""
        fight, found = lay_out(scenario), {}
        for name, rows in self.arrivals.wear.items() if self.going else ():
            recovery, total, out = recovery_of(fight, name), Counter[str](), 0
            fresh = recovery.stores()
            for wear, count in Counter(map(tuple, rows.tolist())).items():
                recovery.write(wear)
                out += count * (recovery.member.body.status != WAITING)
                total.update({store: count * left for store, left in recovery.stores().items()})
            found[name] = Standing(out / len(rows), {store: total[store] / len(rows) for store in fresh}, fresh)
        return found


def fights_in_a_row(trials: Trials, count: int, runs: int, study: Study | None = None) -> Iterator[Bout]:
    """The same fight again and again, with no rest. Each keeps the game plans of the first."""
    series = Series.of(trials.scenario, runs)
    for number in range(1, count + 1):
        if series.going:
            series = series.after(trials.with_seed(seed_of_bout(trials.seed, number)), study, trials.play)
        standings = series.standings(trials.scenario).values()
        left, fresh = (sum((Counter(getattr(each, key)) for each in standings), Counter()) for key in ("left", "fresh"))
        # Hunger is not a store that runs down.
        shares = {store: left[store] / fresh[store] for store in fresh if store != "Hunger"}
        yield Bout(number, series.win, wilson(series.going, runs), series.deaths / runs, shares, runs)
