"""A figure or slider as HTML, from the pictures that were drawn ahead. player.js moves it."""

import base64
import hashlib
import json
from html import escape
from pathlib import Path
from typing import Any

from rosim._base.files import write_whole

PICTURES = "application/vnd.rosim.pictures+json"
SCRIPT, STYLE = Path(__file__).with_suffix(".js"), Path(__file__).with_suffix(".css")
SHAPES = ("wide", "narrow")


def as_player(pictures: dict[str, Any], url: str, narrow: str) -> str:
    """`url` leads to the saved pictures, and `narrow` is the media query for the narrow ones."""
    frames = [
        frame | {shape: f"{url}/{_name(frame[shape])}" for shape in SHAPES}
        for frame in pictures["frames"]
    ]
    first, controls = 0, ""
    for (name, labels), start in zip(pictures["controls"], pictures["start"], strict=True):
        first = first * len(labels) + start
        controls += (
            f'<label>{escape(name)} <input type="range" max="{len(labels) - 1}" value="{start}" '
            f'autocomplete="off" data-labels="{escape(json.dumps(labels))}"> '
            f"<output>{escape(labels[start])}</output></label>"
        )
    shown = {key: escape(value) for key, value in frames[first].items()}
    picture = (
        f'<picture><source media="{narrow}" srcset="{shown["narrow"]}">'
        f'<img alt="{shown["alt"]}" src="{shown["wide"]}"></picture>'
    )
    if not controls:
        return picture
    return (
        f'<div class="rosim-player" data-frames="{escape(json.dumps(frames))}">{picture}'
        f'<div class="rosim-controls"><button type="button">Play</button>{controls}</div></div>'
    )


def pictures_of(cell: dict[str, Any]) -> list[dict[str, Any]]:
    """The pictures of each figure and slider that the cell showed when it was run."""
    bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
    return [bundle[PICTURES] for bundle in bundles if PICTURES in bundle]


def save(drawn: list[dict[str, Any]], folder: Path) -> None:
    """Write the pictures, and remove those that an earlier build left."""
    frames = [frame for pictures in drawn for frame in pictures["frames"]]
    files = {_name(frame[shape]): frame[shape] for frame in frames for shape in SHAPES}
    for name, png in files.items():
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, base64.b64decode(png))
    for old in folder.glob("rosim-*.png"):
        if old.name not in files:
            old.unlink()


def _name(png: str) -> str:
    return f"rosim-{hashlib.sha256(png.encode()).hexdigest()[:16]}.png"
