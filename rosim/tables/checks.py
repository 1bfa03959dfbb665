"""The checks that every table gets: of summary rows, spellings, gaps and stray quotation marks."""

from pandas import DataFrame, Index, Series

from rosim._base.columns import listed, plural
from rosim.tables.header import folded
from rosim.tables.totals import are_certain, summary_rows


def usable_rows(
    cells: DataFrame,
    numbers: list,
    labels: list,
    drop_missing: bool,
    find_totals: bool,
    exact: bool,
    may_drop: bool = False,
) -> tuple[DataFrame, list]:
    """The rows that pass, and in words those that were left out.

    A summary stops the reading, unless it is certain and we `may_drop` it.
    Labels that are not `exact` must each be spelt in one way.
    """
    used = numbers + labels
    gaps = cells.isna()
    is_empty = gaps.all(axis=1)
    is_summary = is_empty & False
    has_value = ~gaps[numbers or labels].all(axis=1)  # A footnote must not hide a total above it.
    if find_totals and has_value.any():
        below_empty = is_empty.shift(fill_value=False)[has_value]
        table = cells.loc[has_value, ~gaps.all()]
        is_summary |= cells.index.isin(_summaries(table, numbers, below_empty, may_drop))
    is_data = ~is_empty & ~is_summary
    for name in [] if drop_missing else used:
        if len(rows := cells.index[is_data & gaps[name]]):
            raise ValueError(
                f"Column {name!r} has {plural(len(rows), 'missing value')}, in {named(rows)}. "
                "If a cell stands for the rows below it too, fill it down. To leave such rows "
                "out, set drop_missing=True."
            )
    has_gap = is_data & gaps[used].any(axis=1)
    table = cells.loc[is_data & ~has_gap, used]
    if table.empty:
        raise ValueError(f"The table has no rows with values for {listed(used)}.")
    for name in [] if exact else labels:
        _check_spellings(table[name])
    left_out = {"as empty": is_empty, "as a summary": is_summary, "for a gap": has_gap}
    return table, [
        f"{named(cells.index[rows])} {why}" for why, rows in left_out.items() if rows.any()
    ]


def _summaries(table: DataFrame, numbers: list, below_empty: Series, may_drop: bool) -> Index:
    """The rows that are certainly summaries. It stops at those that may be."""
    x = table[numbers[0]] if numbers else below_empty * float("nan")
    rows = summary_rows(table, x, below_empty)
    # Numbers outside the first column do not name a row.
    cells = table.loc[rows, [table.columns[0], *table.select_dtypes(exclude="number")]]
    names = cells.astype("string").bfill(axis=1).iloc[:, 0].fillna("")
    if names.empty or (may_drop and are_certain(names, x, rows)):
        return names.index
    skip = f", or pass skip_rows={names.index[:60].tolist()}" if may_drop else ""
    raise ValueError(
        f"There may be a total, a mean or the like in {named(names.index, 60)} "
        f"({listed(name or 'no name' for name in names)}). Delete every such row{skip}. If every "
        "row is an observation, pass find_totals=False."
    )


def _check_spellings(labels: Series) -> None:
    seen: dict = {}
    for label in labels.unique().tolist():
        first = seen.setdefault(folded(label), label)
        if first != label:
            raise ValueError(
                f"Column {labels.name!r} has both {first!r} and {label!r} (row "
                f"{(labels == label).idxmax()}). Spell them alike or, if they are two groups, "
                "pass exact_labels=True."
            )


def check_quotes(table: DataFrame) -> None:
    """Refuse two stray quotation marks, between which pandas reads whole rows as one cell."""
    for _, column in table.select_dtypes(exclude="number").items():
        text = column.astype(str).str
        separators = text.count(r"[,;\t](?! )")  # Prose puts a space after its commas.
        swallows = (separators / text.count("\n") == table.shape[1] - 1) & (separators > 0)
        for row in table.index[swallows & text.contains(r"\d")]:
            raise ValueError(f"Row {row} swallows others. Remove its stray quotation mark.")


def named(rows: Index | list, most: int = 5) -> str:
    return f"{'rows' if len(rows) > 1 else 'row'} {listed(rows, most)}"
