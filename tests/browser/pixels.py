"""What a reader would see. A page can pass every check of its structure and still be blank."""

import io

import numpy as np
from PIL import Image


def luminance(target):
    """Relative luminance, as WCAG defines it, of each pixel of a page or an element."""
    rgb = np.asarray(Image.open(io.BytesIO(target.screenshot())).convert("RGB")) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def is_light_on_dark(table):
    """Whether the first two rows, one of each stripe, have WCAG's contrast of 4.5 or more."""
    rows = [luminance(table.locator("tbody tr").nth(i).locator("td").last) for i in (0, 1)]
    return all((row.max() + 0.05) / (np.median(row) + 0.05) >= 4.5 for row in rows)
