"""The chapters' exercises. Each module `chapterNN` has a dict `EXERCISES`, keyed "N.1", "N.2"."""

import importlib
import pkgutil

from rosim.course.checking import Exercise


def chapters() -> list[int]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(int(name.removeprefix("chapter")) for name in names if name.startswith("chapter"))


def of_chapter(chapter: int) -> dict[str, Exercise]:
    return importlib.import_module(f"{__name__}.chapter{chapter:02}").EXERCISES


def find(name: str) -> Exercise:
    """The exercise with this number. Only its own chapter is loaded."""
    chapter = name.partition(".")[0]
    known = of_chapter(int(chapter)) if chapter in map(str, chapters()) else {}
    if name not in known:
        advice = f"That chapter checks {', '.join(known)}." if known else ""
        advice = advice or 'Give its number first, as in rosim.check("1.1", answer).'
        raise ValueError(f"There is no check for exercise {name[:40]!r}. {advice}")
    return known[name]
