"""Schemes that draw single rows."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base.columns import Data
from rosim._base.inputs import Rng
from rosim.rows import group_by
from rosim.schemes.base import RowScheme, Units


@dataclass(frozen=True)
class Rows(RowScheme):
    """Draw as many rows as there are, with replacement. Right when rows are independent."""

    def rows(self, units: Units, rng: Rng, k: int) -> np.ndarray:
        return rng.integers(units.n, size=(k, units.n))


@dataclass(frozen=True, eq=False)
class Stratified(RowScheme):
    """Draw rows within each group, so that every group keeps its size.

    Right when the study fixed the group sizes. `by` is a column's name, a list of names, or one
    label for each row, in the rows' order.
    """

    by: Any

    def units(self, data: Data) -> Units:
        strata = group_by(data, self.by)
        if len(strata) == len(data):
            raise ValueError(
                "Every group has a single row, so every resample would equal the data. "
                "Stratify by a coarser column, or use schemes.Rows()."
            )
        caption = f"{len(data):,} rows within {len(strata):,} groups"
        return Units(len(data), strata=strata, n_fitted=len(strata), caption=caption)

    def units_in(self, resample: Data, units: Units) -> Units:
        return units

    def rows(self, units: Any, rng: Rng, k: int) -> np.ndarray:
        strata = units.strata
        places = rng.integers(strata.sizes[strata.codes], size=(k, units.n))
        return strata.order[strata.starts[strata.codes] + places]

    def check(self, units: Any, columns: set[Hashable], categories: set[Hashable]) -> None:
        if columns and columns <= set(units.strata.columns):
            raise ValueError(
                f"The statistic uses only {units.strata.columns}, and stratifying by that holds it "
                "fixed: every resample would give the same answer. Use schemes.Rows()."
            )
