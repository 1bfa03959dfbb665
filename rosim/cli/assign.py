"""`rosim assign`: try a problem set on many IDs, and make the student's copy."""

from argparse import Namespace
from contextlib import chdir
from pathlib import Path

import nbformat

from rosim._base.files import write_whole
from rosim.cli.assigning import excerpt, handout
from rosim.cli.assigning.trial import try_question
from rosim.cli.marking.replacing import check_out, write_keeping
from rosim.course.coursework.sets import load

OLD_COPY = (
    "If you handed that out, and have since changed the numbers or the answers asked for, you need "
    "the set's file as it was then too: rosim mark takes a --set for each version."
)


def run(args: Namespace) -> int:
    out = args.out or Path(f"{args.file.stem}.ipynb")
    check_out(out, args.force, [".ipynb"])
    problem_set = load(args.file)
    for k in range(len(problem_set.tasks)):
        report, warnings = try_question(problem_set, k + 1, max(args.ids, 2))
        print(f"{report}.", *warnings, sep="\n  Warning: ")
    source = args.file.read_text("utf-8-sig")
    with chdir(problem_set.folder):
        code, names = excerpt.student_code(problem_set, source)
        content = nbformat.writes(handout.notebook(problem_set, code, out.name)) + "\n"
    if problem_set.is_bundled:  # A spare copy would become part of the course.
        write_whole(out, content)
    elif write_keeping(out, content.encode()):
        print(OLD_COPY)
    print(f"Hand out {out}. It is for {'practice' if problem_set.practice else 'marks'}.")
    if names and not problem_set.practice:
        print(f"Students can read these functions and values of yours: {', '.join(names)}.")
    return 0
