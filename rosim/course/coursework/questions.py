"""One student's version of a problem set."""

import copy
import hashlib
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rosim.course.checking import Exercise
from rosim.course.checking.personal import Personal
from rosim.course.coursework.sets import ProblemSet

MAX_ID_LENGTH = 64


def id_key(student_id: str) -> str:
    """An ID without the differences that typing it twice can make: case and spaces."""
    return "".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def check_id(student_id: Any) -> None:
    if not isinstance(student_id, str):
        raise ValueError('Put your ID in quotation marks, as in student_id="0012345".')
    if len(student_id) > MAX_ID_LENGTH or not student_id.isprintable():
        raise ValueError(f"An ID is at most {MAX_ID_LENGTH} ordinary characters on one line.")


@dataclass(frozen=True, repr=False)
class Paper:
    """Made by `rosim.problem_set`. An empty ID gives practice numbers."""

    problem_set: ProblemSet
    student_id: str

    def question(self, number: int) -> "Question":
        """Your numbers and data for one question, as attributes."""
        if number not in range(1, (count := len(self.problem_set.tasks)) + 1):
            raise ValueError(f"The questions are numbered 1 to {count}. Give a whole number.")
        return Question(self, int(number))

    def __repr__(self) -> str:
        name = f"Problem set {self.problem_set.name}"
        if id_key(self.student_id):
            return f"{name} for {self.student_id}."
        return f"{name} with practice numbers. Type your ID to get your own."


class Question:
    """What a student is given. They get copies, so editing their data cannot move the answer."""

    def __init__(self, paper: Paper, number: int) -> None:
        self._paper, self._number = paper, number
        self._task = paper.problem_set.tasks[number - 1]
        name = "/".join(filter(None, [paper.problem_set.name, paper.problem_set.term]))
        self._given = self._task.numbers(Personal(f"{name}/{number}/{id_key(paper.student_id)}"))
        if not isinstance(self._given, dict):
            raise ValueError('`numbers` must return a dict, such as {"n_seeds": 500}.')
        vars(self).update(copy.deepcopy(self._given))

    @cached_property
    def _exercise(self) -> Exercise:
        exercise = self._task.reference(**self._given)
        if not isinstance(exercise, Exercise):
            raise ValueError("A question's function must return Draws, Estimate or Exact.")
        return exercise

    @property
    def _digest(self) -> str:
        """Stands for the values given, whatever their names and a machine's last bits."""
        values = [x for given in self._given.values() for x in np.asarray(given, object).flat]
        text = " ".join(f"{x:.7g}" if isinstance(x, float) else str(x) for x in values)
        return hashlib.sha256(text.encode()).hexdigest()[:8]

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {_brief(getattr(self, name))}" for name in self._given)


def _brief(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        columns = (" and " if value.shape[1] == 2 else ", ").join(map(str, value.columns))
        return f"a DataFrame of {len(value)} rows, with columns {columns}"
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iuf":
        listed = ", ".join(f"{x:.10g}" for x in value[:9])
        return f"an array of {len(value)} values\n    {listed}" + ", ..." * (len(value) > 9)
    return str(value)
