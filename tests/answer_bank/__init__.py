"""Answers that students might give to the exercises, in a file for each chapter.

A language model wrote them. They are not the work of real students. benchmarks/README.md says
which were written from the chapters' wording alone, and which with the checks in view.
Each file has up to four dicts, keyed by exercise and then by what the student did:

RIGHT, WRONG   a function of `rng` that gives the answer
NAMED          the opening words of the listed mistake that is true of a wrong answer
TOO_CLOSE      why the check cannot always tell a wrong answer from the right one
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    what: str
    make: Callable
    is_right: bool
    named: str | None = None
    too_close: str | None = None

    def is_misnamed(self, exercise, verdict):
        """Whether the verdict names a listed mistake that this student did not make."""
        listed = any(verdict.message == mistake.message for mistake in exercise.mistakes)
        return listed and not (self.named and verdict.message.startswith(self.named))


def answers_to(name):
    chapter = importlib.import_module(f"{__name__}.chapter{int(name.partition('.')[0]):02}")
    named, too_close = (getattr(chapter, key, {}).get(name, {}) for key in ("NAMED", "TOO_CLOSE"))
    right = [Answer(what, make, True) for what, make in chapter.RIGHT[name].items()]
    return right + [
        Answer(what, make, False, named.get(what), too_close.get(what))
        for what, make in chapter.WRONG[name].items()
    ]
