"""Answers to the exercises of chapter 17."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import permutation_test, ttest_1samp, ttest_ind

import rosim
from rosim import nulls, stats

diary = [35, -20, 60, 10, 45, -15, 70, 25]
wristband = [28, -31, 52, 18, 30, -22, 61, 9]
laboratory = [41, -12, 44, -6, 57, -27, 48, 16]
three_ways = np.column_stack([diary, wristband, laboratory])
new_food = [58, 61, 60, 52, 55, 52, 66, 63, 65, 57, 59, 55]
old_food = [50, 47, 49, 59, 62, 60, 51, 54, 50, 48, 45, 47]
fish = pd.DataFrame({"tank": np.repeat(np.arange(8), 3), "weight": new_food + old_food})
fish["food"] = np.repeat(["new", "old"], 12)
tank_means = fish.groupby("tank")["weight"].mean().to_numpy().reshape(2, 4)


def flipped(rng):
    return rng.choice([-1, 1], (10_000, 8)) @ three_ways / 8


def flip_p(rng, gains):
    """The chapter's test on each row. Each hundred rows share their coins, which makes it quick."""
    found = []
    for rows in np.split(gains.astype(np.float32), len(gains) // 100):
        signs = rng.choice(np.float32([-1, 1]), (1000, gains.shape[1]))
        as_high = (signs @ rows.T >= rows.sum(axis=1)).sum(axis=0)
        found.append(2 * (np.minimum(as_high, 1000 - as_high) + 1) / 1001)
    return np.concatenate(found)


def t_p(rng, gains):
    return ttest_1samp(gains, 0, axis=1).pvalue


def looks(rng, sizes=range(20, 41, 5), test=t_p):
    gains = rng.normal(0, 40, (2500, max(sizes)))
    return np.array([test(rng, gains[:, :n]) <= 0.05 for n in sizes])


def tank_test(rng, clusters="tank", **options):
    gap = stats.difference(stats.mean("weight"), by="food", groups=("new", "old"))
    null = nulls.Shuffle("food", clusters=clusters)
    return rosim.hypothesis_test(fish, gap, null=null, rng=rng, **options)


def without_ties(rng):
    test = tank_test(rng)
    return 2 * np.mean(test.draws > test.observed + 1e-9)


def company(rng, share_of, works=1 / 40, test=t_p):
    useless = rng.random(10_000) >= works
    passed = test(rng, rng.normal(20 * ~useless[:, None], 40, (10_000, 20))) <= 0.05
    return share_of(useless, passed)


def useless_discoveries(useless, passed):
    return useless[passed].mean()


RIGHT = {
    "17.1": {"as hinted": lambda rng: abs(flipped(rng)).max(axis=1)},
    "17.2": {
        "flips": lambda rng: looks(rng, test=flip_p).any(axis=0).mean(),
        "t tests": lambda rng: looks(rng).any(axis=0).mean(),
    },
    "17.3": {
        "as hinted": lambda rng: tank_test(rng).p_value,
        "the tanks' means": lambda rng: (
            permutation_test(tank_means, lambda a, b: a.mean() - b.mean()).pvalue
        ),
    },
    "17.4": {
        "flips": partial(company, share_of=useless_discoveries, test=flip_p),
        "t tests": partial(company, share_of=useless_discoveries),
    },
}
WRONG = {
    "17.1": {
        "a coin for each gain": lambda rng: abs(
            (rng.choice([-1, 1], (10_000, 8, 3)) * three_ways).mean(axis=1)
        ).max(axis=1),
        "no abs": lambda rng: flipped(rng).max(axis=1),
        "abs of the largest": lambda rng: abs(flipped(rng).max(axis=1)),
        "the diary alone": lambda rng: abs(flipped(rng)[:, 0]),
        "resamples": lambda rng: abs(rng.choice(three_ways, (10_000, 8)).mean(axis=1)).max(axis=1),
        "the mean of the three": lambda rng: abs(flipped(rng)).mean(axis=1),
        "abs of the gains first": lambda rng: (
            rng.choice([-1, 1], (10_000, 8)) @ abs(three_ways) / 8
        ).max(axis=1),
        "totals": lambda rng: 8 * abs(flipped(rng)).max(axis=1),
    },
    "17.2": {
        "the last look": lambda rng: looks(rng)[-1].mean(),
        "a share of all the looks": lambda rng: looks(rng).mean(),
        "the chapter's looks": lambda rng: looks(rng, range(10, 101, 10)).any(axis=0).mean(),
        "looks from 5 on": lambda rng: looks(rng, range(5, 41, 5)).any(axis=0).mean(),
        "the newest five alone": lambda rng: np.any(
            [looks(rng, [n])[0] for n in [20, 5, 5, 5, 5]], axis=0
        ).mean(),
        "no look at 40": lambda rng: looks(rng, range(20, 40, 5)).any(axis=0).mean(),
        "looks at 20 and 40 only": lambda rng: looks(rng, [20, 40]).any(axis=0).mean(),
        "new volunteers at each look": lambda rng: np.any(
            [looks(rng, [n])[0] for n in range(20, 41, 5)], axis=0
        ).mean(),
    },
    "17.3": {
        "shuffles fish": lambda rng: tank_test(rng, clusters=None).p_value,
        "one side": lambda rng: tank_test(rng, alternative="greater").p_value,
        "no ties": without_ties,
        "adds one": lambda rng: (70 * tank_test(rng).p_value + 2) / 71,
        "the smallest possible": lambda rng: 2 / 70,
        "tanks in pairs": lambda rng: (
            rosim.hypothesis_test(
                tank_means[0] - tank_means[1], np.mean, null=nulls.FlipSigns()
            ).p_value
        ),
        "a t test of the tanks": lambda rng: ttest_ind(*tank_means).pvalue,
    },
    "17.4": {
        "of the useless pills": partial(company, share_of=lambda u, passed: passed[u].mean()),
        "of all the pills": partial(company, share_of=lambda u, passed: (u & passed).mean()),
        "those that work": partial(company, share_of=lambda u, passed: 1 - u[passed].mean()),
        "the power": partial(company, share_of=lambda u, passed: passed[~u].mean()),
        "every good pill passes": partial(
            company, share_of=lambda u, passed: u[passed | ~u].mean()
        ),
        "before any trial": partial(company, share_of=lambda u, passed: u.mean()),
    },
}
NAMED = {
    "17.1": {
        "a coin for each gain": "Each gain has had a coin",
        "no abs": "The signs still count",
        "abs of the largest": "The signs still count",
        "the diary alone": "That is the diary alone",
    },
    "17.2": {
        "the last look": "That is the rate for one look",
        "a share of all the looks": "That is the rate for one look",
        "the chapter's looks": "Chance has had too many tries",
        "looks from 5 on": "Chance has had too many tries",
        "the newest five alone": "Chance has had too many tries",
        "new volunteers at each look": "Chance has had too many tries",
    },
    "17.3": {
        "shuffles fish": "That shuffles single fish",
        "one side": "That is one side only",
        "adds one": "That adds 1",
        "no ties": "That leaves out the real lottery",
    },
    "17.4": {
        "of the useless pills": "That is a share of all the pills",
        "of all the pills": "That is a share of all the pills",
        "those that work": "That is the share of the discoveries that work",
    },
}
TOO_CLOSE = {
    "17.2": {
        "no look at 40": "The last look adds only a point to the rate.",
        "looks at 20 and 40 only": "Its rate, 8% against 11%, is at the edge of the tolerance.",
    }
}
