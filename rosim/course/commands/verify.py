"""`rosim verify`: run a copy of a notebook in a clean kernel, and compare it with the saved one."""

import argparse
import copy
import json
import re
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from rosim.course.commands.refresh import WIDGET_VIEW, execute
from rosim.course.coursework.mark import mark_notebook
from rosim.course.coursework.record import MIME, read_notebook

RERUN = 'In JupyterLab choose "Restart Kernel and Run All Cells", save, and verify again.'
CALLS_ITSELF = re.compile(r"^\s*[!%].*\brosim verify\b", re.MULTILINE)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim verify",
        description="Run a copy of your notebook in a clean kernel, and compare its outputs with "
        "the saved ones. This runs the notebook's code. Your file is not changed.",
    )
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    ready, report = verify(parser.parse_args(words).notebook)
    print(report)
    return 0 if ready else 1


def verify(path: Path) -> tuple[bool, str]:
    """Whether the notebook is ready to hand in, and a report. The file is only read."""
    saved = _load(path)
    if any(CALLS_ITSELF.search(cell.source) for cell in _code(saved)):
        return False, (
            "A cell runs `rosim verify`, so the notebook would verify itself without end. "
            "Delete that cell, save, and run the command in a terminal."
        )
    fresh = copy.deepcopy(saved)
    for cell in _code(fresh):
        cell.outputs, cell.execution_count = [], None
        cell.metadata.pop("tags", None)  # Tags can skip a cell, or excuse its error.
    try:
        execute(fresh, path.parent)
    except CellExecutionError as error:
        failed = [cell for cell in _code(fresh) if cell.execution_count][-1]
        cause = f"{error.ename}: {error.evalue}"
        return False, f"In a clean kernel, this cell fails with {cause}\n\n{_quoted(failed)}"
    except DeadKernelError:
        return False, "The kernel died. The usual cause is an array too large for the memory."
    for before, after in zip(_code(saved), _code(fresh), strict=True):
        if _results(before) != _results(after):
            return False, (
                f"In a clean kernel, this cell's output differs from the saved one:\n\n"
                f"{_quoted(before)}\n\n{RERUN} If it still differs, give every generator a seed, "
                "and pass rng=rng to each rosim function that draws."
            )
    return _readiness(saved)


def _load(path: Path) -> NotebookNode:
    try:
        content = read_notebook(path)
    except ValueError as error:
        raise ValueError(f"{path} is {error}.") from None
    try:
        nbformat.validate(content, relax_add_props=True)
    except (nbformat.ValidationError, AssertionError, KeyError, TypeError):
        raise ValueError(f"{path} is damaged. Open it in JupyterLab and save it again.") from None
    return nbformat.reads(json.dumps(content), as_version=4)


def _readiness(saved: NotebookNode) -> tuple[bool, str]:
    result = mark_notebook(saved)
    lines = ["The notebook reproduces from a clean kernel."]
    if owner := result.problem_set:
        each = ", ".join(f"q{i}: {mark}" for i, mark in enumerate(result.marks, 1))
        lines += [repr(owner), f"Marks: {sum(result.marks)} of {len(result.marks)} ({each})."]
    lines += [f"Remark: {remark}." for remark in result.remarks]
    return not owner or bool(owner.key), "\n".join(lines)


def _code(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _results(cell: NotebookNode) -> tuple[str, list[Any]]:
    """What must repeat: text, figures' fingerprints and records, but no warning or progress bar."""
    text, found = "", []
    for output in cell.outputs:
        bundle = output.get("data", {})
        if output.get("name") == "stdout":
            text += output.text
        elif output.output_type == "error":
            text += output.ename
        elif WIDGET_VIEW not in bundle or "text/html" in bundle:
            text += bundle.get("text/plain", "")
        if MIME in bundle:
            found.append(json.loads(json.dumps(bundle[MIME]), parse_float=_rounded))
    return re.sub(r"0x[0-9a-fA-F]{6,}", "0x", text), found


def _rounded(number: str) -> float:
    """The last bits of a sum can depend on the number of cores."""
    return float(f"{float(number):.9g}")


def _quoted(cell: NotebookNode) -> str:
    return "\n".join(f"    {line}" for line in cell.source.splitlines()[:8])
