"""Checks on data: find a column, get its numbers, and say what is wrong when that fails."""

import difflib
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

Array: TypeAlias = np.ndarray
Data: TypeAlias = Array | pd.Series | pd.DataFrame

# Digits among signs, separators and a short unit: "$2,000", "1,5", "12 %", "(300)", "5 EUR".
NUMBER_IN_TEXT = re.compile(r"(?:[A-Z]{1,3}\$|[A-Z]{3} )?[^\w]*\d[\d\W]*(?: [^\W\d]{1,3}\.?)?")

READ_TABLE = "Read the file with rosim.read_table(path, numbers=[...], labels=[...])."
ONE_TABLE = (
    "To compare groups, put them in one DataFrame with a column of values and a column that "
    "names each row's group."
)


class Term(NamedTuple):
    """A number for each row, such as x or log(x), and the columns that it is made from."""

    name: Hashable
    columns: set[Hashable]
    values: Array
    is_category: bool = False
    """Whether it must hold labels or counts, and no numbers in between."""
    source: str = ""
    """The part of a formula that it comes from, such as C(group) for C(group)[T.b]."""


def columns_in(terms: Iterable[Term]) -> set:
    """All the columns that these terms are made from."""
    return {name for term in terms for name in term.columns}


def as_data(data: Any) -> Data:
    """An array, or a pandas Series or DataFrame with the index that it came with."""
    if isinstance(data, pd.Series | pd.DataFrame):
        return data
    if hasattr(data, "to_pandas"):
        with suppress(ImportError):  # polars needs pyarrow for this. Its columns do not.
            return data.to_pandas()
    if hasattr(data, "columns"):
        data = {name: np.asarray(data[name]) for name in data.columns}
    if isinstance(data, Mapping):
        return _side_by_side(data)
    if hasattr(data, "to_pandas"):
        return pd.Series(np.asarray(data), name=data.name or None)
    if np.ma.is_masked(data):
        return data.astype(float).filled(np.nan)
    try:
        array = np.asarray(data)
    except ValueError:
        raise ValueError(f"The data's rows differ in length. {ONE_TABLE}") from None
    if array.ndim == 0:
        hint = f" {READ_TABLE}" if isinstance(data, str | PurePath) else ""
        raise TypeError(
            "The data must be a list, an array, a Series or a DataFrame, "
            f"but you gave a value of type {type(data).__name__}.{hint}"
        )
    return array


def _side_by_side(columns: Mapping) -> pd.DataFrame:
    shapes = set(map(np.shape, columns.values()))
    if len(shapes) > 1 or () in shapes:
        raise ValueError(
            "A dict must hold whole columns that do not differ in length, as in "
            f"{{'pay': [3, 5], 'age': [20, 41]}}. {ONE_TABLE}"
        )
    return pd.DataFrame(dict(columns))


def get_column(data: Data, name: Hashable | None) -> Array | pd.Series:
    """The named column or, with no name, the only one."""
    if isinstance(data, np.ndarray) and data.ndim == 2:
        data = pd.DataFrame(data, copy=False)
    if not isinstance(data, pd.DataFrame):
        if name is None or name == getattr(data, "name", None):
            return data
        raise ValueError(
            f"You asked for column {name!r}, but these data have no named columns. "
            "Pass the whole DataFrame, or leave the name out."
        )
    if name is None and data.shape[1] == 1:
        return data.iloc[:, 0]
    if name is None:
        raise ValueError(f"Say which column to use. The columns are {listed(data.columns)}.")
    if not isinstance(name, Hashable):
        raise TypeError("Give the column's name in quotes, such as 'income', not its values.")
    if name not in data.columns:
        raise ValueError(no_such_column(name, data))
    if isinstance(column := data[name], pd.DataFrame):
        raise ValueError(f"Several columns are called {name!r}. Rename all but one of them.")
    return column


def get_term(data: Data, name: Hashable | None, convert: Any) -> Term:
    """A column as a term. `convert` checks it and gives its numbers, as `as_numbers` does."""
    column = get_column(data, name)
    name = getattr(column, "name", None)
    return Term(name, {name}, convert(column))


def as_numbers(data: Any) -> Array:
    """One column of finite floats.

    >>> as_numbers([True, False, True])
    array([1., 0., 1.])
    """
    values = get_column(as_data(data), None)
    if values.ndim != 1:
        raise ValueError(f"Expected one column of numbers, but the shape is {values.shape}.")
    if len(values) == 0:
        raise ValueError("There are no values: the data are empty.")
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        array = _numbers_among_objects(pd.Series(values))
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        check_complete(pd.Series(array, name=getattr(values, "name", None)))
    if array.dtype.kind in "iu" and abs(array).max() > 2**53 and np.ptp(array) < 2**32:
        raise ValueError(
            f"{subject(data)} whole numbers too large for their differences to survive "
            f"as floats. Subtract {int(array.min())} from them first."
        )
    return array.astype(float, copy=False)


def as_centred(column: Any) -> Array:
    """The same, less a middling value, so that the spread of huge numbers keeps its digits."""
    if str(column.dtype).lower() == "int64" and len(column):
        column = column - column.min()
    array = as_numbers(column)
    array = array - middling(array)
    spread = max(-array.min(), array.max())
    if spread and not 1e-140 < spread < 1e140:
        raise ValueError(
            f"{subject(column)} a spread of about {spread:.0e}, whose square does not fit in a "
            "float. Change the units, or work with logarithms."
        )
    return array


def middling(x: np.ndarray) -> float:
    """A value of `x` near its median, found without sorting all of it."""
    few = np.sort(x[:: 1 + len(x) // 100])
    return float(few[len(few) // 2])


def gaps_of(values: pd.Series) -> Iterator[tuple[str, str]]:
    """A sentence on a column's missing values and one on its infinite ones, each with its cure."""
    name = values.name
    if n := values.isna().sum():
        cure = "pd.Series(values).dropna()" if name is None else f"data.dropna(subset=[{name!r}])"
        yield f"{subject(values)} {plural(n, 'missing value')}.", f"Drop them with {cure}."
    if values.dtype.kind == "f" and (n := np.isinf(values).sum()):
        cure = f"data[np.isfinite(data[{name!r}])]" if name else "values[np.isfinite(values)]"
        yield (
            f"{subject(values)} {plural(n, 'infinite value')}.",
            "Dividing by 0 gives those, and so does the log of 0. Mend the cause, or keep the rest "
            f"with {cure}.",
        )


def check_complete(values: Array | pd.Series) -> None:
    """Refuse missing and infinite values."""
    for problem, cure in gaps_of(pd.Series(values)):
        raise ValueError(f"{problem} {cure}")


def as_codes(values: Array | pd.Series) -> Array:
    """Each row's label as a number from 0 up, in order of first appearance."""
    codes, _ = pd.factorize(values)
    if codes.min() < 0:
        check_complete(values)
    return codes


def as_groups(data: Data, by: Any) -> tuple[Array, list[Hashable]]:
    """Each row's group, numbered from 0, and the names of the columns that hold the groups.

    `by` is a column's name, a list of names, or one label for each row. With no names in the list,
    all the rows are one group.
    """
    table = pd.DataFrame(data if data.ndim == 2 else None, copy=False)
    if not pd.api.types.is_list_like(by):
        by = [by]
    elif not isinstance(by, list | tuple | pd.Index) or len(by) > table.shape[1]:
        labels = _as_labels(data, by)
        names = [name for name, column in table.items() if column.array.equals(labels.array)]
        return as_codes(labels), [labels.name] if labels.name in names else names[:1]
    codes = np.zeros(len(data), dtype=int)
    for name in by:
        codes = as_codes(codes * len(data) + as_codes(get_column(data, name)))
    return codes, list(by)


def _as_labels(data: Any, by: Any) -> pd.Series:
    if np.shape(by) != (len(data),):
        raise ValueError(
            f"by= needs a column's name, or one label for each of the {len(data):,} rows. "
            f"You gave labels of shape {np.shape(by)}."
        )
    both = isinstance(by, pd.Series) and not isinstance(data, np.ndarray)
    if both and not by.index.equals(data.index) and by.index.isin(data.index).all():
        raise ValueError(
            "The labels and the data have different indexes, so their rows may be in different "
            "orders. Match them with labels.loc[data.index] or, if the order is right, pass "
            "labels.to_numpy()."
        )
    return pd.Series(by)


def _numbers_among_objects(values: pd.Series) -> Array:
    if values.dtype.kind in "mMc":
        raise ValueError(
            f"{subject(values)} {values.dtype} values, not plain numbers. Convert them first: "
            "for dates, (dates - dates.min()).dt.days gives days since the first. For durations, "
            "values / pd.Timedelta(days=1) gives days."
        )
    objects = values.astype(object)
    if any(isinstance(value, str | bytes) for value in objects):
        raise ValueError(text_problem(values))
    check_complete(values)
    try:
        return np.asarray(pd.to_numeric(objects))
    except (TypeError, ValueError):
        raise ValueError(f"{subject(values)} {objects.iloc[0]!r}, which is not a number.") from None


def holds_numbers_as_text(values: pd.Series) -> bool:
    """Whether a column is text although most of its distinct values look like numbers."""
    if values.dtype.kind != "O" or isinstance(values.dtype, pd.CategoricalDtype):
        return False
    words = [word for word in values.head(1000).dropna().unique() if isinstance(word, str)]
    return 2 * sum(bool(NUMBER_IN_TEXT.fullmatch(word)) for word in words) > len(words)


def text_problem(values: pd.Series) -> str:
    """Show the text that should have been a number, and what to do about it."""
    words = values.dropna().astype(str)
    offenders = words[pd.to_numeric(words, errors="coerce").isna()]
    word = (offenders if len(offenders) else words).iloc[0]
    if offenders.empty:
        cure = "Convert it with pd.to_numeric(values)."
    elif holds_numbers_as_text(words):
        cure = READ_TABLE
    else:
        cure = f"For the share of one answer, compare first: values == {word!r}."
    return f"{subject(values)} text, such as {word[:60]!r}, where numbers are needed. {cure}"


def no_such_column(name: object, data: pd.DataFrame) -> str:
    """Say that a column is absent, and why it may be."""
    names = {str(column).lower(): column for column in data}
    cure = ""
    if name in data.index.names:
        cure = " That is the index: make it a column with data.reset_index()."
    elif any(re.search(r"[;\t|]|^unnamed: ", column) for column in names):
        cure = f" The header seems misread. {READ_TABLE}"
    elif near := difflib.get_close_matches(str(name).lower(), names):
        cure = f" Did you mean {names[near[0]]!r}?"
    return f"There is no column {name!r}. The columns are {listed(data.columns)}.{cure}"


def subject(values: object) -> str:
    name = getattr(values, "name", None)
    return "The data have" if name is None else f"Column {name!r} has"


def listed(items: Iterable, most: int = 12) -> str:
    if isinstance(items, set):
        items = sorted(items, key=str)
    shown = [repr(item) for item in pd.Index(list(items)).tolist()]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")
