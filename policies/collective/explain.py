"""Why each member declares and spends what it does, in sentences that a Storyteller can read aloud."""

from collections.abc import Iterator
from dataclasses import replace

from planner import words
from planner.core.boosts import dice_to_resist
from planner.core.state import ATTACKING, CLAWS, FIGHTING, POOLS, MemberId, Names, SideId
from planner.rules.collective import effects, state, stats, wounds
from planner.rules.collective.conditions import CONDITIONS
from planner.rules.collective.declaring import WILLPOWER_DEFENSE
from planner.rules.collective.rolls import defense_against, pool_left
from planner.rules.collective.state import Choice, Scene
from planner.rules.collective.table.planning import PINNED
from policies.collective.objective.appraisal import Appraisal, dice_of
from policies.collective.objective.estimate import Estimate, picked, waning
from policies.collective.objective.evaluation import PlanResult, chance_to_land, foresee
from policies.collective.objective.odds import mean_successes
from policies.collective.objective.stances import Stance
from policies.collective.objective.waiting import haste_of
from policies.common.camps import THEM, US, camp_of
from policies.common.stakes import duty_of, why_bound, why_that_target

_NEXT_TO_NOTHING = 0.05
_BOUND_BY = ("stunned", "held", "charmed", "commanded", "raging")
_ALWAYS = 0.95


class DeclareReasons:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal, estimate: Estimate) -> None:
        self.scene, self.names, self.appraisal, self.estimate = scene, names, appraisal, estimate
        self.side = scene.ask.side

    def all(self) -> dict[tuple[str, int], str]:
        """The reason for each member's declaration, by its key in an Advice."""
        side = self.scene.sides[self.side]
        return {("declare", who): " ".join(self._explain(who)) for who in side.roster[: side.count]}

    def _explain(self, who: MemberId) -> Iterator[str]:
        member, stance = self.scene.members[who], picked(self.estimate, who)
        yield self._stance(who, stance)
        yield from (self._boost(who, index) for index in range(member.boost_count) if stance.boosts >> index & 1)
        if stance.willpower == state.ON_DEFENSE:
            yield self._willpower_on_defense()
        if stance.vitae >= state.ON_BASHING:
            left = words.boxes_left(wounds.empty_boxes(member.body), member.body.health)
            yield f"It heals, having {left}."
        if (bonus := stance.dice - stance.cap) > 0:
            gained = self._own_successes_with(0) - self._own_successes_with(-bonus)
            yield f"The {bonus} extra dice add about {gained:.1f} successes."
        mixture, pick = self.estimate.mixtures[US], self.estimate.stances[who].picked
        often = sum(
            mixture.chances[place] for place in range(mixture.count) if mixture.strategies[place].picks[who] == pick
        )
        if often < _ALWAYS:
            yield f"It does this {words.percent(often, 0)} of the time, so that it cannot be read."

    def _willpower_on_defense(self) -> str:
        saved, if_all_out = (
            self._enemy_successes(-WILLPOWER_DEFENSE, each) - self._enemy_successes(0, each) for each in (False, True)
        )
        if saved < _NEXT_TO_NOTHING <= if_all_out:
            return f"The Willpower is in case of an all-out attack, and would take {if_all_out:.1f} successes from one."
        return f"The Willpower takes about {saved:.{1 + (saved < _NEXT_TO_NOTHING)}f} successes from the enemy."

    def _stance(self, who: MemberId, stance: Stance) -> str:
        member, name, stances = self.scene.members[who], self.names.members[who], self.estimate.stances[who]
        if stance.action == state.IDLE:
            if member.surprised and member.arrives == self.scene.turn:
                return f"{name} is surprised."
            return f"{name} is {next(key for key in _BOUND_BY if getattr(member.body, CONDITIONS[key].name))}."
        if member.pinned:
            return PINNED
        if stance.action < 0 and (bound := why_bound(self.scene, self.appraisal.stakes, who)):
            return bound
        others = [
            other
            for other in stances.listed[: stances.count]
            if other.boosts == stance.boosts and (other.vitae == stance.vitae or other.vitae < state.ON_BASHING)
        ]
        highest = max(others, key=lambda other: other.cap)
        if stance.action == state.DODGE:
            return self._dodge(who, stance, highest)
        if highest.cap > stance.cap and (opened := _named(self.names.actions[who], stance.open & ~highest.open)):
            return f"Keeping {opened} open is worth more than the {words.dice(highest.cap - stance.cap)} given up."
        if lower := [other for other in others if other.open & ~stance.open and other.cap < stance.cap]:
            nearest = max(lower, key=lambda other: other.cap)
            closed = _named(self.names.actions[who], nearest.open & ~stance.open)
            cost = words.dice(stance.cap - nearest.cap)
            return f"{self._attack(who, stance)} Opening {closed} is not worth the {cost} that it would cost."
        return self._attack(who, stance)

    def _boost(self, who: MemberId, index: int) -> str:
        member = self.scene.members[who]
        boost, before, after = member.boosts[index], member.boosted, member.boosted | 1 << index
        shares = [stats.defense_share(self.scene, member, each, member.body, False) for each in (before, after)]
        adds = {
            "to its pool": max(boost.adds[POOLS : POOLS + member.action_count], default=0),
            "damage": boost.adds[state.DAMAGE],
            "Defense": shares[1] - shares[0],
            "armor": boost.adds[state.ARMOR] * self.scene.soak,
            "Health": stats.health_of(member, after) - stats.health_of(member, before),
        }
        claws = [f"{state.EFFECT_NAMES[boost.adds[CLAWS]]} claws"] * (boost.adds[CLAWS] > 0)
        gains = (
            words.listed([f"{amount} {what}" for what, amount in adds.items() if amount > 0] + claws) or "to its dodge"
        )
        lasts = words.counted(boost.lasts, "turn") if boost.lasts else "the fight"
        return f"{self.names.boosts[who][index]} adds {gains} for {lasts}."

    def _dodge_adds(self, who: MemberId, stance: Stance) -> int:
        member = self.scene.members[who]
        boosts = member.boosted | stance.boosts
        return stats.dodging_defense(member, boosts) - stats.own_defense(member, boosts)

    def _attack(self, who: MemberId, stance: Stance) -> str:
        own, theirs = self._own_successes_with(0), self._enemy_successes(0)
        gained = own - self._own_successes_with(-stance.dice)
        saved = theirs - self._enemy_successes(self._dodge_adds(who, stance))
        order = "It is not to defend." if duty_of(self.scene, self.appraisal.stakes, who) == ATTACKING else ""
        if gained < _NEXT_TO_NOTHING:
            why = order or self._why_a_cap_at_all(who, own, saved, theirs)
            return f"Its {words.dice(stance.dice)} would hardly get through the enemy's Defense. {why}"
        said = f"Its dice take the side from about {own - gained:.1f} successes to {own:.1f}"
        said += f", and a dodge would stop {saved:.1f} of the enemy's {theirs:.1f}."
        if order:
            return f"{said} {order}"
        if saved * own <= gained * theirs or saved <= gained:
            return said
        return f"{said} {self._why_else('boldly' if self.appraisal.stakes.care < 1 else '', US)}"

    def _why_a_cap_at_all(self, who: MemberId, own: float, saved: float, theirs: float) -> str:
        side = self.scene.sides[self.side]
        if not any(picked(self.estimate, ally).cap for ally in side.roster[: side.count] if ally != who):
            return f"But the side needs a cap to spend its {own:.1f} successes."
        if saved < _NEXT_TO_NOTHING:
            return f"But a dodge would stop next to none of the enemy's {theirs:.1f} successes."
        stops = f"a dodge would stop only {saved:.1f} of the enemy's {theirs:.1f}"
        return f"But its cap gives the side more ways to spend {own:.1f} successes, and {stops}."

    def _dodge(self, who: MemberId, stance: Stance, highest: Stance) -> str:
        if not highest.cap:
            return f"{self.names.members[who]} has nothing to attack with."
        added = self._dodge_adds(who, stance)
        theirs, own = self._enemy_successes(-added), self._own_successes_with(highest.cap)
        saved, lost = theirs - self._enemy_successes(0), own - self._own_successes_with(0)
        stops = f"the dodge stops about {saved:.1f} of the enemy's {theirs:.1f} successes"
        if self.appraisal.camps[THEM].is_outlasted:
            return f"The side wins by lasting, and {stops}."
        if lost < _NEXT_TO_NOTHING:
            return f"Its {words.dice(highest.cap)} would not get through the enemy's Defense, and {stops}."
        said = (
            f"Dodging stops {saved / max(theirs, 1e-9):.0%} of the enemy's {theirs:.1f} successes, "
            f"and gives up {lost / own:.0%} of the side's {own:.1f}."
        )
        if saved * own > lost * theirs:
            return said
        return f"{said} {self._why_else('warily' if self.appraisal.stakes.care > 1 else '', THEM)}"

    def _why_else(self, manner: str, hurried: int) -> str:
        """What tips a choice that the successes alone do not, and that would suit this camp's being `hurried`."""
        if manner:
            return f"The side is fighting {manner}."
        camps, turns = self.appraisal.camps, self.appraisal.turns_left
        haste = haste_of(self.scene, self.appraisal, US)
        if haste != 1 and (haste > 1) == (hurried == US):
            return f"{'The enemy' if haste > 1 else 'Its side'} has help on the way."
        wanings = [waning(self.scene, self.appraisal, self.estimate, camp, 2 * turns) for camp in (US, THEM)]
        if wanings[hurried] > wanings[1 - hurried]:
            return f"{'Its side' if hurried == US else 'The enemy'} will be the first to run out of Willpower or blood."
        if camps[US].horizon < turns and hurried == US:
            return "The side is short of time."
        return "What each side could do with its successes tips it."

    def _own_successes_with(self, more_dice: int) -> float:
        dice = self.estimate.totals[self.side].dice + more_dice
        return sum(weight * self._mean(self.side, dice, defenses) for weight, _, defenses in self._guesses(0))

    def _enemy_successes(self, more_defense: int, is_all_out: bool = False) -> float:
        return sum(
            weight * self._mean(side, dice[side], defenses)
            for weight, dice, defenses in self._guesses(more_defense, is_all_out)
            for side in range(self.scene.side_count)
            if camp_of(self.scene, side) == THEM
        )

    def _guesses(self, more_defense: int, is_all_out: bool = False) -> Iterator[tuple[float, list[int], list[int]]]:
        """Each guess at the enemy: its weight, and every side's dice and Defense."""
        mixture = self.estimate.mixtures[THEM]
        chances = [1.0] if is_all_out else mixture.chances[: mixture.count]
        for chance, strategy in zip(chances, mixture.strategies, strict=False):
            defenses = list(strategy.defenses)
            defenses[self.side] = self.estimate.defenses[self.side] + more_defense
            yield chance, strategy.dice, defenses

    def _mean(self, side: SideId, dice: int, defenses: list[int]) -> float:
        count = self.scene.sides[side].count
        pool = pool_left(dice, count, defense_against(self.scene, side, defenses))
        return mean_successes(pool, count) if dice else 0.0


def _named(names: tuple[str, ...], bits: int) -> str:
    return words.listed(words.flagged(names, bits))


class SpendReasons:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal, choice: Choice) -> None:
        self.scene, self.names, self.appraisal = scene, names, appraisal
        self.spends, self.sufferers = choice.spends[: choice.spend_count], choice.mishaps[: choice.mishap_count]
        self.side = scene.sides[scene.ask.side]
        self.result = PlanResult()
        foresee(scene, choice, self.result)

    def all(self) -> dict[tuple[str, int], str]:
        """The reason for each spend and each mishap, by its key in an Advice."""
        spends = {("spend", index): " ".join(self._explain(index)) for index in range(len(self.spends))}
        return spends | {("mishap", who): self._mishap(who) for who in self.sufferers}

    def _explain(self, index: int) -> Iterator[str]:
        spend, foes = self.spends[index], self.appraisal.camps[THEM].members
        effect, amount = effects.bought(self.scene, spend)
        if effect != state.PROGRESS and (aim := why_that_target(self.scene, spend.member, spend.target, foes)):
            yield aim.strip()
        if effect == state.PROGRESS:
            made = sum(each.successes for each in self.spends[: index + 1] if each.target == spend.target)
            left = self.side.goal - self.side.progress - made
            yield f"That leaves {left} to go." if left > 0 else "That completes the goal."
        elif (action := self.scene.members[spend.member].actions[spend.action]).resisted_by:
            target = self.scene.members[spend.target]
            dice, chance = (
                dice_to_resist(action, target, target.boosted),
                chance_to_land(action, target, spend.successes),
            )
            yield f"{spend.successes} against {words.dice(dice)} of resistance is {chance:.0%} to work."
            if effects.is_damage(effect):
                yield f"It would deal {amount} {state.EFFECT_NAMES[effect]} damage."
            else:
                yield self._condition(spend.target, effect, amount).replace("That", "If so, that", 1)
        elif effects.is_damage(effect):
            yield from self._damage(index, effect)
        else:
            yield self._condition(spend.target, effect, amount)
        if self.scene.order != state.CHOSEN:
            yield from self._restraint(index)

    def _restraint(self, index: int) -> Iterator[str]:
        who, later = self.spends[index].member, self.spends[index + 1 :]
        has_room = sum(each.successes for each in self.spends if each.member == who) < self.scene.members[who].cap
        if later and has_room and later[0].member != who:
            allies = words.listed(dict.fromkeys(self.names.members[each.member] for each in later))
            yield f"It leaves {sum(each.successes for each in later)} for {allies}, later in the order."

    def _mishap(self, who: MemberId) -> str:
        name, failures = self.names.members[who], words.counted(self.side.mishaps, "dramatic failure")
        if self.side.mishaps == self.side.count:
            return f"The roll had {failures}, and {name} cannot pass one on."
        if self.scene.mishap:
            return f"The roll had {failures}, and the side loses least if {name} takes one."
        return f"The roll had {failures}, and one is no worse for {name} than for another."

    def _damage(self, index: int, effect: int) -> Iterator[str]:
        target = self.spends[index].target
        name, after = self.names.members[target], self.result.bodies[target]
        falls = wounds.status_of(after) != FIGHTING
        later = [
            (self.names.members[spend.member], kind)
            for spend in self.spends[index + 1 :]
            if spend.target == target and effects.is_damage(kind := effects.bought(self.scene, spend)[0])
        ]
        if not later:
            yield self._put_out(target) if falls else self._wounded(target, effect)
            return
        ally, last_kind = later[-1]
        yield f"That sets {name} up for {ally} to finish." if falls else f"{ally} follows up on the same target."
        if last_kind < effect and not wounds.empty_boxes(after):
            yield "The worse damage goes first, into the empty boxes."

    def _put_out(self, target: MemberId) -> str:
        member, name = self.scene.members[target], self.names.members[target]
        dice = words.dice(dice_of(self.appraisal.rated[target], member, member.body) + 1)
        defense = stats.defense_share(self.scene, member, member.boosted, member.body, False)
        return f"That puts {name} out: {dice} and {defense} Defense less for {self.names.sides[member.side]}."

    def _wounded(self, target: MemberId, effect: int) -> str:
        member, name, after = self.scene.members[target], self.names.members[target], self.result.bodies[target]
        more = f"{wounds.points_to_fell(after, effect)} more would finish the job"
        if wounds.must_roll_to_stay_up(member, after):
            return f"{name} must now roll each turn to stay up, and {more}."
        if (penalty := wounds.wound_penalty(member, after)) > wounds.wound_penalty(member, member.body):
            return f"That costs {name} {words.dice(penalty)} on every pool, and {more}."
        foes, rated = self.appraisal.camps[THEM].members, self.appraisal.rated[target]
        others = [self.appraisal.rated[who] for who in foes.members[: foes.count]]
        if len(others) > 1 and all(rated.weight * other.time >= other.weight * rated.time for other in others):
            return f"No enemy adds more for the damage that it can take, and {more}."
        return f"That wears {name} down, and {more}."

    def _condition(self, target: MemberId, effect: int, amount: int) -> str:
        member, name = self.scene.members[target], self.names.members[target]
        if effect == state.ROUT:
            return self._put_out(target)
        if effect == state.HEAL:
            return f"{name} has {words.boxes_left(wounds.empty_boxes(member.body), member.body.health)}."
        if effect == state.HIDE:
            return f"No enemy can then target {name}, whose dice still count for the side."
        rated, after = self.appraisal.rated[target], self.result.bodies[target]
        after = replace(after, weakened=max(after.weakened, amount * (effect == state.WEAKEN)))
        dice = dice_of(rated, member, replace(after, weakened=0))
        if effect != state.WEAKEN:
            dice += dice // 2 * (effect == state.COMMAND)
            turns = words.counted(amount, "turn")
            return f"That takes {words.dice(dice)} from {self.names.sides[member.side]} for {turns}."
        return f"That cuts {name} from {dice} to {words.dice(dice_of(rated, member, after))} next turn."
