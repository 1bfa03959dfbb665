"""What the book reads from a notebook's headings and lists: its exercises and its terms."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

EXERCISE = re.compile(r"^#+ Exercise (\d+\.\d+): .+$", re.MULTILINE)
TERM = re.compile(r"- (\*\*[^*]+\*\*(?:, \*\*[^*]+\*\*)*): (.+)")


class ConventionError(SystemExit):
    """Ends the build with a message. Sphinx would bury any other error in a report of a bug."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"{fault}\nThe book's conventions are listed in docs/contributing.md.")


@dataclass(frozen=True)
class Term:
    names: tuple[str, ...]
    meaning: str
    chapter: Path


def read(path: Path) -> NotebookNode:
    return nbformat.v4.reads(path.read_text(encoding="utf-8"))


def find_chapters(root: Path) -> list[Path]:
    return sorted(root.glob("notebooks/*.ipynb"))


def is_chapter(path: Path) -> bool:
    return path.parent.name == "notebooks"


def number(chapter: Path) -> int:
    if not (found := re.match(r"(\d\d)_", chapter.name)):
        raise ConventionError(f"{chapter}: name a chapter with its number, as in 01_births.ipynb.")
    return int(found[1])


def prose(path: Path) -> str:
    return "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


def exercises(path: Path) -> list[str]:
    """The numbers of the exercises that a chapter sets, or that its solutions solve."""
    text = prose(path)
    for heading in re.findall(r"^#+ Exercise\b.*", text, re.MULTILINE):
        if not EXERCISE.match(heading):
            raise ConventionError(f"{path}: write {heading!r} as in '### Exercise 1.2: A title'.")
    return EXERCISE.findall(text)


def solved_exercises(chapter: Path) -> list[str]:
    """A chapter's exercises, which must be the same as those of its solutions.

    Only a chapter with no section of exercises, such as the first, may go without solutions.
    """
    solutions = chapter.parent / "solutions" / chapter.name
    if not solutions.exists() and not re.search(r"^## Exercises$", prose(chapter), re.MULTILINE):
        return []
    asked, solved = exercises(chapter), exercises(solutions) if solutions.exists() else []
    if asked != solved:
        raise ConventionError(
            f"{chapter} sets the exercises {asked}, but {solutions} solves {solved}. "
            "Give each the same heading in both, as in 'Exercise 1.2: A title'."
        )
    return asked


def terms(chapter: Path) -> list[Term]:
    """The entries under a chapter's "New terms"."""
    section = re.search(r"^## New terms$(.*?)(?=^#|\Z)", prose(chapter), re.MULTILINE | re.DOTALL)
    entries = re.findall(r"^[-*] .*(?:\n +\S.*)*", section[1] if section else "", re.MULTILINE)
    if not entries:
        raise ConventionError(f"{chapter}: add a list under the heading '## New terms'.")
    return [_term(" ".join(entry.split()), chapter) for entry in entries]


def _term(entry: str, chapter: Path) -> Term:
    if not (found := TERM.fullmatch(entry)):
        raise ConventionError(f"{chapter}: write {entry!r} as '- **term**: its meaning.'")
    return Term(tuple(re.findall(r"\*\*(.+?)\*\*", found[1])), found[2], chapter)
