"""Numbers as people type them: 1.206,00 €, $1,200, (300) and 12 %."""

import re
import unicodedata
from typing import NoReturn

import numpy as np
import pandas as pd

ERRORS = ["#N/A", "#DIV/0!", "#NULL!", "#NUM!", "#VALUE!", "#REF!", "#NAME?"]
GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", ".", *ERRORS]
"""What programs write for a missing number. A dash is not here: accountants mean 0 by it."""
NUMBER = (int, float)
AMBIGUOUS = re.compile(r"[.,]\d{3}(?!\d)")
MONEY = "[A-Z]{0,3}[$¢-¥\u20a0-\u20bf]"
UNIT = rf"{MONEY}|[%‰]|°?[^\W\d]{{1,3}}\.?"
NOT_A_NUMBER = (
    "which is not a number like 1{}5. Correct it, empty the cell or delete the row. If the column "
    "holds words, name it among the labels."
)
NO_MARK = (
    'and nothing shows whether that mark groups thousands. Name the decimal mark: decimal="." if '
    'a half is written 0.5, or decimal="," if it is 0,5.'
)


def decimal_mark(text: str, commas_separate: bool = False) -> str | None:
    """The decimal mark that some number shows, with one number on each line."""
    for mark, other in (".,", ",."):
        signs = [
            rf"[{mark}](\d\d?|\d{{4,}}|\d+[eE][-+]?\d+)(?![\d.,])",  # 1.5, 1.2345 or 1.200e3
            rf"(\b0|\d{{4}})[{mark}]\d",  # 0.123 or 1234.567
            rf"[{other}]\d{{3}}[.,]\d",  # 1,200.000 or 1,200,000
        ]
        if any(re.search(sign, text) for sign in signs):
            return mark
    # Spreadsheets with decimal commas separate with semicolons, and seldom mix 838 with 1,109.
    whole = re.search(r"^\d{3}$|[$£¥￥円₹]", text, re.MULTILINE)
    return "." if commas_separate and whole and "," in text and "." not in text else None


def read_numbers(cells: pd.Series, decimal: str | None) -> tuple[pd.Series, str | None, str]:
    """A column as floats, the decimal mark, and any sign or unit that was taken off."""
    if cells.dtype.kind in "biuf" and not np.isinf(cells).any():
        return cells.astype(float), decimal, ""
    codes, distinct = pd.factorize(cells)
    values = distinct.to_numpy(object)
    is_number = np.array([isinstance(value, NUMBER) for value in values.tolist()], bool)
    is_number[is_number] = np.isfinite(values[is_number].astype(float))
    is_typed = ~is_number & ~distinct.astype(str).str.strip().isin(GAPS)
    # For speed the typed cells are handled as one text, with a line for each.
    text = "\0".join(map(str, values[is_typed])).replace("\n", " ").replace("\0", "\n")
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    decimal = decimal or decimal_mark(text)
    shapes = pd.Series(_shapes(text), pd.Index(values[is_typed], object), object).drop_duplicates()
    unit = _check_shapes(cells, shapes, decimal, has_bare=bool(is_number.any()))
    for spare in [unit, " ", "\t", ")", "'", "\u2019", "." if decimal == "," else ","]:
        text = text.replace(spare, "") if spare else text
    numbers = np.full(len(values) + 1, np.nan)  # An empty cell has the code -1: the last of these.
    numbers[:-1][is_number] = values[is_number]
    numbers[:-1][is_typed] = np.array(text.replace("(", "-").replace(",", ".").split(), float)
    return pd.Series(numbers[codes], cells.index), decimal, unit


def _shapes(text: str) -> list[str]:
    """Each line with 9 for every digit. A million cells have only a few shapes, like $9,999."""
    nines = text.encode().translate(bytes.maketrans(b"012345678", b"999999999")).decode()
    return nines.split("\n") if text else []


def _check_shapes(cells: pd.Series, shapes: pd.Series, decimal: str | None, has_bare: bool) -> str:
    """Refuse a shape that is no number, or may be two. Returns the unit that they share."""

    def refuse(example: object, why: str) -> NoReturn:
        row = (cells == example).idxmax()
        raise ValueError(f"Column {cells.name!r} has {str(example)[:60]!r} in row {row}, {why}")

    units = {}
    for example, shape in shapes.items():
        match = _numeral(decimal).fullmatch(shape.strip())
        if not match:
            refuse(example, NOT_A_NUMBER.format(decimal or "."))
        if decimal is None and AMBIGUOUS.search(shape):
            refuse(example, NO_MARK)
        units[match["before"] or match["after"] or ""] = example
    signs = [unit for unit in units if unit]
    for sign in signs:  # A bare number may be in dollars too, but 0.5 among per cents is a riddle.
        if len(signs) > 1 or ((has_bare or "" in units) and not re.match(MONEY, sign)):
            refuse(units[sign], f"but not {sign} in every row. Use one unit.")
    return "".join(signs)


def _numeral(decimal: str | None) -> re.Pattern:
    point, group = {".": (r"\.", ","), ",": (",", "."), None: ("[.,]", "")}[decimal]
    whole = rf"9{{1,3}}(?:,99)*(?:[{group} '\u2019]999)+|9*"  # India writes 12,34,567.
    number = rf"(?=[.,]?9)(?:{whole})(?:{point}9*)?(?:[eE][-+]?9+)?"
    sign = r"(?:(?P<sign>[-+]|(?P<open>\()) *)?"  # Accountants write (300) for -300.
    before = rf"(?:(?P<before>{UNIT}) *)?(?(sign)|[-+]?)"  # -$4 or $-4, but not both
    after = rf"(?(before)|(?: *(?P<after>{UNIT}))?)(?(open)\))"
    return re.compile(sign + before + number + after)
