"""A file gives the clean table, or an error that names the cause and a cure that works."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rosim import datasets, tables
from rosim.tables import read_table

RENTS = [850, 1200, 975, 1075, 640, 2310]
AREAS = ["north", "süd"] * 3
TABLE = pd.DataFrame({"rent": np.array(RENTS, float), "area": AREAS})


def typed(form="{}", sep=",", header=("area", "rent")):
    cells = [form(rent) if callable(form) else form.format(rent) for rent in RENTS]
    return "".join(sep.join(row) + "\n" for row in [header, *zip(AREAS, cells, strict=True)])


def european(rent):
    return f"{rent:,}".replace(",", ".")


CLEAN = typed()
ORDINARY = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons": typed(sep=";"),
    "tabs": typed(sep="\t"),
    "bars": typed(sep="|"),
    "spaces": typed(sep=", "),
    "quotes": typed('"{}"', header=('"area"', '"rent"')),
    "names": typed(header=(" AREA", "Rent ")),
    "title": "Rents, March\n\n" + typed(sep=";"),
    "title that is a name": "Rent,\n,\n" + CLEAN,
    "separator line": "sep=;\n" + typed(sep=";"),
    "comma in a name": typed("{};x", ";", ("area", "rent", "Quiet, or not")),
    "semicolon in a name": typed("{},x", header=("area", "rent", '"quiet; or not"')),
    "break in a name": typed("{},x", header=("area", "rent", '"your\nnote"')),
    "semicolon and break in a name": typed("{},x", header=("area", "rent", '"well; or\nnot"')),
    "title on two lines": '"Rents;\nMarch",\n' + CLEAN,
    "title with a spaced quote": 'Rents, "March\n2026"\n' + CLEAN,
    "title with another separator": 'Rents;"March\n2026"\n' + CLEAN,
    "inches in the title": 'Flats with a 50" screen\n' + typed('"{}"'),
    "yen": typed('"{:,}円"'),
    "prose on two lines": typed('{},"big, old,\nbuilt 1900"', header=("area", "rent", "note")),
    "empty rows": CLEAN.replace("975\n", "975\n\n,\n  \n") + ",\n\n",
    "spaces in another column": "id," + CLEAN.replace("\n", "\nx,")[:-2] + "  \n",
    "spare separator": typed("{},"),
    "remarks on some rows": typed(header=("area", "rent", "note")).replace("975", "975,quiet"),
    "exponents": typed("{:.3E}"),
    "thousands": typed('"{:,}"'),
    "dollars": typed('"${:,.2f}"'),
    "dollars on one row": CLEAN.replace("1200", '"$1,200"'),
    "euros": typed(lambda rent: european(rent) + ",00 €", ";"),
    "french": typed(lambda rent: f"{rent:,},0".replace(",", "\u202f", rent > 999), ";"),
    "swiss": typed(lambda rent: f"CHF {rent:,}".replace(",", "'"), ";"),
    "quoted decimal commas": typed('"{},0"'),
    "per cent": typed("{} %"),
    "spaces round a label": CLEAN.replace("north,975", " north\xa0,975"),
    "accent stored apart": CLEAN.replace("ü", "u\u0308", 1),
    "total": CLEAN + "Razem,7050\n",
    "total and mean": CLEAN + "\n,7050\n,1175\n",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_file_gives_the_clean_table(read, name):
    pd.testing.assert_frame_equal(read(ORDINARY[name]), TABLE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_so_does_each_encoding(read, encoding):
    pd.testing.assert_frame_equal(read(ORDINARY["euros"], encoding=encoding), TABLE)


def test_it_says_what_it_did(read, capsys):
    read("Mieten\n\n" + ORDINARY["euros"] + "north;\n\n;7.050,00 €\n", drop_missing=True)
    assert capsys.readouterr().out == (
        "Read 6 rows: header in row 3, € taken off 'rent', decimal mark ','.\n"
        "Left out row 11 as empty; row 12 as a summary; row 10 for a gap.\n"
    )


UNITS = CLEAN.replace("\n", "\n,euros\n", 1)
GAP = CLEAN + "north,NA\n"
# A file, words from its error, and the file and options after the cure that the error names.
CURABLE = [
    (typed(european), "'2.310' in row 7.*decimal=", typed(european), {"decimal": ","}),
    (typed("{:,}", ";"), "'2,310' in row 7.*decimal=", typed("{:,}", ";"), {"decimal": "."}),
    (GAP, "1 missing value, in row 8.*drop_missing", GAP, {"drop_missing": True}),
    (CLEAN + "north,?\n", r"'\?' in row 8.*empty", CLEAN + "north,\n", {"drop_missing": True}),
    (CLEAN.replace("north,975", ",975"), "row 4.*fill it down", CLEAN, {}),
    (CLEAN + "north,inf\n", "'inf' in row 8.*Correct", CLEAN, {}),
    (UNITS, "'euros' in row 2.*skip_rows", UNITS, {"skip_rows": [2]}),
    (CLEAN.replace("975", "<975"), "'<975' in row 4.*Correct", CLEAN, {}),
    (CLEAN.replace("975", "975%"), "'975%' in row 4.*one unit", typed("{}%"), {}),
    (typed("${}").replace("$975", "€975"), "one unit", typed("${}"), {}),
    (CLEAN.replace("north,975", "North.,975"), r"'North.' \(row 4\).*alike", CLEAN, {}),
    (typed("{:,}"), "Row 3 has 3 values.*quotes", typed('"{:,}"'), {}),
    (typed("{:,}", header=("area", "rent", "note")), "shifted", typed('"{:,}"'), {}),
    (typed("{:,},", header=("area", "rent", "note")), "Row 3.*shifted", typed('"{:,}",'), {}),
    ("area,rent,size\na,1,109,50\nb,838\n", "Row 2 has 4 values", CLEAN, {}),
    (CLEAN + "From: a survey, March, 2026\n", "Row 8.*footnote", CLEAN, {}),
    (
        typed(sep="\t").replace("\nn", "\n1\tn").replace("\ns", "\n2\ts"),
        "every column a heading",
        "row\t" + typed(sep="\t").replace("\nn", "\n1\tn").replace("\ns", "\n2\ts"),
        {},
    ),
    (CLEAN + "north,#DIV/0!\n", "drop_missing", CLEAN + "north,#NULL!\n", {"drop_missing": True}),
    (typed("{},5"), "Row 2 has 3 values", CLEAN, {}),
    (CLEAN.replace("süd,1200", '"süd,1200'), "stray quotation mark", CLEAN, {}),
    (CLEAN.replace("süd,1200", '"süd,1200').replace("süd,1075", '"süd,1075'), "stray", CLEAN, {}),
    (CLEAN.replace("rent", "rents"), "Did you mean 'rents'", CLEAN, {}),
    (CLEAN.partition("\n")[2], "add a header", CLEAN, {}),
    (typed("{0},{0}", header=("area", "rent", "rent")), "twice", CLEAN, {}),
]


@pytest.mark.parametrize(("text", "message", "mended", "options"), CURABLE)
def test_a_doubtful_file_is_refused_and_the_cure_works(read, text, message, mended, options):
    with pytest.raises(ValueError, match=message):
        read(text)
    pd.testing.assert_frame_equal(read(mended, **options), TABLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "empty"), ("area,rent\n", "no rows"), ("area,rent\na,\n,5\n", "no rows")],
)
def test_a_file_with_no_data_says_so(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, drop_missing=True)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("850,5|920,25", [850.5, 920.25]),
        ("1.200|0.451", [1.2, 0.451]),
        ("1.200|3.45", [1.2, 3.45]),
        ("1.200|1.200.000|850,5", [1200, 1_200_000, 850.5]),
        ("12,34,567.5|1", [1_234_567.5, 1]),
        ("($3.50)|-$4|$-5", [-3.5, -4, -5]),
        ("$(300.00)|$ (1,200.50)|$5", [-300, -1200.5, 5]),
        ("(3,50 €)|(4,00) €", [-3.5, -4]),
        ("TRUE|FALSE", [1, 0]),
    ],
)
def test_a_lone_column_of_numbers(read, cells, numbers):
    assert read("rent\n" + cells.replace("|", "\n"), labels=())["rent"].tolist() == numbers


@pytest.mark.parametrize(
    "cell",
    ["\u20135", "(-5)", "$(5", "5)", "-$-5", "(5))", "1,2,3", "2021-03-01", "12:30", "5-", "-"],
)
def test_what_is_not_a_number_never_becomes_one(read, cell):
    with pytest.raises(ValueError, match="not a number"):
        read(f"area;rent\na;{cell}\nb;{cell}\n")


def test_a_doubtful_mark_is_found_far_down(read):
    with pytest.raises(ValueError, match=r"'1\.200' in row 2002"):
        read("area,rent\n" + "a,5\na,7\n" * 1000 + "a,1.200\n")


@pytest.mark.parametrize(
    "labels", [["NA", "None", "01", "1", "A+", "A-"], ["01", "1", "1.0"], ["TRUE", "false"]]
)
def test_labels_stay_as_typed(read, labels):
    assert read("\n".join(["area", *labels]), numbers=())["area"].tolist() == labels


@settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    cents=st.lists(st.integers(-(10**10), 10**10), min_size=1, max_size=3),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    form=st.sampled_from(["{}", "${}", "{} €", "{}%", "{} kr."]),
    sep=st.sampled_from(",;\t"),
)
def test_numbers_survive_any_way_of_writing_them(read, cents, marks, form, sep):
    cells = [form.format(f"{c / 100:,.2f}".translate(str.maketrans(",.", marks))) for c in cents]
    text = f"area{sep}rent\n" + "".join(f'a{sep}"{cell}"\n' for cell in cells)
    assert read(text)["rent"].tolist() == [c / 100 for c in cents]


@pytest.mark.parametrize(
    "text",
    [
        'rent|1.234|3.412|"2,5"|2.108',
        'rent|1.234|3.412|"2,5"|2.108|"3,1"',
        "rent|1,234|3,412|2.5|2,108",
        "rent|838|1.109|990.5|1.379",
        "rent|1.234|3.412|1.200.000",
        'area,rent|a,"98,125"|b,100|c,100',
        'area,rent|a,"2,375"|b,100|c,"1,125"',
    ],
)
def test_an_odd_cell_never_settles_what_the_others_mean(read, text):
    with pytest.raises(ValueError, match="decimal="):
        read(text.replace("|", "\n"), labels=())


def test_once_the_mark_is_given_the_odd_cell_is_named(read):
    with pytest.raises(ValueError, match="'2,5' in row 4"):
        read('rent\n1.234\n3.412\n"2,5"\n2.108\n', labels=(), decimal=".")


def test_qualtrics_rows_of_headings_are_left_out(read, capsys):
    headings = '\nWhere?,"What is your rent, in €?"\n' + ",".join(['"{""ImportId"":""QID1""}"'] * 2)
    text = CLEAN.replace("\n", headings + "\n", 1)
    pd.testing.assert_frame_equal(read(text), TABLE)
    assert read(text, numbers=())["area"].tolist() == AREAS
    assert "rows 2, 3 as not data" in capsys.readouterr().out


def test_labels_may_differ_in_case_if_the_user_says_so(read):
    text = "area,rent\nAA,1\nAa,5\naa,2\n"
    with pytest.raises(ValueError, match="exact_labels=True"):
        read(text)
    assert read(text, exact_labels=True)["area"].tolist() == ["AA", "Aa", "aa"]


def test_a_file_that_cannot_be_opened_says_why(tmp_path, monkeypatch):
    for name in ["rents.xlsx", "rents.sav"]:
        (tmp_path / name).write_bytes(b"$FL2@(#) SPSS DATA FILE" + bytes(20))
        with pytest.raises(ValueError, match=rf"{name}.*Save it"):
            read_table(tmp_path / name, "rent")
    with pytest.raises(FileNotFoundError, match=r"whole name"):
        read_table(tmp_path / "rents", "rent")
    monkeypatch.setattr(tables, "MAX_WORKBOOK_MB", 1e-5)
    with pytest.raises(ValueError, match=r"is over .* MB"):
        read_table(tmp_path / "rents.xlsx", "rent")


def test_an_old_code_page_is_cured_by_saving_as_utf8(read):
    text = CLEAN.replace("rent", "аренда").replace("ü", "u")
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read(text, "аренда", encoding="cp1251")
    assert read(text, "аренда", encoding="utf-8-sig")["аренда"].tolist() == RENTS


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("Gdańsk", "cp1250"), ("Wrocław", "cp1250"), ("Москва", "cp1251"), ("Αθήνα", "cp1253")],
)
def test_letters_that_were_guessed_are_shown_with_a_cure(read, capsys, label, encoding):
    text = CLEAN.replace("süd", label)
    table = read(text, encoding=encoding)
    assert table["rent"].tolist() == RENTS
    assert f"If {table['area'][1]!r} is garbled, save as CSV UTF-8" in capsys.readouterr().out
    assert read(text, encoding="utf-8-sig")["area"][1] == label
    assert "garbled" not in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_western_labels_are_read_as_typed(read, encoding):
    labels = ["España", "Conceição", "Hämeenpää", "bœuf", "SÃO", "kg/ft³", "under £5k", "¿sí?"]
    assert read("\n".join(["area", *labels]), (), encoding=encoding)["area"].tolist() == labels


def test_an_empty_name_means_no_column(read):
    assert read(CLEAN, labels=[""]).columns.tolist() == ["rent"]


@pytest.mark.parametrize("name", ["acs12", "arbuthnot", "chile", "galton", "newcomb", "stocks"])
def test_the_bundled_files_are_read_whole(name):
    table = datasets.load(name).select_dtypes("number").dropna().astype(float)
    read = read_table(datasets.path(name), table.columns, drop_missing=True)
    pd.testing.assert_frame_equal(read, table.reset_index(drop=True))


def test_a_small_whole_number_does_not_settle_what_a_comma_means(read):
    text = 'area,rent\na,"2,375"\nb,3\nc,"1,125"\n'
    with pytest.raises(ValueError, match="decimal="):
        read(text)
    assert read(text, decimal=",")["rent"].tolist() == [2.375, 3, 1.125]


def test_a_label_that_may_be_a_gap_is_pointed_out(read, capsys):
    read(CLEAN.replace("süd", "NA"))
    assert "Kept 'NA' as a label" in capsys.readouterr().out
