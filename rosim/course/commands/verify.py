"""`rosim verify`: run a copy of a notebook in a clean kernel, and compare it with the saved one."""

import argparse
import copy
import difflib
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from rosim.course.commands.kernel import execute, load, quoted
from rosim.course.commands.refresh import without_widgets
from rosim.course.coursework.mark import readiness
from rosim.course.coursework.record import code_cells, fields_in, parse_notebook

MAX_FILES, MAX_BYTES = 10_000, 10**9
CALLS_ITSELF = re.compile(r"^[ \t]*[!%].*\brosim verify\b.*", re.MULTILINE)
# Addresses in memory, the clock in a statsmodels summary, and what %time and %timeit print.
NEVER_REPEATS = re.compile(
    r"0x[0-9a-fA-F]{6,}|Date: +(\w{3}, \d\d \w{3} \d{4}|[\d-]{10} \d\d:\d\d)|Time: +\d\d:\d\d:\d\d"
    r"|^(CPU times|Wall time): .*|^.* per loop \(mean .*",
    re.MULTILINE,
)
# Each kernel prints a set of strings in an order of its own.
SET = re.compile(r"(?<=\{)(?:'[^'\n]*'|[^{}:'\n])*(?=\})")
DIFFERS = (
    "In a clean kernel, this cell's output differs from the saved one:\n\n{cell}\n\n"
    "Saved (-) and now (+):\n\n{lines}\n\n"
    'Choose "Restart Kernel and Run All Cells", save, and verify again. If it still differs, give '
    "every generator a seed, pass rng=rng to each rosim function that draws, and sort any set."
)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim verify",
        description="Run your saved notebook in a clean kernel and a copy of its folder, and "
        "compare its outputs with the saved ones. This runs the notebook's code.",
    )
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK")
    path = parser.parse_args(words).notebook
    if os.environ.get("ROSIM_VERIFYING"):  # A notebook must not verify itself without end.
        return 0
    if not path.is_file():
        raise ValueError(f"{path} is not in this folder. Give the name that your notebook has now.")
    try:
        parse_notebook(path.read_bytes())  # What the marker would refuse.
    except ValueError as error:
        raise ValueError(f"{path} is {error}.") from None
    saved = load(path)
    for cell in code_cells(saved):
        if CALLS_ITSELF.search(cell.source):  # The rest of the cell runs, but is not compared.
            cell.source, cell.metadata["verifies"] = CALLS_ITSELF.sub("", cell.source), True
    if fault := _fault(saved, path.absolute().parent.resolve()):
        print(fault)
        return 1
    ready, lines = readiness(saved)
    print("The notebook reproduces from a clean kernel.", *lines, sep="\n")
    return 0 if ready else 1


def _fault(saved: NotebookNode, folder: Path) -> str | None:
    """Why the notebook does not reproduce, if it does not."""
    fresh = copy.deepcopy(saved)
    for cell in code_cells(fresh):
        cell.outputs, cell.execution_count = [], None
        cell.metadata.pop("tags", None)  # Tags can skip a cell, or excuse its error.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        root, spare = _root(saved, folder), Path(temporary).resolve() / "copy"
        (start := spare / folder.relative_to(root)).mkdir(parents=True)
        _copy_files(root, spare)
        full_path = re.compile(rf"""(?<=["']){re.escape(root.as_posix())}(?<!/)(?=[/"'])""")
        for cell in code_cells(fresh):
            cell.source = full_path.sub(spare.as_posix(), cell.source)
        try:
            execute(fresh, start, {"ROSIM_VERIFYING": "1"})
        except CellExecutionError as error:
            failed = [cell for cell in code_cells(fresh) if cell.execution_count][-1]
            cause = f"{error.ename}: {error.evalue}"
            return f"In a clean kernel, this cell fails with {cause}\n\n{quoted(failed)}"
        except DeadKernelError:
            return "The kernel died. The usual cause is an array too large for the memory."
    for before, after in zip(code_cells(saved), code_cells(fresh), strict=True):
        old, new = _results(before), _results(after).replace(str(spare), str(root))
        if old != new and "verifies" not in before.metadata:
            old_lines, new_lines = (re.findall("(?m).{1,100}|^$", text) for text in (old, new))
            changes = difflib.unified_diff(old_lines, new_lines, n=0)
            shown = [f"    {x[0]} {x[1:]}" for x in list(changes)[2:] if x[0] != "@"]
            return DIFFERS.format(cell=quoted(before), lines="\n".join(shown[:20]))
    return None


def _root(notebook: NotebookNode, folder: Path) -> Path:
    """The notebook's folder, or as far above it as a path such as "../data.csv" reaches."""
    code = "\n".join(cell.source for cell in code_cells(notebook))
    paths = re.findall(r"""["'](?:\.\.[/\\"']+)+""", code)
    return (folder / ("../" * max((path.count("..") for path in paths), default=0))).resolve()


def _copy_files(root: Path, spare: Path) -> None:
    """Copy all but hidden folders. If that is too much, copy nothing, and say so."""
    found: list[Path] = []
    size = 0
    for parent, folders, names in os.walk(root, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = [Path(parent), *(Path(parent, name) for name in names)]
        found += (readable := [path for path in paths if os.access(path, os.R_OK)])
        size += sum(path.stat().st_size for path in readable)
        if len(found) > MAX_FILES or size > MAX_BYTES:
            print(f"{root} is too large to copy, so the notebook runs in an empty folder.")
            print("If it needs files, give them and the notebook a folder of their own.")
            return
    for path in found:
        if path.is_dir():
            (spare / path.relative_to(root)).mkdir(exist_ok=True)
        elif path.is_file():
            shutil.copyfile(path, spare / path.relative_to(root))


def _results(cell: NotebookNode) -> str:
    """What must repeat: text, figures' fingerprints and records, but no warning or progress bar."""
    text = ""
    for output in without_widgets(cell.outputs):
        bundle = output.get("data", {})
        if output.get("name") == "stdout":
            text += output.text
        elif output.output_type == "error":
            text += output.ename
        elif bundle.get("text/plain"):
            text += bundle["text/plain"] + "\n"
        if isinstance(fields := fields_in(output), dict):
            kept = json.dumps([fields.get(name) for name in ("set", "id", "question", "answer")])
            record = json.loads(kept, parse_float=_rounded, parse_int=_rounded)
            text += f"Recorded for marking: {json.dumps(record, sort_keys=True)}\n"
    text = NEVER_REPEATS.sub("…", text)
    return SET.sub(lambda items: ", ".join(sorted(items[0].split(", "))), text)


def _rounded(number: str) -> float:
    """A sum's last bits can depend on the cores, and a browser saves 5.0 as 5 and -0.0 as 0."""
    return float(f"{float(number):.9g}") + 0.0
