"""A person's choices and throws, as questions that offer only what is legal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from planner.rules.boosts import WILLPOWER
from planner.rules.fight import Asker
from planner.rules.machine import FIGHTING, NOBODY, are_enemies
from planner.rules.mass import attacking, deeds, ground, permits, retests, state
from planner.rules.mass.sheet import MassSheet
from planner.rules.mass.state import Choice, Deed, Member, Preparation, Scene, Throw
from planner.rules.mass.views import describe, maneuver_name, track_of
from planner.rules.policy import Names

Answer = TypeVar("Answer")

_PLAIN_DEEDS = {
    "Break the hold": state.ESCAPE,
    "Stand up": state.STAND,
    "Work to see again": state.CLEAR_EYES,
    "Hold, or end your go": state.HOLD,
    "Defend (+2 to one Dodge)": state.DEFEND,
    "Withdraw": state.WITHDRAW,
}


class Interview:
    def __init__(self, scene: Scene, names: Names, sheets: Sequence[MassSheet], asker: Asker) -> None:
        self.scene, self.names, self.sheets, self.asker = scene, names.members, sheets, asker
        side = scene.sides[scene.ask.side]
        self.own = side.roster[: side.count]

    def choice(self) -> Choice:
        choice, who = Choice(), self.scene.ask.member
        match self.scene.ask.step:
            case state.PREPARE:
                choice.preparations = [self._preparation(each) for each in self.own]
            case state.BURST:
                bursters = {self.names[w]: w for w in self.own if permits.can_burst(self.scene, self.scene.members[w])}
                if (who := self._pick("Burst of Speed?", {"Nobody": NOBODY} | bursters)) != NOBODY:
                    choice.deed = replace(self._deed(who, simple_only=True), member=who)
            case state.ACT:
                choice.deed = self._deed(who, simple_only=False)
            case state.ASSIST_ATTACKER:
                self._assist_attacker(choice)
            case state.ASSIST_DEFENDER:
                self._assist_defender(choice)
            case state.PRESS:
                self._press(choice, self.scene.members[who])
            case _:
                self._retest(choice, who)
        return choice

    def dice(self, throw: Throw) -> None:
        if self.scene.ask.step == state.TEST:
            attacker, defender = self.names[self.scene.challenge.attacker], self.names[self.scene.challenge.defender]
            results = {f"{attacker} wins": state.WON, "Tie": state.TIED, f"{attacker} loses": state.LOST}
            throw.result = self._pick(f"Throw: {attacker} against {defender}", results)

    def _pick(self, question: str, options: dict[str, Answer]) -> Answer:
        return list(options.values())[self.asker.pick(question, list(options), 0) if len(options) > 1 else 0]

    def _preparation(self, who: int) -> Preparation:
        member, chosen = self.scene.members[who], Preparation()
        while True:
            more = {
                "Blood: Celerity": replace(chosen, celerity=chosen.celerity + 1),
                "Blood: heal 1": replace(chosen, heal=chosen.heal + 1),
                "Blood: +1 Physical": replace(chosen, physical=chosen.physical + 1),
            }
            for index, boost in enumerate(self.sheets[who].paid_boosts):
                more[f"{boost.name} ({boost.described})"] = replace(chosen, boosts=chosen.boosts | 1 << index)
            legal = {label: each for label, each in more.items() if each != chosen and deeds.may_prepare(member, each)}
            picked = self._pick(f"{self.names[who]}: start of the turn", {"Nothing more": chosen} | legal)
            if picked is chosen:
                return chosen
            chosen = picked

    def _deed(self, who: int, simple_only: bool) -> Deed:
        groups = {}
        for label, options in self._deeds(who):
            legal = {
                name: deed
                for name, deed in options.items()
                if not permits.bar_on_deed(self.scene, who, deed)
                and (not simple_only or permits.is_simple(deed.do) or deed.do == state.HOLD)
            }
            if legal:
                groups[label] = legal
        deed = self._pick(f"{self.names[who]}: which?", self._pick(f"{self.names[who]}: action", groups))
        while deed.do == state.USE and 0 < deed.count < state.MOST_TARGETS:
            wider = {
                self._label(target): replace(
                    deed, count=deed.count + 1, targets=[*deed.targets[: deed.count], target, 0][:3]
                )
                for target in self._others(who)
            }
            legal = {label: each for label, each in wider.items() if not permits.bar_on_deed(self.scene, who, each)}
            if (picked := self._pick("Another target?", {"No": deed} | legal)) is deed:
                break
            deed = picked
        return deed

    def _deeds(self, who: int) -> Iterator[tuple[str, dict[str, Deed]]]:
        member, others = self.scene.members[who], self._others(who)
        enemies = [each for each in others if are_enemies(self.scene, member.side, self.scene.members[each].side)]
        for index, action in enumerate(self.sheets[who].usable_actions):
            aims = {
                self._label(target): Deed(state.USE, action=index, count=1, targets=[target, 0, 0])
                for target in enemies
            }
            yield (
                f"{action.name} ({describe(action, member, index)})",
                aims | {"": Deed(state.USE, action=index)},
            )
        for index, action in enumerate(self.sheets[who].usable_actions):
            yield f"Ready {action.name}", {"": Deed(state.DRAW, action=index)}
            yield f"Pick up {action.name}", {"": Deed(state.PICK_UP, action=index)}
        for label, do in _PLAIN_DEEDS.items():
            yield label, {"": Deed(do)}
        for label, do in (("Move (simple action)", state.MOVE), ("Move (standard action)", state.RUN)):
            yield label, {name: Deed(do, x=x, y=y) for name, (x, y) in self._squares(member, others)}

    def _squares(self, member: Member, others: list[int]) -> Iterator[tuple[str, tuple[int, int]]]:
        stride = ground.stride(self.scene, member)
        for who in others:
            other = self.scene.members[who]
            steps = max(min(stride, ground.distance(member, other) - 1), 0)
            yield f"Toward {self.names[who]}", ground.toward(member, other, steps)
            yield f"Away from {self.names[who]}", ground.away_from(member, other, stride)

    def _others(self, who: int) -> list[int]:
        members = self.scene.members
        return [
            each for each in range(self.scene.member_count) if each != who and members[each].body.status == FIGHTING
        ]

    def _label(self, who: int) -> str:
        member = self.scene.members[who]
        used = member.now.targeted[state.PHYSICAL]
        return f"{self.names[who]} {track_of(member.body)} ({used} of 2 Physical slots used)"

    def _maneuvers(self) -> dict[str, int]:
        open_ones = attacking.maneuvers_to_add(self.scene)
        bits = [1 << bit for bit in range(state.MANEUVER_COUNT) if open_ones >> bit & 1]
        return {maneuver_name(bit) or "": bit for bit in bits}

    def _assist_attacker(self, choice: Choice) -> None:
        attack = self.scene.attack
        helpers = {self.names[who]: who for who in self.own if not attacking.bar_on_helping(self.scene, who)}
        if (who := self._pick(f"Who assists {self.names[attack.attacker]}?", {"Nobody": NOBODY} | helpers)) != NOBODY:
            maneuver = 0 if self.scene.members[who].stock else self._pick("With which maneuver?", self._maneuvers())
            deeds.add_offer(choice, who, NOBODY, maneuver)

    def _assist_defender(self, choice: Choice) -> None:
        attack = self.scene.attack
        guards = {
            f"{self.names[who]} shields {self.names[ward]}": (who, ward)
            for ward in attack.targets[: attack.count]
            for who in self.own
            if not attacking.bar_on_shielding(self.scene, who, ward)
        }
        who, ward = self._pick("Does anyone step in?", {"Nobody": (NOBODY, NOBODY)} | guards)
        if who != NOBODY:
            deeds.add_offer(choice, who, ward, 0)

    def _press(self, choice: Choice, attacker: Member) -> None:
        lacking = attacking.maneuvers_lacking(self.scene)
        options = {} if lacking else {"No maneuver": (0, 0)}
        for name, bit in self._maneuvers().items():
            if permits.can_pay_for_maneuver(attacker, bit, 0) and not lacking & ~bit:
                options[f"{name} ({'free, by focus' if permits.focus_gives(attacker, bit) else '1 Willpower'})"] = (
                    bit,
                    0,
                )
        if lacking or attacking.is_intercepted(self.scene):
            options["Abandon the attack"] = (0, 1)
        choice.maneuver, choice.abandon = self._pick(f"{self.names[self.scene.ask.member]}: maneuver", options)

    def _retest(self, choice: Choice, who: int) -> None:
        challenge, willpower = self.scene.challenge, self.scene.members[who].purse[WILLPOWER]
        calls = {
            "Overbid (free)": state.OVERBID,
            "No": state.NO_RETEST,
            f"Willpower ({willpower} left)": state.BY_WILLPOWER,
        }
        legal = {
            label: call
            for label, call in calls.items()
            if not call or retests.may_retest(challenge.strike, challenge.tests, call, willpower)
        }
        choice.retest = self._pick(f"{self.names[who]} is losing. Retest?", legal)
