"""Chapter 19: adjusting."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from rosim import datasets, hypothesis_test, nulls, stats
from rosim.course.checking import Draws, Estimate, Exact, Exercise, Interval, Mistake


def berkeley_gap(weights: str = "all", scale: float = 100) -> float:
    counts = datasets.load("admissions")
    by_kind = partial(pd.pivot_table, values="count", index="department", columns="gender")
    applied = by_kind(counts, aggfunc="sum")
    rates = by_kind(counts[counts["outcome"] == "Admitted"]) / applied
    sizes = applied.assign(all=applied.sum(axis=1), equal=1)[weights]
    return scale * np.average(rates["Male"] - rates["Female"], weights=sizes)


def guessed_effects(rng: Generator, n: int, error: float = 10) -> np.ndarray:
    """The coefficient of walking in n clinics, each a row of 200 patients."""
    age = rng.choice([30, 40, 50, 60, 70], size=(n, 200))
    walks = rng.random(age.shape) < 0.5 + (age - 50) / 50
    pressure = age / 2 - 5 * walks + rng.normal(0, 8, age.shape)
    guess = age + rng.normal(0, error, age.shape)

    # A coefficient is the slope on the part of its predictor that the others do not explain.
    walks = walks - walks.mean(axis=1, keepdims=True)
    guess = guess - guess.mean(axis=1, keepdims=True)
    explained = np.vecdot(walks, guess) / np.vecdot(guess, guess)
    unexplained = walks - explained[:, None] * guess
    return np.vecdot(unexplained, pressure) / np.vecdot(unexplained, unexplained)


def workers() -> pd.DataFrame:
    people = datasets.load("acs12")
    return people[people["employment"] == "employed"]


def as_high(rng: Generator, n: int, term: str = "hrs_work:gender", sides: int = 2) -> np.ndarray:
    """For each simulation, `sides` if its t ratio reaches the real one, else 0. Their mean is p."""
    fit = stats.ols("income ~ hrs_work * gender")
    test = hypothesis_test(workers(), fit, n, null=nulls.Without(term), rng=rng)
    return sides * (test.draws >= test.observed)


EXERCISES: dict[str, Exercise] = {
    "19.1": Exact(
        berkeley_gap,
        within=0.04,
        mistakes=[
            Mistake(
                "That counts the six departments equally. Weight each by its share of all the "
                "applicants.",
                value=partial(berkeley_gap, "equal"),
            ),
            Mistake(
                "That is women minus men. Subtract the other way.",
                value=partial(berkeley_gap, scale=-100),
            ),
            Mistake(
                "That is a difference of shares. Multiply it by 100 to get percentage points.",
                value=partial(berkeley_gap, scale=1),
                within=0.0004,
            ),
        ],
    ),
    "19.2": Draws(
        guessed_effects,
        n=1000,
        mistakes=[
            Mistake(
                "These centre on the truth, as if the ages were known. Give each patient an error "
                "of their own, after walking and pressure are settled, and adjust for that guess.",
                simulate=partial(guessed_effects, error=0),
            ),
            Mistake(
                "These are like the plain gaps. Adjust for the true age plus an error with sd 10.",
                simulate=partial(guessed_effects, error=10_000),
            ),
        ],
    ),
    "19.3": Interval(
        workers(),
        stats.ols("income ~ gender + hrs_work + edu"),
        name="gender[T.male]",
        methods=["guarded", "percentile", "expanded", "basic", "normal", "bca", "se"],
        n_reference=20_000,
        mistakes=[
            Mistake(
                "That adjusts for hours alone. Add edu to the formula.",
                statistic=stats.ols("income ~ gender + hrs_work"),
            ),
            Mistake(
                "That does not adjust for hours. The formula needs gender, hrs_work and edu.",
                statistic=stats.ols("income ~ gender + edu"),
            ),
            Mistake("That is the interval for hours. Take the row for gender.", name="hrs_work"),
            Mistake(
                "That is in thousands of dollars. Use workers, not in_thousands.",
                data=workers().assign(income=lambda table: table["income"] / 1000),
            ),
        ],
    ),
    "19.4": Estimate(
        as_high,
        n=10_000,
        n_reference=40_000,
        mistakes=[
            Mistake("That is one side only. Double it.", simulate=partial(as_high, sides=1)),
            Mistake(
                "That tests the gap at zero hours. Do without the product, 'hrs_work:gender'.",
                simulate=partial(as_high, term="gender"),
            ),
        ],
    ),
}
