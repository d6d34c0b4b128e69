"""The records that every rule set's state is built from. A saved fight holds their fields by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from planner.core.records import numbers, part, record, rows, rule
from planner.limits import MAX_ACTIONS, MAX_BOOSTS, MAX_MEMBERS, MAX_RESISTS, MAX_RESOURCES

# A compiled record holds only plain numbers, so these name what a number means. They are all `int`.
MemberId: TypeAlias = int
"""A place in `scene.members`, or NOBODY."""
SideId: TypeAlias = int
"""A place in `scene.sides`, or NOBODY."""
ActionId: TypeAlias = int
"""A place in a member's `actions`."""
Status: TypeAlias = int
"""WAITING, FIGHTING, DOWN, DEAD or FLED."""
Bits: TypeAlias = int
"""A set, with a bit for each boost, action, maneuver or tag that is in it."""
Flag: TypeAlias = int
"""0 or 1."""

UNLIMITED = -1
DERIVED = -1
# A purse holds Willpower, then the rule set's blood, then the member's own resources.
WILLPOWER = 0
PURSE_SIZE = 2 + MAX_RESOURCES
USES = PURSE_SIZE
"""In place of a resource, for an action's own uses."""
# A rule set numbers its own stats below POOLS. The pool of action `a` is at POOLS + a.
POOLS = 10
# Every rule set has these after the pools. CLAWS is the damage type that brawl attacks deal at least, from 1.
CLAWS, SENSES, RESISTANCE, STAT_COUNT = range(POOLS + MAX_ACTIONS, POOLS + MAX_ACTIONS + 4)
_ENDLESS = 1 << 30
FREE, ATTACKING, DEFENDING, WITHDRAWING = range(4)
"""A member's duty. One who is attacking never defends by choice."""
_BITS = 50
_WORDS = MAX_MEMBERS // _BITS
NOBODY = -1
WAITING, FIGHTING, DOWN, DEAD, FLED = range(5)
STATUS_NAMES = ("waiting", "fighting", "down", "dead", "fled")
GOING_ON, WIN, MUTUAL, STALEMATE = range(4)
OUTCOME_NAMES = ("going on", "win", "mutual", "stalemate")
LOG_CAPACITY = 20_000
USUAL_SKILL = 0.7
"""The share of its moves that `typical` thinks through, unless its side says."""


@record
class BoostRecord:
    lasts: int = 0
    last_turn: int = 0
    is_form: Flag = 0
    once: Flag = 0
    takes: int = 0  # The actions that switching it on takes: none, a simple one (1) or a whole one (2).
    weak_to: Bits = 0
    cost: list[int] = numbers(PURSE_SIZE)
    adds: list[int] = numbers(STAT_COUNT)


@record
class Bounds:
    """In the rule set's own units. As it stands, open ground."""

    left: int = -_ENDLESS
    bottom: int = -_ENDLESS
    right: int = _ENDLESS
    top: int = _ENDLESS


@record
class Brief:
    """As it stands, that of a ruthless member with no orders and the default game plan. A list is a set of members."""

    caution: float = 1.0
    loyalty: float = 1.0
    thrift: float = 1.0
    spread: float = 0.0
    mercy: float = 0.0
    duty: int = FREE
    on_trial: Flag = 0  # Set while a policy tries an order of its own.
    stays: Flag = 0
    reserve: int = 0  # The Willpower that it keeps.
    banned: Bits = 0  # A bit for each action that it does not use.
    eager_boosts: Bits = 0
    kept_boosts: Bits = 0  # A bit for each boost to take on whenever it is of use, and for each to go without.
    likeness: int = 0  # Equal for members with the same orders about targets.
    shunned: list[int] = numbers(_WORDS)
    spared: list[int] = numbers(_WORDS)
    wanted: list[int] = numbers(_WORDS)
    focus: list[int] = numbers(_WORDS)
    wards: list[int] = numbers(_WORDS)  # Those that an order or its game plan has it protect.
    guarded: list[int] = numbers(_WORDS)  # Those that its sheet says it guards.
    # Only a game plan sets the rest.
    plan_key: int = 0  # Equal for equal game plans.
    willpower_price: float = 1.0
    store_price: float = 1.0  # Of blood, uses and its own resources.
    maneuver_price: float = 1.0
    distance: float = 1.0  # How much keeping out of reach counts.
    patience: float = 1.0  # How much later turns count.
    retreats: float = 1.0  # How far it counts on an enemy who may back away to do so.
    urgency: float = 1.0  # How much an aim counts, its own side's or the enemy's.
    attrition: float = 1.0  # How much it counts that stores will run out.
    healing: float = 1.0
    raising: float = 1.0
    celerity: float = 1.0  # How much each use of blood counts.
    waits: int = 0
    holds: int = 0  # For so many turns at the start of the fight it only defends, and holds its stores back.
    assists: int = 1
    shields_anyone: Flag = 0
    expects_all_out: Flag = 0
    relents: Flag = 0  # Its caution lasts only while the enemy is using something up.
    favoured: list[int] = numbers(_WORDS)
    neglected: list[int] = numbers(_WORDS)  # The enemies to fell sooner, and later.


@record
class ActionRecord:
    tags: Bits = 0
    uses: int = UNLIMITED
    has_cost: Flag = 0
    resisted_by: int = 0  # A place in its target's `resists`, or 0.
    drain: int = 0
    needs_hold: Flag = 0
    cost: list[int] = numbers(PURSE_SIZE)


@record
class BaseBody:
    """A member's status and health track. A rule set adds its kinds of wound."""

    status: Status = WAITING
    health: int = 0


@record
class MemberRecord:
    """The part of a member that every rule set has."""

    key: int = 0
    side: SideId = 0
    arrives: int = 1
    surprised: Flag = 0
    cover: int = 0
    dodge: int = DERIVED
    weak_to: Bits = 0
    immune_to: Bits = 0
    withdrawing: Flag = 0
    hurried: int = 0  # The Storyteller has it go sooner in this turn, or later.
    worst_wounds: int = 0
    last_stores: int = 0  # These two tell a fight that is being decided from one that has stalled.
    is_hoarding: Flag = 0  # It has stores, and spent none in the last turn.
    action_count: int = 0
    boost_count: int = 0
    concealment: int = 0  # The senses that it takes to see it while it is hidden.
    resists: list[int] = numbers(MAX_RESISTS + 1)  # Its dice for each pool that resists a power in this fight.
    purse: list[int] = numbers(PURSE_SIZE)
    stats: list[int] = numbers(STAT_COUNT)
    boosts: list[BoostRecord] = rows(BoostRecord, MAX_BOOSTS)

    if TYPE_CHECKING:  # a rule set adds these, and `x` and `y` only if it has positions
        body: BaseBody = part(BaseBody)
        actions: Sequence[ActionRecord] = ()
        x: int = 0
        y: int = 0


@record
class Ask:
    """What must be settled next. `by_dice` says whether dice settle it, or the side does."""

    step: int = 0
    by_dice: Flag = 0
    side: SideId = NOBODY
    member: MemberId = NOBODY
    serial: int = 0  # Tells apart the asks of one step in one turn, where there can be several.


@record
class BaseSide:
    key: int = 0
    team: int = 0
    survive: int = 0
    goal: int = 0
    progress: int = 0
    has_morale: Flag = 0
    breaks_at: float = 0.0
    leader: MemberId = NOBODY
    effort: float = 1.0
    skill: float = USUAL_SKILL
    count: int = 0
    roster: list[MemberId] = numbers(MAX_MEMBERS)  # The `count` members who fight this turn, as listed.


@record
class BaseScene:
    """What every side may know."""

    turn: int = 0
    phase: int = 0  # The round of the turn, in a rule set that has rounds.
    max_turns: int = 0
    headway_on: int = 0  # The latest turn in which somebody got anywhere.
    outcome: int = GOING_ON
    winner: int = NOBODY
    side_count: int = 0
    member_count: int = 0
    replays: int = 0  # Tells apart the fights that one compiled policy plays.
    ask: Ask = part(Ask)
    bounds: Bounds = part(Bounds)
    directed: int = 0
    """A bit for each side that has a temperament, morale, orders or a game plan. It is packed with `briefs`."""
    briefs: list[Brief] = rows(Brief, MAX_MEMBERS + 1)
    """That of an undirected member, and then each member's if any side is directed."""

    if TYPE_CHECKING:  # a rule set adds these, with types of its own
        sides: Sequence[BaseSide] = ()
        members: Sequence[MemberRecord] = ()


@record
class Entry:
    """One thing that happened. Its kind says what `who` and the figures mean."""

    turn: int = 0
    phase: int = 0
    kind: int = 0
    who: MemberId = 0
    a: int = 0
    b: int = 0
    c: int = 0
    d: int = 0
    e: int = 0
    f: int = 0


@record
class Log:
    kept: int = 1
    count: int = 0
    entries: list[Entry] = rows(Entry, LOG_CAPACITY)


@record
class BaseState:
    """All of a fight. Policies see only its `scene`."""

    cursor: int = 0  # Which side or member the step has reached.

    if TYPE_CHECKING:  # a rule set adds these, with types of its own
        scene: BaseScene = part(BaseScene)
        sealed: list[Any] = rows(object, 0)
        """Each side's latest choice, which stays hidden until the rules reveal it."""
        throw: Any = None
        """What the dice last answered."""
        log: Log = part(Log)


AnyScene = TypeVar("AnyScene", bound=BaseScene)
AnyState = TypeVar("AnyState", bound=BaseState)
AnyMember = TypeVar("AnyMember", bound=MemberRecord)


@dataclass(frozen=True)
class Names:
    sides: tuple[str, ...]
    members: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    boosts: tuple[tuple[str, ...], ...]


def add_to(members: list[int], who: MemberId) -> None:
    """Put a member in one of a brief's sets."""
    members[who // _BITS] |= 1 << who % _BITS


@rule
def has(members: list[int], who: MemberId) -> bool:
    """Whether a member is in one of a brief's sets."""
    return who >= 0 and members[who // _BITS] >> who % _BITS & 1 == 1


@rule
def is_directed(scene: BaseScene, side: SideId) -> bool:
    """Whether a side has a temperament, morale, orders or a game plan."""
    return bool(scene.directed >> side & 1)


@rule
def own_brief(scene: BaseScene, who: MemberId) -> Brief:
    """A member's true brief. A policy uses `brief_of`, which hides those of other sides."""
    return scene.briefs[who + 1 if is_directed(scene, scene.members[who].side) else 0]
