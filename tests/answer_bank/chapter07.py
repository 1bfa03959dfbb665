"""Answers to the exercises of chapter 7."""

import numpy as np

import rosim
from rosim import stats

from .resampling import resamples, row_numbers, slopes

workers = rosim.datasets.load("acs12").query("employment == 'employed'")
graduates = workers.query("edu == 'grad'")
hours, income = graduates[["hrs_work", "income"]].to_numpy().T
speed = np.repeat([10, 15, 20, 25, 30], 3)
distance = np.array([2.1, 1.8, 2.3, 3.9, 3.4, 4.2, 5.4, 6.3, 5.7, 7.2, 8.6, 7.7, 7.4, 12.9, 9.8])


def pairs(rng, x=hours, y=income, n_sims=10_000):
    rows = row_numbers(rng, len(x), n_sims)
    return x[rows], y[rows]


def refits(rng, noise, x=speed, y=distance, n_sims=10_000):
    """Data sets made of the line plus noise(rng, residuals, n_sims)."""
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    return x, fitted + noise(rng, y - fitted, n_sims)


def flipped(rng, residuals, n_sims, signs=(-1, 1)):
    return residuals * rng.choice(signs, (n_sims, len(residuals)))


def shuffled(rng, residuals, n_sims):
    return rng.permuted(np.tile(residuals, (n_sims, 1)), axis=1)


def dealt_and_flipped(rng, residuals, n_sims):
    return resamples(rng, np.append(residuals, -residuals), n_sims, len(residuals))


def height(x, y, at=60):
    return y.mean(axis=-1) + (at - x.mean(axis=-1)) * slopes(x, y)


def by_rosim(rng, table=graduates):
    return rosim.bootstrap(table, stats.ols("income ~ hrs_work"), 10_000, rng=rng).draws


RIGHT = {
    "7.1": {"a table": lambda rng: slopes(*pairs(rng))},
    "7.2": {
        "a table": lambda rng: height(*pairs(rng)),
        "rosim's draws": lambda rng: by_rosim(rng) @ [1, 60],
    },
    "7.3a": {"by hand": lambda rng: slopes(*refits(rng, resamples))},
    "7.3b": {"by hand": lambda rng: slopes(*refits(rng, flipped))},
}
WRONG = {
    "7.1": {
        "all workers": lambda rng: by_rosim(rng, workers)["hrs_work"],
        "separate rows for x and y": lambda rng: slopes(pairs(rng)[0], pairs(rng)[1]),
        "hours on income": lambda rng: slopes(*pairs(rng, income, hours)),
        "residuals": lambda rng: slopes(*refits(rng, resamples, hours, income, 10_000)),
        "wild": lambda rng: slopes(*refits(rng, flipped, hours, income, 10_000)),
    },
    "7.2": {
        "no intercept": lambda rng: 60 * slopes(*pairs(rng)),
        "two bootstraps": lambda rng: height(*pairs(rng), at=0) + 60 * slopes(*pairs(rng)),
        "a fixed intercept": lambda rng: height(hours, income, 0) + 60 * slopes(*pairs(rng)),
        "40 hours": lambda rng: height(*pairs(rng), at=40),
        "residuals": lambda rng: height(*refits(rng, resamples, hours, income, 10_000)),
    },
    "7.3a": {
        "pairs": lambda rng: slopes(*pairs(rng, speed, distance, 10_000)),
        "wild": lambda rng: slopes(*refits(rng, flipped)),
        "no line added": lambda rng: slopes(*refits(rng, resamples)) - slopes(speed, distance),
        "no replacement": lambda rng: slopes(*refits(rng, shuffled)),
    },
    "7.3b": {
        "pairs": lambda rng: slopes(*pairs(rng, speed, distance, 10_000)),
        "forgets wild=True": lambda rng: slopes(*refits(rng, resamples)),
        "deals and flips": lambda rng: slopes(*refits(rng, dealt_and_flipped)),
        "signs of 0 and 1": lambda rng: slopes(
            *refits(rng, lambda *given: flipped(*given, (0, 1)))
        ),
    },
}
NAMED = {
    "7.1": {
        "separate rows for x and y": "You drew hours and incomes separately",
        "hours on income": "These are slopes of hours on income",
    },
    "7.2": {
        "no intercept": "That is 60 times the slope",
        "two bootstraps": "Your intercepts and slopes come from different",
        "40 hours": "These are the heights at 40",
    },
    "7.3a": {"wild": "Each row kept its own residual"},
    "7.3b": {
        "forgets wild=True": "You dealt the residuals out among the",
        "deals and flips": "You dealt the residuals out among the",
    },
}
