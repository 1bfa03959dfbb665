"""Rosters made after the gradebooks' documented formats. None is a real export."""

import json
from pathlib import Path

import pytest

from rosim.course.commands.cli import main

WORK = (Path(__file__).parent / "record_v1.json").read_text("utf-8")  # s1001, with 3 marks.
TITLE = "Problem set 1: Simulation"
# Each is the file that comes back. What stands between « and » is missing from the export.
CANVAS = f"""Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71),Current Score«,{TITLE}»
,,,,,Manual Posting,«,»
    Points Possible,,,,,10.00,(read only)«,5»
"Müller, Zoë",11,0071,S1001,A,7.50,75.00«,3»
"Okoro, Bo",12,0072,s1002,A,,«,»
"""
MOODLE = f"""First name;Last name;ID number;Email address;Assignment: {TITLE} (Real)
Zoë;Müller;s1001;zoe@example.org;«3»
Bo;Okoro;;bo@example.org;-
"""
BLACKBOARD = f""""Last Name"\t"First Name"\t"Username"\t"{TITLE} [Total Pts: 5 Score] |4711"
"Müller"\t"Zoë"\t"s1001"\t"«3»"
"Okoro"\t"Bo"\t"s1002"\t""
"""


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
    ],
    ids=["canvas", "canvas from excel", "moodle", "blackboard"],
)
def test_the_same_file_comes_back_with_marks(text, encoding, newline, suffix, join, capsys):
    parts = text.replace("\n", newline).replace("»", "«").split("«")
    assert join("".join(parts[::2]).encode(encoding), name=f"class{suffix}") == 0
    assert Path(f"marks{suffix}").read_bytes() == "".join(parts).encode(encoding)
    lines = capsys.readouterr().out.splitlines()
    assert ["Okoro" in line for line in lines if line.startswith("Handed in nothing")] == [True]
    assert "The ID 's9' matches no one: b.ipynb" in lines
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
    ],
)
def test_a_roster_that_cannot_be_used_is_explained(content, options, words, join, capsys):
    assert join(content, *options) == 1
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "kept"), [("30", True), ("3.05", True), ("EX", True), ("3,00", False), ("-", False)]
)
def test_a_mark_that_the_teacher_entered_is_kept_until_they_ask(old, kept, join, capsys):
    roster = f"name;id;HW\nBo;s1001;{old}\n".encode()
    assert join(roster, "--column", "HW") == 0
    assert ("which --replace makes 3" in capsys.readouterr().out) == kept
    assert Path("marks.csv").read_text().endswith(f";{old if kept else 3}\n")
    assert join(roster, "--column", "HW", "--force", "--replace") == 0
    assert Path("marks.csv").read_text().endswith(";3\n")


def test_a_hand_in_that_cannot_be_marked_is_not_called_missing(join, capsys):
    cell = {"cell_type": "code", "source": 'rosim.problem_set(1, student_id="s2")'}
    Path("in/c.ipynb").write_text(json.dumps({"cells": [cell]}))
    assert join(b"id\ns1001\ns2\n") == 0
    assert "Could not be marked: s2" in capsys.readouterr().out
    assert Path("marks.csv").read_text().endswith("s2,\n")
