"""Ways from bootstrap draws to an interval: numbers in, limits out."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from rosim.resampling.facts import Facts
from rosim.summaries import quantiles

NORMAL = NormalDist()
OUTWARDS = np.array([-1, 1])


@dataclass(frozen=True)
class Evidence:
    """What is known of one of the statistic's values. The dear parts are given only if needed."""

    draws: np.ndarray
    """Sorted. The first and the last may be infinite."""
    estimate: float
    facts: Facts
    guard: Any = None
    """The limits of the statistic's textbook interval, if it has one."""
    pulls: Any = None
    """How far each unit pulls the value, by the jackknife."""
    t_values: Any = None
    """The data's own se, and each resample's distance from the estimate in its own ses."""

    @property
    def is_finite(self) -> bool:
        return np.isfinite(self.draws[[0, -1]]).all()

    @property
    def se(self) -> float:
        if not self.is_finite:
            return math.inf
        gaps = self.draws - self.draws[0]  # exactly 0 if all are equal
        size = max(gaps[-1], 1e-300)  # so that no square overflows or vanishes
        return float(size * (gaps / size).std(ddof=1))

    @property
    def bias(self) -> float:
        with np.errstate(invalid="ignore"):
            return float((self.draws - self.estimate).mean())

    @property
    def never_varies(self) -> bool:
        return shares_below(self.draws, self.draws[0])[1] == 1


def guarded(found: Evidence, level: float) -> np.ndarray:
    """The expanded interval or, with a guard, the wider of that guard and the percentile interval.

    Clusters and blocks are often few, so with them the expanded interval stays.
    """
    if found.guard is None:
        has_no_limits = found.facts.is_function and found.never_varies
        return np.full(2, np.nan) if has_no_limits else expanded(found, level)
    low, high = (expanded if found.facts.design.units else percentile)(found, level)
    return np.array([min(low, found.guard[0]), max(high, found.guard[1])])


def percentile(found: Evidence, level: float) -> np.ndarray:
    return _at(found.draws, normal_points(level))


def expanded(found: Evidence, level: float) -> np.ndarray:
    """Hesterberg's expansion: reach as far into the draws as Student's t interval would."""
    freedom, shortfall = allowance(found.facts)
    return _at(found.draws, math.sqrt(shortfall) * t_points(freedom, level))


def basic(found: Evidence, level: float) -> np.ndarray:
    """The percentile interval reflected about the estimate."""
    return 2 * found.estimate - percentile(found, level)[::-1]


def normal(found: Evidence, level: float) -> np.ndarray:
    centre = found.estimate - found.bias if found.is_finite else 0
    return centre + normal_points(level) * found.se


def bca(found: Evidence, level: float) -> np.ndarray:
    """Efron's interval: percentiles corrected for bias, and for an se that varies."""
    least = 0.5 / len(found.draws)
    below = shares_below(found.draws, found.estimate).mean().clip(least, 1 - least)
    bias = NORMAL.inv_cdf(below)
    squares = found.pulls**2  # They total at least 1, unless all are 0.
    acceleration = np.sum(squares * found.pulls) / max(squares.sum(), 1) ** 1.5 / 6
    z = bias + normal_points(level)
    return _at(found.draws, bias + z / np.maximum(1 - acceleration * z, 1e-9))


def studentized(found: Evidence, level: float) -> np.ndarray:
    """Student's interval, with the resamples' own t values in place of his table."""
    se, t = found.t_values
    t = np.sort(t[~np.isnan(t)])
    points = _at(t, normal_points(level)) if len(t) else np.nan
    if not np.isfinite(points + se).all():
        raise ValueError(
            "Too many resamples have a standard error of 0, or an infinite one, as happens with "
            "few distinct values. So there is no studentized interval. Use the default interval."
        )
    return found.estimate - se * np.flip(points)


METHODS = {
    method.__name__: method
    for method in (guarded, expanded, percentile, basic, normal, bca, studentized)
}


def shares_below(draws: np.ndarray, value: float) -> np.ndarray:
    """The share of sorted draws below a value, without and with ties, rounding aside."""
    low, high = draws.searchsorted([-1e308, 1e308])  # the finite ones
    margin = (high - low) // 4
    spread = draws[high - 1 - margin] - draws[low + margin] if high > low else 0
    rounding = 1e-9 * spread + 1e-14 * min(abs(value), 1e308)
    counts = draws.searchsorted(value - rounding), draws.searchsorted(value + rounding, "right")
    return np.array(counts) / len(draws)


def _at(draws: np.ndarray, z: np.ndarray) -> np.ndarray:
    """The draws that stand where these points of a standard normal distribution would."""
    shares = np.array([NORMAL.cdf(each) for each in z])
    below = draws[(shares * (len(draws) - 1)).astype(int)]
    with np.errstate(invalid="ignore"):
        return np.where(np.isinf(below), below, quantiles(draws, shares))


def normal_points(level: float) -> np.ndarray:
    """The two points that hold this share of a standard normal distribution between them."""
    return -NORMAL.inv_cdf((1 - level) / 2) * OUTWARDS


def t_points(freedom: Any, level: float) -> np.ndarray:
    """The same for Student's t."""
    from scipy.special import stdtrit

    return -stdtrit(freedom, (1 - level) / 2) * OUTWARDS


def allowance(facts: Facts) -> tuple[float, float]:
    """The degrees of freedom, and the factor by which the bootstrap's variance is too small."""
    freedom: float = facts.freedom
    shortfall = facts.design.n_units / freedom
    if len(facts.groups) > 1:
        # A comparison is little surer than its smaller group. This is Welch's allowance for that.
        n = np.maximum([group.n_units for group in facts.groups], 2.0)
        freedom = min(freedom, (1 / n).sum() ** 2 / (1 / n**2 / (n - 1)).sum())
        shortfall = max(shortfall, (1 / n).sum() / ((n - 1) / n**2).sum())
    return freedom, shortfall
