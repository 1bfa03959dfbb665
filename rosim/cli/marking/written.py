"""Written questions: their cells in the student's copy, and finding the answers again."""

import re
from typing import Any

from rosim.cli.marking.results import Essay
from rosim.cli.marking.saved import Notebook, source_of
from rosim.course.coursework.sets import ProblemSet

PLACEHOLDER = "*Double-click here and write two or three sentences.*"
ANSWER_BELOW = "<!-- Written answer {} goes below this line. -->"
OURS = re.compile(r"\*Marks: \S+, given by your teacher\.\*|<!-- Written answer \d+ .*?-->")


def prompt_cells(problem_set: ProblemSet) -> list[str]:
    cells = []
    for number, task in enumerate(problem_set.essays, 1):
        marks = f"*Marks: {task.marks:g}, given by your teacher.*\n\n" if task.marks else ""
        prompt = f"## {task.title}\n\n{task.wording}\n\n{marks}{ANSWER_BELOW.format(number)}"
        cells += [prompt, PLACEHOLDER]
    return cells


def asked(problem_set: ProblemSet) -> list[tuple[str, str]]:
    return [(task.title, task.wording) for task in problem_set.essays]


def essays(own: ProblemSet, questions: Any, notebook: Notebook) -> list[Essay]:
    """The answers to the `questions` that a copy asked, with the marks that the set gives them.

    A question is known by its title or, if that was reworded and none was added, by its place.
    """
    found = answers(questions, notebook)
    titles = [essay.title for essay in found]
    for k, task in enumerate(own.essays):
        if titles.count(task.title) == 1:
            found[titles.index(task.title)].out_of = task.marks
        elif len(found) == len(own.essays):
            found[k].out_of = found[k].out_of or task.marks
    return found


def answers(questions: list[tuple[str, str]], notebook: Notebook) -> list[Essay]:
    """All that we did not write, from each question's cell to the next one's.

    Editors rewrite cells' ids, so we go by the heading or the marker, whichever is left.
    """
    found: dict[int, list[str]] = {}
    loose: list[str] = []  # What follows the last check, before any question's cell.
    current = loose
    for cell in notebook["cells"]:
        source = source_of(cell)
        signs = [
            (source.split("\n")[0] == f"## {title}", ANSWER_BELOW.format(k + 1) in source)
            for k, (title, _) in enumerate(questions)
        ]
        if source.startswith("## Handing in"):
            current = []
        elif any(map(any, signs)):
            k = max(range(len(signs)), key=lambda k: (signs[k], k not in found))
            current, (title, wording) = found.setdefault(k, []), questions[k]
            for line in [f"## {title}", *wording.splitlines()]:
                source = source.replace(line.strip(), "", 1)
        current.append(OURS.sub("", source).replace(PLACEHOLDER, "").strip())
        if current is loose and cell.get("cell_type") == "code":
            loose.clear()
    texts = {k: "\n\n".join(filter(None, parts)) for k, parts in ({0: loose} | found).items()}
    return [Essay(*pair, texts.get(k, ""), k not in found) for k, pair in enumerate(questions)]
