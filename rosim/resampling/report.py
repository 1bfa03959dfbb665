"""How a result or a test shows itself: a small table with notes, and a histogram."""

import html
import textwrap
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import as_figure_label, listed, without_maths


@dataclass(repr=False)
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


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    """What a result and a test share: a statistic, and a row of draws for each of its values."""

    _statistic: Any
    _draws: np.ndarray

    @property
    def draws(self) -> Any:
        """The statistic of each data set that was drawn, if it has one. Some may be infinite."""
        return self._statistic.labelled(self._draws)

    def summary(self) -> Report:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def _position(self, name: Hashable | None) -> int:
        """Which value to show: the named one, or else the first that is not the intercept."""
        names = list(self._statistic.row_names)
        if name is None:
            return 1 if names[0] == "Intercept" and len(names) > 1 else 0
        if name not in names:
            raise ValueError(f"This result has no value {name!r}. It has {listed(names)}.")
        return names.index(name)

    def _histogram(self, i: int, title: str, noun: str, options: dict) -> Any:
        """A histogram of one value's draws. The user's `options` replace our labels."""
        from rosim import plot

        is_finite = np.isfinite(self._draws[i])
        xlabel = as_figure_label(self._statistic.row_names[i])
        if not is_finite.all():
            xlabel += f" ({np.sum(~is_finite):,} infinite draws are not shown)"
        ylabel = "Density" if options.get("density") else f"Number of {noun}"
        labels: Any = {"title": title, "xlabel": xlabel, "ylabel": ylabel}
        return plot.histogram(self._draws[i, is_finite], **labels | options)
