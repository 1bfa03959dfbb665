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


def announced(rng, sizes=(10, 20, 40, 80), test=t_p, never=0, people=lambda gains, n: gains[:, :n]):
    gains = rng.normal(0, 40, (8000, max(sizes)))
    found = np.full(8000, never)
    for n in reversed(sizes):  # An earlier look overwrites a later one.
        found[test(rng, people(gains, n)) <= 0.05] = n
    return found


def newest(gains, n):
    return gains[:, :10] if n == 10 else gains[:, n // 2 : n]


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
    "17.2": {"flips": partial(announced, test=flip_p), "t tests": announced},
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
        "the last look": partial(announced, sizes=[80]),
        "the chapter's looks": partial(announced, sizes=range(10, 101, 10)),
        "a look after every ten": partial(announced, sizes=range(10, 81, 10)),
        "the newest volunteers alone": partial(announced, people=newest),
        "no look at 10": partial(announced, sizes=[20, 40, 80]),
        "no look at 80": partial(announced, sizes=[10, 20, 40]),
        "one more look, at 160": partial(announced, sizes=[10, 20, 40, 80, 160]),
        "looks at 10 and 80 only": partial(announced, sizes=[10, 80]),
        "no look at 20": partial(announced, sizes=[10, 40, 80]),
        "no look at 40": partial(announced, sizes=[10, 20, 80]),
        "the last significant look": partial(announced, sizes=[80, 40, 20, 10]),
        "80 if she never does": partial(announced, never=80),
        "whether she does": lambda rng: announced(rng) > 0,
        "new volunteers at each look": lambda rng: announced(
            rng, people=lambda gains, n: rng.normal(0, 40, (8000, n))
        ),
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
        "the last look": "That is one look",
        "the chapter's looks": "Those are the chapter's ten looks",
        "the newest volunteers alone": "Each look has had new volunteers",
        "no look at 10": "The first look is missing",
        "no look at 80": "The last look is missing",
        "the last significant look": "That keeps the last",
        "new volunteers at each look": "Each look has had new volunteers",
    },
    "17.3": {
        "shuffles fish": "That shuffles single fish",
        "one side": "That is one side only",
        "adds one": "That adds 1",
        "no ties": "That leaves out the real lottery",
        "the smallest possible": "That is the smallest p-value that",
    },
    "17.4": {
        "of the useless pills": "That is a share of all the pills",
        "of all the pills": "That is a share of all the pills",
        "those that work": "That is the share of the discoveries that work",
    },
}
