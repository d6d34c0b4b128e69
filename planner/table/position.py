"""Everything about a table at one moment, and the step that led there. Both are plain data, and are never changed."""

from dataclasses import dataclass, field
from typing import Any, Literal

PERSON = "person"

Dice = Literal["rolled", "shared", "typed"]
"""The table rolls them all; or only the NPCs'; or none."""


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
    notes: dict[str, str] = field(default_factory=dict)
    public: int = 0
    """The latest step after which no choice was sealed."""
    usual: dict[str, str] = field(default_factory=dict)
    """The option that was last taken at each question."""
    asked: list[str] = field(default_factory=list)
    """The round, and the questions that have been answered in it."""

    # The choice that is being made.
    answers: list[int] = field(default_factory=list)
    fixed: list[dict[str, Any]] = field(default_factory=list)
    """Settled parts of it: each has `members`, and a `choice` that holds their parts."""
    spared: dict[str, list[int]] = field(default_factory=dict)
    """The enemies that vetoes have taken from each NPC."""
    steered: str | None = None
    """An NPC whose part the Storyteller is choosing."""
    committed: dict[str, dict[str, Any]] | None = None
    """Moves by side, made ahead of being asked for. None until the AI has committed to this step."""


@dataclass(frozen=True)
class Line:
    type: str
    turn: int
    text: str
    for_players: str = ""
    reason: str = ""
    member: str | None = None
    links: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True)
class Step:
    number: int
    parent: "Step | None"
    position: Position
    lines: list[Line]
    move: dict[str, Any]
    """What was done: a `command`, a side's `choice`, or `dice`."""
    is_undoable: bool
    """Whether it begins something that a person did, which undo takes back whole."""

    @property
    def turn(self) -> int:
        return int(self.position.fight["state"]["scene"]["turn"])

    def timeline(self) -> list["Step"]:
        """From the first step to this one."""
        steps = [self]
        while steps[-1].parent:
            steps.append(steps[-1].parent)
        return steps[::-1]
