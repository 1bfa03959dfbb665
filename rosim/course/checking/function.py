"""An exercise whose answer is a function. The check calls it, and keeps only what it returns."""

import copy
import reprlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rosim.course.checking.answers import Unreadable, read_numbers
from rosim.course.checking.kinds import Exact, Exercise, Summary


@dataclass(frozen=True)
class Function(Exercise):
    """The answer is a function that agrees with `reference`, to six digits, on all the `inputs`.

    `inputs` is a list of tuples of arguments. A call returns a number, or up to 1,000.
    """

    reference: Any
    inputs: list[tuple]
    form = "function", 0

    def __post_init__(self) -> None:
        if set(map(type, self.inputs)) != {tuple}:
            raise ValueError("Give the inputs as a list of tuples, as in [(1,), (2,)].")

    @cached_property
    def calls(self) -> list[Exact]:
        values = [self.reference(*copy.deepcopy(arguments)) for arguments in self.inputs]
        return [Exact(value, within=1e-6 * np.abs(np.ravel(value))) for value in values]

    def answer(self, rng: Any) -> Any:
        return self.reference

    def read(self, answer: Any) -> Summary:
        if not callable(answer):
            raise Unreadable("This exercise wants a function. Give its name, with no brackets.")
        return {"calls": [_call(answer, arguments) for arguments in self.inputs]}

    def could_have_read(self, summary: Summary) -> bool:
        return len(summary.get("calls", [])) == len(self.inputs)

    def passes(self, summary: Summary) -> bool:
        return not self._failures(summary)

    def describe(self, summary: Summary, right: bool) -> str:
        if right:
            return "Your function agrees with ours on every input that we tried."
        first = self._failures(summary)[0]
        return f"Your function is wrong for the arguments {first}. Six digits must agree."

    def _failures(self, summary: Summary) -> list[str]:
        each = zip(self.inputs, self.calls, summary["calls"], strict=True)
        return [
            _shown(arguments)
            for arguments, exact, call in each
            if not (exact.could_have_read(call) and exact.passes(call))
        ]


def _call(function: Any, arguments: tuple) -> Summary:
    try:
        value = function(*copy.deepcopy(arguments))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise Unreadable(f"For the arguments {_shown(arguments)} it fails with {cause}") from None
    return read_numbers(value, "a function that returns numbers")


def _shown(arguments: tuple) -> str:
    return reprlib.repr(arguments).replace(",)", ")")
