"""The scheme that draws runs of consecutive rows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data
from rosim._base.inputs import Rng, as_count, check_choice
from rosim.rows import Groups
from rosim.schemes.base import RowScheme, Units

DATE_IN_TEXT = r"\d{4}-\d\d|\d+[-/.]\d+[-/.]\d+|(\d\d?[ -])?[A-Z][a-z]{2,8}[ -][\d, ]{4,8}$"


@dataclass(frozen=True)
class Blocks(RowScheme):
    """Draw runs of `length` consecutive rows, and join them. Right for a time series.

    The rows must be in time order. "circular" blocks may wrap from the last row to the first,
    "moving" blocks may not, and "stationary" blocks wrap and have random lengths whose mean is
    `length`. The last block is cut, so that a resample is as long as the data.
    """

    length: int
    kind: str = "circular"

    def __post_init__(self) -> None:
        object.__setattr__(self, "length", as_count(self.length, "The block length"))
        check_choice(self.kind, "kind", ("circular", "moving", "stationary"))

    def units(self, data: Data) -> Units:
        if self.length >= len(data):
            raise ValueError(
                f"A block of {self.length:,} rows must be shorter than the series, which has "
                f"{len(data):,}. Choose a length that leaves room for many blocks."
            )
        if not isinstance(data, np.ndarray):
            _check_time_order(data)
        return Units(len(data), "block", Groups(np.arange(len(data)) // self.length))

    def units_in(self, resample: Data, units: Units) -> Units:
        return units

    def blocks(self, units: Units, rng: Rng, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Where the blocks of k resamples start, and their lengths."""
        n = units.n_rows
        if self.kind == "stationary":
            ends: np.ndarray = np.zeros((k, 1), dtype=int)
            while (left := n - ends[:, -1].min()) > 0:
                expected = math.ceil(left / self.length)
                more = rng.geometric(1 / self.length, (k, expected + 3 * math.isqrt(expected)))
                ends = np.hstack([ends, ends[:, -1:] + more.cumsum(axis=1)])
        else:
            ends = self.length * np.arange(units.n + 1)
        lengths = np.diff(np.minimum(ends, n))  # Blocks beyond the end are empty.
        n_starts = n - self.length + 1 if self.kind == "moving" else n
        return rng.integers(n_starts, size=(k, lengths.shape[-1])), lengths

    def rows(self, units: Units, rng: Rng, k: int) -> np.ndarray:
        starts, lengths = np.broadcast_arrays(*self.blocks(units, rng, k))
        shifts = starts - (lengths.cumsum(axis=1) - lengths)
        rows = np.repeat(shifts, lengths.ravel()).reshape(k, -1) + np.arange(units.n_rows)
        return rows - units.n_rows * (rows >= units.n_rows)


def _check_time_order(data: pd.Series | pd.DataFrame) -> None:
    """If the data have dates, years or a named index of numbers, one of those must be in order."""
    clocks = {"data.sort_index()": _as_times(data.index, data.index.name is not None)}
    for name, column in data.items() if isinstance(data, pd.DataFrame) else ():
        is_named = str(name).lower() in ("year", "time", "date")
        clocks[f"data.sort_values({name!r})"] = _as_times(pd.Index(column), is_named)
    readings = [times for each in clocks.values() for times in each]
    in_order = [t.is_monotonic_increasing or t.is_monotonic_decreasing for t in readings]
    if readings and not any(in_order):
        raise ValueError(
            "Blocks need the rows in time order, and these are not. Sort them first, with "
            f"{' or '.join(cure for cure in clocks if clocks[cure])}. Dates that are text need "
            "pd.to_datetime before that. If the order is right as it is, leave that column out."
        )


def _as_times(values: pd.Index, may_be_numbers: bool) -> list[pd.Index]:
    """The ways to read the values as times, if any. In text the day or the month may come first."""
    kind = pd.api.types.infer_dtype(values[:10])
    if kind == "string" and values[:10].str.match(DATE_IN_TEXT, na=False).all():
        options: dict[str, Any] = {"format": "mixed", "errors": "coerce", "utc": True}
        readings = [pd.to_datetime(values, dayfirst=first, **options) for first in (False, True)]
        return [times for times in readings if not times.hasnans]
    is_time = kind in ("datetime64", "datetime", "date", "period")
    return [values] if is_time or (may_be_numbers and values.dtype.kind in "iuf") else []
