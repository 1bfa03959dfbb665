"""A figure or slider as HTML, from the pictures that were drawn ahead. player.js moves it."""

import json
from html import escape
from typing import Any

PICTURES = "application/vnd.rosim.pictures+json"
"""The form of an output that was drawn for a slide. It has a "title" and "html"."""
NARROW = "screen and (max-aspect-ratio: 3/2)"


def as_picture(frame: dict[str, str]) -> str:
    """A frame has the addresses of a "wide" and a "narrow" picture, and their "alt" text."""
    return (
        f'<picture><source media="{NARROW}" srcset="{frame["narrow"]}">'
        f'<img alt="{escape(frame["alt"])}" src="{frame["wide"]}"></picture>'
    )


def as_player(slider: Any, frames: dict[Any, Any]) -> str:
    """`frames` has one for each choice of positions, in the order of an odometer."""
    controls = ""
    for (name, labels), start in zip(slider.labels.items(), slider.start, strict=True):
        controls += (
            f'<label>{escape(name)} <input type="range" max="{len(labels) - 1}" value="{start}" '
            f'aria-label="{escape(name)}" autocomplete="off" '
            f'data-labels="{escape(json.dumps(labels))}"> '
            f"<output>{escape(labels[start])}</output></label>"
        )
    kind = "watch" if slider.draw.__module__ == "rosim.course.notebook.watch" else "slider"
    every = json.dumps(list(frames.values()))
    return (
        f'<div class="rosim-player" data-frames="{escape(every)}" data-kind="{kind}">'
        f"{as_picture(frames[tuple(slider.start)])}"
        f'<div class="rosim-controls"><button type="button">Play</button>{controls}</div></div>'
    )
