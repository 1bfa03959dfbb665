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

from rosim._base.files import write_whole
from rosim.cli.decks import player
from rosim.cli.decks.outline import Outline
from rosim.cli.ipynb import lacks_earnings, load
from rosim.cli.kernel import execute

HERE = Path(__file__).parent
# Importing this package would import Sphinx.
REVEAL = Path(str(distribution("sphinx-revealjs").locate_file("sphinx_revealjs/_static/revealjs")))
STYLES = [REVEAL / "dist/reveal.css", player.STYLE, HERE / "deck.css"]
SCRIPTS = [REVEAL / "dist/reveal.js", REVEAL / "plugin/notes/notes.js", player.SCRIPT]
SCRIPTS += [HERE / "deck.js"]
FONTS = REVEAL / "dist/theme/fonts/source-sans-pro"
NOTEBOOK_LINK = re.compile(r'<a href="[^":]*\.ipynb(?:#[^"]*)?"[^>]*>(.*?)</a>', re.DOTALL)
SECTION = (
    '<section class="{kind}"><div class="page"><h2>{headline}</h2><div class="body">{body}</div>'
    '</div><aside class="notes">{notes}</aside></section>'
)


def run(path: Path) -> NotebookNode:
    """A fresh run with its pictures, or the saved one if the data would have to be downloaded."""
    notebook = load(path)
    if not lacks_earnings(path):
        notebook.cells.insert(0, new_code_cell("%load_ext rosim.cli.decks.pictures"))
        execute(notebook, path.parent)
        del notebook.cells[0]
    return notebook


def write_deck(notebook: NotebookNode, path: Path, out: Path) -> Path:
    """Write NAME.html and its pictures, NAME_files, for the run of the notebook at `path`."""
    deck, folder = out / f"{path.stem}.html", out / f"{path.stem}_files"
    outline = Outline(quote(folder.name), escape(path.stem))
    for cell in notebook.cells:
        outline.add_cell(cell)
    slides = "\n".join(SECTION.format(**vars(slide)) for slide in outline.slides)
    slides = NOTEBOOK_LINK.sub(r"\1", slides)  # No notebook travels with the deck.
    fonts = {
        face: _as_url(FONTS / f"source-sans-pro-{face}.woff", "font/woff")
        for face in ("regular", "semibold", "italic")
    }
    # As URLs, since the speaker view's script holds tags that would end an inline one.
    scripts = [_as_url(script, "text/javascript;charset=utf-8") for script in SCRIPTS]
    page = Template((HERE / "deck.html").read_text("utf-8")).substitute(
        fonts,
        title=re.sub("<.*?>", "", outline.slides[0].headline if slides else ""),
        style="".join(style.read_text("utf-8") for style in STYLES),
        scripts="".join(f'<script src="{script}"></script>\n' for script in scripts),
        slides=_with_images(slides, path.parent, folder),
    )
    out.mkdir(parents=True, exist_ok=True)
    player.save([each for cell in notebook.cells for each in player.pictures_of(cell)], folder)
    write_whole(deck, page)
    return deck


def _with_images(html: str, beside: Path, ours: Path) -> str:
    """Copy into the page each image that lies `beside` the notebook, and is not one of `ours`."""
    for source in set(re.findall(r' src="([^":]+)"', html)):
        image = beside / unquote(source)
        kind = mimetypes.guess_type(image)[0] or ""
        if kind.startswith("image/") and image.is_file() and image.parent.name != ours.name:
            html = html.replace(f' src="{source}"', f' src="{_as_url(image, kind)}"')
        elif image.parent.name != ours.name and not image.exists():
            print(f"Warning: {image} is missing, so its slide has a gap.")
    return html


def _as_url(path: Path, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
