"""Each kind of question, from the teacher's file through a student's copy to its mark."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from homework import SET, assign, hand_in, mark, rows_of, verdicts

from rosim.cli.main import main
from rosim.cli.marking.readiness import readiness

pytestmark = pytest.mark.usefixtures("classroom")
MANUAL = (Path(__file__).parents[3] / "docs/coursework.md").read_text("utf-8")
EXAMPLE = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[0]
OPENING = """
import numpy as np
import pandas as pd
from rosim.course.checking import Choice, Exact, Function, Interval
from rosim.course.coursework import ProblemSet

SET = ProblemSet("Week 3", name="week3", setup="import numpy as np, pandas as pd, rosim")
"""
SHARED = (
    OPENING.replace("setup=", "files=['data/rents.csv'], setup=")
    + '''
@SET.question("Rents")
def mean_rent():
    """Find the mean of data/rents.csv."""
    return Exact(lambda: pd.read_csv("data/rents.csv")["rent"].mean())
'''
)
MEAN = ["pd.read_csv('data/rents.csv').rent.mean()"]


def copy_text():
    return "\n".join(cell.source for cell in nbformat.read("week3.ipynb", 4).cells)


@pytest.mark.parametrize("practice", [False, True])
def test_the_manuals_example_is_assigned_answered_and_marked(practice, capsys):
    Path("rents.csv").write_text("rent\n650\n700\n720\n910\n1200\n")
    source = EXAMPLE.replace("term=", f"practice={practice}, term=")
    assert assign(source, ids=6) == 0
    assert "Warning" not in capsys.readouterr().out
    right = [
        "q1.times.mean()",
        "rosim.bootstrap(q1.times, np.mean, rng=rng).interval()",
        "'B'",
        "lambda x: np.sqrt(np.var(x, ddof=1) / len(x))",
        "rosim.read_table('rents.csv', ['rent'])['rent'].median()",
        "rng.choice(np.arange(1, 7), (3, 5000)).max(axis=0)",
        "highest.mean()",
    ]
    wrong = ["0", right[1].replace("interval()", "interval(0.9)"), "'a'", "np.std", "836"]
    wrong += ["rng.integers(1, 7, 5000)", "highest.mean()"]
    first, second = hand_in("s1", right, "By chance."), hand_in("s2", wrong)
    labels = [text.split(":")[0].removeprefix("Question ") for text in verdicts(first)]
    assert labels == ["1a", "1b", "2", "3", "4", "5a", "5b"]
    assert all(("Correct" if practice else "Recorded") in text for text in verdicts(first))
    assert (verdicts(first) == verdicts(second)) != practice
    assert readiness(first)[0]
    assert practice or not re.search(r"ddof|median\(|'b'|Interval", copy_text().split("## Q")[0])
    assert [row["total"] for row in mark(source)] == ["9", "0"]


@pytest.mark.slow
def test_a_sample_that_cannot_tell_the_levels_apart_is_warned_of(capsys):
    question = '''
@SET.question("Ends", numbers=lambda mine: {"x": mine.number(0, 900) + mine.bell(8).round(2)})
def ends(x):
    """Give an interval for `q.x`."""
    return Interval(x, np.mean, n=2000)
'''
    assert assign(OPENING + question, ids=20) == 0
    assert re.search(r"90% interval.* passes.* sample or the number", capsys.readouterr().out)


def test_a_shared_file_travels_in_the_copy_and_is_marked_from_any_folder(monkeypatch, capsys):
    Path("data").mkdir()
    Path("data/rents.csv").write_bytes(b"rent\r\n600\r\n900\r\n")
    assert assign(SHARED) == 0
    assert "classmate" not in capsys.readouterr().out
    assert "will differ" not in copy_text()
    hand_in("s1", MEAN)
    assert Path("home/0/data/rents.csv").read_bytes() == Path("data/rents.csv").read_bytes()
    monkeypatch.chdir("home")
    assert main(["mark", "../in", "--set", "../week3.py"]) == 0
    assert rows_of("marks.csv")[0]["total"] == "1"
    assert main(["assign", "../week3.py", "--ids=2"]) == 0


def test_a_shared_file_that_changed_costs_no_mark_and_overwrites_nothing(capsys):
    Path("data").mkdir()
    Path("data/rents.csv").write_text("rent\n600\n900\n")
    assign(SHARED)
    old = hand_in("s1", MEAN)
    Path("data/rents.csv").write_text("rent\n600\n990\n")
    assign(SHARED)
    assert "--set for each version" in capsys.readouterr().out
    hand_in("s2", MEAN)
    assert [row["total"] for row in mark(SHARED)] == ["", "1"]
    with pytest.raises(ValueError, match="not your teacher's file"):
        exec(old.cells[2].source, {})
    assert "990" in Path("data/rents.csv").read_text()


@pytest.mark.parametrize("name", ["../outside.csv", "large.bin"])
def test_a_file_that_cannot_travel_is_refused(name, monkeypatch, capsys):
    monkeypatch.chdir("in")
    Path(name).write_bytes(np.random.default_rng(1).bytes(2_100_000 if "large" in name else 9))
    assert assign(SET.replace("setup=", f"files=[{name!r}], setup=")) == 1
    assert "hand it out yourself" in capsys.readouterr().err


FUNCTION = (
    OPENING
    + '''
@SET.question("Shift", numbers=lambda mine: {"x": mine.normal(4), "k": mine.whole(1, 3)})
def shifted(x):
    """Write `shifted(q.x, q.k)`."""
    table = pd.DataFrame({"a": [1.5, np.nan]}, ["u", "v"])
    inputs = [(np.eye(2), 2), (table, np.float64(1)), (table["a"], 3), ([0.1], 1)]
    return Function(lambda x, k: np.nansum(x) + 4242 * k, inputs)
'''
)
SHIFTED = ["lambda x, k: np.nansum(x) + 4242 * k"]


def test_a_functions_inputs_reach_the_copy_and_its_reference_does_not():
    assert assign(FUNCTION) == 0
    assert "4242" not in copy_text()
    assert "`shifted(q1.x, q1.k)`" in copy_text()
    hand_in("s1", SHIFTED)
    hand_in("s2", ["lambda x, k: k"])
    assert [row["total"] for row in mark(FUNCTION)] == ["1", "0"]
    assign(changed := FUNCTION.replace("[0.1]", "[0.2]"))
    hand_in("s3", SHIFTED)
    assert [row["total"] for row in mark(changed)] == ["", "", "1"]


def test_an_input_that_the_copy_could_not_make_is_refused(capsys):
    assert assign(FUNCTION.replace("np.eye(2)", "x")) == 1
    assert "Each input of a Function" in capsys.readouterr().err


def test_a_follow_up_keeps_the_sample_and_may_add_to_it():
    source = f'''{OPENING}
@SET.question("Sum", numbers=lambda mine: dict(x=mine.normal(3).round(3)))
def total(x):
    """Add up `q.x`."""
    return Exact(x.sum())

@SET.follow_up("Times", numbers=lambda mine: dict(k=mine.whole(2, 99)), marks=2)
def times(x, k):
    """Multiply `sum(q.x)` by q.k, q.e.d."""
    return Exact(pd.Series(dict(k=k, product=k * x.sum())))
'''
    assert assign(source) == 0
    assert "`sum(q2.x)` by q2.k, q.e.d." in copy_text()
    hand_in("s1", ["q1.x.sum()", "pd.Series(dict(product=q2.k * total, k=q2.k))"])
    assert mark(source)[0]["total"] == "3"


@pytest.mark.parametrize("name", ["q1", "q2", "np", "mine"])
def test_a_question_may_be_called_what_the_copy_calls_something_else(name):
    source = SET.replace("def totals(", f"def {name}(").replace("import numpy as np\n", "")
    assert assign(source) == 0
    hand_in("s1", ["np.random.default_rng(1).normal(q1.size * 7, 3, 500)", "q2.x + 7 + 0 * np.pi"])
    assert mark(source)[0]["total"] == "2.5"


def test_a_part_needs_a_question(capsys):
    assert assign(SET.replace("SET.question", "SET.part")) == 1
    assert "needs a question before it" in capsys.readouterr().err
