"""Problem set 5: Adjusting, and the formulas. `rosim assign` makes its notebook from this file."""

import numpy as np
import pandas as pd
import scipy.stats

from rosim import stats
from rosim.course.checking import Choice, Exact, Function, Interval, Mistake
from rosim.course.coursework import ProblemSet

SET = ProblemSet(
    "Problem set 5: Adjusting, and the formulas",
    name="5",
    practice=True,
    intro="""
    This set follows [chapter 19](../19_adjusting.ipynb) and [chapter
    20](../20_the_formulas.ipynb). Its data are invented. There are five questions, some in parts,
    for seven marks in all. *About 60 minutes.*
    """,
    setup="""
    import numpy as np
    import scipy.stats

    import rosim
    from rosim import stats

    rosim.setup()
    rng = np.random.default_rng(105)
    """,
)


def street(mine):
    size = mine.bell(120)
    area = (110 + 20 * size).round()
    pump = (size + mine.bell(120) > 0).astype(int)
    saving = mine.number(60, 600)
    bill = 500 + mine.number(10, 16) * area - saving * pump + 60 * mine.bell(120)
    return {"houses": pd.DataFrame({"area": area, "pump": pump, "bill": bill.round()})}


@SET.question(
    "Heat pumps",
    numbers=street,
    hint="Both numbers are coefficients of `pump`, from two different formulas.",
)
def two_gaps(houses):
    """`q.houses` gives the floor `area` of 120 houses in square metres, whether each has a heat
    `pump` (1 or 0), and its yearly heating `bill` in euros. Owners of large houses were the more
    likely to buy a pump.

    Hand in two numbers, unrounded. The first is the mean bill with a pump minus the mean bill
    without. The second is that gap adjusted for area, by regression. The next cell shows your data.
    """
    plain = stats.ols("bill ~ pump")(houses)["pump"]
    fit = stats.ols("bill ~ pump + area")(houses)
    return Exact(
        (plain, fit["pump"]),
        within=0.06,
        mistakes=[
            Mistake("Put the plain gap first.", value=(fit["pump"], plain)),
            Mistake(
                "Your second number is the coefficient of area. Take that of pump.",
                value=(plain, fit["area"]),
            ),
        ],
    )


@SET.part("How sure?", hint='The result has a row for each coefficient. Take `.loc["pump"]`.')
def pump_interval(houses):
    """Hand in the default 95% interval of `rosim.bootstrap` for the adjusted gap, as `(low, high)`
    and unrounded, from 10,000 resamples of the houses."""
    return Interval(
        houses,
        stats.ols("bill ~ pump + area"),
        name="pump",
        methods=["guarded", "percentile"],
        n_reference=20_000,
        mistakes=[
            Mistake(
                "That is the interval for the plain gap. Put area in the formula.",
                statistic=stats.ols("bill ~ pump"),
            ),
            Mistake("That is the interval for area. Take the row for pump.", name="area"),
        ],
    )


@SET.question(
    "What to adjust for",
    hint="Sketch the arrows. Which of these could the pump itself have changed?",
)
def adjust_for():
    """A larger survey asks how much a heat pump changes a house's bill, by all routes together.
    It records four more things. Which should it adjust for? Hand in the letters, as in `"a, b"`.

    - (a) The electricity used in the year after the pump was fitted.
    - (b) The age of the house. Old houses cost more to heat, and seldom get a pump.
    - (c) Whether the owner has since complained to the supplier, as people do about a noisy pump
      or a high bill.
    - (d) The local climate. Pumps sell best where winters are mild.
    """
    return Choice(
        "b, d",
        mistakes=[
            Mistake(
                "The electricity used is a mediator: it is one of the ways in which a pump changes "
                "the bill.",
                value="a, b, d",
            ),
            Mistake(
                "A complaint is a collider: both the pump and the bill can cause it.",
                value="b, c, d",
            ),
            Mistake(
                "Adjusting for everything is not safe. Leave out what the pump could have changed.",
                value="a, b, c, d",
            ),
        ],
    )


def ovens(mine):
    minutes = np.tile(np.arange(20, 40), 2)
    fan = np.repeat([0, 1], 20)
    rate = mine.number(1, 4) + fan * mine.number(0.6, 2.5)
    loss = 30 + rate * (minutes - 10) + 3 * mine.bell(40)
    return {"loaves": pd.DataFrame({"fan": fan, "minutes": minutes, "loss": loss.round(1)})}


@SET.question(
    "Two ovens",
    numbers=ovens,
    hint="Follow the guinea pigs of chapter 19. One of the slopes is a sum of two coefficients.",
)
def two_slopes(loaves):
    """A baker weighs the water that 40 loaves lose in the oven. `q.loaves` gives each one's `loss`
    in grams, its `minutes` of baking, and whether the `fan` was on (1 or 0).

    Fit one regression in which the slope of `loss` on `minutes` may depend on the fan. From its
    coefficients, hand in two slopes, unrounded: with the fan off, and then with it on.
    """
    fit = stats.ols("loss ~ minutes * fan")(loaves)
    off, extra = fit["minutes"], fit["minutes:fan"]
    shared = stats.ols("loss ~ minutes + fan")(loaves)["minutes"]
    return Exact(
        (off, off + extra),
        mistakes=[
            Mistake(
                "Your second number is the difference between the slopes. Add the first to it.",
                value=(off, extra),
            ),
            Mistake(
                "Those lines are parallel. Join the predictors with * to let the slopes differ.",
                value=(shared, shared),
            ),
            Mistake("Put the slope with the fan off first.", value=(off + extra, off)),
        ],
    )


def t_and_p(before, after, ddof=1, sides=2):
    gains = after - before
    t = gains.mean() / (gains.std(ddof=ddof) / np.sqrt(len(gains)))
    return t, sides * scipy.stats.t(len(gains) - 1).sf(abs(t))


@SET.question(
    "Your own t-test",
    hint="""
    `scipy.stats.t(df).sf(x)` is the area under the t curve to the right of `x`. Try your function
    on a case in which t is negative.
    """,
)
def paired_test():
    """Write a function `paired_test(before, after)` that takes two arrays, with the same people in
    the same order. It returns two numbers: the paired t ratio of `after` minus `before`, and its
    two-sided p-value. Build it from a mean, an sd and `scipy.stats.t`, without SciPy's own tests.
    """
    return Function(
        t_and_p,
        [
            (np.array([12.0, 15, 9, 20]), np.array([14.0, 15, 13, 23])),
            (np.array([61.0, 70, 55, 82, 67, 74]), np.array([58.0, 71, 50, 77, 66, 70])),
        ],
        mistakes=[
            Mistake(
                "Your sd divides by n. A t ratio needs ddof=1.",
                reference=lambda before, after: t_and_p(before, after, ddof=0),
            ),
            Mistake(
                "That p-value is one-sided. Double it.",
                reference=lambda before, after: t_and_p(before, after, sides=1),
            ),
            Mistake(
                "That treats the arrays as two separate groups. Test each person's difference.",
                reference=lambda before, after: tuple(scipy.stats.ttest_ind(after, before)),
            ),
        ],
    )


def bakeries(mine):
    sd, n_new = mine.number(12, 30), mine.whole(5, 9)
    new = 800 + sd * (mine.number(0.4, 1.4) + mine.bell(n_new))
    old = 800 + sd / mine.number(2.5, 5) * mine.bell(mine.whole(25, 45))
    return {"new": new.round(1), "old": old.round(1)}


@SET.question(
    "Two t-tests",
    numbers=bakeries,
    hint="One argument of `scipy.stats.ttest_ind` chooses between them.",
)
def two_ts(new, old):
    """`q.new` holds the weights in grams of a few loaves from a new machine, and `q.old` those of
    many from the old one. Hand in two t ratios for new minus old, unrounded: Student's, and then
    Welch's."""
    student = scipy.stats.ttest_ind(new, old).statistic
    welch = scipy.stats.ttest_ind(new, old, equal_var=False).statistic
    return Exact(
        (student, welch),
        mistakes=[
            Mistake("Put Student's first. It is the one that pools.", value=(welch, student)),
            Mistake("That is old minus new. Subtract the other way.", value=(-student, -welch)),
        ],
    )


@SET.part(
    "Which to trust",
    hint="Look at each sample's size and sd. Then simulate, as chapter 20 did.",
)
def trusted():
    """Suppose that both machines make normal weights with the same mean, and with the sds of your
    two samples. Which is true of studies with your two sample sizes? Hand in one letter.

    - (a) Both tests raise about 5% false alarms, since the weights are normal.
    - (b) Student's standard error is too small, so it raises too many false alarms.
    - (c) Student's standard error is too large, so it raises too few.
    - (d) Welch's standard error is too small, so it raises too many.
    """
    return Choice(
        "b",
        mistakes=[
            Mistake("Student's test also supposes equal spreads. Compare the two sds.", value="a"),
            Mistake("That happens when the large group varies more. Which does here?", value="c"),
        ],
    )


SET.written(
    "In your own words",
    """
    A newspaper prints your plain gap from question 1 as "what a heat pump does to your bill".
    Explain to its editor why the adjusted gap is a better answer, and name one way in which it
    could still be wrong. The check cannot mark this, but your teacher may read it.
    """,
)
