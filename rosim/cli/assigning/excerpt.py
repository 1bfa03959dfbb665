"""The part of a set's file that goes into the student's copy: no more code than it needs."""

import ast
import contextlib
import dis
import hashlib
import inspect
import tempfile
from typing import Any

import numpy as np

from rosim.cli.marking.written import asked
from rosim.course.coursework.questions import Problem
from rosim.course.coursework.sets import ProblemSet, blaming, bundled_files, form_of, from_source

OPENING = """from rosim.course.coursework.sets import ProblemSet as _Set, form as _form
_set = _Set('', name={name!r}, term={term!r}, practice={practice})
_set.asks = {asks!r}  # {edition}"""


def student_code(own: ProblemSet, source: str) -> tuple[str, list[str]]:
    """The statements that the questions cannot do without, and the names that they define."""
    statements = _statements(own, source)
    needed = _needed({"_question"}, statements)
    kept = [statement for statement in statements if _defines(statement) & needed]
    if not own.practice:
        _refuse_leaks(own, kept, needed, statements)
    asks = {"forms": _forms(own), "names": own.names, "written": asked(own)}
    opening = OPENING.format(
        name=own.name, term=own.term, practice=bool(own.practice), asks=asks, edition=edition(own)
    )
    code = "\n".join([opening, *kept])
    _confirm(own, code)
    return code, sorted(set().union(*map(_defines, kept)) - {"_question"})


def edition(own: ProblemSet) -> str:
    """A label that changes with the numbers that students get, or the answers asked of them."""
    digest = hashlib.sha256(repr([_forms(own), own.names, _digests(own)]).encode())
    return f"Edition {digest.hexdigest()[:8]}"


def _forms(own: ProblemSet) -> list[tuple[int, int]]:
    return [form_of(Problem(own, k + 1, "").exercise) for k in range(len(own.tasks))]


def _digests(own: ProblemSet) -> list[str]:
    ids = ["", *(f"s{i}" for i in range(20))]
    return [Problem(own, k + 1, name).digest for k in range(len(own.tasks)) for name in ids]


def _statements(own: ProblemSet, source: str) -> list[str]:
    """The file's statements, with no comments or docstrings.

    A question's decorator gives way to a statement that defines `_question`, and names only its
    numbers and its reference. In a set for marks, the form of the answer stands for the reference.
    """
    first_lines = [task.reference.__code__.co_firstlineno for task in own.tasks]
    forms = dict(zip(first_lines, _forms(own), strict=True))
    statements = []
    node: Any
    for node in ast.parse(source).body:
        for inner in ast.walk(node):
            if isinstance(inner, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(inner):
                inner.body = inner.body[1:] or [ast.Pass()]
        decorators = getattr(node, "decorator_list", [])
        if not decorators or decorators[0].lineno not in first_lines:
            statements.append(ast.unparse(node))
            continue
        node.decorator_list = []
        numbers = next(ast.unparse(k.value) for k in decorators[0].keywords if k.arg == "numbers")
        reference = node.name if own.practice else f"_form{forms[decorators[0].lineno]}"
        statements.append(ast.unparse(node))
        statements.append(f"_question = _set.question('', numbers={numbers})({reference})")
    return statements


def _needed(names: set[str], statements: list[str]) -> set[str]:
    """These names, those that their definitions use, and so on."""
    used = [_uses(statement) for statement in statements if _defines(statement) & names]
    more = names.union(*used)
    return names if more == names else _needed(more, statements)


def _defines(code: Any) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}


def _uses(code: Any) -> set[str]:
    """The names that a statement, or a function within it, reads from the file's top level."""
    names = set()
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            names.add(step.argval)
        elif inspect.iscode(step.argval):
            names |= _uses(step.argval)
    return names


def _refuse_leaks(own: ProblemSet, kept: list[str], needed: set[str], every: list[str]) -> None:
    """Students may get imports, and the single values and functions that no reference uses.

    Of a dict or any other object they would get all, and we cannot tell which parts are secret.
    """
    if own.name in bundled_files():
        raise ValueError(f"The package gives verdicts for set {own.name}. Choose another name.")
    secret = _needed(_answer_names(own), every)
    ours = [line for line in kept if not line.startswith(("import ", "from ", "_question ="))]
    for name in sorted(set().union(*map(_defines, ours))):
        value = own.tasks[0].reference.__globals__.get(name)
        if name not in needed:
            raise ValueError(f"Students would get {name}. Set it in a statement of its own.")
        if name in secret:
            raise ValueError(
                f"The numbers are made with {name}, which is part of an answer, so students must "
                "not get it. They can read all that numbers= uses. If it is no secret, write it "
                "out inside the numbers= function."
            )
        if not inspect.isfunction(value) and not np.isscalar(value):
            raise ValueError(
                f"The numbers are made with {name}, and students would get all that it holds. "
                "Write the parts that they may see inside the numbers= function instead."
            )


def _answer_names(own: ProblemSet) -> set[str]:
    functions = [function for task in own.tasks for function in (task.reference, task.solution)]
    return {name for f in filter(inspect.isfunction, functions) for name in (f.__name__, *_uses(f))}


def _confirm(own: ProblemSet, code: str) -> None:
    """Refuse a copy that, away from the teacher's folder, gives other numbers than marking will."""
    cause = "The student's copy cannot make its numbers from the set's file alone"
    with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty), blaming(cause):
        found = _digests(from_source(code))
    if found != _digests(own):
        raise ValueError(
            "The student's copy would give other numbers than marking does. Draw them only from "
            "`mine`, and make each value that they share in one statement at the file's top level."
        )
