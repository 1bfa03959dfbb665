"""Chapter 9: multilevel data."""

from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from rosim import bootstrap, datasets, stats
from rosim.course.checking import Draws, Exercise, Mistake
from rosim.schemes import Clusters, Rows, Stratified

WAITS = [
    [8, 15, 21, 12],
    [25, 14, 19, 30],
    [11, 22, 17, 26],
    [33, 20, 27, 24],
    [9, 18, 13, 20],
    [29, 16, 23, 28],
]

load = cache(datasets.load)


def heights(scheme: Any, rng: Generator, n: int, sex: str = "female") -> np.ndarray:
    children = load("galton")[load("galton")["sex"] == sex]
    return bootstrap(children, stats.mean("height"), n, scheme=scheme, rng=rng).draws


def means_of_families(rng: Generator, n: int) -> np.ndarray:
    families = load("galton").query("sex == 'female'").groupby("family")["height"].mean()
    return bootstrap(families, np.mean, n, rng=rng).draws


def slopes(scheme: Any, rng: Generator, n: int) -> np.ndarray:
    result = bootstrap(load("schools"), stats.ols("score ~ ses"), n, scheme=scheme, rng=rng)
    return result.draws["ses"].to_numpy()


def waits(scheme: Any, rng: Generator, n: int) -> np.ndarray:
    clinics = pd.DataFrame({"clinic": np.repeat(np.arange(6), 4), "wait": np.ravel(WAITS)})
    return bootstrap(clinics, stats.mean("wait"), n, scheme=scheme, rng=rng).draws


def study_means(rng: Generator, n: int, n_schools: int = 10, size: int = 40) -> np.ndarray:
    return rng.normal(13, 7 * np.sqrt((0.2 + 0.8 / size) / n_schools), n)


EXERCISES: dict[str, Exercise] = {
    "9.1": Draws(
        partial(heights, Clusters("family")),
        n=20_000,
        n_reference=80_000,
        mistakes=[
            Mistake(
                "You resampled daughters one by one. Sisters are alike, so draw whole families.",
                simulate=partial(heights, Rows()),
            ),
            Mistake(
                "You kept the same families. Another study would have others, so draw them whole.",
                simulate=partial(heights, Stratified("family")),
            ),
            Mistake(
                "You averaged the families' means, so one daughter counts as much as five sisters. "
                "Put the drawn families together, and take one mean.",
                simulate=means_of_families,
            ),
            Mistake(
                "These are the sons, as in an earlier edition. Take the daughters, whose sex is "
                "'female'.",
                simulate=partial(heights, Clusters("family"), sex="male"),
            ),
        ],
    ),
    "9.2": Draws(
        partial(slopes, Clusters("school")),
        n=2000,
        mistakes=[
            Mistake(
                "You resampled students. The study picked schools, so draw whole schools.",
                simulate=partial(slopes, Rows()),
            )
        ],
    ),
    "9.3a": Draws(
        partial(waits, Stratified("clinic")),
        n=10_000,
        mistakes=[
            Mistake(
                "You put all the patients in one hat. Resample within each clinic.",
                simulate=partial(waits, Rows()),
            ),
            Mistake(
                "You drew whole clinics, but the town has only these six. Resample within each.",
                simulate=partial(waits, Clusters("clinic")),
            ),
            Mistake(
                "You redrew the clinics too, as in (b). Here, keep all six.",
                simulate=partial(waits, Clusters("clinic", within=True)),
            ),
        ],
    ),
    "9.3b": Draws(
        partial(waits, Clusters("clinic", within=True)),
        n=10_000,
        mistakes=[
            Mistake(
                "You drew whole clinics and stopped. Here, redraw their patients too.",
                simulate=partial(waits, Clusters("clinic")),
            ),
            Mistake(
                "You resampled only patients. Draw clinics first, then patients within each.",
                simulate=partial(waits, Rows()),
            ),
            Mistake(
                "You kept the same six clinics, as in (a). Here, draw the clinics too.",
                simulate=partial(waits, Stratified("clinic")),
            ),
        ],
    ),
    "9.4": Draws(
        study_means,
        n=20_000,
        mistakes=[
            Mistake(
                "These look like 400 independent students. Schoolmates must share their effect.",
                simulate=partial(study_means, n_schools=400, size=1),
            ),
            Mistake(
                "These look like 40 schools of 10. The design has 10 schools of 40.",
                simulate=partial(study_means, n_schools=40, size=10),
            ),
        ],
    ),
}
