"""One way for a member to use its standard action, and what it is worth by itself."""

from planner.core.records import part, rare_rule, record, rule
from planner.core.state import NOBODY, WILLPOWER, ActionId, Bits, MemberId
from planner.direction.briefs import brief_of, keeps_reserve, may_harm, may_use
from planner.rules.mass import acting, attacking, challenges, ground, legality, state, stats, wounds
from planner.rules.mass.state import Deed, Member, Scene, Strike
from policies.common.camps import THEM
from policies.mass import orders
from policies.mass.basic_moves import closes_in, tries
from policies.mass.objective import evaluation
from policies.mass.objective.appraisal import WHOLE_CAMP, Appraisal
from policies.mass.objective.evaluation import Blow

STOCK_HELP = -1
"""In place of a helper's maneuver: a Stock NPC's +1."""


@record
class Option:
    member: MemberId = NOBODY
    action: ActionId = NOBODY
    target: MemberId = NOBODY
    second: MemberId = NOBODY
    third: MemberId = NOBODY
    help: int = 0  # The maneuver that a helper gives, or STOCK_HELP.
    own: int = 0  # The maneuver that it pays for itself.
    worth: int = 0


@record
class Scratch:
    strike: Strike = part(Strike)
    blow: Blow = part(Blow)
    threat: Option = part(Option)  # One that is only imagined, such as an enemy's against the member being weighed.
    willpower_price: int = 0  # That of the member being weighed.


@rule
def target_of(option: Option, place: int) -> int:
    """One of an option's three targets, or NOBODY."""
    return option.target if place == 0 else option.second if place == 1 else option.third


@rule
def _steps_short(scene: Scene, member: Member, index: int, target: MemberId) -> int:
    return max(ground.distance(member, scene.members[target]) - member.actions[index].reach, 0)


@rule
def needs_of(scene: Scene, who: MemberId, index: int, target: MemberId) -> int:
    """The maneuvers that an attack needs once the simple action has done what it can. NOBODY if it cannot be made."""
    member = scene.members[who]
    if legality.bar_on_action(scene, member, index) or legality.bar_on_target(scene, who, index, target):
        return NOBODY
    needs, short = legality.maneuvers_needed(member, member.actions[index]), _steps_short(scene, member, index, target)
    if short:
        x, y = ground.toward(member, scene.members[target], short)
        can_go = stats.has_simple(member) and short <= ground.stride(scene, member)
        return needs if can_go and ground.feared_near(scene, member, x, y) == NOBODY else NOBODY
    if stats.has_simple(member) and (needs & state.QUICK_DRAW or member.blind == 1):
        return needs & ~(state.QUICK_DRAW if needs & state.QUICK_DRAW else state.FIGHTING_BLIND)
    return needs


@rule
def maneuvers_for(scene: Scene, member: Member, index: int, target: MemberId) -> int:
    """The harmful maneuvers that an action could take against this target."""
    action = member.actions[index]
    return challenges.maneuvers_open(scene, action, scene.members[target]) if action.category == state.PHYSICAL else 0


@rule
def willpower_for(member: Member, index: int, own: int) -> int:
    """The Willpower that an action and the member's own maneuver cost together."""
    return member.actions[index].cost[WILLPOWER] + int(own != 0 and not legality.focus_gives(member, own))


@rule
def weigh_blow(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option, target: MemberId) -> None:
    """Fill in `scratch.blow` with what the option does to one target."""
    member, other = scene.members[option.member], scene.members[target]
    maneuvers, bonus = max(option.help, 0) | option.own, attacking.STOCK_BONUS * (option.help == STOCK_HELP)
    challenges.weigh_assisted(scene, scratch.strike, member, option.action, other, maneuvers, bonus)
    paid = willpower_for(member, option.action, option.own)
    evaluation.read_blow(scene, appraisal, scratch.blow, scratch.strike, option.member, option.action, target, paid)
    if legality.must_face_majesty(scene, member, target):
        passes = evaluation.chance_against_majesty(scene, scratch.strike, option.member, target, other.majesty)
        scratch.blow.hit *= passes
        scratch.blow.exceptional *= passes


@rule
def _price_of_direction(scene: Scene, appraisal: Appraisal, option: Option) -> int:
    """An option that breaks an order costs more than any can gain."""
    who, member, maneuvers = option.member, scene.members[option.member], max(option.help, 0) | option.own
    cost = member.actions[option.action].cost[WILLPOWER] * member.now.standard
    paid = cost + int(option.own != 0 and not legality.focus_gives(member, option.own))
    broken, price = int(not (may_use(scene, who, option.action, cost) and keeps_reserve(scene, who, paid))), 0.0
    for place in range(state.MOST_TARGETS):
        target = target_of(option, place)
        if target != NOBODY:
            broken += not orders.may_strike(scene, who, target, maneuvers)
            price += orders.would_kill(scene, target, maneuvers) * brief_of(scene, who).mercy * WHOLE_CAMP
    return evaluation.DISOBEYING * broken + int(price)


@rule
def _price_of_maneuver(scene: Scene, appraisal: Appraisal, scratch: Scratch, who: MemberId, maneuver: Bits) -> int:
    """One that its focus pays for is still the only one of the fight."""
    share = appraisal.weights.focus_price if legality.focus_gives(scene.members[who], maneuver) else 1.0
    return int(scratch.willpower_price * share * brief_of(scene, who).maneuver_price)


@rule
def price_of(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option) -> int:
    """All that an option costs: its action, its maneuver, a hold that it lets go, and any order that it breaks."""
    member = scene.members[option.member]
    price = evaluation.price_of_action(scene, appraisal, option.member, member.actions[option.action])
    if appraisal.stakes.is_directed:
        price += _price_of_direction(scene, appraisal, option)
    if member.hidden_until > scene.turn and stats.is_hostile(member.actions[option.action]):
        price += evaluation.worth_of_staying_hidden(scene, appraisal, option.member, member.hidden_until - scene.turn)
    if option.own:
        price += _price_of_maneuver(scene, appraisal, scratch, option.member, option.own)
    if member.holding != NOBODY and member.holding != option.target and option.target != NOBODY:
        boxes = wounds.boxes_left(scene.members[member.holding])
        price += int(
            evaluation.threat(appraisal, member.holding, boxes, 0.0)
            - evaluation.threat(appraisal, member.holding, boxes, 0.5)
        )
    return price


@rule
def _weigh_option(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option) -> int:
    option.worth = -price_of(scene, appraisal, scratch, option)
    action = scene.members[option.member].actions[option.action]
    if not stats.is_hostile(action):
        option.worth += evaluation.worth_to_its_own_side(scene, appraisal, option.member, option.action, option.target)
        return option.worth
    for place in range(1 if option.second == NOBODY else state.MOST_TARGETS):
        if target_of(option, place) != NOBODY:
            weigh_blow(scene, appraisal, scratch, option, target_of(option, place))
            option.worth += evaluation.worth_of_blow(scene, appraisal, target_of(option, place), scratch.blow)
    return option.worth


@rule
def aim(option: Option, who: MemberId, index: int, target: MemberId) -> None:
    """Make an option a plain use of one action on one target."""
    option.member, option.action, option.target, option.second, option.third = who, index, target, NOBODY, NOBODY
    option.help = option.own = option.worth = 0


@rule
def _fits_in_spread(scene: Scene, option: Option, target: MemberId) -> bool:
    member, other = scene.members[option.member], scene.members[target]
    for place in range(state.MOST_TARGETS):
        earlier = target_of(option, place)
        if earlier != NOBODY and (
            earlier == target or ground.distance(other, scene.members[earlier]) > legality.SPREAD_COVERS
        ):
            return False
    is_barred = legality.bar_on_target(scene, option.member, option.action, target) or legality.must_face_majesty(
        scene, member, target
    )
    return not (
        is_barred
        or not may_harm(scene, option.member, target)
        or _steps_short(scene, member, option.action, target)
        or _steps_short(scene, member, option.action, option.target)
    )


@rule
def spread_out(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option) -> None:
    """Add the best other targets that an area attack covers."""
    if scene.members[option.member].actions[option.action].qualities & state.SPREAD:
        _add_targets(scene, appraisal, scratch, option)


@rare_rule
def _add_targets(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option) -> None:
    foes = appraisal.camps[THEM].members
    for _ in range(state.MOST_TARGETS - 1):
        best, most = NOBODY, 0
        for foe in foes.members[: foes.count]:
            if _fits_in_spread(scene, option, foe):
                weigh_blow(scene, appraisal, scratch, option, foe)
                worth = evaluation.worth_of_blow(scene, appraisal, foe, scratch.blow)
                best, most = (foe, worth) if worth > most else (best, most)
        option.second, option.third = (best, NOBODY) if option.second == NOBODY else (option.second, best)


@rule
def pick_own_maneuver(
    scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option, needs: int, allowed: Bits
) -> bool:
    """Give the option its best paid maneuver, or none. False if it cannot get those that it needs."""
    member, lacking = scene.members[option.member], needs & ~max(option.help, 0)
    set_aside = member.actions[option.action].cost[WILLPOWER] * member.now.standard
    best, most, option.own = NOBODY, 0, 0
    if not lacking:
        best, most = 0, _weigh_option(scene, appraisal, scratch, option)
    hit, may_prune = scratch.blow.hit, not lacking and option.second == NOBODY
    untried = 0 if member.stock or member.now.has_maneuvered else lacking or allowed & ~max(option.help, 0)
    while untried:
        option.own = untried & -untried
        untried ^= option.own
        if (lacking and option.own != lacking) or not legality.can_pay_for_maneuver(member, option.own, set_aside):
            continue
        at_most = hit * evaluation.most_from_maneuver(scene, appraisal, option.member, option.target, option.own)
        if not may_prune or at_most + 1 > _price_of_maneuver(scene, appraisal, scratch, option.member, option.own):
            worth = _weigh_option(scene, appraisal, scratch, option)
            best, most = (option.own, worth) if best == NOBODY or worth > most else (best, most)
    option.own, option.worth = max(best, 0), most
    return best != NOBODY


@rule
def take_next_step(scene: Scene, option: Option, deed: Deed) -> None:
    """The deed that carries an option out, or first the simple action that it waits on."""
    who, index = option.member, option.action
    member = scene.members[who]
    if option.target != NOBODY and _steps_short(scene, member, index, option.target):
        closes_in(scene, who, deed, option.target, member.actions[index].reach)
        return
    needs = legality.maneuvers_needed(member, member.actions[index])
    if needs and stats.has_simple(member):
        tries(scene, who, deed, state.DRAW if needs & state.QUICK_DRAW else state.CLEAR_EYES, index, NOBODY)
        return
    acting.set_deed(deed, state.USE, index, option.target)
    for place in range(1, state.MOST_TARGETS):
        deed.targets[place] = target_of(option, place)
        deed.count += deed.targets[place] != NOBODY
    if legality.bar_on_deed(scene, who, deed):
        acting.set_deed(deed, state.HOLD, 0, NOBODY)


@rare_rule
def most_hurt_ally(scene: Scene, who: MemberId, index: int) -> int:
    """Of those whom a member's healing power can reach in this round, or NOBODY."""
    side, found, most = scene.sides[scene.members[who].side], NOBODY, 0
    for ally in side.roster[: side.count]:
        if scene.members[ally].body.normal > most and needs_of(scene, who, index, ally) == 0:
            found, most = ally, scene.members[ally].body.normal
    return found
