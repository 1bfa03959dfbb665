"""`rosim mark`: mark handed-in problem sets."""

import argparse
from pathlib import Path

from rosim.course.coursework.sheet import mark_folder


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim mark",
        description="Judge the answers recorded in each notebook again. No student's code is run.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="subfolders are searched too")
    parser.add_argument("--out", type=Path, default=Path("marks.csv"), help="default: marks.csv")
    parser.add_argument("--force", action="store_true", help="replace the marks file if it exists")
    args = parser.parse_args(words)
    print(mark_folder(args.folder, args.out, force=args.force))
    return 0
