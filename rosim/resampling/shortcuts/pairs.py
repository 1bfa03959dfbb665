"""Totals of resampled rows, drawn two rows at a time from a table of every pair's sum.

The rows are cut into pieces whose table stays in the cache. How many draws land in each piece is
multinomial, so the totals have exactly the distribution of drawing the rows one by one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base.inputs import Rng
from rosim.batches import Batch
from rosim.resampling.plan import Plan

PIECE = 256
"""Rows in a piece. Any 16 random bits then name one pair of them."""


def draws(plan: Plan) -> Any:
    statistic, strata, n = plan.statistic, plan.design.strata, len(plan.data)
    if not statistic.from_totals or statistic.names is not None:  # A regression has many terms.
        return None
    if strata and n < 32 * strata.n:  # Each stratum has its cost.
        return None
    members = strata.members() if strata else [np.arange(n)]

    def draw(rng: Rng, k: int) -> np.ndarray:
        return statistic.of(_Drawn(members, int(rng.integers(2**63)), k))

    return draw, min(PIECE // 2, 1 + n // 20)  # A batch must be large, to repay its tables.


@dataclass
class _Drawn(Batch):
    """k resamples within strata. They are too many to keep, so each use draws them again."""

    strata: list[np.ndarray]
    seed: int
    k: int

    def add_up(self, terms: list[np.ndarray]) -> np.ndarray:
        rng = np.random.Generator(np.random.SFC64(self.seed))
        # A term that is the same in all rows, such as their count, needs no draws.
        varies = np.array([term.min() < term.max() for term in terms])
        totals = np.outer([len(term) * term[0] for term in terms] * ~varies, np.ones(self.k))
        varying = [term for term, does in zip(terms, varies, strict=True) if does]
        for rows, n_draws in self._pieces(rng) if varying else ():
            totals[varies] += _by_pairs(rng, [term[rows] for term in varying], n_draws)
        return totals

    def _pieces(self, rng: Rng) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The rows of each piece, and how many of each resample's draws land in it."""
        for rows in self.strata:
            left = np.full(self.k, len(rows))
            for start in range(0, len(rows), PIECE):
                share = PIECE / (len(rows) - start)
                n_draws = rng.binomial(left, share) if share < 1 else left
                left = left - n_draws
                yield rows[start : start + PIECE], n_draws


def _by_pairs(rng: Rng, terms: list[np.ndarray], n_draws: np.ndarray) -> list[np.ndarray]:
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

    def total(term: np.ndarray) -> np.ndarray:
        values = np.add.outer(term, term).take(pairs, mode="wrap")  # the quickest mode
        values[first] = term[odd] * (n_draws & 1)
        return np.add.reduceat(values, first)

    totals = []
    for a, b in zip(terms[::2], terms[1::2], strict=False):
        both = total(a + 1j * b)  # One complex number carries two terms.
        totals += [both.real, both.imag]
    return [*totals, total(terms[-1])] if len(terms) % 2 else totals
