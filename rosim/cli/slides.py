"""`rosim slides`: make a deck from each notebook."""

import sys
from argparse import Namespace
from pathlib import Path

from rosim.cli.decks import deck
from rosim.cli.folder import chapters, enclosing, is_among
from rosim.cli.ipynb import COURSE, find_notebooks


def run(args: Namespace) -> int:
    if args.out.is_file():
        raise NotADirectoryError(f"{args.out} is a file. For --out, name a folder for the decks.")
    status, chosen = 0, chapters(args.chapters)
    course = enclosing(Path("rosim-course") if Path("rosim-course").is_dir() else COURSE)
    paths = [path for path in _notebooks(args.paths or [course]) if is_among(path.name, chosen)]
    if not paths:
        raise ValueError("No such chapter is in the folder. Name a notebook, or other --chapters.")
    for path in paths:
        try:
            deck.place_of(path, args.out)  # A refusal need not wait for the run.
            made = deck.write_deck(deck.run(path), path, args.out)
            print(f"{made} is made from {path}", flush=True)
        except ValueError as error:
            print(f"{path}: FAILED, so its slides were not made\n{error}", file=sys.stderr)
            status = 1
    return status


def _notebooks(paths: list[Path]) -> list[Path]:
    """Of a folder, only the chapters: not its solutions, its coursework or its front page."""
    found: dict[str, Path] = {}
    for path in find_notebooks(paths):
        is_wanted = path in paths or (path.parent in paths and path.stem != "00_start_here")
        if is_wanted and found.setdefault(path.stem, path) != path:
            raise ValueError(f"{found[path.stem]} and {path} would share a deck. Rename one.")
    return list(found.values())
