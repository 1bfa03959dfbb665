"""Problem set 2: the bootstrap. The wording is in notebooks/coursework/2_bootstrap.ipynb."""

import math
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from rosim.course.checking import Draws, Mistake
from rosim.course.checking.kinds import Simulation
from rosim.course.checking.personal import Personal, Problem

N = 2000


def draws(simulate: Simulation, *mistakes: Mistake) -> Draws:
    # A marker simulates a reference for every student, so each must take a few milliseconds.
    return Draws(simulate, n=N, n_reference=4 * N, mistakes=mistakes)


def means(x: np.ndarray, rng: Generator, n: int, size: int | None = None) -> np.ndarray:
    return x[rng.integers(len(x), size=(size or len(x), n))].mean(axis=0)


def mean_rent(mine: Personal) -> Problem:
    rents = (mine.number(400, 4000) + mine.number(20, 70) * np.exp(0.6 * mine.bell(25))).round()
    return {"rents": rents}, draws(
        partial(means, rents),
        Mistake(
            "Every resample has the same mean, so you drew without replacement.",
            simulate=lambda rng, n: np.full(n, rents.mean()),
        ),
        Mistake(
            "These are single rents. Hand in the mean of each resample.",
            simulate=partial(means, rents, size=1),
        ),
    )


def median_salary(mine: Personal) -> Problem:
    spread = mine.number(1500, 5000) * np.exp(0.7 * mine.bell(31))
    salaries = (mine.number(20_000, 95_000) + spread).round(-2)

    def medians(rng: Generator, n: int) -> np.ndarray:
        # The 16th smallest of 31 uniform numbers is Beta(16, 16).
        return np.sort(salaries)[(31 * rng.beta(16, 16, n)).astype(int)]

    return {"salaries": salaries}, draws(
        medians,
        Mistake("These are means. Take each resample's median.", simulate=partial(means, salaries)),
        Mistake(
            "Every resample has the same median, so you drew without replacement.",
            simulate=lambda rng, n: np.full(n, np.median(salaries)),
        ),
    )


def price_of_area(mine: Personal) -> Problem:
    # Most flats are middling. The few large ones have both the leverage and the noise.
    area = (30 + 25 * np.exp(0.8 * np.sort(mine.bell(30)))).round()
    signs = np.resize([1, -1, -1, 1], 30)
    noise = mine.number(0.4, 0.9) * (area - 30) ** 1.5 * signs * (0.8 + 0.4 * mine.uniform(30))
    price = (200 + mine.number(20, 200) * area + noise).round()
    line = np.polyval(np.polyfit(area, price, 1), area)

    def slopes(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        x = x - x.mean(axis=0)
        return (x * y).sum(axis=0) / (x * x).sum(axis=0)

    def pairs(rng: Generator, n: int, apart: bool = False) -> np.ndarray:
        rows = rng.integers(30, size=(30, n))
        return slopes(area[rows], price[rng.integers(30, size=(30, n)) if apart else rows])

    def residuals(rng: Generator, n: int) -> np.ndarray:
        return slopes(area[:, None], line[:, None] + rng.choice(price - line, (30, n)))

    return {"flats": pd.DataFrame({"area": area, "price": price})}, draws(
        pairs,
        Mistake("You resampled residuals, which assumes one spread for all.", simulate=residuals),
        Mistake(
            "You resampled the two columns apart. Keep each flat's row together.",
            simulate=partial(pairs, apart=True),
        ),
    )


def river_level(mine: Personal) -> Problem:
    length = mine.whole(10, 14)
    wet_spells = np.convolve(mine.normal(10 * length + 11), np.ones(12), "valid")
    levels = (mine.number(100, 1500) + mine.number(0.8, 2.5) * wet_spells).round(1)
    blocks = np.convolve(np.r_[levels, levels[: length - 1]], np.ones(length) / length, "valid")
    return {"levels": levels, "block_length": length}, draws(
        partial(means, blocks, size=10),
        Mistake("You resampled single days. Resample blocks.", simulate=partial(means, levels)),
    )


def orchards(mine: Personal) -> Problem:
    sizes = np.array([mine.whole(6, 14) for _ in range(12)])
    orchard = np.repeat(np.arange(12), sizes)
    usual = mine.number(150, 1500) + mine.number(8, 20) * mine.bell(12)
    apples = (usual[orchard] + 8 * mine.normal(len(orchard))).round()
    totals = np.bincount(orchard, apples)

    def clusters(rng: Generator, n: int) -> np.ndarray:
        drawn = rng.integers(12, size=(12, n))
        return totals[drawn].sum(axis=0) / sizes[drawn].sum(axis=0)

    return {"trees": pd.DataFrame({"orchard": orchard + 1, "apples": apples})}, draws(
        clusters,
        Mistake("You resampled trees. Resample whole orchards.", simulate=partial(means, apples)),
    )


def upper_limits(mine: Personal) -> Problem:
    size, mean, sd = mine.whole(4, 7), mine.whole(200, 3000), mine.number(4, 12, 1)

    def upper(rng: Generator, n: int, root: float = math.sqrt(size)) -> np.ndarray:
        samples = rng.normal(mean, sd, (size, n))
        return samples.mean(axis=0) + 2 * samples.std(axis=0, ddof=1) / root

    return {"n_batteries": size, "mean": mean, "sd": sd}, draws(
        upper,
        Mistake(
            "You added two sds. The se is the sd divided by the square root of the sample size.",
            simulate=partial(upper, root=1),
        ),
    )


QUESTIONS = [mean_rent, median_salary, price_of_area, river_level, orchards, upper_limits]
