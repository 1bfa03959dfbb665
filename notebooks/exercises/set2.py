"""Problem set 2: The bootstrap. `rosim assign` makes its notebook from this file."""

import math
from functools import partial

import numpy as np
import pandas as pd

from rosim.course.checking import Draws, Mistake
from rosim.course.coursework import ProblemSet

SET = ProblemSet(
    "Problem set 2: The bootstrap",
    name="2",
    practice=True,
    intro="""
    This set follows [chapter 5](../05_earnings_bootstrap.ipynb) to [chapter
    12](../12_fake_data.ipynb). Its data are invented. Where a question asks for bootstrap draws,
    you may resample by hand or hand in the result of `rosim.bootstrap`. There are six questions,
    for one mark each. *About 90 minutes.*
    """,
    setup="""
    import numpy as np

    import rosim
    from rosim import schemes, stats

    rosim.setup()
    rng = np.random.default_rng(102)
    """,
)
N = 2000


def draws(simulate, *mistakes):
    # A marker simulates a reference for every student, so each must take a few milliseconds.
    return Draws(simulate, n=N, n_reference=4 * N, mistakes=mistakes)


def means(x, rng, n, size=None):
    return x[rng.integers(len(x), size=(size or len(x), n))].mean(axis=0)


def estate(mine):
    rents = mine.number(400, 4000) + mine.number(20, 70) * np.exp(0.6 * mine.bell(25))
    return {"rents": rents.round()}


@SET.question(
    "The mean rent",
    numbers=estate,
    hint="""
    A resample is as large as the sample, and the same flat may appear in it more than once.
    """,
)
def mean_rents(rents):
    """`q.rents` holds the monthly rents, in euros, of 25 flats picked at random from one estate.

    Hand in 2,000 bootstrap draws of the mean rent. The next cell shows your data.
    """
    return draws(
        partial(means, rents),
        Mistake(
            "Every resample has the same mean, so you drew without replacement.",
            simulate=lambda rng, n: np.full(n, rents.mean()),
        ),
        Mistake(
            "These are single rents. Hand in the mean of each resample.",
            simulate=partial(means, rents, size=1),
        ),
    )


def pay_grade(mine):
    spread = mine.number(1500, 5000) * np.exp(0.7 * mine.bell(31))
    return {"salaries": (mine.number(20_000, 95_000) + spread).round(-2)}


@SET.question(
    "The median salary",
    numbers=pay_grade,
    hint="Only the statistic differs from question 1.",
)
def median_salaries(salaries):
    """`q.salaries` holds the salaries of 31 people picked at random from one pay grade, rounded to
    the nearest 100 euros.

    Hand in 2,000 bootstrap draws of the median salary. For no marks, look at them with
    `rosim.plot.histogram`: why are there gaps?
    """

    def medians(rng, n):
        # The 16th smallest of 31 uniform numbers is Beta(16, 16).
        return np.sort(salaries)[(31 * rng.beta(16, 16, n)).astype(int)]

    return draws(
        medians,
        Mistake("These are means. Take each resample's median.", simulate=partial(means, salaries)),
        Mistake(
            "Every resample has the same median, so you drew without replacement.",
            simulate=lambda rng, n: np.full(n, np.median(salaries)),
        ),
    )


def sales(mine):
    # Most flats are middling. The few large ones have both the leverage and the noise.
    area = (30 + 25 * np.exp(0.8 * np.sort(mine.bell(30)))).round()
    signs = np.resize([1, -1, -1, 1], 30)
    noise = mine.number(0.4, 0.9) * (area - 30) ** 1.5 * signs * (0.8 + 0.4 * mine.uniform(30))
    price = (200 + mine.number(20, 200) * area + noise).round()
    return {"flats": pd.DataFrame({"area": area, "price": price})}


@SET.question(
    "The price of a square metre",
    numbers=sales,
    hint="""
    Which of the two could move a large flat's residual to a small flat? If your draws have a column
    for each coefficient, hand in only the slope's.
    """,
)
def slopes(flats):
    """`q.flats` gives the `area` (square metres) and the `price` (hundreds of euros) of 30 flats
    picked at random. The prices of the large flats lie much further from the fitted line than those
    of the small ones.

    Of the pairs bootstrap and the ordinary residual bootstrap, use the one that suits these data.
    Hand in 2,000 draws of the least-squares slope of `price` on `area`.
    """
    area, price = flats["area"].to_numpy(), flats["price"].to_numpy()
    line = np.polyval(np.polyfit(area, price, 1), area)

    def fit(x, y):
        x = x - x.mean(axis=0)
        return (x * y).sum(axis=0) / (x * x).sum(axis=0)

    def pairs(rng, n, apart=False):
        rows = rng.integers(30, size=(30, n))
        return fit(area[rows], price[rng.integers(30, size=(30, n)) if apart else rows])

    def residuals(rng, n):
        return fit(area[:, None], line[:, None] + rng.choice(price - line, (30, n)))

    return draws(
        pairs,
        Mistake("You resampled residuals, which assumes one spread for all.", simulate=residuals),
        Mistake(
            "You resampled the two columns apart. Keep each flat's row together.",
            simulate=partial(pairs, apart=True),
        ),
    )


def river(mine):
    length = mine.whole(10, 14)
    wet_spells = np.convolve(mine.normal(10 * length + 11), np.ones(12), "valid")
    levels = (mine.number(100, 1500) + mine.number(0.8, 2.5) * wet_spells).round(1)
    return {"levels": levels, "block_length": length}


@SET.question(
    "The level of a river",
    numbers=river,
    hint="A circular block may start on any day, and runs on from the last day to the first.",
)
def mean_levels(levels, block_length):
    """`q.levels` holds a river's level in centimetres on consecutive days. A high day tends to
    follow a high day.

    Hand in 2,000 bootstrap draws of the mean level, using circular blocks of `q.block_length` days.
    """
    circle = np.r_[levels, levels[: block_length - 1]]
    blocks = np.convolve(circle, np.ones(block_length) / block_length, "valid")
    return draws(
        partial(means, blocks, size=10),
        Mistake("You resampled single days. Resample blocks.", simulate=partial(means, levels)),
    )


def orchards(mine):
    orchard = np.repeat(np.arange(12), [mine.whole(6, 14) for _ in range(12)])
    usual = mine.number(150, 1500) + mine.number(8, 20) * mine.bell(12)
    apples = (usual[orchard] + 8 * mine.normal(len(orchard))).round()
    return {"trees": pd.DataFrame({"orchard": orchard + 1, "apples": apples})}


@SET.question(
    "Apples",
    numbers=orchards,
    hint="""
    What did the surveyor pick at random? Resample those, keep each one whole, and then average over
    all the trees in the resample.
    """,
)
def mean_apples(trees):
    """A surveyor picked 12 orchards at random from a large region, and counted the apples on every
    tree in each. `q.trees` has one row for each tree, with its `orchard` and its `apples`.

    Hand in 2,000 bootstrap draws of the mean number of apples per tree. Choose the scheme that
    repeats what the surveyor did.
    """
    orchard, apples = trees["orchard"].to_numpy() - 1, trees["apples"].to_numpy()
    totals, sizes = np.bincount(orchard, apples), np.bincount(orchard)

    def clusters(rng, n):
        drawn = rng.integers(12, size=(12, n))
        return totals[drawn].sum(axis=0) / sizes[drawn].sum(axis=0)

    return draws(
        clusters,
        Mistake("You resampled trees. Resample whole orchards.", simulate=partial(means, apples)),
    )


def batteries(mine):
    return {
        "n_batteries": mine.whole(4, 7),
        "mean": mine.whole(200, 3000),
        "sd": mine.number(4, 12, 1),
    }


@SET.question(
    "A small study, many times over",
    numbers=batteries,
    hint="""
    Each study works out its own sd, because it does not know the true one. NumPy's `std` needs
    `ddof=1` for the divisor $n - 1$.
    """,
)
def upper_ends(n_batteries, mean, sd):
    r"""Invent a world in which battery lives are normal, with mean `q.mean` hours and sd `q.sd`
    hours. A study tests `q.n_batteries` batteries. It reports their mean plus or minus two standard
    errors, where the standard error is the sample's sd (divisor $n - 1$) divided by $\sqrt{n}$.

    Simulate 2,000 studies, and hand in the upper end of each one's interval.
    """

    def upper(rng, n, divisor=n_batteries):
        samples = rng.normal(mean, sd, (n_batteries, n))
        return samples.mean(axis=0) + 2 * samples.std(axis=0, ddof=1) / math.sqrt(divisor)

    return draws(
        upper,
        Mistake(
            "You added two sds. The se is the sd divided by the square root of the sample size.",
            simulate=partial(upper, divisor=1),
        ),
    )


SET.written(
    "In your own words",
    """
    What share of your upper ends in question 6 lie below the true mean? A good 95% interval would
    give 2.5%. Explain the difference, and say what you would change. The check cannot mark this,
    but your teacher may read it.
    """,
)
