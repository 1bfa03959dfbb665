"""Run a notebook, and write its slides as one file that needs no network."""

import base64
import mimetypes
import os
from collections.abc import Iterator
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import unquote

from bs4 import Comment
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell

from rosim._base.files import write_whole
from rosim.cli.decks import render
from rosim.cli.decks.outline import Outline
from rosim.cli.ipynb import NO_EARNINGS, WIDGET_VIEW, lacks_earnings, load
from rosim.cli.kernel import execute
from rosim.cli.markup import tex_script

HERE = Path(__file__).parent
# Importing this package would import Sphinx.
REVEAL = Path(str(distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs")))
STYLES = [REVEAL / "dist/reveal.css", HERE / "player.css", HERE / "deck.css"]
SCRIPTS = [
    REVEAL / "dist/reveal.js",
    REVEAL / "plugin/notes/notes.js",
    HERE / "player.js",
    HERE / "deck.js",
]
FONTS = REVEAL / "dist/theme/fonts/source-sans-pro"
# Every release's decks have this, from deck.html.
SIGNATURE = b"@font-face { font-family: Deck; src: url(data:font/woff;base64,"
SECTION = (
    '<section class="{kind}"><div class="page"><h2>{headline}</h2><div class="body">{body}</div>'
    '</div><aside class="notes">{notes}</aside></section>'
)


def run(path: Path) -> NotebookNode:
    """A fresh run with its pictures, or the saved one if the data would have to be downloaded."""
    notebook = load(path)
    if lacks_earnings(path):
        print(f"{path} gets its saved pictures and no sliders, because {NO_EARNINGS}.")
        return notebook
    notebook.cells.insert(0, new_code_cell("%load_ext rosim.cli.decks.pictures"))
    widgets = execute(notebook, path.parent)
    del notebook.cells[0]
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = list(_opened(cell.outputs, widgets))
    return notebook


def _opened(outputs: list[Any], widgets: dict[str, Any]) -> Iterator[NotebookNode]:
    """The outputs, with each widget replaced by those that it holds, as `interact`'s figure."""
    for output in outputs:
        if view := output.get("data", {}).get(WIDGET_VIEW):
            state = widgets.get(view["model_id"], {})
            for child in state.get("children", []):
                inner = {"model_id": child.removeprefix("IPY_MODEL_")}
                yield from _opened([{"data": {WIDGET_VIEW: inner}}], widgets)
            yield from _opened(state.get("outputs", []), widgets)
        else:
            yield from_dict(output)


def place_of(path: Path, out: Path) -> Path:
    """Where the deck of the notebook at `path` goes. Only another deck may be there."""
    deck = out / f"{path.stem}.html"
    if deck.exists() and SIGNATURE not in deck.read_bytes():
        raise ValueError(f"{deck} is not a deck that rosim made. Move it, or choose another --out.")
    return deck


def write_deck(notebook: NotebookNode, path: Path, out: Path) -> Path:
    """Write NAME.html in the folder `out`, for the run of the notebook at `path`."""
    deck = place_of(path, out)
    outline = Outline(escape(path.stem))
    for cell in notebook.cells:
        outline.add_cell(cell)
    tree = render.parsed("\n".join(SECTION.format(**vars(slide)) for slide in outline.slides))
    _make_whole(tree, path.parent)
    slides = f"<div hidden>{outline.macros}</div>{tree}"
    fonts = {
        face: _as_url(FONTS / f"source-sans-pro-{face}.woff", "font/woff")
        for face in ("regular", "semibold", "italic")
    }
    # As URLs, since the speaker view's script holds tags that would end an inline one.
    scripts = [_as_url(script, "text/javascript;charset=utf-8") for script in SCRIPTS]
    page = Template((HERE / "deck.html").read_text("utf-8")).substitute(
        fonts,
        title=escape(tree.h2.text if tree.h2 else ""),
        style="".join(style.read_text("utf-8") for style in STYLES),
        slides=slides,
        tex=tex_script(slides),
        scripts="".join(f'<script src="{script}"></script>\n' for script in scripts),
    )
    out.mkdir(parents=True, exist_ok=True)
    write_whole(deck, page)
    return deck


def _make_whole(tree: Any, beside: Path) -> None:
    """Copy in the pictures and sounds that lie `beside` the notebook, and drop its comments."""
    for comment in tree(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    for link in tree.select("a[href*='.ipynb']:not([href*=':'])"):  # No notebook travels along.
        link.unwrap()
    for tag in tree.select("[src]:not([src^='data:'])"):
        file = beside / unquote(tag["src"]).partition("?")[0]
        kind = mimetypes.guess_type(file)[0] or ""
        if kind.startswith(("image/", "audio/", "video/")) and os.path.isfile(file):
            tag["src"] = _as_url(file, kind)
        else:
            print(f"Warning: {tag['src']} is missing or on the web, so the deck does not hold it.")


def _as_url(path: Path, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
