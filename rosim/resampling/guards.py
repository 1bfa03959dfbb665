"""Textbook intervals for the statistics whose draws are known to fall short in a small sample.

A statistic declares its guard, and the scheme says which form of it applies. Nothing here looks at
a function of the user's.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rosim._base import Array
from rosim._base.least_squares import Basis
from rosim.batches import Design
from rosim.resampling.facts import Facts
from rosim.resampling.intervals import OUTWARDS, allowance, critical_values
from rosim.resampling.plan import Plan
from rosim.schemes import Rows
from rosim.stats import mean

FOR_SHARES = {
    "": "Wilson's interval for a share",
    "-": "Newcombe's interval for two shares",
    "/": "Donner and Zou's interval for two shares",
}


class Guard(NamedTuple):
    name: str
    limits: Callable
    """From a level to a row of two limits for each of the statistic's values. NaN moves nothing."""
    backs_up: str = "expanded"
    """The method whose limits it may move outwards."""


def guard_for(plan: Plan, facts: Facts, draws_se: float) -> Guard | None:
    """The guard that the statistic declares, in the form that suits the scheme.

    The t interval of a mean knows nothing of skew, so there the expanded interval stays.
    """
    statistic: Any = plan.statistic
    if not statistic.guard:
        return None
    design, x = plan.design, statistic.terms[-1].values
    if facts.is_share:
        method = "expanded" if design.units else "percentile"
        return Guard(FOR_SHARES[facts.sign], partial(wilson, facts, draws_se), method)
    if statistic.guard == "sd" and isinstance(plan.scheme, Rows) and len(x) >= 5 and x.any():
        return Guard("Bonett's interval", partial(bonett, x), "percentile")
    if design.has_model or statistic.sign == "/":
        return None
    name = "Bell and McCaffrey's t interval"
    if statistic.guard == "least squares":
        se, freedom = bell_mccaffrey(statistic.basis, statistic.y, design.units)
        se = np.maximum(se, plus_four(statistic))
        return Guard(name, partial(student, statistic, se, freedom), "percentile")
    if statistic.sign and design.units:  # The difference is the second of two coefficients.
        sides = statistic.terms[0].values
        basis = Basis([abs(sides), sides / 2], ["level", "gap"])
        se, freedom = bell_mccaffrey(basis, x - x[0], design.units)
        return Guard(name, partial(student, statistic, se[1:], freedom[1:]))
    if statistic.guard == "mean" and (statistic.sign or design.strata):
        limits = partial(student, statistic, *welch(statistic, design))
        return Guard("Welch's t interval", limits)
    return None


def student(statistic: Any, se: Array, freedom: Array, level: float) -> Array:
    """Student's t interval. That of one mean stops at the data's smallest and largest values."""
    reach = se[:, None] * critical_values(level, freedom[:, None])
    limits = statistic.estimate[:, None] + reach
    x = statistic.terms[-1].values
    return limits.clip(x.min(), x.max()) if isinstance(statistic, mean) else limits


def welch(statistic: Any, design: Design) -> tuple:
    """The se and Satterthwaite's degrees of freedom of a mean or a difference, in strata."""
    x = statistic.terms[-1].values
    group = statistic.terms[0].values + 1 if statistic.sign else np.zeros(len(x), dtype=int)
    cell = 3 * design.strata.codes + group if design.strata else group
    n = np.bincount(cell)
    deviations = x - (np.bincount(cell, x) / n)[cell]
    shares = (group != 1) * deviations / np.bincount(group)[group]  # 1 is any third group.
    variances = np.bincount(cell, shares**2) * n / (n - 1)
    total = np.nansum(variances, keepdims=True)
    return np.sqrt(total), 1 / np.nansum((variances / total) ** 2 / (n - 1), keepdims=True)


def bell_mccaffrey(basis: Basis, y: Array, units: Any) -> tuple:
    """Each coefficient's CR2 se, which for single rows is HC2, and its degrees of freedom.

    The formulas are Imbens and Kolesár's (2016). `q` is an orthonormal basis of the predictors.
    """
    q, shares = basis.z.T / np.sqrt(len(y)), basis.shares()
    # Multiply each unit's shares by (I - qq') ** -1/2.
    if units is None:
        shares *= _stretch(basis.leverages())[:, None]
    for size in set(units.sizes) if units else ():
        rows = units.order[units.starts[units.sizes == size, None] + np.arange(size)]
        u, s, _ = np.linalg.svd(q[rows], full_matrices=False)
        shares[rows] += u * (_stretch(s * s) - 1)[:, None] @ (u.mT @ shares[rows])
    totals: Any = units.totals if units else np.asarray
    se = np.linalg.norm(totals(shares.T * basis.residuals(y)), axis=1)
    freedom = []
    for share in shares.T:  # The variance is a quadratic form, with the matrix diag(d) - b'b.
        d, b = totals(share**2), totals(q.T * share)
        taken = np.vecdot(b.T, b.T)
        trace_of_square = d @ (d - 2 * taken) + np.sum((b @ b.T) ** 2)
        freedom.append((d - taken).sum() ** 2 / trace_of_square)
    return se, np.array(freedom)


def _stretch(leverage: Array) -> Array:
    """What makes up for a residual's shrinking. One that is always 0 can tell nothing."""
    return np.where(leverage < 1 - 1e-9, (1 - leverage) ** -0.5, 0)


def plus_four(fit: Any) -> Any:
    """If the response has just two values, each coefficient's binomial se. Otherwise 0.

    Where all the answers happen to agree, the residuals show no spread. So each row's fitted
    chance first gains two yes and two no, as Agresti and Coull (1998) advise for a share. It rests
    on 1 / leverage rows, which in a group is the group's size.
    """
    y, basis = fit.terms[0].values, fit.basis
    no, yes = y.min(), y.max()
    if ((no < y) & (y < yes)).any():
        return 0
    fitted = np.clip(y - basis.residuals(fit.y), no, yes)
    n = 1 / basis.leverages().clip(1e-12)
    adjusted = (n * fitted + 2 * no + 2 * yes) / (n + 4)
    variances = (adjusted - no) * (yes - adjusted)
    return np.sqrt(variances @ basis.shares() ** 2)


def bonett(x: Array, level: float) -> Array:
    """Bonett's (2006) interval for an sd, which allows for the kurtosis about a trimmed mean."""
    n, z = len(x), critical_values(level)
    unit = x.std(ddof=1)
    x = np.sort(x) / unit
    cut = int(n / (2 * np.sqrt(n - 4)))
    kurtosis = n * np.sum((x - x[cut:-cut].mean()) ** 4) / (n - 1) ** 2
    c = n / np.maximum(n - z[1], 0)
    se = c * np.sqrt((kurtosis - (n - 3) / n) / (n - 1))
    return unit * np.sqrt(c * np.exp(z * se))[None]


def wilson(facts: Facts, draws_se: float, level: float) -> Array:
    """Wilson's interval for a share. Two are combined as Newcombe does, or Donner and Zou."""
    design = facts.design
    # The spread of clusters or blocks is itself an estimate.
    freedom = allowance(facts)[0] if design.units else np.inf
    z = critical_values(level, freedom)[:, None]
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
