"""`rosim refresh`: run a notebook afresh, and save its outputs in a form that repeats exactly."""

import sys
from argparse import Namespace
from pathlib import Path

import nbformat

from rosim._base.files import write_whole
from rosim.cli.folder import enclosing
from rosim.cli.ipynb import (
    KERNELSPEC,
    NO_EARNINGS,
    find_notebooks,
    lacks_earnings,
    load,
    without_widgets,
)
from rosim.cli.kernel import execute


def run(args: Namespace) -> int:
    status = 0
    for path in find_notebooks(args.paths or [enclosing(Path("notebooks"))]):
        try:
            print(f"{path}: {refresh(path)}", flush=True)
        except (OSError, ValueError) as error:
            print(f"{path}: FAILED, and left as it was\n{error}", file=sys.stderr, flush=True)
            status = 1
    return status


def refresh(path: Path) -> str:
    """Replace a notebook's saved outputs, and say what that did. An error leaves the file alone."""
    before = path.read_bytes()
    if lacks_earnings(path):
        return f"skipped, because {NO_EARNINGS}"
    notebook = load(path)
    execute(notebook, path.parent)
    notebook.metadata.kernelspec = KERNELSPEC
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)  # The times of a run in JupyterLab.
        if cell.cell_type == "code":
            cell.outputs = without_widgets(cell.outputs)
    after = (nbformat.writes(notebook) + "\n").encode()
    if path.read_bytes() != before:
        raise ValueError("It was saved while it ran, and that edit is kept. Refresh it again.")
    if after == before:
        return "unchanged"
    write_whole(path, after)
    return "updated"
