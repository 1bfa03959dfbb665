"""What the bootstrap says when it is handed gaps, text or the wrong name."""

from decimal import Decimal
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import rosim
from rosim import stats
from rosim.columns import as_data, as_numbers, holds_numbers_as_text

STATISTICS = {
    "mean": stats.mean("pay"),
    "median": stats.median("pay"),
    "ols": stats.ols("pay ~ age"),
    "function": lambda table: table["pay"].mean(),
}
each_statistic = pytest.mark.parametrize("statistic", STATISTICS.values(), ids=STATISTICS)


def table(pay):
    return pd.DataFrame({"pay": pay, "age": [20, 35, 41, 58], "unused": [None, 1, None, np.inf]})


@each_statistic
@pytest.mark.parametrize(
    ("pay", "message"),
    [
        ([1, np.nan, np.nan, 4], r"'pay' has 2 missing values.*dropna\(subset=\['pay'\]\)"),
        (pd.array([1, None, 3, 4], dtype="Int64"), "'pay' has 1 missing value"),
        ([1, np.inf, 3, 4], "'pay' has 1 infinite value.*isfinite"),
        (["$900", "$2,000", "$30", "$4"], r"'pay' has text, such as '\$900'.*converters"),
        (["1", "1,5", "3", "4"], "'pay' has text, such as '1,5'.*decimal="),
        (["1", "-", "3", "4"], "'pay' has text, such as '-'.*na_values="),
    ],
)
def test_a_bad_column_is_named_with_its_remedy(statistic, pay, message):
    with pytest.raises(ValueError, match=message):
        rosim.bootstrap(table(pay), statistic, 10, rng=1)


@each_statistic
def test_gaps_in_other_columns_do_not_matter(statistic):
    data = table([1.0, 5, 3, 4])
    assert np.array_equal(statistic(data), statistic(data[["pay", "age"]]))
    result = rosim.bootstrap(pd.concat([data] * 10), statistic, 10, rng=1)
    assert np.allclose(result.estimate, statistic(data))


@each_statistic
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pay;age\n1;20\n2;30", "'pay;age'.*sep=';'"),
        ("Survey,\npay,age\n1,20\n2,30", "title.*skiprows="),
        ("Pay,age\n1,20\n2,30", "Did you mean 'Pay'"),
        ("pya,age\n1,20\n2,30", "Did you mean 'pya'"),
    ],
)
def test_an_absent_column_is_explained(statistic, text, message):
    with pytest.raises(ValueError, match=message):
        rosim.bootstrap(pd.read_csv(StringIO(text)), statistic, 10, rng=1)


@pytest.mark.parametrize("dtype", ["int8", "bool", "Int64", "Float64", "boolean", "object"])
def test_every_kind_of_number_becomes_floats(dtype):
    numbers = as_numbers(pd.Series([1, 0, 1]).astype(dtype))
    assert (numbers.dtype, numbers.tolist()) == (float, [1, 0, 1])


def test_clean_floats_are_not_copied():
    values = np.linspace(0, 1, 5)
    assert np.shares_memory(as_numbers(values), values)


@pytest.mark.parametrize("kind", [object, "arrow"])
def test_decimals_are_numbers(kind):
    if kind == "arrow":
        kind = pd.ArrowDtype(pytest.importorskip("pyarrow").decimal128(5, 2))
    values = pd.Series([Decimal("1.25"), Decimal(3), None], dtype=kind)
    assert as_numbers(values[:2]).tolist() == [1.25, 3]
    assert not holds_numbers_as_text(values)
    with pytest.raises(ValueError, match="1 missing value"):
        as_numbers(values)


def test_the_index_is_kept():
    data = table([1, 2, 3, 4]).set_index("age")
    assert as_data(data).index.tolist() == as_data(data.pay).index.tolist() == [20, 35, 41, 58]


COLUMNS = {"pay": [1.5, None, 3.0], "job": ["a", "b", "a"]}


def test_a_dict_of_columns_is_a_table():
    pd.testing.assert_frame_equal(as_data(COLUMNS), pd.DataFrame(COLUMNS))
    with pytest.raises(ValueError, match="differ in length"):
        as_data({"treated": pd.Series([1, 2, 3]), "control": pd.Series([4, 5])})
    with pytest.raises(TypeError, match="whole columns"):
        as_data({"yes": 12, "no": 30})


@pytest.mark.parametrize(("library", "maker"), [("polars", "DataFrame"), ("pyarrow", "table")])
def test_another_librarys_table_becomes_the_pandas_one(library, maker):
    theirs = getattr(pytest.importorskip(library), maker)(COLUMNS)
    pd.testing.assert_frame_equal(as_data(theirs), pd.DataFrame(COLUMNS))
    pd.testing.assert_series_equal(as_data(theirs["pay"]), pd.DataFrame(COLUMNS)["pay"])


def test_a_table_needs_only_named_columns():
    class Table:
        columns = tuple(COLUMNS)
        __getitem__ = staticmethod(lambda name: pd.Series(COLUMNS[name]))

        def to_pandas(self):
            raise ModuleNotFoundError("pyarrow")

    pd.testing.assert_frame_equal(as_data(Table()), pd.DataFrame(COLUMNS))
