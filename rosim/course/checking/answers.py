"""Turn whatever a learner hands in into numbers."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rosim._base.columns import as_numbers
from rosim.course.checking.verdict import Status, Verdict

Summary: TypeAlias = dict[str, Any]
"""All that judging needs of an answer, as plain JSON."""


class Unreadable(ValueError):
    """An answer of the wrong form. Its message is for the learner."""

    def __init__(self, message: str, status: Status = "unreadable") -> None:
        super().__init__(message)
        self.verdict = Verdict(status, message)


def read_numbers(answer: Any, wanted: str, sizes: Any = range(1001)) -> Summary:
    """The numbers of an answer, with their names if it is a Series. A record holds up to 1,000."""
    numbers = as_answer(answer, wanted).tolist()
    if len(numbers) not in sizes:
        raise Unreadable(f"This exercise wants {wanted}, but you gave {len(numbers):,}.")
    names = names_in(answer)
    return {"numbers": numbers, "names": names} if names else {"numbers": numbers}


def names_in(value: Any) -> list[str]:
    """The labels of a Series, or of a table's only row or column. Row numbers are no labels."""
    index = getattr(np.squeeze(value), "index", pd.RangeIndex(0))
    return [] if isinstance(index, pd.RangeIndex) else list(map(str, index))


def as_answer(answer: Any, wanted: str) -> np.ndarray:
    """A flat array of finite floats. `wanted` completes the words "This exercise wants"."""

    def refuse(problem: str) -> Unreadable:
        return Unreadable(f"This exercise wants {wanted}, but {problem}")

    if callable(answer):
        raise refuse("you gave a function. Call it, and check what it returns.")
    if hasattr(answer, "draws") and not hasattr(answer, "columns"):
        part = ".p_value" if hasattr(answer, "p_value") else ".interval() or .se"
        raise refuse(f"you gave a whole result. Check a part of it, such as its {part}.")
    if isinstance(answer, str | bytes):
        raise refuse("you gave text. Numbers need no quotation marks.")
    try:
        array = np.atleast_1d(np.squeeze(np.asarray(answer)))
    except ValueError:
        raise refuse("you gave rows of different lengths. Reduce each to one number.") from None
    if array.ndim > 1:
        shape = " by ".join(f"{size:,}" for size in array.shape)
        raise refuse(f"you gave a {shape} table. Pick one column or row, or summarise each row.")
    if array.size == 0:
        raise refuse("your answer is empty.")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise refuse("your answer holds NaN or infinity. Look for a division by zero.")
    if array.dtype.kind == "O" and any(value is None or value is ... for value in array):
        raise refuse("your answer holds None or three dots. Is a return statement missing?")
    try:
        return as_numbers(array)
    except (ValueError, TypeError, OverflowError):
        kind = type(answer).__name__
        raise refuse(f"your answer (of type {kind}) is not made of plain numbers.") from None
