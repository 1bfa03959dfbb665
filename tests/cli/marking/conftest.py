from functools import lru_cache

import pytest

from rosim.cli.marking import mark

# Many tests mark the same ID in the same bundled set, whose references need simulating only once.
remembered = lru_cache(maxsize=64)(mark.Problem)


@pytest.fixture(autouse=True)
def simulate_once(monkeypatch):
    monkeypatch.setattr(mark, "Problem", remembered)
