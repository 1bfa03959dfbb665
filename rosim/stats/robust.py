"""The statistic that `nulls.Without` tests: a coefficient in units of its robust standard error."""

import re
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Array, Term, listed
from rosim.batches import Batch, Groups
from rosim.stats.base import Statistic
from rosim.stats.regression import ols


class RobustRatio(Statistic):
    """The t ratio of one coefficient, or the F ratio of several, with the usual sandwich variance.

    Its batches hold a sign for each unit, which multiplies that unit's residuals from the fit
    without the term. A refit is linear in those signs, so each unit is totalled once and no refit
    is made (Roodman, Nielsen, MacKinnon and Webb 2019).
    """

    is_t = True

    def __init__(self, fit: Any, term: str, units: Any) -> None:
        if not isinstance(fit, ols):
            raise TypeError(
                "nulls.Without tests a term of stats.ols, as in stats.ols('y ~ x + z') with "
                "nulls.Without('x'). A response of 1s and 0s works there too, if neither is rare."
            )
        tested = _find(term, fit.predictors)
        m, (p, n) = tested.sum(), fit.basis.z.shape
        if m >= units.n - 1:
            raise ValueError(f"{units.n} clusters are too few to test {m} coefficients at once.")
        _check_levels(term, tested, fit, units)
        if fit.absorb is not None and not Groups(fit.terms[1].values).agree_on(units.codes):
            raise ValueError(
                f"With absorb={fit.absorb!r}, each group's residuals must share a sign. Write "
                f"clusters={fit.absorb!r} in the null, or put C({fit.absorb}) in the formula."
            )
        self.label = f"robust {'t' if m == 1 else 'F'} ratio of {term}"
        self.alternative = "two-sided" if m == 1 else "greater"
        self.width = units.n * m
        self.correction = units.n / (units.n - 1) * (n - 1) / (n - p)

        # The tested coefficients are `shares @ y`. Without them, what they explain is residual too.
        shares = fit.basis.shares()[:, tested].T
        shares /= np.linalg.norm(shares, axis=1, keepdims=True)
        y = fit.y + fit.centre if "Intercept" in fit.names[tested] else fit.y
        residuals = fit.basis.residuals(y) + np.linalg.solve(shares @ shares.T, shares @ y) @ shares

        self.scores = units.totals(shares * residuals)
        self.moves = units.totals(fit.basis.z * residuals).T / n
        self.reaches = np.hstack([units.totals(fit.basis.z * each) for each in shares])
        if not fit.basis.residuals(y).any():
            raise ValueError("The model fits perfectly, so no standard error can be estimated.")
        self.estimate = self.of(Batch())[0]
        self.terms = []

    def of(self, batch: Batch) -> Array:
        signs = batch.counts(len(self.moves))
        b = signs @ self.scores.T
        scores = signs[:, None] * self.scores
        scores -= (signs @ self.moves @ self.reaches).reshape(scores.shape)  # what a refit takes up
        variance = self.correction * np.vecdot(scores[:, None], scores[:, :, None])
        if len(self.scores) == 1:
            return b / np.sqrt(variance[:, 0])
        inverse = np.linalg.pinv(variance, hermitian=True)
        return np.einsum("ki,kij,kj->k", b, inverse, b)[:, None] / len(self.scores)


def _check_levels(term: str, tested: Array, fit: ols, units: Groups) -> None:
    """Refuse a category with a level that shows no spread, which a robust se would take for 0."""
    x = np.array([each.values for each in compress(fit.predictors, tested)])
    if np.isin(x, (0, 1)).all():
        rows = pd.DataFrame({"response": fit.terms[0].values, "unit": units.codes})
        if rows.groupby(list(x)).nunique().min(axis=None) < 2:
            raise ValueError(
                f"One level of {term} has a single row or cluster, or the same response in all its "
                "rows, so nothing can be known of its spread. Merge it with another level, or get "
                "more data. If rows are independent, a shuffle can still compare the levels: use "
                "stats.difference or stats.f_ratio with nulls.Shuffle."
            )


def _find(name: str, predictors: list[Term]) -> Array:
    """True for each coefficient that has this name, or whose term has."""
    found = np.array([_plain(name) in map(_plain, (each.name, each.source)) for each in predictors])
    if not found.any():
        terms = listed(dict.fromkeys(each.source for each in predictors if each.columns))
        raise ValueError(f"The formula has no term {name!r}. Name one of {terms}.")
    return found


def _plain(name: Any) -> set[str]:
    """A term's factors, in which C(g) is the same as g, and spaces make no difference."""
    bare = re.sub(r"[\s`]", "", str(name))
    return set(re.sub(r"\bC\(([\w.]+)(,[^:]*)?\)", r"\1", bare).split(":"))
