"""Quantiles of resampled rows, at a cost that does not depend on the number of rows.

To draw a row is to use a uniform number as a place in the sorted data. The j-th smallest of m
uniform numbers is Beta(j, m - j + 1), and the next is the least of the m - j above it.
"""

from typing import Any

import numpy as np

from rosim import stats
from rosim.inputs import Rng
from rosim.resampling.shortcuts.threads import Threaded
from rosim.resampling.shortcuts.urn import split
from rosim.schemes import Rows, Stratified
from rosim.summaries import interpolate


def draws(statistic: Any, scheme: Any, units: Any) -> Threaded | None:
    """For a quantile or a comparison of two, if each group's rows lie in a single stratum."""
    parts = getattr(statistic, "parts", [statistic])
    if type(scheme) not in (Rows, Stratified) or not isinstance(parts[0], stats.quantile):
        return None
    sizes, homes, strata = [len(part.ordered) for part in parts], [0] * len(parts), [units.n]
    if units.strata:
        codes = [units.strata.codes[rows] for rows in getattr(statistic, "rows", [...])]
        if any(np.ptp(each) for each in codes):
            return None
        homes, strata = [each[0] for each in codes], units.strata.sizes.tolist()

    def draw(rng: Rng, k: int) -> np.ndarray:
        if len(set(homes)) == 1:  # The groups compete for their stratum's draws.
            n = strata[homes[0]]
            drawn = list(split(rng, k, n, [*sizes, n - sum(sizes)]))
        else:
            each = zip(sizes, (strata[home] for home in homes), strict=True)
            drawn = [next(split(rng, k, n, [size, n - size])) for size, n in each]
        values = [_quantiles(part, rng, k, m) for part, m in zip(parts, drawn, strict=False)]
        return statistic.formula(*values) if len(parts) == 2 else values[0]

    return Threaded(draw, 10_000, 25 * len(parts))


def _quantiles(statistic: Any, rng: Rng, k: int, sizes: Any) -> np.ndarray:
    """The quantile of k resamples of these sizes."""
    m, ordered, n = np.maximum(sizes, 1.0), statistic.ordered, len(statistic.ordered)
    places: list[np.ndarray] = []

    def ranked(rank: Any) -> np.ndarray:
        rank = rank.astype(float)
        if not places:
            places.append(n * rng.beta(rank + 1, m - rank, size=k))
        else:  # Asked next for the value above. Where the rank is the same, it gets no weight.
            places.append(n - (n - places[0]) * np.exp(rng.standard_exponential(k) / (rank - m)))
        return ordered.take(places[-1].astype(np.intp), mode="clip")

    values = interpolate(ranked, m, statistic.q)
    values[sizes == 0] = np.nan
    return values[None]
