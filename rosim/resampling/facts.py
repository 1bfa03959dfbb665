"""What intervals and notes may know of a bootstrap: plain numbers and words, recorded once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rosim.resampling.plan import Plan
from rosim.rows import is_constant
from rosim.schemes.base import Units
from rosim.stats import mean, quantile, sd
from rosim.stats.base import Statistic, Traits
from rosim.stats.function import gaps_in
from rosim.stats.groups import Comparison


@dataclass(frozen=True)
class Group:
    """The rows that a statistic is computed from: all of them, or one side of a comparison."""

    name: str
    """Such as "sex == 'f'". Empty if nothing is compared."""
    n_rows: int
    n_units: int
    is_constant: bool
    n_yes: int | None
    """If the statistic is a share of yes answers, their number."""
    q: float | None
    """If the statistic is a quantile, which."""


@dataclass(frozen=True)
class Facts:
    n_sims: int
    caption: str
    unit: str
    n_units: int
    n_fitted: int
    has_model: bool
    """Whether the scheme draws from a model, where no unit keeps a spread of its own."""
    unit_sizes: np.ndarray | None
    """The number of rows in each cluster or block."""
    stratum_sizes: np.ndarray | None
    groups: list[Group]
    traits: Traits
    gaps: list[str]
    """For a user's function, a sentence on each column with missing or infinite values."""
    undefined: str
    """What to say of the draws that were undefined, if any were."""

    @property
    def freedom(self) -> int:
        return self.n_units - self.n_fitted


def facts_about(plan: Plan, n_sims: int, undefined: str) -> Facts:
    statistic, units = plan.statistic, plan.units
    return Facts(
        n_sims=n_sims,
        caption=units.caption.format(n=units.n, name=units.name),
        unit=units.name,
        n_units=units.n,
        n_fitted=units.n_fitted,
        has_model=plan.scheme.has_model,
        unit_sizes=units.groups.sizes if units.groups else None,
        stratum_sizes=units.strata.sizes if units.strata else None,
        groups=list(_groups(statistic, units, [], None)),
        traits=statistic.traits,
        gaps=list(gaps_in(plan.data)) if statistic.is_function else [],
        undefined=undefined,
    )


def _groups(
    statistic: Statistic, units: Units, names: list[str], rows: np.ndarray | None
) -> Iterator[Group]:
    """Each group that a statistic of these rows compares, or else the rows themselves."""
    if isinstance(statistic, Comparison):
        for i, part in enumerate(statistic.parts):
            name, inner = f"{statistic.by} == {statistic.groups[i]!r}", statistic.rows[i]
            yield from _groups(part, units, [*names, name], inner if rows is None else rows[inner])
        return
    n_rows = n_units = units.n_rows if rows is None else len(rows)
    if units.groups:
        n_units = units.n if rows is None else len(np.unique(units.of_row[rows]))
    is_of_one_column = isinstance(statistic, mean | sd | quantile)
    yield Group(
        " and ".join(names),
        n_rows,
        n_units,
        is_constant=is_of_one_column and is_constant(statistic.arrays[0]),
        n_yes=_n_yes(statistic.arrays[0]) if isinstance(statistic, mean) else None,
        q=statistic.q if isinstance(statistic, quantile) else None,
    )


def _n_yes(x: np.ndarray) -> int | None:
    if x[0] not in (0, 1):
        return None
    n_yes = int(np.count_nonzero(x == 1))
    return n_yes if n_yes + np.count_nonzero(x == 0) == len(x) else None
