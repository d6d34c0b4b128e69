"""Everything about a table at one moment, and the step that led there. Both are plain data, and are never changed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

from planner.model.scenario import Scenario
from planner.model.sheets import Sheet

PERSON = "person"

Dice = Literal["rolled", "shared", "typed"]
"""The table rolls them all; or only the NPCs'; or none."""


class Entered(TypedDict):
    """What people gave for one choice or roll. It goes by names, so it can be given again after a change."""

    turn: int
    occasion: str
    is_sealed: bool
    roll: str
    """For dice, the question that said what to roll."""
    answers: list[list[Any]]
    """Each has a question's topic, its member, and the number or the option's name."""
    by_hand: list[str]
    """The NPCs whose parts the Storyteller chooses."""
    is_delegated: bool
    """Whether the table does the rest."""
    drafts: NotRequired[dict[str, Any]]
    """Answers that have been set on a side's form and not yet given, by their questions' keys."""
    passed: NotRequired[list[str]]
    """The members who have turned down what their side is offered."""


@dataclass(frozen=True)
class Position:
    fight: dict[str, Any]
    """A Fight's snapshot."""
    people: list[str]
    """The members that people run."""
    policies: dict[str, str]
    """By side, for the rest of its members."""
    dice: Dice = "rolled"
    shows_odds: bool = True
    pauses: bool = False
    """Whether the table waits after each NPC's move."""
    standing: dict[str, dict[str, str]] = field(default_factory=dict)
    """Members' standing answers, by step."""
    notes: dict[str, str] = field(default_factory=dict)
    shown: list[str] = field(default_factory=list)
    """The members whose sheets the players may see."""
    unseen: list[str] = field(default_factory=list)
    """The members who were taken out before they had arrived."""
    public: int = 0
    """The latest step after which no choice was sealed."""
    usual: dict[str, str] = field(default_factory=dict)
    """The option that was last taken at each question."""
    asked: list[str] = field(default_factory=list)
    """The round, and the questions that have been answered in it."""

    # What outlives a ruling or a veto.
    kept: list[Entered] = field(default_factory=list)
    """To be given again, when each is asked for."""
    vetoed: list[dict[str, Any]] = field(default_factory=list)
    """Moves that may not be made: a `member`'s part of a `choice` for a `roster`, at a `turn` and an `occasion`."""
    due: list[dict[str, Any]] = field(default_factory=list)
    """Rulings that a veto has gone back past. Each has its `moment`, its `command` and its `lines`."""

    # After a split.
    skirmishes: list[dict[str, Any]] = field(default_factory=list)
    """Where play goes on. Each has the `name` of its saved fight, and its members by side in `sides`."""
    whole: str | None = None
    """The saved fight that this is a skirmish of."""
    is_joined: bool = False

    # The choice that is being made.
    answers: list[int] = field(default_factory=list)
    """In format 1, those given so far. They are now `kept`."""
    fixed: list[dict[str, Any]] = field(default_factory=list)
    """Settled parts of it: each has `members`, and a `choice` that holds their parts."""
    committed: dict[str, dict[str, Any]] | None = None
    """Moves by side, made ahead of being asked for. None until the AI has committed to this step."""

    @property
    def is_set_aside(self) -> bool:
        """Whether play goes on in another saved fight."""
        return bool(self.skirmishes) or self.is_joined


def why_set_aside(position: Position) -> str:
    """The message for a fight whose play goes on in another."""
    if position.skirmishes:
        return "This fight has been split. Play its skirmishes and join them, or undo the split."
    return f"This skirmish has been joined back into {position.whole}. Go on there, or undo the join here."


def notes_on(sheets: Iterable[Sheet]) -> dict[str, str]:
    """The notes that these sheets begin with, by member."""
    return {sheet.name: sheet.note for sheet in sheets if sheet.note}


def shown_at_first(scenario: Scenario, people: Collection[str]) -> list[str]:
    """Unless its sheet says, a member is a player's character if a person runs it on the players' side."""
    return [
        sheet.name
        for side in scenario.sides
        for sheet in side.members
        if (side.players and sheet.name in people if sheet.public is None else sheet.public)
    ]


@dataclass(frozen=True)
class Line:
    type: str
    turn: int
    text: str
    for_players: str = ""
    reason: str = ""
    member: str | None = None
    links: list[list[str]] = field(default_factory=list)
    fiction: str = ""
    """An NPC's move, in words to read aloud."""


@dataclass(frozen=True)
class Step:
    number: int
    parent: "Step | None"
    position: Position
    lines: list[Line]
    move: dict[str, Any]
    """What was done: a `command`, a side's `choice`, or `dice`. The last two have what people `entered`.

    One that bears only on some members' answers says whom it is `for`.
    """
    is_undoable: bool
    """Whether it begins something that a person did, which undo takes back whole."""

    @property
    def turn(self) -> int:
        return int(self.position.fight["state"]["scene"]["turn"])

    @property
    def verb(self) -> str | None:
        """That of the command which it carried out, if any."""
        return self.move["command"]["do"] if "command" in self.move else None

    def timeline(self) -> list["Step"]:
        """From the first step to this one."""
        steps = [self]
        while steps[-1].parent:
            steps.append(steps[-1].parent)
        return steps[::-1]
