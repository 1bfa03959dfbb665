"""The scheme that draws whole groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base.columns import Data
from rosim._base.inputs import Rng
from rosim.rows import group_by
from rosim.schemes.base import RowScheme, Units


@dataclass(frozen=True, eq=False)
class Clusters(RowScheme):
    """Draw whole groups with replacement. Right when rows in a group are alike.

    With `within=True`, each drawn group's rows are then resampled too. `by` is a column's name,
    a list of names, or one label for each row, in the rows' order. A group that is drawn twice
    counts as two: in a resample, the column of labels numbers them from 0, and any other
    labels within the clusters are numbered afresh too.
    """

    by: Any
    within: bool = False

    def units(self, data: Data) -> Units:
        clusters = group_by(data, self.by)
        if len(clusters) < 2:
            raise ValueError(
                "There is a single cluster, so nothing shows how clusters differ. To learn about "
                "this one cluster alone, use schemes.Rows()."
            )
        caption = "{n:,} clusters and then their rows" if self.within else "{n:,} clusters"
        return Units(len(data), "cluster", clusters, caption=caption)

    def rows(self, units: Any, rng: Rng, k: int) -> list[np.ndarray]:
        clusters = units.groups
        chosen = rng.integers(units.n, size=k * units.n)
        sizes = clusters.sizes[chosen]
        ends = np.cumsum(sizes)
        if self.within:
            places = rng.integers(np.repeat(sizes, sizes))
        else:
            places = np.arange(ends[-1]) - np.repeat(ends - sizes, sizes)
        rows = clusters.order[np.repeat(clusters.starts[chosen], sizes) + places]
        return np.split(rows, ends[units.n - 1 : -1 : units.n])

    def units_in(self, resample: Data, units: Units) -> Units:
        by_column = Clusters(units.label or self.by, self.within)  # `by` may be the old labels.
        return RowScheme.units_in(by_column, resample, units)
