"""`--to png`: each side of each design, and each board, as a picture."""

import shutil
import struct
from collections.abc import Iterable
from typing import BinaryIO

from zlib_ng import zlib_ng

from cardgen.export.bleed_check import white_edges
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job
from cardgen.export.pieces import card_bleeds, every_side, summarize_sides
from cardgen.pdf.rasterize import RasterRequest, rasterize, refuse_too_large
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import Face
from cardgen.render.rendered import Bleeds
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
    for done, (request, strips) in enumerate(zip(names, rasterize(list(names), converter), strict=True), 1):
        first, *others = map(job.create, names[request])
        with first.open("wb") as file:
            write_png(file, (request.width, request.height), dpi, strips, alpha=bool(request.cut))
        for other in others:
            shutil.copyfile(first, other)
        job.progress("Drawing pictures", done, len(names))


def write_png(file: BinaryIO, size: tuple[int, int], dpi: float, strips: Iterable[bytes], alpha: bool = False) -> None:
    """Write an sRGB picture of `size` pixels from strips of whole rows of RGB bytes, or with `alpha` of RGBA bytes.

    Pillow needs the whole picture, and spends most of its time choosing a filter for each row. Flat art compresses as
    well with no filter.
    """

    def chunk(kind: bytes, data: bytes) -> None:
        check = zlib_ng.crc32(data, zlib_ng.crc32(kind))
        file.writelines((struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)))

    stride, density = (4 if alpha else 3) * size[0], round(dpi * 1000 / MM_PER_INCH)
    file.write(_SIGNATURE)
    chunk(b"IHDR", struct.pack(">IIBBBBB", *size, _BITS, _RGBA if alpha else _RGB, 0, 0, 0))
    chunk(b"sRGB", _PERCEPTUAL)
    chunk(b"pHYs", struct.pack(">IIB", density, density, _PER_METER))
    chunk(b"tEXt", b"Software\0cardgen")
    compressor = zlib_ng.compressobj(_LEVEL)
    for strip in strips:
        view = memoryview(strip)
        rows = _UNFILTERED.join([b"", *(view[start : start + stride] for start in range(0, len(strip), stride))])
        if compressed := compressor.compress(rows):
            chunk(b"IDAT", compressed)
    chunk(b"IDAT", compressor.flush())
    chunk(b"IEND", b"")
