"""The events of mass combat, each with its line of narration, and reading them from the log."""

from typing import Any

from planner import words
from planner.core.events import Cue, Event, Link
from planner.core.state import NOBODY, Entry
from planner.limits import MAX_TURNS
from planner.rules.common.conditions import Lasts, in_words
from planner.rules.common.fight import Fight
from planner.rules.mass import entries, legality, state
from planner.rules.mass.acting import DODGE_BONUS
from planner.rules.mass.attacking import STOCK_BONUS
from planner.rules.mass.conditions import CONDITIONS
from planner.rules.mass.state import Body, State
from planner.rules.mass.table.views import maneuver_name, track_of

_CONDITIONS = {row.event or key: row for key, row in CONDITIONS.items()}
_FLEEING = "Fear leaves no choice."
_COMMANDED = "It is not its own master."


class InRound(Event):
    round: int
    """0 is the everyman round."""


class RoundBegins(InRound, type="round", is_open=True):
    def __str__(self) -> str:
        return f"Celerity round {self.round}:" if self.round else "Everyman round:"


class Prepares(InRound, type="prepare"):
    member: str
    heal: int
    physical: int
    celerity: bool
    boosts: tuple[str, ...]
    reason: str

    def __str__(self) -> str:
        uses = {
            f"healing {self.heal}": self.heal,
            f"+{self.physical} Physical": self.physical,
            "Celerity": self.celerity,
        }
        blood = words.listed(use for use, taken in uses.items() if taken)
        parts = [f"spends Blood on {blood}"] if blood else []
        parts += [f"takes on {words.listed(self.boosts)}"] if self.boosts else []
        return f"{self.member} {' and '.join(parts)}."

    def for_players(self) -> str:
        return f"{self.member} takes on {words.listed(self.boosts)}." if self.boosts else ""

    def cue(self) -> Cue | None:
        return Cue("boost", self.member, action=words.listed(self.boosts)) if self.boosts else None


class BoostEnds(InRound, type="boost_ends", is_open=True, says="{boost} ends for {member}."):
    member: str
    boost: str


class Does(InRound, type="act", is_open=True):
    member: str
    do: str
    takes: str | None
    """The action spent: "simple", "standard" or none."""
    weapon: str | None
    to: tuple[int, int] | None
    reason: str

    def __str__(self) -> str:
        said = {
            "hold": "holds",
            "move": f"moves to {self.to}",
            "stand": "stands up" + f", and steps to {self.to}" * bool(self.to),
            "smother": "smothers the flames",
            "clear_eyes": "works to see again",
            "draw": f"readies {self.weapon}",
            "escape": "struggles against the hold",
            "pick_up": f"picks up {self.weapon}",
            "defend": f"gives up the standard action for +{DODGE_BONUS} Dodge",
            "withdraw": "withdraws",
        }
        return f"{self.member} {said[self.do]}."

    def cue(self) -> Cue:
        return Cue(self.do, self.member, action=self.weapon)


class Declares(InRound, type="attack", is_open=True):
    member: str
    action: str
    category: str
    """The action's own."""
    targets: tuple[str, ...]
    reason: str
    status: str

    def __str__(self) -> str:
        return f"{self.member} uses {self.action}" + (f" on {words.listed(self.targets)}." if self.targets else ".")

    def links(self) -> list[Link]:
        return [Link(self.member, target, "attack") for target in self.targets]

    def cue(self) -> Cue:
        return Cue("use", self.member, words.listed(self.targets), self.action)


class Refused(InRound, type="refuse", is_open=True, says="{member} offers to help, and is refused."):
    member: str


class AssistsAttacker(InRound, type="assist_attacker", is_open=True):
    member: str
    attacker: str
    maneuver: str | None
    reason: str

    def __str__(self) -> str:
        return f"{self.member} assists {self.attacker}: {self.maneuver or f'+{STOCK_BONUS} to the pool'}."

    def links(self) -> list[Link]:
        return [Link(self.member, self.attacker, "assist")]

    def cue(self) -> Cue:
        return Cue("assist", self.member, self.attacker)


class AssistsDefender(InRound, type="assist_defender", is_open=True):
    member: str
    ward: str
    attacker: str
    intercepts: bool
    """False for a Stock NPC, who gives +1 Dodge instead."""
    reason: str

    def __str__(self) -> str:
        return f"{self.member} " + (
            f"steps in front of {self.ward}." if self.intercepts else f"gives {self.ward} +{STOCK_BONUS} Dodge."
        )

    def links(self) -> list[Link]:
        return [Link(self.member, self.ward, "guard")]

    def cue(self) -> Cue:
        return Cue("shield" if self.intercepts else "cover", self.member, self.ward)


class Maneuvers(InRound, type="maneuver"):
    member: str
    maneuver: str
    paid_by: str
    reason: str

    def __str__(self) -> str:
        return f"{self.member} uses {self.maneuver}, {'by focus' if self.paid_by == 'focus' else 'for 1 Willpower'}."

    def for_players(self) -> str:
        return f"{self.member} uses {self.maneuver}."


class Abandons(InRound, type="abandon", is_open=True, says="{attacker} abandons the attack."):
    attacker: str
    target: str
    defender: str
    category: str
    counts: bool
    reason: str


class Raises(InRound, type="raise", says="  {member} spends {blood} Blood: +{blood} Physical for this challenge."):
    member: str
    blood: int
    reason: str


class Challenges(InRound, type="challenge"):
    attacker: str
    target: str
    """As declared."""
    defender: str
    """Who makes the test."""
    category: str
    """For the limits: the attribute that the defender resists with."""
    counts: bool
    purpose: str
    attack_pool: int
    defense_pool: int

    def __str__(self) -> str:
        if self.purpose == "frenzy":
            return f"  Against frenzy: {self.attacker} ({self.attack_pool}) against difficulty {self.defense_pool}."
        what = {"majesty": "Against Majesty", "escape": "To escape"}.get(
            self.purpose, f"{self.category.title()} challenge"
        )
        return f"  {what}: {self.attacker} ({self.attack_pool}) against {self.defender} ({self.defense_pool})."


class Tests(InRound, type="test", is_open=True):
    attacker: str
    throw: str
    """For the attacker: "win", "tie" or "lose"."""
    attacker_leads: bool

    def __str__(self) -> str:
        if self.throw == "tie":
            return f"  A tie, which goes {'to' if self.attacker_leads else 'against'} {self.attacker}."
        return f"  {self.attacker} {self.throw}s the throw."


class Retests(InRound, type="retest", is_open=True):
    member: str
    by: str
    reason: str
    is_paid: bool = False
    """Whether the Willpower was spent against an earlier target of the same attack."""

    def __str__(self) -> str:
        retests = "retests, on the Willpower that it has spent" if self.is_paid else "retests for 1 Willpower"
        return f"  {self.member} {'overbids' if self.by == 'overbid' else retests}."


class Settled(InRound, type="result", is_open=True):
    attacker: str
    defender: str
    won: bool
    exceptional: bool

    def __str__(self) -> str:
        return f"  {self.attacker} " + (
            "succeeds, exceptionally." if self.exceptional else "succeeds." if self.won else "fails."
        )


class Damaged(InRound, type="damage", is_open=True):
    target: str
    normal: int
    aggravated: int
    track: str

    def __str__(self) -> str:
        points = [
            f"{count} {kind}" for count, kind in ((self.normal, "normal"), (self.aggravated, "aggravated")) if count
        ]
        return f"  {self.target} takes {words.listed(points) or 'no damage'}: {self.track}"


class Drains(InRound, type="drain", is_open=True, says="  {member} takes {amount} Blood from {target}."):
    member: str
    target: str
    amount: int


class Healed(InRound, type="heal", is_open=True, says="  {target} heals {amount}: {track}"):
    target: str
    amount: int
    track: str


class Affected(InRound, type="condition", is_open=True):
    member: str
    condition: str
    by: str | None
    last_turn: int | None

    def __str__(self) -> str:
        said = in_words(_CONDITIONS[self.condition].onset, other=self.by)
        return f"  {self.member} {said}" + (f" until the end of turn {self.last_turn}." if self.last_turn else ".")


def read_entry(fight: Fight[Any, State], entry: Entry) -> Event:
    """The event for one of this rule set's own log entries."""
    when, who = (entry.turn, entry.phase), entry.who
    if entry.kind == entries.ROUND_BEGINS:
        return RoundBegins(*when)
    names, members = fight.names, fight.names.members
    name, side = members[who], fight.state.scene.members[who].side

    def reason(step: int) -> str:
        return fight.advice_for(side, step).reason(state.STEP_NAMES[step], who)

    match entry.kind:
        case entries.PREPARED:
            boosts = words.flagged(names.boosts[who], entry.d)
            return Prepares(*when, name, entry.a, entry.b, bool(entry.c), boosts, reason(state.PREPARE))
        case entries.BOOST_ENDS:
            return BoostEnds(*when, name, names.boosts[who][entry.a])
        case entries.DID:
            takes = None if entry.a == state.HOLD else "simple" if legality.is_simple(entry.a) else "standard"
            weapon = names.actions[who][entry.b] if entry.a in (state.DRAW, state.PICK_UP) else None
            to = (
                (entry.c, entry.d)
                if entry.a in (state.MOVE, state.RUN) or (entry.a == state.STAND and entry.b)
                else None
            )
            why = _FLEEING if entry.b == NOBODY else "" if entry.e == state.BURST else reason(state.ACT)
            return Does(*when, name, state.DEED_NAMES[entry.a], takes, weapon, to, why)
        case entries.DECLARED:
            category = state.CATEGORY_NAMES[fight.state.scene.members[who].actions[entry.a].category]
            targets = tuple(members[target] for target in (entry.c, entry.d, entry.e)[: entry.b])
            status = fight.advice_for(side, state.ACT).status
            why, status = (_COMMANDED, "") if entry.f else (reason(state.ACT), status)
            return Declares(*when, name, names.actions[who][entry.a], category, targets, why, status)
        case entries.REFUSED:
            return Refused(*when, name)
        case entries.ASSISTED_ATTACKER:
            return AssistsAttacker(*when, name, members[entry.a], maneuver_name(entry.b), reason(state.ASSIST_ATTACKER))
        case entries.ASSISTED_DEFENDER:
            return AssistsDefender(
                *when, name, members[entry.a], members[entry.b], not entry.c, reason(state.ASSIST_DEFENDER)
            )
        case entries.MANEUVERED:
            why = reason(state.BURST if entry.a == state.BURST_OF_SPEED else state.PRESS)
            return Maneuvers(*when, name, maneuver_name(entry.a) or "", "focus" if entry.b else "willpower", why)
        case entries.ABANDONED:
            category = state.CATEGORY_NAMES[entry.c]
            return Abandons(
                *when, name, members[entry.a], members[entry.b], category, bool(entry.d), reason(state.PRESS)
            )
        case entries.CHALLENGED:
            target, defender, category = members[entry.a], members[entry.b], state.CATEGORY_NAMES[entry.c]
            counts, purpose = entry.d == state.BLOW, state.PURPOSE_NAMES[entry.d]
            return Challenges(*when, name, target, defender, category, counts, purpose, entry.e, entry.f)
        case entries.RAISED:
            return Raises(*when, name, entry.a, reason(state.RAISE))
        case entries.TESTED:
            return Tests(*when, name, state.THROW_NAMES[entry.a], bool(entry.b))
        case entries.RETESTED:
            return Retests(*when, name, state.RETEST_NAMES[entry.a] or "", reason(state.RETEST), bool(entry.b))
        case entries.SETTLED:
            return Settled(*when, name, members[entry.a], bool(entry.b), bool(entry.c))
        case entries.DAMAGED:
            return Damaged(*when, name, entry.a, entry.b, track_of(Body(0, entry.c, entry.d, entry.e)))
        case entries.DRAINED:
            return Drains(*when, name, members[entry.a], entry.b)
        case entries.HEALED:
            return Healed(*when, name, entry.a, track_of(Body(0, entry.c, entry.d, entry.e)))
        case entries.AFFECTED:
            by = None if entry.b in (NOBODY, who) else members[entry.b]
            condition, row = list(_CONDITIONS.items())[entry.a]
            last_turn = entry.c if row.lasts is Lasts.LAST_TURN and 0 < entry.c <= MAX_TURNS else None
            return Affected(*when, name, condition, by, last_turn)
    raise AssertionError(entry)
