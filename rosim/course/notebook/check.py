"""The notebook's side of exercises and coursework: `rosim.check` and `rosim.problem_set`."""

import html
from dataclasses import dataclass, replace
from typing import Any

from IPython import get_ipython
from IPython.display import display

from rosim.course.checking import Exercise, Verdict
from rosim.course.checking.answers import Unreadable
from rosim.course.checking.kinds import Summary
from rosim.course.coursework.questions import Paper, Question, check_id
from rosim.course.coursework.record import Record
from rosim.course.coursework.sets import ProblemSet, bundled, bundled_files
from rosim.notebooks import exercises


def check(exercise: str | Exercise | Question, answer: Any) -> Verdict:
    """Say whether `answer` is right, allowing for its Monte Carlo error.

    `exercise` is a number such as "1.1", a problem set's question, or an exercise of your own.
    Any seed and any correct method passes. In a test, write `check(...).require()`.
    """
    if isinstance(exercise, Question):
        paper, number = exercise._paper, exercise._number
        verdict, summary = _assess(exercise._exercise, answer, paper.problem_set.practice)
        if verdict.status == "recorded" and not paper.student_id:
            verdict = replace(verdict, message="It earns nothing until you type your ID above.")
        record = Record.of(paper, question=number, answer=summary, numbers=exercise._digest)
        return _show(replace(verdict, label=f"Question {number}"), record)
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
    check_id(student_id := student_id.strip() if isinstance(student_id, str) else student_id)
    mine = Paper(number, student_id)
    if get_ipython() is not None:
        record = Record.of(mine).as_output(html.escape(repr(mine)))
        display({"text/plain": repr(mine)} | record, raw=True)
    return mine


def _assess(exercise: Any, answer: Any, judge: bool = True) -> tuple[Verdict, Summary | None]:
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
    if judge:
        return exercise.judge(summary), summary
    if "n" in summary and summary["n"] < exercise.n:
        return Verdict("too few", f"Hand in {exercise.n:,} draws, not {summary['n']:,}."), summary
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
    return _Shown(verdict.status, verdict.message, verdict.label, shell.execution_count)
