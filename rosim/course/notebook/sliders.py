"""Sliders that redraw a figure."""

import html
import inspect
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from rosim.course.notebook.display import as_html
from rosim.course.notebook.fingerprint import fingerprint
from rosim.inputs import Seed, as_rng, check_function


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
    parameters = inspect.signature(draw).parameters
    controls = {name: _control(name, values, parameters) for name, values in choices.items()}
    seed = as_rng(rng).integers(2**63)
    limits: list[tuple[Any, Any]] = []

    def redraw() -> Figure:
        values = {name: control.value for name, control in controls.items()}
        fresh = {"rng": np.random.default_rng(seed)} if "rng" in parameters else {}
        figure = _figure_of(draw, values | fresh)
        _hold_axes(figure, limits)
        settings = ", ".join(f"{name} = {_label(value)}" for name, value in values.items())
        figure.set_label(alt and f"{alt} Shown for {settings}.")
        return figure

    def move(_change: object) -> None:
        try:
            picture.value = as_html(redraw())
        except Exception as error:  # Jupyter would hide it and leave the old picture up.
            picture.value = f"<pre>{html.escape(f'{type(error).__name__}: {error}')}</pre>"

    first = redraw()
    picture = ipywidgets.HTML(as_html(first))
    for control in controls.values():
        control.observe(move, names="value")
    row = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
    live = ipywidgets.VBox([row, picture])._repr_mimebundle_()
    # JupyterLab picks the widget from this bundle. Everything else picks the picture.
    display(live | {"text/html": picture.value, "text/plain": fingerprint(first)}, raw=True)


def _control(name: str, values: Iterable[Any], parameters: Any) -> ipywidgets.SelectionSlider:
    if name not in parameters:
        raise ValueError(f"Your function has no argument {name!r}. It takes {list(parameters)}.")
    values = list(values) if np.iterable(values) else []
    if len(values) < 2:
        raise ValueError(f"Give the slider at least two values, such as {name}=[1, 2, 5].")
    default = parameters[name].default
    return ipywidgets.SelectionSlider(
        options=[(_label(value), value) for value in values],
        value=default if default in values else values[0],
        description=name,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "390px"},
    )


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


def _hold_axes(figure: Figure, limits: list[tuple[Any, Any]]) -> None:
    if not limits:
        limits.extend((ax.get_xlim(), ax.get_ylim()) for ax in figure.axes)
    for ax, (xlim, ylim) in zip(figure.axes, limits, strict=False):
        if ax.get_autoscalex_on():
            ax.set_xlim(xlim)
        if ax.get_autoscaley_on():
            ax.set_ylim(ylim)
