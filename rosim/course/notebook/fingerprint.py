"""A figure as text: its words and a digest of its plotted data.

nbval compares this text, so a changed figure fails its notebook's test. Pixels cannot serve,
because they differ between builds of Matplotlib.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.text import Annotation, Text


def fingerprint(figure: Figure) -> str:
    digest = hashlib.sha256()
    for part in _parts(figure):
        digest.update(part.encode() if isinstance(part, str) else _rounded(part))
    return f"<Figure: {caption(figure)} [{digest.hexdigest()[:12]}]>"


def caption(figure: Figure) -> str:
    """The figure's titles and axis labels."""
    panels = [figure.get_suptitle()]
    for ax in figure.axes:
        titles = [ax.get_title(loc) for loc in ("left", "center", "right")]
        labels = " against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()]))
        panels.append(" ".join(filter(None, [*titles, labels and f"({labels})"])))
    return "; ".join(filter(None, panels)).replace("\n", " ")


def _parts(figure: Figure) -> Iterator[Any]:
    yield from (text.get_text() for text in figure.texts)
    for legend in filter(None, [*figure.legends, *(ax.get_legend() for ax in figure.axes)]):
        yield from (text.get_text() for text in legend.get_texts())
    insets: list[Any] = [inset for ax in figure.axes for inset in ax.child_axes]
    for ax in figure.axes + insets:
        yield from (ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ax.get_yscale())
        # Ticks that hold numbers depend on the layout. Ticks that hold names are content.
        names = (label.get_text() for label in ax.get_xticklabels() + ax.get_yticklabels())
        yield from (name for name in names if name[:1].isalpha())
        for artist in [*ax.lines, *ax.patches, *ax.collections, *ax.images, *ax.texts]:
            yield from _drawn(artist)


def _drawn(artist: Artist) -> Iterator[Any]:
    if isinstance(artist, Line2D):
        yield from np.asarray(artist.get_xydata()).T
        yield from (to_rgba(artist.get_color()), f"{artist.get_linestyle()}{artist.get_marker()}")
    elif isinstance(artist, Patch) and not isinstance(artist, FancyArrowPatch):
        yield from artist.get_patch_transform().transform(artist.get_path().vertices).T
        yield from (artist.get_facecolor(), artist.get_edgecolor())
    elif isinstance(artist, Collection):
        yield from np.asarray(artist.get_offsets()).T
        yield from np.vstack([np.empty((0, 2)), *(path.vertices for path in artist.get_paths())]).T
        yield from (artist.get_facecolor(), artist.get_edgecolor())
        # Data can also be shown by colour, and by the size of points.
        if artist.get_array() is not None:
            yield artist.get_array()
        if isinstance(artist, PathCollection) and len(artist.get_sizes()) > 1:
            yield artist.get_sizes()
    elif isinstance(artist, AxesImage):
        yield artist.get_array()
    elif isinstance(artist, Text):
        yield artist.get_text()
        place = artist.xy if isinstance(artist, Annotation) else artist.get_unitless_position()
        yield [value for value in place if isinstance(value, int | float)]


def _rounded(values: Any) -> bytes:
    """Six digits of the largest value, so that the last bits of a sum do not matter."""
    values = np.ma.fix_invalid(np.ma.asarray(values, dtype=float)).filled(0)
    # The odd offsets keep round numbers, such as 1 and 0.125, away from every threshold.
    power = int(np.floor(np.log10(np.abs(values).max(initial=1e-9)) + 0.0137))
    steps = np.floor(values / 10.0 ** (power - 5) + 0.3183).astype("<i8")
    return f"{power}:".encode() + steps.tobytes()
