"""Chapter 1: births."""

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Draws, Exercise, Mistake

P_GIRL = 0.488


def clinic(rng: Generator, n: int, p: float = P_GIRL) -> np.ndarray:
    return rng.binomial(60, p, n)


def longest_streak(rng: Generator, n: int, either_sex: bool = False) -> np.ndarray:
    current, longest, previous = np.zeros(n, int), np.zeros(n, int), np.zeros(n, bool)
    for _ in range(400):
        is_girl = rng.random(n) < P_GIRL
        current = current * (is_girl == previous) + 1 if either_sex else (current + 1) * is_girl
        longest, previous = np.maximum(longest, current), is_girl
    return longest


def family_size(rng: Generator, n: int, p: float = P_GIRL) -> np.ndarray:
    return rng.geometric(p, n)


def town_share(rng: Generator, n: int, p: float = P_GIRL) -> np.ndarray:
    boys = rng.negative_binomial(100, p, n)
    return 100 / (100 + boys)


EXERCISES: dict[str, Exercise] = {
    "1.1": Draws(
        clinic,
        n=10_000,
        mistakes=[
            Mistake(
                "One random number decided all 60 births. Give each baby its own.",
                simulate=lambda rng, n: 60 * rng.binomial(1, P_GIRL, n),
            ),
            Mistake(
                "These fit a probability of 0.5 for a girl. It is 0.488.",
                simulate=lambda rng, n: clinic(rng, n, 0.5),
            ),
            Mistake(
                "These count the boys. A girl is a random number below 0.488.",
                simulate=lambda rng, n: clinic(rng, n, 1 - P_GIRL),
            ),
            Mistake(
                "These are years of 400 births. The clinic has 60.",
                simulate=lambda rng, n: rng.binomial(400, P_GIRL, n),
            ),
        ],
    ),
    "1.2": Draws(
        longest_streak,
        n=5000,
        n_reference=25_000,
        mistakes=[
            Mistake(
                "These are streaks of either sex. Count only streaks of girls.",
                simulate=lambda rng, n: longest_streak(rng, n, either_sex=True),
            ),
            Mistake(
                "This is the streak at the end of the year. Keep the longest one so far.",
                simulate=lambda rng, n: rng.geometric(1 - P_GIRL, n) - 1,
            ),
            Mistake(
                "These count all of the year's girls. Go back to zero at each boy.",
                simulate=lambda rng, n: rng.binomial(400, P_GIRL, n),
            ),
        ],
    ),
    "1.3": Draws(
        family_size,
        n=100_000,
        mistakes=[
            Mistake(
                "These count only the boys. Include the girl who ends the family.",
                simulate=lambda rng, n: family_size(rng, n) - 1,
            ),
            Mistake(
                "Every family has one child too many. The smallest is a single girl.",
                simulate=lambda rng, n: family_size(rng, n) + 1,
            ),
            Mistake(
                "These fit a probability of 0.5 for a girl. It is 0.488.",
                simulate=lambda rng, n: family_size(rng, n, 0.5),
            ),
            Mistake(
                "These families stop at their first boy. A girl is a random number below 0.488.",
                simulate=lambda rng, n: family_size(rng, n, 1 - P_GIRL),
            ),
        ],
    ),
    "1.4": Draws(
        town_share,
        n=10_000,
        mistakes=[
            Mistake(
                "This averages each family's own share, so a family of one counts as much as a "
                "family of six. Divide the town's girls by the town's children.",
                simulate=lambda rng, n: (1 / rng.geometric(P_GIRL, (n, 100))).mean(axis=1),
            ),
            Mistake(
                "One family stands for the whole town. Simulate 100 different families.",
                simulate=lambda rng, n: 1 / family_size(rng, n),
            ),
            Mistake("This is the share of boys.", simulate=lambda rng, n: 1 - town_share(rng, n)),
            Mistake(
                "These fit a probability of 0.5 for a girl. It is 0.488.",
                simulate=lambda rng, n: town_share(rng, n, 0.5),
            ),
            Mistake(
                "These families stop at their first boy. A girl is a random number below 0.488.",
                simulate=lambda rng, n: town_share(rng, n, 1 - P_GIRL),
            ),
        ],
    ),
}
