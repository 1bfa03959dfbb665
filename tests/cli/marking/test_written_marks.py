"""Marks for written answers, from the teacher's table to the totals."""

import csv
from pathlib import Path

import pytest
from homework import RIGHT, SET, hand_in, hand_out, mark, page, rows_of

from rosim.cli.main import main

pytestmark = pytest.mark.usefixtures("classroom")
OPTIONS = "--roster", "class.csv", "--feedback", "pages"


@pytest.fixture(autouse=True)
def handed_in(classroom):
    hand_out()
    hand_in("007", RIGHT, "=1+1; é, a, b, c, d, e, f, g,\nand a second line.")
    hand_in("s2", [RIGHT[0], "0"], "By chance.")
    Path("class.csv").write_text("name,id\nAnn,007\nBo,s2\n")


def enter(*marks, comment="", encoding="utf-8", **style):
    """Save the table as a spreadsheet might: sorted, with other IDs and a column more."""
    rows = rows_of("marks-written.csv")
    for row, value in zip(rows, marks, strict=True):
        row.update(mark=value, comment=comment, id=row["id"].lstrip("'0"), note="mine")
    with open("marks-written.csv", "w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0])[::-1], **style)
        writer.writeheader()
        writer.writerows(rows[::-1])


def totals(source=SET):
    return [row["Week 3"] for row in mark(source, *OPTIONS)]


@pytest.mark.parametrize(
    ("half", "style"), [("1.5", {}), ("1,5", {"delimiter": ";", "encoding": "cp1252"})]
)
def test_they_join_every_total_and_survive_marking_again(half, style, capsys):
    assert totals() == ["2.5", "2"]
    assert "no mark yet: 2" in capsys.readouterr().out
    assert "2.5 of 2.5" in page("pages/students/for-007.html")
    assert rows_of("marks-written.csv")[0]["answer"].startswith("'=1+1")
    enter(half, "0", comment="Très *bien*.", **style)
    entered = Path("marks-written.csv").read_bytes()
    for _ in range(2):
        assert totals() == ["4", "2"]
        assert Path("marks-written.csv").read_bytes() == entered
    assert "no mark yet" not in capsys.readouterr().out
    for words in ["Week 3: 4 of 5.5", "1.5 of 3. Très bien"]:
        assert words in page("pages/students/for-007.html")
    assert "Ann 007 4 2 0.5 1.5" in page("pages/class.html")
    assert [row["written"] for row in rows_of("marks-details.csv")] == ["1.5", "0"]
    hand_in("s3", RIGHT, "Late.")
    assert totals(SET.replace("Why?", "Why so?")) == ["4", "2"]
    after = Path("marks-written.csv").read_bytes()
    assert after.startswith(entered)
    assert after.count(b"\n") == 4


def test_our_earlier_total_gives_way_and_the_teachers_does_not():
    hand_in("s3", ["np.arange(500)", "0"], "Copied.")
    totals()
    Path("class.csv").write_text("id,Week 3\n007,2.50\ns2,1\ns3,0\n")
    totals()
    enter("3", "3", "3")
    assert totals() == ["5.5", "1", "0"]


def test_an_adjustment_is_kept_even_if_we_once_gave_that_total(capsys):
    assert totals() == ["2.5", "2"]
    enter("1", "1")
    assert totals() == ["3.5", "3"]
    enter("2", "2")
    assert totals() == ["4.5", "4"]
    Path("class.csv").write_text("id,Week 3\n007,3.5\ns2,2\n")
    assert totals() == ["3.5", "2"]
    assert capsys.readouterr().out.count("Kept the mark") == 2
    for written in ("0", "3"):  # Our total for s2 passes through the teacher's.
        enter(written, written)
        assert totals() == ["3.5", "2"]


def test_an_old_file_to_import_carries_over_only_the_teachers_changes():
    totals()
    Path("marks.csv").write_text("name,id,Week 3\nAnn,007,2.5\nBo,s2,1\n")
    enter("1", "1")
    totals()
    again = mark(SET, "--roster", "rosim-replaced/marks-1.csv")
    assert [row["Week 3"] for row in again] == ["3.5", "1"]


def test_our_total_gives_way_however_often_one_export_is_marked():
    totals()
    enter("1", "1")
    assert totals() == ["3.5", "3"]
    Path("class.csv").write_text("id,Week 3\n007,3.5\ns2,3\n")
    hand_in("s2", RIGHT, "A better answer.")
    Path("in/2.ipynb").replace("in/1.ipynb")
    assert totals() == ["3.5", "2.5"]
    enter("1", "1", "2")
    assert totals() == ["3.5", "4.5"]


def test_an_answer_that_is_handed_in_twice_is_marked_once(capsys):
    hand_in("s2", RIGHT, "By chance.")
    totals()
    assert len(rows_of("marks-written.csv")) == 2
    assert "no mark yet: 2" in capsys.readouterr().out


def test_a_changed_answer_is_marked_afresh_and_the_best_attempt_counts():
    totals()
    enter("1", "1")
    hand_in("s2", RIGHT, "A better answer.")
    assert totals() == ["3.5", "3"]
    enter("1", "1", "2")
    assert totals() == ["3.5", "4.5"]


@pytest.mark.parametrize("bad", ["4", "-1", "good", "nan", "2/3"])
def test_a_mark_that_cannot_be_is_refused_and_nothing_changes(bad, capsys):
    totals()
    enter("1", bad)
    before = Path("marks.csv").read_bytes()
    assert main(["mark", "in", "--set", "week3.py", "--force", *OPTIONS]) == 1
    assert f"s2 has {bad!r} for 'Why?'. Give a number from 0 to 3" in capsys.readouterr().err
    assert Path("marks.csv").read_bytes() == before


def test_a_table_without_its_keys_is_refused(capsys):
    Path("marks-written.csv").write_text("id,question,answer,out of,mark,comment\ns2,,,,1,\n")
    assert main(["mark", "in", "--set", "week3.py"]) == 1
    assert "column 'key'" in capsys.readouterr().err


def test_a_roster_with_decimal_commas_gets_them():
    Path("class.csv").write_text("id;Quiz\n007;2,5\n")
    mark(SET, *OPTIONS)
    assert Path("marks.csv").read_text() == "id;Quiz;Week 3\n007;2,5;2,5\n"


def test_a_roster_with_semicolons_and_no_decimals_gets_commas():
    Path("class.csv").write_text("name;id\nAnn;007\n")
    mark(SET, *OPTIONS)
    assert Path("marks.csv").read_text() == "name;id;Week 3\nAnn;007;2,5\n"


def test_an_imported_total_of_ours_follows_a_changed_written_mark():
    totals()
    enter("1", "1")
    assert totals() == ["3.5", "3"]
    Path("class.csv").write_text("id,Week 3\n007,3.50\ns2,4.5\n")
    enter("2", "2")
    assert totals() == ["4.5", "4.5"]


def test_totals_adjusted_in_our_own_table_are_carried_over():
    mark(SET)
    table = Path("marks.csv")
    table.write_text(table.read_text("utf-8").replace("0.5,2.5", "0.5,9"), "utf-8")
    mark(SET, "--roster", "marks.csv", "--column", "total")
    assert [row["total"] for row in rows_of("marks.csv")] == ["9", "2"]
