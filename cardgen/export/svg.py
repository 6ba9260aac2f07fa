"""`--to svg`: each side of each design, and each board, as a drawing that needs no font and no other file."""

import shutil
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job
from cardgen.export.pieces import card_bleeds, every_side, summarize_sides
from cardgen.render.face import Face, Layer, svg_document
from cardgen.render.face_svg import face_markup
from cardgen.render.rendered import Bleeds
from cardgen.svg.matrix import number
from cardgen.units import Rect, Size

_REMEMBERED_LAYERS = 32
_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Made by cardgen -->\n'


def bleeds(options: Options) -> Bleeds:
    return card_bleeds(options.bleed or 0)


def export(job: Job) -> Exported:
    bleed, files = job.options.bleed or 0, list(every_side(job.rendered, "svg"))
    first: dict[Face, Path] = {}

    @lru_cache(maxsize=_REMEMBERED_LAYERS)
    def markup(layer: Layer, index: int) -> str:
        """A photograph that all cards share is scaled and encoded once."""
        return face_markup(Face(Size(0, 0), 0, (layer,)), f"f{index}-", job.options.dpi)

    for done, (name, face) in enumerate(files, 1):
        path = job.create(name)
        if first.setdefault(face, path) == path:
            path.write_bytes(_document(face, bleed, markup).encode())
        else:
            shutil.copyfile(first[face], path)
        job.progress("Writing drawings", done, len(files))
    return Exported(summarize_sides(job.rendered, "svg", lambda face: str(face.size.grown(bleed))))


def _document(face: Face, bleed: float, markup: Callable[[Layer, int], str]) -> str:
    """One SVG file. The face lies on white, and is clipped to its outline: an editor would show what runs past."""
    page = Rect(0, 0, *face.size).grown(bleed)
    frame = 'x="{}" y="{}" width="{}" height="{}"'.format(*(number(value, 4) for value in page))
    cut = f'path d="{face.shape.grown(bleed).path}"' if face.shape else f"rect {frame}"
    paper = f'<clipPath id="page"><{cut}/></clipPath><{cut} fill="#ffffff"/>'
    layers = "".join(markup(layer, index) for index, layer in enumerate(face.layers))
    body = f'{paper}<g clip-path="url(#page)" style="isolation:isolate">\n{layers}</g>'
    return f"{_HEAD}{svg_document(body, page)}\n"
