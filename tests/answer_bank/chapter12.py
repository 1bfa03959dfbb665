"""Answers to the exercises of chapter 12."""

import numpy as np

from .resampling import share_covered


def studies(rng, n, n_sims, effect=4, variance=98):
    """The estimate and its standard error, for two groups of n normal marks."""
    estimate = rng.normal(effect, np.sqrt(2 * variance / n), n_sims)
    return estimate, np.sqrt(variance * rng.chisquare(2 * n - 2, n_sims) / (n - 1) / n)


def differences(rng):
    marks = 0.7 * rng.normal(60, 10, (2, 3000, 30)) + rng.normal(0, 7, (2, 3000, 30))
    return 4 + marks[0].mean(axis=1) - marks[1].mean(axis=1)


def lab(rng, n=4, ddof=1, multiple=1.96, root=np.sqrt):
    data = rng.normal(size=(20_000, n))
    mean, margin = data.mean(axis=1), multiple * data.std(axis=1, ddof=ddof) / root(n)
    return share_covered(mean - margin, mean + margin, 0)


def power(rng, variance, n=50, multiple=1.96):
    estimate, se = studies(rng, n, 10_000, variance=variance)
    return np.mean(np.abs(estimate) > multiple * se)


def published(rng, n=20, effect=1, size=np.abs):
    estimate, se = studies(rng, n, 60_000, effect)
    return estimate[size(estimate) > 1.96 * se]


RIGHT = {
    "12.1": {"marks": differences, "theory": lambda rng: studies(rng, 30, 3000)[0]},
    "12.2": {"a table": lab},
    "12.3": {"the gains' variance": lambda rng: power(rng, 58)},
    "12.4": {"theory": published},
}
WRONG = {
    "12.1": {
        "30 students in all": lambda rng: studies(rng, 15, 3000)[0],
        "keeps 50": lambda rng: studies(rng, 50, 3000)[0],
        "the wrong way round": lambda rng: -differences(rng),
        "gains": lambda rng: studies(rng, 30, 3000, variance=58)[0],
    },
    "12.2": {
        "divisor n": lambda rng: lab(rng, ddof=0),
        "no square root": lambda rng: lab(rng, root=float),
        "sds for ses": lambda rng: lab(rng, root=lambda n: 1),
        "the t multiple": lambda rng: lab(rng, multiple=3.182),
        "five values": lambda rng: lab(rng, n=5),
    },
    "12.3": {
        "final marks": lambda rng: power(rng, 98),
        "fresh earlier marks": lambda rng: power(rng, 198),
        "the final marks' se": lambda rng: power(rng, 58, multiple=1.96 * np.sqrt(98 / 58)),
        "regression": lambda rng: power(rng, 49),
        "50 students in all": lambda rng: power(rng, 58, n=25),
    },
    "12.4": {
        "no filter": lambda rng: studies(rng, 20, 40_000, 1)[0],
        "only the positive": lambda rng: published(rng, size=np.positive),
        "drops the signs": lambda rng: np.abs(published(rng)),
        "keeps the effect of 4": lambda rng: published(rng, effect=4),
        "keeps 15 students": lambda rng: published(rng, n=15),
    },
}
NAMED = {
    "12.1": {
        "30 students in all": "These look like studies with 30 students",
        "the wrong way round": "The sign is reversed",
    },
    "12.2": {
        "divisor n": "Your sd divides by n",
        "sds for ses": "Your interval is 1.96 sds each way",
        "the t multiple": "That is the coverage that the",
    },
    "12.3": {
        "final marks": "That is the power with the final",
        "fresh earlier marks": "Each gain must use the same student's",
        "the final marks' se": "That is the power with the final",
        "50 students in all": "That is the power with 50 students",
    },
    "12.4": {
        "no filter": "These are all the studies",
        "only the positive": "All your results are positive",
        "drops the signs": "All your results are positive",
        "keeps the effect of 4": "These come from a world where the",
    },
}
