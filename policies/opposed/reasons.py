"""Why each choice is made, in sentences that a Storyteller can read aloud."""

from dataclasses import replace

from planner.rules import words
from planner.rules.legality import by_member
from planner.rules.machine import NOBODY
from planner.rules.names import Names
from planner.rules.opposed import contests, intents, permits, state
from planner.rules.opposed.state import Choice, Declaration, Deed, Scene
from policies.moods import why_bound
from policies.opposed import objective, tolls
from policies.opposed.appraisal import Appraisal
from policies.opposed.bundles import Ledger
from policies.opposed.harm import dodge_dice
from policies.opposed.objective import Option
from policies.opposed.reach import BOTH_SLOTS
from policies.opposed.tolls import Blow

_WHY = {
    state.HOLD: "It is caught unawares.",
    state.DRAW: "The weapon will be needed.",
    state.COMMAND: "One more die for an ally does more than anything that it could do itself.",
    state.RELOAD: "A loaded weapon is worth the turn.",
    state.READY: "One blast can catch enough of the enemy to be worth a turn.",
    state.COMPLEX_COMMAND: "A die for everyone else does more than its own two actions.",
    state.WITHDRAW: "It is leaving.",
}


class Reasons:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal) -> None:
        self.scene, self.names, self.appraisal = scene, names.members, appraisal
        self.ledger, self.plan = Ledger(scene, appraisal), list[Option]()

    def of(self, choice: Choice) -> dict[tuple[str, int], str]:
        scene, who = self.scene, self.scene.ask.member
        if scene.ask.step == state.SPEND_WILLPOWER:
            return {("willpower", who): self._willpower()}
        if scene.ask.step == state.REACT:
            self.plan = [self._weighed(who, Declaration(choice.reaction, choice.reaction), 1 << scene.phase)]
            return {("react", who): self._deed(self.plan[0], scene.phase)}
        pairs = by_member(scene, choice.declarations)
        self.plan = [self._weighed(each, declaration, BOTH_SLOTS) for each, declaration in pairs]
        said = {("boost", NOBODY): "It makes enough difference to be worth its cost."}
        for option in self.plan:
            is_one = intents.is_same(option.declared.first, option.declared.second)
            said["declare", option.member] = self._deed(option, state.SECOND if is_one else state.FIRST)
            said["second", option.member] = self._deed(option, state.SECOND)
        return said

    def _weighed(self, who: int, declaration: Declaration, slots: int) -> Option:
        objective.clear_option(self.scene, option := Option(), who, slots)
        option.declared = replace(declaration)
        if intents.takes_both(declaration.first.do):
            option.declared.second = declaration.first
        objective.weigh(self.scene, self.appraisal, option, 0.0)
        return option

    def _deed(self, option: Option, slot: int) -> str:
        deed = intents.deed_in(option.declared, slot)
        blows = [blow for blow in option.blows[: option.blow_count] if blow.slot == slot]
        if (
            slot == state.FIRST
            and self.scene.ask.step == state.DECLARE
            and self.scene.members[option.member].tackler != NOBODY
        ):
            return "It is tackled, and will lose this action to a reaction."
        if deed.do in (state.GUARD, state.WITHDRAW) and (
            bound := why_bound(self.scene, self.appraisal.mood, option.member)
        ):
            return bound
        if deed.do == state.HOLD and not permits.is_caught_unawares(self.scene, self.scene.members[option.member]):
            return "It has no attack to make, and it will not guard."
        if deed.do == state.THROW:
            caught = words.listed(self.names[blow.target] for blow in blows)
            return f"The blast catches {caught or 'no enemy'}" + (
                ", and no friend." if self._spares_friends(option, deed) else "."
            )
        if deed.do == state.ARC:
            shares = words.listed(str(blow.dice) for blow in blows)
            return f"{shares} dice do more apart than together, and wear down each Dodge."
        if deed.do == state.TACKLE:
            return f"Costing {self.names[deed.target]} an action does more than its own attacks would."
        if blows:
            return ("It keeps out of reach. " if deed.way == state.AWAY else "") + self._blow(blows[0])
        if deed.do == state.MOVE:
            return (
                "That keeps it out of reach."
                if deed.way == state.AWAY
                else f"That brings {self.names[deed.target]} nearer."
            )
        if deed.do == state.GUARD:
            return self._guard(option.member)
        return _WHY[deed.do]

    def _spares_friends(self, option: Option, deed: Deed) -> bool:
        friends = self.appraisal.us.members[: self.appraisal.us.count]
        return not any(permits.is_in_blast(self.scene, option.member, deed, friend) for friend in friends)

    def _guard(self, who: int) -> str:
        index, attackers = self.appraisal.marks[who].first_guess, []
        while index != NOBODY:
            attackers.append(self.names[self.appraisal.guesses[index].enemy])
            index = self.appraisal.guesses[index].next
        attackers = list(dict.fromkeys(reversed(attackers)))
        if len(attackers) > 3:
            return f"It expects attacks from {len(attackers)} enemies."
        return (
            f"It expects an attack from {words.listed(attackers)}."
            if attackers
            else "It has no better use for the action."
        )

    def _blow(self, blow: Blow) -> str:
        name, blows = self.names[blow.target], self.ledger.blows_by_target(self.plan)[blow.target]
        toll = self.ledger.toll(blow.target, blows)
        out, hurt = toll.chances[toll.count], 1 - toll.chances[0]
        subject = f"Together, {len(blows)} attacks are" if len(blows) > 1 else "That is"
        odds = f"{out:.0%} to put {name} out" if out >= 0.05 else f"{hurt:.0%} to do damage"
        if blow.answered >= 0.5:
            dodge = dodge_dice(self.scene, self.appraisal, blow.member, state.MELEE, 0, 0)
            how = f"It expects {name} to attack, and would answer with {words.dice(blow.dice)}, not Dodge {dodge}."
        else:
            like = self.ledger.likeness(blow)
            dodges = self.ledger.toll(blow.target, blows[: len(blows) - 1 - blows[::-1].index(like)]).dodges
            against = tolls.dodge_against(self.scene, self.appraisal, blow, dodges)
            how = f"{words.dice(blow.dice)} against {'a Dodge worn down to' if dodges else 'Dodge'} {against}."
        return f"{how} {subject} {odds}."

    def _willpower(self) -> str:
        contest, own = self.scene.contest, contests.asked_roll(self.scene)
        other = contest.attack if contest.is_defense_asked else contest.defense
        if other.member == NOBODY:
            return "The one roll counts against everyone in the blast."
        if own.throw.successes < other.throw.successes:
            return f"It is behind by {other.throw.successes - own.throw.successes}, and each success spares it damage."
        return f"Each success more is damage to {self.names[other.member]}."
