"""The scheme that draws whole groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rosim._base import Array, Data, Rng, as_groups, take_each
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

    def _draw(self, clusters: Groups, renumbered: dict, rng: Rng, k: int) -> Batch:
        chosen = rng.integers(clusters.n, size=(k, clusters.n))
        batch: Any = _PickedClusters(clusters, renumbered, chosen)
        if self.within:
            sizes = clusters.sizes[chosen]
            rows = clusters.any_row_of(chosen.repeat(sizes.ravel()), sizes.sum(), rng)
            batch.drawn = np.split(rows, sizes.sum(axis=1).cumsum()[:-1])
            batch.add_up = None  # The clusters' own totals no longer tell.
        return batch


@dataclass
class _PickedClusters(Batch):
    """The clusters that were chosen for each data set."""

    clusters: Groups
    renumbered: dict
    chosen: Array
    drawn: Any = None
    """The rows of each data set, if they were drawn in their turn."""

    def counts(self, n: int) -> Array:
        if self.drawn:
            return count(self.drawn, n)
        return count(self.chosen, self.clusters.n).take(self.clusters.codes, axis=1)

    def add_up(self, terms: list) -> Any:
        totals = [np.bincount(self.clusters.codes, term) for term in terms]
        return totals @ count(self.chosen, self.clusters.n).T

    def data_sets(self, data: Data) -> Iterator[Data]:
        members = self.clusters.members()
        picks = self.drawn or [np.concatenate([members[i] for i in each]) for each in self.chosen]
        rows = np.concatenate(picks)
        # Number each data set's clusters from 0, and the groups within them to match.
        numbers = np.indices(self.chosen.shape)[1].repeat(self.clusters.sizes[self.chosen.ravel()])
        labels = [
            (name, numbers * (codes.max() + 1) + codes[rows])
            for name, codes in self.renumbered.items()
        ]
        return take_each(data, picks, labels)
