"""Group the rows of a data set, and make new data sets from them."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data, as_groups, get_column
from rosim._base.inputs import Rng


class Groups:
    """Rows that go together. `codes` holds each row's group, numbered from 0."""

    def __init__(self, codes: np.ndarray, columns: Sequence[Hashable] = ()) -> None:
        self.codes, self.columns = codes, list(columns)
        self.sizes = np.bincount(codes)
        if not self.sizes.all():
            raise ValueError("Number the groups from 0 with no gaps, as group_by(data, by) does.")
        self.starts = np.cumsum(self.sizes) - self.sizes

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def order(self) -> np.ndarray:
        """Row numbers, group by group. Group g begins at `starts[g]`."""
        return np.argsort(self.codes, kind="stable")

    @cached_property
    def first_rows(self) -> np.ndarray:
        return self.order[self.starts]

    def agree_on(self, values: np.ndarray) -> bool:
        """Whether all the rows of each group have the same one of these values."""
        return bool((values[self.first_rows][self.codes] == values).all())

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """One number for each row, as one array for each group."""
        return np.split(values[self.order], self.starts[1:])


def group_by(data: Data, by: Any) -> Groups:
    """`by` is a column's name, a list of names, or one label for each row."""
    names = _names_in(data, by)
    if not names:
        labels = _labels(data, by)
        return Groups(as_groups(labels)[0], _column_of(data, labels))
    codes, _ = as_groups(get_column(data, names[0]))
    for name in names[1:]:
        more, kinds = as_groups(get_column(data, name))
        codes, _ = as_groups(codes * len(kinds) + more)
    if len(names) > 1:  # A column that tells the groups apart by itself goes last, as their label.
        names.sort(key=lambda name: len(group_by(data, [name])) == codes.max() + 1)
    return Groups(codes, names)


def _names_in(data: Data, by: Any) -> list[Hashable]:
    """The columns that `by` names. Empty if it is a list of labels."""
    if not pd.api.types.is_list_like(by):
        return [by]
    if not isinstance(data, pd.DataFrame) or not isinstance(by, list | tuple | pd.Index):
        return []
    are_names = len(by) != len(data) or all(name in data.columns for name in by)
    return list(by) if len(by) <= data.shape[1] and are_names else []


def _labels(data: Any, by: Any) -> pd.Series:
    if np.shape(by) != (len(data),):
        raise ValueError(
            f"by= needs a column's name, or one label for each of the {len(data):,} rows. "
            f"You gave labels of shape {np.shape(by)}."
        )
    both = isinstance(by, pd.Series) and not isinstance(data, np.ndarray)
    if both and not by.index.equals(data.index) and by.index.isin(data.index).all():
        raise ValueError(
            "The labels and the data have different indexes, so their rows may be in different "
            "orders. Match them with labels.loc[data.index] or, if the order is right, pass "
            "labels.to_numpy()."
        )
    return pd.Series(by)


def _column_of(data: Data, labels: pd.Series) -> list[Hashable]:
    """The name of a column that holds just these labels, if there is one."""
    same = [
        name
        for name, column in (data.items() if isinstance(data, pd.DataFrame) else ())
        if column.head().tolist() == labels.head().tolist() and column.tolist() == labels.tolist()
    ]
    return [labels.name] if labels.name in same else same[:1]


def is_constant(x: np.ndarray) -> bool:
    """Whether all rows hold one value. Mostly the first few settle it."""
    return x.strides == (0,) or bool((x[:99] == x[0]).all() and (x == x[0]).all())


def has_labels(data: Data) -> bool:
    """Whether the rows have an index that does more than number them from 0."""
    if isinstance(data, np.ndarray):
        return False
    index, n = data.index, len(data)
    if isinstance(index, pd.RangeIndex) and index.name is None:
        return range(index.start, index.stop, index.step) != range(n)
    return index.name is not None or not index.equals(pd.RangeIndex(n))


def take(data: Data, rows: np.ndarray) -> Any:
    """A copy of some rows."""
    if isinstance(data, pd.Series) and not has_labels(data):  # Its `take` builds a spare index.
        return pd.Series(data.array.take(rows), name=data.name, dtype=data.dtype, copy=False)
    return next(take_each(data, [rows]))


def take_each(data: Data, picks: np.ndarray | Sequence[np.ndarray]) -> Iterator[Any]:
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


def with_each(data: Data, column: Hashable | None, versions: Any) -> Iterator[Any]:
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
        data[data.columns[0] if column is None else column] = values
    elif isinstance(data, pd.Series):
        data = pd.Series(values, data.index, name=data.name)
    else:
        data = data.astype(np.result_type(data, np.asarray(values)), copy=False)
        data.reshape(len(data), -1)[:, column or 0] = values
    return data


def _indexed(table: Any, index: pd.Index) -> Any:
    table.index = index
    return table


def coin_tosses(rng: Rng, k: int, n: int) -> np.ndarray:
    """k rows of n fair 0s and 1s. One random byte holds eight."""
    random_bytes = rng.integers(256, size=k * n // 8 + 1, dtype=np.uint8)
    return np.unpackbits(random_bytes, count=k * n).view(np.int8).reshape(k, n)
