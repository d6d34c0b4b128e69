"""A fight in plain Python: the one door through which drivers and front ends reach a rule set's machine."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from planner.core import events, machine
from planner.core.dice import fight_key
from planner.core.events import Event
from planner.core.machine import Machine
from planner.core.plans import KnownFacts
from planner.core.policy import Advice, Decide, Decision, View
from planner.core.questions import Asker
from planner.core.records import copied
from planner.core.state import (
    FIGHTING,
    GOING_ON,
    NOBODY,
    OUTCOME_NAMES,
    STATUS_NAMES,
    AnyState,
    BaseScene,
    BaseState,
    Entry,
    Log,
    MemberId,
    MemberRecord,
    SideId,
)
from planner.errors import AntagonistError, IllegalChoiceError
from planner.model.scenario import Scenario
from planner.model.sheets import AnySheet, Options, Sheet
from planner.rules.common.conditions import Conditions
from planner.rules.common.recovery import Recovery
from planner.rules.common.setup import FightSetup
from planner.rules.common.table.choices import ChoiceEditor
from planner.rules.common.table.interview import Interview
from planner.rules.common.table.referee import Referee
from planner.rules.common.table.splitting import Splitter


@dataclass(frozen=True)
class Pending:
    step: str
    side: str | None
    by_dice: bool
    """Dice settle it; otherwise `side` chooses."""


@dataclass(frozen=True)
class Menace:
    """What one member could do to another, roughly."""

    harm: float
    """The share of the other's Health that it would take in a turn."""
    gap: float = 0.0
    """The turns of movement before it is in reach."""


class Fight(FightSetup[AnySheet, AnyState]):
    """Ask `pending`, answer with `roll`, `settle`, `enter_dice` or `apply`, then read `take_events`."""

    STEP_NAMES: ClassVar[tuple[str, ...]]
    SEALED_STEPS: ClassVar[tuple[str, ...]]
    """Those in which every side chooses before any choice is revealed."""
    GO_STEPS: ClassVar[tuple[str, ...]] = ()
    """Those that open one member's go, in a rule set that has goes."""
    INTERVIEW: ClassVar[type[Interview[Any]]]
    CHOICE_EDITOR: ClassVar[type[ChoiceEditor[Any]]] = ChoiceEditor
    SPLITTER: ClassVar[type[Splitter[Any, Any, Any]]] = Splitter
    REFEREE: ClassVar[type[Referee[Any, Any]]] = Referee
    RECOVERY: ClassVar[type[Recovery[Any]]] = Recovery
    CONDITIONS: ClassVar[Conditions] = Conditions()
    SIDE_STEPS: ClassVar[tuple[str, ...]] = ()
    """Those in which each member of a side has a part, which depends on the parts before it."""
    UNIT: ClassVar[str] = ""
    IS_ON_A_GRID: ClassVar[bool] = False
    BLOOD: ClassVar[str] = "blood"
    """What using blood costs, or raises."""

    def __init__(self, scenario: Scenario, seed: int = 0, number: int = 0) -> None:
        """Lay the fight out. Nothing happens until `begin`."""
        super().__init__(scenario)
        self.key = fight_key(seed, number)
        self._advice: dict[tuple[int, int], Advice] = {}
        self._events: list[Event] = []

    def begin(self) -> None:
        """Run up to the first ask."""
        self.MACHINE.begin(self.state)

    @property
    def turn(self) -> int:
        return int(self.state.scene.turn)

    @property
    def pending(self) -> Pending | None:
        """What must be settled next, or None when the fight is over."""
        scene = self.state.scene
        if scene.outcome != GOING_ON:
            return None
        side = None if scene.ask.side == NOBODY else self.names.sides[scene.ask.side]
        return Pending(self.STEP_NAMES[scene.ask.step], side, bool(scene.ask.by_dice))

    @property
    def occasion(self) -> str:
        """What is pending, by names. Within a turn, it is the same for an ask that has come round again."""
        ask, pending = self.state.scene.ask, self.pending
        if pending is None:
            return ""
        member = None if ask.member == NOBODY else self.names.members[ask.member]
        return repr((self.state.scene.phase, pending.step, pending.side, member, *self._at_stake()))

    def decision(self, explain: bool = True) -> Decision[BaseScene]:
        """What the asked side's policy is handed. Raises IllegalChoiceError if no choice is pending."""
        self._expect(by_dice=False)
        return self.decision_with(machine.random_key_for(self.state.scene, self.key), explain)

    def interview(self, asker: Asker, members: Collection[int] | None = None) -> Any:
        """Have someone make the pending choice, or just these members' parts of it."""
        return self.INTERVIEW(self.state.scene, self.names, self.sheets, asker, members).choice()

    def apply(self, advice: Advice) -> None:
        """Seal the asked side's choice, or refuse it with the rule that it breaks."""
        self._expect(by_dice=False)
        self._check(advice.choice)
        ask = self.state.scene.ask
        self.state.sealed[ask.side] = copied(advice.choice)
        self._advice[ask.side, ask.step] = advice
        self._advance()

    def roll(self) -> None:
        """Settle the pending roll with the fight's own dice."""
        self._expect(by_dice=True)
        self.MACHINE.throw(self.state, self.key)
        self._advance()

    def settle(self, throw: Any) -> None:
        """Settle the pending roll with a result that is known, as the rule set's own record."""
        self._expect(by_dice=True)
        self.state.throw = throw
        self._advance()

    def enter_dice(self, asker: Asker) -> None:
        """Settle the pending roll with real dice. Lots that only break ties stay the fight's own."""
        self._expect(by_dice=True)
        self.MACHINE.throw(self.state, self.key)
        self.INTERVIEW(self.state.scene, self.names, self.sheets, asker).dice(self.state.throw)
        self._advance()

    def take_events(self) -> list[Event]:
        """The events since the last call."""
        self._read_log()
        taken, self._events = self._events, []
        return taken

    def resume(self, *told: Event) -> None:
        """Go on after the Storyteller has changed the state."""
        self._events += told
        self._read_log()
        self.MACHINE.carry_on(self.state)
        self._read_log()

    def snapshot(self) -> dict[str, Any]:
        notes = {f"{side} {step}": advice.notes() for (side, step), advice in self._advice.items()}
        return super().snapshot() | {"advice": notes}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        super().restore(snapshot)
        for key, notes in snapshot["advice"].items():
            side, step = map(int, key.split())
            self._advice[side, step] = Advice.from_notes(None, notes)

    @property
    def editor(self) -> ChoiceEditor[BaseScene]:
        return self.CHOICE_EDITOR(self.decision())

    @property
    def referee(self) -> Referee[AnyState, MemberRecord]:
        return self.REFEREE(self.state, self.names, self.sheets, self.CONDITIONS, self._opening_step)

    @property
    def splitter(self) -> Splitter[AnyState, BaseScene, MemberRecord]:
        return self.SPLITTER(self.state, self.CONDITIONS, self._opening_step)

    def rollers(self) -> list[int]:
        """Whose roll is pending."""
        ask = self.state.scene.ask
        side = self.state.scene.sides[ask.side]
        return [ask.member] if ask.member != NOBODY else list(side.roster[: side.count])

    def opponents(self) -> list[int]:
        """The two between whom the pending roll will decide, if it is such a roll."""
        return []

    def stride(self, who: MemberId) -> float:
        """How far one action would move a member, in a fight that has positions."""
        return 0

    def branched(self) -> Self:
        """A copy to try things on."""
        fight = copy(self)
        fight.state, fight._advice, fight._events = copied(self.state), dict(self._advice), []
        return fight

    def standing(self, who: MemberId) -> str:
        """What a member has used or has left just now, in a rule set where a table must keep count."""
        return ""

    @property
    def phase_name(self) -> str:
        return ""

    def spared(self) -> dict[str, bool]:
        """Those who are down on a losing side and will live, each with whether it has been captured."""
        scene, lineup = self.state.scene, self.lineup()
        winners = [side for side, team in enumerate(lineup.teams) if team == scene.winner]
        orders = [each for side in winners for each in lineup.bound(side, self.directions[side])]
        return {
            name: any(each.order.take_alive and who in each.targets for each in orders)
            for who, name in enumerate(self.names.members)
            if machine.is_at_the_winners_mercy(scene, who) and not machine.is_as_good_as_dead(scene, who)
        }

    def lasting_wounds(self, who: MemberId, health: int) -> dict[str, int]:
        """By damage type. `health` is without boosts, whose extra boxes go, and the mildest wounds with them."""
        wounds, room = {}, health
        for kind, marked in reversed(self.view(who).wounds.items()):
            wounds[kind], room = min(marked, room), max(room - marked, 0)
        return wounds

    def carried_keys(self, who: MemberId, health: int) -> dict[str, Any]:
        """The keys of a member's sheet that the fight has changed, but for its place."""
        wounds = {kind: count for kind, count in self.lasting_wounds(who, health).items() if count}
        return self.referee.carried_over(who) | {"wounds": wounds}

    def expect_going_on(self) -> None:
        """Raise IllegalChoiceError if the fight is over."""
        if self.pending is None:
            raise IllegalChoiceError("The fight is over.")

    def expect_a_first_turn(self, side: SideId) -> None:
        """Raise if there is nothing to plan for this side."""
        if self.pending is None:
            raise AntagonistError("This fight is over before it starts: fewer than two teams can fight.")
        if not self.state.scene.sides[side].count:
            raise AntagonistError(f"Nobody on {self.names.sides[side]} is fighting in the first turn.")

    def event_for(self, entry: Entry) -> Event:
        """The event that a log entry stands for."""
        members = self.names.members
        match entry.kind:
            case machine.TURN_BEGINS:
                return events.TurnBegins(entry.turn)
            case machine.ARRIVES:
                return events.Arrives(entry.turn, members[entry.who])
            case machine.LEAVES:
                return events.Leaves(entry.turn, members[entry.who], STATUS_NAMES[entry.a])
            case machine.ENDS:
                return self._ending(entry)
        return self._own_event(entry)

    def advice_for(self, side: SideId, step: int) -> Advice:
        """A side's latest advice at a step, which has its reasons."""
        return self._advice.get((side, step), Advice(None))

    @abstractmethod
    def menace(self, who: MemberId, target: MemberId) -> Menace:
        """Roughly what one member could do to another, for splitting a fight into skirmishes."""

    def plan(self, side: SideId, decide: Decide, given: KnownFacts) -> dict[str, Any]:
        """Play one side's next decisions, and return this rule set's fields of a Plan."""
        raise AntagonistError(f"The {self.scenario.rules} rules have no plan to give. Run the fight instead.")

    @property
    def _opening_step(self) -> int:
        """That at which sides first choose in a turn."""
        return self.STEP_NAMES.index(self.SEALED_STEPS[0])

    def _at_stake(self) -> tuple[object, ...]:
        """What a pending choice is an answer to, where the same member can be asked about several things."""
        return ()

    @abstractmethod
    def _check(self, choice: Any) -> None:
        """Raise IllegalChoiceError unless the choice answers the pending ask."""

    @abstractmethod
    def _own_event(self, entry: Entry) -> Event: ...

    def decision_with(self, random_key: int, explain: bool) -> Decision[BaseScene]:
        """A decision on the present scene. Its view and its interview follow any scene that is put in it."""

        def moved_to(scene: BaseScene) -> "Fight[AnySheet, AnyState]":
            fight = copy(self)
            fight.state = replace(self.state, scene=scene)
            return fight

        return Decision(
            self.state.scene,
            self.names,
            random_key,
            lambda scene: moved_to(scene)._side_view(),
            lambda scene, asker: moved_to(scene).interview(asker),
            self._imagine,
            explain,
        )

    def _imagine(self, scene: BaseScene) -> tuple[Machine, BaseState]:
        """A copy of the state with nothing sealed, in which every side has yet to make the step's hidden choice."""
        sealed = [type(choice)() for choice in self.state.sealed]
        state = copied(replace(self.state, scene=scene, sealed=sealed, log=Log(kept=0)))
        if self.STEP_NAMES[scene.ask.step] in self.SEALED_STEPS:
            state.cursor = -1
            self.MACHINE.advance(state)
        return self.MACHINE, state

    def _side_view(self) -> View:
        scene, views = self.state.scene, {view.name: view for view in self.members()}
        enemies = tuple(
            name
            for name, member in zip(self.names.members, scene.members, strict=False)
            if member.body.status == FIGHTING and machine.are_enemies(scene, scene.ask.side, member.side)
        )
        return View(self.scenario.rules, self.turn, self.names.sides[scene.ask.side], views, enemies)

    def _advance(self) -> None:
        self.MACHINE.advance(self.state)
        self._read_log()

    def _read_log(self) -> None:
        log = self.state.log
        self._events += map(self.event_for, log.entries[: log.count])
        log.count = 0

    def _expect(self, by_dice: bool) -> None:
        self.expect_going_on()
        if bool(self.state.scene.ask.by_dice) != by_dice:
            raise IllegalChoiceError("A side must choose next." if by_dice else "Dice must be rolled next.")

    def _ending(self, entry: Entry) -> events.End:
        teams = self.scenario.teams()
        won = [side for side, team in zip(self.scenario.sides, teams, strict=True) if team == entry.who]
        winners = tuple(side.name for side in won)
        scene = self.state.scene
        lost = tuple(name for who, name in enumerate(self.names.members) if machine.is_as_good_as_dead(scene, who))
        winner = None if not won else won[0].name if len(won) == 1 else won[0].team
        outcome = OUTCOME_NAMES[entry.a]
        spared = self.spared()
        captured, left = (tuple(name for name in spared if spared[name] == is_taken) for is_taken in (True, False))
        return events.End(entry.turn, outcome, winner, winners, lost, self.members(), bool(entry.b), captured, left)


AnyFight = Fight[Any, BaseState]
"""A fight under any rules."""


@dataclass(frozen=True)
class RuleSet:
    name: str
    options: type[Options]
    sheet: type[Sheet]
    fight: type[Fight[Any, Any]]
    has_goals: bool = True
