"""A test by simulation: make data in which nothing is going on, and compute their statistic."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from rosim.columns import Data
from rosim.inputs import Rng, Seed, as_count, as_rng, check_choice, check_size
from rosim.nulls import Arrangements, FlipSigns, Shuffle, Shuffles
from rosim.progress import progress
from rosim.resampling import notes, shortcuts
from rosim.resampling.batches import Draws, batch_size, collect, repeat, run
from rosim.resampling.p_values import Test
from rosim.resampling.prepare import as_sample, check_randomness
from rosim.resampling.undefined import drop_undefined
from rosim.rows import take
from rosim.schemes.base import OwnScheme, Scheme
from rosim.stats.base import Statistic
from rosim.stats.function import as_statistic, gaps_in, quietly
from rosim.stats.groups import Comparison
from rosim.stats.regression import Regression


def hypothesis_test(
    data: Any,
    statistic: Callable[[Any], Any],
    n_sims: int = 10_000,
    *,
    null: Shuffle | FlipSigns | Callable[[Any, Rng], Any],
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
    data, worked, null, ways = _prepare(as_sample(data), as_statistic(statistic), null)
    if alternative is not None:
        check_choice(alternative, "alternative", ("two-sided", "greater", "less"))
    check_size(n_sims * len(worked.estimate))
    check_randomness(data, worked, null, n_jobs)

    def draw(rng: Rng, k: int) -> list[Any]:
        made = ways.data_sets(ways.draw(rng, k)) if ways else null.resamples(data, None, rng, k)
        return [worked.of(each) for each in made]

    # A shortcut gives the same distribution as that loop, without building the data sets.
    shortcut = shortcuts.choose(worked, null, ways)
    if is_exact := bool(ways and ways.count <= n_sims):
        draws = _every_draw(worked, ways, shortcut.of_arrangements, n_jobs)
    else:
        draws = repeat(shortcut.draw or draw, n_sims, data, worked, rng, n_jobs)

    values, undefined = drop_undefined(draws, worked)
    tested, remarks = _tested_values(worked, ways)
    remarks += [undefined] * bool(undefined)
    remarks += notes.on_gaps(list(gaps_in(data)) if worked.is_function else [])
    return Test(
        worked.label,
        None if worked.names is None else worked.names[tested],
        worked.estimate[tested],
        values[tested],
        alternative or _usual_alternative(worked, values),
        is_exact,
        ways.caption if ways else "data sets from your model",
        ways.supposing if ways else "the data came from your model",
        remarks,
    )


def _prepare(data: Data, statistic: Statistic, null: Any) -> tuple[Data, Statistic, Any, Any]:
    """The rows to test, the statistic worked out on them, the null, and its arrangements."""
    is_ours = isinstance(null, Shuffle | FlipSigns)
    if not is_ours and (isinstance(null, type | Scheme) or not callable(null)):
        raise TypeError(
            "null must be a null with its brackets, such as nulls.Shuffle('group') or "
            f"nulls.FlipSigns('gain'), or a function (data, rng) -> data. You gave {null!r}."
        )
    with quietly():
        worked = statistic.on(data)
        if is_ours and isinstance(worked, Comparison) and sum(map(len, worked.rows)) < len(data):
            # A third group may differ in any way, and must not be mixed into these two.
            data = take(data, np.sort(np.concatenate(worked.rows)))
            worked = statistic.on(data)
    if not is_ours:
        return data, worked, OwnScheme(null), None
    ways = null.arrangements(data)
    _check_together(worked, null)
    return data, worked, null, ways


def _check_together(statistic: Statistic, null: Shuffle | FlipSigns) -> None:
    column, columns = null.column, statistic.columns | {getattr(statistic, "absorb", None)} - {None}
    if statistic.columns and column is not None and column not in columns:
        raise ValueError(
            f"The null changes only {column!r}, which the statistic does not use, so every draw "
            f"would be the same. Name one of {sorted(columns, key=str)} in the null."
        )
    if isinstance(null, Shuffle) and not statistic.is_function and len(columns) < 2:
        raise ValueError(
            f"The {statistic.label} is the same in any order, so a shuffle cannot test it. Compare "
            "groups with stats.difference, or test a centre with nulls.FlipSigns(centre=...)."
        )
    if isinstance(null, FlipSigns) and column in statistic.categories:
        raise ValueError(
            f"{column!r} holds labels or counts, which have no sign to flip. Use "
            f"nulls.Shuffle({column!r}), with within= for pairs."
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
    return statistic.alternative


def _every_draw(statistic: Statistic, ways: Arrangements, quick: Any, n_jobs: int | None) -> Draws:
    def plain(picks: np.ndarray) -> list[Any]:
        return [statistic.of(each) for each in ways.data_sets(picks)]

    def jobs() -> Iterator[Any]:
        every = ways.every()
        while picks := list(islice(every, size)):
            yield partial(quick or plain, np.array(picks))

    n = int(ways.count)
    size = batch_size(ways.data, 32 * n if quick else n)
    batches = progress(run(jobs(), None if quick else n_jobs), -(-n // size), "arrangements")
    return collect(batches, len(statistic.estimate), n)


def _tested_values(statistic: Statistic, ways: Arrangements | None) -> tuple[Any, list[str]]:
    """A shuffle says nothing of a regression's other coefficients, so they get no p-value."""
    if not isinstance(statistic, Regression) or ways is None:
        return slice(None), []
    right, names = statistic.terms.right, statistic.coefficient_names()
    others = sorted(map(str, right.columns - {ways.column}))
    if ways.column in right.columns:
        remark = (
            f"The null also cuts any link between {ways.column} and {', '.join(others)}. That is "
            f"right if {ways.column} was assigned at random. Otherwise use bootstrap's interval."
        )
        return right.using(ways.column)[-len(names) :], [remark] * bool(others)
    remark = (
        f"The null makes {ways.column} unrelated to all the predictors at once, so no p-value here "
        "tests one of them with the others held fixed. For that, shuffle the predictor that was "
        "assigned at random, or use bootstrap's interval."
    )
    keeps_level = isinstance(ways, Shuffles)
    tested = np.array([name != "Intercept" or not keeps_level for name in names])
    return tested, [remark] * (len(others) > 1)
