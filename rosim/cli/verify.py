"""`rosim verify`: run a copy of a notebook in a clean kernel, and compare it with the saved one."""

import copy
import difflib
import json
import os
import re
import shutil
import tempfile
from argparse import Namespace
from pathlib import Path, PurePath

from nbformat import NotebookNode

from rosim.cli.ipynb import load, without_widgets
from rosim.cli.kernel import execute, quoted
from rosim.cli.marking.readiness import readiness
from rosim.cli.marking.saved import code_cells, fields_in, parse_notebook

MAX_FILES, MAX_BYTES = 10_000, 10**9
CALLS_ITSELF = re.compile(r"^[ \t]*[!%].*\brosim verify\b.*", re.MULTILINE)
PATH_UPWARDS = re.compile(r"""["'](?:\.\.[/\\"']+)+""")  # The start of "../../data.csv".
# Addresses in memory, the clock in a statsmodels summary, and what %time and %timeit print.
NEVER_REPEATS = re.compile(
    r"0x[0-9a-fA-F]{6,}|Date: +(\w{3}, \d\d \w{3} \d{4}|[\d-]{10} \d\d:\d\d)|Time: +\d\d:\d\d:\d\d"
    r"|^(CPU times|Wall time): .*|^.* per loop \(mean .*",
    re.MULTILINE,
)
# The inside of {'a', 'b'}. Each kernel prints a set of strings in an order of its own.
SET = re.compile(r"(?<=\{)(?:'[^'\n]*'|[^{}:'\n])*(?=\})")
SHORT_LINE = re.compile(r".{1,100}|^$", re.MULTILINE)
DIFFERS = (
    "In a clean kernel, this cell's output differs from the saved one:\n\n{cell}\n\n"
    "Saved (-) and now (+):\n\n{lines}\n\n"
    'Choose "Restart Kernel and Run All Cells", save, and verify again. If it still differs, give '
    "every generator a seed, pass rng=rng to each rosim function that draws, and sort any set."
)


def run(args: Namespace) -> int:
    path = args.notebook
    if os.environ.get("ROSIM_VERIFYING"):  # A notebook must not verify itself without end.
        return 0
    if not path.is_file():
        raise ValueError(f"{path} is not in this folder. Give the name that your notebook has now.")
    saved = load(path)
    parse_notebook(path.read_bytes())  # What the marker would refuse.
    results = _fresh_results(saved, path.absolute().parent.resolve())
    for cell, new in zip(code_cells(saved), results, strict=True):
        old = _results(cell)
        if old != new and not CALLS_ITSELF.search(cell.source):
            print(DIFFERS.format(cell=quoted(cell), lines=_difference(old, new)))
            return 1
    ready, lines = readiness(saved)
    print("The notebook reproduces from a clean kernel.", *lines, sep="\n")
    return 0 if ready else 1


def _fresh_results(saved: NotebookNode, folder: Path) -> list[str]:
    """What each code cell gives when the notebook runs in a copy of its folder."""
    fresh = copy.deepcopy(saved)
    # The copy starts as far above the notebook as a path in its code reaches.
    paths = PATH_UPWARDS.findall("\n".join(cell.source for cell in code_cells(fresh)))
    levels = max((path.count("..") for path in paths), default=0)
    root = (folder / ("../" * levels)).resolve()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        spare = Path(temporary).resolve() / "copy"
        start = spare / folder.relative_to(root)
        start.mkdir(parents=True)
        _copy_files(root, spare)
        for cell in code_cells(fresh):
            cell.source = _redirected(CALLS_ITSELF.sub("", cell.source), root, spare)
            cell.outputs = []
            cell.metadata.pop("tags", None)  # Tags can skip a cell, or excuse its error.
        execute(fresh, start, ROSIM_VERIFYING="1")
    return [_results(cell).replace(spare.as_posix(), root.as_posix()) for cell in code_cells(fresh)]


def _redirected(code: str, root: PurePath, spare: PurePath) -> str:
    """The code with `spare` in place of `root`, wherever a text in quotes starts with that path.

    A Windows path has a drive. It may be written with either slash, doubled or not, in any case.
    """
    names = root.as_posix().split("/")
    spelling = r"[/\\]+".join(map(re.escape, names))
    flags = re.IGNORECASE if root.drive else re.NOFLAG
    full_path = re.compile(rf"""(?<=["']){spelling}(?<![/\\])(?=[/\\"'])""", flags)
    return full_path.sub(spare.as_posix(), code)


def _copy_files(root: Path, spare: Path) -> None:
    """Copy all but hidden folders. If that is too much, copy nothing, and say so."""
    found: list[Path] = []
    size = 0
    for parent, folders, names in os.walk(root, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = [Path(parent, name) for name in folders + names]
        readable = [path for path in paths if os.access(path, os.R_OK)]
        found += readable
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
        if output.get("name") == "stdout":
            text += output.text
        elif output.output_type == "error":
            text += output.ename
        elif output.get("data", {}).get("text/plain"):
            text += output.data["text/plain"] + "\n"
        if isinstance(fields := fields_in(output), dict):
            kept = json.dumps([fields.get(name) for name in ("set", "id", "question", "answer")])
            record = json.loads(kept, parse_float=_rounded, parse_int=_rounded)
            text += f"Recorded for marking: {json.dumps(record, sort_keys=True)}\n"
    text = NEVER_REPEATS.sub("…", text).replace(os.sep, "/")  # Windows paths take either slash.
    return SET.sub(lambda items: ", ".join(sorted(items[0].split(", "))), text)


def _rounded(number: str) -> float:
    """A sum's last bits can depend on the cores, and a browser saves 5.0 as 5 and -0.0 as 0."""
    return float(f"{float(number):.9g}") + 0.0


def _difference(old: str, new: str) -> str:
    changes = difflib.unified_diff(SHORT_LINE.findall(old), SHORT_LINE.findall(new), n=0)
    lines = [line for line in list(changes)[2:] if not line.startswith("@@")]  # Without headers.
    return "\n".join(f"    {line[0]} {line[1:]}" for line in lines[:20])
