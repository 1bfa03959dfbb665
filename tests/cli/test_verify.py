"""`rosim verify` gives a true verdict, and leaves the user's folder as it was."""

import io
import sys
from pathlib import PureWindowsPath

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from rosim.cli import kernel, verify
from rosim.cli.main import main
from rosim.course.coursework.record import MIME


def write(path, *cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)
    return str(path)


def printed(source, text):
    return new_code_cell(source, execution_count=1, outputs=[new_output("stream", text=text)])


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_notebook_reads_and_writes_only_a_copy_of_its_folder(tmp_path, capsys):
    (here := tmp_path / "coursework").mkdir()
    for path in (here / "near.txt", here / "full.txt", tmp_path / "above.txt"):
        path.write_text(path.stem)
    source = (
        "from pathlib import Path\n"
        f"for name in ['near.txt', '../above.txt', '{here.as_posix()}/full.txt']:\n"
        "    print(Path(name).read_text())\n"
        "    Path(name).write_text('overwritten')\n"
        "Path('new').mkdir()\n"
        "print(Path.cwd())"
    )
    path = write(here / "mine.ipynb", printed(source, f"near\nabove\nfull\n{here.resolve()}\n"))
    before = contents(tmp_path)
    assert main(["verify", path]) == 0, capsys.readouterr().out
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'r"C:\Users\Zoë\my work\out.csv"', "T:/tmp/copy/out.csv"),
        (r'"C:\\Users\\Zoë\\my work\\out.csv"', "T:/tmp/copy/out.csv"),
        (r"'c:/users/zoë/My Work/out.csv'", "T:/tmp/copy/out.csv"),
        (r'r"C:\Users/Zoë\my work"', "T:/tmp/copy"),
        (r'r"C:\Users\Zoë\my work 2\out.csv"', "C:/Users/Zoë/my work 2/out.csv"),
    ],
)
def test_a_windows_path_leads_to_the_copy_however_it_is_written(written, meant):
    root, spare = PureWindowsPath("C:/Users/Zoë/my work"), PureWindowsPath("T:/tmp/copy")
    assert PureWindowsPath(eval(verify._redirected(written, root, spare))).as_posix() == meant


def test_what_never_repeats_raises_no_false_alarm(tmp_path, capsys):
    widget = {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}, "text/plain": "old"}
    interact = "from ipywidgets import interact\n@interact(n=3)\ndef f(n): print(n)"
    path = write(
        tmp_path / "mine.ipynb",
        new_code_cell(interact, outputs=[new_output("display_data", widget)]),
        printed("print(set('abcde') | {'f: g'})", "{'a', 'b', 'f: g', 'c', 'd', 'e'}\n"),
        printed("print(object())", "<object object at 0x7f0000000000>\n"),
        printed("%time x = 1", "CPU times: user 9 s\nWall time: 9 s\n"),
        printed("!rosim verify mine.ipynb", "What it said last time.\n"),
    )
    assert main(["verify", path]) == 0, capsys.readouterr().out


@pytest.mark.parametrize("summary", ["summary", "summary2"])
def test_a_statsmodels_summary_is_compared_but_for_its_clock(summary, monkeypatch):
    import time

    from statsmodels.regression.linear_model import OLS

    def results(last, shift=lambda text: text):
        fit = OLS([*range(29), last], [[1, x % 7] for x in range(30)]).fit()
        return verify._results(printed("", shift(str(getattr(fit, summary)()))))

    today = results(5)
    monkeypatch.setattr(time, "localtime", lambda *_: time.gmtime(0))
    assert today == results(5, lambda text: text.replace(f" {time.gmtime().tm_year}-", " 1970-"))
    assert today != results(6)


def test_a_recorded_answer_is_the_same_after_a_browser_has_saved_it():
    def cell(*numbers):
        record = {MIME: {"version": 1, "question": 1, "answer": {"numbers": list(numbers)}}}
        return verify._results(new_code_cell(outputs=[new_output("display_data", record)]))

    assert cell(9312.0, -0.0, 0.1 + 0.2) == cell(9312, 0, 0.3) != cell(9313, 0, 0.3)


def test_the_lines_that_differ_are_shown_even_on_a_console_without_unicode(tmp_path, monkeypatch):
    cell = printed("print(found)", "x" * 300 + "✓ {'a': [1, 2]}\n")
    now = printed("print(found)", "x" * 300 + "✓ {'a': [2, 1]}\n")
    monkeypatch.setattr(verify, "execute", lambda fresh, *_, **__: fresh.update(cells=[now]))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\n"))
    assert main(["verify", write(tmp_path / "mine.ipynb", cell)]) == 1
    sys.stdout.seek(0)
    assert (
        "(+):\n\n    - \\u2713 {'a': [1, 2]}\n    + \\u2713 {'a': [2, 1]}\n\n" in sys.stdout.read()
    )


def test_a_slow_cell_is_shown_and_so_is_one_that_fails(tmp_path, monkeypatch, capsys, caplog):
    monkeypatch.setattr(kernel, "PATIENCE", 0.1)
    monkeypatch.setattr(verify, "MAX_BYTES", 10)
    (tmp_path / "data.txt").write_text("more than ten bytes")
    path = write(tmp_path / "mine.ipynb", "import time; time.sleep(0.3)", "open('data.txt')")
    assert main(["verify", path]) == 1
    assert "It can take a minute. Ctrl-C stops it.\n\n    import time" in caplog.text
    report = "".join(capsys.readouterr())
    for words in ("fails with FileNotFoundError", "too large to copy", "    open('data.txt')"):
        assert words in report


@pytest.mark.slow
def test_a_dead_kernel_is_explained(tmp_path, capsys):
    assert main(["verify", write(tmp_path / "mine.ipynb", "import os; os._exit(1)")]) == 1
    assert "kernel died" in capsys.readouterr().err


@pytest.mark.parametrize("content", [None, "{", '{"cells": []}', '{"cells": [1], "nbformat": 4}'])
def test_what_is_not_a_notebook_is_refused(content, tmp_path, capsys):
    if content:
        (tmp_path / "mine.ipynb").write_text(content)
    assert main(["verify", str(tmp_path / "mine.ipynb")]) == 1
    assert "mine.ipynb is" in capsys.readouterr().err
