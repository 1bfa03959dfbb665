"""`rosim mark`, on a notebook saved with version 1 of the record and on spoilt copies of it."""

import csv
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rosim.course.commands.cli import main
from rosim.course.coursework import record
from rosim.course.coursework.mark import mark_notebook
from rosim.course.coursework.sheet import as_text

# Never regenerate this file: it stands for work that students have already handed in.
# Questions 1, 2 and 4 are right, 3 is wrong and 5 is unanswered.
FIXTURE = Path(__file__).parent / "record_v1.json"


def handed_in(student_id=None):
    notebook = json.loads(FIXTURE.read_text(encoding="utf-8"))
    for fields in records(notebook) if student_id is not None else []:
        fields["id"] = student_id
    return notebook


def bundles(notebook):
    found = (out.get("data", {}) for cell in notebook["cells"] for out in cell.get("outputs", []))
    return [bundle for bundle in found if record.MIME in bundle]


def records(notebook):
    """The choice of ID, then questions 1 to 5."""
    return [bundle[record.MIME] for bundle in bundles(notebook)]


@pytest.fixture
def mark(tmp_path):
    def run(contents, *options):
        for name, content in contents.items():
            path = tmp_path / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                content if isinstance(content, bytes) else json.dumps(content).encode()
            )
        out = tmp_path / "marks.csv"
        assert main(["mark", str(tmp_path / "in"), "--out", str(out), *options]) == 0
        with out.open(encoding="utf-8-sig", newline="") as file:
            return {row.pop("file"): row for row in csv.DictReader(file)}

    return run


def test_version_1_is_marked(mark):
    marks = {"q1": "1", "q2": "1", "q3": "0", "q4": "1", "q5": "0", "total": "3"}
    assert mark({"a.ipynb": FIXTURE.read_bytes()}) == {
        "a.ipynb": {"id": "s1001", "set": "1", **marks, "remarks": "unanswered: q5"}
    }


def test_no_code_is_run(mark, tmp_path):
    notebook = handed_in()
    for cell in record.code_cells(notebook):
        cell["source"] = f"open({str(tmp_path / 'ran')!r}, 'w')"
    assert mark({"a.ipynb": notebook})["a.ipynb"]["total"] == "3"
    assert not (tmp_path / "ran").exists()


def test_a_classmates_notebook_with_the_id_edited_earns_nothing():
    assert mark_notebook(handed_in("s1002")).marks == [0] * 5


def test_running_only_the_id_cell_of_a_classmates_notebook_earns_nothing():
    notebook = handed_in()
    records(notebook)[0]["id"] = "s1002"
    result = mark_notebook(notebook)
    assert (result.problem_set.student_id, result.marks) == ("s1002", [0] * 5)
    assert "answered under another ID: q1 q2 q3 q4" in result.remarks


def test_an_edited_verdict_earns_nothing():
    notebook = handed_in()
    bundles(notebook)[3].update({"text/plain": "✓ Correct.", "text/html": "✓ Correct."})
    records(notebook)[3]["status"] = "correct"
    assert mark_notebook(notebook).marks[2] == 0


@pytest.mark.parametrize(
    "answer",
    [
        {"n": 5000, "values": [], "below": [], "up_to": []},
        {"n": 5000, "values": [1e9], "below": [5000], "up_to": [5000]},
        {"n": 5000, "values": [-1e9, 1e9], "below": [0, 4999], "up_to": [1, 5000]},
        {"n": 5000, "values": [float("nan")], "below": [0], "up_to": [5000]},
        {"n": 10**400, "values": [10**400], "below": [0], "up_to": [1]},
        {"numbers": [1.0]},
        "correct",
    ],
)
def test_an_answer_that_no_check_could_record_earns_nothing(answer):
    notebook = handed_in()
    records(notebook)[3]["answer"] = answer
    result = mark_notebook(notebook)
    assert result.marks == [1, 1, 0, 1, 0]
    assert "damaged answer: q3" in result.remarks


def test_the_last_answer_counts_and_stale_prompts_do_not():
    notebook = handed_in()
    found = records(notebook)
    found[3]["question"] = 1
    found[5].update(id="", question=2)
    result = mark_notebook(notebook)
    assert (result.problem_set.student_id, result.marks) == ("s1001", [0, 1, 0, 1, 0])


def places(value):
    for key in value if isinstance(value, dict) else range(len(value))[:12]:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=3,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data(), JSON)
def test_no_damage_to_any_field_crashes_the_marker_or_adds_a_mark(data, junk):
    notebook = handed_in()
    parts = [*record.code_cells(notebook), *records(notebook)]
    choices = list(places(parts[data.draw(st.integers(0, len(parts) - 1))]))
    container, key = choices[data.draw(st.integers(0, len(choices) - 1))]
    container[key] = junk
    if key != "version":
        assert sum(mark_notebook(notebook).marks) <= 3


def test_remarks(mark):
    shuffled, unrun, failed, newer = (handed_in(f"s{i}") for i in range(4))
    record.code_cells(shuffled)[1]["execution_count"] = 99
    record.code_cells(unrun)[-1]["execution_count"] = None
    record.code_cells(failed)[-1]["outputs"].append({"output_type": "error"})
    records(newer)[1]["version"] = record.VERSION + 1
    cases = {
        "not run from top to bottom": [shuffled, unrun],
        "a cell raised an error": [failed],
        "newer rosim": [newer],
        "ID used in 2 notebooks": [handed_in(), handed_in("S1001")],
        "no ID": [handed_in(""), handed_in("")],
    }
    rows = mark({f"{k}{i}.ipynb": nb for k, nbs in cases.items() for i, nb in enumerate(nbs)})
    for name, row in rows.items():
        assert [remark for remark in cases if remark in row["remarks"]] == [name[:-7]]


def test_bad_files_get_a_reason_and_the_rest_are_marked(mark):
    cases = {
        "cut.ipynb": (FIXTURE.read_bytes()[:900], "corrupt"),
        "empty.ipynb": (b"", "corrupt"),
        "binary.ipynb": (b"%PDF\xff\xfe\x00", "corrupt"),
        "deep.ipynb": (b"[" * 200_000, "corrupt"),
        "huge.ipynb": (b" " * (record.MAX_BYTES + 1), "limit of 20 MB"),
        "list.ipynb": ([], "not a notebook"),
        "other.ipynb": ({"cells": [{"cell_type": "code", "outputs": []}]}, "not a problem set"),
    }
    rows = mark({name: content for name, (content, _) in cases.items()} | {"z.ipynb": handed_in()})
    assert rows.pop("z.ipynb")["total"] == "3"
    for name, (_, reason) in cases.items():
        assert reason in rows[name]["remarks"]
        assert rows[name]["total"] == ""


def test_a_platforms_export_is_searched(mark, capsys):
    windows = b"\xef\xbb\xbf" + FIXTURE.read_bytes().replace(b"\n", b"\r\n")
    wanted = ["Zoë_17_submission/set 1 (2).ipynb", "b.ipynb/c.IPYNB", "d.ipynb.json"]
    unwanted = ["x/.ipynb_checkpoints/a-checkpoint.ipynb", "__MACOSX/a.ipynb", "._a.ipynb", "e.pdf"]
    rows = mark(dict.fromkeys(wanted + unwanted, windows))
    assert {name: row["total"] for name, row in rows.items()} == dict.fromkeys(wanted, "3")
    assert "have no row: 1 (.pdf)" in capsys.readouterr().out


def test_ids_and_file_names_stay_text(mark):
    rows = mark({"=1+1.ipynb": handed_in("007"), "b.ipynb": handed_in('@SUM(1,"2")')})
    assert {name: row["id"] for name, row in rows.items()} == {
        "'=1+1.ipynb": "'007",
        "b.ipynb": '\'@SUM(1,"2")',
    }
    for text in ["+1", "-1", "1e5", "1/2", "TRUE", "Sept2", " =1"]:
        assert as_text(text) == f"'{text}"
    assert as_text("a\n=1\udcff") == "a?=1?"


def test_marks_are_not_overwritten_unasked(mark, tmp_path, capsys):
    mark({"a.ipynb": handed_in()})
    out = tmp_path / "marks.csv"
    out.write_text("adjusted by hand")
    assert main(["mark", str(tmp_path / "in"), "--out", str(out)]) == 1
    assert "--force" in capsys.readouterr().err
    assert out.read_text() == "adjusted by hand"
    assert list(mark({}, "--force")) == ["a.ipynb"]


@pytest.mark.parametrize(("folder", "words"), [("missing", "not a folder"), (".", "no notebooks")])
def test_a_wrong_folder_writes_nothing(folder, words, tmp_path, capsys):
    assert main(["mark", str(tmp_path / folder), "--out", str(tmp_path / "marks.csv")]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "marks.csv").exists()
