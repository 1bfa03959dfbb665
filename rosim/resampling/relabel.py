"""What becomes of the labels of a row or a cluster that is drawn twice.

Repeated labels upset much of pandas, and merge the copies of a cluster, so a resample gets fresh
ones. That is wrong for a function that reads the labels' values, such as years. To tell, it is
called on the data's own rows under fresh labels, where it must still give the estimate.
"""

from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data
from rosim.rows import Groups, group_by, has_labels, with_column
from rosim.schemes import Blocks
from rosim.schemes.base import OwnScheme, RowScheme, Scheme, Units
from rosim.stats.base import Statistic, Undefined
from rosim.stats.function import quietly


def settle_labels(
    data: Any, statistic: Statistic, scheme: Scheme, units: Any
) -> tuple[Data, Scheme, Any]:
    """The data, the scheme and its units, made to keep the labels that the statistic reads."""
    if isinstance(scheme, OwnScheme):
        return data, replace(scheme, keeps_labels=_reads_index(statistic, data)), units
    if not isinstance(scheme, RowScheme):  # Every row stays in its place.
        return data, scheme, units
    if not _reads_index(statistic, data):
        data = data.reset_index(drop=True) if has_labels(data) else data
    elif units.groups:
        raise ValueError(
            f"Your function reads the data's index, which loses its meaning when {units.name}s are "
            "joined. Make it a column with data.reset_index(), and read that column."
        )
    elif not has_labels(data):
        data = data.rename_axis("index")  # With a name, row numbers count as labels.
    if statistic.is_function and units.groups and not isinstance(scheme, Blocks):
        if _reads_unit_labels(statistic, data, scheme, units):
            scheme.check(units, set(units.label), set())
        units = replace(units, inner_labels=_inner_labels(statistic, data, units))
    return data, scheme, units


def _reads_index(statistic: Statistic, data: Data) -> bool:
    if not statistic.is_function or isinstance(data, np.ndarray):
        return False
    if not has_labels(data):
        backwards = data.iloc[::-1]
        renumbered = backwards.reset_index(drop=True)
        return not gives_estimate(statistic, renumbered) and gives_estimate(statistic, backwards)
    fresh = data.set_axis(np.arange(len(data)).astype(str))  # Text makes a slice of years fail.
    agrees = gives_estimate(statistic, fresh)
    if agrees and not data.index.is_unique:  # Groups of equal size can hide a difference.
        some = np.random.default_rng(0).random(len(data)) < 0.7
        agrees = _same(_value(statistic, data[some]), _value(statistic, fresh[some]))
    return not agrees and gives_estimate(statistic, data)


def _reads_unit_labels(statistic: Statistic, data: Data, scheme: Scheme, units: Units) -> bool:
    if not units.label:
        return False
    fresh = with_column(data.copy(), units.label[0], units.n - 1 - units.of_row)
    value = _value(statistic, fresh)
    if _same(value, statistic.estimate):
        return False
    # A fit that takes the units in another order may stop at other values, but not by much
    # beside what resampling does.
    resamples = scheme.resamples(data, units, np.random.default_rng(0), 5)
    moves = (abs(_value(statistic, each) - statistic.estimate) for each in resamples)
    slight = np.fmax(0.01 * reduce(np.fmax, moves), 1e-9 * abs(statistic.estimate))
    return not (abs(value - statistic.estimate) <= slight).all() and gives_estimate(statistic, data)


def _inner_labels(statistic: Statistic, data: Data, units: Units) -> dict[Any, Groups]:
    """The columns that only tell groups of rows apart, each group within one cluster."""
    found = {}
    for name, column in data.items() if isinstance(data, pd.DataFrame) else ():
        if name in units.label or column.dtype.kind == "f" or column.hasnans:
            continue
        inner = group_by(data, name)
        if 2 * len(inner) > len(data) or not inner.agree_on(units.of_row):
            continue
        if gives_estimate(statistic, with_column(data.copy(), name, -1 - inner.codes)):
            found[name] = inner
    return found


def gives_estimate(statistic: Statistic, data: Data) -> bool:
    """Given the data as they are, this is False only for a function that draws random numbers."""
    return _same(_value(statistic, data), statistic.estimate)


def _value(statistic: Statistic, data: Data) -> Any:
    with quietly(), suppress(TypeError, ValueError):  # It may return something else altogether.
        value = statistic.of(data.copy())
        if not isinstance(value, Undefined):
            return value
    return np.nan


def _same(a: Any, b: Any) -> bool:
    return bool(np.allclose(a, b, rtol=1e-9, atol=0, equal_nan=True))
