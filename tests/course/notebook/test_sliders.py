import base64
import functools
import io
import re
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from rosim import plot
from rosim.course.notebook import sliders


@pytest.fixture
def notebook(monkeypatch):
    """The names of a notebook whose kernel is idle."""
    kernel = SimpleNamespace(io_loop=SimpleNamespace(add_callback=lambda move: move()))
    shell = SimpleNamespace(kernel=kernel, user_global_ns={})
    monkeypatch.setattr(sliders, "get_ipython", lambda: shell)
    return shell.user_global_ns


@pytest.fixture
def boxes(monkeypatch):
    """The parts of each slider that is made: its picture, and a row for each control."""
    boxes, vbox = [], sliders.VBox
    monkeypatch.setattr(sliders, "VBox", lambda parts: boxes.append(parts) or vbox(parts))
    return boxes


@pytest.fixture
def slide(monkeypatch, notebook, boxes):
    """Make a slider, and return its controls, its live picture and what a notebook would save."""
    bundles = []
    monkeypatch.setattr(sliders, "display", lambda shown, **_: bundles.append(shown))

    def make(draw, **options):
        sliders.slider(draw, **options)
        picture, *rows = boxes[-1]
        return *(row.children[0] for row in rows), picture, bundles[-1]._repr_mimebundle_()

    return make


def noise(rng, spread=2):
    plt.plot(rng.normal(0, spread, 5))


def test_a_move_redraws_and_moving_back_restores_the_picture(slide):
    control, picture, saved = slide(noise, spread=[1, 2, 5], alt="Noise.", rng=1)
    assert control.value == "2"
    first = picture.value
    assert saved["image/png"] in first
    assert saved["image/png"] in saved["text/html"]
    assert 'alt="Noise. Shown for spread = 2."' in picture.value
    control.value = "5"
    assert "spread = 5" in picture.value
    assert saved["image/png"] not in picture.value
    control.value = "2"
    assert picture.value == first
    assert plt.get_fignums() == []


def test_the_alt_text_names_a_start_at_the_first_value(slide):
    _, picture, _ = slide(noise, spread=[2, 5], alt="Noise.")
    assert 'alt="Noise. Shown for spread = 2."' in picture.value


def test_random_numbers_and_axes_hold_still(slide):
    seen = []

    def draw(rng, spread=1):
        noise(rng, spread)
        seen.append(plt.gca())

    control, _, _ = slide(draw, spread=[1, 10], rng=1)
    control.value = "10"
    first, second = seen
    np.testing.assert_allclose(second.lines[0].get_ydata(), 10 * first.lines[0].get_ydata())
    assert second.get_ylim() == first.get_ylim()


def test_an_open_figure_is_neither_drawn_on_nor_closed(slide):
    mine, other = plt.figure(), plt.figure()
    plt.figure(mine)
    control, _, _ = slide(noise, spread=[1, 2])
    control.value = "1"
    assert (plt.gcf(), mine.axes, plt.get_fignums()) == (mine, [], [mine.number, other.number])


def test_limits_that_the_drawing_sets_are_respected(slide):
    seen = []

    def draw(top=1):
        seen.append(plt.subplots()[1])
        seen[-1].set_ylim(0, top)

    control, _, _ = slide(draw, top=[1, 7])
    control.value = "7"
    assert seen[-1].get_ylim() == (0, 7)


def test_moves_leave_the_notebooks_generator_alone(slide):
    rng = np.random.default_rng(1)
    control, _, _ = slide(noise, spread=[1, 2], rng=rng)
    state = rng.bit_generator.state
    control.value = "1"
    assert rng.bit_generator.state == state


CELLS = """
def shifted(x):
    return abs(x) + observed

class Model:
    def value(self, x):
        return shifted(x)

methods = {"only": lambda x: Model().value(x)}

def draw(seen, x=0):
    seen.append(methods["only"](x))

observed = 10
"""


@pytest.mark.parametrize(
    "later", ["observed = 99", "del observed", "def shifted(x): pass", "methods = {}", "abs = 3"]
)
def test_a_name_that_is_reused_later_leaves_the_slider_as_it_was(slide, notebook, later):
    exec(CELLS, notebook)
    seen = []
    control, _, _ = slide(functools.partial(notebook["draw"], seen), x=[0, 1])
    exec(later, notebook)
    before = dict(notebook)
    control.value = "1"
    assert seen == [10, 11]
    assert notebook == before


def test_the_learners_names_come_back_after_an_error(slide, notebook):
    control, picture, _ = slide(lambda n=1: 1 / n, n=[0, 1])
    notebook["answer"] = 42
    control.value = "0"
    assert "ZeroDivisionError" in picture.value
    assert notebook == {"answer": 42}


def test_buttons_take_one_step_and_stop_at_the_ends(slide, boxes):
    _, control, picture, _ = slide(lambda a=1, b=2: None, a=[1, 2], b=[1, 2, 3], alt="Blank.")
    _, back, onward = boxes[-1][-1].children
    visited = []
    for button in [onward, onward, back, back, back]:
        button.click()
        visited.append(control.value)
    assert visited == ["3", "3", "2", "1", "1"]
    assert "a = 1, b = 1" in picture.value


def pixels(html):
    png = base64.b64decode(re.search('base64,([^"]+)', html)[1])
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"), dtype=float)


@pytest.mark.slow
@pytest.mark.parametrize("top", [7, 70_000])
def test_a_move_looks_like_a_figure_that_was_laid_out_afresh(slide, top):
    def draw(top=5):
        for ax in plt.subplots(1, 2)[1]:
            ax.set(ylim=(0, top), ylabel="Count", title="A panel")

    plt.rcParams.update(plot.STYLE)
    control, moved, _ = slide(draw, top=[5, top])
    control.index = 1
    _, afresh, _ = slide(functools.partial(draw, top=top), top=[5, top])
    assert np.mean(abs(pixels(moved.value) - pixels(afresh.value)) > 100) < 0.002


def test_an_error_during_a_move_is_shown_as_text(slide):
    def draw(n=1):
        if n == 0:
            raise ValueError("n is <too> small")

    control, picture, _ = slide(draw, n=[0, 1])
    control.value = "0"
    assert picture.value.startswith("<pre>ValueError: n is &lt;too&gt; small</pre>")
    assert plt.get_fignums() == []


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"sd": [1, 2]}, "no argument 'sd'"),
        ({"spread": [1]}, "at least two values"),
        ({"spread": 3}, "at least two values"),
        ({}, "Name an argument"),
    ],
)
def test_bad_choices_are_explained(slide, choices, message):
    with pytest.raises(ValueError, match=message):
        slide(noise, **choices)


def test_a_slider_starts_at_a_default_that_differs_only_by_rounding(notebook):
    def line(p=0.5):
        plt.plot([0, p])

    assert sliders.Slider(line, {"p": np.arange(0.1, 0.95, 0.2)}, "A line", 1).start == [2]
