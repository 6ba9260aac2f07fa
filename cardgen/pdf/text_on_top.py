"""Parts each face into art, which may then become pixels, and the text that can be drawn on top of it.

Text that a clip cuts, that art covers or that shines through must stay in the art. To find it, each face is drawn as it
is and with its text on top, and the two pictures are compared.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from PIL import ImageChops
from PIL.Image import Image

from cardgen.pdf.rasterize import pictures
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.progress import Progress
from cardgen.render.face import Face, GroupLayer, Layer, TextLayer
from cardgen.render.matrix import IDENTITY, Matrix
from cardgen.render.text.outlines import ink_box
from cardgen.render.text.wrap import Run

_DPI = 150
_DIFFERS = [255 * (level > 24) for level in range(256)] * 3
"""A letter's soft edge differs by a few levels in a group and out of one."""

_PlacedRun = tuple[Run, Matrix]


class PartedFace(NamedTuple):
    """A face's `art`, with the `text` that goes over it. `in_art` is the text that shows only as a part of the art."""

    art: tuple[Layer, ...]
    text: tuple[TextLayer, ...]
    in_art: tuple[str, ...]


def part_faces(faces: Sequence[Face], converter: SvgConverter, progress: Progress) -> dict[Face, PartedFace]:
    staying: dict[Face, dict[_PlacedRun, None]] = {face: {} for face in faces}
    parted = {face: _part(face, {}) for face in faces}
    doubtful = [face for face in faces if not _ends_in_its_text(face) and parted[face].text]
    # Text that stays in the art is now under all other text, so its face is compared again.
    while doubtful:
        pairs = [it for face in doubtful for it in (face, replace(face, layers=parted[face].art + parted[face].text))]
        drawn, again = pictures(pairs, min(_DPI, converter.dpi), converter=converter), []
        for done, (before, after, face) in enumerate(zip(drawn, drawn, doubtful, strict=True), 1):
            if runs := dict.fromkeys(_changed_runs(parted[face].text, before, after, before.width / face.size.width)):
                staying[face] |= runs
                parted[face] = _part(face, staying[face])
                again.append(face)
            progress("Finding the text", done, len(doubtful))
        doubtful = again
    return parted


def _ends_in_its_text(face: Face) -> bool:
    rest = dropwhile(lambda it: not isinstance(it, TextLayer | GroupLayer), face.layers)
    return all(isinstance(it, TextLayer) for it in rest)


def _part(face: Face, staying: dict[_PlacedRun, None]) -> PartedFace:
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
    return PartedFace(layers, tuple(text), tuple(run.text for run in (*shapes, *(run for run, _ in staying))))


def _changed_runs(text: Sequence[TextLayer], before: Image, after: Image, per_mm: float) -> Iterator[_PlacedRun]:
    changed = ImageChops.difference(before, after).point(_DIFFERS)
    for layer in text if changed.getbbox() else ():
        for run in layer.runs if layer.visible else ():
            if box := ink_box([run]):
                x, y, width, height = (side * per_mm for side in layer.matrix.bounds(box))
                if changed.crop((x - 1, y - 1, x + width + 1, y + height + 1)).getbbox():
                    yield run, layer.matrix
