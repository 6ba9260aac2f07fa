"""Draws SVG templates with cardgen and with Chromium, and measures how far the pictures differ."""

import base64
import io
from typing import NamedTuple

from PIL import Image, ImageChops

from cardgen.pdf.rasterize import pictures
from tests.support.browser import resize
from tests.support.faces import Drawn

WIDTH, HEIGHT = 360, 540
_DPI = WIDTH / 60 * 25.4
_COLUMNS, _ROWS = 6, 5
_CELL = 6
"""Pixels are averaged over squares of 1 mm, since no two programs smooth an edge alike."""
_LEVELS = 48
"""A little more than one row of a square's pixels can make: PDFium moves the edges of rectangles to whole pixels."""
_MOST_CELLS = 27
"""Two pictures differ if more than this many squares, 0.5% of them, are more than _LEVELS of 255 apart."""


class Comparison(NamedTuple):
    """One template's diagnostic codes, and its pictures. `ours` is None if cardgen refused it."""

    codes: list
    ours: Image.Image | None
    theirs: Image.Image

    @property
    def verdict(self):
        """ "same", "silent" or "warned" for a difference, or "alarm" for a diagnostic with none."""
        if self.ours is None or differing_cells(self.ours, self.theirs) > _MOST_CELLS:
            return "warned" if self.codes else "silent"
        return "alarm" if self.codes else "same"


def differing_cells(one, other):
    red, green, blue = ImageChops.difference(one.reduce(_CELL), other.reduce(_CELL)).split()
    return sum(ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()[_LEVELS + 1 :])


def compare(svgs, browser, folder):
    """A Comparison for each template."""
    drawn = [Drawn(folder, svg) for svg in svgs]
    ours = pictures([deck.face for deck in drawn if deck.designs], _DPI)
    for deck, theirs in zip(drawn, browser_pictures(svgs, browser), strict=True):
        yield Comparison(deck.codes, next(ours) if deck.designs else None, theirs)


def browser_pictures(svgs, browser):
    """Each SVG file as the browser draws it, many to a screenshot."""
    for start in range(0, len(svgs), _COLUMNS * _ROWS):
        page = svgs[start : start + _COLUMNS * _ROWS]
        corners = [(index % _COLUMNS * WIDTH, index // _COLUMNS * HEIGHT) for index in range(len(page))]
        html = "".join(
            f'<img style="position:fixed;left:{x}px;top:{y}px" width="{WIDTH}" height="{HEIGHT}" '
            f'src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'
            for svg, (x, y) in zip(page, corners, strict=True)
        )
        resize(browser, _COLUMNS * WIDTH, corners[-1][1] + HEIGHT)
        script = "document.body.innerHTML = arguments[0]; return Promise.all([...document.images].map(i => i.decode()))"
        browser.get("about:blank")
        browser.execute_script(script, html)
        shot = browser.execute_cdp_cmd("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
        screen = Image.open(io.BytesIO(base64.b64decode(shot))).convert("RGB")
        yield from (screen.crop((x, y, x + WIDTH, y + HEIGHT)) for x, y in corners)
