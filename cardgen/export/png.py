"""`--to png`: each side of each design, and each board, as a picture."""

import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from cardgen.export.bleed_check import white_edges
from cardgen.export.job import Exported, Job
from cardgen.export.options import Options
from cardgen.export.png_stream import PngStream
from cardgen.export.sides import card_bleeds, every_side, summarize_sides
from cardgen.pdf.rasterize import RasterRequest, rasterize, refuse_too_large
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.render.face import Face
from cardgen.render.result import Bleeds
from cardgen.render.svg.thin_lines import with_thin_lines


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
