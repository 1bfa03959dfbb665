"""Where schemes and statistics meet: k data sets, described but not built.

A data set is the data with a weight on each row, which says how often the row is there, and
perhaps with new values in one column. A statistic from `stats` reads only that description. Your
own function gets real data sets, which are built from it.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rosim._base import Array, Data, Rng, Term, get_column, take_each


class Batch:
    """Some data sets. This plain kind holds just one, the data themselves."""

    add_up: Any = None
    """A quicker way than by counts from a list of terms to each one's total in each data set."""

    def counts(self, n: int) -> Array:
        """How often each of the n rows (columns) is in each data set (rows), or in all alike."""
        return np.ones((1, n))

    def values(self, term: Term) -> Array:
        """The term's values: the data's own, or a row of them for each data set."""
        return term.values

    def data_sets(self, data: Data) -> Iterator[Data]:
        """The data sets themselves, each the statistic's own to edit."""
        raise NotImplementedError


@dataclass
class Picked(Batch):
    """The row numbers in each data set."""

    rows: Array | Sequence[Array]

    def counts(self, n: int) -> Array:
        return count(self.rows, n)

    def data_sets(self, data: Data) -> Iterator[Data]:
        return take_each(data, self.rows)


@dataclass
class Weighted(Batch):
    """The weights themselves."""

    weights: Array

    def counts(self, n: int) -> Array:
        return self.weights.astype(float)


@dataclass
class Changed(Batch):
    """One column with its `old` errors taken off, and a row of `new` ones for each data set."""

    column: Term
    old: Array
    new: Array

    def values(self, term: Term) -> Array:
        if term.name != self.column.name:
            return term.values
        return term.values - self.old + self.new

    def data_sets(self, data: Data) -> Iterator[Data]:
        return _in_place(data, self.column.name, self.values(self.column).ravel())


@dataclass
class Shuffled(Batch):
    """For each data set, the row from which each row takes its value in one column."""

    column: Hashable
    donors: Array

    def values(self, term: Term) -> Array:
        return term.values.take(self.donors) if self.column in term.columns else term.values

    def data_sets(self, data: Data) -> Iterator[Data]:
        values = get_column(data, self.column)
        versions = getattr(values, "array", values).take(self.donors.ravel())
        return _in_place(data, self.column, versions)


def _in_place(data: Data, column: Hashable, versions: Any) -> Iterator[Data]:
    """A copy of the data for each version of one column. `versions` holds them end to end."""
    rows = np.arange(len(data))
    return take_each(data, [rows] * (len(versions) // len(data)), [(column, versions)])


class Groups:
    """Rows that go together. `codes` holds each row's group, numbered from 0."""

    def __init__(self, codes: Array) -> None:
        self.codes = codes
        self.sizes = np.bincount(codes)
        self.n = len(self.sizes)
        self.order = np.argsort(codes, kind="stable")
        """Row numbers, group by group. Group g begins at `starts[g]`."""
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.first_rows = self.order[self.starts]

    def members(self) -> list:
        """The row numbers of each group."""
        return np.split(self.order, self.starts[1:])

    def any_row_of(self, groups: Array, shape: Any, rng: Rng) -> Array:
        """A row at random from each of these groups, as often as `shape` has room for."""
        places = rng.random(shape) * self.sizes[groups]
        return self.order[self.starts[groups] + places.astype(np.intp)]

    def totals(self, terms: Array) -> Array:
        """Each group's total, along the last axis."""
        return np.add.reduceat(terms[..., self.order], self.starts, axis=-1)

    def agree_on(self, values: Array) -> bool:
        """Whether all the rows of each group have the same one of these values."""
        return np.array_equal(values[self.first_rows][self.codes], values)


@dataclass(eq=False)
class Design:
    """A scheme or a null that has been worked out on the data."""

    draw: Callable[[Rng, int], Batch]
    """`draw(rng, k)` describes k data sets."""
    caption: str
    n_rows: int
    unit: str = "row"
    """What was sampled independently: "row", "cluster" or "block"."""
    units: Groups | None = None
    """The rows of each unit, unless each row is one."""
    strata: Groups | None = None
    """Groups of rows that are drawn apart, so that each keeps its size."""
    n_fitted: int = 1
    """Means or coefficients that every resample is built around. Each costs one unit."""
    has_model: bool = False
    """Whether it draws from a model, in which no unit keeps a spread of its own."""
    adds_up_units: bool = False
    """Whether its batches have `add_up`, which handles one number for each unit."""
    label: Hashable | None = None
    """The column that labels the units."""
    renumbered: dict = field(default_factory=dict)
    """Columns that each drawn unit numbers afresh, with each row's code within its unit."""
    fixed: set = field(default_factory=set)
    """Columns that are the same in every data set, as the strata's are."""
    changed: Term | None = None
    """The column that gets new values, if the rows stay where they are."""
    modelled: set | None = None
    """If those values come from a model, all the columns that it has."""
    supposing: str = "the data came from your model"
    """For a null, its hypothesis, in words that follow "If"."""
    log_count: float = math.inf
    """If its data sets are arrangements that can be listed, the logarithm of their number."""
    each: Any = None
    """`each()` gives each arrangement once."""
    as_batch: Any = None
    """From a row for each of some arrangements to their data sets."""

    @property
    def n_units(self) -> int:
        return self.units.n if self.units else self.n_rows

    @property
    def unit_of_row(self) -> Array:
        return self.units.codes if self.units else np.arange(self.n_rows)


def count(picks: Array | Sequence[Array], n: int) -> Array:
    """How often each list of picks holds each number from 0 to n - 1.

    >>> count(np.array([[0, 0, 2], [2, 1, 2]]), 3)
    array([[2., 0., 1.],
           [0., 1., 2.]])
    """
    if isinstance(picks, np.ndarray):
        return group_totals(picks, 1.0, n)
    return np.array([np.bincount(each, minlength=n) for each in picks], float)


def group_totals(group: Array, x: Any, n_groups: int) -> Array:
    """The total of `x` in each group (columns) of each data set (rows)."""
    group, x = np.broadcast_arrays(group, x)
    cells = group + n_groups * np.arange(len(x))[:, None]
    return np.bincount(cells.ravel(), x.ravel(), len(x) * n_groups).reshape(len(x), n_groups)


def random_signs(rng: Rng, k: int, n: int) -> Array:
    """k rows of n signs, +1 or -1."""
    return 2 * rng.integers(2, size=(k, n), dtype=bool).view(np.int8) - 1
