"""What becomes of the labels of a row or a cluster that is drawn twice.

Repeated labels upset much of pandas, and merge the copies of a cluster, so a resample gets fresh
ones. That is wrong for a function that reads the labels' values, such as years. To tell, it is
called on the data's own rows under fresh labels, where it must still give the estimate.
"""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Data, as_codes, has_labels, with_column
from rosim.batches import Design, Groups
from rosim.stats.base import Statistic, Undefined
from rosim.stats.function import quietly


def settle_labels(data: Any, function: Statistic, design: Design) -> Data:
    """The data, with an index only if the function reads it. The design learns what to renumber."""
    if design.changed:  # Every row stays in its place.
        return data
    if design.label is not None:
        _check_unit_labels(function, data, design)
    if isinstance(data, np.ndarray):
        return data
    if not _reads_index(function, data):
        data = data.reset_index(drop=True)
    elif design.units:
        raise ValueError(
            f"Your function reads the data's index, which loses its meaning when {design.unit}s "
            "are joined. Make it a column with data.reset_index(), and read that column."
        )
    elif not has_labels(data):
        data = data.rename_axis("index")  # With a name, row numbers count as labels.
    if design.unit == "cluster" and isinstance(data, pd.DataFrame):
        _find_inner_labels(function, data, design)
    return data


def _reads_index(function: Statistic, data: Any) -> bool:
    if not has_labels(data):
        backwards = data.iloc[::-1]
        renumbered = backwards.reset_index(drop=True)
        return not gives_estimate(function, renumbered) and gives_estimate(function, backwards)
    fresh = data.set_axis(np.arange(len(data)).astype(str))  # Text makes a slice of years fail.
    agrees = gives_estimate(function, fresh)
    if agrees and not data.index.is_unique:  # Groups of equal size can hide a difference.
        some = np.random.default_rng(0).random(len(data)) < 0.7
        agrees = _same(_value(function, data[some]), _value(function, fresh[some]))
    return not agrees and gives_estimate(function, data)


def _check_unit_labels(function: Statistic, data: Data, design: Design) -> None:
    fresh = with_column(data.copy(), design.label, design.n_units - 1 - design.unit_of_row)
    if gives_estimate(function, fresh) or not gives_estimate(function, data):
        return
    # A fit that takes the units in another order may stop at other values, but by under a
    # hundredth of what resampling does.
    resamples = design.draw(np.random.default_rng(0), 5).data_sets(data)
    moves = [abs(_value(function, each) - function.estimate) for each in resamples]
    slight = np.fmax(0.01 * np.fmax.reduce(moves), 1e-9 * abs(function.estimate))
    if not (abs(_value(function, fresh) - function.estimate) <= slight).all():
        raise ValueError(
            f"Your function reads the values of {design.label!r}, which labels the clusters. Each "
            "resample has others, so a particular label means nothing there. If the label is also "
            "a measurement, such as a year, copy it to a new column for your function to read."
        )


def _find_inner_labels(function: Statistic, data: pd.DataFrame, design: Design) -> None:
    """Find the columns that only tell groups of rows apart, each group within one cluster."""
    for name, column in data.items():
        if name == design.label or column.hasnans:
            continue
        inner = Groups(as_codes(column))
        if 2 * inner.n > len(data) or not inner.agree_on(design.unit_of_row):
            continue
        if gives_estimate(function, with_column(data.copy(), name, -1 - inner.codes)):
            design.renumbered[name] = inner.codes


def gives_estimate(function: Statistic, data: Data) -> bool:
    """Given the data as they are, this is False only for a function that draws random numbers."""
    return _same(_value(function, data), function.estimate)


def _value(function: Statistic, data: Data) -> Any:
    with quietly(), suppress(TypeError, ValueError):  # It may return something else altogether.
        value = function.value(data.copy())
        if not isinstance(value, Undefined):
            return value
    return np.nan


def _same(a: Any, b: Any) -> bool:
    return np.allclose(a, b, rtol=1e-9, atol=0, equal_nan=True)
