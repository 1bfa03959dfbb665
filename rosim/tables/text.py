"""From a text file to the cells under its header."""

import csv
import io
import re
import warnings
from itertools import islice
from pathlib import Path

import pandas as pd

from rosim._base.columns import listed
from rosim.tables.checks import check_quotes
from rosim.tables.header import PLAIN_NUMBER, TOP, find_header, header_fit
from rosim.tables.numerals import GAPS, decimal_mark

LINE = re.compile(r'(?:(?<![^\t;,|\r\n"])"[^"]*"|[^\r\n])*+(?:\r\n?|\n|$)')
"""A row's text, which goes on past a line break in quotes."""
WORD = re.compile(r"(?i)(?!true|false|inf|na|null)[^\W\d]{2}")
"""The start of a cell that pandas cannot take for a number."""


def decode(path: Path) -> tuple[str, str]:
    """A file's text and its encoding. Detectors that guess more freely read España as Espańa."""
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise ValueError(
            f"{path.name} is not a table in text. Save it as CSV UTF-8, or open a file from SPSS "
            "or Stata with pd.read_spss or pd.read_stata."
        )
    return text, decoded.original_encoding or "utf-8"


def first_lines(text: str, count: int = TOP) -> list[str]:
    return [line[0] for line in islice(LINE.finditer(text), count)]


def separator(line: str) -> str | None:
    """What separates the line's cells, or None if it has only one."""
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\t", ";", ",", "|"]  # Names hold commas more often than tabs.
    try:
        return sniffer.sniff(line[:1000].rstrip("\r\n"), delimiters="\t;,|").delimiter
    except csv.Error:
        return None


def read_text(
    path: Path, numbers: list[str], labels: list[str], decimal: str | None
) -> tuple[pd.DataFrame, str, str | None, str]:
    """The cells, where the header is, the decimal mark if the top shows it, and the encoding."""
    text, encoding = decode(path)
    lines, names = first_lines(text, 10 * TOP), numbers + labels
    header = max(lines[:TOP], key=lambda line: header_fit(_split(line, separator(line))[0], names))
    sep = separator(header) or "\t"  # The commas of a lone column belong to its numbers.
    rows = _split("".join(lines), sep)
    at, columns = find_header(rows[:TOP], names)
    first = {name: [row[i] for row in rows[at + 1 :] if row[i:]] for i, name in enumerate(columns)}
    numerals = "\n".join(cell for name in numbers for cell in first[name])
    decimal = decimal or decimal_mark(numerals, commas_separate=sep == ",")
    # Categories are read faster than text, but become numbers unless one of them is a word.
    types = {name: "category" if any(map(WORD.match, first[name])) else "str" for name in labels}
    if decimal is None and "." in text and re.search(r"\.\d{3}(?!\d)", text):
        types |= dict.fromkeys(numbers, "str")  # pandas would take 1.200 for 1.2.
    options = {"sep": sep, "header": at, "decimal": decimal or ".", "encoding": encoding}
    options["skipinitialspace"] = any(sep + " " in line for line in lines)  # It slows pandas.
    try:
        cells = _parse(path, columns, numbers, types, options)
    except pd.errors.ParserError as error:
        _check_lengths(text, sep, at)
        raise ValueError(f"Remove the stray quotation mark or separator. {error}") from None
    cells.index += at + 2  # as a spreadsheet numbers the rows
    if '"' in text and text.count("\n") > cells.index.max():
        check_quotes(cells)
    if _may_be_uneven(text, sep, rows, at, cells):
        _check_lengths(text, sep, at)
    return cells, f"header in row {at + 1}", decimal, encoding


def _parse(path: Path, columns: list, numbers: list, types: dict, options: dict) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # They are of mixed types and row lengths.
        return pd.read_csv(
            path,
            names=range(len(columns)),
            index_col=False,
            dtype={columns.index(name): kind for name, kind in types.items()},
            keep_default_na=False,
            na_values={i: GAPS if name in numbers else [""] for i, name in enumerate(columns)},
            skip_blank_lines=False,
            **options,
        ).set_axis(columns, axis=1)


def _split(text: str, sep: str | None) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    try:
        return list(csv.reader(lines, delimiter=sep or "\t", skipinitialspace=True)) or [[]]
    except csv.Error:
        raise ValueError("A cell runs on for pages. Remove the stray quotation mark.") from None


def _may_be_uneven(text: str, sep: str, rows: list[list], at: int, cells: pd.DataFrame) -> bool:
    """pandas cuts long rows if the first one is long, and fills short ones with gaps."""
    width = cells.shape[1]
    if any(len(row) not in (0, width) for row in rows[at:]):
        return True
    if not cells.iloc[:, -1].hasnans:
        return False
    unquoted = "".join(text.split('"')[::2]) if '"' in text else text
    in_titles = sum(len(row[1:]) for row in rows[:at])
    return unquoted.count(sep) != in_titles + (width - 1) * (len(cells) + 1)


def _check_lengths(text: str, sep: str, at: int) -> None:
    """Rows may all end in a spare separator, and some may stop short of a column of remarks."""
    header, *body = _split(text, sep)[at:]
    width = len(header)
    rows = {number: row for number, row in enumerate(body, at + 2) if len(row) > 1}
    if all(len(row) == width for row in rows.values()):
        return
    longest = max(width, min(map(len, rows.values())))
    numeric = {i for row in rows.values() for i, c in enumerate(row) if PLAIN_NUMBER.fullmatch(c)}
    last = max(numeric, default=0)
    for number, row in rows.items():
        has_last_number = last < len(row) and PLAIN_NUMBER.fullmatch(row[last])
        is_short = len(row) < width and not has_last_number
        is_long = len(row) > longest or any(row[width:])
        if any(row) and (is_short or is_long):
            raise ValueError(
                f"Row {number} has {len(row)} values ({listed(row, 6)}) and the header has "
                f"{width}, so some may have shifted. Put any value that holds {sep!r} in quotes, "
                "give every column a heading and every row all its values, and delete any footnote."
            )
