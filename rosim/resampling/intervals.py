"""Ways from bootstrap draws to an interval: numbers in, limits out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np

from rosim.resampling.facts import Facts
from rosim.summaries import quantiles

NORMAL = NormalDist()
OUTWARDS = np.array([-1, 1])
MOST_REACH = 3.5
"""How many times as far as the percentile interval the jackknife t may reach, on either side."""


@dataclass(frozen=True)
class Evidence:
    """What is known of one of the statistic's values. The dear parts are given only if needed."""

    draws: np.ndarray
    """Sorted."""
    estimate: float
    facts: Facts
    pulls: Any = None
    """The jackknife's `Pulls`: for BCa, and for the default if `wants_jackknife`."""
    t_values: Any = None
    """The data's own se, and each resample's distance from the estimate in its own ses."""

    @cached_property
    def se(self) -> float:
        gaps = self.draws - self.draws[0]  # exactly 0 if all are equal
        size = max(gaps[-1], 1e-300)  # so that no square overflows or vanishes
        return float(size * (gaps / size).std(ddof=1))

    @cached_property
    def bias(self) -> float:
        return float((self.draws - self.estimate).mean())

    @cached_property
    def counts(self) -> np.ndarray | None:
        """For a share or a comparison of two, a row of yes counts and a row of group sizes."""
        groups = self.facts.groups
        if len(groups) <= 2 and all(group.n_yes is not None for group in groups):
            return np.array([[group.n_yes, group.n_rows] for group in groups], dtype=float).T
        if self.facts.traits.is_smooth is None and len(groups) == 1:
            # A user's function is taken for a share if it always gives so many rows out of n,
            # and varies as such a count does.
            n, p = groups[0].n_rows, self.estimate
            yes = n * np.append(self.draws, p)
            is_count = np.abs(yes - yes.round().clip(0, n)).max() < 1e-6
            if is_count and n * self.se**2 <= 1.4 * p * (1 - p):
                return np.array([[yes[-1].round()], [n]])
        return None

    @cached_property
    def bounds(self) -> tuple[float, float]:
        largest = np.abs([self.estimate, self.draws[0], self.draws[-1]]).max()
        if self.facts.traits.is_smooth is None and largest <= 1:
            return -1, 1  # The user's function may well be a correlation.
        return self.facts.traits.bounds

    @property
    def wants_jackknife(self) -> bool:
        is_rough = self.facts.traits.is_smooth is False
        return not is_rough and not self.facts.has_model and self.counts is None


def percentile(found: Evidence, level: float) -> np.ndarray:
    return _at(found.draws, _normal_points(level))


def expanded(found: Evidence, level: float) -> np.ndarray:
    """Hesterberg's expansion: reach as far into the draws as Student's t interval would."""
    freedom, shortfall = _allowance(found.facts)
    return _at(found.draws, math.sqrt(shortfall) * _t(freedom, level) * OUTWARDS)


def basic(found: Evidence, level: float) -> np.ndarray:
    """The percentile interval reflected about the estimate."""
    return 2 * found.estimate - percentile(found, level)[::-1]


def normal(found: Evidence, level: float) -> np.ndarray:
    return found.estimate - found.bias + _normal_points(level) * found.se


def bca(found: Evidence, level: float) -> np.ndarray:
    """Efron's interval: percentiles corrected for bias, and for an se that varies."""
    below, least = shares_below(found.draws, found.estimate).mean(), 0.5 / len(found.draws)
    bias = NORMAL.inv_cdf(min(max(below, least), 1 - least))
    z = bias + _normal_points(level)
    return _at(found.draws, bias + z / np.maximum(1 - found.pulls.skew * z, 1e-9))


def studentized(found: Evidence, level: float) -> np.ndarray:
    """Student's interval, with the resamples' own t values in place of his table."""
    se, t = found.t_values
    t = np.sort(t[~np.isnan(t)])
    limits = np.full(2, np.nan)
    if len(t):
        with np.errstate(invalid="ignore"):
            limits = found.estimate - se * _at(t, _normal_points(level))[::-1]
    if not np.isfinite(limits).all():
        raise ValueError(
            "Too many resamples have a standard error of 0, as happens with few distinct values, "
            "so there is no studentized interval. Use the default interval."
        )
    return limits


def guarded(found: Evidence, level: float) -> np.ndarray:
    """The percentile interval, with either end moved out to where a guard reaches further."""
    methods = guards(found)
    if expanded not in methods:  # That one holds the percentile interval.
        methods.append(percentile)
    ends = np.array([method(found, level) for method in methods])
    return np.array([ends[:, 0].min(), ends[:, 1].max()])


def guards(found: Evidence) -> list[Callable[[Evidence, float], np.ndarray]]:
    """The small-sample intervals that suit a value."""
    if found.counts is not None:
        return [wilson] if found.facts.unit == "row" else [wilson, expanded]
    if not found.wants_jackknife or not found.pulls.any:
        return [expanded]
    # A correlation's bounds hold the t interval back, where the draws still have room.
    return [jackknife_t, expanded] if found.bounds == (-1, 1) else [jackknife_t]


def jackknife_t(found: Evidence, level: float) -> np.ndarray:
    """Student's interval, with the se, the degrees of freedom and the skew from the jackknife."""
    facts, pulls = found.facts, found.pulls
    z, t = _normal_points(level)[1], _t(min(pulls.freedom, facts.freedom), level)
    # The draws keep the jackknife's se in check. It can be far too large for a function that is
    # not smooth, and too small in strata, where leaving out a row changes the stratum's weight.
    se_of_draws = found.se * math.sqrt(max(pulls.shortfall, _allowance(facts)[1]))
    se = np.clip(pulls.se, 0 if facts.stratum_sizes is None else se_of_draws, se_of_draws * t / z)
    z = min(z, 2)  # Further out, Cornish and Fisher's term for skew would turn an end back.
    reach = t * se * (OUTWARDS + pulls.skew * (2 * z * z + 1) / z)
    if facts.unit == "cluster":  # One may stand out by its size alone, which is no sign of a tail.
        most = max(t, _t(2, level)) * min(se, found.se * math.sqrt(_allowance(facts)[1]))
        reach = reach.clip(-most, most)
    return _held_back(found, reach, level)


def _held_back(found: Evidence, reach: np.ndarray, level: float) -> np.ndarray:
    """The limits that reach so far from the estimate, unless the draws or a bound stop them."""
    # Where the draws stop short, as at a bound that rosim does not know, the guard must too.
    ends, middle = percentile(found, level), found.draws[len(found.draws) // 2]
    drawn = np.maximum((ends - found.estimate) * OUTWARDS, (ends - middle) * OUTWARDS)
    reach = reach.clip(-MOST_REACH * drawn[0], MOST_REACH * drawn[1])
    room = np.subtract(found.bounds, found.estimate)
    with np.errstate(all="ignore"):  # An end slows as it nears a bound, and never passes it.
        return found.estimate + np.where(np.isinf(room), reach, room * np.tanh(reach / room))


def wilson(found: Evidence, level: float) -> np.ndarray:
    """Wilson's interval for a share. Two are combined as Newcombe does, or Donner and Zou."""
    facts, z = found.facts, _normal_points(level)[:, None]
    if facts.unit != "row":  # The spread of clusters or blocks is itself an estimate.
        z = _t(_allowance(facts)[0], level) * OUTWARDS[:, None]
    yes, n = found.counts  # type: ignore[misc]
    p = yes / n
    is_binomial = facts.traits.is_smooth and facts.unit == "row" and facts.stratum_sizes is None
    if not is_binomial and facts.traits.sign != "/" and found.se and (p * (1 - p)).any():
        # As many independent rows as would give the draws' se.
        n = n * (p * (1 - p) / n).sum() / (found.se**2 * facts.n_units / facts.freedom)
    ends = (n * p + z * z / 2 + z * np.sqrt(n * p * (1 - p) + z * z / 4)) / (n + z * z)
    reach = ends.clip(0, 1) - p
    if len(p) == 1:
        return p + reach[:, 0]
    first, second = reach[:, 0], reach[::-1, 1]  # The second share works the other way.
    if facts.traits.sign == "-":
        return p[0] - p[1] + OUTWARDS * np.hypot(first, second)
    # The ratios r at which the interval for p[0] - r * p[1] ends at 0: roots of a quadratic.
    a, b, c = p[1] ** 2 - second**2, p[0] * p[1], p[0] ** 2 - first**2
    root = b + np.sqrt(np.maximum(b * b - a * c, 0))
    return np.array([c[0] / root[0] if b else 0, root[1] / a[1]])


METHODS = {
    method.__name__: method
    for method in (guarded, expanded, percentile, basic, normal, bca, studentized)
}


def name_of(method: str, values: list[Evidence]) -> str:
    """What a caption calls the interval."""
    if method != "guarded":
        return {"expanded": "expanded percentile", "bca": "BCa"}.get(method, method) + " interval"
    used = {guard for found in values for guard in guards(found)}
    names = {wilson: "Wilson's", jackknife_t: "the jackknife t"}
    by = " and ".join(name for guard, name in names.items() if guard in used)
    name = "expanded percentile interval" if expanded in used else "percentile interval"
    return f"{name}, guarded by {by}" if by else name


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
    return -NORMAL.inv_cdf((1 - level) / 2) * OUTWARDS


def _t(freedom: float, level: float) -> float:
    from scipy.special import stdtrit

    return -stdtrit(freedom, (1 - level) / 2)


def _allowance(facts: Facts) -> tuple[float, float]:
    """The degrees of freedom, and the factor by which the bootstrap's variance is too small."""
    freedom: float = facts.freedom
    shortfall = facts.n_units / freedom
    if len(facts.groups) > 1:
        # A comparison is little surer than its smaller group. This is Welch's allowance for that.
        n = np.maximum([group.n_units for group in facts.groups], 2.0)
        freedom = min(freedom, (1 / n).sum() ** 2 / (1 / n**2 / (n - 1)).sum())
        shortfall = max(shortfall, (1 / n).sum() / ((n - 1) / n**2).sum())
    return freedom, shortfall
