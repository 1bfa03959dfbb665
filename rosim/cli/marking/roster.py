"""A gradebook's export, given back with a column of marks."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import mode
from typing import Any

from rosim.cli.marking.replacing import version_before
from rosim.cli.marking.results import Marks, Note
from rosim.cli.marking.sheet import Sheet, as_text
from rosim.course.coursework.questions import id_key
from rosim.course.coursework.sets import ProblemSet

POINTS = "Points Possible"  # Canvas has this row above its students.
LAST = "End-of-Line Indicator"  # Brightspace ends each row with a # under this heading.
NO_MARK = re.compile(r"|-|N/A|(Needs Grading|In Progress) ?(\(.*\))?")
# A student's name is the first one or two cells together that are no number, address or code.
NAME = re.compile(r"\t([^\t\d@#]+(\t[^\t\d@#]+)?)\t")
HEADINGS = [
    "{}",
    # Canvas's, Blackboard's, Brightspace's and Moodle's.
    r"{0} (\(\d+\)|\[.*\] ?\|\d+|Points Grade( <.*>)?)|(.+: )?{0} \(Real\)",
    # Moodle's in another language.
    r".+[:：]\s*{}\s*[(（].+[)）]",
]
NOT_SCALED = (
    "The gradebook has it out of {}. The marks are not scaled, and any written questions join "
    "their total once you mark one."
)
KEPT = (
    "The feedback says that a kept mark counts. To take ours for one student, empty their cell in "
    "the roster. --replace takes ours for all, and so undoes your own adjustments."
)


class Roster(Sheet):
    def __init__(self, path: Path, id_column: str | None, replace: bool, details: Path) -> None:
        """`details` is our own table, with the totals of any marking before this export."""
        super().__init__(path)
        self.earlier = defaultdict(list)
        if version := version_before(details, path):
            for row in Sheet(version, ["id", "set", "total"]).records():
                self.earlier[row["id"], row["set"]].append(row["total"])
        self.replace = replace
        self.id_columns = self._find(id_column) if id_column else range(len(self.header))
        if not self.id_columns:
            listed = ", ".join(self.header)
            raise ValueError(f"{path} has no column {id_column!r}. It has {listed}.")
        cells = "\n".join(cell for row in self.body for cell in row)
        usual = "," if self.style["delimiter"] == ";" else "."
        self.decimal = mode(re.findall(r"(?m)^\d+([.,])\d+$", cells) or usual)
        self.used: set[int] = set()

    def add(self, newest: ProblemSet, results: list[Marks], column: str) -> list[str]:
        """Fill the column, adding it if need be. Returns what the teacher should know."""
        marked = [r for r in results if r.newest is newest and r.counts]
        unmarked = [r for r in results if not r.problem_set]
        totals = [self._written(total) for total in sorted({r.out_of for r in marked})]
        ids, of_row = self._match(marked, unmarked)
        new = "" if self._find(column) else "new "
        if new:
            self._insert(column, totals[-1])
        [index] = self._find(column)
        if index == ids:
            raise ValueError(f"{column!r} holds the IDs. Name another --column for the marks.")
        self.used |= {ids, index}
        lines = [
            f"Marks out of {' or '.join(totals)} are in the {new}column "
            f"{self.header[index]!r}, matched by {self.header[ids]!r}."
        ]
        limits = re.findall(r"(?:MaxPoints:|Total Pts: )([\d.,]+)", self.header[index])
        for row, result in zip(self.body, of_row, strict=True):
            others = [cell if i not in (ids, index) else "" for i, cell in enumerate(row)]
            found = NAME.search("\t".join(["", *others, ""]))
            name = found[1].replace("\t", " ") if found else ""
            who = f"{name} {row[ids]}".strip()
            if POINTS in row[0]:
                limits.append(row[index])
            elif result in marked:
                result.name = name
                if (n := of_row.count(result)) > 1:
                    lines.append(f"{n} rows have this ID, so check whose mark it is: {who}")
                row[index], change = self._cell(row[index], result)
                lines += [f"{change}: {who}"] if change else []
            elif result:
                lines.append(f"Could not be marked: {who}")
            elif (row[0] + row[ids]).strip():
                lines.append(f"Handed in nothing under their ID: {who}")
        if limits and [self._plain(limits[0])] != totals:
            lines.append(NOT_SCALED.format(limits[0]))
        if any(Note.ADJUSTED in result.notes for result in marked):
            lines.append(KEPT)
        return lines + [
            f"The ID {r.student_id!r} matches no one. Enter its mark by hand: {r.file}"
            for r in marked
            if r.key and r not in of_row
        ]

    def content(self) -> bytes:
        """Canvas would offer to put other columns back as they were when it exported them."""
        if "Section" in self.header and any(POINTS in row[0] for row in self.body):
            kept = self.used.union(range(self.header.index("Section") + 1))
            for row in self.rows:
                row[:] = [cell for i, cell in enumerate(row) if i in kept]
        return super().content()

    def _cell(self, old: str, result: Marks) -> tuple[str, str]:
        """What a student's cell is to hold, and what to say if it had another mark.

        Our own total, from the last marking before the export, is no teacher's adjustment. A 0 may
        be, and so may a total from longer ago.
        """
        mark = self._written(result.total)
        owner = as_text(result.key), result.newest.name
        ours = set(map(self._plain, self.earlier[owner]))
        if NO_MARK.fullmatch(old.strip()) or self._plain(old) in {mark, *ours - {"0"}}:
            return mark, ""
        if self.replace:
            return mark, f"Replaced the mark {old} by {mark}"
        result.notes[Note.ADJUSTED] = ""
        return old, f"Kept the mark {old}, where ours is {mark}"

    def _written(self, mark: float) -> str:
        return f"{mark:g}".replace(".", self.decimal)

    def _plain(self, cell: str) -> str:
        """A mark as we would write it: 2.5 for 2.50."""
        short = re.sub(r"([.,]\d*[1-9])0*$|[.,]0*$", r"\1", cell.strip())
        return re.sub("[.,]", self.decimal, short)

    def _insert(self, column: str, total: str) -> None:
        is_brightspace = self.header[-1] == LAST
        index = len(self.header) - is_brightspace
        self.header.insert(index, f"{column} Points Grade" if is_brightspace else column)
        for row in self.body:
            row.insert(index, total if POINTS in row[0] else "")

    def _find(self, name: str) -> list[int]:
        """The one column with this heading, perhaps as a gradebook dresses it, or none."""
        for heading in [*HEADINGS, r"{}\s*[(（].+[)）]"]:
            pattern = re.compile(heading.format(r"\s*".join(map(re.escape, name.split()))), re.I)
            found = [i for i, title in enumerate(self.header) if pattern.fullmatch(title.strip())]
            if len(found) == 1 and heading in HEADINGS:
                return found
            if found:
                listed = " or ".join(repr(self.header[i]) for i in found)
                raise ValueError(f"Is the column {listed}? Give its whole heading, or a new one.")
        return []

    def _match(self, marked: list[Marks], unmarked: list[Marks]) -> tuple[int, list[Any]]:
        """The column that holds most of the marked IDs, and each row's result or None."""
        results = [r for r in unmarked + marked if r.key]  # A marked file displaces the others.
        prefixes = "#", "'", ""  # Brightspace's, and that of our own table.
        by_id = {prefix + r.key: r for prefix in prefixes for r in results}
        found = {i: [by_id.get(id_key(row[i])) for row in self.body] for i in self.id_columns}
        counts = {i: len(set(found[i]) & set(marked)) for i in found}
        best = [i for i in counts if counts[i] == max(counts.values()) > 0]
        if not best or any(found[i] != found[best[0]] for i in best):
            raise ValueError(
                "No one column of the roster holds the IDs handed in, so nothing was written. "
                f"Choose among {', '.join(self.header)} with --id-column, or leave out --roster."
            )
        return best[0], found[best[0]]
