"""Choices in the middle of a turn, made by comparing the odds: a reaction, and whether to roll again."""

from planner.core.dice import digest
from planner.core.records import assign, rare_rule, reserve, rule
from planner.core.state import DEFENDING, FIGHTING, NOBODY, WILLPOWER, MemberId, has
from planner.direction.briefs import brief_of, keeps_reserve, thrift_of
from planner.rules.opposed import attacking, intents, legality, rolls, stats, wounds
from planner.rules.opposed.state import ATTACK, AWAY, DODGING, DONE, GUARD, MOVE, ROLLED, TOWARD, Deed, Roll, Scene
from policies.common.stakes import duty_of, own_stake
from policies.common.transpositions import entry_for
from policies.opposed import orders
from policies.opposed.fast import declare
from policies.opposed.fast.declare import Search
from policies.opposed.objective import evaluation, options
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.evaluation import Option
from policies.opposed.objective.harm import Wins, key_of_mercy, progress, prospect_on, size_up_wounds, worth_of
from policies.opposed.objective.odds import MOST_MARGIN, distribution_of

_TACKLE, _POWER = 0.15, 0.35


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


@rare_rule
def _fill_wins(scene: Scene, appraisal: Appraisal, winner: Roll, loser: MemberId, wins: Wins, last: int) -> None:
    member, target = scene.members[winner.member], scene.members[loser]
    terms = wounds.terms_of(member, member.boosted, winner.action, target, target.boosted)
    is_a_blow = not (member.actions[winner.action].effect or winner.tackles)
    worth = _TACKLE if winner.tackles else _POWER
    size_up_wounds(scene, appraisal, loser, target.boosted)
    prospect = prospect_on(scene, appraisal, winner.member, terms, loser)
    for margin in range(wins.count + 1, last + 1):
        wins.worths[margin] = worth_of(progress(scene, appraisal, prospect, margin)) if is_a_blow else worth
    wins.count = last


@rule
def _wins_of(scene: Scene, appraisal: Appraisal, winner: Roll, loser: MemberId, last: int) -> Wins:
    """As far as the `last` margin. Valid until the next call."""
    member, target = scene.members[winner.member], scene.members[loser]
    attack = winner.member + (member.boosted << 8) + (winner.action << 16) + (winner.tackles << 24)
    key = digest(attack + (loser << 32) + (target.boosted << 40), target.fate) ^ key_of_mercy(scene, winner.member)
    wins: Wins = entry_for(appraisal.wins, key)
    if wins.key != key:
        wins.key, wins.count = key, 0
    if wins.count < last:
        _fill_wins(scene, appraisal, winner, loser, wins, last)
    return wins


@rule
def _add_wins(
    scene: Scene, appraisal: Appraisal, winner: Roll, loser: MemberId, leads: tuple[int, int], way: int, stake: float
) -> None:
    """Add what a roll's win is worth to each of the `leads`, from the least to the most. It wins in this `way`."""
    least, most = leads
    first, last = (max(least, 1), most) if way > 0 else (max(-most, 1), -least)
    if winner.action == DODGING or first > last:
        return
    wins = _wins_of(scene, appraisal, winner, loser, min(last, MOST_MARGIN))
    for margin in range(first, last + 1):
        appraisal.leads[way * margin - least] += way * stake * wins.worths[min(margin, MOST_MARGIN)]


@rule
def _gain_from_dice(scene: Scene, appraisal: Appraisal, own: Roll, other: Roll, dice: int) -> float:
    """An enemy who can still roll again is expected to, where that gains enough."""
    willpower, worths = scene.members[other.member].purse[WILLPOWER], appraisal.leads
    theirs = rolls.dice_to_reroll(other.throw) * (other.stage == ROLLED and willpower > 0)
    own_spread = distribution_of(appraisal.tables, dice, own.throw.tens % 2)
    their_spread = distribution_of(appraisal.tables, theirs, other.throw.tens % 2)
    most, most_theirs, gain = 2 * dice + 1, 2 * theirs + (theirs > 0), 0.0
    lead = own.throw.successes - other.throw.successes
    for place in range(len(worths)):
        worths[place] = 0.0
    leads, fear = (lead - most_theirs, lead + most), appraisal.weights.fear * own_stake(scene, own.member)
    _add_wins(scene, appraisal, own, other.member, leads, 1, 1.0)
    _add_wins(scene, appraisal, other, own.member, leads, -1, fear)
    for more in range(most + 1):
        standing, after = worths[more + most_theirs], 0.0
        if theirs:
            for less in range(most_theirs + 1):
                after += their_spread.chances[less] * worths[more + most_theirs - less]
            standing = min(standing, after + appraisal.weights.last_willpower / willpower)
        gain = (gain if more else -standing) + own_spread.chances[more] * standing
    return gain


@rule
def _gain_from_willpower(scene: Scene, appraisal: Appraisal) -> float:
    """In members put out or spared."""
    own, contest = attacking.asked_roll(scene), scene.contest
    other, dice = contest.attack if contest.is_defense_asked else contest.defense, rolls.dice_to_reroll(own.throw)
    if other.member == NOBODY:
        # A grenade's roll counts against everyone in the blast.
        return 0.1 * dice
    reserve(appraisal.rated, scene.member_count)
    return _gain_from_dice(scene, appraisal, own, other, dice)


@rule
def spends_willpower(scene: Scene, appraisal: Appraisal) -> bool:
    """Whether the asked member rolls again: it may, and the gain is worth the point."""
    who, member, due = scene.ask.member, scene.members[scene.ask.member], 1
    for slot in range(member.slot, DONE):
        deed = intents.deed_in(member.declared, slot)
        due += member.actions[deed.action].cost[WILLPOWER] * (
            intents.is_attack(deed.do) or intents.is_power_now(deed.do, slot)
        )
    if brief_of(scene, who).reserve and not keeps_reserve(scene, who, due):
        return False
    # One whom this turn's damage will put out has nothing to save it for.
    stays_up = wounds.status_of(member, member.fate) == FIGHTING
    price = appraisal.weights.last_willpower * thrift_of(scene, who, WILLPOWER) * stays_up
    return _gain_from_willpower(scene, appraisal) * member.purse[WILLPOWER] > price
