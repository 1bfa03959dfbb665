"""Sliders that move with no Python: the pictures of a chapter's run, in the decks' player."""

import base64
import hashlib
import shutil
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_output

from book import listings
from book.chapters import ConventionError
from rosim.cli.decks import player
from rosim.cli.ipynb import lacks_earnings
from rosim.course.notebook.sliders import RUN_THE_CELL

PHONE = "(max-width: 600px)"
STILL = "This slider moves only in the notebook, as the book could not run it."


def pictures_of(cell: NotebookNode) -> list[dict]:
    """The pictures of each slider that the cell showed when it was run."""
    bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
    drawn = [bundle[player.PICTURES] for bundle in bundles if player.PICTURES in bundle]
    return [pictures for pictures in drawn if pictures["controls"]]


def save_pictures(run: NotebookNode, folder: Path) -> None:
    """Write the sliders' pictures, in place of those that an earlier build left."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    frames = [
        frame for cell in run.cells for drawn in pictures_of(cell) for frame in drawn["frames"]
    ]
    for png in (frame[shape] for frame in frames for shape in ("wide", "narrow")):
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
        elif drawn := pictures_of(run.cells[place]):
            printed = [output for output in cell.outputs if "<img" not in str(output)]
            players = [player.as_player(p, lambda png: f"{url}/{_name(png)}", PHONE) for p in drawn]
            cell.outputs = printed + [_shown(html) for html in players]
        else:
            raise ConventionError(f"{path}: this cell showed no slider:\n{cell.source}")


def first_process(notebook: NotebookNode, path: Path) -> str:
    """The HTML of a chapter's first `rosim.watch`."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and listings.slider_in(cell.source) == "rosim.watch":
            return "".join(output.get("data", {}).get("text/html", "") for output in cell.outputs)
    raise ConventionError(f"{path}: the front page shows its first rosim.watch, and it has none.")


def _shown(html: str) -> NotebookNode:
    return new_output("display_data", {"text/html": html})
