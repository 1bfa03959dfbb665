"""A progress bar that appears only once work has proved slow."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any
from uuid import uuid4

PATIENCE = 1.5
"""Seconds before the bar appears. The environment variable TQDM_DISABLE=1 turns it off."""


def progress(steps: Iterable, total: int, label: str, size: int = 1) -> Iterator:
    """Yield the steps, each of which does `size` of the total. Quick work never imports a bar."""
    if os.environ.get("TQDM_DISABLE"):
        yield from steps
        return
    steps, deadline = iter(steps), time.monotonic() + PATIENCE
    for n_steps, step in enumerate(steps, start=1):
        yield step
        if n_steps * size < total and time.monotonic() > deadline:
            from tqdm import tqdm

            shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
            place = {"file": _Line(shell), "position": 0} if hasattr(shell, "kernel") else {}
            with tqdm(None, label, total, leave=False, initial=n_steps * size, **place) as bar:
                for later in steps:
                    yield later
                    bar.update(min(size, total - bar.n))


class _Line:
    """A line of a cell's output. tqdm's widget would show an error in a reopened notebook."""

    encoding = "utf-8"

    def __init__(self, shell: Any) -> None:
        self.show = partial(shell.display_pub.publish, transient={"display_id": uuid4().hex})
        self.show({"text/plain": ""})

    def write(self, text: str) -> None:
        self.show({"text/plain": text.strip()}, update=True)
