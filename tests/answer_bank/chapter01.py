"""Answers to the exercises of chapter 1."""

import numpy as np

P = 0.488


def longest(marked):
    """The longest run of True in each row."""
    place = np.arange(1, marked.shape[1] + 1)
    return (place - np.maximum.accumulate(np.where(marked, 0, place), axis=1)).max(axis=1)


def years(rng, p=P, n=400):
    return rng.random((5000, n)) < p


def either_sex(rng):
    girls = years(rng)
    return np.maximum(longest(girls), longest(~girls))


def families(rng, p=P):
    return rng.geometric(p, size=(10_000, 100))


RIGHT = {
    "1.1": {
        "binomial": lambda rng: rng.binomial(60, P, 10_000),
        "a number for each baby": lambda rng: (rng.random((10_000, 60)) < P).sum(axis=1),
    },
    "1.2": {"distance to the last boy": lambda rng: longest(years(rng))},
    "1.3": {
        "geometric": lambda rng: rng.geometric(P, 100_000),
        "boys plus one": lambda rng: rng.negative_binomial(1, P, 100_000) + 1,
    },
    "1.4": {
        "adds up families": lambda rng: 100 / families(rng).sum(axis=1),
        "counts the town's boys": lambda rng: 100 / (100 + rng.negative_binomial(100, P, 10_000)),
    },
}
WRONG = {
    "1.1": {
        "a fair coin": lambda rng: rng.binomial(60, 0.5, 10_000),
        "counts boys": lambda rng: rng.binomial(60, 1 - P, 10_000),
        "keeps 400 births": lambda rng: rng.binomial(400, P, 10_000),
        "shares for counts": lambda rng: rng.binomial(60, P, 10_000) / 60,
        "Poisson": lambda rng: rng.poisson(60 * P, 10_000),
    },
    "1.2": {
        "a fair coin": lambda rng: longest(years(rng, 0.5)),
        "streaks of boys": lambda rng: longest(~years(rng)),
        "streaks of either sex": either_sex,
        "keeps 60 births": lambda rng: longest(years(rng, n=60)),
        "the last streak": lambda rng: rng.geometric(1 - P, 5000) - 1,
    },
    "1.3": {
        "a fair coin": lambda rng: rng.geometric(0.5, 100_000),
        "stops at a boy": lambda rng: rng.geometric(1 - P, 100_000),
        "leaves out the girl": lambda rng: rng.geometric(P, 100_000) - 1,
        "counts the girl twice": lambda rng: rng.geometric(P, 100_000) + 1,
        "if for while": lambda rng: 1 + (rng.random(100_000) > P),
    },
    "1.4": {
        "a fair coin": lambda rng: 100 / families(rng, 0.5).sum(axis=1),
        "stops at a boy": lambda rng: 100 / families(rng, 1 - P).sum(axis=1),
        "averages the families' shares": lambda rng: (1 / families(rng)).mean(axis=1),
        "girls over boys": lambda rng: 100 / (families(rng) - 1).sum(axis=1),
        "205 births and no rule": lambda rng: rng.binomial(205, P, 10_000) / 205,
        "200 births and no rule": lambda rng: rng.binomial(200, P, 10_000) / 200,
    },
}
NAMED = {
    "1.1": {
        "a fair coin": "These fit a probability of 0.5 for",
        "counts boys": "These count the boys",
        "keeps 400 births": "These are years of 400 births",
    },
    "1.2": {
        "streaks of either sex": "These are streaks of either sex",
        "the last streak": "This is the streak at the end",
    },
    "1.3": {
        "a fair coin": "These fit a probability of 0.5 for",
        "stops at a boy": "These families stop at their first boy",
        "leaves out the girl": "These count only the boys",
        "counts the girl twice": "Every family has one child too many",
    },
    "1.4": {
        "a fair coin": "These fit a probability of 0.5 for",
        "stops at a boy": "These families stop at their first boy",
        "averages the families' shares": "This averages each family's own share",
    },
}
