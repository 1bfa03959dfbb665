"""Repeat a random experiment, and judge an interval method against a known truth."""

import copy
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Seed, as_count, as_real, as_rng, check_function, check_size, watched
from rosim._base.progress import progress


def simulate(
    draw: "Callable[[np.random.Generator], Any]", n_sims: int = 1000, *, rng: Seed = None
) -> np.ndarray | pd.DataFrame:
    """Call `draw(rng)` `n_sims` times and collect what it returns.

    Numbers and arrays give an array with one row for each simulation. Dicts and Series give
    a DataFrame with one column for each name, but a Series that was only shuffled or sampled
    counts as an array.

    >>> simulate(lambda rng: rng.integers(1, 7, size=2).sum(), n_sims=5, rng=1)
    array([ 7, 11,  2, 11,  4])
    """
    _check_takes(draw, "draw", "rng")
    n_sims = as_count(n_sims, "n_sims")
    check_size(n_sims)
    results: list = []
    for result in progress(watched(draw, as_rng(rng), n_sims, stacklevel=4), n_sims, "simulate"):
        if not results:
            _check_first(result, n_sims)
        if result is None:
            raise ValueError(
                "Your function returned nothing. Does every branch end with a return statement?"
            )
        # A function that shuffles one array in place returns that same array, or parts of it.
        results.append(result if np.isscalar(result) else copy.deepcopy(result))
    is_named = isinstance(results[0], Mapping | pd.Series) and not _are_samples(results)
    return _stack_named(results) if is_named else _stack(results)


def _check_takes(function: Callable, name: str, *arguments: str) -> None:
    check_function(function, name, "one_trial, not one_trial(rng)")
    try:
        inspect.signature(function).bind(*arguments)
    except ValueError:  # Some built-in functions have no signature.
        pass
    except TypeError:
        raise TypeError(
            f"Your function must take {' and '.join(arguments)}, and any other argument needs a "
            f"default. Begin it like this: def my_function({', '.join(arguments)}):"
        ) from None


def _check_first(result: Any, n_sims: int) -> None:
    if isinstance(result, pd.DataFrame):
        raise TypeError(
            "Your function returned a DataFrame. Return a number, an array or a dict of numbers."
        )
    parts = result.values() if isinstance(result, Mapping) else [result]
    check_size(n_sims * sum(map(np.size, parts)))


def _are_samples(results: list) -> bool:
    """Whether these Series are drawn or shuffled values, whose labels only tell where they were.

    Counts and means by group come in any order too, but there each label names its value.
    """
    if not all(isinstance(result, pd.Series) for result in results):
        return False
    if all(result.index.is_unique and result.index.equals(results[0].index) for result in results):
        return False
    together = pd.concat(results)
    is_counts = together.name in ("count", "proportion")
    if together.index.dtype.kind == "i" and together.index.name is None and not is_counts:
        return True
    by_label = together.groupby(level=list(range(together.index.nlevels)))
    return bool((by_label.nunique(dropna=False) == 1).all())


def _stack(results: list) -> np.ndarray:
    try:
        table = np.array(results)
    except ValueError:
        raise ValueError(
            "Your function's results differ in length, so they do not make a table. "
            "Return a summary of each, such as its length or its mean."
        ) from None
    if table.dtype.kind == "U" and (table != np.array(results, object)).any():
        return np.array(results, object)  # Numbers beside text would have become text.
    return table


def _stack_named(results: list) -> pd.DataFrame:
    names = set(results[0].keys())
    if not all(hasattr(result, "keys") and set(result.keys()) == names for result in results):
        raise ValueError(
            f"Your function must return the same names every time: {list(results[0].keys())}. "
            "For counts, add .reindex(names, fill_value=0). For plain values, add .to_numpy()."
        )
    return pd.DataFrame([dict(result.items()) for result in results])


@dataclass(frozen=True, eq=False, repr=False)
class Coverage:
    """How often an interval held the truth. Made by `coverage`."""

    intervals: pd.DataFrame
    """One row for each simulation, with columns `low` and `high`."""
    truth: float
    """The value that the intervals should hold."""

    @property
    def rate(self) -> float:
        """The share of intervals that hold the truth, limits included. One of NaNs does not."""
        low, high = self.intervals["low"], self.intervals["high"]
        return float(((low <= self.truth) & (self.truth <= high)).mean())

    @property
    def se(self) -> float:
        """The Monte Carlo standard error of `rate`."""
        return math.sqrt(self.rate * (1 - self.rate) / len(self.intervals))

    @property
    def too_low(self) -> float:
        """The share of intervals that lie wholly below the truth."""
        return float((self.intervals["high"] < self.truth).mean())

    @property
    def too_high(self) -> float:
        """The share of intervals that lie wholly above the truth."""
        return float((self.intervals["low"] > self.truth).mean())

    def plot(self, n_shown: int = 100, **options: Any) -> Any:
        """Draw the first intervals against the truth. See `rosim.plot.intervals`."""
        from rosim import plot

        shown = self.intervals.head(as_count(n_shown, "n_shown"))
        return plot.intervals(shown["low"], shown["high"], self.truth, **options)

    def __repr__(self) -> str:
        return (
            f"{self.rate:.1%} of {len(self.intervals):,} intervals cover the truth "
            f"(± {self.se:.1%}); {self.too_low:.1%} are too low, {self.too_high:.1%} too high"
        )


def coverage(
    make_data: "Callable[[np.random.Generator], Any]",
    make_interval: "Callable[[Any, np.random.Generator], Any]",
    truth: float,
    n_sims: int = 1000,
    *,
    rng: Seed = None,
) -> Coverage:
    """Simulate many data sets, and count how often a method's interval holds the truth.

    `make_data(rng)` returns one data set, and `make_interval(data, rng)` returns `(low, high)`.
    The two draw from separate generators, so with one seed every method meets the same data.

    >>> found = coverage(lambda rng: rng.normal(), lambda x, rng: (x - 2, x + 2), truth=0, rng=1)
    >>> abs(found.rate - 0.9545) < 3 * found.se
    True
    """
    _check_takes(make_data, "make_data", "rng")
    _check_takes(make_interval, "make_interval", "data", "rng")
    truth, n_sims = as_real(truth, "truth"), as_count(n_sims, "n_sims")
    check_size(2 * n_sims)
    data_rng, method_rng = map(as_rng, as_rng(rng).integers(2**63, size=2))
    limits = []
    for data in progress(watched(make_data, data_rng, n_sims, stacklevel=4), n_sims, "coverage"):
        limits.append(_as_limits(make_interval(data, method_rng)))
    return Coverage(pd.DataFrame(limits, columns=["low", "high"]), truth)


def _as_limits(interval: Any) -> tuple[float, float]:
    try:
        low, high = np.asarray(interval, dtype=float).ravel()
    except (TypeError, ValueError):
        raise ValueError(
            "make_interval must return two numbers, (low, high), such as result.interval(). "
            "From a table of intervals pick one row: result.interval().loc['x']."
        ) from None
    if not (low <= high or np.isnan([low, high]).all()):
        raise ValueError(f"make_interval returned ({low}, {high}), which is not (low, high).")
    return low, high
