"""Summaries of a set of draws."""

import math
import warnings
from collections.abc import Callable, Mapping
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rosim._base import RosimWarning, as_data, as_level, as_numbers, in_step

MAD_TO_SD = 1 / NormalDist().inv_cdf(0.75)  # 1.4826: half of a normal is within 0.6745 sd
DRAWS_PER_TAIL = 5


class Interval(NamedTuple):
    """Two limits. Unpack them with `low, high = interval`."""

    low: float
    high: float

    def __repr__(self) -> str:
        low, high = map(float, in_step(self, self.high - self.low))
        return f"Interval(low={low:.15g}, high={high:.15g})"


def mad(draws: ArrayLike) -> float:
    """Median absolute deviation from the median.

    >>> mad([1, 2, 3, 4, 100])
    1.0
    """
    z = as_numbers(draws)
    return float(np.median(np.abs(z - np.median(z))))


def mad_sd(draws: ArrayLike) -> float:
    """The MAD times 1.4826, which makes it equal the sd for a normal distribution.

    >>> round(mad_sd([1, 2, 3, 4, 100]), 4)
    1.4826
    """
    return MAD_TO_SD * mad(draws)


def interval(draws: ArrayLike, level: float = 0.95) -> Interval:
    """The central interval that holds the share `level` of the draws.

    Warns if fewer than five draws fall beyond each limit.

    >>> interval(range(1001), level=0.5)
    Interval(low=250, high=750)
    """
    z, level = as_numbers(draws), as_level(level)
    if problem := too_few_draws(len(z), level):
        warnings.warn(problem, RosimWarning, stacklevel=2)
    return Interval(*np.quantile(z, [(1 - level) / 2, (1 + level) / 2]).tolist())


def summarize(draws: Any) -> pd.DataFrame:
    """A table with one row for each quantity: its centre, its spread and four quantiles.

    `draws` is one set of draws, or a DataFrame, dict or 2-D array with a column for each
    quantity. The sd has divisor n - 1.

    >>> summarize([1, 2, 3, 4, 100]).round(1)
           mean    sd  median  mad_sd  2.5%  25%  75%  97.5%
    draws  22.0  43.6     3.0     1.5   1.1  2.0  4.0   90.4
    """
    if not isinstance(draws, Mapping):
        data = as_data(draws)
        one = data.ndim == 1
        draws = {getattr(data, "name", None) or "draws": data} if one else pd.DataFrame(data)
    rows = []
    for name, values in draws.items():
        z = as_numbers(pd.Series(values, name=name))
        if len(z) < 2:
            raise ValueError("One draw has no spread to summarize. Simulate many, such as 1,000.")
        median, *limits = np.quantile(z, [0.5, 0.025, 0.25, 0.75, 0.975])
        rows.append([z.mean(), (z - median).std(ddof=1), median, mad_sd(z), *limits])
    columns = ["mean", "sd", "median", "mad_sd", "2.5%", "25%", "75%", "97.5%"]
    return pd.DataFrame(rows, index=list(draws), columns=columns)


def interpolate(ranked: Callable[[Any, Any], Any], n: Any, share: Any) -> Any:
    """A quantile of n values lies between two neighbours. `ranked(0, 1)` gives the two smallest."""
    place = np.multiply(share, n - 1)
    rank = place.astype(np.intp)
    fraction = place - rank
    below, above = ranked(rank, rank + (fraction > 0))
    return np.where(np.isinf(below), below, below + fraction * (above - below))


def too_few_draws(n_draws: int, level: float) -> str | None:
    """Say how many draws an interval needs, if there are not that many."""
    needed = math.ceil(round(2 * DRAWS_PER_TAIL / (1 - level), 6))
    if n_draws >= needed:
        return None
    return (
        f"Too few draws: the limits of a {100 * level:g}% interval need at least {needed:,}, and "
        f"there are {n_draws:,}. Raise n_sims; {10 * needed:,} or more gives steady limits."
    )
