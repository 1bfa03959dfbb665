"""Problem set 4: Tests and predictions. `rosim assign` makes its notebook from this file."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from rosim.course.checking import Draws, Exact, Mistake
from rosim.course.coursework import ProblemSet

SET = ProblemSet(
    "Problem set 4: Tests and predictions",
    name="4",
    practice=True,
    intro="""
    This set follows [chapter 16](../16_could_it_be_chance.ipynb) to [chapter
    18](../18_predicting.ipynb). Its data are invented. Where a question asks for shuffles, you may
    shuffle by hand or hand in the result of `rosim.hypothesis_test`. There are six questions, for
    one mark each. *About 90 minutes.*
    """,
    setup="""
    import numpy as np

    import rosim
    from rosim import nulls, stats

    rosim.setup()
    rng = np.random.default_rng(104)
    """,
)
N = 2000


def draws(simulate, *mistakes):
    # A marker simulates a reference for every student, so each must take a few milliseconds.
    return Draws(simulate, n=N, n_reference=4 * N, mistakes=mistakes)


def half_means(x, rng, n):
    """The mean of a random half of x, n times."""
    return rng.permuted(np.tile(x, (n, 1)), axis=1)[:, : len(x) // 2].mean(axis=1)


def differences(x, rng, n):
    return 2 * (half_means(x, rng, n) - x.mean())


def height(x, y, at):
    """The height of each row's least-squares line."""
    d = x - x.mean(axis=-1, keepdims=True)
    return y.mean(axis=-1) + (at - x.mean(axis=-1)) * (d * y).sum(axis=-1) / (d * d).sum(axis=-1)


def greenhouse(mine):
    crop = np.r_[mine.bell(10) + 0.9, mine.bell(10)] * mine.number(15, 60) + mine.number(500, 4000)
    feed = np.repeat(["new", "old"], 10)
    return {"plants": pd.DataFrame({"feed": feed, "crop": crop.round()})}


@SET.question(
    "A new feed",
    numbers=greenhouse,
    hint="""
    A shuffle uses every plant once. For `rosim.hypothesis_test`, write the statistic as a function
    of the table.
    """,
)
def new_feed_means(plants):
    """Of 20 tomato plants, 10 were picked at random for a new feed. `q.plants` gives each one's
    `feed` ("new" or "old") and its `crop` in grams.

    Suppose that the feed makes no difference. Shuffle the labels 2,000 times, and hand in the mean
    crop of the plants labelled "new" in each shuffle. (The higher this mean, the lower the other
    group's, so it gives the same p-value as their difference.) The next cell shows your data.
    """
    crop = plants["crop"].to_numpy()
    return draws(
        partial(half_means, crop),
        Mistake(
            "You drew with replacement. A shuffle uses each plant exactly once.",
            simulate=lambda rng, n: rng.choice(crop, (n, 10)).mean(axis=1),
        ),
        Mistake(
            "You resampled the new feed's own plants. Under the null, any plant could be 'new'.",
            simulate=lambda rng, n: rng.choice(crop[:10], (n, 10)).mean(axis=1),
        ),
        Mistake(
            "These are differences. Hand in the mean of the plants labelled 'new'.",
            simulate=partial(differences, crop),
        ),
    )


def cycling_test(mine):
    old = mine.number(150, 400) + 40 * mine.bell(10)
    gain = mine.number(4, 20) * (mine.number(0.55, 0.85) + mine.bell(10))
    return {"riders": pd.DataFrame({"old": old.round(), "new": (old + gain).round()})}


@SET.question(
    "Two saddles",
    numbers=cycling_test,
    hint="""
    `itertools.product([-1, 1], repeat=10)` lists the patterns of signs. `rosim.hypothesis_test`
    lists them too, when `n_sims` allows it. A pattern that ties with the data counts.
    """,
)
def gain_and_p(riders):
    """Ten cyclists each tried two saddles, in a random order. `q.riders` has a row for each, with
    their power in watts on the `old` saddle and on the `new` one.

    Hand in two numbers, unrounded: the mean gain (new minus old), and its exact two-sided p-value
    from all 1,024 ways to flip the signs of the gains.
    """
    gains = (riders["new"] - riders["old"]).to_numpy()
    # The gains are whole numbers, so their sums tie exactly.
    sums, observed = np.abs(np.array(list(product([-1, 1], repeat=10))) @ gains), abs(gains.sum())
    p = (sums >= observed).mean()
    return Exact(
        (gains.mean(), p),
        mistakes=[
            Mistake("That p-value is one-sided. Count both tails.", value=(gains.mean(), p / 2)),
            Mistake(
                "You left out the ties. Count the patterns that are at least as far from zero.",
                value=(gains.mean(), (sums > observed).mean()),
            ),
            Mistake(
                "That adds 1 for the real data, which are already on the list. An exact p-value "
                "needs no such step.",
                value=(gains.mean(), (1024 * p + 2) / 1025),
            ),
            Mistake("Put the mean gain first.", value=(p, gains.mean())),
            Mistake("That is old minus new. Subtract the other way.", value=(-gains.mean(), p)),
        ],
    )


def hen_house(mine):
    pen = np.repeat(np.arange(16), 8)
    usual = mine.number(600, 4000) + mine.number(25, 70) * mine.bell(16)
    weight = (usual[pen] + 20 * mine.normal(128)).round()
    light = np.where(pen % 2, "dim", "bright")
    return {"hens": pd.DataFrame({"pen": pen + 1, "light": light, "weight": weight})}


@SET.question(
    "Light in the hen house",
    numbers=hen_house,
    hint="What did the farmer assign at random? Shuffle those, and keep each one whole.",
)
def bright_means(hens):
    """A farmer has 16 pens of 8 hens. She picked 8 pens at random for bright lamps, and left the
    others dim. `q.hens` has a row for each hen, with its `pen`, its `light` and its `weight` in
    grams.

    Suppose that the light makes no difference. Hand in the mean weight of the hens labelled
    "bright" in each of 2,000 shuffles. Choose the shuffle that repeats what the farmer did.
    """
    weight = hens["weight"].to_numpy()
    pens = weight.reshape(16, 8).mean(axis=1)
    return draws(
        partial(half_means, pens),
        Mistake("You shuffled hens. Shuffle whole pens.", simulate=partial(half_means, weight)),
        Mistake(
            "You drew pens with replacement. A shuffle uses each pen exactly once.",
            simulate=lambda rng, n: rng.choice(pens, (n, 8)).mean(axis=1),
        ),
        Mistake(
            "These are differences. Hand in the mean of the hens labelled 'bright'.",
            simulate=partial(differences, pens),
        ),
    )


def depots(mine):
    return {
        "n_depots": mine.whole(8, 30),
        "n_parcels": mine.whole(2000, 40_000),
        "p_late": mine.number(0.04, 0.25, 3),
    }


@SET.question(
    "The worst depot",
    numbers=depots,
    hint="One simulation needs a count for every depot. Do to those what the manager did.",
)
def worst_counts(n_depots, n_parcels, p_late):
    """A firm has `q.n_depots` depots, and each sends `q.n_parcels` parcels a month. The manager
    finds the depot with the most late parcels, and asks whether its count could be chance.

    Suppose that all depots are alike: each parcel is late with probability `q.p_late`,
    independently. Hand in 2,000 draws of the count with which that depot's should be compared.
    """

    def counts(rng, n, size=n_depots):
        return rng.binomial(n_parcels, p_late, (size, n))

    return draws(
        lambda rng, n: counts(rng, n).max(axis=0),
        Mistake(
            "These are counts for one depot, named in advance. The manager picked the worst, so "
            "take the largest count in each simulation.",
            simulate=lambda rng, n: counts(rng, n, size=1)[0],
        ),
        Mistake(
            "These are the best depot's counts. The worst has the most late parcels.",
            simulate=lambda rng, n: counts(rng, n).min(axis=0),
        ),
    )


def deliveries(mine):
    km = (2 + 18 * mine.uniform(12)).round(1)
    km[:2] = 2, 20  # Everyone's trips span the same distances.
    minutes = mine.number(10, 60) + mine.number(2, 12) * km + mine.number(1.5, 4) * mine.bell(12)
    trips = pd.DataFrame({"km": km, "minutes": minutes.round(1)})
    return {"trips": trips, "next_km": mine.whole(21, 24)}


@SET.question(
    "The next delivery",
    numbers=deliveries,
    hint="One trip is uncertain for two reasons. Each draw needs a fresh helping of both.",
)
def next_minutes(trips, next_km):
    """`q.trips` gives the length in `km` and the time in `minutes` of 12 deliveries, loading
    included. The next one is `q.next_km` km long.

    Hand in 2,000 draws of its time. Take the line of `minutes` on `km` from the pairs bootstrap,
    and the luck from the residuals of the original line.
    """
    km, minutes = trips["km"].to_numpy(), trips["minutes"].to_numpy()

    def average(rng, n):
        rows = rng.integers(12, size=(n, 12))
        return height(km[rows], minutes[rows], next_km)

    def luck(rng, n):
        return rng.choice(minutes - height(km, minutes, km), n)

    return draws(
        lambda rng, n: average(rng, n) + luck(rng, n),
        Mistake("These are draws of the average trip. Add one trip's luck.", simulate=average),
        Mistake(
            "Every draw uses the same line. Fit it to a new resample each time.",
            simulate=lambda rng, n: height(km, minutes, next_km) + luck(rng, n),
        ),
    )


def heating(mine):
    cold = np.sort(10 + 4 * mine.bell(8)).round(1)
    luck = np.resize([1, -1, -1, 1], 8) * (0.5 + mine.uniform(8)) * 5 * 20 ** mine.number(0, 1, 3)
    gas = mine.number(200, 400) + mine.number(15, 40) * cold + luck
    return {"weeks": pd.DataFrame({"cold": cold, "gas": gas.round(1)})}


@SET.question(
    "An honest score",
    numbers=heating,
    hint="That takes nine fits in all. `np.delete(x, i)` is the array `x` without item `i`.",
)
def two_misses(weeks):
    """`q.weeks` covers eight weeks in one house: how `cold` it was outside, in degrees below room
    temperature, and the `gas` used, in kilowatt-hours. We predict `gas` from `cold` with a
    least-squares line. A miss is the distance from the prediction to the truth, over or under.

    Hand in two numbers, unrounded. The first is the average miss of the line that is fitted to all
    eight weeks. The second is the average miss when each week in turn is held out, and predicted
    from the other seven.
    """
    cold, gas = weeks["cold"].to_numpy(), weeks["gas"].to_numpy()
    others = np.array([np.delete(np.arange(8), i) for i in range(8)])
    errors = gas - np.array([height(cold, gas, cold), height(cold[others], gas[others], cold)])
    own, held_out = np.abs(errors).mean(axis=1)
    return Exact(
        (own, held_out),
        mistakes=[
            Mistake(
                "Your second line saw the week that it predicts. Fit it to the other seven.",
                value=(own, own),
            ),
            Mistake(
                "You squared the misses. Average their absolute values.",
                value=np.sqrt((errors**2).mean(axis=1)),
            ),
            Mistake("Put the miss on the training data first.", value=(held_out, own)),
        ],
    )


SET.written(
    "In your own words",
    """
    In question 4, find the count that one depot, named in advance, exceeds in only 5% of months. In
    what share of your draws does the worst depot exceed it? Explain to the manager what this means
    for her plan to warn that depot. The check cannot mark this, but your teacher may read it.
    """,
)
