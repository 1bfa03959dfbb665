import os

import lab_driver
import pytest
from hypothesis import HealthCheck, settings

from rosim import datasets

# The same few examples on every run, and no verdict that depends on the clock.
settings.register_profile(
    "rosim",
    derandomize=True,
    database=None,
    max_examples=30,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("rosim")


@pytest.fixture
def earnings():
    """The 1990 survey. Tests never download it."""
    if datasets.local_earnings() is None:
        from rosim.cli.refresh import NO_EARNINGS

        pytest.skip(NO_EARNINGS)
    return datasets.load("earnings")


@pytest.fixture(scope="session")
def need():
    """Skip for want of a tool, with the reason. CI sets ROSIM_REQUIRE_BROWSER to fail instead."""

    def check(tool, reason):
        if not tool:
            (pytest.fail if os.environ.get("ROSIM_REQUIRE_BROWSER") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="module")
def browser(need):
    need(
        lab_driver.find_chromium(),
        "no Chromium or Chrome on the PATH. Install one, or set ROSIM_CHROMIUM to its program",
    )
    with lab_driver.chromium() as chromium:
        yield chromium


@pytest.fixture
def classroom(tmp_path, monkeypatch):
    """An empty folder to work in, with one for hand-ins, as tests/homework.py expects."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
