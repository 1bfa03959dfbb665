"""The order of the pages."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

OTHERS = "% Any other page of docs/ goes here."
TOCTREE = re.compile(r"^```\{toctree\}.*?^```", re.MULTILINE | re.DOTALL)
PAGE = re.compile(r"^([\w-]+)\n", re.MULTILINE)


def with_every_page(index: str, docs: Path) -> str:
    """The front page, less the entries that have no page and with the pages that have no entry."""
    pages = {path.stem for path in docs.glob("*.md")} - {"index"}
    listed = {name for tree in TOCTREE.findall(index) for name in PAGE.findall(tree)}

    def prune(tree: re.Match[str]) -> str:
        return PAGE.sub(lambda entry: entry[0] if entry[1] in pages else "", tree[0])

    return TOCTREE.sub(prune, index).replace(OTHERS, "\n".join(sorted(pages - listed)))


def lead_on_from_solutions(app: Sphinx, name: str, _template: str, context: Any, _tree: Any):
    """Under a page of solutions, Previous is its chapter and Next is what follows that chapter."""
    if name.startswith("notebooks/solutions/"):
        chapter = name.replace("solutions/", "")
        _, _, following = app.builder.relations[chapter]
        for way, page in {"prev": chapter, "next": following}.items():
            link = app.builder.get_relative_uri(name, page)
            context[way] = {"link": link, "title": app.env.titles[page].astext()}
