"""Answers to the exercises of chapter 3."""

import numpy as np

import rosim


def adults(rng, n_sims, n=25, men=0.48, sexes=None):
    is_man = rng.random((n_sims, sexes or n)) < men
    z = rng.normal(size=(n_sims, n))
    return np.where(is_man, 69.1 + 2.9 * z, 63.7 + 2.7 * z)


def claims(rng, n=20):
    return rng.normal(7, 1, (10_000, n))


RIGHT = {
    "3.1": {
        "a table": lambda rng: adults(rng, 5000).mean(axis=1),
        "rosim's model": lambda rng: rosim.models.heights(25, n_sims=5000, rng=rng).mean(axis=1),
    },
    "3.2": {"a table": lambda rng: np.median(adults(rng, 10_000), axis=1).std(ddof=1)},
    "3.3": {"lognormal": lambda rng: rng.lognormal(7, 1, (10_000, 20)).sum(axis=1)},
    "3.4": {
        "a table": lambda rng: rng.exponential(10, (10_000, 4)).mean(axis=1),
        "gamma": lambda rng: rng.gamma(4, 2.5, 10_000),
    },
}
WRONG = {
    "3.1": {
        "one sex for the class": lambda rng: adults(rng, 5000, sexes=1).mean(axis=1),
        "keeps 10 adults": lambda rng: adults(rng, 5000, 10).mean(axis=1),
        "swaps the sexes' shares": lambda rng: adults(rng, 5000, men=0.52).mean(axis=1),
        "half are men": lambda rng: adults(rng, 5000, men=0.5).mean(axis=1),
        "always 12 men": lambda rng: adults(rng, 5000, men=np.arange(25) < 12).mean(axis=1),
    },
    "3.2": {
        "the mean's se": lambda rng: adults(rng, 10_000).mean(axis=1).std(),
        "divides again": lambda rng: np.median(adults(rng, 10_000), axis=1).std() / 5,
        "the variance": lambda rng: np.median(adults(rng, 10_000), axis=1).var(),
        "one normal for all": lambda rng: np.median(
            rng.normal(66.3, 3.887, (10_000, 25)), axis=1
        ).std(),
        "the wrong axis": lambda rng: np.median(adults(rng, 10_000), axis=0).std(),
    },
    "3.3": {
        "one claim times 20": lambda rng: 20 * np.exp(claims(rng, 1)[:, 0]),
        "exp of the mean": lambda rng: 20 * np.exp(claims(rng).mean(axis=1)),
        "the mean claim": lambda rng: np.exp(claims(rng)).mean(axis=1),
        "no exp": lambda rng: claims(rng).sum(axis=1),
        "normal totals": lambda rng: rng.normal(36_161, 10_599, 10_000),
    },
    "3.4": {
        "the total": lambda rng: rng.exponential(10, (10_000, 4)).sum(axis=1),
        "single waits": lambda rng: rng.exponential(10, 10_000),
        "normal waits": lambda rng: rng.normal(10, 10, (10_000, 4)).mean(axis=1),
        "the median": lambda rng: np.median(rng.exponential(10, (10_000, 4)), axis=1),
        "the last size tried": lambda rng: rng.gamma(256, 10 / 256, 10_000),
    },
}
NAMED = {
    "3.1": {"one sex for the class": "One draw decided the sex of all"},
    "3.2": {
        "the mean's se": "That is the se of the mean",
        "divides again": "The sd of the medians is the",
        "the variance": "That is the variance",
    },
    "3.3": {
        "one claim times 20": "This is one claim times 20",
        "exp of the mean": "The normal draws were averaged before the",
        "the mean claim": "These are average claims",
        "normal totals": "These totals are normal, as the",
    },
    "3.4": {
        "the total": "These are totals",
        "single waits": "These vary as much as single waits",
        "normal waits": "These are normal",
        "the last size tried": "These are averages of many waits",
    },
}
