"""Statistics that follow from the totals of a few terms, such as 1, x and x² for an sd.

Totals have a row for each term and a column for each resample. Results have a row for each of the
statistic's values, with NaN where it is undefined.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from rosim import stats
from rosim.resampling.jackknife import MOST_GROUPS
from rosim.resampling.shortcuts.fits import LeastSquares
from rosim.stats.columns import numpy_std

MOST_TERMS = 250
"""With more terms than this, counting the rows is quicker than totalling each term."""


class Sums(ABC):
    n_terms: int

    def __init__(self, statistic: Any) -> None:
        self.statistic = statistic

    @abstractmethod
    def terms(self) -> Iterator[np.ndarray]:
        """Arrays with a number for each row. Made one at a time, to spare memory."""

    @abstractmethod
    def of_totals(self, totals: np.ndarray) -> np.ndarray: ...

    @cached_property
    def table(self) -> np.ndarray:
        return np.array(list(self.terms()))

    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        return self.of_totals(self.table @ counts.T.astype(float))

    def without_each(self, labels: np.ndarray, n: int) -> np.ndarray:
        totals = np.array([np.bincount(labels, term) for term in self.terms()])
        with np.errstate(all="ignore"):
            return self.of_totals(totals.sum(axis=1, keepdims=True) - totals)

    @property
    def most_units(self) -> int:
        """The most units that the jackknife leaves out one by one."""
        return max(MOST_GROUPS, 2_000_000 // self.n_terms)


class Mean(Sums):
    n_terms = 2

    @cached_property
    def origin(self) -> float:
        """Measuring from the value nearest 0 keeps sums of whole numbers, and of zeros, exact."""
        (x,) = self.statistic.arrays
        low = x.min()
        return low if low >= 0 else min(0.0, x.max())

    def terms(self) -> Iterator[np.ndarray]:
        (x,) = self.statistic.arrays
        yield from (_ones(x), x - self.origin if self.origin else x)

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        n, x = totals
        return (self.origin + x / n)[None]


class Sd(Sums):
    n_terms = 3

    def terms(self) -> Iterator[np.ndarray]:
        (x,) = self.statistic.arrays
        yield from (_ones(x), x, x * x)

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        n, x, xx = totals
        return np.sqrt(_squares(n, x, xx) / (n - self.statistic.ddof))[None]


class Correlation(Sums):
    n_terms = 6

    def terms(self) -> Iterator[np.ndarray]:
        x, y = self.statistic.arrays
        yield from (_ones(x), x, y)
        yield from (a * b for a, b in [(x, x), (y, y), (x, y)])

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        n, x, y, xx, yy, xy = totals
        spreads = np.sqrt(_squares(n, x, xx)) * np.sqrt(_squares(n, y, yy))
        return np.where(spreads > 0, np.clip((xy - x * y / n) / spreads, -1, 1), np.nan)[None]


class Ols(Sums):
    """Each predictor times the residual, and then each predictor times each."""

    def __init__(self, statistic: Any) -> None:
        super().__init__(statistic)
        p = len(statistic.estimate)
        self.pairs, self.n_terms = np.triu_indices(p), p * (p + 3) // 2

    @cached_property
    def fits(self) -> LeastSquares:
        return LeastSquares(self.statistic)

    def terms(self) -> Iterator[np.ndarray]:
        z = self.fits.z
        yield from (row * self.fits.residuals for row in z)
        yield from (z[i] * z[j] for i, j in zip(*self.pairs, strict=True))

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        p, (i, j) = len(self.fits.z), self.pairs
        products = np.empty((totals.shape[1], p, p))
        products[:, i, j] = products[:, j, i] = totals[p:].T
        return self.fits.of_products(products, totals[:p].T)


class Compared(Sums):
    """The first group's terms and then the second's, each 0 outside its group."""

    def __init__(self, statistic: Any, first: Sums, second: Sums) -> None:
        super().__init__(statistic)
        self.first, self.second, self.n_terms = first, second, first.n_terms + second.n_terms

    def terms(self) -> Iterator[np.ndarray]:
        for part, rows in zip([self.first, self.second], self.statistic.rows, strict=True):
            for term in part.terms():
                everywhere = np.zeros(self.statistic.n_rows)
                everywhere[rows] = term
                yield everywhere

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        first, second = np.split(totals, [self.first.n_terms])
        return self.statistic.formula(self.first.of_totals(first), self.second.of_totals(second))


KINDS: dict[type, Any] = {
    stats.mean: Mean,
    stats.sd: Sd,
    numpy_std: Sd,
    stats.correlation: Correlation,
    stats.ols: Ols,
}


def sums_for(statistic: Any) -> Sums | None:
    if type(statistic) in (stats.difference, stats.ratio):
        first, second = map(sums_for, statistic.parts)
        return Compared(statistic, first, second) if first and second else None
    if type(statistic) not in KINDS:
        return None
    sums = KINDS[type(statistic)](statistic)
    return sums if sums.n_terms <= MOST_TERMS else None


def _ones(x: np.ndarray) -> np.ndarray:
    return np.broadcast_to(1.0, len(x))


def _squares(n: np.ndarray, total: np.ndarray, total_of_squares: np.ndarray) -> np.ndarray:
    """The sum of squared deviations from the mean: exactly 0 when only rounding is left."""
    squares = total_of_squares - total * total / n
    return np.where(squares <= 1e-13 * total_of_squares, 0, squares)
