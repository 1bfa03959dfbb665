"""Try a question on many IDs, before any student meets it."""

import numpy as np

from rosim.course.checking import Choice, Function
from rosim.course.coursework.questions import Problem, Question
from rosim.course.coursework.sets import ProblemSet, blaming

MOST_ERRORS, MOST_COINCIDENCES = 0.01, 0.05


def try_question(own: ProblemSet, number: int, n_ids: int) -> tuple[str, list[str]]:
    """How often answers get the wrong verdict, and a warning for each share that is too large."""
    rng, label = np.random.default_rng(number), own.labels[number - 1]
    exercises, answers, passed = [], [], []
    for name in (f"s{1001 + i}" for i in range(n_ids)):
        with blaming(f"Question {label} for the ID {name}", own.folder):
            problem = Problem(own, number, name)
            exercise, solution = problem.exercise, problem.task.solution
            right = solution(Question(problem), rng) if solution else exercise.answer(rng)
            wrong = [other.answer(rng) for _, other in exercise.mistaken]
            summaries = list(map(exercise.read, [right, *wrong]))
            passed.append(list(map(exercise.passes, summaries)))
        exercises.append(exercise)
        answers.append(summaries[0])
    if len({exercise.form for exercise in exercises}) > 1:
        raise ValueError(f"Question {label} must ask every student for as many numbers or draws.")
    right_share, *shares = map(np.mean, zip(*passed, strict=False))
    report = (
        f"Question {label}: right answers fail {1 - right_share:.1%}, "
        f"listed mistakes pass {max(shares, default=0):.1%}"
    )
    warnings = [
        f'The mistake "{mistake.message}" passes for {share:.0%} of IDs. The sample or the number '
        "of draws is too small to tell it from the right answer, or it matters little here. Give "
        "more data, or ask for more draws. For an Interval, you can also name fewer methods=."
        for mistake, share in zip(exercise.likely, shares, strict=False)
        if share > MOST_ERRORS
    ]
    if right_share < 1 - MOST_ERRORS:
        warnings.append("Right answers fail too often. Check the reference, or allow more error.")
    if problem.given and not isinstance(exercise, Choice | Function):
        others = range(1, min(n_ids, 11))
        copied = [exercises[i].passes(answers[i - j]) for i in range(n_ids) for j in others]
        report += f", a classmate's answer passes {np.mean(copied):.1%}"
        if np.mean(copied) > MOST_COINCIDENCES:
            warnings.append("Classmates' answers coincide. Let the numbers range more widely.")
    return report, warnings
