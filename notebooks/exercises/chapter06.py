"""Chapter 6: heaped data and the kinds of interval. Nothing here needs the 1990 survey."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from rosim import bootstrap, datasets
from rosim.course.checking import Draws, Estimate, Exact, Exercise, Mistake

SLEEP = [7, 8, 6, 8, 7, 7.5, 8, 4]


def mens_incomes() -> np.ndarray:
    men = datasets.load("acs12").query("employment == 'employed' and gender == 'male'")
    return men["income"].to_numpy()


def median_is_tied(rng: Generator, n: int) -> np.ndarray:
    return bootstrap(mens_incomes(), np.median, n, rng=rng).draws == 40_000


def errors(rng: Generator, n: int, spread: Callable = np.var, sleep: list = SLEEP) -> np.ndarray:
    return spread(rng.choice(sleep, (n, len(sleep))), axis=1) - spread(sleep)


def median_answer(
    rng: Generator, n: int, rounding: Callable = np.round, people: int = 15
) -> np.ndarray:
    # With an odd number of people, the median answer is the median person's answer.
    medians = 16_500 * np.exp(0.85 * np.median(rng.standard_normal((n, people)), axis=1))
    return 5000 * rounding(medians / 5000)


class NewSurveys(Draws):
    """Resamples of one survey differ with the survey, so no `Mistake` fits them. Ask instead."""

    def describe(self, summary: dict, right: bool) -> str:
        seen = super().describe(summary, right)
        if right:
            return seen
        return (
            f"{seen} Is each draw the median of 15 new people? Resamples of one survey only "
            "repeat that survey's luck."
        )


EXERCISES: dict[str, Exercise] = {
    "6.1": Exact(
        (2 * 30 - 42, 2 * 30 - 25),
        mistakes=[
            Mistake("That is the percentile interval. Reflect it in 30.", value=(25, 42)),
            Mistake("Those are the right ends. Put the lower one first.", value=(35, 18)),
            Mistake(
                "That is centred on 30. The basic interval is lopsided, the other way round.",
                value=(21.5, 38.5),
            ),
        ],
    ),
    "6.2": Estimate(
        median_is_tied,
        n=10_000,
        mistakes=[
            Mistake(
                "That is the share of men who said 40,000. Count the resamples' medians instead.",
                simulate=lambda rng, n: rng.choice(mens_incomes(), n) == 40_000,
            ),
            Mistake(
                "Every median is 40,000, as happens without replacement. Draw with replace=True.",
                simulate=lambda rng, n: np.ones(n, dtype=bool),
            ),
        ],
    ),
    "6.3": Estimate(
        errors,
        n=100_000,
        n_reference=500_000,
        mistakes=[
            Mistake(
                "The sign is wrong: take the mean of the draws minus the estimate.",
                simulate=lambda rng, n: -errors(rng, n),
            ),
            Mistake(
                "That is the bias of the sd. Use np.var.", simulate=partial(errors, spread=np.std)
            ),
            Mistake(
                "That is the mean of the draws. Subtract the sample's own variance.",
                simulate=lambda rng, n: errors(rng, n) + np.var(SLEEP),
            ),
            Mistake(
                f"That fits the nights of an earlier edition. Use np.array({SLEEP}).",
                simulate=partial(errors, sleep=[7, 8, 6, 8, 5, 7.5, 9, 4]),
            ),
        ],
    ),
    # Resamples of any one survey of 15 are too lumpy to pass for new surveys, even by luck.
    "6.4": NewSurveys(
        median_answer,
        n=5000,
        mistakes=[
            Mistake(
                "These are medians of the true earnings. Round everyone's answer first.",
                simulate=partial(median_answer, rounding=np.asarray),
            ),
            Mistake(
                "These medians run low. Use np.round, not // or np.floor, and make a new survey "
                "for each draw.",
                simulate=partial(median_answer, rounding=np.floor),
            ),
            Mistake(
                "That fits surveys of 201 people. Hand in the medians of surveys of 15.",
                simulate=partial(median_answer, people=201),
            ),
        ],
    ),
}
