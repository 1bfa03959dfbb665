"""Dense augmentation: many copies of a small sample, each moved by a bootstrap shift.

The method is from "Bootstrapping a Dense Probability Distribution" (NTTP, Medium, 2024).
"""

import html
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import (
    Array,
    Data,
    Rng,
    Seed,
    as_count,
    as_data,
    as_figure_label,
    as_numbers,
    as_rng,
    check_size,
    get_column,
    plural,
    without_maths,
)
from rosim._base.progress import progress

DRAWS_PER_OBSERVATION = 3
"""The default `boot_per_sample` is this many times the size of the sample."""
MAX_BOOT_PER_SAMPLE = 10**12
"""Beyond this, NumPy's random counts lose accuracy. The shifts are a millionth of the sd here."""
BATCH = 2**16  # Numbers in a temporary array, which stays in the processor's cache.


@dataclass(frozen=True, eq=False, repr=False)
class Dense:
    """Synthetic points, and the real sample that they rest on. Made by `densify`."""

    values: Data
    """The synthetic points, trial by trial, with the sample's type and names."""
    raw: Data
    """A copy of the real sample."""
    boot_per_sample: int
    """The number of values that each trial drew to find its shift."""

    def summary(self) -> pd.DataFrame:
        """The centre, spread and shape of the raw sample and of the dense one, a row for each.

        The sd has divisor n - 1. Skewness and excess kurtosis are the averages of z**3 and
        z**4 - 3, where z is standardised with divisor n. They are NaN if there is no spread.
        """
        raw, dense = _columns(self.raw), _columns(self.values)
        tables = {
            name: pd.DataFrame([_describe(raw[name]), _describe(dense[name])], ["raw", "dense"])
            for name in raw
        }
        return pd.concat(tables) if self.raw.ndim == 2 else tables[None]

    def plot(self, column: Hashable | None = None, **options: Any) -> Any:
        """A histogram of one column's synthetic points, with the real values marked beneath.

        Other keywords, such as `ax=`, `bins=` and `title=`, go to `rosim.plot.histogram`.
        """
        from rosim import plot

        raw, dense = get_column(self.raw, column), get_column(self.values, column)
        name = getattr(raw, "name", None)
        defaults: dict[str, Any] = {
            "density": True,
            "label": f"{len(dense):,} synthetic points",
            "title": f"Dense sample with b = {self.boot_per_sample:,}",
            "xlabel": "Value" if name is None else as_figure_label(name),
        }
        ax = plot.histogram(dense, **defaults | options)
        places = np.unique(raw)
        places = places[:: 1 + len(places) // 5000]  # More marks would only overlap.
        label = f"{len(raw):,} real values"
        ax.plot(places, np.zeros(len(places)), "|", color=plot.BLACK, ms=14, mew=2, label=label)
        ax.legend()
        return ax

    def _lines(self) -> list[str]:
        n = len(self.raw)
        lines = [
            f"{len(self.values):,} synthetic points from {n:,} real observations "
            f"({plural(len(self.values) // n, 'trial')}, "
            f"boot_per_sample={self.boot_per_sample}).",
            f"For a standard error or an interval, use the {n:,} real observations.",
        ]
        for name, x in _columns(self.raw).items():
            if x.min() == x.max():
                where = "" if name is None else f" of {name!r}"
                lines.append(f"All the real values{where} are equal, so every shift is 0.")
        return lines

    def __repr__(self) -> str:
        return "\n".join([*self._lines(), self.summary().to_string()])

    def _repr_html_(self) -> str:
        text = "<br>".join(map(html.escape, self._lines()))
        return without_maths(f"<p>{text}</p>{self.summary().to_html(border=0)}")


def densify(
    sample: Any,
    n_sims: int = 1000,
    *,
    boot_per_sample: int | None = None,
    levels: Any = None,
    rng: Seed = None,
) -> Dense:
    """Turn a sparse sample of n values into a dense one of `n_sims` times n synthetic points.

    Each trial draws `boot_per_sample` values with replacement (by default 3n), subtracts the
    sample's mean from their mean, and outputs the whole sample moved by that shift. A smaller
    `boot_per_sample` gives a wider, smoother result. With several columns, whole rows are drawn.

    `levels` lists the only values allowed, and each point goes to the nearest. A coin toss
    settles a point that is halfway. For a table, give one list for every column, or a dict
    such as `{"stars": [1, 2, 3, 4, 5]}` for some.

    The points hold no more evidence than the sample did: never count them as observations.

    >>> dense = densify([1, 5, 3, 6, 2, 1, 7, 6, 5, 3, 10], rng=1)
    >>> len(dense.values), len(dense.raw), dense.boot_per_sample
    (11000, 11, 33)
    >>> np.unique(densify([1, 2, 2, 5], boot_per_sample=2, levels=range(1, 6), rng=1).values)
    array([1., 2., 3., 4., 5.])
    """
    data = as_data(sample)
    columns = _columns(data)
    table = np.array(list(columns.values()))  # One row for each column of the sample.
    n_columns, n = table.shape
    n_sims = as_count(n_sims, "n_sims")
    b = as_b(boot_per_sample, n)
    rng = as_rng(rng)
    check_size(n_sims * table.size)
    allowed = _levels_by_column(levels, data, list(columns))
    for j, choices in allowed.items():
        _check_within(table[j], choices)

    shifts = _shifts(table, b, n_sims, rng)
    points = table[:, None, :] + shifts[:, :, None]  # Column, trial, observation.
    for j, choices in allowed.items():
        _snap(points[j], choices, rng)
    return Dense(_like(data, points.reshape(n_columns, -1)), _like(data, table), b)


def as_sample(column: Any) -> Array:
    """One column of at least two finite numbers."""
    x = as_numbers(column)
    if len(x) < 2:
        raise ValueError(
            "There is only one observation, so every shift would be 0. "
            "Dense augmentation needs at least two."
        )
    return x


def as_b(boot_per_sample: Any, n: int) -> int:
    """`boot_per_sample` for a sample of `n` observations, checked or by default."""
    if boot_per_sample is None:
        return DRAWS_PER_OBSERVATION * n
    return as_count(boot_per_sample, "boot_per_sample", maximum=MAX_BOOT_PER_SAMPLE)


def _columns(data: Data) -> dict[Hashable, Array]:
    """Each column's numbers by its name. A single column has the name None."""
    if data.ndim != 2:
        return {None: as_sample(data)}
    if data.shape[1] == 0:
        raise ValueError("There are no columns: the data are empty.")
    table = pd.DataFrame(data, copy=False)
    return {name: as_sample(get_column(table, name)) for name in table.columns}


def _like(data: Data, table: Array) -> Data:
    """The rows of `table` as columns, with the type and names of `data`."""
    if isinstance(data, pd.DataFrame):
        return pd.DataFrame(table.T, columns=data.columns, copy=False)
    if isinstance(data, pd.Series):
        return pd.Series(table[0], name=data.name, copy=False)
    return table.T if data.ndim == 2 else table[0]


def _shifts(table: Array, b: int, n_sims: int, rng: Rng) -> Array:
    """For each column and trial, the mean of `b` drawn rows minus the mean of them all."""
    centred = table - table[:, :1]  # First, so that huge values keep the digits of their spread.
    centred -= centred.mean(axis=1, keepdims=True)
    n = table.shape[1]
    by_counts = b > max(10 * n, 100)
    size = max(1, BATCH // (n if by_counts else b))
    shifts = []
    for start in progress(range(0, n_sims, size), n_sims, "densify", size):
        k = min(size, n_sims - start)
        if by_counts:  # It is quicker, and takes less memory, to draw how often each row comes up.
            shifts.append(centred @ rng.multinomial(b, np.full(n, 1 / n), k).T / b)
        else:
            shifts.append(centred.take(rng.integers(n, size=(k, b)), axis=1).mean(axis=2))
    return np.hstack(shifts)


def _levels_by_column(levels: Any, data: Data, names: list[Hashable]) -> dict[int, Array]:
    """The sorted levels of each column that has some, by the column's position."""
    if levels is None:
        return {}
    if not isinstance(levels, Mapping):
        return dict.fromkeys(range(len(names)), _as_levels(levels))
    for name in levels:
        get_column(data, name)  # Raises an error that names the nearest column.
    if len(names) == 1:
        names = list(levels)
    return {i: _as_levels(levels[name]) for i, name in enumerate(names) if name in levels}


def _as_levels(levels: Any) -> Array:
    try:
        choices = np.unique(as_numbers(list(levels)))
    except (TypeError, ValueError):
        choices = np.empty(0)
    if len(choices) < 2:
        raise ValueError(
            "levels must list the values allowed, as two or more different finite numbers, "
            f"such as levels=[1, 2, 3, 4, 5]. You gave {levels!r:.80}."
        )
    return choices


def _check_within(x: Array, levels: Array) -> None:
    """A real value beyond the levels would be pulled in by every trial, and the mean with it."""
    low, high = levels[[0, -1]] + (levels[[0, -1]] - levels[[1, -2]]) / 2
    if x.min() < low or x.max() > high:
        raise ValueError(
            f"The sample holds {x.min() if x.min() < low else x.max():g}, which lies beyond the "
            f"levels ({levels[0]:g} to {levels[-1]:g}). Correct that value, or add levels up to it."
        )


def _snap(points: Array, levels: Array, rng: Rng) -> None:
    """Move each point to its nearest level, in place. `points` has a row for each trial."""
    gaps = np.diff(levels)
    halfway = levels[:-1] + gaps / 2
    # Points often land exactly halfway, and always rounding them one way would move the mean.
    nudge = max(1e-9 * gaps.min(), 4 * np.spacing(np.abs(levels).max()))
    points += nudge * rng.choice([-1, 1], size=(len(points), 1))
    for some in np.array_split(points, 1 + points.size // BATCH):
        some[:] = levels[np.searchsorted(halfway, some)]


def _describe(x: Array) -> dict[str, float]:
    low, fifth, median, ninety_fifth, high = np.quantile(x, [0, 0.05, 0.5, 0.95, 1])
    gaps = x - median
    with np.errstate(invalid="ignore"):
        z = (gaps - gaps.mean()) / gaps.std()
    return {
        "mean": median + gaps.mean(),
        "median": median,
        "sd": gaps.std(ddof=1),
        "skewness": np.mean(z * z * z),
        "excess kurtosis": np.mean((z * z) ** 2) - 3,
        "min": low,
        "max": high,
        "5%": fifth,
        "95%": ninety_fifth,
    }
