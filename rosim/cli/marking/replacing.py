"""Write over a file without losing what a person may have added to it."""

import itertools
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
