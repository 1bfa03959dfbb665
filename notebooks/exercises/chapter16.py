"""Chapter 16: could it be chance?"""

from functools import partial
from itertools import product

import numpy as np
from numpy.random import Generator

from rosim import datasets, hypothesis_test, nulls, stats
from rosim.course.checking import Draws, Estimate, Exact, Exercise, Mistake

COFFEE, WATER = [19, 14, 31, 17], [12, 15, 9, 18, 11, 16, 13]
REAL_GAP = 11.76  # pounds, between the money group and the controls
GAINS = np.array([4, 2, -1, 7, 3, -3, 5, 2, 6, 4])  # new keyboard minus old
TOTALS = np.array(list(product([-1, 1], repeat=10))) @ GAINS
SHUFFLED_P = 0.718  # from all 184,756 ways to split the 20 speeds. A learner simulates it.
ROUNDED = "That looks rounded. Hand in the test's .p_value, not the number that it prints."


def gaps(dealt: np.ndarray, n_first: int = 4) -> np.ndarray:
    return dealt[:, :n_first].mean(axis=1) - dealt[:, n_first:].mean(axis=1)


def coffee_gaps(rng: Generator, n: int, n_first: int = 4) -> np.ndarray:
    return gaps(rng.permuted(np.tile(COFFEE + WATER, (n, 1)), axis=1), n_first)


def resampled_gaps(rng: Generator, n: int) -> np.ndarray:
    return gaps(np.hstack([rng.choice(COFFEE, (n, 4)), rng.choice(WATER, (n, 7))]))


def face_counts(rng: Generator, n: int) -> np.ndarray:
    return rng.multinomial(60, np.full(6, 1 / 6), n)


def commonest(rng: Generator, n: int) -> np.ndarray:
    return face_counts(rng, n).max(axis=1)


def as_high(rng: Generator, n: int, effect: float = 7, sides: int = 2) -> np.ndarray:
    """For each shuffle, `sides` if its gap reaches the real one, else 0. Their mean is p."""
    trial = datasets.load("weight_loss")
    trial = trial.assign(loss=trial["loss"] - effect * (trial["group"] == "Incentive"))
    gap = stats.difference(stats.mean("loss"), by="group", groups=("Incentive", "Control"))
    test = hypothesis_test(trial, gap, n, null=nulls.Shuffle("group"), rng=rng)
    return sides * (test.draws >= test.observed - 1e-9)


EXERCISES: dict[str, Exercise] = {
    "16.1": Draws(
        coffee_gaps,
        n=20_000,
        mistakes=[
            Mistake(
                "These centre on the real gap, as resamples of each group do. Mix the two groups, "
                "and deal them out again.",
                simulate=resampled_gaps,
            ),
            Mistake(
                "These were dealt with replacement. A shuffle uses each card exactly once: "
                "use rng.permutation.",
                simulate=lambda rng, n: gaps(rng.choice(COFFEE + WATER, (n, 11))),
            ),
            Mistake(
                "That is a group of seven minus a group of four. Coffee has four, and comes first.",
                simulate=partial(coffee_gaps, n_first=7),
            ),
            Mistake(
                "These have lost their signs. Hand in the gaps as they are.",
                simulate=lambda rng, n: abs(coffee_gaps(rng, n)),
            ),
        ],
    ),
    "16.2": Exact(
        2 * np.mean(GAINS.sum() <= TOTALS),
        mistakes=[
            Mistake("That is one side only. Double it.", value=np.mean(GAINS.sum() <= TOTALS)),
            Mistake(
                "That leaves out the flips that tie with the data. Count with >=.",
                value=2 * np.mean(GAINS.sum() < TOTALS),
            ),
            Mistake(
                "That adds 1 for the real data, which are already on the list. An exact p-value "
                "needs no such step.",
                value=2 * (np.sum(GAINS.sum() <= TOTALS) + 1) / 1025,
            ),
            Mistake(ROUNDED, value=0.025, within=0),
            Mistake(ROUNDED, value=0.03, within=0),
            Mistake(
                "That comes from shuffling all 20 speeds, which forgets who typed which. Flip "
                "the signs of the ten differences.",
                value=SHUFFLED_P,
                within=0.06,
            ),
        ],
    ),
    "16.3": Estimate(
        lambda rng, n: commonest(rng, n) >= 17,
        n=20_000,
        mistakes=[
            Mistake(
                "That is the p-value for a face named beforehand. Take the largest of the six "
                "counts.",
                simulate=lambda rng, n: face_counts(rng, n)[:, 0] >= 17,
            ),
            Mistake(
                "That leaves out some of the simulations that count. Count 17 and everything "
                "above it, with >=.",
                simulate=lambda rng, n: commonest(rng, n) > 17,
            ),
            Mistake(
                "That leaves out some of the simulations that count. Count 17 and everything "
                "above it, with >=.",
                simulate=lambda rng, n: commonest(rng, n) == 17,
            ),
            Mistake(
                "That is doubled. Only a high count is suspicious, so use the one side.",
                simulate=lambda rng, n: 2 * (commonest(rng, n) >= 17),
            ),
        ],
    ),
    "16.4": Estimate(
        as_high,
        n=50_000,
        n_reference=200_000,
        mistakes=[
            Mistake("That is one side only. Double it.", simulate=partial(as_high, sides=1)),
            Mistake(
                "You are testing too large a gap. Take 7 pounds off each loss in the money group, "
                "and in that group only, and test the gap that is left.",
                simulate=partial(as_high, effect=0),
            ),
            Mistake(
                "That tests a gap of 7 pounds. Take 7 off the real gap, and test what is left.",
                simulate=partial(as_high, effect=REAL_GAP - 7),
            ),
        ],
    ),
}
