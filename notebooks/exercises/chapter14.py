"""Chapter 14: dense augmentation in practice."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.random import Generator

from rosim import datasets, densify, tune_peaks
from rosim.course.checking import Draws, Exact, Exercise, Mistake

VISITS = [4, 5, 5, 6, 7, 8, 13, 14, 15, 15, 16, 18]


@cache
def returns() -> pd.DataFrame:
    return datasets.load("stocks").pct_change().dropna()


def growth(index: str = "FTSE", seen: int | None = 20) -> np.ndarray:
    return 1 + returns()[index].to_numpy()[:seen]


def prices(rng: Generator, n: int, index: str = "FTSE", seen: int | None = 20) -> np.ndarray:
    return 100 * rng.choice(growth(index, seen), (n, 10)).prod(axis=1)


def prices_without_replacement(rng: Generator, n: int) -> np.ndarray:
    return 100 * rng.permuted(np.tile(growth(), (n, 1)), axis=1)[:, :10].prod(axis=1)


def correlation() -> float:
    return float(returns()[["DAX", "CAC"]].head(12).corr().to_numpy()[0, 1])


def caught(rng: Generator, n: int, smooth: bool = True, edges: bool = True) -> np.ndarray:
    """The share of a flat population within the central 90% of each of n samples."""
    samples = rng.random((n, 11))
    if smooth:
        dense = (densify(x, 400, boot_per_sample=5, rng=rng).values for x in samples)
        limits = np.array([np.sort(points)[[220, -221]] for points in dense])
    else:
        limits = np.quantile(samples, [0.05, 0.95], axis=1).T
    return np.diff(limits.clip(0, 1) if edges else limits).ravel()


EXERCISES: dict[str, Exercise] = {
    "14.1": Draws(
        prices,
        n=5000,
        mistakes=[
            Mistake(
                "One return was used for all ten days. Draw a new one for each day.",
                simulate=lambda rng, n: 100 * rng.choice(growth(), n) ** 10,
            ),
            Mistake(
                "The ten returns were drawn without replacement, so the futures are too alike.",
                simulate=prices_without_replacement,
            ),
            Mistake(
                "These futures come from the DAX returns. Use the FTSE column.",
                simulate=lambda rng, n: prices(rng, n, "DAX"),
            ),
            Mistake(
                "These futures come from the whole record. Use only the first 20 returns.",
                simulate=lambda rng, n: prices(rng, n, seen=None),
            ),
            Mistake(
                "These prices start from 1. Multiply them by 100.",
                simulate=lambda rng, n: prices(rng, n) / 100,
            ),
        ],
    ),
    # At this resolution the answer is 3, which no b gives as its count of peaks.
    "14.2": Exact(
        lambda: tune_peaks(VISITS, resolution=3),
        mistakes=[
            Mistake(
                "That is a count of peaks, or the b for an earlier edition's resolution of 2. "
                "Hand in the b that rosim.tune_peaks finds with resolution=3.",
                value=2,
            ),
            Mistake(
                "That is a count of peaks, or the smallest b that gives one. Hand in the largest.",
                value=1,
            ),
            Mistake(
                "That is the default b, which leaves two peaks here. Ask for peaks=1.",
                value=3 * len(VISITS),
            ),
            Mistake(
                "That is n - 1, which is for the comparison. Hand in the b that rosim.tune_peaks "
                "finds.",
                value=len(VISITS) - 1,
            ),
        ],
    ),
    # Both variances grow by 1 + 1/b and the covariance does not. The margin is over five
    # Monte Carlo errors at 20,000 trials. The first two mistakes lie only 0.015 apart, so they
    # have narrower margins: an answer that fitted both would be told of neither.
    "14.3": Exact(
        lambda: correlation() / 1.5,
        within=0.015,
        mistakes=[
            Mistake(
                "That is the sample's own correlation, so both columns got the same shifts. That "
                "happens with one call on the whole table, or with one seed, such as rng=1, in "
                "both calls. Make a call for each column, with rng=rng.",
                value=correlation,
                within=0.01,
            ),
            Mistake(
                "That is the answer with the default b. Set boot_per_sample=2 in both calls.",
                value=lambda: correlation() / (1 + 1 / 36),
                within=0.004,
            ),
            Mistake(
                "That is the answer with the chapter's b of 5. Set boot_per_sample=2 in both "
                "calls.",
                value=lambda: correlation() / (1 + 1 / 5),
            ),
        ],
    ),
    "14.4": Draws(
        caught,
        n=500,
        n_reference=2500,
        mistakes=[
            Mistake(
                "These ranges come from the raw samples. Take the dense sample's percentiles.",
                simulate=lambda rng, n: caught(rng, n, smooth=False),
            ),
            Mistake(
                "Some of your shares exceed 1. The population has nothing below 0 or above 1.",
                simulate=lambda rng, n: caught(rng, n, edges=False),
            ),
        ],
    ),
}
