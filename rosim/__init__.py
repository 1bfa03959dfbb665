"""Helpers for a course on simulation and the bootstrap."""

import importlib
from typing import TYPE_CHECKING, Any

from rosim import datasets, models, nulls, schemes, stats
from rosim._base import RosimWarning
from rosim.dense import Dense, densify
from rosim.peaks import count_peaks, tune_peaks
from rosim.resampling.bootstrap import bootstrap
from rosim.resampling.hypothesis import hypothesis_test
from rosim.resampling.result import Result
from rosim.simulation import coverage, simulate
from rosim.summaries import interval, mad, mad_sd, summarize
from rosim.tables import check_table, read_table

if TYPE_CHECKING:
    from rosim import plot
    from rosim.course.notebook.check import check, problem_set
    from rosim.course.notebook.display import setup, show
    from rosim.course.notebook.sliders import slider
    from rosim.course.notebook.watch import watch

__all__ = [
    "Dense",
    "Result",
    "RosimWarning",
    "bootstrap",
    "check",
    "check_table",
    "count_peaks",
    "coverage",
    "datasets",
    "densify",
    "hypothesis_test",
    "interval",
    "mad",
    "mad_sd",
    "models",
    "nulls",
    "plot",
    "problem_set",
    "read_table",
    "schemes",
    "setup",
    "show",
    "simulate",
    "slider",
    "stats",
    "summarize",
    "tune_peaks",
    "watch",
]

# These need Matplotlib or Jupyter, so they are imported on first use.
_LAZY = {
    "check": "rosim.course.notebook.check",
    "problem_set": "rosim.course.notebook.check",
    "setup": "rosim.course.notebook.display",
    "show": "rosim.course.notebook.display",
    "slider": "rosim.course.notebook.sliders",
    "watch": "rosim.course.notebook.watch",
}


def __getattr__(name: str) -> Any:
    if name == "plot":
        return importlib.import_module("rosim.plot")
    if name in _LAZY:
        return getattr(importlib.import_module(_LAZY[name]), name)
    raise AttributeError(f"module 'rosim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
