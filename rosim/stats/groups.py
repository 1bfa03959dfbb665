"""Statistics that compare two groups of rows. Outside its group, a row has weight 0."""

import copy
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Array, Data, Term, check_complete, get_column, listed, take
from rosim.stats.base import Statistic, Undefined, Weights
from rosim.stats.columns import correlation, sd, squared_deviations
from rosim.stats.function import Function


class Comparison(Statistic):
    """One statistic in two groups of rows. `combine` takes its value in each."""

    combine: Any
    infinite_when = "Its divisor is 0, and nothing can be divided by 0. Use stats.difference."

    def __init__(self, statistic: Callable, by: Hashable, groups: Sequence) -> None:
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
        self.by, self.pair = by, pair
        self.label = f"{self.inner.label}, {by}: {pair[0]} {self.sign} {pair[1]}"
        self.is_function = self.inner.is_function
        self.is_smooth = self.inner.is_smooth
        self.guard = "mean" if self.inner.guard == "mean" and not self.inner.sign else ""
        self.undefined_when = f"{self.undefined_when} {self.inner.undefined_when}".strip()
        self.cure = f"schemes.Stratified({by!r}) keeps both groups at their sizes."

    def sides(self, data: Data) -> Array:
        """For each row, 1 in the first group, -1 in the second, and 0 in any other."""
        column = get_column(data, self.by)
        check_complete(column)
        first, second = (np.asarray(column == group, np.int8) for group in self.pair)
        if not first.any() or not second.any():
            raise ValueError(
                f"No row has {self.by} == {self.pair[first.max()]!r}. The groups are "
                f"{listed(pd.unique(column))}. Write them just so, with any quotes."
            )
        return first - second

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

    def settle(self, sides: Array, *x: Array) -> None:
        self.inner.settle(*x)
        for name in ("names", "needs_data_sets", "from_totals", "width"):
            setattr(self, name, getattr(self.inner, name))
        if isinstance(self.innermost, sd | correlation) and not self.is_t:
            masks = self.groups(self.terms).values()
            self.needs_data_sets = any(_lies_far_out(each[mask]) for each in x for mask in masks)

    def formula(self, w: Weights, sides: Array, *x: Array) -> Array:
        first = self.inner.formula(w.only(sides == 1), *x)
        second = self.inner.formula(w.only(sides == -1), *x)
        return self.combine(first, second)

    def first_value(self, data: Data) -> Any:
        if not self.needs_data_sets:
            return super().first_value(data)
        first, second = (self.inner.on(take(data, self.terms[0].values == s)) for s in (1, -1))
        if not first.row_names.equals(second.row_names):
            raise ValueError(
                f"The two groups give different values, {listed(first.row_names)} and "
                f"{listed(second.row_names)}. Is a category absent from one?"
            )
        self.inner, self.names = first, first.names
        return self.combine(first.estimate, second.estimate)

    def value(self, data: Data) -> Any:
        if not self.needs_data_sets:
            return super().value(data)
        values = []
        for group in self.pair:
            mask = np.asarray(get_column(data, self.by) == group)
            value = self.inner.value(take(data, mask)) if mask.any() else Undefined()
            if isinstance(value, Undefined):
                return value
            values.append(value)
        return self.combine(*values)

    def groups(self, terms: list[Term]) -> dict:
        found = {}
        for side, group in zip((1, -1), self.pair, strict=True):
            for inner_name, mask in self.inner.groups(terms[1:]).items():
                name = f"{self.by} == {group!r} and {inner_name}".removesuffix(" and ")
                found[name] = mask & (terms[0].values == side)
        return found


class difference(Comparison):
    """A statistic in the first of two groups, minus the same in the second.

    `by` names the column that holds the groups.

    >>> from rosim import stats
    >>> pay = {"earn": [3, 4, 6], "male": [0, 1, 1]}
    >>> stats.difference(stats.mean("earn"), by="male", groups=(0, 1))(pay)
    -2.0
    """

    sign, combine = "-", np.subtract
    undefined_when = "A group is absent, or too small."


class ratio(Comparison):
    """A statistic in the first of two groups, divided by the same in the second.

    >>> from rosim import stats
    >>> pay = {"earn": [3, 4, 6], "male": [0, 1, 1]}
    >>> stats.ratio(stats.median("earn"), by="male", groups=(0, 1))(pay)
    0.6
    """

    sign, combine = "/", np.divide
    undefined_when = "A group is absent, or too small, or both groups give 0."


class t_ratio(difference):
    """Welch's t: the difference of two groups' means, divided by its standard error.

    Shuffle this in place of the plain difference, and a small group that varies more than the
    other raises far fewer false alarms.

    >>> from rosim import stats
    >>> stats.t_ratio("y", "g", ("a", "b"))({"y": [9, 15, 0, 8], "g": ["a", "a", "b", "b"]})
    1.6
    """

    is_t = True

    def __init__(self, column: Hashable, by: Hashable, groups: Sequence) -> None:
        super().__init__(sd(column), by, groups)
        self.label = f"t ratio of {column}, {by}: {self.pair[0]} - {self.pair[1]}"

    def formula(self, w: Weights, sides: Array, *x: Array) -> Array:
        gap: Any = 0
        variance = 0
        for side in (1, -1):
            n, total, of_squares = w.only(sides == side).count_and_total(x[0], x[0] ** 2)
            gap += side * total / n
            variance += squared_deviations(n, total, of_squares) / (n - 1) / n
        return gap / np.sqrt(variance)


def _lies_far_out(x: Array) -> bool:
    """Whether a group is so far from the data's centre that its spread would lose its digits."""
    return len(x) > 0 and 0 < np.ptp(x) < 1e-4 * abs(x[0])
