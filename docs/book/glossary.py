"""One glossary, from the list of new terms that ends each chapter."""

import re
from collections import defaultdict
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from book import chapters, search

PAGE = "docs/glossary"


def directive(root: Path) -> str:
    """Sphinx's glossary directive, with an entry for each term.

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


def lead_to_passages(app: Sphinx, doctree: nodes.document, name: str) -> None:
    """Make each link to a chapter lead to the passage that introduces the term."""
    if name != PAGE:
        return
    for entry in doctree.findall(nodes.definition_list_item):
        for meaning in entry.findall(nodes.paragraph):
            link = meaning[-1]
            chapter = link["refuri"].removeprefix("../").removesuffix(".html")
            passage = introduction(entry[0].astext(), search.passages_of(app.env, chapter))
            link["refuri"] += f"#{passage.anchor}"


def introduction(term: str, passages: list[search.Passage]) -> search.Passage:
    """The first passage that stresses the term. At the latest, that is its entry in "New terms".

    The term's abbreviation, as in "standard error (se)", need not be there.
    """
    spelt_out = term.partition(" (")[0]
    pattern = re.compile(rf"{re.escape(spelt_out)}(s| \(.*)?", re.IGNORECASE)
    return next(passage for passage in passages if any(map(pattern.fullmatch, passage.stressed)))
