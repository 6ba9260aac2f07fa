"""Photographs and other pixel pictures: upright, in sRGB, and no larger than they need to be."""

import base64
import hashlib
import io
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from cardgen import limits
from cardgen.diagnostics import CardgenError, Fault
from cardgen.units import MM_PER_INCH

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_PHOTOGRAPHS = ("JPEG", "MPO")
_ORIENTATION = 0x0112
_LARGEST_CORNER = 0.25
"""A see-through corner that is longer than this share of the shorter side is a part of the design."""


class TooManyPixels(ValueError):
    """A picture passes the limit on pixels."""


@dataclass(frozen=True, slots=True)
class Raster:
    """A pixel picture, whose pixels stay on disk until they are needed. Its size is as seen, `margin` included."""

    digest: str
    width: int
    height: int
    read: Callable[[], bytes] = field(compare=False, repr=False)
    margin: tuple[int, int] = (0, 0)
    """Pixels at the sides and at the top and bottom that repeat the picture's edge."""
    opaque: bool = field(default=False, compare=False)
    name: str = field(default="a picture", compare=False)

    @staticmethod
    def open(data: bytes, read: Callable[[], bytes], name: str = "a picture") -> "Raster":
        """Check a picture's data, which `read` can give again. Raises ValueError if it is not a whole picture."""
        with _open_image(data) as image:
            width, height = image.size
            if width * height > limits.PICTURE_PIXELS:
                raise TooManyPixels
            image.draft(None, (1, 1))  # A JPEG decodes fastest at its smallest, and a broken one still fails.
            image.load()
            if image.getexif().get(_ORIENTATION) in (5, 6, 7, 8):
                width, height = height, width
            opaque = not image.has_transparency_data or (image.mode == "RGBA" and _is_solid(image))
        return Raster(_digest(data), width, height, read, opaque=opaque, name=name)

    def extended(self, across: int, down: int) -> "Raster":
        """The same picture with its edge repeated outward by this many pixels."""
        width, height = self.width + 2 * across, self.height + 2 * down
        return replace(self, digest=f"{self.digest}+{across}+{down}", width=width, height=height, margin=(across, down))

    def data_uri(self, printed_width: float, dpi: float) -> str:
        """The picture as a link for an SVG, at no more than twice `dpi` when it is `printed_width` mm wide."""
        shrink = min(1.0, printed_width / MM_PER_INCH * 2 * dpi / self.width)
        data = self._read_again()
        with _open_image(data) as image:
            kind = "jpeg" if image.format in _PHOTOGRAPHS else "png"
            ready = image.format in ("PNG", "JPEG") and image.mode in ("RGB", "RGBA", "L")
            ready = ready and "icc_profile" not in image.info and image.getexif().get(_ORIENTATION, 1) == 1
            if not ready or shrink < 1 or any(self.margin):
                encoded = io.BytesIO()
                self._convert(image, shrink).save(encoded, kind, quality=90, compress_level=3, icc_profile=None)
                data = encoded.getvalue()
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def _read_again(self) -> bytes:
        """The data that was checked and measured. Raises CardgenError if its file holds something else by now."""
        with suppress(Fault):
            if self.digest.startswith(_digest(data := self.read())):
                return data
        raise CardgenError(f"{self.name} was changed or removed while it was in use", "run the command again")

    def _convert(self, image: "Image", shrink: float) -> "Image":
        from PIL import ImageOps
        from PIL.Image import Resampling

        image.draft(None, (int(image.width * shrink) + 1, int(image.height * shrink) + 1))
        ImageOps.exif_transpose(image, in_place=True)
        image = _in_srgb(image)
        across, down = self.margin
        inner = (max(1, int((self.width - 2 * across) * shrink)), max(1, int((self.height - 2 * down) * shrink)))
        image = image.resize(inner, Resampling.BICUBIC)
        if any(self.margin) and not self.opaque:
            image = _with_square_corners(image)
        return _with_margin(image, round(across * shrink), round(down * shrink))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@contextmanager
def _open_image(data: bytes) -> Iterator["Image"]:
    from PIL import Image as pillow

    try:
        with warnings.catch_warnings(action="ignore"), pillow.open(io.BytesIO(data), formats=_FORMATS) as image:
            yield image
    except pillow.DecompressionBombError:
        raise TooManyPixels from None
    except (OSError, SyntaxError, EOFError, struct.error) as problem:
        raise ValueError(str(problem)) from None


def _is_solid(image: "Image") -> bool:
    return image.getchannel("A").getextrema() == (255, 255)


def _in_srgb(image: "Image") -> "Image":
    from PIL import ImageCms

    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if profile := image.info.get("icc_profile"):
        if mode == "RGBA" or image.mode == "P":
            image = image.convert(mode)  # A transform knows neither palettes nor a color that stands for transparent.
        # A profile that cannot be read says nothing, and the colors are taken as they are.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode) or image
    return image if image.mode == mode else image.convert(mode)


def _with_square_corners(image: "Image") -> "Image":
    """The picture with its see-through, rounded corners filled: each row's first solid pixel goes on to the edge."""
    reach = int(min(image.size) * _LARGEST_CORNER)
    for _ in range(4 if image.mode == "RGBA" and reach else 0):
        solid = image.crop((0, 0, reach, reach)).getchannel("A").point(lambda alpha: alpha > 250).tobytes()
        gaps = [solid[row * reach : (row + 1) * reach].find(1) for row in range(reach)]
        if min(gaps) == 0:
            for row, gap in enumerate(gaps[: gaps.index(0)]):
                image.paste(image.crop((gap, row, gap + 1, row + 1)).resize((gap, 1)), (0, row))
        image = image.rotate(90, expand=True)
    return image


def _with_margin(image: "Image", across: int, down: int) -> "Image":
    if not across and not down:
        return image
    width, height = image.size
    whole = image.crop((-across, -down, width + across, height + down))
    if across:
        for edge, x in ((across, 0), (across + width - 1, across + width)):
            whole.paste(whole.crop((edge, 0, edge + 1, whole.height)).resize((across, whole.height)), (x, 0))
    if down:
        for edge, y in ((down, 0), (down + height - 1, down + height)):
            whole.paste(whole.crop((0, edge, whole.width, edge + 1)).resize((whole.width, down)), (0, y))
    return whole
