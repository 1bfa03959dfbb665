"""The table in which a teacher marks written answers. We only ever add rows to it."""

import hashlib
import re
from pathlib import Path

from rosim.cli.marking.results import Essay, Marks
from rosim.cli.marking.sheet import Sheet, as_text

COLUMNS = ["id", "question", "answer", "out of", "mark", "comment", "key"]
MOST_CHARACTERS = 30_000  # Excel's cells hold little more.


def join(path: Path, results: list[Marks]) -> Sheet:
    """Give the results the marks that were entered. Returns the table, with any new answers.

    A row is known by its key, which a spreadsheet will not reformat as it may an ID or a text.
    """
    sheet = Sheet(path, COLUMNS)
    rows = {row["key"]: row for row in sheet.records()}
    for result in results:
        for essay in filter(lambda essay: essay.out_of, result.essays):
            own = result.problem_set
            about = ascii([own.name, own.term, result.key, essay.title, essay.answer])
            key = "k" + hashlib.sha256(about.encode()).hexdigest()[:12]
            if key not in rows:
                answer = " ".join(essay.answer.split())[:MOST_CHARACTERS]
                cells = [*map(as_text, [result.key, essay.title, answer]), f"{essay.out_of:g}"]
                rows[key] = dict(zip(COLUMNS, [*cells, "", "", key], strict=True))
                sheet.rows.append([rows[key].get(name, "") for name in sheet.header])
            _enter(essay, rows[key], path)
    begun = {r.newest for r in results for essay in r.essays if essay.mark is not None}
    for result in results:
        if result.newest in begun:
            result.out_of += sum(essay.out_of for essay in result.essays)
    return sheet


def _enter(essay: Essay, row: dict[str, str], path: Path) -> None:
    essay.comment = row["comment"]
    if not (mark := row["mark"].strip().replace(",", ".")):
        return
    if not re.fullmatch(r"\d*\.?\d+", mark) or float(mark) > essay.out_of:
        raise ValueError(
            f"In {path}, {row['id']} has {row['mark']!r} for {essay.title!r}. "
            f"Give a number from 0 to {essay.out_of:g}."
        )
    essay.mark = float(mark)
