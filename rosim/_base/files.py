"""Write a file whole or not at all."""

import errno
import os
import secrets
import shutil
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside the file and then rename, so that Ctrl-C or a full disk cannot cut it short.

    Text is written as UTF-8, with its line ends as they are. A link is followed, and a file
    keeps its permissions.
    """
    data = content.encode() if isinstance(content, str) else content
    target = path.resolve()
    draft = target.with_name(f".rosim-{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:  # The user knows the file by its own name, not the draft's.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if draft.exists():
            draft.unlink()
