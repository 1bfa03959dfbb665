"""The contents follow the pages that are in docs/."""

import re
from pathlib import Path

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
