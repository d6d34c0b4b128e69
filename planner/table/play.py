"""A fight in play: settling what needs no person, and recording each step."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from planner.core.policy import Advice, Decision
from planner.core.questions import Defaults, Question
from planner.core.records import from_document, to_document
from planner.core.state import BaseScene, MemberId
from planner.rules.common.fight import AnyFight
from planner.rules.common.table.choices import Fixed
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents
from planner.table import asking
from planner.table.asking import Asked, Replay
from planner.table.history import History
from planner.table.position import Entered, Line, Position, Step
from planner.table.studies import Studies
from planner.table.telling import lines_told


def afresh(position: Position) -> Position:
    """With no choice under way."""
    return replace(position, fixed=[], committed=None)


def latest_of(entries: Iterable[Entered]) -> list[Entered]:
    """A ruling has a sealed choice made again, and only what was given last for it counts."""
    keyed = ((each["is_sealed"] and (each["turn"], each["occasion"]), each) for each in entries)
    return list({key or place: each for place, (key, each) in enumerate(keyed)}.values())


class Play:
    """The live objects for one position of a history. It follows the steps that it records."""

    def __init__(self, history: History, step: Step, studies: Studies) -> None:
        self.history, self.position, self.studies = history, step.position, studies
        self.fight = self.copy_of_fight()
        self.step, self._agents = step, Agents(history.scenario, step.position.policies, "")
        self._asked: tuple[Position, Question | None] | None = None
        self._trails: dict[str, list[Asked]] = {}
        if self.position.answers:
            self.position = asking.with_entry(
                self.fight, self.position, asking.entered_so_far(self.fight, self.position)
            )
        self.is_undoable = False
        """Whether the next step recorded begins something that a person did."""

    def copy_of_fight(self) -> AnyFight:
        """A new Fight at this position, to try things on."""
        fight = lay_out(self.history.scenario, self.history.seed)
        fight.restore(self.position.fight)
        return fight

    @property
    def question(self) -> Question | None:
        # Finding it replays every answer so far, and it is wanted several times for each.
        if self._asked is None or self._asked[0] != self.position:
            self._asked = self.position, self._first_question()
        return self._asked[1]

    def _first_question(self) -> Question | None:
        fight, position = self.fight, self.position
        if position.is_set_aside or self._must_commit() or asking.is_delegated(fight, position):
            return None
        if not self.is_declaring:
            return asking.question_at(fight, position)
        trails = (self.trail(fight, who) for who in asking.people_asked(fight, position))
        return next((each.question for trail in trails for each in trail if not each.is_given), None)

    def trail(self, fight: AnyFight, who: MemberId) -> list[Asked]:
        """A member's part of a hidden choice: the answers that it has given, and then those that stand to be taken."""
        name, entry = fight.names.members[who], asking.kept_for(fight, self.position) or asking.blank_entry(fight)
        answers = [each for each in entry["answers"] if each[1] == name]
        drafts = [each for each in entry.get("drafts", {}).items() if f" {name} " in each[0]]
        # One member's answer leaves the others' trails as they were, and a large side's are slow to find.
        key = repr((name, answers, drafts, self.position.standing.get(name), name in self.position.people))
        if key not in self._trails:
            self._trails[key] = asking.replayed(fight, self.position, who, fill=Defaults().ask).trail
        return self._trails[key]

    @property
    def is_sealed(self) -> bool:
        """Whether the pending choice is a hidden one."""
        pending = self.fight.pending
        return pending is not None and pending.step in self.fight.SEALED_STEPS

    @property
    def is_declaring(self) -> bool:
        """Whether the pending choice is a hidden one whose members' parts do not depend on each other."""
        return asking.is_declaring(self.fight)

    @property
    def is_answered_in_part(self) -> bool:
        """Whether people have given something toward the pending choice or roll."""
        return asking.kept_for(self.fight, self.position) is not None

    @property
    def is_between_goes(self) -> bool:
        pending = self.fight.pending
        return pending is not None and pending.step in (*self.fight.SEALED_STEPS, *self.fight.GO_STEPS)

    def decide(self, decision: Decision[BaseScene]) -> Advice:
        """Have the asked side's policy decide, by the latest game plans."""
        return self._planned()[0].decide(decision)

    def game_plans(self) -> tuple[dict[str, str], bool]:
        """In words, for each side that has members run by the AI, and whether a study is under way."""
        if self.fight.pending is None or self.position.is_set_aside:
            return {}, False
        agents, is_studying = self._planned()
        run = {view.side for view in self.fight.members() if view.name not in self.position.people}
        plans = summary.plans if (summary := agents.summary()) else {}
        return {side: plan for side, plan in plans.items() if side in run}, is_studying

    def _planned(self) -> tuple[Agents, bool]:
        study, is_studying = self.studies.of_step(self.history, self.step)
        agents = self._agents.studied(study)
        agents.draw_plans(self.fight.key)
        return agents, is_studying

    def reset_agents(self, policies: Mapping[str, str] | None = None) -> None:
        """Start the policies afresh, or others in their place, so that none goes on with a plan that has lapsed."""
        self._agents = Agents(self.history.scenario, policies or self.position.policies, "")

    def fixed(self) -> Fixed:
        """The parts of the pending choice that are settled already."""
        return {
            self.fight.member_index(name): choice
            for part in self.position.fixed
            for choice in [self.choice_from(part["choice"])]
            for name in part["members"]
        }

    def choice_from(self, document: dict[str, Any]) -> Any:
        """A side's choice, from the plain data that a step holds."""
        return from_document(type(self.fight.state.sealed[0]), document)

    def fix(self, members: Iterable[int], choice: Any) -> None:
        """Settle these members' parts of the pending choice."""
        part = {"members": [self.fight.names.members[who] for who in members], "choice": to_document(choice)}
        self.position = replace(self.position, fixed=[*self.position.fixed, part])

    def record(self, move: dict[str, Any], lines: Iterable[Line] = ()) -> None:
        """Add a step in which the fight itself has not changed."""
        self.history.add(self.position, list(lines), move, self.is_undoable, self.step)
        self.step, self.position, self.is_undoable = self.history.head, self.history.head.position, False

    def record_fight(self, move: dict[str, Any], is_public: bool = True, lines: Iterable[Line] = ()) -> None:
        """After the fight itself has changed."""
        told = [*lines, *lines_told(self.fight, self.history, self.step, self.position)]
        committed, self._trails = (None, {}) if is_public else (self.position.committed, self._trails)
        public = len(self.history.steps) if is_public else self.position.public
        self.position = replace(afresh(self.position), fight=self.fight.snapshot(), public=public, committed=committed)
        self.record(move, told)

    def keep_answers(self) -> None:
        """Before the present choice is made again, and with it any that were sealed ahead of it."""
        fight, step, entries = self.fight, self.step, list[Entered]()
        while self.is_sealed and step.parent and step.number != self.position.public:
            entries[:0], step = filter(None, [step.move.get("entered")]), step.parent
        if (present := asking.entered_so_far(fight, self.position))["answers"] or asking.kept_for(fight, self.position):
            entries.append(present)
        self._use_up_what_is_kept()
        self.position = replace(afresh(self.position), kept=latest_of([*entries, *self.position.kept]))

    def take_a_step(self) -> None:
        """There must be no question."""
        fight, position, pending = self.fight, self.position, self.fight.pending
        assert pending is not None
        if self._must_commit():
            self._commit()
        elif asking.is_delegated(fight, position):
            self.delegate()
        elif asking.are_dice_typed(fight, position):
            replay = Replay(fight, position)
            self._roll(lambda: fight.enter_dice(replay), replay.entered)
        elif pending.by_dice:
            self._roll(fight.roll, lambda: None)
        elif people := asking.people_asked(fight, position):
            replay = Replay(fight, position)
            self.fix(people, fight.interview(replay, asking.run_by_hand(fight, position)))
            self.position = replace(self.position, usual=replay.usual, asked=replay.asked)
            self.apply(self.plan() | ({"entered": replay.entered()} if replay.trail else {}))
        else:
            self.apply((position.committed or {}).get(pending.side or "") or self.plan())

    def delegate(self) -> None:
        """Have the table roll, or the AI choose for all whose parts have not been given."""
        parts, entry = asking.others_parts(self.fight, self.position)
        entry = entry | {"is_delegated": True}
        if self.fight.state.scene.ask.by_dice:
            self._roll(self.fight.roll, lambda: entry)
            return
        if parts:
            self.fix(parts, next(iter(parts.values())))
        self.apply(self.plan() | {"entered": entry})

    def plan(self, fight: AnyFight | None = None) -> dict[str, Any]:
        """The asked side's move, around what is fixed and what is vetoed. Another `fight` is one with nothing fixed."""
        own, fixed = fight or self.fight, {} if fight else dict(self.fixed())
        editor, pending, kept = own.editor, own.pending, asking.kept_for(own, self.position)
        assert pending is not None
        names, wants_orders = own.names.members, pending.step in own.GO_STEPS
        reasons = {who: "The Storyteller chose this." * bool(kept and names[who] in kept["by_hand"]) for who in fixed}
        vetoed = {
            who: moves for who in editor.choosers() if (moves := self.vetoed_moves(own, who)) and who not in fixed
        }
        while True:
            advice = editor.around(fixed, lambda decision: self.decide(replace(decision, wants_orders=wants_orders)))
            repeats = (
                who
                for who, moves in vetoed.items()
                if editor.move_of(advice.choice, who) in [editor.move_of(each, who) for each in moves]
            )
            if (who := next(repeats, None)) is None:
                break
            fixed[who] = editor.next_best(who, vetoed.pop(who), self.decide) or advice.choice
            reasons[who] = "Its first choice was vetoed, and this is the next best."
            self.reset_agents()
        advice = editor.with_reasons(advice, reasons)
        return {
            "step": pending.step,
            "side": pending.side,
            "npcs": [names[who] for who in editor.choosers() if names[who] not in self.position.people],
            "choice": to_document(advice.choice),
            "notes": advice.notes(),
            "plan": [list(link) for order in advice.orders or () for link in order.links()],
        }

    def vetoed_moves(self, fight: AnyFight, who: MemberId) -> list[Any]:
        """Choices that hold the moves that a member may not make in the pending one."""
        own = (each for each in self.position.vetoed if each["member"] == fight.names.members[who])
        now = (each for each in own if asking.is_for_now(each, fight))
        return [self.choice_from(each["choice"]) for each in now if each["roster"] == fight.editor.roster]

    def apply(self, move: dict[str, Any]) -> None:
        """Make a side's move, as `plan` gives one, and record it."""
        asked = (self.fight.turn, move["step"])
        self._use_up_what_is_kept()
        self.fight.apply(Advice.from_notes(self.choice_from(move["choice"]), move["notes"]))
        is_hidden = is_still_sealing(self.fight, asked)
        side = [view.name for view in self.fight.members() if view.side == move["side"]] if is_hidden else None
        self.record_fight(move | ({"for": side} if side else {}), is_public=not is_hidden)

    def _roll(self, settle: Callable[[], None], entered: Callable[[], Entered | None]) -> None:
        step = self.fight.STEP_NAMES[self.fight.state.scene.ask.step]
        self._use_up_what_is_kept()
        settle()
        move = {"step": step, "dice": to_document(self.fight.state.throw)}
        self.record_fight(move | ({"entered": entry} if (entry := entered()) and entry["roll"] else {}))

    def _use_up_what_is_kept(self) -> None:
        used = asking.kept_for(self.fight, self.position)
        self.position = replace(self.position, kept=[each for each in self.position.kept if each is not used])

    def _must_commit(self) -> bool:
        return (
            self.is_sealed and self.position.committed is None and bool(asking.people_asked(self.fight, self.position))
        )

    def _commit(self) -> None:
        """Before people are asked, each side that only the AI runs makes its choice, on a copy of the fight."""
        fight, committed = self.copy_of_fight(), {}
        asked = (fight.turn, fight.pending and fight.pending.step)
        while is_still_sealing(fight, asked):
            if asking.people_asked(fight, afresh(self.position)):
                fight.apply(Advice(fight.interview(Defaults())))
            else:
                move = self.plan(fight)
                committed[move["side"]] = move
                fight.apply(Advice(self.choice_from(move["choice"])))
        self.position = replace(self.position, committed=committed)
        self.record({"commits": list(committed)})


def is_still_sealing(fight: AnyFight, asked: tuple[int, object]) -> bool:
    """Whether a fight is still in this turn's step, and that is one whose choices are hidden."""
    pending = fight.pending
    return pending is not None and pending.step in fight.SEALED_STEPS and (fight.turn, pending.step) == asked
