"""The course's figures. Each function takes `ax=` and returns the Axes.

Other keywords, such as `title=`, `xlabel=` and `xlim=`, go to `Axes.set`.
"""

import math
from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from rosim._base import Array, as_count, as_numbers, as_real

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
GREY, BLACK = "#888888", "#222222"

STYLE: dict[Any, Any] = {
    "figure.figsize": (8, 3.2),
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "font.size": 12,
    "axes.titlesize": 13,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, GREY]),
    "figure.titlesize": 14,
    "legend.fontsize": 11,
    "legend.frameon": False,
    "lines.linewidth": 2,
}
"""The course's Matplotlib settings. `rosim.setup()` applies them in a notebook."""


def histogram(
    draws: ArrayLike,
    *,
    bins: Any = None,
    density: bool = False,
    outline: bool = False,
    label: str | None = None,
    color: str | None = None,
    linestyle: str = "-",
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """A histogram of draws. Whole numbers get bins centred on whole numbers.

    `bins` is a number of bins or their edges. `density=True` makes the total area 1, to compare
    with a curve or with another number of draws; draws outside the bins still count in that
    total. `outline=True` draws a line and no fill, to lie over another histogram.

    >>> histogram([1, 2, 2, 3], title="Four draws").get_ylabel()
    'Number of simulations'
    """
    z = as_numbers(draws)
    whole = bool((z == np.round(z)).all())
    counts, edges = np.histogram(z, _bin_edges(z, whole) if bins is None else bins)
    heights = counts / (len(z) * np.diff(edges)) if density else counts
    ax = ax or plt.gca()
    if outline:
        ax.stairs(heights, edges, color=color or BLACK, lw=2, linestyle=linestyle, label=label)
    else:
        ax.stairs(heights, edges, color=color or BLUE, fill=True, alpha=0.55, label=label)
    if whole:
        ax.xaxis.set_major_locator(_whole_ticks())
    if not density:
        ax.yaxis.set_major_locator(_whole_ticks())
    if not ax.get_ylabel():
        ax.set_ylabel("Density" if density else "Number of simulations")
    return _finish(ax, label, settings)


def mark(
    value: float,
    label: str | None = None,
    *,
    color: str = BLACK,
    linestyle: str = "--",
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """A vertical line at one value. The course draws a truth dashed and an estimate solid."""
    ax = ax or plt.gca()
    ax.axvline(as_real(value, "value"), color=color, linestyle=linestyle, label=label)
    return _finish(ax, label, settings)


def span(
    limits: ArrayLike, label: str | None = None, *, ax: Axes | None = None, **settings: Any
) -> Axes:
    """Shade the interval `(low, high)` behind whatever is drawn, with dotted edges."""
    low, high = as_numbers(limits)
    ax = ax or plt.gca()
    ax.axvspan(low, high, fc=(ORANGE, 0.18), ec=RED, ls=":", lw=1.5, zorder=0, label=label)
    return _finish(ax, label, settings)


def intervals(
    low: ArrayLike, high: ArrayLike, truth: float, *, ax: Axes | None = None, **settings: Any
) -> Axes:
    """Intervals side by side against the truth. Those that miss it are thick and crossed.

    >>> intervals([0, 2], [2, 3], truth=1).get_title(loc="left")
    '1 of 2 intervals cover the truth'
    """
    low, high, truth = np.asarray(low, float), np.asarray(high, float), as_real(truth, "truth")
    ax = ax or plt.gca()
    n_cover = _against(truth, np.arange(1, len(low) + 1), low, high, ax)
    ax.xaxis.set_major_locator(_whole_ticks())
    ax.set(xlabel="Simulated data set", ylabel="Interval")
    title = f"{n_cover:,} of {len(low):,} intervals cover the truth"
    return _finish(ax, None, {"title": title} | settings)


def coverages(
    results: Mapping[str, Any], n_shown: int = 40, *, ax: Axes | None = None, **settings: Any
) -> Axes:
    """Compare methods: the first intervals of each, over its name and its coverage.

    `results` maps each method's name to what `rosim.coverage` returned for it.

    >>> from rosim import coverage
    >>> found = coverage(lambda rng: rng.random(), lambda x, rng: (x - 1, x + 1), 0.5, 10, rng=1)
    >>> coverages({"wide": found}).get_xticklabels()[0].get_text().splitlines()
    ['wide', '100% cover']
    """
    n_shown, ax = as_count(n_shown, "n_shown"), ax or plt.gca()
    starts = 1.2 * n_shown * np.arange(len(results))
    for start, result in zip(starts, results.values(), strict=True):
        low, high = result.intervals.head(n_shown).to_numpy().T
        _against(result.truth, start + np.arange(len(low)), low, high, ax)
    labels = [f"{name}\n{result.rate:.0%} cover" for name, result in results.items()]
    ax.set_xticks(starts + (n_shown - 1) / 2, labels)
    ax.tick_params(axis="x", length=0)
    n_sims = min(len(result.intervals) for result in results.values())
    title = f"Coverage in {n_sims:,} data sets; the first {min(n_shown, n_sims)} are drawn"
    return _finish(ax, None, {"title": title, "ylabel": "Interval"} | settings)


def _against(truth: float, place: Array, low: Array, high: Array, ax: Axes) -> int:
    """Draw intervals against the truth, and count those that cover it."""
    miss = ~((low <= truth) & (truth <= high))
    ax.vlines(place[~miss], low[~miss], high[~miss], color=BLUE, lw=1.3, alpha=0.8)
    ax.vlines(place[miss], low[miss], high[miss], color=RED, lw=2.2)
    (crosses,) = ax.plot(place[miss], (low + high)[miss] / 2, "x", color=RED, mew=2)
    line = ax.axhline(truth, color=BLACK, linestyle="--", lw=1.5)
    ax.margins(x=0.01, y=0.2)
    labels = ["misses", "truth"]
    ax.legend([crosses, line], labels, loc="upper right", ncols=2, borderaxespad=0, borderpad=0)
    return int((~miss).sum())


def _bin_edges(z: Array, whole: bool) -> Array:
    """Freedman and Diaconis's bin width, held to between 10 and 80 bins."""
    z = np.sort(z)
    low, lower, upper, high = np.quantile(z, [0, 0.25, 0.75, 1])
    extent = high - low
    if extent <= 1e-13 * abs(low):
        return low + np.array([-0.5, 0.5]) * max(1, abs(low) * 1e-9)
    width = np.clip(2 * (upper - lower) / len(z) ** (1 / 3), extent / 80, extent / 10)
    # Counts and shares lie on a grid. Unless each bin holds equally many of its points, the
    # histogram shows teeth that are not there.
    gaps = np.diff(z)
    step = 1 if whole else gaps[gaps > 1e-9 * extent].min(initial=extent)
    if np.abs(gaps / step - np.round(gaps / step)).max() > 1e-6:
        return np.linspace(low, high, round(extent / width) + 1)
    width = step if extent <= 80 * step else step * math.ceil(width / step)
    return low - step / 2 + width * np.arange((extent + step / 2) // width + 2)


def _whole_ticks() -> MaxNLocator:
    return MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def _finish(ax: Axes, label: str | None, settings: dict[str, Any]) -> Axes:
    if title := settings.pop("title", None):
        ax.set_title(title, loc="left")
    ax.set(**settings)
    if label:
        ax.legend()
    return ax
