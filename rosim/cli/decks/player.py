"""A figure or slider as HTML, from the pictures that were drawn ahead. player.js moves it."""

import json
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

PICTURES = "application/vnd.rosim.pictures+json"
SCRIPT, STYLE = Path(__file__).with_suffix(".js"), Path(__file__).with_suffix(".css")


def as_player(pictures: dict[str, Any], url_of: Callable[[str], str], narrow: str) -> str:
    """`url_of` places a PNG, given in base64. `narrow` is the media query for the narrow ones."""
    frames = [
        frame | {shape: url_of(frame[shape]) for shape in ("wide", "narrow")}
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
    shown = frames[first]
    picture = (
        f'<picture><source media="{narrow}" srcset="{escape(shown["narrow"])}">'
        f'<img alt="{escape(shown["alt"])}" src="{escape(shown["wide"])}"></picture>'
    )
    if not controls:
        return picture
    return (
        f'<div class="rosim-player" data-frames="{escape(json.dumps(frames))}" '
        f'data-kind="{pictures["kind"]}">{picture}'
        f'<div class="rosim-controls"><button type="button">Play</button>{controls}</div></div>'
    )
