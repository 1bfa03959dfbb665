"""`rosim assign`: try a problem set on many IDs, and make the student's copy."""

import argparse
from pathlib import Path

import nbformat

from rosim.course.commands.mark import check_out
from rosim.course.coursework import handout
from rosim.course.coursework.sets import load
from rosim.course.coursework.trial import try_question
from rosim.files import write_whole


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim assign",
        description="Try a problem set on many IDs, and make the student's copy.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="the set, as a Python file")
    parser.add_argument("--out", type=Path, help="default: FILE's name with .ipynb")
    parser.add_argument("--ids", type=int, default=100, help="how many to try (default: 100)")
    parser.add_argument("--force", action="store_true", help="replace the notebook if it exists")
    args = parser.parse_args(words)
    check_out(out := args.out or Path(f"{args.file.stem}.ipynb"), [".ipynb"], args.force)
    problem_set, forms = load(args.file), []
    for number in range(1, len(problem_set.tasks) + 1):
        trial = try_question(problem_set, number, max(args.ids, 2))
        print(f"Question {number}: {trial}.", *trial.warnings(), sep="\n  Warning: ")
        forms.append(trial.form)
    code, names = handout.student_code(problem_set, args.file.read_text("utf-8-sig"), forms)
    handout.confirm(problem_set, code)
    write_whole(out, nbformat.writes(handout.notebook(problem_set, code, out.name)) + "\n")
    print(f"Hand out {out}. It is for {'practice' if problem_set.practice else 'marks'}.")
    if not problem_set.practice:
        print(f"Of your code it holds only: {', '.join(names) or 'the numbers= of each question'}.")
    return 0
