"""Why each member declares what it does, in sentences that a Storyteller can read aloud."""

from collections.abc import Iterator

from planner.rules import words
from planner.rules.collective import state, stats
from planner.rules.collective.planning import PINNED
from planner.rules.collective.rolling import defense_against, pool_left
from planner.rules.collective.state import Scene
from planner.rules.names import Names
from policies.camps import THEM, US, camp_of
from policies.collective.appraisal import Appraisal
from policies.collective.chances import mean_successes
from policies.collective.estimate import Estimate, picked
from policies.collective.stances import Stance
from policies.moods import why_bound

_NEXT_TO_NOTHING = 0.05
_ALWAYS = 0.95


class DeclareReasons:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal, estimate: Estimate) -> None:
        self.scene, self.names, self.appraisal, self.estimate = scene, names, appraisal, estimate
        self.side = scene.ask.side

    def all(self) -> dict[tuple[str, int], str]:
        side = self.scene.sides[self.side]
        return {("declare", who): " ".join(self._explain(who)) for who in side.roster[: side.count]}

    def _explain(self, who: int) -> Iterator[str]:
        stance = picked(self.estimate, who)
        yield self._stance(who, stance)
        if boosts := _named(self.names.boosts[who], stance.boosts):
            yield f"Worth the cost now: {boosts}."
        if stance.willpower == state.ON_DEFENSE:
            yield "Willpower does more on Defense than on dice."
        if stance.vitae >= state.ON_BASHING:
            yield "Healing is the best use of the Vitae."
        if bonus := stance.dice - stance.cap:
            yield f"The {bonus} extra dice add about {self._own_successes(-bonus, 0):.1f} successes."
        hand, pick = self.estimate.hands[US], self.estimate.stances[who].picked
        often = sum(hand.chances[place] for place in range(hand.count) if hand.lines[place].picks[who] == pick)
        if often < _ALWAYS:
            yield f"It does this {words.percent(often, 0)} of the time, so that it cannot be read."

    def _stance(self, who: int, stance: Stance) -> str:
        member, name, stances = self.scene.members[who], self.names.members[who], self.estimate.stances[who]
        if stance.action == state.IDLE:
            return f"{name} is {'surprised' if member.surprised and member.arrives == self.scene.turn else 'stunned'}."
        if member.pinned:
            return PINNED
        if stance.action < 0 and (bound := why_bound(self.scene, self.appraisal.mood, who)):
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
            return f"Opening {closed} is not worth the {words.dice(stance.cap - nearest.cap)} that it would cost."
        return "The dice do more than a dodge would."

    def _dodge(self, who: int, stance: Stance, highest: Stance) -> str:
        member = self.scene.members[who]
        if not highest.cap:
            return f"{self.names.members[who]} has nothing to attack with."
        boosts = member.boosted | stance.boosts
        added = stats.dodging_defense(member, boosts) - stats.own_defense(member, boosts)
        saved, lost = self._enemy_successes(-added) - self._enemy_successes(0), self._own_successes(0, highest.cap)
        if self.appraisal.camps[THEM].is_outlasted:
            return f"The side wins by lasting, and the dodge adds {added} to its Defense."
        if lost < _NEXT_TO_NOTHING:
            return f"More dice would not get through the enemy's Defense, and the dodge adds {added} to the side's."
        if saved < _NEXT_TO_NOTHING:
            return f"More dice would gain the side nothing, and the dodge adds {added} to its Defense."
        return f"Dodging costs the enemy about {saved:.1f} successes, worth more now than the {lost:.1f} given up."

    def _own_successes(self, low: int, high: int) -> float:
        """What the side gains, on average, between `low` and `high` dice more than it declared."""
        dice = self.estimate.fronts[self.side].dice
        return sum(
            weight * (self._mean(self.side, dice + high, defenses) - self._mean(self.side, dice + low, defenses))
            for weight, _, defenses in self._guesses(0)
        )

    def _enemy_successes(self, more_defense: int) -> float:
        return sum(
            weight * self._mean(side, dice[side], defenses)
            for weight, dice, defenses in self._guesses(more_defense)
            for side in range(self.scene.side_count)
            if camp_of(self.scene, side) == THEM
        )

    def _guesses(self, more_defense: int) -> Iterator[tuple[float, list[int], list[int]]]:
        """Each guess at the enemy: its weight, and every side's dice and Defense."""
        hand = self.estimate.hands[THEM]
        for chance, line in zip(hand.chances[: hand.count], hand.lines, strict=False):
            defenses = list(line.defenses)
            defenses[self.side] = self.estimate.defenses[self.side] + more_defense
            yield chance, line.dice, defenses

    def _mean(self, side: int, dice: int, defenses: list[int]) -> float:
        count = self.scene.sides[side].count
        pool = pool_left(dice, count, defense_against(self.scene, side, defenses))
        return mean_successes(pool, count) if dice else 0.0


def _named(names: tuple[str, ...], bits: int) -> str:
    return words.listed(words.flagged(names, bits))
