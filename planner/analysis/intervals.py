"""How sure a simulated chance is."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(hits: float, trials: int) -> tuple[float, float]:
    """The 95% Wilson interval, which keeps a width even at 0% and 100%."""
    share, spread = hits / trials, _Z**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    half = _Z * sqrt(share * (1 - share) / trials + spread / (4 * trials)) / (1 + spread)
    return (0.0 if hits == 0 else centre - half, 1.0 if hits == trials else centre + half)
