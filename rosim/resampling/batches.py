"""Make many draws in batches. Each batch has its own seed, so any core may take any batch."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rosim._base.inputs import Rng
from rosim._base.progress import progress
from rosim.resampling.plan import Plan
from rosim.stats.base import Undefined
from rosim.stats.function import quietly

Job: TypeAlias = Callable[[], Any]
Draw: TypeAlias = Callable[[Rng, int], Any]
"""`draw(rng, k)` makes k draws, as a list or as the columns of an array."""

SLICE = 2**16
"""Numbers in a temporary array: enough to hide Python's overhead, few enough for the cache."""


class Draws(NamedTuple):
    values: np.ndarray
    """A row for each of the statistic's values and a column for each draw. NaN if undefined."""
    failures: list[Undefined]


def repeat(draw: Draw, n_sims: int, plan: Plan, rng: Rng) -> Draws:
    size = batch_size(plan, n_sims)
    return run(seeded_jobs(draw, n_sims, size, rng), n_sims, size, plan, "resampling")


def seeded_jobs(draw: Draw, n_sims: int, size: int, rng: Rng) -> list[Job]:
    """Jobs of `size` draws each. That must not depend on the machine, or the draws would."""
    seed = rng.integers(2**63, size=2).tolist()

    def job(start: int) -> Any:
        own_rng = np.random.Generator(np.random.SFC64([*seed, start]))
        return draw(own_rng, min(size, n_sims - start))

    return [partial(job, start) for start in range(0, n_sims, size)]


def batch_size(plan: Plan, n_sims: int) -> int:
    """Few enough data sets to fit in memory, and to leave work for many cores."""
    return max(1, min(SLICE // len(plan.data), 16 * SLICE // plan.data.size, n_sims // 32))


def run(jobs: Iterable[Job], n_draws: int, size: int, plan: Plan, label: str) -> Draws:
    """The draws that the jobs make, in order, on as many cores as the plan asks for."""
    batches: Iterator[Any] = map(_quietly, jobs)
    if plan.is_parallel:
        from joblib import Parallel, delayed

        batches = Parallel(plan.n_jobs, return_as="generator")(map(delayed(_quietly), jobs))
    batches = progress(batches, math.ceil(n_draws / size), label)
    return collect(batches, len(plan.statistic.estimate), n_draws)


def _quietly(job: Job) -> Any:
    with quietly():
        return job()


def collect(batches: Iterable[Any], n_values: int, n_draws: int) -> Draws:
    draws, done = Draws(np.empty((n_values, n_draws)), []), 0
    for batch in batches:
        if isinstance(batch, np.ndarray):
            draws.values[:, done : done + batch.shape[1]] = batch
            done += batch.shape[1]
            continue
        for value in batch:
            if isinstance(value, Undefined):
                draws.failures.append(value)
                value = np.nan
            draws.values[:, done] = value
            done += 1
    return draws
