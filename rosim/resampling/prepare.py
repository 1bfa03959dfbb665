"""Check, before any draw is made, that the data, the statistic and the scheme go together."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rosim.columns import Data, as_data
from rosim.dense import Dense
from rosim.inputs import state_of, warn_of_reseeding
from rosim.resampling.batches import is_parallel
from rosim.rows import Groups, group_by, has_labels, with_column
from rosim.schemes import Clusters
from rosim.schemes.base import OwnScheme, RowScheme, Scheme, Units
from rosim.stats.base import Statistic, Undefined
from rosim.stats.function import as_statistic, quietly

IS_OLD_PANDAS = pd.__version__.startswith("2.")


def as_sample(data: Any) -> Data:
    """The user's data, checked, and safe from later changes to theirs."""
    if isinstance(data, Dense):
        raise TypeError(
            f"These dense points rest on {len(data.raw):,} real observations. Resampling them as "
            "if all were real would give an interval that is far too narrow. Use dense.raw."
        )
    if isinstance(data, tuple | list) and data and _are_samples(data):
        raise TypeError(
            f"The data are a {type(data).__name__} of arrays. Pass one array, or one DataFrame "
            "with a row for each observation; stats.difference and stats.ratio compare two groups "
            "of its rows. If each array really is one observation, pass np.array(data)."
        )
    sample = as_data(data)
    if len(sample) < 2 or sample.size == 0:
        have = "only one observation" if sample.size else "no observations"
        raise ValueError(f"The data have {have}. At least two rows are needed.")
    # From pandas 3 on, a table that shares another's memory copies it when either is changed.
    return sample.copy() if isinstance(sample, np.ndarray) else sample.copy(deep=IS_OLD_PANDAS)


def _are_samples(items: tuple | list) -> bool:
    """A list of rows is longer than it is wide. A few long ones are samples, side by side."""
    is_array = pd.api.types.is_list_like(items[0]) and not isinstance(items[0], dict)
    return is_array and (isinstance(items, tuple) or len(items) <= max(2, len(items[0])))


def prepare(data: Any, statistic: Any, scheme: Scheme) -> tuple[Data, Statistic, Scheme, Units]:
    """The data to resample, the statistic worked out on them, the scheme, and its units."""
    units = scheme.units(data)
    with quietly():
        worked = as_statistic(statistic).on(data)
    scheme.check(units, worked.columns, worked.categories)
    if isinstance(scheme, OwnScheme):
        scheme = replace(scheme, keeps_labels=_needs_labels(worked, data))
    if isinstance(scheme, RowScheme) and _needs_labels(worked, data):
        data = _labelled(data, units)
    elif isinstance(scheme, RowScheme) and has_labels(data):
        data = data.reset_index(drop=True)
    if isinstance(scheme, Clusters) and worked.is_function:
        # The resample that holds each cluster once, under new numbers, must give the estimate.
        once = scheme.renumbered(data.copy(), units, units.n - 1 - units.of_row)
        if not gives_estimate(worked, once, rtol=1e-3) and gives_estimate(worked, data.copy()):
            scheme.check(units, set(units.groups.columns), set())  # type: ignore[union-attr]
        units = replace(units, inner_groups=dict(_inner_groups(data, worked, units)))
    return data, worked, scheme, units


def _inner_groups(data: Data, statistic: Statistic, units: Any) -> Iterator[tuple[Any, Groups]]:
    """Columns that only label rows within clusters. Left as they are, they would merge copies."""
    for name, column in data.items() if isinstance(data, pd.DataFrame) else ():
        if name in units.groups.columns[-1:] or column.dtype.kind == "f" or column.hasnans:
            continue
        inner = group_by(data, name)
        if 2 * len(inner) > len(data) or not inner.agree_on(units.of_row):
            continue
        if gives_estimate(statistic, with_column(data.copy(), name, -1 - inner.codes)):
            yield name, inner


def _needs_labels(statistic: Statistic, data: Data) -> bool:
    """Whether the resample that holds each row once needs the index to give the estimate.

    Repeated labels upset much of pandas, so they travel with their rows only then.
    """
    if not statistic.is_function or isinstance(data, np.ndarray):
        return False
    if not has_labels(data):
        backwards = data.iloc[::-1]
        is_lost = not gives_estimate(statistic, backwards.reset_index(drop=True))
        return is_lost and gives_estimate(statistic, backwards.copy())
    bare = data.set_axis(np.arange(len(data)).astype(str))  # Text makes a slice or a month fail.
    some = np.random.default_rng(0).random(len(data)) < 0.7  # Even groups can hide a difference.
    is_lost = not gives_estimate(statistic, bare.copy()) or not (
        data.index.is_unique or _same(_value(statistic, data[some]), _value(statistic, bare[some]))
    )
    return is_lost and gives_estimate(statistic, data.copy())


def _labelled(data: Any, units: Units) -> Data:
    if units.groups:
        raise ValueError(
            f"Your function reads the data's index, which loses its meaning when {units.name}s are "
            "joined. Make it a column with data.reset_index(), and read that column."
        )
    return data if has_labels(data) else data.rename_axis("index")


def gives_estimate(statistic: Statistic, resample: Data, rtol: float = 1e-9) -> bool:
    return _same(_value(statistic, resample), statistic.estimate, rtol)


def _value(statistic: Statistic, resample: Data) -> Any:
    with quietly(), suppress(TypeError, ValueError):  # It may return something else altogether.
        if not isinstance(value := statistic.of(resample), Undefined):
            return value
    return np.nan


def _same(a: Any, b: Any, rtol: float = 1e-9) -> bool:
    return bool(np.allclose(a, b, rtol, atol=0, equal_nan=True))


def check_randomness(data: Data, statistic: Statistic, scheme: Any, n_jobs: int | None) -> None:
    """A user's function with a generator of its own may make the same numbers again and again."""
    if statistic.is_function and is_parallel(n_jobs) and not gives_estimate(statistic, data.copy()):
        raise ValueError(
            "Your statistic draws random numbers, and each job would draw the same ones. "
            "Use n_jobs=1."
        )
    if not isinstance(scheme, OwnScheme):
        return
    rng = np.random.default_rng(0)
    before = state_of(rng)
    first, second = scheme.resamples(data, None, rng, 2)
    if state_of(rng) != before:
        return
    if is_parallel(n_jobs):
        raise ValueError(
            "Your function never uses the rng that it is given, so the jobs would repeat one "
            "another. Draw from its second argument."
        )
    if repr(first) == repr(second):
        warn_of_reseeding("The data sets are equal", stacklevel=4)
