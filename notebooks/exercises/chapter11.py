"""Chapter 11: where the bootstrap fails."""

from functools import partial
from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Draws, Estimate, Exact, Exercise, Mistake

ACCIDENTS = np.array([3, 4, 3, 2, 4, 3])
Z = NormalDist().inv_cdf(0.975)


def covers(means: np.ndarray, truth: float) -> np.ndarray:
    """Whether the 95% percentile interval of each row of draws holds the truth."""
    tail = 0.025 + 0.5 / means.shape[1]  # np.quantile counts from the first draw, not from 0
    below = (means < truth).mean(axis=1)
    return (tail < below) & (below < 1 - tail)


def resampled_means(rng: Generator, samples: np.ndarray) -> np.ndarray:
    """1,000 resamples' means for each row. All rows share the picks, which makes it quick."""
    size = samples.shape[1]
    return samples @ rng.multinomial(size, np.full(size, 1 / size), 1000).T / size


def modelled_means(rng: Generator, n: int, size: int = 30) -> np.ndarray:
    fitted = rng.lognormal(1, 1.5, (n, size)).mean(axis=1, keepdims=True)
    return fitted * rng.gamma(size, 1 / size, (n, 200))  # a mean of exponentials is gamma


def high_over_low(rng: Generator, n: int, size: int = 30) -> np.ndarray:
    low, high = np.quantile(modelled_means(rng, n, size), [0.025, 0.975], axis=1)
    return high / low


def capped_covers(
    rng: Generator, n: int, cap: float = 20, truth: float = 6 - 5 * 20**-0.2
) -> np.ndarray:
    payments = np.minimum(1 + rng.pareto(1.2, (n, 200)), cap)
    return covers(resampled_means(rng, payments), truth)


EXERCISES: dict[str, Exercise] = {
    "11.1": Exact(
        (0, Z**2 / (20 + Z**2)),
        within=0.0025,
        mistakes=[
            Mistake("That is the bootstrap's false certainty. Use Wilson's.", value=(0, 0)),
            Mistake(
                "That is the interval for 12 people. There are 20 patients.",
                value=(0, Z**2 / (12 + Z**2)),
            ),
            Mistake(
                "That is SciPy's default, the exact interval. Ask for method='wilson'.",
                value=(0, 1 - 0.025 ** (1 / 20)),
            ),
            Mistake(
                "That is the interval for 40 patients, as in an earlier edition. Use 20.",
                value=(0, Z**2 / (40 + Z**2)),
            ),
        ],
    ),
    "11.2": Draws(
        lambda rng, n: rng.poisson(ACCIDENTS.mean(), (n, 6)).mean(axis=1),
        n=20_000,
        mistakes=[
            Mistake(
                "These come from resampling the six counts. Draw new ones with rng.poisson.",
                simulate=lambda rng, n: rng.choice(ACCIDENTS, (n, 6)).mean(axis=1),
            ),
            Mistake(
                "These are single years. Each draw should be the mean of six new counts.",
                simulate=lambda rng, n: rng.poisson(ACCIDENTS.mean(), n),
            ),
        ],
    ),
    "11.3": Estimate(
        lambda rng, n: covers(modelled_means(rng, n), np.exp(2.125)),
        n=2000,
        n_reference=20_000,
        mistakes=[
            Mistake(
                "That is the coverage when the model is right. Make the data with rng.lognormal.",
                simulate=lambda rng, n: rng.random(n) < 0.94,
            ),
        ],
    ),
    "11.3b": Draws(
        high_over_low,
        n=2000,
        mistakes=[
            Mistake(
                "These intervals come from five calls. Time 30.",
                simulate=partial(high_over_low, size=5),
            ),
            Mistake(
                "That is low over high. Turn it over.",
                simulate=lambda rng, n: 1 / high_over_low(rng, n),
            ),
        ],
    ),
    "11.4": Estimate(
        capped_covers,
        n=1000,
        n_reference=4000,
        mistakes=[
            Mistake(
                "That is the coverage with no cap. Cap the claims with np.minimum.",
                simulate=partial(capped_covers, cap=np.inf, truth=6),
            ),
            Mistake(
                "Hardly any interval holds your truth. Cap with np.minimum, and remember that "
                "the truth is no longer 6.",
                simulate=partial(capped_covers, truth=6),
            ),
        ],
    ),
}
