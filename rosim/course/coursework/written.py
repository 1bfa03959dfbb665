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
        marks = f"*Marks: {task.marks:g}, given by your teacher.*\n\n" if task.marks else ""
        prompt = f"## {task.title}\n\n{task.wording}\n\n{marks}{ANSWER_BELOW.format(number)}"
        cells += [prompt, PLACEHOLDER]
    return cells


def answers(problem_set: ProblemSet, notebook: dict[str, Any]) -> list[str]:
    """Whatever was typed under each prompt. Editors rewrite cells' ids, so we go by text."""
    found: list[list[str]] = [[] for _ in problem_set.essays]
    current: list[str] = []
    for cell in dicts(notebook["cells"]):
        source = joined(cell.get("source"))
        if source.startswith("## Handing in"):
            current = []
        for k, task in enumerate(problem_set.essays):
            line = ANSWER_BELOW.format(k + 1)
            if line in source:
                current, source = found[k], END_OF_PROMPT.split(source, 1)[1].replace(line, "")
            elif source.startswith(f"## {task.title}\n") and "<!--" not in source:
                # Version 0.1.0 wrote no such line. Its prompt is a heading and one paragraph.
                current, source = found[k], "".join(source.split("\n\n", 2)[2:])
        current.append(source.replace(PLACEHOLDER, "").strip())
    return ["\n\n".join(filter(None, texts)) for texts in found]
