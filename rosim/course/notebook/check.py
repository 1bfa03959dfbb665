"""The notebook's side of exercises and coursework: `rosim.check` and `rosim.problem_set`."""

import html
from dataclasses import dataclass, replace
from typing import Any

from IPython import get_ipython
from IPython.display import display

from rosim.course.checking import Exercise, Verdict
from rosim.course.checking.answers import Summary, Unreadable
from rosim.course.coursework.questions import Problem, Question, check_id
from rosim.course.coursework.record import Record
from rosim.course.coursework.sets import ProblemSet, bundled, bundled_files
from rosim.notebooks import exercises


@dataclass(frozen=True, repr=False)
class Paper:
    """Made by `rosim.problem_set`. An empty ID gives practice numbers."""

    problem_set: ProblemSet
    student_id: str

    def question(self, number: int | str) -> Question:
        """Your numbers and data for a question such as 1, or a part such as "2b", as attributes."""
        labels = self.problem_set.labels
        for k, label in enumerate(labels, 1):
            if label in (str(number), f"{number}a"):
                return Question(Problem(self.problem_set, k, self.student_id))
        raise ValueError(f"The questions are numbered {', '.join(labels)}.")

    def __repr__(self) -> str:
        name = f"Problem set {self.problem_set.name}"
        if self.student_id:
            return f"{name} for {self.student_id}."
        return f"{name} with practice numbers. Type your ID to get your own."


def check(exercise: str | Exercise | Question, answer: Any) -> Verdict:
    """Say whether `answer` is right, allowing for its Monte Carlo error.

    `exercise` is a number such as "1.1", a problem set's question, or an exercise of your own.
    Any seed and any correct method passes. In a test, write `check(...).require()`.
    """
    if isinstance(exercise, Question):
        return _check_question(exercise._problem, answer)
    if isinstance(exercise, Exercise):
        return _show(_assess(exercise, answer)[0])
    verdict, _ = _assess(exercises.find(str(exercise)), answer)
    return _show(replace(verdict, label=f"Exercise {exercise}"))


def problem_set(number: int | ProblemSet, student_id: str) -> Paper:
    """Your own version of a problem set. Its `question(1)` holds your numbers.

    `number` is a bundled set's number, or the set that your teacher's notebook defines.
    """
    if not isinstance(number, ProblemSet):
        if str(number) not in bundled_files():
            raise ValueError(f"The problem sets are numbered 1 to {len(bundled_files())}.")
        number = bundled(str(number))
    if isinstance(student_id, str):
        student_id = student_id.strip()
    check_id(student_id)
    mine = Paper(number, student_id)
    if get_ipython() is not None:
        record = Record.of(number, student_id).as_output(html.escape(repr(mine)))
        display({"text/plain": repr(mine)} | record, raw=True)
    return mine


def _check_question(problem: Problem, answer: Any) -> Verdict:
    own, student_id, number = problem.problem_set, problem.student_id, problem.number
    verdict, summary = _assess(problem.exercise, answer, judge=own.practice)
    if verdict.status == "recorded" and not student_id:
        verdict = replace(verdict, message="It earns nothing until you type your ID above.")
    record = Record.of(own, student_id, question=number, answer=summary, numbers=problem.digest)
    return _show(replace(verdict, label=f"Question {problem.label}"), record)


def _assess(exercise: Any, answer: Any, judge: bool = True) -> tuple[Verdict, Summary | None]:
    if answer is ... or (isinstance(answer, tuple | list) and any(x is ... for x in answer)):
        advice = "Replace the three dots with your answer, and run again."
        return Verdict("unanswered", advice), None
    if answer is None:
        advice = "The answer is still None. If it comes from a function, end that with return."
        return Verdict("unanswered", advice), None
    try:
        summary = exercise.read(answer)
    except Unreadable as problem:
        return problem.verdict, None
    if judge or ("n" in summary and summary["n"] < exercise.n):  # "Too few" gives nothing away.
        return exercise.judge(summary), summary
    return Verdict("recorded", "It has the right form, and is marked after you hand in."), summary


@dataclass(frozen=True, repr=False)
class _Shown(Verdict):
    """A verdict that its cell has displayed, and must not repeat as the cell's last value."""

    cell: int = 0

    def _ipython_display_(self) -> None:
        if get_ipython().execution_count != self.cell:
            display(Verdict(self.status, self.message, self.label))


def _show(verdict: Verdict, record: Record | None = None) -> Verdict:
    """Display at once, so that a check counts wherever in its cell it stands."""
    if (shell := get_ipython()) is None:
        return verdict
    shown = verdict._repr_html_()
    rich = record.as_output(shown) if record else {"text/html": shown}
    display({"text/plain": repr(verdict)} | rich, raw=True)
    return _Shown(**vars(verdict), cell=shell.execution_count)
