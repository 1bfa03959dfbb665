"""A test by simulation: make data in which nothing is going on, and compute their statistic."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data
from rosim._base.inputs import Rng, Seed, as_count, as_rng, check_choice
from rosim._base.rows import take
from rosim.nulls import Without
from rosim.nulls.base import Arrangements, Null
from rosim.resampling import notes
from rosim.resampling.loop import Draws, batch_size, drop_undefined, repeat, run
from rosim.resampling.p_values import Test
from rosim.resampling.plan import Plan, as_sample, prepare
from rosim.resampling.shortcuts import shortcut
from rosim.resampling.tested import robust_ratio, tested_values
from rosim.schemes.base import OwnScheme, Scheme
from rosim.stats.base import Statistic
from rosim.stats.function import gaps_in
from rosim.stats.groups import Comparison

FEW_CLUSTERS = "With fewer than 12 rows or clusters to flip, this p-value is only a rough guide."


def hypothesis_test(
    data: Any,
    statistic: Callable[[Any], Any],
    n_sims: int = 10_000,
    *,
    null: Null | Callable[[Any, Rng], Any],
    alternative: str | None = None,
    n_jobs: int | None = None,
    rng: Seed = None,
) -> Test:
    """How often would chance alone give a statistic as extreme as the data's?

    `null` makes data in which nothing is going on: one from `rosim.nulls`, or any function
    `(data, rng) -> data`. If it allows at most `n_sims` arrangements, all are listed.

    `alternative` is "two-sided", "greater" or "less". By default it is "two-sided", but "greater"
    for an F ratio or `stats.chi_square`. A function of yours that is never negative may be a
    distance or not, so for that you must name it.

    >>> import rosim
    >>> tea = {"milk_first": [1, 1, 1, 1, 0, 0, 0, 0], "guess": [1, 1, 1, 1, 0, 0, 0, 0]}
    >>> agree = rosim.stats.correlation("milk_first", "guess")
    >>> null = rosim.nulls.Shuffle("guess")
    >>> rosim.hypothesis_test(tea, agree, null=null, alternative="greater").p_value == 1 / 70
    True
    """
    n_sims = as_count(n_sims, "n_sims", minimum=2)
    rng = as_rng(rng)
    if alternative is not None:
        check_choice(alternative, "alternative", ("two-sided", "greater", "less"))
    data = _as_typed(as_sample(data))
    if isinstance(null, Null) and isinstance(statistic, Comparison):
        sides = statistic.sides(data)  # A third group may differ in any way, so it stays out.
        data = data if sides.all() else take(data, sides != 0)
    plan = prepare(data, statistic, _as_null(null), n_sims, n_jobs)
    if isinstance(null, Without):
        plan = replace(plan, statistic=robust_ratio(plan, null))
    tested = tested_values(plan)

    def draw(rng: Rng, k: int) -> Any:
        """The bootstrap's loop, with the null in place of a scheme."""
        by_chance = plan.design.draw(rng, k)
        return plan.statistic_of(by_chance)

    design = plan.design
    is_listed = isinstance(design, Arrangements) and design.log_count < math.log(n_sims + 0.5)
    if is_listed:
        draws = _every_draw(plan, design)
    else:
        draw_some, width = shortcut(plan) or (draw, plan.width)
        draws = repeat(draw_some, width, n_sims, plan, rng)
    values, undefined = drop_undefined(draws, plan)

    worked = plan.statistic
    on_gaps = notes.on_gaps(list(gaps_in(data))) if worked.is_function else []
    is_never_negative = (values.min(axis=1) >= 0) & (worked.estimate >= 0)
    may_be_distance = worked.is_function and not worked.sign and is_never_negative.any()
    few = FEW_CLUSTERS if isinstance(null, Without) and design.n_units < 12 else ""
    shown = Statistic(worked.label)  # A test keeps no data and no function, so it can be saved.
    shown.estimate = worked.estimate[tested]
    shown.names = None if worked.names is None else worked.names[tested]
    return Test(
        shown,
        values[tested],
        alternative or (None if may_be_distance else worked.alternative),
        is_listed,
        design.caption if isinstance(null, Null) else "data sets from your model",
        getattr(design, "supposing", "the data came from your model"),
        [remark for remark in (undefined, few, *on_gaps) if remark],
    )


def _as_null(null: Any) -> Scheme:
    if isinstance(null, Null):
        return null
    if isinstance(null, type) or not callable(null):
        raise TypeError(
            "null must be a null with its brackets, such as nulls.Shuffle('group') or "
            f"nulls.FlipSigns('gain'), or a function (data, rng) -> data. You gave {null!r}."
        )
    return OwnScheme(null)


def _as_typed(data: Any) -> Data:
    """Read a 32-bit float as the decimal of six digits that it stands for, if there is one.

    Stata stores 7.3 as 7.3000002, and a draw that ties with the data would miss by that much.
    """
    if isinstance(data, pd.DataFrame):
        for place in np.flatnonzero([_is_32_bit(dtype) for dtype in data.dtypes]):
            data.isetitem(place, _as_typed(data.iloc[:, place]))
        return data
    if not _is_32_bit(data.dtype):
        return data
    x = data.astype(float)
    with np.errstate(all="ignore"):
        scale = 10 ** (5 - np.floor(np.log10(abs(x))))
        decimals = np.round(x * scale) / scale
    x[decimals.astype(np.float32) == x] = decimals[decimals.astype(np.float32) == x]
    return x


def _is_32_bit(dtype: Any) -> bool:
    return dtype.kind == "f" and dtype.itemsize == 4


def _every_draw(plan: Plan, null: Any) -> Draws:
    n = round(math.exp(null.log_count))
    size, each = batch_size(plan.width, n, plan), null.each()
    batches = (null.as_batch(np.array([*islice(each, size)])) for _ in range(0, n, size))
    return run(plan.statistic_of, batches, n, size, plan)
