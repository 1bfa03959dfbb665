"""The working folder over time, with a small course that the tests can revise."""

import os
import shlex
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from rosim.cli import folder
from rosim.cli.main import main

CHAPTERS = ["00_start.ipynb", "01_one.ipynb", "02_two.ipynb"]
SOLUTIONS = ["solutions/01_one.ipynb", "solutions/02_two.ipynb"]
SET = "coursework/1_set.ipynb"
ALL = {*CHAPTERS, *SOLUTIONS, SET}
ONE = CHAPTERS[1]


class Learner:
    def __init__(self, home, capsys):
        self.course, self.folder, self.capsys = home / "course", home / "my work", capsys

    def publish(self, code, names=ALL):
        for name in names:
            (self.course / name).parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(new_notebook(cells=[new_code_cell(code)]), self.course / name)

    def start(self, *words):
        assert main(["lab", str(self.folder), "--copy-only", *words]) == 0
        return self.capsys.readouterr().out

    def edit(self, name, change):
        notebook = nbformat.read(self.folder / name, as_version=4)
        change(notebook)
        nbformat.write(notebook, self.folder / name)
        return (self.folder / name).read_bytes()

    def names(self):
        return {path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*.ipynb")}

    def current(self):
        ours = {path.read_bytes() for path in self.course.rglob("*.ipynb")}
        return {name for name in self.names() if (self.folder / name).read_bytes() in ours}


@pytest.fixture
def learner(tmp_path, monkeypatch, capsys):
    learner = Learner(tmp_path, capsys)
    monkeypatch.setattr(folder, "COURSE", learner.course)
    learner.publish("old")
    return learner


def run(notebook):
    """What JupyterLab saves after someone has read and run a notebook."""
    notebook.metadata.language_info = {"name": "python", "version": "3.13.1"}
    notebook.cells[0].update(execution_count=7, outputs=[new_output("stream", text="an answer")])
    notebook.cells[0].metadata.update(scrolled=True, tags=[], slideshow={"slide_type": ""})
    notebook.cells.append(new_code_cell())


def answer(notebook):
    notebook.cells[0].source += " + mine"


def make_slide(notebook):
    notebook.cells[0].metadata.slideshow = {"slide_type": "slide"}


def test_a_chapter_that_was_only_run_is_kept_until_there_is_a_newer_one(learner):
    learner.start()
    saved = learner.edit(ONE, run)
    learner.start()
    assert (learner.folder / ONE).read_bytes() == saved
    for edition in ("newer", "newest"):
        learner.publish(edition)
        assert f"{ONE} is updated" in learner.start()
        assert learner.current() == ALL


@pytest.mark.parametrize(("name", "change"), [(ONE, answer), (ONE, make_slide), (SET, run)])
def test_work_is_kept_and_the_named_cure_puts_the_newer_one_beside_it(learner, name, change):
    learner.start()
    saved = learner.edit(name, change)
    assert name not in learner.start()
    for n, edition in enumerate(["newer", "newest"], 1):
        learner.publish(edition)
        learner.start()
        cure = learner.start().split("terminal:")[1].splitlines()[1]
        assert main(shlex.split(cure)[1:]) == 0
        assert learner.current() == ALL - {name} | {name.replace(".", f"_fresh{n}.")}
        assert (learner.folder / name).read_bytes() == saved
        assert "newer" not in learner.start().replace(str(learner.folder), "")


def test_a_deleted_notebook_comes_back_only_when_it_is_asked_for(learner):
    learner.start()
    shutil.rmtree(learner.folder / "solutions")
    (learner.folder / ONE).unlink()
    learner.publish("new", [*ALL, "03_three.ipynb", "coursework/2_set.ipynb"])
    learner.start("--chapters", "0-3")
    assert learner.names() ^ ALL == {ONE, *SOLUTIONS, "03_three.ipynb", "coursework/2_set.ipynb"}
    learner.start("--fresh", ONE)
    learner.start("--fresh", "solutions")
    assert learner.current() > ALL


def test_choices_are_remembered_and_can_be_changed(learner):
    learner.start("--chapters", "0,2", "--no-solutions")
    learner.publish("new", ["03_three.ipynb"])
    learner.start()
    assert learner.names() == {CHAPTERS[0], CHAPTERS[2], SET}
    learner.start("--chapters", "0-1", "--solutions")
    assert learner.names() == {CHAPTERS[0], ONE, SOLUTIONS[0], SET}
    learner.start("--chapters", "all")
    assert learner.names() == ALL | {"03_three.ipynb"}


def test_a_narrower_choice_removes_no_work(learner):
    learner.start()
    learner.edit(SOLUTIONS[0], answer)
    assert f"{SOLUTIONS[0]} holds your work" in learner.start("--no-solutions")
    assert learner.names() == ALL - {SOLUTIONS[1]}


def test_a_folder_from_before_records_is_updated_and_loses_nothing(learner, monkeypatch):
    released = {name: folder.digest(learner.course, name) for name in ALL}
    monkeypatch.setattr(folder, "FIRST_RELEASE", released)
    shutil.copytree(learner.course, learner.folder, ignore=shutil.ignore_patterns("solutions"))
    learner.edit(CHAPTERS[0], run)
    work = {ONE: learner.edit(ONE, answer), SET: learner.edit(SET, run)}
    learner.publish("new", [*ALL, "03_three.ipynb"])
    assert learner.start().count("has a newer version") == 2
    assert learner.current() == {CHAPTERS[0], CHAPTERS[2], "03_three.ipynb"}
    assert {name: (learner.folder / name).read_bytes() for name in work} == work


def test_digests_never_change(tmp_path):
    """Every working folder holds them, and so does first_release.json."""
    notebook = new_notebook(cells=[new_code_cell("é")], metadata={"title": "A"})
    run(notebook)
    (tmp_path / "coursework").mkdir()
    for name in (ONE, SET):
        nbformat.write(notebook, tmp_path / name)
    assert [folder.digest(tmp_path, name) for name in (ONE, SET)] == [
        "969227974258aa1e",
        "f10af739e4e036e2",
    ]


def test_a_notebook_that_is_cut_short_is_kept_and_reported(learner):
    learner.start()
    (learner.folder / ONE).write_text('{"cells": [')
    assert f"{ONE} cannot be read" in learner.start()
    assert (learner.folder / ONE).read_text() == '{"cells": ['


@pytest.mark.parametrize("text", ["{", "[]", '{"version": 2}'])
def test_a_damaged_record_gets_a_cure_that_works(learner, text, capsys):
    learner.start()
    saved = learner.edit(ONE, answer)
    (learner.folder / folder.RECORD).write_text(text)
    assert main(["lab", str(learner.folder), "--copy-only"]) == 1
    assert "Delete it" in capsys.readouterr().err
    (learner.folder / folder.RECORD).unlink()
    learner.start()
    assert (learner.folder / ONE).read_bytes() == saved


@pytest.mark.parametrize(
    "words", ["--chapters=3", "--chapters=2-1", "--chapters=1,x", "--chapters=", "--fresh=nine"]
)
def test_a_bad_choice_is_refused_before_anything_is_written(learner, words, capsys):
    assert main(["lab", str(learner.folder), "--copy-only", words]) == 1
    assert ("name a notebook" if "fresh" in words else "from 0 to 2") in capsys.readouterr().err
    assert not learner.folder.exists()


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
def test_a_copy_that_meets_a_full_disk_is_finished_by_the_next_start(tmp_path):
    words = ["lab", str(tmp_path), "--copy-only"]
    limited = ["sh", "-c", 'ulimit -f 400; exec "$@"', "sh", sys.executable, "-B", "-m", "rosim"]
    stopped = subprocess.run([*limited, *words], capture_output=True, text=True)
    assert (stopped.returncode, stopped.stderr.count("\n")) == (1, 1)
    assert "File too large" in stopped.stderr
    assert main(words) == 0
    copies = {p.relative_to(tmp_path): p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()}
    del copies[(tmp_path / folder.RECORD).relative_to(tmp_path)]
    course = [p for p in folder.COURSE.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts]
    assert copies == {p.relative_to(folder.COURSE): p.read_bytes() for p in course}


def test_fresh_solutions_are_those_of_the_folders_chapters(learner):
    learner.start("--chapters", "0-1", "--no-solutions")
    learner.start("--fresh", "solutions")
    assert learner.names() == {CHAPTERS[0], ONE, SOLUTIONS[0], SET}


def test_the_notice_of_a_damaged_notebook_ends_with_its_cure(learner):
    learner.start()
    (learner.folder / ONE).write_text("{")
    assert "cannot be read" in learner.start()
    learner.start("--fresh", ONE)
    assert "cannot be read" not in learner.start()
