"""Chapter 17: where tests mislead."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.special import stdtr

from rosim.course.checking import Draws, Estimate, Exact, Exercise, Mistake

THREE_WAYS = np.column_stack(
    [
        [35, -20, 60, 10, 45, -15, 70, 25],
        [28, -31, 52, 18, 30, -22, 61, 9],
        [41, -12, 44, -6, 57, -27, 48, 16],
    ]
)
LOOKS = (10, 20, 40, 80)
DROPPED, USELESS, USEFUL = range(3)
TANKS_AS_HIGH = 5  # of the 70 ways to choose four tanks, the real one among them


def flipped_means(rng: Generator, n: int, coins_each: int = 1) -> np.ndarray:
    return (rng.choice([-1, 1], (n, 8, coins_each)) * THREE_WAYS).mean(axis=1)


def is_significant(rng: Generator, gains: np.ndarray) -> np.ndarray:
    """The verdict of 1,000 flips on each row. For normal gains their tail is close to t's."""
    size = gains.shape[1]
    t = gains.mean(axis=1) / gains.std(axis=1, ddof=1) * np.sqrt(size)
    return 2 * (rng.binomial(1000, stdtr(size - 1, -abs(t))) + 1) / 1001 <= 0.05


def stops(rng: Generator, n: int, looks: Sequence[int] = LOOKS) -> np.ndarray:
    """For each of n trials, the first of `looks` that is significant, or 0."""
    gains = rng.normal(0, 40, (n, max(looks)))
    return np.select([is_significant(rng, gains[:, :size]) for size in looks], list(looks))


def stops_with_new_volunteers(rng: Generator, n: int) -> np.ndarray:
    return np.select(list(rng.random((len(LOOKS), n)) < 0.05), list(LOOKS))


def pills(rng: Generator, n: int) -> np.ndarray:
    """What becomes of each of n pills: DROPPED, or a discovery that is USELESS or USEFUL."""
    power = is_significant(rng, rng.normal(20, 40, (50_000, 20))).mean()
    false, true = 39 / 40 * 0.05, 1 / 40 * power
    return rng.choice([DROPPED, USELESS, USEFUL], n, p=[1 - false - true, false, true])


def share_of_discoveries(fates: np.ndarray, kind: int = USELESS) -> float:
    return np.sum(fates == kind) / np.sum(fates != DROPPED)


EXERCISES: dict[str, Exercise] = {
    "17.1": Draws(
        lambda rng, n: abs(flipped_means(rng, n)).max(axis=1),
        n=10_000,
        mistakes=[
            Mistake(
                "Each gain has had a coin of its own. Flip a volunteer's three gains together.",
                simulate=lambda rng, n: abs(flipped_means(rng, n, coins_each=3)).max(axis=1),
            ),
            Mistake(
                "The signs still count. Take abs of the three means, and then the largest.",
                simulate=lambda rng, n: flipped_means(rng, n).max(axis=1),
            ),
            Mistake(
                "The signs still count. Take abs of the three means, and then the largest.",
                simulate=lambda rng, n: abs(flipped_means(rng, n).max(axis=1)),
            ),
            Mistake(
                "That is the diary alone. In each flip, keep the largest of the three.",
                simulate=lambda rng, n: abs(flipped_means(rng, n)[:, 0]),
            ),
        ],
    ),
    # The rate of false alarms alone would hardly show that one look was missing.
    "17.2": Draws(
        stops,
        n=8000,
        mistakes=[
            Mistake(
                "That is one look, at the end. Test at all four, and stop at the first alarm.",
                simulate=partial(stops, looks=[80]),
            ),
            Mistake(
                "The last look is missing. She tests all 80 too, before she gives up.",
                simulate=partial(stops, looks=LOOKS[:-1]),
            ),
            Mistake(
                "The first look is missing. She tests the first 10 too.",
                simulate=partial(stops, looks=LOOKS[1:]),
            ),
            Mistake(
                "That keeps the last significant look. Stop at the first.",
                simulate=partial(stops, looks=LOOKS[::-1]),
            ),
            Mistake(
                "Those are the chapter's ten looks. Use her_looks.",
                simulate=partial(stops, looks=range(10, 101, 10)),
            ),
            Mistake(
                "Each look has had new volunteers. Draw 80 once, and test the first 10, 20, 40 "
                "and 80.",
                simulate=stops_with_new_volunteers,
            ),
        ],
    ),
    "17.3": Exact(
        2 * TANKS_AS_HIGH / 70,
        within=0.004,
        mistakes=[
            Mistake("That shuffles single fish. The lottery assigned whole tanks.", value=0.006),
            Mistake("That is one side only. Double it.", value=TANKS_AS_HIGH / 70),
            Mistake(
                "That leaves out the real lottery, which ties with itself. Count with >=.",
                value=2 * (TANKS_AS_HIGH - 1) / 70,
            ),
            Mistake(
                "That adds 1 for the real data, which are already on the list. An exact p-value "
                "needs no such step.",
                value=2 * (TANKS_AS_HIGH + 1) / 71,
            ),
            Mistake(
                "That is the smallest p-value that the design could give. Hand in the one for "
                "these fish.",
                value=2 / 70,
            ),
        ],
    ),
    "17.4": Estimate(
        pills,
        n=10_000,
        statistic=share_of_discoveries,
        mistakes=[
            Mistake(
                "That is a share of all the pills, or of the useless ones. Divide the useless "
                "discoveries by the number of discoveries.",
                statistic=lambda fates: np.mean(fates == USELESS),
            ),
            Mistake(
                "That is the share of the discoveries that work. Count the useless ones.",
                statistic=partial(share_of_discoveries, kind=USEFUL),
            ),
        ],
    ),
}
