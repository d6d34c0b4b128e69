"""Why each choice is made, in sentences that a Storyteller can read aloud."""

from dataclasses import replace

from planner import words
from planner.core.boosts import claws_of, stat
from planner.core.state import CLAWS, NOBODY, WILLPOWER, MemberId, Names
from planner.rules.common.table.refusals import by_member
from planner.rules.opposed import attacking, ground, intents, legality, rolls, state, stats
from planner.rules.opposed.conditions import CONDITIONS
from planner.rules.opposed.state import Choice, Declaration, Deed, Scene
from planner.rules.opposed.table.views import weapon_name
from policies.common.stakes import why_bound, why_that_target
from policies.opposed.objective import evaluation, volleys
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.bundles import BlowKind, BundleValues
from policies.opposed.objective.evaluation import Option
from policies.opposed.objective.forecast import BOTH_SLOTS, is_backing_away, retreats_of
from policies.opposed.objective.harm import attack_dice, chance_to_work, dodge_dice, resisting_dice
from policies.opposed.objective.later_turns import is_not_yet_set
from policies.opposed.objective.volleys import Blow

_WHY = {
    state.HOLD: "{name} is caught unawares.",
    state.DRAW: "{name} needs {weapon} in hand, to attack with {dice} next turn.",
    state.COMMAND: "One more die for {target} does more than anything that {name} could do with the action.",
    state.RELOAD: "{weapon} has {shots} left, and {name} attacks with {dice} once it is loaded.",
    state.READY: "{weapon} rolls {dice} against everyone in its blast, which is worth {name}'s turn.",
    state.COMPLEX_COMMAND: "A die for {allies} does more than {name}'s own two actions.",
    state.WITHDRAW: "{name} is leaving.",
}
_WHY_HANGING_BACK = "{name} is not yet set to attack, and a die for {allies} does more than getting set."
_COMPELLED_BY = ("stunned", "fleeing", "compelled", "afraid", "raging")
_BOOSTED = {
    "damage": state.DAMAGE,
    "Dodge": state.DODGE,
    "armor": state.ARMOR,
    "Health": state.HEALTH,
}


class Reasons:
    def __init__(self, scene: Scene, names: Names, appraisal: Appraisal) -> None:
        self.scene, self.all_names, self.names, self.appraisal = scene, names, names.members, appraisal
        self.values, self.plan = BundleValues(scene, appraisal), list[Option]()

    def of(self, choice: Choice) -> dict[tuple[str, int], str]:
        """The reasons for a choice, by their keys in an Advice."""
        scene, who = self.scene, self.scene.ask.member
        if scene.ask.step == state.SPEND_WILLPOWER:
            return {("willpower", who): self._willpower()}
        if scene.ask.step == state.REACT:
            self.plan = [self._weighed(who, Declaration(choice.reaction, choice.reaction), 1 << scene.phase)]
            return {("react", who): self._deed(self.plan[0], scene.phase)}
        pairs = by_member(scene, choice.declarations)
        self.plan = [self._weighed(each, declaration, BOTH_SLOTS) for each, declaration in pairs]
        said = {("boost", each): self._boosts(each, declaration) for each, declaration in pairs}
        for option in self.plan:
            is_one = intents.is_same(option.declared.first, option.declared.second)
            said["declare", option.member] = self._deed(option, state.SECOND if is_one else state.FIRST)
            said["second", option.member] = self._deed(option, state.SECOND)
        return said

    def _weighed(self, who: MemberId, declaration: Declaration, slots: int) -> Option:
        evaluation.clear_option(self.scene, option := Option(), who, slots)
        option.declared = replace(declaration)
        if intents.takes_both(declaration.first.do):
            option.declared.second = declaration.first
        evaluation.weigh(self.scene, self.appraisal, option, 0.0)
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
            bound := why_bound(self.scene, self.appraisal.stakes, option.member)
        ):
            return bound
        if legality.is_compelled(self.scene.members[option.member]) and self.scene.ask.step == state.DECLARE:
            key = next(key for key in _COMPELLED_BY if getattr(self.scene.members[option.member], key))
            return f"{self.names[option.member]} is {CONDITIONS[key].says}, and has no say in what it does."
        if deed.do == state.HOLD and option.declared.boosts and slot == state.FIRST:
            return "The change takes this action."
        if deed.do == state.POWER:
            return self._power(option.member, deed)
        if deed.do == state.HOLD and not legality.is_caught_unawares(self.scene, self.scene.members[option.member]):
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
            dodge = volleys.dodge_against(self.scene, self.appraisal, blows[0], 0)
            pools = f"{words.dice(blows[0].dice)} against Dodge {dodge}"
            return f"{pools} could cost {self.names[deed.target]} an action, which does more than its own attacks."
        if blows:
            aim = why_that_target(self.scene, option.member, deed.target, self.appraisal.them)
            return aim + self._footwork(option.member, deed) + self._blow(blows[0])
        if deed.do == state.MOVE:
            return self._retreat(option, deed) if deed.way == state.AWAY else self._move(option, deed)
        if deed.do == state.GUARD:
            return self._guard(option.member)
        who, member = option.member, self.scene.members[option.member]
        has_weapon = deed.do in (state.DRAW, state.RELOAD, state.READY)
        allies = self.scene.sides[member.side].count - 1
        hangs_back = deed.do == state.COMPLEX_COMMAND and is_not_yet_set(self.appraisal.rated[who])
        return (_WHY_HANGING_BACK if hangs_back else _WHY[deed.do]).format(
            name=self.names[who],
            target=self.names[deed.target] if deed.do == state.COMMAND else "",
            allies="its ally" if allies == 1 else f"each of its {allies} allies",
            weapon=has_weapon and self.all_names.actions[who][deed.action],
            dice=has_weapon and words.dice(attack_dice(self.appraisal, who, deed.action, 0)),
            shots=has_weapon and words.counted(max(member.actions[deed.action].loaded, 0), "shot"),
        )

    def _power(self, who: MemberId, deed: Deed) -> str:
        action, name = self.scene.members[who].actions[deed.action], self.names[deed.target]
        if action.effect == state.HIDE:
            return f"Its side wins by lasting, and no enemy can target {name} until it strikes."
        if action.effect == state.HEAL:
            return f"Mending {name} does more than two attacks would."
        dice = words.dice(attack_dice(self.appraisal, who, deed.action, 0))
        against = resisting_dice(self.scene, self.appraisal, action, deed.target)
        chance = chance_to_work(self.scene, self.appraisal, who, deed.action, deed.target)
        return f"{dice} against {name}'s {against} is {chance:.0%} to work, which does more than two attacks would."

    def _gap(self, who: MemberId, other: int) -> str:
        return f"{ground.distance(self.scene.members[who], self.scene.members[other]) / state.METRE:.0f} m"

    def _footwork(self, who: MemberId, deed: Deed) -> str:
        if deed.way == state.AWAY:
            return f"It outranges {self.names[deed.target]}, so it backs away. "
        rated, weapon = self.appraisal.rated[deed.target], self.scene.members[who].actions[deed.action].weapon
        if not rated.moves or weapon > state.MELEE:
            return ""
        where = "back away" if is_backing_away(rated) else f"close on {self.names[rated.quarry]}"
        return f"It expects {self.names[deed.target]} to {where}. "

    def _retreat(self, option: Option, deed: Deed) -> str:
        """The deed names an enemy only for a direction. The gain is from the nearest whose reach it leaves."""
        scene, them, rated = self.scene, self.appraisal.them, self.appraisal.rated

        def gap_to(who: MemberId) -> float:
            return ground.length(option.x - scene.members[who].x, option.y - scene.members[who].y)

        def is_left_behind(who: MemberId) -> bool:
            foe = scene.members[who]
            before = ground.distance(scene.members[option.member], foe)
            return gap_to(who) > max(before, foe.actions[rated[who].weapon].reach)

        left = list(filter(is_left_behind, them.members[: them.count]))
        other = min(left, key=gap_to, default=deed.target)
        gap = gap_to(other) / state.METRE
        why = ", who must spend actions to close in" * bool(left)
        return f"That puts {gap:.0f} m between {self.names[option.member]} and {self.names[other]}{why}."

    def _move(self, option: Option, deed: Deed) -> str:
        where = f"{self.names[deed.target]} is {self._gap(option.member, deed.target)} from {self.names[option.member]}"
        if retreats_of(self.scene.members[deed.target]):
            return f"{where}, and has been backing away."
        if is_backing_away(self.appraisal.rated[deed.target]):
            return f"{where}, and is expected to back away."
        return f"{where}, too far to attack."

    def _boosts(self, who: MemberId, declaration: Declaration) -> str:
        member, boosts, deeds = self.scene.members[who], declaration.boosts, (declaration.first, declaration.second)
        rolled = (deed.action for deed in deeds if intents.is_attack(deed.do) or deed.do == state.POWER)
        weapon = next(rolled, self.appraisal.rated[who].weapon)
        before, after = member.boosted, member.boosted | boosts
        pool = stats.weapon_pool(member, after, weapon)
        more_dice = pool - stats.weapon_pool(member, before, weapon)
        added = {name: stat(member, after, which) - stat(member, before, which) for name, which in _BOOSTED.items()}
        gains = [words.dice(more_dice)] * (more_dice > 0) + [f"{n} {name}" for name, n in added.items() if n > 0]
        if claws_of(member, boosts) > member.stats[CLAWS]:
            gains.append(f"{state.SEVERITY_NAMES[claws_of(member, boosts)]} claws")
        mended = stat(member, boosts, state.MENDING) - member.stats[state.MENDING]
        does = [f"mends up to {words.counted(mended, 'box', 'boxes')}"] * (mended > 0)
        does += [f"gains {words.listed(gains)}"] * bool(gains)
        dice = stats.dice_in(pool + self.appraisal.rated[who].modifier)
        rolls_now = f", so {weapon_name(self.all_names, who, weapon)} rolls {dice}" if more_dice > 0 else ""
        return f"{self.names[who]} {' and '.join(does)}{rolls_now}." if does else ""

    def _spares_friends(self, option: Option, deed: Deed) -> bool:
        friends = self.appraisal.us.members[: self.appraisal.us.count]
        return not any(legality.is_in_blast(self.scene, option.member, deed, friend) for friend in friends)

    def _guard(self, who: MemberId) -> str:
        index, attackers = self.appraisal.rated[who].first_guess, []
        while index != NOBODY:
            attackers.append(self.names[self.appraisal.guesses[index].enemy])
            index = self.appraisal.guesses[index].next
        attackers = list(dict.fromkeys(reversed(attackers)))
        name, quarry = self.names[who], self.appraisal.rated[who].quarry
        if attackers:
            foes = f"{len(attackers)} enemies" if len(attackers) > 3 else words.listed(attackers)
            dodge = dodge_dice(self.scene, self.appraisal, who, state.MELEE, 1, 0)
            return f"{name} expects to be attacked by {foes}, and guarding makes its Dodge {dodge}."
        if quarry == NOBODY:
            return f"{name} has no enemy that it may attack."
        member, other = self.scene.members[who], self.names[quarry]
        reach = member.actions[self.appraisal.rated[who].weapon].reach
        if not ground.is_within(self.scene.members[quarry], member.x, member.y, reach):
            return f"{other} is {self._gap(who, quarry)} from {name}, too far to attack with this action."
        return f"No attack that {name} could make on {other} would add anything."

    def _blow(self, blow: Blow) -> str:
        name, blows = self.names[blow.target], self.values.blows_by_target(self.plan)[blow.target]
        volley = self.values.volley(blow.target, blows)
        out, hurt = volley.chances[volley.count], 1 - volley.chances[0]
        subject = f"Together, {len(blows)} attacks are" if len(blows) > 1 else "That is"
        odds = f"{out:.0%} to put {name} out" if out >= 0.05 else f"{hurt:.0%} to do damage"
        if blow.answered >= 0.5:
            dodge = dodge_dice(self.scene, self.appraisal, blow.member, state.MELEE, 0, 0)
            when = f"If {name} attacks as expected," if self.scene.ask.step == state.DECLARE else f"As {name} attacks,"
            how = f"{when} it answers with {words.dice(blow.dice)}, not Dodge {dodge}."
        else:
            how = f"{words.dice(blow.dice)} against {self._dodge_met_by(blow, blows)}."
        return f"{how} {subject} {odds}."

    def _dodge_met_by(self, blow: Blow, blows: tuple[BlowKind, ...]) -> str:
        """Blows that differ only in their slot share a reason, and ties of initiative can fall either way."""
        like = self.values.kind_of(blow)
        places = [place for place, each in enumerate(blows) if each._replace(slot=like.slot) == like]
        dodges = (0, *(self.values.volley(blow.target, blows[:place]).dodges for place in (places[0], places[-1])))
        fresh, first, last = (volleys.dodge_against(self.scene, self.appraisal, blow, each) for each in dodges)
        if first != last:
            return f"a Dodge that wears down from {first} to {last}"
        return f"Dodge {first}" if first == fresh else f"a Dodge worn down to {first}"

    def _willpower(self) -> str:
        contest, own = self.scene.contest, attacking.asked_roll(self.scene)
        other, dice = contest.attack if contest.is_defense_asked else contest.defense, rolls.dice_to_reroll(own.throw)
        willpower = self.scene.members[own.member].purse[WILLPOWER]
        again = f"It rolls {words.dice(dice)} again, for {words.one_of(willpower, 'Willpower')}."
        if other.member == NOBODY:
            return f"Each success counts against everyone in the blast. {again}"
        name, lead = self.names[other.member], own.throw.successes - other.throw.successes
        deals, takes = (each.action != state.DODGING for each in (own, other))
        if lead < 0 and takes:
            spares = "catching up stops the tackle" if other.tackles else "each success spares it damage"
            return f"It is {-lead} behind {name}, and {spares}. {again}"
        if lead <= 0 and deals:
            return f"It needs {words.counted(1 - lead, 'more success', 'more successes')} to get past {name}. {again}"
        if deals and not own.tackles:
            return f"It leads {name} by {lead}, and each success more is more damage. {again}"
        return f"It leads by only {lead}, and {name} can still roll again. {again}"
