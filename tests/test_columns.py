"""What the bootstrap says when it is handed gaps, text or the wrong name."""

import re
from decimal import Decimal
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import rosim
from rosim import stats
from rosim._base.columns import as_data, as_numbers, get_column, holds_numbers_as_text
from rosim.tables import read_table

STATISTICS = {
    "mean": stats.mean("pay"),
    "median": stats.median("pay"),
    "ols": stats.ols("pay ~ age"),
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
        (["$900", "$2,000", "$30", "$4"], r"'pay' has text, such as '\$900'.*read_table"),
        (["1", "1,5", "3", "4"], "'pay' has text, such as '1,5'.*read_table"),
        (["1", "-", "3", "4"], "'pay' has text, such as '-'.*read_table"),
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
        ("pay;age\n1;20\n2;30", "'pay;age'.*read_table"),
        ("Survey,\npay,age\n1,20\n2,30", "misread.*read_table"),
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
    with pytest.raises(ValueError, match="whole columns"):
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


@pytest.mark.parametrize(
    "text",
    [
        'pay,age\n$900,1\n"$2,000",2',
        "pay;age\n900,0;1\n2000,0;2",
        "Survey,\npay,age\n900,1\n2000,2",
    ],
)
def test_read_table_cures_what_it_is_named_for(text, tmp_path):
    (path := tmp_path / "pay.csv").write_text(text)
    for misread in (pd.read_csv(path, on_bad_lines="skip"), path, str(path)):
        with pytest.raises((ValueError, TypeError), match=r"rosim\.read_table\(path, numbers="):
            as_numbers(get_column(as_data(misread), "pay"))
    assert read_table(path, numbers=["pay"], labels=["age"])["pay"].tolist() == [900, 2000]


DATES = pd.to_datetime(["2020-01-01", "2020-01-03"])


@pytest.mark.parametrize(
    ("values", "name", "cure", "cured"),
    [
        ([1, np.nan], None, "pd.Series(values).dropna()", [1]),
        ([1, np.nan], "pay", "data.dropna(subset=['pay'])", [1]),
        ([1, np.inf], None, "values[np.isfinite(values)]", [1]),
        ([1, np.inf], "pay", "data[np.isfinite(data['pay'])]", [1]),
        (["1", "2"], None, "pd.to_numeric(values)", [1, 2]),
        (["yes", "no"], None, "values == 'yes'", [1, 0]),
        (DATES, None, "(dates - dates.min()).dt.days", [0, 2]),
    ],
)
def test_the_code_in_a_message_runs_and_cures(values, name, cure, cured):
    values = pd.Series(values, name=name)
    with pytest.raises(ValueError, match=re.escape(cure)):
        as_numbers(values)
    names = {"np": np, "pd": pd, "values": values, "dates": values, "data": values.to_frame()}
    assert as_numbers(eval(cure, names)).tolist() == cured


def test_a_name_in_the_index_is_pointed_out():
    data = table([1, 2, 3, 4]).set_index("age")
    with pytest.raises(ValueError, match=r"data\.reset_index\(\)"):
        get_column(data, "age")
    assert get_column(data.reset_index(), "age").tolist() == [20, 35, 41, 58]


def test_huge_whole_numbers_are_refused_until_shifted():
    values = np.array([2**60, 2**60 + 1])
    with pytest.raises(ValueError, match=f"Subtract {2**60}"):
        as_numbers(values)
    assert as_numbers(values - 2**60).tolist() == [0, 1]
