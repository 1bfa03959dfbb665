"""Many regressions at once, with each resample's counts as weights."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from rosim.least_squares import Predictors
from rosim.resampling.batches import SLICE

MANY = 20
"""With more coefficients than this, it pays to keep the zeros of the categories' columns."""


class Fits:
    """A resample's fit is the data's fit plus a move, which is found among predictors `z`.

    Those are recombined to be of size 1 and far from collinear, so that one threshold tells when
    a resample cannot determine a coefficient.
    """

    def __init__(self, statistic: Any) -> None:
        predictors, self.y, *asked = statistic.arrays
        self.estimate, self.asked = statistic.estimate, asked[0] if asked else None
        self.z, self.to_coefficients = _recombined(predictors)
        self.pairs = np.triu_indices(len(self.z))
        if self.asked is None:
            self.residuals = predictors.residuals(self.y)
        else:
            self.start = np.linalg.solve(self.to_coefficients, self.estimate)

    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        weights = counts.astype(float)
        if self.asked is None:
            return self._moved(self.products(weights), (weights * self.residuals) @ self.z.T)
        return self.logistic((weights * self.y) @ self.z.T, weights * self.asked)

    def terms(self) -> Iterator[np.ndarray]:
        yield from (row * self.residuals for row in self.z)
        yield from (self.z[i] * self.z[j] for i, j in zip(*self.pairs, strict=True))

    def of_totals(self, totals: np.ndarray) -> np.ndarray:
        p, (i, j) = len(self.z), self.pairs
        products = np.empty((totals.shape[1], p, p))
        products[:, i, j] = products[:, j, i] = totals[p:].T
        return self._moved(products, totals[:p].T)

    def _moved(self, products: np.ndarray, pull: np.ndarray) -> np.ndarray:
        move = solve(products, pull, self.z.shape[1])
        return self.estimate[:, None] + self.to_coefficients @ move.T

    def logistic(self, yes: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """Maximum likelihood for each row of `asked`; `yes` is already summed against `z`."""
        fits = self._newton(yes, asked, self.start)
        # From the data's fit Newton's method is quick, but can overshoot. From 0 it is safe.
        if (failed := np.isnan(fits[:, 0])).any():
            fits[failed] = self._newton(yes[failed], asked[failed], 0 * self.start)
        return self.to_coefficients @ fits.T

    def _newton(self, yes: np.ndarray, asked: np.ndarray, start: np.ndarray) -> np.ndarray:
        """Under separation the steps never shrink, and the fit is NaN."""
        fits = np.full(yes.shape, np.nan)
        active, current = np.arange(len(yes)), np.tile(start, (len(yes), 1))
        n = asked.sum(axis=1).max()
        for _ in range(40):
            chance = -current @ self.z
            np.exp(chance, out=chance)
            chance += 1
            np.reciprocal(chance, out=chance)
            expected = asked * chance
            slope = yes - expected @ self.z.T
            expected *= np.subtract(1, chance, out=chance)
            step = solve(self.products(expected), slope, n)
            current += step
            size = np.abs(step).max(axis=1)
            fits[active[size < 1e-6]] = current[size < 1e-6]
            if not (going := size >= 1e-6).any():
                break
            if not going.all():
                active, current, yes, asked = (a[going] for a in (active, current, yes, asked))
        return fits

    def products(self, weights: np.ndarray) -> np.ndarray:
        """For each row of weights, the matrix of the predictors' weighted products."""
        z, p = self.z, len(self.z)
        if self._table is not None:
            return (weights @ self._table).reshape(-1, p, p)
        parts = [slice(start, start + SLICE // 8) for start in range(0, z.shape[1], SLICE // 8)]
        return np.array([sum((z[:, s] * w[s]) @ z[:, s].T for s in parts) for w in weights])

    @cached_property
    def _table(self) -> Any:
        """Each row's product of each two predictors, if memory allows. Zeros take none."""
        p, n = self.z.shape
        if p <= MANY:
            return (self.z[:, None] * self.z).reshape(-1, n).T if p * p * n <= 1e6 else None
        m = np.count_nonzero(self.z, axis=0).max()
        if 4 * m > p or m * m * n > 1e7:
            return None
        from scipy.sparse import csr_array

        which = np.argsort(self.z.T == 0, axis=1, kind="stable")[:, :m]
        values = np.take_along_axis(self.z.T, which, axis=1)
        cells, products = (
            p * which[:, :, None] + which[:, None],
            values[:, :, None] * values[:, None],
        )
        return csr_array((products.ravel(), cells.ravel(), m * m * np.arange(n + 1)), (n, p * p))


def _recombined(predictors: Predictors) -> tuple[np.ndarray, np.ndarray]:
    x = predictors.x
    if len(x) <= MANY or not (is_category := ((x == 0) | (x == 1)).all(axis=1)).any():
        return predictors.q, predictors.to_coefficients
    is_category[0] = False
    others = Predictors(x[~is_category], ["Intercept" * predictors.has_intercept] * len(x))
    z, to_coefficients = x / np.sqrt((x * x).mean(axis=1))[:, None], np.zeros((len(x), len(x)))
    z[~is_category] = others.q
    to_coefficients[is_category, is_category] = z[is_category].max(axis=1)
    to_coefficients[np.ix_(~is_category, ~is_category)] = others.to_coefficients
    return z, to_coefficients


def solve(matrices: np.ndarray, vectors: np.ndarray, n: float) -> np.ndarray:
    """Solve one system for each resample, whose entries are totals over n rows. NaN if singular."""
    p = matrices.shape[1]
    # The nudge keeps `solve` from raising. A singular matrix then blows up almost any vector.
    matrices = matrices + 1e-14 * n * np.eye(p)
    sides = np.empty((len(vectors), p, 2))
    sides[..., 0], sides[..., 1] = vectors, n * np.sin(1 + np.arange(p) ** 2)
    solved = np.linalg.solve(matrices, sides)
    solved[~(np.einsum("kp,kp->k", solved[..., 1], solved[..., 1]) < 1e20)] = np.nan
    return solved[..., 0]
