"""What a scheme is: it says what its units are, and draws them. It knows no statistic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rosim._base.columns import Data, as_data
from rosim._base.inputs import Rng
from rosim.rows import Groups, take_each, with_column


@dataclass(frozen=True, eq=False)
class Units:
    """The things that a scheme draws from one data set."""

    n_rows: int
    name: str = "row"
    groups: Groups | None = None
    """The rows of each unit. Without this, each row is a unit."""
    strata: Groups | None = None
    """Groups of rows that are drawn apart, so that each keeps its size."""
    n_fitted: int = 1
    """Means or coefficients that every resample is built around. Each costs one unit."""
    caption: str = "{n:,} {name}s"
    inner_labels: dict[Hashable, Groups] = field(default_factory=dict)
    """Other columns whose labels each belong to one unit, as a class belongs to a school."""

    @property
    def n(self) -> int:
        return len(self.groups) if self.groups else self.n_rows

    @property
    def of_row(self) -> np.ndarray:
        """Each row's unit, numbered from 0."""
        return self.groups.codes if self.groups else np.arange(self.n_rows)

    @property
    def label(self) -> list[Hashable]:
        """The name of the column that labels the units, if there is one."""
        return self.groups.columns[-1:] if self.groups else []


class Scheme(ABC):
    """A way of resampling."""

    @property
    def has_model(self) -> bool:
        """Whether it draws from a model, in which no unit keeps a spread of its own."""
        return False

    def units(self, data: Data) -> Any:
        """Check the data, and say what their units are."""
        return Units(len(data))

    @abstractmethod
    def resamples(self, data: Data, units: Any, rng: Rng, k: int) -> Iterator[Data]:
        """k resamples, each the statistic's own to edit."""

    def units_in(self, resample: Data, units: Any) -> Units:
        """The units of a resample that is to be resampled in its turn."""
        if units.groups and not units.label:
            raise ValueError(
                f"For this interval the {units.name}s' labels must be a column: put them in a "
                "DataFrame beside the values, and group the rows by that column's name."
            )
        return self.units(resample)

    def check(self, units: Any, columns: set[Hashable], categories: set[Hashable]) -> None:  # noqa: B027
        """Refuse a statistic of these `columns`, of which `categories` must stay whole numbers.

        None stands for the data's only column. A user's function has no columns that we know of.
        """


class RowScheme(Scheme):
    """A scheme whose resamples consist of the data's own rows."""

    @abstractmethod
    def rows(self, units: Any, rng: Rng, k: int) -> np.ndarray | Sequence[np.ndarray]:
        """The row numbers in each of k resamples."""

    def resamples(self, data: Data, units: Any, rng: Rng, k: int) -> Iterator[Data]:
        picks, is_labelled = self.rows(units, rng, k), units.label or units.inner_labels
        for rows, resample in zip(picks, take_each(data, picks), strict=True):
            yield _relabelled(resample, rows, units) if is_labelled else resample

    def check(self, units: Any, columns: set[Hashable], categories: set[Hashable]) -> None:
        for name in columns & set(units.label):
            raise ValueError(
                f"The statistic uses {name!r}, which labels the {units.name}s. Each resample has "
                f"others, so a particular label means nothing there. To give each {units.name} a "
                "level of its own in a regression, take it out of the formula and write "
                f"stats.ols(formula, absorb={name!r}). If the label is also a measurement, such as "
                "a year, copy it to a new column for the statistic to use as a number."
            )


def _relabelled(resample: Data, rows: np.ndarray, units: Any) -> Data:
    """Number a resample's units from 0, so that one that was drawn twice counts as two."""
    unit = units.of_row[rows]
    share = 1 / units.groups.sizes[unit]  # Each unit's rows add up to 1.
    numbers = (np.cumsum(share) - share / 2).astype(int)
    if ((unit[1:] != unit[:-1]) & (numbers[1:] == numbers[:-1])).any():
        raise ValueError(f"The scheme must list all the rows of a drawn {units.name} together.")
    for name, inner in units.inner_labels.items():
        resample = with_column(resample, name, numbers * len(inner) + inner.codes[rows])
    return with_column(resample, units.label[0], numbers) if units.label else resample


@dataclass(frozen=True)
class OwnScheme(Scheme):
    """The user's function `(data, rng) -> data`."""

    function: Callable[[Any, Rng], Any]
    keeps_labels: bool = True
    has_model = True

    def units(self, data: Data) -> Units:
        return Units(len(data), caption="{n:,} rows by your own scheme")

    def resamples(self, data: Data, units: Any, rng: Rng, k: int) -> Iterator[Data]:
        for _ in range(k):
            new = self.function(data.copy(), rng)
            if new is None or np.isscalar(new):
                raise TypeError(f"Your function must return a new data set, but returned {new!r}.")
            new = as_data(new)
            if not self.keeps_labels and not isinstance(new, np.ndarray):
                new = new.reset_index(drop=True)
            yield new
