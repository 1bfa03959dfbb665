"""The part of a set's file that goes into the student's copy: no more code than it needs."""

import ast
import base64
import dis
import inspect
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rosim.cli.marking.written import asked
from rosim.course.checking import Choice, Function
from rosim.course.coursework.questions import problems
from rosim.course.coursework.sets import ProblemSet, blaming, bundled_files, from_source

MAX_PACKED = 2_000_000
OPENING = """import numpy as np, pandas as pd
from numpy import inf, nan
from rosim.course.checking import Choice as _Choice, Function as _Function
from rosim.course.coursework.sets import ProblemSet as _Set, form as _form
_set = _Set('', name={own.name!r}, term={own.term!r}, practice={own.practice!r})
_set.asks = {asks!r}"""


def student_code(own: ProblemSet, source: str) -> tuple[str, list[str]]:
    """The statements that the questions cannot do without, and the names that they define."""
    exercises = [problem.exercise for problem in problems(own)]
    statements = _statements(own, source, exercises)
    needed = _needed({"_question"}, statements)
    kept = [statement for statement in statements if _defines(statement) & needed]
    own_code = [line for line in kept if not line.startswith(("import ", "from ", "_question ="))]
    shown = sorted(set().union(*map(_defines, own_code)))
    if not own.practice:
        _refuse_leaks(own, shown, needed, statements)
    asks = {"forms": [x.form for x in exercises], "names": own.names, "written": asked(own)}
    code = "\n".join([OPENING.format(own=own, asks=asks), *map(_packed, own.files), *kept])
    _confirm(own, code)
    return code, shown


def _digests(own: ProblemSet) -> list[str]:
    return [problem.digest for i in range(20) for problem in problems(own, f"s{i}")]


def _packed(name: str) -> str:
    """The statement that puts one of the set's files beside the student's notebook."""
    path = Path(name)
    packed = zlib.compress(path.read_bytes())
    if path.anchor or ".." in path.parts or len(packed) > MAX_PACKED:
        raise ValueError(
            f"A copy can carry a file from the set's own folder, of up to {MAX_PACKED // 10**6} MB "
            f"when zipped. Move {name} there, or take it out of files= and hand it out yourself."
        )
    return f"_set.unpack({path.as_posix()!r}, '''\n{base64.encodebytes(packed).decode()}''')"


def _statements(own: ProblemSet, source: str, exercises: list[Any]) -> list[str]:
    """The file's statements, with no comments or docstrings.

    A question's decorator gives way to a statement that defines `_question`, and names only its
    numbers and its reference. In a set for marks, the form of the answer stands for the reference.
    A second statement defines `_withheld`, and names the reference and the solution.
    """
    first_lines = [task.reference.__code__.co_firstlineno for task in own.tasks]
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
        k = first_lines.index(decorators[0].lineno)
        options = {option.arg: ast.unparse(option.value) for option in decorators[0].keywords}
        numbers, solution = options.get("numbers"), options.get("solution")
        reference = node.name if own.practice else _stand_in(exercises[k])
        statements += [
            ast.unparse(node),
            f"_question = _set.{own.tasks[k].link}('', numbers={numbers})({reference})",
            f"_withheld = {node.name}, {solution}",
        ]
    return statements


def _stand_in(exercise: Any) -> str:
    """Code for an exercise that can read an answer to this one, but not judge it."""
    if isinstance(exercise, Choice):
        return f"lambda: _Choice({exercise.is_truth or 'a'!r})"
    if isinstance(exercise, Function):
        return f"lambda: _Function(None, [{', '.join(map(_literal, exercise.inputs))}])"
    return f"_form{exercise.form}"


def _literal(value: Any) -> str:
    """Code that makes this value."""
    match value:
        case tuple():
            return f"({''.join(_literal(item) + ',' for item in value)})"
        case pd.DataFrame():
            return f"pd.DataFrame({value.to_dict('list')}, {value.index.tolist()})"
        case pd.Series():
            return f"pd.Series({value.tolist()}, {value.index.tolist()})"
        case np.ndarray():
            return f"np.array({value.tolist()})"
    return repr(value)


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


def _refuse_leaks(own: ProblemSet, shown: list[str], needed: set[str], every: list[str]) -> None:
    """Students may get imports, and the single values and functions that no reference uses.

    Of a dict or any other object they would get all, and we cannot tell which parts are secret.
    """
    if own.name in bundled_files():
        raise ValueError(f"The package gives verdicts for set {own.name}. Choose another name.")
    secret = _needed({"_withheld"}, every)
    for name in shown:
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


def _confirm(own: ProblemSet, code: str) -> None:
    """Refuse a copy that, away from the teacher's folder, gives other numbers than marking will."""
    cause = "The student's copy cannot make its numbers from the set's file and its files= alone"
    with tempfile.TemporaryDirectory() as empty, blaming(cause, Path(empty)):
        found = _digests(from_source(code))
    if found != _digests(own):
        raise ValueError(
            "The student's copy would give other numbers than marking does. Draw them only from "
            "`mine`, and make each value that they share in one statement at the file's top level. "
            "Each input of a Function must be the same for all students."
        )
