"""Taking people's answers: one at a time, a member's whole part, on a side's form, or by pointing at the map."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from planner import words
from planner.core.policy import Advice
from planner.core.questions import Defaults, Question
from planner.errors import AntagonistError
from planner.rules.common.fight import AnyFight
from planner.table import asking, commands
from planner.table.asking import Asked, Fill, Replay
from planner.table.play import Play
from planner.table.pointing import Pointer
from planner.table.position import Entered

_NOT_ASKED = "There is no question to answer just now."


class AnswerError(AntagonistError):
    """An answer that cannot be taken. Its message is fit for a player to read."""


class Part(NamedTuple):
    """A member's row on a side's form."""

    member: str
    asked: list[Asked]

    @property
    def is_given(self) -> bool:
        return all(each.is_given for each in self.asked)


def has_a_form(play: Play) -> bool:
    """Whether the pending choice is one in which each member of a side has a part."""
    pending = play.fight.pending
    return bool(play.question and pending and (play.is_declaring or pending.step in play.fight.SIDE_STEPS))


def parts_of(play: Play) -> list[Part]:
    """The rows of the form. In a hidden choice, they are those of every side that people have yet to choose for."""
    if play.is_declaring:
        own = ((fight, who) for fight in _sealing(play) for who in asking.people_asked(fight, play.position))
        return [Part(fight.names.members[who], trail) for fight, who in own if (trail := play.trail(fight, who))]
    parts: list[Part] = []
    for each in asking.replayed(play.fight, play.position, fill=Defaults().ask).trail:
        member = each.question.member or each.question.options[each.answer].by or ""
        if each.question.member is None or not parts or parts[-1].member != member:
            parts.append(Part(member, []))
        parts[-1].asked.append(each)
    return parts


def question_for(play: Play, member: str | None) -> Question | None:
    """What a member's own player is asked. Of what its side is offered, that is only what the member could do."""
    if member is None or (question := play.question) is None:
        return play.question
    if play.is_declaring:
        fight, who = _place_of(play, member)
        return None if who is None else next((e.question for e in play.trail(fight, who) if not e.is_given), None)
    if play.fight.state.scene.ask.by_dice:
        return question if play.fight.member_index(member) in play.fight.rollers() else None
    if question.member is not None:
        return question if question.member == member else None
    own = tuple(each for each in question.options if each.by == member)
    return replace(question, options=own, high=len(own) - 1, default=0) if own else None


def awaited(play: Play) -> list[str]:
    """The members that people run, and for whom an answer could be given now."""
    if play.question and play.is_declaring:
        return [part.member for part in parts_of(play) if not part.is_given]
    return [name for name in play.position.people if question_for(play, name)]


def tag_of(play: Play) -> str:
    """Tells the present question from any other that the same answers could have led to."""
    question = play.question
    said = (play.fight.turn, play.fight.occasion, question and (question.text, [e.name for e in question.options]))
    return f"{zlib.crc32(repr(said).encode(errors='replace')):08x}"


def answer(play: Play, member: str | None, value: int) -> None:
    """Answer the first question, or a member's own."""
    if (question := question_for(play, member)) is None:
        raise AnswerError(_NOT_ASKED)
    if not question.low <= value <= question.high:
        raise AnswerError(f"The answer must be from {question.low} to {question.high}, not {value}.")
    if question.options and not play.is_declaring and play.question:
        value = play.question.options.index(question.options[value])
    fight, who = _place_of(play, question.member)
    _keep(play, fight, asking.replayed(fight, play.position, who, [value]).entered(is_finished=False))
    _record(play, {"answers": [value]}, [question.member] if who is not None else None)


def take_the_defaults(play: Play, members: Sequence[str]) -> None:
    """For the rest of the choice, or for these members' parts of a hidden one."""
    if play.question is None or play.question.default is None or (members and not play.is_declaring):
        raise AnswerError("There is no choice to take the defaults for just now.")
    if members and not set(members) & set(awaited(play)):
        raise AnswerError(_NOT_ASKED)
    if not play.is_declaring:
        _keep(play, play.fight, asking.replayed(play.fight, play.position, fill=Defaults().ask).entered())
    elif not members:
        members = [play.fight.names.members[who] for who in asking.people_asked(play.fight, play.position)]
    for member, (fight, who) in [(member, _place_of(play, member)) for member in members]:
        if who is not None:
            entry, trail = _entry(play, fight), play.trail(fight, who)
            own = [[each.question.topic, member, each.said] for each in trail]
            _keep(play, fight, entry | {"answers": [*(e for e in entry["answers"] if e[1] != member), *own]})
    _record(play, {"answers": []}, members or None)


def draft(play: Play, command: commands.Draft) -> None:
    """A part that had been given is open again."""
    asked = next((each for each in _on_the_form(play, command.member) if each.key == command.key), None)
    if asked is None or not asked.question.low <= command.value <= asked.question.high:
        raise AnswerError("That is not on the form just now.")
    _redraft(play, command.member, [asked._replace(answer=command.value)])
    _record(play, {"drafts": True}, [command.member] if play.is_declaring else None)


def point(play: Play, command: commands.Point) -> None:
    """On a form this sets drafts, and otherwise it answers."""
    members, is_drafted = [command.member, *command.others], has_a_form(play)
    done = [member for member in members if _point(play, command.model_copy(update={"member": member}), is_drafted)]
    if not done:
        deed = f"act on {command.target}" if command.target else "move"
        raise AnswerError(f"{words.listed(members)} cannot {deed} just now.")
    _record(play, {"drafts" if is_drafted else "points": True}, done if play.is_declaring else None)


def _point(play: Play, command: commands.Point, is_drafted: bool) -> bool:
    member, before = command.member, play.position
    if not (_on_the_form(play, member) if is_drafted else question_for(play, member)):
        return False
    fight, who = _place_of(play, member)
    if is_drafted:
        _reopen(play, member)
    pointer = Pointer(command, _trail(play, fight, who, Defaults().ask))
    trail = _trail(play, fight, who, pointer.answer)
    if not pointer.answers_used:
        play.position = before
    elif is_drafted:
        _redraft(play, member, trail)
    else:
        values = [each.answer for each in trail[: pointer.answers_used]]
        _keep(play, fight, asking.replayed(fight, play.position, who, values).entered(is_finished=False))
    return pointer.answers_used > 0


def turn_down(play: Play, member: str) -> None:
    """The offer stays open to the others."""
    if (question := question_for(play, member)) is None or question.member or question.free is None:
        raise AnswerError(f"Nothing is offered to {member} just now.")
    entry = _entry(play, play.fight)
    _keep(play, play.fight, entry | {"passed": [*entry.get("passed", ()), member]})
    _record(play, {"passes": member}, [member])


def _sealing(play: Play) -> Iterator[AnyFight]:
    """The fight, and then how it will stand for each later side in the same hidden step that has people."""
    fight, members = play.fight, play.fight.state.scene.members
    last = max((members[fight.member_index(name)].side for name in play.position.people), default=0)
    asked = (fight.turn, fight.state.scene.ask.step)
    while fight.pending and (fight.turn, fight.state.scene.ask.step) == asked:
        yield fight
        if fight.state.scene.ask.side >= last:
            return
        fight = fight.branched()
        fight.apply(Advice(fight.interview(Defaults(), ())))


def _place_of(play: Play, member: str | None) -> tuple[AnyFight, int | None]:
    """For a member who has a part in a hidden choice, the fight in which its side is asked, and its number."""
    if member is not None and play.is_declaring:
        who = play.fight.member_index(member)
        for fight in _sealing(play):
            if who in asking.people_asked(fight, play.position):
                return fight, who
    return play.fight, None


def _on_the_form(play: Play, member: str) -> list[Asked]:
    parts = parts_of(play) if has_a_form(play) else ()
    return [each for part in parts if part.member == member for each in part.asked]


def _trail(play: Play, fight: AnyFight, who: int | None, fill: Fill) -> list[Asked]:
    replay: Replay = asking.replayed(fight, play.position, who, fill=fill)
    return [each for each in replay.trail if not each.is_given]


def _reopen(play: Play, member: str) -> None:
    """What has been given goes back to being drafts. Spends depend on each other, so they all do."""
    fight, who = _place_of(play, member)
    entry = _entry(play, fight)
    trail = [each for part in parts_of(play) if who is None or part.member == member for each in part.asked]
    drafts = entry.get("drafts", {}) | {each.key: each.said for each in trail if each.is_given}
    others = [each for each in entry["answers"] if who is not None and each[1] != member]
    _keep(play, fight, entry | {"answers": others, "drafts": drafts})


def _redraft(play: Play, member: str, asked: Sequence[Asked]) -> None:
    _reopen(play, member)
    entry = _entry(play, fight := _place_of(play, member)[0])
    _keep(play, fight, entry | {"drafts": entry.get("drafts", {}) | {each.key: each.said for each in asked}})


def _entry(play: Play, fight: AnyFight) -> Entered:
    return asking.kept_for(fight, play.position) or asking.blank_entry(fight)


def _keep(play: Play, fight: AnyFight, entry: Entered) -> None:
    play.position = asking.with_entry(fight, play.position, entry)


def _record(play: Play, move: dict[str, Any], members: Sequence[str | None] | None) -> None:
    # The last answer goes into the step that it completes, so that no saved position is between the two.
    if play.question:
        play.record(move | ({"for": list(members)} if members else {}))
    else:
        play.take_a_step()
