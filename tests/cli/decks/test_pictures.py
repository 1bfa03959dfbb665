from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest

from rosim.cli.decks import pictures
from rosim.course.notebook.sliders import Slider


def test_drawing_ahead_leaves_the_notebooks_generator_alone():
    rng = np.random.default_rng(1)
    slider = Slider(lambda n: plt.plot(rng.random(n)), {"n": [2, 3]}, "", 0)
    state = rng.bit_generator.state
    found = pictures._of_slider(slider, SimpleNamespace(user_ns={"rng": rng}))
    assert len({frame["wide"] for frame in found["frames"]}) == 2
    assert rng.bit_generator.state == state


def test_too_many_pictures_are_refused_before_any_is_drawn():
    slider = Slider(lambda a, b: None, {"a": range(30), "b": range(30)}, "", 0)
    with pytest.raises(ValueError, match="500 pictures"):
        pictures._of_slider(slider, None)


def test_a_lone_title_is_lifted_and_small_type_grows():
    plt.title("Girls")
    note = plt.text(0, 0, "small", size=5)
    assert pictures._of_figure(plt.gcf())["title"] == "Girls"
    assert (note.get_fontsize(), plt.gca().get_title()) == (11, "Girls")


def test_a_title_of_one_panel_among_several_stays_there():
    figure, axes = plt.subplots(1, 2)
    axes[0].set_title("Girls")
    axes[1].set_title("Boys")
    assert pictures._of_figure(figure)["title"] == ""
