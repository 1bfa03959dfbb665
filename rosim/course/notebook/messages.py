"""What `setup` makes a notebook say: errors in a few lines, and a word on another NumPy."""

import contextlib
import dis
import linecache
import sys
import traceback
from typing import Any

import numpy as np

from rosim.datasets import cache_folder

SAME_DRAWS = ("2.0", "2.1", "2.2", "2.3", "2.4")
"""The NumPy series whose seeds draw the numbers in the saved outputs."""


def show_error(shell: Any, kind: Any, error: Any, trace: Any, tb_offset: Any = None) -> None:
    """An error that rosim raised on purpose shows only the learner's own lines and its message."""
    last = trace
    while last.tb_next:
        last = last.tb_next
    ours = last.tb_frame.f_globals.get("__name__", "").startswith("rosim.")
    raised = last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"]
    if ours and raised and shell.InteractiveTB.mode != "Verbose":
        cause = getattr(error.__cause__, "__traceback__", None)
        lines = [
            f"----> {number} {linecache.getline(frame.f_code.co_filename, number).strip()}"
            for frame, number in [*traceback.walk_tb(trace), *traceback.walk_tb(cause)]
            if frame.f_globals is shell.user_global_ns
        ]
        error._render_traceback_ = lambda: [*lines, "", *traceback.format_exception_only(error)]
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=True)


def mention_other_numpy(shell: Any) -> None:
    """Once for each user and series, and never in a run that nobody watches."""
    series = ".".join(np.__version__.split(".")[:2])
    if series in SAME_DRAWS or not shell.get_parent()["content"].get("allow_stdin"):
        return
    with contextlib.suppress(OSError):
        told = cache_folder() / f"told-of-numpy-{series}"
        told.mkdir(parents=True)  # This fails if the user has been told.
        print(
            f"With NumPy {series}, the last digits of a result may differ from the text's. "
            "The course still runs, and nothing needs mending.",
            file=sys.stderr,
        )
