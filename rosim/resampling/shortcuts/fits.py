"""Many regressions at once, with each resample's counts as weights."""

from functools import cached_property
from typing import Any

import numpy as np

from rosim import stats
from rosim._base.columns import middling
from rosim.least_squares import Predictors
from rosim.resampling.batches import SLICE
from rosim.resampling.plan import Plan
from rosim.rows import group_by, is_constant
from rosim.schemes import Clusters
from rosim.stats.groups import Comparison

MANY = 20
"""With more coefficients than this, it pays to keep the zeros of the categories' columns."""


class Fits:
    """A resample's fit is the data's fit plus a move, which is found among predictors `z`.

    Those are recombined to be of size 1 and far from collinear, so that one threshold tells when
    a resample cannot determine a coefficient.
    """

    def __init__(self, statistic: Any) -> None:
        predictors, self.y = statistic.arrays[:2]
        self.statistic = statistic
        self.z, self.to_coefficients = _recombined(predictors)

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
        cells = p * which[:, :, None] + which[:, None]
        products = values[:, :, None] * values[:, None]
        return csr_array((products.ravel(), cells.ravel(), m * m * np.arange(n + 1)), (n, p * p))


class LeastSquares(Fits):
    @cached_property
    def residuals(self) -> np.ndarray:
        return self.statistic.arrays[0].residuals(self.y)

    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        weights = counts.astype(float)
        products, with_residuals = self.products(weights), (weights * self.residuals) @ self.z.T
        if self.statistic.absorbed:  # A resample's groups have means of their own.
            between = self._between_groups(weights)
            products = products - between[..., :-1]
            with_residuals = with_residuals - between[..., -1]
        return self.of_products(products, with_residuals)

    def _between_groups(self, weights: np.ndarray) -> np.ndarray:
        """The part of each predictor's products, the residuals' last, that the groups explain."""
        groups = self.statistic.absorbed
        weighted = weights[:, None, groups.order] * self._terms_by_group
        totals = np.add.reduceat(weighted, groups.starts, axis=2)
        return (totals[:, 1:-1] / totals[:, :1].clip(1)) @ totals[:, 1:].mT

    @cached_property
    def _terms_by_group(self) -> np.ndarray:
        terms = np.vstack([np.ones(len(self.y)), self.z, self.residuals])
        return terms[:, self.statistic.absorbed.order]

    def of_products(self, products: np.ndarray, with_residuals: np.ndarray) -> np.ndarray:
        move = solve(products, with_residuals, len(self.y))
        return self.statistic.estimate[:, None] + self.to_coefficients @ move.T


class Logistic(Fits):
    def of_counts(self, counts: np.ndarray) -> np.ndarray:
        weights = counts.astype(float)
        return self.of_answers(weights * self.y, weights * self.statistic.arrays[2])

    def of_answers(self, yes: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """Maximum likelihood for each row of `yes` and `asked`."""
        yes = yes @ self.z.T
        start = np.linalg.solve(self.to_coefficients, self.statistic.estimate)
        fits = self._newton(yes, asked, start)
        # From the data's fit Newton's method is quick, but can overshoot. From 0 it is safe.
        failed = np.isnan(fits[:, 0])
        if failed.any():
            fits[failed] = self._newton(yes[failed], asked[failed], 0 * start)
        return self.to_coefficients @ fits.T

    def _newton(self, yes: np.ndarray, asked: np.ndarray, start: np.ndarray) -> np.ndarray:
        """Under separation the steps never shrink, and the fit is NaN."""
        fits = np.full(yes.shape, np.nan)
        active, current = np.arange(len(yes)), np.tile(start, (len(yes), 1))
        n = asked.sum(axis=1).max()
        for _ in range(40):
            chance = -current @ self.z  # and then 1 / (1 + exp(that)), in place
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
            going = size >= 1e-6
            if not going.any():
                break
            if not going.all():
                active, current, yes, asked = (a[going] for a in (active, current, yes, asked))
        return fits


def fits_for(regression: Any) -> LeastSquares | Logistic | None:
    """None if a value is so wild that a resample without it would lose its digits."""
    varying = (x for x in regression.arrays[0].x if not is_constant(x))
    if any(reach(x - middling(x)) > 1e6 for x in varying):
        return None
    return LeastSquares(regression) if type(regression) is stats.ols else Logistic(regression)


def splits_absorbed_groups(statistic: Any, plan: Plan) -> tuple[bool, bool]:
    """Whether a resample can hold part of an absorbed group, and whether also several copies."""
    if isinstance(statistic, Comparison):
        return splits_absorbed_groups(statistic.parts[0], plan)
    if getattr(statistic, "absorb", None) is None:
        return False, False
    is_whole = type(plan.scheme) is Clusters and not plan.scheme.within
    splits = not is_whole or not group_by(plan.data, statistic.absorb).agree_on(plan.units.of_row)
    return splits, splits and statistic.absorb in plan.units.label


def reach(values: np.ndarray) -> float:
    """How many times as far from 0 as a typical value the furthest is. Zeros do not count.

    >>> reach(np.array([0, 0, 0, 1, -2, 200]))
    100.0
    """
    sizes = np.abs(values[values != 0])
    return float(sizes.max()) / middling(sizes) if len(sizes) else 1.0


def _recombined(predictors: Predictors) -> tuple[np.ndarray, np.ndarray]:
    """Of many predictors, those of 0s and 1s are only rescaled, so that their zeros stay."""
    x = predictors.x
    if len(x) <= MANY:
        return predictors.q, predictors.to_coefficients
    is_category = ((x == 0) | (x == 1)).all(axis=1)
    is_category[0] = False
    others = Predictors(x[~is_category], predictors.names[~is_category])
    z = x / np.sqrt((x * x).mean(axis=1))[:, None]
    to_coefficients = np.zeros((len(x), len(x)))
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
