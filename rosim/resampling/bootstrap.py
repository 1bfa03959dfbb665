"""The bootstrap: draw a resample, compute its statistic, and do that many times."""

from collections.abc import Callable
from typing import Any

from rosim._base import Rng, Seed, as_count, as_rng
from rosim.resampling.jackknife import check_lone_unit, jackknife
from rosim.resampling.loop import drop_undefined, repeat
from rosim.resampling.plan import as_sample, as_scheme, prepare
from rosim.resampling.result import Result
from rosim.resampling.shortcuts import shortcut
from rosim.schemes import Rows
from rosim.schemes.base import Scheme


def bootstrap(
    data: Any,
    statistic: Callable,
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

    With the default scheme, it does what this loop from chapter 5 does::

        for _ in range(n_sims):
            resample = data[rng.integers(n, size=n)]
            draws.append(statistic(resample))

    >>> import numpy as np
    >>> import rosim
    >>> result = rosim.bootstrap(range(1, 102), np.median, rng=1)
    >>> result.estimate, round(result.se), result.interval()
    (51.0, 5, Interval(low=41, high=61))
    """
    n_sims = as_count(n_sims, "n_sims", minimum=2)
    rng = as_rng(rng)

    # Check the input. The plan holds the data, the statistic with its estimate, and the design,
    # which is the scheme once it knows the data's rows and groups.
    scheme = as_scheme(scheme, "scheme")
    plan = prepare(as_sample(data), statistic, scheme, n_sims, n_jobs)

    def draw(rng: Rng, k: int) -> Any:
        """k turns of that loop: pick the rows of k resamples, and compute the statistic of each."""
        resamples = plan.design.draw(rng, k)
        return plan.statistic_of(resamples)

    # Repeat that until there are n_sims draws. A shortcut, if there is one, gives the same
    # distribution sooner. The width only says how much memory a draw takes.
    draw_some, width = shortcut(plan) or (draw, plan.width)
    draws = repeat(draw_some, width, n_sims, plan, rng)

    # A resample in which the statistic does not exist is left out, with a warning. But if it
    # cannot do without one particular row, no interval would be right.
    check_lone_unit(draws, plan)
    values, undefined = drop_undefined(draws, plan)

    # Some intervals and notes leave out each unit in turn. That can wait, but a function of the
    # user's may mean something else by then, as a lambda that is made in a loop does.
    left_out = None
    if plan.statistic.is_function and not plan.design.has_model:
        left_out = jackknife(plan)
    return Result(plan.statistic, values, plan, n_sims, undefined, left_out, rng.integers(2**63))
