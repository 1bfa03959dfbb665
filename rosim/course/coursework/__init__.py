"""Problem sets: writing one, handing it out, and marking it. docs/coursework.md is the manual."""

from rosim.course.coursework.personal import Personal
from rosim.course.coursework.sets import ProblemSet

__all__ = ["Personal", "ProblemSet"]
