"""The scheme that draws whole groups."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rosim.columns import Data
from rosim.inputs import Rng
from rosim.rows import Groups, group_by, take_each, with_column
from rosim.schemes.base import RowScheme, Units


@dataclass(frozen=True, eq=False, kw_only=True)
class ClusterUnits(Units):
    groups: Groups
    label: list[Hashable]
    """The name of the column that labels the clusters, if there is one."""
    inner_labels: dict[Hashable, Groups] = field(default_factory=dict)
    """Other columns whose labels each belong to one cluster, as a name or a class does."""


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

    def units(self, data: Data) -> ClusterUnits:
        clusters = group_by(data, self.by)
        if len(clusters) < 2:
            raise ValueError(
                "There is a single cluster, so nothing shows how clusters differ. To learn about "
                "this one cluster alone, use schemes.Rows()."
            )
        # Of several columns, the one that tells the clusters apart by itself is their label.
        names = sorted(clusters.columns, key=lambda n: len(group_by(data, n)) == len(clusters))
        caption = "{n:,} clusters and then their rows" if self.within else "{n:,} clusters"
        return ClusterUnits(
            len(data), "cluster", caption=caption, groups=clusters, label=names[-1:]
        )

    def rows(self, units: ClusterUnits, rng: Rng, k: int) -> list[np.ndarray]:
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

    def resamples(self, data: Data, units: ClusterUnits, rng: Rng, k: int) -> Iterator[Data]:
        picks = self.rows(units, rng, k)
        for rows, resample in zip(picks, take_each(data, picks), strict=True):
            share = 1 / units.groups.sizes[units.of_row[rows]]  # Each cluster's rows add up to 1.
            numbers = (np.cumsum(share) - share / 2).astype(int)
            for name, inner in units.inner_labels.items():
                resample = with_column(resample, name, numbers * len(inner) + inner.codes[rows])
            for name in units.label:
                resample = with_column(resample, name, numbers)
            yield resample

    def units_in(self, resample: Data, units: ClusterUnits) -> Units:
        if not units.label:
            raise ValueError(
                "For this the clusters' labels must be a column: put them in a DataFrame beside "
                "the values, and give schemes.Clusters that column's name."
            )
        return Clusters(units.label[0], self.within).units(resample)

    def check(self, units: ClusterUnits, columns: set[Hashable], counts: set[Hashable]) -> None:
        for name in columns & set(units.label):
            raise ValueError(
                f"The statistic uses {name!r}, which labels the clusters. Each resample has other "
                "clusters, so a particular label means nothing there. To give each cluster a level "
                "of its own in a regression, take it out of the formula and write "
                f"stats.ols(formula, absorb={name!r}). If the label is also a measurement, such as "
                "a year, copy it to a new column for the statistic to use as a number."
            )
