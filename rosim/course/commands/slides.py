"""Make a deck of slides from each notebook."""

import argparse
import sys
from pathlib import Path

import nbformat

from rosim.course.commands.folder import COURSE
from rosim.course.commands.refresh import NO_EARNINGS, find_notebooks, lacks_earnings
from rosim.course.slides.deck import run, write_deck


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim slides", description="Run each notebook and make a deck of slides from it."
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="a notebook, or a folder of them (default: ./rosim-course, or else the chapters)",
    )
    parser.add_argument(
        "--out", type=Path, default=Path("slides"), metavar="FOLDER", help="(default: ./slides)"
    )
    args = parser.parse_args(words)
    status = 0
    course = Path("rosim-course") if Path("rosim-course").is_dir() else COURSE
    for path in _notebooks(args.paths or [course]):
        try:
            print(write_deck(run(path), path, args.out), flush=True)
            if lacks_earnings(path):
                print(f"  It has the saved pictures and no sliders, because {NO_EARNINGS}.")
        except (ValueError, nbformat.ValidationError) as error:
            print(f"{path}: FAILED, so its slides were not made\n{error}", file=sys.stderr)
            status = 1
    return status


def _notebooks(paths: list[Path]) -> list[Path]:
    """Of a folder, only the chapters: not its solutions, its coursework or its front page."""
    found: dict[str, Path] = {}
    for given in paths:
        for path in find_notebooks([given]):
            is_wanted = path == given or (path.parent == given and path.stem != "00_start_here")
            if is_wanted and found.setdefault(path.stem, path) != path:
                raise ValueError(f"{found[path.stem]} and {path} would share a deck. Rename one.")
    return list(found.values())
