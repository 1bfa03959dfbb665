"""Find rows of totals and means by their arithmetic, so that no language is needed.

Take some rows that stand out, and compare each with the run of rows above it, or below it.
They are suspects if ordinary rows would seldom fit as well by luck.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from rosim.tables.luck import Numbers

FOOT, COLUMNS, GROUPS = 6, 12, 12
"""How far we look: summaries at one end, columns, and subtotals."""
SURE, ANYWHERE, LAST, NAMED, PER_GAP = 1e-5, 1e-6, 2e-3, 0.05, 0.2
"""The luck under which rows at an end are left out, and under which rows are queried."""
CELL_MISS, ROW_MISS = 3, 30
"""The luck is multiplied by these for each cell, and each whole row, that fits nothing."""
Trial = tuple[float, list[int]]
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
    for rows in feet + heads:
        luck, fit = _compare(numbers, rows, with_below=rows in heads)
        if luck < SURE and len(fit) == len(rows):
            return numbers.rows.index[fit].tolist(), True
    trials = [_compare_loosely(numbers, rows) for rows in feet if _limit(numbers, rows) >= NAMED]
    trials += [_compare(numbers, rows, picked=True) for rows in _best_fitting(numbers)]
    for choice in dict.fromkeys(map(tuple, [*feet, *heads, *_standing_out(numbers)])):
        trials += [_compare(numbers, choice), _compare(numbers, choice, with_below=True)]
    scores = [(luck / _limit(numbers, fit), fit) for luck, fit in trials if fit and luck <= 1]
    score, fit = min(scores, default=(1, []))
    return numbers.rows.index[fit].tolist() if score < 1 else [], False


def _standing_out(numbers: Numbers) -> Iterator[np.ndarray]:
    """Rows at the edges of groups, or with the most gaps, the most digits or the largest size."""
    for _, column in numbers.rows.items():
        codes = pd.factorize(column)[0]
        edges = np.flatnonzero(np.diff(codes, prepend=-2, append=-2))
        is_group = np.diff(edges) > 1
        first, last = edges[:-1][is_group], edges[1:][is_group] - 1
        for rows in (first - 1, first, last, last + 1):
            yield rows[(rows >= 0) & (rows < len(codes))][:GROUPS]
    size = np.nan_to_num(abs(numbers.x[:, 0]))
    for trait in (numbers.gaps.sum(axis=1), -numbers.step[:, 0], size):
        for least in np.unique(trait)[-GROUPS:]:
            yield np.flatnonzero(trait >= least)[:GROUPS]


def _best_fitting(numbers: Numbers) -> Iterator[list[int]]:
    """The row that fits those above it in the most digits, then the next such row, and so on."""
    digits = np.log10(1 + np.nan_to_num(abs(numbers.x)) / numbers.step)
    rows: list[int] = []
    start = 0
    for _ in range(GROUPS):
        rest = np.arange(start, len(digits))
        fitting = (digits[rest] * numbers.fits(rest, start, rest)).sum(axis=1)
        if not fitting.any():
            return
        rows = [*rows, rest[fitting.argmax()]]
        start = rows[-1] + 1
        yield rows


def _compare(
    numbers: Numbers, rows: Sequence[int], with_below: bool = False, picked: bool = False
) -> Trial:
    """Compare each row with the nearest run. Rows that were `picked` for fitting prove less."""
    edges = [-1, *rows, len(numbers.x)]
    runs = [(before + 1, after) for before, after in pairwise(edges) if after > before + 1]
    luck, fit, seen = 1.0, [], set()
    for row in rows:
        on_side = [run for run in runs if (run[0] > row) == with_below]
        if not on_side or luck > ROW_MISS**2:
            continue
        start, stop = on_side[0] if with_below else on_side[-1]
        values, fits = numbers.x[row], numbers.fits(row, start, stop)
        misses = np.count_nonzero(~fits & ~np.isnan(values))
        if not fits[0] and misses >= fits.sum():
            luck *= ROW_MISS
            continue
        fit.append(row)
        luck *= CELL_MISS**misses * (len(numbers.x) - start if picked else 1)
        for column in np.flatnonzero(fits).tolist():
            if values[column] not in seen:  # A number that comes again is no new evidence.
                luck *= numbers.luck(row, column, start, stop)
            seen.add(values[column])
    return luck, fit


def _compare_loosely(numbers: Numbers, foot: range) -> Trial:
    """Compare the foot of the first column with all else that people write there."""
    body = pd.Series(numbers.x[: foot.start, 0])
    known = [*body.agg(["sum", "mean", "median", "std", "min", "max", "count"])]
    for _, labels in numbers.rows.head(foot.start).select_dtypes(exclude="number").items():
        if labels.nunique() <= FOOT:
            groups = body.groupby(labels.to_numpy())
            known += [*groups.sum(), *groups.mean()]
    luck, fit = 1.0, []
    for row in foot:
        if np.any(abs(known - numbers.x[row, 0]) < 0.51 * numbers.step[row, 0]):
            fit.append(row)
            if numbers.x[row, 0] not in numbers.x[foot.start : row, 0]:
                luck *= min(1, len(known) * numbers.luck(row, 0, 0, foot.start))
        else:
            luck *= ROW_MISS
    return luck, fit


def _limit(numbers: Numbers, rows: Sequence[int]) -> float:
    """The more that rows look like summaries, the less their arithmetic has to prove."""
    chosen = np.isin(np.arange(len(numbers.x)), rows)
    is_foot = chosen[-len(rows) :].all()
    own_gaps = np.sum(numbers.gaps[chosen].all(axis=0) & ~numbers.gaps[~chosen].any(axis=0))
    if own_gaps:
        return PER_GAP * own_gaps if chosen[-1] or own_gaps > 1 else LAST
    if not is_foot:
        return ANYWHERE
    if set(numbers.step[chosen, 0]).isdisjoint(numbers.step[~chosen, 0]):
        return NAMED
    for _, labels in numbers.rows.tail(100).select_dtypes(exclude="number").items():
        # Without their digits, "Flat 1" and "Flat 2" are one name.
        names = [re.sub(r"[\W\d]", "", str(label)) for label in labels.tolist()]
        if set(names[-len(rows) :]).isdisjoint(names[: -len(rows)]):
            return NAMED
    return LAST if len(rows) == 1 else ANYWHERE
