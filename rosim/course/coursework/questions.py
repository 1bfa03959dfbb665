"""One student's version of a problem set."""

import copy
import numbers
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rosim.course.checking import Exercise
from rosim.course.checking.personal import Personal
from rosim.notebooks.exercises import set1, set2, set3

SETS = {1: set1.QUESTIONS, 2: set2.QUESTIONS, 3: set3.QUESTIONS}
MAX_ID_LENGTH = 64


@dataclass(frozen=True, repr=False)
class ProblemSet:
    """Made by `rosim.problem_set`. An empty ID gives practice numbers."""

    number: int
    student_id: str

    def __post_init__(self) -> None:
        _check_number(self.number, len(SETS), "problem sets")
        if not isinstance(self.student_id, str):
            raise ValueError('Put your ID in quotation marks, as in student_id="0012345".')
        if len(self.student_id) > MAX_ID_LENGTH or not self.student_id.isprintable():
            raise ValueError(f"An ID is at most {MAX_ID_LENGTH} ordinary characters on one line.")

    @property
    def key(self) -> str:
        """The ID without the differences that typing it twice can make: case and spaces."""
        return "".join(unicodedata.normalize("NFKC", self.student_id).casefold().split())

    @property
    def n_questions(self) -> int:
        return len(SETS[self.number])

    def question(self, number: int) -> "Question":
        """Your numbers and data for one question, as attributes."""
        _check_number(number, self.n_questions, "questions")
        make = SETS[self.number][number - 1]
        given, exercise = make(Personal(f"{self.number}/{number}/{self.key}"))
        return Question(self, int(number), exercise, given)

    def __repr__(self) -> str:
        if self.key:
            return f"Problem set {self.number} for {self.student_id}."
        return f"Problem set {self.number} with practice numbers. Type your ID to get your own."


class Question:
    """What a student is given. They get copies, so editing their data cannot move the answer."""

    def __init__(
        self, problem_set: ProblemSet, number: int, exercise: Exercise, given: dict[str, Any]
    ) -> None:
        self.problem_set, self.number, self._exercise = problem_set, number, exercise
        self._names = list(given)
        vars(self).update(copy.deepcopy(given))

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {_brief(getattr(self, name))}" for name in self._names)


def _check_number(number: Any, count: int, things: str) -> None:
    if not isinstance(number, numbers.Integral) or isinstance(number, bool):
        raise ValueError(f"The {things} are numbered 1 to {count}. Give a whole number.")
    if not 1 <= int(number) <= count:
        raise ValueError(f"The {things} are numbered 1 to {count}. You gave {number}.")


def _brief(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return f"a DataFrame of {len(value)} rows, with columns {' and '.join(value.columns)}"
    if isinstance(value, np.ndarray):
        listed = ", ".join(f"{x:.10g}" for x in value[:9])
        return f"an array of {len(value)} values\n    {listed}" + ", ..." * (len(value) > 9)
    return str(value)
