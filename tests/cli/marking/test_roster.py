"""Rosters made after the gradebooks' documented formats. None is a real export."""

import json
import re
from importlib.resources import files
from pathlib import Path

import pytest
from homework import page

from rosim.cli.main import main

WORK = (Path(__file__).parent / "record_v1.json").read_text("utf-8")  # s1001, with 3 marks.
TITLE = "Problem set 1: Simulation"
# Each is the file that comes back. What stands between « and » is missing from the export.
CANVAS = f"""Student,ID,SIS User ID,SIS Login ID,Section«,{TITLE}»
    Points Possible,,,,«,5»
"Müller, Zoë",11,0071,S1001,A«,3»
"Okoro, Bo",12,0072,s1002,A«,»
"""
MOODLE = f"""First name;Last name;ID number;Email address;Assignment: {TITLE} (Real)
Zoë;Müller;s1001;zoe@example.org;«3»
Bo;Okoro;;bo@example.org;-
"""
BLACKBOARD = f""""Last Name"\t"First Name"\t"Username"\t"{TITLE} [Total Pts: 5 Score] |4711"
"Müller"\t"Zoë"\t"s1001"\t"«3»"
"Okoro"\t"Bo"\t"s1002"\t""
"""
BRIGHTSPACE = f"""OrgDefinedId,Username,Last Name,First Name,{TITLE} Points Grade \
<Numeric MaxPoints:5>,End-of-Line Indicator
#0041001,#s1001,Müller,Zoë,«3»,#
#0041002,#s1002,Okoro,Bo,,#
"""
NEW_IN_BRIGHTSPACE = f"""Username,Last Name,First Name,«{TITLE} Points Grade,»End-of-Line Indicator
#s1001,Müller,Zoë,«3,»#
#s1002,Okoro,Bo,«,»#
"""
MOODLE_IN_FRENCH = MOODLE.replace("Assignment: ", "Devoir\xa0: ").replace("Real", "Brut")


@pytest.fixture
def join(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/a.ipynb").write_text(WORK.replace("s1001", "S 1001"), "utf-8")
    Path("in/b.ipynb").write_text(WORK.replace("s1001", "s9"), "utf-8")

    def run(content, *options, name="class.csv"):
        Path(name).write_bytes(content)
        return main(["mark", "in", "--roster", name, *options])

    return run


@pytest.mark.parametrize(
    ("text", "encoding", "newline", "suffix"),
    [
        (CANVAS, "utf-8-sig", "\n", ".csv"),
        (CANVAS, "cp1252", "\r\n", ".csv"),
        (MOODLE, "utf-8", "\n", ".csv"),
        (BLACKBOARD, "utf-16", "\r\n", ".xls"),
        (BRIGHTSPACE, "utf-8-sig", "\r\n", ".csv"),
        (NEW_IN_BRIGHTSPACE, "utf-8", "\r\n", ".csv"),
        (MOODLE_IN_FRENCH, "utf-8", "\n", ".csv"),
    ],
    ids=["canvas", "canvas from excel", "moodle", "blackboard", "brightspace", "new", "french"],
)
def test_the_same_file_comes_back_with_marks(text, encoding, newline, suffix, join, capsys):
    parts = text.replace("\n", newline).replace("»", "«").split("«")
    assert join("".join(parts[::2]).encode(encoding), "--feedback=p", name=f"class{suffix}") == 0
    assert re.search(r"(Müller,? Zoë|Zoë Müller) S 1001 3 1 1 0 1 0", page("p/class.html"))
    assert "out of 5 " in page("p/class.html")
    assert "not scaled" not in page("p/class.html")
    assert Path(f"marks{suffix}").read_bytes() == "".join(parts).encode(encoding)
    lines = capsys.readouterr().out.splitlines()
    assert ["Okoro" in line for line in lines if line.startswith("Handed in nothing")] == [True]
    assert "The ID 's9' matches no one. Enter its mark by hand: b.ipynb" in lines
    assert "a.ipynb,s1001,1,1,1,0,1,0,3" in Path("marks-details.csv").read_text("utf-8-sig")


def test_an_unclear_column_of_ids_must_be_named(join, capsys):
    roster = b"name,login,partner,HW\nAnn,s1001,s2,1\nBo,s2,s1001,EX\n"
    assert join(roster) == 1
    assert "--id-column" in capsys.readouterr().err
    assert not list(Path().glob("marks*"))
    assert join(roster, "--id-column", "Login", "--column", "HW", "--replace") == 0
    assert Path("marks.csv").read_bytes() == roster.replace(b"s2,1", b"s2,3")
    assert "Replaced the mark 1 by 3: Ann" in capsys.readouterr().out


def test_the_better_of_two_attempts_is_entered(join, capsys):
    worse = json.loads(WORK)
    worse["cells"] = worse["cells"][:4]
    Path("in/c.ipynb").write_text(json.dumps(worse))
    assert join(b"id\ns1001\n") == 0
    assert Path("marks.csv").read_text().endswith("s1001,3\n")
    assert "c.ipynb: ID used in 2 notebooks: a.ipynb counts" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (b"", [], "as CSV"),
        (b"PK\x03\x04" + bytes(range(256)), [], "as CSV"),
        (b"name,id\nOkoro, Bo,s1001\n", [], "more fields"),
        (b"name,id\nBo,s1001\n", ["--id-column", "login"], "It has name, id"),
        (b"name,id\nBo,s1001\n", ["--column", "id"], "holds the IDs"),
        (b"name,id\nBo,s7\n", ["--id-column", "id"], "nothing was written"),
        (b"id,HW (Brut)\ns1001,\n", ["--column", "HW"], "Is the column 'HW (Brut)'"),
        (b"id,A: HW (Brut),A: HW (Avis)\ns1001,,\n", ["--column", "HW"], "whole heading"),
    ],
)
def test_a_roster_that_cannot_be_used_is_explained(content, options, words, join, capsys):
    assert join(content, *options) == 1
    assert words in capsys.readouterr().err
    assert not list(Path().glob("marks*"))


@pytest.mark.parametrize(
    ("old", "kept"),
    [(old, True) for old in ["30", "3.05", "0", "0.00", "EX"]]
    + [(old, False) for old in ["3,00", "-", "N/A", "In Progress", "Needs Grading(2.00)"]],
)
def test_a_mark_that_the_teacher_entered_is_kept_until_they_ask(old, kept, join, capsys):
    roster = f"name;id;HW\nBo;s1001;{old}\n".encode()
    assert join(roster, "--column", "HW", "--feedback", "pages") == 0
    said = capsys.readouterr().out
    assert ("where ours is 3" in said) == ("empty their cell" in said) == kept
    assert ("that one counts" in Path("pages/students/for-s1001.html").read_text("utf-8")) == kept
    assert Path("marks.csv").read_text().endswith(f";{old if kept else 3}\n")
    assert join(roster, "--column", "HW", "--force", "--replace") == 0
    assert Path("marks.csv").read_text().endswith(";3\n")


def test_a_hand_in_that_cannot_be_marked_is_not_called_missing(join, capsys):
    cell = {"cell_type": "code", "source": 'rosim.problem_set(1, student_id="s2")'}
    Path("in/c.ipynb").write_text(json.dumps({"cells": [cell]}))
    assert join(b"id\ns1001\ns2\n") == 0
    assert "Could not be marked: s2" in capsys.readouterr().out
    assert Path("marks.csv").read_text().endswith("s2,\n")
    assert join(b"id\ns2\n", "--force") == 1
    assert "nothing was written" in capsys.readouterr().err


def test_marks_changed_by_hand_survive_and_both_cures_carry_them_over(join, capsys):
    roster, edited = b"id,HW\ns1001,\ns9,\n", b"id,HW\ns1001,2.5\ns9,\n"
    command = ["mark", "in", "--column", "HW", "--force", "--roster"]
    assert join(roster, "--column", "HW") == 0
    Path("marks.csv").write_bytes(edited)
    assert join(roster, "--column", "HW") == 1
    assert "--force" in capsys.readouterr().err
    assert main([*command, "class.csv"]) == 0
    kept = Path("rosim-replaced/marks-1.csv")
    assert f'--roster "{kept}"' in capsys.readouterr().out
    assert kept.read_bytes() == edited
    for name in (str(kept), "marks.csv"):
        assert main([*command, name]) == 0
        assert Path("marks.csv").read_bytes() == b"id,HW\ns1001,2.5\ns9,0\n"


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        ("name,id,Hw1\nBo,s1001,\n", "the new column 'HW'"),
        ("Stats 101,,\nname,id,HW\nBo,s1001,\n", "the column 'HW'"),
        ("\nname,id,Quiz; part 1,HW\nBo,s1001,,\n,,,\n", "the column 'HW'"),
        ("name,id,HW\nPoints Possible,,10.00\nBo,s1001,\n", "out of 10.00"),
        ("id,HW Points Grade <Numeric MaxPoints:4>\n#s1001,\n", "out of 4"),
        ("name,id,HW\nAl,s1001,\nBo,S1001,\n", "2 rows have this ID"),
    ],
)
def test_an_odd_roster_is_remarked_on(roster, words, join, capsys):
    assert join(roster.encode(), "--column", "HW") == 0
    assert words in capsys.readouterr().out
    assert join(b"name,id,HW\nPoints Possible,,5.00\nBo,s1001,\n", "--column=HW", "--force") == 0
    assert not re.search("new column|scaled|rows have", capsys.readouterr().out)


def test_an_adjusted_mark_in_a_translated_moodle_is_kept(join):
    roster = MOODLE_IN_FRENCH.replace("«3»", "2,50").encode()
    assert join(roster) == 0
    assert Path("marks.csv").read_bytes() == roster


def test_each_set_among_the_hand_ins_gets_its_own_column(join, capsys):
    other = files("rosim.notebooks") / "coursework/3_dense.ipynb"
    unanswered = other.read_text("utf-8").replace('"id": ""', '"id": "s1001"')
    Path("in/c.ipynb").write_text(unanswered, "utf-8")
    assert join(b"id\ns1001\n", "--column", "HW") == 1
    assert "several sets" in capsys.readouterr().err
    assert join(b"id\ns1001\n") == 0
    assert Path("marks.csv").read_text().endswith("s1001,3,0\n")


def test_canvas_gets_back_no_other_assignment(join):
    roster = (
        "Student,ID,SIS Login ID,Section,Notes,Quiz (71),HW (72),Current Score\n"
        ",,,,,Manual Posting,,\n"
        "    Points Possible,,,,,10.00,5.00,(read only)\n"
        "Bo,11,s1001,A,Late,7.50,N/A,75.00\n"
    )
    assert join(roster.encode(), "--column", "HW") == 0
    assert Path("marks.csv").read_text() == (
        "Student,ID,SIS Login ID,Section,HW (72)\n,,,,\n"
        "    Points Possible,,,,5.00\nBo,11,s1001,A,3\n"
    )


@pytest.mark.parametrize("name", ["marks.csv", "marks-details.csv", "marks-written.csv"])
def test_a_table_that_excel_holds_is_named_before_any_work(name, join, monkeypatch, capsys):
    """Windows refuses to open such a file for writing, though os.access allows it."""
    Path(name).write_text("open")
    plain_open = Path.open

    def locked(path, mode="r", *args, **options):
        if path.name == name and set(mode) & set("w+"):
            raise PermissionError(13, "Permission denied")
        return plain_open(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", locked)
    assert join(b"id\ns1001\n", "--force") == 1
    assert f"{name} is read-only, or is open in Excel" in capsys.readouterr().err
    assert [path.name for path in Path().glob("marks*")] == [name]
