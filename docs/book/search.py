"""The book's passages, each with an address: what search.js looks in, and the glossary leads to.

Sphinx's own search finds whole pages by the stems of single words, so it cannot look for "se",
"np.quantile" or "p value".
"""

import json
from pathlib import Path
from typing import NamedTuple

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from rosim._base.files import write_whole

KINDS = {
    nodes.term: "term",
    addnodes.desc_signature: "function",
    nodes.title: "heading",
    nodes.paragraph: "prose",
    nodes.literal_block: "code",
    nodes.doctest_block: "code",
}


class Passage(NamedTuple):
    kind: str
    anchor: str
    under: str
    """The heading, glossary term or function that it belongs to."""
    text: str
    stressed: list[str]


def collect(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a page's passages with its metadata, which Sphinx drops when the page changes."""
    passages, under = [], ""
    for place, node in enumerate(doctree.findall(lambda node: type(node) in KINDS)):
        kind = KINDS[type(node)]
        is_buttons = {"companions", "onward"} & set(node["classes"])
        if is_buttons or isinstance(node.parent, nodes.system_message):
            continue
        addressed = node.parent if kind == "heading" else node
        addressed["ids"] = addressed["ids"] or [f"passage-{place}"]
        anchor = addressed["ids"][0]
        text = anchor if kind == "function" else _text(node)  # Its anchor is its full name.
        if kind in ("term", "function", "heading"):
            under = text
        stressed = node.findall(lambda part: isinstance(part, nodes.strong | nodes.emphasis))
        passages.append(Passage(kind, anchor, under, text, [*map(_text, stressed)]))
    app.env.metadata[app.env.docname]["passages"] = passages


def _text(node: nodes.Element) -> str:
    parts = (part for part in node.findall(nodes.Text) if not isinstance(part.parent, nodes.raw))
    return " ".join("".join(parts).split())


def passages_of(env: BuildEnvironment, page: str) -> list[Passage]:
    return env.metadata[page]["passages"]


def write_index(app: Sphinx) -> None:
    """As a script, which a browser will load even from a book on disk."""
    pages = [
        {
            "url": app.builder.get_target_uri(name),
            "title": app.env.titles[name].astext(),
            "passages": [passage[:4] for passage in passages_of(app.env, name)],
        }
        for name in app.builder.relations  # In the order of the contents.
    ]
    write_whole(Path(app.outdir) / "passages.js", f"const PAGES = {json.dumps(pages)};\n")
    write_whole(Path(app.outdir) / "searchindex.js", "// The theme loads this on every page.\n")
