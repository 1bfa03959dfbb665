"""From a formula and a DataFrame to the numbers that a regression needs."""

import re
from collections.abc import Hashable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import (
    Data,
    as_numbers,
    check_complete,
    get_column,
    holds_numbers_as_text,
    no_such_column,
    text_problem,
)
from rosim._base.inputs import check_size
from rosim.formula_slips import TOKEN, check_slips

MAX_CATEGORIES = 1000


@lru_cache(maxsize=100)
def parse(formula: str) -> Any:
    """The formula as formulaic reads it, or an error that shows the form."""
    import formulaic

    advice = "Write it like 'y ~ x + z', with `backticks` around a name that has spaces or dots."
    if isinstance(formula, str):
        check_slips(formula)
    try:
        parsed: Any = formulaic.Formula(formula) if isinstance(formula, str) else None
    except (formulaic.errors.FormulaicError, SyntaxError) as error:
        raise ValueError(f"Cannot read {formula!r}: {_first_line(error)} {advice}") from None
    sides = [getattr(parsed, side, ()) for side in ("lhs", "rhs")]
    if not all(len(side) and not isinstance(side, tuple) for side in sides):
        raise ValueError(f"The formula {formula!r} needs a response, ~, and predictors. {advice}")
    return parsed


class Formula:
    """A formula worked out on one data set.

    Categories and transforms such as `center(x)` are fixed here, once, so that a coefficient
    means the same in every resample.
    """

    def __init__(self, formula: str, data: Data) -> None:
        if not isinstance(data, pd.DataFrame):
            raise TypeError(f"The formula {formula!r} names columns, so it needs a DataFrame.")
        parsed = parse(_quote_dotted(formula, data))
        self.left, self.right = Side(parsed.lhs, data), Side(parsed.rhs, data)
        if self.left.has_categories():
            name = min(self.left.columns, key=str)
            last = pd.Categorical(data[name]).categories.tolist()[-1]  # "Yes" sorts after "No".
            raise ValueError(
                f"The response {name!r} holds categories, such as {last!r}, where numbers are "
                f"needed. For yes or no, write I({name} == {last!r})."
            )

    def response(self, data: Data) -> np.ndarray:
        """The one response of a least-squares fit."""
        if len(self.left.names) != 1:
            raise ValueError(f"Put one response left of the ~. You gave {self.left.names}.")
        return self.left.matrix(data)[0]


class Side:
    """The terms on one side of the ~."""

    def __init__(self, terms: Any, data: pd.DataFrame) -> None:
        self.terms, self.data = terms, data
        self.spec: Any = None
        factors = [factor for term in terms for factor in term.factors]
        self.columns = _columns_in(factors, data)
        code = " ".join(factor.expr for factor in factors if factor.eval_method.value == "python")
        self.categories = set(re.findall(r"\bC\(`?([^`,)]+)", code))
        self.categories |= set(re.findall(r"""(\w+)`? *[=!]= *['"]""", code))  # I(arm == '1')
        self.names = ["Intercept" if term == "1" else term.factors[0].expr for term in terms]
        self.is_plain = not code and len(factors) == len(terms)  # no transforms or interactions
        self.known = self._work_out(data)
        """The terms' values in the data: a row for each coefficient."""

    def matrix(self, data: Data) -> np.ndarray:
        """The terms' values in the data or in a resample."""
        if data is self.data:
            return self.known
        if self.spec:  # formulaic takes milliseconds, so look up rows that the data have too.
            rows, first = self._distinct_rows
            found = rows.get_indexer(self._keys(data))
            if found.min() >= 0:
                return self.known.take(first[found], axis=1)
        return self._work_out(data)

    def using(self, column: Hashable) -> np.ndarray:
        """For each coefficient, whether its term is made from this column."""
        terms = self.spec.term_indices if self.spec else {t: [i] for i, t in enumerate(self.terms)}
        used = [i for t in terms if column in _columns_in(t.factors, self.data) for i in terms[t]]
        return np.isin(np.arange(len(self.names)), used)

    def has_categories(self) -> bool:
        states = self.spec.encoder_state.values() if self.spec else ()
        return any(kind.value == "categorical" for kind, _ in states)

    @cached_property
    def _distinct_rows(self) -> tuple[pd.Index, np.ndarray]:
        keys, first = np.unique(self._keys(self.data), return_index=True)
        return pd.Index(keys), first

    def _keys(self, data: Data) -> np.ndarray:
        """A 64-bit hash of each row's values in our columns."""
        keys = np.zeros(len(data), dtype=np.uint64)
        for name in sorted(self.columns, key=str):
            keys = pd.util.hash_array(keys) + pd.util.hash_array(np.asarray(get_column(data, name)))
        return keys

    def _work_out(self, data: Any) -> np.ndarray:
        columns = {name: self._column(data, name) for name in sorted(self.columns, key=str)}
        if self.is_plain and all(isinstance(each, np.ndarray) for each in columns.values()):
            ones = np.broadcast_to(1.0, len(data))
            return np.array([columns.get(name, ones) for name in self.names], dtype=float)
        matrix = self._evaluate(pd.DataFrame(columns, index=range(len(data)), copy=False), data)
        for name, values in zip(self.names, matrix, strict=True):
            if n := int((~np.isfinite(values)).sum()):
                raise ValueError(
                    f"The term {name} is undefined in {n:,} of the rows, as the log of 0 or of a "
                    "negative number is. Leave those rows out, or use another transform."
                )
        return matrix

    def _evaluate(self, columns: pd.DataFrame, data: pd.DataFrame) -> np.ndarray:
        import formulaic

        spec = self.spec or formulaic.ModelSpec(self.terms, na_action="ignore", output="numpy")
        try:
            with np.errstate(all="ignore"):
                matrix = spec.get_model_matrix(columns, context={"sqrt": np.sqrt})
        except formulaic.errors.FormulaicError as error:
            if unknown := re.search(r"name '(\w+)' is not defined", str(error)):
                raise ValueError(no_such_column(unknown[1], data)) from None
            raise ValueError(f"Cannot work out the formula: {_first_line(error)}") from None
        self.spec, self.names = matrix.model_spec, list(matrix.model_spec.column_names)
        return np.array(np.asarray(matrix).T, dtype=float, order="C")

    def _column(self, data: pd.DataFrame, name: Hashable) -> Any:
        """Numbers, unless the column holds text or categories or stands in C()."""
        values = pd.Series(get_column(data, name))
        if values.dtype == object:
            values = values.infer_objects()
        if name not in self.categories:
            if holds_numbers_as_text(values):
                raise ValueError(f"{text_problem(values)} If they are labels, write C({name}).")
            if pd.api.types.infer_dtype(values) not in ("string", "categorical"):
                numbers = as_numbers(values)
                return numbers.astype(bool) if values.dtype.kind == "b" else numbers
        check_complete(values)
        categories = pd.Categorical(values).remove_unused_categories()
        if (n := len(categories.categories)) > MAX_CATEGORIES:
            raise ValueError(
                f"Column {name!r} has {n:,} categories, and each would need a coefficient. "
                f"The limit is {MAX_CATEGORIES:,}."
            )
        check_size(n * len(values))
        if values.dtype.kind in "iuf":  # C() makes the categories; other terms need the numbers.
            return values.to_numpy(float if values.dtype.kind == "f" else np.int64)
        return categories


def _columns_in(factors: Any, data: pd.DataFrame) -> set[Hashable]:
    plain = {factor.expr for factor in factors if factor.eval_method.value == "lookup"}
    code = " ".join(factor.expr for factor in factors if factor.eval_method.value == "python")
    # In Python code a column is `in backticks`, in Q("quotes"), or a bare name that is neither
    # called nor an attribute. formulaic's own list of variables misses some of these.
    named = {a or b for a, b in re.findall(r"`([^`]*)`|(?<![\w.])(\w+)\b(?!\()", code)}
    quoted = re.findall(r"""Q\(['"](.*?)['"]\)""", code)
    return plain | (named.union(quoted) & set(data.columns))


def _quote_dotted(formula: str, data: pd.DataFrame) -> str:
    """Put backticks around names like Sepal.Length, which Python code would read as two."""

    def quote(token: re.Match[str]) -> str:
        is_dotted = re.fullmatch(r"[^\W\d]\w*\.[\w.]*", token[0])
        if is_dotted and token[0].startswith("i.") and token[0][2:] in data.columns:
            raise ValueError(f"For the categories of a column, write C({token[0][2:]}).")
        return f"`{token[0]}`" if is_dotted and token[0] in data.columns else token[0]

    return TOKEN.sub(quote, formula)


def _first_line(error: Exception) -> str:
    return str(error).splitlines()[0]
