"""Answers to the exercises of chapter 10."""

import numpy as np
import pandas as pd
from scipy.special import expit

import rosim
from rosim import stats
from rosim.schemes import Clusters, Rows, Stratified

from .resampling import pooled_means, resamples

trays = pd.DataFrame({"tray": np.arange(12), "salt": np.arange(12) / 4})
trays["sown"] = [60, 50, 60, 40, 50, 40, 30, 30, 40, 20, 20, 30]
trays["sprouted"] = [56, 33, 51, 20, 43, 27, 21, 8, 22, 2, 11, 7]
trays["share"] = trays["sprouted"] / trays["sown"]
seeds = rosim.datasets.expand_trials(trays, successes="sprouted", trials="sown")
from_seeds = stats.logistic("sprouted ~ salt")


def shares(rng, scheme, n_sims=50_000):
    return rosim.bootstrap(seeds, stats.mean("sprouted"), n_sims, scheme=scheme, rng=rng).draws


def salt(rng, table, fit, scheme):
    return rosim.bootstrap(table, fit, 20_000, scheme=scheme, rng=rng).draws["salt"]


RIGHT = {
    "10.1": {"unrounded": lambda rng: expit(3.63 - 0.73 * 4), "two places": lambda rng: 0.67},
    "10.2a": {
        "rows": lambda rng: shares(rng, Rows(), 5000),
        "binomial": lambda rng: rng.binomial(470, 301 / 470, 5000) / 470,
    },
    "10.2b": {
        "clusters": lambda rng: shares(rng, Clusters("tray")),
        "by hand": lambda rng: pooled_means(rng, trays["sprouted"], trays["sown"], 50_000),
    },
    "10.3": {
        "counts": lambda rng: salt(
            rng, trays, stats.logistic("sprouted ~ salt", trials="sown"), Rows()
        ),
        "clusters of seeds": lambda rng: salt(rng, seeds, from_seeds, Clusters("tray")),
    },
}
WRONG = {
    "10.1": {
        "the log odds": lambda rng: 3.63 - 0.73 * 4,
        "the odds": lambda rng: np.exp(3.63 - 0.73 * 4),
        "natural logs": lambda rng: expit(3.63 - 0.73 * np.log(10_000)),
        "a size of 5": lambda rng: expit(3.63 - 0.73 * 5),
        "the share of no": lambda rng: expit(0.73 * 4 - 3.63),
    },
    "10.2a": {
        "trays": lambda rng: shares(rng, Clusters("tray"), 5000),
        "within trays": lambda rng: shares(rng, Stratified("tray"), 5000),
        "counts for shares": lambda rng: rng.binomial(470, 301 / 470, 5000),
    },
    "10.2b": {
        "seeds": lambda rng: shares(rng, Rows()),
        "both stages": lambda rng: shares(rng, Clusters("tray", within=True)),
        "averages the trays' shares": lambda rng: resamples(rng, trays["share"], 50_000).mean(
            axis=1
        ),
        "a fixed total sown": lambda rng: (
            resamples(rng, trays["sprouted"], 50_000).sum(axis=1) / 470
        ),
    },
    "10.3": {
        "seeds": lambda rng: salt(rng, seeds, from_seeds, Rows()),
        "within trays": lambda rng: salt(rng, seeds, from_seeds, Stratified("tray")),
        "both stages": lambda rng: salt(rng, seeds, from_seeds, Clusters("tray", within=True)),
        "a straight line": lambda rng: salt(rng, trays, stats.ols("share ~ salt"), Rows()),
    },
}
NAMED = {
    "10.1": {
        "the log odds": "That is the log odds",
        "the odds": "That is the odds",
        "natural logs": "You took the natural logarithm of 10,000",
    },
    "10.2a": {"trays": "You resampled trays"},
    "10.2b": {
        "seeds": "You resampled single seeds",
        "averages the trays' shares": "You averaged the trays' shares",
    },
    "10.3": {"seeds": "You resampled single seeds"},
}
