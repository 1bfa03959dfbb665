"""Least-squares and logistic regression."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import (
    Array,
    Data,
    Term,
    as_codes,
    as_numbers,
    get_column,
    get_term,
    middling,
)
from rosim._base.formulas import Formula, parse
from rosim._base.least_squares import Basis, solve
from rosim.batches import group_totals
from rosim.stats.base import MOST_PRODUCTS, Statistic, Weights


class Regression(Statistic):
    """Coefficients that mean the same in every resample, since the data settle the terms."""

    model: Any = None
    absorb: Hashable | None = None

    def __init__(self, label: str, formula: str) -> None:
        parse(formula)
        super().__init__(f"{label} of {formula}")
        self.text = formula

    def read_predictors(self, data: Data) -> None:
        self.model = self.model or Formula(self.text, data)
        self.predictors: list[Term] = self.model.right.terms(data)
        if self.absorb is not None:
            self.predictors = [term for term in self.predictors if term.name != "Intercept"]
        if not self.predictors:
            raise ValueError("With absorb=, the formula needs a predictor: 'y ~ x'.")
        self.names = pd.Index([term.name for term in self.predictors])

    def settle_predictors(self, x: Any) -> None:
        self.basis = Basis(x, self.names)
        p, n = self.basis.z.shape
        self.has_few_products = p <= 20 and p * p * n <= MOST_PRODUCTS
        self.width = 0 if self.has_few_products else p * n
        self.needs_data_sets = any(map(_has_wild_value, x))


class ols(Regression):
    """The coefficients of a least-squares regression, such as "y ~ x + C(group) + log(z)".

    Text columns count as categories. `absorb` names a column whose groups each get a level of
    their own that is not reported (fixed effects). Formulas are read by formulaic and may hold
    Python code, so use only formulas that you trust.

    >>> from rosim import stats
    >>> stats.ols("y ~ x")({"x": [1, 2, 3], "y": [1, 3, 2]}).round(2).to_dict()
    {'Intercept': 1.0, 'x': 0.5}
    """

    guard = "least squares"
    undefined_when = (
        "A predictor is constant, or a category is absent, so a coefficient cannot be estimated."
    )

    def __init__(self, formula: str, *, absorb: Hashable | None = None) -> None:
        super().__init__("ols", formula)
        self.absorb = absorb
        if absorb is None:
            self.cure = f"schemes.Residuals({formula!r}, wild=True) keeps the predictors fixed."

    def read(self, data: Data) -> list[Term]:
        self.read_predictors(data)
        y = self.model.response(data)
        has_level = self.absorb is not None or self.names[0] == "Intercept"
        self.centre = middling(y.values) if has_level else 0  # So that huge values keep digits.
        group = np.zeros(len(data), dtype=np.int8)
        if self.absorb is not None:
            group = as_codes(get_column(data, self.absorb))
        centred = y._replace(values=y.values - self.centre)
        return [centred, Term("absorbed groups", set(), group), *self.predictors]

    def settle(self, y: Array, group: Array, *x: Array) -> None:
        self.y = y
        if self.absorb is not None:
            ones = Weights(np.ones((1, len(y))))
            self.y = _within(ones, group, y)[0]
            x = tuple(_within(ones, group, each)[0] for each in x)
        self.settle_predictors(x)
        self.from_totals = self.has_few_products and self.absorb is None

    def formula(self, w: Weights, y: Array, group: Array, *x: Array) -> Array:
        """(X'WX)⁻¹ X'Wy, worked out in predictors z that are recombined to keep their digits."""
        if self.absorb is not None:
            y = _within(w, group, y)
            x = tuple(_within(w, group, each) for each in x)
        z = self.basis.recombine(x)
        with_y = w.products(z, y[..., None, :])[..., 0]
        fit, is_singular = solve(w.products(z, z), with_y, len(self.y))
        b = self.basis.coefficients(fit)
        if self.absorb is None:
            b[:, 0] += self.centre
        return np.where(is_singular[:, None], np.nan, b)


class logistic(Regression):
    """The coefficients, in log odds, of a logistic regression.

    The response holds 0 and 1, or False and True. For counts write "yes + no ~ x", or
    "yes ~ x" with `trials` naming the column that holds yes plus no.

    >>> from rosim import stats
    >>> towns = {"x": [-1, 0, 1], "yes": [1, 2, 4], "no": [1, 1, 1]}
    >>> stats.logistic("yes + no ~ x")(towns).round(3).to_dict()
    {'Intercept': 0.693, 'x': 0.693}
    """

    is_smooth = False  # Near separation one row can move a coefficient without limit.
    infinite_when = (
        "The predictors separate the yes from the no answers perfectly, or all answers are the "
        "same, so a coefficient has no finite value. Use fewer predictors, or merge rare "
        "categories."
    )
    undefined_when = f"{ols.undefined_when} Use fewer predictors, or merge rare categories."

    def __init__(self, formula: str, *, trials: Hashable | None = None) -> None:
        super().__init__("logistic", formula)
        self.trials = trials

    def read(self, data: Data) -> list[Term]:
        self.read_predictors(data)
        yes, *no = self.model.left.terms(data)
        asked = Term("asked", set(), np.ones(len(data)))
        if self.trials is not None:
            asked = get_term(data, self.trials, as_numbers)
        elif no:
            asked = Term("asked", yes.columns | no[0].columns, yes.values + no[0].values)
        y, n = yes.values, asked.values
        is_bad = (y < 0) | (y > n) | (y % 1 > 0) | (n % 1 > 0)
        if is_bad.any() or len(no) + (self.trials is not None) > 1:
            raise ValueError(
                "A logistic regression needs a response of 0s and 1s, or counts written as "
                f"'yes + no ~ x' or as 'yes ~ x' with trials='asked'. {yes.name!r} is neither: it "
                f"holds {y[is_bad.argmax()]:g}."
            )
        return [yes._replace(is_category=True), asked, *self.predictors]

    def settle(self, yes: Array, asked: Array, *x: Array) -> None:
        self.settle_predictors(x)
        self.n_asked = asked.sum()
        self.sizes = [np.abs(each).max() for each in x]

    def formula(self, w: Weights, yes: Array, asked: Array, *x: Array) -> Array:
        """The coefficients that make the answers likeliest, found by Newton's method.

        Where the predictors separate yes from no, the steps never shrink. A coefficient that is
        still moving after 25 of them is infinite.
        """
        z = self.basis.recombine(x)
        yes, asked = w.counts * yes, w.counts * asked
        fit = np.zeros((1, len(x)))
        for i in range(25):
            chance = 1 / (1 + np.exp(-fit[:, None] @ z)[:, 0])
            expected = asked * chance
            slope = (z @ (yes - expected)[..., None])[..., 0]
            curvature = Weights(expected * (1 - chance)).products(z, z)
            step, is_singular = solve(curvature, slope, self.n_asked)
            if i == 0:
                is_undefined = is_singular[:, None]
            step = np.where(is_undefined, 0, step)
            fit = fit + step
            is_moving = np.abs(step).max(axis=1, keepdims=True) > 1e-5
            if not is_moving.any():
                break
        move = self.basis.coefficients(step) * self.sizes * is_moving  # in log odds
        b = np.where(abs(move) > 1e-3, np.copysign(np.inf, move), self.basis.coefficients(fit))
        return np.where(is_undefined, np.nan, b)


def _within(w: Weights, group: Array, x: Array) -> Array:
    """Each value's distance from its group's mean: exactly 0 when only rounding is left."""
    n_groups = group.max() + 1
    sizes = group_totals(group, w.counts, n_groups)
    means = group_totals(group, w.counts * x, n_groups) / sizes.clip(1)
    gaps = x - means[:, group]
    return np.where(np.abs(gaps) > 1e-13 * np.abs(x), gaps, 0)


def _has_wild_value(x: Array) -> bool:
    """Whether one value lies so far out that a resample without it would lose all its digits."""
    gaps = np.abs(x - middling(x))
    return gaps.any() and gaps.max() > 1e5 * middling(gaps[gaps > 0])
