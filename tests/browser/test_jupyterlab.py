"""The real `rosim lab`, in Chromium."""

import itertools
import signal
import sys
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import lab_driver as driver
import pytest
from pixels import is_light_on_dark, luminance

CHAPTER = "01_births.ipynb"


def get(lab, path):
    return build_opener(ProxyHandler({})).open(lab.info()["url"] + path)


@pytest.fixture(scope="module")
def lab(browser):
    with driver.running_lab() as lab:
        yield lab


@pytest.fixture(scope="module")
def page(lab, browser):
    return lab.visit(browser)


@pytest.fixture(scope="module")
def chapter(page):
    """The page, with a chapter that has just been run."""
    driver.close_notebook(page)
    driver.open_notebook(page, CHAPTER)
    driver.run_all(page)
    return page


@pytest.fixture
def slides(chapter):
    driver.go_to_cell(chapter, 0)
    driver.start_slides(chapter)
    yield chapter
    driver.command(chapter, "deck:stop")


def test_it_opens_on_the_first_notebook_with_its_saved_figures(page):
    assert page.evaluate(f"{driver.PANEL}.context.path") == "00_start_here.ipynb"
    figure = page.locator(".jp-OutputArea img").first
    assert len(figure.get_attribute("alt")) > 20
    assert luminance(figure).std() > 0.1


def test_the_server_is_local_and_wants_its_token(lab):
    assert urlsplit(lab.info()["url"]).hostname == "localhost"
    with pytest.raises(HTTPError, match="403"):
        get(lab, "api/contents")


def test_a_chapter_runs(chapter):
    code = [cell for cell in driver.cells(chapter) if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    assert "error" not in {output["output_type"] for cell in code for output in cell["outputs"]}
    alts = chapter.locator(".jp-OutputArea img").evaluate_all("x => x.map(i => i.alt)")
    assert min(map(len, alts)) > 20


def press(page, key, cell):
    """Press a key, and wait until the cell at this position is the one on show."""
    page.keyboard.press(key)
    page.wait_for_function(
        f"document.activeElement === {driver.PANEL}.content.widgets[{cell}].node", timeout=30_000
    )


def test_slides_are_visible_and_the_keys_turn_them(slides):
    assert slides.locator(f"{driver.ON_SLIDE} h1").inner_text().startswith("1. ")
    first = luminance(slides)
    assert (first < 0.2).mean() > 0.01
    steps = [slide[0] for slide in driver.slides(slides)[:7]]
    for key, cell in zip(itertools.cycle(["ArrowRight", "Space", "PageDown"]), steps[1:]):
        press(slides, key, cell)
    assert driver.measure_slide(slides)["too_tall"] == 0
    later = luminance(slides)
    assert (later < 0.2).mean() > 0.005
    assert (later != first).mean() > 0.01
    for key, cell in zip(itertools.cycle(["ArrowLeft", "Shift+Space", "PageUp"]), steps[-2::-1]):
        press(slides, key, cell)
    slides.locator(".jp-deck-mod-direction-forward").click()
    press(slides, "ArrowRight", steps[2])
    press(slides, "Home", 0)
    slides.keyboard.press("Escape")
    slides.wait_for_selector(".jp-Deck", state="detached")


def test_a_cell_runs_on_its_slide_and_stays_there(slides):
    cells = driver.cells(slides)
    shown = (cell for slide in driver.slides(slides) for cell in slide)
    index = next(cell for cell in shown if cells[cell]["cell_type"] == "code")
    driver.go_to_cell(slides, index)
    slides.locator(f"{driver.ON_SLIDE} .cm-content:visible").first.click()
    press(slides, "Shift+Enter", index)
    count = f"{driver.PANEL}.content.activeCell.model.executionCount"
    slides.wait_for_function(f"{count} > {cells[index]['execution_count']}")


def test_a_slider_on_a_slide_changes_its_picture(slides):
    sources = [cell["source"] for cell in driver.cells(slides)]
    driver.go_to_cell(slides, next(i for i, code in enumerate(sources) if "rosim.slider(" in code))
    picture = slides.locator(f"{driver.ON_SLIDE} .widget-html img")
    assert driver.measure_slide(slides)["too_tall"] == 0
    before, alt = luminance(picture), picture.get_attribute("alt")
    slides.locator(f"{driver.ON_SLIDE} .noUi-handle").first.press("ArrowLeft")
    slides.wait_for_function(
        "([where, alt]) => document.querySelector(where).alt !== alt",
        arg=[f"{driver.ON_SLIDE} .widget-html img", alt],
    )
    assert (luminance(picture) != before).mean() > 0.005
    assert slides.locator(".jp-collapseHeadingButton.jp-mod-collapsed").count() == 0


def test_a_slide_that_does_not_fit_is_noticed(slides):
    cell = slides.locator(driver.ON_SLIDE).first
    cell.evaluate("cell => { cell.style.height = '800px' }")
    assert driver.measure_slide(slides)["too_tall"] >= 80


def test_tables_can_be_read_in_the_dark_theme(chapter):
    driver.use_dark_theme(chapter)
    assert is_light_on_dark(chapter.locator(".jp-OutputArea table").first)


def test_it_keeps_to_itself(lab, slides):
    """No request leaves the machine, and settings are saved only in the working folder."""
    hosts = {urlsplit(url).hostname for url in lab.requests if url.startswith("http")}
    assert hosts == {"localhost"}
    assert list(lab.folder.rglob("*.jupyterlab-settings"))
    assert not (lab.home / "config" / "lab").exists()
    assert "without encryption" not in (lab.home / "log").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C on Windows")
def test_ctrl_c_stops_it():
    with driver.running_lab() as lab:
        assert get(lab, "api").status == 200
        lab.process.send_signal(signal.SIGINT)
        assert lab.process.wait(driver.PATIENCE) == 0
        assert "Traceback" not in (lab.home / "log").read_text()
