"""The bootstrap: draw a resample, compute its statistic, and do that many times."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rosim.inputs import Rng, Seed, as_count, as_rng, check_size
from rosim.resampling import shortcuts
from rosim.resampling.batches import repeat
from rosim.resampling.facts import facts_about
from rosim.resampling.jackknife import jackknife_of
from rosim.resampling.prepare import as_sample, check_own_scheme, prepare
from rosim.resampling.result import Result
from rosim.resampling.studentized import t_values
from rosim.resampling.undefined import check_lone_unit, drop_undefined
from rosim.schemes import Rows
from rosim.schemes.base import Scheme, as_scheme


def bootstrap(
    data: Any,
    statistic: Callable[[Any], Any],
    n_sims: int = 10_000,
    *,
    scheme: Scheme | Callable[[Any, Rng], Any] = Rows(),  # noqa: B008 (it cannot change)
    n_jobs: int | None = None,
    rng: Seed = None,
) -> Result:
    """Resample the data `n_sims` times, and compute the statistic of each resample.

    `data` is a list, an array, a Series or a DataFrame. `statistic` is any function of it, or
    one from `rosim.stats`, which is much quicker. `scheme` is one from `rosim.schemes`, or any
    function `(data, rng) -> data`. For a slow function, `n_jobs=-1` uses every core and gives
    the same draws.

    >>> import numpy as np
    >>> import rosim
    >>> result = rosim.bootstrap(range(1, 102), np.median, rng=1)
    >>> result.estimate, round(result.se), result.interval()
    (51.0, 5, Interval(low=41, high=61))
    """
    n_sims, rng = as_count(n_sims, "n_sims", minimum=2), as_rng(rng)
    data, worked, scheme, units = prepare(as_sample(data), statistic, as_scheme(scheme))
    check_size(n_sims * len(worked.estimate))
    check_own_scheme(scheme, data, n_jobs)

    def draw(rng: Rng, k: int) -> list[Any]:
        return [worked.of(resample) for resample in scheme.resamples(data, units, rng, k)]

    # A shortcut gives the same distribution as that loop, without building the resamples.
    shortcut = shortcuts.choose(worked, scheme, units)
    draws = repeat(shortcut.draw or draw, n_sims, data, worked, rng, n_jobs)

    jackknife = shortcut.jackknife or jackknife_of(data, worked, scheme, units, n_jobs)
    check_lone_unit(draws, worked, units, jackknife)
    values, undefined = drop_undefined(draws, worked, units.name)
    seed = int(rng.integers(2**63))
    studentize = partial(t_values, data, worked, scheme, units, n_sims, seed, n_jobs)
    facts = facts_about(data, worked, scheme, units, n_sims, undefined)
    return Result(worked.label, worked.names, worked.estimate, values, facts, jackknife, studentize)
