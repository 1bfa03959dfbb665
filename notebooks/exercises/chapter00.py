"""Chapter 0: a first try of the checker."""

from functools import partial

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Estimate, Exercise, Mistake


def has_match(rng: Generator, n: int, n_people: int = 23) -> np.ndarray:
    all_differ = np.prod(1 - np.arange(n_people) / 365)
    return rng.random(n) > all_differ


EXERCISES: dict[str, Exercise] = {
    "0.1": Estimate(
        has_match,
        n=100_000,
        mistakes=[
            Mistake(
                "That is the share for a class of 30. Call has_match(rng, n_people=23).",
                simulate=partial(has_match, n_people=30),
            ),
        ],
    ),
}
