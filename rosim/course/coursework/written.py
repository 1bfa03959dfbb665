"""Written questions: their cells in the student's copy, and finding the answers again."""

import re
from typing import Any

from rosim.course.coursework.record import dicts, joined
from rosim.course.coursework.sets import ProblemSet

PLACEHOLDER = "*Double-click here and write two or three sentences.*"
ANSWER_BELOW = "<!-- Written answer {} goes below this line. -->"
END_OF_PROMPT = re.compile(r"\*Marks: .*, given by your teacher\.\*|(?=<!-- Written answer)")


def prompt_cells(problem_set: ProblemSet) -> list[str]:
    cells = []
    for number, task in enumerate(problem_set.essays, 1):
        marks = f"\n\n*Marks: {task.marks:g}, given by your teacher.*" * bool(task.marks)
        cells += [f"## {task.title}\n\n{task.wording}{marks}\n\n{ANSWER_BELOW.format(number)}"]
        cells += [PLACEHOLDER]
    return cells


def answers(problem_set: ProblemSet, notebook: dict[str, Any]) -> list[str]:
    """Whatever was typed under each prompt. Editors rewrite cells' ids, so we go by text."""
    found: list[list[str]] = [[] for _ in problem_set.essays]
    current: list[str] = []
    for source in (joined(cell.get("source")) for cell in dicts(notebook["cells"])):
        current = [] if source.startswith("## Handing in") else current
        for k, task in enumerate(problem_set.essays):
            if (line := ANSWER_BELOW.format(k + 1)) in source:
                current, source = found[k], END_OF_PROMPT.split(source, 1)[1].replace(line, "")
            elif source.startswith(f"## {task.title}\n") and "<!--" not in source:
                # With no such line, the prompt is a heading and one paragraph.
                current, source = found[k], "".join(source.split("\n\n", 2)[2:])
        current.append(source.replace(PLACEHOLDER, "").strip())
    return ["\n\n".join(filter(None, texts)) for texts in found]
