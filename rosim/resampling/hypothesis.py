"""A test by simulation: make data in which nothing is going on, and compute their statistic."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Data, Rng, Seed, as_count, as_groups, as_rng, check_choice, take
from rosim.batches import Groups
from rosim.nulls import Null, Shuffle, Without
from rosim.resampling.loop import Draws, batch_size, drop_undefined, repeat, run
from rosim.resampling.p_values import Test
from rosim.resampling.plan import Plan, as_sample, as_scheme, prepare
from rosim.resampling.relabel import gives_estimate
from rosim.resampling.tested import tested_values
from rosim.stats.base import Statistic
from rosim.stats.function import Function
from rosim.stats.groups import Comparison
from rosim.stats.robust import ratio_for

FEW_CLUSTERS = "With fewer than 12 rows or clusters, this p-value is only a rough guide."


def hypothesis_test(
    data: Any,
    statistic: Callable,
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
    compared = statistic
    while isinstance(null, Null) and isinstance(compared, Comparison):
        data = take(data, compared.sides(data))  # A third group may differ, so it stays out.
        compared = compared.inner
    scheme = as_scheme(null, "null")
    plan = prepare(data, statistic, scheme, n_sims, n_jobs)
    if isinstance(null, Without):
        plan = replace(plan, statistic=ratio_for(plan.statistic, null, plan.design))
    if isinstance(null, Shuffle) and null.within is not None:
        _keep_pairs_together(plan, null.within)
    tested = tested_values(plan)
    design = plan.design

    def draw(rng: Rng, k: int) -> Any:
        """The bootstrap's loop, with the null in place of a scheme."""
        return plan.statistic_of(design.draw(rng, k))

    is_listed = bool(design.log_count < math.log(n_sims + 0.5))
    draws = _every_draw(plan) if is_listed else repeat(draw, plan.width, n_sims, plan, rng)
    values, undefined = drop_undefined(draws, plan)

    worked = plan.statistic
    is_never_negative = (values.min(axis=1) >= 0) & (worked.estimate >= 0)
    may_be_distance = worked.is_function and not worked.sign and is_never_negative.any()
    few = FEW_CLUSTERS if isinstance(null, Without) and design.n_units < 12 else ""
    shown = Statistic(worked.label)  # A test keeps no data and no function, so it can be saved.
    shown.is_t = worked.is_t
    shown.estimate = worked.estimate[tested]
    shown.names = None if worked.names is None else worked.names[tested]
    return Test(
        shown,
        values[tested],
        alternative or (None if may_be_distance else worked.alternative),
        is_listed,
        design.caption if isinstance(null, Null) else "data sets from your model",
        design.supposing,
        [undefined, few, plan.note_on_gaps()],
    )


def _as_typed(data: Any) -> Data:
    """The data with each 32-bit float read as the shortest decimal that it stands for.

    Stata stores 7.3 as 7.3000002, and a draw that ties with the data would miss by that much.
    """
    if isinstance(data, pd.DataFrame):
        for name in data.select_dtypes(["float32", "Float32"]):
            data[name] = _as_typed(data[name])
    elif str(data.dtype).lower() == "float32":
        data = data.astype("float32").astype(str).astype(float)
    return data


def _keep_pairs_together(plan: Plan, within: Any) -> None:
    """Give a function its rows pair by pair, unless that order changes its estimate.

    It may match two groups' rows by their order. In any other order a shuffle would undo that.
    """
    statistic = plan.statistic
    if not isinstance(statistic, Function):
        return
    order = Groups(as_groups(plan.data, within)[0]).order
    if gives_estimate(statistic, plan.data.take(order, 0)):
        function = statistic.function
        statistic.function = lambda data: function(data.take(order, 0))


def _every_draw(plan: Plan) -> Draws:
    null = plan.design
    n = round(math.exp(null.log_count))
    size, each = batch_size(plan.width, n, plan), null.each()
    batches = (null.as_batch(np.array([*islice(each, size)])) for _ in range(0, n, size))
    return run(plan.statistic_of, batches, n, size, plan)
