"""Answers to the exercises of chapter 20."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu, t, ttest_ind, ttest_ind_from_stats

import rosim
from rosim import nulls, stats

waits = [3, 5, 6, 8, 12, 41, 9, 11, 14, 15, 17, 20, 23]
desks = pd.DataFrame({"desk": ["new"] * 6 + ["old"] * 7, "wait": waits})


def sleep_t(**options):
    return ttest_ind_from_stats(7.9, 1.8, 9, 6.9, 0.8, 40, **options).statistic


def alarms(rng, sds=(1, 2), **options):
    few, many = rng.normal(0, sds[0], (10, 20_000)), rng.normal(0, sds[1], (20, 20_000))
    return np.mean(ttest_ind(few, many, **options).pvalue <= 0.05)


def shuffled(values, **options):
    gap = stats.difference(stats.mean("x"), by="desk", groups=("new", "old"))
    data = desks.assign(x=values)
    return rosim.hypothesis_test(data, gap, null=nulls.Shuffle("desk"), **options).p_value


RIGHT = {
    "20.1": {"SciPy": lambda rng: sleep_t(equal_var=False), "two decimals": lambda rng: 1.63},
    "20.2": {
        "SciPy": lambda rng: t.interval(0.95, 7, loc=12, scale=6),
        "2.36 from a table": lambda rng: (12 - 2.36 * 6, 12 + 2.36 * 6),
    },
    "20.3": {"an experiment in each column": alarms},
    "20.4": {
        "as hinted": lambda rng: shuffled(desks["wait"].rank()),
        "SciPy": lambda rng: mannwhitneyu(waits[:6], waits[6:]).pvalue,
    },
}
WRONG = {
    "20.1": {
        "pooled": lambda rng: sleep_t(),
        "sds not squared": lambda rng: 1 / np.sqrt(1.8 / 9 + 0.8 / 40),
        "no root": lambda rng: 1 / (1.8**2 / 9 + 0.8**2 / 40),
        "sizes swapped": lambda rng: 1 / np.sqrt(1.8**2 / 40 + 0.8**2 / 9),
    },
    "20.2": {
        "1.96": lambda rng: (12 - 1.96 * 6, 12 + 1.96 * 6),
        "2": lambda rng: (0, 24),
        "8 df": lambda rng: t.interval(0.95, 8, loc=12, scale=6),
        "divides by root n": lambda rng: t.interval(0.95, 7, loc=12, scale=6 / np.sqrt(8)),
        "an se of 2": lambda rng: t.interval(0.95, 7, loc=12, scale=2),
    },
    "20.3": {
        "Welch": partial(alarms, equal_var=False),
        "equal sds": partial(alarms, sds=(1, 1)),
        "sds swapped": partial(alarms, sds=(2, 1)),
    },
    "20.4": {
        "one side": lambda rng: shuffled(desks["wait"].rank(), alternative="less"),
        "no ranks": lambda rng: shuffled(waits),
        "ranks within each desk": lambda rng: shuffled(desks.groupby("desk")["wait"].rank()),
        "Welch": lambda rng: ttest_ind(waits[:6], waits[6:], equal_var=False).pvalue,
    },
}
NAMED = {
    "20.1": {"pooled": "That is Student's", "sds not squared": "That uses the sds"},
    "20.2": {
        "1.96": "That goes about 2",
        "2": "That goes about 2",
        "8 df": "That uses 8",
        "divides by root n": "12 / 2 is already",
    },
    "20.3": {
        "Welch": "That is the rate for Welch's",
        "equal sds": "That is the rate for Welch's",
        "sds swapped": "There the small group",
    },
    "20.4": {"one side": "That is one side only", "no ranks": "That shuffles the waits"},
}
