"""`--to svg`: each side of each design, and each board, as a drawing that needs no font and no other file."""

import shutil
from pathlib import Path

from cardgen.export.away.sides import every_side, listing, reaching
from cardgen.export.job import Exported, Job
from cardgen.export.options import Options
from cardgen.render.face import Face, svg_document
from cardgen.render.kit import Bleeds
from cardgen.render.matrix import number
from cardgen.render.standalone import face_markup
from cardgen.units import Rect

_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Made by cardgen -->\n'


def bleeds(options: Options) -> Bleeds:
    return reaching(options.bleed or 0)


def export(job: Job) -> Exported:
    bleed, files = job.options.bleed or 0, list(every_side(job.kit, "svg"))
    first: dict[Face, Path] = {}
    for done, (name, face) in enumerate(files, 1):
        path = job.create(name)
        if first.setdefault(face, path) == path:
            path.write_bytes(_document(face, bleed, job.options.dpi).encode())
        else:
            shutil.copyfile(first[face], path)
        job.progress("Writing drawings", done, len(files))
    return Exported(listing(job.kit, "svg", lambda face: str(face.size.grown(bleed))))


def _document(face: Face, bleed: float, dpi: float) -> str:
    """It lies on white, as on paper, and is cut to its page: an editor would show what runs past that."""
    page = Rect(0, 0, *face.size).grown(bleed)
    frame = 'x="{}" y="{}" width="{}" height="{}"'.format(*(number(value, 4) for value in page))
    body = f'<g clip-path="url(#page)"><rect {frame} fill="#ffffff"/>\n{face_markup(face, "f", dpi)}</g>'
    return _HEAD + svg_document(f'<clipPath id="page"><rect {frame}/></clipPath>{body}', page) + "\n"
