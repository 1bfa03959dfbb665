import itertools
from types import SimpleNamespace

import pytest
import tqdm

from rosim._base import progress


@pytest.fixture
def bars(monkeypatch):
    """The bars that were drawn, on a clock that gains a second at each look."""
    drawn = []
    monkeypatch.delenv("TQDM_DISABLE", raising=False)

    class bar(tqdm.tqdm):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options, disable=False)

        def close(self):
            if not self.disable:
                drawn.append((self.desc, self.initial, self.n, self.total))
            super().close()

    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    monkeypatch.setattr(tqdm, "tqdm", bar)
    return drawn


@pytest.mark.parametrize(
    ("patience", "expected"), [(100, []), (2.5, [("work", 3, 10, 10)]), (9.5, [])]
)
def test_a_bar_appears_only_while_slow_work_remains(bars, monkeypatch, patience, expected):
    monkeypatch.setattr(progress, "PATIENCE", patience)
    assert list(progress.progress(range(10), 10, "work")) == list(range(10))
    assert bars == expected


def test_the_bar_counts_draws_and_not_batches(bars, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 2.5)
    assert len(list(progress.progress(range(33), 2000, "resampling", size=62))) == 33
    assert bars == [("resampling", 186, 2000, 2000)]


def test_the_environment_can_turn_the_bar_off(bars, monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", "1")
    assert list(progress.progress(range(10), 10, "work")) == list(range(10))
    assert bars == []


def test_the_real_bar_loses_no_step(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(progress, "PATIENCE", -1)
    assert list(progress.progress(range(10), 10, "work")) == list(range(10))


def test_steps_are_taken_only_when_asked_for():
    steps = iter(range(10))
    assert next(progress.progress(steps, 10, "work")) == 0
    assert next(steps) == 1
