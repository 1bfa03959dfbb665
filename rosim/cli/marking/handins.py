"""Every file in a folder or a zip of hand-ins. Nothing is unpacked to the disk."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias

from rosim.cli.marking.replacing import REPLACED
from rosim.cli.marking.saved import MAX_BYTES, Notebook, parse_notebook

MAX_UNPACKED, MAX_INNER_ZIP, MAX_DEPTH = 2_000_000_000, 100_000_000, 3
CLUTTER = re.compile(r"(^|/)(\.ipynb_checkpoints|__MACOSX|\.git|\.venv|\.DS_Store|\._[^/]*)(/|$)")
BLACKBOARD_ATTEMPT = re.compile(r".*_attempt_[-\d]{19}(?=_)")  # ann_attempt_2027-01-05-10-00-00

Found: TypeAlias = Iterator[tuple[str, Notebook | str]]
"""Each file's name, with its notebook or the reason why there is none."""


def hand_ins(place: Path, ours: set[Path]) -> Found:
    """`ours` are the teacher's own files and folders, which may lie among the hand-ins."""
    try:
        yield from _in_folder(place, "", ours) if place.is_dir() else _in_zip(place, "", 1)
    except (FileNotFoundError, zipfile.BadZipFile):
        raise ValueError(f"{place} is not a folder, nor a whole zip file.") from None


def _in_folder(folder: Path, prefix: str, ours: set[Path]) -> Found:
    entries = sorted(_wanted(os.listdir(folder)))
    if prefix and not entries:
        yield prefix.removesuffix("/"), "an empty folder"
    for entry in entries:
        path, name = folder / entry, prefix + entry
        if entry == REPLACED or Path(os.path.realpath(path)) in ours:
            continue
        if path.is_file():
            yield from _in_file(partial(path.open, "rb"), name, 0)
        elif path.is_dir() and not path.is_symlink():
            yield from _in_folder(path, f"{name}/", ours)
        else:
            yield name, "a link to a folder or to no file: copy the work itself here"


def _in_zip(file: Path | IO[bytes], prefix: str, depth: int) -> Found:
    limit = MAX_UNPACKED if depth == 1 else MAX_INNER_ZIP
    with zipfile.ZipFile(file) as archive:
        wanted = _wanted(archive.namelist())
        members = [m for m in archive.infolist() if m.filename in wanted and not m.is_dir()]
        if sum(member.file_size for member in members) > limit:
            raise ValueError(f"the zip unpacks to more than {limit // 10**6:,} MB: unpack it")
        if not members and prefix:
            raise ValueError("the zip is empty")
        for member in sorted(members, key=lambda member: member.filename):
            yield from _in_file(partial(archive.open, member), prefix + member.filename, depth)


def _in_file(opener: Callable[[], Any], name: str, depth: int) -> Found:
    """`depth` zips hold the file. A notebook is known by its content, since names get changed."""
    try:
        with opener() as file:
            if not name.lower().endswith(".zip"):
                yield name, parse_notebook(file.read(MAX_BYTES + 1))
            elif depth < MAX_DEPTH:
                yield from _in_zip(_unpacked(file) if depth else file, f"{name}/", depth + 1)
            else:
                yield name, "a zip within too many others: unpack it"
    except Exception as error:  # Each way of packing, or locking, a zip fails in a way of its own.
        yield name, str(error)


def _unpacked(member: IO[bytes]) -> IO[bytes]:
    """In memory, since seeking within a zip's member unpacks it again each time."""
    content = member.read(MAX_INNER_ZIP + 1)
    if len(content) > MAX_INNER_ZIP:
        raise ValueError(f"larger than the limit of {MAX_INNER_ZIP // 10**6} MB: unpack it")
    return io.BytesIO(content)


def _wanted(names: list[str]) -> set[str]:
    """Without clutter, or the receipt that Blackboard puts beside the files of an attempt."""
    receipts = {f"{found[0]}.txt" for found in map(BLACKBOARD_ATTEMPT.match, names) if found}
    return {name for name in names if not CLUTTER.search(name)} - receipts
