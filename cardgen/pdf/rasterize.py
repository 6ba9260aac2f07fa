"""Turns faces and PDF pages into pixels. Faces are drawn from a PDF, so that their pictures agree with the print.

Every use of pypdfium2 is in this module, its raw and experimental PDFium calls included.
"""

import ctypes
import io
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2

from cardgen.model.outline import Outline, signed_area
from cardgen.pdf.document import Document
from cardgen.pdf.drawing import BLACK, WHITE, PageDrawer
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import Face
from cardgen.sheets.geometry import Point, centered
from cardgen.units import MM_PER_INCH, Rect, Size

if TYPE_CHECKING:
    from PIL.Image import Image

_POINTS_PER_INCH = 72
_REQUESTS_PER_PDF = 100
_STRIP_PIXELS = 8_000_000
_BATCH_PIXELS = 8_000_000
"""A page keeps all its photographs unpacked, so this bounds the memory."""


class RasterRequest(NamedTuple):
    """A picture to draw, of `width` x `height` pixels.

    It shows `frame` mm, with the face in the middle, turned clockwise by `turn`. With a `cut`, which is only for an
    upright face, it is RGBA, and clear outside that outline.
    """

    face: Face
    frame: Size
    width: int
    height: int
    turn: int = 0
    cut: Outline | None = None

    @staticmethod
    def of(face: Face, dpi: float, bleed: float = 0, turn: int = 0) -> "RasterRequest":
        """The request for a face at `dpi`, with `bleed` mm around it."""
        frame = (face.size.turned() if turn % 180 else face.size).grown(bleed)
        width, height = (max(1, round(side / MM_PER_INCH * dpi)) for side in frame)
        return RasterRequest(face, frame, width, height, turn)


def rasterize(requests: Sequence[RasterRequest], converter: SvgConverter) -> Iterator[Iterator[bytearray]]:
    """Draw each request as strips of whole rows of RGB or RGBA bytes, from the top.

    Take all the strips of one request before going on to the next.
    """
    converter.prepare(request.face for request in requests)
    masks = lru_cache(maxsize=2)(partial(_mask, converter))  # One for a deck's fronts, and one for its backs.
    for start in range(0, len(requests), _REQUESTS_PER_PDF):
        batches = list(_batches(requests[start : start + _REQUESTS_PER_PDF]))
        with pypdfium2.PdfDocument(_pdf(batches, converter)) as pdf:
            for index, batch in enumerate(batches):
                with closing(pdf[index]) as page:
                    for place, request in enumerate(batch):
                        _show_only(page, place)
                        strips = _strips(page, request.width, request.height)
                        if request.cut:
                            mask = masks(request.cut, request.face.size, request.frame, request.width, request.height)
                            strips = map(_with_alpha, strips, mask)
                        yield strips


def images(requests: Sequence[RasterRequest], converter: SvgConverter) -> Iterator["Image"]:
    """Draw each request as a whole picture."""
    from PIL.Image import frombytes

    for request, strips in zip(requests, rasterize(requests, converter), strict=True):
        yield frombytes("RGBA" if request.cut else "RGB", (request.width, request.height), b"".join(strips))


def pictures(
    faces: Sequence[Face], dpi: float = 300, bleed: float = 0, converter: SvgConverter | None = None
) -> Iterator["Image"]:
    """An RGB picture of each face, with `bleed` mm around it."""
    return images([RasterRequest.of(face, dpi, bleed) for face in faces], converter or SvgConverter(dpi))


def picture(face: Face, dpi: float = 300, bleed: float = 0, converter: SvgConverter | None = None) -> "Image":
    """An RGB picture of one face, with `bleed` mm around it."""
    (image,) = pictures([face], dpi, bleed, converter)
    return image


def first_page_image(pdf: bytes, dpi: float, longest_side: int) -> "Image":
    """A picture of a PDF file's first page, at `dpi` unless a side would then have more pixels than `longest_side`."""
    with pypdfium2.PdfDocument(pdf) as document, closing(document[0]) as page:
        scale = min(dpi / _POINTS_PER_INCH, longest_side / max(page.get_size()))
        with closing(page.render(scale)) as bitmap:
            image: Image = bitmap.to_pil().copy()
    return image


def _batches(requests: Sequence[RasterRequest]) -> Iterator[list[RasterRequest]]:
    """Group the requests to lay over one another on a page.

    PDFium unpacks a photograph once a page, however many faces show it.
    """
    for (_, pixels), run in groupby(requests, lambda request: (request.frame, request.width * request.height)):
        alike, most = list(run), max(1, _BATCH_PIXELS // pixels)
        yield from (alike[start : start + most] for start in range(0, len(alike), most))


def _pdf(batches: Sequence[Sequence[RasterRequest]], converter: SvgConverter) -> bytes:
    file = io.BytesIO()
    with Document(file, converter) as document:
        for batch in batches:
            document.page(batch[0].frame)
            page = Rect(0, 0, *batch[0].frame)
            for face, _, _, _, turn, _ in batch:
                trim = centered(face.size.turned() if turn % 180 else face.size, page)
                document.place(face, trim, turn, page.grown(1))
    return file.getvalue()


def _mask(converter: SvgConverter, cut: Outline, trim: Size, frame: Size, width: int, height: int) -> list[bytearray]:
    """A byte for each pixel, strip by strip, that says how much of it is inside `cut`."""
    file, page = io.BytesIO(), Rect(0, 0, *frame)
    with Document(file, converter) as document:
        document.page(frame)
        drawer = PageDrawer(document)
        drawer.box(page.grown(1), BLACK)
        for ring in sorted(cut.moved(*centered(trim, page)[:2]).polygons, key=signed_area, reverse=True):
            drawer.polygon([Point(*at) for at in ring], WHITE if signed_area(ring) > 0 else BLACK)
    with pypdfium2.PdfDocument(file.getvalue()) as pdf, closing(pdf[0]) as drawn:
        return [strip[::3] for strip in _strips(drawn, width, height)]


def _with_alpha(rgb: bytearray, alpha: bytearray) -> bytearray:
    rgba = bytearray(4 * len(alpha))
    rgba[0::4], rgba[1::4], rgba[2::4], rgba[3::4] = rgb[0::3], rgb[1::3], rgb[2::3], alpha
    return rgba


def _show_only(page: pypdfium2.PdfPage, place: int) -> None:
    """Hide all of a page's faces but one. Each is one of the page's objects."""
    raw = pypdfium2.raw
    for index in range(raw.FPDFPage_CountObjects(page)):
        raw.FPDFPageObj_SetIsActive(raw.FPDFPage_GetObject(page, index), index == place)


def _strips(page: pypdfium2.PdfPage, width: int, height: int) -> Iterator[bytearray]:
    """Draw a page at exactly this size. pypdfium2's own `render` rounds up, and would add a row of white."""
    raw, most = pypdfium2.raw, max(1, _STRIP_PIXELS // width)
    for top in range(0, height, most):
        rows = min(most, height - top)
        strip = bytearray(b"\xff") * (3 * width * rows)
        buffer = (ctypes.c_ubyte * len(strip)).from_buffer(strip)
        with closing(pypdfium2.PdfBitmap.new_native(width, rows, raw.FPDFBitmap_BGR, buffer=buffer)) as bitmap:
            raw.FPDF_RenderPageBitmap(bitmap, page, 0, -top, width, height, 0, raw.FPDF_REVERSE_BYTE_ORDER)
        yield strip
