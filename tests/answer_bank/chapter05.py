"""Answers to the exercises of chapter 5."""

import numpy as np
from scipy.stats import norm, t

import rosim
from rosim import stats

from .resampling import bootstrap_means, percentile_coverage, resamples, share_covered

minutes = np.array([12, 35, 20, 8, 47, 25, 18, 62, 30, 15, 22, 41])
workers = rosim.datasets.load("acs12").query("employment == 'employed'")


def appearances(rng):
    return rng.multinomial(100, np.full(100, 0.01), 5000)


def hours(rng, level=0.8, method="percentile", groups=("female", "male"), of=stats.mean):
    ratio = stats.ratio(of("hrs_work"), by="gender", groups=groups)
    return rosim.bootstrap(workers, ratio, 10_000, rng=rng).interval(level=level, method=method)


def bulbs(rng, n=5):
    return rng.normal(1000, 100, (10_000, n))


def bulb_coverage(rng, n=5, level=0.95):
    return percentile_coverage(bootstrap_means(rng, bulbs(rng, n), 1000), 1000, level)


def formula_coverage(rng, multiple):
    lives = bulbs(rng)
    mean, margin = lives.mean(axis=1), multiple * lives.std(axis=1, ddof=1) / np.sqrt(5)
    return share_covered(mean - margin, mean + margin, 1000)


RIGHT = {
    "5.1": {"a table": lambda rng: resamples(rng, minutes, 20_000).mean(axis=1)},
    "5.2": {"counts the zeros": lambda rng: (appearances(rng) == 0).sum(axis=1)},
    "5.3": {"as hinted": hours},
    "5.4": {"a table": bulb_coverage},
}
WRONG = {
    "5.1": {
        "no replacement": lambda rng: np.full(20_000, minutes.mean()),
        "resamples of 10": lambda rng: resamples(rng, minutes, 20_000, 10).mean(axis=1),
        "never the last person": lambda rng: resamples(rng, minutes[:11], 20_000, 12).mean(axis=1),
        "medians": lambda rng: np.median(resamples(rng, minutes, 20_000), axis=1),
        "a normal model": lambda rng: rng.normal(minutes.mean(), minutes.std(), (20_000, 12)).mean(
            axis=1
        ),
    },
    "5.2": {
        "those who appear": lambda rng: (appearances(rng) > 0).sum(axis=1),
        "those who appear once": lambda rng: (appearances(rng) == 1).sum(axis=1),
        "independent people": lambda rng: rng.binomial(100, 0.99**100, 5000),
        "shares for counts": lambda rng: (appearances(rng) == 0).mean(axis=1),
    },
    "5.3": {
        "95%": lambda rng: hours(rng, level=0.95),
        "the 5th and 95th percentiles": lambda rng: hours(rng, level=0.9),
        "the 20th and 80th percentiles": lambda rng: hours(rng, level=0.6),
        "men over women": lambda rng: hours(rng, groups=("male", "female")),
        "medians": lambda rng: hours(rng, of=stats.median),
    },
    "5.4": {
        "the expanded interval": lambda rng: bulb_coverage(
            rng, level=2 * norm.cdf(np.sqrt(5 / 4) * t.ppf(0.975, 4)) - 1
        ),
        "20 bulbs": lambda rng: bulb_coverage(rng, 20),
        "1.96 standard errors": lambda rng: formula_coverage(rng, 1.96),
        "the misses": lambda rng: 1 - bulb_coverage(rng),
    },
}
NAMED = {
    "5.1": {"no replacement": "Every draw is the sample's own mean"},
    "5.2": {"those who appear": "That counts the people who do appear"},
    "5.3": {
        "95%": "That is the 95% interval",
        "the 20th and 80th percentiles": "That leaves out 20% at each end",
        "men over women": "That is men over women",
    },
    "5.4": {
        "the expanded interval": "That fits the expanded interval",
        "20 bulbs": "That fits the expanded interval",
        "the misses": "That is the share of intervals that",
    },
}
