"""The quick search for a round: each member takes its own best option, and helpers join when that gains more."""

from planner.core.records import assign, part, record, rule
from planner.core.state import NOBODY, Bits, MemberId, has
from planner.direction.briefs import brief_of
from planner.rules.mass import acting, attacking, legality, state, stats
from planner.rules.mass.state import Choice, Scene
from policies.common.camps import THEM
from policies.mass import orders
from policies.mass.fast.reactions import option_in_play, spare_slots
from policies.mass.objective import evaluation, options
from policies.mass.objective.appraisal import Appraisal
from policies.mass.objective.options import STOCK_HELP, Option, Scratch

# With more attackers than slots, one who gives up its attack loses next to nothing.
_CROWDED_OUT = 10
ANY_WORTH = evaluation.DISOBEYING


@record
class Search:
    trial: Option = part(Option)
    best: Option = part(Option)
    helped: Option = part(Option)


@rule
def _is_better(scene: Scene, option: Option, best: Option) -> bool:
    """Any use that is worth making on an enemy that it is to focus on beats all others."""
    focus = brief_of(scene, option.member).focus
    if has(focus, option.target) != has(focus, best.target):
        return has(focus, option.target) and option.worth > 0
    return option.worth > best.worth


@rule
def _weigh_roughly(
    scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option, needs: int, allowed: Bits
) -> bool:
    """A paid maneuver that only hinders seldom changes which option is best, so it waits for the attack itself."""
    can_be_made = options.pick_own_maneuver(scene, appraisal, scratch, option, needs, allowed & state.FELLING)
    if option.worth > 0 or not allowed:
        return can_be_made
    return options.pick_own_maneuver(scene, appraisal, scratch, option, needs, allowed)


@rule
def find_best_option(
    scene: Scene, appraisal: Appraisal, scratch: Scratch, search: Search, who: MemberId, enough: int = ANY_WORTH
) -> int:
    """Leave the member's best unassisted option in `search.best`, and return its worth. It may stop at `enough`."""
    member, foes, trial = scene.members[who], appraisal.camps[THEM].members, search.trial
    scratch.willpower_price = evaluation.willpower_price(scene, appraisal, who)
    options.aim(search.best, who, NOBODY, NOBODY)
    count = member.action_count if legality.is_disarmed(member) else stats.weapon_count(member)
    for index in range(count if orders.may_fight(scene, appraisal, who) else 0):
        action = member.actions[index]
        is_hostile = stats.is_hostile(action)
        for foe in foes.members[
            : 0 if legality.bar_on_action(scene, member, index) else foes.count if is_hostile else 1
        ]:
            ally = options.most_hurt_ally(scene, who, index) if action.effect == state.HEAL else NOBODY
            options.aim(trial, who, index, foe if is_hostile else ally)
            needs = options.needs_of(scene, who, index, foe) if is_hostile else 0
            if needs != NOBODY and (ally != NOBODY or action.effect != state.HEAL):
                allowed = options.maneuvers_for(scene, member, index, foe) if is_hostile else 0
                options.spread_out(scene, appraisal, scratch, trial)
                if _weigh_roughly(scene, appraisal, scratch, trial, needs, allowed) and _is_better(
                    scene, trial, search.best
                ):
                    assign(search.best, trial)
                    if trial.worth >= enough and not appraisal.stakes.is_directed:
                        return trial.worth
    return search.best.worth


def add_its_maneuver(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option) -> None:
    """Give the best option the maneuver that it would be pressed with, so that its reason tells of that."""
    member = scene.members[option.member]
    if option.action != NOBODY and stats.is_hostile(member.actions[option.action]):
        needs = options.needs_of(scene, option.member, option.action, option.target)
        allowed = options.maneuvers_for(scene, member, option.action, option.target)
        options.pick_own_maneuver(scene, appraisal, scratch, option, needs, allowed)


@rule
def best_help(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option, by_stock: bool) -> int:
    """Give the attack in play the help that it gains most from, and return that gain."""
    lacking, allowed = attacking.maneuvers_lacking(scene), attacking.maneuvers_to_add(scene)
    option_in_play(scene, option)
    scratch.willpower_price = evaluation.willpower_price(scene, appraisal, option.member)
    alone = option.worth if options.pick_own_maneuver(scene, appraisal, scratch, option, lacking, allowed) else 0
    best, most = 0, alone
    for bit in range(1 if by_stock else state.MANEUVER_COUNT):
        option.help = STOCK_HELP if by_stock else 1 << bit
        is_open = by_stock or option.help & allowed != 0
        if is_open and _weigh_roughly(scene, appraisal, scratch, option, lacking, allowed) and option.worth > most:
            best, most = option.help, option.worth
    option.help = best
    return most - alone


@rule
def may_help(scene: Scene, appraisal: Appraisal, who: MemberId) -> bool:
    """Whether both the rules and its orders let a member assist the attack in play."""
    for target in scene.attack.targets[: scene.attack.count]:
        if not orders.may_help(scene, appraisal, who, target):
            return False
    return not attacking.bar_on_helping(scene, who)


@rule
def find_helper(scene: Scene, appraisal: Appraisal, scratch: Scratch, search: Search, choice: Choice) -> None:
    """Offer the helper that adds most to the attack in play, over what it would do by itself."""
    side = scene.sides[scene.ask.side]
    helper, given, most = NOBODY, 0, 0
    discount = _CROWDED_OUT if spare_slots(scene, appraisal, THEM) < 0 else 1
    for by_stock in range(2):
        gain = -1
        for who in side.roster[: side.count]:
            member = scene.members[who]
            if (member.stock > 0) != by_stock or not may_help(scene, appraisal, who):
                continue
            gain = best_help(scene, appraisal, scratch, search.helped, by_stock > 0) if gain < 0 else gain
            if gain > most:
                enough = (gain - most) * discount
                forgone = 0 if member.now.has_gone else find_best_option(scene, appraisal, scratch, search, who, enough)
                net = gain - forgone // discount
                helper, given, most = (who, search.helped.help, net) if net > most else (helper, given, most)
    if helper != NOBODY:
        acting.add_offer(choice, helper, NOBODY, max(given, 0))
