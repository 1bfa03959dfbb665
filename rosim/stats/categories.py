"""Statistics of several categories at once: the F ratio and chi-square."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data, as_centred, as_groups, get_column
from rosim.stats.base import Statistic, Traits


class f_ratio(Statistic):
    """How far the groups' means lie apart, against how far rows lie from their group's mean.

    It is the F of the analysis of variance, and is near 1 when the groups are alike.

    >>> from rosim import stats
    >>> stats.f_ratio("y", by="g")({"y": [1, 3, 5, 7], "g": ["a", "a", "b", "b"]})
    8.0
    """

    traits = Traits(bounds=(0, np.inf), alternative="greater")

    def __init__(self, column: Hashable, by: Hashable) -> None:
        super().__init__("F ratio", column, by)
        self.label, self.categories = f"F ratio of {column} by {by}", (by,)

    def formula(self, y: np.ndarray, group: np.ndarray) -> Any:
        n, n_groups = y.shape[-1], group.max() + 1
        y = y - y.mean(axis=-1, keepdims=True)
        between = (_totals(group, y) ** 2 / _totals(group)).sum(axis=-1)
        within = np.maximum(np.vecdot(y, y) - between, 1e-13 * between)  # F stays finite.
        return (between / (n_groups - 1)) / (within / (n - n_groups))

    def read(self, data: Data) -> list[np.ndarray]:
        y = as_centred(get_column(data, self.columns[0]))
        if not y.any():
            raise ValueError(f"Column {self.columns[0]!r} has the same value in every row.")
        return [y, _categories(data, self.columns[1])]


class chi_square(Statistic):
    """How far a table's counts lie from those expected if its two columns were unrelated.

    The data have a row for each person or thing that is counted. This is Pearson's statistic,
    with no correction for continuity.

    >>> from rosim import stats
    >>> stats.chi_square("a", "b")({"a": [0, 0, 1, 1], "b": ["no", "no", "yes", "yes"]})
    4.0
    """

    traits = Traits(bounds=(0, np.inf), alternative="greater")

    def __init__(self, a: Hashable, b: Hashable) -> None:
        super().__init__("chi-square", a, b)
        self.categories = (a, b)

    def formula(self, a: np.ndarray, b: np.ndarray) -> Any:
        shape = a.max() + 1, b.max() + 1
        observed = _totals(a * shape[1] + b, size=shape[0] * shape[1])
        observed = observed.reshape(*observed.shape[:-1], *shape)
        expected = observed.sum(-1, keepdims=True) * observed.sum(-2, keepdims=True) / a.shape[-1]
        return ((observed - expected) ** 2 / expected).sum(axis=(-1, -2))

    def read(self, data: Data) -> list[np.ndarray]:
        return [_categories(data, name) for name in self.columns]

    def _work_out(self, data: Data) -> None:
        super()._work_out(data)
        table = pd.DataFrame(data)
        counts = [name for name in table.select_dtypes("number") if name not in self.columns]
        in_cells = table.groupby(list(self.columns), observed=True).size()
        if counts and in_cells.nunique() == 1 and not table.drop(columns=counts).duplicated().any():
            raise ValueError(
                "These data look like a table of counts, with a row for each cell, and chi_square "
                f"counts rows. If {counts[-1]!r} holds the counts, give each case its row first: "
                f"data.loc[data.index.repeat(data[{counts[-1]!r}])]. If each row is one case, pass "
                f"only data[{list(self.columns)}]."
            )


def _categories(data: Data, name: Hashable) -> np.ndarray:
    codes, labels = as_groups(get_column(data, name))
    if not 1 < len(labels) < min(len(codes), 1001):
        raise ValueError(
            f"Column {name!r} has {len(labels):,} different values in {len(codes):,} rows. It "
            "should name each row's category: 2 to 1,000 of them, some with several rows."
        )
    return codes


def _totals(group: np.ndarray, y: Any = None, size: int = 0) -> np.ndarray:
    """The total of `y` in each group, or its number of rows, along the last axis."""
    size = size or group.max() + 1
    group, y = (group, None) if y is None else np.broadcast_arrays(group, y)
    k = group.size // group.shape[-1]
    cells = group + size * np.arange(k).reshape(*group.shape[:-1], 1)
    totals = np.bincount(cells.ravel(), None if y is None else y.ravel(), k * size)
    return totals.reshape(*group.shape[:-1], size)
