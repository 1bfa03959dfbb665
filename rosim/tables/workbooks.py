"""From a workbook to the cells under its header."""

from pathlib import Path

import pandas as pd

from rosim._base.columns import listed
from rosim.tables.header import TOP, find_header, folded, header_fit


def read_workbook(path: Path, names: list[str], sheet: str | None) -> tuple[pd.DataFrame, str]:
    """The cells of the one sheet that has these names, and where its header is."""
    try:
        book = pd.read_excel(
            path, None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except Exception as error:
        raise ValueError(f"{path.name} does not open ({error}). Save it again as .xlsx.") from None
    tabs = [tab for tab in book if sheet is None or folded(tab) == folded(sheet)]
    if not tabs:
        raise ValueError(f"There is no sheet {sheet!r}. The sheets are {listed(book)}.")
    tops = {tab: book[tab].head(TOP).map(str).to_numpy().tolist() or [[]] for tab in tabs}
    fits = {tab: max(header_fit(row, names) for row in tops[tab]) for tab in tabs}
    full = [tab for tab in tabs if fits[tab][0] == len(names)]
    if len(full) > 1:
        raise ValueError(f"Sheets {listed(full)} all fit. Choose one, as in sheet={full[0]!r}.")
    tab = max(tabs, key=lambda tab: fits[tab])
    at, columns = find_header(tops[tab], names)
    cells = book[tab].iloc[at + 1 :].set_axis(columns, axis=1)
    cells.index += 1  # Spreadsheets count rows from 1.
    return cells.mask(cells == "").infer_objects(), f"sheet {tab!r}, header in row {at + 1}"
