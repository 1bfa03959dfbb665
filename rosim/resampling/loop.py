"""Make many draws, in batches. Each batch has its own seed, so any core may take any batch."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rosim._base import Rng, RosimWarning
from rosim._base.progress import progress
from rosim.resampling.plan import Plan
from rosim.schemes import Rows
from rosim.stats.base import Undefined

BATCH = 2**17
"""Numbers in a temporary array: enough to hide Python's overhead, few enough for the cache."""


class Draws(NamedTuple):
    values: np.ndarray
    """A row for each of the statistic's values and a column for each draw. NaN if undefined."""
    failures: list[Undefined]


def repeat(draw: Callable, width: int, n_sims: int, plan: Plan, rng: Rng) -> Draws:
    """Call `draw(rng, k)`, which holds `width` numbers for each draw, until there are n_sims."""
    seed = rng.integers(2**63, size=2).tolist()
    size = batch_size(width, n_sims, plan)

    def job(start: int) -> Any:
        own_rng = np.random.Generator(np.random.SFC64([*seed, start]))
        return draw(own_rng, min(size, n_sims - start))

    return run(job, range(0, n_sims, size), n_sims, size, plan)


def batch_size(width: int, n_draws: int, plan: Plan) -> int:
    """How many draws go in a batch. It depends on the job alone, or the draws would differ."""
    # A batch first works out its terms for all the rows, so it needs enough draws to repay that.
    n_batches = math.ceil(n_draws * width / max(BATCH, len(plan.data)))
    if plan.builds_data_sets:
        n_batches = max(n_batches, 32)
    if n_batches > 1:
        n_batches += n_batches % 2  # so that two cores finish together
    return math.ceil(n_draws / n_batches)


def run(job: Callable, inputs: Iterable, n_draws: int, size: int, plan: Plan) -> Draws:
    """The `size` draws that the job makes from each input, in order, on the plan's cores."""
    # Once it has freed one large block, Linux's allocator reuses the memory of smaller ones and
    # stops returning it to the system. Without this line, page faults can triple the time.
    np.empty(2_000_000)
    batches: Iterable = map(job, inputs)
    if plan.uses_processes:
        batches = _in_processes(job, inputs, plan)
    elif size < n_draws and not plan.builds_data_sets:
        batches = _in_threads(job, inputs, plan)
    with np.errstate(all="ignore"):  # Undefined draws are reported once, later.
        batches = progress(batches, n_draws, "resampling", size)
        return collect(batches, len(plan.statistic.estimate), n_draws)


def _in_processes(job: Callable, inputs: Iterable, plan: Plan) -> Iterable:
    import joblib

    can_yield = joblib.parallel.get_active_backend()[0].supports_return_generator
    parallel = joblib.Parallel(plan.n_jobs, return_as="generator" if can_yield else "list")
    job = joblib.wrap_non_picklable_objects(job)
    return parallel((job, [each], {}) for each in inputs)


def _in_threads(job: Callable, inputs: Iterable, plan: Plan) -> Iterator:
    """NumPy releases Python's lock, so threads are enough for a formula."""
    n_cores, blas = _machine()
    most = np.clip(2_500_000 // max(len(plan.data), plan.width), 1, 8)  # Each holds its own arrays.
    asked = max(plan.n_jobs or 0, 0)
    threads = ThreadPoolExecutor(min(n_cores, asked or most))
    try:
        # Matrix products' own threads would compete with ours, and add up in another order.
        with blas.limit(limits=1):
            yield from threads.map(np.errstate(all="ignore")(job), inputs)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # An interrupt need not wait.


@cache
def _machine() -> tuple:
    """The cores that this process may use, and the library that multiplies matrices."""
    import joblib
    from threadpoolctl import ThreadpoolController

    return joblib.cpu_count(), ThreadpoolController().select(user_api="blas")


def collect(batches: Iterable, n_values: int, n_draws: int) -> Draws:
    """Join batches, each an array with a row for each draw, or a list of values and failures."""
    draws, done = Draws(np.empty((n_values, n_draws)), []), 0
    for batch in batches:
        if isinstance(batch, np.ndarray):
            draws.values[:, done : done + len(batch)] = batch.T
            done += len(batch)
            continue
        for value in batch:
            if isinstance(value, Undefined):
                draws.failures.append(value)
                value = np.nan
            draws.values[:, done] = value
            done += 1
    return draws


def drop_undefined(draws: Draws, plan: Plan) -> tuple[np.ndarray, str]:
    """The draws that exist, infinite ones included, and the words of a warning on the others."""
    is_undefined = np.isnan(draws.values).any(axis=0)
    if not is_undefined.any():
        return draws.values, ""
    n_sims, statistic = len(is_undefined), plan.statistic
    cure = statistic.cure if isinstance(plan.scheme, Rows) else ""
    lacking = [failure.reason for failure in draws.failures if failure.lacks_label]
    if len(lacking) > n_sims / 100:  # To leave them out would cut off one tail of the draws.
        raise ValueError(
            f"Your function missed a label in {len(lacking):,} of {n_sims:,} draws. {lacking[0]} "
            "If an absent label means 0, say so: counts.get(label, 0), or counts.reindex(labels, "
            f"fill_value=0). {cure or 'If a group was absent, merge the rare groups.'}"
        )
    reason = draws.failures[0].reason if draws.failures else ""
    count = (
        f"The statistic was undefined in {is_undefined.sum():,} of {n_sims:,} draws, which are "
        "left out."
    )
    problem = " ".join(filter(None, [count, statistic.undefined_when, reason, cure]))
    if n_sims - is_undefined.sum() < 2:
        raise ValueError(problem)
    warnings.warn(problem, RosimWarning, stacklevel=3)
    return draws.values[:, ~is_undefined], problem
