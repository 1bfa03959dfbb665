"""A student's ID, and the version of a question that it gives."""

import hashlib
import unicodedata
from functools import cached_property
from typing import Any

import numpy as np

from rosim.course.checking import Exercise
from rosim.course.coursework.personal import Personal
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


class Problem:
    """One question of a set, with the values that one student is `given`."""

    def __init__(self, problem_set: ProblemSet, number: int, student_id: str) -> None:
        self.problem_set, self.number, self.student_id = problem_set, number, student_id
        self.task = problem_set.tasks[number - 1]
        name = f"{problem_set.name}/{problem_set.term}" if problem_set.term else problem_set.name
        self.given = self.task.numbers(Personal(f"{name}/{number}/{id_key(student_id)}"))
        if not isinstance(self.given, dict):
            raise ValueError('`numbers` must return a dict, such as {"n_seeds": 500}.')

    @cached_property
    def exercise(self) -> Exercise:
        exercise = self.task.reference(**self.given)
        if not isinstance(exercise, Exercise):
            raise ValueError("A question's function must return Draws, Estimate or Exact.")
        return exercise

    @property
    def digest(self) -> str:
        """Stands for the values given, whatever their names and a machine's last bits."""
        values = [x for given in self.given.values() for x in np.asarray(given, object).flat]
        text = " ".join(f"{x:.7g}" if isinstance(x, float) else str(x) for x in values)
        return hashlib.sha256(text.encode()).hexdigest()[:8]
