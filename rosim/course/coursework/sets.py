"""A problem set as its teacher writes it, and loading it from its file."""

import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from rosim.course.checking import Draws, Exact, Exercise

SET_FILE = "<problem set>"
SETUP = "import numpy as np\n\nimport rosim\n\nrosim.setup()\nrng = np.random.default_rng(1)"


@dataclass(frozen=True)
class Task:
    """A question before it has anyone's numbers. A written one has no `reference`."""

    title: str
    wording: str
    marks: float
    hint: str = ""
    numbers: Any = None
    reference: Any = None
    solution: Any = None


@dataclass(eq=False)
class ProblemSet:
    """Only `name`, `term` and the questions' order and `numbers` decide what a student is given.

    Unless it is for `practice`, students get no verdicts, and their copy holds no reference.
    """

    title: str
    _: KW_ONLY
    name: str
    term: str = ""
    practice: bool = False
    intro: str = ""
    setup: str = SETUP
    tasks: list[Task] = field(default_factory=list, init=False)
    essays: list[Task] = field(default_factory=list, init=False)
    is_bundled: bool = field(default=False, init=False)
    asks: dict[str, Any] = field(default_factory=dict, init=False)
    """In a student's copy, the `forms`, `names` and `written` of its records."""

    def __post_init__(self) -> None:
        if not (self.name and isinstance(self.name, str) and isinstance(self.term, str)):
            raise ValueError('Give the name and the term as text, as in name="week3", term="2027".')

    def question(
        self, title: str, *, numbers: Any, marks: float = 1, hint: str = "", solution: Any = None
    ) -> Callable[[Any], Any]:
        """Decorate a function that takes a student's numbers and returns the exercise for them.

        Its docstring is the wording, and its name is the answer's. `numbers(mine)` returns a dict.
        """
        if not marks > 0:
            raise ValueError("A question is worth more than 0 marks.")

        def add(reference: Any) -> Any:
            wording = inspect.getdoc(reference) or ""
            self.tasks.append(Task(title, wording, marks, hint, numbers, reference, solution))
            return reference

        return add

    def written(self, title: str, wording: str, *, marks: float = 0) -> None:
        """Add a question that is answered in words, and marked by hand."""
        self.essays.append(Task(title, inspect.cleandoc(wording), marks))

    @property
    def names(self) -> list[str]:
        """The variables that a student fills in."""
        return [task.reference.__name__ for task in self.tasks]

    @property
    def total(self) -> float:
        return sum(task.marks for task in self.tasks)


def form(count: int = 0, draws: int = 0) -> Callable[..., Exercise]:
    """What stands for a reference in a set for marks. It can read an answer, but not judge it."""
    return lambda **_: Exact([0] * count) if count else Draws(lambda rng, n: [0] * n, n=draws)


def form_of(exercise: Any) -> tuple[int, int]:
    """How many numbers an answer has (0 if it is the draws), and how many draws go into it."""
    return 0 if isinstance(exercise, Draws) else exercise.size, int(getattr(exercise, "n", 0))


def from_source(source: str) -> ProblemSet:
    """Run a set's code in a namespace of its own, where a student's variables cannot reach."""
    names: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, SET_FILE, "exec"), names)
    found = {value for value in names.values() if isinstance(value, ProblemSet) and value.tasks}
    if len(found) != 1:
        raise ValueError("The file must make one ProblemSet, with at least one question.")
    return found.pop()


def load(path: Path) -> ProblemSet:
    if path.suffix == ".ipynb":
        raise ValueError(f"{path} is a notebook. Name the Python file that the set is written in.")
    with blaming(str(path)):
        problem_set = from_source(path.read_text(encoding="utf-8-sig"))
    problem_set.is_bundled = path.resolve() == bundled_files().get(problem_set.name)
    return problem_set


@cache
def bundled_files() -> dict[str, Path]:
    folder = Path(str(files("rosim.notebooks.exercises"))).resolve()
    return {path.stem.removeprefix("set"): path for path in sorted(folder.glob("set[0-9]*.py"))}


@cache
def bundled(name: str) -> ProblemSet:
    return load(bundled_files()[name])


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Report a fault in a teacher's code by its line there, not by a traceback through ours."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == SET_FILE]
        line = lines[-1] if lines else ""
        raise ValueError(f"{place}{line}: {type(error).__name__}: {error}") from None
