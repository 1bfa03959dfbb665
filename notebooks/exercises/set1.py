"""Problem set 1: Simulation. `rosim assign` makes its notebook from this file."""

import math
from functools import partial
from statistics import NormalDist

import numpy as np

import rosim
from rosim.course.checking import Draws, Exact, Mistake
from rosim.course.coursework import ProblemSet

SET = ProblemSet(
    "Problem set 1: Simulation",
    name="1",
    practice=True,
    intro="""
    This set follows [chapter 1](../01_births.ipynb) to [chapter 4](../04_mad.ipynb). There are five
    questions, for one mark each. *About 75 minutes.*
    """,
    setup="""
    import numpy as np

    import rosim

    rosim.setup()
    rng = np.random.default_rng(101)
    """,
)
N = 5000


def nursery(mine):
    return {"n_seeds": mine.whole(500, 20_000), "p_sprout": mine.number(0.6, 0.95, 3)}


@SET.question(
    "Seedlings",
    numbers=nursery,
    hint="""
    Seeds that sprout are counted just as girls among births were, so one call to `rng.binomial` can
    make all the draws.
    """,
)
def seedlings(n_seeds, p_sprout):
    """A nursery sows `q.n_seeds` seeds. Each sprouts with probability `q.p_sprout`, independently
    of the others. How many seedlings will there be?

    Hand in 5,000 draws of the number of seedlings. The next cell shows your numbers.
    """

    def count(rng, n, p=p_sprout, together=1):
        return together * rng.binomial(n_seeds // together, p, n)

    mistakes = [
        Mistake("One draw decided for every seed.", simulate=partial(count, together=n_seeds)),
        Mistake("You counted the seeds that fail.", simulate=partial(count, p=1 - p_sprout)),
    ]
    return Draws(count, n=N, n_reference=4 * N, mistakes=mistakes)


def cafe(mine):
    return {
        "n_visitors": mine.whole(300, 6000),
        "p_drink": mine.number(0.3, 0.5),
        "p_lunch": mine.number(0.15, 0.3),
        "drink": mine.whole(2, 5),
        "lunch": mine.whole(8, 19),
    }


@SET.question(
    "A day's takings",
    numbers=cafe,
    hint="""
    Simulate one day first, with a separate draw for each visitor. The three probabilities must add
    up to 1. Then repeat the day with a loop or `rosim.simulate`.
    """,
)
def takings(n_visitors, p_drink, p_lunch, drink, lunch):
    """A museum café has `q.n_visitors` visitors a day. Each visitor, independently, does one of
    three things: buys a drink for `q.drink` euros (probability `q.p_drink`), buys lunch for
    `q.lunch` euros (probability `q.p_lunch`), or buys nothing.

    Hand in 5,000 draws of one day's total takings, in euros.
    """
    prices, chances = [drink, lunch, 0], [p_drink, p_lunch, 1 - p_drink - p_lunch]

    def day(rng, n):
        return rng.multinomial(n_visitors, chances, n) @ prices

    def all_alike(rng, n):
        return n_visitors * rng.choice(prices, n, p=chances)

    mistakes = [Mistake("One draw decided what every visitor buys.", simulate=all_alike)]
    return Draws(day, n=N, n_reference=4 * N, mistakes=mistakes)


def bags(mine):
    return {"n_bags": mine.whole(5, 12), "mean": mine.whole(250, 5000), "sd": mine.number(3, 9, 1)}


@SET.question(
    "The lightest bag",
    numbers=bags,
    hint="""
    Make a table with one row for each box and one column for each bag. Then take one number from
    each row.
    """,
)
def lightest(n_bags, mean, sd):
    """A machine fills bags of flour. Their weights are independent and normal, with mean `q.mean`
    grams and sd `q.sd` grams. An inspector opens a box of `q.n_bags` bags and reports the lightest.

    Hand in 5,000 draws of the weight that the inspector reports.
    """

    def box(rng, n, sd=sd):
        return rng.normal(mean, sd, (n_bags, n))

    mistakes = [
        Mistake("That is the box's average bag.", simulate=lambda rng, n: box(rng, n).mean(0)),
        Mistake("That is the heaviest bag.", simulate=lambda rng, n: box(rng, n).max(0)),
        Mistake("One draw served a whole box.", simulate=lambda rng, n: box(rng, n)[0]),
        Mistake(
            "rng.normal wants the sd, and you gave it the variance.",
            simulate=lambda rng, n: box(rng, n, sd**2).min(0),
        ),
    ]
    return Draws(lambda rng, n: box(rng, n).min(0), n=N, n_reference=4 * N, mistakes=mistakes)


def gauge(mine):
    readings = mine.number(200, 900) + mine.number(2, 8) * mine.bell(25)
    readings[[mine.whole(0, 11), mine.whole(12, 24)]] *= 10
    return {"readings": readings.round(1)}


@SET.question(
    "A faulty gauge",
    numbers=gauge,
    hint="The mad sd is not quite the MAD.",
)
def summary(readings):
    """`q.readings` holds 25 readings of one steady pressure, in kilopascals. Twice, the gauge's
    display slipped a decimal point.

    Leave the readings as they are, and summarise them in a way that the two slips hardly affect.
    Hand in the pair `(median, mad sd)`, unrounded.
    """
    median = np.median(readings)
    mistakes = [
        Mistake("That is the MAD. Multiply it by 1.4826.", value=(median, rosim.mad(readings))),
        Mistake("Those are the mean and the sd.", value=(readings.mean(), readings.std(ddof=1))),
    ]
    return Exact((median, rosim.mad_sd(readings)), within=0.06, mistakes=mistakes)


def legs(mine):
    means = np.array([mine.whole(60, 900) for _ in range(3)])
    sds = np.array([mine.number(3, 9, 1) for _ in range(3)])
    return {"means": means, "sds": sds}


def voyages(q, rng):
    return rosim.interval(rng.normal(q.means, q.sds, (10_000, 3)).sum(axis=1))


@SET.question(
    "When will the ferry arrive?",
    numbers=legs,
    solution=voyages,
    hint="Carry the draws through the sum, and summarise only at the end.",
)
def arrival(means, sds):
    """A ferry sails three legs. Their times in minutes are independent and normal, with the means
    in `q.means` and the sds in `q.sds`.

    From at least 10,000 simulated voyages, find the central 95% interval of the total time. Hand in
    the pair `(low, high)`, unrounded.
    """
    sd, z = math.hypot(*sds), NormalDist().inv_cdf(0.975)
    ends = np.array([-z, z])
    # The Monte Carlo error of the 97.5% point of 10,000 normal draws.
    error = sd * math.sqrt(0.025 * 0.975 / 10_000) / NormalDist().pdf(z)
    mistakes = [
        Mistake(
            "You added the legs' own intervals, or used one draw for all three legs. "
            "Add independent draws, and take the interval last.",
            value=means.sum() + ends * sds.sum(),
        ),
        Mistake(
            "That is the central 90% interval. Leave 2.5% in each tail.",
            value=means.sum() + ends / z * NormalDist().inv_cdf(0.95) * sd,
        ),
    ]
    return Exact(means.sum() + ends * sd, within=4.6 * error, mistakes=mistakes)


SET.written(
    "In your own words",
    """
    Find the central 95% interval of each leg in question 5, and add up the three lower ends and the
    three upper ends. Why is that interval wider than yours? The check cannot mark this, but your
    teacher may read it.
    """,
)
