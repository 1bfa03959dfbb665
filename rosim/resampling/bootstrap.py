"""The bootstrap: draw a resample, compute its statistic, and do that many times."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rosim._base.inputs import Rng, Seed, as_count, as_rng
from rosim.nulls import Null
from rosim.resampling import shortcuts
from rosim.resampling.batches import repeat
from rosim.resampling.facts import facts_about
from rosim.resampling.jackknife import jackknife_of
from rosim.resampling.plan import prepare
from rosim.resampling.report import Labels
from rosim.resampling.result import Result
from rosim.resampling.sample import as_sample
from rosim.resampling.studentized import t_values
from rosim.resampling.undefined import check_lone_unit, drop_undefined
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
    n_sims, rng = as_count(n_sims, "n_sims", minimum=2), as_rng(rng)
    plan = prepare(as_sample(data), statistic, _as_scheme(scheme), n_sims, n_jobs)

    def draw(rng: Rng, k: int) -> list[Any]:
        """Chapter 5's loop. By default a resample is data[rng.integers(n, size=n)]."""
        draws = []
        for resample in plan.scheme.resamples(plan.data, plan.units, rng, k):
            draws.append(plan.statistic.of(resample))
        return draws

    # Run that loop in batches. A shortcut, if there is one, gives the same distribution sooner.
    shortcut = shortcuts.choose(plan)
    if shortcut.draws:
        draws = shortcut.draws.repeat(n_sims, plan, rng)
    else:
        draws = repeat(draw, n_sims, plan, rng)

    # Record the draws, and what the intervals and notes will need besides.
    jackknife = shortcut.jackknife or jackknife_of(plan)
    check_lone_unit(draws, plan, jackknife)
    values, undefined = drop_undefined(draws, plan.statistic, plan.units.name)
    labels = Labels(plan.statistic.label, plan.statistic.names)
    facts = facts_about(plan, n_sims, undefined)
    studentize = partial(t_values, plan, n_sims, rng.integers(2**63))
    return Result(labels, plan.statistic.estimate, values, facts, jackknife, studentize)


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
