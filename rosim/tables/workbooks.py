"""From a workbook to the cells under its header."""

import io
import re
from pathlib import Path
from zipfile import ZipFile

from pandas import DataFrame
from python_calamine import SheetVisibleEnum, load_workbook

from rosim._base.columns import listed, plural
from rosim.tables.header import TOP, find_header, header_fit

MAX_EMPTY_CELLS = 5_000_000
FILLED_CELL = r'<c r="([A-Z]+)\d+"[^>]*(?<!/)><[^/]'
FORMULA_WITHOUT_RESULT = r'<c r="([A-Z]+)\d+"[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v>0?</v>|</c>)'
FORMULA_WITH_RESULT = r"(?:</f>|<f [^>]*/>)<v>(?!0?<)"
ROWS = (
    r'(?s)(?:\A.*<c r="[A-Z]+(?=\d+"[^>]*(?<!/)><[^/])'  # in .xlsx, the last filled cell's row
    r'|number-rows-repeated=")(\d+)'  # in .ods, each run of rows that are alike
)
LINK = r'<(?=[^>]* Id="(.*?)")[^>]* Target="(?:/xl/)?(.*?)"'
HIDDEN_ROW = r'<row [^>]*hidden="[1t][^>]*(?<!/)>|<table:table-row [^>]*table:visibility="[cf]'


def read_workbook(path: Path, names: list, sheet: str | None) -> tuple[DataFrame, str]:
    """The cells of the one sheet that has these names, and where its header is."""
    try:
        sources = _sheets_as_xml(path)
        for source in sources:
            _check_extent(source)
        book = load_workbook(io.BytesIO(path.read_bytes()))
    except Exception as error:
        raise ValueError(f"{path.name} does not open: {error}. Save it again as .xlsx.") from None
    visible = [tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible]
    tabs = [sheet] if sheet else visible
    if sheet and sheet not in book.sheet_names:
        raise ValueError(f"There is no sheet {sheet!r}. The sheets are {listed(book.sheet_names)}.")
    rows = {tab: book.get_sheet_by_name(tab).to_python(skip_empty_area=False) for tab in tabs}
    fits = {tab: max(header_fit(row, names) for row in [[], *rows[tab][:TOP]]) for tab in tabs}
    full = [tab for tab in tabs if fits[tab][0] == len(names)]
    if len(full) > 1:
        raise ValueError(f"Sheets {listed(full)} all fit. Choose one, as in sheet={full[0]!r}.")
    tab = max(tabs, key=fits.__getitem__)
    at, columns = find_header(rows[tab][:TOP], names)
    source = sources[book.sheet_names.index(tab)] if sources else ""
    _check_formulas(source, columns, names)
    cells = DataFrame(rows[tab][at + 1 :], columns=columns, dtype=object)
    cells.index += at + 2  # as a spreadsheet numbers the rows
    place = f"sheet {tab!r}, header in row {at + 1}"
    if hidden := len(re.findall(HIDDEN_ROW, source)):
        place += f", {plural(hidden, 'hidden row')} included"
    return cells.mask(cells.isin(["", " "])).infer_objects(), place


def _sheets_as_xml(path: Path) -> list:
    """Each sheet's XML, which shows what calamine does not. The binary formats have none."""
    if path.suffix.lower() in (".xls", ".xlsb"):
        return []
    with ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            tables = archive.read("content.xml").decode().split("<table:table ")[1:]
            return [table.rpartition("office:value-type")[0] for table in tables]
        links = archive.read("xl/_rels/workbook.xml.rels").decode()
        parts = dict(re.findall(LINK, links))
        ids = re.findall(r'sheet [^>]*:id="(.*?)"', archive.read("xl/workbook.xml").decode())
        return [archive.read(f"xl/{parts[each]}").decode() for each in ids]


def _check_extent(source: str) -> None:
    """Refuse a value far from the rest, since calamine stores every empty cell up to it."""
    letters = re.findall(FILLED_CELL, source)
    width = max(map(_column_number, set(letters)), default=50)  # A .ods file names no columns.
    height = sum(map(int, re.findall(ROWS, source)))
    if height * width - len(letters) > MAX_EMPTY_CELLS:
        raise ValueError(
            "a sheet has a stray cell far outside its table: press Ctrl+End to find and clear it"
        )


def _check_formulas(source: str, columns: list, names: list) -> None:
    """Refuse formulas that were never calculated. Programs store 0 or nothing for all of them."""
    places = set(map(_column_number, re.findall(FORMULA_WITHOUT_RESULT, source)))
    for name in names:
        if columns.index(name) + 1 in places and not re.search(FORMULA_WITH_RESULT, source):
            raise ValueError(
                f"Column {name!r} has formulas that were never calculated. Open the file in a "
                "spreadsheet, recalculate (in LibreOffice, press Ctrl+Shift+F9) and save it. If "
                "every result really is 0, save it as CSV."
            )


def _column_number(letters: str) -> int:
    """1 for A, and 27 for AA."""
    return 26 * _column_number(letters[:-1]) + ord(letters[-1]) - 64 if letters else 0
