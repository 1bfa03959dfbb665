"""Make many draws in batches. Each batch has its own seed, so any core may take any batch."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rosim.columns import Data
from rosim.inputs import Rng
from rosim.progress import progress
from rosim.stats.base import Statistic, Undefined
from rosim.stats.function import quietly

Job: TypeAlias = Callable[[], Any]

SLICE = 2**16
"""Numbers in a temporary array: enough to hide Python's overhead, few enough for the cache."""


class Draws(NamedTuple):
    values: np.ndarray
    """A row for each of the statistic's values and a column for each draw. NaN if undefined."""
    failures: list[Undefined]


@dataclass(frozen=True)
class Batches:
    """`draw(rng, k)` makes k draws, as a list or as the columns of an array."""

    draw: Callable[[Rng, int], Any]
    size: int
    """The most draws for one call. It must not depend on the machine, or the draws would."""

    def jobs(self, n_sims: int, rng: Rng) -> list[Job]:
        seed = rng.integers(2**63, size=2).tolist()
        return [
            partial(_seeded, self.draw, [*seed, start], min(self.size, n_sims - start))
            for start in range(0, n_sims, self.size)
        ]

    def run(self, n_sims: int, rng: Rng, n_jobs: int | None) -> Iterator[Any]:
        jobs = self.jobs(n_sims, rng)
        return progress(run(jobs, n_jobs), len(jobs), "resampling")


def _seeded(draw: Callable[[Rng, int], Any], seed: Sequence[int], k: int) -> Any:
    return draw(np.random.Generator(np.random.SFC64(seed)), k)


def repeat(
    draw: Any, n_sims: int, data: Data, statistic: Statistic, rng: Rng, n_jobs: int | None = None
) -> Draws:
    """All the draws, from `Batches` or from a function `draw(rng, k)` that makes real data sets."""
    if not isinstance(draw, Batches):
        draw = Batches(draw, batch_size(data, n_sims))
    return collect(draw.run(n_sims, rng, n_jobs), len(statistic.estimate), n_sims)


def batch_size(data: Data, n_sims: int) -> int:
    """Few enough data sets to fit in memory, and to leave work for many cores."""
    return max(1, min(SLICE // len(data), 16 * SLICE // data.size, n_sims // 32))


def run(jobs: Iterable[Job], n_jobs: int | None) -> Iterator[Any]:
    """What each job returns, in order."""
    if not is_parallel(n_jobs):
        return map(_quietly, jobs)
    from joblib import Parallel, delayed

    return Parallel(n_jobs, return_as="generator")(map(delayed(_quietly), jobs))


def is_parallel(n_jobs: int | None) -> bool:
    """As in scikit-learn, None means one job unless `joblib.parallel_config` says otherwise."""
    if n_jobs is None:
        return "joblib" in sys.modules and sys.modules["joblib"].effective_n_jobs(None) > 1
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a number of cores, or -1 for all. You gave {n_jobs!r}.")
    return n_jobs != 1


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
