"""Quicker ways to the same distribution. Without this file every answer would only take longer.

Each gives a function that makes k draws and the numbers that it holds for each, or else None.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base.columns import Array, Term
from rosim._base.inputs import Rng
from rosim.batches import Batch
from rosim.nulls import Shuffle
from rosim.resampling.pairs import DrawnInPairs
from rosim.resampling.plan import Plan
from rosim.schemes import Rows, Stratified
from rosim.stats import quantile
from rosim.stats.base import Weights
from rosim.summaries import interpolate

COST_OF_A_COUNT = 64
"""Drawing how often a value comes up takes about as long as so many single draws."""


def shortcut(plan: Plan) -> Any:
    """The one that suits the plan, if any does."""
    statistic, kind = plan.statistic, type(plan.scheme)
    if plan.builds_data_sets or kind not in (Rows, Stratified, Shuffle):
        return None
    if kind is Shuffle:
        return _by_choosing(plan)
    if isinstance(statistic.innermost, quantile):
        return _by_order(plan)
    if statistic.from_totals and statistic.names is None:  # A regression has too many terms.
        return _by_values(plan) or _by_pairs(plan)
    return None


def _by_order(plan: Plan) -> Any:
    """A quantile or a comparison of two, at a cost that does not depend on the number of rows."""
    statistic: Any = plan.statistic
    inner, strata, n = statistic.innermost, plan.design.strata, len(plan.data)
    groups = []
    for mask in statistic.groups(statistic.terms).values():
        mask = np.broadcast_to(mask, n)
        groups.append(inner.ordered[mask[inner.order]])
        is_stratum = strata and np.array_equal(mask, strata.codes == strata.codes[mask.argmax()])
        if len(groups) > 2 or (strata and not is_stratum):
            return None

    def draw(rng: Rng, k: int) -> Array:
        sizes: Any = np.array(list(map(len, groups)))
        if statistic.sign and not strata:
            sizes = rng.multinomial(n, [*sizes / n, 0], k).T
        values = [_quantiles(x, m, inner.q, rng, k) for x, m in zip(groups, sizes, strict=False)]
        return (statistic.combine(*values) if statistic.sign else values[0])[:, None]

    return draw, 2


def _quantiles(ordered: Array, sizes: Any, q: float, rng: Rng, k: int) -> Array:
    """The quantile of k resamples of these sizes.

    To draw a row is to use a uniform number as a place in the sorted data. The gaps between m
    sorted uniform numbers are m + 1 exponential numbers over their total, and a sum of j of those
    is Gamma(j).
    """
    m = np.maximum(sizes, 1.0)

    def ranked(rank: Any, _next: Any) -> list:
        below = rng.standard_gamma(rank + 1.0, k)
        above = below + rng.standard_exponential(k)
        scale = len(ordered) / (above + rng.standard_gamma(m - rank - 1, k))
        return [ordered.take((x * scale).astype(int), mode="clip") for x in (below, above)]

    return np.where(sizes > 0, interpolate(ranked, m, q), np.nan)


def _by_values(plan: Plan) -> Any:
    """One column of few values, as yes/no data have: draw how often each value comes up."""
    x, *others = plan.statistic.terms
    n = len(x.values)
    most = n // COST_OF_A_COUNT
    if others or plan.design.strata or len(np.unique(x.values[::32])) > most:
        return None
    values, repeats = np.unique(x.values, return_counts=True)

    def draw(rng: Rng, k: int) -> Array:
        counts = rng.multinomial(n, repeats / n, k).astype(float)
        return plan.statistic.formula(Weights(counts), values)[:, None]

    return (draw, len(values)) if len(values) <= most else None


def _by_pairs(plan: Plan) -> Any:
    """Totals of rows, from the tables in `pairs`."""
    strata, n = plan.design.strata, len(plan.data)
    if strata and n < 32 * strata.n:  # Each stratum has its cost.
        return None
    members = strata.members() if strata else [np.arange(n)]

    def draw(rng: Rng, k: int) -> Array:
        return plan.statistic.of(DrawnInPairs(members, rng.integers(2**63), k))

    return draw, min(128, 1 + n // 20)  # A batch must be large, to repay its tables.


def _by_choosing(plan: Any) -> Any:
    """A shuffled column of two values: the rows with the lowest random keys get one of them."""
    column, null = plan.design.changed, plan.scheme
    if null.within is not None or null.clusters is not None or column.values.max() != 1:
        return None
    n, m = len(column.values), column.values.sum()

    def draw(rng: Any, k: int) -> Array:
        bits = rng.bit_generator.random_raw(k * n // 2 + 1)
        keys = bits.view(np.uint32)[: k * n].reshape(k, n)
        masks = keys <= np.partition(keys, m - 1, axis=1)[:, m - 1, None]
        if np.count_nonzero(masks) > k * m:  # Some keys tied at the cut.
            return draw(rng, k)
        return plan.statistic.of(_Chosen(column, masks))

    return draw, plan.width


@dataclass
class _Chosen(Batch):
    """For each data set, True for the rows that get the value whose code is 1."""

    column: Term
    masks: Array

    def values(self, term: Term) -> Array:
        if self.column.name not in term.columns:
            return term.values
        other, chosen = term.values[0], term.values[self.column.values.argmax()]
        return other + (chosen - other) * self.masks.view(np.int8)
