"""Shuffles of a column with two values: the rows with the lowest random keys get the first."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base.columns import Term
from rosim._base.inputs import Rng
from rosim.batches import Batch
from rosim.resampling.plan import Plan


def draws(plan: Plan) -> Any:
    null: Any = plan.scheme
    column: Any = plan.design.changed
    if null.within is not None or null.clusters is not None or column.values.max() != 1:
        return None
    n, m = len(column.values), column.values.sum()

    def draw(rng: Rng, k: int) -> np.ndarray:
        return plan.statistic.of(_Chosen(column, _choose(rng, k, n, m)))

    return draw, plan.width


@dataclass
class _Chosen(Batch):
    """For each data set, True for the rows that get the value whose code is 1."""

    column: Term
    masks: np.ndarray

    def values(self, term: Term) -> np.ndarray:
        if self.column.name not in term.columns:
            return term.values
        other, chosen = term.values[0], term.values[self.column.values.argmax()]
        return other + (chosen - other) * self.masks.view(np.int8)


def _choose(rng: Rng, k: int, n: int, m: int) -> np.ndarray:
    """k ways to choose m of n rows."""
    bits: Any = rng.bit_generator.random_raw(k * n // 2 + 1)
    keys = bits.view(np.uint32)[: k * n].reshape(k, n)
    chosen = keys <= np.partition(keys, m - 1, axis=1)[:, m - 1, None]
    if np.count_nonzero(chosen) > k * m:  # Some keys tied at the cut.
        return _choose(rng, k, n, m)
    return chosen
