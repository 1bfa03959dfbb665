"""Make the chapters' decks, and report each slide that would not read well in a lecture room.

    uv run python scripts/check_slides.py [--no-pictures] [CHAPTER ...]

A chapter is a notebook's path or the start of its name, such as 05; the default is all. Decks and
contact sheets go to _build/slides. The exit status is 1 if any slide has a fault.
"""

import argparse
import hashlib
import io
import json
from pathlib import Path

import lab_driver
import nbformat
from PIL import Image

from rosim.cli.decks import deck

ROOT = Path(__file__).parents[1]
SCREENS = {"16x9": {"width": 1280, "height": 720}, "4x3": {"width": 960, "height": 720}}
SMALLEST_TYPE, MOST_WORDS, MOST_SLIDES = 24, 50, 30
MEASURE = (Path(__file__).parent / "measure_slide.js").read_text(encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("chapters", nargs="*", default=[""], metavar="CHAPTER")
    parser.add_argument("--no-pictures", action="store_true", help="only measure")
    parser.add_argument(
        "--reuse", action="store_true", help="run a notebook only if its code changed"
    )
    parser.add_argument("--built", action="store_true", help="check the decks that are in --out")
    parser.add_argument("--out", type=Path, default=Path("_build/slides"))
    args = parser.parse_args()
    paths = [path for name in args.chapters for path in find(name) or parser.error(f"no {name}")]
    for path in [] if args.built else paths:
        deck.write_deck(reuse(path, args.out) if args.reuse else deck.run(path), path, args.out)
    with lab_driver.chromium() as browser:
        files = [args.out / f"{path.stem}.html" for path in paths]
        faults = [report(browser, file, pictures=not args.no_pictures) for file in files]
    return int(any(faults))


def find(name):
    chapters = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))[1:]
    return (
        [Path(name)] if Path(name).is_file() else [p for p in chapters if p.name.startswith(name)]
    )


def reuse(path, out):
    """Today's text and marks, with the outputs of the last run of the same code."""
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    key = hashlib.sha256(repr([cell.source for cell in code]).encode()).hexdigest()[:16]
    saved = out / "runs" / f"{path.stem}-{key}.json"
    if not saved.exists():
        ran = [cell.outputs for cell in deck.run(path).cells if cell.cell_type == "code"]
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(ran), encoding="utf-8")
    for cell, outputs in zip(code, json.loads(saved.read_text(encoding="utf-8")), strict=True):
        cell.outputs = nbformat.from_dict(outputs)
    return notebook


def report(browser, file, pictures):
    """Print the deck's faults, and return their number."""
    found, page = [], open_deck(browser, file, SCREENS["16x9"])
    for shape, screen in SCREENS.items():
        slides, shots = [], []
        page.set_viewport_size(screen)
        page.wait_for_function(f"Reveal.getConfig().width === {screen['width']}")
        for index in range(page.evaluate("Reveal.getTotalSlides()")):
            slides.append(measure(page, index))
            found += [f"{shape}, {fault}" for fault in faults_of_size(slides[-1])]
            if pictures:
                shots.append(page.screenshot(type="jpeg"))
        for sheet in contact_sheets(shots, file.with_name(f"{file.stem}-{shape}")):
            print(sheet)
    page.close()
    found += faults_of_words(slides)
    for fault in found:
        print(f"{file.stem}: {fault}")
    most = max(slide["words"] for slide in slides)
    print(
        f"{file.stem}: {len(slides)} slides, at most {most} words, {len(found)} faults", flush=True
    )
    return len(found)


def open_deck(browser, file, screen):
    page = browser.new_page(viewport=screen)
    page.goto(file.resolve().as_uri())
    page.wait_for_function("Reveal.isReady()")
    return page


def measure(page, index):
    return page.evaluate(MEASURE, index)


def named(slide):
    return f"slide {slide['number']} ({slide['headline'][:40]!r})"


def faults_of_size(slide):
    if slide["ownShape"]:
        yield f"{named(slide)} has a figure that cannot take the slide's shape"
    elif slide["shrunk"] < 1 and slide["smallest"] < SMALLEST_TYPE:
        yield f"{named(slide)} fits only at {slide['shrunk']:.0%} of its size"
    elif slide["outside"] > 1:
        yield f"{named(slide)} runs {slide['outside']:.0f} px off the screen"
    elif slide["smallest"] < SMALLEST_TYPE:
        yield f"{named(slide)} has type of {slide['smallest']:.0f} px"


def faults_of_words(slides):
    for slide in slides:
        if not slide["headline"]:
            yield f"{named(slide)} has no headline"
        elif slide["borrowed"]:
            yield f"{named(slide)} has only a section's heading: give it a mark, or skip it"
        if slide["words"] > MOST_WORDS:
            yield f"{named(slide)} has {slide['words']} words"
    if len(slides) > MOST_SLIDES:
        yield f"{len(slides)} slides are too many for a class"


def contact_sheets(shots, stem):
    """Twelve slides to a sheet, three across, at half size."""
    for old in stem.parent.glob(f"{stem.name}-*.png"):
        old.unlink()
    small = [Image.open(io.BytesIO(shot)).reduce(2) for shot in shots]
    for start in range(0, len(small), 12):
        group, (width, height) = small[start : start + 12], (side + 6 for side in small[0].size)
        sheet = Image.new("RGB", (3 * width, (len(group) + 2) // 3 * height), "grey")
        for i, shot in enumerate(group):
            sheet.paste(shot, (i % 3 * width, i // 3 * height))
        sheet.save(file := f"{stem}-{start // 12 + 1}.png", compress_level=1)
        yield file


if __name__ == "__main__":
    raise SystemExit(main())
