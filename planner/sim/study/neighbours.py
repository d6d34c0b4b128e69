"""The plans that a search for a best reply looks at: which changes it screens, and which plans it races."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, islice, product, starmap
from random import Random

from planner.direction.game_plans import GamePlan, Setting, as_if_directed, with_settings
from planner.direction.knobs import BAN_ON_ACTION, BAN_ON_BOOST
from planner.sim.study.findings import PlanMix
from planner.sim.study.screening import Change, Effect

Opening = Callable[[GamePlan], Hashable]
"""Equal for plans under which a side first declares the same, and None if it is not about to declare."""

_WARY, _OUTLASTING = Setting("caution", "wary"), Setting("outlasting", "on")
_TEMPERAMENTS = (_WARY, Setting("abandon", "on"))
# Each changes how a side fights so much that other settings gain what they did not before. So does a new first target.
_STYLES = (
    *_TEMPERAMENTS,
    _OUTLASTING,
    Setting("caution", "bold"),
    Setting("pressing", "on"),
    Setting("reserve", "all"),
)
# The other knobs, each with its level, that an order or a temperament can set.
_ALSO_DIRECTED = {"opponent": "own", "priority": "last", "ward": "safe", "loyalty": "high", "spread": "wide"}.items()
_TARGET_ORDERS = {"first": "first", "priority": "last"}.items()
_BANS = (BAN_ON_ACTION, BAN_ON_BOOST)
_MAIN_SHARE = 0.25
_LATEST = 2
_SINGLES, _AFRESH, _TOGETHER = 3, 2, (2, 4)
# In standard errors: how far ahead a change must look to join others.
_PROMISING = 0.8


def unsafe_settings(settings: Sequence[Setting]) -> set[Setting]:
    """An enemy who stops spending can beat endless wariness badly, and only an audit is sure to try that."""
    return {_WARY._replace(members=each.members) for each in settings if each.knob == _OUTLASTING.knob}


def changes_from(plan: GamePlan, settings: Sequence[Setting], is_broad: bool) -> list[Change]:
    """Taking each setting out of a plan, and adding each of `settings`. If `is_broad`, only those for a whole side."""
    added = [each for each in settings if each.is_broad or not is_broad] or settings
    return [Change(each, adds=False) for each in plan] + [Change(each) for each in added if each not in plan]


def styles_of(settings: Sequence[Setting], gains: Mapping[Change, float]) -> list[Setting]:
    """Wariness, each first target, and then the rest. Those that gained most come first."""

    def rank(style: Setting) -> tuple[bool, bool, float]:
        return style not in (_WARY, _OUTLASTING), style.knob != "first", -gains.get(Change(style), 0.0)

    return sorted((each for each in settings if each in _STYLES or each.knob == "first"), key=rank)


def restyled_plans(mix: PlanMix, settings: Sequence[Setting]) -> Iterator[GamePlan]:
    """Whatever a temperament, or the commonest orders to a whole side, would make of each plan that it plays.

    One that has lately lost its share can be the best under an order, so the latest are among them.
    """
    return _in_styles((*mix.played, *mix.plans[-_LATEST:]), styles_of(settings, {}))


def in_every_style(plan: GamePlan, settings: Sequence[Setting]) -> Iterator[GamePlan]:
    """Whatever a temperament, or the commonest orders to a whole side, would make of one plan."""
    return (as_if_directed(plan, style) for style in styles_of(settings, {}))


def directed_plans(mix: PlanMix, settings: Sequence[Setting]) -> Iterator[GamePlan]:
    """Whatever one of the other orders would make of a mix, or an order about a target with a temperament."""
    others = (as_if_directed(mix.likeliest, each) for each in settings if each[:2] in _ALSO_DIRECTED)
    aimed = [
        as_if_directed(plan, each) for each in settings if each[:2] in _TARGET_ORDERS for plan in (mix.likeliest, ())
    ]
    pairs = product(aimed, (each for each in settings if each in _TEMPERAMENTS))
    return chain(others, starmap(as_if_directed, pairs))


def main_plans(mix: PlanMix) -> list[GamePlan]:
    """Those that a side often plays, from the likeliest."""
    return [plan for plan, share in mix.played.items() if share >= _MAIN_SHARE or plan == mix.likeliest]


def new_starts(mix: PlanMix, settings: Sequence[Setting]) -> list[GamePlan]:
    """No one change may improve a plan, while a far better one lies a few changes from another start."""
    return [mix.likeliest, (), *((each,) for each in _TEMPERAMENTS if each in settings)]


def plans_with_a_ban(mix: PlanMix, settings: Sequence[Setting]) -> Iterator[GamePlan]:
    """Going without one action or boost, so that a sheet does no worse for having it.

    The side's main plans may have been built round its use, so the default plan and a wary one go without it too.
    """
    starts = [*main_plans(mix), ()]
    starts += [as_if_directed(mix.likeliest, _WARY)] * (_WARY in settings)
    return starmap(as_if_directed, product(starts, (each for each in settings if each[:2] in _BANS)))


def without_its_style(plan: GamePlan) -> GamePlan:
    """A style can mask what other settings would gain, as spending with abandon does any care with Blood."""
    return tuple(each for each in plan if each not in _STYLES)


def _in_styles(plans: Iterable[GamePlan], styles: Sequence[Setting]) -> Iterator[GamePlan]:
    return starmap(as_if_directed, product((*plans, ()), styles))


def _with_more(mix: PlanMix, *stages: Iterable[Iterable[Setting]]) -> Iterator[GamePlan]:
    return (with_settings(plan, more) for more in chain(*stages) for plan in (mix.likeliest, ()))


def with_pairs(mix: PlanMix, settings: Sequence[Setting], seed: int) -> Iterator[GamePlan]:
    """The likeliest plan and the default one, with each pair of the settings for a whole side, in a random order."""
    pairs = list(combinations((each for each in settings if each.is_broad), 2))
    return _with_more(mix, Random(seed).sample(pairs, len(pairs)))


def new_openings(plans: Iterable[GamePlan], known: Iterable[GamePlan], opening: Opening) -> Iterator[GamePlan]:
    """One of the plans for each opening that no `known` one has.

    Some settings gain only together, most often because they change who meets whom in the first turn. Few of the many
    pairs do that, and no fight is needed to find them.
    """
    seen = set(map(opening, known))
    for plan in () if None in seen else plans:
        if opening(plan) not in seen:
            seen.add(opening(plan))
            yield plan


def candidates(
    mix: PlanMix, settings: Sequence[Setting], gains: Mapping[Change, float], opening: Opening, most: int
) -> Iterator[GamePlan]:
    """Plans to race against a mix, from the likeliest to gain. It looks at the openings of up to `most` plans.

    `gains` are those that screening has found.
    """
    broad, styles = [each for each in settings if each.is_broad], styles_of(settings, gains)
    looked_at = islice(_with_more(mix, zip(broad), combinations(broad, 2), zip(settings)), most)
    yield from _in_styles(mix.played, styles)
    yield from new_openings(looked_at, mix.played, opening)
    yield from (with_settings(plan, [style]) for plan, style in product(mix.played, styles))
    yield from _with_more(mix, zip(broad), ((style, each) for each in broad for style in styles))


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
