"""Build new data sets from the rows and columns of an old one."""

from collections.abc import Iterator, Sequence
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


def take_each(data: Data, picks: Array | Sequence[Array], new_columns: Any = ()) -> Iterator:
    """A data set for each list of row numbers.

    `new_columns` pairs a column's name with its values in all the data sets, end to end. Labels
    travel with their rows, in the data's order, so that a range of labels can be picked. Rows that
    are only numbered are numbered afresh.
    """
    is_labelled = has_labels(data)
    if is_labelled:
        picks = list(map(np.sort, picks))
    # pandas is slow to take rows and quick to slice them, so one take serves them all.
    together: Any = data.take(np.concatenate(list(picks)), axis=0)
    for name, values in new_columns:
        together = with_column(together, name, values)
    for start, end in pairwise(accumulate(map(len, picks), initial=0)):
        if isinstance(data, np.ndarray):
            yield together[start:end]
            continue
        some = together.iloc[start:end]
        if not is_labelled:
            some.index = pd.RangeIndex.from_range(range(end - start))
        yield some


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
