"""How a result shows itself: a small table, a caption, and notes."""

import html
import textwrap
from dataclasses import dataclass

import pandas as pd

from rosim.columns import listed
from rosim.literal import literal_html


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
        parts += [f"<p>{html.escape(self.meaning)}</p>"] * bool(self.meaning)
        parts += [f"<p><b>Note:</b> {html.escape(note)}</p>" for note in self.notes]
        return literal_html("".join(parts))


def position(names: list, name: object) -> int:
    """Which of several values to plot: the named one, or the first that is not the intercept."""
    if name is None:
        return int(names[0] == "Intercept" and len(names) > 1)
    if name not in names:
        raise ValueError(f"This result has no value {name!r}. It has {listed(names)}.")
    return names.index(name)
