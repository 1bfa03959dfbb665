"""Chapter 4: summarising draws."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from rosim import mad, mad_sd
from rosim.course.checking import Draws, Estimate, Exercise, Mistake

MAD_TO_SD = 1.4826


def spread(z: np.ndarray, centre: Callable, typical: Callable, scale: float) -> float:
    return scale * typical(np.abs(z - centre(z)))


def area(rng: Generator, n: int, sd_length: float = 10, sd_width: float = 8) -> np.ndarray:
    return rng.normal(120, sd_length, n) * rng.normal(80, sd_width, n)


def area_from_one_draw(rng: Generator, n: int) -> np.ndarray:
    error = rng.standard_normal(n)
    return (120 + 10 * error) * (80 + 8 * error)


def p_success(rng: Generator, n: int) -> np.ndarray:
    return rng.normal(0.5, 0.06, n).clip(0, 1)


def sample_mad(rng: Generator, n: int, p_spoiled: float = 0) -> np.ndarray:
    samples = rng.standard_normal((n, 50))
    samples[rng.random((n, 50)) < p_spoiled] *= 10
    return np.median(np.abs(samples - np.median(samples, axis=1, keepdims=True)), axis=1)


EXERCISES: dict[str, Exercise] = {
    "4.1": Estimate(
        lambda rng, n: rng.lognormal(7, 1.5, n),
        n=20_000,
        statistic=mad_sd,
        mistakes=[
            Mistake("That is the MAD. Multiply it by 1.4826.", statistic=mad),
            *(
                Mistake(
                    "A mean has crept in. Use np.median for the centre and for the distances.",
                    statistic=partial(spread, centre=centre, typical=typical, scale=scale),
                )
                for centre, typical in [
                    (np.mean, np.median),
                    (np.median, np.mean),
                    (np.mean, np.mean),
                ]
                for scale in [1, MAD_TO_SD]
            ),
            Mistake(
                "Those distances are from zero. Subtract the median first.",
                statistic=lambda z: MAD_TO_SD * np.median(z),
            ),
            Mistake(
                "That is the median claim. Go on to the distances from it.", statistic=np.median
            ),
            Mistake(
                "That is the mad sd of bus waits, as in an earlier edition. Use the claims "
                "np.exp(rng.normal(7, 1.5, size=20_000)).",
                simulate=lambda rng, n: rng.exponential(10, n),
            ),
            Mistake(
                "That is as large as the sd of the claims. Hand in their mad sd.",
                statistic=np.std,
            ),
        ],
    ),
    "4.2": Draws(
        area,
        n=10_000,
        mistakes=[
            Mistake(
                "rng.normal was given the variances. It takes the sds, 10 and 8.",
                simulate=lambda rng, n: area(rng, n, 10**2, 8**2),
            ),
            Mistake(
                "One draw set both sides, so they err together. Draw each side separately.",
                simulate=area_from_one_draw,
            ),
            Mistake(
                "Only the length varies here. The width is uncertain too.",
                simulate=lambda rng, n: area(rng, n, sd_width=0),
            ),
        ],
    ),
    "4.3": Draws(
        lambda rng, n: rng.binomial(200, p_success(rng, n)),
        n=10_000,
        mistakes=[
            Mistake(
                "These vary as if the probability were known. Draw one probability for each "
                "simulation, and let all 200 patients share it.",
                simulate=lambda rng, n: rng.binomial(200, 0.5, n),
            ),
            Mistake(
                "This is 200 times the probability, which leaves out the patients' own luck. "
                "Draw a binomial count with each probability.",
                simulate=lambda rng, n: 200 * p_success(rng, n),
            ),
        ],
    ),
    "4.4": Draws(
        lambda rng, n: MAD_TO_SD * sample_mad(rng, n),
        n=5000,
        mistakes=[
            Mistake("These are MADs. Multiply them by 1.4826.", simulate=sample_mad),
            Mistake(
                "These are the sds. Hand in the mad sds.",
                simulate=lambda rng, n: rng.standard_normal((n, 50)).std(axis=1),
            ),
            Mistake(
                "These run a little high. Hand in the mad sds of the samples before you spoil "
                "them, with distances from each sample's own median.",
                simulate=lambda rng, n: MAD_TO_SD * sample_mad(rng, n, p_spoiled=0.02),
            ),
        ],
    ),
}
