"""The null that deals one column out again."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from rosim._base.columns import Data, Term, as_codes, as_groups, get_column, get_term
from rosim._base.inputs import Rng
from rosim._base.rows import with_each
from rosim.batches import Batch, Groups
from rosim.nulls.base import Arrangements, Null


@dataclass(frozen=True)
class Shuffle(Null):
    """Deal one column's values out again at random, so that it is unrelated to the others.

    `within` names the pairs or blocks whose rows only swap among themselves. `clusters` names
    groups that were assigned whole, such as classes: their rows share a value, and move together.
    Each is a column's name or a list of names.

    In a regression with other predictors, a shuffle also cuts the column's links with those. That
    is right only if it had none, so you must say `assigned_at_random=True`.
    """

    column: Hashable | None = None
    _: KW_ONLY
    within: Any = None
    clusters: Any = None
    assigned_at_random: bool = False

    def on(self, data: Data) -> Arrangements:
        column, n = get_term(data, self.column, as_codes), len(data)
        units = Groups(np.arange(n) if self.clusters is None else as_groups(data, self.clusters)[0])
        block_of_row = np.zeros(n, dtype=int)
        held: list[Hashable] = []
        if self.within is not None:
            block_of_row, held = as_groups(data, self.within)
        kinds = _per_unit(column.values, units, self.column)
        blocks = Groups(_per_unit(block_of_row, units, self.within))
        alike = Groups(as_codes(blocks.codes * n + kinds))
        if alike.n == blocks.n and kinds.any():
            raise ValueError(
                f"Within each {self.within!r}, every row has the same {self.column!r}, so a "
                "shuffle would change nothing. within= names pairs or blocks that hold several "
                f"treatments. If groups were assigned whole, write clusters={self.within!r}."
            )

        def as_batch(donors: np.ndarray) -> Batch:
            if self.clusters is not None:
                donors = units.first_rows[donors][:, units.codes]
            return Shuffled(column.name, donors)

        def draw(rng: Rng, k: int) -> Batch:
            if blocks.n == 1:
                return as_batch(rng.permuted(np.tile(blocks.order, (k, 1)), axis=1))
            donors = np.empty((k, units.n), dtype=np.intp)
            donors[:, blocks.order] = np.argsort(blocks.codes + rng.random((k, units.n)))
            return as_batch(donors)

        def each() -> Iterator[np.ndarray]:
            tables: Any = [(places.tolist(), []) for places in blocks.members()]
            for hand in sorted(alike.members(), key=len):
                tables[blocks.codes[hand[0]]][1].append(hand)
            return _deals(np.arange(units.n), [table for table in tables if len(table[1]) > 1])

        name = "the values" if self.column is None else repr(self.column)
        caption = f"shuffles of {name} among {units.n:,} {'clusters' if units.n < n else 'rows'}"
        supposing = f"{name} were unrelated to the rest of the data"
        if self.column is None:
            supposing = "the values came in no particular order"
        if self.within is not None:
            caption += f", within {blocks.n:,} groups"
            supposing += " within each group"
        return Arrangements(
            draw,
            caption,
            n,
            fixed=set(held),
            changed=column,
            supposing=supposing,
            log_count=_log_factorials(blocks.sizes) - _log_factorials(alike.sizes),
            each=each,
            as_batch=as_batch,
        )


@dataclass
class Shuffled(Batch):
    """For each data set, the row from which each row takes its value in one column."""

    column: Hashable
    donors: np.ndarray

    def values(self, term: Term) -> np.ndarray:
        return term.values.take(self.donors) if self.column in term.columns else term.values

    def data_sets(self, data: Data) -> Iterator[Data]:
        values = get_column(data, self.column)
        versions = getattr(values, "array", values).take(self.donors.ravel())
        return with_each(data, self.column, versions)


def _per_unit(codes: np.ndarray, units: Groups, name: Any) -> np.ndarray:
    if not units.agree_on(codes):
        raise ValueError(
            f"{name!r} varies within a cluster, so whole clusters cannot carry it. Shuffle the "
            "column that was assigned. If it was assigned row by row, write within= in place "
            "of clusters=. If a label such as class 1 recurs in several schools, name both "
            "columns: clusters=['school', 'class']."
        )
    return codes[units.first_rows]


def _deals(donors: np.ndarray, tables: list[tuple[list, list]]) -> Iterator[np.ndarray]:
    """Each way to deal every table's hands, of units that are alike, to its free places."""
    if not tables:
        yield donors.copy()
        return
    (free, (hand, *others)), *rest = tables
    for places in combinations(free, len(hand)):
        donors[list(places)] = hand
        left = [(sorted(set(free) - set(places)), others)] if others else []
        yield from _deals(donors, left + rest)


def _log_factorials(numbers: np.ndarray) -> float:
    return sum(map(math.lgamma, (numbers[numbers > 1] + 1).tolist()))
