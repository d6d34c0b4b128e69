"""A fight in play: settling what needs no person, and recording each step."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from planner.rules.documents import from_document, to_document
from planner.rules.events import Decided, Event
from planner.rules.fight import Fight
from planner.rules.policy import Advice, Decision
from planner.rules.questions import Question
from planner.rules.rule_set import lay_out
from planner.rules.steering import Defaults, Fixed
from planner.sim.playing import Cast
from planner.table.asking import Replay, are_dice_typed, people_asked, question_at, run_by_hand
from planner.table.history import History
from planner.table.position import Line, Position, Step
from planner.table.studies import Studies


def lines_of(events: Iterable[Event]) -> list[Line]:
    return [
        Line(
            *(event.type, event.turn, str(event), event.for_players(), getattr(event, "reason", "")),
            getattr(event, "member", None) or getattr(event, "attacker", None),
            [list(link) for link in event.links()],
        )
        for event in events
        if not isinstance(event, Decided)
    ]


def afresh(position: Position) -> Position:
    """With no choice under way."""
    return replace(position, answers=[], fixed=[], spared={}, steered=None, committed=None)


class Play:
    """The live objects for one position of a history. It follows the steps that it records."""

    def __init__(self, history: History, step: Step, studies: Studies) -> None:
        self.history, self.position, self.studies = history, step.position, studies
        self.fight = self.copy_of_fight()
        self._parent, self._cast = step, Cast(history.scenario, step.position.policies, "")
        self._asked: tuple[Position, Question | None] | None = None
        self.is_undoable = False
        """Whether the next step recorded begins something that a person did."""

    def copy_of_fight(self) -> Fight[Any]:
        fight = lay_out(self.history.scenario, self.history.seed)
        fight.restore(self.position.fight)
        return fight

    @property
    def question(self) -> Question | None:
        # Finding it replays every answer so far, and it is wanted several times for each.
        if self._asked is None or self._asked[0] != self.position:
            self._asked = self.position, None if self._must_commit() else question_at(self.fight, self.position)
        return self._asked[1]

    @property
    def is_sealed(self) -> bool:
        """Whether the pending choice is a hidden one."""
        pending = self.fight.pending
        return pending is not None and pending.step in self.fight.SEALED_STEPS

    @property
    def is_between_goes(self) -> bool:
        pending = self.fight.pending
        return pending is not None and pending.step in (*self.fight.SEALED_STEPS, *self.fight.GO_STEPS)

    def decide(self, decision: Decision) -> Advice:
        return self._planned()[0].decide(decision)

    def game_plans(self) -> tuple[dict[str, str], bool]:
        """In words, for each side that has members run by the AI, and whether a study is under way."""
        if self.fight.pending is None:
            return {}, False
        cast, is_studying = self._planned()
        run = {view.side for view in self.fight.members() if view.name not in self.position.people}
        plans = summary.plans if (summary := cast.summary()) else {}
        return {side: plan for side, plan in plans.items() if side in run}, is_studying

    def _planned(self) -> tuple[Cast, bool]:
        study, is_studying = self.studies.of_step(self.history, self._parent)
        cast = self._cast.studied(study)
        cast.draw_plans(self.fight.key)
        return cast, is_studying

    def recast(self) -> None:
        self._cast = Cast(self.history.scenario, self.position.policies, "")

    def fixed(self) -> Fixed:
        return {
            self.fight.member_index(name): choice
            for part in self.position.fixed
            for choice in [self.choice_from(part["choice"])]
            for name in part["members"]
        }

    def choice_from(self, document: dict[str, Any]) -> Any:
        return from_document(type(self.fight.state.sealed[0]), document)

    def fix(self, members: Iterable[int], choice: Any) -> None:
        part = {"members": [self.fight.names.members[who] for who in members], "choice": to_document(choice)}
        self.position = replace(self.position, fixed=[*self.position.fixed, part], answers=[], steered=None)

    def record(self, move: dict[str, Any], lines: Iterable[Line] = ()) -> None:
        self.history.add(self.position, list(lines), move, self.is_undoable, self._parent)
        self._parent, self.position, self.is_undoable = self.history.head, self.history.head.position, False

    def record_fight(self, move: dict[str, Any], is_public: bool = True, lines: Iterable[Line] = ()) -> None:
        """After the fight itself has changed."""
        told, committed = [*lines, *lines_of(self.fight.take_events())], None if is_public else self.position.committed
        public = len(self.history.steps) if is_public else self.position.public
        self.position = replace(afresh(self.position), fight=self.fight.snapshot(), public=public, committed=committed)
        self.record(move, told)

    def take_a_step(self) -> None:
        """There must be no question."""
        pending = self.fight.pending
        assert pending is not None
        if pending.by_dice:
            self.roll(are_dice_typed(self.fight, self.position))
        elif self._must_commit():
            self._commit()
        elif people := people_asked(self.fight, self.position):
            replay = Replay(self.fight, self.position)
            self.fix(people, self.fight.interview(replay, run_by_hand(self.fight, self.position)))
            self.position = replace(self.position, usual=replay.usual, asked=replay.asked)
            self.apply(self.plan())
        else:
            self.apply((self.position.committed or {}).get(pending.side or "") or self.plan())

    def roll(self, is_typed: bool) -> None:
        step = self.fight.STEP_NAMES[self.fight.state.scene.ask.step]
        if is_typed:
            self.fight.enter_dice(Replay(self.fight, self.position))
        else:
            self.fight.roll()
        self.record_fight({"step": step, "dice": to_document(self.fight.state.throw), "typed": is_typed})

    def plan(self, fight: Fight[Any] | None = None) -> dict[str, Any]:
        """The asked side's move, around what is fixed. Another `fight` is one in which nothing is."""
        own, position = fight or self.fight, afresh(self.position) if fight else self.position
        steering, fixed, pending = own.steering, {} if fight else self.fixed(), own.pending
        assert pending is not None
        wants_orders = pending.step in own.GO_STEPS
        advice = steering.around(fixed, lambda decision: self.decide(replace(decision, wants_orders=wants_orders)))
        advice = steering.with_reasons(advice, {who: self._reason_for_fixed(who) for who in fixed})
        names = [own.names.members[who] for who in steering.choosers()]
        return {
            "step": pending.step,
            "side": pending.side,
            "npcs": [name for name in names if name not in position.people],
            "choice": to_document(advice.choice),
            "notes": advice.notes(),
            "fixed": position.fixed,
            "spared": position.spared,
            "plan": [list(link) for order in advice.orders or () for link in order.links()],
        }

    def apply(self, move: dict[str, Any]) -> None:
        asked = (self.fight.turn, move["step"])
        self.fight.apply(Advice.from_notes(self.choice_from(move["choice"]), move["notes"]))
        self.record_fight(move, is_public=not is_still_sealing(self.fight, asked))

    def _reason_for_fixed(self, who: int) -> str:
        name = self.fight.names.members[who]
        if name in self.position.people:
            return ""
        return "Its first choice was vetoed." if name in self.position.spared else "The Storyteller chose this."

    def _must_commit(self) -> bool:
        return self.is_sealed and self.position.committed is None and bool(people_asked(self.fight, self.position))

    def _commit(self) -> None:
        """Before people are asked, each side that only the AI runs makes its choice, on a copy of the fight."""
        fight, committed = self.copy_of_fight(), {}
        asked = (fight.turn, fight.pending and fight.pending.step)
        while is_still_sealing(fight, asked):
            if people_asked(fight, replace(afresh(self.position), steered=self.position.steered)):
                fight.apply(Advice(fight.interview(Defaults())))
            else:
                move = self.plan(fight)
                committed[move["side"]] = move
                fight.apply(Advice(self.choice_from(move["choice"])))
        self.position = replace(self.position, committed=committed)
        self.record({"commits": list(committed)})


def is_still_sealing(fight: Fight[Any], asked: tuple[int, object]) -> bool:
    """Whether a fight is still in this turn's step, and that is one whose choices are hidden."""
    pending = fight.pending
    return pending is not None and pending.step in fight.SEALED_STEPS and (fight.turn, pending.step) == asked
