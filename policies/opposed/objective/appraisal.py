"""Sizing up a fight before a decision: what each member deals and takes, and so what it is worth."""

from planner.core.boosts import cost_of_boosts
from planner.core.machine import are_enemies
from planner.core.records import part, rare_rule, record, reserve, rows, rule
from planner.core.state import NOBODY, USES, WILLPOWER, ActionId, Bits, Flag, MemberId
from planner.direction.briefs import brief_of, is_banned, keeps_reserve, side_brief, thrift_of
from planner.limits import MAX_MEMBERS, MAX_TURNS
from planner.rules.opposed import legality, stats
from planner.rules.opposed.state import DECLARE, DONE, LETHAL, MELEE, MENDING, MORTAL, Member, Scene
from policies.common.camps import MemberList, drop_the_fallen, list_camps
from policies.common.stakes import Stakes, reset_stakes, weigh_stakes
from policies.opposed.objective.harm import ACTIONS_LOST, chance_to_work, harm_by_power, usual_harm
from policies.opposed.objective.sizing import RatedMember, Scratch, size_up

_SAMPLE = 3
# Even one who hurts nobody can tackle, command and take up attacks.
_LEAST_HARM = 0.01
_GRENADE_ACTIONS = 3
_TURNS_FEARED = 2
_BOOST_MUST_GAIN = 0.08
_FOR_EACH_WILLPOWER = 0.03
_FOR_AN_ACTION = 0.2
_LEAST_RANK = 0.05
_UNKNOWN = -1.0
# By guarding and running, a side that need only last can stretch the turns that felling it takes this many times.
_STRETCHED_BY_DEFENDING = 5


@record
class Weights:
    """The objective's constants, as tuned by play."""

    later: float = 0.8
    guessing: float = 0.55  # The chance that an enemy attacks one of the two whom it is expected to.
    retreating: float = 0.6  # The chance that an enemy backs away, if it is expected to.
    advancing: float = 0.8  # And that it closes in.
    doom: float = 2.0  # For each share of it that a member expects to lose in this turn, the share of its later turns.
    caution: float = 0.48
    """The enemy's attacks are only guessed at, so the risk from them counts for less than its own blows."""
    evading: float = 2.5
    guarding: float = 0.65
    answering: float = 1.8  # How much more a risk counts if a move changes it, if a guard does, and if a blow does.
    crowding: float = 2.0  # The attacks that a lone member expects of each enemy whose reach it moves into.
    revealed: float = 0.3  # The share of those that it still expects once every enemy has declared.
    last_willpower: float = 0.19  # In members put out: what a member's last point of Willpower must gain.
    distance: float = 0.2  # How much of an enemy's action is saved by making it spend one on closing in.
    readying: float = 0.4  # The share of those in a grenade's blast who will still be there when it is thrown.
    getting_set: float = 0.65
    tackling: float = 0.4
    commanding: float = 0.72
    hindering: float = 0.45  # How much each counts, beside a blow that is as good on paper.
    hanging_back: float = 2.0  # How much more a complex command counts from one who is not yet set to attack.
    fear: float = 1.35  # How much more a reroll is worth when it spares damage than when it deals the same.
    falling: float = 1.2  # How fast the target of a power is expected to be put out, against the side's whole rate.
    fading: float = 0.85  # Each later turn of a condition counts for this much of the one before.
    conditions: float = 0.08  # The harm that a member is taken to do by costing an enemy one action.
    hard_hitters: float = 0.74
    tough: float = 0.62
    shooters: float = 0.55
    mortals: float = 0.4  # How much more each kind of enemy is worth putting out than its share of strength says.


@record
class Guess:
    """An attack that an enemy is expected to make."""

    enemy: MemberId = NOBODY
    action: ActionId = 0
    dice: int = 0
    slots: int = 0  # A bit for each slot that it is made in.
    can_merge: Flag = 1
    chance: float = 0.0
    next: int = NOBODY


@record
class Appraisal(Scratch):
    weights: Weights = part(Weights)
    stakes: Stakes = part(Stakes)
    usual_threat: float = 0.0  # Of one enemy.
    later: float = 0.0  # What a gain next turn is worth now.
    offense: float = 1.0
    caution: float = 1.0
    guess_count: int = 0
    us: MemberList = part(MemberList)
    them: MemberList = part(MemberList)
    guesses: list[Guess] = rows(Guess, 4 * MAX_MEMBERS)


@rule
def _sample_size(camp: MemberList) -> int:
    return min(camp.count, _SAMPLE)


@rule
def _sampled(camp: MemberList, place: int) -> int:
    """A camp is judged by a few members, evenly spaced."""
    return camp.members[place * camp.count // _SAMPLE if camp.count > _SAMPLE else place]


@rule
def new_boosts(member: Member, rated: RatedMember) -> int:
    """The boosts that a member means to switch on in this turn."""
    return rated.boosts & ~member.boosted


@rule
def mean_harm(scene: Scene, appraisal: Appraisal, who: MemberId, index: int, foes: MemberList, penalty: int) -> float:
    """What one attack with a weapon does to an average one of these enemies."""
    total = 0.0
    for place in range(_sample_size(foes)):
        total += usual_harm(scene, appraisal, who, index, _sampled(foes, place), penalty)
    return total / max(_sample_size(foes), 1)


@rare_rule
def _rate_of_power(scene: Scene, appraisal: Appraisal, who: MemberId, index: int, foes: MemberList) -> float:
    """What a power does to an average one of these enemies, for each of the two actions that it takes."""
    action, total = scene.members[who].actions[index], 0.0
    for place in range(_sample_size(foes) if action.resisted_by else 0):
        foe = _sampled(foes, place)
        if action.severity:
            total += harm_by_power(scene, appraisal, who, index, foe) / DONE
        elif not action.tags & scene.members[foe].immune_to:
            lost = appraisal.weights.conditions * ACTIONS_LOST[action.effect] * min(action.lasts, _TURNS_FEARED)
            total += lost * chance_to_work(scene, appraisal, who, index, foe)
    return total / max(_sample_size(foes), 1)


@rule
def _rate(scene: Scene, appraisal: Appraisal, who: MemberId, foes: MemberList) -> float:
    member, rated = scene.members[who], appraisal.rated[who]
    rated.weapon = member.fists if member.actions[0].is_power else 0
    rated.rates[rated.weapon] = rated.by_power = 0.0
    for index in range(stats.weapon_count(member)):
        rated.rates[index] = 0.0
        is_open = not is_banned(scene, who, index) and stats.uses_left(member, index, new_boosts(member, rated)) > 0
        if is_open and member.actions[index].is_power:
            rated.by_power = max(rated.by_power, _rate_of_power(scene, appraisal, who, index, foes))
        elif is_open:
            share = 1 / _GRENADE_ACTIONS if member.actions[index].radius else 1.0
            rated.rates[index] = share * mean_harm(scene, appraisal, who, index, foes, 0)
        if rated.rates[index] > rated.rates[rated.weapon]:
            rated.weapon = index
    return output_of(rated)


@rule
def output_of(rated: RatedMember) -> float:
    """What one action with its best weapon or power does. It is never quite 0."""
    return max(rated.rates[rated.weapon], rated.by_power) + _LEAST_HARM


@rule
def _intake(scene: Scene, appraisal: Appraisal, who: MemberId, foes: MemberList) -> float:
    total = 0.0
    for place in range(_sample_size(foes)):
        foe = _sampled(foes, place)
        total += usual_harm(scene, appraisal, foe, appraisal.rated[foe].weapon, who, 0)
    return total / max(_sample_size(foes), 1) + _LEAST_HARM


@rule
def _strength_with(scene: Scene, appraisal: Appraisal, who: MemberId, boosts: Bits) -> float:
    size_up(scene, appraisal, who, boosts)
    if not appraisal.rated[who].needs[LETHAL]:
        return 0.0
    return _rate(scene, appraisal, who, appraisal.them) / _intake(scene, appraisal, who, appraisal.them)


@rule
def _choose_boosts(scene: Scene, appraisal: Appraisal, who: MemberId) -> None:
    """Those that would be worth their cost at close quarters. Any that the turn has no use for is dropped later."""
    member, boosts, brief = scene.members[who], scene.members[who].boosted, brief_of(scene, who)
    best = _UNKNOWN
    for boost in range(member.boost_count):
        new = boosts & ~member.boosted | 1 << boost
        may_pay = legality.may_boost(member, new) and keeps_reserve(scene, who, cost_of_boosts(member, new, WILLPOWER))
        if not (boosts | brief.kept_boosts) >> boost & 1 and may_pay:
            best = _strength_with(scene, appraisal, who, boosts) if best == _UNKNOWN else best
            strength = _strength_with(scene, appraisal, who, boosts | 1 << boost)
            price = _BOOST_MUST_GAIN * thrift_of(scene, who, USES)
            price += (
                _FOR_EACH_WILLPOWER * cost_of_boosts(member, 1 << boost, WILLPOWER) * thrift_of(scene, who, WILLPOWER)
            )
            # A member gives up its first action for one that takes it.
            price += _FOR_AN_ACTION * (member.boosts[boost].takes > 1)
            if strength > best * (1 + (0.0 if brief.eager_boosts >> boost & 1 else price)):
                best, boosts = strength, boosts | 1 << boost
    if appraisal.rated[who].boosts != boosts:
        size_up(scene, appraisal, who, boosts)


@rule
def _share_out_threat(scene: Scene, appraisal: Appraisal, camp: MemberList, foes: MemberList) -> None:
    """Of any two members, the one that deals more for less work is felled first, and the other goes on meanwhile."""
    for who in camp.members[: camp.count]:
        appraisal.rated[who].intake = _intake(scene, appraisal, who, foes)
    strength = 0.0
    for place in range(camp.count):
        rated = appraisal.rated[camp.members[place]]
        rated.threat = 0.0
        for other_place in range(camp.count):
            other = appraisal.rated[camp.members[other_place]]
            rated.threat += min(output_of(other) / rated.intake, output_of(rated) / other.intake)
        strength += (rated.threat + output_of(rated) / rated.intake) / 2
    for place in range(camp.count):
        appraisal.rated[camp.members[place]].threat /= strength


@rule
def _likely_boosts(scene: Scene, member: Member) -> Bits:
    """Before the reveal, another side's member is expected to take on all that it can, unless they cost its action."""
    new, is_sealed = 0, scene.ask.step == DECLARE and member.side != scene.ask.side
    for index in range(member.boost_count if is_sealed and not legality.has_no_choice(scene, member) else 0):
        boost = member.boosts[index]
        if boost.takes <= 1 and not boost.adds[MENDING] and legality.may_boost(member, new | 1 << index):
            new |= 1 << index
    return new


@rule
def _lead_over(value: float, mean: float) -> float:
    return (value - mean) / (value + mean)


@rule
def _rank_targets(scene: Scene, appraisal: Appraisal) -> None:
    """Move threat toward the enemies that play has shown to be worth more. The camp's whole threat stays the same."""
    them, weights = appraisal.them, appraisal.weights
    output = intake = before = after = 0.0
    for enemy in them.members[: them.count]:
        output, intake = output + output_of(appraisal.rated[enemy]), intake + appraisal.rated[enemy].intake
    for enemy in them.members[: them.count]:
        foe, rated = scene.members[enemy], appraisal.rated[enemy]
        more = weights.hard_hitters * _lead_over(output_of(rated), output / them.count)
        more -= weights.tough * _lead_over(rated.intake, intake / them.count)
        more += weights.shooters * (foe.actions[rated.weapon].weapon > MELEE) + weights.mortals * (foe.kind == MORTAL)
        before += rated.threat
        rated.threat *= max(1 + more, _LEAST_RANK)
        after += rated.threat
    for enemy in them.members[: them.count]:
        appraisal.rated[enemy].threat *= before / after


@rule
def _rate_camp(scene: Scene, appraisal: Appraisal, camp: MemberList) -> None:
    for who in camp.members[: camp.count]:
        size_up(scene, appraisal, who, scene.members[who].boosted | _likely_boosts(scene, scene.members[who]))
        rated = appraisal.rated[who]
        rated.load, rated.first_guess, rated.die_worth, rated.alarm = 0.0, NOBODY, _UNKNOWN, 1.0
        rated.moves, rated.quarry, rated.survival = 0, NOBODY, 1.0
    drop_the_fallen(scene, camp)


@rule
def _turns_to_fell(rated: RatedMember, foes: MemberList) -> float:
    return 1 / (rated.intake * DONE * max(foes.count, 1))


@rare_rule
def _need_to_fight(appraisal: Appraisal, turns: float) -> float:
    """From 0 to 1, for a side that must last so many more turns. It is small if it could do that by defending alone."""
    length = 0.0
    for who in appraisal.us.members[: appraisal.us.count]:
        length += _turns_to_fell(appraisal.rated[who], appraisal.them)
    return min(max(turns, 0.5) / (_STRETCHED_BY_DEFENDING * max(length, 1.0)), 1.0)


@rule
def _weigh_the_aims(scene: Scene, appraisal: Appraisal) -> None:
    """A side that wins by lasting cares more for itself as the end nears, and its enemies less."""
    appraisal.later = appraisal.weights.later * (scene.turn < scene.max_turns)
    appraisal.offense, appraisal.caution = 1.0, appraisal.weights.caution
    for index in range(scene.side_count):
        left = (scene.sides[index].survive - scene.turn) / side_brief(scene).urgency
        if scene.sides[index].survive and scene.sides[index].count and left >= 0:
            appraisal.later *= left > 0
            if are_enemies(scene, scene.ask.side, index):
                appraisal.caution = min(appraisal.caution, (left + 0.1) / (left + 1))
            else:
                appraisal.offense = min(appraisal.offense, _need_to_fight(appraisal, left) * (left + 0.05) / (left + 1))


@rule
def _gauge(scene: Scene, appraisal: Appraisal, camp: MemberList, foes: MemberList) -> None:
    for who in camp.members[: camp.count]:
        body = scene.members[who].fate
        appraisal.stakes.left[who] = 1 - (body.superficial + body.aggravated) / (2 * body.health)
        appraisal.stakes.lasts[who] = _turns_to_fell(appraisal.rated[who], foes)


@rule
def appraise(scene: Scene, appraisal: Appraisal, random_key: int) -> None:
    """Fill in the appraisal for the asked side, and choose its members' boosts."""
    us, them = appraisal.us, appraisal.them
    reserve(appraisal.rated, scene.member_count)
    list_camps(scene, us, them, random_key)
    _rate_camp(scene, appraisal, us)
    _rate_camp(scene, appraisal, them)
    for foe in them.members[: them.count]:
        _rate(scene, appraisal, foe, us)
    for who in us.members[: us.count]:
        member = scene.members[who]
        if member.boost_count and scene.ask.step == DECLARE and member.side == scene.ask.side:
            if member.pinned:
                size_up(scene, appraisal, who, member.boosted | member.declared.boosts)
            else:
                _choose_boosts(scene, appraisal, who)
        _rate(scene, appraisal, who, them)
    _share_out_threat(scene, appraisal, us, them)
    _share_out_threat(scene, appraisal, them, us)
    _rank_targets(scene, appraisal)
    _weigh_the_aims(scene, appraisal)
    if reset_stakes(scene, appraisal.stakes):
        _gauge(scene, appraisal, us, them)
        _gauge(scene, appraisal, them, us)
        weigh_stakes(scene, appraisal.stakes, us, them, 1.0 * MAX_TURNS)
    appraisal.usual_threat = 0.0
    for enemy in them.members[: them.count]:
        appraisal.usual_threat += appraisal.rated[enemy].threat / them.count
    for ally in us.members[: us.count]:
        rated = appraisal.rated[ally]
        rated.action_worth = output_of(rated) * appraisal.usual_threat * appraisal.offense
    for other in them.members[: them.count]:
        rated = appraisal.rated[other]
        rated.action_worth = output_of(rated) * 2 / (us.count + 1) * appraisal.caution
