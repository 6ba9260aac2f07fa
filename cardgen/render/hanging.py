"""Pictures and icons hung in their boxes, as figures."""

import hashlib
from collections.abc import Callable

from cardgen.diagnostics import quoted, warning
from cardgen.render.face import ID_MARK, RASTER_MARK, Art, Stamp
from cardgen.render.figure import Figure
from cardgen.render.gallery import Drawing, Picture
from cardgen.render.matrix import number, scaling, translation
from cardgen.render.problem import Problem
from cardgen.render.raster import Raster
from cardgen.render.svg.values import fitted
from cardgen.render.type.lines import Typesetter
from cardgen.render.type.style import Paint, Piece, Style
from cardgen.units import MM_PER_INCH, Rect

ASPECTS = {"contain": "xMidYMid meet", "cover": "xMidYMid slice", "stretch": "none"}
LEAST_DPI = 150
# A picture takes nothing from the group that it stands in but its color.
_FRESH = (
    'stroke="none" stroke-width="1" stroke-dasharray="none" fill-opacity="1" stroke-opacity="1" fill-rule="nonzero"'
)


def view_of(picture: Picture) -> Rect:
    return picture.view if isinstance(picture, Drawing) else Rect(0, 0, picture.width, picture.height)


def picture_art(picture: Picture, width: float, height: float, aspect: str, color: str) -> tuple[Art, float]:
    """The art, and the lowest resolution in it."""
    box, view = Rect(0, 0, width, height), view_of(picture)
    matrix = fitted(view, box, aspect)
    zoom = max(matrix.a, matrix.d)
    if isinstance(picture, Raster):
        size = f'width="{picture.width}" height="{picture.height}" preserveAspectRatio="none"'
        body = f'<image {size} xlink:href="{RASTER_MARK}{picture.digest}{RASTER_MARK}"/>'
        rasters: tuple[tuple[Raster, float], ...] = ((picture, picture.width * zoom),)
    else:
        body = picture.body.replace(ID_MARK, f"{ID_MARK}{picture.digest}.")
        body = f'<g fill="{color}" color="{color}" {_FRESH}>{body}</g>'
        rasters = tuple((raster, across * zoom) for raster, across in picture.rasters)
    shown = box if "slice" in aspect else matrix.bounds(view)
    frame = '<rect x="{}" y="{}" width="{}" height="{}"/>'.format(*(number(value, 4) for value in shown))
    clip = f"{ID_MARK}frame.{hashlib.sha256(frame.encode()).hexdigest()[:8]}"
    body = f'<g transform="matrix({matrix})">{body}</g>'
    body = f'<clipPath id="{clip}">{frame}</clipPath><g clip-path="url(#{clip})">{body}</g>'
    dpi = min((raster.width / printed * MM_PER_INCH for raster, printed in rasters if printed), default=LEAST_DPI)
    return Art(body, box, rasters), dpi


def hang(
    picture: Picture,
    name: str,
    box: Rect,
    aspect: str,
    scale: float,
    color: str = "#000000",
    art_of: Callable[[Picture, float, float, str, str], tuple[Art, float]] = picture_art,
) -> Figure:
    """`scale` is the mm in one of the box's units. The art is made at its printed size, and so shared at that size."""
    width, height = round(box.width * scale, 3), round(box.height * scale, 3)
    if min(width, height) <= 0:
        return Figure()
    art, dpi = art_of(picture, width, height, aspect, color)
    problems = picture.problems if isinstance(picture, Drawing) else ()
    if dpi < LEAST_DPI - 0.5:
        message = f"{quoted(name)} would print at {dpi:.0f} dpi, and look blurred below {LEAST_DPI}"
        hint = f"use a picture with {LEAST_DPI / max(dpi, 0.01):.1f} times as many pixels each way, or print it smaller"
        problems += (Problem(warning("low-resolution", message, hint, None), name),)
    place = translation(box.x, box.y) @ scaling(box.width / width, box.height / height)
    return Figure(stamps=(Stamp(art, place),), problems=problems)


def placeholder(label: str, box: Rect, scale: float, typesetter: Typesetter, problem: Problem | None) -> Figure:
    """A gray box that says what should have been there."""
    width, height = max(box.width * scale, 0.001), max(box.height * scale, 0.001)
    size = f'width="{number(width)}" height="{number(height)}"'
    art = Art(f'<rect {size} fill="#eeeeee" stroke="#999999" stroke-width="0.5"/>', Rect(0, 0, width, height))
    stamp = Stamp(art, translation(box.x, box.y) @ scaling(box.width / width, box.height / height))
    room = box.grown(-min(box.width, box.height) / 12)
    pieces = [Piece(label[:200], Style(paint=Paint.solid((70, 70, 70))))]
    block = typesetter.block(pieces, min(3 / (scale or 1), box.height / 4) or 1, room.width).split(room.height)[0]
    runs, _ = block.place(room.x, room.y + (room.height - block.height) / 2, room.width, "center")
    return Figure(tuple(runs), (stamp,), (problem,) if problem else ())
