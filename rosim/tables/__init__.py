"""Read a table from a file as people really save it, or check one that pandas has read."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from rosim._base.columns import READ_TABLE, as_numbers, get_column, listed, plural
from rosim.tables.checks import check_quotes, named, usable_rows
from rosim.tables.numerals import AMBIGUOUS, read_numbers
from rosim.tables.text import read_text
from rosim.tables.workbooks import read_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_TEXT_MB, MAX_WORKBOOK_MB = 500, 50


def read_table(
    path: str | Path,
    numbers: str | Iterable[str],
    labels: str | Iterable[str] | None = (),
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    drop_missing: bool = False,
    find_totals: bool = True,
) -> pd.DataFrame:
    """The named columns of a CSV file or a workbook: `numbers` as floats and `labels` as text.

    The header is the row that holds the names. It prints what it did, and stops with the cause
    if the file could mean two things. Then `sheet` names a sheet, `decimal` is "." or ",", and
    `drop_missing` leaves out the rows with a gap in any of these columns. `find_totals=False`
    is for a table whose rows are all observations, although some look like totals or means.

    >>> from rosim import datasets
    >>> sons = read_table(datasets.path("galton"), "height", ["family", "sex"])
    Read 934 rows: header in row 1, decimal mark '.'.
    """
    path, numbers, labels = Path(path).expanduser(), _as_names(numbers), _as_names(labels)
    if not numbers + labels or decimal not in (None, ".", ","):
        raise ValueError('Name at least one column, and give decimal as ".", "," or None.')
    _check_file(path)
    if path.suffix.lower() in WORKBOOKS:
        cells, place = read_workbook(path, numbers + labels, sheet)
        encoding = "utf-8"
    else:
        cells, place, decimal, encoding = read_text(path, numbers, labels, decimal)
    units = {}
    for name in numbers:
        cells[name], decimal, units[name] = read_numbers(cells[name], decimal)
    for name in labels:
        cells[name] = _read_labels(cells[name])
    table, left_out = usable_rows(cells, numbers, labels, drop_missing, find_totals, may_drop=True)
    _report(len(table), place, decimal, units, left_out)
    _report_doubts([table[name].cat.categories for name in labels], encoding)
    columns: dict = {name: table[name].to_numpy(copy=True) for name in numbers}
    for name in labels:
        columns[name] = table[name].cat.categories.take(table[name].cat.codes)
    return pd.DataFrame(columns, copy=False)


def check_table(
    table: pd.DataFrame,
    value: Hashable,
    group: Hashable | None = None,
    *,
    typed: pd.DataFrame | None = None,
    decimal: str | None = None,
    drop_missing: bool = False,
    find_totals: bool = True,
) -> pd.DataFrame:
    """The rows of a freshly read table that are fit to use, by the checks of `read_table`.

    `value` names a column of numbers, and `group` a column of labels. pandas reads "1.200" as 1.2
    and leaves no sign. To check that too, pass as `typed` the same file read with `dtype=str`.

    >>> check_table(pd.DataFrame({"pay": [3, None, 5], "job": ["a", None, "b"]}), "pay", "job")
       pay job
    0  3.0   a
    2  5.0   b
    """
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"check_table needs a DataFrame. {READ_TABLE}")
    labels = [] if group is None else [group]
    for name in [value, *labels]:
        get_column(table, name)
        if f"{name}.1" in table or (isinstance(name, str) and re.fullmatch(r"[-\d.,]+", name)):
            raise ValueError(f"{name!r} is in the header twice, or is a number. Name it in words.")
    rows = (table if typed is None else typed).index
    if not rows.is_unique or not (any(rows.names) or rows.equals(pd.RangeIndex(len(rows)))):
        raise ValueError(
            "The rows are not numbered from 0, as when they have more values than the header has "
            f"names. {READ_TABLE} If you chose or sorted rows, use table.reset_index(drop=True)."
        )
    check_quotes(table)
    cells, present = table.copy(), table[value].dropna()
    for name, column in table.items():
        if column.dtype.kind in "Om":  # Lists, durations and the like are only labels here.
            cells[name] = column.map(str, na_action="ignore")
    cells[value] = pd.Series(as_numbers(present) if len(present) else [], present.index, float)
    if typed is not None:
        _check_marks(cells[value], typed[value].dropna().astype(str), decimal)
    return table.loc[usable_rows(cells, [value], labels, drop_missing, find_totals)[0].index]


def _as_names(names: str | Iterable[str] | None) -> list:
    return [name for name in pd.Series(names, dtype=object) if name not in (None, "")]


def _check_file(path: Path) -> None:
    if not path.is_file():
        near = sorted(p.name for p in path.parent.glob("*") if p.suffix in (".csv", *WORKBOOKS))
        cure = f", or give one of these whole names: {listed(near)}" if near else ""
        raise FileNotFoundError(f"There is no file {str(path)!r}. Upload it{cure}.")
    most = MAX_WORKBOOK_MB if path.suffix.lower() in WORKBOOKS else MAX_TEXT_MB
    if path.stat().st_size > 1e6 * most:
        raise ValueError(f"{path.name} is over {most} MB. Save only the columns that you need.")


def _report(rows: int, place: str, decimal: str | None, units: dict, left_out: dict) -> None:
    did = [place, f"decimal mark {decimal!r}"] if decimal else [place]
    did += [f"{unit} taken off {name!r}" for name, unit in units.items() if unit]
    print(f"Read {plural(rows, 'row')}: {', '.join(did)}.")
    reasons = [f"{named(which)} {why}" for why, which in left_out.items() if len(which)]
    if reasons:
        print(f"Left out {'; '.join(reasons)}.")


def _report_doubts(labels: list[pd.Index], encoding: str) -> None:
    """Only the reader can tell which code page is meant, and whether NA is Namibia."""
    guessed = (word for column in labels for word in column if not word.isascii())
    if not encoding.startswith("utf") and (word := next(guessed, None)):
        print(f"Took the text as {encoding}. If {word!r} is garbled, save as CSV UTF-8.")
    if any("NA" in column for column in labels):
        print("Kept 'NA' as a label. If it means a missing value, empty those cells.")


def _read_labels(cells: pd.Series) -> pd.Series:
    cells = cells.astype("category")
    tidy = pd.Categorical([_tidy(label) for label in cells.cat.categories])
    return pd.Series(tidy.take(cells.cat.codes, allow_fill=True), cells.index)


def _tidy(label: object) -> str | None:
    if not isinstance(label, str):  # A workbook's 1, or its date, prints with spare zeros.
        label = re.sub(r"\.0$| 00:00:00$", "", str(label))
    return " ".join(unicodedata.normalize("NFC", label).split()) or None


def _check_marks(numbers: pd.Series, typed: pd.Series, decimal: str | None) -> None:
    """Refuse a point or a comma that pandas may have taken for the other kind of mark."""
    is_grouped = typed.str.contains(AMBIGUOUS) & (numbers[typed.index].abs() >= 1000)
    has_mark = typed.str.fullmatch(r"[-\d]*[.,][\d.,]+")
    meant = read_numbers(typed[has_mark & ~is_grouped], decimal)[0]
    rows = meant.index[~np.isclose(meant, numbers[meant.index])]
    if len(rows):
        raise ValueError(f"In {named(rows)}, a decimal mark was dropped or misread. {READ_TABLE}")
