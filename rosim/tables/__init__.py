"""Read a table from a file as people really save it, or check one that pandas has read."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from pathlib import Path

import numpy as np
from pandas import DataFrame, RangeIndex, Series

from rosim._base.columns import READ_TABLE, as_numbers, get_column, plural
from rosim.tables.checks import check_quotes, named, usable_rows
from rosim.tables.numerals import DOUBTFUL, read_numbers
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
    skip_rows: Iterable[int] = (),
    exact_labels: bool = False,
) -> DataFrame:
    """The named columns of a CSV file or a workbook: `numbers` as floats and `labels` as text.

    The header is the row that holds the names. It prints what it did, and stops with the cause
    if the file could mean two things. Then `sheet` names a sheet, `decimal` is "." or ",", and
    `drop_missing` leaves out the rows with a gap in any of these columns. `find_totals=False`
    is for a table whose rows are all observations, although some look like totals or means.
    `skip_rows` names rows to leave out, by their numbers in a spreadsheet. `exact_labels=True`
    takes labels such as AA, Aa and aa for different groups.

    >>> from rosim import datasets
    >>> sons = read_table(datasets.path("galton"), "height", ["family", "sex"])
    Read 934 rows: header in row 1, decimal mark '.'.
    """
    path = Path(path).expanduser()
    numbers, labels, skip_rows = _as_list(numbers), _as_list(labels), _as_list(skip_rows)
    if not numbers + labels or decimal not in (None, ".", ","):
        raise ValueError('Name at least one column, and give decimal as ".", "," or None.')
    if path.suffix.lower() in WORKBOOKS:
        _check_file(path, MAX_WORKBOOK_MB)
        cells, place = read_workbook(path, numbers + labels, sheet)
        encoding = "utf-8"
    else:
        _check_file(path, MAX_TEXT_MB)
        cells, place, decimal, encoding = read_text(path, numbers, labels, decimal, skip_rows)
    if '{"ImportId"' in cells[1:2].to_string():
        skip_rows.extend(cells.index[:2])  # Qualtrics has two more rows of headings.
    cells = cells.drop(skip_rows, errors="ignore")
    did = [place]
    for name in numbers:
        cells[name], decimal, unit = read_numbers(cells[name], decimal)
        if unit:
            did.append(f"{unit} taken off {name!r}")
    for name in labels:
        cells[name] = cells[name].astype("category").map(_tidy, na_action="ignore")
    table, left_out = usable_rows(
        cells, numbers, labels, drop_missing, find_totals, exact_labels, may_drop=True
    )
    if decimal:
        did.append(f"decimal mark {decimal!r}")
    print(f"Read {plural(len(table), 'row')}: {', '.join(did)}.")
    if skip_rows:
        left_out.append(f"{named(skip_rows)} as not data")
    if left_out:
        print(f"Left out {'; '.join(left_out)}.")
    _report_doubts([label for name in labels for label in table[name].unique()], encoding)
    return table.astype(dict.fromkeys(labels, str)).reset_index(drop=True)


def check_table(
    table: DataFrame,
    value: Hashable,
    group: Hashable | None = None,
    *,
    typed: DataFrame | None = None,
    decimal: str | None = None,
    drop_missing: bool = False,
    find_totals: bool = True,
    exact_labels: bool = False,
) -> DataFrame:
    """The rows of a freshly read table that are fit to use, by the checks of `read_table`.

    `value` names a column of numbers, and `group` a column of labels. pandas reads "1.200" as 1.2
    and leaves no sign. To check that too, pass as `typed` the same file read with `dtype=str`.

    >>> check_table(DataFrame({"pay": [3, None, 5], "job": ["a", None, "b"]}), "pay", "job")
       pay job
    0  3.0   a
    2  5.0   b
    """
    if not isinstance(table, DataFrame):
        raise TypeError(f"check_table needs a DataFrame. {READ_TABLE}")
    labels = [] if group is None else [group]
    for name in [value, *labels]:
        get_column(table, name)
        if f"{name}.1" in table or (isinstance(name, str) and re.fullmatch(r"[-\d.,]+", name)):
            raise ValueError(f"{name!r} is in the header twice, or is a number. Name it in words.")
    rows = (table if typed is None else typed).index
    if not rows.is_unique or not (any(rows.names) or rows.equals(RangeIndex(len(rows)))):
        raise ValueError(
            "The rows are not numbered from 0, as when they have more values than the header has "
            f"names. {READ_TABLE} If you chose or sorted rows, use table.reset_index(drop=True)."
        )
    check_quotes(table)
    if table[value].count():
        as_numbers(table[value].dropna())  # It refuses text and infinities.
    cells = table.copy()
    for name in table.select_dtypes(exclude="number"):
        cells[name] = table[name].map(str, na_action="ignore")  # Lists and dates are labels here.
    cells[value] = table[value].astype(float)
    if typed is not None:
        _check_marks(cells[value], typed[value].dropna().astype(str), decimal)
    usable, _ = usable_rows(cells, [value], labels, drop_missing, find_totals, exact_labels)
    return table.loc[usable.index]


def _as_list(items: object) -> list:
    """One item or several, without None or an empty name."""
    return list(filter(None, Series(items, dtype=object)))


def _check_file(path: Path, most: float) -> None:
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. Upload it, and give its whole name, with an ending "
            "such as .csv or .xlsx."
        )
    if path.stat().st_size > 1e6 * most:
        raise ValueError(f"{path.name} is over {most} MB. Save only the columns that you need.")


def _report_doubts(labels: list, encoding: str) -> None:
    """Point out what only the reader can tell: which code page is meant, and if NA is Namibia."""
    guessed = [label for label in labels if not label.isascii()]
    if guessed and not encoding.startswith("utf"):
        print(f"Took the text as {encoding}. If {guessed[0]!r} is garbled, save as CSV UTF-8.")
    if "NA" in labels:
        print("Kept 'NA' as a label. If it means a missing value, empty those cells.")


def _tidy(label: object) -> str | None:
    if not isinstance(label, str):  # A workbook's 1 prints as 1.0.
        label = str(label).removesuffix(".0")
    return " ".join(unicodedata.normalize("NFC", label).split()) or None


def _check_marks(numbers: Series, typed: Series, decimal: str | None) -> None:
    """Refuse a point or a comma that pandas may have taken for the other kind of mark."""
    is_grouped = (typed.str.count(DOUBTFUL) > 0) & (numbers[typed.index].abs() >= 1000)
    has_mark = typed.str.fullmatch(r"[-\d]*[.,][\d.,]+")
    meant, *_ = read_numbers(typed[has_mark & ~is_grouped], decimal)
    rows = meant.index[~np.isclose(meant, numbers[meant.index])]
    if len(rows):
        raise ValueError(f"In {named(rows)}, a decimal mark was dropped or misread. {READ_TABLE}")
