"""Declarations as a CP-SAT model, whose best few answers are the solver's shortlist."""

from collections.abc import Callable
from typing import Any

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from planner.core.state import MemberId
from planner.rules.collective.state import Scene
from policies.collective.fast.best_reply import UNKNOWN, flexibility, renew_budget
from policies.collective.fast.policy import Workspace
from policies.collective.objective.estimate import harm_done, harm_taken
from policies.collective.objective.stances import Stance, spends_alike

Picks = dict[int, int]
"""A stance for each member."""


class DeclareModel:
    """Dice and Defense are weighed exactly, and what a stance leaves open with the others as now picked."""

    def __init__(self, scene: Scene, workspace: Workspace) -> None:
        self.scene, self.workspace, self.estimate = scene, workspace, workspace.estimate
        self.model = CpModel()
        self.model.name = "declare"
        self.worth: list[Any] = []
        self.options: dict[int, dict[int, IntVar]] = {}
        index, side = scene.ask.side, scene.sides[scene.ask.side]

        renew_budget(scene, self.estimate, workspace.oracle)
        for who in side.roster[: side.count]:
            self._take_one_stance(who)
        curve = self.estimate.totals[index].curve
        self._weigh_total(lambda stance: stance.dice, lambda dice: harm_done(scene, self.estimate, index, dice, curve))
        self._weigh_total(lambda stance: stance.defense, lambda total: -harm_taken(scene, self.estimate, index, total))
        self.model.maximize(LinearExpr.sum(self.worth))

    def picks(self, solver: CpSolver) -> Picks:
        """Each member's stance in a solution."""
        return {
            who: index
            for who, options in self.options.items()
            for index, is_it in options.items()
            if solver.value(is_it)
        }

    def rule_out(self, picks: Picks) -> None:
        """Ask for an answer in which somebody leaves other actions open."""
        same = [
            is_it
            for who, options in self.options.items()
            for index, is_it in options.items()
            if spends_alike(self._stance(who, index), self._stance(who, picks[who]))
        ]
        self.model.add(LinearExpr.sum(same) <= len(picks) - 1)
        self.model.clear_hints()  # type: ignore[no-untyped-call]

    def _stance(self, who: MemberId, index: int) -> Stance:
        return self.estimate.stances[who].listed[index]

    def _take_one_stance(self, who: MemberId) -> None:
        workspace, stances = self.workspace, self.estimate.stances[who]
        options = self.options[who] = {}
        for index in range(stances.count):
            gain = flexibility(
                self.scene, workspace.appraisal, workspace.greedy, self.estimate, workspace.oracle, who, index
            )
            if gain != UNKNOWN:
                options[index] = self.model.new_bool_var("")
                self.model.add_hint(options[index], index == stances.picked)
                self.worth.append(round(gain + stances.listed[index].lasting) * options[index])
        self.model.add_exactly_one(options.values())

    def _weigh_total(self, share: Callable[[Stance], int], worth_of: Callable[[int], float]) -> None:
        """Give each total that the side could reach its worth."""
        shares = {who: [share(self._stance(who, index)) for index in options] for who, options in self.options.items()}
        totals = range(sum(map(min, shares.values())), sum(map(max, shares.values())) + 1)
        is_total = [self.model.new_bool_var("") for _ in totals]
        self.model.add_exactly_one(is_total)
        brought = [LinearExpr.weighted_sum(list(self.options[who].values()), each) for who, each in shares.items()]
        self.model.add(LinearExpr.sum(brought) == LinearExpr.weighted_sum(is_total, totals))
        self.worth.append(LinearExpr.weighted_sum(is_total, [round(worth_of(total)) for total in totals]))
