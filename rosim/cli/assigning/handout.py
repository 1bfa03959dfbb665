"""The student's copy of a problem set, as a notebook."""

import inspect
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rosim.cli.ipynb import KERNELSPEC
from rosim.cli.marking.written import OURS, prompt_cells
from rosim.course.checking import Function
from rosim.course.coursework.questions import VALUE, Problem, problems
from rosim.course.coursework.sets import ProblemSet

LOST_BACKSLASH = re.compile("[\a\b\f\v\r].{0,20}")  # What Python makes of \alpha or \frac.
STEPS = """{personal}{checks}

1. Run the set-up cells. Type your ID in the cell after them, and run that too.
2. Answer each question in place of the three dots, adding cells as you like. Check the values \
that your code makes, and do not retype them: the notebook shows them rounded. Run a check as \
often as you want: only its last result counts. If you check one question in several cells, the \
one nearest the end of the notebook counts. Draw every random number from `rng`, and pass \
`rng=rng` to `rosim`, so that your notebook gives the same results each time.
3. Follow the steps under "Handing in" at the end."""
PERSONAL = "Your numbers and data come from your ID, so your answers will differ from your \
classmates'. "
CHECKS = {
    True: "A check tells you whether your answer is right.",
    False: "A check only records your answer. It does not say whether the answer is right.",
}
TYPE_ID = """Type your ID between the quotation marks, exactly as your teacher knows it. \
Capitals and spaces make no difference."""
HANDING_IN = """## Handing in

1. From the Kernel menu choose **Restart Kernel and Run All Cells**, and then save.
2. Add a cell at the very end, and run `!rosim verify "{file}"` in it. It runs a copy of the saved \
file from a clean kernel, and tells you whether the results are the same. The cell can stay.
3. Hand in this `.ipynb` file with its outputs. The marks are worked out from them, so do not \
clear them."""
QUESTIONS = '''# @title This cell sets up the questions. Run it, and do not change it.
from rosim.course.coursework.sets import from_source

QUESTIONS = from_source("""
{}
""")'''


def notebook(problem_set: ProblemSet, code: str, file: str) -> NotebookNode:
    """A bundled set is found by its number. Any other carries `code`, from `excerpt`."""
    personal = PERSONAL if any(task.numbers for task in problem_set.tasks) else ""
    steps = STEPS.format(personal=personal, checks=CHECKS[bool(problem_set.practice)])
    opening = f"# {problem_set.title}\n\n{inspect.cleandoc(problem_set.intro)}\n\n{steps}"
    cells = [new_markdown_cell(opening), new_code_cell(inspect.cleandoc(problem_set.setup))]
    if not problem_set.is_bundled:
        folded = {"jupyter": {"source_hidden": True}, "cellView": "form", "editable": False}
        quoted = code.replace("\\", "\\\\").replace('"', '\\"')
        cells.append(new_code_cell(QUESTIONS.format(quoted), metadata=folded))
    which = problem_set.name if problem_set.is_bundled else "QUESTIONS"
    cells.append(new_markdown_cell(TYPE_ID))
    cells.append(new_code_cell(f'mine = rosim.problem_set({which}, student_id="")'))
    for problem in problems(problem_set):
        cells += _question_cells(problem, problem_set.setup)
    cells += map(new_markdown_cell, [*prompt_cells(problem_set), HANDING_IN.format(file=file)])
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
        if slip := LOST_BACKSLASH.search(cell.source):
            raise ValueError(
                f"A backslash was lost in {slip[0]!r}. Put r before that text's quotes."
            )
        if "<!--" in OURS.sub("", cell.source):
            raise ValueError("Students could read your <!-- comment -->. Make it a Python comment.")
    return new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})


def _question_cells(problem: Problem, setup: str) -> list[NotebookNode]:
    """The wording, the student's values if they are new, and the check."""
    task, label = problem.task, problem.label
    if not task.wording:
        raise ValueError(f"Question {label}'s function needs a docstring, which is its wording.")
    text = f"## Question {label}: {task.title}\n\n{task.wording}\n\n*Marks: {task.marks:g}.*"
    if task.hint:
        hint = inspect.cleandoc(task.hint)
        text += f"\n\n<details><summary>Hint</summary>\n\n{hint}\n\n</details>"
    in_code = " ".join(re.findall("`[^`]+`", text))
    if unknown := set(VALUE.findall(in_code)) - set(problem.given):
        raise ValueError(f"Question {label} speaks of q.{min(unknown)}, which it does not give.")
    cells = [new_markdown_cell(problem.with_variable(text))]
    q = problem.variable
    question = f"mine.question({label if label.isdigit() else repr(label)})"
    if problem.given and (task.numbers or task.link != "part"):
        cells.append(new_code_cell(f"{q} = {question}\n{q}"))
        question = q
    answer = task.reference.__name__
    if answer in re.findall(r"\w+", setup) or re.fullmatch(r"q\d+|mine|QUESTIONS", answer):
        answer += "_answer"
    prompt = "  # Replace this line with your function." * isinstance(problem.exercise, Function)
    return [*cells, new_code_cell(f"{answer} = ...{prompt}\n\nrosim.check({question}, {answer})")]
