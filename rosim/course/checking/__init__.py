"""Judge an answer by its Monte Carlo error. The exercises themselves are defined elsewhere."""

from rosim.course.checking.choice import Choice
from rosim.course.checking.function import Function
from rosim.course.checking.interval import Interval
from rosim.course.checking.kinds import Draws, Estimate, Exact, Exercise, Mistake
from rosim.course.checking.verdict import Verdict

__all__ = [
    "Choice",
    "Draws",
    "Estimate",
    "Exact",
    "Exercise",
    "Function",
    "Interval",
    "Mistake",
    "Verdict",
]
