"""Written questions: their cells in the student's copy, and finding the answers again."""

import difflib
import re
from typing import Any

from rosim.course.coursework.record import dicts, joined
from rosim.course.coursework.sets import ProblemSet

PLACEHOLDER = "*Double-click here and write two or three sentences.*"
NEXT_SECTION = re.compile(r"\s*## (Question \d|Handing in)")


def prompt_cells(problem_set: ProblemSet) -> list[str]:
    cells = []
    for number, task in enumerate(problem_set.essays, 1):
        marks = f"\n\n*Marks: {task.marks:g}, given by your teacher.*" * bool(task.marks)
        cells += [f"## {task.title}\n\n{task.wording}{marks}\n\n<!-- written {number} -->"]
        cells += [PLACEHOLDER]
    return cells


def answers(problem_set: ProblemSet, notebook: dict[str, Any]) -> list[str]:
    """Whatever was typed under each prompt. Editors rewrite cells' ids, so we go by text."""
    found: list[list[str]] = [[] for _ in problem_set.essays]
    current: list[str] = []
    for source in (joined(cell.get("source")) for cell in dicts(notebook["cells"])):
        lines = source.replace(PLACEHOLDER, "").strip().splitlines()
        current = [] if NEXT_SECTION.match(source) else current
        for k, task in enumerate(problem_set.essays):
            has_title = lines[:1] == [f"## {task.title}"] and "<!-- written" not in source
            if has_title or f"<!-- written {k + 1} -->" in source:
                current, lines = found[k], [x for x in lines if not x.startswith("## ")]
        current += [*lines, ""]
    ours = "\n".join(prompt_cells(problem_set)).splitlines()
    return ["\n".join(x for x in lines if not _is_among(x, ours)).strip() for lines in found]


def _is_among(line: str, ours: list[str]) -> bool:
    """Nearly will do, since the wording may have been mended after this copy was handed out."""
    return bool(line) and (line in ours or bool(difflib.get_close_matches(line, ours, 1, 0.95)))
