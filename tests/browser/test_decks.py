"""A deck that `rosim slides` made, opened from its file in Chromium and in Firefox."""

import re
import subprocess
import sys

import check_slides
import firefox
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pixels import luminance

from rosim.cli.decks.deck import HERE
from rosim.cli.decks.player import as_player
from rosim.course.notebook.sliders import Slider

SLIDER = """def line(slope=2, height=0):
    plt.plot([0, 1], [height, height + slope])
rosim.slider(line, slope=[1, 2, 3], height=[0, 1], alt="A line.")"""
CELLS = [
    new_markdown_cell("# Lines\n\nSay hello."),
    new_code_cell("import matplotlib.pyplot as plt, rosim\nrosim.setup()"),
    new_markdown_cell("<!-- slide: Which is steepest? -->"),
    new_code_cell(SLIDER),
    new_markdown_cell("<!-- slide: A formula -->\n\n$$\\frac{a}{\\sqrt{n}}$$"),
    new_code_cell("plt.figure(figsize=(12, 6))\nplt.plot([1, 2])\nplt.title('Up', size=6);"),
    new_markdown_cell(
        "<!-- slide: Roots -->\n\n| Sign | Meaning |\n|-|-|\n| $\\sqrt{n}$ | a root |"
    ),
    new_markdown_cell("## Too much"),
    new_code_cell("print('many more words\\n' * 30)"),
    new_code_cell("rosim.watch(None, lambda rng: rng.random(2), sum, alt='A pile.', rng=1)"),
    new_markdown_cell("## Wide\n\n$$" + "x + " * 40 + r"y \tag{1}$$"),
]
STEP = "document.querySelector('[data-kind=watch] output').value"
PICTURE = "document.querySelector('.rosim-player img')"


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deck")
    nbformat.write(new_notebook(cells=CELLS), folder / "week #1 é.ipynb")
    subprocess.run([sys.executable, "-m", "rosim", "slides", "."], cwd=folder, check=True)
    return folder / "slides" / "week #1 é.html"


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, need):
    if request.param == "chromium":
        yield request.getfixturevalue("browser").new_page()
    else:
        need(firefox.find_firefox(), "no Firefox on the PATH")
        with firefox.firefox_page() as page:
            yield page


@pytest.fixture
def page(tab, deck):
    tab.goto("about:blank")
    tab.set_viewport_size(check_slides.SCREENS["16x9"])
    tab.goto(deck.as_uri() + "#/1")
    tab.wait_for_function("Reveal.isReady()")
    return tab


def click(page, selector, share=0.5):
    box = page.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
    page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2)


def shown(page):
    """The values in the slider's alt text, and its picture once that has loaded."""
    page.wait_for_function(f"{PICTURE}.complete && {PICTURE}.naturalWidth > 0")
    alt, source = page.evaluate(f"[{PICTURE}.alt, {PICTURE}.src]")
    return re.findall(r"\d", alt), source


def test_each_choice_of_values_has_its_own_picture(page):
    seen = [shown(page)]
    click(page, "input", 0.99)
    seen.append(shown(page))
    for key in "}[[{":
        page.keyboard.press(key)
        seen.append(shown(page))
    assert ["".join(values) for values, _ in seen] == ["20", "30", "31", "21", "11", "10"]
    assert len({source for _, source in seen}) == 6


def test_it_plays_to_the_end_and_then_starts_over(page):
    click(page, ".rosim-player button")
    assert shown(page)[0] == ["3", "0"]
    click(page, ".rosim-player button")
    assert shown(page)[0] == ["1", "0"]
    page.wait_for_function(f"{PICTURE}.alt.includes('slope = 2')")


@pytest.mark.parametrize("control", ["input", ".rosim-player button"])
def test_a_clickers_keys_turn_the_slide_after_a_slider_was_touched(page, control):
    keys = {"PageDown": 2, "ArrowRight": 2, "ArrowDown": 2, "Space": 2, "PageUp": 0, "ArrowLeft": 0}
    for key, slide in keys.items():
        page.evaluate("Reveal.slide(1)")
        click(page, control)
        before = shown(page)
        page.keyboard.press(key)
        assert (page.evaluate("Reveal.getIndices().h"), shown(page)) == (slide, before), key


@pytest.mark.parametrize("shape", check_slides.SCREENS)
def test_slides_fit_in_large_type_and_one_that_cannot_is_noticed(page, shape):
    screen = check_slides.SCREENS[shape]
    page.set_viewport_size(screen)
    page.wait_for_function(f"Reveal.getConfig().width === {screen['width']}")
    *sound, full = [check_slides.measure(page, index) for index in range(6)]
    assert [fault for slide in sound for fault in check_slides.faults_of_size(slide)] == []
    assert list(check_slides.faults_of_words(sound)) == []
    assert full["outside"] <= 0
    assert "fits only at" in next(check_slides.faults_of_size(full))
    heading, words = check_slides.faults_of_words([full])
    assert "only a section's heading" in heading
    assert "92 words" in words


def test_small_type_in_a_figure_is_noticed(page):
    page.evaluate(f"{PICTURE}.style.width = '600px'")
    assert "type of 12 px" in next(check_slides.faults_of_size(check_slides.measure(page, 1)))


def test_a_fraction_is_set_as_one(page):
    check_slides.measure(page, 2)
    parts = "[...document.querySelector('[data-mml-node=mfrac]').children]"
    above, below, _ = page.evaluate(f"{parts}.map(x => x.getBoundingClientRect().top)")
    assert below > above + 15


def test_a_wide_formula_shrinks_to_fit(page):
    slide = check_slides.measure(page, 7)
    assert slide["shrunk"] < 1
    assert slide["outside"] <= 0


def test_a_clicker_steps_through_a_simulation(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.evaluate(f"[Reveal.getIndices().h, {STEP}]")

    page.evaluate("Reveal.slide(5)")
    assert press("PageDown") == [6, "1"]
    assert press("PageDown", "PageDown", "PageUp") == [6, "2"]
    assert press("]", "]", "PageDown") == [6, "5"]
    click(page, "[data-kind=watch] input", 0.99)
    assert press("PageDown") == [7, "1000"]
    assert press("PageUp", "PageUp") == [6, "500"]


def test_play_stops_when_the_slide_is_left(page):
    page.evaluate("Reveal.slide(6)")
    click(page, "[data-kind=watch] button")
    page.wait_for_function(f"{STEP} === '3'")
    button = "document.querySelector('[data-kind=watch] button').textContent"
    assert page.evaluate(button) == "Pause"
    page.evaluate("Reveal.slide(1)")
    assert page.evaluate(button) == "Play"


def test_play_waits_for_each_picture(browser):
    urls = [f"http://localhost/{name}.png" for name in "abc"]
    frames = {(n,): {"alt": "", "wide": url, "narrow": url} for n, url in enumerate(urls)}
    html = as_player(Slider(lambda n: None, {"n": [1, 2, 3]}, "", 0), frames)
    page, asked = browser.new_page(), []
    page.clock.install()
    page.route("**/a.png", lambda route: route.abort())
    page.route("**/{b,c}.png", lambda route: asked.append(route))
    page.set_content(f"{html}<script>{(HERE / 'player.js').read_text('utf-8')}</script>")
    with page.expect_request("**/b.png"):
        page.click("button")
    page.clock.run_for(5000)
    assert page.inner_text("output") == "2"
    asked[0].abort()
    page.wait_for_function("document.querySelector('output').value === '3'")
    page.close()


def test_a_small_table_grows_and_its_words_start_at_the_left(page):
    assert check_slides.measure(page, 4)["smallest"] >= 40
    assert page.evaluate("getComputedStyle(document.querySelector('td')).textAlign") == "left"


def test_it_is_one_file_and_asks_for_no_other(browser, deck):
    page, asked = browser.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(deck.as_uri() + "#/1")
    page.wait_for_function("Reveal.isReady()")
    assert [url for url in asked if not url.startswith("data:")] == [deck.as_uri()]
    assert list(deck.parent.iterdir()) == [deck]
    assert luminance(page.locator(".present .rosim-player img")).std() > 0.03
    page.close()


def test_a_slider_is_named_by_its_argument(browser, deck):
    page = check_slides.open_deck(browser, deck, check_slides.SCREENS["16x9"])
    page.evaluate("Reveal.slide(1)")
    names = re.findall('slider "(.*?)"', page.locator(".present .page").aria_snapshot())
    assert names == ["slope", "height"]
    page.close()


def test_the_speaker_sees_the_notes_and_the_sliders_as_they_are(browser, deck):
    page = check_slides.open_deck(browser, deck, check_slides.SCREENS["16x9"])
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    speaker = popup.value
    speaker.get_by_text("Say hello.").wait_for()
    assert "Say hello." not in page.locator(".present .page").inner_text()
    copy = speaker.frame_locator("#current-slide iframe")
    page.keyboard.press("PageDown")
    page.keyboard.press("]")
    copy.locator(".present img[alt*='slope = 3']").wait_for()
    copy.locator(".present input").last.fill("1")
    page.locator(".present img[alt*='slope = 3, height = 1']").wait_for()
    page.evaluate("Reveal.slide(6)")
    page.keyboard.press("]")
    copy.locator(".present img[alt*='step = 2.']").wait_for()
    speaker.evaluate("document.activeElement.blur()")
    speaker.keyboard.press("PageDown")
    page.locator(".present img[alt*='step = 3.']").wait_for()
    page.close()  # The speaker's view polls for as long as it is open.


def test_the_key_for_printing_gives_a_page_for_each_slide(browser, deck):
    page = check_slides.open_deck(browser, deck, check_slides.SCREENS["4x3"])
    page.add_init_script("window.print = () => { window.printed = true }")
    page.keyboard.press("Control+p")
    page.wait_for_function("window.printed")
    assert page.evaluate(f"{PICTURE}.currentSrc === {PICTURE}.src"), "the 4:3 picture, stretched"
    assert page.evaluate(STEP) == "1000"
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 8
