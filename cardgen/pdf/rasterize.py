"""Turns faces and PDF pages into pixels. Faces are drawn from a PDF, so that their pictures agree with the print."""

import io
import marshal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from cardgen import limits
from cardgen.diagnostics import CardgenError
from cardgen.model.outline import Outline, signed_area
from cardgen.pdf.document import Document
from cardgen.pdf.drawing import BLACK, WHITE, PageDrawer
from cardgen.pdf.svg_converter import SvgConverter, origin_of
from cardgen.pdf.worker import start_worker, why_stopped
from cardgen.render.face import Face, arts_of
from cardgen.render.thin_lines import with_thin_lines
from cardgen.sheets.geometry import centered
from cardgen.units import MM_PER_INCH, Rect, Size

if TYPE_CHECKING:
    from PIL.Image import Image

_ROUGH = 0.4
"""Below this share of the build's resolution, pictures are reduced first."""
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
        return RasterRequest(face, frame, *_pixels(frame, dpi), turn)


def rasterize(requests: Sequence[RasterRequest], converter: SvgConverter) -> Iterator[Iterator[bytes]]:
    """Draw each request as strips of whole rows of RGB or RGBA bytes, from the top.

    Take all the strips of one request before going on to the next.
    """
    faces = with_thin_lines((request.face, request.frame.width / request.width) for request in requests)
    requests = [request._replace(face=face) for request, face in zip(requests, faces, strict=True)]
    converter.prepare(faces)
    masks = lru_cache(maxsize=2)(partial(_mask, converter))  # One for a deck's fronts, and one for its backs.
    for start in range(0, len(requests), _REQUESTS_PER_PDF):
        batches = list(_batches(requests[start : start + _REQUESTS_PER_PDF]))
        placed = [(page, place, request) for page, batch in enumerate(batches) for place, request in enumerate(batch)]
        views = [_PageView(page, place, request.width, request.height, request.face) for page, place, request in placed]
        for strips, (*_, request) in zip(_draw(_pdf(batches, converter), views), placed, strict=True):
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


def first_page_image(pdf: bytes, size: Size, dpi: float) -> "Image":
    """A picture of a PDF file's first page, which has this size."""
    from PIL.Image import frombytes

    width, height = _pixels(size, dpi)
    (rows,) = map(b"".join, _draw(pdf, [_PageView(0, None, width, height)]))
    return frombytes("RGB", (width, height), rows)


def refuse_too_large(names: Mapping[RasterRequest, str], dpi: float) -> None:
    """Raise CardgenError if one of these pictures, each with its name, would have too many pixels."""
    largest = max(names, key=lambda request: request.width * request.height, default=None)
    if largest and (pixels := largest.width * largest.height) > limits.OUTPUT_PIXELS:
        raise CardgenError(
            f"{names[largest]} would be {largest.width:,} x {largest.height:,} pixels, "
            f"which is more than the limit of {limits.OUTPUT_PIXELS:,} for one picture",
            f"pass --dpi {int(dpi * (limits.OUTPUT_PIXELS / pixels) ** 0.5 * 0.999)} or less, or use --to svg",
        )


def _pixels(size: Size, dpi: float) -> tuple[int, int]:
    return max(1, round(size.width / MM_PER_INCH * dpi)), max(1, round(size.height / MM_PER_INCH * dpi))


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
            detail = batch[0].width / page.width * MM_PER_INCH / converter.dpi
            document.detail = detail if detail < _ROUGH else 1
            for face, _, _, _, turn, _ in batch:
                trim = centered(face.size.turned() if turn % 180 else face.size, page)
                document.place(face, trim, turn, page.grown(1))
    return file.getvalue()


def _mask(converter: SvgConverter, cut: Outline, trim: Size, frame: Size, width: int, height: int) -> list[bytes]:
    """A byte for each pixel, strip by strip, that says how much of it is inside `cut`."""
    file, page = io.BytesIO(), Rect(0, 0, *frame)
    with Document(file, converter) as document:
        document.page(frame)
        drawer = PageDrawer(document)
        drawer.box(page.grown(1), BLACK)
        for ring in sorted(cut.moved(*centered(trim, page)[:2]).polygons, key=signed_area, reverse=True):
            drawer.polygon(ring, WHITE if signed_area(ring) > 0 else BLACK)
    return [strip[::3] for strips in _draw(file.getvalue(), [_PageView(0, None, width, height)]) for strip in strips]


def _with_alpha(rgb: bytes, alpha: bytes) -> bytes:
    rgba = bytearray(4 * len(alpha))
    rgba[0::4], rgba[1::4], rgba[2::4], rgba[3::4] = rgb[0::3], rgb[1::3], rgb[2::3], alpha
    return bytes(rgba)


class _PageView(NamedTuple):
    """A page to draw at a size in pixels, with only the face at `place` if that is given."""

    page: int
    place: int | None
    width: int
    height: int
    face: Face | None = None

    def strips(self) -> list[tuple[int, int]]:
        """The first row of each, and how many it has."""
        most = max(1, _STRIP_PIXELS // self.width)
        return [(top, min(most, self.height - top)) for top in range(0, self.height, most)]


def _draw(pdf: bytes, views: Sequence[_PageView]) -> Iterator[Iterator[bytes]]:
    """The strips of each view, from a worker. Raises CardgenError if it passes a limit."""
    wanted = [(*view[:4], *strip) for view in views for strip in view.strips()]
    with start_worker("cardgen.pdf.raster_worker") as process:
        stdin, stdout, stderr = process.stdin, process.stdout, process.stderr
        assert stdin and stdout and stderr

        def read(view: _PageView, rows: int) -> bytes:
            if len(strip := stdout.read(3 * view.width * rows)) == 3 * view.width * rows:
                return strip
            said = stderr.read()
            why = why_stopped(process.wait(), said, limits.DRAWING_SECONDS)
            arts = arts_of([view.face])
            raise CardgenError(f"a picture of the art{origin_of(arts)} {why}", "use simpler shapes, or fewer dashes")

        try:
            with suppress(BrokenPipeError), stdin:
                marshal.dump((limits.CONVERSION_BYTES, limits.DRAWING_SECONDS, pdf, wanted), stdin)
            for view in views:
                yield (read(view, rows) for _, rows in view.strips())
        finally:
            process.kill()
