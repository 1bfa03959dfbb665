"""The algebra that regressions share."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from rosim._base.columns import Array, middling


class Basis:
    """Recombines predictors, by QR, so that in the data they are uncorrelated and of size 1.

    Sums of their products then lose no digits, and one threshold tells when a resample cannot
    determine a coefficient. `z` has a row for each recombined predictor.
    """

    def __init__(self, predictors: Sequence[Array], names: Any) -> None:
        p, n = len(predictors), len(predictors[0])
        if n <= p:
            raise ValueError(f"{n} rows are too few for {p} coefficients. Use fewer predictors.")
        self.centres = np.zeros((p, 1))
        if names[0] == "Intercept":
            self.centres[1:, 0] = list(map(middling, predictors[1:]))
        x = predictors - self.centres
        r = np.linalg.qr(x.T, mode="r")
        follows = np.abs(np.diag(r)) <= 1e-11 * np.linalg.norm(r, axis=0)
        if follows.any():
            raise ValueError(
                f"The term {names[follows.argmax()]} is constant, or follows from the terms before "
                "it, so its coefficient cannot be estimated. Take it out of the formula."
            )
        self.predictors = predictors
        self.matrix = np.linalg.inv(r).T * np.sqrt(n)
        self.z = self.matrix @ x

    def recombine(self, x: Sequence[Array]) -> Array:
        """Other values of the predictors, recombined in the same way."""
        if all(map(operator.is_, x, self.predictors)):
            return self.z
        return self.matrix @ (np.stack(np.broadcast_arrays(*x), axis=-2) - self.centres)

    def coefficients(self, of_recombined: Array) -> Array:
        """From rows of coefficients of the recombined predictors, those of the real ones."""
        b = of_recombined @ self.matrix
        b[:, 0] -= b @ self.centres[:, 0]
        return b

    def shares(self) -> Array:
        """X(X'X)⁻¹: what a unit of each row's response (rows) adds to each coefficient."""
        return self.coefficients(self.z.T / self.z.shape[1])

    def leverages(self) -> Array:
        """How much of each row's fitted value is its own response. In a group of n, 1 / n."""
        return np.vecdot(self.z.T, self.z.T) / self.z.shape[1]

    def residuals(self, y: Array) -> Array:
        """What a least-squares fit leaves of `y`, or of each of its rows."""
        return y - y @ self.z.T / y.shape[-1] @ self.z


def solve(matrices: Array, vectors: Array, n: float) -> tuple[Array, Array]:
    """Solve each data set's equations, which hold totals of n rows. Also say which are singular."""
    p = matrices.shape[-1]
    # The nudge keeps `solve` from raising. A singular matrix then blows up almost any vector.
    any_vector = n * np.sin(1 + np.arange(p) ** 2)
    sides = np.stack(np.broadcast_arrays(vectors, any_vector), axis=-1)
    solved = np.linalg.solve(matrices + 1e-14 * n * np.eye(p), sides)
    return solved[..., 0], np.vecdot(solved[..., 1], solved[..., 1]) > 1e20
