"""The jackknife: the statistic with each unit left out in turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base import Array
from rosim.batches import Batch, Design, Picked, Weighted
from rosim.resampling.loop import Draws, batch_size, run
from rosim.resampling.plan import Plan
from rosim.schemes.base import OwnScheme

MOST_GROUPS = 200
"""With more units than this, each dear evaluation leaves out a group of them."""
MOST_TOTALS = 100_000
"""The same for a statistic that follows from totals, which costs little."""


@dataclass
class LeftOut(Batch):
    """Each of some data sets without each of its units: the whole total, minus the unit's."""

    unit_of_row: Array
    counts_of_units: Array

    def add_up(self, terms: list) -> Iterator:
        for term in terms:
            of_units = np.bincount(self.unit_of_row, term)
            whole = self.counts_of_units @ of_units
            yield (whole[:, None] - of_units).ravel()


@np.errstate(all="ignore")
def jackknife(plan: Plan) -> Array:
    """The statistic's values (rows) without each unit, or each group of units (columns)."""
    if isinstance(plan.scheme, OwnScheme):
        raise ValueError(
            "This interval leaves out one unit at a time, and with a scheme of your own rosim "
            "cannot know what a unit is. Use the default interval."
        )
    statistic = plan.statistic
    by_totals = statistic.from_totals and not plan.builds_data_sets
    group, n = _groups(plan.design, MOST_TOTALS if by_totals else MOST_GROUPS)
    if by_totals:
        return statistic.of(LeftOut(group, np.ones((1, n)))).T
    size = batch_size(plan.width, n, plan)

    def without(start: int) -> Any:
        kept = group != np.arange(start, min(n, start + size))[:, None]
        if plan.builds_data_sets:
            return plan.statistic_of(Picked(list(map(np.flatnonzero, kept))))
        return statistic.of(Weighted(kept))

    return run(without, range(0, n, size), n, size, plan).values


def _groups(design: Design, most: int) -> tuple:
    """Each row's group, and their number. Many units are dealt like cards.

    Each round starts at a random group, so that no rhythm in the data lines up. Neighbours stay
    neighbours.
    """
    unit = design.unit_of_row
    if design.n_units <= most:
        return unit, design.n_units
    starts = np.random.default_rng(0).integers(most, size=1 + design.n_units // most)
    return (unit + starts[unit // most]) % most, most


def pulls(left_out: Array, design: Design) -> Array:
    """How far each unit pulls one value, against the others of its stratum.

    Their squares total 1, so each square is a share of the variance. But all are 0 if no unit
    matters by itself, as with the median of heaped data.
    """
    strata = np.zeros(len(left_out), dtype=int)
    if design.strata and len(left_out) == design.n_rows:  # Groups of units mix the strata.
        strata = design.strata.codes
    is_defined = np.isfinite(left_out)
    left_out, strata = left_out[is_defined], strata[is_defined]
    gaps = left_out - left_out[:1]  # exactly 0 if all are equal
    size = np.bincount(strata)[strata]
    stratum_mean = np.bincount(strata, gaps)[strata] / size
    pull = (stratum_mean - gaps) * (size - 1) / size
    length = np.hypot.reduce(pull)  # the root of the sum of squares, which cannot overflow
    is_rounding = length <= 1e-14 * np.abs(left_out[:1]).sum()
    return 0 * pull if is_rounding else pull / length


def check_lone_unit(draws: Draws, plan: Plan) -> None:
    """Refuse a statistic that cannot do without one unit, whose own spread no resample shows."""
    design = plan.design
    if isinstance(plan.scheme, OwnScheme) or any(each.lacks_label for each in draws.failures):
        return  # A label that is missed has an error of its own.
    # A given unit is absent from at least a quarter of all resamples, unless it is a stratum.
    is_stratum = design.strata and design.strata.sizes.min() == 1
    if not is_stratum and np.isnan(draws.values).any(axis=0).mean() < 0.2:
        return
    is_needed = np.isnan(jackknife(plan)).any(axis=0)
    needs_its_length = plan.statistic.is_function and is_needed.all()  # as with fixed weights
    if is_needed.any() and not needs_its_length:
        groups = plan.statistic.groups(plan.statistic.terms)
        smallest = min(groups, key=lambda name: np.sum(groups[name]))
        which = f"the group {smallest} has" if smallest else "a group or a category's level has"
        raise ValueError(
            f"The statistic cannot be computed without one particular {design.unit}, because "
            f"{which} too few. Nothing can be known of such a group's spread, so no interval would "
            "be right. Leave the group out, merge it with another, or get more data from it. "
            "A column's value_counts() shows its rare levels."
        )
