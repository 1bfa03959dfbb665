"""`rosim lab` up to the moment JupyterLab starts. The browser tests take it from there."""

import json
import logging
import os
import subprocess
import sys
import sysconfig

import pytest
from jupyter_server.serverapp import ServerApp
from jupyter_server_terminals.app import TerminalsExtensionApp

from rosim.cli import folder, lab
from rosim.cli.kernel import ThisPython
from rosim.cli.main import main

NAMES = ["00_start_here.ipynb", "05_earnings_bootstrap.ipynb"]


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """The options of each start of JupyterLab, which is not really started."""
    options = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.environ["PATH"])  # So that it is put back afterwards.
    monkeypatch.setattr(folder, "course", lambda: NAMES)  # Two are enough, and quicker.
    monkeypatch.setattr(lab.LabApp, "launch_instance", options.append)
    return options


@pytest.mark.parametrize(
    ("words", "name", "passed_on"),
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
def test_the_folder_is_told_from_jupyters_options(launches, tmp_path, words, name, passed_on):
    assert main(["lab", *words]) == 0
    assert launches == [[*lab.course_options((tmp_path / name).resolve()), *passed_on]]
    assert (tmp_path / name / "00_start_here.ipynb").is_file()


@pytest.mark.skipif(os.name != "posix", reason="only there can a terminal be a login shell")
def test_jupyterlabs_terminals_find_rosim_when_the_output_is_redirected(launches, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("SHELL", "/bin/sh")
    assert main(["lab"]) == 0
    server = ServerApp()
    server.parse_command_line(launches[0])
    terminals = TerminalsExtensionApp(serverapp=server)
    terminals.initialize_configurables()
    shell = terminals.terminal_manager.shell_command
    found = subprocess.check_output([*shell, "-c", "command -v rosim"], text=True)
    assert os.path.dirname(found) == sysconfig.get_path("scripts")


def test_jupyterlabs_terminals_open_beside_the_notebooks(launches, monkeypatch):
    monkeypatch.setattr(lab.LabApp, "launch_instance", lambda _: launches.extend(os.listdir()))
    assert main(["lab"]) == 0
    assert set(NAMES) <= set(launches)


def test_jupyters_log_does_not_bury_our_news(launches):
    assert main(["lab"]) == 0
    server = ServerApp()
    server.parse_command_line(launches[0])
    assert server.log_level == logging.WARNING


def test_the_first_chosen_chapter_is_opened(launches):
    assert main(["lab", "--no-browser", "--chapters", "4-5", "--no-solutions", "mine"]) == 0
    assert "--LabApp.default_url=/lab/tree/05_earnings_bootstrap.ipynb" in launches[0]
    assert launches[0][-1] == "--no-browser"


def test_the_courses_own_folder_is_opened_as_it_is(launches, tmp_path, monkeypatch):
    monkeypatch.setattr(lab, "COURSE", tmp_path.resolve())
    assert main(["lab", ".", "--no-solutions"]) == 0
    assert launches
    assert not list(tmp_path.iterdir())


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
