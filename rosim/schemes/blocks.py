"""The scheme that draws runs of consecutive rows."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rosim.columns import Data
from rosim.inputs import Rng, as_count, check_choice
from rosim.rows import Groups
from rosim.schemes.base import RowScheme, Units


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
    """If the data have dates or a named index of numbers, one of those must be in order."""
    index, clocks = data.index, {}
    if _holds_dates(index) or (index.name is not None and index.dtype.kind in "iuf"):
        clocks["data.sort_index()"] = index
    if isinstance(data, pd.DataFrame):
        clocks |= {f"data.sort_values({n!r})": c for n, c in data.items() if _holds_dates(c)}
    in_order = (c.is_monotonic_increasing or c.is_monotonic_decreasing for c in clocks.values())
    if clocks and not any(in_order):
        raise ValueError(
            "Blocks need the rows in time order, and these are not. Sort them first, with "
            f"{' or '.join(clocks)}. If the order is right as it is, leave the dates out."
        )


def _holds_dates(values: pd.Index | pd.Series) -> bool:
    first = pd.Index(values.array[:10])
    kind = pd.api.types.infer_dtype(first)
    if kind == "string":
        return bool(pd.Series(first).str.match(r"\d{4}-\d\d(-\d\d|$)").all())
    return kind in ("datetime64", "datetime", "date", "period")
