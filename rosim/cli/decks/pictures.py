"""In the kernel that builds a deck: draw every figure and slider again, for a slide."""

import itertools
import math
from typing import Any

import numpy as np
from IPython.core.formatters import BaseFormatter
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from rosim.cli.decks.player import PICTURES, as_picture, as_player
from rosim.course.notebook.display import as_png, saved
from rosim.course.notebook.fingerprint import caption
from rosim.course.notebook.sliders import Slider

# deck.css shows these widths at 158 px to the inch, where 11 points are 24 px.
INCHES, POINTS = {"wide": 7.6, "narrow": 5.7}, 11
DPI, PIXELS, MOST_PICTURES = 200, 1600, 500
PNG = "data:image/png;base64,"


def load_ipython_extension(shell: Any) -> None:
    shell.display_formatter.formatters[PICTURES] = Pictures(parent=shell)


class Pictures(BaseFormatter):
    def __call__(self, shown: Any) -> dict[str, Any] | None:
        if isinstance(shown, Slider):
            return _of_slider(shown)
        return _of_figure(shown) if isinstance(shown, Figure) else None


def _of_figure(figure: Figure) -> dict[str, Any]:
    """A lone title is taken out of the picture, to serve as its headline or caption."""
    texts = {ax.get_title(side) for ax in figure.axes for side in ("left", "center")} - {""}
    title = figure.get_suptitle() or (texts.pop() if len(texts) == 1 else "")
    lifted = [text for text in figure.findobj(Text) if title and text.get_text() == title]
    for text in lifted:
        text.set_text("")
    frame = _frame(figure, 3.2 if title else 3.5)
    for text in lifted:
        text.set_text(title)
    return {"title": title, "html": as_picture(frame)}


def _of_slider(slider: Slider) -> dict[str, str]:
    counts = [len(labels) for labels in slider.labels.values()]
    if math.prod(counts) > MOST_PICTURES:
        raise ValueError(f"A slider may have {MOST_PICTURES} pictures. Give this one fewer values.")
    # A function that draws from the notebook's own generator must not change later results.
    generators = [x for x in slider.names.values() if isinstance(x, np.random.Generator)]
    states = {x.bit_generator: x.bit_generator.state for x in generators}
    frames = {at: _frame(slider.figure(at), 3.2) for at in np.ndindex(*counts)}
    for bits, state in states.items():
        bits.state = state
    return {"title": "", "html": as_player(slider, frames)}


def _frame(figure: Figure, room: float) -> dict[str, str]:
    """The figure in each shape of slide that it can take, and else as the notebook shows it."""
    # Only a constrained layout, which the course's style sets, can adapt to another shape.
    can_adapt = isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine)
    is_tall = figure.get_figheight() > 2 * room
    frame = _reshaped(figure, room) if can_adapt and not is_tall else {}
    if len(frame) < len(INCHES):
        own = saved(figure, bbox_inches="tight", dpi=PIXELS / max(figure.get_size_inches()))
        frame = dict.fromkeys(INCHES, PNG + as_png(own)) | frame
    return frame | {"alt": str(figure.get_label()) or caption(figure)}


def _reshaped(figure: Figure, room: float) -> dict[str, str]:
    """The figure in large type, in each shape in which no label then runs into another."""
    width, height = figure.get_size_inches()
    sizes = {text: float(text.get_fontsize()) for text in figure.findobj(Text)}
    for text, size in sizes.items():
        text.set_fontsize(max(POINTS, size))
        text.set_wrap(any(text.get_text() == ax.get_title("left") != "" for ax in figure.axes))
    frame = {}
    for shape, inches in INCHES.items():
        figure.set_size_inches(inches, min(room, 1.2 * height))
        drawn = saved(figure, dpi=DPI)
        if not _is_crowded(figure):
            frame[shape] = PNG + as_png(drawn)
    figure.set_size_inches(width, height)
    for text, size in sizes.items():
        text.set_fontsize(size)
    return frame


def _is_crowded(figure: Figure) -> bool:
    """Whether two labels of an axis overlap. Slanted ones seem to, but do not."""
    for axis in (axis for ax in figure.axes if ax.axison for axis in (ax.xaxis, ax.yaxis)):
        labels = [x for x in axis.get_ticklabels() if x.get_text() and x.get_rotation() % 90 == 0]
        boxes = [label.get_window_extent(dpi=DPI) for label in labels]
        if any(box.fully_overlaps(after) for box, after in itertools.pairwise(boxes)):
            return True
    return False
