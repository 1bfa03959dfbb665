"""Answers to the exercises of chapter 11."""

import numpy as np
from scipy.stats import binomtest

from .resampling import bootstrap_means, percentile_coverage, resamples

accidents = np.array([3, 4, 3, 2, 4, 3])
CALL_MEAN = np.exp(2.125)
CAPPED_MEAN = 6 - 5 * 20**-0.2


def no_events(n=20, level=0.95, method="wilson", events=0):
    return tuple(binomtest(events, n).proportion_ci(level, method))


def calls(rng):
    return rng.lognormal(1, 1.5, (2000, 30))


def modelled(rng, samples):
    """200 means of exponential samples for each data set."""
    n = samples.shape[1]
    return rng.gamma(n, samples.mean(axis=1, keepdims=True) / n, (len(samples), 200))


def reflected(rng):
    samples = calls(rng)
    return 2 * samples.mean(axis=1, keepdims=True) - modelled(rng, samples)


def high_over_low(draws, level=0.95):
    low, high = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2], axis=1)
    return high / low


def capped(rng, limit=np.minimum, cap=20, lowest=1):
    return bootstrap_means(rng, limit(lowest + rng.pareto(1.2, (1000, 200)), cap), 1000)


RIGHT = {
    "11.1": {
        "SciPy": lambda rng: no_events(),
        "the formula": lambda rng: (0, 1.96**2 / (20 + 1.96**2)),
    },
    "11.2": {
        "six counts": lambda rng: rng.poisson(accidents.mean(), (20_000, 6)).mean(axis=1),
        "their total": lambda rng: rng.poisson(accidents.sum(), 20_000) / 6,
    },
    "11.3": {"gamma means": lambda rng: percentile_coverage(modelled(rng, calls(rng)), CALL_MEAN)},
    "11.3b": {"gamma means": lambda rng: high_over_low(modelled(rng, calls(rng)))},
    "11.4": {"a table": lambda rng: percentile_coverage(capped(rng), CAPPED_MEAN)},
}
WRONG = {
    "11.1": {
        "the bootstrap's": lambda rng: (0, 0),
        "the exact interval": lambda rng: no_events(method="exact"),
        "the rule of three": lambda rng: (0, 3 / 20),
        "keeps 12 people": lambda rng: no_events(12),
        "ones for zeros": lambda rng: no_events(events=20),
    },
    "11.2": {
        "plain resampling": lambda rng: resamples(rng, accidents, 20_000).mean(axis=1),
        "single counts": lambda rng: rng.poisson(accidents.mean(), 20_000),
        "keeps the exponential": lambda rng: rng.exponential(accidents.mean(), (20_000, 6)).mean(
            axis=1
        ),
        "a rounded mean": lambda rng: rng.poisson(3, (20_000, 6)).mean(axis=1),
        "resamples, then Poisson": lambda rng: rng.poisson(resamples(rng, accidents, 20_000)).mean(
            axis=1
        ),
    },
    "11.3": {
        "plain resampling": lambda rng: percentile_coverage(
            bootstrap_means(rng, calls(rng), 200), CALL_MEAN
        ),
        "exponential calls": lambda rng: percentile_coverage(
            modelled(rng, rng.exponential(CALL_MEAN, (2000, 30))), CALL_MEAN
        ),
        "keeps the truth of 10": lambda rng: percentile_coverage(modelled(rng, calls(rng)), 10),
        "keeps five calls": lambda rng: percentile_coverage(
            modelled(rng, calls(rng)[:, :5]), CALL_MEAN
        ),
        "the basic interval": lambda rng: percentile_coverage(reflected(rng), CALL_MEAN),
    },
    "11.3b": {
        "plain resampling": lambda rng: high_over_low(bootstrap_means(rng, calls(rng), 200)),
        "keeps five calls": lambda rng: high_over_low(modelled(rng, calls(rng)[:, :5])),
        "the basic interval": lambda rng: high_over_low(reflected(rng)),
        "the expanded interval": lambda rng: high_over_low(modelled(rng, calls(rng)), 0.9625),
    },
    "11.4": {
        "keeps the truth of 6": lambda rng: percentile_coverage(capped(rng), 6),
        "no cap": lambda rng: percentile_coverage(capped(rng, cap=np.inf), CAPPED_MEAN),
        "maximum for minimum": lambda rng: percentile_coverage(
            capped(rng, np.maximum), CAPPED_MEAN
        ),
        "forgets to add 1": lambda rng: percentile_coverage(capped(rng, lowest=0), CAPPED_MEAN),
        "the last cap tried": lambda rng: percentile_coverage(
            capped(rng, cap=2000), 6 - 5 * 2000**-0.2
        ),
    },
}
NAMED = {
    "11.1": {
        "the bootstrap's": "That is the bootstrap's false certainty",
        "the exact interval": "That is SciPy's default",
        "keeps 12 people": "That is the interval for 12 people",
    },
    "11.2": {
        "plain resampling": "These come from resampling the six counts",
        "single counts": "These are single years",
    },
    "11.3": {"exponential calls": "That is the coverage when the model"},
    "11.3b": {"keeps five calls": "These intervals come from five calls"},
    "11.4": {
        "keeps the truth of 6": "Hardly any interval holds your truth",
        "maximum for minimum": "Hardly any interval holds your truth",
    },
}
TOO_CLOSE = {
    "11.3": {
        "keeps five calls": "It covers about as often. 11.3b refuses it.",
        "the basic interval": "It covers about as often. 11.3b refuses it.",
    }
}
