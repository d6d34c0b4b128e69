"""Running CP-SAT so that answers repeat, Ctrl-C works and a failed search is never read as an answer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ortools.sat.python import cp_model

from planner.diagnostics import logger

_WHOLE_LP = {"cut_level": 0, "add_lp_constraints_lazily": False}
# For a few sums over many choices, where the relaxation points the way.
FOLLOWING_THE_LP = {**_WHOLE_LP, "linearization_level": 2, "search_branching": cp_model.LP_SEARCH}
# For picking one of hundreds of sets of blows. Working through such long exclusions takes most of the time.
PICKING_SETS = {**_WHOLE_LP, "use_sat_inprocessing": False}
_IN_ORDER = {"search_branching": cp_model.FIXED_SEARCH}


@dataclass(frozen=True)
class SolverResult:
    solver: cp_model.CpSolver
    is_proved: bool
    worth: float


def solve(model: cp_model.CpModel, budget: float, tuning: Mapping[str, Any] | None = None) -> SolverResult | None:
    """`budget` is in CP-SAT's deterministic time, so a slow machine gets the same answer. None if nothing was found."""
    found = _search(model, budget, tuning or {})
    if (
        found
        and found.is_proved
        and (first := _search(_ties_of(model, found.solver), budget, {**(tuning or {}), **_IN_ORDER}))
    ):
        return replace(found, solver=first.solver)
    return found


def _ties_of(model: cp_model.CpModel, best: cp_model.CpSolver) -> cp_model.CpModel:
    """Which of several best answers CP-SAT gives depends on its build, but the first in a fixed order does not.

    The order keeps what was hinted, and then does as little else as it can.
    """
    ties, objective, hint = model.clone(), model.proto.objective, model.proto.solution_hint
    variables = [ties.get_int_var_from_proto_index(index) for index in range(len(model.proto.variables))]
    # A negative index stands for the negation of a variable.
    terms = [variables[index] if index >= 0 else -variables[-index - 1] for index in objective.vars]
    cost = cp_model.LinearExpr.weighted_sum(terms, list(objective.coeffs))
    ties.add(cost <= best.value(cost))
    ties.clear_objective()  # type: ignore[no-untyped-call]
    ties.clear_hints()  # type: ignore[no-untyped-call]
    kept = []
    for index, value in zip(hint.vars, hint.values, strict=True):
        if value:
            kept.append(ties.new_bool_var(""))
            ties.add(variables[index] == value).only_enforce_if(kept[-1])
    ties.add_decision_strategy(kept, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    ties.add_decision_strategy(variables, cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)
    return ties


def _search(model: cp_model.CpModel, budget: float, tuning: Mapping[str, Any]) -> SolverResult | None:
    solver = cp_model.CpSolver()
    settings = solver.parameters
    settings.num_workers, settings.random_seed, settings.max_deterministic_time = 1, 1, budget
    settings.catch_sigint_signal = False
    # These models are small and already tight: presolve, probing and symmetry cost more than they save.
    settings.cp_model_probing_level = settings.symmetry_level = 0
    settings.cp_model_presolve = False
    for name, value in tuning.items():
        setattr(settings, name, value)
    status = solver.solve(model)
    logger().debug("solved", model=model.name, status=solver.status_name(status), seconds=round(solver.wall_time, 3))
    if status == cp_model.MODEL_INVALID:
        raise AssertionError(model.validate())
    return (
        SolverResult(solver, status == cp_model.OPTIMAL, solver.objective_value)
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
        else None
    )
