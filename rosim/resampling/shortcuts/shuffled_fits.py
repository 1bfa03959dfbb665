"""A regression for many shuffles at once. Each function takes every row's picks."""

import copy
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rosim import stats
from rosim._base.columns import as_groups, get_column
from rosim.arrangements import Shuffles
from rosim.least_squares import Predictors
from rosim.resampling.shortcuts.fits import Logistic, fits_for, solve

OfPicks: TypeAlias = Callable[[np.ndarray], np.ndarray]


def of_picks(regression: Any, null: Shuffles) -> OfPicks | None:
    left, right = regression.terms.left.columns, regression.terms.right.columns
    if regression.absorb is not None or null.column in left & right:
        return None
    if left == {null.column} and regression.trials is None:
        return _of_new_response(regression)
    if right == {null.column} and null.clusters is None:
        # To shuffle the only predictor is to shuffle the response the other way.
        of_rows = _of_new_response(regression)
        return lambda picks: of_rows(picks.argsort())
    if null.column not in right:
        return None
    return _of_new_predictor(regression, null) or _of_new_levels(regression, null)


def _of_new_response(regression: Any) -> OfPicks:
    if type(regression) is stats.ols:
        predictors, y = regression.arrays
        return lambda rows: predictors.fit(y[rows])
    fits, (_, yes, asked) = Logistic(regression), regression.arrays
    return lambda rows: fits.of_answers(yes[rows], asked[rows])


def _of_new_predictor(ols: Any, null: Shuffles) -> OfPicks | None:
    """Take out what the other predictors explain, and fit what is left (Frisch and Waugh)."""
    right = ols.terms.right
    moved = right.using(null.column)
    interacts = any((moved & right.using(name)).any() for name in right.columns - {null.column})
    if type(ols) is not stats.ols or interacts or moved.all():
        return None
    predictors, y = ols.arrays
    others = Predictors(predictors.x[~moved], predictors.names[~moved])
    start, residuals, n = others.fit(y), others.residuals(y), len(y)
    size = np.array([others.residuals(x).std() for x in predictors.x[moved]])

    def fit(picks: np.ndarray) -> np.ndarray:
        z = np.moveaxis((predictors.x[moved] / size[:, None]).take(picks, axis=1), 0, 1)
        overlap = z @ others.q.T / n
        z = z - overlap @ others.q
        slopes = solve(z @ z.mT, z @ residuals, n)
        explained = np.einsum("km,kmp->pk", slopes, overlap)
        values = np.empty((len(moved), len(picks)))
        values[moved] = (slopes / size).T
        values[~moved] = start[:, None] - others.to_coefficients @ explained
        return values

    return fit


def _of_new_levels(regression: Any, null: Shuffles) -> OfPicks | None:
    """Lay each row out once at every level of the column. A shuffle then only picks rows."""
    codes, levels = as_groups(get_column(null.data, null.column))
    n, examples = len(codes), np.unique(codes, return_index=True)[1]
    if len(levels) > 10 or n * len(levels) * len(regression.estimate) > 2e6:
        return None
    at_each_level = pd.concat(null.data_sets(examples.repeat(n).reshape(-1, n)))
    laid_out = copy.copy(regression)
    try:
        laid_out.arrays = regression.read(at_each_level)
        laid_out.estimate = regression.formula(*laid_out.arrays)
    except ValueError:  # A term is undefined at some level, so some draws will be.
        return None
    fits = fits_for(laid_out)
    if fits is None:
        return None
    return lambda picks: fits.of_counts(np.hstack([codes[picks] == i for i in range(len(levels))]))
