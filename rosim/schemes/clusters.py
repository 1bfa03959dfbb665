"""The scheme that draws whole groups."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rosim._base.columns import Data, as_groups
from rosim._base.inputs import Rng
from rosim._base.rows import take_each, with_column
from rosim.batches import Batch, Design, Groups, count
from rosim.schemes.base import Scheme


@dataclass(frozen=True, eq=False)
class Clusters(Scheme):
    """Draw whole groups with replacement. Right when rows in a group are alike.

    With `within=True`, each drawn group's rows are then resampled too. `by` is a column's name,
    a list of names, or one label for each row, in the rows' order. A group that is drawn twice
    counts as two: in a resample, the column of labels numbers them from 0, and any other
    labels within the clusters are numbered afresh too.
    """

    by: Any
    within: bool = False

    def on(self, data: Data) -> Design:
        codes, names = as_groups(data, self.by)
        clusters = Groups(codes)
        if clusters.n < 2:
            raise ValueError(
                "There is a single cluster, so nothing shows how clusters differ. To learn about "
                "this one cluster alone, use schemes.Rows()."
            )
        if len(names) > 1:  # A column that tells the clusters apart by itself is their label.
            names.sort(key=lambda name: np.array_equal(as_groups(data, [name])[0], codes))
        renumbered = dict.fromkeys(names[-1:], 0 * codes)
        return Design(
            partial(self._draw, clusters, renumbered),
            f"{clusters.n:,} clusters" + (" and then their rows" if self.within else ""),
            len(data),
            "cluster",
            clusters,
            adds_up_units=not self.within,
            label=names[-1] if names else None,
            renumbered=renumbered,
        )

    def again(self, resample: Data, design: Design) -> Design:
        if design.label is None:
            raise ValueError(
                "For this interval the clusters' labels must be a column: put them in a "
                "DataFrame beside the values, and group the rows by that column's name."
            )
        return Clusters([design.label], self.within).on(resample)

    def _draw(self, clusters: Groups, renumbered: dict, rng: Rng, k: int) -> Batch:
        chosen = rng.integers(clusters.n, size=(k, clusters.n))
        if not self.within:
            return _WholeClusters(clusters, renumbered, chosen)
        sizes = clusters.sizes[chosen]
        rows = clusters.any_row_of(chosen.repeat(sizes.ravel()), sizes.sum(), rng)
        return _TwoStages(clusters, renumbered, chosen, rows)


@dataclass
class _WholeClusters(Batch):
    """The clusters that were chosen for each data set."""

    clusters: Groups
    renumbered: dict[Hashable, np.ndarray]
    chosen: np.ndarray

    def counts(self, n: int) -> np.ndarray:
        return count(self.chosen, self.clusters.n).take(self.clusters.codes, axis=1)

    def add_up(self, terms: list[np.ndarray]) -> Any:
        totals = [np.bincount(self.clusters.codes, term) for term in terms]
        return totals @ count(self.chosen, self.clusters.n).T

    def data_sets(self, data: Data) -> Iterator[Data]:
        picks = self.rows()
        for chosen, rows, resample in zip(self.chosen, picks, take_each(data, picks), strict=True):
            numbers = np.arange(len(chosen)).repeat(self.clusters.sizes[chosen])
            for name, codes in self.renumbered.items():
                resample = with_column(resample, name, numbers * (codes.max() + 1) + codes[rows])
            yield resample

    def rows(self) -> list[np.ndarray]:
        """The row numbers in each data set."""
        ends = self.clusters.sizes[self.chosen].sum(axis=1).cumsum()
        return np.split(self.all_rows(), ends[:-1])

    def all_rows(self) -> np.ndarray:
        chosen = self.chosen.ravel()
        sizes = self.clusters.sizes[chosen]
        shifts = self.clusters.starts[chosen] - (sizes.cumsum() - sizes)
        return self.clusters.order[shifts.repeat(sizes) + np.arange(sizes.sum())]


@dataclass
class _TwoStages(_WholeClusters):
    """The same, with the rows that were then drawn from them, end to end."""

    drawn: np.ndarray
    add_up: Any = None

    def counts(self, n: int) -> np.ndarray:
        return count(self.rows(), n)

    def all_rows(self) -> np.ndarray:
        return self.drawn
