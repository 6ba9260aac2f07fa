"""Photographs and other pixel pictures: upright, in sRGB, and no larger than they need to be."""

import base64
import hashlib
import io
import math
import struct
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import TYPE_CHECKING, Literal

from cardgen import limits
from cardgen.diagnostics import CardgenError, Fault
from cardgen.units import MM_PER_INCH

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFile import ImageFile

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "TIFF", "BMP")
_PHOTOGRAPHS = ("JPEG", "MPO")
_ORIENTATION = 0x0112
_JPEG_END = b"\xff\xd9"
_SCAN_BYTES = 4096
"""A progressive JPEG is read in such pieces, so that the time limit can stop one with thousands of passes."""
_PNG_BITS = 24
"""The place in a PNG file of the byte that gives its bits for each channel."""
_HUGE_PIXELS = 25_000_000
_ONE_HUGE_PICTURE = Lock()
"""Larger pictures are unpacked one at a time, to spare memory."""
_QUIET = Lock()
"""Threads that silence Pillow at the same time would restore one another's filters."""
_JPEG_SAVING = 2
"""A picture that has lost detail anyway is stored as a JPEG if that is so many times smaller, as painted art is."""
_LARGEST_CORNER = 0.25
"""A transparent corner that is longer than this share of the shorter side is a part of the design."""
_PROFILE_HEADER = 128
"""Bytes that programs change as they embed a profile."""

Plates = Literal["colors", "black-on", "black-off"]
"""Three of a CMYK picture's inks as red, green and blue; or its black as red, with green and blue full or empty."""


class PictureTooLarge(ValueError):
    """A picture passes a limit, which its text names."""


@dataclass(frozen=True, slots=True)
class Raster:
    """A pixel picture, whose pixels stay on disk until they are needed. Its size is as seen, `margin` included."""

    digest: str
    width: int
    height: int
    read: Callable[[], bytes] = field(compare=False, repr=False)
    margin: tuple[int, int] = (0, 0)
    """Pixels at the sides and at the top and bottom that repeat the picture's edge."""
    pixelated: bool = False
    """Whether its pixels stay hard squares when it is enlarged."""
    opaque: bool = field(default=False, compare=False)
    photograph: bool = field(default=False, compare=False)
    turned: bool = field(default=False, compare=False)
    """Whether its file holds it turned or mirrored."""
    name: str = field(default="a picture", compare=False)
    cmyk: str | None = field(default=None, compare=False)
    """If its file is CMYK, the `profile_digest` of its profile, which is blank if it has none."""
    plates: Plates | None = None
    """What it shows in place of its colors."""

    @staticmethod
    def open(data: bytes, read: Callable[[], bytes], name: str = "a picture") -> "Raster":
        """Check a picture's data, which `read` can give again. Raises ValueError if it is not a whole picture."""
        with open_image(data) as image:
            (width, height), photograph = image.size, image.format in _PHOTOGRAPHS
            if photograph and not image.info.get("progressive"):
                _check_photograph(data, image.fp.tell() if image.fp else 0)
            else:
                image.draft(None, (1, 1))  # A JPEG decodes fastest at its smallest, and a broken one still fails.
                image.load()
            with _QUIET, warnings.catch_warnings(action="ignore"):
                orientation = image.getexif().get(_ORIENTATION, 1)
            if orientation in (5, 6, 7, 8):
                width, height = height, width
            opaque = not image.has_transparency_data or (image.mode == "RGBA" and _is_solid(image))
            # A card that was printed with its gamma ignored counts as changed.
            digest = _digest(data) + ("+gamma" if _gamma(image) else "")
            cmyk = profile_digest(image.info.get("icc_profile")) if image.mode == "CMYK" else None
        raster = Raster(digest, width, height, read, opaque=opaque, photograph=photograph, name=name, cmyk=cmyk)
        return replace(raster, turned=orientation != 1)

    def showing(self, plates: Plates) -> "Raster":
        """A CMYK picture that carries these inks, unchanged, through whatever draws RGB."""
        return replace(self, digest=f"{self.digest}+{plates}", plates=plates, photograph=False)

    def extended(self, across: int, down: int) -> "Raster":
        """The same picture with its edge repeated outward by this many pixels."""
        width, height = self.width + 2 * across, self.height + 2 * down
        return replace(self, digest=f"{self.digest}+{across}+{down}", width=width, height=height, margin=(across, down))

    def pixels_for(self, printed_width: float, dpi: float) -> int:
        """Its width at no more than twice `dpi`, when it is `printed_width` mm wide.

        It is halved until it is, which a JPEG's decoder does at no cost.
        """
        most = max(1, int(printed_width / MM_PER_INCH * 2 * dpi))
        halvings = max(0, math.ceil(math.log2(self.width / most)))
        return -(-self.width >> halvings)

    def data_uri(self, printed_width: float, dpi: float) -> str:
        """The picture as a link for an SVG, at no more than twice `dpi` when it is `printed_width` mm wide."""
        pixels = self.pixels_for(printed_width, dpi)
        with self._opened() as (data, image):
            if not self._is_ready(image, pixels, ("RGB", "RGBA", "L")):
                data = self._encoded(self._convert(image, pixels))
        return f"data:image/{'jpeg' if self.photograph else 'png'};base64,{base64.b64encode(data).decode()}"

    def for_pdf(self, pixels: int) -> tuple[bytes, bytes]:
        """Its colors and its opacity, this wide, as files that a PDF can hold. An opaque one has no opacity."""
        with self._opened() as (data, image):
            plain = self.photograph or (data[_PNG_BITS] <= 8 and not image.info.get("interlace"))
            ready = plain and self._is_ready(image, pixels, ("RGB", "L", "P", "1"))
            if ready and self.opaque:
                return data, b""
            whole = self._convert(image, pixels)
            mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
            solid = whole if whole.mode == mode or ready else whole.convert(mode)
            colors = data if ready else self._encoded(solid)
            if not self.photograph and not self.plates and (pixels < self.width or image.format == "AVIF"):
                solid.save(file := io.BytesIO(), "jpeg", quality=92, subsampling=0, icc_profile=None)
                colors = file.getvalue() if file.tell() * _JPEG_SAVING < len(colors) else colors
            return colors, b"" if whole.mode == "RGB" or _is_solid(whole) else self._encoded(whole.getchannel("A"))

    def has_data(self, data: bytes) -> bool:
        """Whether this is its own file."""
        return self.digest.startswith(_digest(data))

    @contextmanager
    def _opened(self) -> Iterator[tuple[bytes, "Image"]]:
        """The data that was checked and measured, and its picture. Raises CardgenError if its file has changed."""
        data = b""
        with suppress(Fault):
            data = self.read()
        if not self.has_data(data):
            raise CardgenError(f"{self.name} was changed or removed while it was in use", "run the command again")
        try:
            with (
                _ONE_HUGE_PICTURE if self.width * self.height > _HUGE_PIXELS else nullcontext(),
                open_image(data) as image,
            ):
                yield data, image
        except ValueError as problem:
            raise CardgenError(f"{self.name} cannot be unpacked: {problem}", "save it again as PNG or JPEG") from None

    def _is_ready(self, image: "Image", pixels: int, modes: tuple[str, ...]) -> bool:
        """Whether its file will do as it is."""
        plain = image.format in ("PNG", "JPEG") and image.mode in modes and "icc_profile" not in image.info
        return plain and pixels == self.width and not any(self.margin) and not self.turned and not _gamma(image)

    def _encoded(self, image: "Image") -> bytes:
        image.save(file := io.BytesIO(), "jpeg" if self.photograph else "png", quality=90, icc_profile=None)
        return file.getvalue()

    def _convert(self, image: "Image", pixels: int) -> "Image":
        from PIL import ImageOps
        from PIL.Image import Resampling

        shrink, (across, down) = pixels / self.width, self.margin
        inner = (max(1, round((self.width - 2 * across) * shrink)), max(1, round((self.height - 2 * down) * shrink)))
        # A picture of an odd size is not halved exactly.
        image.draft(None, (max(1, int(image.width * shrink) - 2), max(1, int(image.height * shrink) - 2)))
        image.load()
        with _QUIET, warnings.catch_warnings(action="ignore"):
            ImageOps.exif_transpose(image, in_place=True)
        image = _plates(image, self.plates) if self.plates else _in_srgb(image)
        if not self.photograph or abs(image.width - inner[0]) > 1:
            image = image.resize(inner, Resampling.BICUBIC)
        if any(self.margin) and not self.opaque:
            image = _with_square_corners(image)
        return _with_margin(image, round(across * shrink), round(down * shrink))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def profile_digest(profile: bytes | None) -> str:
    return _digest(profile[_PROFILE_HEADER:]) if profile else ""


class _TimedData(io.BytesIO):
    """A picture's file, which cannot be read any more once its thread has worked on it for too long."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._deadline = time.thread_time() + limits.UNPACKING_SECONDS

    def read(self, size: int | None = -1) -> bytes:
        if time.thread_time() > self._deadline:
            raise PictureTooLarge(f"it takes longer to unpack than the limit of {limits.UNPACKING_SECONDS} seconds")
        return super().read(size)


@contextmanager
def open_image(data: bytes) -> Iterator["ImageFile"]:
    """Raises ValueError if it is no picture, or passes a limit."""
    from PIL import Image as pillow

    try:
        with _QUIET, warnings.catch_warnings(action="ignore"):
            image = pillow.open(_TimedData(data), formats=_FORMATS)
        with image:
            if image.width * image.height > limits.PICTURE_PIXELS:
                raise pillow.DecompressionBombError
            if image.info.get("progressive"):
                image.decodermaxblock = _SCAN_BYTES
            yield image
    except pillow.DecompressionBombError:
        raise PictureTooLarge(f"it has more than the limit of {limits.PICTURE_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, EOFError, RuntimeError, struct.error) as problem:
        raise ValueError(str(problem)) from None


def _check_photograph(data: bytes, start: int) -> None:
    """Raise ValueError unless a JPEG file, whose pixels begin at `start`, can be unpacked.

    Its decoder refuses only bad tables and a missing end, so of a file with an end, the first pixels tell all.
    """
    if data.rfind(_JPEG_END, start) > start + _SCAN_BYTES:
        data = data[: start + _SCAN_BYTES].rstrip(b"\xff") + _JPEG_END
    with open_image(data) as image:
        image.draft(None, (1, 1))
        image.load()


def _is_solid(image: "Image") -> bool:
    return image.getchannel("A").getextrema() == (255, 255)


def _gamma(image: "Image") -> float | None:
    """A PNG's gamma, if a browser would correct for it: it is not close to sRGB's, and no profile overrides it."""
    gamma: float = 0 if image.info.keys() & {"srgb", "icc_profile"} else image.info.get("gamma", 0)
    return gamma if gamma and abs(gamma * 2.2 - 1) > 0.05 else None


def _srgb_level(light: float) -> int:
    return round(255 * (12.92 * light if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055))


def _plates(image: "Image", plates: Plates) -> "Image":
    from PIL.Image import merge, new

    *colors, black = image.split()
    flat = new("L", image.size, 255 * (plates == "black-on"))
    return merge("RGB", colors if plates == "colors" else (black, flat, flat))


def _in_srgb(image: "Image") -> "Image":
    from PIL import ImageCms

    gamma = _gamma(image)
    if image.mode == "F":
        image = image.point(lambda level: level * 255).convert("L")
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
    image = image if image.mode == mode else image.convert(mode)
    if gamma:
        levels = [_srgb_level((level / 255) ** (1 / gamma)) for level in range(256)]
        image = image.point(levels * 3 + list(range(256) if mode == "RGBA" else ()))
    return image


def _with_square_corners(image: "Image") -> "Image":
    """The picture with its transparent, rounded corners filled: each row's first solid pixel goes on to the edge."""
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
