"""Schemes that draw single rows."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from rosim._base import Data, Rng, as_groups
from rosim.batches import Design, Groups, Picked
from rosim.schemes.base import Scheme


@dataclass(frozen=True)
class Rows(Scheme):
    """Draw as many rows as there are, with replacement. Right when rows are independent."""

    def on(self, data: Data) -> Design:
        n = len(data)
        return Design(partial(self._draw, n), f"{n:,} rows", n)

    def _draw(self, n: int, rng: Rng, k: int) -> Picked:
        return Picked(rng.integers(n, size=(k, n)))


@dataclass(frozen=True, eq=False)
class Stratified(Scheme):
    """Draw rows within each group, so that every group keeps its size.

    Right when the study fixed the group sizes. `by` is a column's name, a list of names, or one
    label for each row, in the rows' order.
    """

    by: Any

    def on(self, data: Data) -> Design:
        codes, names = as_groups(data, self.by)
        strata, n = Groups(codes), len(data)
        if strata.n == n:
            raise ValueError(
                "Every group has a single row, so every resample would equal the data. "
                "Stratify by a coarser column, or use schemes.Rows()."
            )
        draw = partial(self._draw, strata)
        caption = f"{n:,} rows within {strata.n:,} groups"
        return Design(draw, caption, n, strata=strata, n_fitted=strata.n, fixed=set(names))

    def _draw(self, strata: Groups, rng: Rng, k: int) -> Picked:
        return Picked(strata.any_row_of(strata.codes, (k, len(strata.codes)), rng))
