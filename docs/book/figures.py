"""Figures become files of their own, which a page loads as they come into view."""

import base64
import hashlib
import html
import io
import re
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from rosim.files import write_whole

FOLDER = "_images/figures"
INLINE = re.compile(r'<img\b[^>]*\bsrc="data:image/png;base64,([^"]+)"[^>]*>')


def picture_of(output: NotebookNode) -> tuple[bytes, str] | None:
    """An output's PNG and alt text, if it is a figure."""
    if not (tag := INLINE.search(output.get("data", {}).get("text/html", ""))):
        return None
    alt = re.search(r'\balt="([^"]*)"', tag[0])
    return base64.b64decode(tag[1]), html.unescape(alt[1]) if alt else ""


def figure_html(png: bytes, alt: str, book: Path, to_root: str) -> str:
    """Its size is given, so that the text does not jump when the picture arrives."""
    name = f"{FOLDER}/{hashlib.sha256(png).hexdigest()[:16]}.png"
    (book / FOLDER).mkdir(parents=True, exist_ok=True)
    write_whole(book / name, png)
    width, height = (round(side / 1.5) for side in Image.open(io.BytesIO(png)).size)
    size = f'width="{width}" height="{height}"'
    return f'<img alt="{html.escape(alt)}" {size} loading="lazy" src="{to_root}{name}">'
