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

    def content(self) -> bytes:
        csv.writer(text := io.StringIO(), **self.style).writerows(self.rows)
        return self.bom + text.getvalue().encode(self.encoding, "replace")


def table(results: list[Marks]) -> bytes:
    rows = [{f"q{score.label}": f"{score.mark:g}" for score in r.scores} for r in results]
    questions = {name: None for row in sorted(rows, key=len)[::-1] for name in row}
    written = ["written"] if any(r.total != r.checked for r in results) else []
    columns = ["file", "id", "set", *questions, *written, "total", "remarks"]
    for result, row in zip(results, rows, strict=True):
        remarks = as_text("; ".join(worded(result.notes)))
        row.update(file=as_text(result.file), id=as_text(result.key), remarks=remarks)
        if own := result.problem_set:
            row.update(set=own.name, total=f"{result.total:g}")
            row.update(written=f"{result.total - result.checked:g}")
    text = pd.DataFrame(rows, columns=columns).to_csv(index=False, lineterminator="\r\n")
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
