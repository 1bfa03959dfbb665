"""The jackknife: the statistic with each unit left out in turn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from rosim.columns import Data
from rosim.progress import progress
from rosim.resampling.batches import collect, run
from rosim.rows import take
from rosim.schemes.base import OwnScheme, Scheme, Units
from rosim.stats.base import Statistic

MOST_GROUPS = 200
"""With more units than this, each dear evaluation leaves out a group of them."""


@dataclass(frozen=True)
class Jackknife:
    values: np.ndarray
    """A row for each of the statistic's values, and a column for each unit that was left out."""
    strata: np.ndarray
    """Each column's stratum, numbered from 0."""
    repeats: np.ndarray
    """How many units each column stands for. Equal units need only one."""

    def __call__(self) -> "Jackknife":
        """One that is made can stand wherever a function that makes one can."""
        return self

    def influences(self, i: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How far each unit pulls value i, its repeats, and the size of its stratum."""
        defined = np.isfinite(self.values[i])
        left_out, strata, repeats = self.values[i, defined], self.strata, self.repeats[defined]
        left_out, strata = left_out - left_out[:1], strata[defined]  # exactly 0 if all are equal
        size = np.bincount(strata, repeats)[strata]
        centre = np.bincount(strata, repeats * left_out)[strata] / size
        return (centre - left_out) * (size - 1) / size, repeats, size

    def se(self) -> np.ndarray:
        each = map(self.influences, range(len(self.values)))
        return np.sqrt([repeats @ (u * u * n / np.maximum(n - 1, 1)) for u, repeats, n in each])


def leave_out(
    without_each: Callable[[np.ndarray, int], np.ndarray], units: Units, most: int = MOST_GROUPS
) -> Jackknife:
    """`without_each(labels, n)` gives the statistic without the rows of each label in turn."""
    labels, n = units.of_row, units.n
    strata = units.strata.codes if units.strata else np.zeros(n, dtype=int)
    if n > most:
        # Deal the units into groups, each stratum evenly. That estimates BCa's acceleration to
        # about ±0.002, which moves a limit less than the draws' own noise does.
        order = np.random.default_rng(0).permutation(n)
        order = order[np.argsort(strata[order], kind="stable")]
        labels, n = np.argsort(order)[labels] % MOST_GROUPS, MOST_GROUPS
        strata = np.zeros(n, dtype=int)
    return Jackknife(without_each(labels, n), strata, np.ones(n))


def jackknife_of(
    data: Data, statistic: Statistic, scheme: Scheme, units: Units, n_jobs: int | None = None
) -> Callable[[], Jackknife] | None:
    """A function that makes the jackknife. None for a user's scheme, whose units are unknown."""
    if isinstance(scheme, OwnScheme):
        return None
    make = partial(leave_out, partial(_by_deletion, data, statistic, n_jobs), units)
    # Later a user's function may mean something else, as a lambda that is made in a loop does.
    return make() if statistic.is_function else make


def _by_deletion(
    data: Data, statistic: Statistic, n_jobs: int | None, labels: np.ndarray, n: int
) -> np.ndarray:
    def without(label: int) -> list:
        return [statistic.of(take(data, np.flatnonzero(labels != label)))]

    values = run((partial(without, label) for label in range(n)), n_jobs)
    return collect(progress(values, n, "jackknife"), len(statistic.estimate), n).values
