"""Numbers as people type them: 1.206,00 €, $1,200, (300) and 12 %."""

import re
import unicodedata

import numpy as np
import pandas as pd

GAPS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "."]
"""What programs write for a missing number. A dash is not here: accountants mean 0 by it."""
AMBIGUOUS = re.compile(r"[.,]\d{3}(?!\d)")
MONEY = "[A-Z]{0,3}[$¢-¥\u20a0-\u20bf]"
UNIT = rf"{MONEY}|[%‰]|°?[^\W\d]{{1,3}}\.?"


def decimal_mark(text: str, commas_separate: bool = False) -> str | None:
    """The decimal mark that the first telling number shows, with one number on each line."""
    for mark, other in (".,", ",."):
        m, o = re.escape(mark), re.escape(other)
        point = rf"{m}(?:\d\d?|\d{{4,}}|\d+[eE][-+]?\d+)(?![\d.,])|(?:\b0|\d{{4}}){m}\d"
        if re.search(rf"{point}|{o}\d{{3}}[{m}{o}]\d", text):
            return mark
    # Spreadsheets with decimal commas separate with semicolons, and seldom mix 838 with 1,109.
    whole = re.search(r"^\d+$|[$£¥￥円₹]", text, re.MULTILINE)
    return "." if commas_separate and whole and "," in text and "." not in text else None


def read_numbers(cells: pd.Series, decimal: str | None) -> tuple[pd.Series, str | None, list[str]]:
    """A column as floats, the decimal mark, and any sign or unit that was taken off."""
    if cells.dtype.kind in "biuf" and not np.isinf(cells).any():
        return cells.astype(float), decimal, []
    codes = pd.factorize(cells)[0]
    values = cells[(codes >= 0) & ~pd.Series(codes).duplicated().to_numpy()].astype(object)
    is_number = np.array([isinstance(v, (int, float)) and abs(v) < np.inf for v in values], bool)
    is_gap = values.astype(str).str.strip().isin(GAPS)
    numbers, typed = values[is_number].astype(float), values[~is_number & ~is_gap]
    # The cells are handled as one text. Only its few shapes, like $9,999, are seen one by one.
    text = "\0".join(map(str, typed.tolist())).replace("\n", " ").replace("\0", "\n")
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    decimal = decimal or decimal_mark(text)
    shapes = text.encode().translate(bytes.maketrans(b"012345678", b"9" * 9)).decode().split("\n")

    def where(shape: str) -> str:
        at = shapes.index(shape)
        return f"Column {cells.name!r} has {str(typed.iloc[at])[:60]!r} in row {typed.index[at]}"

    units, numeral = {}, _numeral(decimal)
    for shape in dict.fromkeys(shapes[: len(typed)]):
        if not (match := numeral.fullmatch(shape.strip())):
            raise ValueError(
                f"{where(shape)}, which is not a number like 1{decimal or '.'}5. Correct it, empty "
                "the cell or delete the row. If the column holds words, name it among the labels."
            )
        if decimal is None and AMBIGUOUS.search(shape):
            raise ValueError(
                f"{where(shape)}, and nothing shows whether that mark groups thousands. Name the "
                'decimal mark: decimal="." if a half is written 0.5, or decimal="," if it is 0,5.'
            )
        units[match["before"] or match["after"] or ""] = shape
    signs = [unit for unit in units if unit]
    for sign in signs:  # A bare number may be in dollars too, but 0.5 among per cents is a riddle.
        if len(signs) > 1 or (not re.match(MONEY, sign) and ("" in units or len(numbers))):
            raise ValueError(f"{where(units[sign])}, but not {sign} in every row. Use one unit.")
    for spare in [*signs, *" \t)'\u2019", "." if decimal == "," else ","]:
        text = text.replace(spare, "")
    parsed = np.array(text.replace("(", "-").replace(",", ".").split("\n")[: len(typed)], float)
    distinct = pd.concat([numbers, pd.Series(parsed, typed.index)]).reindex(values.index)
    return pd.Series(np.append(distinct, np.nan)[codes], cells.index), decimal, signs


def _numeral(decimal: str | None) -> re.Pattern:
    point, group = {".": (r"\.", ","), ",": (",", "."), None: ("[.,]", "")}[decimal]
    whole = rf"9{{1,3}}(?:,99)*(?:[{group} '\u2019]999)+|9*"  # India writes 12,34,567.
    number = rf"(?=[.,]?9)(?:{whole})(?:{point}9*)?(?:[eE][-+]?9+)?"
    before, after = rf"(?:(?P<before>{UNIT}) *)?", rf"(?(before)|(?: *(?P<after>{UNIT}))?)"
    sign = r"(?:(?P<sign>[-+]|(?P<open>\()) *)?"
    return re.compile(rf"{sign}{before}(?(sign)|[-+]?){number}{after}(?(open)\))")
