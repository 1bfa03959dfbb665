"""The bootstrap: draw a resample, compute its statistic, and do that many times."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rosim._base.inputs import Rng, Seed, as_count, as_rng
from rosim.nulls.base import Null
from rosim.resampling.jackknife import check_lone_unit, jackknife
from rosim.resampling.loop import drop_undefined, repeat
from rosim.resampling.plan import as_sample, prepare
from rosim.resampling.result import Result
from rosim.resampling.shortcuts import shortcut
from rosim.resampling.studentized import t_values
from rosim.schemes import Rows
from rosim.schemes.base import OwnScheme, Scheme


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
    n_sims = as_count(n_sims, "n_sims", minimum=2)
    rng = as_rng(rng)

    # Check the input, and compute the estimate: the statistic of the data themselves.
    plan = prepare(as_sample(data), statistic, _as_scheme(scheme), n_sims, n_jobs)

    def draw(rng: Rng, k: int) -> Any:
        """Chapter 5's loop, k turns at a time. By default a resample is rng.integers(n, size=n)."""
        resamples = plan.design.draw(rng, k)
        return plan.statistic_of(resamples)

    # Repeat that. A shortcut, if there is one, gives the same distribution sooner.
    draw_some, width = shortcut(plan) or (draw, plan.width)
    draws = repeat(draw_some, width, n_sims, plan, rng)

    # Some intervals and notes need the statistic with each unit left out in turn. That can wait,
    # but a function of the user's may mean something else by then, as a lambda in a loop does.
    left_out: Any = partial(jackknife, plan)
    if isinstance(plan.scheme, OwnScheme):
        left_out = None
    elif plan.statistic.is_function:
        left_out = partial(np.array, left_out())
    if plan.design.strata or np.isnan(draws.values).any():
        check_lone_unit(draws, plan, left_out)

    values, undefined = drop_undefined(draws, plan)
    studentize = partial(t_values, plan, n_sims, rng.integers(2**63))
    return Result(plan.statistic, values, plan, n_sims, undefined, left_out, studentize)


def _as_scheme(scheme: Any) -> Scheme:
    if isinstance(scheme, Null):
        raise TypeError(f"{scheme!r} is a null, which goes to rosim.hypothesis_test.")
    if isinstance(scheme, Scheme):
        return scheme
    if isinstance(scheme, type) or not callable(scheme):
        raise TypeError(
            "scheme must be a scheme with its brackets, such as schemes.Rows() or "
            f"schemes.Clusters('school'), or a function (data, rng) -> data. You gave {scheme!r}."
        )
    return OwnScheme(scheme)
