"""Ways from bootstrap draws to an interval: numbers in, limits out."""

from typing import Any, NamedTuple

import numpy as np

from rosim._base import Array
from rosim.resampling.facts import Facts
from rosim.summaries import interpolate

METHODS = {
    "guarded": "expanded percentile interval",
    "expanded": "expanded percentile interval",
    "percentile": "percentile interval",
    "basic": "basic interval",
    "normal": "normal interval",
    "bca": "BCa interval",
    "studentized": "studentized interval",
}
"""Each method, and what a caption calls it."""
OUTWARDS = np.array([-1, 1])


class Evidence(NamedTuple):
    """What is known of one of the statistic's values."""

    draws: Array
    """Sorted. The first and the last may be infinite."""
    estimate: float
    facts: Facts

    @property
    def is_finite(self) -> bool:
        return np.isfinite(self.draws[[0, -1]]).all()

    @property
    def se(self) -> float:
        if not self.is_finite:
            return np.inf
        gaps = self.draws - self.draws[0]  # exactly 0 if all are equal
        size = max(gaps[-1], 1e-300)  # so that no square overflows or vanishes
        return size * (gaps / size).std(ddof=1)

    @property
    def bias(self) -> float:
        return (self.draws - self.estimate).mean() if self.is_finite else np.nan


def guarded(found: Evidence, level: float) -> Array:
    """The default where there is no guard: the expanded interval, if anything is known."""
    never_varies = shares_below(found.draws, found.draws[0])[1] == 1
    if found.facts.is_function and never_varies:
        return np.full(2, np.nan)
    return expanded(found, level)


def percentile(found: Evidence, level: float) -> Array:
    return _at(found.draws, critical_values(level))


def expanded(found: Evidence, level: float) -> Array:
    """Hesterberg's expansion: reach as far into the draws as Student's t interval would."""
    freedom, shortfall = allowance(found.facts)
    return _at(found.draws, np.sqrt(shortfall) * critical_values(level, freedom))


def basic(found: Evidence, level: float) -> Array:
    """The percentile interval reflected about the estimate."""
    return 2 * found.estimate - percentile(found, level)[::-1]


def normal(found: Evidence, level: float) -> Array:
    centre = found.estimate - found.bias if found.is_finite else 0
    return centre + critical_values(level) * found.se


def bca(found: Evidence, level: float, pulls: Array) -> Array:
    """Efron's interval: percentiles corrected for bias, and for an se that varies."""
    from scipy.special import ndtri

    least = 0.5 / len(found.draws)
    below = shares_below(found.draws, found.estimate).mean().clip(least, 1 - least)
    bias = ndtri(below)
    acceleration = pulls**2 @ pulls / 6
    z = bias + critical_values(level)
    return _at(found.draws, bias + z / np.maximum(1 - acceleration * z, 1e-9))


def studentized(found: Evidence, level: float, se: float, t: Array) -> Array:
    """Student's interval, with the resamples' own t values in place of his table."""
    t = np.sort(t[~np.isnan(t)])
    points = _at(t, critical_values(level)) if len(t) else np.nan
    if not np.isfinite(points + se).all():
        raise ValueError(
            "Too many resamples have a standard error of 0, or an infinite one, as happens with "
            "few distinct values. So there is no studentized interval. Use the default interval."
        )
    return found.estimate - se * np.flip(points)


def shares_below(draws: Array, value: float) -> Array:
    """The share of sorted draws below a value, without and with ties, rounding aside."""
    tie = rounding(draws, value)
    return np.array([np.mean(draws < value - tie), np.mean(draws <= value + tie)])


def rounding(draws: Array, value: float) -> float:
    """How far from a value one of these sorted draws may lie, and still tie with it."""
    finite = draws[np.isfinite(draws)]
    spread = finite[3 * len(finite) // 4] - finite[len(finite) // 4] if len(finite) else 0
    return 1e-9 * spread + 1e-14 * min(abs(value), 1e308)


def _at(draws: Array, z: Array) -> Array:
    """The draws that stand where these points of a standard normal distribution would."""
    from scipy.special import ndtr

    return interpolate(lambda i, j: (draws[i], draws[j]), len(draws), ndtr(z))


def critical_values(level: float, freedom: Any = np.inf) -> Array:
    """The two points that hold this share of Student's t between them. By default, of a normal."""
    from scipy.special import stdtrit

    return -stdtrit(freedom, (1 - level) / 2) * OUTWARDS


def allowance(facts: Facts) -> tuple[float, float]:
    """The degrees of freedom, and the factor by which the bootstrap's variance is too small.

    A comparison is little surer than its smaller group, so it takes Welch's allowance if that is
    greater. For a single group, Welch's is the usual n - 1.
    """
    n = np.maximum([group.n_units for group in facts.groups], 2.0)
    variances = 1 / n
    freedom = variances.sum() ** 2 / (variances**2 / (n - 1)).sum()
    shortfall = variances.sum() / (variances - variances**2).sum()
    return min(freedom, facts.freedom), max(shortfall, facts.design.n_units / facts.freedom)
