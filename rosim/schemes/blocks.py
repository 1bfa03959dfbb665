"""The scheme that draws runs of consecutive rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Array, Data, Rng, as_count, check_choice
from rosim.batches import Batch, Design, Groups, Picked
from rosim.schemes.base import Scheme

DATE_IN_TEXT = r"\d{4}-\d\d|\d+[-/.]\d+[-/.]\d+|(\d\d?[ -])?[A-Z][a-z]{2,8}[ -][\d, ]{4,8}$"


@dataclass(frozen=True)
class Blocks(Scheme):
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

    def on(self, data: Data) -> Design:
        n = len(data)
        if self.length >= n:
            raise ValueError(
                f"A block of {self.length:,} rows must be shorter than the series, which has "
                f"{n:,}. Choose a length that leaves room for many blocks."
            )
        if not isinstance(data, np.ndarray):
            _check_time_order(data)
        blocks = Groups(np.arange(n) // self.length)
        draw = partial(self._draw, n, blocks.n)
        is_fixed = self.kind != "stationary"
        return Design(draw, f"{blocks.n:,} blocks", n, "block", blocks, adds_up_units=is_fixed)

    def _draw(self, n: int, n_blocks: int, rng: Rng, k: int) -> Batch:
        if self.kind == "stationary":  # Each row may begin a new block, shifted at random.
            begins = rng.random((k, n)) < 1 / self.length
            begins[:, 0] = True
            lengths = np.diff(np.flatnonzero(begins), append=k * n)
            shifts = rng.integers(n, size=len(lengths)).repeat(lengths)
            return Picked((shifts.reshape(k, n) + np.arange(n)) % n)
        n_starts = n - self.length + 1 if self.kind == "moving" else n
        return _PickedBlocks(n, self.length, rng.integers(n_starts, size=(k, n_blocks)))


class _PickedBlocks(Picked):
    """Where the blocks of each data set start."""

    def __init__(self, n_rows: int, length: int, starts: Array) -> None:
        self.n_rows, self.length, self.starts = n_rows, length, starts

    def add_up(self, terms: list) -> Iterator:
        last_length = (self.n_rows - 1) % self.length + 1
        for term in terms:
            wrapped = np.append(term, term[: self.length - 1])
            whole = np.convolve(wrapped, np.ones(self.length), "valid")
            cut = np.convolve(wrapped, np.ones(last_length), "valid")
            totals = whole.take(self.starts, mode="wrap")
            totals[:, -1] = cut[self.starts[:, -1]]
            yield totals.sum(axis=1)

    @property
    def rows(self) -> Any:  # type: ignore[override]
        twice = np.tile(np.arange(self.n_rows), 2)
        blocks = np.lib.stride_tricks.sliding_window_view(twice, self.length)
        return blocks[self.starts].reshape(len(self.starts), -1)[:, : self.n_rows]


def _check_time_order(data: pd.Series | pd.DataFrame) -> None:
    """If the data have dates, years or a named index that vary, one of those must be in order."""
    clocks = {"data.sort_index()": _as_times(data.index, data.index.name is not None)}
    for name, column in data.items() if isinstance(data, pd.DataFrame) else ():
        is_named = str(name).lower() in ("year", "time", "date")
        clocks[f"data.sort_values({name!r})"] = _as_times(pd.Index(column), is_named)
    readings = [times for each in clocks.values() for times in each if times.nunique() > 1]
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
