"""`solver`: the objective, maximised by CP-SAT. The quick search gives it a start, and a plan to fall back on."""

from dataclasses import dataclass

from planner.core.policy import BEST_FOR_ESTIMATE, OUT_OF_BUDGET, PROVED_BEST, Advice, Decision, Policy
from planner.rules.collective.state import DECLARE, Choice, Scene
from policies.collective.fast import policy as fast
from policies.collective.fast.declare import add_strategy, draw_a_strategy, score_of_the_mix, trade_replies
from policies.collective.objective.estimate import score, total_up, trace
from policies.collective.objective.evaluation import foresee, worth_of
from policies.collective.solver.declare_model import DeclareModel, Picks
from policies.collective.solver.end_states import TooManyEndsError
from policies.collective.solver.spend_model import SpendModel, SpendTables
from policies.common.camps import US
from policies.common.cp_sat import FOLLOWING_THE_LP, solve


@dataclass(frozen=True)
class Budget:
    """Counted in work and not in seconds, so that a seed repeats on any machine."""

    spend: float = 0.08
    declare: float = 0.04
    runner_up: float = 0.005
    listed_ends: int = 12_000
    modelled_ends: int = 600
    shortlist: int = 3


class Solver:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.workspace = budget, fast.Workspace()

    def decide(self, decision: Decision[Scene]) -> Advice:
        """The best choice that the budget finds, with its reasons and how far it is proved."""
        scene, choice = decision.scene, Choice()
        fast.choose(scene, choice, self.workspace, decision.random_key)
        if scene.ask.step == DECLARE:
            status = self._declare(scene)
            draw_a_strategy(scene, self.workspace.estimate, decision.random_key, choice)
        else:
            choice, status = self._spend(scene, choice)
        return fast.advice(decision, self.workspace, choice, status)

    def _spend(self, scene: Scene, quick: Choice) -> tuple[Choice, str]:
        try:
            tables = SpendTables(scene, self.workspace.appraisal, self.budget.listed_ends)
        except TooManyEndsError:
            return quick, OUT_OF_BUDGET
        floor = self._worth(scene, quick)
        pruned = tables.prune(floor, self.budget.modelled_ends)
        model = SpendModel(tables)
        model.model.add(model.objective <= pruned.ceiling)
        model.start_from(quick)
        solved = solve(model.model, self.budget.spend)
        if solved is None or solved.worth < floor:
            return quick, OUT_OF_BUDGET
        return model.choice(solved.solver), PROVED_BEST if solved.is_proved and pruned.is_exact else OUT_OF_BUDGET

    def _worth(self, scene: Scene, choice: Choice) -> int:
        foresee(scene, choice, self.workspace.spending.result)
        return worth_of(scene, self.workspace.appraisal, choice, self.workspace.spending.result)

    def _declare(self, scene: Scene) -> str:
        """Add the best reply to the enemy's mix to the side's own, if the quick search has missed it."""
        workspace = self.workspace
        usual = score_of_the_mix(scene, workspace.estimate, scene.ask.side)
        model = DeclareModel(scene, workspace)
        shortlist: list[Picks] = []
        status = OUT_OF_BUDGET
        for budget in (self.budget.declare, *[self.budget.runner_up] * (self.budget.shortlist - 1)):
            if (solved := solve(model.model, budget, FOLLOWING_THE_LP)) is None:
                break
            shortlist.append(model.picks(solved.solver))
            if not solved.is_proved:
                break
            status = BEST_FOR_ESTIMATE
            model.rule_out(shortlist[-1])
        if shortlist and self._score(scene, max(shortlist, key=lambda picks: self._score(scene, picks))) > usual:
            add_strategy(scene, workspace.appraisal, workspace.estimate, workspace.oracle, US)
            trade_replies(scene, workspace.appraisal, workspace.greedy, workspace.estimate, workspace.oracle)
        return status

    def _score(self, scene: Scene, picks: Picks) -> float:
        """Adopt these picks, and score them on the curve of what they leave open together."""
        workspace, index = self.workspace, scene.ask.side
        for who, stance in picks.items():
            workspace.estimate.stances[who].picked = stance
        total_up(scene, workspace.estimate, index)
        trace(
            scene,
            workspace.appraisal,
            workspace.greedy,
            workspace.estimate,
            index,
            workspace.estimate.totals[index].curve,
        )
        return score(scene, workspace.estimate, index)


def policy() -> Policy:
    """The `solver` policy, with a workspace of its own."""
    return Policy(Solver(Budget()).decide, study_model=fast.STUDY_MODEL)
