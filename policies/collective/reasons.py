"""Why a plan is what it is, in sentences that a Storyteller can read aloud."""

from collections.abc import Iterator
from dataclasses import replace

from planner.rules import words
from planner.rules.collective import effects, state, stats
from planner.rules.collective.state import Body, Choice, Scene
from planner.rules.collective.wounds import (
    empty_boxes,
    must_roll_to_stay_up,
    points_to_fell,
    status_of,
    wound_penalty,
)
from planner.rules.machine import FIGHTING
from planner.rules.policy import Decision, Names
from policies.collective.appraisal import THEM, Appraisal, dice_of
from policies.collective.chances import mean_successes
from policies.collective.estimate import Estimate, picked, pool_for
from policies.collective.objective import Outcome, foresee
from policies.collective.stances import Stance


def reasons_for(
    decision: Decision, appraisal: Appraisal, estimate: Estimate, choice: Choice
) -> dict[tuple[str, int], str]:
    scene: Scene = decision.scene
    side = scene.sides[scene.ask.side]
    if scene.ask.step == state.DECLARE:
        declarations = _Declarations(scene, decision.names, appraisal, estimate)
        return {("declare", who): " ".join(declarations.explain(who)) for who in side.roster[: side.count]}
    spends = _Spends(scene, decision.names, appraisal, choice)
    reasons = {("spend", index): " ".join(spends.explain(index)) for index in range(choice.spend_count)}
    return reasons | {("mishap", who): spends.explain_mishap() for who in choice.mishaps[: choice.mishap_count]}


class _Declarations:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal, estimate: Estimate) -> None:
        self.scene, self.names, self.appraisal, self.estimate = scene, names, appraisal, estimate
        self.side = scene.ask.side

    def explain(self, who: int) -> Iterator[str]:
        stance = picked(self.estimate, who)
        yield self._stance(who, stance)
        for index, boost in enumerate(self.names.boosts[who]):
            if stance.boosts >> index & 1:
                yield f"{boost} gives more than it costs."
        if stance.willpower == state.ON_DEFENSE:
            yield "Willpower does more on Defense than on dice."
        if stance.vitae >= state.ON_BASHING:
            yield "Healing keeps it in the fight for longer."
        if bonus := stance.dice - stance.cap:
            yield f"The {bonus} extra dice add about {self._own_successes(bonus):.1f} successes."

    def _stance(self, who: int, stance: Stance) -> str:
        member, stances = self.scene.members[who], self.estimate.stances[who]
        others = stances.listed[: stances.count]
        if stance.action == state.IDLE:
            return "It is surprised." if member.surprised and member.arrives == self.scene.turn else "It is stunned."
        if member.pinned:
            return "The table declared this."
        highest = max(
            (other for other in others if other.boosts == stance.boosts and other.vitae == stance.vitae),
            key=lambda other: other.cap,
        )
        if stance.action == state.DODGE:
            return self._dodge(who, stance, highest)
        if newly_open := stance.open & ~highest.open:
            lost = words.dice(highest.cap - stance.cap)
            return f"Keeping {self._actions(who, newly_open)} open is worth more than the {lost} given up."
        lower = [other for other in others if other.open & ~stance.open and other.cap < stance.cap]
        if lower:
            nearest = max(lower, key=lambda other: other.cap)
            closed, cost = (
                self._actions(who, nearest.open & ~stance.open),
                words.dice(stance.cap - nearest.cap),
            )
            return f"Its highest pool: opening {closed} would cost {cost}."
        return "Its dice do more than a dodge would."

    def _dodge(self, who: int, stance: Stance, highest: Stance) -> str:
        member = self.scene.members[who]
        if not highest.cap:
            return "It has nothing left to attack with."
        boosts = member.boosted | stance.boosts
        added = stats.dodging_defense(member, boosts) - stats.own_defense(member, boosts)
        saved, lost = self._enemy_successes(added), self._own_successes(0, highest.cap)
        if self.appraisal.camps[THEM].is_outlasted:
            return f"The side wins by lasting, and {added} more Defense costs the enemy about {saved:.1f} successes."
        if lost < 0.05:
            return f"Its dice would not get through the enemy's Defense, and dodging adds {added} to its own side's."
        return (
            f"Dodging costs the enemy about {saved:.1f} successes, which matter more now than the {lost:.1f} given up."
        )

    def _own_successes(self, without: int, more: int = 0) -> float:
        dice, count = self.estimate.fronts[self.side].dice, self.scene.sides[self.side].count
        high, low = (pool_for(self.scene, self.estimate, self.side, each) for each in (dice + more, dice - without))
        return mean_successes(high, count) - mean_successes(low, count)

    def _enemy_successes(self, defense: int) -> float:
        """How many the enemies lose to the last `defense` points of this side's Defense."""
        means = []
        for change in (-defense, defense):
            self.estimate.defenses[self.side] += change
            means.append(
                sum(
                    mean_successes(pool_for(self.scene, self.estimate, index, front.dice), side.count)
                    for index, (side, front) in enumerate(zip(self.scene.sides, self.estimate.fronts, strict=False))
                    if side.team != self.scene.sides[self.side].team
                )
            )
        return means[0] - means[1]

    def _actions(self, who: int, bits: int) -> str:
        return words.listed(name for index, name in enumerate(self.names.actions[who]) if bits >> index & 1)


class _Spends:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal, choice: Choice) -> None:
        self.scene, self.names, self.appraisal, self.choice = scene, names, appraisal, choice
        self.spends = choice.spends[: choice.spend_count]
        self.side = scene.sides[scene.ask.side]
        self.outcome = Outcome()
        foresee(scene, choice, self.outcome)

    def explain(self, index: int) -> Iterator[str]:
        spend = self.spends[index]
        effect, amount = effects.bought(self.scene, spend)
        if effect == state.PROGRESS:
            left = self.side.goal - self.side.progress - self.outcome.progress
            yield f"That leaves {left} to go." if left > 0 else "That completes the goal."
        elif effects.is_damage(effect):
            yield from self._damage(index, effect)
        else:
            yield self._condition(spend.target, effect, amount)
        later = self.spends[index + 1 :]
        has_room = (
            sum(each.successes for each in self.spends if each.member == spend.member)
            < self.scene.members[spend.member].cap
        )
        if later and has_room and self.scene.order != state.CHOSEN and later[0].member != spend.member:
            kept = words.successes(sum(each.successes for each in later))
            yield f"It leaves {kept} for {words.listed(dict.fromkeys(self.names.members[each.member] for each in later))}."

    def explain_mishap(self) -> str:
        if self.side.mishaps == self.side.count:
            return "There is one for everybody."
        return "The side loses least this way." if self.scene.mishap else "No rule makes it worse for one than another."

    def _damage(self, index: int, effect: int) -> Iterator[str]:
        target = self.spends[index].target
        name, after = self.names.members[target], self.outcome.bodies[target]
        follow_ups = [
            spend
            for spend in self.spends[index + 1 :]
            if spend.target == target and effects.is_damage(effects.bought(self.scene, spend)[0])
        ]
        if not follow_ups:
            yield (self._put_out(target) if status_of(after) != FIGHTING else self._wounded(target, effect, after))
            return
        ally = self.names.members[follow_ups[-1].member]
        yield (
            f"That sets {name} up for {ally} to finish." if status_of(after) != FIGHTING else f"{ally} hits {name} too."
        )
        if (
            effect != state.BASHING
            and effects.bought(self.scene, follow_ups[-1])[0] < effect
            and not empty_boxes(after)
        ):
            yield "The worse damage goes first, into the empty boxes."

    def _put_out(self, target: int) -> str:
        member = self.scene.members[target]
        dice = words.dice(dice_of(self.appraisal.marks[target], member, member.body) + 1)
        defense = stats.defense_share(self.scene, member, member.boosted, member.body, False)
        return f"That puts {self.names.members[target]} out: {dice} and {defense} Defense less for {self.names.sides[member.side]}."

    def _wounded(self, target: int, effect: int, after: Body) -> str:
        member, name = self.scene.members[target], self.names.members[target]
        more = f"{points_to_fell(after, effect)} more would put it down"
        if must_roll_to_stay_up(member, after):
            return f"{name} must now roll each turn to stay up, and {more}."
        if (penalty := wound_penalty(member, after)) > wound_penalty(member, member.body):
            return f"That costs {name} {words.dice(penalty)} on every pool, and {more}."
        foes = self.appraisal.camps[THEM].members
        marks = [self.appraisal.marks[who] for who in foes.members[: foes.count]]
        mark = self.appraisal.marks[target]
        if len(marks) > 1 and all(mark.weight * other.time >= other.weight * mark.time for other in marks):
            return f"No enemy adds more to its side for the damage it can take, and {more}."
        return f"That wears {name} down: {more}."

    def _condition(self, target: int, effect: int, amount: int) -> str:
        member, name, mark = (
            self.scene.members[target],
            self.names.members[target],
            self.appraisal.marks[target],
        )
        if effect == state.ROUT:
            return self._put_out(target)
        if effect == state.HEAL:
            return f"That keeps {name} in the fight for longer."
        dice = dice_of(mark, member, replace(self.outcome.bodies[target], weakened=0))
        if effect == state.STUN:
            return f"That takes {words.dice(dice)} from {self.names.sides[member.side]} for {words.counted(amount, 'turn')}."
        return f"That cuts {name} from {dice} to {words.dice(dice_of(mark, member, self.outcome.bodies[target]))} next turn."
