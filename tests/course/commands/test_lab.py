"""`rosim lab` up to the moment JupyterLab starts. test_browser_lab.py takes it from there."""

import json
import os
import shutil
import sys

import pytest

from rosim.course.commands import lab
from rosim.course.commands.cli import main
from rosim.course.commands.kernel import ThisPython
from rosim.course.commands.refresh import find_notebooks


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """The options of each start of JupyterLab, which is not really started."""
    options = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.environ["PATH"])  # So that it is put back afterwards.
    monkeypatch.setattr(lab.LabApp, "launch_instance", options.append)
    return options


@pytest.mark.parametrize(
    ("words", "folder", "passed_on"),
    [
        ([], "rosim-course", []),
        (["week 1"], "week 1", []),
        (["lab"], "lab", []),
        (["--port", "9000"], "rosim-course", ["--port", "9000"]),
        (["--port=9000", "mine"], "mine", ["--port=9000"]),
        (["--no-browser", "mine", "--port", "9000"], "mine", ["--no-browser", "--port", "9000"]),
        (["--ServerApp.port", "9000", "a/b"], "a/b", ["--ServerApp.port", "9000"]),
    ],
)
def test_the_folder_is_told_from_jupyters_options(launches, tmp_path, words, folder, passed_on):
    assert main(["lab", *words]) == 0
    assert launches == [[*lab.course_options((tmp_path / folder).resolve()), *passed_on]]
    assert (tmp_path / folder / "00_start_here.ipynb").is_file()


def test_jupyterlabs_terminals_find_the_rosim_command(launches, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not shutil.which("rosim")
    assert main(["lab"]) == 0
    assert shutil.which("rosim")
    assert os.get_exec_path()[-1] == str(tmp_path)


def test_every_notebook_is_copied_and_nothing_else(tmp_path):
    lab.copy_course(tmp_path)
    copies = {p.relative_to(tmp_path): p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()}
    course = find_notebooks([lab.COURSE])
    assert copies == {p.relative_to(lab.COURSE): p.read_bytes() for p in course}
    assert {path.parent.name for path in copies} == {"", "solutions", "coursework"}


def test_a_learners_work_is_kept_and_what_is_missing_is_added(tmp_path):
    edited, *_, deleted = lab.copy_course(tmp_path)
    edited.write_text("my work")
    deleted.unlink()
    assert lab.copy_course(tmp_path) == [deleted]
    assert edited.read_text() == "my work"


@pytest.mark.parametrize(
    ("words", "message"), [(["notes.txt"], "is a file"), (["week", "1"], "needs quotes")]
)
def test_a_bad_folder_gets_a_message(launches, tmp_path, capsys, words, message):
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["lab", *words]) == 1
    assert message in capsys.readouterr().err
    assert not launches
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_other_commands_refuse_unknown_options(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["refresh", "--port=9000"])
    assert "--port=9000" in capsys.readouterr().err


def test_the_kernel_is_this_python_even_if_another_has_its_name(tmp_path, monkeypatch):
    rival = tmp_path / "kernels" / "python3"
    rival.mkdir(parents=True)
    (rival / "kernel.json").write_text(json.dumps({"argv": ["other"], "display_name": "Other"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert ThisPython().get_kernel_spec("python3").argv[0] == sys.executable
