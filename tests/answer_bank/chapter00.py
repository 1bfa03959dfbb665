"""Answers to the exercises of chapter 0."""

import numpy as np


def repeats(rng, n_people=30):
    days = np.sort(rng.integers(365, size=(100_000, n_people), dtype=np.int16), axis=1)
    return (np.diff(days, axis=1) == 0).sum(axis=1)


RIGHT = {"0.1": {"sorts the birthdays": lambda rng: (repeats(rng, 23) > 0).mean()}}
WRONG = {
    "0.1": {
        "keeps 30 people": lambda rng: (repeats(rng) > 0).mean(),
        "counts rooms with no match": lambda rng: (repeats(rng, 23) == 0).mean(),
        "wants exactly one match": lambda rng: (repeats(rng, 23) == 1).mean(),
        "looks for one's own birthday": lambda rng: (rng.binomial(22, 1 / 365, 100_000) > 0).mean(),
        "gives a percentage": lambda rng: 100 * (repeats(rng, 23) > 0).mean(),
    }
}
NAMED = {"0.1": {"keeps 30 people": "That is the share for a class"}}
