"""Answers to the exercises of chapter 13."""

import numpy as np

import rosim

from .resampling import resamples, share_covered

waits = np.array([2, 3, 3, 4, 5, 6, 9, 16])


def shifts(rng, b=5, n_sims=5000):
    return resamples(rng, waits, n_sims, b).mean(axis=1) - waits.mean()


def points(rng, b=3):
    return waits + shifts(rng, b, 10_000)[:, None]


def dense_coverage(rng, trials=3, b=33, count=None):
    data = rng.normal(4.5, 2.7, (5000, 11))
    times = rng.multinomial(b, np.full(11, 1 / 11), (5000, trials))
    shift = times @ data[:, :, None] / b - data.mean(axis=1)[:, None, None]
    dense = (data[:, None, :] + shift).reshape(5000, -1)
    margin = 1.96 * dense.std(axis=1, ddof=1) / np.sqrt(count or 11 * trials)
    return share_covered(dense.mean(axis=1) - margin, dense.mean(axis=1) + margin, 4.5)


RIGHT = {
    "13.1": {"a table": shifts},
    "13.2": {
        "unrounded": lambda rng: np.sqrt(1.5 * waits.var()),
        "two places": lambda rng: round(np.sqrt(1.5 * waits.var()), 2),
    },
    "13.3": {
        "by hand": lambda rng: (points(rng) < 0).mean(),
        "densify": lambda rng: (
            rosim.densify(waits, 10_000, boot_per_sample=3, rng=rng).values < 0
        ).mean(),
    },
    "13.4": {"by hand": dense_coverage},
}
WRONG = {
    "13.1": {
        "no subtraction": lambda rng: shifts(rng) + waits.mean(),
        "the wrong sign": lambda rng: -shifts(rng),
        "resamples of 8": lambda rng: shifts(rng, 8),
        "no replacement": lambda rng: (
            rng.permuted(np.tile(waits, (5000, 1)), axis=1)[:, :5].mean(axis=1) - 6
        ),
        "a normal kernel": lambda rng: rng.normal(0, waits.std() / np.sqrt(5), 5000),
    },
    "13.2": {
        "the variance": lambda rng: 1.5 * waits.var(),
        "divisor n - 1": lambda rng: np.sqrt(1.5 * waits.var(ddof=1)),
        "no root of the factor": lambda rng: 1.5 * waits.std(),
        "the shift's sd": lambda rng: waits.std() / np.sqrt(2),
        "the raw sd": lambda rng: waits.std(),
    },
    "13.3": {
        "zero counts too": lambda rng: (points(rng) <= 0).mean(),
        "the default b": lambda rng: (points(rng, 24) < 0).mean(),
        "keeps b = 2": lambda rng: (points(rng, 2) < 0).mean(),
        "trials with any below zero": lambda rng: (points(rng) < 0).any(axis=1).mean(),
        "negative shifts": lambda rng: (shifts(rng, 3, 10_000) < 0).mean(),
    },
    "13.4": {
        "one trial": lambda rng: dense_coverage(rng, 1),
        "two trials": lambda rng: dense_coverage(rng, 2),
        "b of 3 as well": lambda rng: dense_coverage(rng, b=3),
        "divides by the real n": lambda rng: dense_coverage(rng, count=11),
        "the misses": lambda rng: 1 - dense_coverage(rng),
    },
}
NAMED = {
    "13.1": {
        "no subtraction": "These are the means of the drawn",
        "no replacement": "The five values were drawn without replacement",
    },
    "13.2": {
        "the variance": "That is the variance",
        "divisor n - 1": "The formula's s divides by n",
        "no root of the factor": "The factor 1 + 1/b multiplies the",
    },
    "13.3": {
        "the default b": "That is the share with the default",
        "negative shifts": "That is the share of negative shifts",
    },
    "13.4": {
        "one trial": "That counts 11 observations",
        "divides by the real n": "That counts 11 observations",
    },
}
