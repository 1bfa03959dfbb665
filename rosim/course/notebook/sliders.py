"""Sliders that redraw a figure."""

import html
import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from rosim._base.inputs import Seed, as_rng, check_function
from rosim.course.notebook.display import as_bundle

# A saved widget outlives its kernel, and JupyterLab then shows an error in its place. So a slider
# is two outputs, a widget and a still picture, and each carries the style that hides the other.
HIDE_STILL = "<style>.rosim-still { display: none }</style>"
HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea:not(:has(.rosim-live)) .rosim-still { display: block } "
    ".jp-OutputArea-child:has(+ * .rosim-still):not(:has(.rosim-live)) { display: none }</style>"
)


def slider(
    draw: Callable[..., Any], *, alt: str = "", rng: Seed = None, **choices: Iterable[Any]
) -> None:
    """Show the figure that `draw` makes, with a slider for each of its named arguments.

    Each keyword lists the values of one slider, which starts at `draw`'s default for it:
    `slider(births, n_births=[100, 400, 1600], alt="...", rng=rng)`.

    If `draw` takes `rng`, it gets the same random numbers on every move. Axes keep the limits
    of the first picture unless `draw` sets them. A saved notebook holds that first picture.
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
        self.values = {name: _values(name, given, parameters) for name, given in choices.items()}
        self.labels = {name: list(map(_label, values)) for name, values in self.values.items()}
        self.start = [
            values.index(parameters[name].default) if parameters[name].default in values else 0
            for name, values in self.values.items()
        ]
        self.limits: list[tuple[Any, Any]] = []
        self.first = as_bundle(self.figure(self.start))

    def figure(self, positions: Sequence[int]) -> Figure:
        values = {n: self.values[n][i] for n, i in zip(self.values, positions, strict=True)}
        fresh = {"rng": np.random.default_rng(self.seed)} if self.is_random else {}
        figure = _figure_of(self.draw, values | fresh)
        self.limits = self.limits or [(ax.get_xlim(), ax.get_ylim()) for ax in figure.axes]
        for ax, (xlim, ylim) in zip(figure.axes, self.limits, strict=False):
            if ax.get_autoscalex_on():
                ax.set_xlim(xlim)
            if ax.get_autoscaley_on():
                ax.set_ylim(ylim)
        settings = ", ".join(f"{name} = {_label(value)}" for name, value in values.items())
        figure.set_label(self.alt and f"{self.alt} Shown for {settings}.")
        return figure

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        still = f'<div class="rosim-still">{self.first["text/html"]}</div>{HIDE_DEAD_WIDGET}'
        return self.first | {"text/html": still}


def _widget(pictures: Slider) -> ipywidgets.VBox:
    def move(_change: object) -> None:
        try:
            shown = as_bundle(pictures.figure([control.index for control in controls]))["text/html"]
        except Exception as error:  # Jupyter would hide it and leave the old picture up.
            shown = f"<pre>{html.escape(f'{type(error).__name__}: {error}')}</pre>"
        picture.value = shown + HIDE_STILL

    picture = ipywidgets.HTML(pictures.first["text/html"] + HIDE_STILL)
    look = {"style": {"description_width": "initial"}, "layout": {"width": "390px"}}
    controls = [
        ipywidgets.SelectionSlider(
            options=labels, index=start, description=name, continuous_update=False, **look
        )
        for (name, labels), start in zip(pictures.labels.items(), pictures.start, strict=True)
    ]
    for control in controls:
        control.observe(move, names="index")
    play = ipywidgets.Play(max=len(controls[0].options) - 1, interval=1000, show_repeat=False)
    ipywidgets.link((controls[0], "index"), (play, "value"))
    row = ipywidgets.HBox([play, *controls], layout={"flex_flow": "row wrap"})
    return ipywidgets.VBox([row, picture]).add_class("rosim-live")


def _values(name: str, given: Iterable[Any], parameters: Any) -> list[Any]:
    if name not in parameters:
        raise ValueError(f"Your function has no argument {name!r}. It takes {list(parameters)}.")
    values = list(given) if np.iterable(given) else []
    if len(values) < 2:
        raise ValueError(f"Give the slider at least two values, such as {name}=[1, 2, 5].")
    return values


def _label(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _figure_of(draw: Callable[..., Any], arguments: dict[str, Any]) -> Figure:
    """Run `draw`, whether it makes its own figure or draws on the current one."""
    before = set(plt.get_fignums())
    plt.figure()
    try:
        draw(**arguments)
        return plt.gcf()
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
