"""Fit a line, or a plane, by least squares."""

from typing import Any

import numpy as np

from rosim._base.columns import middling


class Predictors:
    """A regression's predictors, recombined by QR so that they are uncorrelated and of size 1.

    Sums of their products then lose no digits, even for values near 1e9. Both `x` and the
    recombined `q` have a row for each predictor.
    """

    def __init__(self, x: np.ndarray, names: Any) -> None:
        p, n = x.shape
        if n <= p:
            raise ValueError(f"{n} rows are too few for {p} coefficients. Use fewer predictors.")
        self.x, self.names, self.has_intercept = x, np.asarray(names), names[0] == "Intercept"
        centres = np.append(0, x[1:].mean(axis=1)) if self.has_intercept else np.zeros(p)
        q, r = np.linalg.qr(x.T - centres)
        follows = np.abs(np.diag(r)) <= 1e-11 * np.linalg.norm(r, axis=0)
        if follows.any():
            raise ValueError(
                f"The term {names[follows.argmax()]} is constant, or follows from the terms before "
                "it, so its coefficient cannot be estimated. Take it out of the formula."
            )
        self.q = np.multiply(q.T, np.sqrt(n), order="C")
        if self.has_intercept:  # Rounding would hide from the shortcuts that it is constant.
            self.q[0] = np.sign(self.q[0, 0])
        self.to_coefficients = np.linalg.inv(r) * np.sqrt(n)
        self.to_coefficients[0] -= centres @ self.to_coefficients

    def fit(self, y: np.ndarray) -> np.ndarray:
        """The coefficients that make the sum of squared residuals least, for each row of `y`."""
        centre = self._centre(y)
        coefficients = (y - centre) @ self.q.T @ self.to_coefficients.T / y.shape[-1]
        coefficients[..., 0] += centre
        return coefficients.T

    def residuals(self, y: np.ndarray) -> np.ndarray:
        """What the fit leaves of `y`. A perfect fit leaves zeros, and not rounding."""
        y = y - self._centre(y)
        residuals = y - self.q @ y / len(y) @ self.q
        is_perfect = np.abs(residuals).max() <= 1e-13 * np.abs(y).max()
        return np.zeros(len(y)) if is_perfect else residuals

    def leverage(self) -> np.ndarray:
        """How far each row's fitted value follows that row's own response, from 0 to 1."""
        return np.einsum("pn,pn->n", self.q, self.q) / self.q.shape[1]

    def _centre(self, y: np.ndarray) -> float:
        return middling(np.atleast_2d(y)[0]) if self.has_intercept else 0.0
