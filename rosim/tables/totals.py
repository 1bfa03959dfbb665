"""Find rows of totals, means and the like as a person does: by name, place and arithmetic.

Here `x` is a column of numbers, and a set of rows is a Series of True and False.
"""

from itertools import filterfalse

from pandas import DataFrame, Series

from rosim.tables.words import TOTAL, is_ordinary, is_plain, statistics_of, summary_names

FOOT = 3  # So many rows are the foot. An empty row higher up parts two groups.


def summary_rows(table: DataFrame, x: Series, below_empty: Series) -> Series:
    """The rows that may summarise others, by their names or by their numbers `x`."""
    first = table.iloc[:, 0]
    columns = [table[name] for name in table.select_dtypes(exclude="number")]
    groups = list(filter(_holds_groups, columns[:3]))  # A table's groups stand at its left.
    is_edge = below_empty | x.index.isin(x.index[[0, -1]])
    is_foot = x.index.isin(x.index[-FOOT:])
    nameless = first.isna()
    found = _at_an_end(nameless, is_edge)
    if found.any():  # If the first is a sum or a mean, the rest may be anything.
        found = nameless & _fits(x, nameless, TOTAL, groups)[nameless.idxmax()]
    found |= _by_name(_row_names(first, columns), x, is_edge, groups)
    rounding = _rounding(x)
    is_apart = (rounding < rounding[~is_edge].min()) | (below_empty & is_foot)
    found |= _fits(x, is_apart & ~found, "mean", [])
    found |= x.index.isin(_sums(x[~found], groups))
    return found | (found & is_foot).cummax()  # What follows a summary there may be another.


def are_certain(names: Series, x: Series, rows: Series) -> bool:
    """Whether the rows close the table, or one opens it, and each is just what its name says."""
    for row, name in names.items():
        statistics = statistics_of(name) if name else TOTAL
        if row == names.index[0] and is_ordinary(name):  # It may be a real Max, or at the mean.
            statistics = "" if name else "sum"
        if not (is_plain(name) and _fits(x, rows, statistics, [])[row]):
            return False
    return rows.is_monotonic_increasing or not any(rows[1:])


def _holds_groups(column: Series) -> bool:
    top = column.head(100_000)  # So many rows tell, and a million would take long.
    return 2 * top.nunique() <= top.count()


def _row_names(first: Series, columns: list) -> Series:
    """Each row's first cell. A plain word such as Total outranks a number or a group's label."""
    names = Series(first if first.dtype.kind == "O" else None, first.index, object)
    is_outranked = _holds_groups(names)
    for column in columns:
        plain = filter(is_plain, summary_names(column) if is_outranked else [])
        names = names.mask(column.isin(plain) | (first.isna() & names.isna()), column)
    return names


def _by_name(names: Series, x: Series, is_edge: Series, groups: list) -> Series:
    """The rows that are called summaries, where their place or their number bears that out."""
    known = summary_names(names)
    is_known = names.isin(known)
    if not known:
        return is_known
    sure = names.isin(filterfalse(is_ordinary, known))
    at_end = _at_an_end(is_known, is_edge)
    reaches_end = names.isin(names[at_end])
    called = sure | reaches_end
    statistics = names[called].map(statistics_of)
    fits = called & False
    for each in set(statistics) - {"sem"}:  # Any 0 or 1 would pass for a standard error.
        alike = called & (statistics == each)
        for rows in [called, alike, is_edge]:  # Some of these may be pupils called Max.
            fits |= alike & _fits(x, rows, each, groups)
    found = sure & (at_end | fits)
    found |= at_end & fits
    if _holds_groups(names):  # Average may be one of them, beside Good and Poor.
        found &= ~names.duplicated(keep=False) | (sure & (statistics == TOTAL))
    else:
        found |= sure & names.isin(filter(is_plain, known))
    found |= reaches_end & ~names.isin(names[~fits])  # Every row of this name fits.
    return found.groupby(_runs(is_known)).cummax()  # as SD follows Mean


def _at_an_end(rows: Series, is_edge: Series) -> Series:
    """Those of the rows whose unbroken run opens or closes the table, or follows an empty row."""
    runs = _runs(rows)
    return rows & runs.isin(runs[is_edge])


def _runs(rows: Series) -> Series:
    """Each row's unbroken run, among these rows or between them, as a rising number."""
    return (rows != rows.shift()).cumsum()


def _fits(x: Series, rows: Series, statistics: str, groups: list) -> Series:
    """Those rows that hold a statistic of the others: of all, the run beside, or their group."""
    if not rows.any():
        return rows
    fits = False
    runs = _runs(rows)
    rounding = _rounding(x)
    for group in [0 * runs, runs // 2, (runs + 1) // 2, *groups]:
        others = x.mask(rows).groupby(group, observed=True)
        for statistic in statistics.split():
            is_near = abs(x - others.transform(statistic)) < rounding
            fits |= is_near & (others.transform("count") > 1)
    return rows & fits


def _sums(x: Series, groups: list) -> list:
    """The first or last row of the table, or of each group, if most add up three or more others."""
    for group in [x == 0, *groups]:
        by_group = x[x != 0].groupby(group, observed=True)
        for end, value in [(0, by_group.first()), (-1, by_group.last())]:
            is_sum = abs(2 * value - by_group.sum()) < _rounding(value)
            is_sum &= by_group.count() > 3
            if is_sum.mean() > 0.5:
                return list(by_group.nth(end).index)
    return []


def _rounding(x: Series) -> Series:
    """How far rounding may have moved each number: just over half its last digit."""
    decimals = sum(x.round(places) != x for places in range(8))
    return 0.51 * 0.1**decimals
