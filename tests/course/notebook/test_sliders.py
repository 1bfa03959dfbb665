import matplotlib.pyplot as plt
import numpy as np
import pytest

from rosim.course.notebook import sliders


@pytest.fixture
def slide(monkeypatch):
    """Make a slider, and return its controls, its live picture and what a notebook would save."""
    boxes, bundles, vbox = [], [], sliders.ipywidgets.VBox
    monkeypatch.setattr(sliders, "display", lambda shown, **_: bundles.append(shown))
    monkeypatch.setattr(
        sliders.ipywidgets, "VBox", lambda parts: boxes.append(parts) or vbox(parts)
    )

    def make(draw, **options):
        sliders.slider(draw, **options)
        row, picture = boxes[-1]
        return *row.children[1:], picture, bundles[-1]._repr_mimebundle_()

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
