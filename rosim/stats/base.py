"""What a statistic is: the columns that it reads, and its formula. It knows no scheme."""

import copy
from collections.abc import Hashable
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rosim._base.columns import Data, as_data, as_numbers, get_column


class Traits(NamedTuple):
    """What intervals, tests and messages must know of a statistic, beside its formula."""

    bounds: tuple[float, float] = (-np.inf, np.inf)
    is_smooth: bool | None = True
    """Whether a small change in the data changes it little, as a jackknife needs. None: unknown."""
    can_separate: bool = False
    sign: str = ""
    """For a comparison of two groups, "-" or "/"."""
    alternative: str = "two-sided"
    """Which of its tails speaks against a null hypothesis."""
    undefined_when: str = ""
    cure: str = ""
    """What avoids undefined draws, when rows are independent."""


class Undefined(NamedTuple):
    """What stands for the statistic of a resample in which it does not exist."""

    reason: str = ""
    lacks_label: bool = False


class Statistic:
    """A statistic from `rosim.stats`. Call it on data like any other function."""

    traits = Traits()
    is_function = False
    """Whether a function of the user's is called, so that its columns are not known."""
    categories: tuple[Hashable, ...] = ()
    """Those of its columns that must hold labels or counts, and no numbers in between."""
    names: Any = None
    """The names of its values, if there are several."""

    def __init_subclass__(cls) -> None:
        """Our statistics' bounds, guards and shortcuts hold only for their own formulas."""
        for parent in cls.__mro__[1:]:
            is_ours = parent.__module__.startswith("rosim.") and parent.__module__ != cls.__module__
            if is_ours and parent is not Statistic and "formula" in vars(parent).keys() & vars(cls):
                raise TypeError(f"For a new formula, derive from Statistic, not {parent.__name__}.")

    def __init__(self, label: str, *columns: Hashable | None) -> None:
        if not all(isinstance(column, Hashable) for column in columns):
            raise TypeError(
                "This builds a statistic from a column's name, such as 'income', not from its "
                "values. The data go to bootstrap, or in a second pair of brackets."
            )
        named = [str(column) for column in columns if column is not None]
        self.label = f"{label} of {' and '.join(named)}" if named else label
        self.columns = columns

    def read(self, data: Data) -> list[Any]:
        """The checked numbers that the formula takes."""
        views = [as_numbers(get_column(data, name)).view() for name in self.columns]
        for view in views:
            view.flags.writeable = False  # A formula that sorts in place would change the data.
        return views

    def formula(self, *arrays: Any) -> Any:
        raise NotImplementedError

    def on(self, data: Data) -> Self:
        """A copy that has been worked out on the data, and so has `arrays` and an `estimate`."""
        worked = copy.copy(self)
        worked._work_out(data)
        if worked.names is None and len(worked.estimate) > 1:
            worked.names = pd.RangeIndex(len(worked.estimate))
        elif isinstance(worked.names, list | tuple):
            worked.names = pd.Index(worked.names)
        return worked

    def _work_out(self, data: Data) -> None:
        self.arrays = self.read(data)
        self.estimate = np.atleast_1d(self.formula(*self.arrays))

    def of(self, resample: Data) -> Any:
        """Its value in a resample of the data that it was worked out on."""
        try:
            return self.formula(*self.read(resample))
        except ValueError as error:
            return Undefined("" if self.traits.undefined_when else str(error))

    def __call__(self, data: Any) -> float | pd.Series:
        worked = self.on(as_data(data))
        return labelled(worked.estimate, worked.names)

    def __repr__(self) -> str:
        return f"<{self.label}>"


def labelled(values: np.ndarray, names: pd.Index | None) -> Any:
    """One number as a float, or several as a Series. Rows of draws as an array or a DataFrame."""
    if names is None:
        return float(values[0]) if values.ndim == 1 else values[0].copy()
    if values.ndim == 1:
        return pd.Series(values, names, copy=True)
    return pd.DataFrame(values.T, columns=names, copy=True)
