"""In the kernel that builds a deck: draw every figure and slider again, at a slide's size."""

import base64
import io
import itertools
import math
from typing import Any

import numpy as np
from IPython.core.formatters import BaseFormatter
from matplotlib.figure import Figure
from matplotlib.text import Text

from rosim.cli.decks.player import PICTURES
from rosim.course.notebook.fingerprint import caption
from rosim.course.notebook.sliders import Slider

# deck.css shows these widths at 158 px to the inch, where 11 points are 24 px.
INCHES, POINTS = {"wide": 7.6, "narrow": 5.7}, 11
MOST_PICTURES = 500


def load_ipython_extension(shell: Any) -> None:
    shell.display_formatter.formatters[PICTURES] = Pictures(parent=shell)


class Pictures(BaseFormatter):
    def __call__(self, shown: Any) -> dict[str, Any] | None:
        if isinstance(shown, Slider):
            return _of_slider(shown, self.parent)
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
    return {"title": title, "controls": [], "start": [], "frames": [frame]}


def _of_slider(slider: Slider, shell: Any) -> dict[str, Any]:
    counts = [len(labels) for labels in slider.labels.values()]
    if math.prod(counts) > MOST_PICTURES:
        raise ValueError(f"A slider may have {MOST_PICTURES} pictures. Give this one fewer values.")
    # A function that draws from the notebook's own generator must not change later results.
    generators = [x for x in shell.user_ns.values() if isinstance(x, np.random.Generator)]
    states = [generator.bit_generator.state for generator in generators]
    frames = [_frame(slider.figure(at), 3.2) for at in itertools.product(*map(range, counts))]
    for generator, state in zip(generators, states, strict=True):
        generator.bit_generator.state = state
    controls = list(slider.labels.items())
    return {"title": "", "controls": controls, "start": slider.start, "frames": frames}


def _frame(figure: Figure, room: float) -> dict[str, str]:
    frame = {"alt": str(figure.get_label()) or caption(figure)}
    height = min(room, 1.2 * figure.get_figheight())
    figure.set_layout_engine(figure.get_layout_engine() or "tight")
    for text in figure.findobj(Text):
        text.set_fontsize(max(POINTS, float(text.get_fontsize())))
        text.set_wrap(any(text.get_text() == ax.get_title("left") != "" for ax in figure.axes))
    for shape, width in INCHES.items():
        figure.set_size_inches(width, height)
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=200)
        frame[shape] = base64.b64encode(file.getvalue()).decode()
    return frame
