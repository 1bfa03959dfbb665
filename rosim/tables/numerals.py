"""Numbers as people type them: 1.206,00 €, $1,200, (300) and 12 %."""

import re
import unicodedata
from typing import NoReturn

import numpy as np
from pandas import Series

ERRORS = "#N/A #DIV/0! #NULL! #NUM! #VALUE! #REF! #NAME?"
GAPS = ["", *f"NA N/A n/a NaN nan NULL null . {ERRORS}".split()]
"""What programs write for a missing number. A dash is not here: accountants mean 0 by it."""
DOUBTFUL = re.compile(r"(?<![\d.,])(?!0[.,])\d{1,3}([.,])\d{3}(?![\d.,]|[eE][-+]?\d)")
"""A number such as 1.200, whose mark may be a decimal mark or may group thousands."""
SHOWS_THOUSANDS = r"(?!MARK)[.,]\d{3}[.,]\d|\b\d{3}MARK\d"  # 1,200.0, 1,200,000 or 850.5
SHOWS_MARK = (
    r"MARK(\d\d?|\d{4,}|\d+[eE][-+]?\d+)(?![\d.,])"  # 1.5, 1.2345 or 1.200e3
    r"|(\b0|\d{4})MARK\d"  # 0.123 or 1234.567
    r"|(?!MARK)[.,]\d{3}[.,]\d"  # 1,200.000 or 1,200,000
)
NINES = str.maketrans("012345678", "999999999")
OTHER = {".": ",", ",": ".", None: "'"}  # the mark that groups thousands, by decimal mark
NOT_A_NUMBER = (
    "which is not a number like 1{}5. Correct it, empty the cell, or leave the row out with "
    "skip_rows=[...]. If the column holds words, name it among the labels."
)
NO_MARK = (
    "and the other numbers do not settle whether that mark groups thousands. Name the decimal "
    'mark: decimal="." if a half is written 0.5, or decimal="," if it is 0,5.'
)
MONEY = "[A-Z]{0,3}[$¢-¥\u20a0-\u20bf]"
UNIT = rf"{MONEY}|[%‰]|°?[^\W\d]{{1,3}}\.?"


def decimal_mark(text: str, commas_separate: bool = False) -> str | None:
    """The decimal mark that the numbers show, given one on each line.

    One odd number must not settle what the doubtful ones mean. So it takes two to show that they
    are thousands, and two to show that they are not, if they stand beside hundreds such as 850.
    """

    def count(pattern: str, mark: str = "") -> int:
        return len(re.findall(pattern.replace("MARK", f"[{mark}]"), text))

    mark = "," if count(SHOWS_MARK, ",") > count(SHOWS_MARK, ".") else "."
    shown = count(SHOWS_MARK, mark)
    doubtful = DOUBTFUL.findall(text)
    hundreds = count(r"(?m)^\d{3}$")
    if OTHER[mark] not in doubtful:
        return mark if shown > bool(doubtful and hundreds) else None
    grouped = count(SHOWS_THOUSANDS, mark)
    if commas_separate and not count(SHOWS_MARK, ","):  # Such files seldom have decimal commas.
        grouped += count("[$£¥￥円₹]") + (count(r"\b\d,\d{3}") and hundreds)
    return mark if grouped > 1 or shown > len(doubtful) else None


def read_numbers(cells: Series, decimal: str | None) -> tuple[Series, str | None, str]:
    """A column as floats, the decimal mark, and any sign or unit that was taken off."""
    if cells.dtype.kind in "biuf" and not np.isinf(cells).any():
        return cells.astype(float), decimal, ""
    values = cells.dropna().unique().tolist()
    numbers = {v: v for v in values if isinstance(v, int | float) and abs(v) < np.inf}
    typed = [v for v in values if v not in numbers and str(v).strip() not in GAPS]
    # For speed the typed cells are handled as one text, with a line for each.
    text = "\0".join(map(str, typed)).replace("\n", " ").replace("\0", "\n")
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    decimal = decimal or decimal_mark(text)
    shapes = text.translate(NINES).split("\n")  # A million cells have only a few, such as $9,999.
    examples = dict(zip(shapes, typed, strict=False))  # the last of each
    if numbers:
        examples["9"] = None
    unit = _shared_unit(cells, examples, decimal)
    for spare in [unit, *" \t)'\u2019", OTHER[decimal]]:
        text = text.replace(spare, "")
    plain = text.replace("(", "-").replace(",", ".").split()
    numbers.update(zip(typed, map(float, plain), strict=True))
    return cells.map(numbers).astype(float), decimal, unit


def _shared_unit(cells: Series, examples: dict, decimal: str | None) -> str:
    """The unit of the typed cells, given an example of each shape. Each must be a number."""
    units = {}
    for shape, example in examples.items():
        if not decimal and DOUBTFUL.search(shape):
            _refuse(cells, example, NO_MARK)
        match = _numeral(decimal).fullmatch(shape.strip())
        if not match:
            _refuse(cells, example, NOT_A_NUMBER.format(decimal or "."))
        units[match["before"] or match["after"] or ""] = example
    unit = max(units, default="")
    # A bare number may be in dollars too, but 0.5 among per cents is a riddle.
    if re.match(MONEY, unit):
        units.pop("", None)
    if len(units) > 1:
        _refuse(cells, units[unit], f"but not {unit} in every row. Use one unit.")
    return unit


def _refuse(cells: Series, example: object, why: str) -> NoReturn:
    row = (cells == example).idxmax()
    raise ValueError(f"Column {cells.name!r} has {str(example)[:60]!r} in row {row}, {why}")


def _numeral(decimal: str | None) -> re.Pattern:
    whole = rf"9{{1,3}}(?:,99)*(?:[{OTHER[decimal]} '\u2019]999)+|9*"  # India writes 12,34,567.
    number = rf"(?=[.,]?9)(?:{whole})(?:[{decimal or '.,'}]9*)?(?:[eE][-+]?9+)?"
    # A sign stands before the unit or after it. Accountants write ($300) or $(300) for -$300.
    sign = r"(?:[-+]|\((?=[^)]*\)))? *"
    one_sign = r"(?![^9]*[-+(][^9]*[-+(])"
    before = rf"{one_sign}(?=(?P<open>.*\()?){sign}(?:(?P<before>{UNIT}) *{sign})?"
    close = r"(?(open)(?P<closed>\))?)"
    after = rf"{close}(?(before)|(?: *(?P<after>{UNIT}))?)(?(open)(?(closed)|\)))"
    return re.compile(before + number + after)
