"""Run a notebook, and write its slides as a page that needs no network."""

import base64
import mimetypes
import re
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from urllib.parse import quote, unquote

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from rosim.course.ipynb import lacks_earnings, load
from rosim.course.kernel import execute
from rosim.course.slides import player
from rosim.course.slides.outline import Outline
from rosim.files import write_whole

HERE = Path(__file__).parent
# Importing this package would import Sphinx.
REVEAL = Path(str(distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs")))
FONTS = {"regular": "", "semibold": "font-weight: bold", "italic": "font-style: italic"}


def run(path: Path) -> NotebookNode:
    """A fresh run with its pictures, or the saved one if the data would have to be downloaded."""
    notebook = load(path)
    if not lacks_earnings(path):
        notebook.cells.insert(0, new_code_cell("%load_ext rosim.course.slides.pictures"))
        execute(notebook, path.parent)
        del notebook.cells[0]
    return notebook


def write_deck(notebook: NotebookNode, path: Path, out: Path) -> Path:
    """Write NAME.html and its pictures, NAME_files, for the run of the notebook at `path`."""
    deck, folder = out / f"{path.stem}.html", out / f"{path.stem}_files"
    outline = Outline(quote(folder.name), escape(path.stem))
    for cell in notebook.cells:
        outline.add_cell(cell)
    sections = [
        f'<section class="{slide.kind}"><div class="page"><h2>{slide.headline}</h2>'
        f'<div class="body">{slide.body}</div></div>'
        f'<aside class="notes">{slide.notes}</aside></section>'
        for slide in outline.slides
    ]

    def embed(source: re.Match[str]) -> str:
        image = path.parent / unquote(source[1])
        kind = mimetypes.guess_type(image)[0] or ""
        is_own = kind.startswith("image/") and image.is_file() and image.parent.name != folder.name
        return f' src="{_as_url(image, kind)}"' if is_own else source[0]

    styles = [REVEAL / "dist/reveal.css", player.STYLE, HERE / "deck.css"]
    scripts = [REVEAL / "dist/reveal.js", REVEAL / "plugin/notes/notes.js", player.SCRIPT]
    page = Template((HERE / "deck.html").read_text("utf-8")).substitute(
        title=re.sub("<.*?>", "", outline.slides[0].headline if sections else ""),
        style="".join([*map(_font, FONTS), *(style.read_text("utf-8") for style in styles)]),
        scripts="".join(map(_script, [*scripts, HERE / "deck.js"])),
        slides=re.sub(r' src="([^":]+)"', embed, "\n".join(sections)),
    )
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    drawn = [output.get("data", {}).get(player.PICTURES) for output in outputs]
    out.mkdir(parents=True, exist_ok=True)
    player.save([frame for each in drawn if each for frame in each["frames"]], folder)
    write_whole(deck, page)
    return deck


def _as_url(path: Path, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _script(path: Path) -> str:
    """As a URL, since the speaker view's script holds tags that would end an inline one."""
    return f'<script src="{_as_url(path, "text/javascript;charset=utf-8")}"></script>\n'


def _font(face: str) -> str:
    """A font of the deck's own, so that lines break alike on every lectern."""
    file = REVEAL / f"dist/theme/fonts/source-sans-pro/source-sans-pro-{face}.woff"
    source = _as_url(file, "font/woff")
    return f"@font-face {{ font-family: Deck; src: url({source}); {FONTS[face]} }}\n"
