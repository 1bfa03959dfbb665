"""Answers to the exercises of chapter 16."""

from functools import partial

import numpy as np
from scipy.stats import binomtest, permutation_test, ttest_rel

import rosim
from rosim import nulls, stats

coffee, water = np.array([19, 14, 31, 17]), np.array([12, 15, 9, 18, 11, 16, 13])
cards = np.concatenate([coffee, water])
old = np.array([42, 67, 55, 81, 38, 73, 49, 60, 90, 52])
new = np.array([46, 69, 54, 88, 41, 70, 54, 62, 96, 56])
trial = rosim.datasets.load("weight_loss")
is_paid = (trial["group"] == "Incentive").to_numpy()
real_gap = trial["loss"][is_paid].mean() - trial["loss"][~is_paid].mean()


def deals(rng, values=cards, n=20_000):
    return values[rng.random((n, len(values))).argsort(axis=1)]


def gaps(dealt, n_first=4, centre=np.mean):
    return centre(dealt[:, :n_first], axis=1) - centre(dealt[:, n_first:], axis=1)


def flip_test(statistic=np.mean, **options):
    return rosim.hypothesis_test(new - old, statistic, null=nulls.FlipSigns(), **options)


def unpaired(rng):
    return np.mean(abs(gaps(deals(rng, np.concatenate([new, old])), 10)) >= np.mean(new - old))


def faces(rng, stop=7):
    throws = rng.integers(1, stop, (20_000, 60), dtype=np.int8)
    return np.array([(throws == face).sum(axis=1) for face in range(1, 7)])


def weight_p(rng, off=7 * is_paid, centre=stats.mean, **options):
    gap = stats.difference(centre("loss"), by="group", groups=("Incentive", "Control"))
    data, null = trial.assign(loss=trial["loss"] - off), nulls.Shuffle("group")
    return rosim.hypothesis_test(data, gap, 50_000, null=null, rng=rng, **options).p_value


def weight_p_by_size(rng):
    loss = trial["loss"].to_numpy() - 7 * is_paid
    observed = loss[is_paid].mean() - loss[~is_paid].mean()
    return np.mean(abs(gaps(deals(rng, loss, 50_000), 17)) >= observed)


def weight_gaps(rng, off):
    return gaps(deals(rng, (trial["loss"] - off * is_paid).to_numpy(), 50_000), 17)


def resampled_weight_gaps(rng):
    paid, unpaid = trial["loss"][is_paid], trial["loss"][~is_paid]
    return rng.choice(paid, (50_000, 17)).mean(axis=1) - rng.choice(unpaid, (50_000, 19)).mean(
        axis=1
    )


RIGHT = {
    "16.1": {"a table of deals": lambda rng: gaps(deals(rng))},
    "16.2": {
        "as hinted": lambda rng: flip_test().p_value,
        "SciPy": lambda rng: (
            permutation_test([new - old], np.mean, permutation_type="samples").pvalue
        ),
    },
    "16.3": {"a table of throws": lambda rng: np.mean(faces(rng).max(axis=0) >= 17)},
    "16.4": {"as hinted": weight_p, "gaps as large, of either sign": weight_p_by_size},
}
WRONG = {
    "16.1": {
        "resamples of each group": lambda rng: gaps(
            np.hstack([rng.choice(coffee, (20_000, 4)), rng.choice(water, (20_000, 7))])
        ),
        "with replacement": lambda rng: gaps(rng.choice(cards, (20_000, 11))),
        "water minus coffee": lambda rng: -gaps(deals(rng)),
        "five and six": lambda rng: gaps(deals(rng), 5),
        "a new shuffle for each group": lambda rng: gaps(
            np.hstack([deals(rng)[:, :4], deals(rng)[:, 4:]])
        ),
        "absolute gaps": lambda rng: abs(gaps(deals(rng))),
        "the fifth card skipped": lambda rng: gaps(deals(rng)[:, :10]),
        "coffee minus everybody": lambda rng: deals(rng)[:, :4].mean(axis=1) - cards.mean(),
        "medians": lambda rng: gaps(deals(rng), centre=np.median),
    },
    "16.2": {
        "one side": lambda rng: flip_test(alternative="greater").p_value,
        "no ties": lambda rng: 2 * np.mean(flip_test().draws > np.mean(new - old) + 1e-9),
        "adds one": lambda rng: (1024 * flip_test().p_value + 2) / 1025,
        "flips the new speeds": lambda rng: (
            rosim.hypothesis_test(new, np.mean, null=nulls.FlipSigns()).p_value
        ),
        "rounded": lambda rng: round(flip_test().p_value, 3),
        "all 20 shuffled": unpaired,
        "a t test": lambda rng: ttest_rel(new, old).pvalue,
        "signs alone": lambda rng: binomtest(8, 10).pvalue,
    },
    "16.3": {
        "sixes": lambda rng: np.mean(faces(rng)[5] >= 17),
        "more than 17": lambda rng: np.mean(faces(rng).max(axis=0) > 17),
        "exactly 17": lambda rng: np.mean(faces(rng).max(axis=0) == 17),
        "doubled": lambda rng: 2 * np.mean(faces(rng).max(axis=0) >= 17),
        "a share of all the faces": lambda rng: np.mean(faces(rng) >= 17),
        "never a six": lambda rng: np.mean(faces(rng, stop=6).max(axis=0) >= 17),
    },
    "16.4": {
        "one side": partial(weight_p, alternative="greater"),
        "off everybody": partial(weight_p, off=7),
        "added": partial(weight_p, off=-7 * is_paid),
        "the slider's gap of 7": partial(weight_p, off=(real_gap - 7) * is_paid),
        "shuffles beyond 7": lambda rng: 2 * np.mean(weight_gaps(rng, 0) >= 7),
        "shuffles the real losses": lambda rng: 2 * np.mean(weight_gaps(rng, 0) >= real_gap - 7),
        "keeps the old gap": lambda rng: 2 * np.mean(weight_gaps(rng, 7) >= real_gap),
        "resamples under 7": lambda rng: 2 * np.mean(resampled_weight_gaps(rng) <= 7),
        "the chapter's 8 pounds": partial(weight_p, off=8 * is_paid),
    },
}
NAMED = {
    "16.1": {
        "resamples of each group": "These centre on the real gap",
        "with replacement": "These were dealt with replacement",
        "water minus coffee": "That is a group of seven",
        "absolute gaps": "These have lost their signs",
    },
    "16.2": {
        "one side": "That is one side only",
        "no ties": "That leaves out the flips",
        "adds one": "That adds 1",
        "rounded": "That looks rounded",
        "all 20 shuffled": "That comes from shuffling all 20",
    },
    "16.3": {
        "sixes": "That is the p-value for a face",
        "a share of all the faces": "That is the p-value for a face",
        "more than 17": "That leaves out some",
        "exactly 17": "That leaves out some",
        "doubled": "That is doubled",
    },
    "16.4": {
        "one side": "That is one side only",
        "off everybody": "You are testing too large a gap",
        "added": "You are testing too large a gap",
        "keeps the old gap": "You are testing too large a gap",
        "the slider's gap of 7": "That tests a gap of 7",
    },
}
