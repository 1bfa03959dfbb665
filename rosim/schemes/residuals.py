"""The scheme that keeps the predictors and redraws the errors."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rosim._base import Data, Rng, Term
from rosim._base.formulas import Formula
from rosim._base.least_squares import Basis
from rosim.batches import Changed, Design, random_signs
from rosim.schemes.base import Scheme


@dataclass(frozen=True)
class Residuals(Scheme):
    """Fit `formula` by least squares, keep the fitted values, and add redrawn residuals.

    Residuals are drawn with replacement, which is right when all rows have the same spread. With
    `wild=True` each row keeps its own residual and gets a random sign, so spreads may differ.
    """

    formula: str
    wild: bool = False

    def on(self, data: Data) -> Design:
        formula, n = Formula(self.formula, data), len(data)
        y, predictors = formula.response(data), formula.right.known
        basis = Basis([term.values for term in predictors], [term.name for term in predictors])
        is_alone = basis.leverages() > 1 - 1e-9
        if self.wild and is_alone.any():
            raise ValueError(
                f"Row {is_alone.argmax()} (counting from 0) has a coefficient to itself, as the "
                "only row of a category does, so nothing can be known of its spread. Leave it out, "
                "or merge its category with another. If all rows have one spread, use wild=False."
            )
        return Design(
            partial(self._draw, y, basis.residuals(y.values)),
            f"{n:,} residuals" + (" by random signs" if self.wild else ""),
            n,
            n_fitted=len(predictors),
            has_model=not self.wild,
            changed=y,
            modelled=y.columns | formula.right.columns,
        )

    def _draw(self, y: Term, residuals: np.ndarray, rng: Rng, k: int) -> Changed:
        n = len(residuals)
        if self.wild:
            return Changed(y, residuals, residuals * random_signs(rng, k, n))
        errors = residuals - residuals.mean()  # Without an intercept they need not average 0.
        return Changed(y, residuals, errors.take(rng.integers(n, size=(k, n)), mode="wrap"))
