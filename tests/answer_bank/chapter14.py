"""Answers to the exercises of chapter 14."""

import numpy as np

import rosim

from .resampling import resamples

returns = rosim.datasets.load("stocks").pct_change().dropna()
ftse = returns["FTSE"].head(20)
visits = [4, 5, 5, 6, 7, 8, 13, 14, 15, 15, 16, 18]
pair = 100 * returns[["DAX", "CAC"]].head(12)


def prices(rng, seen=ftse, days=10):
    return 100 * (1 + resamples(rng, seen, 5000, days)).prod(axis=1)


def separately(rngs, b=2):
    columns = [
        rosim.densify(pair[name], 20_000, boot_per_sample=b, rng=rng).values
        for name, rng in zip(pair, rngs, strict=True)
    ]
    return np.corrcoef(*columns)[0, 1]


def ends(rng, b=5, percentiles=(5, 95)):
    data = rng.random((500, 11))
    drawn = np.take_along_axis(data, rng.integers(11, size=(500, 400 * b)), axis=1)
    shift = drawn.reshape(500, 400, b).mean(axis=2) - data.mean(axis=1, keepdims=True)
    return np.percentile((data[:, None] + shift[:, :, None]).reshape(500, -1), percentiles, axis=1)


def caught(limits):
    return np.minimum(limits[1], 1) - np.maximum(limits[0], 0)


RIGHT = {
    "14.1": {"a table": prices},
    "14.2": {"as hinted": lambda rng: rosim.tune_peaks(visits, peaks=1, resolution=3)},
    "14.3": {
        "as hinted": lambda rng: separately([rng, rng]),
        "theory": lambda rng: pair.corr().iloc[0, 1] / 1.5,
    },
    "14.4": {"by hand": lambda rng: caught(ends(rng))},
}
WRONG = {
    "14.1": {
        "keeps the DAX": lambda rng: prices(rng, returns["DAX"].head(20)),
        "20 days": lambda rng: prices(rng, days=20),
        "all the returns": lambda rng: prices(rng, returns["FTSE"]),
        "one return ten times": lambda rng: 100 * (1 + rng.choice(ftse, 5000)) ** 10,
        "no replacement": lambda rng: (
            100 * (1 + rng.permuted(np.tile(ftse, (5000, 1)), axis=1)[:, :10]).prod(axis=1)
        ),
    },
    "14.2": {
        "the first b with two peaks": lambda rng: (
            rosim.tune_peaks(visits, peaks=1, resolution=3) + 1
        ),
        "n - 1": lambda rng: 11,
        "the number of peaks": lambda rng: 1,
        "counts the peaks at n - 1": lambda rng: rosim.count_peaks(visits, 11, resolution=3),
        "a resolution of 2": lambda rng: rosim.tune_peaks(visits, peaks=1, resolution=2),
    },
    "14.3": {
        "one seed twice": lambda rng: separately([rng.integers(1000)] * 2),
        "the sample's own": lambda rng: pair.corr().iloc[0, 1],
        "both columns together": lambda rng: (
            rosim.densify(pair, 20_000, boot_per_sample=2, rng=rng).values.corr().iloc[0, 1]
        ),
        "the default b": lambda rng: separately([rng, rng], b=36),
        "keeps b = 5": lambda rng: separately([rng, rng], b=5),
        "expects none": lambda rng: 0.0,
    },
    "14.4": {
        "no clipping": lambda rng: np.diff(ends(rng), axis=0)[0],
        "the raw sample": lambda rng: caught(np.percentile(rng.random((500, 11)), [5, 95], axis=1)),
        "the default b": lambda rng: caught(ends(rng, b=33)),
        "a 95% interval": lambda rng: caught(ends(rng, percentiles=(2.5, 97.5))),
    },
}
NAMED = {
    "14.1": {
        "keeps the DAX": "These futures come from the DAX returns",
        "one return ten times": "One return was used for all ten",
        "no replacement": "The ten returns were drawn without replacement",
        "all the returns": "These futures come from the whole record",
    },
    "14.2": {
        "the number of peaks": "That is a count of peaks, or the smallest",
        "counts the peaks at n - 1": "That is a count of peaks, or the b",
        "a resolution of 2": "That is a count of peaks, or the b",
        "n - 1": "That is n - 1, which",
    },
    "14.3": {
        "one seed twice": "That is the sample's own correlation",
        "the sample's own": "That is the sample's own correlation",
        "both columns together": "That is the sample's own correlation",
        "the default b": "That is the answer with the default b",
        "keeps b = 5": "That is the answer with the chapter's b",
    },
    "14.4": {
        "no clipping": "Some of your shares exceed 1",
        "the raw sample": "These ranges come from the raw samples",
    },
}
