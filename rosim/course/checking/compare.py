"""How far a correct simulation can stray from a reference simulation."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from rosim._base import Array
from rosim.course.checking.answers import Summary

Z = 4.6
"""Standard errors allowed. One test in 200,000 strays further, and a check makes up to 35."""

SEED = 0x5EED_0F_C4EC
"""For reference simulations, so that one answer always gets one verdict."""

_TAIL = np.array([0, 10, 25, 50, 100, 200, 350, 500, 750])
PER_10_000 = np.r_[_TAIL, 1000:9001:500, 10_000 - _TAIL[::-1]]
"""The quantiles that are compared. They are part of the coursework record's format."""


def outline(draws: Array) -> Summary:
    """Up to 35 of the draws, from least to greatest, and how many draws lie below each.

    >>> outline(np.array([5.0, 7.0, 7.0]))
    {'n': 3, 'values': [5.0, 7.0], 'below': [0, 1], 'up_to': [1, 3]}
    """
    draws = np.sort(draws)
    values = np.unique(draws[_ranks(len(draws))])
    return {
        "n": len(draws),
        "values": values.tolist(),
        "below": np.searchsorted(draws, values, "left").tolist(),
        "up_to": np.searchsorted(draws, values, "right").tolist(),
    }


def is_outline(shape: Summary) -> bool:
    """Whether each quantile has a value. An outline with some left out could pass for anything."""
    if not len(shape["values"]) == len(shape["below"]) == len(shape["up_to"]):
        return False
    ranks = _ranks(shape["n"])[:, None]
    is_held = (shape["below"] <= ranks) & (ranks < shape["up_to"])
    return is_held.any(axis=1).all()


def _ranks(n: int) -> Array:
    return (PER_10_000 * float(n - 1) // 10_000).astype(int)


def departures(shape: Summary, reference: Array, n: int) -> Array:
    """At each value of an outline, its excess of smaller draws in standard errors.

    `reference` is sorted. Only shares are compared, so ties, skew and heavy tails need no care.
    More than `n` draws are judged as `n`, lest they expose the reference's own error.
    """
    values, m = np.array(shape["values"], dtype=float), len(reference)
    # Two correct methods may round a tied value differently.
    slack = 0.005 * (reference[3 * m // 4] - reference[m // 4]) + 2e-7 * np.abs(values) + 1e-12
    least = np.searchsorted(reference, values - slack, "left") / m
    most = np.searchsorted(reference, values + slack, "right") / m
    n = min(n, shape["n"])
    excess = _z(np.array(shape["up_to"]) / shape["n"], n, most, m).clip(min=0)
    lack = _z(np.array(shape["below"]) / shape["n"], n, least, m).clip(max=0)
    return np.where(excess > -lack, excess, lack)


def _z(p: Array, n: int, q: Array, m: int) -> Array:
    """The signed root of the likelihood ratio for two shares, which holds up near 0 and 1."""
    pooled = (n * p + m * q) / (n + m)
    deviance = 2 * (n * _divergence(p, pooled) + m * _divergence(q, pooled))
    return np.sign(p - q) * np.sqrt(deviance.clip(min=0))


def _divergence(p: Array, q: Array) -> Array:
    p, q = np.clip([p, q], 1e-12, 1 - 1e-12)
    return p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))


@lru_cache(maxsize=8)
def _resamples(m: int, size: int) -> list[Array]:
    """Every student's reference is resampled alike, and a quantile is quicker on sorted values."""
    rng = np.random.default_rng(SEED + 1)
    return [np.sort(rng.integers(m, size=size).astype(np.int32)) for _ in range(500)]


def limits(statistic: Callable[[Array], Any], reference: Array, n: int) -> tuple[Array, Array]:
    """The range of `statistic` over correct simulations of `n` draws, to `Z` standard errors.

    A quarter of the draws has twice the error, so its 1% tails, which a few hundred resamples
    can find, stand for the full size's far tails, with their skew and their jumps.
    """
    m = len(reference)
    quarter = max(2, round(1 / (1 / n + 1 / m) / 4))
    centre = np.array(statistic(reference), float, ndmin=1)
    found = np.array([statistic(reference.take(rows)) for rows in _resamples(m, quarter)])
    margin = Z / 2 * found.std(axis=0)
    low, high = np.quantile(found, [0.01, 0.99], axis=0)
    slack = 2e-7 * np.abs(centre) + 1e-12
    return np.minimum(centre - margin, low) - slack, np.maximum(centre + margin, high) + slack
