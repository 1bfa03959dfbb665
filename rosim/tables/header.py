"""Find the header: the row that holds the names that were asked for."""

import re
import unicodedata

from pandas import DataFrame

from rosim._base.columns import no_such_column

TOP = 500  # rows that are searched
LETTER = re.compile(r"[^\W\d]")


def folded(name: object) -> str:
    """A name without its capitals, underscores, spare spaces or last full stop."""
    letters = unicodedata.normalize("NFKC", str(name)).casefold().replace("_", " ")
    return " ".join(letters.split()).rstrip(".")


def header_fit(row: list, names: list) -> tuple[int, int]:
    """How many of the names a row has, and how many words: a title may repeat a name."""
    cells = list(map(folded, row))
    found = set(map(folded, names)).intersection(cells)
    words = list(filter(LETTER.search, cells))
    return len(found), len(words)


def find_header(top: list, names: list) -> tuple[int, list]:
    """The header's place, and its columns: those asked for by name, and the rest numbered."""
    if not any(top):
        raise ValueError("The file is empty.")
    header = max(top, key=lambda row: header_fit(row, names))
    columns = [f"\t{i}" for i in range(len(header))]  # Nobody asks for such a name.
    for name in names:
        alike = [i for i, cell in enumerate(header) if folded(cell) == folded(name)]
        places = [i for i in alike if header[i] == name] or alike
        if not places:
            absent = no_such_column(name, DataFrame(columns=[*filter(None, header)]))
            raise ValueError(f"{absent} (If garbled, save as CSV UTF-8. If data, add a header.)")
        if len(places) > 1 or columns[places[0]] in names:
            raise ValueError(f"{name!r} is named twice, in the header or by you. Name it once.")
        columns[places[0]] = name
    return top.index(header), columns
