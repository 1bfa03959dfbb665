"""Try a question on many IDs, before any student meets it."""

import copy
from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from rosim.course.checking import Choice, Function
from rosim.course.coursework.questions import Problem
from rosim.course.coursework.sets import ProblemSet, blaming

MOST_ERRORS, MOST_COINCIDENCES = 0.01, 0.05


@dataclass(frozen=True)
class Trial:
    """Shares of the answers tried."""

    right_fails: float
    mistake_passes: dict[str, float]
    classmate_passes: float | None
    """None if students are meant to agree."""

    def __str__(self) -> str:
        worst = max(self.mistake_passes.values(), default=0)
        text = f"right answers fail {self.right_fails:.1%}, listed mistakes pass {worst:.1%}"
        if self.classmate_passes is not None:
            text += f", a classmate's answer passes {self.classmate_passes:.1%}"
        return text

    def warnings(self) -> list[str]:
        found = [
            f'The mistake "{message}" passes for {share:.0%} of IDs. The sample or the number of '
            "draws is too small to tell it from the right answer, or it matters little here."
            for message, share in self.mistake_passes.items()
            if share > MOST_ERRORS
        ]
        if self.right_fails > MOST_ERRORS:
            found.append("Right answers fail too often. Check the reference, or allow more error.")
        if (self.classmate_passes or 0) > MOST_COINCIDENCES:
            found.append("Classmates' answers coincide. Let the numbers range more widely.")
        return found


def try_question(problem_set: ProblemSet, number: int, n_ids: int) -> Trial:
    rng, label = np.random.default_rng(number), problem_set.labels[number - 1]
    exercises, answers, fails, messages = [], [], 0, {}
    passes: Counter[int] = Counter()
    for name in (f"s{1001 + i}" for i in range(n_ids)):
        with blaming(f"Question {label} for the ID {name}", problem_set.folder):
            problem = Problem(problem_set, number, name)
            exercise, solution = problem.exercise, problem.task.solution
            q = SimpleNamespace(**copy.deepcopy(problem.given))
            exercises.append(exercise)
            answers.append(exercise.read(solution(q, rng) if solution else exercise.answer(rng)))
            fails += not exercise.passes(answers[-1])
            for k, mistake in enumerate(exercise.likely):
                passes[k] += exercise.passes(exercise.read(exercise.made_with(mistake).answer(rng)))
                messages[k] = mistake.message  # It may hold a student's numbers, so it is no key.
    if len({exercise.form for exercise in exercises}) > 1:
        raise ValueError(f"Question {label} must ask every student for as many numbers or draws.")
    shares = {message: passes[k] / n_ids for k, message in messages.items()}
    if not problem.given or isinstance(exercise, Choice | Function):
        return Trial(fails / n_ids, shares, None)
    others = range(1, min(n_ids, 11))
    copied = [exercises[i].passes(answers[i - j]) for i in range(n_ids) for j in others]
    return Trial(fails / n_ids, shares, sum(copied) / len(copied))
