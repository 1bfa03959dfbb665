"""Statistics that compare two groups of rows. Outside its group, a row has weight 0."""

import copy
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data, Term, as_codes, get_column, listed
from rosim._base.rows import take
from rosim.stats.base import Part, Statistic, Undefined, Weights
from rosim.stats.columns import sd, squared_deviations
from rosim.stats.function import Function


class Comparison(Statistic):
    """One statistic in two groups of rows. `combine` takes its value in each."""

    combine: Callable[[Any, Any], Any]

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
        self.inner = statistic if isinstance(statistic, Statistic) else Function(statistic)
        self.by, self.groups = by, pair
        self.label = f"{self.inner.label}, {by}: {pair[0]} {self.sign} {pair[1]}"
        self.is_function, self.is_smooth = self.inner.is_function, self.inner.is_smooth
        self.guard = "mean" if self.inner.guard == "mean" and not self.inner.sign else ""
        self.undefined_when = f"{self.undefined_when} {self.inner.undefined_when}".strip()
        self.cure = f"schemes.Stratified({by!r}) keeps both groups at their sizes."

    def sides(self, data: Data) -> np.ndarray:
        """For each row, 1 in the first group, -1 in the second, and 0 in any other."""
        column = get_column(data, self.by)
        codes, labels = as_codes(column), pd.Index(pd.unique(column))
        side_of_label = np.zeros(len(labels), dtype=np.int8)
        for side, group in zip((1, -1), self.groups, strict=True):
            if not (labels == group).any():
                raise ValueError(
                    f"No row has {self.by} == {group!r}. The groups are {listed(labels)}. Write "
                    "them just so, with quotes where they have them."
                )
            side_of_label[labels == group] = side
        return side_of_label[codes]

    def read(self, data: Data) -> list[Term]:
        sides = self.sides(data)
        self.inner = copy.copy(self.inner)
        if sides.all():
            terms = self.inner.read(data)
        else:  # Other groups may have gaps. Their weights are 0, so any value can stand in.
            places = np.cumsum(sides != 0) - 1
            terms = self.inner.read(take(data, sides != 0))
            terms = [term._replace(values=term.values[places]) for term in terms]
        return [Term(self.by, {self.by}, sides, is_category=True), *terms]

    def settle(self, sides: np.ndarray, *x: np.ndarray) -> None:
        self.inner.settle(*x)
        for name in ("names", "needs_data_sets", "from_totals", "width"):
            setattr(self, name, getattr(self.inner, name))

    def formula(self, w: Weights, sides: np.ndarray, *x: np.ndarray) -> np.ndarray:
        first = self.inner.formula(w.only(sides == 1), *x)
        second = self.inner.formula(w.only(sides == -1), *x)
        return self.combine(first, second)

    def work_out(self, data: Data) -> None:
        if self.is_function:
            self.terms = self.read(data)
        else:
            super().work_out(data)
        if not self.is_function and not self.needs_data_sets:
            return
        self.inner, second = self._in_each_group(data)
        self.names = self.inner.names
        if self.names is not None and not self.names.equals(second.names):
            raise ValueError(
                f"The two groups give different values, {listed(self.names)} and "
                f"{listed(second.names)}. Is a category absent from one?"
            )
        self.estimate = self.combine(self.inner.estimate, second.estimate)

    def value(self, data: Data) -> Any:
        if not self.is_function and not self.needs_data_sets:
            return super().value(data)
        values = []
        for group in self.groups:
            mask = np.asarray(get_column(data, self.by) == group)
            value = self.inner.value(take(data, mask)) if mask.any() else Undefined()
            if isinstance(value, Undefined):
                return value
            values.append(value)
        return self.combine(*values)

    def why_undefined(self, data: Data) -> str:
        self._in_each_group(data)
        return (
            f"The {self.inner.label} is 0 for {self.by} == {self.groups[1]!r}, and nothing can be "
            "divided by 0. Use stats.difference."
        )

    def _in_each_group(self, data: Data) -> list[Statistic]:
        """The inner statistic on each group's rows alone, or an error that names the group."""
        worked = []
        for side, group in zip((1, -1), self.groups, strict=True):
            try:
                worked.append(self.inner.on(take(data, self.terms[0].values == side)))
            except ValueError as error:
                raise ValueError(f"In the group {self.by} == {group!r}: {error}") from error
        return worked

    def parts(self, terms: list[Term]) -> list[Part]:
        parts = []
        for side, group in zip((1, -1), self.groups, strict=True):
            for part in self.inner.parts(terms[1:]):
                name = " and ".join(filter(None, [f"{self.by} == {group!r}", part.name]))
                parts.append(part._replace(name=name, mask=part.mask & (terms[0].values == side)))
        return parts


class difference(Comparison):
    """A statistic in the first of two groups, minus the same in the second.

    `by` names the column that holds the groups.

    >>> from rosim import stats
    >>> pay = {"earn": [3, 4, 6], "male": [0, 1, 1]}
    >>> stats.difference(stats.mean("earn"), by="male", groups=(0, 1))(pay)
    -2.0
    """

    sign, combine = "-", np.subtract
    undefined_when = "A group was absent there, or too small."


class ratio(Comparison):
    """A statistic in the first of two groups, divided by the same in the second.

    >>> from rosim import stats
    >>> pay = {"earn": [3, 4, 6], "male": [0, 1, 1]}
    >>> stats.ratio(stats.median("earn"), by="male", groups=(0, 1))(pay)
    0.6
    """

    sign, combine = "/", np.divide
    undefined_when = "A group was absent there, or too small, or both groups gave 0."


class t_ratio(difference):
    """Welch's t: the difference of two groups' means, divided by its standard error.

    Shuffle this in place of the plain difference, and a small group that varies more than the
    other raises far fewer false alarms.

    >>> from rosim import stats
    >>> stats.t_ratio("y", "g", ("a", "b"))({"y": [9, 15, 0, 8], "g": ["a", "a", "b", "b"]})
    1.6
    """

    def __init__(self, column: Hashable, by: Hashable, groups: Sequence[Any]) -> None:
        super().__init__(sd(column), by, groups)
        self.label = f"t ratio of {column}, {by}: {self.groups[0]} - {self.groups[1]}"

    def formula(self, w: Weights, sides: np.ndarray, *x: np.ndarray) -> np.ndarray:
        gap: Any = 0
        variance = 0
        for side in (1, -1):
            n, total, of_squares = w.only(sides == side).count_and_total(x[0], x[0] ** 2)
            gap += side * total / n
            variance += squared_deviations(n, total, of_squares) / (n - 1) / n
        return gap / np.sqrt(variance)

    def why_undefined(self, data: Data) -> str:
        self._in_each_group(data)
        return "The values vary in neither group. Use stats.difference."
