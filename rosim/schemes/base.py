"""What a scheme is: it says what its units are, and draws them. It knows no statistic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim.columns import Data, as_data
from rosim.inputs import Rng
from rosim.rows import Groups, take_each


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

    @property
    def n(self) -> int:
        return len(self.groups) if self.groups else self.n_rows

    @property
    def of_row(self) -> np.ndarray:
        """Each row's unit, numbered from 0."""
        return self.groups.codes if self.groups else np.arange(self.n_rows)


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
        if units.groups:
            raise ValueError("For this interval, the scheme needs its own method units_in.")
        return units

    def check(self, units: Any, columns: set[Hashable], counts: set[Hashable]) -> None:  # noqa: B027
        """Refuse a statistic of these `columns`, of which `counts` must stay whole numbers.

        None stands for the data's only column. A user's function has no columns that we know of.
        """


class RowScheme(Scheme):
    """A scheme whose resamples consist of the data's own rows."""

    @abstractmethod
    def rows(self, units: Any, rng: Rng, k: int) -> np.ndarray | Sequence[np.ndarray]:
        """The row numbers in each of k resamples."""

    def resamples(self, data: Data, units: Any, rng: Rng, k: int) -> Iterator[Data]:
        return take_each(data, self.rows(units, rng, k))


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
