"""How a result shows itself: its values' names, a small table with notes, and a histogram."""

import html
import textwrap
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rosim._base.columns import listed
from rosim._base.escape import as_figure_label, without_maths

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def position(name: Hashable | None, names: pd.Index) -> int:
    """Which value to show: the named one, or else the first that is not the intercept."""
    if name is None:
        return 1 if names[0] == "Intercept" and len(names) > 1 else 0
    if name not in names:
        raise ValueError(f"This result has no value {name!r}. It has {listed(names)}.")
    return list(names).index(name)


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    table: pd.DataFrame
    caption: str
    notes: list[str]
    meaning: str = ""

    def __repr__(self) -> str:
        lines = [self.meaning, *(f"Note: {note}" for note in self.notes)]
        lines = [textwrap.fill(line, 96, subsequent_indent="  ") for line in lines if line]
        return "\n".join([self.table.to_string(), self.caption, *lines])

    def _repr_html_(self) -> str:
        parts = [self.table.to_html(border=0), f"<p><small>{html.escape(self.caption)}</small></p>"]
        if self.meaning:
            parts.append(f"<p>{html.escape(self.meaning)}</p>")
        parts += [f"<p><b>Note:</b> {html.escape(note)}</p>" for note in self.notes]
        return without_maths("".join(parts))


def histogram(draws: np.ndarray, title: str, name: Any, noun: str, options: dict) -> "Axes":
    """A histogram of one value's draws. The user's `options` replace our labels."""
    from rosim import plot

    ylabel = "Density" if options.get("density") else f"Number of {noun}"
    labels: dict[str, Any] = {"title": title, "xlabel": as_figure_label(name), "ylabel": ylabel}
    is_finite = np.isfinite(draws)
    if not is_finite.all():
        labels["xlabel"] += f" ({np.sum(~is_finite):,} infinite draws are not shown)"
    return plot.histogram(draws[is_finite], **labels | options)
