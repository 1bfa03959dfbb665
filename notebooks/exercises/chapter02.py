"""Chapter 2: twins."""

import numpy as np
from numpy.random import Generator

from rosim.course.checking import Draws, Estimate, Exercise, Mistake
from rosim.models import girls

P_FRATERNAL, P_IDENTICAL, P_GIRL_TWIN = 1 / 125, 1 / 300, 0.495
P_TWINS = P_FRATERNAL + P_IDENTICAL
# Among births of two girls. The second fraternal twin must be a girl too.
SHARE_IDENTICAL = P_IDENTICAL / (P_IDENTICAL + P_FRATERNAL * P_GIRL_TWIN)


def babies(rng: Generator, n: int, p_twins: float = P_TWINS) -> np.ndarray:
    return 400 + rng.binomial(400, p_twins, n)


def clinic(rng: Generator, n: int) -> np.ndarray:
    return girls(100, twins=True, n_sims=n, p_fraternal=0.3, p_identical=0.05, rng=rng)


def clinic_with_one_kind(rng: Generator, n: int) -> np.ndarray:
    fraternal, identical = rng.binomial(200, P_GIRL_TWIN, n), 2 * rng.binomial(100, P_GIRL_TWIN, n)
    kind = rng.random(n)
    return np.select(
        [kind < 0.3, kind < 0.35], [fraternal, identical], girls(100, n_sims=n, rng=rng)
    )


def uneven_years(rng: Generator, n: int, p_busy: float = 0.5) -> np.ndarray:
    quiet, busy = (girls(births, twins=True, n_sims=n, rng=rng) for births in (360, 440))
    return np.where(rng.random(n) < p_busy, busy, quiet)


EXERCISES: dict[str, Exercise] = {
    "2.1": Draws(
        babies,
        n=5000,
        mistakes=[
            Mistake(
                "One draw decided the kind of all 400 births. Give each birth its own.",
                simulate=lambda rng, n: 400 + 400 * rng.binomial(1, P_TWINS, n),
            ),
            Mistake(
                "The identical twins are missing. Both kinds bring a second baby.",
                simulate=lambda rng, n: babies(rng, n, P_FRATERNAL),
            ),
            Mistake(
                "These count only the girls. Count all the babies.",
                simulate=lambda rng, n: girls(twins=True, n_sims=n, rng=rng),
            ),
        ],
    ),
    "2.2": Estimate(
        clinic,
        n=50_000,
        n_reference=250_000,
        statistic=np.std,
        mistakes=[
            Mistake("That is the variance. The sd is its square root.", statistic=np.var),
            Mistake(
                "That fits the chapter's twin rates. Use the clinic's, 0.3 and 0.05.",
                simulate=lambda rng, n: girls(100, twins=True, n_sims=n, rng=rng),
            ),
            Mistake(
                "One draw decided the kind of all 100 births. Give each birth its own.",
                simulate=clinic_with_one_kind,
            ),
        ],
    ),
    # Five million births hold about 18,000 pairs of girls. Each draw here is one such pair.
    "2.3": Estimate(
        lambda rng, n: rng.random(n) < SHARE_IDENTICAL,
        n=17_000,
        mistakes=[
            Mistake(
                "That is the share among all twins. Keep only the births with two girls, and "
                "let each fraternal twin have a sex of their own.",
                simulate=lambda rng, n: rng.random(n) < P_IDENTICAL / P_TWINS,
            ),
            Mistake(
                "That is the share that are fraternal.",
                simulate=lambda rng, n: rng.random(n) > SHARE_IDENTICAL,
            ),
            Mistake(
                "All of your twins count as identical. Leave the fraternal ones out of "
                "is_identical.",
                simulate=lambda rng, n: np.ones(n),
            ),
            Mistake(
                "That is the share of identical twins who are girls. Turn the question round.",
                simulate=lambda rng, n: rng.random(n) < P_GIRL_TWIN,
            ),
        ],
    ),
    "2.4": Draws(
        uneven_years,
        n=10_000,
        mistakes=[
            Mistake(
                "Every year here has about 400 births. Draw quiet or busy once for each year.",
                simulate=lambda rng, n: girls(400, twins=True, n_sims=n, rng=rng),
            ),
            Mistake(
                "Every year here is quiet. Draw quiet or busy afresh for each year.",
                simulate=lambda rng, n: uneven_years(rng, n, p_busy=0),
            ),
            Mistake(
                "Every year here is busy. Draw quiet or busy afresh for each year.",
                simulate=lambda rng, n: uneven_years(rng, n, p_busy=1),
            ),
            Mistake(
                "These years have no twins. Hand in the draws with twins at the chapter's rates.",
                simulate=lambda rng, n: rng.binomial(rng.choice([360, 440], n), 0.488),
            ),
        ],
    ),
}
