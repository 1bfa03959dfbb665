"""The real `rosim lab`, in Chromium."""

import re
import signal
import sys
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import lab_driver as driver
import nbformat
import pytest
from pixels import is_light_on_dark, luminance

CHAPTER = "01_births.ipynb"


def get(lab, path):
    return build_opener(ProxyHandler({})).open(lab.info()["url"] + path)


@pytest.fixture(scope="module")
def lab(browser):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TQDM_DISABLE")
        with driver.running_lab() as lab:
            yield lab


@pytest.fixture(scope="module")
def page(lab, browser):
    return lab.visit(browser)


@pytest.fixture(scope="module")
def chapter(page):
    """The page, with a chapter that has just been run, and a setting changed."""
    driver.close_notebook(page)
    driver.open_notebook(page, CHAPTER)
    driver.run_all(page)
    driver.use_dark_theme(page)
    return page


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


def test_tables_can_be_read_in_the_dark_theme(chapter):
    tables = ["<table" in str(cell.get("outputs")) for cell in driver.cells(chapter)]
    driver.go_to_cell(chapter, tables.index(True))
    assert is_light_on_dark(chapter.locator(".jp-mod-active .jp-OutputArea table").first)


SLIDER = """import time, matplotlib.pyplot as plt, rosim
rosim.setup()
rosim.slider(lambda slope=2: plt.plot([0, slope]), slope=[1, 2, 3], alt="A line.")"""
SLOW = "draws = rosim.simulate(lambda rng: time.sleep(0.5) or rng.random(), n_sims=7)"


def test_a_slider_moves_and_after_a_restart_it_is_a_picture(lab, page):
    cells = [nbformat.v4.new_code_cell(source) for source in (SLIDER, SLOW)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), lab.folder / "s.ipynb")
    driver.open_notebook(page, "s.ipynb")
    driver.run_all(page)
    outputs = page.locator(".jp-Cell", has_text=re.compile("A line|time.sleep")).locator(
        ".jp-OutputArea"
    )
    picture = outputs.locator("img:visible")
    outputs.locator(".noUi-handle").press("ArrowLeft")
    outputs.get_by_alt_text("slope = 1").wait_for()
    assert picture.count() == 1
    outputs.locator("button:has(.fa-play)").click()
    outputs.get_by_alt_text("slope = 3").wait_for()

    driver.command(page, "docmanager:save")
    driver.close_notebook(page)
    saved = nbformat.read(lab.folder / "s.ipynb", as_version=4)
    assert [output.data for output in saved.cells[1].outputs] == [{"text/plain": ""}]
    driver.open_notebook(page, "s.ipynb")
    outputs.get_by_text("model not found").wait_for(state="attached")
    assert "".join(outputs.all_inner_texts()).strip() == ""
    assert picture.get_attribute("alt") == "A line. Shown for slope = 2."
    assert luminance(picture).std() > 0.03
    driver.close_notebook(page)


def test_it_keeps_to_itself(lab, chapter):
    """No request leaves the machine, and settings are saved only in the working folder."""
    hosts = {urlsplit(url).hostname for url in lab.requests if url.startswith("http")}
    assert hosts == {"localhost"}
    assert list(lab.folder.rglob("*.jupyterlab-settings"))
    assert not (lab.home / "config" / "lab").exists()
    assert "without encryption" not in (lab.home / "log").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C on Windows")
def test_ctrl_c_stops_it():
    # A shell's background job ignores Ctrl-C, and the server would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with driver.running_lab() as lab:
        assert get(lab, "api").status == 200
        lab.process.send_signal(signal.SIGINT)
        assert lab.process.wait(driver.PATIENCE) == 0
        assert "Traceback" not in (lab.home / "log").read_text()
