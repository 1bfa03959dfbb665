"""Run batches side by side. NumPy releases the GIL, so threads are enough."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from rosim._base.inputs import Rng
from rosim._base.progress import progress
from rosim.resampling.batches import SLICE, Draws, Job, collect, seeded_jobs
from rosim.resampling.plan import Plan


@dataclass(frozen=True)
class Threaded:
    draw: Callable[[Rng, int], np.ndarray]
    size: int
    """The most draws for one call."""
    work: int
    """About how many numbers one draw touches."""

    def then(self, finish: Callable[[np.ndarray], np.ndarray]) -> "Threaded":
        return replace(self, draw=lambda rng, k: finish(self.draw(rng, k)))

    def repeat(self, n_sims: int, plan: Plan, rng: Rng) -> Draws:
        # Once it has freed one large block, Linux's allocator reuses the memory of smaller ones
        # and stops returning it to the system. Without this line, page faults can triple the time.
        np.empty(16_000_000, dtype=np.uint8)
        size, n_threads = self.size, 1
        if self.work * n_sims >= 1_000_000:  # Otherwise threads cost more than they save.
            size, n_threads = min(size, (n_sims + 1) // 2), self._n_threads(plan.n_jobs)
        jobs = seeded_jobs(self.draw, n_sims, size, rng)
        blas = one_blas_thread() if self.work > 50 else nullcontext()  # It takes time to set.
        with blas, _threads(n_threads) as each:
            batches = progress(each(_ignoring_nan, jobs), len(jobs), "resampling")
            return collect(batches, len(plan.statistic.estimate), n_sims)

    def _n_threads(self, n_jobs: int | None) -> int:
        # Every thread holds its own temporary arrays, so wide draws get few.
        most = n_jobs if n_jobs and n_jobs > 0 else min(8, max(2, 2_000_000 // self.work))
        return min(most, usable_cores())


def sliced(draw: Callable[[Rng, int], np.ndarray], width: int) -> Threaded:
    """Batches for a `draw` that makes arrays of `width` numbers for each of its draws."""
    step = max(1, SLICE // width)

    def in_slices(rng: Rng, k: int) -> np.ndarray:
        return np.hstack([draw(rng, min(step, k - done)) for done in range(0, k, step)])

    return Threaded(in_slices, max(1, 16 * SLICE // width), width)


def _ignoring_nan(job: Job) -> Any:
    with np.errstate(all="ignore"):  # An undefined draw is NaN, and is counted later.
        return job()


@contextmanager
def _threads(n: int) -> Iterator[Any]:
    if n == 1:
        yield map
        return
    threads = ThreadPoolExecutor(n)
    try:
        yield threads.map
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # An interrupt need not wait.


@cache
def usable_cores() -> int:
    """The cores that this process may use, which on a shared host are far from all of them."""
    import joblib

    return joblib.cpu_count()


def one_blas_thread() -> Any:
    """A context in which matrix products use one thread.

    Their own threads would compete with ours, and would add numbers up in an order that depends
    on the number of cores.
    """
    return _blas().limit(limits=1)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
