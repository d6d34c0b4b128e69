"""Who assists the attack in play, decided from the tactics graph of what is left of the round."""

from dataclasses import replace
from typing import NamedTuple

from planner.rules.mass import attacking
from policies.mass import fast_round
from policies.mass.options import STOCK_HELP, Option
from policies.mass.round_model import RoundPlan
from policies.mass.round_search import needs_nothing
from policies.mass.round_tables import HELP_PRICE, RoundTables
from policies.mass.tactics_graph import TacticsGraph


class Help(NamedTuple):
    attacker: int
    given: int
    """A maneuver, or STOCK_HELP."""
    gain: int


def planned_helps(tables: RoundTables, plan: RoundPlan) -> dict[int, Help]:
    """By attacker, with what the whole plan would lose without each. That counts flooring a guard for a later blow."""
    helps, whole = {}, tables.worth_of(list(plan.moves.values()))
    for attacker in plan.helpers:
        option = plan.moves[attacker].option
        alone = plan.moves | {attacker: tables.move_for(replace(option, help=0), ())}
        helps[attacker] = Help(attacker, option.help, whole - tables.worth_of(list(alone.values())))
    return helps


def best_assist(tables: RoundTables, plan: RoundPlan, planned: dict[int, Help]) -> tuple[int, Help] | None:
    """The helper and its help. Each could also attack a slot that is still free, or wait to assist a later attack."""
    scene, graph = tables.scene, TacticsGraph()
    attacker, addable = scene.attack.attacker, attacking.maneuvers_to_add(scene)
    waiting = [who for who in tables.ready if who in plan.moves and not scene.members[who].now.has_gone]
    graph.add_moves(tables, [move for move in tables.plain if needs_nothing(tables, move)])
    graph.add_moves(tables, [tables.move_for(replace(plan.moves[who].option, help=0), ()) for who in waiting])
    for later in (who for who in waiting if who in planned):
        helpers = [who for who in plan.moves[later].helpers if who in tables.ready]
        graph.add_assist(later, helpers, planned[later].gain, planned[later])
    able = [who for who in tables.ready if fast_round.may_help(scene, tables.appraisal, who)]
    for is_stock in (False, True):
        if helpers := [who for who in able if bool(scene.members[who].stock) == is_stock]:
            gain = fast_round.best_help(scene, tables.appraisal, tables.scales, option := Option(), is_stock)
            offers = [Help(attacker, option.help, gain - HELP_PRICE)]
            if (meant := planned.get(attacker)) and (meant.given == STOCK_HELP) == is_stock:
                offers += [meant] * bool(is_stock or meant.given & addable)
            for offer in offers:
                graph.add_assist(attacker, helpers, offer.gain, offer)
    chosen = graph.best_flow().choices.items()
    return next(((who, use) for who, use in chosen if isinstance(use, Help) and use.attacker == attacker), None)
