"""The student's copy of a problem set: the wording, and no more code than it needs."""

import ast
import contextlib
import dis
import inspect
import re
import tempfile
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rosim.course.coursework.questions import Paper
from rosim.course.coursework.sets import ProblemSet, blaming, bundled_files, from_source
from rosim.course.coursework.written import prompt_cells

STEPS = """Your numbers and data come from your ID, so your answers will differ from your \
classmates'. {checks}

1. Run the set-up cells. Type your ID in the cell after them, and run that too.
2. Answer each question in place of the three dots, adding cells as you like. Check the values \
that your code makes, and do not retype them: the notebook shows them rounded. Run a check as \
often as you want: only its last result counts. If you check one question in several cells, the \
lowest answer on the page counts. Draw every random number from `rng`, and pass `rng=rng` to \
`rosim`, so that your notebook gives the same results each time.
3. Follow the steps under "Handing in" at the end."""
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
QUESTIONS = '''# @title This cell makes your numbers. Run it, and do not change it.
from rosim.course.coursework.sets import from_source

QUESTIONS = from_source("""
{}
""")'''


def notebook(problem_set: ProblemSet, code: str, file: str) -> NotebookNode:
    """A bundled set is found by its number. Any other carries `code`, from `student_code`."""
    steps = STEPS.format(checks=CHECKS[bool(problem_set.practice)])
    opening = f"# {problem_set.title}\n\n{inspect.cleandoc(problem_set.intro)}\n\n{steps}"
    cells = [new_markdown_cell(opening), new_code_cell(inspect.cleandoc(problem_set.setup))]
    if not problem_set.is_bundled:
        folded = {"jupyter": {"source_hidden": True}, "cellView": "form", "editable": False}
        quoted = code.replace("\\", "\\\\").replace('"', '\\"')
        cells.append(new_code_cell(QUESTIONS.format(quoted), metadata=folded))
    which = problem_set.name if problem_set.is_bundled else "QUESTIONS"
    cells.append(new_markdown_cell(TYPE_ID))
    cells.append(new_code_cell(f'mine = rosim.problem_set({which}, student_id="")'))
    for number in range(1, len(problem_set.tasks) + 1):
        cells += _question_cells(problem_set, number)
    cells += map(new_markdown_cell, [*prompt_cells(problem_set), HANDING_IN.format(file=file)])
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
        if slip := re.search("[\a\b\f\v\r].{0,20}", cell.source):
            raise ValueError(
                f"A backslash was lost in {slip[0]!r}. Put r before that text's quotes."
            )
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _question_cells(problem_set: ProblemSet, number: int) -> list[NotebookNode]:
    task, q = problem_set.tasks[number - 1], f"q{number}"
    text = f"## Question {number}: {task.title}\n\n{task.wording}\n\n*Marks: {task.marks:g}.*"
    if task.hint:
        text += (
            f"\n\n<details><summary>Hint</summary>\n\n{inspect.cleandoc(task.hint)}\n\n</details>"
        )
    given = Paper(problem_set, "").question(number)._given
    if unknown := set(re.findall(r"`q\.(\w+)", text)) - set(given):
        raise ValueError(f"Question {number} speaks of q.{min(unknown)}, which it does not give.")
    answer = task.reference.__name__
    if not task.wording or answer in ("mine", "rng", "np", "rosim"):
        raise ValueError(f"Question {number}'s function needs a docstring and a name of its own.")
    return [
        new_markdown_cell(text.replace("`q.", f"`{q}.")),
        new_code_cell(f"{q} = mine.question({number})\n{q}"),
        new_code_cell(f"{answer} = ...\n\nrosim.check({q}, {answer})"),
    ]


def student_code(own: ProblemSet, source: str, forms: list[str]) -> tuple[str, list[str]]:
    """The statements of a set's file that its copy cannot do without, and the names they define.

    Comments, docstrings and solutions are left behind. In a set for marks so is each reference,
    and one of `forms` stands in its place.
    """
    by_line = {task.reference.__code__.co_firstlineno: k for k, task in enumerate(own.tasks)}
    statements, needed = [], {"_set"}
    for node in ast.parse(source).body:
        decorators = getattr(node, "decorator_list", [])
        k = by_line.get(decorators[0].lineno) if decorators else None
        statements.append(_bare(node, is_question=k is not None))
        if k is not None:
            task = own.tasks[k]
            numbers = next(word.value for word in decorators[0].keywords if word.arg == "numbers")
            reference = task.reference.__name__ if own.practice else f"_form({forms[k]})"
            statements.append(f"_ = _set.question('', numbers={ast.unparse(numbers)})({reference})")
    names = {statement: _names(statement) for statement in statements}
    kept = {statement for statement in statements if statement.startswith("_ = _set.")}
    while wanted := {name for statement in kept for name in names[statement][1]} - needed:
        needed |= wanted
        kept |= {statement for statement in statements if names[statement][0] & wanted}
    shared = sorted({name for statement in kept for name in names[statement][0]} - {"_"})
    if not own.practice:
        code = [statement for statement in kept if not statement.startswith(("import ", "from "))]
        unneeded = {name for statement in code for name in names[statement][0]} - needed - {"_"}
        _refuse_leaks(own, set(shared), unneeded)
    opening = [
        "from rosim.course.coursework.sets import ProblemSet as _Set, form as _form",
        f"_set = _Set('', name={own.name!r}, term={own.term!r}, practice={bool(own.practice)})",
    ]
    return "\n".join(opening + [statement for statement in statements if statement in kept]), shared


def _bare(node: Any, is_question: bool) -> str:
    for inner in ast.walk(node):
        if isinstance(inner, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(inner):
            inner.body = inner.body[1:] or [ast.Pass()]
    if is_question:
        node.decorator_list = []
    return ast.unparse(node)


def _names(statement: str) -> tuple[set[str], set[str]]:
    """The file's names that a statement defines, and those that it uses. Locals are neither."""
    codes = [compile(statement, "", "exec")]
    defined = {i.argval for i in dis.get_instructions(codes[0]) if i.opname == "STORE_NAME"}
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    steps = [step for code in codes for step in dis.get_instructions(code)]
    return defined, {i.argval for i in steps if i.opname in ("LOAD_NAME", "LOAD_GLOBAL")}


def _refuse_leaks(own: ProblemSet, shared: set[str], unneeded: set[str]) -> None:
    secrets = {getattr(f, "__name__", "") for x in own.tasks for f in (x.reference, x.solution)}
    if leaks := shared & (secrets | {"Draws", "Estimate", "Exact"}):
        raise ValueError(f"The numbers are made with {min(leaks)}, which students must not get.")
    if unneeded:
        raise ValueError(f"Students would get {min(unneeded)}. Set it in a statement of its own.")
    if own.name in bundled_files():
        raise ValueError(f"The package gives verdicts for set {own.name}. Choose another name.")


def confirm(own: ProblemSet, code: str) -> None:
    """Refuse a copy that, away from the teacher's folder, gives other numbers than marking will."""
    numbers, ids = range(1, len(own.tasks) + 1), ["", "s1", "s2", "s3"]
    ours = [Paper(own, name).question(k)._digest for name in ids for k in numbers]
    cause = "The student's copy cannot make its numbers from the set's file alone"
    with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty), blaming(cause):
        theirs = from_source(code)
        found = [Paper(theirs, name).question(k)._digest for name in ids for k in numbers]
    if found != ours:
        raise ValueError(
            "The student's copy would give other numbers than marking does. Draw them only from "
            "`mine`, and make each value that they share in one statement at the file's top level."
        )
