"""The bootstrap: draw a resample, compute its statistic, and do that many times."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rosim.inputs import Rng, Seed, as_count, as_rng, check_size
from rosim.resampling import shortcuts
from rosim.resampling.batches import repeat
from rosim.resampling.facts import facts_about
from rosim.resampling.jackknife import jackknife_of
from rosim.resampling.prepare import as_sample, check_randomness, prepare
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
    # The units are what the scheme draws: rows, clusters or blocks.
    data, stat, scheme, units = prepare(as_sample(data), statistic, as_scheme(scheme))
    check_size(n_sims * len(stat.estimate))
    check_randomness(data, stat, scheme, n_jobs)

    def draw(rng: Rng, k: int) -> list[Any]:
        """Chapter 5's loop. By default a resample is data[rng.integers(n, size=n)]."""
        draws = []
        for resample in scheme.resamples(data, units, rng, k):
            draws.append(stat.of(resample))
        return draws

    # Run that loop in batches. A shortcut, if there is one, gives the same distribution sooner.
    shortcut = shortcuts.choose(stat, scheme, units)
    draws = repeat(shortcut.draw or draw, n_sims, data, stat, rng, n_jobs)

    # Record the draws, and what the intervals and notes will need besides.
    jackknife = shortcut.jackknife or jackknife_of(data, stat, scheme, units, n_jobs)
    check_lone_unit(draws, stat, units, jackknife)
    values, undefined = drop_undefined(draws, stat, units.name)
    facts = facts_about(data, stat, scheme, units, n_sims, undefined)
    studentize = partial(t_values, data, stat, scheme, units, n_sims, rng.integers(2**63), n_jobs)
    return Result(stat.label, stat.names, stat.estimate, values, facts, jackknife, studentize)
