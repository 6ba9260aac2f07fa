"""`--to png`: each side of each design, and each board, as a picture."""

import shutil
import struct
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import BinaryIO

from zlib_ng import zlib_ng

from cardgen.export.bleed_check import white_edges
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job
from cardgen.export.pieces import card_bleeds, every_side, summarize_sides
from cardgen.pdf.rasterize import RasterRequest, rasterize, refuse_too_large
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import Face
from cardgen.render.result import Bleeds
from cardgen.render.thin_lines import with_thin_lines
from cardgen.units import MM_PER_INCH

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGB, _RGBA, _PER_METER, _PERCEPTUAL = 8, 2, 6, 1, b"\0"
_UNFILTERED = b"\0"
_LEVEL = 2


def bleeds(options: Options) -> Bleeds:
    return card_bleeds(options.bleed or 0)


def export(job: Job) -> Exported:
    dpi, bleed = job.options.dpi, job.options.bleed or 0

    def request(face: Face) -> RasterRequest:
        return RasterRequest.of(face, dpi, bleed)._replace(cut=face.shape and face.shape.grown(bleed))

    def how(face: Face) -> str:
        return f"{request(face).width} x {request(face).height} px at {dpi} dpi"

    write_pngs(job, ((name, request(face)) for name, face in every_side(job.rendered, "png")), dpi, job.converter)
    return Exported(summarize_sides(job.rendered, "png", how), white_edges(job.rendered, bleed, job.converter))


def write_pngs(job: Job, files: Iterable[tuple[str, RasterRequest]], dpi: float, converter: SvgConverter) -> None:
    """Draw each request once, and write it under each of its names.

    Raises CardgenError, before any work, for a picture that is too large.
    """
    names: dict[RasterRequest, list[str]] = {}
    for name, request in files:
        names.setdefault(request, []).append(name)
    refuse_too_large({request: own[0] for request, own in names.items()}, dpi)
    faces = with_thin_lines([request.face for request in names], dpi)
    drawn = [request._replace(face=face) for request, face in zip(names, faces, strict=True)]
    # A thread compresses and writes each strip while this one draws the next.
    with closing(_PngFiles(job, dpi)) as pngs, ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: None)
        for done, (request, strips) in enumerate(zip(names, rasterize(drawn, converter), strict=True), 1):
            for strip in strips:
                writing.result()
                writing = pool.submit(pngs.add, names[request], request, strip)
            job.progress("Drawing pictures", done, len(names))
        writing.result()


class PngStream:
    """One PNG file that is being written: sRGB with 8 bits a channel, and opaque unless it has `alpha`.

    Pillow needs the whole picture, and spends most of its time choosing a filter for each row. Flat art compresses as
    well with no filter.
    """

    def __init__(self, file: BinaryIO, width: int, height: int, dpi: float, alpha: bool = False) -> None:
        self._file, self._stride = file, (4 if alpha else 3) * width
        self.rows_left = height
        self._compressor = zlib_ng.compressobj(_LEVEL)
        density = round(dpi * 1000 / MM_PER_INCH)
        file.write(_SIGNATURE)
        self._chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, _BITS, _RGBA if alpha else _RGB, 0, 0, 0))
        self._chunk(b"sRGB", _PERCEPTUAL)
        self._chunk(b"pHYs", struct.pack(">IIB", density, density, _PER_METER))
        self._chunk(b"tEXt", b"Software\0cardgen")

    def add(self, strip: bytes) -> None:
        """Write the next whole rows of RGB or RGBA bytes. The last row ends the file."""
        view, stride = memoryview(strip), self._stride
        rows = _UNFILTERED.join([b"", *(view[start : start + stride] for start in range(0, len(strip), stride))])
        if compressed := self._compressor.compress(rows):
            self._chunk(b"IDAT", compressed)
        self.rows_left -= len(strip) // stride
        if not self.rows_left:
            self._chunk(b"IDAT", self._compressor.flush())
            self._chunk(b"IEND", b"")

    def _chunk(self, kind: bytes, data: bytes) -> None:
        check = zlib_ng.crc32(data, zlib_ng.crc32(kind))
        self._file.writelines((struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)))


class _PngFiles:
    """Writes strips of pixels into one PNG file after another."""

    def __init__(self, job: Job, dpi: float) -> None:
        self._job, self._dpi = job, dpi
        self._file = ExitStack()
        self._stream: PngStream | None = None

    def add(self, names: Sequence[str], request: RasterRequest, strip: bytes) -> None:
        """A picture's first strip opens its file. Its last one closes it, and copies it to the other `names`."""
        if self._stream is None:
            file = self._file.enter_context(self._job.create(names[0]).open("wb"))
            self._stream = PngStream(file, request.width, request.height, self._dpi, alpha=bool(request.cut))
        self._stream.add(strip)
        if not self._stream.rows_left:
            self.close()
            for name in names[1:]:
                shutil.copyfile(self._job.stage / names[0], self._job.create(name))

    def close(self) -> None:
        self._file.close()
        self._stream = None
