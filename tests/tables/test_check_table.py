"""A table that pandas has read gets the checks of a file."""

from io import StringIO

import pandas as pd
import pytest

import rosim

RENTS = [850, 1200, 975, 1075, 640, 2310]
CLEAN = "area;rent\nnorth;850\nsouth;1200\nnorth;975\nsouth;1075\nnorth;640\nsouth;2310\n"
POINTS = CLEAN.replace("1200", "1.200").replace("1075", "1.075").replace("2310", "2.310")


def check(text, value="rent", drop_missing=False, **options):
    table = pd.read_csv(StringIO(text), sep=";", **options)
    typed = pd.read_csv(StringIO(text), sep=";", **options | {"dtype": str, "converters": None})
    decimal = options.get("decimal")
    return rosim.check_table(
        table, value, "area", typed=typed, decimal=decimal, drop_missing=drop_missing
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN + ";\n", {}),
        (CLEAN.replace("1200", "1.200e+03"), {}),
        (CLEAN.replace("1200", "1,200"), {"thousands": ","}),
        (CLEAN.replace("1200", "1200.0"), {}),
        (CLEAN.replace("1200", "$1200"), {"converters": {"rent": lambda t: int(t.strip("$"))}}),
        (POINTS, {"thousands": ".", "decimal": ","}),
        (CLEAN + "north;\n", {"drop_missing": True}),
    ],
)
def test_a_well_read_table_passes(text, options):
    assert check(text, **options)["rent"].tolist() == RENTS


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN + "Razem;7050\n", {}, "the like in row 6 "),
        (CLEAN + ";7050\n;1175\n", {"drop_missing": True}, "the like in rows 6, 7 "),
        (CLEAN + "Average:;1175\n", {}, "the like in row 6 "),
        (CLEAN + "north;\n", {}, "1 missing value, in row 6"),
        (CLEAN + "North;5\n", {}, "two groups"),
        (CLEAN + "north;inf\n", {"drop_missing": True}, "1 infinite value"),
        (CLEAN.replace("1200", "$1200"), {}, r"'\$1200'.*read_table"),
        (POINTS, {}, "'2.310' in row 5.*decimal="),
        (CLEAN.replace("850", "850,5"), {"thousands": ","}, "decimal mark was dropped"),
        (CLEAN.replace("0\n", "0;\n").replace("5\n", "5;\n"), {}, "more values.*read_table"),
        (CLEAN.replace("south", '"south', 2), {}, "stray quotation mark"),
        ("area;rent;rent\na;1;2\n", {}, "twice"),
        ("area;850\na;1\n", {"value": "850"}, "is a number"),
        ("area;rent\n", {}, "no rows"),
        ("area;rent\na;\n", {}, "1 missing value"),
    ],
)
def test_a_fault_is_named(text, options, message):
    with pytest.raises(ValueError, match=message):
        check(text, **options)


def test_chosen_rows_pass_once_they_are_numbered_again():
    north = pd.read_csv(StringIO(CLEAN), sep=";").query("area == 'north'")
    with pytest.raises(ValueError, match=r"table\.reset_index\(drop=True\)"):
        rosim.check_table(north, "rent")
    assert rosim.check_table(north.reset_index(drop=True), "rent")["rent"].tolist() == RENTS[::2]


def test_other_columns_may_hold_anything():
    table = pd.DataFrame(
        {
            "rent": pd.array([*RENTS, None], "Int64"),
            "stay": pd.to_timedelta([*RENTS, 1], "D"),
            "rooms": [[1, 2]] * 7,
        }
    )
    pd.testing.assert_frame_equal(rosim.check_table(table, "rent", drop_missing=True), table[:6])


def test_a_named_index_may_be_in_any_order():
    table = pd.DataFrame({"id": list("zaybxc"), "area": list("nsnsns"), "rent": RENTS})
    table = table.set_index("id")
    pd.testing.assert_frame_equal(rosim.check_table(table, "rent", "area"), table)
    table.loc["m"] = ["Median", 1025]
    with pytest.raises(ValueError, match=r"row 'm' \('Median'\)"):
        rosim.check_table(table, "rent", "area")


def test_labels_may_differ_in_case_if_the_user_says_so():
    table = pd.DataFrame({"genes": ["AA", "Aa", "aa"], "height": [3, 5, 4]})
    assert len(rosim.check_table(table, "height", "genes", exact_labels=True)) == 3
