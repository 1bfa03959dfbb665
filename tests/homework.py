"""A teacher who assigns and marks week3.py in the current folder, and students who answer it."""

import csv
import re
from contextlib import chdir
from functools import cache
from pathlib import Path
from unittest.mock import patch

import nbformat
from bs4 import BeautifulSoup
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from rosim.cli.main import main
from rosim.cli.marking.mark import mark_notebook
from rosim.cli.marking.results import worded
from rosim.cli.marking.written import PLACEHOLDER
from rosim.course.coursework.record import MIME

SET = '''
import numpy as np
from rosim.course.checking import Draws, Estimate, Exact, Mistake
from rosim.course.coursework import ProblemSet

SET = ProblemSet("Week 3", name="week3", term="Spring", setup="import numpy as np, rosim")
MOST = max([x for x in (1, 9000)])
SECRET = max([x for x in (1, 7)])

def total(rng, n, size):
    return rng.normal(size * SECRET, 3, n)

def numbers(mine):
    """The SECRET is in this docstring."""
    total = mine.whole(100, MOST)  # And the SECRET is in this comment.
    return {"size": total, "label": 'a "b" \\\\ c'}

@SET.question("Totals", numbers=numbers, marks=2)
def totals(size, label):
    """Simulate the totl of `q.size` loads."""
    slip = Mistake("One load is missing.", simulate=lambda rng, n: total(rng, n, size - 1))
    return Draws(lambda rng, n: total(rng, n, size), n=500, mistakes=[slip])

def solve(q, rng):
    return q.x + SECRET

@SET.question("Sum", numbers=lambda mine: {"x": mine.whole(1, MOST)}, marks=0.5, solution=solve)
def added(x):
    """Add to `q.x`."""
    return Exact(x + SECRET, within=0.1)

SET.written("Why?", "Say why the totals differ from one day to the nxt, in a line.", marks=3)
'''
RIGHT = ["np.random.default_rng(1).normal(q1.size * 7, 3, 500)", "q2.x + 7"]


def assign(source=SET, ids=12):
    Path("week3.py").write_text(source, "utf-8")
    return main(["assign", "week3.py", f"--ids={ids}", "--force"])


def hand_out():
    """Put the copy of SET here. It is made only once, for the tests that start from it."""
    Path("week3.py").write_text(SET, "utf-8")
    Path("week3.ipynb").write_bytes(_usual_copy())


@cache
def _usual_copy():
    assert assign(ids=2) == 0
    return Path("week3.ipynb").read_bytes()


@cache
def _shell():
    """One for all students, since each shell is slow to close when Python ends."""
    shell = InteractiveShell.instance(ipython_dir=str(Path("home").resolve()))
    InteractiveShell.clear_instance()
    return shell


def hand_in(student_id, answers, essay=PLACEHOLDER):
    """Fill in the copy and run it at home. Its editor keeps no metadata and no unknown outputs."""
    notebook, answers = nbformat.read("week3.ipynb", 4), iter(answers)
    names, home = {}, Path("home", str(len(list(Path("in").iterdir()))))
    home.mkdir(parents=True)
    with patch.object(InteractiveShell, "_instance", _shell()):
        for count, cell in enumerate(notebook.cells, 1):
            cell.metadata = {}
            cell.source = cell.source.replace(PLACEHOLDER, essay)
            if cell.cell_type == "code":
                cell.source = cell.source.replace('student_id=""', f"student_id={student_id!r}")
                cell.source = re.sub(r"= \.\.\.", lambda _: f"= {next(answers)}", cell.source)
                with capture_output() as shown, chdir(home):
                    exec(cell.source + "\nMOST = numbers = None", names)
                kept = [{k: v for k, v in x.data.items() if k != MIME} for x in shown.outputs]
                cell.outputs = [nbformat.v4.new_output("display_data", data) for data in kept]
                cell.execution_count = count
    nbformat.write(notebook, f"in/{home.name}.ipynb")
    return notebook


def mark(source=SET, *options):
    Path("week3.py").write_text(source, "utf-8")
    assert main(["mark", "in", "--set", "week3.py", "--force", *options]) == 0
    return rows_of("marks.csv")


def rows_of(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def verdicts(notebook):
    shown = [x.data["text/plain"] for cell in notebook.cells for x in cell.get("outputs", [])]
    return [text for text in shown if text.startswith("Question")]


def marks_of(notebook):
    return [score.mark for score in mark_notebook(notebook).scores]


def remarks_on(notebook):
    return worded(mark_notebook(notebook).notes)


def page(path):
    """The words on a feedback page."""
    html = Path(path).read_text("utf-8")
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())
