"""What each scheme draws, as the totals of a statistic's terms."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rosim._base.inputs import Rng
from rosim.resampling.jackknife import Jackknife
from rosim.resampling.shortcuts.fits import reach
from rosim.resampling.shortcuts.sums import Sums
from rosim.resampling.shortcuts.threads import Threaded, sliced
from rosim.resampling.shortcuts.urn import COST_OF_A_COUNT, Urn, split
from rosim.rows import is_constant
from rosim.schemes import Blocks, Clusters, Rows, Stratified

MOST_NUMBERS = 12_000_000  # about 100 MB


def shortcut(sums: Sums, scheme: Any, units: Any) -> tuple[Threaded, Any, Any] | None:
    """The draws by totals and, where they come cheaply too, the jackknife and the t values."""
    kind = type(scheme)
    is_one_urn = kind is Rows or (kind is Clusters and not scheme.within)
    n_kept = units.n if is_one_urn else 2 * units.n_rows if kind is Blocks else units.n_rows
    if sums.n_terms * n_kept > MOST_NUMBERS:
        return None
    if is_one_urn:
        terms = [np.bincount(units.of_row, t) if units.groups else t for t in sums.terms()]
        urn = Urn(terms)
        jackknife = None if urn.repeats is None else partial(_jackknife_of_kinds, sums, urn)
        t_values = sliced(partial(_t_values, sums, terms), units.n * sums.n_terms)
        return _from_urns([urn], is_random=False).then(sums.of_totals), jackknife, t_values
    draws = None
    if kind is Blocks:
        draws = _from_blocks(list(sums.terms()), scheme, units)
    elif kind in (Stratified, Clusters):
        groups = units.strata or units.groups
        if 8 * len(groups) <= units.n_rows and len(groups) <= 20_000:  # Each urn has its cost.
            urns = [Urn(each) for each in zip(*map(groups.split, sums.terms()), strict=True)]
            draws = _from_urns(urns, is_random=kind is Clusters)
    return (draws.then(sums.of_totals), None, None) if draws else None


def _from_urns(urns: list[Urn], is_random: bool) -> Threaded:
    """Draw from each urn as many units as it has: once, or as often as the urn itself is drawn."""

    def draw(rng: Rng, k: int) -> Any:
        n = len(urns)
        times = split(rng, k, n, [1] * n) if is_random else [np.ones(k, dtype=int)] * n
        return sum(urn.totals(rng, t * urn.size) for urn, t in zip(urns, times, strict=True))

    work = sum(u.size if u.repeats is None else COST_OF_A_COUNT * len(u.repeats) for u in urns)
    # A large batch repays each piece's table, but must fit in memory and end within a second or so.
    size = min(640_000 // max(urn.width() for urn in urns), 10**9 // work)
    return Threaded(draw, max(1, size), work)


def _from_blocks(terms: list[np.ndarray], scheme: Blocks, units: Any) -> Threaded | None:
    if any(reach(term) > 1e10 for term in terms):
        return None  # A wild value would swamp every running total after it.
    adders = [_block_adder(term, scheme, units) for term in terms]

    def draw(rng: Rng, k: int) -> np.ndarray:
        blocks = scheme.blocks(units, rng, k)
        return np.array([add(*blocks) for add in adders])

    return sliced(draw, units.n)


def _block_adder(term: np.ndarray, scheme: Blocks, units: Any) -> Callable[..., np.ndarray]:
    """A function from the blocks' starts and lengths to the term's total in each resample."""
    n = units.n_rows
    if is_constant(term):
        return lambda starts, _: np.full(len(starts), n * term[0])
    # Over the series laid out twice, any block's total is the difference of two running totals.
    running = np.concatenate([[0], term, term]).cumsum()
    if scheme.kind == "stationary":
        return lambda starts, lengths: (running[starts + lengths] - running[starts]).sum(axis=1)
    whole, cut = (running[size : size + n] - running[:n] for size in units.groups.sizes[[0, -1]])
    cut -= whole
    return lambda starts, _: whole.take(starts, mode="wrap").sum(axis=1) + cut[starts[:, -1]]


def _jackknife_of_kinds(sums: Sums, urn: Any) -> Jackknife:
    kinds = urn.kinds()
    with np.errstate(all="ignore"):
        values = sums.of_totals((kinds @ urn.repeats)[:, None] - kinds)
    return Jackknife(values, np.zeros(len(urn.repeats), dtype=int), urn.repeats.astype(float))


def _t_values(sums: Sums, terms: list[np.ndarray], rng: Rng, k: int) -> np.ndarray:
    """Each resample's distance from the estimate, in the se of that resample's own jackknife."""
    n, table = len(terms[0]), np.array(terms)
    drawn = table.take(rng.integers(n, size=(k, n)), axis=1, mode="wrap")
    totals = drawn.sum(axis=2)
    left_out = sums.of_totals((totals[:, :, None] - drawn).reshape(len(table), -1))
    left_out = left_out.reshape(-1, k, n)
    se = np.sqrt((n - 1) * (left_out - left_out[:, :, :1]).var(axis=2))
    return (sums.of_totals(totals) - sums.statistic.estimate[:, None]) / se
