"""A learner's working folder: which notebooks it gets, and when one may be replaced.

The folder's record holds its choices, and a digest of each notebook as it was handed over.
docs/commands.md gives the format.
"""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from rosim.course.commands.kernel import load
from rosim.files import write_whole

COURSE = Path(str(files("rosim.notebooks"))).resolve()
RECORD = ".rosim.json"
# The first release kept no record, so this stands in for it. It never changes.
FIRST_RELEASE = json.loads(Path(__file__).with_name("first_release.json").read_bytes())
# The metadata that an editor writes when a notebook is only read and run.
INCIDENTAL = {"collapsed", "editable", "execution", "jp-MarkdownHeadingCollapsed", "jupyter"}
INCIDENTAL |= {"kernelspec", "language_info", "scrolled", "trusted", "widgets"}


def course() -> list[str]:
    patterns = ("*.ipynb", "solutions/*.ipynb", "coursework/*.ipynb")
    return [p.relative_to(COURSE).as_posix() for x in patterns for p in sorted(COURSE.glob(x))]


def update(folder: Path, choices: dict[str, Any], fresh: list[str]) -> Iterator[str]:
    """Update the folder and add the `fresh` notebooks, yielding what the user must know."""
    record = _read_record(folder) | choices
    _save(folder, record)  # Or a first copy that stops half way would look like deleted files.
    given = record["given"]
    for name in course():
        path, latest = folder / name, digest(COURSE, name)
        theirs = digest(folder, name)
        untouched = theirs in (latest, given.get(name), FIRST_RELEASE.get(name))
        wanted = name in fresh or _chosen(name, record)
        if not path.exists():
            if name not in fresh and (name in given or not wanted):
                continue
            _copy(name, path)
        elif choices and not wanted:
            if untouched:
                path.unlink()
                given.pop(name, None)
            yield f"{name} is removed." if untouched else f"{name} holds your work, so it stays."
            continue
        elif theirs != latest:
            if untouched and os.access(path, os.W_OK):
                _copy(name, path)
                yield f"{name} is updated."
            elif name in fresh:
                spares = (path.with_stem(f"{path.stem}_fresh{n}") for n in itertools.count(1))
                _copy(name, spare := next(spare for spare in spares if not spare.exists()))
                yield f"{spare.name} is now beside your {name}."
            elif theirs == "damaged" or given.get(name) != latest:
                news = "cannot be read" if theirs == "damaged" else "has a newer version"
                cure = f'rosim lab "{folder}" --fresh {name}'
                yield f"{name} {news}. To add ours, run in JupyterLab's terminal:\n    {cure}"
                continue
        given[name] = latest
    _save(folder, record)


def digest(folder: Path, name: str) -> str:
    """What someone's work would change. In a problem set, that includes the outputs."""
    try:
        notebook = load(folder / name)
    except (OSError, ValueError):
        return "damaged"
    work = [_deliberate(notebook.metadata)]
    for cell in notebook.cells:
        answers = cell.get("outputs") if name.startswith("coursework/") else None
        if cell.source.strip() or answers:  # Running the last cell adds an empty one.
            extras = [x or None for x in (cell.get("attachments"), answers)]
            work.append([cell.cell_type, cell.source, _deliberate(cell.metadata), extras])
    return hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()[:16]


def _deliberate(metadata: dict[str, Any]) -> Any:
    blank: Any = ([], {}, {"slide_type": ""})
    return {k: value for k, value in metadata.items() if k not in INCIDENTAL and value not in blank}


def _chosen(name: str, record: dict[str, Any]) -> bool:
    if name.startswith("solutions/") and not record["solutions"]:
        return False
    if name.startswith("coursework/") or record["chapters"] == "all":
        return True
    return Path(name).name[:2] in {f"{number:02}" for number in record["chapters"]}


def _read_record(folder: Path) -> dict[str, Any]:
    path = folder / RECORD
    if not path.exists():
        # One notebook alone is more likely a download than all that is left of a whole course.
        released = sum((folder / name).exists() for name in FIRST_RELEASE) > 1
        given = dict(FIRST_RELEASE) if released else {}
        return {"version": 1, "chapters": "all", "solutions": True, "given": given}
    try:
        record = json.loads(path.read_bytes())
    except ValueError:
        record = None
    match record:
        case {"version": 1, "chapters": "all" | list(), "solutions": bool(), "given": dict()}:
            return record
    raise ValueError(f"{path} is damaged, or from a newer rosim. Delete it: no work is lost.")


def _save(folder: Path, record: dict[str, Any]) -> None:
    path, text = folder / RECORD, json.dumps(record, indent=1).encode()
    folder.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_bytes() != text:
        write_whole(path, text)


def _copy(name: str, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    write_whole(target, (COURSE / name).read_bytes())
