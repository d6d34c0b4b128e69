"""Laying out what is asked so that it takes few taps: likely choices first, and the questions ahead merged in."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from planner.core.questions import NO, Option, Question
from planner.table import answering, asking
from planner.table.answering import Part
from planner.table.play import Play, afresh
from planner.table.position import Line
from planner.table.telling import lines_of

_MOST_LIKELY = 8
_MOST_THROWS = 2
MOST_BUTTONS = 3
"""A question on a form that has more options than this gets a menu."""
_OF_A_CHALLENGE = ("throw", "retest")


@dataclass(frozen=True)
class Path:
    """Answers to some questions in a row, and the tag of each question."""

    values: list[int] = field(default_factory=list)
    expects: list[str] = field(default_factory=list)

    def then(self, value: int, tag: str | None = None) -> "Path":
        """With one more answer."""
        return Path([*self.values, value], [*self.expects, *([tag] if tag else [])])


@dataclass(frozen=True)
class Pick:
    option: Option
    path: Path
    is_default: bool = False


@dataclass(frozen=True)
class Row:
    heading: str
    picks: list[Pick]


@dataclass(frozen=True)
class Prompt:
    question: Question
    step: str
    member: str | None = None
    """Whose player it is put to. None for the Storyteller."""
    parts: list[Part] = field(default_factory=list)
    """A side's form, in place of the rows."""
    rows: list[Row] = field(default_factory=list)
    folded: list[Pick] = field(default_factory=list)
    offers: list[Row] = field(default_factory=list)
    """What could be done first. Answering the question turns it all down."""
    lead: Path = Path()
    """The answers that do that."""
    ahead: list[str] = field(default_factory=list)
    """What would happen between now and the question."""


def prompt_for_storyteller(play: Play, on_phones: Collection[str]) -> Prompt | None:
    """It does not run ahead of a question that a player is being asked."""
    if (question := play.question) is None or play.fight.pending is None:
        return None
    if answering.has_a_form(play):
        return Prompt(question, play.fight.pending.step, parts=answering.parts_of(play))
    trial, offers, ahead = _Trial(play, on_phones), [], list[str]()
    while question.free is not None and question.topic != "retest" and not trial.is_for_a_phone:
        onward = trial.after(question.free)
        if onward.asked is None or not onward.asked.options:
            break
        offers.append(Row(question.text, [e for n, e in enumerate(_picks(trial, question)) if n != question.free]))
        ahead += [f"{question.options[question.free]}."] * (question.topic in ("assist", "maneuver"))
        ahead += [line.text.strip() for line in onward.lines[len(trial.lines) :] if line.type != "challenge"]
        trial, question = onward, onward.asked
    has_throws = question.topic in _OF_A_CHALLENGE and play.position.dice != "rolled"
    rows, folded = (_by_heading(_throws(trial, question)), []) if has_throws else _laid_out(trial, question)
    step = trial.fight.STEP_NAMES[trial.fight.state.scene.ask.step]
    return Prompt(question, step, None, [], rows, folded, offers, trial.path, ahead)


def prompt_for_player(play: Play, member: str) -> Prompt | None:
    """With nothing from another's sheet."""
    if (pending := play.fight.pending) is None or play.question is None:
        return None
    if play.is_declaring:
        own = [each for part in answering.parts_of(play) if part.member == member for each in part.asked]
        own = [each._replace(question=_for_players(each.question)) for each in own]
        return Prompt(own[0].question, pending.step, member, [Part(member, own)]) if own else None
    if (question := answering.question_for(play, member)) is None:
        return None
    rows, folded = _laid_out(_Trial(play, (), member), question := _for_players(question))
    return Prompt(question, pending.step, member, [], rows, folded)


def likely(question: Question) -> list[int]:
    """The places of the options that are shown at first. The default is among them."""
    places = [n for n, each in enumerate(question.options) if not each.is_unlikely or n == question.default]
    if len(places) <= _MOST_LIKELY + 1:
        return places or list(range(min(len(question.options), _MOST_LIKELY)))
    return sorted(sorted(places, key=lambda place: place != question.default)[:_MOST_LIKELY])


def _for_players(question: Question) -> Question:
    options = (
        each if each.for_players is None else replace(each, detail=each.for_players) for each in question.options
    )
    return replace(question, options=tuple(options), pools="")


class _Trial(Play):
    """The fight some answers ahead, within one attack. It records nothing, and no die is rolled in it."""

    def __init__(self, play: Play, on_phones: Collection[str], member: str | None = None) -> None:
        vars(self).update(vars(play))
        self.on_phones, self.member = on_phones, member
        self.path, self.lines, self.asked = Path(), list[Line](), play.question

    @property
    def is_for_a_phone(self) -> bool:
        return any(answering.question_for(self, name) for name in self.on_phones)

    def then(self, value: int) -> Path:
        """The answers that lead here, and one more."""
        return self.path.then(value, None if self.member else answering.tag_of(self))

    def after(self, value: int) -> "_Trial":
        """Its `asked` is None if the attack is settled first, or a die must be rolled."""
        onward = _Trial(self, self.on_phones)
        onward.fight, onward.path, onward.lines = self.fight.branched(), self.then(value), list(self.lines)
        if not self.lines and not self.path.values:
            onward.reset_agents()
        answering.answer(onward, None, value)
        while (pending := onward.fight.pending) and not onward.is_between_goes:
            if any(line.type == "result" for line in onward.lines):
                break
            if onward.question:
                onward.asked = None if onward.is_for_a_phone else onward.question
                return onward
            if pending.by_dice:
                break
            onward.take_a_step()
        onward.asked = None
        return onward

    def record(self, move: dict[str, Any], lines: Iterable[Line] = ()) -> None:
        self._asked = None

    def record_fight(self, move: dict[str, Any], is_public: bool = True, lines: Iterable[Line] = ()) -> None:
        self.lines += lines_of(self.fight.take_events())
        self.position, self._asked = afresh(self.position), None


def _picks(trial: _Trial, question: Question) -> list[Pick]:
    return [Pick(each, trial.then(n), n == question.default) for n, each in enumerate(question.options)]


def _laid_out(trial: _Trial, question: Question) -> tuple[list[Row], list[Pick]]:
    """The default action's targets come first, so that an attack is one tap."""
    picks, shown, rows, folded = _picks(trial, question), likely(question), list[Row](), list[Pick]()
    usual = picks[question.default] if picks and question.default is not None else None
    is_followed = usual and question.member and not trial.path.values
    following = asking.question_at(trial.fight, trial.position, usual.path.values) if usual and is_followed else None
    if usual and following and following.topic == "target" and following.member == question.member:
        following = _for_players(following) if trial.member else following
        aims = [Pick(e, Path([*usual.path.values, n]), n == following.default) for n, e in enumerate(following.options)]
        first = likely(following)
        rows.append(Row(f"{usual.option} on:", [aims[place] for place in first]))
        folded += [
            replace(each, option=replace(each.option, name=f"{usual.option.name}: {each.option.name}"))
            for place, each in enumerate(aims)
            if place not in first
        ]
        shown = [place for place in shown if place != question.default]
    rows += [Row("", [picks[place] for place in shown])] * bool(shown)
    return rows, folded + [each for place, each in enumerate(picks) if place not in (*shown, question.default)]


def _throws(
    trial: _Trial, question: Question, began: _Trial | None = None, count: int = 0
) -> Iterator[tuple[str, Pick]]:
    """Each way that a challenge can go, under what has happened in it by then."""
    began, count = began or trial, count + (question.topic == "throw")
    heading = " ".join(line.text.strip() for line in trial.lines[len(began.lines) :])
    for value, pick in enumerate(_picks(trial, question)):
        onward = trial.after(value) if count < _MOST_THROWS else None
        if not (onward and onward.asked and onward.asked.topic in _OF_A_CHALLENGE):
            yield heading and f"{heading} Then:", replace(pick, is_default=pick.is_default and trial is began)
            continue
        for inner, each in _throws(onward, onward.asked, began, count):
            # To stop at this throw is no further step, so it stands beside the others.
            stops = onward.asked.topic == "retest" and len(each.path.values) == len(onward.path.values) + 1
            stops &= each.option.name == NO.name
            yield (
                (heading, replace(each, option=replace(pick.option, detail="(no retest)"))) if stops else (inner, each)
            )


def _by_heading(picks: Iterable[tuple[str, Pick]]) -> list[Row]:
    rows = {"": Row("", [])}
    for heading, pick in picks:
        rows.setdefault(heading, Row(heading, [])).picks.append(pick)
    return [row for row in rows.values() if row.picks]
