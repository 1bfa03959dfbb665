"""`rosim mark`, on a notebook saved with version 1 of the record and on spoilt copies of it."""

import csv
import io
import json
import sys
import zipfile
from pathlib import Path

import pytest
from homework import marks_of, remarks_on, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

from rosim.cli.main import main
from rosim.cli.marking import handins, saved
from rosim.cli.marking.mark import mark_notebook
from rosim.cli.marking.readiness import readiness
from rosim.cli.marking.sheet import as_text
from rosim.course.coursework import record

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
    for cell in saved.code_cells(notebook):
        cell["source"] = f"open({str(tmp_path / 'ran')!r}, 'w')"
    assert mark({"a.ipynb": notebook})["a.ipynb"]["total"] == "3"
    assert not (tmp_path / "ran").exists()


def test_a_classmates_notebook_with_the_id_edited_earns_nothing():
    assert marks_of(handed_in("s1002")) == [0] * 5


def test_running_only_the_id_cell_of_a_classmates_notebook_earns_nothing():
    notebook = handed_in()
    records(notebook)[0]["id"] = "s1002"
    result = mark_notebook(notebook)
    assert (result.student_id, marks_of(notebook)) == ("s1002", [0] * 5)
    assert "answered under another ID: q1 q2 q3 q4" in remarks_on(notebook)


def test_an_edited_verdict_earns_nothing():
    notebook = handed_in()
    bundles(notebook)[3].update({"text/plain": "✓ Correct.", "text/html": "✓ Correct."})
    records(notebook)[3]["status"] = "correct"
    assert marks_of(notebook)[2] == 0


@pytest.mark.parametrize(
    "answer",
    [
        {"n": 5000, "values": [], "below": [], "up_to": []},
        {"n": 5000, "values": [1e9], "below": [5000], "up_to": [5000]},
        {"n": 5000, "values": [-1e9, 1e9], "below": [0, 4999], "up_to": [1, 5000]},
        {"n": 5000, "values": [float("nan")], "below": [0], "up_to": [5000]},
        {"n": 10**400, "values": [10**400], "below": [0], "up_to": [1]},
        {"numbers": [1.0]},
        {"values": [1.0]},
        {"calls": [1, 2]},
        {"choice": "a"},
        "correct",
    ],
)
def test_an_answer_that_no_check_could_record_earns_nothing(answer):
    notebook = handed_in()
    records(notebook)[3]["answer"] = answer
    notebook = saved.parse_notebook(json.dumps(notebook).encode())
    assert marks_of(notebook) == [1, 1, 0, 1, 0]
    assert {"damaged answer: q3", "a record is damaged"} & set(remarks_on(notebook))


def test_the_last_answer_counts_and_stale_prompts_do_not():
    notebook = handed_in()
    found = records(notebook)
    found[3]["question"] = 1
    found[5].update(id="", question=2)
    result = mark_notebook(notebook)
    assert (result.student_id, marks_of(notebook)) == ("s1001", [0, 1, 0, 1, 0])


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


@pytest.mark.slow
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data(), JSON)
def test_no_damage_to_any_field_crashes_the_marker_or_adds_a_mark(data, junk):
    notebook = handed_in()
    parts = [*saved.code_cells(notebook), *records(notebook)]
    choices = list(places(parts[data.draw(st.integers(0, len(parts) - 1))]))
    container, key = choices[data.draw(st.integers(0, len(choices) - 1))]
    container[key] = junk
    [(_, found)] = handins._in_file(lambda: io.BytesIO(json.dumps(notebook).encode()), "a", 0)
    assert sum(marks_of(found)) <= 3


def test_remarks(mark):
    shuffled, unrun, failed, newer = (handed_in(f"s{i}") for i in range(4))
    saved.code_cells(shuffled)[1]["execution_count"] = 99
    saved.code_cells(unrun)[-1]["execution_count"] = None
    saved.code_cells(failed)[-1]["outputs"].append({"output_type": "error"})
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
        "huge.ipynb": (b" " * (saved.MAX_BYTES + 1), "limit of 20 MB"),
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
    wanted = ["Zoë_17_submission/set 1 (2).ipynb", "b.ipynb/c.IPYNB", "d.ipynb.json", "set 1"]
    unwanted = ["x/.ipynb_checkpoints/a-checkpoint.ipynb", "__MACOSX/a.ipynb", "._a.ipynb"]
    rows = mark(dict.fromkeys(wanted + unwanted, windows) | {"e.pdf": b"%PDF"})
    assert rows.pop("x")["remarks"] == "an empty folder"
    assert rows.pop("e.pdf")["remarks"].startswith("not a notebook")
    assert {name: row["total"] for name, row in rows.items()} == dict.fromkeys(wanted, "3")
    assert "Not marked: e.pdf" in capsys.readouterr().out


def test_ids_and_file_names_stay_text(mark):
    rows = mark({"=1+1.ipynb": handed_in("007"), "b.ipynb": handed_in('@SUM(1,"2")')})
    assert {name: row["id"] for name, row in rows.items()} == {
        "'=1+1.ipynb": "'007",
        "b.ipynb": '\'@sum(1,"2")',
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
    mark({}, "--force")
    assert [x.read_text() for x in tmp_path.glob("rosim-replaced/*")] == ["adjusted by hand"]


def test_kept_files_and_students_pages_are_no_hand_ins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.ipynb").write_bytes(FIXTURE.read_bytes())
    Path("marks.csv").write_text("adjusted by hand")
    for _ in range(2):
        assert main(["mark", ".", "--force", "--feedback", "pages"]) == 0
    totals = {row["file"]: row["total"] for row in rows_of("marks.csv")}
    assert totals == {"a.ipynb": "3"}


def test_marking_again_loses_nothing_that_the_teacher_wrote_on_a_page(mark, tmp_path, capsys):
    pages = tmp_path / "pages/students"
    names = ("same", "changed", "gone")
    mark({name: handed_in(name) for name in names}, "--feedback", str(pages.parent))
    for name in (*names, "own"):
        with (pages / f"for-{name}.html").open("a") as page:
            page.write("Well done.")
    again = {"changed": handed_in("CHANGED"), "gone": b""}
    mark(again, "--feedback", str(pages.parent), "--force")
    commented = {x.name for x in pages.parent.rglob("*.html") if b"Well done." in x.read_bytes()}
    assert commented == {"for-same.html", "for-changed-1.html", "for-gone.html", "for-own.html"}
    assert b"CHANGED" in (pages / "for-changed.html").read_bytes()
    said = capsys.readouterr().out
    assert all(name in said for name in commented - {"for-same.html"})
    assert not (pages.parent / "rosim-replaced").exists()


@pytest.mark.parametrize("name", ["a.ipynb", "z.ipynb"])
@pytest.mark.parametrize("owners_total", [3, 2])
def test_a_classmates_copy_never_displaces_the_owners(name, owners_total, mark, tmp_path):
    own, copied = handed_in(), handed_in()
    saved.code_cells(copied)[1]["source"] = 'mine = rosim.problem_set(1, student_id="s1016")'
    if owners_total == 2:
        records(own)[1]["answer"] = None
    for files in ({name: copied}, {"m.ipynb": own}):
        rows = mark(files, "--feedback", str(tmp_path / "pages"), "--force")
        assert b"s1016" not in (tmp_path / "pages/students/for-s1001.html").read_bytes()
    assert rows["m.ipynb"]["remarks"].endswith("this one counts")


@pytest.mark.parametrize("field", ["forms", "written"])
@pytest.mark.parametrize("junk", [0, "ab", {"ab": 1}, [[1]], [[1, "a"]], ["ab"]])
def test_a_damaged_account_of_the_copy_is_a_damaged_record(field, junk):
    notebook = handed_in()
    records(notebook)[0][field] = junk
    assert "a record is damaged" in remarks_on(notebook)


@pytest.mark.parametrize(("folder", "words"), [("missing", "not a folder"), (".", "no notebooks")])
def test_a_wrong_folder_writes_nothing(folder, words, tmp_path, capsys):
    assert main(["mark", str(tmp_path / folder), "--out", str(tmp_path / "marks.csv")]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "marks.csv").exists()


def zipped(contents):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_every_hand_in_of_a_download_has_a_row(tmp_path):
    work, attempt = FIXTURE.read_bytes(), "Set 1_{}_attempt_2027-01-05-10-00-00"
    files = {
        attempt.format("ann") + ".txt": b"A receipt",
        attempt.format("ann") + "_set.ipynb": work,
        attempt.format("bo") + ".txt": b"A receipt, and no file",
        "Cy_17_assignsubmission_file/work.zip": zipped({"a/set.ipynb": work, "__MACOSX/a": b""}),
        "cut.zip": zipped({"set.ipynb": work})[:-30],
        "empty.zip": zipped({}),
        "deep.zip": zipped({"2.zip": zipped({"3.zip": zipped({"set.ipynb": work})})}),
        "../outside.ipynb": work,
    }
    (tmp_path / "all.zip").write_bytes(zipped(files))
    out = tmp_path / "marks.csv"
    assert main(["mark", str(tmp_path / "all.zip"), "--out", str(out)]) == 0
    rows = csv.DictReader(out.read_text("utf-8-sig").splitlines())
    assert {row["file"]: row["total"] or row["remarks"][:12] for row in rows} == {
        attempt.format("ann") + "_set.ipynb": "3",
        attempt.format("bo") + ".txt": "not a notebo",
        "Cy_17_assignsubmission_file/work.zip/a/set.ipynb": "3",
        "cut.zip": "File is not ",
        "empty.zip": "the zip is e",
        "deep.zip/2.zip/3.zip": "a zip within",
        "'../outside.ipynb": "3",
    }
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.zip", "marks.csv"]


def test_a_zip_past_the_limit_is_refused_and_a_students_gets_a_row(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(handins, "MAX_INNER_ZIP", 50_000)
    large = zipped({"set.ipynb": b" " * 60_000})
    (tmp_path / "all.zip").write_bytes(zipped({"a.zip": large, "b.ipynb": FIXTURE.read_bytes()}))
    command = ["mark", str(tmp_path / "all.zip"), "--out", str(tmp_path / "marks.csv"), "--force"]
    assert main(command) == 0
    assert "a.zip: the zip unpacks to more than" in capsys.readouterr().out
    monkeypatch.setattr(handins, "MAX_UNPACKED", 1000)
    assert main(command) == 1
    assert "unpacks to more than" in capsys.readouterr().err
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path / "in")
    assert main(["mark", str(tmp_path / "in"), *command[2:]]) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_links_empty_folders_and_zips_in_a_folder_have_rows(mark, tmp_path):
    (tmp_path / "in/empty").mkdir(parents=True)
    (tmp_path / "in/linked").symlink_to(tmp_path)
    (tmp_path / "in/gone.ipynb").symlink_to(tmp_path / "gone")
    rows = mark({"a.zip": zipped({"set.ipynb": FIXTURE.read_bytes()})})
    assert {name: row["total"] or row["remarks"][:10] for name, row in rows.items()} == {
        "a.zip/set.ipynb": "3",
        "empty": "an empty f",
        "gone.ipynb": "a link to ",
        "linked": "a link to ",
    }


@pytest.mark.parametrize(
    ("code", "changed"),
    [
        ('mine = rosim.problem_set(1, student_id="s1010")', True),
        ("mine = rosim.problem_set(\n    1,\n    's1010',\n)", True),
        ('me = "s1001"\nmine = rosim.problem_set(1, student_id=me)', False),
        ('mine = rosim.problem_set(1, student_id="S 1001")', False),
        ('mine = rosim.problem_set(1, "s1001")\n# rosim.problem_set(1, "s7")', False),
        ('mine = rosim.problem_set(1, student_id="s" + "1001")', False),
    ],
)
def test_an_id_that_was_corrected_and_not_run_is_remarked_on(code, changed):
    notebook = handed_in()
    saved.code_cells(notebook)[1]["source"] = code
    remarks = remarks_on(notebook)
    assert ("ID changed to 's1010' but not run again" in remarks) == changed
    assert readiness(notebook)[0] != changed


def test_a_set_with_no_records_is_not_ready_to_hand_in():
    notebook = handed_in()
    for bundle in bundles(notebook):
        del bundle[record.MIME]
    ready, lines = readiness(notebook)
    assert not ready
    assert "no checks" in lines[0]


def test_a_chapter_is_verified_with_no_word_of_marks():
    assert readiness({"cells": [{"cell_type": "code", "source": "1 + 1"}]}) == (True, [])


def test_a_student_whose_outputs_are_cleared_is_told_why_they_have_no_mark(mark, tmp_path):
    cleared = handed_in()
    for cell in saved.code_cells(cleared):
        cell["outputs"] = []
    rows = mark({"a.ipynb": cleared, "b.ipynb": handed_in("s2")}, "--feedback", str(tmp_path))
    assert (rows["a.ipynb"]["id"], rows["a.ipynb"]["total"]) == ("s1001", "")
    assert "outputs are cleared" in (tmp_path / "students/for-s1001.html").read_text("utf-8")


def test_marking_again_leaves_no_page_of_the_old_marking(mark, tmp_path, capsys):
    pages = tmp_path / "pages"
    mark({"a.ipynb": handed_in("typo")}, "--feedback", str(pages))
    (pages / "students/notes.html").write_text("mine")
    command = ["mark", str(tmp_path / "in"), "--feedback", str(pages)]
    assert main([*command, "--out", str(tmp_path / "new.csv")]) == 1
    assert "--force" in capsys.readouterr().err
    mark({"a.ipynb": handed_in()}, "--feedback", str(pages), "--force")
    assert sorted(x.name for x in pages.glob("students/*")) == ["for-s1001.html", "notes.html"]


def test_two_spellings_of_an_id_are_one_student_whose_best_attempt_counts(mark):
    worse = handed_in("S 1001")
    records(worse)[1]["answer"] = None
    rows = mark({"a.ipynb": handed_in(), "b.ipynb": worse})
    assert [row["id"] for row in rows.values()] == ["s1001", "s1001"]
    assert rows["a.ipynb"]["remarks"].endswith("this one counts")
    assert rows["b.ipynb"]["remarks"].endswith("a.ipynb counts")


@pytest.mark.parametrize(
    ("option", "name", "words"),
    [
        ("--out", "marks.xlsx", "End its name in .csv"),
        ("--out", "missing/marks.csv", "is missing"),
        ("--feedback", "missing/pages", "is missing"),
    ],
)
def test_a_bad_destination_is_refused_first(option, name, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["mark", "no such folder", option, name]) == 1
    assert words in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="no limit on file sizes")
def test_a_write_that_fails_leaves_the_old_marks_whole(mark, tmp_path, monkeypatch, capsys):
    import resource

    mark({"a.ipynb": handed_in()})
    before = (tmp_path / "marks.csv").read_bytes()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in/late.ipynb").write_bytes((tmp_path / "in/a.ipynb").read_bytes())
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, hard))
    try:
        status = main(["mark", "in", "--force"])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
    assert status == 1
    assert "marks-1.csv" in capsys.readouterr().err  # The copy is written first.
    assert (tmp_path / "marks.csv").read_bytes() == before
