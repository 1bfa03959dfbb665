"""Statistics that compare groups of rows."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rosim.columns import Data, as_groups, as_numbers, get_column, listed
from rosim.rows import take
from rosim.stats.base import Statistic, Undefined
from rosim.stats.function import as_statistic


class Comparison(Statistic):
    """One statistic in two groups of rows. The formula takes its value in each."""

    sign: str

    def __init__(
        self, statistic: Callable[[Any], Any], by: Hashable, groups: Sequence[Any]
    ) -> None:
        if not isinstance(by, Hashable):
            raise TypeError("by must be the name of one column, such as 'sex', not its values.")
        in_order = pd.api.types.is_list_like(groups, allow_sets=False)
        pair = tuple(pd.Series(groups, dtype=object)) if in_order else ()
        if len(pair) != 2 or pair[0] == pair[1]:
            raise ValueError(
                f"groups must be two different values of {by!r}, such as (0, 1). "
                f"You gave {groups!r}."
            )
        self.inner, self.by, self.groups = as_statistic(statistic), by, pair
        super().__init__(f"{self.inner.label}, {by}: {pair[0]} {self.sign} {pair[1]}")
        self.cure = f"schemes.Stratified({by!r}) keeps both groups at their sizes."

    def rows_in(self, data: Data) -> list[np.ndarray]:
        """The row numbers of each of the two groups."""
        column = get_column(data, self.by)
        if (values := np.asarray(column)).dtype.kind in "biu":  # No gaps, and quick to compare.
            return [np.flatnonzero(values == group) for group in self.groups]
        codes, labels = as_groups(column)
        return [np.flatnonzero(np.asarray(labels == group).take(codes)) for group in self.groups]

    def work_out(self, data: Data) -> None:
        self.rows, self.n_rows = self.rows_in(data), len(data)
        needed, pairs = self.needed(data), zip(self.groups, self.rows, strict=True)
        self.parts = first, second = [self._part(data, needed, *pair) for pair in pairs]
        if first.names is not None and not first.names.equals(second.names):
            raise ValueError(
                f"The two groups give different values, {listed(first.names)} and "
                f"{listed(second.names)}. Is a category absent from one?"
            )
        self.names, self.is_smooth = first.names, first.is_smooth
        self.is_function = first.is_function
        self.columns = first.columns | {self.by} if first.columns else set()
        self.categories = first.categories | {self.by}
        self.undefined_when = f"{self.undefined_when} {first.undefined_when}".strip()
        self.estimate = self.formula(first.estimate, second.estimate)

    def leaves(self) -> list[tuple[str, Any, Statistic]]:
        return [
            (
                f"{self.by} == {group!r}" + f" and {name}" * bool(name),
                rows if inner_rows is None else rows[inner_rows],
                leaf,
            )
            for group, rows, part in zip(self.groups, self.rows, self.parts, strict=True)
            for name, inner_rows, leaf in part.leaves()
        ]

    def _part(self, data: Data, needed: Data, group: Any, rows: np.ndarray) -> Statistic:
        if len(rows) == 0:
            labels = listed(as_groups(get_column(data, self.by))[1])
            raise ValueError(
                f"No row has {self.by} == {group!r}. The groups are {labels}. Write them just so, "
                "with quotes where they have them."
            )
        try:
            return self.inner.on(take(needed, rows))
        except ValueError as error:
            raise ValueError(f"In the group {self.by} == {group!r}: {error}") from error

    def needed(self, data: Data) -> Data:
        """Rows are quicker to take from one column than from a table."""
        if len(self.inner.wanted) == 1 and isinstance(data, pd.DataFrame):
            return get_column(data, self.inner.wanted[0])
        return data

    def of(self, resample: Data) -> Any:
        values = [
            part.of(take(self.needed(resample), rows)) if len(rows) else Undefined()
            for part, rows in zip(self.parts, self.rows_in(resample), strict=True)
        ]
        failed = [value for value in values if isinstance(value, Undefined)]
        return failed[0] if failed else self.formula(*values)


class difference(Comparison):
    """A statistic in the first of two groups, minus the same in the second.

    `by` names the column that holds the groups.

    >>> from rosim import stats
    >>> pay = {"earn": [3, 4, 6], "male": [0, 1, 1]}
    >>> stats.difference(stats.mean("earn"), by="male", groups=(0, 1))(pay)
    -2.0
    """

    sign = "-"
    undefined_when = "A group was absent there, or too small."

    def formula(self, first: Any, second: Any) -> Any:
        return first - second


class ratio(Comparison):
    """A statistic in the first of two groups, divided by the same in the second.

    >>> from rosim import stats
    >>> pay = {"earn": [3, 4, 6], "male": [0, 1, 1]}
    >>> stats.ratio(stats.median("earn"), by="male", groups=(0, 1))(pay)
    0.6
    """

    sign = "/"
    undefined_when = (
        "A group was absent there, or too small, or its statistic was 0 and gave a division by "
        "zero, which stats.difference avoids."
    )

    def formula(self, first: Any, second: Any) -> Any:
        # 0.1 + 0.2 - 0.3 is not quite 0 in floats, but it is no divisor.
        size, tiny = np.abs(second).T, 1e-13 * np.abs(self.parts[1].estimate).squeeze()
        is_divisor = ((tiny < size) & (size < np.inf)).T
        return first / (second if is_divisor.all() else np.where(is_divisor, second, np.nan))

    def work_out(self, data: Data) -> None:
        super().work_out(data)
        if (self.parts[1].estimate == 0).any():
            raise ValueError(
                f"The ratio is undefined: the statistic is 0 for {self.by} == {self.groups[1]!r}, "
                "and nothing can be divided by 0. Use stats.difference."
            )


class f_ratio(Statistic):
    """How far the groups' means lie apart, against how far rows lie from their group's mean.

    It is the F of the analysis of variance, and is near 1 when the groups are alike.

    >>> from rosim import stats
    >>> stats.f_ratio("y", by="g")({"y": [1, 3, 5, 7], "g": ["a", "a", "b", "b"]})
    8.0
    """

    bounds, alternative = (0, np.inf), "greater"

    def __init__(self, column: Hashable, by: Hashable) -> None:
        super().__init__("F ratio", column, by)
        self.label, self.categories = f"F ratio of {column} by {by}", {by}

    def formula(self, y: np.ndarray, group: np.ndarray) -> Any:
        n, n_groups = y.shape[-1], group.max() + 1
        y = y - y.mean(axis=-1, keepdims=True)
        between = (_totals(group, y) ** 2 / _totals(group)).sum(axis=-1)
        within = np.maximum(np.vecdot(y, y) - between, 1e-13 * between)  # F stays finite.
        return (between / (n_groups - 1)) / (within / (n - n_groups))

    def read(self, data: Data) -> list[np.ndarray]:
        y = as_numbers(get_column(data, self.wanted[0]), centred=True)
        if not y.any():
            raise ValueError(f"Column {self.wanted[0]!r} has the same value in every row.")
        return [y, _categories(data, self.wanted[1])]


class chi_square(Statistic):
    """How far a table's counts lie from those expected if its two columns were unrelated.

    The data have a row for each person or thing that is counted. This is Pearson's statistic,
    with no correction for continuity.

    >>> from rosim import stats
    >>> stats.chi_square("a", "b")({"a": [0, 0, 1, 1], "b": ["no", "no", "yes", "yes"]})
    4.0
    """

    bounds, alternative = (0, np.inf), "greater"

    def __init__(self, a: Hashable, b: Hashable) -> None:
        super().__init__("chi-square", a, b)
        self.categories = {a, b}

    def formula(self, a: np.ndarray, b: np.ndarray) -> Any:
        shape = a.max() + 1, b.max() + 1
        observed = _totals(a * shape[1] + b, size=shape[0] * shape[1])
        observed = observed.reshape(*observed.shape[:-1], *shape)
        expected = observed.sum(-1, keepdims=True) * observed.sum(-2, keepdims=True) / a.shape[-1]
        return ((observed - expected) ** 2 / expected).sum(axis=(-1, -2))

    def read(self, data: Data) -> list[np.ndarray]:
        return [_categories(data, name) for name in self.wanted]

    def work_out(self, data: Data) -> None:
        super().work_out(data)
        table = pd.DataFrame(data)
        counts = [name for name in table.select_dtypes("number") if name not in self.columns]
        in_cells = table.groupby(list(self.wanted), observed=True).size()
        if counts and in_cells.nunique() == 1 and not table.drop(columns=counts).duplicated().any():
            raise ValueError(
                "These data look like a table of counts, with a row for each cell, and chi_square "
                f"counts rows. If {counts[-1]!r} holds the counts, give each case its row first: "
                f"data.loc[data.index.repeat(data[{counts[-1]!r}])]. If each row is one case, pass "
                f"only data[{list(self.wanted)}]."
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
