"""Faces as pixels. They are drawn from the PDF, and so agree with it."""

import ctypes
import io
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2

from cardgen.export.document import Document
from cardgen.export.press import Press
from cardgen.render.face import Face
from cardgen.sheets.plane import centered
from cardgen.units import MM_PER_INCH, Rect, Size

if TYPE_CHECKING:
    from PIL.Image import Image

_SHOTS_AT_ONCE = 100
_STRIP_PIXELS = 8_000_000
_PILE_PIXELS = 8_000_000
"""A page keeps all its photographs unpacked, so this bounds the memory."""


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
    for start in range(0, len(shots), _SHOTS_AT_ONCE):
        piles = list(_piles(shots[start : start + _SHOTS_AT_ONCE]))
        with pypdfium2.PdfDocument(_pdf(piles, press)) as pdf:
            for index, pile in enumerate(piles):
                with closing(pdf[index]) as page:
                    for place, shot in enumerate(pile):
                        _show_only(page, place)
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


def _piles(shots: Sequence[Shot]) -> Iterator[list[Shot]]:
    """Shots to lay over one another on a page. PDFium unpacks a photograph once a page, however many faces show it."""
    for (_, pixels), run in groupby(shots, lambda shot: (shot.frame, shot.width * shot.height)):
        alike, most = list(run), max(1, _PILE_PIXELS // pixels)
        yield from (alike[start : start + most] for start in range(0, len(alike), most))


def _pdf(piles: Sequence[Sequence[Shot]], press: Press) -> bytes:
    file = io.BytesIO()
    with Document(file, press) as document:
        for pile in piles:
            document.page(pile[0].frame)
            page = Rect(0, 0, *pile[0].frame)
            for face, _, _, _, turn in pile:
                trim = centered(face.size.turned() if turn % 180 else face.size, page)
                document.place(face, trim, turn, page.grown(1))
    return file.getvalue()


def _show_only(page: pypdfium2.PdfPage, place: int) -> None:
    """Each face is one of the page's objects."""
    raw = pypdfium2.raw
    for index in range(raw.FPDFPage_CountObjects(page)):
        raw.FPDFPageObj_SetIsActive(raw.FPDFPage_GetObject(page, index), index == place)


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
