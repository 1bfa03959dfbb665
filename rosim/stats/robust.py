"""What `nulls.Without` tests: a term's coefficients in units of their standard errors."""

import re
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Array, Rng, Term, listed
from rosim._base.formulas import in_formula
from rosim.batches import Batch, Design, Groups, Weighted
from rosim.stats.base import Statistic, Weights
from rosim.stats.regression import ols


def ratio_for(fit: Any, null: Any, design: Design) -> Statistic:
    """The ratio that suits the response. For yes or no, the design gets another way to draw."""
    if not isinstance(fit, ols):
        raise TypeError(
            "nulls.Without tests a term of stats.ols, as in stats.ols('y ~ x + z') with "
            "nulls.Without('x'). A response of 1s and 0s works there too."
        )
    tested = _find(null.term, fit.predictors)
    is_yes_or_no = len(np.unique(fit.y)) == 2 and "Intercept" in fit.names[~tested]
    if null.clusters is not None or not is_yes_or_no:
        return RobustRatio(fit, null.term, tested, design.units)
    ratio = ScoreRatio(fit, null.term, tested)
    design.draw = ratio.draw
    design.caption = f"draws of yes or no for {fit.n_rows:,} rows, fitted without {null.term}"
    return ratio


class TermRatio(Statistic):
    """The t ratio of one coefficient, or the F ratio of several."""

    is_t = True
    kind: str

    def __init__(self, fit: ols, term: str, tested: Array) -> None:
        is_single = tested.sum() == 1
        self.label = f"{self.kind} {'t' if is_single else 'F'} ratio of {term}"
        self.alternative = "two-sided" if is_single else "greater"
        self.terms = []
        self.basis = fit.basis
        shares = fit.basis.shares()[:, tested].T
        self.shares = shares / np.linalg.norm(shares, axis=1, keepdims=True)
        """The tested coefficients are `shares @ y`, in units that make no difference."""
        self.reach = np.linalg.pinv(self.shares)

    def residuals(self, y: Array) -> Array:
        """Those of the fit without the term, where what the term explains is residual too."""
        return self.basis.residuals(y) + y @ self.reach @ self.shares

    def ratio(self, b: Array, variance: Array) -> Array:
        if len(self.shares) == 1:
            return b / np.sqrt(variance[:, 0])
        inverse = np.linalg.pinv(variance, hermitian=True)
        return np.einsum("ki,kij,kj->k", b, inverse, b)[:, None] / len(self.shares)


class RobustRatio(TermRatio):
    """With the usual sandwich variance.

    Its batches hold a sign for each unit, which multiplies that unit's residuals from the fit
    without the term. A refit is linear in those signs, so each unit is totalled once and no refit
    is made (Roodman, Nielsen, MacKinnon and Webb 2019).
    """

    kind = "robust"

    def __init__(self, fit: ols, term: str, tested: Array, units: Any) -> None:
        m, (p, n) = tested.sum(), fit.basis.z.shape
        if m >= units.n - 1:
            raise ValueError(f"{units.n} clusters are too few to test {m} coefficients at once.")
        _check_levels(term, tested, fit, units)
        if fit.absorb is not None and not Groups(fit.terms[1].values).agree_on(units.codes):
            raise ValueError(
                f"With absorb={fit.absorb!r}, each group's residuals must share a sign. Write "
                f"clusters={fit.absorb!r} in the null, or put C({in_formula(fit.absorb)}) in the "
                "formula."
            )
        super().__init__(fit, term, tested)
        self.width = units.n * m
        self.correction = units.n / (units.n - 1) * (n - 1) / (n - p)
        y = fit.y + fit.centre if "Intercept" in fit.names[tested] else fit.y
        if not fit.basis.residuals(y).any():
            raise ValueError("The model fits perfectly, so no standard error can be estimated.")
        residuals = self.residuals(y)
        self.scores = units.totals(self.shares * residuals)
        self.moves = units.totals(fit.basis.z * residuals).T / n
        self.reaches = np.hstack([units.totals(fit.basis.z * each) for each in self.shares])
        self.estimate = self.of(Batch())[0]

    def of(self, batch: Batch) -> Array:
        signs = batch.counts(len(self.moves))
        b = signs @ self.scores.T
        scores = signs[:, None] * self.scores
        scores -= (signs @ self.moves @ self.reaches).reshape(scores.shape)  # what a refit takes up
        return self.ratio(b, self.correction * np.vecdot(scores[:, None], scores[:, :, None]))


class ScoreRatio(TermRatio):
    """With the binomial variance of the chances that are fitted without the term.

    A row that said no has a small residual, and no sign can turn that into a rare yes. So its
    batches hold new answers, drawn with those chances.
    """

    kind = "score"

    def __init__(self, fit: ols, term: str, tested: Array) -> None:
        super().__init__(fit, term, tested)
        self.width = self.shares.size
        is_yes = 1.0 * (fit.y == fit.y.max())
        self.fitted = is_yes - self.residuals(is_yes)
        self.estimate = self.of(Weighted(is_yes[None]))[0]

    def draw(self, rng: Rng, k: int) -> Batch:
        """Where the fit leaves the range of a chance, the response keeps its fitted value."""
        chances = self.fitted.clip(0, 1)
        is_yes = rng.random((k, len(chances))) < chances
        return Weighted(is_yes + (self.fitted - chances))

    def of(self, batch: Batch) -> Array:
        y = batch.counts(len(self.fitted))
        chances = np.clip(y - self.residuals(y), 1e-9, 1 - 1e-9)  # All noes give 0, and not 0 / 0.
        variance = Weights(chances * (1 - chances)).products(self.shares, self.shares)
        return self.ratio(y @ self.shares.T, variance)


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
