"""Listing what one member could usefully declare."""

from planner.core.machine import insert_by_rank
from planner.core.records import assign, numbers, part, rare_rule, record, reserve, rows, rule
from planner.core.state import DEFENDING, NOBODY, UNLIMITED, ActionId, MemberId, has
from planner.direction.briefs import brief_of, has_wards, may_harm
from planner.limits import MAX_MEMBERS
from planner.rules.opposed import attacking, ground, intents, legality, state, stats, wounds
from planner.rules.opposed.state import Deed, Scene
from policies.common.stakes import duty_of, stake_as_a_ward, stake_in
from policies.opposed import orders
from policies.opposed.objective import evaluation, later_turns
from policies.opposed.objective.appraisal import Appraisal, new_boosts
from policies.opposed.objective.evaluation import Option
from policies.opposed.objective.forecast import BOTH_SLOTS, guess_on, is_a_standoff, is_backing_away, retreats_of
from policies.opposed.objective.harm import attack_dice, usual_harm
from policies.opposed.objective.volleys import Volley, stake_on

MOST_OPTIONS = 1024
_WIDEST_ARC = 3
_MOST_POWER_TARGETS = 24
# Nobody backs away from an enemy who is further off.
_TURNS_AWAY = 2
_WARY = 2.0
_LEAST_SURVIVAL = 0.05


@record
class Menu:
    member: MemberId = NOBODY
    count: int = 0
    target_count: int = 0
    idle_risk: float = 0.0
    first: Deed = part(Deed)
    second: Deed = part(Deed)
    targets: list[MemberId] = numbers(MAX_MEMBERS + 1)
    ranks: list[int] = numbers(MAX_MEMBERS)
    options: list[Option] = rows(Option, MOST_OPTIONS)


@rule
def start_option(scene: Scene, menu: Menu, slots: int) -> Option:
    """The next row, with the menu's two deeds in the slots that it takes. It counts only once it is kept."""
    reserve(menu.options, menu.count + 1)
    option = menu.options[menu.count]
    evaluation.clear_option(scene, option, menu.member, slots)
    if slots >> state.FIRST & 1:
        assign(option.declared.first, menu.first)
    if slots >> state.SECOND & 1:
        assign(option.declared.second, menu.second)
    return option


@rule
def _is_cut_short(option: Option) -> bool:
    """A shot on the move that would end out of range is cut short before the move, so it is no way to retreat."""
    for blow in option.blows[: option.blow_count]:
        if not blow.chance and intents.deed_in(option.declared, blow.slot).way == state.AWAY:
            return True
    return False


@rule
def start_menu(scene: Scene, appraisal: Appraisal, menu: Menu, who: MemberId) -> None:
    """Empty the menu for a member, and work out its risk if it does nothing."""
    menu.member, menu.count = who, 0
    menu.idle_risk = evaluation.risk(scene, appraisal, start_option(scene, menu, 0))
    appraisal.rated[who].survival = max(1 - appraisal.weights.doom * menu.idle_risk, _LEAST_SURVIVAL)
    appraisal.rated[who].lag = later_turns.lag_in_place(scene, appraisal, who)


@rule
def _offer(scene: Scene, appraisal: Appraisal, menu: Menu, slots: int) -> None:
    member, option = scene.members[menu.member], start_option(scene, menu, slots)
    option.declared.boosts = new_boosts(member, appraisal.rated[menu.member])
    if slots >> state.FIRST & 1 and member.tackler != NOBODY:
        return
    for slot in range(state.SECOND if intents.takes_both(option.declared.first.do) else state.DONE):
        if slots >> slot & 1 and (
            legality.bar_on_deed(scene, menu.member, option.declared, slot)
            or not orders.may_do(scene, appraisal, menu.member, intents.deed_in(option.declared, slot))
        ):
            return
    evaluation.weigh(scene, appraisal, option, menu.idle_risk)
    menu.count += menu.count < MOST_OPTIONS - 1 and not _is_cut_short(option)


@rule
def _offer_one(
    scene: Scene, appraisal: Appraisal, menu: Menu, do: int, action: ActionId, target: MemberId, slots: int
) -> None:
    intents.set_deed(menu.first, do, action, target)
    assign(menu.second, menu.first)
    _offer(scene, appraisal, menu, slots)


@rule
def _offer_in_each_slot(scene: Scene, appraisal: Appraisal, menu: Menu) -> None:
    assign(menu.second, menu.first)
    for slot in range(state.DONE):
        _offer(scene, appraisal, menu, 1 << slot)


@rule
def _shortlist(
    scene: Scene, appraisal: Appraisal, menu: Menu, volleys: list[Volley], breadth: int, is_focused: bool
) -> None:
    who, member = menu.member, scene.members[menu.member]
    reach, menu.target_count = member.actions[appraisal.rated[who].weapon].reach, 0
    for target in appraisal.them.members[: appraisal.them.count]:
        if legality.is_hidden_from(member, scene.members[target]):
            continue
        if not may_harm(scene, who, target) or (is_focused and not has(brief_of(scene, who).focus, target)):
            continue
        rated, gap = appraisal.rated[target], max(ground.distance(member, scene.members[target]) - reach, 0.0)
        score = (
            stake_on(appraisal, target)
            * rated.intake
            * (1.01 - volleys[target].worth)
            / (1 + 2 * gap / max(member.speed, 1))
        )
        menu.ranks[target] = int(1e9 * score) * (1 + (guess_on(appraisal, who, target, BOTH_SLOTS) != NOBODY))
        insert_by_rank(menu.targets, menu.target_count, menu.ranks, target)
        menu.target_count = min(menu.target_count + 1, breadth)


@rule
def _is_spread_too_thin(scene: Scene, appraisal: Appraisal, who: MemberId, arc: Deed) -> bool:
    """Whether an arc does less harm in all than its whole pool would to one of its targets."""
    pool, count = attack_dice(appraisal, who, arc.action, 0), intents.target_count(arc)
    spread = single = 0.0
    for place in range(count):
        target, lost = intents.target_at(arc, place), pool - attacking.share_of(pool, count, place)
        spread += usual_harm(scene, appraisal, who, arc.action, target, lost)
        single = max(single, usual_harm(scene, appraisal, who, arc.action, target, 0))
    return spread < single


@rule
def _offer_arcs(scene: Scene, appraisal: Appraisal, menu: Menu, index: int, place: int) -> None:
    member = scene.members[menu.member]
    intents.set_deed(menu.first, state.ARC, index, menu.targets[place])
    for later in range(place + 1, menu.target_count):
        other, count = menu.targets[later], intents.target_count(menu.first)
        is_in_range = ground.is_within(scene.members[other], member.x, member.y, member.actions[index].reach)
        if count < _WIDEST_ARC and is_in_range and legality.fits_the_arc(scene, menu.first, count, other):
            intents.add_target(menu.first, other)
            if not _is_spread_too_thin(scene, appraisal, menu.member, menu.first):
                _offer_in_each_slot(scene, appraisal, menu)


@rule
def _offer_on_the_move(scene: Scene, appraisal: Appraisal, menu: Menu, index: int, target: MemberId, way: int) -> None:
    intents.set_deed(menu.first, state.MOVE_AND_SHOOT, index, target, way)
    intents.set_deed(menu.second, state.ATTACK, index, target)
    _offer(scene, appraisal, menu, BOTH_SLOTS)
    if way == state.AWAY and not has_wards(scene, menu.member):
        assign(menu.second, menu.first)
        _offer(scene, appraisal, menu, BOTH_SLOTS)


@rule
def _offer_attacks(scene: Scene, appraisal: Appraisal, menu: Menu, index: int, place: int) -> None:
    member, target = scene.members[menu.member], menu.targets[place]
    action, foe, guess = (
        member.actions[index],
        scene.members[target],
        guess_on(appraisal, menu.member, target, BOTH_SLOTS),
    )
    rated, gap = appraisal.rated[target], ground.distance(member, foe) - action.reach
    its_run = foe.speed * max(int(guess != NOBODY), rated.moves * (not is_backing_away(rated)))
    if gap <= its_run:
        _offer_one(
            scene,
            appraisal,
            menu,
            state.ATTACK if action.ready else state.DRAW_AND_ATTACK,
            index,
            target,
            1 << state.SECOND | (not action.ready),
        )
    if not action.ready or gap > member.speed + its_run:
        return
    if gap <= 0:
        _offer_one(scene, appraisal, menu, state.ATTACK, index, target, 1 << state.FIRST)
        if action.weapon <= state.MELEE and rated.moves:
            _offer_one(scene, appraisal, menu, state.MOVE_AND_STRIKE, index, target, BOTH_SLOTS)
        if guess != NOBODY:
            # Answering both of an enemy's attacks can be worth more than the sum of answering each.
            _offer(scene, appraisal, menu, BOTH_SLOTS)
        if action.weapon == state.FIREARM:
            _offer_arcs(scene, appraisal, menu, index, place)
            is_near = ground.is_within(foe, member.x, member.y, _TURNS_AWAY * state.DONE * foe.speed)
            may_back_off = scene.mapped > 0 and is_near and brief_of(scene, menu.member).distance > 0
            if may_back_off and later_turns.is_outranged(scene, appraisal, target, menu.member):
                _offer_on_the_move(scene, appraisal, menu, index, target, state.AWAY)
    elif action.weapon <= state.MELEE:
        _offer_one(scene, appraisal, menu, state.MOVE_AND_STRIKE, index, target, BOTH_SLOTS)
    else:
        _offer_on_the_move(scene, appraisal, menu, index, target, state.TOWARD)
        intents.set_deed(menu.first, state.MOVE, 0, target)
        _offer(scene, appraisal, menu, BOTH_SLOTS)


@rule
def _catches_a_friend(scene: Scene, appraisal: Appraisal, who: MemberId, deed: Deed) -> bool:
    for ally in appraisal.us.members[: appraisal.us.count]:
        if legality.is_in_blast(scene, who, deed, ally):
            return True
    return False


@rule
def _offer_spot(scene: Scene, appraisal: Appraisal, menu: Menu, index: int, target: MemberId, x: int, y: int) -> None:
    member, action = scene.members[menu.member], scene.members[menu.member].actions[index]
    intents.set_deed(
        menu.first, state.THROW if action.ready else state.READY, index, target if action.ready else NOBODY
    )
    menu.first.x, menu.first.y = x, y
    is_in_range = ground.is_within(member, x, y, action.reach + member.speed * (not action.ready))
    if is_in_range and not _catches_a_friend(scene, appraisal, menu.member, menu.first):
        if action.ready:
            _offer_in_each_slot(scene, appraisal, menu)
        else:
            assign(menu.second, menu.first)
            _offer(scene, appraisal, menu, BOTH_SLOTS)


@rule
def _offer_grenade(scene: Scene, appraisal: Appraisal, menu: Menu, index: int, place: int) -> None:
    """At a target, just beyond it, and between it and each enemy that one blast could catch with it."""
    member, target = scene.members[menu.member], menu.targets[place]
    foe, radius = scene.members[target], member.actions[index].radius
    _offer_spot(scene, appraisal, menu, index, target, foe.x, foe.y)
    if scene.mapped:
        x, y = ground.step(foe.x, foe.y, member.x, member.y, state.AWAY, radius * 4 // 5)
        _offer_spot(scene, appraisal, menu, index, target, x, y)
        for later in range(place + 1, menu.target_count):
            other = scene.members[menu.targets[later]]
            if radius < ground.distance(foe, other) < 2 * radius:
                _offer_spot(
                    scene, appraisal, menu, index, target, int((foe.x + other.x) / 2), int((foe.y + other.y) / 2)
                )


@rare_rule
def _offer_power(scene: Scene, appraisal: Appraisal, menu: Menu, index: int) -> None:
    """On any enemy or ally. One who cannot be its target is not kept."""
    is_friendly = scene.members[menu.member].actions[index].effect >= state.HIDE
    count = appraisal.us.count if is_friendly else appraisal.them.count
    for place in range(min(count, _MOST_POWER_TARGETS)):
        target = appraisal.us.members[place] if is_friendly else appraisal.them.members[place]
        _offer_one(scene, appraisal, menu, state.POWER, index, target, BOTH_SLOTS)


@rule
def _is_outclassed(scene: Scene, appraisal: Appraisal, who: MemberId, index: int, target: MemberId) -> bool:
    """Whether its best weapon could attack a target twice at no cost: from as far, with as many dice, and harder."""
    member, rated = scene.members[who], appraisal.rated[who]
    best = member.actions[rated.weapon]
    is_free = best.ready > 0 and best.uses == UNLIMITED and not (best.has_cost or best.radius)
    return (
        rated.rates[index] < rated.rates[rated.weapon]
        and is_free
        and stats.shots_left(member, rated.weapon) >= state.DONE
        and best.reach >= member.actions[index].reach
        and attack_dice(appraisal, who, rated.weapon, 0) >= attack_dice(appraisal, who, index, 0)
        and usual_harm(scene, appraisal, who, rated.weapon, target, 0)
        > usual_harm(scene, appraisal, who, index, target, 0)
    )


@rule
def _offer_weapon(scene: Scene, appraisal: Appraisal, menu: Menu, index: int, quarry: MemberId) -> None:
    member = scene.members[menu.member]
    action = member.actions[index]
    if action.is_power:
        _offer_power(scene, appraisal, menu, index)
        return
    for place in range(menu.target_count):
        target = menu.targets[place]
        if action.radius:
            _offer_grenade(scene, appraisal, menu, index, place)
        elif (
            action.loaded
            and wounds.severity_on(action, scene.members[target])
            and not _is_outclassed(scene, appraisal, menu.member, index, target)
        ):
            _offer_attacks(scene, appraisal, menu, index, place)
    if action.loaded != action.shots:
        _offer_one(scene, appraisal, menu, state.RELOAD, index, NOBODY, BOTH_SLOTS)
    if not (action.ready or action.radius):
        _offer_one(scene, appraisal, menu, state.DRAW, index, NOBODY, 1 << state.SECOND)
        if scene.mapped and quarry != NOBODY:
            intents.set_deed(menu.first, state.MOVE, 0, quarry)
            _offer(scene, appraisal, menu, BOTH_SLOTS)
            if action.weapon == state.FIREARM and menu.idle_risk > 0 and brief_of(scene, menu.member).distance > 0:
                menu.first.way = state.AWAY
                _offer(scene, appraisal, menu, BOTH_SLOTS)


@rule
def _offer_commands(scene: Scene, appraisal: Appraisal, menu: Menu, forgone: float) -> None:
    side, best = scene.sides[scene.ask.side], NOBODY
    for ally in side.roster[: side.count]:
        if ally != menu.member and (
            best == NOBODY or appraisal.rated[ally].action_worth > appraisal.rated[best].action_worth
        ):
            best = ally
    if best != NOBODY and appraisal.rated[best].action_worth >= forgone:
        _offer_one(scene, appraisal, menu, state.COMMAND, 0, best, 1 << state.FIRST)
        _offer_one(scene, appraisal, menu, state.COMPLEX_COMMAND, 0, NOBODY, BOTH_SLOTS)


@rule
def list_options(
    scene: Scene, appraisal: Appraisal, menu: Menu, volleys: list[Volley], who: MemberId, breadth: int
) -> None:
    """`breadth` is how many targets it looks at. It looks past its focus only if it cannot hit that."""
    member = scene.members[who]
    start_menu(scene, appraisal, menu, who)
    if member.pinned:
        assign(menu.first, member.declared.first)
        assign(
            menu.second,
            intents.deed_in(member.declared, state.FIRST if intents.takes_both(menu.first.do) else state.SECOND),
        )
        evaluation.weigh(scene, appraisal, start_option(scene, menu, BOTH_SLOTS), menu.idle_risk)
        menu.count = 1
        return
    if legality.has_no_choice(scene, member) or duty_of(scene, appraisal.stakes, who) >= DEFENDING:
        return
    for is_focused in range(appraisal.stakes.is_directed, -1, -1):
        _shortlist(scene, appraisal, menu, volleys, breadth, is_focused > 0)
        menu.count = 0
        if menu.target_count or not is_focused:
            _offer_everything(scene, appraisal, menu)
        if _has_a_blow(menu):
            break


@rule
def _has_a_blow(menu: Menu) -> bool:
    for option in menu.options[: menu.count]:
        if option.blow_count and not option.blows[0].tackles:
            return True
    return False


@rule
def _may_run(scene: Scene, appraisal: Appraisal, who: MemberId) -> bool:
    """A ward may. So may a wary member, but not twice running, or the fight would never end."""
    is_wary = stake_in(appraisal.stakes, who) >= _WARY and not retreats_of(scene.members[who])
    return (is_wary and not is_a_standoff(scene)) or stake_as_a_ward(scene, appraisal.stakes, who) > 0


@rule
def _offer_everything(scene: Scene, appraisal: Appraisal, menu: Menu) -> None:
    member, quarry = scene.members[menu.member], appraisal.rated[menu.member].quarry
    if menu.idle_risk > 0:
        _offer_one(scene, appraisal, menu, state.GUARD, 0, NOBODY, 1 << state.FIRST)
    if scene.mapped and quarry != NOBODY:
        intents.set_deed(menu.first, state.MOVE, 0, quarry)
        assign(menu.second, menu.first)
        if appraisal.rated[menu.member].lag > 0:
            _offer(scene, appraisal, menu, 1 << state.SECOND)
            _offer(scene, appraisal, menu, BOTH_SLOTS)
        menu.first.way = menu.second.way = state.AWAY
        may_run = _may_run(scene, appraisal, menu.member)
        if appraisal.offense < 1 or may_run:
            _offer(scene, appraisal, menu, BOTH_SLOTS)
        if may_run:
            _offer(scene, appraisal, menu, 1 << state.SECOND)
    for index in range(stats.weapon_count(member)):
        _offer_weapon(scene, appraisal, menu, index, quarry)
    # A command or a tackle deals no harm, so it must stand to do more than an attack would.
    forgone = appraisal.rated[menu.member].action_worth * _has_a_blow(menu)
    _offer_commands(scene, appraisal, menu, forgone)
    for target in menu.targets[: menu.target_count]:
        foe, at_most = scene.members[target], appraisal.weights.tackling * appraisal.rated[target].action_worth
        if at_most >= forgone and ground.is_within(
            foe, member.x, member.y, member.actions[member.fists].reach + member.speed
        ):
            _offer_one(scene, appraisal, menu, state.TACKLE, member.fists, target, BOTH_SLOTS)
