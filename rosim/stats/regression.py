"""Least-squares and logistic regression."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data, as_groups, as_numbers, get_column
from rosim.formulas import Formula, parse
from rosim.least_squares import Predictors
from rosim.rows import group_by
from rosim.stats.base import Statistic, Traits


class Regression(Statistic):
    """Coefficients that mean the same in every resample, since the data settle the terms."""

    absorb: Hashable | None = None
    trials: Hashable | None = None

    def __init__(self, label: str, formula: str) -> None:
        parse(formula)
        super().__init__(f"{label} of {formula}")
        self.text = formula

    def _work_out(self, data: Data) -> None:
        self.terms = Formula(self.text, data)
        self.names = pd.Index(self._coefficient_names())
        self.columns = (*self.terms.left.columns, *self.terms.right.columns)
        super()._work_out(data)

    def _coefficient_names(self) -> list[str]:
        return self.terms.right.names


class ols(Regression):
    """The coefficients of a least-squares regression, such as "y ~ x + C(group) + log(z)".

    Text columns count as categories. `absorb` names a column whose groups each get a level of
    their own that is not reported (fixed effects). Formulas are read by formulaic and may hold
    Python code, so use only formulas that you trust.

    >>> from rosim import stats
    >>> stats.ols("y ~ x")({"x": [1, 2, 3], "y": [1, 3, 2]}).round(2).to_dict()
    {'Intercept': 1.0, 'x': 0.5}
    """

    def __init__(self, formula: str, *, absorb: Hashable | None = None) -> None:
        super().__init__("ols", formula)
        self.absorb = absorb
        cure = f"schemes.Residuals({formula!r}, wild=True) keeps the predictors fixed."
        self.traits = Traits(
            undefined_when="A predictor was constant there, or a category was absent, so a "
            "coefficient could not be estimated.",
            cure=cure if absorb is None else "",
        )

    def formula(self, predictors: Predictors, y: np.ndarray) -> Any:
        """(X'X)⁻¹ X'y, worked out through the QR decomposition of X."""
        return predictors.fit(y)

    def read(self, data: Data) -> list[Any]:
        x, y = self.terms.right.matrix(data), self.terms.response(data)
        if self.absorb is not None:
            group, _ = as_groups(get_column(data, self.absorb))
            x = np.array([_within(group, row) for row in x[-len(self.names) :]])
            y = _within(group, y)
        return [Predictors(x, self.names), y]

    def _work_out(self, data: Data) -> None:
        super()._work_out(data)
        self.absorbed = None if self.absorb is None else group_by(data, [self.absorb])

    def _coefficient_names(self) -> list[str]:
        names = self.terms.right.names
        if self.absorb is None:
            return names
        if names == ["Intercept"]:
            raise ValueError("With absorb=, the formula needs a predictor: 'y ~ x'.")
        return [name for name in names if name != "Intercept"]


def _within(group: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Each value's distance from its group's mean: exactly 0 in a group of equal values."""
    example = np.empty(group.max() + 1)
    example[group] = x
    x = x - example[group]
    return x - (np.bincount(group, x) / np.bincount(group))[group]


class logistic(Regression):
    """The coefficients, in log odds, of a logistic regression.

    The response holds 0 and 1, or False and True. For counts write "yes + no ~ x", or
    "yes ~ x" with `trials` naming the column that holds yes plus no.

    >>> from rosim import stats
    >>> towns = {"x": [-1, 0, 1], "yes": [1, 2, 4], "no": [1, 1, 1]}
    >>> stats.logistic("yes + no ~ x")(towns).round(3).to_dict()
    {'Intercept': 0.693, 'x': 0.693}
    """

    traits = Traits(
        is_smooth=False,  # Near separation one row can move a coefficient without limit.
        can_separate=True,
        undefined_when="The predictors separated the yes from the no answers there, or one was "
        "constant, so a coefficient had no finite value. Use fewer predictors, or merge rare "
        "categories.",
    )

    def __init__(self, formula: str, *, trials: Hashable | None = None) -> None:
        super().__init__("logistic", formula)
        self.trials = trials

    def formula(self, predictors: Predictors, yes: np.ndarray, asked: np.ndarray) -> Any:
        """The coefficients that make the answers likeliest, found by Newton's method."""
        x, b = predictors.q, np.zeros(len(predictors.q))
        for _ in range(40):
            chance = 1 / (1 + np.exp(np.minimum(-b @ x, 700)))
            curvature = (x * asked * chance * (1 - chance)) @ x.T
            if np.linalg.eigvalsh(curvature)[0] < 1e-11 * asked.sum():
                break
            step = np.linalg.solve(curvature, x @ (yes - asked * chance))
            b += step
            if np.abs(step).max() < 1e-6:
                return predictors.to_coefficients @ b
        raise ValueError(
            "The predictors separate the yes from the no answers perfectly, or all answers are "
            "the same, so a coefficient has no finite value. Use fewer predictors, or merge rare "
            "categories."
        )

    def read(self, data: Data) -> list[Any]:
        left, right = self.terms.left, self.terms.right
        yes, *no = left.matrix(data)
        if self.trials is not None:
            asked = as_numbers(get_column(data, self.trials))
        else:
            asked = yes + no[0] if no else np.ones(len(yes))
        bad = (yes < 0) | (yes > asked) | (yes % 1 > 0) | (asked % 1 > 0)
        if bad.any() or len(no) + (self.trials is not None) > 1:
            raise ValueError(
                f"A logistic regression needs a response of 0s and 1s, or counts written as "
                f"'yes + no ~ x' or as 'yes ~ x' with trials='asked'. {left.names} is neither: it "
                f"holds {yes[bad.argmax()]:g}."
            )
        return [Predictors(right.matrix(data), right.names), yes, asked]

    def _work_out(self, data: Data) -> None:
        super()._work_out(data)
        self.categories = tuple(self.terms.left.columns)
        if self.trials is not None:
            self.columns += (self.trials,)
