"""Statistics that compare two groups of rows."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data, as_groups, get_column, listed
from rosim.rows import take
from rosim.stats.base import Statistic, Traits, Undefined
from rosim.stats.function import as_statistic


class Comparison(Statistic):
    """One statistic in two groups of rows. The formula takes its value in each.

    Once it is worked out, `rows` holds each group's row numbers and `parts` its statistic.
    """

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
        super().__init__(f"{self.inner.label}, {by}: {pair[0]} {self.traits.sign} {pair[1]}")

    def _work_out(self, data: Data) -> None:
        self.rows, self.n_rows = self.rows_in(data), len(data)
        first, second = self.parts = [self._part(data, 0), self._part(data, 1)]
        if first.names is not None and not first.names.equals(second.names):
            raise ValueError(
                f"The two groups give different values, {listed(first.names)} and "
                f"{listed(second.names)}. Is a category absent from one?"
            )
        self.names, self.is_function = first.names, first.is_function
        self.columns = () if self.is_function else (*first.columns, self.by)
        self.categories = (*first.categories, self.by)
        self.traits = self.traits._replace(
            is_smooth=first.traits.is_smooth,
            can_separate=first.traits.can_separate,
            undefined_when=f"{self.traits.undefined_when} {first.traits.undefined_when}".strip(),
            cure=f"schemes.Stratified({self.by!r}) keeps both groups at their sizes.",
        )
        self.estimate = self.formula(first.estimate, second.estimate)

    def of(self, resample: Data) -> Any:
        values = []
        for part, rows in zip(self.parts, self._find_rows(resample), strict=True):
            value = part.of(self._take(resample, rows)) if len(rows) else Undefined()
            if isinstance(value, Undefined):
                return value
            values.append(value)
        return self.formula(*values)

    def rows_in(self, data: Data) -> list[np.ndarray]:
        """The row numbers of each of the two groups, which must both be there."""
        found = self._find_rows(data)
        for group, rows in zip(self.groups, found, strict=True):
            if len(rows) == 0:
                labels = listed(as_groups(get_column(data, self.by))[1])
                raise ValueError(
                    f"No row has {self.by} == {group!r}. The groups are {labels}. Write them just "
                    "so, with quotes where they have them."
                )
        return found

    def on_rows(self, data: Data, rows: np.ndarray) -> Statistic:
        """The compared statistic, worked out on these rows."""
        return self.inner.on(self._take(data, rows))

    def _part(self, data: Data, i: int) -> Statistic:
        try:
            return self.on_rows(data, self.rows[i])
        except ValueError as error:
            raise ValueError(f"In the group {self.by} == {self.groups[i]!r}: {error}") from error

    def _find_rows(self, data: Data) -> list[np.ndarray]:
        column = get_column(data, self.by)
        values = np.asarray(column)
        if values.dtype.kind in "biu":  # No gaps, and quick to compare.
            return [np.flatnonzero(values == group) for group in self.groups]
        codes, labels = as_groups(column)
        return [np.flatnonzero(np.asarray(labels == group).take(codes)) for group in self.groups]

    def _take(self, data: Data, rows: np.ndarray) -> Data:
        """Rows are quicker to take from one column than from a table."""
        if len(self.inner.columns) == 1 and isinstance(data, pd.DataFrame):
            data = get_column(data, self.inner.columns[0])
        return take(data, rows)


class difference(Comparison):
    """A statistic in the first of two groups, minus the same in the second.

    `by` names the column that holds the groups.

    >>> from rosim import stats
    >>> pay = {"earn": [3, 4, 6], "male": [0, 1, 1]}
    >>> stats.difference(stats.mean("earn"), by="male", groups=(0, 1))(pay)
    -2.0
    """

    traits = Traits(sign="-", undefined_when="A group was absent there, or too small.")

    def formula(self, first: Any, second: Any) -> Any:
        return first - second


class ratio(Comparison):
    """A statistic in the first of two groups, divided by the same in the second.

    >>> from rosim import stats
    >>> pay = {"earn": [3, 4, 6], "male": [0, 1, 1]}
    >>> stats.ratio(stats.median("earn"), by="male", groups=(0, 1))(pay)
    0.6
    """

    traits = Traits(
        sign="/",
        undefined_when="A group was absent there, or too small, or its statistic was 0 and gave a "
        "division by zero, which stats.difference avoids.",
    )

    def formula(self, first: Any, second: Any) -> Any:
        return first / self._divisor(second)

    def _divisor(self, second: Any) -> Any:
        """NaN for what is infinite, or 0 but for rounding, as 0.1 + 0.2 - 0.3 is."""
        size, tiny = np.abs(second).T, 1e-13 * np.abs(self.parts[1].estimate).squeeze()
        is_divisor = ((tiny < size) & (size < np.inf)).T
        return second if is_divisor.all() else np.where(is_divisor, second, np.nan)

    def _work_out(self, data: Data) -> None:
        super()._work_out(data)
        if (self.parts[1].estimate == 0).any():
            raise ValueError(
                f"The ratio is undefined: the statistic is 0 for {self.by} == {self.groups[1]!r}, "
                "and nothing can be divided by 0. Use stats.difference."
            )
