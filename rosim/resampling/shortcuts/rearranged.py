"""A statistic for many versions of one column at once, as nulls and residuals make them."""

import copy
from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rosim import stats
from rosim.columns import as_groups, get_column
from rosim.inputs import Rng
from rosim.least_squares import Predictors
from rosim.nulls import Arrangements, Shuffles
from rosim.resampling.shortcuts.fits import Fits, solve
from rosim.resampling.shortcuts.threads import Threaded, sliced
from rosim.resampling.shortcuts.urn import random_bits
from rosim.resampling.shortcuts.weighted import KINDS, Sums, weighted
from rosim.stats.groups import Comparison

OfRows: TypeAlias = Callable[[np.ndarray], np.ndarray]
ALONG_LAST_AXIS = (*KINDS, stats.f_ratio, stats.chi_square)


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


def of_arrangements(statistic: Any, null: Arrangements) -> OfRows | None:
    """A function from a null's arrangements to the statistic."""
    column = null.column
    if isinstance(null, Shuffles):
        if type(statistic) in ALONG_LAST_AXIS:
            return _with(statistic, column, np.take)
        if isinstance(statistic, Comparison) and column == statistic.by:
            return _of_new_groups(statistic, null)
        if type(statistic) in (stats.ols, stats.logistic):
            ways = (_of_new_pairs, _of_new_predictor, _of_new_levels)
            return next(filter(None, (way(statistic, null) for way in ways)), None)
    if column in statistic.categories or np.asarray(null.values).dtype.kind not in "biuf":
        return None
    values = np.asarray(null.values, dtype=float)
    of_values = of_changes(statistic, column, np.zeros(len(null.data)))
    return of_values and (lambda picks: of_values(values.take(picks)))


def _with(statistic: Any, column: Hashable | None, change: Callable[..., Any]) -> OfRows | None:
    """The formula, with `change(array, rows)` in place of the column's array."""
    changes = [name == column or None in (name, column) for name in statistic.wanted]
    pairs = list(zip(statistic.arrays, changes, strict=True))
    if not any(changes):
        return None
    return lambda rows: statistic.formula(*(change(x, rows) if c else x for x, c in pairs))[None]


def _is_response(regression: Any, column: Hashable | None) -> bool:
    left, right = regression.terms.left, regression.terms.right
    is_absorbing = getattr(regression, "absorb", None) is not None
    return left.names == [column] and column not in right.columns and not is_absorbing


def _of_all_rows(comparison: Any, null: Arrangements) -> Any:
    """The compared statistic as a function of counts, if its terms are the same in any group."""
    if type(comparison.parts[0]) not in KINDS:
        return None
    return weighted(comparison.inner.on(comparison.needed(null.data)))


def _of_new_groups(comparison: Any, null: Shuffles) -> OfRows | None:
    if (quick := _of_all_rows(comparison, null)) is None:
        return None
    is_first = np.isin(np.arange(len(null.data)), comparison.rows[0])

    def of_picks(picks: np.ndarray) -> np.ndarray:
        first = is_first.take(picks)
        return comparison.formula(quick.of_counts(first), quick.of_counts(~first))

    return of_picks


def _of_new_pairs(regression: Any, null: Shuffles) -> OfRows | None:
    """To shuffle the only predictor is to shuffle the response the other way."""
    left, right = regression.terms.left.columns, regression.terms.right.columns
    is_response = left == {null.column} and null.column not in right
    is_predictor = right == {null.column} and null.column not in left and null.clusters is None
    has_more = getattr(regression, "absorb", None) or getattr(regression, "trials", None)
    if has_more or not (is_response or is_predictor):
        return None
    predictors, y, *asked = regression.arrays
    fits = Fits(regression)

    def of_picks(picks: np.ndarray) -> np.ndarray:
        rows = picks if is_response else np.argsort(picks)
        return (
            fits.logistic(y[rows] @ fits.z.T, asked[0][rows]) if asked else predictors.fit(y[rows])
        )

    return of_picks


def _of_new_predictor(ols: Any, null: Shuffles) -> OfRows | None:
    """Take out what the other predictors explain, and fit what is left (Frisch and Waugh)."""
    right, moved = ols.terms.right, ols.terms.right.using(null.column)
    is_alone = not any((moved & right.using(name)).any() for name in right.columns - {null.column})
    is_plain = type(ols) is stats.ols and ols.absorb is None and not moved.all()
    if not (is_alone and is_plain) or null.column in ols.terms.left.columns:
        return None
    others, y = Predictors(right.known[~moved], np.array(right.names)[~moved]), ols.arrays[1]
    start, residuals, n = others.fit(y), others.residuals(y), len(y)
    size = np.array([others.residuals(x).std() for x in right.known[moved]])

    def of_picks(picks: np.ndarray) -> np.ndarray:
        z = np.moveaxis((right.known[moved] / size[:, None]).take(picks, axis=1), 0, 1)
        overlap = z @ others.q.T / n
        z = z - overlap @ others.q
        slopes, values = solve(z @ z.mT, z @ residuals, n), np.empty((len(moved), len(picks)))
        values[moved] = (slopes / size).T
        explained = np.einsum("km,kmp->pk", slopes, overlap)
        values[~moved] = start[:, None] - others.to_coefficients @ explained
        return values

    return of_picks


def _of_new_levels(regression: Any, null: Shuffles) -> OfRows | None:
    """Lay each row out once at every level of the column. A shuffle then only picks rows."""
    codes, levels = as_groups(get_column(null.data, null.column))
    n, first = len(codes), np.unique(codes, return_index=True)[1]
    is_predictor = null.column in regression.terms.right.columns - regression.terms.left.columns
    if not is_predictor or len(levels) > 10 or n * len(levels) * len(regression.estimate) > 2e6:
        return None
    laid_out = copy.copy(regression)
    try:
        laid_out.arrays = regression.read(pd.concat(null.data_sets(first.repeat(n).reshape(-1, n))))
        laid_out.estimate = regression.formula(*laid_out.arrays)
    except ValueError:  # A term is undefined at some level, so some draws will be.
        return None
    if (quick := weighted(laid_out)) is None:
        return None
    return lambda picks: quick.of_counts(np.hstack([codes[picks] == i for i in range(len(first))]))


def two_groups(statistic: Any, null: Arrangements) -> Threaded | None:
    """A free shuffle only picks the first group's rows: those with the lowest random keys."""
    is_free = isinstance(null, Shuffles) and null.clusters is None and len(null.blocks) == 1
    if not is_free or not isinstance(statistic, Comparison):
        return None
    sums = _of_all_rows(statistic, null)
    if not isinstance(sums, Sums) or (null.column != statistic.by and len(statistic.columns) > 2):
        return None
    n, m, table = len(null.data), len(statistic.rows[0]), sums.table
    whole = table.sum(axis=1, keepdims=True)

    def totals(rng: Rng, k: int) -> np.ndarray:
        keys = random_bits(rng, k * n, np.uint32).reshape(k, n)
        chosen = keys <= np.partition(keys, m - 1, axis=1)[:, m - 1, None]
        first = np.vecdot(table[:, None], chosen.astype(float))
        if (tied := first[0] != m).any():  # Keys tied at the cut. The first term counts the rows.
            first[:, tied] = totals(rng, int(tied.sum()))
        return first

    return sliced(totals, n).then(
        lambda first: statistic.formula(sums.of_totals(first), sums.of_totals(whole - first))
    )
