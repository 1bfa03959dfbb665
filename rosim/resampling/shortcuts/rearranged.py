"""A statistic for many versions of one column at once, as nulls and residuals make them."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

import numpy as np

from rosim import stats
from rosim._base.inputs import Rng
from rosim.arrangements import Arrangements, Shuffles
from rosim.resampling.shortcuts import counts, shuffled_fits
from rosim.resampling.shortcuts.sums import sums_for
from rosim.resampling.shortcuts.threads import Threaded, sliced
from rosim.resampling.shortcuts.urn import random_bits
from rosim.stats.columns import numpy_std
from rosim.stats.groups import Comparison

OfRows: TypeAlias = Callable[[np.ndarray], np.ndarray]
OF_COLUMNS = (stats.mean, stats.sd, numpy_std, stats.correlation, stats.quantile, stats.median)
ALONG_LAST_AXIS = (*OF_COLUMNS, stats.f_ratio, stats.chi_square)


def for_residuals(statistic: Any, scheme: Any, fit: Any) -> Threaded | None:
    of_errors = of_changes(statistic, fit.response, fit.fitted)
    if of_errors is None:
        return None
    return sliced(lambda rng, k: of_errors(scheme.errors(fit, rng, k)), fit.n)


def for_null(statistic: Any, null: Arrangements) -> tuple[Threaded | None, OfRows | None]:
    """The draws, and a function from arrangements to the statistic."""
    if isinstance(null, Shuffles) and _only_changes_groups(statistic, null):
        return _for_two_groups(statistic, null)
    of_picks = _of_arrangements(statistic, null)
    if of_picks is None:
        return None, None
    return sliced(lambda rng, k: of_picks(null.draw(rng, k)), len(null.data)), of_picks


def of_changes(statistic: Any, column: Hashable | None, base: np.ndarray) -> OfRows | None:
    """A function from rows of changes to the statistic, when the column is `base` plus a row."""
    if type(statistic) in ALONG_LAST_AXIS and column not in statistic.categories:
        return _with(statistic, column, lambda _, changes: base + changes)
    if type(statistic) is stats.ols and _is_response(statistic, column):
        predictors = statistic.arrays[0]
        start, back = predictors.fit(base)[:, None], predictors.to_coefficients / len(base)
        return lambda changes: start + back @ (predictors.q @ changes.T)  # The fit is linear.
    if isinstance(statistic, Comparison) and column != statistic.by:
        pairs = zip(statistic.parts, statistic.rows, strict=True)
        each: Any = [(of_changes(part, column, base[rows]), rows) for part, rows in pairs]
        if all(f for f, _ in each):
            return lambda new: statistic.formula(*(f(new.take(rows, axis=1)) for f, rows in each))
    return None


def _of_arrangements(statistic: Any, null: Arrangements) -> OfRows | None:
    if isinstance(null, Shuffles) and type(statistic) in ALONG_LAST_AXIS:
        return _with(statistic, null.column, np.take)
    if isinstance(null, Shuffles) and type(statistic) in (stats.ols, stats.logistic):
        return shuffled_fits.of_picks(statistic, null)
    values = np.asarray(null.values)
    if values.dtype.kind not in "biuf":
        return None
    of_values = of_changes(statistic, null.column, np.zeros(len(null.data)))
    return of_values and (lambda picks: of_values(values.take(picks)))


def _with(statistic: Any, column: Hashable | None, change: Callable[..., Any]) -> OfRows | None:
    """The formula, with `change(array, rows)` in place of the column's array."""
    changes = [name == column or None in (name, column) for name in statistic.columns]
    pairs = list(zip(statistic.arrays, changes, strict=True))
    if not any(changes):
        return None
    return lambda rows: statistic.formula(*(change(x, rows) if c else x for x, c in pairs))[None]


def _is_response(ols: Any, column: Hashable | None) -> bool:
    left, right = ols.terms.left, ols.terms.right
    return left.names == [column] and column not in right.columns and ols.absorb is None


def _only_changes_groups(statistic: Any, null: Shuffles) -> bool:
    """To shuffle the one column that is compared is to shuffle the groups the other way."""
    if not isinstance(statistic, Comparison) or type(statistic.parts[0]) not in OF_COLUMNS:
        return False
    return null.column == statistic.by or (null.is_free and len(statistic.columns) == 2)


def _for_two_groups(comparison: Any, null: Shuffles) -> tuple[Threaded, OfRows]:
    n, m = len(null.data), len(comparison.rows[0])
    is_first = np.isin(np.arange(n), comparison.rows[0])
    summarise, finish = _of_groups(comparison, comparison.on_rows(null.data, np.arange(n)))

    def first_group(picks: np.ndarray) -> np.ndarray:
        return is_first.take(picks if null.column == comparison.by else picks.argsort())

    def draw(rng: Rng, k: int) -> np.ndarray:
        return summarise(_choose(rng, k, n, m) if null.is_free else first_group(null.draw(rng, k)))

    return sliced(draw, n).then(finish), lambda picks: finish(summarise(first_group(picks)))


def _of_groups(comparison: Any, of_all: Any) -> tuple[OfRows, OfRows]:
    """From rows that are True for the first group to a summary, and from that to the result."""
    sums = sums_for(of_all)
    if sums is None:
        of_counts = counts.counted(of_all).of_counts  # type: ignore[union-attr]
        return (
            lambda first: np.vstack([of_counts(first), of_counts(~first)]),
            lambda both: comparison.formula(both[:1], both[1:]),
        )
    whole = sums.table.sum(axis=1, keepdims=True)
    return (
        lambda first: np.vecdot(sums.table[:, None], first.astype(float)),
        lambda totals: comparison.formula(sums.of_totals(totals), sums.of_totals(whole - totals)),
    )


def _choose(rng: Rng, k: int, n: int, m: int) -> np.ndarray:
    """k ways to choose m of n rows: those with the lowest random keys."""
    keys = random_bits(rng, k * n, np.uint32).reshape(k, n)
    chosen = keys <= np.partition(keys, m - 1, axis=1)[:, m - 1, None]
    if np.count_nonzero(chosen) > k * m:  # Some keys tied at the cut.
        return _choose(rng, k, n, m)
    return chosen
