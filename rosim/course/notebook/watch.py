"""A simulation in slow motion: the data, one draw, and its statistic landing on a pile."""

from collections.abc import Callable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rosim import plot
from rosim._base.columns import as_numbers
from rosim._base.digits import short
from rosim._base.inputs import Seed, as_rng, check_function
from rosim.course.notebook.sliders import slider

STEPS = [1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000]
MOST_DOTS = 100


def watch(
    data: Any,
    draw: Callable[[np.random.Generator], Any],
    statistic: Callable[[Any], float],
    *,
    names: tuple[str, str, str] = ("Data", "Draw", "Statistic"),
    xlabel: str = "",
    mark: float | None = None,
    alt: str = "",
    rng: Seed = None,
) -> None:
    """Step through 1,000 rounds of `statistic(draw(rng))`, with a slider that can play itself.

    `data` and each draw are a list of values, or a dict of them with an entry for each group.
    With `data=None` only the draws are shown. `names` are for the data, a draw and its statistic.
    `mark` is a value to show on the pile, such as the truth or what was observed.
    """
    check_function(draw, "draw", "watch(sample, resample, np.mean)")
    check_function(statistic, "statistic", "watch(sample, resample, np.mean)")
    rng = as_rng(rng)
    shown, found = {}, []
    for step in range(1, STEPS[-1] + 1):
        drawn = draw(rng)
        found.append(statistic(drawn))
        if step in STEPS:
            shown[step] = _table(drawn)
    pile = as_numbers(found)
    every = np.unique(pd.concat(shown)["value"].dropna())

    def picture(step: int = 1) -> None:
        figure = plt.figure(layout="constrained")  # Also without `setup`, or the labels collide.
        axes: Any = figure.subplot_mosaic("BC" if data is None else "AC;BC")
        upper, lower, right = map(axes.get, "ABC")
        # Unseen, this gives every value or name the same place in every draw.
        lower.plot(every, np.zeros(len(every)), linestyle="none")
        drawn = shown[step].assign(color=plot.BLUE)
        if upper:
            original, drawn = _coloured(_table(data), shown[step])
            upper.sharex(lower)
            upper.set_title(names[0], y=1)  # Left to find a title's height, Matplotlib is slow.
            upper.tick_params(labelbottom=False)
            _dots(upper, original)
        _dots(lower, drawn)
        lower.set_title(f"{names[1]} {step:,}", y=1)
        lower.set_xlabel(xlabel)
        _pile(right, pile, step, names[2])
        if mark is not None:
            plot.mark(mark, ax=right)

    slider(picture, step=STEPS, alt=alt)


def _table(values: Any) -> pd.DataFrame:
    groups = values if isinstance(values, Mapping) else {"": values}
    if any(np.ndim(members) != 1 or len(members) == 0 for members in groups.values()):
        raise ValueError("The data and each draw must be a list of values, or a dict of lists.")
    rows = [(name, value) for name, members in groups.items() for value in members]
    table = pd.DataFrame(rows, columns=["group", "value"])
    return table.astype(str) if table["value"].dtype == bool else table


def _coloured(data: pd.DataFrame, drawn: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A value keeps the colour of its group. One left out is grey, and a repeat is red."""
    data["color"] = [f"C{code}" for code in pd.factorize(data["group"])[0]]
    # Equal values cannot be told apart, so they are paired off in a mixed order.
    data["copy"] = data.sample(frac=1, random_state=0).groupby("value").cumcount()
    drawn = drawn.assign(copy=drawn.groupby("value").cumcount())
    source = drawn.merge(data.reset_index(), "left", ["value", "copy"])
    is_known = drawn["value"].isin(data["value"])
    drawn["color"] = source["color"].fillna(is_known.map({True: plot.RED, False: plot.BLUE}))
    if is_known.all():
        data.loc[~data.index.isin(source["index"]), "color"] = "#0003"
    return data, drawn


def _dots(ax: Axes, table: pd.DataFrame) -> None:
    """A row of stacked dots for each group. A large group gets bars."""
    groups = table.groupby("group", sort=False)
    for row, (_, group) in enumerate(groups):
        values = group["value"]
        if not pd.api.types.is_numeric_dtype(values):
            counts = values.value_counts().sort_index()
            bars = ax.bar(counts.index, 0.85 * counts / len(values), bottom=-row, alpha=0.7)
            ax.bar_label(bars, counts)
        elif len(values) > MOST_DOTS:
            heights, edges = np.histogram(values, 30)
            ax.stairs(0.8 * heights / heights.max() - row, edges, baseline=-row, fill=True)
        else:
            places = pd.cut(values, 40) if len(values) > 20 else values
            stack = group.groupby(places, observed=True).cumcount()
            height = 0.8 * stack / max(4, stack.max()) - row
            ax.scatter(values, height, s=np.clip(900 / len(table), 20, 90), c=group["color"], lw=0)
    ax.set_yticks(-np.arange(len(groups)), table["group"].unique())
    ax.set_ylim(1 - len(groups) - (0.12 if ax.collections else 0), 1)  # Dots need room below.
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)


def _pile(ax: Axes, pile: np.ndarray, step: int, name: str) -> None:
    """The bins and the axis are those of the finished pile, so they hold still as it grows."""
    bars: Any = plot.histogram(pile, ax=ax, xlabel=name, ylabel="Count").patches[0]
    counts, edges = np.histogram(pile[:step], bars.get_data().edges)
    bars.set_data(counts)
    latest = np.histogram(pile[step - 1], edges)[0].argmax()
    top = 1.15 * max(8, counts.max())
    width, middle = edges[1] - edges[0], edges[latest : latest + 2].mean()
    ax.bar(middle, 1, width, bottom=counts[latest] - 1, color=plot.BLACK)
    ax.plot(middle, counts[latest] + 0.06 * top, "v", color=plot.BLACK, markersize=9)
    # Counts are padded with spaces as wide as a digit, so that the panels hold still too.
    ax.yaxis.set_major_formatter("{x:\N{FIGURE SPACE}>3.0f}")
    ax.set_ylim(0, top)
    ax.set_title(f"This one gives {short(pile[step - 1])}", y=1)
