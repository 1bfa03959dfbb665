"""Problem set 3: dense augmentation. The wording is in notebooks/coursework/3_dense.ipynb."""

import math

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Draws, Exact, Mistake
from rosim.course.checking.personal import Personal, Problem

N = 5000


def measurements(mine: Personal) -> np.ndarray:
    return (mine.number(200, 5000) + mine.number(6, 15) * mine.bell(9)).round(1)


def shifts(x: np.ndarray, b: int, rng: Generator, n: int) -> np.ndarray:
    return rng.choice(x, (b, n)).mean(axis=0) - x.mean()


def one_trial(mine: Personal) -> Problem:
    sample = measurements(mine)
    # Mostly from the upper half, so that the shift is too large to be lost in rounding.
    drawn = np.sort(sample)[[mine.whole(4, 8), mine.whole(6, 8), mine.whole(3, 8)]]
    shift = drawn.mean() - sample.mean()
    mistakes = [
        Mistake("The shift has the wrong sign.", value=sample - shift),
        Mistake("Subtract the sample's mean to get the shift.", value=sample + drawn.mean()),
    ]
    return {"sample": sample, "drawn": drawn}, Exact(sample + shift, within=0.06, mistakes=mistakes)


def largest_values(mine: Personal) -> Problem:
    sample, b = measurements(mine), mine.whole(2, 4)

    def largest(rng: Generator, n: int, b: int = b) -> np.ndarray:
        return sample.max() + shifts(sample, b, rng, n)

    mistakes = [
        Mistake("Each trial drew n values, not b.", simulate=lambda rng, n: largest(rng, n, 9)),
        Mistake("You used the default b, not yours.", simulate=lambda rng, n: largest(rng, n, 27)),
    ]
    return {"sample": sample, "b": b}, Draws(largest, n=N, n_reference=4 * N, mistakes=mistakes)


def exact_spread(mine: Personal) -> Problem:
    sample, b = measurements(mine), mine.whole(2, 6)
    mean, sd = sample.mean(), sample.std() * math.sqrt(1 + 1 / b)
    mistakes = [
        Mistake("That is the variance. Take its square root.", value=(mean, sd**2)),
        Mistake("That is the sample's own sd, without the shifts.", value=(mean, sample.std())),
        Mistake("The formula's s has divisor n, not n − 1.", value=(mean, sd * math.sqrt(9 / 8))),
    ]
    return {"sample": sample, "b": b}, Exact((mean, sd), within=0.06, mistakes=mistakes)


def positive_data(mine: Personal) -> Problem:
    logs = mine.number(3, 12) + mine.number(0.2, 1.2) * mine.bell(9)
    counts, b = np.exp(logs).round(), mine.whole(2, 6)

    def smallest(rng: Generator, n: int) -> np.ndarray:
        return counts.min() * np.exp(shifts(np.log(counts), b, rng, n))

    mistakes = [
        Mistake(
            "You shifted the counts themselves. Shift their logs.",
            simulate=lambda rng, n: counts.min() + shifts(counts, b, rng, n),
        ),
        Mistake(
            "These are still logs. Turn them back with np.exp.",
            simulate=lambda rng, n: np.log(smallest(rng, n)),
        ),
    ]
    return {"counts": counts, "b": b}, Draws(smallest, n=N, n_reference=4 * N, mistakes=mistakes)


def honest_interval(mine: Personal) -> Problem:
    sample = measurements(mine)
    mean, two_sds = sample.mean(), np.array([-2, 2]) * sample.std(ddof=1)
    mistakes = [
        Mistake(
            "You counted the synthetic points as observations. There are still only nine.",
            value=mean + two_sds / math.sqrt(9000),
        ),
        Mistake("That is two sds each way. Use two standard errors.", value=mean + two_sds),
    ]
    return {"sample": sample}, Exact(mean + two_sds / 3, within=0.06, mistakes=mistakes)


QUESTIONS = [one_trial, largest_values, exact_spread, positive_data, honest_interval]
