"""Faces as pixels. They are drawn from the PDF, and so agree with it."""

import ctypes
import io
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2

from cardgen.export.document import Document
from cardgen.export.press import Press
from cardgen.render.face import Face
from cardgen.sheets.plane import centered
from cardgen.units import MM_PER_INCH, Rect, Size

if TYPE_CHECKING:
    from PIL.Image import Image

_PAGES_AT_ONCE = 100
_STRIP_PIXELS = 8_000_000


class Shot(NamedTuple):
    """A face, turned clockwise by `turn`, in the middle of `frame` mm, which fills `width` x `height` pixels."""

    face: Face
    frame: Size
    width: int
    height: int
    turn: int = 0

    @staticmethod
    def of(face: Face, dpi: float, bleed: float = 0, turn: int = 0) -> "Shot":
        frame = (face.size.turned() if turn % 180 else face.size).grown(bleed)
        width, height = (max(1, round(side / MM_PER_INCH * dpi)) for side in frame)
        return Shot(face, frame, width, height, turn)


def exposures(shots: Sequence[Shot], press: Press) -> Iterator[Iterator[bytearray]]:
    """Each shot as strips of whole rows of RGB bytes, from the top. Take all of one's strips before the next shot."""
    press.prepare(shot.face for shot in shots)
    for start in range(0, len(shots), _PAGES_AT_ONCE):
        batch = shots[start : start + _PAGES_AT_ONCE]
        with pypdfium2.PdfDocument(_pdf(batch, press)) as pdf:
            for index, shot in enumerate(batch):
                with closing(pdf[index]) as page:
                    yield _strips(page, shot.width, shot.height)


def images(shots: Sequence[Shot], press: Press) -> Iterator["Image"]:
    from PIL.Image import frombytes

    for shot, strips in zip(shots, exposures(shots, press), strict=True):
        yield frombytes("RGB", (shot.width, shot.height), b"".join(strips))


def pictures(
    faces: Sequence[Face], dpi: float = 300, bleed: float = 0, press: Press | None = None
) -> Iterator["Image"]:
    """An RGB picture of each face, with `bleed` mm around it."""
    return images([Shot.of(face, dpi, bleed) for face in faces], press or Press(dpi))


def picture(face: Face, dpi: float = 300, bleed: float = 0, press: Press | None = None) -> "Image":
    (image,) = pictures([face], dpi, bleed, press)
    return image


def _pdf(shots: Sequence[Shot], press: Press) -> bytes:
    file = io.BytesIO()
    with Document(file, press) as document:
        for face, frame, _, _, turn in shots:
            page = Rect(0, 0, *frame)
            document.page(frame)
            document.place(face, centered(face.size.turned() if turn % 180 else face.size, page), turn, page.grown(1))
    return file.getvalue()


def _strips(page: pypdfium2.PdfPage, width: int, height: int) -> Iterator[bytearray]:
    """pypdfium2's own `render` rounds the size up, and would add a row of white."""
    raw, most = pypdfium2.raw, max(1, _STRIP_PIXELS // width)
    for top in range(0, height, most):
        rows = min(most, height - top)
        strip = bytearray(b"\xff") * (3 * width * rows)
        buffer = (ctypes.c_ubyte * len(strip)).from_buffer(strip)
        with closing(pypdfium2.PdfBitmap.new_native(width, rows, raw.FPDFBitmap_BGR, buffer=buffer)) as bitmap:
            raw.FPDF_RenderPageBitmap(bitmap, page, 0, -top, width, height, 0, raw.FPDF_REVERSE_BYTE_ORDER)
        yield strip
