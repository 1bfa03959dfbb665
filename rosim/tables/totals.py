"""Find rows of totals and means by their arithmetic, so that no language is needed.

Take some rows that stand out, and compare each with the run of rows above it, or below it.
They are suspects if ordinary rows would seldom fit as well by luck.
"""

import math
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from rosim.tables.luck import Numbers

FOOT, COLUMNS, LEVELS = 6, 12, 12
"""How far we look: summaries at one end, columns, and degrees of standing out."""
SURE, ANYWHERE, LAST, NAMED, PER_GAP = 1e-5, 1e-6, 2e-3, 0.05, 0.2
"""The luck under which rows at an end are left out, and under which rows are queried."""
CELL_MISS, ROW_MISS = 3, 10
"""The luck is multiplied by these for each cell that fits nothing, and if any whole row does."""
Trial = tuple[float, np.ndarray]
"""The luck of a comparison, and the rows that fitted."""


def summary_rows(table: pd.DataFrame) -> tuple[list, bool]:
    """Rows that seem to summarise others, and whether it is safe just to leave them out."""
    table = table.iloc[:, :COLUMNS]
    if len(table) < 3 or table.select_dtypes("number").empty:
        return [], False
    numbers = Numbers(table)
    n = len(numbers.rows)
    sizes = range(1, min(FOOT, n - 2) + 1)
    feet, heads = [range(n - size, n) for size in sizes], [range(size) for size in sizes]
    for end in feet + heads:
        luck, fit = _compare(numbers, np.array(end), end in heads)
        innermost = fit[-1:] if end in heads else fit[:1]  # It may be a real row near the mean.
        is_sure = luck < SURE and len(fit) == len(end)
        if is_sure and _compare(numbers, innermost, end in heads)[0] < NAMED:
            return numbers.rows.index[fit].tolist(), True
    trials = [*_compare_with_groups(numbers, table), *_compare_loosely(numbers, feet)]
    trials += [_compare(numbers, rows, picked=True) for rows in _best_fitting(numbers)]
    both = [(*head, *foot) for head in heads[:2] for foot in feet[:2] if len(head) < foot.start]
    for choice in dict.fromkeys(map(tuple, chain(feet, heads, both, _standing_out(numbers)))):
        trials += [_compare(numbers, np.array(choice, int), below) for below in (False, True)]
    found = [(luck / _limit(numbers, fit), fit.tolist()) for luck, fit in trials if luck <= 1]
    score, rows = min(found, default=(1, []))
    return numbers.rows.index[rows].tolist() if score < 1 else [], False


def _standing_out(numbers: Numbers) -> Iterator[np.ndarray]:
    """Rows at the edges of groups, or with the most gaps, the most digits or the largest size."""
    for _, column in numbers.rows.items():
        codes = pd.factorize(column)[0]
        edges = np.flatnonzero(np.diff(codes, prepend=-2, append=-2))
        is_group = np.diff(edges) > 1
        first, last = edges[:-1][is_group], edges[1:][is_group] - 1
        for rows in (first - 1, first, last, last + 1):
            yield rows[(rows >= 0) & (rows < len(codes))]
    size = np.nan_to_num(abs(numbers.x[:, 0]))
    for trait in (numbers.gaps.sum(axis=1), -numbers.step[:, 0], size):
        for least in np.unique(trait)[-LEVELS:]:
            yield np.flatnonzero(trait >= least)


def _best_fitting(numbers: Numbers) -> Iterator[np.ndarray]:
    """The row that fits those above it in the most digits, then the next such row, and so on."""
    digits = np.log10(1 + np.nan_to_num(abs(numbers.x)) / numbers.step)
    rows = [-1]
    for _ in range(LEVELS):
        rest = np.arange(rows[-1] + 1, len(digits))
        fitting = (digits[rest] * (numbers.misses(rest, rest[:1], rest) < 0.51)).sum(axis=1)
        if not fitting.any():
            return
        rows.append(rest[fitting.argmax()])
        yield np.array(rows[1:])


def _compare(
    numbers: Numbers, rows: np.ndarray, with_below: bool = False, picked: bool = False
) -> Trial:
    """Compare each row with the nearest run. Rows that were `picked` for fitting prove less."""
    compared = _with_runs(numbers, rows, with_below)
    luck, fit = _in_all(numbers, compared, (2 * numbers.misses(*compared)).clip(1))
    return luck * float(len(numbers.x)) ** (len(fit) * picked), fit


def _compare_loosely(numbers: Numbers, feet: list[range]) -> Iterator[Trial]:
    """Compare the foot of the first column with all else that people write there."""
    for rows in map(np.array, feet):
        if _limit(numbers, rows) >= NAMED:
            body = pd.Series(numbers.x[: rows[0], 0])
            known = body.agg(["sum", "mean", "median", "std", "min", "max", "count"]).to_numpy()
            ways = numbers.ways_among(known)[rows]
            yield _in_all(numbers, _with_runs(numbers, rows), 2 * ways[:, None])


def _compare_with_groups(numbers: Numbers, table: pd.DataFrame) -> Iterator[Trial]:
    """Blocks of rows that are the sums or means of labelled groups, wherever those stand."""
    for name, labels in numbers.rows.select_dtypes(exclude="number").items():
        n_groups = int((labels.value_counts() > 1).sum())
        if n_groups < 2:
            continue
        ways = numbers.ways_among_groups(table, name)
        fit = np.flatnonzero(np.isfinite(ways))
        blocks = np.split(fit, 1 + np.flatnonzero(np.diff(fit) > 1))
        for rows in (blocks[0][:n_groups], max(blocks, key=len), blocks[-1][-n_groups:]):
            is_for_each = len(rows) >= max(2, n_groups - 1)
            from_end = min(rows[0], len(ways) - 1 - rows[-1]) if len(rows) else len(ways)
            if (is_for_each or from_end == 0) and 2 * len(rows) < len(ways):
                compared = _with_runs(numbers, rows, below=2 * rows[0] < len(ways))
                luck, fit = _in_all(numbers, compared, ways[rows, None])
                yield luck * (1 + from_end if is_for_each else 1 / LAST), fit


def _with_runs(numbers: Numbers, rows: np.ndarray, below: bool = False) -> tuple[np.ndarray, ...]:
    """The rows, and where the run of others above or below each starts and stops."""
    edges = np.r_[-1, rows, len(numbers.x)]
    is_run = np.diff(edges) > 1
    if not is_run.any():
        return rows[:0], rows[:0], rows[:0]
    starts, stops = edges[:-1][is_run] + 1, edges[1:][is_run]
    run = starts.searchsorted(rows) - (not below)
    return rows, starts.take(run, mode="clip"), stops.take(run, mode="clip")


def _in_all(numbers: Numbers, compared: tuple[np.ndarray, ...], ways: np.ndarray) -> Trial:
    """The luck of the compared rows together.

    `ways` says how many values would fit as well as each cell does. It is infinite for a misfit.
    """
    rows, columns = compared[0], slice(ways.shape[1])
    values, fits = numbers.x[rows, columns], np.isfinite(ways)
    misses = (~fits & ~np.isnan(values)).sum(axis=1)
    is_fit = fits[:, 0] | (misses < fits.sum(axis=1))
    if 3 * is_fit.sum() < max(len(rows), 1):
        return math.inf, rows[is_fit]
    fits &= is_fit[:, None]
    chances = numbers.luck(*compared)[:, columns][fits] * ways[fits]
    first = np.unique(values[fits], return_index=True)[1]  # A repeated number is no new evidence.
    log_luck = np.log(chances[first].clip(1e-300, 1)).sum()
    log_luck += math.log(CELL_MISS) * misses[is_fit].sum()
    if not is_fit.all():
        log_luck += math.log(ROW_MISS * math.comb(len(rows), is_fit.sum()))
    return math.exp(min(log_luck, 1)), rows[is_fit]


def _limit(numbers: Numbers, rows: np.ndarray) -> float:
    """The more that rows look like summaries, the less their arithmetic has to prove."""
    chosen = np.isin(np.arange(len(numbers.x)), rows)
    own_gaps = np.sum(numbers.gaps[chosen].all(axis=0) & ~numbers.gaps[~chosen].any(axis=0))
    if own_gaps:
        return PER_GAP * own_gaps if chosen[-1] or own_gaps > 1 else NAMED if chosen[0] else LAST
    has_own_digits = set(numbers.step[chosen, 0]).isdisjoint(numbers.step[~chosen, 0])
    if not chosen[-len(rows) :].all():
        is_named_alike = any(
            (labels == labels.iloc[rows[0]]).fillna(False).tolist() == chosen.tolist()
            for _, labels in numbers.rows.select_dtypes(exclude="number").items()
        )
        is_marked = (has_own_digits or is_named_alike) if len(rows) > 1 else chosen[0]
        return LAST if is_marked else ANYWHERE
    for _, labels in numbers.rows.tail(100 + len(rows)).select_dtypes(exclude="number").items():
        # Without their digits, "Flat 1" and "Flat 2" are one name.
        names = [re.sub(r"[\W\d]", "", str(label)) for label in labels.tolist()]
        if set(names[-len(rows) :]).isdisjoint(names[: -len(rows)]):
            return NAMED
    return NAMED if has_own_digits else LAST if len(rows) == 1 else ANYWHERE
