"""What is typed at the table, read as its commands."""

import re
from collections.abc import Sequence

from pydantic import ValidationError

from planner.core.questions import Question
from planner.direction.orders import EXAMPLES
from planner.errors import AntagonistError
from planner.table import commands
from planner.table.play import Play

_ANSWERING = "Answer with a number or the start of an option. Enter takes the one in [ ]."
FIRST_HELP = f'{_ANSWERING}\nType "help" for hints, undo, overruling and the rest.'
HELP = f"""{_ANSWERING} At any time you can type:
  status, odds, why, hint          everyone's health; the odds; the NPCs' reasons; what the AI would do
  map, graph                       where everyone stands; who acts on whom in this round
  same, auto                       take the defaults for the rest of this choice; let the AI choose, or roll
  more                             list the unlikely options too
  standing NAME retest never       a standing answer, for a member or "all"; "standing" lists them
  settle, settle turn              play out the rest of the fight, or of the turn, with nobody asked
  undo, redo
  veto NAME, change NAME           have an NPC's latest move planned again, or make it yourself
  wound NAME 2 lethal 1 bashing    set a member's wounds ("wound NAME none" clears them)
  set NAME willpower 3             set a store or a condition, which "set NAME" lists; "set NAME down" sets a status
  note NAME: on fire               note what the rules here do not model; "note TEXT" only logs it
  place NAME 4 -2                  move a member; "first NAME" and "last NAME" reorder this turn
  add thug x4 to SIDE              bring in members from a stat block; "remove NAME" takes one out
  seat NAME person                 who runs a side or a member: person, or a policy
  temper NAME cautious             the temperament of a side or a member; also "morale SIDE shaky" and "leader NAME"
  order SIDE: never kill NAME      give an order; "orders" lists them, and "cancel SIDE 1" takes one back, or all
  dice typed, shared or rolled     you roll for everyone, for your own members, or not at all
  odds on or off, pause on or off  show the odds each turn; wait after each NPC's move
  show, show off                   let the players watch this fight; "show NAME" and "hide NAME" are for a sheet
  split 8, open 2, join            go on in skirmishes of that size; sit at one of them; bring them back together
  finish [SIDE]                    end the fight, as a stalemate or as a win
  log FILE, survivors FILE         write a Markdown log, or the survivors as a scenario
  quit                             the fight is saved, and "antagonist play --resume last" goes on"""

_NUMBER = r"(-?\d{1,6}(?:\.\d{1,3})?)"
_PLAIN: dict[str, commands.Command] = {
    "undo": commands.Undo(),
    "back": commands.Undo(),
    "redo": commands.Redo(),
    "same": commands.Usual(),
    "auto": commands.Delegate(),
    "dice typed": commands.Arrange(dice="typed"),
    "dice rolled": commands.Arrange(dice="rolled"),
    "dice shared": commands.Arrange(dice="shared"),
    "odds on": commands.Arrange(shows_odds=True),
    "odds off": commands.Arrange(shows_odds=False),
    "pause on": commands.Arrange(pauses=True),
    "pause off": commands.Arrange(pauses=False),
    "settle": commands.Settle(),
    "settle fight": commands.Settle(),
    "settle turn": commands.Settle(until="turn"),
    "finish": commands.Finish(),
    "join": commands.Join(),
}
_USAGES = {
    "wound": '"wound NAME 2 lethal 1 bashing", or "wound NAME none"',
    "set": '"set NAME willpower 3", or "set NAME down"',
    "place": '"place NAME X Y"',
    "split": '"split 8", with the most members that a skirmish may have',
    "add": '"add BLOCK to SIDE", or "add BLOCK x3 to SIDE"',
    "seat": '"seat NAME person", or "seat NAME solver"',
    "temper": '"temper NAME cautious", for a side or a member',
    "morale": '"morale SIDE steady", or shaky, fanatical or none',
    "leader": '"leader NAME"',
    "standing": '"standing NAME KIND ANSWER", as "standing" lists them',
    "order": f'"order SIDE: ORDER", with an order such as {EXAMPLES}',
    "cancel": '"cancel SIDE 1", or "cancel SIDE all"',
}


def read_command(line: str, play: Play, numbers: Sequence[int]) -> commands.Command:
    """Anything that is not a command is an answer. `numbers` has each option's."""
    verb, _, rest = line.partition(" ")
    if (plain := " ".join(line.casefold().split())) in _PLAIN:
        return _PLAIN[plain]
    try:
        command = _read_ruling(verb.casefold(), rest.strip(), play) if rest.strip() else None
    except ValidationError:
        raise AntagonistError("That is too long.") from None
    if command is None and verb.casefold() in _USAGES:
        raise AntagonistError(f"Write {_USAGES[verb.casefold()]}.")
    return command or _read_answer(line, play.question, numbers)


def _read_ruling(verb: str, rest: str, play: Play) -> commands.Command | None:
    def parts(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, rest, re.IGNORECASE)

    match verb:
        case "veto" | "change":
            return commands.Veto(member=rest, by_hand=verb == "change")
        case "first" | "last":
            return commands.Overrule(member=rest, goes="next" if verb == "first" else "last")
        case "remove":
            return commands.Overrule(member=rest, status="fled")
        case "show" | "hide":
            return commands.Overrule(member=rest, public=verb == "show")
        case "split" if parts(r"\d{1,4}"):
            return commands.Split(size=int(rest))
        case "finish":
            return commands.Finish(winner=rest)
        case "note":
            name, colon, note = rest.partition(":")
            is_member = colon and name.strip().casefold() in map(str.casefold, play.fight.names.members)
            return commands.Overrule(member=name, note=note) if is_member else commands.Note(text=rest)
        case "wound" if found := parts(r"(.+?)(?:\snone|((?:[\s,]+\d{1,4}\s+[^\W\d]+)+))"):
            cleared = dict.fromkeys(play.fight.MARKS, 0)
            counts = {kind: int(count) for count, kind in re.findall(r"(\d+)\s+([^\W\d]+)", found[2] or "")}
            return commands.Overrule(member=found[1], wounds=counts or cleared)
        case "set" if found := parts(r"(.+)\s(fighting|down|dead|fled)"):
            return commands.Overrule(member=found[1], status=found[2])
        case "set" if found := parts(r"(.+\s\S+)\s+(\d{1,6})"):
            member, gauge = _member_and_rest(found[1], play)
            return commands.Overrule(member=member, gauges={gauge: int(found[2])})
        case "place" if found := parts(rf"(.+?)\s+{_NUMBER}[\s,]+{_NUMBER}"):
            return commands.Overrule(member=found[1], x=float(found[2]), y=float(found[3]))
        case "add" if found := parts(r"(.+)\sto\s([^}]+)"):
            return commands.Add(what=found[1], side=found[2])
        case "temper" if found := parts(r"(.+)\s(\S+)"):
            if _is_side(found[1], play):
                return commands.Direct(side=found[1], temperament=found[2])
            return commands.Overrule(member=found[1], temperament=found[2])
        case "morale" | "cancel" if found := parts(r"(.+)\s(\S+)"):
            return commands.Direct.model_validate({"side": found[1], verb: found[2]})
        case "standing" if found := parts(rf"(.+?)\s+({'|'.join(play.fight.INTERVIEW.STANDING)})\s+(\S+)"):
            whom = None if found[1].casefold() == "all" else found[1]
            return commands.Standing(member=whom, answers={found[2]: found[3]})
        case "leader":
            return commands.Direct(side=play.fight.view(play.fight.member_index(rest)).side, leader=rest)
        case "order":
            return _read_order(rest, play)
        case "seat" if found := parts(r"(.+)\s(\S+)"):
            return (
                commands.Arrange(sides={found[1]: found[2]})
                if _is_side(found[1], play)
                else commands.Overrule(member=found[1], run_by=found[2])
            )
    return None


def _member_and_rest(said: str, play: Play) -> tuple[str, str]:
    """Both can have several words, as in "Thug 1 fears Lady Ysolde"."""
    said, names = " ".join(said.split()), sorted(play.fight.names.members, key=len, reverse=True)
    name = next((each for each in names if said.casefold().startswith(f"{each.casefold()} ")), said.rpartition(" ")[0])
    return name, said[len(name) + 1 :]


def _is_side(name: str, play: Play) -> bool:
    return name.strip().casefold() in map(str.casefold, play.fight.names.sides)


def _read_order(said: str, play: Play) -> commands.Command | None:
    """The side can be left out if the AI runs members of only one."""
    side, _, order = said.partition(":")
    if _is_side(side, play) and order.strip():
        return commands.Direct(side=side, order=order)
    sides = {view.side for view in play.fight.members() if view.name not in play.position.people}
    return commands.Direct(side=sides.pop(), order=said) if len(sides) == 1 else None


def _read_answer(line: str, question: Question | None, numbers: Sequence[int]) -> commands.Command:
    if question is None:
        if line:
            raise AntagonistError('Press Enter to go on, or type "help".')
        return commands.Next()
    if not line and question.default is not None:
        return commands.Answer(values=[question.default])
    legal = numbers or range(question.low, question.high + 1)
    if re.fullmatch(r"-?[0-9]{1,6}", line) and int(line) in legal:
        return commands.Answer(values=[question.low + legal.index(int(line))])
    labels, wanted = [str(option).casefold() for option in question.options], line.casefold()
    exact = [place for place, option in enumerate(question.options) if option.name.casefold() == wanted]
    starting = [place for place, label in enumerate(labels) if label.startswith(wanted)]
    holding = [place for place, label in enumerate(labels) if wanted in label]
    if len(matches := exact or starting or holding) == 1 and not line.isdigit():
        return commands.Answer(values=matches)
    is_a_run = max(legal) - min(legal) + 1 == len(legal)
    which = f"a number from {min(legal)} to {max(legal)}" if is_a_run else "one of the numbers that are listed"
    raise AntagonistError(f'Type {which}, or "help".')
