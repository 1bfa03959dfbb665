"""Rows of few kinds: draw how often each kind comes up, and weigh one row of each."""

from typing import Any

import numpy as np
import pandas as pd

from rosim._base.inputs import Rng
from rosim.resampling.plan import Plan
from rosim.stats.base import Weights

COST_OF_A_COUNT = 64
"""Drawing how often a kind of row comes up takes about as long as so many single draws."""


def draws(plan: Plan) -> Any:
    statistic, n = plan.statistic, len(plan.data)
    terms = [term.values for term in statistic.terms]
    most = n // COST_OF_A_COUNT
    if not statistic.from_totals or any(len(pd.unique(x[::32])) > most for x in terms):
        return None
    terms, repeats = _tally(terms)
    if len(repeats) > most:
        return None

    def draw(rng: Rng, k: int) -> np.ndarray:
        counts = rng.multinomial(n, repeats / n, k).astype(float)
        return statistic.formula(Weights(counts), *terms).reshape(k, -1)

    return draw, len(repeats) * len(terms)


def _tally(terms: list[np.ndarray]) -> tuple[list[np.ndarray], np.ndarray]:
    """Each term's value in each kind of row, and how many rows are of that kind."""
    if len(terms) == 1:
        values, repeats = np.unique(terms[0], return_counts=True)
        return [values], repeats
    kind = np.zeros(len(terms[0]), dtype=int)
    for term in terms:
        kind, _ = pd.factorize(kind * len(term) + pd.factorize(term)[0])
    _, example, repeats = np.unique(kind, return_index=True, return_counts=True)
    return [term[example] for term in terms], repeats
