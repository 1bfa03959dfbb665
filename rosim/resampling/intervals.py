"""Ways from bootstrap draws to an interval: numbers in, limits out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from rosim.resampling.facts import Facts
from rosim.summaries import quantiles

NORMAL = NormalDist()


@dataclass(frozen=True)
class Evidence:
    """What is known of one of the statistic's values. The dear parts are made on request."""

    draws: np.ndarray
    """Sorted."""
    estimate: float
    facts: Facts
    influences: Callable[[], tuple[np.ndarray, np.ndarray, np.ndarray]]
    """From the jackknife: each unit's pull, its repeats, and the size of its stratum."""
    t_values: Callable[[], tuple[float, np.ndarray]]
    """The data's own se, and each resample's distance from the estimate in its own ses."""

    @cached_property
    def se(self) -> float:
        gaps = self.draws - self.draws[0]  # exactly 0 if all are equal
        size = max(gaps[-1], 1e-300)  # so that no square overflows or vanishes
        return float(size * (gaps / size).std(ddof=1))

    @cached_property
    def bias(self) -> float:
        return float((self.draws - self.estimate).mean())


def percentile(found: Evidence, level: float) -> np.ndarray:
    return _at(found.draws, _normal_points(level))


def expanded(found: Evidence, level: float) -> np.ndarray:
    """Hesterberg's expansion: reach as far into the draws as Student's t interval would."""
    return _at(found.draws, _expanded_points(found.facts, level))


def basic(found: Evidence, level: float) -> np.ndarray:
    """The percentile interval reflected about the estimate."""
    return 2 * found.estimate - percentile(found, level)[::-1]


def normal(found: Evidence, level: float) -> np.ndarray:
    return found.estimate - found.bias + _normal_points(level) * found.se


def bca(found: Evidence, level: float) -> np.ndarray:
    """Efron's interval: percentiles corrected for bias, and for an se that varies."""
    below = shares_below(found.draws, found.estimate).mean()
    return _corrected(found, _normal_points(level), below)


def studentized(found: Evidence, level: float) -> np.ndarray:
    """Student's interval, with the resamples' own t values in place of his table."""
    se, t = found.t_values()
    t = np.sort(t[~np.isnan(t)])
    with np.errstate(invalid="ignore"):
        limits = found.estimate - se * _at(t, _normal_points(level))[::-1] if len(t) else t
    if not len(t) or not np.isfinite(limits).all():
        raise ValueError(
            "Too many resamples have a standard error of 0, as happens with few distinct values, "
            "so there is no studentized interval. Use the default interval."
        )
    return limits


def guarded(found: Evidence, level: float) -> np.ndarray:
    """The expanded interval, with either end moved out if BCa's correction reaches further."""
    limits = expanded(found, level)
    if not found.facts.knows_units or found.facts.n_units > 500:
        return limits
    below = float(np.clip(0.5, *shares_below(found.draws, found.estimate)))
    corrected = _corrected(found, _expanded_points(found.facts, level), below)
    return np.sort([*limits, *corrected])[[0, -1]]


METHODS = {
    method.__name__: method
    for method in (guarded, expanded, percentile, basic, normal, bca, studentized)
}


def name_of(method: str, facts: Facts) -> str:
    """What a caption calls the interval."""
    if method == "guarded":
        is_guarded = facts.knows_units and facts.n_units <= 500
        return "expanded percentile interval" + ", guarded for skew" * is_guarded
    return {"expanded": "expanded percentile", "bca": "BCa"}.get(method, method) + " interval"


def shares_below(draws: np.ndarray, value: float) -> np.ndarray:
    """The share of sorted draws below a value, without and with ties, rounding aside."""
    margin = len(draws) // 20
    rounding = 1e-9 * (draws[-1 - margin] - draws[margin]) + 1e-15 * abs(value)
    counts = draws.searchsorted(value - rounding), draws.searchsorted(value + rounding, "right")
    return np.array(counts) / len(draws)


def _at(draws: np.ndarray, z: np.ndarray) -> np.ndarray:
    """The draws that stand where these points of a standard normal distribution would."""
    return quantiles(draws, [NORMAL.cdf(each) for each in z])


def _normal_points(level: float) -> np.ndarray:
    return NORMAL.inv_cdf((1 - level) / 2) * np.array([1, -1])


def _expanded_points(facts: Facts, level: float) -> np.ndarray:
    from scipy.special import stdtrit

    freedom: float = facts.n_units - facts.n_fitted
    shortfall = facts.n_units / freedom  # The bootstrap's variance is too small by this factor.
    if len(facts.groups) > 1:
        # A comparison is little surer than its smaller group. This is Welch's allowance for that.
        n = np.maximum([group.n_units for group in facts.groups], 2.0)
        freedom = min(freedom, (1 / n).sum() ** 2 / (1 / n**2 / (n - 1)).sum())
        shortfall = max(shortfall, (1 / n).sum() / ((n - 1) / n**2).sum())
    return math.sqrt(shortfall) * stdtrit(freedom, (1 - level) / 2) * np.array([1, -1])


def _corrected(found: Evidence, z: np.ndarray, below: float) -> np.ndarray:
    least = 0.5 / len(found.draws)
    bias, a = NORMAL.inv_cdf(min(max(below, least), 1 - least)), _acceleration(found)
    return _at(found.draws, bias + (bias + z) / np.maximum(1 - a * (bias + z), 1e-9))


def _acceleration(found: Evidence) -> float:
    """A sixth of the skewness that the jackknife finds."""
    pull, repeats, _ = found.influences()
    if not (largest := np.abs(pull).max(initial=0)) > 1e-14 * abs(found.estimate):
        return 0.0
    pull = pull / largest
    return float(repeats @ pull**3 / (repeats @ pull**2) ** 1.5 / 6)
