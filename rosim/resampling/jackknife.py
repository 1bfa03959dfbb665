"""The jackknife: the statistic with each unit left out in turn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from rosim.resampling.batches import batch_size, run
from rosim.resampling.plan import Plan
from rosim.rows import take_each
from rosim.schemes.base import OwnScheme, Units

MOST_GROUPS = 200
"""With more units than this, each dear evaluation leaves out a group of them."""


class Pulls:
    """How far each unit pulls one value, and what follows from that."""

    def __init__(self, left_out: np.ndarray, strata: np.ndarray, repeats: np.ndarray) -> None:
        defined = np.isfinite(left_out)
        left_out, strata, self.repeats = left_out[defined], strata[defined], repeats[defined]
        gaps = left_out - left_out[:1]  # exactly 0 if all are equal
        size = np.bincount(strata, self.repeats)[strata]
        stratum_mean = np.bincount(strata, self.repeats * gaps)[strata] / size
        pull = (stratum_mean - gaps) * (size - 1) / size
        largest = np.abs(pull).max(initial=0)
        self.any = bool(largest > 1e-14 * np.abs(left_out[:1]).sum())
        """False if no unit matters by itself, as with the median of heaped data."""
        self.pull = pull / (largest or 1)  # so that no square overflows or vanishes
        self._squares = self.pull**2 * size / np.maximum(size - 1, 1)
        self._total = self._sum(self._squares)
        self.se = float(largest * np.sqrt(self._total))

    def _sum(self, values: np.ndarray) -> float:
        """Over all the units. A matrix product would wake threads that then compete with ours."""
        return float(np.einsum("i,i", self.repeats, values))

    @cached_property
    def shares(self) -> np.ndarray:
        """Each unit's share of the variance."""
        return self._squares / self._total

    def share_of_largest(self, k: int) -> float:
        """The share of the variance that the k units with most of it carry."""
        top = np.argpartition(self.shares, -min(k, len(self.shares)))[-k:]
        each_unit = self.shares[top].repeat(self.repeats[top].clip(max=k).astype(int))
        return float(np.sort(each_unit)[-k:].sum())

    @cached_property
    def shortfall(self) -> float:
        """The bootstrap's variance is too small by this factor, most of all in small strata."""
        return self._total / self._sum(self.pull**2)

    @cached_property
    def skew(self) -> float:
        """A sixth of the estimate's skewness, which BCa calls the acceleration."""
        squares = self.pull**2
        return self._sum(squares * self.pull) / self._sum(squares) ** 1.5 / 6 if self.any else 0.0

    @cached_property
    def freedom(self) -> float:
        """Satterthwaite's degrees of freedom: the more even the shares, the surer the se.

        A squared se is too large on average, by just enough to add 2.
        """
        unevenness = self._sum(self.shares**2) - 1 / self.repeats.sum()
        return max(2 / max(unevenness, 1e-300) - 2, 2)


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

    def pulls(self, i: int) -> Pulls:
        return Pulls(self.values[i], self.strata, self.repeats)

    def se(self) -> np.ndarray:
        return np.array([self.pulls(i).se for i in range(len(self.values))])


def leave_out(
    without_each: Callable[[np.ndarray, int], np.ndarray], units: Units, most: int = MOST_GROUPS
) -> Jackknife:
    """`without_each(labels, n)` gives the statistic without the rows of each label in turn."""
    labels, n = units.of_row, units.n
    strata = units.strata.codes if units.strata else np.zeros(n, dtype=int)
    if n > most:
        labels, n = _deal_into_groups(units)[labels], MOST_GROUPS
        strata = np.zeros(n, dtype=int)
    return Jackknife(without_each(labels, n), strata, np.ones(n))


def _deal_into_groups(units: Units) -> np.ndarray:
    """Each unit's group. They are dealt like cards, stratum by stratum.

    Each round starts at a random group, so that no rhythm in the data lines up. Neighbours stay
    neighbours, and a row that is added at the end leaves the rest where they were.
    """
    place = np.argsort(units.strata.order) if units.strata else np.arange(units.n)
    starts = np.random.default_rng(0).integers(MOST_GROUPS, size=1 + units.n // MOST_GROUPS)
    return (place + starts[place // MOST_GROUPS]) % MOST_GROUPS


def jackknife_of(plan: Plan) -> Callable[[], Jackknife] | None:
    """A function that makes the jackknife. None for a user's scheme, whose units are unknown."""
    if isinstance(plan.scheme, OwnScheme):
        return None
    make = partial(leave_out, partial(_by_deletion, plan), plan.units)
    # Later a user's function may mean something else, as a lambda that is made in a loop does.
    return make() if plan.statistic.is_function else make


def _by_deletion(plan: Plan, labels: np.ndarray, n: int) -> np.ndarray:
    def without(some: range) -> list:
        rests = take_each(plan.data, [np.flatnonzero(labels != label) for label in some])
        return [plan.statistic.of(rest) for rest in rests]

    size = batch_size(plan, 4 * n)
    jobs = [partial(without, range(n)[start : start + size]) for start in range(0, n, size)]
    return run(jobs, n, size, plan, "jackknife").values
