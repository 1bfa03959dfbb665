"""From a text file to the cells under its header."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

import pandas as pd

from rosim._base.columns import listed
from rosim.tables.checks import check_quotes
from rosim.tables.header import TOP, find_header, header_fit
from rosim.tables.numerals import GAPS, decimal_mark

QUOTED = re.compile('"[^"]*"')
PLAIN_NUMBER = re.compile(r"\s*[-+]?[\d.]+\s*")
LINE = re.compile(r'(?:(?<![^\t;,|\r\n"])"[^"]*"|[^\r\n])*+(?:\r\n?|\n|$)')
"""A row's text, which goes on past a line break in quotes."""


def decode(path: Path) -> tuple[str, str]:
    """A file's text and its encoding.

    That is the one of its byte-order mark, or else UTF-8, or else Windows-1252. If the bytes fit
    none of them, UnicodeDammit asks a detector, which may guess wrong.
    """
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text or (text and decoded.contains_replacement_characters):
        raise ValueError(
            f"{path.name} is not a table in text. Save it as CSV UTF-8, or open a file from SPSS "
            "or Stata with pd.read_spss or pd.read_stata."
        )
    return text, decoded.original_encoding or "utf-8"


def first_lines(text: str) -> list:
    return [line[0] for line in islice(LINE.finditer(text), TOP)]


def separator(line: str) -> str | None:
    """What separates the line's cells, or None if it has only one."""
    unquoted = QUOTED.sub("", line)
    return next((mark for mark in "\t;,|" if mark in unquoted), None)  # the rarest in names first


def read_text(
    path: Path, numbers: list, labels: list, decimal: str | None, skip_rows: list
) -> tuple[pd.DataFrame, str, str | None, str]:
    """The cells, where the header is, the decimal mark if the top shows it, and the encoding."""
    text, encoding = decode(path)
    lines = first_lines(text)
    names = numbers + labels
    header = max(lines, key=lambda line: header_fit(_split(line, separator(line))[0], names))
    sep = separator(header) or "\t"  # The commas of a lone column belong to its numbers.
    rows = _split("".join(lines), sep)
    at, columns = find_header(rows, names)
    numerals = [row[i] for i in map(columns.index, numbers) for row in rows[at + 1 :] if row[i:]]
    decimal = decimal or decimal_mark("\n".join(numerals), commas_separate=sep == ",")
    may_misread = not decimal and re.search(r"\.\d{3}(?!\d)", text)  # pandas takes 1.200 for 1.2.
    # pandas cuts long rows if the first is long, and fills short ones with gaps.
    unquoted = QUOTED.sub("", text)
    is_even = unquoted.count(sep) == (len(columns) - 1) * unquoted.count("\n")
    if not is_even or len(set(map(len, rows))) > 1:
        _check_lengths(text, sep, at, skip_rows)
    try:
        cells = pd.read_csv(
            path,
            sep=sep,
            header=at,
            names=columns,
            index_col=False,
            dtype=dict.fromkeys(names if may_misread else labels, object),
            decimal=decimal or ".",
            encoding=encoding,
            keep_default_na=False,
            na_values={name: GAPS if name in numbers else [""] for name in columns},
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,  # Or it warns of a word far down a column of numbers.
        )
    except pd.errors.ParserError as error:
        raise ValueError(f"Remove the stray quotation mark or separator. {error}") from None
    cells.index += at + 2  # as a spreadsheet numbers the rows
    if text.count("\n") > cells.index.max():
        check_quotes(cells)
    return cells, f"header in row {at + 1}", decimal, encoding


def _split(text: str, sep: str | None) -> list:
    lines = io.StringIO(text, newline="")
    try:
        return list(csv.reader(lines, delimiter=sep or "\t", skipinitialspace=True)) or [[]]
    except csv.Error:
        raise ValueError("A cell runs on for pages. Remove the stray quotation mark.") from None


def _check_lengths(text: str, sep: str, at: int, skip_rows: list) -> None:
    """Refuse rows whose values may have shifted.

    Rows may all end in a spare separator, and some may stop short of a column of remarks.
    """
    header, *body = _split(text, sep)[at:]
    rows = {i: row for i, row in enumerate(body, at + 2) if any(row[1:]) and i not in skip_rows}
    least = min(map(len, rows.values()), default=0)
    for number, row in rows.items():
        is_long = len(row) > max(len(header), least) or any(row[len(header) :])
        if is_long or any(map(PLAIN_NUMBER.fullmatch, row[least:])):
            raise ValueError(
                f"Row {number} has {len(row)} values ({listed(row, 6)}), the header has "
                f"{len(header)} and row {min(rows, key=lambda i: len(rows[i]))} has {least}, so "
                f"some may have shifted. Put any value that holds {sep!r} in quotes, give every "
                "column a heading and every row all its values, and delete any footnote."
            )
