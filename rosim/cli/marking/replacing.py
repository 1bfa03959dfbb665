"""Write over a file without losing what a person may have added to it."""

import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from rosim._base.files import write_whole

REPLACED = "rosim-replaced"


def write_keeping(path: Path, content: bytes) -> Path | None:
    """If the file held anything else, keep a copy of that. Says where it is, and returns it."""
    kept = None
    if path.exists() and (old := path.read_bytes()) != content:
        names = (
            path.parent / REPLACED / f"{path.stem}-{n}{path.suffix}" for n in itertools.count(1)
        )
        kept = next(name for name in names if not name.exists())
        kept.parent.mkdir(exist_ok=True)
        write_whole(kept, old)
        print(f"The old {path}, with any changes of yours, is kept as {kept}.")
    write_whole(path, content)
    return kept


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
