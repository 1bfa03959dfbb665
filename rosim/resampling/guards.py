"""Textbook intervals for the statistics whose draws are known to fall short in a small sample.

A statistic declares its guard, and the scheme says which form of it applies. Nothing here looks at
a function of the user's.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rosim._base.least_squares import Basis
from rosim.batches import Groups
from rosim.resampling.facts import Facts
from rosim.resampling.intervals import OUTWARDS, allowance, normal_points, t_points
from rosim.resampling.plan import Plan
from rosim.schemes import Rows


class Guard(NamedTuple):
    name: str
    limits: Callable[[float], np.ndarray]
    """From a level to a row of two limits for each of the statistic's values."""


def guard_for(plan: Plan, facts: Facts, draws_se: float) -> Guard | None:
    """The guard that the statistic declares, in the form that suits the scheme."""
    statistic: Any = plan.statistic
    design, x = plan.design, statistic.terms[-1].values if statistic.terms else np.empty(0)
    if statistic.guard and all(group.n_yes is not None for group in facts.groups):
        name = "Wilson's interval, with the mean of 1s and 0s taken as a share"
        return Guard(name, partial(wilson, facts, draws_se))
    if statistic.guard == "sd" and isinstance(plan.scheme, Rows) and len(x) >= 5 and x.any():
        return Guard("Bonett's interval", partial(bonett, x))
    if design.has_model or statistic.sign == "/":
        return None
    name = "Bell and McCaffrey's t interval"
    if statistic.guard == "least squares":
        se, freedom = bell_mccaffrey(statistic.basis, statistic.y, design.unit_of_row)
        return Guard(name, partial(student, statistic.estimate, se, freedom))
    if statistic.guard != "mean" or not (statistic.sign or design.strata):
        return None
    sides = statistic.terms[0].values if statistic.sign else np.ones(len(x), dtype=int)
    x, used = x[sides != 0], sides != 0
    if design.units:
        line = Basis([np.ones(len(x)), 1.0 * (sides[used] == 1)], ["Intercept", "first"])
        se, freedom = bell_mccaffrey(line, x - x[0], design.unit_of_row[used])
        return Guard(name, partial(student, statistic.estimate, se[1:], freedom[1:]))
    se, freedom = welch(x, sides[used] == 1, design.strata.codes[used] if design.strata else 0)
    bounds = (-np.inf, np.inf) if statistic.sign else (x.min(), x.max())
    return Guard(
        "Welch's t interval", partial(student, statistic.estimate, se, freedom, bounds=bounds)
    )


def student(
    estimate: np.ndarray, se: Any, freedom: Any, level: float, bounds: Any = (-np.inf, np.inf)
) -> np.ndarray:
    """Student's t interval. That of a mean stops at the data's smallest and largest values."""
    reach = se[:, None] * t_points(freedom[:, None], level)
    return (estimate[:, None] + np.nan_to_num(reach)).clip(*bounds)


def welch(x: np.ndarray, is_first: np.ndarray, strata: Any) -> tuple[np.ndarray, np.ndarray]:
    """The se and Satterthwaite's degrees of freedom of a mean or a difference, in strata."""
    _, cell, n = np.unique(2 * strata + is_first, return_inverse=True, return_counts=True)
    deviations = x - (np.bincount(cell, x) / n)[cell]
    shares = deviations / np.where(is_first, is_first.sum(), np.sum(~is_first))
    freedoms = np.maximum(n - 1, 1)
    variances = np.bincount(cell, shares**2) * n / freedoms
    total = variances.sum(keepdims=True)
    return np.sqrt(total), 1 / ((variances / total) ** 2 / freedoms).sum(keepdims=True)


def bell_mccaffrey(basis: Basis, y: np.ndarray, unit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each coefficient's CR2 se, which for single rows is HC2, and its degrees of freedom.

    The formulas are Imbens and Kolesár's (2016). `q` is an orthonormal basis of the predictors.
    """
    units = Groups(np.unique(unit, return_inverse=True)[1])
    q, shares = basis.z.T / np.sqrt(len(y)), basis.shares()
    for size in np.unique(units.sizes):  # Multiply each unit's shares by (I - qq') ** -1/2.
        rows = units.order[units.starts[units.sizes == size, None] + np.arange(size)]
        u, s, _ = np.linalg.svd(q[rows], full_matrices=False)
        stretch = np.where(s * s < 1 - 1e-9, (1 - s * s) ** -0.5, 0) - 1
        shares[rows] += (u * stretch[:, None]) @ (u.mT @ shares[rows])

    def by_unit(terms: np.ndarray) -> np.ndarray:
        return terms if units.n == len(y) else np.add.reduceat(terms[units.order], units.starts)

    se = np.linalg.norm(by_unit(shares * basis.residuals(y)[:, None]), axis=0)
    freedom = []
    for share in shares.T:  # The variance is a quadratic form, with the matrix diag(d) - bb'.
        d, b = by_unit(share**2), by_unit(q * share[:, None])
        taken = np.vecdot(b, b)
        trace_of_square = d @ (d - 2 * taken) + np.sum((b.T @ b) ** 2)
        freedom.append((d - taken).sum() ** 2 / trace_of_square)
    return se, np.array(freedom)


def bonett(x: np.ndarray, level: float) -> np.ndarray:
    """Bonett's (2006) interval for an sd, which allows for the kurtosis about a trimmed mean."""
    n, z = len(x), normal_points(level)
    x, unit = np.sort(x) / x.std(ddof=1), x.std(ddof=1)
    cut = int(n / (2 * np.sqrt(n - 4)))
    kurtosis = n * np.sum(np.square(x - x[cut : n - cut].mean()) ** 2) / (n - 1) ** 2
    c = n / np.maximum(n - z[1], 0)
    se = c * np.sqrt((kurtosis - (n - 3) / n) / (n - 1))
    return unit * np.sqrt(c * np.exp(z * se))[None]


def wilson(facts: Facts, draws_se: float, level: float) -> np.ndarray:
    """Wilson's interval for a share. Two are combined as Newcombe does, or Donner and Zou."""
    design, z = facts.design, normal_points(level)[:, None]
    if design.units:  # The spread of clusters or blocks is itself an estimate.
        z = t_points(allowance(facts)[0], level)[:, None]
    yes, n = np.array([[group.n_yes, group.n_rows] for group in facts.groups], dtype=float).T
    p = yes / n
    if (design.units or design.strata) and facts.sign != "/" and draws_se and (p * (1 - p)).any():
        # As many independent rows as would give the draws' se.
        n = n * (p * (1 - p) / n).sum() / (draws_se**2 * design.n_units / facts.freedom)
    ends = (n * p + z * z / 2 + z * np.sqrt(n * p * (1 - p) + z * z / 4)) / (n + z * z)
    reach = ends.clip(0, 1) - p
    if len(p) == 1:
        return p + reach.T
    first, second = reach[:, 0], reach[::-1, 1]  # The second share works the other way.
    if facts.sign == "-":
        return p[0] - p[1] + OUTWARDS * np.hypot(first, second)[None]
    # The ratios r at which the interval for p[0] - r * p[1] ends at 0: roots of a quadratic.
    a, b, c = p[1] ** 2 - second**2, p[0] * p[1], p[0] ** 2 - first**2
    root = b + np.sqrt(np.maximum(b * b - a * c, 0))
    return np.array([[c[0] / root[0] if b else 0, root[1] / a[1]]])
