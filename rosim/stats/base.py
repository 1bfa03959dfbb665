"""What a statistic is: the columns that it reads, and one formula of weights on the rows.

Ones give the estimate, counts the bootstrap, a zero the jackknife, and a mask a comparison.
"""

import copy
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rosim._base import Array, Data, Term, as_data, as_numbers, get_term
from rosim.batches import Batch

MOST_PRODUCTS = 4_000_000
"""The most numbers in a table of each row's products: 32 MB."""


@dataclass
class Weights:
    """How often each of the data's rows (columns) is in each of some data sets (rows)."""

    counts: Array

    def only(self, mask: Array) -> "Weights":
        """The same data sets, with only the rows where `mask` is True."""
        return Weights(self.counts * mask)

    def count_and_total(self, *terms: Array) -> Any:
        """Each data set's number of rows, and then its total of each term."""
        return np.einsum("kn->k", self.counts), *(np.vecdot(self.counts, term) for term in terms)

    def products(self, a: Array, b: Array) -> Array:
        """For each data set, a matrix with the total of each term in `a` times each in `b`."""
        if a.ndim == b.ndim == 2 and len(a) < len(self.counts):  # One large product is quicker.
            return np.tensordot(self.counts, a[:, None] * b, (1, 2))
        return (a * self.counts[:, None]) @ b.mT


@dataclass
class Totals:
    """Weights that are never listed, since the batch has a quicker way to add terms up."""

    add_up: Callable
    mask: Array

    def only(self, mask: Array) -> "Totals":
        return Totals(self.add_up, self.mask * mask)

    def count_and_total(self, *terms: Array) -> Any:
        return self.add_up([self.mask, *(self.mask * term for term in terms)])

    def products(self, a: Array, b: Array) -> Array:
        totals = self.add_up([self.mask * x * y for x in a for y in b])
        return np.transpose(list(totals)).reshape(-1, len(a), len(b))


class Undefined(NamedTuple):
    """What stands for the statistic of a data set in which it does not exist."""

    reason: str = ""
    lacks_label: bool = False


class Statistic:
    """A statistic from `rosim.stats`. Call it on data like any other function."""

    convert: Any = staticmethod(as_numbers)
    """What checks each of its columns, and gives their numbers."""
    is_function = False
    """Whether a function of the user's is called, of which nothing is known."""
    needs_data_sets = False
    """Whether each resample must be built, since no formula of weights will do."""
    from_totals = False
    """Whether the formula uses its weights only to add terms up."""
    width = 0
    """Numbers that the formula holds for each data set, unless that is one for each row."""
    is_smooth = True
    """Whether a small change in the data changes it little, as a jackknife needs."""
    guard = ""
    """Which textbook interval backs up its draws: "mean", "sd", "least squares" or none."""
    sign = ""
    """For a comparison of two groups, "-" or "/"."""
    alternative = "two-sided"
    """Which of its tails speaks against a null hypothesis."""
    is_t = False
    """Whether it is a t ratio, which a two-sided test judges by its distance from 0."""
    undefined_when = infinite_when = ""
    cure = ""
    """What avoids undefined draws, when rows are independent."""
    inner: Any
    n_rows: int
    terms: list[Term]
    estimate: Array
    names: Any = None
    """The names of its values, if there are several."""

    def __init__(self, label: str, *columns: Hashable | None) -> None:
        if not all(isinstance(column, Hashable) for column in columns):
            raise TypeError(
                "This builds a statistic from a column's name, such as 'income', not from its "
                "values. The data go to bootstrap, or in a second pair of brackets."
            )
        named = [str(column) for column in columns if column is not None]
        self.label = f"{label} of {' and '.join(named)}" if named else label
        self.columns = columns

    def read(self, data: Data) -> list[Term]:
        """The checked numbers that the formula takes."""
        return [get_term(data, name, self.convert) for name in self.columns]

    def settle(self, *x: Any) -> None:
        """Work out, once, whatever the formula needs of the data's own values."""

    def formula(self, w: Any, *x: Any, **_: Any) -> Array:
        """Its value in each data set, from the weights and the values of its terms."""
        raise NotImplementedError

    def first_value(self, data: Data) -> Array:
        """Its values in the data themselves."""
        return self.of(Batch())[0]

    def on(self, data: Data) -> Self:
        """A copy that has been worked out on the data, and so has `terms` and an `estimate`."""
        with np.errstate(all="ignore"):
            worked = self._worked_out(data)
        if not np.isfinite(worked.estimate).all():
            why = self.infinite_when if np.isinf(worked.estimate).any() else self.undefined_when
            raise ValueError(f"The {self.label} is undefined on the data themselves. {why}")
        return worked

    def _worked_out(self, data: Data) -> Self:
        worked = copy.copy(self)
        worked.n_rows = len(data)
        worked.terms = worked.read(data)
        worked.settle(*(term.values for term in worked.terms))
        worked.estimate = worked.first_value(data)
        return worked

    def of(self, batch: Batch) -> Array:
        """Its values (columns) in each of a batch's data sets (rows)."""
        if self.from_totals and batch.add_up:
            w: Any = Totals(batch.add_up, np.ones(self.n_rows))
        else:
            w = Weights(batch.counts(self.n_rows))
        values = self.formula(w, *map(batch.values, self.terms))
        return values.reshape(len(values), -1)

    def value(self, data: Data) -> Any:
        """Its values in one data set that has been built, or `Undefined`."""
        try:
            return self._worked_out(data).estimate
        except ValueError as error:
            return Undefined(str(error))

    def groups(self, terms: list[Term]) -> dict:
        """The name and the mask of each group that it compares. Otherwise, of all the rows."""
        return {"": True}

    @property
    def innermost(self) -> Any:
        """The statistic that is computed in each of those groups."""
        return self.inner.innermost if self.sign else self

    def __call__(self, data: Any) -> float | pd.Series:
        worked = self.on(as_data(data))
        return worked.labelled(worked.estimate)

    def __repr__(self) -> str:
        return f"<{self.label}>"

    @property
    def row_names(self) -> pd.Index:
        """What a table calls each of its values."""
        return pd.Index([self.label]) if self.names is None else self.names

    def labelled(self, values: Any) -> Any:
        """One value as a float, or several as a Series. Rows of draws as an array or a table."""
        values = np.array(values)
        if self.names is None:
            return float(values[0]) if values.ndim == 1 else values[0]
        if values.ndim == 1:
            return pd.Series(values, self.names)
        return pd.DataFrame(values.T, columns=self.names)
