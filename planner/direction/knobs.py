"""What a game plan can set: each knob, its levels, and the words for each."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from planner.core.state import ATTACKING
from planner.direction.temperaments import TEMPERAMENTS
from planner.limits import MAX_POOL


class About(Enum):
    """What one setting of a knob applies to."""

    SIDE = auto()
    MEMBER = auto()
    ALLY = auto()
    ENEMY = auto()
    OPPONENT = auto()
    """An enemy, for just one member."""
    ACTION = auto()
    BOOST = auto()


class Level(NamedTuple):
    says: str
    """As a command. `{}` stands for the ally, enemy, action or boost."""
    sets: Mapping[str, float]
    """Fields of a Brief. For a knob about an ally, enemy, action or boost they are sets, and it joins them."""


@dataclass(frozen=True)
class Knob:
    about: About
    levels: Mapping[str, Level]
    fixed_by: tuple[str, ...] = ()
    """The fields of a Brief that take the knob out of the study's hands, if a temperament or an order has set them."""
    clears: tuple[str, ...] = ()
    """The knobs whose settings a new one of these takes out of a plan, since they would pull against it."""
    is_an_opening: bool = False
    """Whether it holds only for the first turns, and so means nothing in a fight that is under way."""


# A temperament that says how much a member risks or spends also fixes every other way of risking or spending.
_RISK = ("caution", "loyalty", "wards")
_TARGETS = ("spread", "mercy", "wanted")
_CAUTIOUS, _BERSERK, _PROTECTIVE = (TEMPERAMENTS[each].weights() for each in ("cautious", "berserk", "protective"))

BAN_ON_ACTION, BAN_ON_BOOST = ("action", "unused"), ("boost", "kept")
"""The knob and the level by which a plan goes without one."""

KNOBS = {
    "first": Knob(
        About.ENEMY,
        {"first": Level("bring {} down first", {"focus": 1, "wanted": 1})},
        _TARGETS,
        clears=("priority", "spread", "opponent"),
    ),
    "opponent": Knob(About.OPPONENT, {"own": Level("take on {}", {"focus": 1})}, _TARGETS),
    "priority": Knob(
        About.ENEMY,
        {"early": Level("go for {} early", {"favoured": 1}), "last": Level("leave {} until last", {"neglected": 1})},
        _TARGETS,
    ),
    "spread": Knob(About.SIDE, {"wide": Level("spread the harm around", {"spread": 0.6})}, _TARGETS),
    "caution": Knob(
        About.MEMBER,
        {
            "bold": Level("fight boldly", {"caution": 0.5}),
            "careful": Level("fight with some care", {"caution": 1.6}),
            "wary": Level("fight warily", _CAUTIOUS),
        },
        (*_RISK, "duty"),
        clears=("pressing", "abandon", "outlasting"),
    ),
    "outlasting": Knob(
        About.MEMBER,
        {"on": Level("fight warily while the enemy is spending Willpower or Vitae", {**_CAUTIOUS, "relents": 1})},
        (*_RISK, "duty"),
        clears=("pressing", "abandon", "caution"),
    ),
    # With no caution at all, a member would not run when its side's morale breaks.
    "abandon": Knob(
        About.MEMBER,
        {"on": Level("attack with no thought of safety or cost", {**_BERSERK, "caution": 0.1, "duty": ATTACKING})},
        (*_RISK, "duty", "thrift"),
        clears=("caution", "outlasting", "pressing", "willpower", "stores", "shielding", "ward", "loyalty"),
    ),
    "pressing": Knob(About.MEMBER, {"on": Level("attack, and never defend", {"duty": ATTACKING})}, (*_RISK, "duty")),
    "waiting": Knob(
        About.MEMBER,
        {
            "short": Level("open by defending for a turn", {"waits": 1}),
            "long": Level("open by defending for two turns", {"waits": 2}),
        },
        (*_RISK, "duty"),
        is_an_opening=True,
    ),
    "willpower": Knob(
        About.MEMBER,
        {
            "free": Level("spend Willpower freely", {"willpower_price": 0}),
            "dear": Level("save Willpower for when it counts", {"willpower_price": 2.5}),
        },
        ("thrift", "reserve"),
    ),
    "reserve": Knob(About.MEMBER, {"all": Level("keep all Willpower", {"reserve": MAX_POOL})}, ("thrift", "reserve")),
    "stores": Knob(
        About.MEMBER,
        {
            "free": Level("spend blood and supplies freely", {"store_price": 0}),
            "dear": Level("save blood and supplies for when they count", {"store_price": 3}),
        },
        ("thrift",),
    ),
    "holding": Knob(
        About.MEMBER,
        {
            "short": Level("hold Willpower and blood back in the first turn", {"holds": 1}),
            "long": Level("hold Willpower and blood back for the first two turns", {"holds": 2}),
        },
        ("thrift",),
        is_an_opening=True,
    ),
    "action": Knob(
        About.ACTION,
        {"unused": Level("leave {} unused", {"banned": 1})},
        ("banned", "duty", "spared", "mercy", "wanted"),
    ),
    "boost": Knob(
        About.BOOST,
        {
            "eager": Level("take on {} whenever it is of use", {"eager_boosts": 1}),
            "kept": Level("go without {}", {"kept_boosts": 1}),
        },
        ("thrift", "eager_boosts", "kept_boosts"),
    ),
    "aim": Knob(
        About.SIDE,
        {
            "less": Level("fight it out, and pay the clock little heed", {"urgency": 0.3}),
            "more": Level("put the aim before the fight", {"urgency": 3}),
        },
        _RISK,
    ),
    "distance": Knob(
        About.MEMBER,
        {"close": Level("give no ground", {"distance": 0}), "far": Level("keep out of reach", {"distance": 4})},
        (*_RISK, "duty"),
    ),
    "patience": Knob(
        About.MEMBER,
        {
            "less": Level("strike now with what is to hand", {"patience": 0.35}),
            "more": Level("take the time to get set", {"patience": 2.2}),
        },
    ),
    "retreats": Knob(
        About.SIDE,
        {
            "doubted": Level("expect the enemy to stand its ground", {"retreats": 0.3}),
            "expected": Level("expect the enemy to back away from a blow", {"retreats": 1.65}),
        },
    ),
    "attrition": Knob(
        About.SIDE,
        {
            "less": Level("fight as if Willpower and blood would never run out", {"attrition": 0}),
            "more": Level("set the pace by whose Willpower and blood will run out first", {"attrition": 3}),
        },
        _RISK,
    ),
    "assisting": Knob(
        About.MEMBER, {"never": Level("attack singly, with no assists", {"assists": 0})}, ("loyalty", "duty")
    ),
    "all_out": Knob(About.SIDE, {"on": Level("expect the enemy to attack all out", {"expects_all_out": 1})}, _RISK),
    "shielding": Knob(
        About.MEMBER,
        {
            "never": Level("step in for nobody", {"loyalty": 0}),
            "anyone": Level("step in for anyone, however lowly", {"shields_anyone": 1}),
        },
        _RISK,
    ),
    "ward": Knob(
        About.ALLY, {"safe": Level("keep {} safe", {"wards": 1})}, (*_RISK, "duty"), clears=("ward", "loyalty")
    ),
    "loyalty": Knob(
        About.SIDE,
        {"high": Level("look after whoever would fall soonest", _PROTECTIVE)},
        (*_RISK, "duty"),
        clears=("ward", "shielding"),
    ),
    "maneuvers": Knob(
        About.MEMBER,
        {
            "few": Level("use maneuvers sparingly", {"maneuver_price": 4}),
            "many": Level("use maneuvers freely", {"maneuver_price": 0.25}),
        },
        ("thrift",),
    ),
    **{
        use: Knob(
            About.MEMBER,
            {
                "none": Level(f"spend no Blood on {name}", {use: 0}),
                "less": Level(f"spend little Blood on {name}", {use: 0.25}),
                "more": Level(f"spend Blood on {name} first", {use: 4}),
            },
            ("thrift",),
        )
        for use, name in (("healing", "healing"), ("raising", "Physical"), ("celerity", "Celerity"))
    },
}
