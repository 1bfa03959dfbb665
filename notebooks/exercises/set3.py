"""Problem set 3: Dense augmentation. `rosim assign` makes its notebook from this file."""

import math

import numpy as np

from rosim.course.checking import Draws, Exact, Mistake
from rosim.course.coursework import ProblemSet

SET = ProblemSet(
    "Problem set 3: Dense augmentation",
    name="3",
    practice=True,
    intro="""
    This set follows [chapter 13](../13_dense_augmentation.ipynb) and [chapter
    14](../14_dense_in_practice.ipynb). Its data are invented, and each question has its own sample
    of nine. There are five questions, for one mark each. *About 75 minutes.*
    """,
    setup="""
    import numpy as np

    import rosim

    rosim.setup()
    rng = np.random.default_rng(103)
    """,
)
N = 5000


def measurements(mine):
    return (mine.number(200, 5000) + mine.number(6, 15) * mine.bell(9)).round(1)


def shifts(x, b, rng, n):
    return rng.choice(x, (b, n)).mean(axis=0) - x.mean()


def loaves(mine):
    sample = measurements(mine)
    # Mostly from the upper half, so that the shift is too large to be lost in rounding.
    drawn = np.sort(sample)[[mine.whole(4, 8), mine.whole(6, 8), mine.whole(3, 8)]]
    return {"sample": sample, "drawn": drawn}


@SET.question(
    "One trial by hand",
    numbers=loaves,
    hint="A trial moves the whole sample by one shift.",
)
def points(sample, drawn):
    """`q.sample` holds the weights of nine loaves, in grams. One trial of dense augmentation, with
    $b = 3$, drew the three values in `q.drawn`.

    Hand in the nine points that this trial makes, in the sample's order and unrounded. The next
    cell shows your data.
    """
    shift = drawn.mean() - sample.mean()
    mistakes = [
        Mistake("The shift has the wrong sign.", value=sample - shift),
        Mistake("Subtract the sample's mean to get the shift.", value=sample + drawn.mean()),
    ]
    return Exact(sample + shift, within=0.06, mistakes=mistakes)


def short_trials(mine):
    return {"sample": measurements(mine), "b": mine.whole(2, 4)}


@SET.question(
    "Beyond the largest value",
    numbers=short_trials,
    hint="""
    The `values` from `rosim.densify` come trial by trial, so `values.reshape(-1, 9)` gives one row
    for each trial.
    """,
)
def largest(sample, b):
    """Make 5,000 trials from `q.sample`, with `q.b` values drawn in each (`boot_per_sample`).

    Hand in the largest of the nine points from each trial: 5,000 numbers.
    """

    def trials(rng, n, b=b):
        return sample.max() + shifts(sample, b, rng, n)

    mistakes = [
        Mistake("Each trial drew n values, not b.", simulate=lambda rng, n: trials(rng, n, 9)),
        Mistake("You used the default b, not yours.", simulate=lambda rng, n: trials(rng, n, 27)),
    ]
    return Draws(trials, n=N, n_reference=4 * N, mistakes=mistakes)


def longer_trials(mine):
    return {"sample": measurements(mine), "b": mine.whole(2, 6)}


@SET.question(
    "The spread, without simulating",
    numbers=longer_trials,
    hint="""
    The variances of the sample and of the shift add up. Both use the sample's variance with divisor
    $n$.
    """,
)
def mean_and_sd(sample, b):
    """Suppose that you made a huge number of trials from `q.sample`, with `q.b` values drawn in
    each.

    What would the mean and the sd of all the points be? Use chapter 13's exact formulas, and hand
    in the pair `(mean, sd)`, unrounded.
    """
    mean, sd = sample.mean(), sample.std() * math.sqrt(1 + 1 / b)
    mistakes = [
        Mistake("That is the variance. Take its square root.", value=(mean, sd**2)),
        Mistake("That is the sample's own sd, without the shifts.", value=(mean, sample.std())),
        Mistake("The formula's s has divisor n, not n − 1.", value=(mean, sd * math.sqrt(9 / 8))),
    ]
    return Exact((mean, sd), within=0.06, mistakes=mistakes)


def bacteria(mine):
    logs = mine.number(3, 12) + mine.number(0.2, 1.2) * mine.bell(9)
    return {"counts": np.exp(logs).round(), "b": mine.whole(2, 6)}


@SET.question(
    "Counts that cannot be negative",
    numbers=bacteria,
    hint="Take logs before the trials, and undo them afterwards.",
)
def smallest(counts, b):
    """`q.counts` holds the numbers of bacteria in nine water samples. Make 5,000 trials, with
    `q.b` values drawn in each, on the scale that keeps every point positive.

    Hand in the smallest of the nine points from each trial, in bacteria and unrounded: 5,000
    numbers.
    """

    def trials(rng, n):
        return counts.min() * np.exp(shifts(np.log(counts), b, rng, n))

    mistakes = [
        Mistake(
            "You shifted the counts themselves. Shift their logs.",
            simulate=lambda rng, n: counts.min() + shifts(counts, b, rng, n),
        ),
        Mistake(
            "These are still logs. Turn them back with np.exp.",
            simulate=lambda rng, n: np.log(trials(rng, n)),
        ),
    ]
    return Draws(trials, n=N, n_reference=4 * N, mistakes=mistakes)


def report(mine):
    return {"sample": measurements(mine)}


@SET.question(
    "How well do we know the mean?",
    numbers=report,
    hint="You do not need the dense points at all.",
)
def honest(sample):
    """A report turns `q.sample` into 9,000 dense points. It then gives their mean plus or minus
    two standard errors, worked out as if there were 9,000 observations.

    Correct it. Hand in the mean plus or minus two standard errors that the real observations
    support, as the pair `(low, high)`, unrounded. Use the formula for the standard error of a mean,
    with divisor $n - 1$ in the sd.
    """
    mean, two_sds = sample.mean(), np.array([-2, 2]) * sample.std(ddof=1)
    mistakes = [
        Mistake(
            "You counted the synthetic points as observations. There are still only nine.",
            value=mean + two_sds / math.sqrt(9000),
        ),
        Mistake("That is two sds each way. Use two standard errors.", value=mean + two_sds),
    ]
    return Exact(mean + two_sds / 3, within=0.06, mistakes=mistakes)


SET.written(
    "In your own words",
    """
    Work out the report's interval in question 5, and compare its width with yours. What are dense
    points good for, and what can they not do? The check cannot mark this, but your teacher may read
    it.
    """,
)
