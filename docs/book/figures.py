"""Figures become files of their own, which a page loads as they come into view."""

import base64
import hashlib
import io
import re
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from rosim._base.files import write_whole

FOLDER = "_images/figures"
INLINE = re.compile(r'<img (alt="[^"]*") width="(\d+)"[^>]* src="data:image/png;base64,([^"]+)">')


def move_to_files(notebook: NotebookNode, book: Path, to_root: str) -> None:
    """`to_root` leads from the notebook's page to the book's folder."""

    def linked(tag: re.Match[str]) -> str:
        alt, width, png = tag[1], int(tag[2]), base64.b64decode(tag[3])
        name = f"{FOLDER}/{hashlib.sha256(png).hexdigest()[:16]}.png"
        write_whole(book / name, png)
        # With its height known, the text does not jump when the picture arrives.
        across, down = Image.open(io.BytesIO(png)).size
        size = f'width="{width}" height="{round(width * down / across)}"'
        return f'<img {alt} {size} loading="lazy" src="{to_root}{name}">'

    (book / FOLDER).mkdir(parents=True, exist_ok=True)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if html := output.get("data", {}).get("text/html"):
                output.data = {"text/html": INLINE.sub(linked, html)}
