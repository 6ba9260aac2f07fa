"""Turns sRGB colors into a press's four inks, by its ICC profile and within a limit on their sum."""

import io
import math
from collections import Counter
from itertools import compress, product
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageCms, ImageFilter, ImageMath

from cardgen.diagnostics import CardgenError, quoted
from cardgen.render.images.raster import Raster, profile_digest
from cardgen.svg.values import RGB

CMYK = tuple[float, ...]
"""From 0 to 255 each."""

_HINT = "ask the shop for its CMYK output profile, such as FOGRA39 or SWOP"
_LEVELS = range(0, 256, 5)
"""The levels of red, green and blue that the profile is asked about. Colors between them are interpolated."""
_ROUNDING = 2
"""Rounding four inks to whole levels adds at most this to their sum."""
_DARK, _DARK_TINT, _GRAY_TINT = 64, 24, 4
"""Text is black or gray if its red, green and blue lie this near one another: the first if all are below `_DARK`."""
_NEAR_BLACK, _SLIGHT_CHROMA = 25, 10
"""Small text with a lightness under the first loses any tint that is not vivid, and other small text a slight one."""
_PALE = 60
"""A lightness. Paler text lies on a dark ground, and is not made gray."""
_VISIBLE_DIFFERENCE = 6
"""By CIE 1994, in which about 1 can just be seen."""
_VISIBLE_SHARE = 0.01
_LEAST_VIVID = 25
"""A chroma. A black with a slight tint loses it, and nobody calls that dull."""


class DulledColor(NamedTuple):
    """A color, and how it will look in print."""

    wanted: RGB
    printed: RGB


class Inks:
    """The inks of the profile `data`, read from `path`. No color gets more than `limit` percent of them together.

    Raises CardgenError if it is not a sound CMYK output profile.
    """

    def __init__(self, path: Path, data: bytes, limit: float = 400) -> None:
        self.profile, self._digest, self._limit = data, profile_digest(data), limit
        screen = ImageCms.createProfile("sRGB")
        nodes = bytes(level for b, g, r in product(_LEVELS, repeat=3) for level in (r, g, b))
        try:
            press = ImageCms.ImageCmsProfile(io.BytesIO(data))
            if (space := press.profile.xcolor_space.strip()) != "CMYK" or press.profile.device_class != "prtr":
                kind = f"a profile for {quoted(space)}" if space != "CMYK" else "not a profile of a printing press"
                raise CardgenError(f"--profile {path} is {kind}, and PDF/X-1a needs a CMYK press's", _HINT)
            self.name = " ".join((press.profile.profile_description or path.stem).split())
            self.version = int(press.profile.version)
            self._to_screen = _transform(press, screen, "CMYK", "RGB")
            self._to_lab = _transform(screen, ImageCms.createProfile("LAB"), "RGB", "LAB")
            inks = _transform(screen, press, "RGB", "CMYK").apply(_row("RGB", nodes)).tobytes()
        except (OSError, ValueError, ImageCms.PyCMSError):
            inks = b""
        # Its first four bytes state its length. Any sound one prints black with much ink, and white with next to none.
        if int.from_bytes(data[:4]) > len(data) or sum(inks[:4]) < 200 or sum(inks[-4:]) > 20:
            raise CardgenError(f"--profile {path} is damaged, or is not an ICC profile", _HINT)
        most = limit * 2.55 - _ROUNDING
        table = [_within(most, *inks[at : at + 4]) for at in range(0, len(inks) - 4, 4)] + [(0, 0, 0, 0)]
        self.most = min(math.ceil((max(map(sum, table)) + _ROUNDING) / 2.55), limit)
        """The most ink that any color gets, in percent."""
        self._table = ImageFilter.Color3DLUT(len(_LEVELS), [level / 255 for node in table for level in node], 4, "CMYK")
        self._grays = self._seen(_row("CMYK", bytes(level for black in range(256) for level in (0, 0, 0, black))))

    def convert(self, image: Image.Image) -> Image.Image:
        return image.filter(self._table)

    def keeps(self, picture: Raster) -> bool:
        """Whether a picture is in these inks already. A shop takes CMYK that names no profile to be in its own."""
        return picture.cmyk in ("", self._digest)

    def keep(self, page: Image.Image, own: Image.Image, where: Image.Image) -> int:
        """Lay a picture's `own` inks on a converted page, `where` they are within the limit. Returns their most ink."""
        bands: dict[str, Any] = dict(zip("cmykw", (*own.split(), where), strict=True))
        total = ImageMath.lambda_eval(lambda at: (at["c"] + at["m"] + at["y"] + at["k"]) * (at["w"] == 255), **bands)
        most = round(self._limit * 255) // 100
        within = ImageMath.lambda_eval(lambda at: (at["t"] <= most) * (at["w"] == 255) * 255, t=total, w=where)
        page.paste(own, mask=within.convert("L"))
        return math.ceil(min(most, int(total.getextrema()[1])) * 100 / 255)

    def without_tint(self, color: RGB) -> RGB:
        """The gray for small text whose tint would not be missed, or else its own color."""
        ((light, tint),) = self._lab(_row("RGB", bytes(color)))
        if light < _NEAR_BLACK and abs(tint) <= _LEAST_VIVID:
            return 0, 0, 0
        gray = round(sum(color) / 3)
        return (gray, gray, gray) if light < _PALE and abs(tint) <= _SLIGHT_CHROMA else color

    def is_dark_mix(self, color: RGB) -> bool:
        """Whether text of this color is dark, and yet takes more inks than black."""
        return self._lab(_row("RGB", bytes(color)))[0][0] < _NEAR_BLACK and any(self.for_text(color)[:3])

    def for_text(self, color: RGB) -> CMYK:
        """Black and gray text is in black ink alone, since four plates never lie exactly on one another."""
        if max(color) - min(color) > (_DARK_TINT if max(color) < _DARK else _GRAY_TINT):
            return tuple(self.convert(_row("RGB", bytes(color))).tobytes())
        if max(color) < _DARK:
            return 0, 0, 0, 255
        return 0, 0, 0, min(range(256), key=lambda black: abs(sum(self._grays[black]) - sum(color)))

    def dulled(self, colors: Counter[RGB]) -> DulledColor | None:
        """The commonest of these colors that the inks cannot reach, if such colors are a visible share of all."""
        wanted = _row("RGB", bytes(level for color in colors for level in color))
        printed = self._seen(self.convert(wanted))
        before, after = self._lab(wanted), self._lab(_row("RGB", bytes(level for color in printed for level in color)))
        found = list(compress(map(DulledColor, colors, printed), map(_duller, before, after)))
        if sum(colors[dull.wanted] for dull in found) < colors.total() * _VISIBLE_SHARE:
            return None
        return max(found, key=lambda dull: colors[dull.wanted])

    def _seen(self, inks: Image.Image) -> list[RGB]:
        return colors_of(self._to_screen.apply(inks))

    def _lab(self, image: Image.Image) -> list[tuple[float, complex]]:
        """Each pixel's lightness, and its color as a point whose distance from 0 is its chroma."""
        return [(light / 2.55, complex(a - 128, b - 128)) for light, a, b in colors_of(self._to_lab.apply(image))]


def colors_of(image: Image.Image) -> list[RGB]:
    """The pixels of a picture with three bands."""
    return list(zip(*(band.tobytes() for band in image.split()), strict=True))


def _row(mode: str, pixels: bytes) -> Image.Image:
    return Image.frombytes(mode, (len(pixels) // len(mode), 1), pixels)


def _transform(source: Any, target: Any, source_mode: str, target_mode: str) -> ImageCms.ImageCmsTransform:
    """Colors that both can show stay as they are, and black goes to black."""
    intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
    return ImageCms.buildTransform(source, target, source_mode, target_mode, intent, flags)


def _within(most: float, cyan: float, magenta: float, yellow: float, black: float) -> CMYK:
    """Black takes the place of equal parts of the three colors as far as it can, and then they are thinned."""
    if (excess := cyan + magenta + yellow + black - most) <= 0:
        return cyan, magenta, yellow, black
    gray = min(cyan, magenta, yellow, excess / 2, 255 - black)
    share = min(1, (most - black - gray) / (cyan + magenta + yellow - 3 * gray or 1))
    return (cyan - gray) * share, (magenta - gray) * share, (yellow - gray) * share, black + gray


def _duller(wanted: tuple[float, complex], printed: tuple[float, complex]) -> bool:
    chroma, loss = abs(wanted[1]), abs(wanted[1]) - abs(printed[1])
    hue = math.sqrt(max(0, abs(wanted[1] - printed[1]) ** 2 - loss**2))
    difference = math.hypot(wanted[0] - printed[0], loss / (1 + 0.045 * chroma), hue / (1 + 0.015 * chroma))
    return chroma > _LEAST_VIVID and loss > _VISIBLE_DIFFERENCE and difference > _VISIBLE_DIFFERENCE
