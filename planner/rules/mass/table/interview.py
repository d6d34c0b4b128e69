"""A person's choices and throws, as questions that offer only what is legal."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import ClassVar

from planner import words
from planner.core.questions import NO, Option, first_likely
from planner.core.state import NOBODY, ActionId, MemberId
from planner.rules.common.table.interview import Interview, Standing
from planner.rules.mass import acting, attacking, challenges, ground, legality, rolls, state, stats, wounds
from planner.rules.mass.sheet import MassSheet
from planner.rules.mass.state import Choice, Deed, Preparation, Scene, Throw
from planner.rules.mass.table.views import describe, maneuver_name

_PLAIN = Option("Plain attack", "(no help or maneuver, and the go ends)")
_PLAIN_DEEDS = {
    Option("Break the hold"): state.ESCAPE,
    Option("Stand up"): state.STAND,
    Option("Smother the flames", "(both actions)"): state.SMOTHER,
    Option("Work to see again"): state.CLEAR_EYES,
    Option("Hold", "(end your go)"): state.HOLD,
    Option("Defend", f"(+{acting.DODGE_BONUS} to one Dodge)"): state.DEFEND,
    Option("Withdraw", is_unlikely=True): state.WITHDRAW,
}
_STRUGGLES = {
    state.RESISTING_FRENZY: "{0} is holding back the Beast",
    state.FACING_MAJESTY: "{0} is facing {1}'s Majesty",
    state.BREAKING_HOLD: "{0} is breaking {1}'s hold",
}


class MassInterview(Interview[MassSheet]):
    scene: Scene
    STANDING: ClassVar = {
        "prepare": Standing("Blood at the start of a turn", {"never": "Never spend it"}),
        "burst": Standing("Burst of Speed", {"never": "Never take one"}),
        "act": Standing("actions"),
        "assist attacker": Standing("assisting", {"never": "Never assist"}),
        "assist defender": Standing("stepping in", {"never": "Never step in"}),
        "press": Standing("maneuvers", {"never": "Never use one"}),
        "raise": Standing("Blood in a challenge", {"never": "Never spend it"}),
        "retest": Standing("retests", {"never": "Never spend Willpower", "always": "Retest whenever losing"}),
    }

    def about(self) -> tuple[str, str]:
        attack, challenge, step = self.scene.attack, self.scene.challenge, self.scene.ask.step
        if step < state.ASSIST_ATTACKER:
            return "", ""
        pools = f"{challenge.strike.attack} against {challenge.strike.defense}" * (step >= state.TEST)
        if pools and challenge.purpose in _STRUGGLES:
            names = (self.names[challenge.attacker], self.names[challenge.defender])
            return _STRUGGLES[challenge.purpose].format(*names), pools
        targets = [challenge.defender] if pools else attack.targets[: attack.count]
        action = self.sheets[attack.attacker].usable_actions[attack.action].name
        return f"{self.names[attack.attacker]} uses {action} on {words.listed(self.names[w] for w in targets)}", pools

    def choice(self) -> Choice:
        choice, who = Choice(), self.scene.ask.member
        match self.scene.ask.step:
            case state.PREPARE:
                choice.preparations = [self._preparation(w) if w in self.own else Preparation() for w in self.roster]
            case state.BURST:
                bursters = (w for w in self.own if legality.can_burst(self.scene, self.scene.members[w]))
                if (who := self.pick("burst", NOBODY, "Burst of Speed?", self._nobody_or(bursters), free=0)) != NOBODY:
                    choice.deed = replace(self._deed(who, simple_only=True), member=who)
            case state.ACT:
                choice.deed = self._deed(who, simple_only=False)
            case state.ASSIST_ATTACKER:
                self._assist_attacker(choice)
            case state.ASSIST_DEFENDER:
                self._assist_defender(choice)
            case state.PRESS:
                self._press(choice, who)
            case state.RAISE:
                choice.blood = self._raise(who)
            case _:
                self._retest(choice, who)
        return choice

    def dice(self, throw: Throw) -> None:
        if self.scene.ask.step == state.TEST:
            challenge = self.scene.challenge
            attacker, defender = self.names[challenge.attacker], self.names[challenge.defender]
            defender = "the Storyteller" if challenge.purpose == state.RESISTING_FRENZY else defender
            results = {f"{attacker} wins": state.WON, "Tie": state.TIED, f"{attacker} loses": state.LOST}
            throw.result = self.pick(
                "throw", challenge.attacker, f"Throw: {attacker} against {defender}", results, None
            )

    def _preparation(self, who: MemberId) -> Preparation:
        member, chosen = self.scene.members[who], Preparation()
        while True:
            more = {
                "Blood: Celerity": replace(chosen, celerity=chosen.celerity + 1),
                "Blood: heal 1": replace(chosen, heal=chosen.heal + 1),
                "Blood: +1 Physical": replace(chosen, physical=chosen.physical + 1),
            }
            for index, boost in enumerate(self.sheets[who].paid_boosts):
                more[f"{boost.name} ({boost.described})"] = replace(chosen, boosts=chosen.boosts | 1 << index)
            legal = {
                label: each
                for label, each in more.items()
                if each != chosen and acting.may_prepare(self.scene, member, each)
            }
            text = f"{self.names[who]}: start of the turn"
            picked = self.pick("blood", who, text, {"Nothing more": chosen} | legal, free=0)
            if picked is chosen:
                return chosen
            chosen = picked

    def _deed(self, who: MemberId, simple_only: bool) -> Deed:
        groups = {}
        for group, options in self._deeds(who):
            legal = {
                option: deed
                for option, deed in options.items()
                if not legality.bar_on_deed(self.scene, who, deed)
                and (not simple_only or legality.is_simple(deed.do) or deed.do == state.HOLD)
            }
            if legal:
                aims = tuple(name for option in legal for name in option.aims)
                groups[replace(group, aims=aims, takes_a_place=any(option.at for option in legal))] = legal
        options = self.pick("action", who, f"{self.names[who]}: action", groups, first_likely(groups))
        topic = "target" if next(iter(options.values())).do == state.USE else "move"
        deed = self.pick(topic, who, f"{self.names[who]}: {topic}", options)
        while deed.do == state.USE and 0 < deed.count < state.MOST_TARGETS:
            wider = {
                self._target(who, deed.action, target): replace(
                    deed, count=deed.count + 1, targets=[*deed.targets[: deed.count], target, 0][: state.MOST_TARGETS]
                )
                for target in self.others(who)
            }
            legal = {option: each for option, each in wider.items() if not legality.bar_on_deed(self.scene, who, each)}
            if (picked := self.pick("also", who, "Another target?", {NO: deed} | legal)) is deed:
                break
            deed = picked
        return deed

    def _deeds(self, who: MemberId) -> Iterator[tuple[Option, dict[Option, Deed]]]:
        member, only = self.scene.members[who], Option("")
        for index, action in enumerate(self.sheets[who].usable_actions):
            aims = {
                self._target(who, index, target): Deed(state.USE, action=index, count=1, targets=[target, 0, 0])
                for target in (self.enemies(who) if stats.is_hostile(member.actions[index]) else self.others(who))
            }
            pool = stats.attack_pool(member, member.form, index)
            detail = f"(pool {pool}, {describe(action, member, index)})"
            option = Option(action.name, detail, reach=member.actions[index].reach)
            yield option, aims | {only: Deed(state.USE, action=index)}
        for index, action in enumerate(self.sheets[who].usable_actions):
            yield Option(f"Ready {action.name}", is_unlikely=True), {only: Deed(state.DRAW, action=index)}
            yield Option(f"Pick up {action.name}"), {only: Deed(state.PICK_UP, action=index)}
        plain = [(option, {only: Deed(do)}) for option, do in _PLAIN_DEEDS.items()]
        squares = dict(self._squares(who, ground.stride(self.scene, member)))
        moves = [
            (Option(name), {way: Deed(do, x=x, y=y) for way, (x, y) in squares.items()})
            for name, do in (("Move (simple action)", state.MOVE), ("Move (standard action)", state.RUN))
        ]
        steps = self._squares(who, 1) if member.prone else ()
        moves.append(
            (Option("Stand up and step"), {way: Deed(state.STAND, count=1, x=x, y=y) for way, (x, y) in steps})
        )
        # With nobody in reach, the default is to close in and not to hold.
        yield from moves + plain if member.now.standard and not (member.prone or member.blind) else plain + moves

    def _squares(self, who: MemberId, stride: int) -> Iterator[tuple[Option, tuple[int, int]]]:
        if not self.scene.mapped:
            return
        member, enemies = self.scene.members[who], self.enemies(who)
        nearest = sorted(self.others(who), key=lambda each: ground.distance(member, self.scene.members[each]))
        for each in sorted(nearest, key=lambda each: each not in enemies):
            other, name, is_ally = self.scene.members[each], self.names[each], each not in enemies
            steps = max(min(stride, ground.distance(member, other) - 1), 0)
            yield Option(f"Toward {name}", aims=(name,), is_unlikely=is_ally), ground.toward(member, other, steps)
            yield Option(f"Away from {name}", is_unlikely=is_ally), ground.away_from(self.scene, member, other, stride)
        for x, y in product(*(range(now - stride, now + stride + 1) for now in (member.x, member.y))):
            yield Option(f"To {x}, {y}", at=(x, y), is_unlikely=True), (x, y)

    def _target(self, who: MemberId, action: ActionId, target: MemberId) -> Option:
        member, category = self.scene.members[target], self.scene.members[who].actions[action].resist
        used = f"{member.now.targeted[category]} of {legality.slot_limit(category)} {state.CATEGORY_NAMES[category]}"
        left = words.boxes_left(wounds.boxes_left(member), member.body.health)
        name = self.names[target]
        return Option(name, f"({left}; {used} slots used)", (name,), for_players=f"({used} slots used)")

    def _maneuvers(self) -> dict[str, int]:
        open_ones = attacking.maneuvers_to_add(self.scene)
        bits = [1 << bit for bit in range(state.MANEUVER_COUNT) if open_ones >> bit & 1]
        return {maneuver_name(bit) or "": bit for bit in bits}

    def _nobody_or(self, members: Iterable[int], detail: str = "") -> dict[Option, int]:
        """A member may be called Nobody too, and must not take that option's place."""
        named = {
            Option(name, "(the member)" * (name == "Nobody"), by=name): who
            for who in members
            for name in [self.names[who]]
        }
        return {Option("Nobody", detail): NOBODY} | named

    def _by_rank(self, helpers: Iterable[int]) -> list[int]:
        return sorted(helpers, key=lambda who: attacking.rank_of_helper(self.scene, who))

    def _assist_attacker(self, choice: Choice) -> None:
        attacker = self.scene.attack.attacker
        helpers = self._by_rank(who for who in self.own if not attacking.bar_on_helping(self.scene, who))
        options = {replace(_PLAIN, by=self.names[attacker]): attacker} if attacker in self.own else {}
        options |= self._nobody_or(helpers, "(and the go goes on)" * bool(options))
        who = self.pick("assist", NOBODY, f"Who assists {self.names[attacker]}?", options, free=0)
        choice.plain = int(who == attacker)
        if who in helpers:
            maneuvers = {"": 0} if self.scene.members[who].stock else self._maneuvers()
            acting.add_offer(choice, who, NOBODY, self.pick("maneuver", who, "With which maneuver?", maneuvers))

    def _assist_defender(self, choice: Choice) -> None:
        attack = self.scene.attack
        guards = {
            Option(f"{self.names[who]} shields {self.names[ward]}", by=self.names[who]): (who, ward)
            for who in self._by_rank(who for who in self.own if who in self.scene.order[: self.scene.order_count])
            for ward in attack.targets[: attack.count]
            if not attacking.bar_on_shielding(self.scene, who, ward)
        }
        nobody = {Option("Nobody"): (NOBODY, NOBODY)}
        who, ward = self.pick("shield", NOBODY, "Does anyone step in?", nobody | guards, free=0)
        if who != NOBODY:
            acting.add_offer(choice, who, ward, 0)

    def _press(self, choice: Choice, who: MemberId) -> None:
        attacker, lacking = self.scene.members[who], attacking.maneuvers_lacking(self.scene)
        given = maneuver_name(self.scene.attack.maneuvers) or f"+{self.scene.attack.pool_bonus} to the pool"
        is_helped = self.scene.attack.maneuvers or self.scene.attack.pool_bonus
        plain = Option("Attack with the help", f"({given}, and the go ends)") if is_helped else _PLAIN
        options = {} if lacking else {plain: (0, 0, 1), Option("No maneuver", "(and the go goes on)"): (0, 0, 0)}
        for name, bit in self._maneuvers().items():
            if legality.can_pay_for_maneuver(attacker, bit, 0) and not lacking & ~bit:
                price = "(free, by focus)" if legality.focus_gives(attacker, bit) else "(1 Willpower)"
                options[Option(name, price)] = (bit, 0, 0)
        if lacking or attacking.is_intercepted(self.scene):
            options[Option("Abandon the attack")] = (0, 1, 0)
        picked = self.pick("maneuver", who, f"{self.names[who]}: maneuver", options, free=None if lacking else 0)
        choice.maneuver, choice.abandon, choice.plain = picked

    def _raise(self, who: MemberId) -> int:
        challenge, strike = self.scene.challenge, state.Strike()
        is_attacker, options = who == challenge.attacker, {}
        for blood in range(challenges.most_blood(self.scene, who) + 1):
            challenges.weigh_raised(self.scene, strike, blood * is_attacker, blood * (not is_attacker))
            own, theirs = (strike.attack, strike.defense)[:: 1 if is_attacker else -1]
            name = f"{blood} Blood" if blood else NO.name
            options[Option(name, f"({own} against {theirs})", for_players=f"(pool {own})")] = blood
        other = self.names[challenge.defender if is_attacker else challenge.attacker]
        text = f"{self.names[who]}: raise Physical for this challenge with {other}?"
        return self.pick("raise", who, text, options, free=0)

    def _retest(self, choice: Choice, who: MemberId) -> None:
        challenge, willpower = self.scene.challenge, attacking.willpower_for_a_retest(self.scene, who)
        price = "(paid already)" if attacking.is_retest_paid(self.scene, who) else f"({willpower} left)"
        calls = {
            Option("Overbid", "(free)"): state.OVERBID,
            NO: state.NO_RETEST,
            Option("Willpower", price): state.BY_WILLPOWER,
        }
        legal = {
            option: call
            for option, call in calls.items()
            if not call or rolls.may_retest(challenge.strike, challenge.tests, call, willpower)
        }
        eager = next(place for place, call in enumerate(legal.values()) if call) if any(legal.values()) else 0
        choice.retest = self.pick("retest", who, f"{self.names[who]} is losing. Retest?", legal, free=0, eager=eager)
