"""Answers to the exercises of chapter 2."""

import numpy as np

import rosim

FRATERNAL, IDENTICAL = 1 / 125, 1 / 300
TWINS = FRATERNAL + IDENTICAL


def girls(rng, births, n_sims, fraternal=FRATERNAL, identical=IDENTICAL):
    kinds = rng.multinomial(births, [fraternal, identical, 1 - fraternal - identical], n_sims).T
    twins = rng.binomial(2 * kinds[0], 0.495) + 2 * rng.binomial(kinds[1], 0.495)
    return twins + rng.binomial(kinds[2], 0.488)


def identical_share(rng, fraternal_girls=0.495**2, identical_girls=0.495, fraternal=FRATERNAL):
    chances = [IDENTICAL * identical_girls, fraternal * fraternal_girls]
    same, different, _ = rng.multinomial(5_000_000, [*chances, 1 - sum(chances)])
    return same / (same + different)


def births(rng):
    return rng.choice([360, 440], 10_000)


RIGHT = {
    "2.1": {"binomial": lambda rng: 400 + rng.binomial(400, TWINS, 5000)},
    "2.2": {
        "counts the kinds": lambda rng: girls(rng, 100, 50_000, 0.3, 0.05).std(),
        "rosim's model": lambda rng: rosim.models.girls(
            100, twins=True, p_fraternal=0.3, p_identical=0.05, n_sims=50_000, rng=rng
        ).std(),
    },
    "2.3": {"counts the kinds": identical_share},
    "2.4": {
        "births first": lambda rng: girls(rng, births(rng), 10_000),
        "half of each": lambda rng: np.append(girls(rng, 360, 5000), girls(rng, 440, 5000)),
    },
}
WRONG = {
    "2.1": {
        "only fraternal twins": lambda rng: 400 + rng.binomial(400, FRATERNAL, 5000),
        "twins add two": lambda rng: 400 + 2 * rng.binomial(400, TWINS, 5000),
        "counts girls": lambda rng: girls(rng, 400, 5000),
        "doubles the girls": lambda rng: 2 * girls(rng, 400, 5000),
        "one kind for the year": lambda rng: 400 + 400 * (rng.random(5000) < TWINS),
    },
    "2.2": {
        "swaps the rates": lambda rng: girls(rng, 100, 50_000, 0.05, 0.3).std(),
        "all twins fraternal": lambda rng: girls(rng, 100, 50_000, 0.35, 0).std(),
        "keeps 400 births": lambda rng: girls(rng, 400, 50_000, 0.3, 0.05).std(),
        "the variance": lambda rng: girls(rng, 100, 50_000, 0.3, 0.05).var(),
        "keeps the old rates": lambda rng: girls(rng, 100, 50_000).std(),
    },
    "2.3": {
        "all twins": lambda rng: identical_share(rng, 1, 1),
        "the fraternal share": lambda rng: 1 - identical_share(rng),
        "at least one girl": lambda rng: identical_share(rng, 1 - 0.505**2),
        "fraternal twins share a sex": lambda rng: identical_share(rng, 0.495),
        "two girls given identical": lambda rng: rng.binomial(16_667, 0.495) / 16_667,
    },
    "2.4": {
        "no twins": lambda rng: rng.binomial(births(rng), 0.488),
        "one size for all years": lambda rng: girls(rng, rng.choice([360, 440]), 10_000),
        "any size in between": lambda rng: girls(rng, rng.integers(360, 441, 10_000), 10_000),
        "averages two years": lambda rng: (girls(rng, 360, 10_000) + girls(rng, 440, 10_000)) / 2,
        "keeps the clinic's rates": lambda rng: girls(rng, births(rng), 10_000, 0.3, 0.05),
    },
}
NAMED = {
    "2.1": {
        "only fraternal twins": "The identical twins are missing",
        "counts girls": "These count only the girls",
        "one kind for the year": "One draw decided the kind of all",
    },
    "2.2": {
        "the variance": "That is the variance",
        "keeps the old rates": "That fits the chapter's twin rates",
    },
    "2.3": {
        "all twins": "That is the share among all twins",
        "the fraternal share": "That is the share that are fraternal",
        "fraternal twins share a sex": "That is the share among all twins",
        "two girls given identical": "That is the share of identical twins",
    },
    "2.4": {
        "one size for all years": "Every year here is",
        "no twins": "These years have no twins. Hand",
    },
}
