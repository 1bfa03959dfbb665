"""Write over a file without losing what a person may have added to it."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from rosim._base.files import write_whole

REPLACED = "rosim-replaced"


def write_keeping(path: Path, content: bytes) -> Path | None:
    """If the file held anything else, keep a copy of that. Says where it is, and returns it.

    Each version keeps the time at which it was first written.
    """
    kept = None
    if path.exists():
        if (old := path.read_bytes()) == content:
            return None
        kept = next(itertools.filterfalse(Path.exists, _copies(path)))
        kept.parent.mkdir(exist_ok=True)
        write_whole(kept, old)
        os.utime(kept, (path.stat().st_mtime,) * 2)
        print(f"The old {path}, with any changes of yours, is kept as {kept}.")
    write_whole(path, content)
    return kept


def version_before(path: Path, other: Path) -> Path | None:
    """The file, or the copy of it, that was the newest when the `other` was saved."""
    versions = [*itertools.takewhile(Path.exists, _copies(path)), path]
    older = [x for x in versions if x.exists() and x.stat().st_mtime <= other.stat().st_mtime]
    return older[-1] if older else None


def _copies(path: Path) -> Iterator[Path]:
    for n in itertools.count(1):
        yield path.parent / REPLACED / f"{path.stem}-{n}{path.suffix}"


def check_out(path: Path, force: bool, suffixes: Sequence[str] = ()) -> None:
    """Refuse, before a command's work starts, a file that could not be written as it is named."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise ValueError(f"{path} cannot be written. End its name in {suffixes[0]}.")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ValueError(f"{path} cannot be written: {path.parent} is missing or read-only.")
    if path.exists() and not (force and path.is_file()):
        raise ValueError(f"{path} exists. Choose another name, or add --force to replace a file.")
    try:  # On Windows, only opening a file shows that Excel has it open.
        if path.exists():
            path.open("r+b").close()
    except PermissionError:
        raise ValueError(f"{path} is read-only, or is open in Excel. Close it there.") from None
