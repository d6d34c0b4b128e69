"""The tactics graph: members' actions flow to targets' free slots, and the round's limits are its capacities.

A standard action flows through an attack or power, through an assist to an ally's attack, or is held.
A simple action flows through an interception to the ally that it would shield.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import networkx as nx

from planner.rules.machine import FIGHTING, NOBODY
from planner.rules.mass import permits
from planner.rules.mass.state import PHYSICAL
from policies.mass import options
from policies.mass.options import Option
from policies.mass.reactions import harm_to, saving_by_guard
from policies.mass.round_tables import Move, RoundTables

SOURCE, SINK = "side", "round"


class Interception(NamedTuple):
    guard: int
    ward: int
    against: Option


class TacticsGraph:
    def __init__(self, tables: RoundTables) -> None:
        self.tables, self.scene = tables, tables.scene
        self.graph: nx.DiGraph[Hashable] = nx.DiGraph()
        self.graph.add_node(SOURCE, demand=0)
        self.graph.add_node(SINK, demand=0)
        for who in tables.ready:
            self._add_action(("standard", who))

    def add_moves(self, moves: Sequence[Move]) -> None:
        """An edge for each member's best unassisted move on each slot."""
        for move in moves:
            node, worth = ("standard", move.option.member), self.tables.alone(move)
            slot: Any = next(iter(move.blows), None)
            end = ("slots", *slot) if slot else ("self", move.option.member)
            if not move.helpers and worth > 0 and worth > -self.graph.get_edge_data(node, end, {"weight": 0})["weight"]:
                self.graph.add_edge(node, end, capacity=1, weight=-worth, choice=move)
                self.graph.add_edge(end, SINK, capacity=self.tables.free(slot) if slot else 1, weight=0)

    def add_assists(self, attack: Move, helped: Sequence[Move]) -> None:
        """An attack takes one assist, from whoever gains it most."""
        end = ("assist", attack.option.member)
        for move in helped:
            gain = self.tables.alone(move) - self.tables.alone(attack)
            for node in (("standard", helper) for helper in move.helpers):
                if gain > -self.graph.get_edge_data(node, end, {"weight": 0})["weight"]:
                    self.graph.add_edge(node, end, capacity=1, weight=-gain, choice=move)
                    self.graph.add_edge(end, SINK, capacity=1, weight=0)

    def add_interceptions(self, busy: set[int]) -> None:
        """Against the worst blow that could be aimed at each ally. The `busy` need their simple actions."""
        scene, side = self.scene, self.scene.sides[self.scene.ask.side]
        own = [who for who in side.roster[: side.count] if scene.members[who].body.status == FIGHTING]
        for ward in own:
            if (worst := self._worst_blow_at(ward)) is None:
                continue
            for guard in own:
                if guard in busy or permits.bar_on_guarding(scene, guard, ward, PHYSICAL):
                    continue
                if (
                    saving := saving_by_guard(scene, self.tables.appraisal, self.tables.scales, worst, guard, ward)
                ) > 0:
                    self._add_action(("simple", guard))
                    choice = Interception(guard, ward, worst)
                    self.graph.add_edge(("simple", guard), ("shield", ward), capacity=1, weight=-saving, choice=choice)
                    self.graph.add_edge(
                        ("shield", ward), SINK, capacity=permits.free_slots(scene.members[ward], PHYSICAL), weight=0
                    )

    def best_flow(self, kind: str) -> dict[int, Any]:
        """What each member's standard or simple action is spent on, in the cheapest flow."""
        flow: Any = nx.min_cost_flow(self.graph)
        return {
            node[1]: self.graph.edges[node, end]["choice"]
            for node, ends in flow.items()
            if node[0] == kind
            for end, units in ends.items()
            if units and end != SINK
        }

    def _add_action(self, node: tuple[str, int]) -> None:
        """Holding is always open and free, so no harmful edge is ever forced."""
        if node not in self.graph:
            self.graph.add_edge(SOURCE, node, capacity=1, weight=0)
            self.graph.add_edge(node, SINK, capacity=1, weight=0)
            self.graph.nodes[SOURCE]["demand"] -= 1
            self.graph.nodes[SINK]["demand"] += 1

    def _worst_blow_at(self, ward: int) -> Option | None:
        scene, tables = self.scene, self.tables
        threats = [
            Option(foe, index, ward)
            for foe in tables.foes
            for index in range(scene.members[foe].action_count)
            if scene.members[foe].actions[index].category == PHYSICAL
            and options.needs_of(scene, foe, index, ward) != NOBODY
        ]
        return max(
            threats, key=lambda each: harm_to(scene, tables.appraisal, tables.scales, each, ward, 0), default=None
        )
