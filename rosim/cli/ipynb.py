"""Notebook files: finding them, reading them, and what is saved in them."""

import json
import re
from glob import glob
from importlib.resources import files
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from rosim.datasets import local_earnings

COURSE = Path(str(files("rosim.notebooks"))).resolve()
KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
LOADS_EARNINGS = re.compile(r"""(load|path)\(["']earnings["']""")
NO_EARNINGS = (
    "the 1990 earnings file is not on this machine. rosim.datasets.load('earnings') downloads "
    "it, or set ROSIM_DATA to the folder that holds it"
)


def find_notebooks(paths: list[Path]) -> list[Path]:
    """The notebooks named, and those in the folders named, leaving out hidden folders."""
    found = []
    for path in paths:
        inside = [path / name for name in glob("**/*.ipynb", root_dir=path, recursive=True)]
        if not inside and not (path.is_file() and path.suffix == ".ipynb"):
            raise FileNotFoundError(f"There is no notebook at {path}. Name one, or its folder.")
        found += sorted(inside) or [path]
    return found


def load(path: Path) -> NotebookNode:
    """The notebook in a file. However the file is damaged, the error is a ValueError."""
    content = path.read_bytes()
    try:
        nbformat.validate(json.loads(content), relax_add_props=True)
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except Exception:  # nbformat raises whatever the damage happens to cause.
        raise ValueError(f"{path} is damaged, or is not a notebook.") from None


def lacks_earnings(path: Path) -> bool:
    """Whether running this notebook would have to download the earnings survey."""
    code = "\n".join(cell.source for cell in load(path).cells if cell.cell_type == "code")
    return bool(LOADS_EARNINGS.search(code)) and not local_earnings(path.parent)


def without_widgets(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """A saved widget has no kernel behind it, so only a picture that came with it is kept."""
    kept = []
    for output in outputs:
        widget = output.get("data", {}).pop(WIDGET_VIEW, None)
        if not widget or "text/html" in output.data:
            kept.append(output)
    return kept
