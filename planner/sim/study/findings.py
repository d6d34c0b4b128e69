"""What a study finds, and drawing one fight's game plans from it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from planner.core.dice import MAX_SEED, roller_key, splitmix
from planner.direction.game_plans import GamePlan, Setting
from planner.sim.suppositions import Supposition


@dataclass(frozen=True)
class PlanMix:
    """The game plans that a side has found, and how often it plays each."""

    plans: tuple[GamePlan, ...] = ((),)
    shares: tuple[float, ...] = (1.0,)
    gain: float | None = None
    """What the best reply in the last search gained over the mix. None if there was no search."""
    score: float | None = None
    """Against the other sides' mixes, in the study's own fights."""
    noise: float = 0.0
    """The standard error of that score. A smaller gain is easily missed."""
    worth: tuple[tuple[Setting, float], ...] = ()
    """What the side would lose without each setting, where that was measured. It changes only how a plan is told."""

    @cached_property
    def played(self) -> dict[GamePlan, float]:
        """The plans that have a share, from the likeliest."""
        pairs = sorted(zip(self.plans, self.shares, strict=True), key=lambda pair: -pair[1])
        return {plan: share for plan, share in pairs if share}

    @property
    def likeliest(self) -> GamePlan:
        return next(iter(self.played))

    def place_drawn(self, side: str, fight_keys: Any) -> Any:
        """The place among `played` of the plan for a fight. It takes one fight's key, or an array of them."""
        luck = splitmix(roller_key(f"game plan {side}"), fight_keys) / MAX_SEED
        return sum(luck > edge for edge in list(accumulate(self.played.values()))[:-1]) + (luck < 0)

    def drawn(self, side: str, fight_key: int) -> GamePlan:
        """The plan that a side plays in one fight."""
        return list(self.played)[int(self.place_drawn(side, fight_key))]


@dataclass(frozen=True)
class Study:
    """Its mixes are by side."""

    mixes: Mapping[str, PlanMix]
    """What each side that plays by a game plan will play."""
    expected: Mapping[str, PlanMix]
    """What the others expect of each side, not knowing how it is directed."""
    fights: int = 0
    supposed: tuple[Supposition, ...] = ()
    """For sides that have copied their play from a like fight. No search finds these."""

    @property
    def played(self) -> dict[str, dict[GamePlan, float]]:
        return {side: mix.played for side, mix in self.mixes.items()}

    def to_document(self) -> dict[str, Any]:
        """The study as plain data, for the cache."""
        return asdict(self)

    @classmethod
    def from_document(cls, document: Mapping[str, Any]) -> "Study":
        """Raises LookupError, TypeError or ValueError if it is not one that `to_document` made."""

        def mixes(key: str) -> dict[str, PlanMix]:
            return {side: _mix(each) for side, each in document[key].items()}

        return cls(mixes("mixes"), mixes("expected"), document["fights"])


def pooled(mix: PlanMix, *others: PlanMix) -> PlanMix:
    """A mix that also knows the plans of others, and as yet gives them no share."""
    plans = tuple(dict.fromkeys(plan for each in (mix, *others) for plan in each.plans))
    return replace(mix, plans=plans, shares=mix.shares + (0.0,) * (len(plans) - len(mix.plans)))


def pooled_studies(study: Study, others: Iterable[Study | None]) -> Study:
    """A study in which each side also knows the plans that it played in others."""
    known = list(filter(None, others))

    def shared(own: Mapping[str, PlanMix], theirs: list[Mapping[str, PlanMix]]) -> dict[str, PlanMix]:
        return {
            side: pooled(mix, *(PlanMix(tuple(each[side].played)) for each in theirs if side in each))
            for side, mix in own.items()
        }

    return Study(
        shared(study.mixes, [each.mixes for each in known]),
        shared(study.expected, [each.expected for each in known]),
        study.fights,
    )


def _mix(document: Mapping[str, Any]) -> PlanMix:
    plans = tuple(tuple(map(_setting, plan)) for plan in document["plans"])
    worth = tuple((_setting(setting), figure) for setting, figure in document["worth"])
    return PlanMix(plans, tuple(document["shares"]), document["gain"], document["score"], document["noise"], worth)


def _setting(fields: list[Any]) -> Setting:
    knob, level, members, subject = fields
    return Setting(knob, level, tuple(members), subject)
