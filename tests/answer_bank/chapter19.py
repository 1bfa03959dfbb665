"""Answers to the exercises of chapter 19."""

from functools import partial

import numpy as np

import rosim
from rosim import nulls, stats

counts = rosim.datasets.load("admissions")
applicants = counts.loc[counts.index.repeat(counts["count"])]
applicants = applicants.assign(admitted=100 * (applicants["outcome"] == "Admitted"))
rates = applicants.pivot_table("admitted", index="department", columns="gender")
gaps = rates["Male"] - rates["Female"]
workers = rosim.datasets.load("acs12").query("employment == 'employed'")


def average_gap(people=applicants):
    return (gaps * people["department"].value_counts(normalize=True)).sum()


def clinics(rng, guess=lambda age, rng: age + rng.normal(0, 10, len(age)), n=200, urging=1):
    effects = []
    for _ in range(1000):
        age = 10 * rng.integers(3, 8, n)
        walks = rng.random(n) < 0.5 + urging * (age - 50) / 50
        pressure = 105 + age / 2 - 5 * walks + rng.normal(0, 8, n)
        predictors = np.column_stack([walks, guess(age, rng), np.ones(n)])
        effects.append(np.linalg.lstsq(predictors, pressure)[0][0])
    return effects


def lead(rng, predictors="gender + hrs_work + edu", row="gender[T.male]", **options):
    result = rosim.bootstrap(workers, stats.ols(f"income ~ {predictors}"), rng=rng)
    return result.interval(**options).loc[row]


def slopes_p(rng, term="hrs_work:gender", predictors="hrs_work * gender", **options):
    fit, null = stats.ols(f"income ~ {predictors}"), nulls.Without(term)
    return rosim.hypothesis_test(workers, fit, null=null, rng=rng, **options).p_value


RIGHT = {
    "19.1": {
        "as hinted": lambda rng: average_gap(),
        "each applicant's department's gap": lambda rng: applicants["department"].map(gaps).mean(),
    },
    "19.2": {"a loop of least squares": clinics},
    "19.3": {"as hinted": lead, "percentile": partial(lead, method="percentile")},
    "19.4": {"in the other order": partial(slopes_p, predictors="gender * hrs_work")},
}
WRONG = {
    "19.1": {
        "a plain mean": lambda rng: gaps.mean(),
        "women minus men": lambda rng: -average_gap(),
        "shares": lambda rng: average_gap() / 100,
        "weights from the counts' rows": lambda rng: average_gap(counts),
        "weights from the women": lambda rng: average_gap(applicants.query("gender == 'Female'")),
        "the regression's": lambda rng: -1.84,
    },
    "19.2": {
        "the true age": partial(clinics, guess=lambda age, rng: age),
        "one error for everybody": partial(clinics, guess=lambda age, rng: age + rng.normal(0, 10)),
        "the error alone": partial(clinics, guess=lambda age, rng: rng.normal(0, 10, len(age))),
        "1,000 patients": partial(clinics, n=1000),
    },
    "19.3": {
        "hours alone": partial(lead, predictors="gender + hrs_work"),
        "education alone": partial(lead, predictors="gender + edu"),
        "the row for hours": partial(lead, row="hrs_work"),
        "thousands": lambda rng: lead(rng) / 1000,
    },
    "19.4": {
        "one side": partial(slopes_p, alternative="greater"),
        "without gender": partial(slopes_p, term="gender"),
        "no interaction": partial(slopes_p, term="gender", predictors="hrs_work + gender"),
    },
}
NAMED = {
    "19.1": {
        "a plain mean": "That counts the six",
        "weights from the counts' rows": "That counts the six",
        "women minus men": "That is women minus men",
        "shares": "That is a difference of shares",
    },
    "19.2": {
        "the true age": "These centre on the truth",
        "one error for everybody": "These centre on the truth",
        "the error alone": "These are like the plain gaps",
    },
    "19.3": {
        "hours alone": "That adjusts for hours alone",
        "education alone": "That does not adjust for hours",
        "the row for hours": "That is the interval for hours",
        "thousands": "That is in thousands of dollars",
    },
    "19.4": {"one side": "That is one side only", "without gender": "That tests the gap at zero"},
}
