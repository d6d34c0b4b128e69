"""Choosing a reaction, for a member whose action has been cut short."""

from planner.core.records import assign, rule
from planner.core.state import DEFENDING, NOBODY, MemberId, has
from planner.direction.briefs import brief_of
from planner.rules.opposed import intents, legality, stats
from planner.rules.opposed.state import ATTACK, AWAY, DONE, GUARD, MOVE, TOWARD, Deed, Scene
from policies.common.stakes import duty_of
from policies.opposed import orders
from policies.opposed.fast import declare
from policies.opposed.fast.declare import Search
from policies.opposed.objective import evaluation, options
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.evaluation import Option


@rule
def _runs_into_a_blast(scene: Scene, option: Option) -> bool:
    for who in scene.order[: scene.order_count]:
        thrower = scene.members[who]
        for slot in range(thrower.slot, DONE):
            if evaluation.walks_into(scene, option, who, intents.deed_in(thrower.declared, slot)):
                return True
    return False


@rule
def _try(scene: Scene, appraisal: Appraisal, search: Search, reaction: Deed, most: float) -> float:
    """Take the menu's deed as the reaction if it gains more than `most`."""
    menu = search.menu
    is_allowed = menu.first.do == GUARD or orders.may_do(scene, appraisal, menu.member, menu.first)
    if legality.bar_on_reaction(scene, menu.first) or not is_allowed:
        return most
    assign(menu.second, menu.first)
    option = options.start_option(scene, menu, 1 << scene.phase)
    evaluation.weigh(scene, appraisal, option, menu.idle_risk)
    gain = declare.gain_of(scene, appraisal, search, option, NOBODY, 1.0)
    if gain <= most or _runs_into_a_blast(scene, option):
        return most
    assign(reaction, menu.first)
    return gain


@rule
def _can_strike(scene: Scene, appraisal: Appraisal, deed: Deed, target: MemberId) -> bool:
    for index in range(stats.weapon_count(scene.members[scene.ask.member])):
        intents.set_deed(deed, ATTACK, index, target)
        if orders.may_do(scene, appraisal, scene.ask.member, deed) and not legality.bar_on_reaction(scene, deed):
            return True
    return False


@rule
def react(scene: Scene, appraisal: Appraisal, search: Search, reaction: Deed) -> None:
    """Fill in the reaction that gains the asked member most."""
    who, menu = scene.ask.member, search.menu
    options.start_menu(scene, appraisal, menu, who)
    intents.set_deed(menu.first, GUARD, 0, NOBODY)
    most, quarry = _try(scene, appraisal, search, reaction, -1.0), appraisal.rated[who].quarry
    focus, is_focused = brief_of(scene, who).focus, False
    for target in appraisal.them.members[: appraisal.them.count]:
        is_focused |= has(focus, target) and _can_strike(scene, appraisal, menu.first, target)
    for target in appraisal.them.members[
        : appraisal.them.count if duty_of(scene, appraisal.stakes, who) < DEFENDING else 0
    ]:
        for index in range(stats.weapon_count(scene.members[who]) if has(focus, target) or not is_focused else 0):
            intents.set_deed(menu.first, ATTACK, index, target)
            most = _try(scene, appraisal, search, reaction, most)
        for way in range(TOWARD, AWAY + 1 if target == quarry or target == scene.members[who].tackler else TOWARD):
            intents.set_deed(menu.first, MOVE, 0, target, way)
            most = _try(scene, appraisal, search, reaction, most)
