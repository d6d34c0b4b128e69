"""A person's choices and dice, as questions that offer only what is legal."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import ClassVar

from planner import words
from planner.core.questions import NO, YES, Option
from planner.core.records import copied
from planner.core.state import FIGHTING, NOBODY, WILLPOWER, MemberId
from planner.rules.common.table.interview import Interview, Standing
from planner.rules.opposed import attacking, beast, ground, intents, legality, rolls, state, stats, wounds
from planner.rules.opposed.sheet import OpposedSheet
from planner.rules.opposed.state import METRE, Choice, Declaration, Deed, Hit, Roll, Scene, Throw
from planner.rules.opposed.table.events import CAUSES
from planner.rules.opposed.table.views import describe

Point = tuple[int, int]
IsLegal = Callable[[Deed], bool]
Deeds = dict[Option, Deed]

_ONLY = Option("")
_TO_A_POINT = Option("To a point", takes_a_place=True)
_BOTH = "(both actions)"
_WITH_A_WEAPON = {
    state.ATTACK: "{}",
    state.DRAW_AND_ATTACK: "Draw {} and attack",
    state.MOVE_AND_STRIKE: "Move and strike with {}",
    state.MOVE_AND_SHOOT: "Move and shoot {}",
    state.ARC: "Fire {} across an arc",
    state.THROW: "Throw {}",
    state.TACKLE: "Tackle",
    state.POWER: "{}",
    state.DRAW: "Draw {}",
    state.RELOAD: "Reload {}",
    state.READY: "Ready {}",
}
_UNLIKELY = (state.ARC, state.TACKLE, state.READY)


class OpposedInterview(Interview[OpposedSheet]):
    scene: Scene
    STANDING: ClassVar = {
        "declare": Standing("declarations", {"never": "Never switch on a boost"}),
        "react": Standing("reactions"),
        "willpower": Standing(
            "re-rolls",
            {
                "every": "Ask about every roll",
                "always": "Re-roll when it could turn the result",
                "never": "Never re-roll",
            },
        ),
    }

    def about(self) -> tuple[str, str]:
        if self.scene.ask.step not in (state.ROLL, state.SPEND_WILLPOWER, state.REROLL):
            return "", ""
        own, other = self._rolls()
        name, rival = self.names[own.member], self._name(other.member)
        if rival is None:
            return f"{name} is throwing {self._used_in(own)}", ""
        if own.action == state.DODGING:
            doing = "resisting" if self.scene.contest.deed.do == state.POWER else "dodging"
            said = f"{name} is {doing} {rival}'s {self._used_in(other)}"
        else:
            answer = f", against {rival}'s {self._used_in(other)}" if other.action != state.DODGING else ""
            said = f"{name} is attacking {rival} with {self._used_in(own)}{answer}"
        scores = [str(each.throw.successes) for each in (own, other) if each.stage != state.UNROLLED]
        is_second = own.stage == state.UNROLLED
        return said + (f": {'to beat ' * is_second}{' against '.join(scores)}" if scores else ""), ""

    def _rolls(self) -> tuple[Roll, Roll]:
        """The roll that is asked about, and the one against it."""
        contest = self.scene.contest
        return (contest.defense, contest.attack) if contest.is_defense_asked else (contest.attack, contest.defense)

    def _used_in(self, roll: Roll) -> str:
        return "tackle" if roll.tackles else self.sheets[roll.member].weapons[roll.action].name

    def choice(self) -> Choice:
        choice, who = Choice(), self.scene.ask.member
        if self.scene.ask.step == state.DECLARE:
            choice.declarations = [self._declaration(w) if w in self.own else Declaration() for w in self.roster]
        elif self.scene.ask.step == state.REACT:
            text = (
                f"{self.names[who]} is cut short ({CAUSES[state.CAUSE_NAMES[abs(self.scene.cause)] or '']}): reaction"
            )
            choice.reaction = self._deed(
                "reaction", who, text, lambda deed: not legality.bar_on_reaction(self.scene, deed), Deed()
            )
        else:
            choice.willpower = self._willpower(who)
        return choice

    def dice(self, throw: Throw) -> None:
        if self.scene.ask.step == state.LOTS:
            return
        if self.scene.ask.step >= state.ROUSE:
            throw.successes = self._against_the_beast(self.scene.ask.member)
            return
        roll = attacking.asked_roll(self.scene)
        who, name = roll.member, self.names[roll.member]
        if self.scene.ask.step == state.REROLL:
            dice, had = rolls.dice_to_reroll(roll.throw), roll.throw.successes
            text = f"{name} had {had}, and rolls up to {rolls.WILLPOWER_REROLLS} failed dice again. Successes in all"
            throw.successes = self.number("roll", who, text, had, had + 2 * max(dice, rolls.WILLPOWER_REROLLS) + 1)
            return
        defence = "to resist" if self.scene.contest.deed.do == state.POWER else "Dodge"
        what = defence if roll.action == state.DODGING else self.sheets[who].weapons[roll.action].name
        hunger = min(self.scene.members[who].hunger, roll.dice)
        scoring = f"{rolls.DIE_SCORES_FROM}+, a pair of 10s adds 2"
        pool = words.dice(roll.dice) + f", {hunger} of them Hunger" * bool(hunger)
        text = f"{name} rolls {what}: {pool} ({scoring}). Successes"
        throw.successes = self.number("roll", who, text, 0, rolls.successes_of(roll.dice, roll.dice))
        throw.failed, throw.tens = max(roll.dice - throw.successes, 0), 0
        # Pairs of 10s can hide the failed dice that Willpower would roll again.
        most_failed = roll.dice - next(n for n in range(roll.dice + 1) if rolls.successes_of(n, n) >= throw.successes)
        # Hunger dice are not rolled again. The count matters only if it could be below what Willpower buys.
        sure, throw.failed = throw.failed, max(throw.failed - hunger, 0)
        is_unclear = not sure or (hunger and throw.failed < rolls.WILLPOWER_REROLLS)
        if is_unclear and self.scene.members[who].purse[WILLPOWER]:
            text = f"{name}: dice that failed" + ", apart from Hunger dice" * bool(hunger)
            throw.failed = self.number("roll", who, text, throw.failed, min(most_failed, roll.dice - hunger))

    def _against_the_beast(self, who: MemberId) -> int:
        member, name = self.scene.members[who], self.names[who]
        if self.scene.ask.step == state.ROUSE:
            checks = beast.checks_due(member)
            text = f"{name} makes {words.counted(checks, 'Rouse check')} ({rolls.DIE_SCORES_FROM}+). Passed"
            return self.number("roll", who, text, 0, checks)
        dice = beast.frenzy_pool(member)
        text = f"{name} rolls {words.dice(dice)} against frenzy, and needs {beast.FRENZY_DIFFICULTY}. Successes"
        return self.number("roll", who, text, 0, rolls.successes_of(dice, dice))

    def _willpower(self, who: MemberId) -> int:
        own, other = self._rolls()
        left, dice = self.scene.members[who].purse[WILLPOWER], rolls.dice_to_reroll(own.throw)
        options = {NO: 0, Option("Willpower", f"({left} left)"): 1}
        could_matter = other.member == NOBODY or self._result(own, other, 0) != self._result(own, other, dice)
        text = f"{self.names[who]}: roll {words.dice(dice)} again?"
        return self.pick("willpower", who, text, options, free=0, eager=1, could_matter=could_matter)

    def _result(self, own: Roll, other: Roll, more: int) -> tuple[int, bool] | None:
        """With more successes, whose attack would land, if either's, and whether it would put its target out."""
        margin = own.throw.successes + more - other.throw.successes
        winner, loser = (own, other) if margin > 0 else (other, own)
        if margin == 0 or winner.action == state.DODGING:
            return None
        attacker, target, hit = self.scene.members[winner.member], self.scene.members[loser.member], Hit()
        terms = wounds.terms_of(attacker, attacker.boosted, winner.action, target, target.boosted)
        wounds.weigh(hit, terms, abs(margin))
        wounds.suffer(fate := copied(target.fate), self.scene.fills, hit)
        return winner.member, not winner.tackles and wounds.status_of(target, fate) != FIGHTING

    def _declaration(self, who: MemberId) -> Declaration:
        member, name, declared = self.scene.members[who], self.names[who], Declaration()
        for index, boost in enumerate(self.sheets[who].paid_boosts):
            has_nothing_to_mend = set(boost.adds) == {"mending"} and member.body.superficial == member.body.aggravated
            if legality.may_boost(member, more := declared.boosts | 1 << index) and not has_nothing_to_mend:
                text = f"{name}: switch on {boost.name} ({boost.described})?"
                declared.boosts = self.pick("boost", who, text, {NO: declared.boosts, YES: more}, free=0)

        def is_legal_first(deed: Deed) -> bool:
            return not legality.bar_on_deed(self.scene, who, replace(declared, first=deed), state.FIRST)

        def is_legal_second(deed: Deed) -> bool:
            return not legality.bar_on_deed(self.scene, who, replace(declared, second=deed), state.SECOND)

        if member.tackler == NOBODY:
            declared.first = self._deed("action", who, f"{name}: first action", is_legal_first, Deed())
        if not intents.takes_both(declared.first.do):
            declared.second = self._deed("action", who, f"{name}: second action", is_legal_second, declared.first)
        return declared

    def _deed(self, topic: str, who: MemberId, text: str, is_legal: IsLegal, earlier: Deed) -> Deed:
        """What would fall short is unlikely, so that the default is something that works."""
        member, groups = self.scene.members[who], {}
        here = (member.x, member.y)
        if earlier.do == state.MOVE:
            here = ground.move_end(self.scene, *here, earlier, ground.stride(self.scene, member, 0))
        for group, deeds in self._deeds(who):
            if first := next(filter(is_legal, deeds.values()), None):
                near = [option for option, deed in deeds.items() if self._is_in_reach(who, deed, here)]
                aims = tuple(name for option in near for name in option.aims)
                is_far = not self._is_in_reach(who, first, here)
                groups[replace(_marked(group, is_far), aims=aims)] = first, deeds
        listed = sorted(groups, key=lambda group: not self._is_in_reach(who, groups[group][0], (member.x, member.y)))
        likely = listed.index(next((group for group in groups if not group.is_unlikely), listed[0]))
        offered = self.pick(topic, who, text, {group: groups[group][1] for group in listed}, likely)
        deeds = {
            _marked(option, not self._is_in_reach(who, deed, here)): deed
            for option, deed in offered.items()
            if is_legal(deed)
        }
        do = next(iter(deeds.values())).do
        topic = "move" if do == state.MOVE else "ally" if do == state.COMMAND else "target"
        deed = self.pick(topic, who, f"{self.names[who]}: {topic}", deeds)
        if do == state.ARC:
            return self._widen(who, replace(deed, also=0), is_legal)
        if do == state.MOVE_AND_SHOOT:
            ways = {
                Option("Toward the target"): state.TOWARD,
                Option("Away from the target"): state.AWAY,
                _TO_A_POINT: state.TO_POINT,
            }
            deed.way = self.pick("move", who, f"{self.names[who]}: move", ways)
        if deed.way == state.TO_POINT or (do == state.THROW and deed.target == NOBODY and self.scene.mapped):
            member, edge = self.scene.members[who], ground.EDGE // METRE
            deed.x, deed.y = (
                METRE * self.number("point", who, f"{self.names[who]}: {axis} in metres", -edge, edge, now // METRE)
                for axis, now in (("x", member.x), ("y", member.y))
            )
        return deed

    def _is_in_reach(self, who: MemberId, deed: Deed, here: Point) -> bool:
        member = self.scene.members[who]
        if not (intents.is_attack(deed.do) or deed.do == state.POWER) or deed.target in (NOBODY, who):
            return True
        moves = deed.do in (state.MOVE_AND_SHOOT, state.MOVE_AND_STRIKE, state.TACKLE)
        reach = member.actions[deed.action].reach + member.speed * moves
        return ground.is_within(self.scene.members[deed.target], *here, reach)

    def _widen(self, who: MemberId, deed: Deed, is_legal: IsLegal) -> Deed:
        while intents.target_count(deed) < intents.MOST_TARGETS:
            wider = {self._target(who, each): _with_target(deed, each) for each in self.enemies(who)}
            legal = {option: each for option, each in wider.items() if is_legal(each)}
            enough = {NO: deed} if deed.also else {}
            if (picked := self.pick("also", who, "Another target?", enough | legal)) is deed:
                break
            deed = picked
        return deed

    def _deeds(self, who: MemberId) -> Iterator[tuple[Option, Deeds]]:
        member, weapons = self.scene.members[who], self.sheets[who].weapons
        enemies = sorted(self.enemies(who), key=lambda each: ground.distance(member, self.scene.members[each]))
        allies = [each for each in self.others(who) if each not in enemies]
        targets = {self._target(who, each): each for each in enemies}
        pools = [stats.weapon_pool(member, member.boosted, index) for index in range(len(weapons))]
        # Fists that are not on the sheet come after every weapon that is.
        order = sorted(range(len(weapons)), key=lambda index: (index >= member.action_count, -pools[index]))
        for do, label in _WITH_A_WEAPON.items():
            is_of_use = self.scene.mapped or do not in (state.MOVE_AND_STRIKE, state.MOVE_AND_SHOOT)
            for index in (index for index in order if is_of_use and legality.suits(member, do, index)):
                penalty = attacking.penalty_of(do, self.scene.cause * (self.scene.ask.step == state.REACT))
                dice = words.dice(stats.dice_of(self.scene, member, pools[index] - penalty))
                does = dice if do == state.TACKLE else f"{dice}, {describe(weapons[index], member, index)}"
                detail = f"({does})" * (intents.is_attack(do) or do == state.POWER) + f" {_BOTH}" * intents.takes_both(
                    do
                )
                option = Option(
                    label.format(weapons[index].name),
                    detail.strip(),
                    takes_a_place=do in (state.THROW, state.MOVE_AND_SHOOT) and bool(self.scene.mapped),
                    reach=member.actions[index].reach / METRE * (intents.is_attack(do) or do == state.POWER),
                    is_unlikely=do in _UNLIKELY or index >= member.action_count,
                )
                yield option, self._aims(do, index, targets)
        yield Option("Guard", f"(+{stats.GUARD_BONUS} Dodge)"), {_ONLY: Deed(state.GUARD)}
        if self.scene.ask.step == state.REACT:
            away = "Roll away" if self.scene.cause == state.TACKLED else "Fall back"
            for label, way in ((away, state.AWAY), ("Close in", state.TOWARD)):
                yield (
                    Option(label),
                    {option: Deed(state.MOVE, target=each, way=way) for option, each in targets.items()},
                )
            return
        if self.scene.mapped:
            ways = {
                Option(f"{label} {name}", aims=(name,) * (way == state.TOWARD), is_unlikely=each in allies): Deed(
                    state.MOVE, target=each, way=way
                )
                for each in enemies + allies
                for name in [self.names[each]]
                for label, way in (("Toward", state.TOWARD), ("Away from", state.AWAY))
            }
            yield Option("Move", takes_a_place=True), ways | {_TO_A_POINT: Deed(state.MOVE, way=state.TO_POINT)}
        yield (
            Option("Command", "(+1 die to an ally)"),
            {self._ally(each): Deed(state.COMMAND, target=each) for each in allies},
        )
        if len(self.roster) > 1:
            option = Option("Complex command", f"(+1 die to all next turn) {_BOTH}", is_unlikely=True)
            yield option, {_ONLY: Deed(state.COMPLEX_COMMAND)}
        yield Option("Nothing", is_unlikely=True), {_ONLY: Deed()}
        yield Option("Withdraw", _BOTH, is_unlikely=True), {_ONLY: Deed(state.WITHDRAW)}

    def _aims(self, do: int, index: int, targets: dict[Option, int]) -> Deeds:
        members = self.scene.members
        if do == state.THROW and self.scene.mapped:
            spots = {
                option: Deed(do, index, each, x=members[each].x, y=members[each].y) for option, each in targets.items()
            }
            return spots | {Option("A point", takes_a_place=True): Deed(do, index)}
        if do == state.POWER:
            return {self._ally(each): Deed(do, index, each) for each in self.roster} | {
                option: Deed(do, index, each) for option, each in targets.items()
            }
        if not intents.is_attack(do) or do == state.THROW:
            return {_ONLY: Deed(do, index)}
        aims = {option: Deed(do, index, each) for option, each in targets.items()}
        if do != state.ARC:
            return aims
        # An arc is legal only with a second target, so each is tried with one that fits.
        return {
            option: _with_target(deed, second)
            for option, deed in aims.items()
            if (second := next((t for t in targets.values() if legality.fits_the_arc(self.scene, deed, 1, t)), None))
            is not None
        }

    def _target(self, who: MemberId, target: MemberId) -> Option:
        other = self.scene.members[target]
        away = f"{ground.distance(self.scene.members[who], other) / METRE:.0f} m" * self.scene.mapped
        left, name = words.boxes_left(other.fate.health - other.fate.superficial, other.fate.health), self.names[target]
        return Option(name, f"({left}{away and f'; {away}'})", (name,), for_players=away and f"({away})")

    def _ally(self, who: MemberId) -> Option:
        return Option(self.names[who], aims=(self.names[who],))


def _marked(option: Option, is_far: bool) -> Option:
    if not is_far:
        return option
    said = option.for_players and f"{option.for_players} (out of reach)"
    return replace(option, detail=f"{option.detail} (out of reach)".strip(), is_unlikely=True, for_players=said)


def _with_target(deed: Deed, who: MemberId) -> Deed:
    wider = replace(deed)
    intents.add_target(wider, who)
    return wider
