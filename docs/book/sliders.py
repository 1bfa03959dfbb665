"""Sliders that move with no Python: the pictures of a chapter's run, in the decks' player."""

import base64
import hashlib
import re
import shutil
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_output

from book import listings
from book.chapters import ConventionError
from rosim.cli.decks.player import NARROW, PICTURES
from rosim.cli.ipynb import lacks_earnings
from rosim.course.notebook.sliders import RUN_THE_CELL

PHONE = "(max-width: 600px)"
PNG = re.compile(r"data:image/png;base64,([\w+/=]+)")
STILL = "This slider moves only in the notebook, as the book could not run it."


def players_of(cell: NotebookNode) -> list[str]:
    """The HTML of each slider that the cell showed when it was run."""
    bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
    drawn = [bundle[PICTURES]["html"] for bundle in bundles if PICTURES in bundle]
    return [html for html in drawn if 'class="rosim-player"' in html]


def save_pictures(run: NotebookNode, folder: Path) -> None:
    """Write the sliders' pictures, in place of those that an earlier build left."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    players = "".join(html for cell in run.cells for html in players_of(cell))
    for png in PNG.findall(players):
        (folder / _name(png)).write_bytes(base64.b64decode(png))


def _name(png: str) -> str:
    return f"rosim-{hashlib.sha256(png.encode()).hexdigest()[:16]}.png"


def bring_to_life(notebook: NotebookNode, run: NotebookNode | None, path: Path, url: str) -> None:
    """Put a player in the place of each slider's saved picture. `url` leads to the pictures."""
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type != "code" or not listings.slider_in(cell.source):
            continue
        if run is None or lacks_earnings(path):
            for output in cell.outputs:
                if html := output.get("data", {}).get("text/html"):
                    output.data["text/html"] = html.replace(RUN_THE_CELL, STILL)
        elif players := players_of(run.cells[place]):
            printed = [output for output in cell.outputs if "<img" not in str(output)]
            cell.outputs = printed + [_shown(html, url) for html in players]
        else:
            raise ConventionError(f"{path}: this cell showed no slider:\n{cell.source}")


def first_process(notebook: NotebookNode, path: Path) -> str:
    """The HTML of a chapter's first `rosim.watch`."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and listings.slider_in(cell.source) == "rosim.watch":
            return "".join(output.get("data", {}).get("text/html", "") for output in cell.outputs)
    raise ConventionError(f"{path}: the front page shows its first rosim.watch, and it has none.")


def _shown(player: str, url: str) -> NotebookNode:
    """A deck's player, with its pictures at `url`, and its narrow ones kept for a phone."""
    html = PNG.sub(lambda png: f"{url}/{_name(png[1])}", player).replace(NARROW, PHONE)
    return new_output("display_data", {"text/html": html})
