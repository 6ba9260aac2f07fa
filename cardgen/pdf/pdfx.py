"""Writes PDF/X-1a, which allows no RGB and no transparency: each face is one CMYK picture, with its text on top.

Text that a clip cuts, that art covers or that shines through must stay in the art. To find it, each face is drawn as it
is and with its text on top, and the two pictures are compared.

PDFium draws only RGB. So art with a picture that is in the press's inks already is drawn three more times, with those
inks in place of the picture's colors, and they are read back wherever nothing else shows.
"""

import math
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple, get_args

from PIL import Image, ImageChops
from zlib_ng import zlib_ng

from cardgen.pdf.document import Document, FormContent, Forms
from cardgen.pdf.inks import DulledColor, Inks, colors_of
from cardgen.pdf.objects import ObjectTable, compressed_stream, form_name, stream
from cardgen.pdf.rasterize import RasterRequest, pictures, rasterize, refuse_too_large
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.pdf.text import TextWriter
from cardgen.progress import Progress
from cardgen.render.face import Art, Face, GroupLayer, Layer, TextLayer, arts_of, with_each_art
from cardgen.render.images.raster import Plates, Raster
from cardgen.render.text.line_breaking import Run
from cardgen.render.text.outlines import ink_box
from cardgen.render.text.style import Paint
from cardgen.svg.matrix import IDENTITY, Matrix
from cardgen.svg.tree import SvgNode, rewritten
from cardgen.svg.values import RGB
from cardgen.units import MM_PER_INCH, Rect

_COMPARISON_DPI = 150
_DIFFERS = [255 * (level > 24) for level in range(256)] * 3
"""A letter's soft edge differs by a few levels in a group and out of one."""
_SAMPLES = 2_500
"""Pixels of a face, on which its colors are judged."""
_COMPRESSION_LEVEL = 2
_SMALL_TEXT = 18.5 / 72 * MM_PER_INCH
"""Up to 18 pt, plates that are slightly apart blur the letters."""

_PlacedRun = tuple[Run, Matrix]


class _SplitFace(NamedTuple):
    """A face's `art`, with the `text` that goes over it. `in_art` is the text that shows only as a part of the art."""

    art: tuple[Layer, ...]
    text: tuple[TextLayer, ...]
    in_art: tuple[str, ...]


class FaceLosses(NamedTuple):
    """What a face lost on its way to the press: a color, and the texts that became pixels."""

    dulled: DulledColor | None
    flattened: tuple[str, ...]
    dark_mix: RGB | None
    """The color of small, dark text that is too vivid for black ink alone."""
    kept_ink: int
    """The most ink in the pictures that kept theirs, in percent."""


class PdfxDocument(Document):
    """A document for faces alone, in these `inks`. Once it is saved, `losses` tells of each face."""

    def __init__(self, target: Path, converter: SvgConverter, title: str, inks: Inks, progress: Progress) -> None:
        super().__init__(target, converter, title)
        table = ObjectTable(self.canvas, converter.objects)
        self.canvas.mark_as_pdfx(inks.name, table.add(compressed_stream(b"/N 4", inks.profile)))
        self._forms = self._cmyk = _CmykForms(table, converter, inks, progress, target.name)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with closing(self._cmyk):
            super().__exit__(kind)

    @property
    def losses(self) -> dict[Face, FaceLosses]:
        return self._cmyk.losses()


class _CmykForms(Forms):
    """Faces that differ only in their text share a picture. Pictures are made as they are written, one at a time."""

    def __init__(self, table: ObjectTable, converter: SvgConverter, inks: Inks, progress: Progress, file: str) -> None:
        super().__init__(table, converter)
        self._text, self._inks, self._progress, self._file = TextWriter(cache(inks.for_text)), inks, progress, file
        self._names: dict[Face, str] = {}
        self._split: dict[Face, _SplitFace] = {}
        self._art_of: dict[Face, Face] = {}
        self._dulled: dict[Face, DulledColor | None] = {}
        self._kept_ink: dict[Face, int] = {}
        self._without_tint, self._is_dark_mix = cache(inks.without_tint), cache(inks.is_dark_mix)
        self._pictures = self._each_picture()

    def face(self, face: Face, reach: float | None, detail: float) -> str:
        return self._names.setdefault(face, f"{len(self._names):x}")

    def finish(self) -> None:
        refuse_too_large({self._request(face): f"the art of {self._file}" for face in self._names}, self._converter.dpi)
        self._split = _split_faces(list(self._names), self._converter, self._progress)
        pictures: dict[object, tuple[str, Face]] = {}
        for face, (layers, text, _) in self._split.items():
            new = f"P{len(pictures)}", replace(face, layers=layers)
            name, self._art_of[face] = pictures.setdefault((face.size, face.bleed, layers), new)
            if name not in self._references:
                self._references[name] = self._table.add(lambda: next(self._pictures))
            box = Rect(0, 0, *face.size).grown(face.bleed)
            placing = f"q {Matrix(box.width, 0, 0, -box.height, box.x, box.bottom)} cm {form_name(name)} Do Q\n"
            content = FormContent(placing + self._content([*map(self._untinted, text)], 1).operators, frozenset([name]))
            self._contents.append((self._names[face], box, content))
        super().finish()

    def close(self) -> None:
        self._pictures.close()

    def losses(self) -> dict[Face, FaceLosses]:
        losses = {}
        for face, (_, text, in_art) in self._split.items():
            colors = Counter(
                {run.paint.color for layer in text if layer.visible for run in layer.runs if run.paint.color}
            )
            dulled = self._dulled[self._art_of[face]] or (self._inks.dulled(colors) if colors else None)
            small = (_small_color(run, layer) for layer in map(self._untinted, text) for run in layer.runs)
            mix = next((color for color in small if color and self._is_dark_mix(color)), None)
            losses[face] = FaceLosses(dulled, in_art, mix, self._kept_ink[self._art_of[face]])
        return losses

    def _untinted(self, layer: TextLayer) -> TextLayer:
        runs = (
            run._replace(paint=Paint.solid(self._without_tint(color))) if (color := _small_color(run, layer)) else run
            for run in layer.runs
        )
        return layer._replace(runs=tuple(runs))

    def _request(self, face: Face) -> RasterRequest:
        frame = face.size.grown(face.bleed)
        width, height = (math.ceil(round(side / MM_PER_INCH * self._converter.dpi, 6)) for side in frame)
        return RasterRequest(face, frame, width, height)

    def _each_picture(self) -> Generator[bytes, None, None]:
        """In the order in which `finish` added them, which is the order of the file."""
        arts = list(dict.fromkeys(self._art_of.values()))
        requests = [self._request(face) for face in arts]
        keeping = [art for art in arts if any(self._inks.keeps(raster) for raster in rasters_of([art]))]
        plates = [
            rasterize([self._request(_showing(art, kind, self._inks)) for art in keeping], self._converter)
            for kind in get_args(Plates)
        ]
        drawn = zip(arts, requests, rasterize(requests, self._converter), strict=True)
        for done, (art, request, strips) in enumerate(drawn, 1):
            versions = zip(strips, *(next(each) for each in plates if art in keeping), strict=True)
            picture, samples, self._kept_ink[art] = _cmyk_picture(request, versions, self._inks)
            self._dulled[art] = self._inks.dulled(Counter(samples))
            self._progress("Converting to CMYK", done, len(arts))
            yield picture


def rasters_of(faces: Iterable[Face]) -> list[Raster]:
    return list(dict.fromkeys(raster for art in arts_of(faces) for raster, _ in art.rasters))


def _small_color(run: Run, layer: TextLayer) -> RGB | None:
    return run.paint.color if layer.visible and run.size * layer.matrix.scale < _SMALL_TEXT else None


def _showing(face: Face, plates: Plates, inks: Inks) -> Face:
    """The face with these plates in place of each picture that keeps its inks."""

    def change(art: Art, _: Matrix) -> Art:
        new = {raster.digest: raster.showing(plates) for raster, _ in art.rasters if inks.keeps(raster)}

        def relinked(node: SvgNode) -> SvgNode:
            return node.updated({"href": new[node.get("href")].digest}) if node.get("href") in new else node

        rasters = tuple((new.get(raster.digest, raster), width) for raster, width in art.rasters)
        return Art(rewritten(art.nodes, relinked), art.box, rasters, art.origin) if new else art

    return replace(face, layers=with_each_art(face.layers, change))


def _cmyk_picture(
    request: RasterRequest, strips: Iterable[Sequence[bytes]], inks: Inks
) -> tuple[bytes, Sequence[RGB], int]:
    """A PDF image of these strips, a sample of the colors that were converted, and the most ink that was kept.

    Each strip is followed by its plates, if it has any. JPEG's errors would pass the limit on ink.
    """
    width, height = request.width, request.height
    compressor, compressed, step = zlib_ng.compressobj(_COMPRESSION_LEVEL), [], math.sqrt(width * height / _SAMPLES)
    samples: list[RGB] = []
    kept_ink = 0
    for strip in strips:
        rgb, *plates = (Image.frombytes("RGB", (width, len(rows) // 3 // width), rows) for rows in strip)
        cmyk = inks.convert(rgb)
        if plates:
            colors, on, off = plates
            _, green, blue = ImageChops.subtract(on, off).split()
            shown = ImageChops.darker(green, blue)
            own = Image.merge("CMYK", (*colors.split(), on.getchannel("R")))
            rgb.paste("white", mask=shown.point(lambda level: 255 * (level > 0)))
            kept_ink = max(kept_ink, inks.keep(cmyk, own, shown))
        samples += colors_of(rgb.resize([math.ceil(side / step) for side in rgb.size], Image.Resampling.NEAREST))
        # Predictor 2 stores each pixel as its difference from the one on its left.
        left = cmyk.crop((-1, 0, width - 1, cmyk.height))
        compressed.append(compressor.compress(ImageChops.subtract_modulo(cmyk, left).tobytes()))
    entries = b"/Type/XObject/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceCMYK" % (width, height)
    encoding = b"/BitsPerComponent 8/Filter/FlateDecode/DecodeParms<</Predictor 2/Colors 4/Columns %d>>" % width
    return stream(entries + encoding, b"".join([*compressed, compressor.flush()])), samples, kept_ink


def _split_faces(faces: Sequence[Face], converter: SvgConverter, progress: Progress) -> dict[Face, _SplitFace]:
    staying: dict[Face, dict[_PlacedRun, None]] = {face: {} for face in faces}
    split = {face: _split(face, {}) for face in faces}
    doubtful = [face for face in faces if not _ends_in_its_text(face) and split[face].text]
    # Text that stays in the art is now under all other text, so its face is compared again.
    while doubtful:
        pairs = [
            version for face in doubtful for version in (face, replace(face, layers=split[face].art + split[face].text))
        ]
        drawn, again = pictures(pairs, min(_COMPARISON_DPI, converter.dpi), converter=converter), []
        for done, (before, after, face) in enumerate(zip(drawn, drawn, doubtful, strict=True), 1):
            if runs := dict.fromkeys(_changed_runs(split[face].text, before, after, before.width / face.size.width)):
                staying[face] |= runs
                split[face] = _split(face, staying[face])
                again.append(face)
            progress("Finding the text", done, len(doubtful))
        doubtful = again
    return split


def _ends_in_its_text(face: Face) -> bool:
    rest = dropwhile(lambda layer: not isinstance(layer, TextLayer | GroupLayer), face.layers)
    return all(isinstance(layer, TextLayer) for layer in rest)


def _split(face: Face, staying: dict[_PlacedRun, None]) -> _SplitFace:
    text: list[TextLayer] = []

    def art(layers: Sequence[Layer], outer: Matrix) -> Iterator[Layer]:
        for layer in layers:
            matrix = outer @ layer.matrix
            if isinstance(layer, GroupLayer):
                yield layer._replace(layers=tuple(art(layer.layers, matrix)))
            elif not isinstance(layer, TextLayer):
                yield layer
            else:
                if moved := tuple(run for run in layer.runs if (run, matrix) not in staying):
                    text.append(TextLayer(moved, matrix, layer.visible))
                if kept := tuple(run for run in layer.runs if (run, matrix) in staying):
                    yield layer._replace(runs=kept)

    layers = tuple(art(face.layers, IDENTITY))
    shapes = (run for layer in text if not layer.visible for run in layer.runs if not run.font.in_color)
    return _SplitFace(layers, tuple(text), tuple(run.text for run in (*shapes, *(run for run, _ in staying))))


def _changed_runs(
    text: Sequence[TextLayer], before: Image.Image, after: Image.Image, per_mm: float
) -> Iterator[_PlacedRun]:
    changed = ImageChops.difference(before, after).point(_DIFFERS)
    for layer in text if changed.getbbox() else ():
        for run in layer.runs if layer.visible else ():
            if box := ink_box([run]):
                x, y, width, height = (side * per_mm for side in layer.matrix.bounds(box))
                if changed.crop((x - 1, y - 1, x + width + 1, y + height + 1)).getbbox():
                    yield run, layer.matrix
