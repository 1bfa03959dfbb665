"""The web book, built by the documented command and read in Chromium."""

import functools
import importlib.util
import inspect
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import lab_driver
import pytest
from pixels import is_light_on_dark, luminance

import rosim
from rosim.course.commands.refresh import find_notebooks

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "_build" / "book"
CHAPTER = "notebooks/01_births.html"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def site(need, browser):
    need(importlib.util.find_spec("myst_nb"), "no book tools. Use: uv run --group book pytest")
    build = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", "docs", ".", BOOK]
    subprocess.run(build, cwd=ROOT, check=True)
    handler = functools.partial(QuietHandler, directory=BOOK)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def page(browser, site):
    """A page that fails its test if it asks for anything that the book does not hold."""
    page, strays = browser.new_page(base_url=site, viewport=lab_driver.SCREEN), []
    page.set_default_timeout(lab_driver.PATIENCE * 1000)

    def refuse(route):
        strays.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(site), refuse)
    page.on("response", lambda response: response.status < 400 or strays.append(response.url))
    yield page
    page.close()
    assert [url for url in strays if not url.endswith("favicon.ico")] == []


def wait_for_maths(page):
    page.wait_for_function(
        "[...document.querySelectorAll('.math.notranslate')]"
        ".every(formula => formula.querySelector('.MathJax:not(.MathJax_Processing) .math'))"
    )


def test_the_front_page_leads_to_every_notebook(page, site):
    page.goto("")
    page.wait_for_url("**/docs/index.html")
    links = page.locator(".bd-sidebar-primary a").evaluate_all("links => links.map(a => a.href)")
    for path in find_notebooks([ROOT / "notebooks"]):
        assert site + path.relative_to(ROOT).with_suffix(".html").as_posix() in links


def test_search_finds_a_chapter(page):
    page.goto("search.html?q=twins")
    page.locator("#search-results a[href*='notebooks/02_twins']").first.click()
    page.wait_for_url("**/02_twins.html*")
    assert page.locator("article h1").inner_text().startswith("2. ")


def test_maths_is_typeset(page):
    page.goto(CHAPTER)
    wait_for_maths(page)
    formula = page.locator("div.math").first
    assert "\\" not in formula.inner_text()
    assert luminance(formula).min() < 0.2


def test_a_hint_is_folded_until_it_is_clicked(page):
    page.goto(CHAPTER)
    hint = page.locator("article details").first
    assert not hint.locator("p").first.is_visible()
    hint.locator("summary").click()
    assert hint.locator("p").first.is_visible()


def test_a_chapter_can_be_downloaded(page):
    page.goto(CHAPTER)
    link = page.locator("a.btn-download-source-button").evaluate("a => a.href")
    assert page.request.get(link).body() == (ROOT / CHAPTER).with_suffix(".ipynb").read_bytes()


def test_every_figure_and_slider_is_a_picture_with_alt_text(page):
    page.goto(CHAPTER)
    saved = (ROOT / CHAPTER).with_suffix(".ipynb").read_text(encoding="utf-8")
    alts = page.locator(".cell_output img").evaluate_all("images => images.map(i => i.alt)")
    assert len(alts) == saved.count("rosim.show(") + saved.count("rosim.slider(")
    assert min(map(len, alts)) > 20


def test_tables_can_be_read_in_the_dark_theme(page):
    page.emulate_media(color_scheme="dark")
    page.goto(CHAPTER)
    assert is_light_on_dark(page.locator(".cell_output table").first)


def test_the_reference_has_every_public_name(page):
    page.goto("docs/api.html")
    anchors = page.locator("article [id]").evaluate_all("parts => parts.map(part => part.id)")
    for name in rosim.__all__:
        prefix = "module-" if inspect.ismodule(getattr(rosim, name)) else ""
        assert f"{prefix}rosim.{name}" in anchors


def test_every_page_fits_a_phone_and_has_sound_maths(page):
    page.set_viewport_size({"width": 375, "height": 667})
    for path in [*BOOK.glob("notebooks/*.html"), *BOOK.glob("docs/*.html")]:
        page.goto(path.relative_to(BOOK).as_posix())
        wait_for_maths(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path.name
        assert page.locator(".noError, .merror, .mtext[style*=red]").count() == 0, path.name
