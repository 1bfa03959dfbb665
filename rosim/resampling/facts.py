"""What intervals and notes may know of a bootstrap: plain numbers and words, recorded once."""

from dataclasses import dataclass

import numpy as np

from rosim.columns import Data
from rosim.rows import is_constant
from rosim.schemes.base import Scheme, Units
from rosim.stats import mean, quantile
from rosim.stats.base import Statistic
from rosim.stats.function import gaps_in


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
    sign: str
    """ "-" for a difference, "/" for a ratio, and otherwise empty."""
    bounds: tuple[float, float]
    is_smooth: bool | None
    gaps: list[str]
    """For a user's function, a sentence on each column with missing or infinite values."""
    undefined: str
    """What to say of the draws that were undefined, if any were."""

    @property
    def freedom(self) -> int:
        return self.n_units - self.n_fitted


def facts_about(
    data: Data, statistic: Statistic, scheme: Scheme, units: Units, n_sims: int, undefined: str
) -> Facts:
    return Facts(
        n_sims=n_sims,
        caption=units.caption.format(n=units.n, name=units.name),
        unit=units.name,
        n_units=units.n,
        n_fitted=units.n_fitted,
        has_model=scheme.has_model,
        unit_sizes=units.groups.sizes if units.groups else None,
        stratum_sizes=units.strata.sizes if units.strata else None,
        groups=[_group(*leaf, units) for leaf in statistic.leaves()],
        sign=getattr(statistic, "sign", ""),
        bounds=statistic.bounds,
        is_smooth=statistic.is_smooth,
        gaps=list(gaps_in(data)) if statistic.is_function else [],
        undefined=undefined,
    )


def _group(name: str, rows: np.ndarray | None, statistic: Statistic, units: Units) -> Group:
    n_rows = n_units = units.n_rows if rows is None else len(rows)
    if units.groups:
        n_units = units.n if rows is None else len(np.unique(units.of_row[rows]))
    x = statistic.arrays[0] if len(statistic.wanted) == 1 else None
    return Group(
        name,
        n_rows,
        n_units,
        is_constant=x is not None and is_constant(x),
        n_yes=_n_yes(statistic.arrays[0]) if isinstance(statistic, mean) else None,
        q=statistic.q if isinstance(statistic, quantile) else None,
    )


def _n_yes(x: np.ndarray) -> int | None:
    if x[0] not in (0, 1):
        return None
    n_yes = int(np.count_nonzero(x == 1))
    return n_yes if n_yes + np.count_nonzero(x == 0) == len(x) else None
