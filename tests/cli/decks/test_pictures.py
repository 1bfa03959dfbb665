import base64
import io
import json

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from rosim.cli.decks import pictures, render
from rosim.course.notebook.sliders import Slider


def test_drawing_ahead_leaves_the_notebooks_generator_alone():
    rng = np.random.default_rng(1)
    slider = Slider(lambda n: plt.plot(rng.random(n)), {"n": [2, 3]}, "", 0)
    slider.names["rng"] = rng
    state = rng.bit_generator.state
    player = render.parsed(pictures._of_slider(slider)["html"]).div
    assert len({frame["wide"] for frame in json.loads(player["data-frames"])}) == 2
    assert rng.bit_generator.state == state


def test_too_many_pictures_are_refused_before_any_is_drawn():
    slider = Slider(lambda a, b: None, {"a": range(30), "b": range(30)}, "", 0)
    with pytest.raises(ValueError, match="500 pictures"):
        pictures._of_slider(slider)


def pixels(figure, shape):
    picture = render.parsed(pictures._of_figure(figure)["html"])
    url = picture.img["src"] if shape == "wide" else picture.source["srcset"]
    png = url.removeprefix(pictures.PNG)
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("L"))


def test_a_lone_title_is_lifted_and_the_figure_is_left_as_it_was():
    figure = plt.figure(figsize=(5, 4), layout="constrained")
    plt.title("Girls")
    note = plt.text(0, 0, "small", size=5)
    assert pictures._of_figure(figure)["title"] == "Girls"
    assert (note.get_fontsize(), plt.gca().get_title()) == (5, "Girls")
    assert list(figure.get_size_inches()) == [5, 4]


def test_small_type_grows():
    figure = plt.figure(layout="constrained")
    figure.text(0.5, 0.5, "H", size=5)
    rows = (pixels(figure, "wide") < 128).any(axis=1).sum()
    assert rows == pytest.approx(0.73 * 11 / 72 * 200, abs=2)  # A capital is 0.73 of the size.


@pytest.mark.filterwarnings("ignore:The figure layout has changed")
@pytest.mark.parametrize("layout", [None, "constrained"])
def test_tight_layout_cuts_off_no_label(layout):
    figure, ax = plt.subplots(figsize=(12, 6), layout=layout)
    ax.set(xlabel="Across", ylabel="Up")
    plt.tight_layout()
    picture = pixels(figure, "narrow")
    assert picture[:, :3].min() == picture[-3:].min() == 255
    assert picture.shape[1] / picture.shape[0] == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(("rotation", "is_reshaped"), [(0, False), (45, True)])
def test_a_figure_keeps_its_shape_if_its_labels_would_collide(rotation, is_reshaped):
    figure = plt.figure(figsize=(14, 4), layout="constrained")
    plt.bar([f"Long name no. {n}" for n in range(8)], 1)
    plt.xticks(rotation=rotation)
    assert (pixels(figure, "wide").shape == (700, 1520)) == is_reshaped


def test_a_title_of_one_panel_among_several_stays_there():
    figure, axes = plt.subplots(1, 2)
    axes[0].set_title("Girls")
    axes[1].set_title("Boys")
    assert pictures._of_figure(figure)["title"] == ""


def test_a_tall_figure_is_not_squashed():
    figure, _ = plt.subplots(3, 3, figsize=(10, 10), layout="constrained")
    height, width = pixels(figure, "wide").shape
    assert width / height == pytest.approx(1, abs=0.05)
