"""Chapter 3: heights."""

from functools import partial

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Draws, Estimate, Exercise, Mistake
from rosim.models import heights


def class_average(rng: Generator, n: int) -> np.ndarray:
    return heights(25, n_sims=n, rng=rng).mean(axis=1)


def single_sex_average(rng: Generator, n: int) -> np.ndarray:
    men, women = rng.normal(69.1, 2.9 / 5, n), rng.normal(63.7, 2.7 / 5, n)
    return np.where(rng.random(n) < 0.48, men, women)


def class_median(rng: Generator, n: int) -> np.ndarray:
    return np.median(heights(25, n_sims=n, rng=rng), axis=1)


def monthly_total(rng: Generator, n: int) -> np.ndarray:
    return rng.lognormal(7, 1, (n, 20)).sum(axis=1)


def normal_total(rng: Generator, n: int) -> np.ndarray:
    mean = np.exp(7.5)  # of one claim, whose variance is (e - 1) times its square
    return rng.normal(20 * mean, mean * np.sqrt(20 * (np.e - 1)), n)


def average_wait(rng: Generator, n: int, size: int = 4) -> np.ndarray:
    return rng.exponential(10, (n, size)).mean(axis=1)


EXERCISES: dict[str, Exercise] = {
    "3.1": Draws(
        class_average,
        n=5000,
        mistakes=[
            Mistake(
                "One draw decided the sex of all 25. Give each adult their own.",
                simulate=single_sex_average,
            ),
            Mistake(
                "These vary as much as single adults do. Average 25 different heights.",
                simulate=lambda rng, n: heights(1, n_sims=n, rng=rng).ravel(),
            ),
        ],
    ),
    "3.2": Estimate(
        class_median,
        n=10_000,
        statistic=np.std,
        mistakes=[
            Mistake("That is the variance. The se is its square root.", statistic=np.var),
            Mistake("That is the se of the mean. Take each median.", simulate=class_average),
            Mistake(
                "The sd of the medians is the se already. Do not divide it by the root of 25.",
                statistic=lambda medians: np.std(medians) / 5,
            ),
        ],
    ),
    "3.3": Draws(
        monthly_total,
        n=10_000,
        mistakes=[
            Mistake(
                "This is one claim times 20. Draw 20 different claims and add them.",
                simulate=lambda rng, n: 20 * rng.lognormal(7, 1, n),
            ),
            Mistake(
                "The normal draws were averaged before the exponential. Take it of each claim.",
                simulate=lambda rng, n: 20 * rng.lognormal(7, 1 / np.sqrt(20), n),
            ),
            Mistake(
                "These are average claims. Hand in the totals.",
                simulate=lambda rng, n: monthly_total(rng, n) / 20,
            ),
            Mistake(
                "These totals are normal, as the manager supposes. Simulate the 20 claims "
                "themselves.",
                simulate=normal_total,
            ),
        ],
    ),
    "3.4": Draws(
        average_wait,
        n=10_000,
        mistakes=[
            Mistake(
                "These vary as much as single waits do. Average 4 different waits.",
                simulate=lambda rng, n: rng.exponential(10, n),
            ),
            Mistake(
                "These are normal, but an average of only 4 waits is still skewed. Draw the waits.",
                simulate=lambda rng, n: rng.normal(10, 5, n),
            ),
            Mistake(
                "These are totals. Divide by 4.", simulate=lambda rng, n: 4 * average_wait(rng, n)
            ),
            *(
                Mistake(
                    "These are averages of many waits, from your investigation. Hand in the "
                    "averages of 4.",
                    simulate=partial(average_wait, size=size),
                )
                for size in (16, 64, 256)
            ),
        ],
    ),
}
