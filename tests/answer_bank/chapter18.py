"""Answers to the exercises of chapter 18."""

import numpy as np

import rosim
from rosim import schemes, stats

from .resampling import resamples, row_numbers, slopes

N = 10_000
temperature = np.array([14, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28])
sold = np.array([75, 61, 109, 83, 96, 141, 104, 123, 175, 136, 150, 209])
catches = np.repeat([0, 1, 2, 3, 4, 5, 6, 7, 9], [10, 4, 4, 3, 3, 2, 2, 1, 1])
speed, distance = rosim.datasets.load("cars").to_numpy().T


def height(x, y, at):
    return y.mean(axis=-1) + (at - x.mean(axis=-1)) * slopes(x, y)


residuals = sold - height(temperature, sold, temperature)


def lines(rng, at=30):
    rows = row_numbers(rng, 12, N)
    return height(temperature[rows], sold[rows], at)


def by_rosim(rng, **options):
    days = {"x": temperature, "y": sold}
    return rosim.bootstrap(days, stats.ols("y ~ x"), N, rng=rng, **options).draws @ [1, 30]


def luck(rng, values=residuals):
    return rng.choice(values, N)


def zeros(fakes):
    return (fakes == 0).sum(axis=1)


def zeros_by_rosim(rng):
    def model(data, rng):
        return rng.poisson(data.mean(), len(data))

    return rosim.hypothesis_test(
        catches, lambda x: (x == 0).sum(), null=model, alternative="greater", rng=rng
    )


def errors(y=distance):
    return y - [height(np.delete(speed, i), np.delete(y, i), speed[i]) for i in range(50)]


def profits(rng, dry=None, factor=None, draw=True, most=45, paid=lambda sold: 45):
    dry = rng.uniform(30, 50, N) if dry is None else dry
    mean = dry * (rng.choice([0.5, 1], N, p=[0.3, 0.7]) if factor is None else factor)
    loaves = np.minimum(rng.poisson(mean, N) if draw else mean, most)
    return 4 * loaves - paid(loaves)


RIGHT = {
    "18.1": {
        "by hand": lambda rng: lines(rng) + luck(rng),
        "rosim's draws": lambda rng: by_rosim(rng) + luck(rng),
    },
    "18.2": {
        "a table": lambda rng: zeros(rng.poisson(catches.mean(), (N, 30))),
        "hypothesis_test": zeros_by_rosim,
    },
    "18.3": {
        "a loop": lambda rng: np.abs(errors()).mean(),
        "to one decimal": lambda rng: np.abs(errors()).mean().round(1),
    },
    "18.4": {"arrays": profits},
}
WRONG = {
    "18.1": {
        "no luck": lines,
        "one line": lambda rng: height(temperature, sold, 30) + luck(rng),
        "one residual for all": lambda rng: lines(rng) + rng.choice(residuals),
        "15 left in": lambda rng: lines(rng, 15) + luck(rng),
        "the cars' residuals": lambda rng: (
            lines(rng) + luck(rng, distance - height(speed, distance, speed))
        ),
        "sales about their mean": lambda rng: lines(rng) + luck(rng, sold - sold.mean()),
        "normal luck": lambda rng: lines(rng) + rng.normal(0, residuals.std(), N),
        "residuals upside down": lambda rng: lines(rng) - luck(rng),
        "residual bootstrap, no luck": lambda rng: by_rosim(rng, scheme=schemes.Residuals("y ~ x")),
    },
    "18.2": {
        "resamples": lambda rng: zeros(resamples(rng, catches, N)),
        "a share": lambda rng: zeros(rng.poisson(catches.mean(), (N, 30))) / 30,
        "each angler's own mean": lambda rng: zeros(rng.poisson(catches, (N, 30))),
        "the mean of those who caught": lambda rng: zeros(
            rng.poisson(catches[catches > 0].mean(), (N, 30))
        ),
        "66 left in": lambda rng: zeros(rng.poisson(catches.mean(), (N, 66))),
        "count_nonzero": lambda rng: 30 - zeros(rng.poisson(catches.mean(), (N, 30))),
        "the lowest left in": lambda rng: rng.poisson(catches.mean(), (N, 30)).min(axis=1),
    },
    "18.3": {
        "nothing held out": lambda rng: np.abs(distance - height(speed, distance, speed)).mean(),
        "no abs": lambda rng: errors().mean(),
        "root mean square": lambda rng: np.sqrt((errors() ** 2).mean()),
        "49 cars": lambda rng: np.abs(errors()[:49]).mean(),
        "median": lambda rng: np.median(np.abs(errors())),
        "the root model": lambda rng: np.abs(
            distance - (np.sqrt(distance) - errors(np.sqrt(distance))) ** 2
        ).mean(),
    },
    "18.4": {
        "sells more than was baked": lambda rng: profits(rng, most=1000),
        "pays only for those sold": lambda rng: profits(rng, paid=lambda sold: sold),
        "pays twice for those sold": lambda rng: profits(rng, paid=lambda sold: 45 + sold),
        "no costs": lambda rng: profits(rng, paid=lambda sold: 0),
        "a mean of 40": lambda rng: profits(rng, dry=40),
        "no rain": lambda rng: profits(rng, factor=1),
        "average weather": lambda rng: profits(rng, factor=0.85),
        "rain on 70% of days": lambda rng: profits(
            rng, factor=rng.choice([1, 0.5], N, p=[0.3, 0.7])
        ),
        "no Poisson": lambda rng: profits(rng, draw=False),
    },
}
NAMED = {
    "18.1": {
        "no luck": "These are draws of the average",
        "one residual for all": "These are draws of the average",
        "residual bootstrap, no luck": "These are draws of the average",
        "one line": "Every draw uses the same line",
        "15 left in": "These are sales at 15",
    },
    "18.2": {
        "resamples": "You resampled the data",
        "a share": "These are shares",
        "count_nonzero": "You counted the anglers who catch something",
    },
    "18.3": {
        "nothing held out": "That is the miss on the training data",
        "no abs": "Misses over and under have cancelled",
        "root mean square": "That is the root of the mean squared miss",
        "the root model": "That is the square-root model's miss",
    },
    "18.4": {
        "sells more than was baked": "On busy days you sell more",
        "pays only for those sold": "You paid only for the loaves that were sold",
        "a mean of 40": "You fixed the dry day's mean",
        "no rain": "It never rains",
        "no Poisson": "Your demand is always its mean",
    },
}
