import numpy as np

import rosim
from rosim.course.checking import Draws, Estimate, Exact
from rosim.course.coursework import ProblemSet

SET = ProblemSet("Week 3", name="week3", term="Spring 2027", setup="import numpy as np, rosim")


def sample(mine):
    return {"x": (mine.number(20, 900) + 5 * mine.bell(15)).round(1)}


def means(x):
    return lambda rng, n: rosim.bootstrap(x, np.mean, n, rng=rng).draws


@SET.question("Draws", numbers=sample, marks=2)
def draws(x):
    """Hand in 2,000 bootstrap draws of the mean of `q.x`."""
    return Draws(means(x), n=2000)


@SET.question("Ends", numbers=sample)
def ends(x):
    """Hand in the percentile interval for the mean of `q.x`, from 2,000 draws."""
    return Estimate(means(x), n=2000, statistic=rosim.interval)


@SET.question("Mean", numbers=sample, marks=0.5)
def mean(x):
    """Hand in the mean of `q.x`."""
    return Exact(x.mean())


SET.written("Why?", "Why do the draws differ?", marks=3)
