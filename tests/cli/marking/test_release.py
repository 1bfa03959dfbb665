"""Work handed in under an earlier release keeps its numbers and its marks."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from homework import hand_in, mark, marks_of

import rosim
from rosim.cli.marking.mark import mark_notebook

# Never regenerate this file. That release wrote its records and gave its marks. For each question
# it has a right answer, a mistaken one, and one shifted to within 1% of the border on each side.
LINES = (Path(__file__).parent / "release_marks.jsonl").read_text("utf-8").splitlines()
CASES = {f"{case['set']}-{case['id']}-{case['kind']}": case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("name", CASES)
def test_the_marks_are_the_releases(name):
    case, first = CASES[name], 0
    if case["set"] == 1 and "just" in name and np.lib.NumpyVersion(np.__version__) >= "2.5.0":
        first = 2  # NumPy changed what `binomial` and `multinomial` draw for these references.
    assert marks_of(case["notebook"])[first:] == case["marks"][first:]


def test_the_numbers_are_the_releases():
    digest = hashlib.sha256()
    for number, n_questions in {1: 5, 2: 6, 3: 5}.items():
        for k in range(1, n_questions + 1):
            for name in ["", "s1001", "s1002", "0012345", "Zoë 7"]:
                for given in rosim.problem_set(number, name).question(k)._problem.given.values():
                    digest.update(np.asarray(given, dtype="<f8").tobytes())
    assert digest.hexdigest()[:16] == "d06d1697cfd89717"


@pytest.mark.parametrize("typed", ["", "The legs' errors partly cancel."])
def test_a_written_answer_in_the_releases_notebook_is_found(typed):
    texts = [
        "## In your own words\n\nFind the central 95% interval of each leg in question 5, and add "
        "up the three lower ends and the three upper ends. Why is that interval wider than yours? "
        "The check cannot mark this, but your teacher may read it.",
        typed or "*Double-click here and write two or three sentences.*",
        "## Handing in\n\n1. From the Kernel menu choose",
    ]
    cells = CASES["1-s1001-right"]["notebook"]["cells"]
    notebook = {"cells": cells + [{"cell_type": "markdown", "source": text} for text in texts]}
    assert [essay.answer for essay in mark_notebook(notebook).essays] == [typed]


def test_the_fourth_sets_numbers_never_change():
    digest = hashlib.sha256()
    for k in range(1, 7):
        for name in ["", "s1001", "s1002", "0012345", "Zoë 7"]:
            for given in rosim.problem_set(4, name).question(k)._problem.given.values():
                values = given.to_numpy().tolist() if hasattr(given, "columns") else given
                digest.update(json.dumps(values).encode())
    assert digest.hexdigest()[:16] == "850076f0768ee433"


def test_the_fifth_sets_numbers_never_change():
    digest = hashlib.sha256()
    for k in (1, 3, 5):
        for name in ["", "s1001", "s1002", "0012345", "Zoë 7"]:
            for given in rosim.problem_set(5, name).question(k)._problem.given.values():
                digest.update(np.asarray(given, dtype="<f8").tobytes())
    assert digest.hexdigest()[:16] == "78d7b9a9202d1f82"


def test_a_teachers_set_from_release_0_2_runs_and_is_marked_as_it_was(classroom):
    """That release made the copy and both hand-ins, whose references call `rosim.bootstrap`."""
    folder = Path(__file__).parent / "release_set"
    shutil.copytree(folder / "hand_ins", "in", dirs_exist_ok=True)
    shutil.copy(folder / "copy.json", "week3.ipynb")
    draws = "rosim.bootstrap(q{}.x, np.mean, 2000, rng=1).draws"
    hand_in("s3", [draws.format(1), f"rosim.interval({draws.format(2)})", "q3.x.mean()"])
    rows = mark((folder / "week3.py").read_text("utf-8"))
    found = {row["id"]: [row[name] for name in ("q1", "q2", "q3", "total")] for row in rows}
    full = ["2", "1", "0.5", "3.5"]
    assert found == {"s1": full, "s2": ["0", "0", "0.5", "0.5"], "s3": full}
