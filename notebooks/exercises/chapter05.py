"""Chapter 5: the bootstrap."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from numpy.random import Generator

from rosim import bootstrap, datasets, stats
from rosim.course.checking import Draws, Estimate, Exercise, Mistake

MINUTES = [12, 35, 20, 8, 47, 25, 18, 62, 30, 15, 22, 41]
EXPANDED_TAIL_OF_5 = 0.00095


def workers() -> pd.DataFrame:
    survey = datasets.load("acs12")
    return survey[survey["employment"] == "employed"]


def journey_means(rng: Generator, n: int, size: int = 12) -> np.ndarray:
    return rng.choice(MINUTES, (n, size)).mean(axis=1)


def left_out(rng: Generator, n: int) -> np.ndarray:
    picks = np.sort(rng.integers(100, size=(n, 100), dtype=np.int16))
    return (np.diff(picks) == 0).sum(axis=1)  # each repeat takes somebody's place


def hours_ratios(rng: Generator, n: int, groups: tuple = ("female", "male")) -> np.ndarray:
    ratio = stats.ratio(stats.mean("hrs_work"), by="gender", groups=groups)
    return bootstrap(workers(), ratio, n, rng=rng).draws


def five_cover(rng: Generator, n: int, tail: float = 0.025) -> np.ndarray:
    """Whether the truth, 0, is inside the central part of all 5**5 resamples' means."""
    counts = np.eye(5)[list(product(range(5), repeat=5))].sum(axis=1)
    distinct, ways = np.unique(counts, axis=0, return_counts=True)
    below = (rng.standard_normal((n, 5)) @ distinct.T < 0) @ ways / 5**5
    return (tail < below) & (below < 1 - tail)


EXERCISES: dict[str, Exercise] = {
    "5.1": Draws(
        journey_means,
        n=20_000,
        mistakes=[
            Mistake(
                "Every draw is the sample's own mean, as happens without replacement: that only "
                "shuffles the 12 times. Draw with replace=True.",
                simulate=lambda rng, n: np.full(n, np.mean(MINUTES)),
            ),
            Mistake(
                "These are single journeys. Each draw should be the mean of a resample of 12.",
                simulate=partial(journey_means, size=1),
            ),
            Mistake(
                "These vary like means of 200. A resample is as large as its own sample, here 12.",
                simulate=partial(journey_means, size=200),
            ),
        ],
    ),
    "5.2": Draws(
        left_out,
        n=5000,
        mistakes=[
            Mistake(
                "That counts the people who do appear. Subtract it from 100.",
                simulate=lambda rng, n: 100 - left_out(rng, n),
            ),
            Mistake(
                "Nobody is ever left out, as happens without replacement. Draw with replace=True.",
                simulate=lambda rng, n: np.zeros(n),
            ),
        ],
    ),
    "5.3": Estimate(
        hours_ratios,
        n=10_000,
        n_reference=40_000,
        statistic=partial(np.quantile, q=[0.1, 0.9]),
        mistakes=[
            Mistake(
                "That is the 95% interval. Ask for level=0.8.",
                statistic=partial(np.quantile, q=[0.025, 0.975]),
            ),
            Mistake(
                "That leaves out 20% at each end. An 80% interval leaves out 10% at each.",
                statistic=partial(np.quantile, q=[0.2, 0.8]),
            ),
            Mistake(
                "That is men over women. Put 'female' first in groups.",
                simulate=partial(hours_ratios, groups=("male", "female")),
            ),
        ],
    ),
    "5.4": Estimate(
        five_cover,
        n=10_000,
        n_reference=50_000,
        mistakes=[
            Mistake(
                "That fits the expanded interval, or about 20 bulbs. Ask for method='percentile', "
                "and test five bulbs.",
                simulate=partial(five_cover, tail=EXPANDED_TAIL_OF_5),
            ),
            Mistake(
                "That is the share of intervals that miss. Coverage is the share that do not.",
                simulate=lambda rng, n: ~five_cover(rng, n),
            ),
        ],
    ),
}
