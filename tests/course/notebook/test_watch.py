from collections import Counter

import numpy as np
import pytest
from matplotlib.colors import to_hex

from rosim import plot
from rosim.course.notebook import sliders
from rosim.course.notebook.watch import STEPS, watch


@pytest.fixture
def axes_at(monkeypatch):
    """The panels of the latest process figure at a step, in the order data, draw, pile."""
    shown = []
    monkeypatch.setattr(sliders, "display", lambda what, **_: shown.append(what))
    return lambda step: sorted(
        shown[-1].figure([STEPS.index(step)]).axes, key=lambda ax: ax.get_label()
    )


def dots(ax, row=0):
    points = ax.collections[row]
    colors = [to_hex(color, keep_alpha=color[3] < 1).upper() for color in points.get_facecolor()]
    return list(zip(points.get_offsets()[:, 0].tolist(), colors, strict=True))


@pytest.mark.parametrize("step", [1, 3, 1000])
def test_the_picture_shows_that_round_and_the_pile_so_far(axes_at, step):
    data, rng = np.arange(8.0), np.random.default_rng(1)
    watch(data, lambda rng: rng.choice(data, 8), np.mean, rng=1)
    rounds = [rng.choice(data, 8) for _ in range(step)]
    above, below, pile = axes_at(step)
    assert [x for x, _ in dots(below)] == rounds[-1].tolist()
    repeats = Counter(x for x, color in dots(below) if color == plot.RED)
    assert repeats == Counter(rounds[-1]) - Counter(data)
    assert {x for x, color in dots(above) if color == "#00000033"} == set(data) - set(rounds[-1])
    counts, edges, _ = pile.patches[0].get_data()
    assert counts.sum() == step
    assert counts.tolist() == np.histogram(np.mean(rounds, axis=1), edges)[0].tolist()
    brick = pile.patches[1].get_bbox()
    assert brick.x0 - 1e-9 <= rounds[-1].mean() <= brick.x1 + 1e-9


def test_a_shuffled_value_keeps_the_colour_of_its_group(axes_at):
    def shuffle(rng):
        return dict(zip("ab", rng.permutation(8).reshape(2, 4), strict=True))

    watch({"a": range(4), "b": range(4, 8)}, shuffle, lambda x: x["a"].mean(), mark=1.5, rng=1)
    above, below, pile = axes_at(2)
    assert dict(dots(below, 0) + dots(below, 1)) == dict(dots(above, 0) + dots(above, 1))
    assert dots(above, 0)[0][1] != dots(above, 1)[0][1]
    assert pile.lines[-1].get_xdata()[0] == 1.5


def test_a_models_names_are_counted(axes_at):
    watch(None, lambda rng: ["girl", "boy", "girl"], len)
    assert [label.get_text() for label in axes_at(1)[0].texts] == ["1", "2"]


def test_names_stand_on_the_axis_and_keep_their_places(axes_at):
    draws = iter([["b"], *[["a", "b", "c"]] * 999])
    watch(None, lambda rng: next(draws), len)
    for step, places in {1: [1], 2: [0, 1, 2]}.items():
        ax = axes_at(step)[0]
        assert [bar.get_center()[0] for bar in ax.patches] == pytest.approx(places)
        assert {bar.get_y() for bar in ax.patches} == {ax.get_ylim()[0]}


def test_the_piles_axis_holds_still_when_the_first_share_is_zero(axes_at):
    shares = iter(np.arange(1000) % 5 / 10)
    watch(None, lambda rng: [next(shares)], np.mean)
    first, last = (axes_at(step)[-1].get_xticks().tolist() for step in (1, 1000))
    assert first == last


def test_without_the_courses_style_no_label_runs_into_another_panel(axes_at):
    watch(range(10), lambda rng: rng.choice(10, 10), np.mean, rng=1)
    above, _, pile = axes_at(1000)
    pile.figure.draw_without_rendering()
    assert above.get_tightbbox().x1 < pile.get_tightbbox().x0


def test_later_draws_stay_in_view(axes_at):
    watch(None, lambda rng: rng.standard_cauchy(3), np.median, rng=1)
    for step in STEPS[1:5]:
        ax = axes_at(step)[0]
        assert all(ax.get_xlim()[0] < x < ax.get_xlim()[1] for x, _ in dots(ax))


def test_true_and_false_can_be_drawn(axes_at):
    watch(None, lambda rng: rng.random(400) < 0.5, np.sum, rng=1)
    assert sum(int(label.get_text()) for label in axes_at(1)[0].texts) == 400


@pytest.mark.parametrize("drawn", [3, np.zeros((3, 2)), []])
def test_a_draw_of_the_wrong_shape_is_explained(drawn):
    with pytest.raises(ValueError, match="a list of values"):
        watch(None, lambda rng: drawn, np.size)
