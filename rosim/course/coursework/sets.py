"""A problem set as its teacher writes it, and loading it from its file."""

import base64
import inspect
import traceback
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import KW_ONLY, dataclass
from functools import cache, partialmethod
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
    link: str = "question"
    """The method that added it. A "part" or a "follow_up" is given what the one before was."""


@dataclass(eq=False)
class ProblemSet:
    """Only `name`, `term` and the questions' order and `numbers` decide what a student is given.

    Unless it is for `practice`, students get no verdicts, and their copy holds no reference.
    The copy carries the `files` that are named, which lie beside the set's own.
    """

    title: str
    _: KW_ONLY
    name: str
    term: str = ""
    practice: bool = False
    intro: str = ""
    setup: str = SETUP
    files: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not (self.name and isinstance(self.name, str) and isinstance(self.term, str)):
            raise ValueError('Give the name and the term as text, as in name="week3", term="2027".')
        self.tasks: list[Task] = []
        self.essays: list[Task] = []
        self.folder = Path()
        self.is_bundled = False
        # In a student's copy, the `forms`, `names` and `written` of its records.
        self.asks: dict[str, Any] = {}
        # A checksum of each of the `files`.
        self.shared: list[int] = []

    def question(
        self,
        title: str,
        *,
        numbers: Any = None,
        marks: float = 1,
        hint: str = "",
        solution: Any = None,
        _link: str = "question",
    ) -> Callable[[Any], Any]:
        """Decorate a function that takes a student's numbers and returns the exercise for them.

        Its docstring is the wording, and its name is the answer's. `numbers(mine)` returns a dict.
        `part` and `follow_up` take the same arguments, and keep the last question's numbers.
        """
        if not marks > 0:
            raise ValueError("A question is worth more than 0 marks.")
        if _link != "question" and not self.tasks:
            raise ValueError(f"A {_link} needs a question before it.")

        def add(reference: Any) -> Any:
            wording = inspect.getdoc(reference) or ""
            self.tasks.append(
                Task(title, wording, marks, hint, numbers, reference, solution, _link)
            )
            return reference

        return add

    part = partialmethod(question, _link="part")
    follow_up = partialmethod(question, _link="follow_up")

    def written(self, title: str, wording: str, *, marks: float = 0) -> None:
        """Add a question that is answered in words, and marked by hand."""
        self.essays.append(Task(title, inspect.cleandoc(wording), marks))

    def unpack(self, name: str, packed: str) -> None:
        """In a student's copy, put one of the `files` beside the notebook."""
        path, content = Path(name), zlib.decompress(base64.b64decode(packed))
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        elif path.read_bytes() != content:
            raise ValueError(f"{name} is not your teacher's file. Rename it, and run this again.")
        self.shared.append(zlib.crc32(content))

    @property
    def labels(self) -> list[str]:
        """What students call each task: "1", "2a", "2b", "3"."""
        labels: list[str] = []
        number = 0
        for task in self.tasks:
            if task.link != "part":
                number += 1
                labels.append(str(number))
                continue
            if labels[-1].isdigit():
                labels[-1] += "a"
            next_letter = chr(ord(labels[-1][-1]) + 1)
            labels.append(f"{number}{next_letter}")
        return labels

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


def from_source(source: str, file: Path = Path("set.py")) -> ProblemSet:
    """Run a set's code in a namespace of its own, where a student's variables cannot reach."""
    names: dict[str, Any] = {"__name__": __name__, "__file__": str(file)}
    exec(compile(source, SET_FILE, "exec"), names)
    found = {value for value in names.values() if isinstance(value, ProblemSet) and value.tasks}
    if len(found) != 1:
        raise ValueError("The file must make one ProblemSet, with at least one question.")
    return found.pop()


def load(path: Path) -> ProblemSet:
    if path.suffix == ".ipynb":
        raise ValueError(f"{path} is a notebook. Name the Python file that the set is written in.")
    source, file = path.read_text(encoding="utf-8-sig"), path.resolve()
    with blaming(str(path), file.parent):
        problem_set = from_source(source, file)
        problem_set.shared = [zlib.crc32(Path(name).read_bytes()) for name in problem_set.files]
    problem_set.folder = file.parent
    problem_set.is_bundled = file == bundled_files().get(problem_set.name)
    return problem_set


@cache
def bundled_files() -> dict[str, Path]:
    folder = Path(str(files("rosim.notebooks.exercises"))).resolve()
    return {path.stem.removeprefix("set"): path for path in sorted(folder.glob("set[0-9]*.py"))}


@cache
def bundled(name: str) -> ProblemSet:
    return load(bundled_files()[name])


@contextmanager
def blaming(place: str, folder: Path) -> Iterator[None]:
    """Run a teacher's code in `folder`. Report a fault by its line there, with no traceback."""
    try:
        with chdir(folder):
            yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == SET_FILE]
        line = lines[-1] if lines else ""
        raise ValueError(f"{place}{line}: {type(error).__name__}: {error}") from None
