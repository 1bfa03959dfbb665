"""From a formula and a DataFrame to the terms of a regression."""

import math
import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import (
    Data,
    Term,
    as_numbers,
    check_complete,
    get_column,
    holds_numbers_as_text,
    no_such_column,
    text_problem,
)
from rosim._base.formula_slips import check_slips
from rosim._base.inputs import check_size

MAX_CATEGORIES = 1000
ADVICE = "Write it like 'y ~ x + z', with `backticks` around a name that has spaces or dots."

COLUMN_IN_CODE = r"""(?x)
    `([^`]*)` | Q\(['"](.*?)['"]\)  # in backticks, or in Q("quotes")
    | '[^']*' | "[^"]*"             # Other text in quotes names nothing.
    | (?<![\w.]) (\w+)\b (?!\(|=[^=])  # a bare name, but no attribute, function or keyword
"""
"""formulaic's own list of variables misses some of these."""


@lru_cache(maxsize=100)
def parse(formula: str) -> Any:
    """The formula as formulaic reads it, or an error that shows the form."""
    import formulaic

    check_slips(str(formula))
    try:
        parsed: Any = formulaic.Formula(str(formula))
    except (formulaic.errors.FormulaicError, SyntaxError) as error:
        raise ValueError(
            f"Cannot read {formula!r}: {str(error).splitlines()[0]} {ADVICE}"
        ) from None
    if not all(len(getattr(parsed, side, ())) for side in ("lhs", "rhs")):
        raise ValueError(f"The formula {formula!r} needs a response, ~, and predictors. {ADVICE}")
    return parsed


class Formula:
    """A formula that has been worked out on one data set.

    Categories and transforms such as `center(x)` are fixed here, once, so that a coefficient
    means the same in every resample.
    """

    def __init__(self, text: str, data: Data) -> None:
        if not isinstance(data, pd.DataFrame):
            raise TypeError(f"The formula {text!r} names columns, so it needs a DataFrame.")
        for name in re.findall(r"\w+\.[\w.]+", text):  # Python code would read Sepal.Length as two.
            if name in data:
                text = re.sub(rf"""(?<![\w.`'"]){re.escape(name)}(?![\w.])""", f"`{name}`", text)
        parsed = parse(text)
        self.left = Side(parsed.lhs, data)
        self.right = Side(parsed.rhs, data)
        for term in self.left.known:
            if term.name != term.source:  # Only a category's level is named otherwise.
                name = min(term.columns, key=str)
                last = max(data[name].tolist())  # "Yes" sorts after "No".
                raise ValueError(
                    f"The response {name!r} holds categories, such as {last!r}, where numbers are "
                    f"needed. For yes or no, write I({in_formula(name)} == {last!r})."
                )

    def response(self, data: Data) -> Term:
        """The one response of a least-squares fit."""
        y, *others = self.left.terms(data)
        if others:
            raise ValueError(f"Put one response left of the ~. You gave {others[0].name} as well.")
        return y


class Side:
    """The terms on one side of the ~."""

    def __init__(self, parsed: Any, data: pd.DataFrame) -> None:
        self.data = data
        self.sources = {part: _columns_in(part, data) for part in parsed}
        self.columns = set().union(*self.sources.values())
        self.labels = set(re.findall(r"\bC\(`?([^`,)]+)", str(parsed)))
        self.labels |= set(re.findall(r"""(\w+)`? *[=!]= *['"]""", str(parsed)))  # I(arm == '1')
        self.spec: Any = parsed
        self.known = self._work_out(data)

    def terms(self, data: Any) -> list[Term]:
        """The terms in the data or in a resample. formulaic is slow, so it is spared if need be."""
        is_same = all(self.data[name].equals(data.get(name)) for name in self.columns)
        return self.known if is_same and len(data) == len(self.data) else self._work_out(data)

    def _work_out(self, data: pd.DataFrame) -> list[Term]:
        """The columns as they are, if each part is one of numbers. Otherwise formulaic's terms."""
        table = {name: self._column(data, name) for name in sorted(self.columns, key=str)}
        plain = {name: np.asarray(x, float) for name, x in table.items() if x.dtype.kind in "bf"}
        plain["1"] = np.broadcast_to(1.0, len(data))
        terms = []
        for part, used in self.sources.items():
            if str(part) not in plain:
                return self._evaluate(pd.DataFrame(table, copy=False), data)
            name = "Intercept" if part == "1" else str(part)
            terms.append(Term(name, used, plain[str(part)], source=name))
        return terms

    def _evaluate(self, table: pd.DataFrame, data: pd.DataFrame) -> list[Term]:
        import formulaic

        for part, used in self.sources.items():
            labels = [x for x in used if x in self.labels or table[x].dtype == "category"]
            n_levels = math.prod(table[name].nunique() for name in labels)
            if n_levels > MAX_CATEGORIES:
                raise ValueError(
                    f"The term {part} has {n_levels:,} categories, and each would need a "
                    f"coefficient. The limit is {MAX_CATEGORIES:,}."
                )
            check_size(n_levels * len(table))
        spec = formulaic.ModelSpec.from_spec(self.spec, na_action="ignore", output="numpy")
        try:
            with np.errstate(all="ignore"):
                matrix: Any = spec.get_model_matrix(table, context={"sqrt": np.sqrt})
        except formulaic.errors.FormulaicError as error:
            if isinstance(error.__cause__, NameError):
                raise ValueError(no_such_column(error.__cause__.name, data)) from None
            raise ValueError(f"Cannot work out the formula: {str(error).splitlines()[0]}") from None
        self.spec = matrix.model_spec
        terms = []
        for part, places in self.spec.term_indices.items():
            for i in places:
                name = self.spec.column_names[i]
                values = np.asarray(matrix)[:, i].astype(float)
                if n := np.count_nonzero(~np.isfinite(values)):
                    raise ValueError(
                        f"The term {name} is undefined in {n:,} of the rows, as the log of 0 or of "
                        "a negative number is. Leave those rows out, or use another transform."
                    )
                source = ":".join(factor.expr for factor in part.factors)
                terms.append(Term(name, self.sources[part], values, source=source))
        return terms

    def _column(self, data: pd.DataFrame, name: Hashable) -> Any:
        """Numbers, unless the column holds text or categories or stands in C()."""
        values = pd.Series(get_column(data, name)).infer_objects()
        if name not in self.labels:
            if holds_numbers_as_text(values):
                raise ValueError(
                    f"If {name!r} names groups, write C({in_formula(name)}). {text_problem(values)}"
                )
            if pd.api.types.infer_dtype(values) not in ("string", "categorical"):
                numbers = as_numbers(values)
                return numbers > 0 if values.dtype.kind == "b" else numbers
        check_complete(values)
        if values.dtype.kind in "iuf":  # C() makes the categories; other terms need the numbers.
            return values.to_numpy(float if values.dtype.kind == "f" else np.int64)
        return pd.Categorical(values).remove_unused_categories()


def in_formula(name: Hashable) -> str:
    """A column's name as a formula needs it."""
    return f"{name}" if str(name).isidentifier() else f"`{name}`"


def _columns_in(part: Any, data: pd.DataFrame) -> set[Hashable]:
    plain = {factor.expr for factor in part.factors if factor.eval_method.value == "lookup"}
    code = " ".join(factor.expr for factor in part.factors if factor.eval_method.value == "python")
    found = re.findall(COLUMN_IN_CODE, code)
    return plain | {name for name in map("".join, found) if name in data}
