"""Chapter 18: predicting."""

from functools import partial

import numpy as np
from numpy.random import Generator

from rosim import datasets
from rosim.course.checking import Draws, Exact, Exercise, Mistake

TEMPERATURE = np.array([14, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28])
SOLD = np.array([75, 61, 109, 83, 96, 141, 104, 123, 175, 136, 150, 209])
CATCHES = np.repeat([0, 1, 2, 3, 4, 5, 6, 7, 9], [10, 4, 4, 3, 3, 2, 2, 1, 1])


def height(x: np.ndarray, y: np.ndarray, at: float | np.ndarray) -> np.ndarray:
    """The height of each row's least-squares line."""
    d = x - x.mean(axis=-1, keepdims=True)
    return y.mean(axis=-1) + (at - x.mean(axis=-1)) * (d * y).sum(axis=-1) / (d * d).sum(axis=-1)


def average_sales(rng: Generator, n: int, at: float = 30) -> np.ndarray:
    rows = rng.integers(12, size=(n, 12))
    return height(TEMPERATURE[rows], SOLD[rows], at)


def luck(rng: Generator, n: int) -> np.ndarray:
    return rng.choice(SOLD - height(TEMPERATURE, SOLD, TEMPERATURE), n)


def empty_baskets(rng: Generator, n: int) -> np.ndarray:
    return rng.binomial(30, np.exp(-CATCHES.mean()), n)


def car_errors(held_out: bool = True, power: float = 1) -> np.ndarray:
    speed, distance = datasets.load("cars")[["speed", "distance"]].to_numpy().T
    others = np.array([np.delete(np.arange(50), i) for i in range(50)])
    rows = others if held_out else np.arange(50)
    return distance - height(speed[rows], distance[rows] ** power, speed) ** (1 / power)


def mean_demand(rng: Generator, n: int, doubt: float = 10, p_rain: float = 0.3) -> np.ndarray:
    return rng.uniform(40 - doubt, 40 + doubt, n) / np.where(rng.random(n) < p_rain, 2, 1)


def demand(rng: Generator, n: int, **changes: float) -> np.ndarray:
    return rng.poisson(mean_demand(rng, n, **changes))


def profit(wanted: np.ndarray) -> np.ndarray:
    return 4 * np.minimum(wanted, 45) - 45


def profits(rng: Generator, n: int, **changes: float) -> np.ndarray:
    return profit(demand(rng, n, **changes))


EXERCISES: dict[str, Exercise] = {
    "18.1": Draws(
        lambda rng, n: average_sales(rng, n) + luck(rng, n),
        n=10_000,
        mistakes=[
            Mistake(
                "These are draws of the average at 30 °C. One day also has its luck: add a fresh "
                "residual to each draw.",
                simulate=average_sales,
            ),
            Mistake(
                "Every draw uses the same line. Twelve days leave it uncertain, so fit it to a new "
                "resample each time.",
                simulate=lambda rng, n: height(TEMPERATURE, SOLD, 30) + luck(rng, n),
            ),
            Mistake(
                "These are sales at 15 °C. Take the line's height at 30.",
                simulate=lambda rng, n: average_sales(rng, n, at=15) + luck(rng, n),
            ),
        ],
    ),
    "18.2": Draws(
        empty_baskets,
        n=10_000,
        mistakes=[
            Mistake(
                "You resampled the data, which checks no model. Draw the fakes with rng.poisson.",
                simulate=lambda rng, n: rng.binomial(30, 1 / 3, n),
            ),
            Mistake(
                "These are shares. Hand in the number of anglers.",
                simulate=lambda rng, n: empty_baskets(rng, n) / 30,
            ),
            Mistake(
                "You counted the anglers who catch something. Count the zeros.",
                simulate=lambda rng, n: 30 - empty_baskets(rng, n),
            ),
        ],
    ),
    "18.3": Exact(
        lambda: np.abs(car_errors()).mean(),
        mistakes=[
            Mistake(
                "That is the miss on the training data. Fit each line without the car that it "
                "is to predict.",
                value=lambda: np.abs(car_errors(held_out=False)).mean(),
            ),
            Mistake(
                "Misses over and under have cancelled. Take abs of each before you average.",
                value=0,
                within=0.1,
            ),
            Mistake(
                "That is the root of the mean squared miss. Average the misses without squaring.",
                value=lambda: np.sqrt((car_errors() ** 2).mean()),
            ),
            Mistake(
                "That is the square-root model's miss, which is for the comparison. Hand in the "
                "straight line's.",
                value=lambda: np.abs(car_errors(power=0.5)).mean(),
            ),
        ],
    ),
    "18.4": Draws(
        profits,
        n=10_000,
        mistakes=[
            Mistake(
                "On busy days you sell more loaves than were baked. Sales stop at 45.",
                simulate=lambda rng, n: 4 * demand(rng, n) - 45,
            ),
            Mistake(
                "You paid only for the loaves that were sold. All 45 cost a euro.",
                simulate=lambda rng, n: 3 * np.minimum(demand(rng, n), 45),
            ),
            Mistake(
                "You fixed the dry day's mean at 40. Draw a new one for each simulation.",
                simulate=partial(profits, doubt=0),
            ),
            Mistake(
                "It never rains in your simulations. Halve the mean in 30% of them.",
                simulate=partial(profits, p_rain=0),
            ),
            Mistake(
                "Your demand is always its mean. Draw it with rng.poisson.",
                simulate=lambda rng, n: profit(mean_demand(rng, n)),
            ),
        ],
    ),
}
