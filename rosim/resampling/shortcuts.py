"""Quicker ways to the same distribution. Without this file every answer would only take longer.

Each gives a function that makes k draws and the numbers that it holds for each, or else None.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base import Array, Rng
from rosim.batches import Batch
from rosim.resampling.plan import Plan
from rosim.schemes import Rows, Stratified
from rosim.stats import quantile
from rosim.stats.base import Weights
from rosim.summaries import interpolate

COST_OF_A_COUNT = 64
"""Drawing how often a value comes up takes about as long as so many single draws."""
PIECE = 256
"""Rows in a table of pairs. Any 16 random bits then name one pair."""


def shortcut(plan: Plan) -> Any:
    """The one that suits the plan, if any does."""
    statistic = plan.statistic
    if plan.builds_data_sets or type(plan.scheme) not in (Rows, Stratified):
        return None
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
    if others or plan.design.strata:
        return None
    n = len(x.values)
    values, repeats = np.unique(x.values, return_counts=True)

    def draw(rng: Rng, k: int) -> Array:
        counts = rng.multinomial(n, repeats / n, k).astype(float)
        return plan.statistic.formula(Weights(counts), values)[:, None]

    return (draw, len(values)) if COST_OF_A_COUNT * len(values) <= n else None


def _by_pairs(plan: Plan) -> Any:
    """Totals of rows, drawn two rows at a time from a table of every pair's sum.

    The rows are cut into pieces whose table stays in the cache. How many draws land in each piece
    is multinomial, so the totals have exactly the distribution of drawing the rows one by one.
    """
    strata, n = plan.design.strata, len(plan.data)
    if strata and n < 32 * strata.n:  # Each stratum has its cost.
        return None
    members = strata.members() if strata else [np.arange(n)]

    def draw(rng: Rng, k: int) -> Array:
        return plan.statistic.of(_DrawnInPairs(members, rng.integers(2**63), k))

    return draw, min(128, 1 + n // 20)  # A batch must be large, to repay its tables.


@dataclass
class _DrawnInPairs(Batch):
    """k resamples within strata. They are too many to keep, so each use draws them again."""

    strata: list
    seed: Any
    k: int

    def add_up(self, terms: list) -> Array:
        rng = np.random.Generator(np.random.SFC64(self.seed))
        count, *others = terms
        totals = np.zeros((len(terms), self.k))
        if count.all():  # Every resample has them all, so they need no counting.
            totals[0] = len(count)
            terms = others
        for rows in self.strata:
            left = np.full(self.k, len(rows))
            for start in range(0, len(rows), PIECE):
                piece = rows[start : start + PIECE]
                n_draws = rng.binomial(left, len(piece) / (len(rows) - start))
                left -= n_draws
                totals[-len(terms) :] += _pair_totals(rng, [term[piece] for term in terms], n_draws)
        return totals


def _pair_totals(rng: Rng, terms: list, n_draws: Array) -> list:
    """Each term's total over `n_draws` of its values, for each resample."""
    size = len(terms[0])
    # Each resample gets one slot for its odd draw, if it has one, and then a slot for each pair.
    slots = 1 + n_draws // 2
    first = np.cumsum(slots) - slots
    n_slots = slots.sum()
    if size == PIECE:
        bits: Any = rng.bit_generator.random_raw(n_slots // 4 + 1)
        pairs = bits.view(np.uint16)[:n_slots].astype(np.intp)
    else:
        pairs = rng.integers(size * size, size=n_slots)
    odd = pairs[first] % size

    def total(term: Array) -> Array:
        values = np.add.outer(term, term).take(pairs, mode="wrap")  # the quickest mode
        values[first] = term[odd] * (n_draws & 1)
        return np.add.reduceat(values, first)

    totals = []
    for a, b in zip(terms[::2], terms[1::2], strict=False):
        both = total(a + 1j * b)  # One complex number carries two terms.
        totals += [both.real, both.imag]
    return [*totals, total(terms[-1])] if len(terms) % 2 else totals
