"""Problem set 1: simulation. The wording is in notebooks/coursework/1_simulation.ipynb."""

import math
from functools import partial
from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Draws, Exact, Mistake
from rosim.course.checking.compare import Z
from rosim.course.checking.personal import Personal, Problem
from rosim.summaries import mad, mad_sd

N = 5000


def seedlings(mine: Personal) -> Problem:
    n_seeds, p_sprout = mine.whole(500, 20_000), mine.number(0.6, 0.95, 3)

    def count(rng: Generator, n: int, p: float = p_sprout, together: int = 1) -> np.ndarray:
        return together * rng.binomial(n_seeds // together, p, n)

    mistakes = [
        Mistake("One draw decided for every seed.", simulate=partial(count, together=n_seeds)),
        Mistake("You counted the seeds that fail.", simulate=partial(count, p=1 - p_sprout)),
    ]
    given = {"n_seeds": n_seeds, "p_sprout": p_sprout}
    return given, Draws(count, n=N, n_reference=4 * N, mistakes=mistakes)


def takings(mine: Personal) -> Problem:
    n_visitors = mine.whole(300, 6000)
    p_drink, p_lunch = mine.number(0.3, 0.5), mine.number(0.15, 0.3)
    drink, lunch = mine.whole(2, 5), mine.whole(8, 19)
    prices, chances = [drink, lunch, 0], [p_drink, p_lunch, 1 - p_drink - p_lunch]

    def day(rng: Generator, n: int) -> np.ndarray:
        return rng.multinomial(n_visitors, chances, n) @ prices

    def apart(rng: Generator, n: int) -> np.ndarray:
        return n_visitors * rng.choice(prices, n, p=chances)

    mistakes = [Mistake("One draw decided what every visitor buys.", simulate=apart)]
    given = {"n_visitors": n_visitors, "p_drink": p_drink, "p_lunch": p_lunch}
    given |= {"drink": drink, "lunch": lunch}
    return given, Draws(day, n=N, n_reference=4 * N, mistakes=mistakes)


def lightest_bag(mine: Personal) -> Problem:
    n_bags, mean, sd = mine.whole(5, 12), mine.whole(250, 5000), mine.number(3, 9, 1)

    def box(rng: Generator, n: int, sd: float = sd) -> np.ndarray:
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
    lightest = Draws(lambda rng, n: box(rng, n).min(0), n=N, n_reference=4 * N, mistakes=mistakes)
    return {"n_bags": n_bags, "mean": mean, "sd": sd}, lightest


def faulty_gauge(mine: Personal) -> Problem:
    readings = mine.number(200, 900) + mine.number(2, 8) * mine.bell(25)
    readings[[mine.whole(0, 11), mine.whole(12, 24)]] *= 10
    readings = readings.round(1)
    median = np.median(readings)
    mistakes = [
        Mistake("That is the MAD. Multiply it by 1.4826.", value=(median, mad(readings))),
        Mistake("Those are the mean and the sd.", value=(readings.mean(), readings.std(ddof=1))),
    ]
    return {"readings": readings}, Exact((median, mad_sd(readings)), within=0.06, mistakes=mistakes)


def voyage(mine: Personal) -> Problem:
    means = np.array([mine.whole(60, 900) for _ in range(3)])
    sds = np.array([mine.number(3, 9, 1) for _ in range(3)])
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
    interval = Exact(means.sum() + ends * sd, within=Z * error, mistakes=mistakes)
    return {"means": means, "sds": sds}, interval


QUESTIONS = [seedlings, takings, lightest_bag, faulty_gauge, voyage]
