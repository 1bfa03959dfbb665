"""Chapter 8: time series."""

from functools import cache, partial

import numpy as np
from numpy.random import Generator

from rosim import bootstrap, datasets, schemes
from rosim.course.checking import Draws, Exercise, Mistake


@cache
def dax() -> np.ndarray:
    return datasets.load("stocks")["DAX"].to_numpy()


@cache
def births_of_1988() -> np.ndarray:
    return datasets.load("daily_births")["births"].to_numpy(float)[-366:]


def means(series: np.ndarray, rng: Generator, n: int, length: int = 1) -> np.ndarray:
    return bootstrap(series, np.mean, n, scheme=schemes.Blocks(length), rng=rng).draws


def mean_moves(rng: Generator, n: int, length: int = 50) -> np.ndarray:
    return means(100 * np.abs(np.diff(dax())) / dax()[:-1], rng, n, length)


def echoes(rng: Generator, n: int, length: int = 28, lag: int = 7) -> np.ndarray:
    """Autocorrelations of block resamples."""
    year = births_of_1988()
    starts = rng.integers(len(year), size=(n, len(year) // length + 1, 1))
    resamples = year.take((starts + np.arange(length)).reshape(n, -1)[:, : len(year)], mode="wrap")
    a, b = (x - x.mean(axis=1, keepdims=True) for x in (resamples[:, :-lag], resamples[:, lag:]))
    return (a * b).sum(axis=1) / np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))


EXERCISES: dict[str, Exercise] = {
    "8.1": Draws(
        mean_moves,
        n=10_000,
        n_reference=50_000,
        mistakes=[
            Mistake(
                "You resampled single days, which breaks up the calm and stormy spells. "
                "Use blocks of 50.",
                simulate=partial(mean_moves, length=1),
            ),
            Mistake(
                "Your blocks look too short, perhaps a week. Use blocks of 50.",
                simulate=partial(mean_moves, length=7),
            ),
            Mistake(
                "You resampled the index itself. Resample its moves.",
                simulate=lambda rng, n: means(dax(), rng, n, 50),
            ),
        ],
    ),
    "8.2": Draws(
        echoes,
        n=2000,
        n_reference=8000,
        mistakes=[
            Mistake(
                "No day has its partner in the same block. Use blocks of 28, not single days.",
                simulate=partial(echoes, length=1),
            ),
            Mistake(
                "That is the autocorrelation at lag 1. Pair each day with the one a week later.",
                simulate=partial(echoes, lag=1),
            ),
        ],
    ),
    "8.3": Draws(
        lambda rng, n: means(np.diff(dax()), rng, n),
        n=20_000,
        n_reference=80_000,
        mistakes=[
            Mistake(
                "You resampled the index itself. Resample its steps, from np.diff.",
                simulate=lambda rng, n: means(dax(), rng, n),
            ),
            Mistake(
                "These are the sizes of the steps. Keep their signs, so that falls offset rises.",
                simulate=lambda rng, n: means(np.abs(np.diff(dax())), rng, n),
            ),
            Mistake(
                "These come from the moves of exercise 8.1. Use the steps, np.diff(dax).",
                simulate=partial(mean_moves, length=1),
            ),
        ],
    ),
}
