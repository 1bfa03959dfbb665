"""A statistic from how often each row (column) is in each of many resamples (rows)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rosim import stats
from rosim._base.inputs import Rng
from rosim._base.progress import progress
from rosim.resampling.batches import SLICE
from rosim.resampling.shortcuts.fits import fits_for
from rosim.resampling.shortcuts.sums import sums_for
from rosim.resampling.shortcuts.threads import Threaded, one_blas_thread, sliced
from rosim.resampling.shortcuts.urn import count
from rosim.schemes import Clusters
from rosim.summaries import interpolate


@dataclass(frozen=True)
class Counted:
    of_counts: Callable[[np.ndarray], np.ndarray]
    width: int
    """Numbers held for each resample: a count for each row, or a regression's matrix."""

    def without_each(self, labels: np.ndarray, n: int) -> np.ndarray:
        n_slices = min(n, 1 + n * self.width // SLICE)
        left_out = progress(np.array_split(np.arange(n), n_slices), n_slices, "jackknife")
        with one_blas_thread(), np.errstate(all="ignore"):
            return np.hstack([self.of_counts(1 * (labels != some[:, None])) for some in left_out])


def counted(statistic: Any) -> Counted | None:
    """The statistic as a function of counts, if it has such a form."""
    if type(statistic) in (stats.difference, stats.ratio):
        first, second = map(counted, statistic.parts)
        if not first or not second:
            return None
        width = max(statistic.n_rows, first.width)
        return Counted(partial(_compared, statistic, [first, second]), width)
    if type(statistic) in (stats.ols, stats.logistic):
        fits = fits_for(statistic)
        return Counted(fits.of_counts, max(len(fits.y), len(fits.z) ** 2)) if fits else None
    if type(statistic) in (stats.quantile, stats.median):
        return Counted(partial(_quantile, statistic), len(statistic.ordered))
    sums = sums_for(statistic)
    return Counted(sums.of_counts, len(statistic.arrays[0])) if sums else None


def _compared(comparison: Any, parts: list[Counted], counts: np.ndarray) -> np.ndarray:
    groups = zip(parts, comparison.rows, strict=True)
    return comparison.formula(*(part.of_counts(counts.take(rows, axis=1)) for part, rows in groups))


def _quantile(statistic: Any, counts: np.ndarray) -> np.ndarray:
    # One running count through all the resamples, each in sorted order, serves every search.
    n = counts.shape[1]
    running = counts.take(statistic.order, axis=1).cumsum()
    ends = running[n - 1 :: n]
    sizes = np.diff(ends, prepend=0)

    def ranked(*ranks: np.ndarray) -> np.ndarray:
        return statistic.ordered[running.searchsorted(ends - sizes + ranks, side="right") % n]

    return np.where(sizes > 0, interpolate(ranked, sizes, statistic.q), np.nan)[None]


def draws(statistic: Counted, scheme: Any, units: Any) -> Threaded:
    return sliced(lambda rng, k: statistic.of_counts(drawn(scheme, units, rng, k)), statistic.width)


def drawn(scheme: Any, units: Any, rng: Rng, k: int) -> np.ndarray:
    """The counts in k resamples."""
    if type(scheme) is Clusters and not scheme.within:
        clusters = rng.integers(units.n, size=k * units.n)
        return count(clusters, np.full(k, units.n), units.n).take(units.of_row, axis=1)
    rows = scheme.rows(units, rng, k)
    flat = rows if isinstance(rows, np.ndarray) else np.concatenate(rows)
    if not 0 <= flat.min() <= flat.max() < units.n_rows:  # It would count for another resample.
        raise IndexError(f"The scheme drew a row number outside 0 to {units.n_rows - 1:,}.")
    return count(flat, [len(each) for each in rows], units.n_rows)
