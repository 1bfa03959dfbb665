"""Answers to the exercises of chapter 6."""

import numpy as np

import rosim

from .resampling import resamples

survey = rosim.datasets.load("acs12")
workers = survey.query("employment == 'employed'")
incomes = workers.query("gender == 'male'")["income"].to_numpy()
sleep = np.array([7, 8, 6, 8, 7, 7.5, 8, 4])


def medians(rng, values=incomes):
    return rosim.bootstrap(values, np.median, 10_000, rng=rng).draws


def variances(rng, ddof=0):
    return resamples(rng, sleep, 100_000).var(axis=1, ddof=ddof)


def earnings(rng, n_sims=5000, people=15):
    return 16_500 * rng.lognormal(0, 0.85, (n_sims, people))


def rounded(earn, to_whole=np.round, step=5000):
    return step * to_whole(earn / step)


RIGHT = {
    "6.1": {"twice the estimate": lambda rng: (60 - 42, 60 - 25)},
    "6.2": {"as hinted": lambda rng: (medians(rng) == 40_000).mean()},
    "6.3": {
        "a table": lambda rng: variances(rng).mean() - sleep.var(),
        "theory": lambda rng: -sleep.var() / 8,
    },
    "6.4": {
        "a table": lambda rng: np.median(rounded(earnings(rng)), axis=1),
        "rounds the median": lambda rng: rounded(np.median(earnings(rng), axis=1)),
    },
}
WRONG = {
    "6.1": {
        "no change": lambda rng: (25, 42),
        "centres it": lambda rng: (21.5, 38.5),
        "only the reaches": lambda rng: (-12, 5),
        "the longer reach twice": lambda rng: (18, 42),
    },
    "6.2": {
        "the share of men": lambda rng: (incomes == 40_000).mean(),
        "at least 40,000": lambda rng: (medians(rng) >= 40_000).mean(),
        "at most 40,000": lambda rng: (medians(rng) <= 40_000).mean(),
        "the others": lambda rng: (medians(rng) != 40_000).mean(),
        "all workers": lambda rng: (medians(rng, workers["income"]) == 40_000).mean(),
    },
    "6.3": {
        "the wrong sign": lambda rng: sleep.var() - variances(rng).mean(),
        "divisor n - 1": lambda rng: variances(rng, 1).mean() - sleep.var(ddof=1),
        "the median of the draws": lambda rng: np.median(variances(rng)) - sleep.var(),
        "the sd's bias": lambda rng: np.sqrt(variances(rng)).mean() - sleep.std(),
        "no subtraction": lambda rng: variances(rng).mean(),
    },
    "6.4": {
        "no rounding": lambda rng: np.median(earnings(rng), axis=1),
        "rounds down": lambda rng: np.median(rounded(earnings(rng), np.floor), axis=1),
        "to the nearest 1,000": lambda rng: np.median(rounded(earnings(rng), step=1000), axis=1),
        "resamples one survey": lambda rng: np.median(
            resamples(rng, rounded(earnings(rng, 1)[0]), 5000), axis=1
        ),
        "201 people": lambda rng: np.median(rounded(earnings(rng, people=201)), axis=1),
        "means": lambda rng: rounded(earnings(rng)).mean(axis=1),
    },
}
NAMED = {
    "6.1": {"no change": "That is the percentile interval", "centres it": "That is centred on 30"},
    "6.2": {"the share of men": "That is the share of men who"},
    "6.3": {
        "the wrong sign": "The sign is wrong:",
        "the sd's bias": "That is the bias of the sd",
        "no subtraction": "That is the mean of the draws",
    },
    "6.4": {
        "no rounding": "These are medians of the true earnings",
        "rounds down": "These medians run low",
        "resamples one survey": "These medians run low",
        "201 people": "That fits surveys of 201",
    },
}
