"""`rosim refresh` saves outputs that repeat, and nbval notices when they no longer do."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from test_saved_notebooks import faults

from rosim.cli import ipynb, refresh
from rosim.cli.main import main

ROOT = Path(__file__).parents[2]
FIGURE = 'plt.plot([1, 2, 3], [1, 4, 9])\nrosim.show("A rising line.")'
SLIDER = (
    "def line(rng, slope=2):\n"
    "    plt.plot([0, 1, 2], [0, slope / 2 + rng.random() / 10, slope])\n"
    'rosim.slider(line, slope=[1, 2], alt="A bent line.", rng=1)'
)
# Each name has a cell, and an edit to it that leaves every title, label and limit as it was.
EDITS = {
    "figure": (FIGURE, "1, 4, 9", "1, 5, 9"),
    "alt text": (FIGURE, "rising", "falling"),
    "slider's picture": (SLIDER, "rng=1", "rng=2"),
    "slider's alt text": (SLIDER, "bent", "straight"),
    "number": ("0.4881", "1", "2"),
    "printed number": ("print(195)", "5", "6"),
    "table": ("pd.DataFrame({'sd': [9.997]})", "7", "8"),
}
SETUP = "import matplotlib.pyplot as plt, pandas as pd, rosim\nrosim.setup()"


def write(path, *sources):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A refreshed notebook that holds every cell twice."""
    sources = [source for source, _, _ in EDITS.values()]
    path = write(tmp_path_factory.mktemp("saved") / "lesson.ipynb", SETUP, *sources, *sources)
    refresh.refresh(path)
    return path


@pytest.mark.slow
def test_refreshing_twice_changes_nothing(saved, capfd):
    before = saved.read_bytes()
    assert main(["refresh", str(saved.parent)]) == 0
    assert saved.read_bytes() == before
    assert capfd.readouterr() == (f"{saved}: unchanged\n", "")


def test_a_refreshed_notebook_passes_the_guards_and_stores_each_picture_once(saved):
    assert faults(nbformat.read(saved, as_version=4)) == set()
    assert saved.read_text().count("data:image/png") == 8


@pytest.mark.slow
def test_nbval_fails_exactly_the_cells_that_changed(saved, tmp_path):
    notebook = nbformat.read(saved, as_version=4)
    for cell, (source, old, new) in zip(notebook.cells[1:], EDITS.values(), strict=False):
        cell.source = source.replace(old, new)
    # Other pixels for the same figure, as another build of Matplotlib would draw, must pass.
    changed = tmp_path / "changed.ipynb"
    changed.write_text(nbformat.writes(notebook).replace("base64,iVBOR", "base64,OTHER"))
    settings = ["-c", "pyproject.toml", "-p", "conftest", "-p", "no:cacheprovider"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *settings, "-v", "--color=no", changed],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    verdicts = re.findall(r"Cell \d+ (PASSED|FAILED)", run.stdout)
    assert verdicts == ["PASSED"] + ["FAILED"] * len(EDITS) + ["PASSED"] * len(EDITS), run.stdout
    assert "caused an exception" not in run.stdout


def test_a_notebook_that_fails_is_left_as_it_was(tmp_path, capsys):
    broken = write(tmp_path / "a.ipynb", "print('fine')", "1 / 0")
    before = broken.read_bytes()
    assert main(["refresh", str(tmp_path)]) == 1
    assert broken.read_bytes() == before
    assert "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one process a Ctrl-C")
@pytest.mark.parametrize("command", ["refresh", "verify"])
def test_ctrl_c_stops_quietly_and_changes_nothing(tmp_path, command):
    ctrl_c = "import os, signal, time\nos.kill(os.getppid(), signal.SIGINT)\ntime.sleep(600)"
    paths = [write(tmp_path / "a.ipynb", ctrl_c), write(tmp_path / "b.ipynb", "1")]
    before = {path: path.read_bytes() for path in paths}
    # A process started in the background ignores Ctrl-C, and so would its children.
    code = (
        "import signal, rosim.cli.main as cli\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "raise SystemExit(cli.main())"
    )
    target = tmp_path if command == "refresh" else paths[0]
    run = subprocess.run([sys.executable, "-c", code, command, target], capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (130, b"", b"")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_edit_saved_during_the_run_is_kept(tmp_path, monkeypatch, capsys):
    path = write(tmp_path / "a.ipynb", "1")
    monkeypatch.setattr(refresh, "execute", lambda *_: path.write_text("my edit"))
    assert main(["refresh", str(path)]) == 1
    assert path.read_text() == "my edit"
    assert "that edit is kept" in capsys.readouterr().err


@pytest.mark.parametrize(
    "damage",
    [b"", b"[]", b"\xff", b'{"cells": [1], "nbformat": 4}', b'{"nbformat": 9}', "read-only"],
)
def test_the_rest_are_run_after_a_notebook_of_no_use(tmp_path, monkeypatch, capsys, damage):
    bad, good = (write(tmp_path / name, "1") for name in ("a.ipynb", "b.ipynb"))
    if damage == "read-only":
        monkeypatch.setattr("os.access", lambda path, mode: path.name != bad.name)
    else:
        bad.write_bytes(damage)
    before = bad.read_bytes()
    monkeypatch.setattr(refresh, "execute", lambda notebook, folder: None)
    assert main(["refresh", str(tmp_path)]) == 1
    out, errors = capsys.readouterr()
    assert (out, bad.read_bytes()) == (f"{good}: updated\n", before)
    assert errors.startswith(f"{bad}: FAILED")


def test_a_notebook_that_needs_the_earnings_is_skipped_with_the_reason(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(ipynb, "local_earnings", lambda _: None)
    path = write(tmp_path / "case.ipynb", 'raise SystemExit\nrosim.datasets.load("earnings")')
    assert main(["refresh", str(path)]) == 0
    assert "skipped, because the 1990 earnings file" in capsys.readouterr().out
    monkeypatch.setattr(ipynb, "local_earnings", lambda _: path)
    assert not ipynb.lacks_earnings(path)


def test_only_the_case_study_needs_the_earnings(monkeypatch):
    monkeypatch.setattr(ipynb, "local_earnings", lambda _: None)
    course = ipynb.find_notebooks([ROOT / "notebooks"])
    needy = {path.name for path in course if ipynb.lacks_earnings(path)}
    assert needy == {"06_earnings_case_study.ipynb"}


def test_checkpoints_are_not_refreshed(tmp_path):
    write(tmp_path / ".ipynb_checkpoints" / "a-checkpoint.ipynb")
    wanted = [write(tmp_path / "a.ipynb"), write(tmp_path / "solutions" / "a.ipynb")]
    assert ipynb.find_notebooks([tmp_path]) == wanted


@pytest.mark.parametrize("name", ["missing.ipynb", "."])
def test_a_path_with_no_notebook_is_an_error(tmp_path, capsys, name):
    assert main(["refresh", str(tmp_path / name)]) == 1
    assert "There is no notebook at" in capsys.readouterr().err
