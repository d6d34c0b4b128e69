"""A side's plan for the rest of a round. CP-SAT starts from the tactics graph's flow, and adds what no flow can."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar, LinearExpr

from planner.core.policy import BEST_OF_SHORTLIST, OUT_OF_BUDGET, PROVED_BEST
from planner.core.state import NOBODY, MemberId
from policies.common.cp_sat import PICKING_SETS, solve
from policies.mass.objective import options
from policies.mass.solver.round_tables import BlowKey, RoundOption, RoundTables, Slot
from policies.mass.solver.tactics_graph import TacticsGraph


class RoundPlan(NamedTuple):
    moves: dict[int, RoundOption]
    helpers: dict[int, int]
    """The helper of each attacker that has one."""


class RoundModel:
    def __init__(self, tables: RoundTables, moves: Sequence[RoundOption]) -> None:
        self.tables, self.model = tables, CpModel()
        self.model.name = "round"
        self.made = [(move, self.model.new_bool_var("")) for move in moves]
        self.worth: list[Any] = [move.own_worth * is_made for move, is_made in self.made]

        self.assists = self._give_each_assisted_attack_one_helper()
        self._spend_each_action_once()
        by_slot: dict[Slot, dict[BlowKey, list[IntVar]]] = defaultdict(lambda: defaultdict(list))
        for move, is_made in self.made:
            for slot, key in move.blows.items():
                by_slot[slot][key].append(is_made)
        for slot, blows in by_slot.items():
            self._weigh_the_blows_on_a_slot_together(slot, blows)
        for ward in tables.guards:
            self._floor_the_guard_first(ward)
        self.objective = LinearExpr.sum(self.worth)
        self.model.maximize(self.objective)

    def start_from(self, plan: RoundPlan) -> None:
        """Give CP-SAT this plan as a hint."""
        for move, is_made in self.made:
            self.model.add_hint(is_made, plan.moves.get(move.option.member) is move)

    def plan(self, solver: CpSolver) -> RoundPlan:
        """The side's plan in a solution."""
        moves = {move.option.member: move for move, is_made in self.made if solver.value(is_made)}
        return RoundPlan(moves, {attacker: helper for helper, attacker, helps in self.assists if solver.value(helps)})

    def _give_each_assisted_attack_one_helper(self) -> list[tuple[int, int, IntVar]]:
        """An assist needs its attack, and an attack takes one."""
        wanting: dict[tuple[int, tuple[int, ...]], list[IntVar]] = defaultdict(list)
        for move, is_made in self.made:
            if move.helpers:
                wanting[move.option.member, move.helpers].append(is_made)
        assists = []
        for (attacker, helpers), attacks in wanting.items():
            offered = [(helper, attacker, self.model.new_bool_var("")) for helper in helpers]
            self.model.add(LinearExpr.sum([helps for *_, helps in offered]) == LinearExpr.sum(attacks))
            assists += offered
        return assists

    def _spend_each_action_once(self) -> None:
        uses: dict[int, list[IntVar]] = defaultdict(list)
        for move, is_made in self.made:
            uses[move.option.member].append(is_made)
        for helper, _, helps in self.assists:
            uses[helper].append(helps)
        for own in uses.values():
            self.model.add_at_most_one(own)

    def _weigh_the_blows_on_a_slot_together(self, slot: Slot, blows: dict[BlowKey, list[IntVar]]) -> None:
        """A target takes one set of blows that fits its free slots, so two hits can be worth a kill."""
        sets = [
            keys for size in range(self.tables.free(slot) + 1) for keys in combinations_with_replacement(blows, size)
        ]
        takes = {
            keys: self.model.new_bool_var("")
            for keys in sets
            if len(keys) < 2 or len(blows[keys[0]]) > (keys[0] == keys[1])
        }
        self.model.add_exactly_one(takes.values())
        holding: dict[BlowKey, list[IntVar]] = defaultdict(list)
        for keys, is_taken in takes.items():
            self.worth.append(self.tables.worth_of_blows(slot[0], keys) * is_taken)
            for key in keys:
                holding[key].append(is_taken)
        for key, dealt in blows.items():
            self.model.add(LinearExpr.sum(dealt) == LinearExpr.sum(holding[key]))

    def _floor_the_guard_first(self, ward: MemberId) -> None:
        """An attack on a guarded enemy loses something, unless its guard is knocked down earlier in the round."""
        tables, attacked = self.tables, self.model.new_bool_var("")
        attacks = [
            (tables.place[move.option.member], is_made) for move, is_made in self.made if tables.strikes_at(move, ward)
        ]
        self.model.add_max_equality(attacked, [0, *(is_made for _, is_made in attacks)])
        self.worth.append(-tables.guards[ward].loss * attacked)
        clearings = []
        for move, is_made in self.made:
            if relief := tables.relief(move, ward):
                clears = self.model.new_bool_var("")
                too_soon = [~attack for place, attack in attacks if place <= tables.place[move.option.member]]
                self.model.add_bool_and([is_made, *too_soon]).only_enforce_if(clears)
                self.worth.append(relief * clears)
                clearings.append(clears)
        self.model.add(LinearExpr.sum(clearings) <= attacked)


@dataclass(frozen=True)
class Budget:
    """Counted in work and not in seconds, so that a seed repeats on any machine."""

    round: float = 0.08
    aims: int = 36
    """Actions on targets whose maneuvers and assists are looked into."""
    variants: int = 100
    bare: int = 300
    """Moves that enter the model from among those, and from the rest."""


def plan_round(tables: RoundTables, budget: Budget) -> tuple[RoundPlan, str]:
    """The best plan that the budget finds, and how far it is proved."""
    bare = [move for move in tables.plain if needs_nothing(tables, move)]
    aims = _shortlist(tables, tables.plain, _flow_of(tables, bare), budget.aims)
    variants = [move for aim in aims for move in tables.variants(aim)]
    looked_into = set(map(id, aims))
    rest = [move for move in bare if id(move) not in looked_into]
    start = _with_assists(tables, variants + rest)
    moves = _shortlist(tables, variants, start.moves, budget.variants) + _shortlist(
        tables, rest, start.moves, budget.bare
    )
    model = RoundModel(tables, moves)
    model.start_from(start)
    solved = solve(model.model, budget.round, PICKING_SETS)
    if solved is None or solved.worth < tables.worth_of(list(start.moves.values())):
        return start, OUT_OF_BUDGET
    if not solved.is_proved:
        return model.plan(solved.solver), OUT_OF_BUDGET
    is_whole = len(aims) == len(tables.plain) and len(moves) == len(variants) + len(rest)
    is_whole &= tables.breadth >= len(tables.foes)
    return model.plan(solved.solver), PROVED_BEST if is_whole else BEST_OF_SHORTLIST


def needs_nothing(tables: RoundTables, move: RoundOption) -> bool:
    """Whether an option can be taken with no maneuver."""
    option = move.option
    return option.target == NOBODY or not options.needs_of(tables.scene, option.member, option.action, option.target)


def _flow_of(tables: RoundTables, moves: list[RoundOption]) -> dict[int, RoundOption]:
    graph = TacticsGraph()
    graph.add_moves(tables, moves)
    return graph.best_flow().choices


def _same_aim(move: RoundOption, other: RoundOption) -> bool:
    return (move.option.member, move.option.action, move.blows.keys()) == (
        other.option.member,
        other.option.action,
        other.blows.keys(),
    )


def _with_assists(tables: RoundTables, variants: list[RoundOption]) -> RoundPlan:
    """Flow once to find the attacks, and again with assists to them. An assist whose attack is then gone is dropped."""
    graph = TacticsGraph()
    graph.add_moves(tables, variants)
    for attacker, attack in graph.best_flow().choices.items():
        for move in (move for move in variants if move.helpers and _same_aim(move, attack)):
            graph.add_assist(attacker, move.helpers, tables.alone(move) - tables.alone(attack), move)
    chosen: dict[int, RoundOption] = graph.best_flow().choices
    plan, used = RoundPlan({}, {}), defaultdict[tuple[int, int], int](int)
    for who, move in chosen.items():
        # A flow sees only the first target of an area attack.
        if not move.helpers and all(used[slot] < tables.free(slot) for slot in move.blows):
            plan.moves[who] = move
            for slot in move.blows:
                used[slot] += 1
    for helper, move in chosen.items():
        attacker = move.option.member
        if move.helpers and attacker in plan.moves and _same_aim(move, plan.moves[attacker]):
            plan.moves[attacker], plan.helpers[attacker] = move, helper
    return plan


def _shortlist(
    tables: RoundTables, moves: list[RoundOption], flow: dict[int, RoundOption], most: int
) -> list[RoundOption]:
    """The flow's moves, and then each member's best in turn, those on the flow's targets first."""
    if len(moves) <= most:
        return moves
    aimed_at = {slot for move in flow.values() for slot in move.blows}
    by_member: dict[int, list[RoundOption]] = defaultdict(list)
    for move in sorted(moves, key=lambda move: -tables.alone(move) * (1.0 if aimed_at & move.blows.keys() else 0.8)):
        by_member[move.option.member].append(move)
    ranked = [
        (-1 if flow.get(who) is move else rank, move) for who, own in by_member.items() for rank, move in enumerate(own)
    ]
    return [move for _, move in sorted(ranked, key=lambda each: each[0])[: max(most, len(flow))]]
