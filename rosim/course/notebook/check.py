"""The notebook's side of exercises and coursework: `rosim.check` and `rosim.problem_set`."""

from dataclasses import dataclass, replace
from typing import Any

from IPython import get_ipython
from IPython.display import display

from rosim.course.checking import Exercise, Verdict
from rosim.course.checking.answers import Unreadable
from rosim.course.checking.kinds import Summary
from rosim.course.coursework.questions import ProblemSet, Question
from rosim.course.coursework.record import Record
from rosim.notebooks import exercises


def check(exercise: str | Exercise | Question, answer: Any) -> Verdict:
    """Say whether `answer` is right, allowing for its Monte Carlo error.

    `exercise` is a number such as "1.1", a problem set's question, or an exercise of your own.
    Any seed and any correct method passes. In a test, write `check(...).require()`.
    """
    if isinstance(exercise, Question):
        verdict, summary = _assess(exercise._exercise, answer)
        record = Record(exercise.problem_set, exercise.number, summary)
        return _show(replace(verdict, label=f"Question {exercise.number}"), record.as_output())
    if isinstance(exercise, Exercise):
        return _show(_assess(exercise, answer)[0], {})
    verdict, _ = _assess(exercises.find(str(exercise)), answer)
    return _show(replace(verdict, label=f"Exercise {exercise}"), {})


def problem_set(number: int, student_id: str) -> ProblemSet:
    """Your own version of problem set 1, 2 or 3. Its `question(1)` holds your numbers."""
    mine = ProblemSet(number, student_id.strip() if isinstance(student_id, str) else student_id)
    if get_ipython() is not None:
        display({"text/plain": repr(mine)} | Record(mine).as_output(), raw=True)
    return mine


def _assess(exercise: Exercise, answer: Any) -> tuple[Verdict, Summary | None]:
    if answer is ... or (isinstance(answer, tuple | list) and any(x is ... for x in answer)):
        return Verdict(
            "unanswered", "Replace the three dots with your answer, and run again."
        ), None
    if answer is None:
        advice = "The answer is still None. If it comes from a function, end that with return."
        return Verdict("unanswered", advice), None
    try:
        summary = exercise.read(answer)
    except Unreadable as problem:
        return problem.verdict, None
    return exercise.judge(summary), summary


@dataclass(frozen=True, repr=False)
class _Shown(Verdict):
    """A verdict that its cell has displayed, and must not repeat as the cell's last value."""

    cell: int = 0

    def _ipython_display_(self) -> None:
        if get_ipython().execution_count != self.cell:
            display(Verdict(self.status, self.message, self.label))


def _show(verdict: Verdict, record: dict[str, Any]) -> Verdict:
    """Display at once, so that a check counts wherever in its cell it stands."""
    if (shell := get_ipython()) is None:
        return verdict
    display({"text/plain": repr(verdict), "text/html": verdict._repr_html_()} | record, raw=True)
    return _Shown(verdict.status, verdict.message, verdict.label, shell.execution_count)
