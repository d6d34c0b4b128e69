"""A game plan: the knobs that a side sets for one fight, and the briefs and the words that they come to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from planner.core.dice import roller_key
from planner.core.records import copied
from planner.core.state import USUAL_SKILL, AnyScene, BaseScene, Brief, MemberId, Names, SideId, add_to, own_brief
from planner.direction.knobs import KNOBS, About
from planner.words import listed

_USUAL = Brief()
_ABOUT_A_MEMBER = (About.ALLY, About.ENEMY, About.OPPONENT)
_MOST_SENTENCES, _MOST_NAMED = 2, 3


class Setting(NamedTuple):
    """One knob at one level. It goes by names, so it carries over to a variant of the fight."""

    knob: str
    level: str
    members: tuple[str, ...] = ()
    """Empty for the whole side."""
    subject: str = ""
    """The ally, enemy, action or boost."""

    def __str__(self) -> str:
        says = KNOBS[self.knob].levels[self.level].says.format(self.subject)
        if not self.members:
            return f"{says[0].upper()}{says[1:]}."
        who = listed(self.members) if len(self.members) <= _MOST_NAMED else f"{self.members[0]} and its like"
        return f"Have {who} {says}."

    @property
    def is_broad(self) -> bool:
        """Whether it is one of the few that change how a whole side fights."""
        return not self.members and self.knob != "priority"

    @property
    def is_a_target(self) -> bool:
        """Whether it names the one enemy that a side, or a member, goes for."""
        return "focus" in KNOBS[self.knob].levels[self.level].sets

    @property
    def joins_a_set(self) -> bool:
        """Whether its subject joins those that a brief has. Any other setting takes the place of what was there."""
        return bool(self.subject) and KNOBS[self.knob].about is not About.OPPONENT

    def replaces(self, other: "Setting") -> bool:
        """Whether adding this setting to a plan takes the other out of it."""
        is_same_knob = self.knob == other.knob and (self.is_a_target or self.subject == other.subject)
        return (is_same_knob or other.knob in KNOBS[self.knob].clears) and self.members in ((), other.members)


GamePlan = tuple[Setting, ...]
"""Its settings are in the order in which they were found. With none it is the default plan."""


def with_settings(plan: GamePlan, settings: Iterable[Setting]) -> GamePlan:
    """A plan with more settings, and without those that they replace."""
    for setting in settings:
        if setting not in plan:
            plan = (*(each for each in plan if not setting.replaces(each)), setting)
    return plan


def as_if_directed(plan: GamePlan, setting: Setting) -> GamePlan:
    """A plan with one more setting, and without those that a temperament or an order to that effect would rule out."""
    fields = KNOBS[setting.knob].levels[setting.level].sets.keys()
    return with_settings(tuple(each for each in plan if fields.isdisjoint(KNOBS[each.knob].fixed_by)), [setting])


def in_words(plan: GamePlan, worth: Mapping[Setting, float]) -> str:
    """A sentence or two, for the Storyteller: the settings of most `worth`, without those that changed no fight.

    A first target shows most at the table, so it comes first. An exception for one member follows the side's rule.
    """
    # Two settings can each cover for the other, so a plan is never told as empty.
    telling = [each for each in plan if worth.get(each) != 0] or plan
    told = sorted(telling, key=lambda each: (each.knob != "first", -worth.get(each, 0.0)))[:_MOST_SENTENCES]
    told.sort(key=lambda each: bool(each.members))
    return " ".join(map(str, told)) or "Take the best move each turn. No special plan does better."


def is_free(brief: Brief, *fields: str) -> bool:
    """Whether the side's direction has left these fields of a member's brief alone."""
    return all(getattr(brief, name) == getattr(_USUAL, name) for name in fields)


def members_under(setting: Setting, scene: BaseScene, names: Names, side: SideId) -> list[int]:
    """Those that a setting applies to: the side's members that it names, and whose direction allows it."""
    return [
        who
        for who, name in enumerate(names.members)
        if scene.members[who].side == side
        and (not setting.members or name in setting.members)
        and is_free(own_brief(scene, who), *KNOBS[setting.knob].fixed_by)
        and _place_of(setting, names, who) is not None
    ]


def in_order(plan: GamePlan) -> list[Setting]:
    """A member's own settings come last, since they override those for its side."""
    return sorted(plan, key=lambda each: bool(each.members))


def key_of_plan(plan: GamePlan) -> int:
    """The default plan's is 0."""
    return roller_key(repr(plan)) if plan else 0


def planned_briefs(plan: GamePlan, scene: BaseScene, names: Names, side: SideId) -> dict[int, Brief]:
    """A new brief for each of a side's members: its direction, with the plan in what that leaves free."""
    briefs = {who: copied(own_brief(scene, who)) for who, each in enumerate(scene.members) if each.side == side}
    for setting in in_order(plan):
        knob = KNOBS[setting.knob]
        for who in members_under(setting, scene, names, side):
            brief, place = briefs[who], _place_of(setting, names, who) or 0
            for name, value in knob.levels[setting.level].sets.items():
                if not setting.joins_a_set:
                    setattr(brief, name, copied(getattr(_USUAL, name)) if setting.subject else value)
                if knob.about in _ABOUT_A_MEMBER:
                    add_to(getattr(brief, name), place)
                elif setting.subject:
                    setattr(brief, name, getattr(brief, name) | 1 << place)
    key = key_of_plan(plan)
    for brief in briefs.values():
        brief.plan_key = key
    return briefs


def with_plans(scene: AnyScene, names: Names, plans: Mapping[int, GamePlan]) -> AnyScene:
    """A shallow copy of a scene, in which these sides are briefed with their plans."""
    briefs, directed = [_USUAL, *(own_brief(scene, who) for who in range(scene.member_count))], scene.directed
    for side, plan in plans.items():
        directed |= bool(plan) << side
        for who, brief in planned_briefs(plan, scene, names, side).items() if plan else ():
            briefs[who + 1] = brief
    return replace(scene, briefs=briefs, directed=directed)


def as_known_to(scene: AnyScene, sides: Sequence[SideId]) -> AnyScene:
    """A shallow copy of a scene, in which every other side has no temperament, morale, skill or orders."""
    known = sum(1 << side for side in sides)
    scene = replace(
        scene,
        directed=scene.directed & known,
        sides=[
            side if n in sides else replace(side, has_morale=0, breaks_at=0.0, effort=1.0, skill=USUAL_SKILL)
            for n, side in enumerate(scene.sides)
        ],
    )
    return replace(scene, briefs=[_USUAL, *(own_brief(scene, who) for who in range(scene.member_count))])


def _place_of(setting: Setting, names: Names, who: MemberId) -> int | None:
    """The number of a setting's subject, or None if this fight has no such thing."""
    about = KNOBS[setting.knob].about
    own = names.actions[who] if about is About.ACTION else names.boosts[who] if about is About.BOOST else ("",)
    known = names.members if about in _ABOUT_A_MEMBER else own
    return known.index(setting.subject) if setting.subject in known else None
