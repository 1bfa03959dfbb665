"""A progress bar that appears only once work has proved slow."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

Step = TypeVar("Step")

PATIENCE = 1.5
"""Seconds before the bar appears. The environment variable TQDM_DISABLE=1 turns it off."""


def progress(steps: Iterable[Step], total: int, label: str) -> Iterator[Step]:
    """Yield the steps. Quick work never pays for importing or drawing a bar."""
    if os.environ.get("TQDM_DISABLE"):
        yield from steps
        return
    steps, deadline = iter(steps), time.monotonic() + PATIENCE
    for done, step in enumerate(steps, start=1):
        yield step
        if done < total and time.monotonic() > deadline:
            from tqdm import tqdm

            shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
            place = {"file": _Line(shell), "position": 0} if hasattr(shell, "kernel") else {}
            yield from tqdm(steps, label, total, leave=False, initial=done, **place)
            return


class _Line:
    """A line of a cell's output. tqdm's widget would show an error in a reopened notebook."""

    encoding = "utf-8"

    def __init__(self, shell: Any) -> None:
        self.show = partial(shell.display_pub.publish, transient={"display_id": uuid4().hex})
        self.show({"text/plain": ""})

    def write(self, text: str) -> None:
        self.show({"text/plain": text.strip()}, update=True)
