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
from playwright.sync_api import expect

from rosim.course.notebook.sliders import RUN_THE_CELL

CHAPTER = "01_births.ipynb"
expect.set_options(timeout=driver.PATIENCE * 1000)


def get(lab, path):
    return build_opener(ProxyHandler({})).open(lab.info()["url"] + path)


@pytest.fixture(scope="module")
def lab(browser):
    # A shell's background job ignores Ctrl-C, and the server would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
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
unit = 1
def line(slope=2):
    plt.plot([0, slope * unit])
    plt.title(f"It rises by {slope * unit}")
rosim.slider(line, slope=[1, 2, 3])"""
# It lasts until the test lets it go, and long enough to show a progress bar.
SLOW = """import os
unit = 100
plt.title("Another figure")
draws = rosim.simulate(lambda rng: time.sleep(0.3) or rng.random(), n_sims=7)
while not os.path.exists("go"):
    time.sleep(0.05)
print(unit, plt.gca().get_title("left"))
plt.close()"""


def test_a_slider_from_shift_enter_to_the_next_day(lab, page):
    cells = [nbformat.v4.new_code_cell(source) for source in (SLIDER, SLOW)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), lab.folder / "s.ipynb")
    driver.open_notebook(page, "s.ipynb")
    driver.wait_until_idle(page)
    slider = page.locator(".jp-Cell", has_text="def line").locator(".jp-OutputArea")
    slow = page.locator(".jp-Cell", has_text="time.sleep").locator(".jp-OutputArea")
    picture = slider.locator("img:visible")
    page.keyboard.press("Shift+Enter")
    slider.locator(".noUi-handle").press("ArrowRight")
    expect(picture).to_have_attribute("alt", "It rises by 3")
    names = re.findall('button "(.*)"', slider.aria_snapshot())
    assert names == ["Back", "Next", "Play"]

    # A move during another cell harms neither of them, though that cell reuses a name.
    driver.go_to_cell(page, 1)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    slow.locator(".jp-OutputArea-output").first.wait_for(state="attached")
    slider.get_by_role("button", name="Back").click()
    (lab.folder / "go").touch()
    expect(slow).to_contain_text("100 Another figure")
    expect(picture).to_have_attribute("alt", "It rises by 2")
    slider.get_by_role("button", name="Play").click()
    expect(picture).to_have_attribute("alt", "It rises by 3")

    page.evaluate(f"async () => {{ await {driver.PANEL}.sessionContext.restartKernel() }}")
    expect(slider.get_by_role("button")).to_have_count(0)
    assert "run this cell" in slider.aria_snapshot()

    driver.command(page, "docmanager:save")
    driver.close_notebook(page)
    saved = nbformat.read(lab.folder / "s.ipynb", as_version=4)
    assert saved.cells[1].outputs[0].data == {"text/plain": ""}
    driver.open_notebook(page, "s.ipynb")
    slider.get_by_text("model not found").wait_for(state="attached")
    assert slider.inner_text().strip() == RUN_THE_CELL
    assert picture.get_attribute("alt") == "It rises by 2"
    assert luminance(picture).std() > 0.03
    driver.close_notebook(page)


def test_an_uploaded_file_is_not_opened(lab, page):
    """JupyterLab cannot open a CSV file from Windows, and would say so in an error."""
    saved = "area;rent\r\nsüd;850\r\n".encode("cp1252")
    file = {"name": "rents.csv", "mimeType": "text/csv", "buffer": saved}
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload Files").click()
    chooser.value.set_files(file)
    page.get_by_text("Uploaded rents.csv").wait_for()
    assert (lab.folder / "rents.csv").read_bytes() == saved
    assert not [url for url in lab.requests if "rents.csv?" in url and "content=1" in url]


def test_it_keeps_to_itself(lab, chapter):
    """No request leaves the machine, and settings are saved only in the working folder."""
    hosts = {urlsplit(url).hostname for url in lab.requests if url.startswith("http")}
    assert hosts == {"localhost"}
    assert list(lab.folder.rglob("*.jupyterlab-settings"))
    assert not (lab.home / "config" / "lab").exists()
    assert "without encryption" not in (lab.home / "log").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C on Windows")
def test_ctrl_c_stops_it(lab):
    """This comes last, since it stops the server that the other tests share."""
    assert get(lab, "api").status == 200
    before = (lab.home / "log").read_text()
    lab.process.send_signal(signal.SIGINT)
    assert lab.process.wait(driver.PATIENCE) == 0
    assert "Traceback" not in (lab.home / "log").read_text().removeprefix(before)
