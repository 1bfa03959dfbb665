"""What intervals and notes may know of a bootstrap: plain numbers and words."""

from dataclasses import dataclass

import numpy as np

from rosim.batches import Design
from rosim.resampling.plan import Plan
from rosim.stats import mean, quantile, sd
from rosim.stats.base import Part
from rosim.stats.function import gaps_in


@dataclass(frozen=True)
class Group:
    """The rows that a statistic is computed from: all of them, or one side of a comparison."""

    name: str
    """Such as "sex == 'f'". Empty if nothing is compared."""
    n_rows: int
    n_units: int
    is_constant: bool = False
    n_yes: int | None = None
    """If the statistic is a mean of 1s and 0s, the number of 1s."""
    q: float | None = None
    """If the statistic is a quantile, which."""


@dataclass(frozen=True)
class Facts:
    design: Design
    groups: list[Group]
    is_function: bool
    is_smooth: bool
    sign: str
    gaps: list[str]
    """For a user's function, a sentence on each column with missing or infinite values."""

    @property
    def freedom(self) -> int:
        return self.design.n_units - self.design.n_fitted


def facts_about(plan: Plan) -> Facts:
    statistic = plan.statistic
    groups = [_group(part, plan.design) for part in statistic.parts(statistic.terms)]
    gaps = list(gaps_in(plan.data)) if statistic.is_function else []
    traits = statistic.is_function, statistic.is_smooth, statistic.sign
    return Facts(plan.design, groups, *traits, gaps)


def _group(part: Part, design: Design) -> Group:
    n_rows = n_units = part.mask.sum() if part.name else design.n_rows
    if design.units:
        n_units = len(np.unique(design.units.codes[part.mask]))
    if not isinstance(part.statistic, mean | sd | quantile):
        return Group(part.name, n_rows, n_units)
    x = part.values[part.mask] if part.name else part.values
    n_yes = int(np.count_nonzero(x == 1))
    is_share = isinstance(part.statistic, mean) and n_yes + np.count_nonzero(x == 0) == n_rows
    q = getattr(part.statistic, "q", None)
    return Group(part.name, n_rows, n_units, x.min() == x.max(), n_yes if is_share else None, q)
