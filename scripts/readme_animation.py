"""Draw the README's animation, docs/bootstrap.gif, from chapter 5's process figure.

uv run python scripts/readme_animation.py
"""

import base64
import io
import json
from pathlib import Path

from PIL import Image

from rosim._base.files import write_whole
from rosim.cli.decks import deck, player, render

ROOT = Path(__file__).parents[1]

run = deck.run(ROOT / "notebooks" / "05_earnings_bootstrap.ipynb")
watch = next(c for c in run.cells if c.cell_type == "code" and "rosim.watch(" in c.source)
page = render.parsed(watch.outputs[-1].data[player.PICTURES]["html"])
urls = [frame["wide"] for frame in json.loads(page.div["data-frames"])]
frames = [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]
first, *rest = [frame.convert("RGB").quantize(64, Image.Quantize.FASTOCTREE) for frame in frames]
pauses = [1500] * 3 + [700] * (len(frames) - 4) + [3000]
first.save(gif := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=pauses, loop=0)
write_whole(ROOT / "docs" / "bootstrap.gif", gif.getvalue())
