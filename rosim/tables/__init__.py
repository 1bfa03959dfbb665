"""Read a table from a file as people really save it, or check one that pandas has read."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from rosim.columns import READ_TABLE, as_numbers, get_column, listed, plural
from rosim.tables.numerals import AMBIGUOUS, read_numbers
from rosim.tables.sheets import check_quotes, folded, read_text, read_workbook
from rosim.tables.totals import summary_rows

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_TEXT_MB, MAX_WORKBOOK_MB = 500, 50
GARBLED = re.compile(r"[À-ÿ]{4}|[a-zó][¹³¯¿Ÿ][a-z]|^[£¥¯][a-zó]{2}|[aeoóuyz]³|œ[clmnpw]|Ã[¡-¿]")
"""How Polish, Cyrillic, Greek or Asian letters look when they are read as Western ones."""


def read_table(
    path: str | Path,
    numbers: str | Iterable[str],
    labels: str | Iterable[str] | None = (),
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    drop_missing: bool = False,
) -> pd.DataFrame:
    """The named columns of a CSV file or a workbook: `numbers` as floats and `labels` as text.

    The header is the row that holds the names. It prints what it did, and stops with the cause
    if the file could mean two things. Then `sheet` names a sheet, `decimal` is "." or ",", and
    `drop_missing` leaves out the rows with a gap in any of these columns.

    >>> from rosim import datasets
    >>> sons = read_table(datasets.path("galton"), "height", ["family", "sex"])
    Read 934 rows: header in row 1, decimal mark '.'.
    """
    path, numbers, labels = Path(path).expanduser(), _as_names(numbers), _as_names(labels)
    if not numbers + labels or decimal not in (None, ".", ","):
        raise ValueError('Name at least one column, and give decimal as ".", "," or None.')
    if _is_workbook(path):
        cells, place = read_workbook(path, numbers + labels, sheet)
    else:
        cells, place, decimal = read_text(path, numbers, labels, decimal)
    units = []
    for name in numbers:
        cells[name], decimal, signs = read_numbers(cells[name], decimal)
        units += [f"{sign} taken off {name!r}" for sign in signs]
    for name in labels:
        cells[name] = _read_labels(cells[name])
    table, left_out = _usable_rows(cells, numbers, labels, drop_missing, drop_totals=True)
    did = [place, *([f"decimal mark {decimal!r}"] if decimal else []), *units]
    print(f"Read {plural(len(table), 'row')}: {', '.join(did)}.")
    if reasons := [f"{_named(rows)} {why}" for why, rows in left_out.items() if rows]:
        print(f"Left out {'; '.join(reasons)}.")
    words = {name: table[name].cat.categories.take(table[name].cat.codes) for name in labels}
    return pd.DataFrame({name: table[name].to_numpy() for name in numbers} | words)


def check_table(
    table: pd.DataFrame,
    value: Hashable,
    group: Hashable | None = None,
    *,
    typed: pd.DataFrame | None = None,
    decimal: str | None = None,
    drop_missing: bool = False,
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
    cells[value] = pd.Series(as_numbers(present) if len(present) else [], present.index, float)
    if typed is not None:
        _check_marks(cells[value], typed[value].dropna().astype(str), decimal)
    return table.loc[_usable_rows(cells, [value], labels, drop_missing)[0].index]


def _as_names(names: str | Iterable[str] | None) -> list:
    return [name for name in pd.Series(names, dtype=object) if name not in (None, "")]


def _is_workbook(path: Path) -> bool:
    """Also refuse a file that is absent or too large."""
    if not path.is_file():
        near = sorted(p.name for p in path.parent.glob("*") if p.suffix in (".csv", *WORKBOOKS))
        cure = f", or give one of these whole names: {listed(near)}" if near else ""
        raise FileNotFoundError(f"There is no file {str(path)!r}. Upload it{cure}.")
    is_workbook = path.suffix.lower() in WORKBOOKS
    if path.stat().st_size > 1e6 * (most := MAX_WORKBOOK_MB if is_workbook else MAX_TEXT_MB):
        raise ValueError(f"{path.name} is over {most} MB. Save only the columns that you need.")
    return is_workbook


def _read_labels(cells: pd.Series) -> pd.Series:
    cells = cells.astype("category")
    found = cells.cat.categories
    # A workbook holds a label such as 1 or a date as a number, which prints with spare zeros.
    texts = (v if isinstance(v, str) else re.sub(r"\.0$| 00:00:00$", "", str(v)) for v in found)
    tidy = [" ".join(unicodedata.normalize("NFC", text).split()) or None for text in texts]
    return pd.Series(pd.Categorical(tidy).take(cells.cat.codes, allow_fill=True), cells.index)


def _check_marks(numbers: pd.Series, typed: pd.Series, decimal: str | None) -> None:
    """Refuse a point or a comma that pandas may have taken for the other kind of mark."""
    is_grouped = typed.str.contains(AMBIGUOUS) & (numbers[typed.index].abs() >= 1000)
    meant = read_numbers(typed[typed.str.fullmatch(r"[-\d]*[.,][\d.,]+") & ~is_grouped], decimal)[0]
    if rows := meant.index[~np.isclose(meant, numbers[meant.index])].tolist():
        raise ValueError(f"In {_named(rows)}, a decimal mark was dropped or misread. {READ_TABLE}")


def _usable_rows(
    cells: pd.DataFrame, numbers: list, labels: list, drop_missing: bool, drop_totals: bool = False
) -> tuple[pd.DataFrame, dict[str, list]]:
    """The checks that every table gets: the rows that pass, and those left out, by reason."""
    used = numbers + labels
    blank = cells[cells[used].isna().all(axis=1)].isna().all(axis=1)
    table = cells[used + [name for name in cells if name not in used]].drop(blank.index[blank])
    left_out = {"as empty": blank.index[blank].tolist(), "as a total or a mean": []}
    while (found := summary_rows(table))[0]:
        rows, is_sure = found
        if not (is_sure and drop_totals):
            raise ValueError(
                f"The numbers in {_named(rows)} seem to be totals, means or the like of other rows."
                " Delete all such rows. If a row is an observation, move it among the others."
            )
        table = table.drop(rows)
        left_out["as a total or a mean"] += rows
    for name in labels:
        _check_spellings(table[name])
    gaps = table[used].isna()
    for name in used:
        if len(rows := table.index[gaps[name]].tolist()) and not drop_missing:
            raise ValueError(
                f"Column {name!r} has {plural(len(rows), 'missing value')}, in {_named(rows)}. "
                + "If a label stands for the rows below it too, fill it down. " * (name in labels)
                + "To leave such rows out, set drop_missing=True."
            )
    if (incomplete := gaps.any(axis=1)).all():
        raise ValueError(f"The table has no rows with values for {listed(used)}.")
    return table[~incomplete], left_out | {"for a gap": table.index[incomplete].tolist()}


def _check_spellings(labels: pd.Series) -> None:
    seen: dict[str, object] = {}
    for label in labels.drop_duplicates().dropna().tolist():
        if GARBLED.search(str(label)):
            raise ValueError(f"{label!r} looks garbled. Save the file as CSV UTF-8, or retype it.")
        if (first := seen.setdefault(folded(label), label)) != label:
            raise ValueError(
                f"Column {labels.name!r} has both {first!r} and {label!r} (row "
                f"{(labels == label).idxmax()}). Spell them alike or, if two groups, rename one."
            )


def _named(rows: list) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed(rows, 5)}"
