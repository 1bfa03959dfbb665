"""A gradebook's export, given back as it came but for a column of marks."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from statistics import mode
from typing import Any

from rosim.cli.marking.mark import Marks
from rosim.course.coursework.questions import id_key
from rosim.course.coursework.sets import ProblemSet
from rosim.tables.text import decode, first_lines, separator

POINTS = "Points Possible"  # Canvas has this row above its students.
KEPT = (
    "The feedback says that a kept mark counts. To take ours for one student, empty their cell in "
    "the roster. --replace takes ours for all, and so undoes your own adjustments."
)


class Roster:
    def __init__(self, path: Path, id_column: str | None, replace: bool) -> None:
        self.replace = replace
        text, self.encoding = decode(path)
        if not re.search(r"\w", text):
            raise ValueError(f"{path} is empty. Export the gradebook as CSV UTF-8.")
        self.bom = path.read_bytes()[: -len(text.encode(self.encoding))]
        delimiter = mode([mark for mark in map(separator, first_lines(text)) if mark] or [","])
        self.rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        self.style: dict[str, Any] = {
            "delimiter": delimiter,
            "lineterminator": "\r\n" if "\r\n" in text else "\n",
            # Blackboard quotes every field, and wants them so again.
            "quoting": csv.QUOTE_ALL if text.startswith('"') else csv.QUOTE_MINIMAL,
        }
        filled = [sum(map(bool, row)) for row in self.rows]
        top = next(i for i, count in enumerate(filled) if 2 * count > max(filled))
        self.header = self.rows[top]
        self.body = [row for row in self.rows[top + 1 :] if "".join(row).strip()]
        for row in self.body:
            if any(row[len(self.header) :]):
                raise ValueError(
                    f"In {path}, the row of {row[0]!r} has more fields than the header."
                )
            row[:] = (row + [""] * len(self.header))[: len(self.header)]
        self.id_index = self._find(id_column) if id_column else None
        if id_column and self.id_index is None:
            raise ValueError(
                f"{path} has no column {id_column!r}. It has {', '.join(self.header)}."
            )

    def add(self, problem_set: ProblemSet, results: list[Marks], column: str) -> list[str]:
        """Fill the column, adding it if need be. Returns what the teacher should know."""
        marked = [r for r in results if r.problem_set and r.problem_set.name == problem_set.name]
        marks = {r.key: r for r in marked if r.key and r.counts}
        totals = sorted({f"{r.problem_set.total:g}" for r in marked if r.problem_set})
        unmarked = {r.key: "Could not be marked" for r in results if r.key and not r.problem_set}
        ids = self._match(set(marks)) if self.id_index is None else self.id_index
        new = ""
        if (index := self._find(column)) is None:
            index, new = len(self.header), "new "
            self.header.append(column)
            for row in self.body:
                row.append(f"{problem_set.total:g}" if POINTS in row[0] else "")
        if index == ids:
            raise ValueError(f"{column!r} holds the IDs. Name another --column for the marks.")
        lines = [
            f"Marks out of {' or '.join(totals)} are in the {new}column "
            f"{self.header[index]!r}, matched by {self.header[ids]!r}."
        ]
        known = Counter(id_key(row[ids]) for row in self.body)
        for row in (row for row in self.body if row[0] or row[ids]):
            who = " ".join(dict.fromkeys([*row[:2], row[ids]]))
            old = re.sub(r"(\.\d*[1-9])0*$|\.0*$", r"\1", row[index].strip().replace(",", "."))
            result = marks.get(key := id_key(row[ids]))
            if POINTS in row[0]:
                if [old] != totals:
                    lines.append(f"Its {POINTS} is {old}, and the marks are not scaled.")
                continue
            if result is None:
                lines.append(f"{unmarked.get(key, 'Handed in nothing under their ID')}: {who}")
                continue
            if known[key] > 1:
                lines.append(f"{known[key]} rows have this ID, so check whose mark it is: {who}")
            mark = f"{sum(result.marks):g}"
            if old in ("", "-", "Needs Grading", mark):
                row[index] = mark
            elif self.replace:
                lines.append(f"Replaced the mark {row[index]} by {mark}: {who}")
                row[index] = mark
            else:  # It may hold a penalty, or the marks for written answers.
                lines.append(f"Kept the mark {row[index]}, where ours is {mark}: {who}")
                result.remarks.append("the gradebook has another total, and that one counts")
        lines += [KEPT] if any(line.startswith("Kept") for line in lines) else []
        return lines + [
            f"The ID {r.student_id!r} matches no one. Enter its mark by hand: {r.file}"
            for r in marks.values()
            if r.key not in known
        ]

    def content(self) -> bytes:
        csv.writer(text := io.StringIO(), **self.style).writerows(self.rows)
        return self.bom + text.getvalue().encode(self.encoding, "replace")

    def _find(self, name: str) -> int | None:
        """Gradebooks dress a name: "Quiz (17)", "Quiz [Total Pts: 5] |17", "Quiz: A (Real)"."""
        dressed = rf"(\w+: )?{re.escape(name.strip())} (\((\d+|Real)\)|\[.*\] ?\|\d+)"
        exact = [i for i, title in enumerate(self.header) if id_key(title) == id_key(name)]
        found = exact or [i for i, x in enumerate(self.header) if re.fullmatch(dressed, x, re.I)]
        if len(found) > 1:
            raise ValueError(f"Several columns are called {name!r}. Give one's whole heading.")
        return found[0] if found else None

    def _match(self, keys: set[str]) -> int:
        """The column that holds most of the IDs handed in."""
        columns = [
            [id_key(x) if id_key(x) in keys else "" for x in c]
            for c in zip(*self.body, strict=True)
        ]
        counts = [len(set(column) - {""}) for column in columns]
        best = [i for i, count in enumerate(counts) if count == max(counts) > 0]
        if not best or any(columns[i] != columns[best[0]] for i in best):
            raise ValueError(
                "No one column of the roster holds the IDs handed in. "
                f"Choose among {', '.join(self.header)} with --id-column."
            )
        return best[0]
