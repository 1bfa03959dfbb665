"""The web book, read in a browser.

The tests build a draft, in which only one chapter is run, and try a few of its pages on a phone.
To test every page of a book that is already built, name its folder in ROSIM_BUILT_BOOK.
"""

import functools
import importlib.util
import inspect
import io
import os
import re
import subprocess
import sys
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import firefox
import lab_driver
import nbformat
import numpy as np
import pytest
from pixels import is_light_on_dark, luminance
from playwright.sync_api import expect

import rosim
from rosim.cli.ipynb import find_notebooks

ROOT = Path(__file__).parents[2]
BUILT = os.environ.get("ROSIM_BUILT_BOOK")
BOOK = ROOT / (BUILT or "_build/tested-book")
CHAPTER = "notebooks/01_births.html"
RUN = "notebooks/05_earnings_bootstrap.html"
WIDEST_MATHS = (CHAPTER, "notebooks/13_dense_augmentation.html")
PHONE = {"width": 375, "height": 667}

# The symbols that cannot be seen, even by scrolling the boxes that a finger can scroll.
HIDDEN_SYMBOLS = """() => [...document.querySelectorAll("article .MathJax :is(.mi, .mn, .mo)")]
  .filter(symbol => symbol.textContent.trim() && !symbol.closest("details"))
  .filter(symbol => {
    let { left, right } = symbol.getBoundingClientRect();
    for (let box = symbol.parentElement; box; box = box.parentElement) {
      const overflow = getComputedStyle(box).overflowX, edge = box.getBoundingClientRect();
      if (overflow === "visible") continue;
      const reach = ["auto", "scroll"].includes(overflow) ? box.scrollWidth : edge.width;
      if (left < edge.left - 1 || right > edge.left + reach + 1) return true;
      ({ left, right } = edge);
    }
    return left < 0 || right > innerWidth;
  }).map(symbol => symbol.textContent)"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()


@pytest.fixture(scope="module")
def site(need):
    need(importlib.util.find_spec("myst_nb"), "no book tools. Use: uv run --group book pytest")
    need(lab_driver.find_chromium() or firefox.find_firefox(), "no browser on the PATH")
    if not BUILT:
        build = [sys.executable, "-m", "sphinx", "-qW", "-Dbook_run=05", "-c", "docs", ".", BOOK]
        subprocess.run(build, cwd=ROOT, check=True)
    handler = functools.partial(QuietHandler, directory=BOOK)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def tab(browser, site):
    """One tab serves every test, so that the theme's scripts are fetched and compiled once."""
    tab = browser.new_page(base_url=site, permissions=["clipboard-read", "clipboard-write"])
    tab.set_default_timeout(lab_driver.PATIENCE * 1000)
    return tab


@pytest.fixture
def page(tab, site):
    """A page that fails its test if it asks for anything that the book does not hold."""
    tab.set_viewport_size(lab_driver.SCREEN)
    tab.emulate_media(color_scheme="light", reduced_motion="reduce")
    asked = set()

    def note(request):
        asked.add(request.url.partition("?")[0])

    tab.on("request", note)
    yield tab
    tab.remove_listener("request", note)
    held = (url for url in asked if url.startswith(site) and (BOOK / url[len(site) :]).exists())
    assert asked - {*held, site + "favicon.ico", "about:blank"} == set()


def wait_for_maths(page):
    page.wait_for_function(
        "!document.querySelector('.MathJax_Processing, .MathJax_Processed') &&"
        "[...document.querySelectorAll('.math.notranslate')]"
        ".every(formula => formula.querySelector('.MathJax .math'))"
    )


def with_equations(pattern):
    return [path for path in BOOK.glob(pattern) if b'<div class="math' in path.read_bytes()]


def test_the_front_page_leads_to_every_notebook(page, site):
    page.goto("")
    page.wait_for_url("**/docs/index.html")
    links = page.locator(".bd-sidebar-primary a").evaluate_all("links => links.map(a => a.href)")
    for path in find_notebooks([ROOT / "notebooks"]):
        assert site + path.relative_to(ROOT).with_suffix(".html").as_posix() in links


@pytest.mark.parametrize("path", ["docs/index.html", RUN])
def test_every_slider_moves_and_fetches_pictures_only_as_needed(page, path):
    page.goto(path)
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    fetched = [url for url in loaded if "/slides/" in url]
    players = page.locator(".rosim-player").all()
    assert 0 < len(fetched) <= len(players)
    for player in players:
        picture = player.locator("img")
        before = luminance(picture)
        player.locator("input").first.press("End")
        picture.evaluate("image => image.decode()")
        assert not np.array_equal(luminance(picture), before)


def test_the_front_page_opens_on_something_to_try(page):
    page.goto("docs/index.html")
    play = page.get_by_role("button", name="Play")
    assert play.bounding_box()["y"] < lab_driver.SCREEN["height"]


def test_a_chapter_leads_to_its_deck(page):
    page.goto(RUN)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download slides").click()
    assert download.value.suggested_filename == "05_earnings_bootstrap.html"
    page.locator("article").get_by_role("link", name="Slides", exact=True).click()
    assert "bootstrap" in page.locator(".reveal .present h2").inner_text().lower()


def test_a_search_hit_quotes_the_passage_and_leads_to_it(page):
    page.goto("search.html?q=christenings")
    hit = page.locator("#search-results li:has(a[href*='notebooks/01_births'])")
    assert "Arbuthnot wrote up the christenings" in hit.locator("p").inner_text()
    hit.locator("a").click()
    page.wait_for_url("**/01_births.html#*")
    wait_for_maths(page)
    expect(page.locator("p", has_text="Arbuthnot wrote up")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "held", "first"),
    [
        ("se", r"\bse\b|_se\b|\bse_", "Glossary › standard error (se)"),
        ("jackknife", "jackknife", ""),
        ("np.quantile", r"np\.quantile\b", ""),
        ("p value", "p[-_ ]value", "Glossary › p-value"),
        ("P-values", "p[-_ ]value", "Glossary › p-value"),
        ("interval median", r"(?=.*interval)(?=.*median)", ""),
        ("autocorr", "autocorr", "Glossary › autocorrelation"),
    ],
)
def test_every_search_hit_holds_what_was_sought(page, query, held, first):
    page.goto(f"search.html?q={query}")
    hits = page.locator("#search-results li").all_inner_texts()
    assert len(hits) > 1
    assert hits[0].startswith(first)
    assert [hit for hit in hits if not re.search(held, hit, re.IGNORECASE | re.DOTALL)] == []


def test_every_passage_that_a_search_can_find_has_its_anchor(page):
    page.goto("search.html")
    for url, anchors in page.evaluate("PAGES.map(p => [p.url, p.passages.map(x => x[1])])"):
        held = re.findall(r' id="([^"]+)"', (BOOK / url).read_text(encoding="utf-8"))
        assert set(anchors) <= set(held), url


def test_the_glossary_leads_to_the_passage_that_introduces_a_term(page):
    page.goto("docs/glossary.html")
    page.locator("dt:has-text('Monte Carlo error') + dd a").first.click()
    page.wait_for_url(f"**/{CHAPTER}#*")
    wait_for_maths(page)
    expect(page.locator("p", has_text="named after the casino")).to_be_in_viewport()


def test_drawing_code_and_hints_are_folded_and_the_lesson_can_be_copied(page):
    page.goto(CHAPTER)
    shown = page.locator("article").inner_text()
    assert "rng.binomial" in shown
    assert "plt.title" not in shown
    page.get_by_text("Show the drawing code").first.click()
    assert "rosim.show()" in page.locator("article").inner_text()
    hint = page.locator("article details", has_text="Hint").first
    assert not hint.locator("p").first.is_visible()
    hint.locator("summary").click()
    assert hint.locator("p").first.is_visible()
    page.locator(".copybtn").first.click()
    assert "\nrosim.setup()\n" in page.evaluate("navigator.clipboard.readText()")


def test_an_exercise_leads_to_its_solution_and_back(page):
    page.goto(CHAPTER)
    assert "three dots" not in page.content()
    for link in ("Solution to exercise 1.2", "Back to exercise 1.2"):
        page.get_by_role("link", name=link).click()
        page.wait_for_load_state()
        expect(page.get_by_role("heading", name="Exercise 1.2")).to_be_in_viewport()
        assert ("solutions/" in page.url) == link.startswith("Solution")


def test_solutions_download_under_their_own_name_and_lead_to_the_next_chapter(page):
    page.goto("notebooks/solutions/01_births.html")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download notebook").click()
    assert saved.value.suggested_filename == "01_births_solutions.ipynb"
    assert nbformat.read(saved.value.path(), 4).cells[0].source.startswith("# Solutions")
    assert page.locator("a.right-next").get_attribute("href") == "../02_twins.html"


def test_maths_is_typeset_and_sits_on_the_line(page):
    page.goto(CHAPTER)
    wait_for_maths(page)
    formula = page.locator("div.math").first
    assert "\\" not in formula.inner_text()
    assert luminance(formula).min() < 0.2
    # An empty inline block stands on the baseline of whatever holds it.
    lift = page.locator("span.math.notranslate").first.evaluate("""formula => {
        const marks = [0, 1].map(() => document.createElement("span"));
        marks.forEach(mark => mark.style.display = "inline-block");
        formula.before(marks[0]);
        formula.querySelector(".mi").append(marks[1]);
        return marks[0].getBoundingClientRect().bottom - marks[1].getBoundingClientRect().bottom;
    }""")
    assert abs(lift) < 1.5


def download(page, name):
    link = page.locator("article").get_by_role("link", name=name).evaluate("a => a.href")
    return page.request.get(link).body()


def test_a_downloaded_chapter_installs_the_wheel_that_the_book_carries(page):
    page.goto(CHAPTER)
    notebook = nbformat.reads(download(page, "Download notebook").decode(), 4)
    install, *code = (cell for cell in notebook.cells if cell.cell_type == "code")
    original = nbformat.read((ROOT / CHAPTER).with_suffix(".ipynb"), 4)
    assert code == [cell for cell in original.cells if cell.cell_type == "code"]
    assert '"pip", "install"' in install.source
    required = (BOOK / "downloads" / "requirements.txt").read_text(encoding="utf-8")
    wheel = zipfile.ZipFile(BOOK / "downloads" / required.strip().rpartition("/")[2])
    assert {"rosim/data/arbuthnot.csv", "rosim/course/notebook/sliders.py"} < {*wheel.namelist()}


def test_the_front_page_offers_the_course_with_the_readmes_commands(page):
    page.goto("docs/index.html")
    archive = zipfile.ZipFile(io.BytesIO(download(page, "download the whole course")))
    readme = archive.read("simulation-course/README.md").decode()
    commands = page.locator("article pre").all_inner_texts()
    assert len(commands) == 2
    assert all(command.strip() in readme for command in commands)
    assert "simulation-course/uv.lock" in archive.namelist()


def test_every_figure_and_slider_is_a_picture_with_alt_text(page):
    page.goto(CHAPTER)
    saved = (ROOT / CHAPTER).with_suffix(".ipynb").read_text(encoding="utf-8")
    alts = page.locator(".cell_output img").evaluate_all("images => images.map(i => i.alt)")
    assert len(alts) == saved.count("<img ")
    assert min(map(len, alts)) > 20


def test_tables_and_figures_suit_the_dark_theme(page):
    page.emulate_media(color_scheme="dark")
    page.goto(CHAPTER)
    assert is_light_on_dark(page.locator(".cell_output table").first)
    figure = page.locator(".cell_output img").last
    figure.scroll_into_view_if_needed()
    figure.evaluate("image => image.decode()")
    pixels = luminance(figure)
    assert (pixels.max() + 0.05) / (np.median(pixels) + 0.05) >= 4.5


def test_the_reference_has_every_public_name(page):
    page.goto("docs/api.html")
    anchors = page.locator("article [id]").evaluate_all("parts => parts.map(part => part.id)")
    for name in rosim.__all__:
        prefix = "module-" if inspect.ismodule(getattr(rosim, name)) else ""
        assert f"{prefix}rosim.{name}" in anchors


def test_the_references_examples_run_as_copied(page):
    page.goto("docs/api.html")
    examples = page.locator(".doctest .copybtn").evaluate_all("""async buttons => {
        const copied = [];
        for (const button of buttons) {
            button.click();
            copied.push(await navigator.clipboard.readText());
        }
        return copied;
    }""")
    assert len(set(examples)) > 10
    for example in examples:
        exec(example, {})


def test_every_page_fits_a_phone_and_each_equation_can_be_reached(page):
    page.set_viewport_size(PHONE)
    solutions = with_equations("notebooks/*/*.html")
    every = [*BOOK.glob("notebooks/*.html"), *BOOK.glob("docs/*.html"), *solutions]
    for path in every if BUILT else [BOOK / name for name in (*WIDEST_MATHS, "docs/api.html")]:
        page.goto(path.relative_to(BOOK).as_posix())
        wait_for_maths(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path.name
        assert page.locator(".noError, .merror, .mtext[style*=red]").count() == 0, path.name
        assert page.evaluate(HIDDEN_SYMBOLS) == [], path.name


def test_on_a_phone_a_figure_enlarges(page):
    page.set_viewport_size(PHONE)
    page.goto(CHAPTER)
    page.get_by_role("button", name="Enlarge").first.click()
    assert page.locator("dialog[open] img").bounding_box()["width"] >= 2 * PHONE["width"]
    page.get_by_role("button", name="Close", exact=True).click()
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_on_a_phone_messages_wrap_and_tables_keep_their_type(page):
    page.set_viewport_size(PHONE)
    page.goto("notebooks/15_your_own_data.html")
    spill = "all => Math.max(...all.map(each => each.scrollWidth - each.clientWidth))"
    assert page.locator(".cell_output pre").evaluate_all(spill) == 0
    size = "all => Math.min(...all.map(each => parseFloat(getComputedStyle(each).fontSize)))"
    assert 14 <= page.locator("article td").evaluate_all(size) < 20
    sentence = page.locator("table.table td p").first
    assert sentence.bounding_box()["width"] > 100


def test_on_a_phone_a_table_says_that_it_scrolls_and_the_copy_button_covers_no_code(page):
    page.goto("notebooks/15_your_own_data.html")
    hints = page.locator("p.scrolls:visible")
    expect(hints).to_have_count(0)
    page.set_viewport_size(PHONE)
    expect(hints).not_to_have_count(0)
    gaps = page.locator(".copybtn:visible").evaluate_all("""buttons => buttons.map(button => {
        const code = document.createRange();
        code.selectNodeContents(button.parentElement.querySelector("pre"));
        return code.getBoundingClientRect().top - button.getBoundingClientRect().bottom;
    })""")
    assert min(gaps) >= 0


def test_on_a_phone_the_contents_close_after_a_choice(page):
    page.set_viewport_size(PHONE)
    page.goto(CHAPTER)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Real births").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.get_by_role("heading", name="Real births")).to_be_in_viewport()


def test_sliders_search_and_equations_work_in_firefox(need, site):
    need(firefox.find_firefox(), "no Firefox on the PATH")
    with firefox.firefox_page() as page:
        page.set_viewport_size(PHONE)
        page.goto(site + "docs/index.html")
        picture = "document.querySelector('.rosim-player img')"
        first = page.evaluate(f"{picture}.currentSrc")
        page.evaluate("document.querySelector('.rosim-player input').focus()")
        page.keyboard.press("ArrowRight")
        page.wait_for_function(f"{picture}.naturalWidth && {picture}.currentSrc != '{first}'")

        page.goto(site + "search.html?q=christenings")
        page.wait_for_function("!!document.querySelector('a[href*=\"01_births.html#passage\"]')")

        for path in WIDEST_MATHS:
            page.goto(site + path)
            wait_for_maths(page)
            assert page.evaluate(HIDDEN_SYMBOLS) == [], path
