"""Totals over units that are drawn with replacement, without listing the draws.

A unit is a row or a cluster, and a term holds one number for each unit. Every way here gives
exactly the distribution of drawing the units one by one.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.inputs import Rng
from rosim.rows import is_constant

PIECE = 256
"""Units handled at a time. A piece stays in the cache, and one random byte picks from it."""
COST_OF_A_COUNT = 64
"""Drawing how often a kind of unit comes up takes about as long as so many single draws."""


class Urn:
    """The units to draw from. `n_draws` is how many a sample takes: by default, all there are."""

    def __init__(self, terms: Iterable[np.ndarray], n_draws: int | None = None) -> None:
        terms = list(terms)
        self.size = len(terms[0])
        self.n_draws = n_draws or self.size
        # A term that is the same for all units, such as a count of rows, needs no draws.
        self.first = np.array([term[0] for term in terms])
        self.varies = np.array([not is_constant(term) for term in terms])
        varying = list(compress(terms, self.varies))
        self.terms, self.repeats = _tally(varying, self.n_draws // COST_OF_A_COUNT)

    def totals(self, rng: Rng, n_draws: np.ndarray) -> np.ndarray:
        """Each term's total (rows) in samples of `n_draws` units each (columns)."""
        totals = np.outer(self.first, n_draws)
        if not self.terms:
            return totals
        starts = range(0, len(self.terms[0]), PIECE)
        if self.repeats is None:
            sizes = np.diff(starts, append=self.size)
        else:
            sizes = np.add.reduceat(self.repeats, starts)
        pieces = zip(starts, split(rng, len(n_draws), n_draws, sizes), strict=True)
        totals[self.varies] = reduce(np.add, (self._piece(rng, *piece) for piece in pieces))
        return totals

    def width(self) -> int:
        """About how many numbers `totals` holds at once for each sample."""
        drawn = self.n_draws * min(1, PIECE / self.size) if self.repeats is None else 0
        return int(max(len(self.first), min(PIECE, self.size), drawn))

    def kinds(self) -> np.ndarray:
        """Each term (rows) of each kind of unit (columns), if they were tallied."""
        kinds = np.repeat(self.first[:, None], len(self.terms[0]), axis=1)
        kinds[self.varies] = self.terms
        return kinds

    def _piece(self, rng: Rng, start: int, n_draws: np.ndarray) -> np.ndarray:
        piece = np.array([term[start : start + PIECE] for term in self.terms])
        size = piece.shape[1]
        if self.repeats is not None:
            repeats = self.repeats[start : start + PIECE]
            return piece @ rng.multinomial(n_draws, repeats / repeats.sum()).T
        if len(piece) > 10 or n_draws.sum() < size * size // 2:  # Tables would not repay.
            return piece @ count(rng.integers(size, size=n_draws.sum()), n_draws, size).T
        if len(piece) % 2:
            return _by_pairs(rng, piece, n_draws)
        both = _by_pairs(rng, piece[::2] + 1j * piece[1::2], n_draws)  # two terms in one number
        return np.stack([both.real, both.imag], axis=1).reshape(len(piece), -1)


def split(rng: Rng, k: int, n_draws: Any, sizes: Iterable[int]) -> Iterator[Any]:
    """For k samples, how many draws land in each part of an urn: a multinomial, part by part."""
    sizes = list(sizes)
    rest = sum(sizes)
    for size in sizes:
        share = n_draws if size == rest else rng.binomial(n_draws, size / rest, size=k)
        yield share
        n_draws, rest = n_draws - share, rest - size


def count(drawn: np.ndarray, n_draws: Any, size: int) -> np.ndarray:
    """How often each sample drew each of `size` units, from all their draws end to end.

    >>> count(np.array([0, 0, 2, 1, 2]), np.array([3, 2]), size=3)
    array([[2, 0, 1],
           [0, 1, 1]])
    """
    k = len(n_draws)
    cells = np.repeat(size * np.arange(k), n_draws)
    cells += drawn.ravel()
    return np.bincount(cells, minlength=k * size).reshape(k, size)


def _by_pairs(rng: Rng, piece: np.ndarray, n_draws: np.ndarray) -> np.ndarray:
    """Draw two units at a time, from a table of every pair's sum. That halves the work."""
    size = piece.shape[1]
    # Each sample gets one slot for its odd draw, if it has one, and then a slot for each pair.
    slots = 1 + n_draws // 2
    first = np.cumsum(slots) - slots
    n_slots = int(slots.sum())
    if size == PIECE:  # 256 x 256 pairs: any 16 random bits name one.
        pairs = random_bits(rng, n_slots, np.uint16).astype(np.intp)
    else:
        pairs = rng.integers(size * size, size=n_slots)
    odd = piece.take(pairs[first] % size, axis=1) * (n_draws & 1)
    totals = np.empty_like(odd)
    for i, term in enumerate(piece):
        values = np.add.outer(term, term).take(pairs, mode="wrap")  # the quickest mode
        values[first] = odd[i]
        totals[i] = np.add.reduceat(values, first)
    return totals


def random_bits(rng: Rng, n: int, dtype: Any) -> np.ndarray:
    """n random whole numbers of any size that `dtype` holds, cut from 64-bit ones."""
    if isinstance(rng.bit_generator, np.random.MT19937):  # Its raw numbers have only 32 bits.
        rng = np.random.default_rng(rng.integers(2**63))
    return np.asarray(rng.bit_generator.random_raw(n * dtype().nbytes // 8 + 1)).view(dtype)[:n]


def _tally(terms: list[np.ndarray], most: int) -> tuple[list[np.ndarray], np.ndarray | None]:
    """If the units are of few kinds, as yes/no data are: one of each kind, and its count."""
    if not terms or most < 2 or any(len(pd.unique(term[::32])) > most for term in terms):
        return terms, None
    if len(terms) == 1:
        kinds, repeats = np.unique(terms[0], return_counts=True)
        return ([kinds], repeats) if len(kinds) <= most else (terms, None)
    kind, kinds = pd.factorize(terms[0])
    for term in terms[1:]:
        codes, values = pd.factorize(term)
        kind, kinds = pd.factorize(kind * len(values) + codes)
    if len(kinds) > most:
        return terms, None
    example = np.empty(len(kinds), dtype=np.intp)
    example[kind] = np.arange(len(kind))
    return [term[example] for term in terms], np.bincount(kind)
