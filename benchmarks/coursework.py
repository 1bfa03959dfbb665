"""The bundled problem sets: their error rates over many IDs, and the time to mark a class.

python benchmarks/coursework.py [SET ...] [--ids 200] [--students 500]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path

import numpy as np

from rosim.cli.assigning.trial import try_question
from rosim.cli.marking.written import PLACEHOLDER
from rosim.course.coursework.questions import Problem
from rosim.course.coursework.record import Record
from rosim.course.coursework.sets import bundled, bundled_files


def handed_in(problem_set, name, rng):
    """The real notebook with a 300 KB figure and a written answer. A third of answers are wrong."""
    records = [Record.of(problem_set, name)]
    for k in range(1, len(problem_set.tasks) + 1):
        problem = Problem(problem_set, k, name)
        done = exercise = problem.exercise
        if exercise.likely and rng.random() < 1 / 3:
            done = exercise.made_with(rng.choice(exercise.likely))
        summary = exercise.read(done.answer(rng))
        records.append(
            Record.of(problem_set, name, question=k, answer=summary, numbers=problem.digest)
        )
    bundles = [record.as_output("") for record in records]
    bundles.append({"image/png": rng.bytes(150_000).hex()})
    template = next(files("rosim.notebooks").glob(f"coursework/{problem_set.name}_*.ipynb"))
    essay = "The errors partly cancel, so the total varies less than its parts suggest. " * 3
    notebook = json.loads(template.read_text(encoding="utf-8").replace(PLACEHOLDER, essay))
    outputs = [{"output_type": "display_data", "data": bundle} for bundle in bundles]
    notebook["cells"].append({"cell_type": "code", "outputs": outputs})
    return json.dumps(notebook)


def seconds_to_mark(problem_set, n_students):
    """The CPU time from a zip to a gradebook's file and feedback, and the pages' megabytes."""
    ids, rng = [f"s{1001 + i}" for i in range(n_students)], np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "class.csv").write_text("\n".join(["Username", *ids]))
        with zipfile.ZipFile(Path(folder, "all.zip"), "w", zipfile.ZIP_DEFLATED, True, 1) as packed:
            for name in ids:
                packed.writestr(f"{name}.ipynb", handed_in(problem_set, name, rng))
        command = ["mark", "all.zip", "--roster", "class.csv", "--feedback", "pages"]
        start = sum(os.times()[2:4])
        subprocess.run(
            [sys.executable, "-m", "rosim", *command], cwd=folder, check=True, capture_output=True
        )
        seconds = sum(os.times()[2:4]) - start
        sizes = [page.stat().st_size for page in Path(folder, "pages/students").iterdir()]
        assert len(sizes) == n_students
        return seconds, sum(sizes) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", default=list(bundled_files()))
    parser.add_argument("--ids", type=int, default=200)
    parser.add_argument("--students", type=int, default=500)
    args = parser.parse_args()
    for problem_set in map(bundled, args.sets):
        print(problem_set.title)
        for k in range(1, len(problem_set.tasks) + 1):
            print(f"  {try_question(problem_set, k, args.ids)[0]}")
        seconds, megabytes = seconds_to_mark(problem_set, args.students)
        print(f"  {args.students} students marked in {seconds:.1f} s; pages: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
