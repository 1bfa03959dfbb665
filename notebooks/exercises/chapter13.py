"""Chapter 13: dense augmentation."""

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Draws, Estimate, Exact, Exercise, Mistake

WAITS = np.array([2, 3, 3, 4, 5, 6, 9, 16])


def shifts(rng: Generator, n: int, b: int = 5) -> np.ndarray:
    return rng.choice(WAITS, (n, b)).mean(axis=1) - WAITS.mean()


def shifts_without_replacement(rng: Generator, n: int) -> np.ndarray:
    return rng.permuted(np.tile(WAITS, (n, 1)), axis=1)[:, :5].mean(axis=1) - WAITS.mean()


def negative(rng: Generator, n: int, b: int = 3) -> np.ndarray:
    """The share of each trial's points that are below zero."""
    return (WAITS + shifts(rng, n, b)[:, None] < 0).mean(axis=1)


def covered(rng: Generator, n: int, trials: int = 3, counted: int = 33) -> np.ndarray:
    """Whether the interval from synthetic points holds the mean, 0, for each of n data sets."""
    data = rng.normal(size=(n, 11))
    centred = data - data.mean(axis=1, keepdims=True)
    rows = rng.integers(11, size=(n, trials * 33), dtype=np.uint8)
    moves = np.take_along_axis(centred, rows, axis=1).reshape(n, trials, 33).mean(axis=2)
    variance = (data.var(axis=1) + moves.var(axis=1)) * 11 * trials / (11 * trials - 1)
    return np.abs(data.mean(axis=1) + moves.mean(axis=1)) <= 1.96 * np.sqrt(variance / counted)


EXERCISES: dict[str, Exercise] = {
    "13.1": Draws(
        shifts,
        n=5000,
        mistakes=[
            Mistake(
                "These are the means of the drawn values. Subtract the sample's mean.",
                simulate=lambda rng, n: shifts(rng, n) + WAITS.mean(),
            ),
            Mistake(
                "The five values were drawn without replacement, so the shifts are too small.",
                simulate=shifts_without_replacement,
            ),
            Mistake(
                "These look like shifts for b = 33. Draw 5 values in each trial.",
                simulate=lambda rng, n: shifts(rng, n, 33),
            ),
        ],
    ),
    "13.2": Exact(
        WAITS.std() * 1.5**0.5,
        mistakes=[
            Mistake("That is the variance. Take its square root.", value=WAITS.var() * 1.5),
            Mistake(
                "The factor 1 + 1/b multiplies the variance, not the sd.", value=WAITS.std() * 1.5
            ),
            Mistake(
                "The formula's s divides by n, and yours divides by n - 1.",
                value=WAITS.std(ddof=1) * 1.5**0.5,
            ),
        ],
    ),
    "13.3": Estimate(
        negative,
        n=10_000,
        mistakes=[
            Mistake(
                "That is the share with the default b. Set boot_per_sample=3.",
                simulate=lambda rng, n: negative(rng, n, 24),
            ),
            Mistake(
                "That is the share of negative shifts. Add each shift to the sample first.",
                simulate=lambda rng, n: shifts(rng, n, 3) < 0,
            ),
        ],
    ),
    "13.4": Estimate(
        covered,
        n=5000,
        n_reference=30_000,
        mistakes=[
            Mistake(
                "That is the coverage with 1,000 trials. Give densify n_sims=3.",
                simulate=lambda rng, n: covered(rng, n, counted=11_000),
            ),
            Mistake(
                "That counts 11 observations. Three trials make 33 points, and your colleague "
                "would count them all.",
                simulate=lambda rng, n: covered(rng, n, counted=11),
            ),
        ],
    ),
}
