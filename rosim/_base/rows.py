"""Build new data sets from the rows and columns of an old one."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Array, Data


def has_labels(data: Data) -> bool:
    """Whether the rows have an index that does more than number them from 0."""
    if isinstance(data, np.ndarray):
        return False
    return data.index.name is not None or not data.index.equals(pd.RangeIndex(len(data)))


def without_labels(data: Any) -> Data:
    """The data with their rows numbered from 0."""
    return data.reset_index(drop=True) if has_labels(data) else data


def take(data: Data, mask: Array) -> Any:
    """A copy of the rows where `mask` is True."""
    return next(take_each(data, [np.flatnonzero(mask)]))


def take_each(data: Data, picks: Array | Sequence[Array]) -> Iterator:
    """A data set for each list of row numbers.

    Labels travel with their rows, in the data's order, so that a range of labels can be picked.
    Rows that are only numbered are numbered afresh.
    """
    if isinstance(data, np.ndarray):
        return (data.take(rows, axis=0) for rows in picks)
    if has_labels(data):
        return (data.take(np.sort(rows)) for rows in picks)
    # pandas is slow to take rows and quick to slice them, so one take serves them all.
    together = data.take(np.concatenate(list(picks)))
    ends = pairwise(accumulate(map(len, picks), initial=0))
    return (_indexed(together.iloc[a:b], pd.RangeIndex.from_range(range(b - a))) for a, b in ends)


def with_each(data: Data, column: Hashable | None, versions: Any) -> Iterator:
    """A copy of the data for each version of one column. `versions` holds them end to end."""
    n = len(data)
    together = data.take(np.tile(np.arange(n), len(versions) // n), axis=0)
    together = with_column(together, column, versions)
    for start in range(0, len(versions), n):
        if isinstance(data, np.ndarray):
            yield together[start : start + n]
        else:
            yield _indexed(together.iloc[start : start + n], data.index)


def with_column(data: Data, column: Any, values: Any) -> Any:
    """The data with new values in one column. The data themselves may be changed."""
    if isinstance(data, pd.DataFrame):
        data[column] = values
    elif isinstance(data, pd.Series):
        data = pd.Series(values, data.index, name=data.name)
    else:
        data = data.astype(np.result_type(data, np.asarray(values)), copy=False)
        data.reshape(len(data), -1)[:, column or 0] = values
    return data


def _indexed(table: Any, index: pd.Index) -> Any:
    table.index = index
    return table
