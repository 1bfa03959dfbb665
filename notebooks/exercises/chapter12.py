"""Chapter 12: fake-data simulation."""

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Draws, Estimate, Exercise, Mistake

# In the chapter's world, after = 18 + 0.7 * before + noise, with sds 10 and 7.
AFTER_SD = float(np.hypot(0.7 * 10, 7))
GAIN_SD = float(np.hypot(0.3 * 10, 7))


def estimates(
    rng: Generator, n: int, size: int = 30, effect: float = 4, sd: float = AFTER_SD
) -> np.ndarray:
    """Differences between the means of two normal groups of `size` students."""
    return rng.normal(effect, sd * np.sqrt(2 / size), n)


def errors(rng: Generator, n: int, size: int, sd: float = AFTER_SD) -> np.ndarray:
    """Their estimated standard errors, which for normal data are independent of them."""
    return sd * np.sqrt(2 / size * rng.chisquare(2 * size - 2, n) / (2 * size - 2))


def covered(rng: Generator, n: int, ddof: int = 1, root_n: float = 2) -> np.ndarray:
    data = rng.normal(size=(n, 4))
    return np.abs(data.mean(axis=1)) <= 1.96 * data.std(axis=1, ddof=ddof) / root_n


def significant(rng: Generator, n: int, size: int = 50, sd: float = GAIN_SD) -> np.ndarray:
    return np.abs(estimates(rng, n, size, sd=sd)) > 1.96 * errors(rng, n, size, sd)


def published(rng: Generator, n: int, effect: float = 1, both_signs: bool = True) -> np.ndarray:
    kept = np.empty(0)
    while len(kept) < n:
        found = estimates(rng, 10 * n, 20, effect)
        distance = np.abs(found) if both_signs else found
        kept = np.r_[kept, found[distance > 1.96 * errors(rng, 10 * n, 20)]]
    return kept[:n]


EXERCISES: dict[str, Exercise] = {
    "12.1": Draws(
        estimates,
        n=3000,
        mistakes=[
            Mistake(
                "These look like studies with 30 students in all. Put 30 in each group.",
                simulate=lambda rng, n: estimates(rng, n, 15),
            ),
            Mistake(
                "These look like the chapter's studies, with 50 in each group. Use 30.",
                simulate=lambda rng, n: estimates(rng, n, 50),
            ),
            Mistake(
                "The sign is reversed. Subtract the untutored mean from the tutored mean.",
                simulate=lambda rng, n: -estimates(rng, n),
            ),
            Mistake(
                "These compare gains. Compare the final marks.",
                simulate=lambda rng, n: estimates(rng, n, sd=GAIN_SD),
            ),
        ],
    ),
    "12.2": Estimate(
        covered,
        n=20_000,
        mistakes=[
            Mistake(
                "Your sd divides by n. Use std(ddof=1), which divides by n - 1.",
                simulate=lambda rng, n: covered(rng, n, ddof=0),
            ),
            Mistake(
                "Your interval is 1.96 sds each way. Divide the sd by the square root of n.",
                simulate=lambda rng, n: covered(rng, n, root_n=1),
            ),
            Mistake(
                "That is the coverage that the laboratory claims, or that a better number gives. "
                "Hand in what 1.96 really gives with four values.",
                simulate=lambda rng, n: rng.random(n) < 0.95,
            ),
        ],
    ),
    "12.3": Estimate(
        significant,
        n=10_000,
        mistakes=[
            Mistake(
                "That is the power with the final marks' standard error. Use the gains, "
                "after - before, for both the estimate and its standard error.",
                simulate=lambda rng, n: significant(rng, n, sd=AFTER_SD),
            ),
            Mistake(
                "Each gain must use the same student's mark twice: once to make the final mark, "
                "and once to subtract.",
                simulate=lambda rng, n: significant(rng, n, sd=float(np.hypot(AFTER_SD, 10))),
            ),
            Mistake(
                "That is the power with 50 students in all. Put 50 in each group.",
                simulate=lambda rng, n: significant(rng, n, size=25),
            ),
        ],
    ),
    "12.4": Draws(
        published,
        n=2000,
        mistakes=[
            Mistake(
                "These are all the studies. Keep only the significant ones.",
                simulate=lambda rng, n: estimates(rng, n, 20, 1),
            ),
            Mistake(
                "All your results are positive. Keep the negative ones too, with their signs.",
                simulate=lambda rng, n: published(rng, n, both_signs=False),
            ),
            Mistake(
                "These come from a world where the effect is 4 marks. Set it to 1.",
                simulate=lambda rng, n: published(rng, n, effect=4),
            ),
        ],
    ),
}
