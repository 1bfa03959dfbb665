"""Tables in text files: reading one as it was saved, and our own with a row for every hand-in."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mode
from typing import Any

import pandas as pd

from rosim.cli.marking.results import Marks, worded
from rosim.tables.text import decode, first_lines, separator

# What starts with a letter, and yet a spreadsheet takes for a truth value or a date.
CONVERTED = re.compile(
    r"true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/., ]*\d[-/., \d]*",
    re.IGNORECASE,
)


class Sheet:
    """A table that is written back in its own encoding, separator and line ends.

    If it is ours it has these `columns` in its first line, and need not exist yet.
    """

    def __init__(self, path: Path, columns: Sequence[str] = ()) -> None:
        # The byte order mark tells Excel that this is UTF-8.
        text, self.encoding, self.bom = ",".join(columns), "utf-8", b"\xef\xbb\xbf"
        if path.exists() or not columns:
            text, self.encoding = decode(path)
            self.bom = path.read_bytes()[: -len(text.encode(self.encoding))]
        if not re.search(r"\w", text):
            raise ValueError(f"{path} is empty. Save the table as CSV UTF-8.")
        lines = first_lines(text)[: 1 if columns else None]
        delimiter = mode(list(filter(None, map(separator, lines))) or ",")
        self.rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        self.style: dict[str, Any] = {
            "delimiter": delimiter,
            "lineterminator": "\r\n" if "\r\n" in text else "\n",
            # Blackboard quotes every field, and wants them so again.
            "quoting": csv.QUOTE_ALL if text.startswith('"') else csv.QUOTE_MINIMAL,
        }
        filled = [sum(map(bool, row)) for row in self.rows]
        top = next(i for i, count in enumerate(filled) if 2 * count > max(filled))
        self.header, *rows = self.rows[top:]  # Any title above it is shorter.
        if lost := set(columns) - set(self.header):
            raise ValueError(f"{path} has lost its column {min(lost)!r}. Put that back.")
        self.body = [row for row in rows if "".join(row).strip()]
        width = len(self.header)
        for row in self.body:
            if any(row[width:]):
                raise ValueError(
                    f"In {path}, the row of {row[0]!r} has more fields than the header."
                )
            row[:] = (row + [""] * width)[:width]

    def records(self) -> list[dict[str, str]]:
        """Each row's cells by their headings."""
        return [dict(zip(self.header, row, strict=True)) for row in self.body]

    def content(self) -> bytes:
        csv.writer(text := io.StringIO(), **self.style).writerows(self.rows)
        return self.bom + text.getvalue().encode(self.encoding, "replace")


def table(results: list[Marks]) -> bytes:
    """Our own table, with a row for every file."""
    marks = pd.DataFrame({f"q{score.label}": score.mark for score in r.scores} for r in results)
    if any(r.total != r.checked for r in results):
        marks["written"] = [r.problem_set and r.total - r.checked for r in results]
    columns = {
        "file": [as_text(r.file) for r in results],
        "id": [as_text(r.key) for r in results],
        "set": [r.problem_set and r.problem_set.name for r in results],
        **marks,
        "total": marks.sum(axis=1, min_count=1),
        "remarks": [as_text("; ".join(worded(r.notes))) for r in results],
    }
    text = pd.DataFrame(columns).to_csv(index=False, float_format="%g", lineterminator="\r\n")
    return text.encode("utf-8-sig")


def as_text(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run, or turn into a number or date.

    >>> print(as_text("s1001"), as_text("007"), as_text("=1+1"), as_text("mar5"), as_text("a;=1"))
    s1001 '007 '=1+1 'mar5 a;'=1
    """
    # Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon.
    text = re.sub(r';(?=[\s"]*[-=+@])', ";'", printable(text))
    return f"'{text}" if text and (not text[0].isalpha() or CONVERTED.fullmatch(text)) else text


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)
