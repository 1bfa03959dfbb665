"""Try a question on many IDs, before any student meets it."""

import copy
from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from rosim.course.coursework.questions import Problem
from rosim.course.coursework.sets import ProblemSet, blaming, form_of

MOST_ERRORS, MOST_COINCIDENCES = 0.01, 0.05


@dataclass(frozen=True)
class Trial:
    """Shares of the answers tried."""

    right_fails: float
    mistake_passes: dict[str, float]
    classmate_passes: float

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
    rng = np.random.default_rng(number)
    exercises, answers, fails, messages = [], [], 0, {}
    passes: Counter[int] = Counter()
    for name in (f"s{1001 + i}" for i in range(n_ids)):
        with blaming(f"Question {number} for the ID {name}"):
            problem = Problem(problem_set, number, name)
            exercise, solution = problem.exercise, problem.task.solution
            q = SimpleNamespace(**copy.deepcopy(problem.given))
            exercises.append(exercise)
            answers.append(exercise.read(solution(q, rng) if solution else exercise.answer(rng)))
            fails += not exercise.passes(answers[-1])
            for k, mistake in enumerate(exercise.mistakes):
                passes[k] += exercise.passes(exercise.read(exercise.made_with(mistake).answer(rng)))
                messages[k] = mistake.message  # It may hold a student's numbers, so it is no key.
    if len(set(map(form_of, exercises))) > 1:
        raise ValueError(f"Question {number} must ask every student for as many numbers or draws.")
    others = range(1, min(n_ids, 11))
    copied = [exercises[i].passes(answers[i - j]) for i in range(n_ids) for j in others]
    shares = {message: passes[k] / n_ids for k, message in messages.items()}
    return Trial(fails / n_ids, shares, sum(copied) / len(copied))
