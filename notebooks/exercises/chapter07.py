"""Chapter 7: regression."""

from functools import cache, partial

import numpy as np
from numpy.random import Generator

from rosim import datasets
from rosim.course.checking import Draws, Exercise, Mistake

SPEED = np.repeat([10, 15, 20, 25, 30], 3)
DISTANCE = np.array([2.1, 1.8, 2.3, 3.9, 3.4, 4.2, 5.4, 6.3, 5.7, 7.2, 8.6, 7.7, 7.4, 12.9, 9.8])


@cache
def graduates() -> np.ndarray:
    """Two rows: hours and income."""
    people = datasets.load("acs12").query("employment == 'employed' and edu == 'grad'")
    return people[["hrs_work", "income"]].to_numpy().T


def fit(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least-squares intercept and slope of each row."""
    d = x - x.mean(axis=-1, keepdims=True)
    slope = (d * y).sum(axis=-1) / (d * d).sum(axis=-1)
    return y.mean(axis=-1) - slope * x.mean(axis=-1), slope


def pairs(rng: Generator, n: int) -> np.ndarray:
    return graduates()[:, rng.integers(graduates().shape[1], size=(n, graduates().shape[1]))]


def slopes(rng: Generator, n: int) -> np.ndarray:
    return fit(*pairs(rng, n))[1]


def heights(rng: Generator, n: int, hours: float = 60) -> np.ndarray:
    intercept, slope = fit(*pairs(rng, n))
    return intercept + hours * slope


def braking_slopes(rng: Generator, n: int, wild: bool) -> np.ndarray:
    intercept, slope = fit(SPEED, DISTANCE)
    fitted, shape = intercept + slope * SPEED, (n, len(SPEED))
    residuals = DISTANCE - fitted
    errors = rng.choice([-1, 1], shape) * residuals if wild else rng.choice(residuals, shape)
    return fit(SPEED, fitted + errors)[1]


residual, wild = partial(braking_slopes, wild=False), partial(braking_slopes, wild=True)

EXERCISES: dict[str, Exercise] = {
    "7.1": Draws(
        slopes,
        n=10_000,
        n_reference=50_000,
        mistakes=[
            Mistake(
                "You drew hours and incomes separately, which breaks the link between them. "
                "Use the same row numbers for both.",
                simulate=lambda rng, n: fit(pairs(rng, n)[0], pairs(rng, n)[1])[1],
            ),
            Mistake(
                "These are slopes of hours on income. The predictor goes first in np.polyfit.",
                simulate=lambda rng, n: fit(*pairs(rng, n)[::-1])[1],
            ),
            Mistake(
                "These are intercepts. np.polyfit returns the slope first.",
                simulate=lambda rng, n: fit(*pairs(rng, n))[0],
            ),
        ],
    ),
    "7.2": Draws(
        heights,
        n=10_000,
        n_reference=50_000,
        mistakes=[
            Mistake(
                "Your intercepts and slopes come from different resamples. A steep line has a low "
                "intercept, so keep each with its partner.",
                simulate=lambda rng, n: fit(*pairs(rng, n))[0] + 60 * slopes(rng, n),
            ),
            Mistake(
                "That is 60 times the slope. Add each resample's intercept.",
                simulate=lambda rng, n: 60 * slopes(rng, n),
            ),
            Mistake(
                "These are the heights at 40 hours, which are for the comparison. Hand in those "
                "at 60.",
                simulate=partial(heights, hours=40),
            ),
        ],
    ),
    "7.3a": Draws(
        residual,
        n=10_000,
        mistakes=[
            Mistake(
                "Each row kept its own residual, as in the wild bootstrap. Deal them out instead.",
                simulate=wild,
            )
        ],
    ),
    "7.3b": Draws(
        wild,
        n=10_000,
        mistakes=[
            Mistake(
                "You dealt the residuals out among the rows. In the wild bootstrap each row keeps "
                "its own, with a random sign.",
                simulate=residual,
            )
        ],
    ),
}
