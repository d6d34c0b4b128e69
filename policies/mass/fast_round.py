"""The quick search for a round: each member takes its own best option, and helpers join when that gains more."""

from planner.rules.briefs import ATTACKING, DEFENDING, WITHDRAWING, brief_of, has
from planner.rules.machine import NOBODY
from planner.rules.mass import attacking, deeds, permits, stats
from planner.rules.mass.state import (
    BURST_OF_SPEED,
    DEFEND,
    DROPPED,
    MAJESTY,
    MANEUVER_COUNT,
    PICK_UP,
    WITHDRAW,
    Choice,
    Deed,
    Scene,
)
from planner.rules.records import assign, part, record, rule
from policies.mass import obeying, objective, options
from policies.mass.appraisal import THEM, Appraisal
from policies.mass.options import STOCK_HELP, Option, Scales
from policies.mass.reactions import harm_to, option_in_play, spare_slots
from policies.mass.upkeep import closes_in, recovers, tries
from policies.moods import duty_of, stake_in

# With more attackers than slots, one who gives up its attack loses next to nothing.
_CROWDED_OUT = 10
ANY_WORTH = objective.DISOBEYING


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
def find_best_option(
    scene: Scene, appraisal: Appraisal, scales: Scales, search: Search, who: int, enough: int = ANY_WORTH
) -> int:
    """Leave the member's best unassisted option in `search.best`, and return its worth. It may stop at `enough`."""
    member, foes, trial = scene.members[who], appraisal.camps[THEM].members, search.trial
    scales.willpower_price = objective.willpower_price(scene, appraisal, who)
    options.aim(search.best, who, NOBODY, NOBODY)
    for index in range(member.action_count if obeying.may_fight(scene, appraisal, who) else 0):
        is_majesty = member.actions[index].effect == MAJESTY
        for place in range(0 if permits.bar_on_action(scene, member, index) else 1 if is_majesty else foes.count):
            options.aim(trial, who, index, NOBODY if is_majesty else foes.members[place])
            needs = 0 if is_majesty else options.needs_of(scene, who, index, trial.target)
            if needs != NOBODY:
                allowed = 0 if is_majesty else options.maneuvers_for(scene, member, index, trial.target)
                options.spread_out(scene, appraisal, scales, trial)
                if options.pick_own_maneuver(scene, appraisal, scales, trial, needs, allowed) and _is_better(
                    scene, trial, search.best
                ):
                    assign(search.best, trial)
                    if trial.worth >= enough and not appraisal.mood.is_directed:
                        return trial.worth
    return search.best.worth


@rule
def main_action(scene: Scene, who: int) -> int:
    """Its usable action with the highest pool."""
    member, best = scene.members[who], NOBODY
    for index in range(member.action_count):
        is_higher = stats.has_higher_pool(member, index, best) and not brief_of(scene, who).banned >> index & 1
        if is_higher and member.actions[index].uses != 0 and member.actions[index].effect != MAJESTY:
            best = index
    return best


@rule
def _could_assist_later(scene: Scene, who: int) -> bool:
    side = scene.sides[scene.members[who].side]
    for place in range(side.count if permits.may_assist(scene, scene.members[who]) else 0):
        ally = scene.members[side.roster[place]]
        if side.roster[place] != who and permits.is_able(scene, ally) and ally.now.standard and not ally.now.has_gone:
            return True
    return False


@rule
def make_use_of_the_lull(scene: Scene, appraisal: Appraisal, who: int, deed: Deed, may_hold: bool) -> None:
    """For a member with no option: recover, close in, hold for an assist or defend."""
    member = scene.members[who]
    action = main_action(scene, who)
    if recovers(scene, who, deed, action) or not member.now.standard:
        return
    reach = member.actions[action].reach if action != NOBODY else 1
    if closes_in(scene, who, deed, obeying.quarry_of(scene, appraisal, who), reach):
        return
    if duty_of(scene, appraisal.mood, who) != ATTACKING and not (may_hold and _could_assist_later(scene, who)):
        tries(scene, who, deed, DEFEND, 0, NOBODY)


@rule
def should_rearm(scene: Scene, appraisal: Appraisal, who: int, worth: int) -> bool:
    """Whether a dropped weapon, over the turns to come, is worth more than this round's poorer option."""
    member, mark = scene.members[who], appraisal.marks[who]
    action = main_action(scene, who)
    if action == NOBODY or member.actions[action].readiness != DROPPED or member.held_by != NOBODY:
        return False
    armed = mark.output * objective.box_worth(appraisal, THEM)
    return (armed - worth) * (mark.life - 1) > worth


@rule
def _is_too_wary(scene: Scene, appraisal: Appraisal, scales: Scales, option: Option) -> bool:
    """Whether a member with more at stake than winning would save more by defending than it gains by this option."""
    who, foes, saving = option.member, appraisal.camps[THEM].members, 0
    more = stake_in(appraisal.mood, who) - 1
    if more <= 0 or duty_of(scene, appraisal.mood, who) == ATTACKING or has(brief_of(scene, who).focus, option.target):
        return False
    for place in range(foes.count):
        enemy, action = foes.members[place], main_action(scene, foes.members[place])
        if (
            action != NOBODY
            and not scene.members[enemy].now.has_gone
            and options.needs_of(scene, enemy, action, who) != NOBODY
        ):
            options.aim(scales.threat, enemy, action, who)
            harm = harm_to(scene, appraisal, scales, scales.threat, who, 0)
            saving = max(saving, harm - harm_to(scene, appraisal, scales, scales.threat, who, deeds.DODGE_BONUS))
    return saving * more / (more + 1) > option.worth


@rule
def carry_out(scene: Scene, appraisal: Appraisal, scales: Scales, option: Option, deed: Deed, may_hold: bool) -> None:
    who, duty = option.member, duty_of(scene, appraisal.mood, option.member)
    if duty == WITHDRAWING:
        if not tries(scene, who, deed, WITHDRAW, 0, NOBODY) and not recovers(scene, who, deed, NOBODY):
            tries(scene, who, deed, DEFEND, 0, NOBODY)
    elif duty == DEFENDING or (option.action != NOBODY and _is_too_wary(scene, appraisal, scales, option)):
        tries(scene, who, deed, DEFEND, 0, NOBODY)
    elif option.action == NOBODY:
        make_use_of_the_lull(scene, appraisal, who, deed, may_hold)
    elif should_rearm(scene, appraisal, who, option.worth):
        tries(scene, who, deed, PICK_UP, main_action(scene, who), NOBODY)
    else:
        options.take_next_step(scene, option, deed)


@rule
def _best_help(scene: Scene, appraisal: Appraisal, scales: Scales, option: Option, by_stock: bool) -> int:
    """Give the attack in play the help that it gains most from, and return that gain."""
    lacking, allowed = attacking.maneuvers_lacking(scene), attacking.maneuvers_to_add(scene)
    option_in_play(scene, option)
    scales.willpower_price = objective.willpower_price(scene, appraisal, option.member)
    alone = option.worth if options.pick_own_maneuver(scene, appraisal, scales, option, lacking, allowed) else 0
    best, most = 0, alone
    for bit in range(1 if by_stock else MANEUVER_COUNT):
        option.help = STOCK_HELP if by_stock else 1 << bit
        is_open = by_stock or option.help & allowed != 0
        if (
            is_open
            and options.pick_own_maneuver(scene, appraisal, scales, option, lacking, allowed)
            and option.worth > most
        ):
            best, most = option.help, option.worth
    option.help = best
    return most - alone


@rule
def _may_help(scene: Scene, appraisal: Appraisal, who: int) -> bool:
    for place in range(scene.attack.count):
        if not obeying.may_help(scene, appraisal, who, scene.attack.targets[place]):
            return False
    return not attacking.bar_on_helping(scene, who)


@rule
def find_helper(scene: Scene, appraisal: Appraisal, scales: Scales, search: Search, choice: Choice) -> None:
    side = scene.sides[scene.ask.side]
    helper, given, most = NOBODY, 0, 0
    discount = _CROWDED_OUT if spare_slots(scene, appraisal, THEM) < 0 else 1
    for by_stock in range(2):
        gain = -1
        for place in range(side.count):
            who = side.roster[place]
            member = scene.members[who]
            if (member.stock > 0) != by_stock or not _may_help(scene, appraisal, who):
                continue
            gain = _best_help(scene, appraisal, scales, search.helped, by_stock > 0) if gain < 0 else gain
            if gain > most:
                enough = (gain - most) * discount
                forgone = 0 if member.now.has_gone else find_best_option(scene, appraisal, scales, search, who, enough)
                net = gain - forgone // discount
                helper, given, most = (who, search.helped.help, net) if net > most else (helper, given, most)
    if helper != NOBODY:
        deeds.add_offer(choice, helper, NOBODY, max(given, 0))


@rule
def burst(scene: Scene, deed: Deed) -> None:
    """One who is held tries to break free before its holder acts, if its focus pays for the Burst of Speed."""
    side = scene.sides[scene.ask.side]
    for place in range(side.count):
        who = side.roster[place]
        member = scene.members[who]
        if (
            permits.can_burst(scene, member)
            and permits.focus_gives(member, BURST_OF_SPEED)
            and member.held_by != NOBODY
        ):
            deed.member = who
            if recovers(scene, who, deed, NOBODY):
                return
