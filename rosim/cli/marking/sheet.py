"""The table of marks, with a row for every file handed in."""

import csv
import io
import re

from rosim.cli.marking.mark import Marks

# What starts with a letter, and yet a spreadsheet takes for a truth value or a date.
CONVERTED = re.compile(
    r"true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/., ]*\d[-/., \d]*",
    re.IGNORECASE,
)


def table(results: list[Marks]) -> bytes:
    questions = [f"q{i + 1}" for i in range(max(len(result.marks) for result in results))]
    columns = ["file", "id", "set", *questions, "total", "remarks"]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    for result in results:
        row = {"file": result.file, "id": result.key, "remarks": "; ".join(result.remarks)}
        row = {name: as_text(value) for name, value in row.items()}
        if result.problem_set:
            row |= {name: f"{mark:g}" for name, mark in zip(questions, result.marks, strict=False)}
            row |= {"set": result.problem_set.name, "total": f"{sum(result.marks):g}"}
        writer.writerow(row)
    # The byte order mark tells Excel that this is UTF-8.
    return text.getvalue().encode("utf-8-sig")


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
