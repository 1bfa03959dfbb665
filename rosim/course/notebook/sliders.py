"""Sliders that redraw a figure."""

import html
import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython
from IPython.display import display
from ipywidgets import HTML, Button, HBox, Play, SelectionSlider, VBox, link
from matplotlib._pylab_helpers import Gcf
from matplotlib.figure import Figure

from rosim._base.inputs import Seed, as_rng, check_function
from rosim.course.notebook.display import as_bundle

RUN_THE_CELL = "To move the slider, run this cell, after the cells above it."

# A saved widget outlives its kernel, and JupyterLab then shows an error in its place. So a slider
# is two outputs, a widget and a still picture, and each carries the style that hides the other.
STILL = f"""<div class="rosim-still">%s<p><em>{RUN_THE_CELL}</em></p></div><style>
.jp-OutputArea:not(:has(.rosim-live)) .rosim-still {{ display: block }}
.jp-OutputArea-child:has(+ * .rosim-still):not(:has(.rosim-live)) {{ display: none }}
</style>"""
# A slider in a page that is still open, after its kernel was restarted or shut down.
STOPPED = (
    ".rosim-live:is(.jupyter-widgets-disconnected, .jp-NotebookPanel:has("
    ".jp-Notebook-ExecutionIndicator[data-status=unknown]) *)"
)
# Play's buttons come with icons alone. The words that replace them can be read aloud.
LIVE_STYLE = f"""<style>
.rosim-still {{ display: none }}
.rosim-live .widget-slider {{ width: 390px }}
.rosim-live .widget-slider .widget-label {{ width: auto }}
.rosim-live .widget-play {{ width: auto }}
.rosim-live .widget-play i {{ display: none }}
.rosim-live button:has(.fa-play)::after {{ content: "Play" }}
.rosim-live button:has(.fa-pause)::after {{ content: "Pause" }}
.rosim-live button:has(.fa-stop, .fa-retweet) {{ display: none }}
.rosim-live .widget-hbox {{ flex-wrap: wrap }}
.rosim-live .jupyter-button {{ width: 4.5em }}
{STOPPED} .widget-hbox {{ display: none }}
{STOPPED}::after {{ content: "{RUN_THE_CELL}"; font-style: italic }}
</style>"""


def slider(
    draw: Callable[..., Any], *, alt: str = "", rng: Seed = None, **choices: Iterable[Any]
) -> None:
    """Show the figure that `draw` makes, with a slider for each of its named arguments.

    Each keyword lists the values of one slider, which starts at `draw`'s default for it:
    `slider(births, n_births=[100, 400, 1600], alt="...", rng=rng)`.

    If `draw` takes `rng`, it gets the same random numbers on every move. Axes keep the limits
    of the first picture unless `draw` sets them. A saved notebook holds that first picture.

    The notebook's names keep, for the slider, the values that they had when it was made. To
    make it follow a name that you have assigned again, run its cell again. Arrays and tables are
    not copied, so it does see a change that is made inside one.
    """
    check_function(draw, "draw", "slider(births, n_births=[100, 400])")
    if not choices:
        raise ValueError("Name an argument and its values: slider(births, n_births=[100, 400]).")
    pictures = Slider(draw, choices, alt, as_rng(rng).integers(2**63))
    view = {"version_major": 2, "version_minor": 0, "model_id": _widget(pictures).model_id}
    display({"application/vnd.jupyter.widget-view+json": view}, raw=True)
    display(pictures)


class Slider:
    """A figure for each choice of values. A choice is given as one position for each slider."""

    def __init__(self, draw: Callable[..., Any], choices: dict[str, Any], alt: str, seed: Any):
        parameters = inspect.signature(draw).parameters
        self.draw, self.alt, self.seed = draw, alt, seed
        self.is_random = "rng" in parameters
        self.values, self.labels, self.start = {}, {}, []
        for name, given in choices.items():
            self.values[name] = _values(name, given, parameters)
            self.labels[name] = labels = list(map(_label, self.values[name]))
            default = _label(parameters[name].default)
            self.start.append(labels.index(default) if default in labels else 0)
        self.notebook = getattr(get_ipython(), "user_global_ns", {})
        self.names = dict(self.notebook)
        self.panels: list[Any] = []
        first = self.figure(self.start)
        self.panels, self.label_widths = first.axes, _label_widths(first)
        self.first = as_bundle(first)

    def figure(self, positions: Sequence[int]) -> Figure:
        chosen = list(zip(self.values, positions, strict=True))
        arguments = {name: self.values[name][i] for name, i in chosen}
        if self.is_random:
            arguments["rng"] = np.random.default_rng(self.seed)
        # `draw` and all that it calls see the old names, and no open figure. Today's come back.
        with (
            patch.dict(self.notebook, self.names, clear=True),
            patch.dict(Gcf.figs, clear=True),
            plt.ioff(),  # Or a widget's message could make Jupyter show the unfinished figure.
        ):
            self.draw(**arguments)
            figure = plt.gcf()
        for ax, first in zip(figure.axes, self.panels, strict=False):
            if ax.get_autoscalex_on():
                ax.set_xlim(first.get_xlim())
            if ax.get_autoscaley_on():
                ax.set_ylim(first.get_ylim())
        settings = ", ".join(f"{name} = {self.labels[name][i]}" for name, i in chosen)
        figure.set_label(self.alt and f"{self.alt} Shown for {settings}.")
        return figure

    def html(self, positions: Sequence[int]) -> str:
        """The picture for a move. Laying out is slow, so the first layout serves while it fits."""
        figure = self.figure(positions)
        if _label_widths(figure) == self.label_widths:
            figure.set_layout_engine("none")
            for ax, first in zip(figure.axes, self.panels, strict=True):
                ax.set_position(first.get_position(original=True))
        return as_bundle(figure)["text/html"]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self.first | {"text/html": STILL % self.first["text/html"]}


def _widget(pictures: Slider) -> VBox:
    """The controls are under the picture, since Shift+Enter scrolls to the cell below."""

    def move() -> None:
        try:
            shown = pictures.html([control.index for control in controls])
        except Exception as error:  # Jupyter would hide it and leave the old picture up.
            shown = f"<pre>{html.escape(f'{type(error).__name__}: {error}')}</pre>"
        picture.value = shown + LIVE_STYLE

    picture = HTML(pictures.first["text/html"] + LIVE_STYLE)
    controls, rows = [], []
    for (name, labels), start in zip(pictures.labels.items(), pictures.start, strict=True):
        control = SelectionSlider(
            options=labels, index=start, description=name, continuous_update=False
        )
        # A move arrives on a thread of its own. It waits for any running cell, since the two
        # would share the notebook's names and pyplot's current figure.
        control.observe(lambda _: get_ipython().kernel.io_loop.add_callback(move), "index")
        controls.append(control)
        rows.append([control, _button("Back", control, -1), _button("Next", control, 1)])
    play = Play(max=len(controls[0].options) - 1, interval=1000)
    link((controls[0], "index"), (play, "value"))
    rows[0].append(play)
    return VBox([picture, *map(HBox, rows)]).add_class("rosim-live")


def _button(word: str, control: SelectionSlider, step: int) -> Button:
    def press(_: Button) -> None:
        if 0 <= control.index + step < len(control.options):
            control.index += step

    button = Button(description=word, tooltip=f"{word}: {control.description}")
    button.on_click(press)
    return button


def _label_widths(figure: Figure) -> list[set[int]]:
    """The lengths of the labels on each panel's y axis, which settle its margin."""
    return [{len(label.get_text()) for label in ax.get_yticklabels()} for ax in figure.axes]


def _label(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _values(name: str, given: Iterable[Any], parameters: Any) -> list[Any]:
    if name not in parameters:
        raise ValueError(f"Your function has no argument {name!r}. It takes {list(parameters)}.")
    values = list(given) if np.iterable(given) else []
    if len(values) < 2:
        raise ValueError(f"Give the slider at least two values, such as {name}=[1, 2, 5].")
    return values
