"""Resamples that each have a standard error of their own, for the studentized interval."""

from typing import Any

import numpy as np

from rosim.columns import Data
from rosim.inputs import Rng, as_rng
from rosim.resampling import shortcuts
from rosim.resampling.batches import collect, repeat
from rosim.resampling.jackknife import jackknife_of
from rosim.resampling.prepare import gives_estimate
from rosim.rows import has_labels
from rosim.schemes.base import OwnScheme, Scheme, Units
from rosim.stats.base import Statistic, Undefined

MOST_OUTER, INNER = 2000, 50
"""An inner bootstrap makes INNER resamples of each of at most MOST_OUTER resamples."""


def t_values(
    data: Data,
    statistic: Statistic,
    scheme: Scheme,
    units: Units,
    n_sims: int,
    seed: Any,
    n_jobs: int | None,
) -> tuple[np.ndarray, np.ndarray]:
    """The data's se, and how many of its own ses each resample lies from the estimate.

    The se is the jackknife's if the statistic is smooth, and otherwise from an inner bootstrap.
    """
    _check(data, statistic, units)
    by_jackknife = statistic.is_smooth and not isinstance(scheme, OwnScheme)

    def se_of(sample: Data, its_units: Units, rng: Rng, k: int) -> np.ndarray:
        worked = statistic if statistic.is_function else statistic.on(sample)
        shortcut = shortcuts.choose(worked, scheme, its_units)
        if by_jackknife:
            jackknife: Any = shortcut.jackknife or jackknife_of(sample, worked, scheme, its_units)
            return jackknife().se()
        if shortcut.draw:
            inner = shortcut.draw.draw(rng, k)
        else:
            inner = [worked.of(each) for each in scheme.resamples(sample, its_units, rng, k)]
        return np.nanstd(collect([inner], len(worked.estimate), k).values, axis=1, ddof=1)

    def t_of(resample: Data, rng: Rng) -> Any:
        if isinstance(value := statistic.of(resample.copy()), Undefined):
            return value
        its_units = scheme.units_in(resample, units)
        return (value - statistic.estimate) / se_of(resample, its_units, rng, INNER)

    def draw(rng: Rng, k: int) -> list[Any]:
        return [t_of(resample, rng) for resample in scheme.resamples(data, units, rng, k)]

    rng, n_sims = as_rng(seed), n_sims if by_jackknife else min(n_sims, MOST_OUTER)
    quick = shortcuts.choose(statistic, scheme, units).t_values
    t = repeat(quick or draw, n_sims, data, statistic, rng, n_jobs).values
    if by_jackknife:
        return se_of(data, units, rng, 0), t
    variances = [se_of(data, units, rng, INNER) ** 2 for _ in range(MOST_OUTER // INNER)]
    return np.sqrt(np.mean(variances, axis=0)), t


def _check(data: Data, statistic: Statistic, units: Units) -> None:
    if statistic.is_function and not gives_estimate(statistic, data.copy()):
        raise ValueError(
            "The studentized interval calls your function again, and it no longer gives the same "
            "estimate. If it reads a variable that has changed, ask for the interval straight "
            "after bootstrap. If it draws random numbers, use another method."
        )
    if units.strata and has_labels(data):
        raise ValueError(
            "For the studentized interval within groups, your function cannot read the index. "
            "Make it a column with data.reset_index(), and read that column."
        )
