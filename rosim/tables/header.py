"""Find the header: the row that holds the names that were asked for."""

import re
import unicodedata

import pandas as pd

from rosim._base.columns import no_such_column

TOP = 50  # rows that are searched
PLAIN_NUMBER = re.compile(r"\s*[-+]?[\d.]+\s*")


def folded(name: object) -> str:
    """A name without its capitals, underscores, spare spaces or last full stop."""
    letters = unicodedata.normalize("NFKC", str(name)).casefold().replace("_", " ")
    return " ".join(letters.split()).rstrip(".")


def header_fit(row: list[str], names: list[str]) -> tuple[int, int]:
    """How many of the names a row has, and how many words: a title may repeat a name."""
    found = set(map(folded, row)) & set(map(folded, names))
    words = [cell for cell in row if cell.strip() and not PLAIN_NUMBER.fullmatch(cell)]
    return len(found), len(words)


def find_header(top: list[list[str]], names: list[str]) -> tuple[int, list]:
    """The header's place, and its columns: those asked for by name, and the rest by number."""
    if not any(top):
        raise ValueError("The file is empty.")
    header = max(top, key=lambda row: header_fit(row, names))
    columns: list = list(range(len(header)))
    for name in names:
        alike = [i for i, cell in enumerate(header) if folded(cell) == folded(name)]
        places = [i for i in alike if header[i] == name] or alike
        if not places:
            absent = no_such_column(name, pd.DataFrame(columns=[cell for cell in header if cell]))
            raise ValueError(f"{absent} (If garbled, save as CSV UTF-8. If data, add a header.)")
        if len(places) > 1 or columns[places[0]] in names:
            raise ValueError(f"{name!r} is named twice, in the header or by you. Name it once.")
        columns[places[0]] = name
    return top.index(header), columns
