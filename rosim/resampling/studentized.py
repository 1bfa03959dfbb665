"""Resamples that each have a standard error of their own, for the studentized interval."""

from typing import Any

import numpy as np

from rosim._base.columns import Data
from rosim._base.inputs import Rng, as_rng
from rosim.resampling import shortcuts
from rosim.resampling.batches import collect, repeat
from rosim.resampling.jackknife import jackknife_of
from rosim.resampling.plan import Plan
from rosim.resampling.relabel import gives_estimate
from rosim.rows import has_labels
from rosim.schemes.base import OwnScheme
from rosim.stats.base import Undefined

MOST_OUTER, INNER = 2000, 50
"""An inner bootstrap makes INNER resamples of each of at most MOST_OUTER resamples."""


def t_values(plan: Plan, n_sims: int, seed: Any) -> tuple[np.ndarray, np.ndarray]:
    """The data's se, and how many of its own ses each resample lies from the estimate.

    The se is the jackknife's if the statistic is smooth, and otherwise from an inner bootstrap.
    """
    _check(plan)
    statistic, scheme, rng = plan.statistic, plan.scheme, as_rng(seed)
    by_jackknife = statistic.traits.is_smooth and not isinstance(scheme, OwnScheme)

    def t_of(resample: Data, rng: Rng) -> Any:
        value = statistic.of(resample.copy())
        if isinstance(value, Undefined):
            return value
        worked = statistic if statistic.is_function else statistic.on(resample)
        inner = Plan(resample, worked, scheme, scheme.units_in(resample, plan.units), n_jobs=1)
        se = _jackknife_se(inner) if by_jackknife else _bootstrap_se(inner, rng)
        return (value - statistic.estimate) / se

    def draw(rng: Rng, k: int) -> list[Any]:
        return [t_of(each, rng) for each in scheme.resamples(plan.data, plan.units, rng, k)]

    if not by_jackknife:
        t = repeat(draw, min(n_sims, MOST_OUTER), plan, rng)
        variances = [_bootstrap_se(plan, rng) ** 2 for _ in range(MOST_OUTER // INNER)]
        return np.sqrt(np.mean(variances, axis=0)), t.values
    quick = shortcuts.choose(plan).t_values
    t = quick.repeat(n_sims, plan, rng) if quick else repeat(draw, n_sims, plan, rng)
    return _jackknife_se(plan), t.values


def _jackknife_se(plan: Plan) -> np.ndarray:
    jackknife: Any = shortcuts.choose(plan).jackknife or jackknife_of(plan)
    return jackknife().se()


def _bootstrap_se(plan: Plan, rng: Rng) -> np.ndarray:
    if quick := shortcuts.choose(plan).draws:
        draws: Any = quick.draw(rng, INNER)
    else:
        resamples = plan.scheme.resamples(plan.data, plan.units, rng, INNER)
        draws = [plan.statistic.of(each) for each in resamples]
    return np.nanstd(collect([draws], len(plan.statistic.estimate), INNER).values, axis=1, ddof=1)


def _check(plan: Plan) -> None:
    if plan.statistic.is_function and not gives_estimate(plan.statistic, plan.data):
        raise ValueError(
            "The studentized interval calls your function again, and it no longer gives the same "
            "estimate. If it reads a variable that has changed, ask for the interval straight "
            "after bootstrap. If it draws random numbers, use another method."
        )
    if plan.units.strata and has_labels(plan.data):
        raise ValueError(
            "For the studentized interval within groups, your function cannot read the index. "
            "Make it a column with data.reset_index(), and read that column."
        )
