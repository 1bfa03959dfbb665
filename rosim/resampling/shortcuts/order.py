"""Quantiles of resampled rows, at a cost that does not depend on the number of rows.

To draw a row is to use a uniform number as a place in the sorted data. The gaps between m sorted
uniform numbers are m + 1 exponential numbers over their total, and a sum of j of those is Gamma(j).
"""

from typing import Any

import numpy as np

from rosim._base.inputs import Rng
from rosim.resampling.plan import Plan
from rosim.stats import quantile
from rosim.summaries import interpolate


def draws(plan: Plan) -> Any:
    """For a quantile or a comparison of two, with rows drawn freely or within the two groups."""
    statistic: Any = plan.statistic
    inner, strata, n = getattr(statistic, "inner", statistic), plan.design.strata, len(plan.data)
    if not isinstance(inner, quantile):
        return None
    masks = [np.broadcast_to(part.mask, n) for part in statistic.parts(statistic.terms)]
    for mask in masks:
        if strata and not np.array_equal(mask, strata.codes == strata.codes[mask.argmax()]):
            return None
    groups = [inner.ordered[mask[inner.order]] for mask in masks]
    sizes = np.array([len(group) for group in groups])

    def draw(rng: Rng, k: int) -> np.ndarray:
        drawn: Any = sizes
        if len(groups) == 2 and not strata:
            drawn = rng.multinomial(n, [*sizes / n, 0], k).T[:2]
        values = [_quantiles(*each, inner.q, rng, k) for each in zip(groups, drawn, strict=True)]
        return (statistic.combine(*values) if len(values) == 2 else values[0])[:, None]

    return draw, 2


def _quantiles(ordered: np.ndarray, sizes: Any, q: float, rng: Rng, k: int) -> np.ndarray:
    """The quantile of k resamples of these sizes."""
    m = np.maximum(sizes, 1.0)

    def ranked(rank: Any, _next: Any) -> list[np.ndarray]:
        below = rng.standard_gamma(rank + 1.0, k)
        above = below + rng.standard_exponential(k)
        scale = len(ordered) / (above + rng.standard_gamma(m - rank - 1, k))
        return [ordered.take((x * scale).astype(np.intp), mode="clip") for x in (below, above)]

    return np.where(sizes > 0, interpolate(ranked, m, q), np.nan)
