"""The plans that a search for a best reply looks at: where it starts, what it changes, and which it tries in full."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from planner.direction.game_plans import GamePlan, Setting, with_settings
from planner.sim.study.findings import PlanMix
from planner.sim.study.screening import Change, Effect

# Each changes how a side fights so much that other settings gain what they did not before. So does a new first target.
_STYLES = (Setting("caution", "wary"), Setting("pressing", "on"), Setting("reserve", "all"), Setting("caution", "bold"))
# No other settings make up for a style that loses more.
_HOPELESS = -0.25
_SINGLES, _AFRESH, _TOGETHER = 3, 2, (2, 4)
# In standard errors: how far ahead a change must look to join others.
_PROMISING = 0.8


class Start(NamedTuple):
    plan: GamePlan
    style: Setting | None = None
    """The setting of the plan that no change may undo."""


def changes_from(start: Start, settings: Sequence[Setting], is_broad: bool) -> list[Change]:
    """Taking each setting out of a plan, and adding each of `settings`. If `is_broad`, only those for a whole side."""
    plan, style = start
    added = [each for each in settings if each.is_broad or not is_broad] or settings
    changes = [Change(each, adds=False) for each in plan] + [Change(each) for each in added if each not in plan]
    return [each for each in changes if not (style and each.setting.replaces(style))]


def styles_of(settings: Sequence[Setting], gains: Mapping[Change, float]) -> list[Setting]:
    """Wariness, each first target, and then the rest. Those that gained most come first."""
    styles = [each for each in settings if each in _STYLES or each.knob == "first"]
    return sorted(styles, key=lambda each: (each != _STYLES[0], each.knob != "first", -gains.get(Change(each), 0.0)))


def restarts(mix: PlanMix, settings: Sequence[Setting], gains: Mapping[Change, float]) -> list[Start]:
    """The side's other plans, the default one, and its likeliest in each other style. `gains` are over that plan."""
    plan, *others = mix.played
    styles = [each for each in styles_of(settings, gains) if gains.get(Change(each), 0.0) > _HOPELESS]
    styled = [Start(with_settings(plan, [each]), each) for each in styles if each not in plan]
    starts = [*styled[:1], *(Start(each) for each in dict.fromkeys([*others, ()]) if each != plan), *styled[1:]]
    return [each for each in starts if changes_from(each, settings, True)]


def in_style(style: Setting, plans: Iterable[GamePlan]) -> list[GamePlan]:
    """Some plans, each with a style in it."""
    return list(dict.fromkeys(plan if style in plan else with_settings(plan, [style]) for plan in plans))


def promising_plans(plan: GamePlan, effects: Sequence[Effect]) -> list[GamePlan]:
    """From the likeliest: the best changes to a plan, together and each by itself.

    A plan gathers settings that only luck put there, so the best new ones are also tried on the default plan.
    """
    singles = [each.change.made_to(plan) for each in effects[:_SINGLES] if each.gain > 0]
    afresh = [each.change.made_to(()) for each in effects if each.change.adds][: _AFRESH if len(plan) > 1 else 0]
    together, made = [plan], list[Setting]()
    for change, gain, error in effects:
        is_at_odds = any(each.replaces(change.setting) or change.setting.replaces(each) for each in made)
        if gain > _PROMISING * error and not is_at_odds:
            together.append(change.made_to(together[-1]))
            made.append(change.setting)
    several = [together[min(count, len(made))] for count in _TOGETHER]
    return list(dict.fromkeys([*singles[:1], *several, *singles[1:], plan, *afresh]))
