"""What a Storyteller can set by hand in a mass combat."""

from dataclasses import dataclass

from planner.errors import AntagonistError
from planner.rules.machine import NOBODY
from planner.rules.mass import outcomes, rounds, state, strikes
from planner.rules.mass.state import Member, State
from planner.rules.referee import Gauge, Referee
from planner.rules.sheets import Sheet


@dataclass
class _Conditions:
    """Those that are not just a field of the member."""

    fight: State
    member: Member

    @property
    def stunned(self) -> int:
        return self.member.stunned_until - self.fight.scene.turn + 1

    @stunned.setter
    def stunned(self, turns: int) -> None:
        self.member.stunned_until = self.fight.scene.turn + turns - 1

    @property
    def held(self) -> int:
        return self.member.held_by != NOBODY

    @held.setter
    def held(self, is_held: int) -> None:
        if is_held and not self.held:
            raise AntagonistError("A hold needs a holder, so it can only be broken by hand. Stun the member instead.")
        if self.held and not is_held:
            outcomes.release(self.fight, self.fight.scene.members[self.member.held_by])

    @property
    def disarmed(self) -> int:
        return any(action.readiness == state.DROPPED for action in self.member.actions)

    @disarmed.setter
    def disarmed(self, is_disarmed: int) -> None:
        if is_disarmed and (weapon := strikes.weapon_in_hand(self.member)) != NOBODY:
            self.member.actions[weapon].readiness = state.DROPPED
        for action in () if is_disarmed else self.member.actions:
            action.readiness = state.READY if action.readiness == state.DROPPED else action.readiness


class MassReferee(Referee):
    scene: state.Scene
    has_order = True

    def gauges(self, who: int, sheet: Sheet) -> dict[str, Gauge]:
        member = self.scene.members[who]
        conditions = _Conditions(self.state, member)
        return super().gauges(who, sheet) | {
            "prone": Gauge(member, "prone", 1),
            "blind": Gauge(member, "blind", outcomes.ACTIONS_TO_SEE_AGAIN),
            "stunned": Gauge(conditions, "stunned"),
            "held": Gauge(conditions, "held", 1),
            "disarmed": Gauge(conditions, "disarmed", 1),
            "cover": Gauge(member, "cover"),
        }

    def put_out(self, who: int, status: int) -> None:
        outcomes.put_out(self.state, who, status)

    def place(self, who: int, x: float, y: float) -> None:
        if (round(x), round(y)) != (x, y):
            raise AntagonistError("Positions in mass combat are whole steps.")
        self.scene.members[who].x, self.scene.members[who].y = round(x), round(y)

    def reorder(self, who: int, goes_next: bool) -> None:
        self._hurry(who, goes_next)
        if self.scene.ask.step > state.PREPARE:
            rounds.sort_by_initiative(self.scene)
        if self.scene.ask.step >= state.ACT and state.BURST not in (self.scene.ask.step, self._step_to_resume()):
            self.state.cursor = 0

    def _step_to_resume(self) -> int:
        return int(self.state.resume) if self.scene.ask.step > state.ACT else state.ACT
