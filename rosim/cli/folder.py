"""A learner's working folder: which notebooks it gets, and when one may be replaced.

The folder's record holds its choices, and a digest of each notebook as it was handed over.
docs/formats.md gives the format.
"""

import hashlib
import itertools
import json
import os
import re
from pathlib import Path
from typing import Any

from rosim._base.files import write_whole
from rosim.cli.ipynb import COURSE, load

RECORD = ".rosim.json"
# The first release kept no record, so this stands in for it. It never changes.
FIRST_RELEASE = json.loads(Path(__file__).with_name("first_release.json").read_bytes())
# The metadata that an editor writes when a notebook is only read and run.
INCIDENTAL = {"collapsed", "editable", "execution", "jp-MarkdownHeadingCollapsed", "jupyter"}
INCIDENTAL |= {"kernelspec", "language_info", "scrolled", "trusted", "widgets"}


def course() -> list[str]:
    patterns = ("*.ipynb", "solutions/*.ipynb", "coursework/*.ipynb")
    paths = [path for pattern in patterns for path in sorted(COURSE.glob(pattern))]
    return [path.relative_to(COURSE).as_posix() for path in paths]


def enclosing(otherwise: Path) -> Path:
    """The working folder that this command was typed in, at any depth, or else `otherwise`."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if folder == COURSE or (folder / RECORD).exists():
            return folder
    return otherwise


def chapters(text: str) -> list[int] | str:
    """The numbers that `--chapters` names, or "all"."""
    if text == "all":
        return text
    last = max(int(name[:2]) for name in course() if name[:2].isdigit())
    numbers: set[int] = set()
    for part in text.split(","):
        ends = re.fullmatch(r" *(\d+)(?:-(\d+))? *", part)  # 11, or 0-5
        span = ends and range(int(ends[1]), int(ends[2] or ends[1]) + 1)
        if not span or span[-1] > last:
            raise ValueError(f"For --chapters, give some from 0 to {last}, as in 0-5,11, or all.")
        numbers.update(span)
    return sorted(numbers)


def is_among(name: str, chosen: list[int] | str) -> bool:
    """Whether a notebook's name begins with the number of a chosen chapter."""
    return chosen == "all" or Path(name).name[:2] in {f"{number:02}" for number in chosen}


def update(folder: Path, choices: dict[str, Any], fresh: list[str]) -> None:
    """Update the folder and add the `fresh` notebooks, printing what the user must know."""
    record = _read_record(folder) | choices
    _save(folder, record)  # Or a first copy that stops half way would look like deleted files.
    given = record["given"]
    if len(fresh) > 1:  # A folder of notebooks is cut down to the chosen chapters.
        fresh = [name for name in fresh if _chosen(name, record | {"solutions": True})]
    for name in course():
        path, theirs, latest = folder / name, digest(folder, name), digest(COURSE, name)
        is_wanted = name in fresh or _chosen(name, record)
        is_left_out = choices and not is_wanted
        holds_work = theirs not in (latest, given.get(name), FIRST_RELEASE.get(name))
        has_spare = any(path.parent.glob(f"{path.stem}_fresh*.ipynb"))
        if not path.exists():
            if name in fresh or (is_wanted and name not in given):
                _give(name, path, given)
        elif is_left_out and holds_work:
            print(f"{name} holds your work, so it stays.")
        elif is_left_out:
            path.unlink()
            given.pop(name, None)
            print(f"{name} is removed.")
        elif theirs == latest:
            given[name] = latest
        elif not holds_work and os.access(path, os.W_OK):
            _give(name, path, given)
            print(f"{name} is updated.")
        elif name in fresh:
            spares = (path.with_stem(f"{path.stem}_fresh{n}") for n in itertools.count(1))
            spare = next(spare for spare in spares if not spare.exists())
            _give(name, spare, given)
            print(f"{spare.name} is now beside your {name}.")
        elif given.get(name) != latest or (theirs == "damaged" and not has_spare):
            news = "cannot be read" if theirs == "damaged" else "has a newer version"
            print(f"{name} {news}. To add ours, run in JupyterLab's terminal:")
            print(f'    rosim lab "{folder}" --fresh {name}')
    _save(folder, record)


def _give(name: str, target: Path, given: dict[str, str]) -> None:
    target.parent.mkdir(exist_ok=True)
    write_whole(target, (COURSE / name).read_bytes())
    given[name] = digest(COURSE, name)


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
            extras = [cell.get("attachments") or None, answers or None]
            work.append([cell.cell_type, cell.source, _deliberate(cell.metadata), extras])
    return hashlib.sha256(json.dumps(work, sort_keys=True).encode()).hexdigest()[:16]


def _deliberate(metadata: dict[str, Any]) -> Any:
    blank: Any = ([], {}, {"slide_type": ""})
    return {k: value for k, value in metadata.items() if k not in INCIDENTAL and value not in blank}


def _chosen(name: str, record: dict[str, Any]) -> bool:
    if name.startswith("solutions/") and not record["solutions"]:
        return False
    return name.startswith("coursework/") or is_among(name, record["chapters"])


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
    raise ValueError(
        f"{path} is damaged, or from a newer rosim. Delete it: no work is lost. "
        f'Then run: rosim lab "{folder}"'
    )


def _save(folder: Path, record: dict[str, Any]) -> None:
    path, text = folder / RECORD, json.dumps(record, indent=1).encode()
    folder.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_bytes() != text:
        write_whole(path, text)
