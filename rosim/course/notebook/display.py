"""How the course's notebooks show numbers and figures."""

import base64
import html
import io
import math
import re
from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.core.getipython import get_ipython
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from rosim import plot
from rosim._base.digits import short
from rosim.course.notebook.fingerprint import caption, fingerprint
from rosim.course.notebook.messages import mention_other_numpy, show_error


def setup() -> None:
    """Give this notebook the course's look: its figure style, short numbers and short errors.

    rosim's own errors show only your line and the message. `%xmode Verbose` shows the rest.
    """
    shell: Any = get_ipython()
    if hasattr(shell, "kernel"):
        # Starting the inline backend resets the formatters and the style, so it goes first.
        shell.run_line_magic("matplotlib", "inline")
        formatters = shell.display_formatter.formatters
        for formatter in formatters.values():
            formatter.pop(Figure, None)
        shell.display_formatter.mimebundle_formatter.for_type(Figure, as_bundle)
        formatters["text/html"].for_type(pd.DataFrame, table_html)
        text = formatters["text/plain"]
        for kind in (float, np.float64):
            text.for_type(kind, lambda number, out, _: out.text(short(number)))
        for other in (np.int64, np.int32, np.bool_, np.str_):
            text.for_type(other, lambda value, out, _: out.text(repr(value.item())))
        shell.set_custom_exc((Exception,), show_error)
        mention_other_numpy(shell)
    plt.rcParams.update(plot.STYLE)
    np.set_printoptions(precision=3, suppress=True)
    pd.set_option("display.float_format", short)


def aligned(column: Iterable[float]) -> list[str]:
    """`short` for a column: zeros are added to even it out, but never a fifth digit.

    >>> aligned([5, 5.1, 10.14]), aligned([0.327, 195.5, 20213.7])
    (['5.00', '5.10', '10.14'], ['0.327', '195.5', '20214'])
    """
    texts = [short(number).replace("nan", "NaN") for number in column]
    plain = [text for text in texts if re.fullmatch(r"[-\d.]+", text)]
    decimals = max((len(text.partition(".")[2]) for text in plain), default=0)

    def padded(number: float) -> str:
        room = 3 - math.floor(math.log10(abs(number))) if number else decimals
        return f"{number:.{np.clip(room, 0, decimals)}f}"

    return [padded(float(text)) if text in plain else text for text in texts]


def table_html(table: pd.DataFrame) -> str | None:
    """pandas' own table. One that is short enough to show in full has its decimals aligned."""
    if len(table) <= 60:
        table = table.copy()
        for place, kind in enumerate(table.dtypes):
            if kind == np.float64:
                table.isetitem(place, aligned(table.iloc[:, place]))
    return table._repr_html_()


def show(alt: str | None = None) -> None:
    """Show the current figure. `alt` says what it shows, for a reader who cannot see it."""
    if alt:
        plt.gcf().set_label(alt)
    plt.show()


def as_bundle(figure: Figure) -> dict[str, str]:
    """A figure's output: HTML for its alt text, PNG for LaTeX and PDF, and text to compare."""
    png = as_png(_draw(figure))
    alt = html.escape(str(figure.get_label()) or caption(figure)).replace("\n", " ")
    size = f'width="{round(figure.get_figwidth() * 100)}" style="max-width: 100%"'
    image = f'<img alt="{alt}" {size} src="data:image/png;base64,{png}">'
    return {"text/html": image, "image/png": png, "text/plain": fingerprint(figure)}


def as_png(drawn: Image.Image) -> str:
    """On white, and in base64. With a palette of 256 colours it is under half the size."""
    picture = Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn).convert("RGB")
    file = io.BytesIO()
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def saved(figure: Figure, **options: Any) -> Image.Image:
    """The picture that `savefig` makes with these options."""
    file = io.BytesIO()
    figure.savefig(file, format="tiff", **options)
    return Image.open(file)


def _draw(figure: Figure) -> Image.Image:
    """Sharp enough for a slide. `savefig` is slower, but takes in what spills over the edge."""
    canvas, dpi = figure.canvas, figure.dpi
    try:
        figure.set_dpi(150)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()
        whole = figure.bbox_inches.union([figure.bbox_inches, figure.get_tightbbox()])
        if np.allclose(whole.size, figure.get_size_inches(), atol=0.02):
            return Image.frombytes("RGBA", size, pixels)
        return saved(figure, dpi=150, bbox_inches=whole.padded(0.05))
    finally:
        figure.set_canvas(canvas)
        figure.set_dpi(dpi)
