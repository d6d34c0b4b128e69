"""The records of a mass combat."""

from planner.core.records import numbers, part, record, rows
from planner.core.state import (
    DERIVED,
    NOBODY,
    ActionId,
    ActionRecord,
    BaseBody,
    BaseScene,
    BaseSide,
    BaseState,
    Bits,
    Flag,
    Log,
    MemberId,
    MemberRecord,
)
from planner.limits import MAX_ACTIONS, MAX_MEMBERS, MAX_SIDES

LOTS, PREPARE, BURST, ACT, ASSIST_ATTACKER, ASSIST_DEFENDER, PRESS, TEST, RETEST, RAISE = range(10)
STEP_NAMES = (
    *("lots", "prepare", "burst", "act"),
    *("assist attacker", "assist defender", "press", "test", "retest", "raise"),
)

# Categories of action and of slot. They are also the places of the attributes among the stats.
PHYSICAL, SOCIAL, MENTAL = range(3)
CATEGORY_NAMES = ("physical", "social", "mental")
DODGE, ARMOR, HEALTH, DAMAGE, DEFENSE, WRESTLING = range(3, 9)

BLOOD = 1
"""Its place in a purse."""

VAMPIRE, GHOUL, MORTAL = range(3)
KIND_NAMES = ("vampire", "ghoul", "mortal")

UNFOCUSED, STRENGTH, DEXTERITY, STAMINA = range(4)
FOCUS_NAMES = (None, "strength", "dexterity", "stamina")

BRAWL, MELEE, THROWN, FIREARM = range(4)
WEAPON_NAMES = ("brawl", "melee", "thrown", "firearm")
READY, SHEATHED, DROPPED = range(3)

NORMAL, AGGRAVATED, FEAR, CHARM, STUN, MAJESTY, WEAKEN, BLIND, HOLD_FAST, COMMAND, DRAIN, HIDE, HEAL = range(13)
EFFECT_NAMES = (
    *("normal", "aggravated", "fear", "charm", "stun", "majesty"),
    *("weaken", "blind", "hold", "command", "drain", "hide", "heal"),
)

# What has stirred a vampire's Beast.
CALM, TO_RAGE, TO_FEAR = range(3)

# Weapon qualities, armor qualities and maneuvers are bits, so that a set of them is one number.
ACCURATE, DEADLY, BRUTAL, FAST, REACH, STAKING, INCENDIARY, ARMOR_PIERCING, SPREAD = (1 << bit for bit in range(9))
QUALITY_NAMES = ("accurate", "deadly", "brutal", "fast", "reach", "staking", "incendiary", "armor_piercing", "spread")
BALLISTIC, HARDENED, CHEST_PLATE = (1 << bit for bit in range(3))
ARMOR_NAMES = ("ballistic", "hardened", "chest_plate")
MANEUVER_NAMES = (
    *("Blinding Attack", "Burst of Speed", "Disarm", "Fighting Blind", "Grapple"),
    *("Knock Down", "Knock Out", "Pierce the Heart", "Quick Draw"),
)
MANEUVER_COUNT = len(MANEUVER_NAMES)
ANY_MANEUVER = (1 << MANEUVER_COUNT) - 1
BLINDING, BURST_OF_SPEED, DISARM, FIGHTING_BLIND, GRAPPLE, KNOCK_DOWN, KNOCK_OUT, PIERCE, QUICK_DRAW = (
    1 << bit for bit in range(MANEUVER_COUNT)
)
FELLING = KNOCK_OUT | PIERCE

# What a member can do at its initiative. MOVE takes the simple action if there is one, and RUN the standard.
HOLD, USE, MOVE, STAND, CLEAR_EYES, DRAW, ESCAPE, RUN, PICK_UP, DEFEND, WITHDRAW, SMOTHER = range(12)
DEED_NAMES = (
    *("hold", "use", "move", "stand", "clear_eyes", "draw", "escape"),
    *("move", "pick_up", "defend", "withdraw", "smother"),
)

LOST, TIED, WON = range(3)
THROW_NAMES = ("lose", "tie", "win")
NO_RETEST, OVERBID, BY_WILLPOWER = range(3)
RETEST_NAMES = (None, "overbid", "willpower")

# Why a challenge is made.
BLOW, FRIENDLY, FACING_MAJESTY, BREAKING_HOLD, RESISTING_FRENZY = range(5)
PURPOSE_NAMES = ("attack", "friendly", "majesty", "escape", "frenzy")

UNTESTED, UNAWED, AWED = range(3)
MOST_TARGETS = 3

# How long Blood raises Physical.
FOR_THE_FIGHT, FOR_THE_TURN, FOR_A_CHALLENGE = range(3)
BLOOD_BOOST_NAMES = ("fight", "turn", "challenge")


@record
class Body(BaseBody):
    normal: int = 0
    aggravated: int = 0


@record
class Form:
    """What Blood and boosts have made of a member."""

    physical: int = 0
    celerity: int = 0  # Its dots, while Celerity is on.
    boosts: Bits = 0
    weakened: Flag = 0
    raging: Flag = 0  # These two follow its conditions.


@record
class Action(ActionRecord):
    effect: int = NORMAL
    category: int = PHYSICAL
    resist: int = PHYSICAL  # The attribute that the defender resists with, and so the kind of slot that it takes.
    resists_with_willpower: Flag = 0
    is_power: Flag = 0
    weapon: int = BRAWL
    readiness: int = READY
    qualities: Bits = 0
    reach: int = 0
    amount: int = 0
    lasts: int = 0
    repeatable: Flag = 0
    in_celerity: Flag = 0
    uses_physical: int = 0
    unarmed: Flag = 0
    is_fallback: Flag = 0  # Fists that are not on the sheet, for one who has been disarmed.
    fire: Flag = 0
    burns: int = 0  # The damage that it goes on dealing each turn.
    limited_blood: int = 0  # The part of its cost that counts toward the Blood limit.


@record
class Bond:
    """How a member stands toward another."""

    fears_until: int = 0
    charmed_until: int = 0
    awe: int = UNTESTED
    failed: int = 0  # A bit for each of its powers that has failed on the other.


@record
class Round:
    """What a member has left this round, and how often it has been targeted."""

    simple: int = 0
    standard: int = 0
    has_gone: Flag = 0
    has_maneuvered: Flag = 0
    dodge_bonus: int = 0
    targeted: list[int] = numbers(3)


@record
class Member(MemberRecord):
    kind: int = VAMPIRE
    stock: int = 0
    focus: int = UNFOCUSED
    celerity: int = 0
    potence: int = 0
    fortitude: int = 0
    blood_a_turn: int = 0
    blood_spent: int = 0  # Of this turn's limit.
    solid: Flag = 1
    armor: int = 0
    initiative: int = DERIVED
    x: int = 0
    y: int = 0
    body: Body = part(Body)
    form: Form = part(Form)
    now: Round = part(Round)
    has_used_focus: Flag = 0
    tests: int = 0  # Thrown this turn.
    prone: Flag = 0
    blind: int = 0  # The simple actions that it still takes to see again.
    stunned_until: int = 0
    held_by: MemberId = NOBODY
    holding: MemberId = NOBODY
    switching: int = 0  # The actions that this turn's boosts take.
    majesty: int = 0  # The action that raised it.
    majesty_until: int = 0
    weakened_until: int = 0
    commanded_until: int = 0
    hidden_until: int = 0
    burning: int = 0
    raging_until: int = 0
    fleeing: Flag = 0
    beast: int = 0  # Its Beast traits. With none, it never frenzies.
    provoked: int = CALM
    most_blood: int = 0
    actions: list[Action] = rows(Action, MAX_ACTIONS)
    bonds: list[Bond] = rows(Bond, MAX_MEMBERS)


@record
class Attack:
    """The attack or power being settled."""

    attacker: MemberId = NOBODY
    action: ActionId = 0
    count: int = 0
    done: int = 0
    maneuvers: Bits = 0
    pool_bonus: int = 0
    plain: Flag = 0
    ward: MemberId = NOBODY
    has_retest: Flag = 0  # Whether its maker has paid for a retest, which then serves against every target.
    guard: MemberId = NOBODY  # Who assists the ward's defence.
    targets: list[MemberId] = numbers(MOST_TARGETS)


@record
class Strike:
    """One challenge's pools, and what a win would do."""

    attack: int = 0
    defense: int = 0
    edge: int = 0  # Added to the attack pool in the comparison for an exceptional success.
    brutal: Flag = 0
    normal: int = 0
    aggravated: int = 0
    exceptional_normal: int = 0
    exceptional_aggravated: int = 0
    maneuvers: Bits = 0  # Those that would take effect.


@record
class Tests:
    """How far a challenge has got."""

    last: int = LOST
    all_outright: Flag = 1
    overbid_taken: Flag = 0
    willpower_taken: Flag = 0


@record
class Challenge:
    purpose: int = BLOW
    attacker: MemberId = NOBODY
    defender: MemberId = NOBODY
    times: int = 1
    target: MemberId = NOBODY  # As declared.
    category: int = PHYSICAL
    raises_settled: int = 0  # How many of the attacker and then the defender have had their say on Blood.
    physical_lead: int = 0  # What that Blood has put the attacker's Physical ahead by.
    strike: Strike = part(Strike)
    tests: Tests = part(Tests)


@record
class Scene(BaseScene):
    mapped: Flag = 0
    assists: int = -1  # A bit for each side that may use the two tactics.
    intercept_at_limit: Flag = 0
    blood_boost: int = FOR_THE_FIGHT
    limits_costs: Flag = 0
    """Whether powers and boosts count toward the Blood limit. These two defaults are what older saves play by."""
    lot: int = 0  # Breaks ties of initiative, for the whole fight.
    order_count: int = 0
    attack: Attack = part(Attack)
    challenge: Challenge = part(Challenge)
    order: list[MemberId] = numbers(MAX_MEMBERS)  # Those who fight this turn, by initiative.
    sides: list[BaseSide] = rows(BaseSide, MAX_SIDES)
    members: list[Member] = rows(Member, MAX_MEMBERS)


@record
class Preparation:
    """Blood spent and boosts switched on at the start of a turn."""

    heal: int = 0
    physical: int = 0
    celerity: int = 0
    boosts: Bits = 0


@record
class Deed:
    do: int = HOLD
    member: MemberId = NOBODY  # Who does it, in a Burst of Speed.
    action: ActionId = 0
    count: int = 0  # Of its targets. In standing up, it is 1 for a step to the square.
    x: int = 0
    y: int = 0
    targets: list[MemberId] = numbers(MOST_TARGETS)


@record
class Offer:
    helper: MemberId = NOBODY
    ward: MemberId = NOBODY
    maneuver: Bits = 0
    refused: Flag = 0


@record
class Choice:
    """A side's answer. Each step reads only its own part, and a new Choice holds, passes or presses on."""

    offer_count: int = 0
    abandon: Flag = 0
    maneuver: Bits = 0
    retest: int = NO_RETEST
    blood: int = 0  # Spent on Physical for the challenge in play.
    plain: Flag = 0  # Turns down a maneuver ahead of being asked, and the rest of the attacker's go.
    deed: Deed = part(Deed)
    offers: list[Offer] = rows(Offer, MAX_MEMBERS)
    preparations: list[Preparation] = rows(Preparation, MAX_MEMBERS)


@record
class Throw:
    result: int = LOST  # For the attacker.
    lot: int = 0


@record
class State(BaseState):
    resume: int = ACT  # The step to go back to after a challenge.
    throw: Throw = part(Throw)
    scratch: Strike = part(Strike)
    forced: Deed = part(Deed)  # What a member does who has no say in it.
    side_order: list[int] = numbers(MAX_SIDES)
    scene: Scene = part(Scene)
    sealed: list[Choice] = rows(Choice, MAX_SIDES)
    log: Log = part(Log)
