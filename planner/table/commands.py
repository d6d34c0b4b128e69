"""What people can tell the table. Both front ends speak only these."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from planner.limits import MAX_MEMBERS, MAX_POSITION
from planner.table.position import Dice

Text = Annotated[str, Field(max_length=200)]
Number = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class _Command(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Onward(_Command):
    """A command that can begin by answering some questions."""

    values: list[Number] = Field(default_factory=list, max_length=16)
    expects: list[Text] = Field(default_factory=list, max_length=16)
    """The tag of each one's question. With these, they may span several choices, and stop at any surprise."""


class Answer(Onward):
    """Answer the question, and perhaps those that follow from it."""

    do: Literal["answer"] = "answer"
    values: list[Number] = Field(min_length=1, max_length=16)
    member: Text | None = None
    """To answer this member's own question, though another's comes first."""


class Usual(_Command):
    """Take the drafts and the defaults for the rest of this choice, or of these members' parts of it."""

    do: Literal["usual"] = "usual"
    members: list[Text] = Field(default_factory=list, max_length=MAX_MEMBERS)


class Draft(_Command):
    """Set an answer on a side's form, without giving it."""

    do: Literal["draft"] = "draft"
    member: Text
    key: Text
    value: Number


class Point(_Command):
    """Have a member act on the one who was pointed at on the map, or else go to the place."""

    do: Literal["point"] = "point"
    member: Text
    target: Text | None = None
    others: list[Text] = Field(default_factory=list, max_length=MAX_MEMBERS)
    """More members on a form, who do the same if they can."""
    x: float = Field(0, ge=-MAX_POSITION, le=MAX_POSITION)
    y: float = Field(0, ge=-MAX_POSITION, le=MAX_POSITION)


class Pass(_Command):
    """Turn down, for one member, what its side is offered."""

    do: Literal["pass"] = "pass"
    member: Text


class Standing(_Command):
    """Set a member's standing answers, by step."""

    do: Literal["standing"] = "standing"
    member: Text | None = None
    """Everyone that people run, if it is left out."""
    answers: dict[Text, Text] = Field(default_factory=dict, max_length=20)


class Delegate(Onward):
    """Let the side's policy make what is left of this choice, or the table roll these dice."""

    do: Literal["delegate"] = "delegate"


class Settle(_Command):
    """Play on with nobody asked, to the end of the turn or of the fight."""

    do: Literal["settle"] = "settle"
    until: Literal["turn", "fight"] = "fight"


class Next(_Command):
    """Let NPCs and dice go on. An `automatic` one belongs to whatever a person last did."""

    do: Literal["next"] = "next"
    automatic: bool = False


class Undo(_Command):
    do: Literal["undo"] = "undo"


class Redo(_Command):
    do: Literal["redo"] = "redo"


class Veto(_Command):
    """Go back to an NPC's move, and have it do something else. By default, its latest."""

    do: Literal["veto"] = "veto"
    member: Text
    step: Number | None = None
    """That in which the move was told."""
    by_hand: bool = False
    """The Storyteller says what it does instead."""


class Overrule(_Command):
    """Change a member. What is left out stays as it is."""

    do: Literal["overrule"] = "overrule"
    member: Text
    wounds: dict[Text, Number] = Field(default_factory=dict, max_length=10)
    gauges: dict[Text, Number] = Field(default_factory=dict, max_length=50)
    status: Text | None = None
    x: float | None = None
    y: float | None = None
    goes: Literal["next", "last"] | None = None
    note: Text | None = None
    run_by: Text | None = None
    public: bool | None = None
    """Whether the players may see its sheet."""
    temperament: Text | None = None
    """Empty for its side's."""
    order: Text | None = None
    """For this member alone, such as "must defend"."""


class Note(_Command):
    """Put a line in the log."""

    do: Literal["note"] = "note"
    text: Annotated[Text, Field(min_length=1)]


class Add(_Command):
    do: Literal["add"] = "add"
    what: Annotated[str, Field(max_length=5000)]
    """Such as "thug x4", or a member as an inline table."""
    side: Text


class Finish(_Command):
    do: Literal["finish"] = "finish"
    winner: Text | None = None


class Arrange(_Command):
    """Change how the table is run. What is left out stays as it is."""

    do: Literal["arrange"] = "arrange"
    sides: dict[Text, Text] = Field(default_factory=dict, max_length=8)
    """Who runs each: "person" or a policy."""
    dice: Dice | None = None
    shows_odds: bool | None = None
    pauses: bool | None = None


class Direct(_Command):
    """Change how the AI runs a side. What is left out stays as it is."""

    do: Literal["direct"] = "direct"
    side: Text
    temperament: Text | None = None
    morale: Text | None = None
    leader: Text | None = None
    """Empty for nobody."""
    order: Text | None = None
    cancel: Text | None = None
    """An order's number, or "all"."""


class Split(_Command):
    """Go on in skirmishes of up to this many members, each a saved fight of its own."""

    do: Literal["split"] = "split"
    size: Number


class Join(_Command):
    """Bring this fight's skirmishes back into it."""

    do: Literal["join"] = "join"


Ruling = Overrule | Note | Add | Finish | Arrange | Direct | Standing
Answering = Answer | Usual | Draft | Point | Pass
Command = Answering | Delegate | Settle | Next | Undo | Redo | Veto | Split | Join | Ruling
