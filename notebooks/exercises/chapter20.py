"""Chapter 20: the textbook's formulas."""

from functools import partial
from itertools import combinations

import numpy as np
import scipy.stats
from numpy.random import Generator

from rosim.course.checking import Estimate, Exact, Exercise, Mistake

WAITS = np.array([3, 5, 6, 8, 12, 41, 9, 11, 14, 15, 17, 20, 23])  # the new desk's six first
RANKS = scipy.stats.rankdata(WAITS)
SLEEP_T = 1 / np.sqrt(1.8**2 / 9 + 0.8**2 / 40)
REACH = scipy.stats.t(7).ppf(0.975)


def around_12(half_width: float) -> tuple[float, float]:
    return 12 - half_width, 12 + half_width


def false_alarms(
    rng: Generator, n: int, sds: tuple[float, float] = (1, 2), pooled: bool = True
) -> np.ndarray:
    few, many = rng.normal(0, sds[0], (n, 10)), rng.normal(0, sds[1], (n, 20))
    return scipy.stats.ttest_ind(few, many, axis=1, equal_var=pooled).pvalue <= 0.05


def exact_p(values: np.ndarray, sides: int = 2) -> float:
    totals = np.array([sum(dealt) for dealt in combinations(values.tolist(), 6)])
    return sides * np.mean(totals <= values[:6].sum())


EXERCISES: dict[str, Exercise] = {
    "20.1": Exact(
        SLEEP_T,
        mistakes=[
            Mistake(
                "That is Student's t ratio, which pools the spreads. Let each group keep its own.",
                value=scipy.stats.ttest_ind_from_stats(7.9, 1.8, 9, 6.9, 0.8, 40).statistic,
            ),
            Mistake(
                "That uses the sds where the variances belong. Square each sd first.",
                value=1 / np.sqrt(1.8 / 9 + 0.8 / 40),
            ),
            Mistake(
                "That adds the two standard errors. Add their squares, and take the root.",
                value=1 / (1.8 / np.sqrt(9) + 0.8 / np.sqrt(40)),
            ),
            Mistake("That is placebo minus drug. Subtract the other way.", value=-SLEEP_T),
        ],
    ),
    "20.2": Exact(
        around_12(6 * REACH),
        within=0.04,
        mistakes=[
            Mistake(
                "That goes about 2 standard errors each way, as for a large sample. With 7 degrees "
                "of freedom the t curve reaches further.",
                value=around_12(6 * 1.98),
                within=0.13,
            ),
            Mistake(
                "That uses 8 degrees of freedom. Eight runners and one mean leave 7.",
                value=around_12(6 * scipy.stats.t(8).ppf(0.975)),
            ),
            Mistake(
                "That is a 90% interval. Leave 2.5% in each tail, with ppf(0.975).",
                value=around_12(6 * scipy.stats.t(7).ppf(0.95)),
            ),
            Mistake(
                "12 / 2 is already the standard error. Do not divide it by the root of n.",
                value=around_12(6 * REACH / np.sqrt(8)),
            ),
        ],
    ),
    "20.3": Estimate(
        false_alarms,
        n=20_000,
        mistakes=[
            Mistake(
                "That is the rate for Welch's test, or for equal spreads. Use sds of 1 and 2, and "
                "leave out equal_var=False.",
                simulate=partial(false_alarms, pooled=False),
            ),
            Mistake(
                "There the small group varies more. Give the sd of 2 to the group of 20.",
                simulate=partial(false_alarms, sds=(2, 1)),
            ),
        ],
    ),
    "20.4": Exact(
        partial(exact_p, RANKS),
        mistakes=[
            Mistake("That is one side only. Double it.", value=partial(exact_p, RANKS, sides=1)),
            Mistake(
                "That shuffles the waits themselves. Replace them by their ranks first.",
                value=partial(exact_p, WAITS),
            ),
        ],
    ),
}
