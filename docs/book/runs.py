"""One run of a chapter draws the pictures for its page and its deck. Runs are kept for reuse."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.util import logging

from book import chapters
from rosim._base.files import write_whole
from rosim.cli.decks.deck import run
from rosim.cli.ipynb import lacks_earnings

CACHE = "_build/cache"
LIBRARIES = ("matplotlib", "numpy", "pandas", "scipy")
logger = logging.getLogger(__name__)


def digest(root: Path, *patterns: str) -> str:
    """Of the names and contents of the files that match."""
    found = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in root.glob(pattern)):
        if path.is_file() and "__pycache__" not in path.parts:
            found.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    return found.hexdigest()


def surroundings(root: Path) -> str:
    """All that a chapter's results depend on, but its own code."""
    code_and_data = digest(root, "rosim/**/*.py", "notebooks/exercises/*.py", "data/*.csv")
    return " ".join([code_and_data, *map(version, LIBRARIES)])


def executed(path: Path, root: Path) -> NotebookNode:
    """The chapter with a run's outputs. A change to its prose needs no new run.

    A chapter whose data are not on this machine keeps its saved outputs.
    """
    notebook = chapters.read(path)
    if lacks_earnings(path):
        return notebook
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    key = hashlib.sha256(json.dumps([surroundings(root), [cell.source for cell in code]]).encode())
    kept = root / CACHE / f"{path.stem}.{key.hexdigest()[:16]}.json"
    if not kept.exists():
        _keep(_outputs_of_a_run(path), kept)
    for cell, outputs in zip(code, json.loads(kept.read_bytes()), strict=True):
        cell.outputs = nbformat.from_dict(outputs)
    return notebook


def _outputs_of_a_run(path: Path) -> list[list[NotebookNode]]:
    logger.info("running %s", path.name)
    try:
        return [cell.outputs for cell in run(path).cells if cell.cell_type == "code"]
    except ValueError as error:
        raise SystemExit(f"{path} did not run:\n{error}") from None


def _keep(outputs: list[list[NotebookNode]], file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    for outdated in file.parent.glob(f"{file.name.split('.')[0]}.*.json"):
        outdated.unlink()
    write_whole(file, json.dumps(outputs))
