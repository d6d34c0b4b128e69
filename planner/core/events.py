"""What happened, as typed events. `str(event)` is its line of narration, and `to_json` its data."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple, dataclass_transform

from planner.words import counted, listed

SETTLED = 0.03
"""The gain by a better reply that a study leaves alone, and within which odds count as settled."""


@dataclass(frozen=True)
class StudySummary:
    plans: dict[str, str]
    """Each side's game plan, in words."""
    fights: int
    """Those that the study played."""
    gain: float | None
    """What the best reply in the last search still gained, as a chance. None if there was no search."""
    noise: float
    """About how large a gain that search could have missed."""
    teams: int = 2
    """Those in the fight. Sides that are allies count as one."""


def how_settled(study: StudySummary | None) -> str:
    """How far better play might move the odds, which their interval does not show."""
    if study is None:
        return "The fight was not studied, so better play could move these odds a long way."
    if study.gain is None:
        return "The fight is too large or too long to study, so better play could move these odds a long way."
    found = f"after {study.fights:,} practice fights, the best reply found gains {100 * study.gain:.1f} points"
    if max(study.gain, study.noise) <= SETTLED:
        said = f"The odds are settled: {found}."
    elif study.gain <= SETTLED:
        said = f"The odds are roughly settled: {found}, but a gain of {100 * study.noise:.0f} could have been missed."
    else:
        said = f"The odds are not fully settled: {found}, so better play could move them about that far."
    return said + " They also hang on who gangs up on whom, which can move them much further." * (study.teams > 2)


class Link(NamedTuple):
    """An edge of the tactics graph."""

    member: str
    target: str
    kind: str
    """One of attack, assist and guard."""


class Cue(NamedTuple):
    """A move, as something to be put into words for reading aloud."""

    kind: str
    """One of the lists of phrases, or "use" for one that depends on the action."""
    member: str
    target: str | None = None
    action: str | None = None


@dataclass(frozen=True)
class MemberView:
    """A member as it stands now."""

    name: str
    side: str
    status: str
    health: int
    wounds: dict[str, int]
    track: str
    notes: tuple[str, ...]
    """Conditions and what is left to spend, in words."""
    at: tuple[float, float] | None = None


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Event:
    """Something that happened. Each subclass is a frozen dataclass, and names its `type` in the JSON."""

    type: ClassVar[str]
    SAYS: ClassVar[str] = ""
    IS_OPEN: ClassVar[bool] = False
    """Whether its narration gives away no figure from a sheet, apart from a health `track` at its end."""
    turn: int

    def __init_subclass__(cls, type: str = "", is_open: bool = False, says: str = "") -> None:
        """`says` is its narration, with fields in braces. One that needs more than that has its own `__str__`."""
        cls.type, cls.IS_OPEN, cls.SAYS = type, is_open, says
        dataclass(frozen=True)(cls)

    def __str__(self) -> str:
        return self.SAYS.format_map(vars(self))

    def to_json(self) -> dict[str, Any]:
        """Its type and its fields, as plain data."""
        return {"type": self.type, **asdict(self)}

    def for_players(self) -> str:
        """Its narration without anyone's statistics, or nothing."""
        if not self.IS_OPEN:
            return ""
        return str(self).replace(f": {self.track}", ".") if hasattr(self, "track") else str(self)

    def links(self) -> list[Link]:
        """The edges that it adds to the tactics graph."""
        return []

    def cue(self) -> Cue | None:
        """The move that it tells of, if that is worth reading aloud."""
        return None


class Start(Event, type="start", says="{scenario}"):
    scenario: str
    rules: str
    seed: int
    policies: dict[str, str]
    options: dict[str, Any]
    version: str
    members: tuple[MemberView, ...]
    study: StudySummary | None = None


class TurnBegins(Event, type="turn", is_open=True, says="Turn {turn}"):
    """A new turn."""


class Arrives(Event, type="arrive", is_open=True, says="{member} joins the fight."):
    member: str


class Decided(Event, type="decision"):
    """Heads the events that come from one side's choice."""

    side: str
    step: str
    policy: str
    status: str

    def __str__(self) -> str:
        by = ": ".join(word for word in (self.policy, self.status) if word)
        return f"{self.side} to {self.step.replace('_', ' ')}" + (f" ({by})" if by else "")


class BoostEnds(Event, type="boost_ends", is_open=True):
    member: str
    boost: str
    track: str
    changed_health: bool

    def __str__(self) -> str:
        return f"{self.boost} ends for {self.member}" + (f": {self.track}" if self.changed_health else ".")


class Leaves(Event, type="out", is_open=True):
    member: str
    status: str

    def __str__(self) -> str:
        return f"{self.member} {'has' if self.status == 'fled' else 'is'} {self.status}."


class Said(Event, type="note", says="{text}"):
    """Something that has only words."""

    text: str


class Overruled(Event, type="overrule", says="The Storyteller rules on {member}: {change}"):
    member: str
    change: str


class End(Event, type="end"):
    outcome: str
    winner: str | None
    """The winning side, or the team when several sides win together."""
    winners: tuple[str, ...]
    as_good_as_dead: tuple[str, ...]
    members: tuple[MemberView, ...]
    cut_off: bool = False
    """Whether a stalemate is only the turn limit's doing."""
    captured: tuple[str, ...] = ()
    left_alive: tuple[str, ...] = ()
    """These two are down on a losing side, and a winner was ordered to take them alive, or never to kill them."""

    def __str__(self) -> str:
        fates = {"As good as dead": self.as_good_as_dead, "Captured": self.captured, "Left alive": self.left_alive}
        return self.for_players() + "".join(f" {fate}: {listed(names)}." for fate, names in fates.items() if names)

    def for_players(self) -> str:
        verdict = {
            "win": f"Victory for {listed(self.winners)}",
            "mutual": "Nobody wins: a mutual result",
            "stalemate": "Cut off by the turn limit" if self.cut_off else "Stalemate",
        }[self.outcome]
        return f"{verdict} after {counted(self.turn, 'turn')}."
