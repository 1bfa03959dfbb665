"""Run a notebook from a clean kernel, and save its outputs in a form that repeats exactly."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError

from rosim.course.commands.kernel import execute, load
from rosim.datasets import local_earnings
from rosim.files import write_whole

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
NO_EARNINGS = (
    "the 1990 earnings file is not on this machine. rosim.datasets.load('earnings') downloads "
    "it, or set ROSIM_DATA to the folder that holds it"
)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim refresh",
        description="Run each notebook in a clean kernel and replace its saved outputs.",
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        default=[Path("notebooks")],
        metavar="PATH",
        help="a notebook, or a folder of them (default: ./notebooks)",
    )
    status = 0
    for path in find_notebooks(parser.parse_args(words).paths):
        try:
            print(f"{path}: {refresh(path)}", flush=True)
        except (CellExecutionError, DeadKernelError, OSError, ValueError) as error:
            reason = re.sub(r"\x1b\[[\d;]*m", "", str(error))
            print(f"{path}: FAILED, and left as it was\n{reason}", file=sys.stderr, flush=True)
            status = 1
    return status


def refresh(path: Path) -> str:
    """Replace a notebook's saved outputs, and say what that did. An error leaves the file alone."""
    before = path.read_bytes()
    if lacks_earnings(path):
        return f"skipped, because {NO_EARNINGS}"
    notebook = load(path)
    execute(notebook, path.parent)
    notebook.metadata.update(METADATA)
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


def without_widgets(outputs: list[Any]) -> list[Any]:
    """A saved widget has no kernel behind it, so only a picture that came with it is kept."""
    return [
        x for x in outputs if not x.get("data", {}).pop(WIDGET_VIEW, 0) or "text/html" in x.data
    ]


def find_notebooks(paths: list[Path]) -> list[Path]:
    """The notebooks named, and those in the folders named, leaving out hidden folders."""
    found = []
    for path in paths:
        inside = sorted(path.rglob("*.ipynb")) if path.is_dir() else []
        inside = [p for p in inside if not any(x[0] == "." for x in p.relative_to(path).parts)]
        if not inside and not (path.is_file() and path.suffix == ".ipynb"):
            raise FileNotFoundError(f"There is no notebook at {path}. Name one, or its folder.")
        found += inside or [path]
    return found


def lacks_earnings(path: Path) -> bool:
    """Whether running this notebook would have to download the earnings survey."""
    cells = load(path).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    loads_it = re.search(r"""(load|path)\(["']earnings["']""", code)
    return bool(loads_it) and not local_earnings(path.parent)
