"""What a user is told of a study."""

from dataclasses import dataclass

_SETTLED = 0.03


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


def how_settled(study: StudySummary | None) -> str:
    """How far better play might move the odds, which their interval does not show."""
    if study is None:
        return "The fight was not studied, so better play could move these odds a long way."
    if study.gain is None:
        return "The fight is too large or too long to study, so better play could move these odds a long way."
    found = f"after {study.fights:,} practice fights, the best reply found gains {100 * study.gain:.1f} points"
    if max(study.gain, study.noise) <= _SETTLED:
        return f"The odds are settled: {found}."
    if study.gain <= _SETTLED:
        return f"The odds are roughly settled: {found}, but a gain of {100 * study.noise:.0f} could have been missed."
    return f"The odds are not fully settled: {found}, so better play could move them about that far."
