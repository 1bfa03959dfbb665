"""Chapter 10: yes-or-no data."""

import math

import numpy as np
import pandas as pd
from numpy.random import Generator

from rosim import bootstrap, datasets, stats
from rosim.course.checking import Draws, Exact, Exercise, Mistake

LOG_ODDS = 3.63 - 0.73 * 4
SALT = np.arange(12) / 4
SOWN = np.array([60, 50, 60, 40, 50, 40, 30, 30, 40, 20, 20, 30])
SPROUTED = np.array([56, 33, 51, 20, 43, 27, 21, 8, 22, 2, 11, 7])


def by_seed(rng: Generator, n: int) -> np.ndarray:
    return rng.binomial(SOWN.sum(), SPROUTED.sum() / SOWN.sum(), n) / SOWN.sum()


def by_tray(rng: Generator, n: int) -> np.ndarray:
    rows = rng.integers(len(SOWN), size=(len(SOWN), n))
    return SPROUTED[rows].sum(axis=0) / SOWN[rows].sum(axis=0)


def mean_of_shares(rng: Generator, n: int) -> np.ndarray:
    return rng.choice(SPROUTED / SOWN, (len(SOWN), n)).mean(axis=0)


def trays() -> pd.DataFrame:
    return pd.DataFrame({"salt": SALT, "sown": SOWN, "sprouted": SPROUTED})


def slopes_by_tray(rng: Generator, n: int) -> np.ndarray:
    result = bootstrap(trays(), stats.logistic("sprouted ~ salt", trials="sown"), n, rng=rng)
    return result.draws["salt"].to_numpy()


def slopes_by_seed(rng: Generator, n: int) -> np.ndarray:
    seeds = datasets.expand_trials(trays(), successes="sprouted", trials="sown")
    return bootstrap(seeds, stats.logistic("sprouted ~ salt"), n, rng=rng).draws["salt"].to_numpy()


EXERCISES: dict[str, Exercise] = {
    "10.1": Exact(
        1 / (1 + math.exp(-LOG_ODDS)),
        within=0.006,
        mistakes=[
            Mistake("That is the log odds. Turn it into a share.", value=LOG_ODDS),
            Mistake("That is the odds. Divide by one plus the odds.", value=math.exp(LOG_ODDS)),
            Mistake("The predictor is size, which is 4 for a town of 10,000 people.", value=0),
            Mistake(
                "You took the natural logarithm of 10,000. The size is np.log10 of it, which is 4.",
                value=1 / (1 + math.exp(0.73 * math.log(10_000) - 3.63)),
            ),
        ],
    ),
    "10.2a": Draws(
        by_seed,
        n=5000,
        mistakes=[
            Mistake(
                "You resampled trays. Expand the table, so that each seed has a row.",
                simulate=by_tray,
            )
        ],
    ),
    "10.2b": Draws(
        by_tray,
        n=50_000,
        n_reference=250_000,
        mistakes=[
            Mistake("You resampled single seeds. Draw whole trays.", simulate=by_seed),
            Mistake(
                "You averaged the trays' shares, so a small tray counts as much as a large one. "
                "Divide the total sprouted by the total sown.",
                simulate=mean_of_shares,
            ),
        ],
    ),
    "10.3": Draws(
        slopes_by_tray,
        n=20_000,
        n_reference=60_000,
        mistakes=[
            Mistake(
                "You resampled single seeds, but the seeds in a tray share its luck. Draw trays.",
                simulate=slopes_by_seed,
            )
        ],
    ),
}
