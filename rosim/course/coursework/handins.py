"""Every file in a folder or a zip of hand-ins. Nothing is unpacked to the disk."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias

from rosim.course.coursework.record import MAX_BYTES, parse_notebook

MAX_UNPACKED, MAX_INNER_ZIP, MAX_DEPTH = 2_000_000_000, 100_000_000, 3
CLUTTER = re.compile(r"(^|/)(\.ipynb_checkpoints|__MACOSX|\.git|\.venv|\.DS_Store|\._[^/]*)(/|$)")
BLACKBOARD_ATTEMPT = re.compile(r".*_attempt_[-\d]{19}(?=_)")

Found: TypeAlias = Iterator[tuple[str, dict[str, Any] | str]]
"""Each file's name, with its notebook or the reason why there is none."""


def hand_ins(place: Path, ours: set[Path]) -> Found:
    """`ours` are the teacher's own files and folders, which may lie among the hand-ins."""
    if place.is_dir():
        yield from _in_folder(place, ours)
        return
    try:
        yield from _in_zip(place, "", MAX_UNPACKED, 1)
    except (FileNotFoundError, zipfile.BadZipFile):
        raise ValueError(f"{place} is not a folder, nor a whole zip file.") from None


def _in_folder(top: Path, ours: set[Path], prefix: str = "") -> Found:
    try:
        names = _wanted(sorted(os.listdir(top / prefix)))
    except OSError as error:
        names = []
        yield prefix, f"cannot be read: {error.strerror}"
    for path in (top / prefix / name for name in names):
        name = prefix + path.name
        if Path(os.path.realpath(path)) in ours:
            continue
        if path.is_dir() and path.is_symlink():
            yield name, "a link to a folder, which is not followed: copy the folder itself here"
        elif path.is_dir():
            inside = _in_folder(top, ours, f"{name}/")
            yield next(inside, (name, "an empty folder"))
            yield from inside
        elif path.is_file():
            yield from _in_file(name, partial(path.open, "rb"), MAX_UNPACKED, 1)
        else:
            yield name, "not a file that can be read"


def _in_zip(file: Path | IO[bytes], prefix: str, limit: int, depth: int) -> Found:
    with zipfile.ZipFile(file) as archive:
        wanted = set(_wanted(archive.namelist()))
        members = [m for m in archive.infolist() if m.filename in wanted and not m.is_dir()]
        if sum(member.file_size for member in members) > limit:
            raise ValueError(f"the zip unpacks to more than {limit // 10**6:,} MB: unpack it")
        if not members and prefix:
            raise ValueError("the zip is empty")
        for member in sorted(members, key=lambda member: member.filename):
            opener = partial(archive.open, member)
            yield from _in_file(prefix + member.filename, opener, MAX_INNER_ZIP, depth + 1)


def _in_file(name: str, opener: Callable[[], Any], limit: int, depth: int) -> Found:
    """A notebook is known by its content, since students and browsers change its name."""
    try:
        if not name.lower().endswith(".zip"):
            with opener() as file:
                yield name, parse_notebook(file.read(MAX_BYTES + 1))
        elif depth > MAX_DEPTH:
            yield name, "a zip within too many others: unpack it"
        else:
            with opener() as file:
                # Seeking within a zip's member unpacks it again each time.
                whole = io.BytesIO(file.read(limit)) if depth > 1 else file
                if depth > 1 and file.read(1):
                    raise ValueError(f"larger than the limit of {limit // 10**6} MB: unpack it")
                yield from _in_zip(whole, f"{name}/", limit, depth)
    except ValueError as error:
        yield name, str(error) if re.search(r"(?i)\.ipynb|\.zip$", name) else "not a notebook"
    except Exception as error:  # Each way of packing, or locking, a zip fails in a way of its own.
        yield name, f"cannot be read: {getattr(error, 'strerror', None) or error}"


def _wanted(names: list[str]) -> list[str]:
    """Without clutter, or the receipt that Blackboard puts beside the files of an attempt."""
    receipts = {f"{found[0]}.txt" for found in map(BLACKBOARD_ATTEMPT.match, names) if found}
    return [name for name in names if name not in receipts and not CLUTTER.search(name)]
