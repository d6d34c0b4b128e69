"""The odds at the table, which arrive when they are ready."""

import threading
import time
from collections.abc import Hashable
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from planner.analysis.intervals import wilson
from planner.analysis.results import cut_off_note
from planner.core.events import how_settled
from planner.core.policy import find_policy
from planner.core.state import SideId
from planner.errors import AntagonistError, CompileError
from planner.jit.layout import dtype_of
from planner.model.scenario import Scenario
from planner.rules.registry import find_rule_set, rule_set_names
from planner.sim.compiled import kernels_of
from planner.sim.kernels import compile_failure
from planner.sim.many_fights import Bulk
from planner.sim.tally import Tally
from planner.table.background import Background, Moment, with_people
from planner.table.history import History
from planner.table.position import Step
from planner.table.studies import Known, Studies
from planner.words import percent
from planner.workers import Worker, WorkerError

_MOST_WAITING, _MOST_FIGHTS, _SECONDS, _PLAIN_SECONDS = 200, 2000, 1.0, 3.0
_LULL_SECONDS = 4


def sampled(chance: float) -> str:
    """A sample never shows that something is certain."""
    return percent(min(max(chance, 0.001), 0.999), 0)


@dataclass(frozen=True)
class Chances:
    wins: dict[str, float]
    fights: int
    margin: float
    """Half the width of the widest 95% interval."""
    cut_off: float = 0.0
    settled: str = ""
    is_studying: bool = False
    """Whether better ones are on their way."""
    error: str = ""
    is_rough: bool = False
    """Whether they come from a few fights in plain Python, while the rules are compiled."""

    @property
    def caveats(self) -> str:
        settled = "The fight is still being studied, so these may move." if self.is_studying else self.settled
        settled = "The rules are still being compiled, so these are rough." if self.is_rough else settled
        return settled + cut_off_note(self.cut_off)

    def __str__(self) -> str:
        cut_off = [f"cut off by the turn limit {sampled(self.cut_off)}"] * (self.cut_off > 0)
        return self.error or ", ".join([*(f"{side} {sampled(win)}" for side, win in self.wins.items()), *cut_off])


class LiveOdds:
    """The odds of fights at the table. Each method gives None for odds that are not ready yet."""

    def __init__(self, is_on: bool = True, has_studies: bool = True) -> None:
        self.is_on, self.studies = is_on, Studies(has_studies)
        self._background = Background(_play_on, _failure, is_on, _MOST_WAITING)
        self._compiled: set[str] = set()

    def has_compiled(self, rules: str) -> bool:
        """Whether odds under these rules have come before, so that the next will not wait for a compile."""
        return rules in self._compiled

    def compile_ahead(self) -> None:
        """Have every rule set compiled in the background, whenever no odds are being worked out."""

        def each_in_turn() -> None:
            for rules in rule_set_names():
                time.sleep(_LULL_SECONDS)
                while self._background.is_on and self._background.is_busy:
                    time.sleep(_LULL_SECONDS)
                if self._background.is_on and rules not in self._compiled:
                    with suppress(AntagonistError, WorkerError), closing(Worker()) as worker:
                        worker.call(_compile, rules)

        threading.Thread(target=each_in_turn, daemon=True).start()

    def of_scenario(self, scenario: Scenario, policies: dict[str, str]) -> Chances | None:
        """The odds of a fight that is being set up."""
        known = self.studies.of_scenario(scenario, policies)
        return self._ask(repr((scenario, policies)), Moment(scenario, policies), known, 0)

    def of_step(self, history: History, step: Step, wait: float = 0) -> Chances | None:
        """The odds from the last moment at which nothing was sealed, so that they give no choice away."""
        position = history.steps[step.position.public].position
        policies = with_people(history.scenario, step.position.policies, step.position.people)
        key = (history.journal.path, history.seed, step.position.public, *policies.values())
        known = self.studies.of_step(history, step, asks=step is history.head)
        return self._ask(key, Moment(history.scenario, policies, position.fight), known, wait)

    def by_turn(self, history: History, wait: float = 0) -> dict[int, Chances | None]:
        """The odds at the start of each turn so far."""
        firsts = {step.turn: step for step in reversed(history.head.timeline()) if step.turn}
        deadline = time.monotonic() + wait
        return {turn: self.of_step(history, firsts[turn], deadline - time.monotonic()) for turn in sorted(firsts)}

    def close(self) -> None:
        """Stop the workers."""
        self._background.close()
        self.studies.close()

    def _ask(self, key: Hashable, moment: Moment, known: Known, wait: float) -> Chances | None:
        key, moment, rules = (key, repr(known.study)), moment._replace(study=known.study), moment.scenario.rules
        found = self._background.ask(key, moment._replace(may_be_rough=rules not in self._compiled), wait)
        if found and found.is_rough:
            found = self._background.ask((key, "compiled"), moment, wait) or found
        if found and not found.is_rough:
            self._compiled.add(rules)
        return found and replace(found, is_studying=known.is_studying)


def _failure(cause: str) -> Chances:
    return Chances({}, 0, 0, error=f"The odds could not be worked out: {cause}.")


def _play_on(moment: Moment) -> Chances:
    fight, agents = moment.laid_out()
    bulk = Bulk(fight, agents, _refuse_to_wait if moment.may_be_rough else lambda: None)
    deadline = time.monotonic() + (_SECONDS if bulk.is_compiled else _PLAIN_SECONDS)
    # The table's own dice are those of fight 0, so these never show them.
    words, fights = bulk.play(1, 1, 1, False).tally, 1
    while fights < _MOST_FIGHTS and time.monotonic() < deadline:
        more = min(fights // 4 + 1, _MOST_FIGHTS - fights)
        words, fights = words + bulk.play(1, 1 + fights, more, False).tally, fights + more
    tally = words.view(dtype_of(Tally))[0]
    wins = {
        side: SideId(tally["team_wins"][team]) for side, team in zip(agents.names, fight.scenario.teams(), strict=True)
    }
    margin = max(high - low for low, high in (wilson(won, fights) for won in wins.values())) / 2
    shares = {side: won / fights for side, won in wins.items()}
    settled, is_rough = compile_failure() or how_settled(agents.summary()), not (bulk.is_compiled or compile_failure())
    return Chances(shares, fights, margin, int(tally["cut_off"]) / fights, settled, is_rough=is_rough)


def _refuse_to_wait() -> None:
    raise CompileError


def _compile(rules: str) -> None:
    typical = find_policy("typical", rules).kernel
    assert typical is not None
    kernels_of(find_rule_set(rules).fight.MACHINE, [each for each in (typical.amends, typical) if each], lambda: None)
