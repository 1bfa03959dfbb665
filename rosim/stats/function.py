"""Any Python function as a statistic."""

import numbers
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import (
    Array,
    Data,
    as_numbers,
    check_function,
    gaps_of,
    holds_numbers_as_text,
    listed,
    text_problem,
)
from rosim.stats.base import Statistic, Undefined
from rosim.stats.columns import mean, median, sd


class Function(Statistic):
    """The user's function of a data set. It returns a number, or a list, dict or Series of them."""

    is_function = needs_data_sets = True
    undefined_when = (
        "Your function failed there, or gave NaN. If the value should be infinite, as the log of 0 "
        "is, use NumPy's function in place of math's, so that the draw is kept."
    )
    cure = (
        "If a group was absent, schemes.Stratified keeps every group in every resample. If rows "
        "belong together, as a person's two measurements do, schemes.Clusters keeps them together."
    )

    def __init__(self, function: Callable) -> None:
        check_function(function, "The statistic", "np.mean, not np.mean(x)")
        name = getattr(function, "__name__", "<lambda>")
        if isinstance(function, type) and issubclass(function, Statistic):
            raise TypeError(
                f"stats.{name} builds a statistic, so call it first: stats.{name}(...)."
            )
        super().__init__("statistic" if name == "<lambda>" else name)
        self.function: Any = function

    def on(self, data: Data) -> Any:
        """Of one column, NumPy's mean, median and std are statistics of ours, and so are quick."""
        is_numpys = self.function is getattr(np, self.label, None)
        if is_numpys and self.label in ("mean", "median", "std") and data.size == len(data):
            ours: Any = {"mean": mean, "median": median, "std": sd}[self.label]()
            ours.label, ours.ddof = self.label, 0  # NumPy divides by n.
            ours.value = self.function  # One data set at a time, NumPy is the quicker.
            return ours.on(data)
        if is_numpys and isinstance(data, pd.DataFrame) and data.shape[1] > 1:
            raise ValueError(
                f"np.{self.label} would mix the columns {listed(data.columns)}. Say which one to "
                f"use, as in stats.mean('income') or lambda d: np.{self.label}(d['income'])."
            )
        return super().on(data)

    def first_value(self, data: Data) -> Array:
        columns = columns_of(data)
        if not isinstance(data, pd.DataFrame) and holds_numbers_as_text(*columns):
            as_numbers(*columns)
        try:
            with quietly():
                result = self.function(data.copy())
        except Exception as error:
            _explain(error, data)
            raise
        self.take_estimate(result)
        if isinstance(result, pd.Series) and result.name in [each.name for each in columns]:
            # The means of a column called count bear that name too, but lack a table's total.
            self._counts_labels &= result.sum() == len(data)
        if not np.isfinite(self.estimate).all():
            raise ValueError(
                "The statistic is undefined on the data themselves: your function returns "
                f"{self.estimate.squeeze()}. Look for an empty group, a division by 0, a constant "
                f"column or a gap, which data.dropna(subset=[...]) removes. {gaps_in(data)}"
            )
        return self.estimate

    def take_estimate(self, result: Any) -> None:
        """Keep the function's first result, with which every later one is matched."""
        self.estimate, self.names = as_values(result)
        if self.names is None and len(self.estimate) > 1:
            self.names = pd.RangeIndex(len(self.estimate))
        # A label that is absent from a table of counts was counted 0 times.
        counted = getattr(result, "name", None) in ("count", "proportion")
        self._counts_labels = isinstance(result, Counter) or counted

    def value(self, data: Data) -> Any:
        try:
            result = self.function(data)
        except MemoryError:
            raise
        except ZeroDivisionError as error:
            raise ValueError(
                "Your function divided by zero in a draw, and Python stopped it. Such draws are "
                "the most extreme, and must not be left out. In place of a / b write "
                "np.divide(a, b), which gives infinity."
            ) from error
        except Exception as error:
            reason = f"It raised {type(error).__name__}: {str(error)[:300]}."
            return Undefined(reason, lacks_label=isinstance(error, LookupError | AttributeError))
        if isinstance(result, float) or result is None:
            return np.nan if result is None else result
        return self._in_order(*as_values(result))

    def _in_order(self, values: Array, names: pd.Index | None) -> Any:
        """A resample's values, matched with the estimate's by their place or by their names."""
        if self.names is None or names is None:
            if len(values) != len(self.estimate):
                raise ValueError(
                    f"Your function returns {len(self.estimate)} numbers for the data, but "
                    f"{len(values)} for a resample. Return the same number of them every time, or "
                    "a dict that names each."
                )
            return values
        if names.equals(self.names):
            return values
        absent = self.names.difference(names, sort=False)
        is_whole_table = self._counts_labels and names.isin(self.names).all()  # and no top few
        if len(absent) and not is_whole_table:
            return Undefined(f"Its result lacked {listed(absent)}.", lacks_label=True)
        return pd.Series(values, names).reindex(self.names, fill_value=0).to_numpy()


@contextmanager
def quietly() -> Iterator[None]:
    """Silence "mean of empty slice" and its kin. Undefined results are reported once, later."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


def as_values(result: Any) -> tuple[Array, pd.Index | None]:
    """What a function returned, as numbers, and their names if it gave any."""
    if hasattr(result, "_fields"):
        result = dict(zip(result._fields, result, strict=True))
    if isinstance(result, Mapping):
        result = pd.Series(result)
    values = np.asarray(result, dtype=None if hasattr(result, "dtype") else object)
    is_numbers = values.dtype.kind in "biuf" or (
        values.dtype == object and all(isinstance(x, numbers.Number | np.bool) for x in values.flat)
    )
    if not is_numbers or values.size == 0 or values.squeeze().ndim > 1:
        raise TypeError(
            "The statistic must return a number, or a list, dict or Series of numbers. Yours "
            f"returned {repr(result)[:60]}. Of a fitted model, return fit.params. Of a table, pick "
            "some cells. To turn a duration into days, divide it by pd.Timedelta(days=1)."
        )
    names = result.index if isinstance(result, pd.Series) else None
    return values.astype(float).ravel(), names


def columns_of(data: Data) -> list[pd.Series]:
    if isinstance(data, pd.DataFrame):
        return [column for _, column in data.items()]
    return [pd.Series(data.ravel()) if isinstance(data, np.ndarray) else data]


def gaps_in(data: Data) -> str:
    """A sentence on each of the first few columns with missing or infinite values."""
    found = [problem for column in columns_of(data) for problem, _ in gaps_of(column)]
    return " ".join(found[:3]) + " So have other columns." * (len(found) > 3)


def _explain(error: Exception, data: Data) -> None:
    """Add what the function's author may not know of the data to its error."""
    if isinstance(error, KeyError | AttributeError) and isinstance(data, pd.DataFrame):
        error.add_note(f"Your function is given pandas data, with columns {listed(data.columns)}.")
    if isinstance(error, TypeError | ValueError):
        text = filter(holds_numbers_as_text, columns_of(data))
        for problem in filter(None, [*map(text_problem, text), gaps_in(data)]):
            error.add_note(f"A possible cause: {problem}")
