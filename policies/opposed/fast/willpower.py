"""Whether a roll is worth a point of Willpower."""

from planner.core.dice import digest
from planner.core.records import numbers, part, rare_rule, record, reserve, rows, rule
from planner.core.state import FIGHTING, NOBODY, WILLPOWER, MemberId
from planner.direction.briefs import brief_of, keeps_reserve, thrift_of
from planner.rules.opposed import attacking, intents, rolls, wounds
from planner.rules.opposed.state import DODGING, DONE, ROLLED, Roll, Scene
from policies.common.stakes import own_stake
from policies.common.transpositions import NO_KEY, entry_for
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.harm import progress, prospect_on, worth_of
from policies.opposed.objective.odds import MOST_MARGIN, distribution_of
from policies.opposed.objective.sizing import key_of_mercy, size_up_wounds

_TACKLE, _POWER = 0.15, 0.35


@record
class Wins:
    """What one attack is worth if it wins by each margin, as far as that has been needed."""

    key: int = NO_KEY
    count: int = 0
    worths: list[float] = numbers(MOST_MARGIN + 1, 0.0)


@record
class WinsCache:
    entries: list[Wins] = rows(Wins, 1 << 11)


@record
class Rerolls:
    leads: list[float] = numbers(4 * rolls.WILLPOWER_REROLLS + 3, 0.0)  # The worth of each lead that they could leave.
    wins: WinsCache = part(WinsCache)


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
def _wins_of(scene: Scene, appraisal: Appraisal, rerolls: Rerolls, winner: Roll, loser: MemberId, last: int) -> Wins:
    """As far as the `last` margin. Valid until the next call."""
    member, target = scene.members[winner.member], scene.members[loser]
    attack = winner.member + (member.boosted << 8) + (winner.action << 16) + (winner.tackles << 24)
    key = digest(attack + (loser << 32) + (target.boosted << 40), target.fate) ^ key_of_mercy(scene, winner.member)
    wins: Wins = entry_for(rerolls.wins, key)
    if wins.key != key:
        wins.key, wins.count = key, 0
    if wins.count < last:
        _fill_wins(scene, appraisal, winner, loser, wins, last)
    return wins


@rule
def _add_wins(
    scene: Scene,
    appraisal: Appraisal,
    rerolls: Rerolls,
    winner: Roll,
    loser: MemberId,
    leads: tuple[int, int],
    way: int,
    stake: float,
) -> None:
    """Add what a roll's win is worth to each of the `leads`, from the least to the most. It wins in this `way`."""
    least, most = leads
    first, last = (max(least, 1), most) if way > 0 else (max(-most, 1), -least)
    if winner.action == DODGING or first > last:
        return
    wins = _wins_of(scene, appraisal, rerolls, winner, loser, min(last, MOST_MARGIN))
    for margin in range(first, last + 1):
        rerolls.leads[way * margin - least] += way * stake * wins.worths[min(margin, MOST_MARGIN)]


@rule
def _gain_from_dice(scene: Scene, appraisal: Appraisal, rerolls: Rerolls, own: Roll, other: Roll, dice: int) -> float:
    """An enemy who can still roll again is expected to, where that gains enough."""
    willpower, worths = scene.members[other.member].purse[WILLPOWER], rerolls.leads
    theirs = rolls.dice_to_reroll(other.throw) * (other.stage == ROLLED and willpower > 0)
    own_spread = distribution_of(appraisal.tables, dice, own.throw.tens % 2)
    their_spread = distribution_of(appraisal.tables, theirs, other.throw.tens % 2)
    most, most_theirs, gain = 2 * dice + 1, 2 * theirs + (theirs > 0), 0.0
    lead = own.throw.successes - other.throw.successes
    for place in range(len(worths)):
        worths[place] = 0.0
    leads, fear = (lead - most_theirs, lead + most), appraisal.weights.fear * own_stake(scene, own.member)
    _add_wins(scene, appraisal, rerolls, own, other.member, leads, 1, 1.0)
    _add_wins(scene, appraisal, rerolls, other, own.member, leads, -1, fear)
    for more in range(most + 1):
        standing, after = worths[more + most_theirs], 0.0
        if theirs:
            for less in range(most_theirs + 1):
                after += their_spread.chances[less] * worths[more + most_theirs - less]
            standing = min(standing, after + appraisal.weights.last_willpower / willpower)
        gain = (gain if more else -standing) + own_spread.chances[more] * standing
    return gain


@rule
def _gain_from_willpower(scene: Scene, appraisal: Appraisal, rerolls: Rerolls) -> float:
    """In members put out or spared."""
    own, contest = attacking.asked_roll(scene), scene.contest
    other, dice = contest.attack if contest.is_defense_asked else contest.defense, rolls.dice_to_reroll(own.throw)
    if other.member == NOBODY:
        # A grenade's roll counts against everyone in the blast.
        return 0.1 * dice
    reserve(appraisal.rated, scene.member_count)
    return _gain_from_dice(scene, appraisal, rerolls, own, other, dice)


@rule
def spends_willpower(scene: Scene, appraisal: Appraisal, rerolls: Rerolls) -> bool:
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
    return _gain_from_willpower(scene, appraisal, rerolls) * member.purse[WILLPOWER] > price
