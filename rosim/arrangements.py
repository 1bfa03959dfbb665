"""The equally likely data sets that a null allows: how many, some at random, or all in turn."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from itertools import combinations, islice, product
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data, as_groups, as_numbers, get_column
from rosim._base.inputs import Rng
from rosim.rows import Groups, coin_tosses, group_by, with_each


class Arrangements(ABC):
    """In each arrangement, every row picks its new value of `column` from among `values`."""

    data: Data
    column: Hashable | None
    values: Any
    count: float
    """How many there are. Infinite if that is past counting."""
    caption: str
    supposing: str
    """The null hypothesis, in words that follow "If"."""

    @abstractmethod
    def draw(self, rng: Rng, k: int) -> np.ndarray:
        """k arrangements at random: for each, every row's pick."""

    @abstractmethod
    def _each(self) -> Iterator[Any]:
        """Each arrangement once."""

    def every(self, size: int) -> Iterator[np.ndarray]:
        """All the arrangements, so many at a time."""
        each = self._each()
        while some := list(islice(each, size)):
            yield np.array(some)

    def data_sets(self, picks: np.ndarray) -> Iterator[Data]:
        return with_each(self.data, self.column, self.values.take(picks.ravel()))


class Flips(Arrangements):
    def __init__(self, data: Data, column: Hashable | None, centre: float) -> None:
        x = as_numbers(get_column(data, column))
        self.data, self.column, self.values = data, column, np.concatenate([x, 2 * centre - x])
        self.can_flip = x != centre
        self.count = _exp(math.log(2) * self.can_flip.sum())
        self.caption = f"flips of {len(x):,} signs" + (f" about {centre:g}" if centre else "")
        self.supposing = f"each value were as likely to lie above {centre:g} as that far below"

    def draw(self, rng: Rng, k: int) -> np.ndarray:
        n = len(self.data)
        return np.arange(n) + np.intp(n) * coin_tosses(rng, k, n)

    def _each(self) -> Iterator[tuple[int, ...]]:
        n = len(self.data)
        return product(*((i, i + n) if flips else (i,) for i, flips in enumerate(self.can_flip)))


class Shuffles(Arrangements):
    """A unit is a row or a cluster. Units swap values within their block."""

    def __init__(self, data: Data, column: Hashable, within: Any, clusters: Any) -> None:
        values = get_column(data, column)
        self.data, self.column = data, column
        self.values = values.array if isinstance(values, pd.Series) else values
        kinds, _ = as_groups(values)
        blocks = np.zeros(len(data), dtype=int) if within is None else group_by(data, within).codes
        self.clusters = None if clusters is None else group_by(data, clusters)
        if self.clusters:
            kinds = _per_cluster(self.clusters, kinds, column)
            blocks = _per_cluster(self.clusters, blocks, within)
        self.kinds, self.blocks = kinds, Groups(blocks)
        self.is_free = within is None and clusters is None
        alike = np.bincount(as_groups(blocks * (kinds.max() + 1) + kinds)[0])
        self.count = _exp(_log_factorials(self.blocks.sizes) - _log_factorials(alike))
        if self.count == 1 and kinds.any():
            raise ValueError(
                f"Within each {within!r}, every row has the same {column!r}, so a shuffle would "
                f"change nothing. within= names pairs or blocks that hold several treatments. If "
                f"other groups were assigned whole, name them as in clusters={within!r}."
            )
        units = f"{len(kinds):,} {'clusters' if self.clusters else 'rows'}"
        name = "the values" if column is None else repr(column)
        self.caption = f"shuffles of {name} among {units}"
        self.supposing = f"{name} were unrelated to the rest of the data"
        if column is None:
            self.supposing = "the values came in no particular order"
        if within is not None:
            self.caption += f", within {len(self.blocks):,} groups"
            self.supposing += " within each group"

    def draw(self, rng: Rng, k: int) -> np.ndarray:
        blocks, n = self.blocks, len(self.kinds)
        if len(blocks) == 1:
            return self._rows(rng.permuted(np.broadcast_to(np.arange(n), (k, n)), axis=1))
        donors = np.empty((k, n), dtype=np.intp)
        donors[:, blocks.order] = np.argsort(blocks.codes + rng.random((k, n)))
        return self._rows(donors)

    def _each(self) -> Iterator[np.ndarray]:
        units = np.arange(len(self.kinds))
        # The rarer kinds choose their places in turn, and the commonest gets those that are left.
        turns = []
        for block in self.blocks.split(units):
            alike = sorted(Groups(as_groups(self.kinds[block])[0]).split(block), key=len)
            if len(alike) > 1:
                turns.append((block.tolist(), alike))
        choices = [
            combinations(range(len(block) - sum(map(len, alike[:i]))), len(alike[i]))
            for block, alike in turns
            for i in range(len(alike) - 1)
        ]
        for chosen in map(iter, product(*choices)):
            donors = units.copy()
            for block, alike in turns:
                free = block.copy()
                for kind in alike[:-1]:
                    donors[[free.pop(i) for i in reversed(next(chosen))]] = kind
                donors[free] = alike[-1]
            yield self._rows(donors)

    def _rows(self, donors: np.ndarray) -> np.ndarray:
        """From the unit that each unit takes its value from, to the same for rows."""
        clusters = self.clusters
        return clusters.first_rows[donors][..., clusters.codes] if clusters else donors


def _per_cluster(clusters: Groups, codes: np.ndarray, name: Any) -> np.ndarray:
    if not clusters.agree_on(codes):
        raise ValueError(
            f"{name!r} varies within a cluster, so whole clusters cannot carry it. Shuffle the "
            "column that was assigned. If it was assigned row by row, write within= in place "
            "of clusters=. If a label such as class 1 recurs in several schools, name both "
            "columns: clusters=['school', 'class']."
        )
    return codes[clusters.first_rows]


def _log_factorials(numbers: np.ndarray) -> float:
    each, repeats = np.unique(numbers, return_counts=True)
    return sum(r * math.lgamma(n + 1) for n, r in zip(each.tolist(), repeats.tolist(), strict=True))


def _exp(log_count: float) -> float:
    return round(math.exp(log_count)) if log_count < 25 else math.inf
