"""Measure a check: how often it fails correct work, and how often it catches each mistake."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rosim.course.checking.kinds import Estimate, Exercise, Mistake, Simulated, Summary


def false_failures(exercise: Exercise, repeats: int, fresh: int, rng: np.random.Generator) -> float:
    """The share of correct answers that do not pass."""
    answers = _answers(exercise, repeats, fresh, rng)
    return float(np.mean([not exercise.passes(summary) for summary in answers]))


def catches(
    exercise: Exercise, mistake: Mistake, repeats: int, fresh: int, rng: np.random.Generator
) -> tuple[float, float]:
    """The shares of answers with this mistake that are refused, and that have it named."""
    answers = _answers(exercise.made_with(mistake), repeats, fresh, rng)
    verdicts = [exercise.judge(summary) for summary in answers]
    caught = np.mean([not verdict for verdict in verdicts])
    return float(caught), float(np.mean([v.message == mistake.message for v in verdicts]))


def _answers(exercise: Any, repeats: int, fresh: int, rng: Any) -> Iterator[Summary]:
    """`fresh` answers simulated in full, then the rest resampled from their pooled draws.

    The pool's own error adds to each answer's, so the shortcut tends to overstate error rates.
    """
    if not isinstance(exercise, Simulated):
        for _ in range(min(fresh, repeats)):
            yield exercise.read(exercise.answer(rng))
        return
    runs = [exercise.draw(rng, exercise.n) for _ in range(min(fresh, repeats))]
    pool = np.concatenate(runs)
    for i in range(repeats):
        draws = runs[i] if i < len(runs) else pool[rng.integers(len(pool), size=exercise.n)]
        yield exercise.read(exercise.statistic(draws) if isinstance(exercise, Estimate) else draws)
