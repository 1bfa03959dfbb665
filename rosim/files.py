"""Write a file whole or not at all."""

import os
import shutil
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside the file and then rename, so that Ctrl-C or a full disk cannot cut it short.

    Text is written as UTF-8, with its line ends as they are.
    """
    path = path.resolve()
    draft = path.with_name(f".rosim-{os.getpid()}.part")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:  # The user knows the file by its own name, not the draft's.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if draft.exists():
            draft.unlink()
