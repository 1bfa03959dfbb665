"""Resamples that each have a standard error of their own, for the studentized interval."""

from typing import Any

import numpy as np

from rosim._base import Array, Data, Rng, as_rng, has_labels
from rosim.batches import Weighted, count
from rosim.resampling.jackknife import LeftOut
from rosim.resampling.loop import collect, repeat
from rosim.resampling.plan import Plan
from rosim.resampling.relabel import gives_estimate
from rosim.schemes import Clusters, Rows
from rosim.stats.base import Undefined
from rosim.stats.function import quietly

MOST_OUTER, INNER = 2000, 50
"""An inner bootstrap makes INNER resamples of each of at most MOST_OUTER resamples."""


def t_values(plan: Plan, n_sims: int, seed: Any, draws_se: Array) -> tuple:
    """The data's se, and how many of its own ses each resample lies from the estimate."""
    rng = as_rng(seed)
    is_whole = plan.design.unit == "cluster" and plan.design.adds_up_units
    is_simple = is_whole or isinstance(plan.scheme, Rows)
    if is_simple and plan.statistic.from_totals and not plan.builds_data_sets:
        return _by_jackknife(plan, n_sims, rng)
    return draws_se, _by_inner_bootstrap(plan, min(n_sims, MOST_OUTER), rng, draws_se)


def _by_jackknife(plan: Plan, n_sims: int, rng: Rng) -> tuple:
    statistic, unit, n = plan.statistic, plan.design.unit_of_row, plan.design.n_units

    def se_of(counts: Array) -> Array:
        left_out = statistic.of(LeftOut(unit, counts)).reshape(*counts.shape, -1)
        left_out = np.where(counts[..., None] > 0, left_out, 0)
        gaps = left_out - counts[:, None] @ left_out / n
        return np.sqrt((n - 1) / n * counts[:, None] @ gaps**2)[:, 0]

    def draw(rng: Rng, k: int) -> Array:
        counts = count(rng.integers(n, size=(k, n)), n)
        values = statistic.of(Weighted(counts[:, unit]))
        return _t(values - statistic.estimate, se_of(counts), se)

    se = se_of(np.ones((1, n)))[0]
    return se, repeat(draw, len(unit) * len(se), n_sims, plan, rng).values


def _by_inner_bootstrap(plan: Plan, n_sims: int, rng: Rng, se: Array) -> Array:
    statistic, design, scheme = plan.statistic, plan.design, plan.scheme
    if not gives_estimate(statistic, plan.data):
        raise ValueError(
            "The studentized interval calls your function again, and it no longer gives the same "
            "estimate. If it reads a variable that has changed, ask for the interval straight "
            "after bootstrap. If it draws random numbers, use another method."
        )
    if design.strata and has_labels(plan.data):
        raise ValueError(
            "For the studentized interval within groups, your function cannot read the index. "
            "Make it a column with data.reset_index(), and read that column."
        )
    if isinstance(scheme, Clusters):
        if design.label is None:
            raise ValueError(
                "For this interval the clusters' labels must be a column: put them in a "
                "DataFrame beside the values, and group the rows by that column's name."
            )
        scheme = Clusters([design.label], scheme.within)
    keeps_places = design.strata or design.unit == "block"

    def t_of(resample: Data, rng: Rng) -> Any:
        value = statistic.value(resample.copy())
        if isinstance(value, Undefined) or not np.isfinite(value).all():
            return value
        worked = statistic if statistic.is_function else statistic.on(resample)
        inner = Plan(resample, worked, scheme, design if keeps_places else scheme.on(resample))
        draws = inner.statistic_of(inner.design.draw(rng, INNER))
        own_se = np.nanstd(collect([draws], len(se), INNER).values, axis=1, ddof=1)
        return _t(value - statistic.estimate, own_se, se)

    def draw(rng: Rng, k: int) -> list:
        with quietly():
            return [t_of(resample, rng) for resample in design.draw(rng, k).data_sets(plan.data)]

    return repeat(draw, INNER * plan.width, n_sims, plan, rng).values


def _t(gap: Array, own_se: Array, se: Array) -> Array:
    """A gap in units of a resample's own se, which is 0 if it is only rounding."""
    return gap / np.where(own_se > 1e-6 * se, own_se, 0)
