"""Try a question on many IDs, before any student meets it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rosim.course.checking import Draws, Exact
from rosim.course.coursework.questions import Paper
from rosim.course.coursework.sets import ProblemSet, blaming

MOST_ERRORS, MOST_COINCIDENCES = 0.01, 0.05


@dataclass(frozen=True)
class Trial:
    """Shares of the answers tried."""

    right_fails: float
    mistake_passes: dict[str, float]
    classmate_passes: float
    form: str
    """The arguments of `sets.form` that read this question's answers."""

    def __str__(self) -> str:
        return (
            f"right answers fail {self.right_fails:.1%}, "
            f"listed mistakes pass {max(self.mistake_passes.values(), default=0):.1%}, "
            f"a classmate's answer passes {self.classmate_passes:.1%}"
        )

    def warnings(self) -> list[str]:
        found = [
            f'The mistake "{message}" passes for {share:.0%} of IDs. Ask for more draws, or choose '
            "numbers for which it matters."
            for message, share in self.mistake_passes.items()
            if share > MOST_ERRORS
        ]
        if self.right_fails > MOST_ERRORS:
            found.append("Right answers fail too often. Check the reference, or allow more error.")
        if self.classmate_passes > MOST_COINCIDENCES:
            found.append("Classmates' answers coincide. Let the numbers range more widely.")
        return found


def try_question(problem_set: ProblemSet, number: int, n_ids: int) -> Trial:
    rng, solution = np.random.default_rng(number), problem_set.tasks[number - 1].solution
    exercises, right, fails, forms = [], [], 0, set()
    mistakes: dict[int, tuple[str, float]] = {}
    for name in (f"s{1001 + i}" for i in range(n_ids)):
        with blaming(f"Question {number} for the ID {name}"):
            question = Paper(problem_set, name).question(number)
            exercises.append(exercise := question._exercise)
            given = solution(question, rng) if solution else answer(exercise, rng)
            right.append(summary := exercise.read(given))
            fails += not exercise.passes(summary)
            count = len(summary.get("numbers", []))
            forms.add(f"draws={exercise.n}" if isinstance(exercise, Draws) else f"count={count}")
            for k, mistake in enumerate(exercise.mistakes):
                passes = exercise.passes(exercise.read(answer(exercise.made_with(mistake), rng)))
                mistakes[k] = mistake.message, mistakes.get(k, ("", 0))[1] + passes
    if len(forms) > 1:
        raise ValueError(f"Question {number} must ask every student for as many numbers or draws.")
    others = range(1, min(n_ids, 11))
    copied = [exercise.passes(right[i - j]) for i, exercise in enumerate(exercises) for j in others]
    shares = {message: passes / n_ids for message, passes in mistakes.values()}
    return Trial(fails / n_ids, shares, sum(copied) / len(copied), forms.pop())


def answer(exercise: Any, rng: np.random.Generator) -> Any:
    """What a student who does just as the exercise does would hand in."""
    if isinstance(exercise, Exact):
        return exercise.truth
    return exercise.answer_from(exercise.draw(rng, exercise.n))
