"""The two probability models of the early chapters, without their loops."""

import numpy as np

from rosim._base import Seed, as_count, as_real, as_rng, as_share, check_size

P_FRATERNAL, P_IDENTICAL, P_GIRL_TWIN = 1 / 125, 1 / 300, 0.495
MAX_BIRTHS = 10**18  # Twice as many girls still fit in a 64-bit integer.


def girls(
    n_births: int = 400,
    *,
    twins: bool = False,
    n_sims: int = 1000,
    p_girl: float = 0.488,
    p_fraternal: float = P_FRATERNAL,
    p_identical: float = P_IDENTICAL,
    p_girl_twin: float = P_GIRL_TWIN,
    rng: Seed = None,
) -> np.ndarray:
    """The number of girls in `n_births` births, simulated `n_sims` times.

    A single baby is a girl with probability `p_girl`. With `twins=True`, a birth gives
    fraternal twins with probability `p_fraternal` and identical twins with probability
    `p_identical`. A twin is a girl with probability `p_girl_twin`.

    >>> girls(400, twins=True, n_sims=1000, rng=1).shape
    (1000,)
    """
    n_births = as_count(n_births, "n_births", maximum=MAX_BIRTHS)
    n_sims = as_count(n_sims, "n_sims")
    p_girl, p_twin = as_share(p_girl, "p_girl"), as_share(p_girl_twin, "p_girl_twin")
    p_fraternal = as_share(p_fraternal, "p_fraternal")
    p_identical = as_share(p_identical, "p_identical")
    if p_fraternal + p_identical > 1:
        raise ValueError("p_fraternal and p_identical are shares of all births: they exceed 1.")
    if not twins and (p_fraternal, p_identical, p_twin) != (P_FRATERNAL, P_IDENTICAL, P_GIRL_TWIN):
        raise ValueError("You set a probability for twins, but there are none: add twins=True.")
    check_size(n_sims)
    rng = as_rng(rng)
    if not twins:
        return rng.binomial(n_births, p_girl, size=n_sims)

    # Each birth gives 2, 1 or 0 girls, so it is enough to count the births of each kind.
    p_single = max(0.0, 1 - p_fraternal - p_identical)
    p_two = p_fraternal * p_twin**2 + p_identical * p_twin
    p_one = p_fraternal * 2 * p_twin * (1 - p_twin) + p_single * p_girl
    kinds = rng.multinomial(n_births, [p_two, p_one, max(0.0, 1 - p_two - p_one)], size=n_sims)
    return 2 * kinds[:, 0] + kinds[:, 1]


def heights(
    n_adults: int = 1,
    *,
    n_sims: int = 1000,
    p_man: float = 0.48,
    mean_man: float = 69.1,
    sd_man: float = 2.9,
    mean_woman: float = 63.7,
    sd_woman: float = 2.7,
    rng: Seed = None,
) -> np.ndarray:
    """Heights in inches: one row for each of `n_sims` groups of `n_adults` adults.

    An adult is a man with probability `p_man`, and each sex's heights are normal.

    >>> heights(10, n_sims=1000, rng=1).shape
    (1000, 10)
    """
    shape = as_count(n_sims, "n_sims"), as_count(n_adults, "n_adults")
    check_size(shape[0] * shape[1])
    mean_man, mean_woman = as_real(mean_man, "mean_man"), as_real(mean_woman, "mean_woman")
    sd_man, sd_woman = as_real(sd_man, "sd_man", 0), as_real(sd_woman, "sd_woman", 0)
    rng = as_rng(rng)
    is_man = rng.random(shape) < as_share(p_man, "p_man")
    height = rng.standard_normal(shape)
    height *= np.where(is_man, sd_man, sd_woman)
    height += np.where(is_man, mean_man, mean_woman)
    return height
