"""Check, before any draw is made, that the data, the statistic and the scheme go together."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim._base.columns import Data
from rosim._base.inputs import check_size, state_of, warn_of_reseeding
from rosim.resampling.relabel import gives_estimate, settle_labels
from rosim.schemes.base import OwnScheme, Scheme
from rosim.stats.base import Statistic
from rosim.stats.function import as_statistic, quietly


@dataclass(frozen=True, eq=False)
class Plan:
    """What a bootstrap or a test works with."""

    data: Data
    statistic: Statistic
    """Worked out on the data, so that it has an estimate."""
    scheme: Scheme
    units: Any
    """What the scheme draws: rows, clusters or blocks, or a null's arrangements."""
    n_jobs: int | None = None

    @property
    def is_parallel(self) -> bool:
        """As in scikit-learn, None means one job unless `joblib.parallel_config` says otherwise."""
        if self.n_jobs is None:
            return "joblib" in sys.modules and sys.modules["joblib"].effective_n_jobs(None) > 1
        return self.n_jobs != 1


def prepare(data: Data, statistic: Any, scheme: Scheme, n_sims: int, n_jobs: int | None) -> Plan:
    if n_jobs is not None and (not isinstance(n_jobs, int | np.integer) or n_jobs == 0):
        raise ValueError(f"n_jobs must be a number of cores, or -1 for all. You gave {n_jobs!r}.")
    units = scheme.units(data)
    with quietly():
        worked = as_statistic(statistic).on(data)
    check_size(n_sims * len(worked.estimate))
    scheme.check(units, set(worked.columns), set(worked.categories))
    data, scheme, units = settle_labels(data, worked, scheme, units)
    plan = Plan(data, worked, scheme, units, n_jobs)
    _check_randomness(plan)
    return plan


def _check_randomness(plan: Plan) -> None:
    """A user's function with a generator of its own may make the same numbers again and again."""
    statistic = plan.statistic
    if plan.is_parallel and statistic.is_function and not gives_estimate(statistic, plan.data):
        raise ValueError(
            "Your statistic draws random numbers, and each job would draw the same ones. "
            "Use n_jobs=1."
        )
    if not isinstance(plan.scheme, OwnScheme):
        return
    rng = np.random.default_rng(0)
    before = state_of(rng)
    first, second = plan.scheme.resamples(plan.data, plan.units, rng, 2)
    if state_of(rng) != before:
        return
    if plan.is_parallel:
        raise ValueError(
            "Your function never uses the rng that it is given, so the jobs would repeat one "
            "another. Draw from its second argument."
        )
    if repr(first) == repr(second):
        warn_of_reseeding("The data sets are equal", stacklevel=5)
