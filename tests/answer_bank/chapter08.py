"""Answers to the exercises of chapter 8."""

import numpy as np

import rosim
from rosim import schemes

dax = rosim.datasets.load("stocks")["DAX"].to_numpy()
steps = np.diff(dax)
moves = 100 * np.abs(steps) / dax[:-1]
births = rosim.datasets.load("daily_births")["births"].to_numpy()


def blocks(rng, series, length, wrap=True, n_sims=10_000):
    n = len(series)
    starts = rng.integers(n if wrap else n - length + 1, size=(n_sims, n // length + 1, 1))
    return series[(starts + np.arange(length)).reshape(n_sims, -1)[:, :n] % n]


def block_means(rng, series, length):
    return rosim.bootstrap(series, np.mean, 20_000, scheme=schemes.Blocks(length), rng=rng).draws


def echoes(rng, length=28, lag=7, year=births[-366:]):
    series = blocks(rng, year, length, n_sims=2000)
    early, late = (
        part - part.mean(axis=1, keepdims=True) for part in (series[:, :-lag], series[:, lag:])
    )
    return (early * late).mean(axis=1) / (early.std(axis=1) * late.std(axis=1))


RIGHT = {
    "8.1": {
        "rosim's blocks": lambda rng: block_means(rng, moves, 50),
        "by hand": lambda rng: blocks(rng, moves, 50).mean(axis=1),
    },
    "8.2": {"by hand": echoes},
    "8.3": {
        "by hand": lambda rng: np.array(
            [rng.choice(steps, len(steps)).mean() for _ in range(20_000)]
        )
    },
}
WRONG = {
    "8.1": {
        "single days": lambda rng: block_means(rng, moves, 1),
        "blocks of 7": lambda rng: block_means(rng, moves, 7),
        "50 blocks": lambda rng: block_means(rng, moves, len(moves) // 50),
        "no wrapping": lambda rng: blocks(rng, moves, 50, wrap=False).mean(axis=1),
        "the index itself": lambda rng: block_means(rng, dax, 50),
    },
    "8.2": {
        "single days": lambda rng: echoes(rng, length=1),
        "swaps lag and length": lambda rng: echoes(rng, length=7, lag=28),
        "blocks of 7": lambda rng: echoes(rng, length=7),
        "lag 1": lambda rng: echoes(rng, lag=1),
        "the first year": lambda rng: echoes(rng, year=births[:366]),
    },
    "8.3": {
        "the index itself": lambda rng: block_means(rng, dax, 1),
        "drops the signs": lambda rng: block_means(rng, np.abs(steps), 1),
        "per cent": lambda rng: block_means(rng, 100 * steps / dax[:-1], 1),
        "keeps blocks of 50": lambda rng: block_means(rng, steps, 50),
        "yesterday minus today": lambda rng: block_means(rng, -steps, 1),
    },
}
NAMED = {
    "8.1": {
        "single days": "You resampled single days",
        "blocks of 7": "Your blocks look too short",
        "the index itself": "You resampled the index itself",
    },
    "8.2": {
        "single days": "No day has its partner in the",
        "lag 1": "That is the autocorrelation at lag 1",
    },
    "8.3": {
        "the index itself": "You resampled the index itself",
        "drops the signs": "These are the sizes of the steps",
    },
}
