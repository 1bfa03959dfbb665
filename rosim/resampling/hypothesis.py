"""A test by simulation: make data in which nothing is going on, and compute their statistic."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rosim._base.columns import Data
from rosim._base.inputs import Rng, Seed, as_count, as_rng, check_choice
from rosim.nulls import Null, Shuffle
from rosim.resampling import notes, shortcuts
from rosim.resampling.batches import Draws, batch_size, repeat, run
from rosim.resampling.p_values import Test
from rosim.resampling.plan import Plan, prepare
from rosim.resampling.report import Labels
from rosim.resampling.sample import as_sample
from rosim.resampling.undefined import drop_undefined
from rosim.rows import take
from rosim.schemes.base import OwnScheme, Scheme
from rosim.stats.base import Statistic
from rosim.stats.function import gaps_in
from rosim.stats.groups import Comparison
from rosim.stats.regression import Regression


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
    `(data, rng) -> data`. If it allows at most `n_sims` arrangements, all are listed and the
    p-value is exact. `alternative` is "two-sided", "greater" or "less". By default it is
    "two-sided", but "greater" for `stats.f_ratio` and `stats.chi_square`.

    >>> import rosim
    >>> tea = {"milk_first": [1, 1, 1, 1, 0, 0, 0, 0], "guess": [1, 1, 1, 1, 0, 0, 0, 0]}
    >>> agree = rosim.stats.correlation("milk_first", "guess")
    >>> null = rosim.nulls.Shuffle("guess")
    >>> rosim.hypothesis_test(tea, agree, null=null, alternative="greater").p_value == 1 / 70
    True
    """
    n_sims, rng = as_count(n_sims, "n_sims", minimum=2), as_rng(rng)
    if alternative is not None:
        check_choice(alternative, "alternative", ("two-sided", "greater", "less"))
    data, scheme = as_sample(data), _as_null(null)
    if isinstance(null, Null) and isinstance(statistic, Comparison):
        data = _only_compared_rows(data, statistic)
    plan = prepare(data, statistic, scheme, n_sims, n_jobs)

    def draw(rng: Rng, k: int) -> list[Any]:
        """The bootstrap's loop, with the null in place of a scheme."""
        draws = []
        for by_chance in plan.scheme.resamples(plan.data, plan.units, rng, k):
            draws.append(plan.statistic.of(by_chance))
        return draws

    shortcut = shortcuts.choose(plan)
    is_exact = isinstance(null, Null) and plan.units.count <= n_sims
    if is_exact:
        draws = _every_draw(plan, shortcut.of_arrangements)
    elif shortcut.draws:
        draws = shortcut.draws.repeat(n_sims, plan, rng)
    else:
        draws = repeat(draw, n_sims, plan, rng)
    return _as_test(plan, draws, alternative, is_exact)


def _as_null(null: Any) -> Scheme:
    if isinstance(null, Null):
        return null
    if isinstance(null, type) or not callable(null):
        raise TypeError(
            "null must be a null with its brackets, such as nulls.Shuffle('group') or "
            f"nulls.FlipSigns('gain'), or a function (data, rng) -> data. You gave {null!r}."
        )
    return OwnScheme(null)


def _only_compared_rows(data: Data, comparison: Comparison) -> Data:
    """A third group may differ in any way, and must not be mixed into these two."""
    rows = np.concatenate(comparison.rows_in(data))
    return data if len(rows) == len(data) else take(data, np.sort(rows))


def _every_draw(plan: Plan, quick: Callable[[np.ndarray], Any] | None) -> Draws:
    def plain(picks: np.ndarray) -> list[Any]:
        return [plan.statistic.of(each) for each in plan.units.data_sets(picks)]

    n = plan.units.count
    size = batch_size(plan, 32 * n if quick else n)  # A shortcut needs no other cores.
    jobs = (partial(quick or plain, picks) for picks in plan.units.every(size))
    return run(jobs, n, size, replace(plan, n_jobs=1) if quick else plan, "arrangements")


def _as_test(plan: Plan, draws: Draws, alternative: str | None, is_exact: bool) -> Test:
    statistic = plan.statistic
    values, undefined = drop_undefined(draws, statistic)
    tested, on_terms = _tested_values(plan)
    on_gaps = notes.on_gaps(list(gaps_in(plan.data))) if statistic.is_function else []
    caption, supposing = "data sets from your model", "the data came from your model"
    if isinstance(plan.scheme, Null):
        caption, supposing = plan.units.caption, plan.units.supposing
    return Test(
        Labels(statistic.label, None if statistic.names is None else statistic.names[tested]),
        statistic.estimate[tested],
        values[tested],
        alternative or _usual_alternative(statistic, values),
        is_exact,
        caption,
        supposing,
        [remark for remark in (on_terms, undefined, *on_gaps) if remark],
    )


def _usual_alternative(statistic: Statistic, draws: np.ndarray) -> str:
    """To read a distance in its lower tail would turn a close match into a finding."""
    lowest = draws.min(axis=1)
    is_distance = (lowest >= 0) & (lowest <= 0.1 * draws.mean(axis=1)) & draws.any(axis=1)
    if statistic.is_function and not isinstance(statistic, Comparison) and is_distance.any():
        raise ValueError(
            "Your statistic is never negative and comes close to 0, as a distance such as "
            "abs(difference) does. Then only large values speak against the null: pass "
            "alternative='greater'. If small ones do too, pass alternative='two-sided'."
        )
    return statistic.traits.alternative


def _tested_values(plan: Plan) -> tuple[Any, str]:
    """Which values get a p-value, and a remark. Of a regression, only what the null changes."""
    statistic, null = plan.statistic, plan.scheme
    if not isinstance(statistic, Regression) or not isinstance(null, Null):
        return slice(None), ""
    right = statistic.terms.right
    others = sorted(map(str, right.columns - {null.column}))
    if null.column in right.columns:
        remark = (
            f"The null also cuts any link between {null.column} and {', '.join(others)}. That is "
            f"right if {null.column} was assigned at random. Otherwise use bootstrap's interval."
        )
        return right.using(null.column)[-len(statistic.names) :], remark if others else ""
    remark = (
        f"The null makes {null.column} unrelated to all the predictors at once, so no p-value here "
        "tests one of them with the others held fixed. For that, shuffle the predictor that was "
        "assigned at random, or use bootstrap's interval."
    )
    tested = statistic.names != "Intercept" if isinstance(null, Shuffle) else slice(None)
    return tested, remark if len(others) > 1 else ""
