"""Each statistic as a function of how often each row was drawn, for many resamples at once.

Results have a row for each of the statistic's values and a column for each resample, with NaN
where the statistic is undefined.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from rosim import stats
from rosim.columns import middling
from rosim.progress import progress
from rosim.resampling.batches import SLICE
from rosim.resampling.jackknife import MOST_GROUPS
from rosim.resampling.shortcuts.fits import Fits
from rosim.resampling.shortcuts.threads import one_blas_thread
from rosim.rows import group_by, is_constant
from rosim.schemes import Clusters
from rosim.summaries import interpolate

MOST_TERMS = 250
"""With more terms than this, counting the rows is quicker than totalling each term."""


class Weighted:
    most_units = MOST_GROUPS
    """The most units that the jackknife leaves out one by one."""

    def __init__(self, statistic: Any, n_rows: int) -> None:
        self.statistic, self.n_rows = statistic, n_rows
        self.width = max(n_rows, len(statistic.estimate) ** 2)
        """Numbers held for each resample: a count for each row, or a regression's matrix."""

    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        """The statistic of resamples that hold each row (column) so many times."""
        raise NotImplementedError

    def without_each(self, labels: np.ndarray, n: int) -> np.ndarray:
        n_slices = min(n, 1 + n * self.width // SLICE)
        left_out = progress(np.array_split(np.arange(n), n_slices), n_slices, "jackknife")
        with one_blas_thread(), np.errstate(all="ignore"):
            return np.hstack([self.of_counts(1 * (labels != some[:, None])) for some in left_out])


class Sums(Weighted):
    """A statistic that follows from the totals of a few terms over the drawn rows."""

    n_terms: int

    def terms(self) -> Iterator[np.ndarray]:
        """Arrays with a number for each row. Made one at a time, to spare memory."""
        raise NotImplementedError

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    @property
    def most_units(self) -> int:  # type: ignore[override]
        return max(MOST_GROUPS, 2_000_000 // self.n_terms)

    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        return self.of_totals(self.table @ counts.T.astype(float))

    def without_each(self, labels: np.ndarray, n: int) -> np.ndarray:
        totals = np.array([np.bincount(labels, term) for term in self.terms()])
        with np.errstate(all="ignore"):
            return self.of_totals(totals.sum(axis=1, keepdims=True) - totals)

    @cached_property
    def table(self) -> np.ndarray:
        return np.array(list(self.terms()))

    def ones(self) -> np.ndarray:
        return np.broadcast_to(1.0, self.n_rows)


class Mean(Sums):
    n_terms = 2

    @cached_property
    def origin(self) -> float:
        """Measuring from the value nearest 0 keeps sums of whole numbers, and of zeros, exact."""
        (x,) = self.statistic.arrays
        return low if (low := x.min()) >= 0 else min(0.0, x.max())

    def terms(self) -> Iterator[np.ndarray]:
        (x,) = self.statistic.arrays
        yield from (self.ones(), x - self.origin if self.origin else x)

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        n, x = totals
        return (self.origin + x / n)[None]


class Sd(Sums):
    n_terms = 3

    def terms(self) -> Iterator[np.ndarray]:
        (x,) = self.statistic.arrays
        yield from (self.ones(), x, x * x)

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        n, x, xx = totals
        return np.sqrt(_squares(n, x, xx) / (n - self.statistic.ddof))[None]


class Correlation(Sums):
    n_terms = 6

    def terms(self) -> Iterator[np.ndarray]:
        x, y = self.statistic.arrays
        yield from (self.ones(), x, y)
        yield from (a * b for a, b in [(x, x), (y, y), (x, y)])

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        n, x, y, xx, yy, xy = totals
        spreads = np.sqrt(_squares(n, x, xx)) * np.sqrt(_squares(n, y, yy))
        return np.where(spreads > 0, np.clip((xy - x * y / n) / spreads, -1, 1), np.nan)[None]


def _squares(n: np.ndarray, total: np.ndarray, total_of_squares: np.ndarray) -> np.ndarray:
    """The sum of squared deviations from the mean: exactly 0 when only rounding is left."""
    squares = total_of_squares - total * total / n
    return np.where(squares <= 1e-13 * total_of_squares, 0, squares)


class Quantile(Weighted):
    @cached_property
    def order(self) -> np.ndarray:
        return np.argsort(self.statistic.arrays[0])

    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        # One running count through all the resamples, each in sorted order, serves every search.
        running = counts.take(self.order, axis=1).cumsum()
        ends = running[self.n_rows - 1 :: self.n_rows]
        sizes = np.diff(ends, prepend=0)

        def ranked(rank: np.ndarray) -> np.ndarray:
            place = running.searchsorted(ends - sizes + rank, side="right")
            return self.statistic.ordered[place % self.n_rows]

        return np.where(sizes > 0, interpolate(ranked, sizes, self.statistic.q), np.nan)[None]


class Regression(Weighted):
    @cached_property
    def fits(self) -> Fits:
        return Fits(self.statistic)

    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        return self.fits.of_counts(counts)


class SmallOls(Regression, Sums):
    """Least squares follows from the sums of products, if the predictors are few."""

    @property
    def n_terms(self) -> int:  # type: ignore[override]
        p = len(self.statistic.estimate)
        return p * (p + 3) // 2

    def terms(self) -> Iterator[np.ndarray]:
        return self.fits.terms()

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        return self.fits.of_totals(totals)


class Comparison(Weighted):
    def __init__(self, statistic: Any, n_rows: int, parts: list[Any]) -> None:
        super().__init__(statistic, n_rows)
        self.parts = list(zip(parts, statistic.rows, strict=True))

    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        values = (part.of_counts(counts.take(rows, axis=1)) for part, rows in self.parts)
        return self.statistic.formula(*values)


class ComparisonOfSums(Comparison, Sums):
    @property
    def n_terms(self) -> int:  # type: ignore[override]
        return sum(part.n_terms for part, _ in self.parts)

    def terms(self) -> Iterator[np.ndarray]:
        for part, rows in self.parts:
            for term in part.terms():
                everywhere = np.zeros(self.n_rows)
                everywhere[rows] = term
                yield everywhere

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        (first, _), (second, _) = self.parts
        half = first.n_terms
        values = first.of_totals(totals[:half]), second.of_totals(totals[half:])
        return self.statistic.formula(*values)


KINDS: dict[type, type[Weighted]] = {
    stats.mean: Mean,
    stats.sd: Sd,
    stats.correlation: Correlation,
    stats.quantile: Quantile,
    stats.median: Quantile,
}


def weighted(statistic: Any, scheme: Any = None, units: Any = None) -> Weighted | None:
    """The statistic as a function of counts, if it has such a form."""
    if type(statistic) in (stats.difference, stats.ratio):
        parts = [weighted(part) for part in statistic.parts]
        kind = ComparisonOfSums if all(isinstance(part, Sums) for part in parts) else Comparison
        return kind(statistic, statistic.n_rows, parts) if all(parts) else None
    if type(statistic) in (stats.ols, stats.logistic):
        x = statistic.arrays[0].x
        # A resample without a wild value would lose its digits, so each must be fitted afresh.
        has_outlier = any(reach(row - middling(row)) > 1e6 for row in x if not is_constant(row))
        if has_outlier or not _keeps_absorbed_groups(statistic, scheme, units):
            return None
        small = SmallOls(statistic, x.shape[1])
        is_small = type(statistic) is stats.ols and small.n_terms <= MOST_TERMS
        return small if is_small else Regression(statistic, x.shape[1])
    simple = KINDS.get(type(statistic))
    return simple(statistic, len(statistic.arrays[0])) if simple else None


def _keeps_absorbed_groups(statistic: Any, scheme: Any, units: Any) -> bool:
    """A group's mean can be taken out once and for all only if the group is drawn whole."""
    if getattr(statistic, "absorb", None) is None:
        return True
    if type(scheme) is not Clusters or scheme.within:
        return False
    return group_by(statistic.terms.left.data, statistic.absorb).agree_on(units.of_row)


def reach(values: np.ndarray) -> float:
    """How many times as far from 0 as a typical value the furthest is. Zeros do not count.

    >>> reach(np.array([0, 0, 0, 1, -2, 200]))
    100.0
    """
    sizes = np.abs(values[values != 0])
    return float(sizes.max()) / middling(sizes) if len(sizes) else 1.0
