"""Totals of resampled rows, drawn two rows at a time from a table of every pair's sum.

The rows are cut into pieces whose table stays in the cache. How many draws land in each piece is
multinomial, so the totals have exactly the distribution of drawing the rows one by one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base.columns import Array
from rosim._base.inputs import Rng
from rosim.batches import Batch

PIECE = 256
"""Rows in a piece. Any 16 random bits then name one pair of them."""


@dataclass
class DrawnInPairs(Batch):
    """k resamples within strata. They are too many to keep, so each use draws them again."""

    strata: list[Array]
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
                totals[-len(terms) :] += _by_pairs(rng, [term[piece] for term in terms], n_draws)
        return totals


def _by_pairs(rng: Rng, terms: list, n_draws: Array) -> list:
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
