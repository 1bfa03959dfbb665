import base64
import io
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from rosim._base.digits import short
from rosim.cli.markup import markdown
from rosim.course.notebook.display import aligned, as_bundle, table_html
from rosim.course.notebook.fingerprint import fingerprint


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0.48812, "0.4881"),
        (-0.0, "0"),
        (999.96, "1000"),
        (-123456.7, "-123457"),
        (1.2e-7, "1.2e-07"),
        (1e20, "1e+20"),
        (np.nan, "nan"),
    ],
)
def test_numbers_are_short(number, text):
    assert short(number) == text


@pytest.mark.parametrize(
    ("column", "texts"),
    [
        ([0.92, 0.9, 1, 0], ["0.92", "0.90", "1.00", "0.00"]),
        ([0.012345, 0.12345678, -1.5], ["0.01235", "0.1235", "-1.500"]),
        ([2, 3], ["2", "3"]),
        ([np.nan, -np.inf, 1.25e-9, 0.5], ["NaN", "-inf", "1.25e-09", "0.5"]),
        ([], []),
    ],
)
def test_a_column_shares_its_decimals(column, texts):
    assert aligned(column) == texts


def test_a_table_is_aligned_without_being_changed():
    table = pd.DataFrame([[0.9, 1, "<b>"], [0.92, 2, "x"]], columns=["a", "a", "c"])
    before = table.copy()
    cells = re.findall("<td>(.*)</td>", table_html(table))
    assert cells == ["0.90", "1", "&lt;b&gt;", "0.92", "2", "x"]
    pd.testing.assert_frame_equal(table, before)


def as_html(figure):
    return as_bundle(figure)["text/html"]


def test_alt_text_stays_text():
    figure = plt.figure(label='A "tall" <b>bar</b>')
    assert 'alt="A &quot;tall&quot; &lt;b&gt;bar&lt;/b&gt;"' in as_html(figure)


def test_alt_text_is_one_line_so_that_markdown_keeps_the_picture():
    page = markdown(as_html(plt.figure(label="First.\n\nSecond.")), trusted=True).strip()
    assert re.fullmatch(r'<img alt="First. +Second."[^>]*>', page)


@pytest.mark.parametrize("layout", [None, "constrained"])
@pytest.mark.parametrize("place", [(1.1, 0.5), (-0.3, 0.5), (0.5, 1.1), (0.5, -0.3)])
def test_what_lies_past_the_figures_edge_is_shown(place, layout):
    figure, _ = plt.subplots(figsize=(2, 1), layout=layout)
    figure.text(*place, "■", color="red", size=20)
    bundle = as_bundle(figure)
    picture = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    assert (np.array(picture.convert("RGB")) == (255, 0, 0)).all(axis=2).sum() > 500
    assert 'width="200"' in bundle["text/html"]  # nbval compares it, so no font may change it.


def test_with_no_alt_text_the_titles_stand_in():
    plt.gca().set(title="Girls", xlabel="Year", ylabel="Count")
    assert 'alt="Girls (Count against Year)"' in as_html(plt.gcf())


def test_the_picture_is_finer_than_its_size_on_the_page_and_the_figure_is_untouched():
    figure = plt.figure(figsize=(4, 2), dpi=72)
    canvas, image = figure.canvas, as_html(figure)
    png = base64.b64decode(re.search('base64,([^"]+)', image)[1])
    assert Image.open(io.BytesIO(png)).size == (600, 300)
    assert 'width="400"' in image
    assert (figure.dpi, figure.canvas) == (72, canvas)


@pytest.mark.parametrize("background", ["white", "none"])
def test_the_palette_leaves_the_colours_as_they_were_drawn(background):
    figure, ax = plt.subplots(dpi=150, figsize=(3, 2))
    ax.imshow(np.arange(256).reshape(16, 16))
    ax.plot([0, 15], color="red")
    figure.canvas.draw()
    drawn = np.array(figure.canvas.buffer_rgba(), dtype=int)[..., :3]
    figure.set_facecolor(background)
    saved = Image.open(io.BytesIO(base64.b64decode(as_bundle(figure)["image/png"])))
    assert saved.mode == "P"
    assert np.abs(np.array(saved.convert("RGB")) - drawn).max() <= 12


def digest_of(draw, value):
    figure, ax = plt.subplots()
    draw(ax, value)
    ax.set(xlim=(0, 3), ylim=(0, 3))
    return fingerprint(figure)


DRAWINGS = {
    "line": lambda ax, v: ax.plot([0, 1, 2], [0, v, 2]),
    "points": lambda ax, v: ax.scatter([0, 1], [0, v]),
    "point sizes": lambda ax, v: ax.scatter([0, 1], [0, 1], s=[10, 10 * v]),
    "point colours": lambda ax, v: ax.scatter([0, 1, 2], [0, 1, 2], c=[0, v, 2]),
    "bars": lambda ax, v: ax.bar([1, 2], [v, 2]),
    "stairs": lambda ax, v: ax.stairs([v, 2], [0, 1, 2], fill=True),
    "mark": lambda ax, v: ax.axvline(v),
    "span": lambda ax, v: ax.axvspan(0, v),
    "segments": lambda ax, v: ax.vlines([1], 0, v),
    "band": lambda ax, v: ax.fill_between([0, 1], 0, [1, v]),
    "error bars": lambda ax, v: ax.errorbar([1], [1], yerr=v),
    "image": lambda ax, v: ax.imshow([[0, v], [1, 2]]),
    "mesh": lambda ax, v: ax.pcolormesh([[0, v], [1, 2]]),
    "text's place": lambda ax, v: ax.text(v, 1, "here"),
    "inset": lambda ax, v: ax.inset_axes([0, 0, 0.5, 0.5]).plot([0, v, 2]),
    "legend": lambda ax, v: ax.legend(ax.plot([0, 1]), [f"mean {v:.2f}"]),
}


@pytest.mark.parametrize("draw", DRAWINGS.values(), ids=DRAWINGS)
def test_the_digest_follows_the_data_but_not_its_last_bits(draw):
    assert digest_of(draw, 1.0) == digest_of(draw, 1 - 1e-13) != digest_of(draw, 1.02)
