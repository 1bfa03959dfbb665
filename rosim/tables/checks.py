"""The checks that every table gets: of summary rows, spellings, gaps and stray quotation marks."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rosim._base.columns import listed, plural
from rosim.tables.header import folded
from rosim.tables.totals import summary_rows


def usable_rows(
    cells: pd.DataFrame,
    numbers: list,
    labels: list,
    drop_missing: bool,
    find_totals: bool,
    may_drop: bool = False,
) -> tuple[pd.DataFrame, dict[str, Sequence]]:
    """The rows that pass, and those left out, by reason."""
    used = numbers + labels
    table = cells[used + [name for name in cells if name not in used]]
    gaps = table[table[used].isna().any(axis=1)].isna()
    if (first := cells.iloc[:, 0]).dtype.kind == "O":  # A line of spaces is an empty row too.
        gaps[first.name] |= first.loc[gaps.index].astype(str).str.isspace()
    empty = gaps.index[gaps.all(axis=1)]
    lacks_numbers = gaps.index[gaps[table.select_dtypes("number").columns].all(axis=1)]
    # A footnote must not hide the total above it.
    totals = _totals_in(_without(table, lacks_numbers), may_drop) if find_totals else []
    table = _without(table, [*empty, *totals])
    for name in labels:
        _check_spellings(table[name])
    gaps = gaps.drop([*empty, *totals], errors="ignore")
    for name in used:
        if gaps[name].any() and not drop_missing:
            rows = gaps.index[gaps[name]]
            cure = "If a label stands for the rows below it too, fill it down. "
            raise ValueError(
                f"Column {name!r} has {plural(len(rows), 'missing value')}, in {named(rows)}. "
                f"{cure if name in labels else ''}To leave such rows out, set drop_missing=True."
            )
    if len(gaps) == len(table):
        raise ValueError(f"The table has no rows with values for {listed(used)}.")
    left_out = {"as empty": empty, "as a total or a mean": totals, "for a gap": gaps.index}
    return _without(table[used], gaps.index), left_out


def check_quotes(table: pd.DataFrame) -> None:
    """Between two stray quotation marks, pandas reads whole rows as the text of one cell."""
    for _, column in table.select_dtypes(exclude=["number", "bool"]).items():
        text = column.dropna().astype(str)
        for row, cell in text[text.str.contains("\n", regex=False)].items():
            bare = re.sub("[,;] ", " ", cell)  # Prose puts a space after its commas.
            per_line = {bare.count(mark) / cell.count("\n") for mark in ",;\t"} - {0}
            if table.shape[1] - 1 in per_line and re.search(r"\d", cell):
                raise ValueError(f"Row {row} swallows others. Remove its stray quotation mark.")


def named(rows: Sequence, most: int = 5) -> str:
    more = f" and {len(rows) - most:,} more" if len(rows) > most else ""
    return f"{'rows' if len(rows) > 1 else 'row'} {listed(rows[:most], most)}{more}"


def _without(table: pd.DataFrame, rows: Sequence) -> pd.DataFrame:
    if len(rows) == 0:
        return table
    keep = np.ones(len(table), bool)
    keep[table.index.get_indexer(rows)] = False
    return table[keep]


def _totals_in(table: pd.DataFrame, may_drop: bool) -> list:
    dropped: list = []
    while True:
        rows, is_sure = summary_rows(table)
        if not rows:
            return dropped
        if not (is_sure and may_drop):
            raise ValueError(
                f"The numbers in {named(rows, 60)} seem to be totals or means of other rows. "
                "Delete all such rows. If every row is an observation, pass find_totals=False."
            )
        table = _without(table, rows)
        dropped += rows


def _check_spellings(labels: pd.Series) -> None:
    seen: dict[str, object] = {}
    for label in pd.Series(labels.unique()).dropna().tolist():
        first = seen.setdefault(folded(label), label)
        if first != label:
            raise ValueError(
                f"Column {labels.name!r} has both {first!r} and {label!r} (row "
                f"{(labels == label).idxmax()}). Spell them alike or, if two groups, rename one."
            )
