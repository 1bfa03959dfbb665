"""From a file to the cells under its header. Rows are numbered as a spreadsheet shows them."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import charset_normalizer
import pandas as pd

from rosim.columns import listed, no_such_column
from rosim.tables.numerals import AMBIGUOUS, GAPS, decimal_mark

TOP = 50  # rows that are searched for the header
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""Left to choose freely, the library reads a short file's España as Espańa, and garbles €."""
LINE = re.compile(r'(?:(?<![^\t;,|\r\n"])"[^"]*"|[^\r\n])*+(?:\r\n?|\n|$)')
"""A row's text, which goes on past a line break in quotes."""
WORD = re.compile(r"(?i)(?!true|false|inf|na|null)[^\W\d]{2}").match
PLAIN = re.compile(r"\s*[-+]?[\d.]+\s*").fullmatch


def folded(name: object) -> str:
    """A name without its capitals, underscores, spare spaces or last full stop."""
    letters = unicodedata.normalize("NFKC", str(name)).casefold().replace("_", " ")
    return " ".join(letters.split()).rstrip(".")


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
    fits = {tab: max(_fit(row, names) for row in top) for tab, top in tops.items()}
    if len(full := [tab for tab in tabs if fits[tab][0] == len(names)]) > 1:
        raise ValueError(f"Sheets {listed(full)} all fit. Choose one, as in sheet={full[0]!r}.")
    tab = max(tabs, key=lambda tab: fits[tab])
    at, columns = _find_header(tops[tab], names)
    cells = book[tab].rename(index=lambda row: row + 1).set_axis(columns, axis=1).iloc[at + 1 :]
    return cells.mask(cells == "").infer_objects(), f"sheet {tab!r}, header in row {at + 1}"


def decode(path: Path) -> charset_normalizer.CharsetMatch | None:
    """A file's text and its encoding. What can be UTF-8 nearly always is."""
    readings = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=100)
    return max(readings, key=lambda reading: reading.encoding == "utf_8", default=None)


def read_text(
    path: Path, numbers: list[str], labels: list[str], decimal: str | None
) -> tuple[pd.DataFrame, str, str | None]:
    """The cells of a text file, where its header is, and its decimal mark if the top shows it."""
    decoded = decode(path)
    if decoded is None or path.suffix.lower() in (".sav", ".dta", ".rds", ".numbers", ".zip"):
        raise ValueError(f"{path.name} is not a table that rosim reads. Save it as CSV UTF-8.")
    text = str(decoded)
    lines = [line[0] for line in islice(LINE.finditer(text), 10 * TOP)]
    top = [next(_rows(line, _separator(line)), []) for line in lines[:TOP]]
    at, columns = _find_header(top, numbers + labels)
    sep, width, text = _separator(lines[at]), len(columns), text[len("".join(lines[:at])) :]
    places = [columns.index(name) for name in numbers]
    first = [*_rows("".join(lines[at + 1 :]), sep)]
    shown = "\n".join(row[i] for row in first for i in places if i < len(row))
    decimal = decimal or decimal_mark(shown, commas_separate=sep == ",")
    # pandas reads plain numbers fastest, but would take 1.200 for 1.2 and leave no sign.
    as_typed = labels + (numbers if decimal is None and AMBIGUOUS.search(text) else [])
    kinds: dict = {columns.index(name): str for name in as_typed}
    # Categories are read faster than text, but become numbers unless one of them is a word.
    kinds |= {i: "category" for i in kinds for row in first if i < len(row) and WORD(row[i])}
    is_simple = at == 0 and decoded.encoding in ("ascii", "utf_8")  # Then pandas uses threads.
    try:
        with warnings.catch_warnings(action="ignore"):  # They are of mixed types and row lengths.
            cells = pd.read_csv(
                path if is_simple else io.BytesIO(text.encode()),
                sep=sep,
                header=0,
                names=range(width),
                index_col=False,
                dtype=kinds,
                decimal=decimal or ".",
                keep_default_na=False,
                na_values={i: GAPS if i in places else [""] for i in range(width)},
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except pd.errors.ParserError as error:
        _check_lengths(text, sep, width, at + 1)
        raise ValueError(f"Remove the stray quotation mark or separator. {error}") from None
    cells = cells.set_axis(columns, axis=1).set_axis(cells.index + at + 2)
    if '"' in text and text.count("\n") - text.endswith("\n") != len(cells):
        check_quotes(cells)
    separators = "".join(text.split('"')[::2]).count(sep)
    if separators != (width - 1) * (len(cells) + 1) or {*map(len, first)} - {0, width}:
        _check_lengths(text, sep, width, at + 1)
    return cells, f"header in row {at + 1}", decimal


def _separator(line: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\t", ";", ",", "|"]  # Names hold commas more often than tabs.
    with suppress(csv.Error):
        return sniffer.sniff(line[:1000].rstrip("\r\n"), delimiters="\t;,|").delimiter
    return "\t"  # One column has no separator, and its commas belong to its numbers.


def _rows(text: str, sep: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(io.StringIO(text, newline=""), delimiter=sep, skipinitialspace=True)
    except csv.Error:
        raise ValueError("A cell runs on for pages. Remove the stray quotation mark.") from None


def _fit(row: list[str], names: list[str]) -> tuple[int, int]:
    """How many of the names a row has, and how many words: a title may repeat a name."""
    words = sum(bool(cell.strip()) and not PLAIN(cell) for cell in row)
    return len({*map(folded, row)} & {*map(folded, names)}), words


def _find_header(top: list[list[str]], names: list[str]) -> tuple[int, list]:
    """The header's place, and its columns: those asked for by name, and the rest by number."""
    at = max(range(len(top)), key=lambda at: _fit(top[at], names))
    if not (header := top[at]):
        raise ValueError("The file is empty.")
    columns: list = list(range(len(header)))
    for name in names:
        alike = [i for i, cell in enumerate(header) if folded(cell) == folded(name)]
        places = [i for i in alike if header[i] == name] or alike
        if not places:
            absent = no_such_column(name, pd.DataFrame(columns=[*filter(None, header)]))
            raise ValueError(f"{absent} (If garbled, save as CSV UTF-8. If data, add a header.)")
        if len(places) > 1 or columns[places[0]] in names:
            raise ValueError(f"{name!r} is named twice, in the header or by you. Name it once.")
        columns[places[0]] = name
    return at, columns


def _check_lengths(text: str, sep: str, width: int, first: int) -> None:
    """Rows may all end in a spare separator, and some may stop short of a column of remarks."""
    if {*map(len, _rows(text, sep))} <= {0, 1, width}:
        return
    rows = {at: row for at, row in enumerate(_rows(text, sep), first) if at > first and row[1:]}
    last = max((i for row in rows.values() for i, c in enumerate(row) if PLAIN(c)), default=0)
    shortest = max(width, min(map(len, rows.values()), default=0))
    for at, row in rows.items():
        is_short = len(row) < width and not any(map(PLAIN, row[last : last + 1]))
        if any(row) and (is_short or len(row) > shortest or any(row[width:])):
            raise ValueError(
                f"Row {at} has {len(row)} values ({listed(row, 6)}) and the header has {width}, so "
                'some may have shifted. Put any value with a comma in quotes, as in "1,353", and '
                "give every row as many values as the header."
            )


def check_quotes(table: pd.DataFrame) -> None:
    """Between two stray quotation marks, pandas reads whole rows as the text of one cell."""
    for _, column in table.select_dtypes(exclude=["number", "bool"]).items():
        text = column.dropna().astype(str)
        for row, cell in text[text.str.contains("\n", regex=False)].items():
            bare = re.sub("[,;] ", " ", cell)  # Prose puts a space after its commas.
            per_line = {bare.count(mark) / cell.count("\n") for mark in ",;\t"} - {0}
            if table.shape[1] - 1 in per_line and re.search(r"\d", cell):
                raise ValueError(f"Row {row} swallows others. Remove its stray quotation mark.")
