"""The scheme that keeps the predictors and redraws the errors."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from rosim._base.columns import Data, listed
from rosim._base.inputs import Rng
from rosim.formulas import Formula, parse
from rosim.least_squares import Predictors
from rosim.rows import coin_tosses, with_each
from rosim.schemes.base import Scheme, Units


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedRows(Units):
    """Rows as units, each with its fitted value and its residual."""

    response: str
    response_columns: set[Hashable]
    predictor_columns: set[Hashable]
    fitted: np.ndarray
    residuals: np.ndarray


@dataclass(frozen=True)
class Residuals(Scheme):
    """Fit `formula` by least squares, keep the fitted values, and add redrawn residuals.

    Residuals are drawn with replacement, which is right when all rows have the same spread. With
    `wild=True` each row keeps its own residual and gets a random sign, so spreads may differ.
    """

    formula: str
    wild: bool = False

    def __post_init__(self) -> None:
        parse(self.formula)

    @property
    def has_model(self) -> bool:
        return not self.wild

    def units(self, data: Data) -> FittedRows:
        formula = Formula(self.formula, data)
        y = formula.response(data)
        predictors = Predictors(formula.right.known, formula.right.names)
        residuals = predictors.residuals(y)
        if self.wild and (alone := predictors.leverage() > 1 - 1e-9).any():
            raise ValueError(
                f"Row {alone.argmax()} (counting from 0) has a coefficient to itself, as the only "
                "row of a category does, so nothing can be known of its spread. Leave it out, or "
                "merge its category with another. If all rows have one spread, use wild=False."
            )
        return FittedRows(
            len(data),
            n_fitted=len(predictors.q),
            caption="{n:,} residuals by random signs" if self.wild else "{n:,} residuals",
            response=formula.left.names[0],
            response_columns=formula.left.columns,
            predictor_columns=formula.right.columns,
            fitted=y - residuals,
            # Without an intercept the residuals need not average 0, as errors must.
            residuals=residuals if self.wild else residuals - residuals.mean(),
        )

    def errors(self, fit: FittedRows, rng: Rng, k: int) -> np.ndarray:
        """What each of k resamples adds to the fitted values."""
        if self.wild:
            return fit.residuals * (2 * coin_tosses(rng, k, fit.n) - 1)
        return fit.residuals.take(rng.integers(fit.n, size=(k, fit.n)), mode="wrap")

    def resamples(self, data: Data, units: FittedRows, rng: Rng, k: int) -> Iterator[Data]:
        if units.response_columns != {units.response}:
            raise ValueError(
                f"The residuals belong to {units.response}, which is not a column, so only "
                "stats.ols with that same response can use them. Add it to the data as a column, "
                "and name that column in the formula."
            )
        return with_each(data, units.response, np.ravel(units.fitted + self.errors(units, rng, k)))

    def check(self, units: FittedRows, columns: set[Hashable], categories: set[Hashable]) -> None:
        columns = columns - {None}
        if categories & units.response_columns:
            raise ValueError(
                "Resampling residuals makes responses such as 0.37, and this statistic needs yes "
                "or no, or other categories. Use schemes.Rows() or schemes.Clusters."
            )
        if columns and not columns & units.response_columns:
            raise ValueError(
                f"Resampling residuals changes only {units.response}, which the statistic does not "
                "use: every resample would give the same answer. Use schemes.Rows()."
            )
        if lacking := columns - units.response_columns - units.predictor_columns:
            raise ValueError(
                f"The statistic uses {listed(sorted(lacking, key=str))}, which {self.formula!r} "
                "leaves out, so the resamples would lose any link with the response. Add that to "
                "the scheme's formula."
            )
