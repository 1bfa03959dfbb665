"""A student's ID, and the version of a question that it gives."""

import copy
import hashlib
import inspect
import re
import unicodedata
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from rosim.course.checking import Exercise
from rosim.course.coursework.personal import Personal
from rosim.course.coursework.sets import ProblemSet

MAX_ID_LENGTH = 64
VALUE = re.compile(r"(?<![\w.])q\.([^\W\d]\w*)")  # As a wording names one: q.n_seeds


def id_key(student_id: str) -> str:
    """An ID without the differences that typing it twice can make: case and spaces."""
    return "".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def check_id(student_id: Any) -> None:
    if not isinstance(student_id, str):
        raise ValueError('Put your ID in quotation marks, as in student_id="0012345".')
    if len(student_id) > MAX_ID_LENGTH or not student_id.isprintable():
        raise ValueError(f"An ID is at most {MAX_ID_LENGTH} ordinary characters on one line.")


class Problem:
    """One task of a set, by its `number` from 1, with the values that one student is `given`."""

    def __init__(self, problem_set: ProblemSet, number: int, student_id: str) -> None:
        self.problem_set, self.number, self.student_id = problem_set, number, student_id
        self.task, self.label = problem_set.tasks[number - 1], problem_set.labels[number - 1]
        name = f"{problem_set.name}/{problem_set.term}" if problem_set.term else problem_set.name
        mine = Personal(f"{name}/{self.label.removesuffix('a')}/{id_key(student_id)}")
        self.given = self.task.numbers(mine) if self.task.numbers else {}
        if not isinstance(self.given, dict):
            raise ValueError('`numbers` must return a dict, such as {"n_seeds": 500}.')
        if self.task.link != "question":
            self.given = Problem(problem_set, number - 1, student_id).given | self.given

    @property
    def variable(self) -> str:
        """What holds the values in the student's copy: q2, for question 2 and all its parts."""
        return "q" + re.sub("[a-z]", "", self.label)

    def with_variable(self, text: str) -> str:
        """The wording, with q2.x in place of q.x."""
        return VALUE.sub(lambda q: f"{self.variable}.{q[1]}" if q[1] in self.given else q[0], text)

    @cached_property
    def exercise(self) -> Exercise:
        """The question's function gets the values that it names."""
        function = self.task.reference
        takes = inspect.getfullargspec(function)
        names = self.given if takes.varkw else takes.args + takes.kwonlyargs
        values = {name: value for name, value in self.given.items() if name in names}
        exercise = function(**values) if values else _for_everyone(function)
        if not isinstance(exercise, Exercise):
            raise ValueError("A question's function must return an exercise, such as Exact(3).")
        return exercise

    @property
    def digest(self) -> str:
        """Stands for the values, files and inputs given, whatever their names and last bits."""
        inputs = sum(getattr(self.exercise, "inputs", []), ())
        everything = [*self.given.values(), *self.problem_set.shared, *inputs]
        values = [x for given in everything for x in np.asarray(given, object).flat]
        text = " ".join(f"{x:.7g}" if isinstance(x, float) else str(x) for x in values)
        return hashlib.sha256(text.encode()).hexdigest()[:8]


class Question:
    """What a student is given. They get copies, so editing their data cannot move the answer."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        vars(self).update(copy.deepcopy(problem.given))

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {_brief(getattr(self, name))}" for name in self._problem.given)


def _brief(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        columns = (" and " if value.shape[1] == 2 else ", ").join(map(str, value.columns))
        return f"a DataFrame of {len(value)} rows, with columns {columns}"
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iuf":
        listed = ", ".join(f"{x:.10g}" for x in value[:9])
        more = ", ..." if len(value) > 9 else ""
        return f"an array of {len(value)} values\n    {listed}{more}"
    return str(value)


def problems(own: ProblemSet, student_id: str = "") -> list[Problem]:
    return [Problem(own, k + 1, student_id) for k in range(len(own.tasks))]


@cache
def _for_everyone(function: Any) -> Any:
    """An exercise that no ID changes is made, and so simulated, only once."""
    return function()
