"""One glossary, from the list of new terms that ends each chapter."""

from collections import defaultdict
from pathlib import Path

from book import chapters


def glossary(root: Path) -> str:
    """Sphinx's glossary directive, so that a search finds each term.

    Terms that a chapter defines together, such as slope and intercept, stay together, and each
    has its place in the alphabet. A term that two chapters define shows both meanings.
    """
    meanings, spelling = defaultdict(list), {}
    for chapter in chapters.find_chapters(root):
        link = f"[Chapter {chapters.number(chapter)}](../notebooks/{chapter.name})"
        for term in chapters.terms(chapter):
            together = ", ".join(f"*{name}*" for name in term.names) + ": "
            meaning = together + term.meaning if len(term.names) > 1 else term.meaning
            for name in term.names:
                spelling.setdefault(name.casefold(), name)
                meanings[name.casefold()].append(f"  {meaning} {link}")
    entries = [spelling[key] + "\n" + "\n\n".join(meanings[key]) for key in sorted(meanings)]
    return "```{glossary}\n" + "\n\n".join(entries) + "\n```"
