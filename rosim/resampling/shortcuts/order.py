"""Quantiles of resampled rows, at a cost that does not depend on the number of rows.

To draw a row is to use a uniform number as a place in the sorted data. The gaps between m sorted
uniform numbers are m + 1 exponential numbers over their total, and a sum of j of those is Gamma(j).
"""

import math
from typing import Any

import numpy as np

from rosim import stats
from rosim._base.inputs import Rng
from rosim.resampling.shortcuts.threads import Threaded
from rosim.resampling.shortcuts.urn import split
from rosim.rows import Groups
from rosim.schemes import Rows, Stratified
from rosim.summaries import interpolate


def draws(statistic: Any, scheme: Any, units: Any) -> Threaded | None:
    """For a quantile or a comparison of two, with rows drawn freely or within the two groups."""
    parts = getattr(statistic, "parts", [statistic])
    if not isinstance(parts[0], stats.quantile):
        return None
    is_fixed = type(scheme) is Stratified and _are_strata(statistic, units.strata)
    if not is_fixed and type(scheme) is not Rows:
        return None
    sizes = [len(part.ordered) for part in parts]

    def draw(rng: Rng, k: int) -> np.ndarray:
        drawn = sizes if is_fixed else _sizes(rng, k, units.n, sizes)
        values = [_quantiles(part, rng, k, m) for part, m in zip(parts, drawn, strict=True)]
        return statistic.formula(*values) if len(parts) == 2 else values[0]

    return Threaded(draw, 10_000, 25 * len(parts))


def _are_strata(statistic: Any, strata: Groups) -> bool:
    """Whether each of the groups that are compared is one whole stratum."""
    return hasattr(statistic, "rows") and all(
        np.array_equal(rows, np.flatnonzero(strata.codes == strata.codes[rows[0]]))
        for rows in statistic.rows
    )


def _sizes(rng: Rng, k: int, n: int, sizes: list[int]) -> list[Any]:
    """How many of its n rows each of k resamples has from each group."""
    if len(sizes) == 1:
        return [n]
    # The first is binomial. To draw how often each count comes up is quicker than to draw k counts.
    reach = 10 * math.isqrt(sizes[0]) + 30  # Any other count is rarer than 1 in 10**20.
    count = np.arange(max(0, sizes[0] - reach), min(n, sizes[0] + reach) + 1)
    log_steps = np.log((n - count[:-1]) / count[1:] * sizes[0] / (n - sizes[0]))
    log_chance = np.append(0, log_steps.cumsum())
    chance = np.exp(log_chance - log_chance.max())
    first = rng.permutation(count.repeat(rng.multinomial(k, chance / chance.sum())))
    return [first, next(split(rng, k, n - first, [sizes[1], n - sum(sizes)]))]


def _quantiles(statistic: Any, rng: Rng, k: int, sizes: Any) -> np.ndarray:
    """The quantile of k resamples of these sizes."""
    m, ordered = np.maximum(sizes, 1.0), statistic.ordered

    def ranked(rank: Any, _next: Any) -> list[np.ndarray]:
        below = rng.standard_gamma(rank + 1.0, k)
        above = below + rng.standard_exponential(k)
        scale = len(ordered) / (above + rng.standard_gamma(m - rank - 1, k))
        return [ordered.take((x * scale).astype(np.intp), mode="clip") for x in (below, above)]

    values = interpolate(ranked, m, statistic.q)
    values[sizes == 0] = np.nan
    return values[None]
