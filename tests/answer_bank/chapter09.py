"""Answers to the exercises of chapter 9."""

import numpy as np
import pandas as pd

import rosim
from rosim import stats
from rosim.schemes import Clusters, Rows, Stratified

from .resampling import pooled_means, resamples

galton = rosim.datasets.load("galton")
daughters = galton.query("sex == 'female'")
families = daughters.groupby("family")["height"]
students = rosim.datasets.load("schools")
waits = [8, 15, 21, 12, 25, 14, 19, 30, 11, 22, 17, 26]
waits += [33, 20, 27, 24, 9, 18, 13, 20, 29, 16, 23, 28]
clinics = pd.DataFrame({"clinic": np.repeat(list("ABCDEF"), 4), "wait": waits})


def heights(rng, scheme, table=daughters):
    return rosim.bootstrap(table, stats.mean("height"), 20_000, scheme=scheme, rng=rng).draws


def ses_slopes(rng, scheme, table=students):
    return rosim.bootstrap(table, stats.ols("score ~ ses"), 2000, scheme=scheme, rng=rng).draws[
        "ses"
    ]


def mean_waits(rng, scheme):
    return rosim.bootstrap(clinics, stats.mean("wait"), 10_000, scheme=scheme, rng=rng).draws


def both_by_hand(rng):
    drawn = rng.integers(6, size=(10_000, 6, 1))
    return np.reshape(waits, (6, 4))[drawn, rng.integers(4, size=(10_000, 6, 4))].mean(axis=(1, 2))


def studies(rng, n_schools=10, size=40, likeness=0.2, sets_of_schools=20_000):
    effects = rng.normal(0, 7 * np.sqrt(likeness), (sets_of_schools, n_schools)).mean(axis=1)
    return 13 + effects + rng.normal(0, 7 * np.sqrt((1 - likeness) / (n_schools * size)), 20_000)


RIGHT = {
    "9.1": {
        "clusters": lambda rng: heights(rng, Clusters("family")),
        "by hand": lambda rng: pooled_means(rng, families.sum(), families.size(), 20_000),
    },
    "9.2": {"clusters": lambda rng: ses_slopes(rng, Clusters("school"))},
    "9.3a": {"strata": lambda rng: mean_waits(rng, Stratified("clinic"))},
    "9.3b": {
        "two stages": lambda rng: mean_waits(rng, Clusters("clinic", within=True)),
        "by hand": both_by_hand,
    },
    "9.4": {"schools plus students": studies},
}
WRONG = {
    "9.1": {
        "daughters": lambda rng: heights(rng, Rows()),
        "within families": lambda rng: heights(rng, Stratified("family")),
        "both stages": lambda rng: heights(rng, Clusters("family", within=True)),
        "averages the families' means": lambda rng: resamples(rng, families.mean(), 20_000).mean(
            axis=1
        ),
        "sons too": lambda rng: heights(rng, Clusters("family"), galton),
    },
    "9.2": {
        "students": lambda rng: ses_slopes(rng, Rows()),
        "within schools": lambda rng: ses_slopes(rng, Stratified("school")),
        "both stages": lambda rng: ses_slopes(rng, Clusters("school", within=True)),
        "the schools' means": lambda rng: ses_slopes(
            rng, Rows(), students.groupby("school")[["score", "ses"]].mean()
        ),
    },
    "9.3a": {
        "patients": lambda rng: mean_waits(rng, Rows()),
        "clinics": lambda rng: mean_waits(rng, Clusters("clinic")),
        "both stages": lambda rng: mean_waits(rng, Clusters("clinic", within=True)),
    },
    "9.3b": {
        "patients": lambda rng: mean_waits(rng, Rows()),
        "clinics": lambda rng: mean_waits(rng, Clusters("clinic")),
        "within clinics": lambda rng: mean_waits(rng, Stratified("clinic")),
    },
    "9.4": {
        "40 schools of 10": lambda rng: studies(rng, 40, 10),
        "the default design": lambda rng: studies(rng, 20, 15),
        "the default size": lambda rng: studies(rng, size=15),
        "no likeness": lambda rng: studies(rng, likeness=0),
        "the same schools each time": lambda rng: studies(rng, sets_of_schools=1),
    },
}
NAMED = {
    "9.1": {
        "daughters": "You resampled daughters one by one",
        "within families": "You kept the same families",
        "averages the families' means": "You averaged the families' means",
    },
    "9.2": {"students": "You resampled students", "within schools": "You resampled students"},
    "9.3a": {
        "patients": "You put all the patients in one",
        "clinics": "You drew whole clinics",
        "both stages": "You redrew the clinics too",
    },
    "9.3b": {
        "patients": "You resampled only patients",
        "clinics": "You drew whole clinics and stopped",
        "within clinics": "You kept the same six clinics",
    },
    "9.4": {
        "40 schools of 10": "These look like 40 schools of 10",
        "no likeness": "These look like 400 independent students",
    },
}
