"""Answers to the exercises of chapter 4."""

import numpy as np

import rosim


def claims(rng):
    return np.exp(rng.normal(7, 1.5, size=20_000))


def spread(z, centre=np.median, typical=np.median):
    return typical(np.abs(z - centre(z)))


def half_iqr(z):
    return np.diff(np.quantile(z, [0.25, 0.75]))[0] / 2


def mads(rng, n=50, spoiled=0.0):
    z = rng.normal(size=(5000, n)) * np.where(rng.random((5000, n)) < spoiled, 10, 1)
    return np.median(np.abs(z - np.median(z, axis=1, keepdims=True)), axis=1)


def one_draw_for_both_sides(rng):
    z = rng.normal(size=10_000)
    return (120 + 10 * z) * (80 + 8 * z)


def chances(rng, size=10_000):
    return rng.normal(0.5, 0.06, size)


RIGHT = {
    "4.1": {
        "times 1.483": lambda rng: 1.483 * spread(claims(rng)),
        "over 0.675": lambda rng: spread(claims(rng)) / 0.675,
        "rosim's own": lambda rng: rosim.mad_sd(claims(rng)),
    },
    "4.2": {"pair by pair": lambda rng: rng.normal(120, 10, 10_000) * rng.normal(80, 8, 10_000)},
    "4.3": {"two steps": lambda rng: rng.binomial(200, chances(rng))},
    "4.4": {"a table": lambda rng: 1.483 * mads(rng)},
}
WRONG = {
    "4.1": {
        "no scaling": lambda rng: spread(claims(rng)),
        "median size, unscaled": lambda rng: np.median(np.abs(claims(rng))),
        "median size, scaled": lambda rng: 1.483 * np.median(np.abs(claims(rng))),
        "mean distance, unscaled": lambda rng: spread(claims(rng), typical=np.mean),
        "mean distance, scaled": lambda rng: 1.483 * spread(claims(rng), typical=np.mean),
        "distances from the mean": lambda rng: 1.483 * spread(claims(rng), centre=np.mean),
        "means throughout, unscaled": lambda rng: spread(claims(rng), np.mean, np.mean),
        "divides by 1.483": lambda rng: spread(claims(rng)) / 1.483,
        "from the quartiles": lambda rng: 1.483 * half_iqr(claims(rng)),
        "the sd": lambda rng: claims(rng).std(),
    },
    "4.2": {
        "variances for sds": lambda rng: rng.normal(120, 100, 10_000) * rng.normal(80, 64, 10_000),
        "swaps the sds": lambda rng: rng.normal(120, 8, 10_000) * rng.normal(80, 10, 10_000),
        "one draw for both sides": one_draw_for_both_sides,
        "a known width": lambda rng: rng.normal(120, 10, 10_000) * 80,
        "multiplies the sds": lambda rng: rng.normal(9600, 80, 10_000),
    },
    "4.3": {
        "a known probability": lambda rng: rng.binomial(200, 0.5, 10_000),
        "one probability for all runs": lambda rng: rng.binomial(200, chances(rng, 1), 10_000),
        "no binomial step": lambda rng: np.round(200 * chances(rng)),
        "shares for counts": lambda rng: rng.binomial(200, chances(rng)) / 200,
    },
    "4.4": {
        "no scaling": mads,
        "the sds": lambda rng: rng.normal(size=(5000, 50)).std(axis=1),
        "the spoiled data": lambda rng: 1.483 * mads(rng, spoiled=0.02),
        "distances from zero": lambda rng: (
            1.483 * np.median(np.abs(rng.normal(size=(5000, 50))), axis=1)
        ),
    },
}
NAMED = {
    "4.1": {
        "no scaling": "That is the MAD",
        "median size, unscaled": "That is the median claim",
        "median size, scaled": "Those distances are from zero",
        "mean distance, unscaled": "A mean has crept in",
        "mean distance, scaled": "A mean has crept in",
        "distances from the mean": "A mean has crept in",
        "means throughout, unscaled": "A mean has crept in",
        "the sd": "That is as large as the",
    },
    "4.2": {
        "variances for sds": "rng.normal was given the variances",
        "one draw for both sides": "One draw set both sides",
        "a known width": "Only the length varies here",
    },
    "4.3": {
        "a known probability": "These vary as if the probability were",
        "one probability for all runs": "These vary as if the probability were",
        "no binomial step": "This is 200 times the probability",
    },
    "4.4": {
        "no scaling": "These are MADs",
        "the sds": "These are the sds",
        "the spoiled data": "These run a little high",
        "distances from zero": "These run a little high",
    },
}
