"""Fits a picture or icon into its box, as art."""

import hashlib
import re
from collections.abc import Callable

from cardgen.diagnostics import quoted, warning
from cardgen.render.face import ID_MARK, RASTER_MARK, Art, ArtLayer, SlotContent
from cardgen.render.images.loader import Picture, SvgImage
from cardgen.render.images.raster import Raster
from cardgen.render.matrix import number, scaling, translation
from cardgen.render.problems import Problem
from cardgen.render.svg.corrections import reviewed
from cardgen.render.svg.percentages import with_defaults_in_view
from cardgen.render.svg.values import fitted
from cardgen.render.text.line_breaking import Typesetter
from cardgen.render.text.style import Paint, Style, StyledText
from cardgen.units import MM_PER_INCH, Rect

ASPECTS = {"contain": "xMidYMid meet", "cover": "xMidYMid slice", "stretch": "none"}
LEAST_DPI = 150
# A picture takes nothing from the group that it stands in but its color.
_RESET_STYLE = (
    'stroke="none" stroke-width="1" stroke-dasharray="none" fill-opacity="1" stroke-opacity="1" fill-rule="nonzero"'
)
_LETTER_PAINT = re.compile(r' (?:stroke|stroke-linejoin|stroke-opacity|fill-opacity|paint-order)="(?!url)[^"]*"')
_OWN_STROKE = re.compile(r' stroke="[^"]*"')
_STROKE_WIDTH = re.compile(r' stroke-width="([0-9]*\.?[0-9]+)"')

_PictureArt = tuple[Art, float, tuple[Problem, ...]]


def view_of(picture: Picture) -> Rect:
    """A picture's rectangle in its own units, which are pixels for a raster."""
    return picture.view if isinstance(picture, SvgImage) else Rect(0, 0, picture.width, picture.height)


def picture_art(
    picture: Picture, width: float, height: float, aspect: str, color: str, letters: Paint | None = None
) -> _PictureArt:
    """A picture as art of this size in mm, the lowest resolution in it, and its problems at this size.

    An icon among `letters`, whose stroke is in mm, is outlined and see-through as they are.
    """
    box, view = Rect(0, 0, width, height), view_of(picture)
    matrix = fitted(view, box, aspect)
    zoom = max(matrix.a, matrix.d)
    if isinstance(picture, Raster):
        size = f'width="{picture.width}" height="{picture.height}" preserveAspectRatio="none"'
        body = f'<image {size} xlink:href="{RASTER_MARK}{picture.digest}{RASTER_MARK}"/>'
        rasters: tuple[tuple[Raster, float], ...] = ((picture, picture.width * zoom),)
    else:
        body = with_defaults_in_view(picture.body, view, matrix).replace(ID_MARK, f"{ID_MARK}{picture.digest}.")
        if letters:
            body = _painted_as(letters, body, letters.stroke_width / zoom)
        body = f'<g fill="{color}" color="{color}" {_RESET_STYLE}>{body}</g>'
        rasters = tuple((raster, across * zoom) for raster, across in picture.rasters)
    shown = box if "slice" in aspect else matrix.bounds(view)
    if letters:
        shown, box = shown.grown(letters.stroke_width), box.grown(letters.stroke_width)
    frame = '<rect x="{}" y="{}" width="{}" height="{}"/>'.format(*(number(value, 4) for value in shown))
    clip = f"{ID_MARK}frame.{hashlib.sha256(frame.encode()).hexdigest()[:8]}"
    body = f'<g transform="matrix({matrix})">{body}</g>'
    body = f'<clipPath id="{clip}">{frame}</clipPath><g clip-path="url(#{clip})">{body}</g>'
    dpi = min((raster.width / printed * MM_PER_INCH for raster, printed in rasters if printed), default=LEAST_DPI)
    art, problems = reviewed(Art(body, box, rasters))
    return art, dpi, problems


def _painted_as(letters: Paint, body: str, width: float) -> str:
    """An icon's art with the letters' paint. Its own strokes would hide their outline, so a wider copy lies below."""
    group = f'<g{"".join(_LETTER_PAINT.findall(letters.attributes))} stroke-width="{number(width, 4)}">'
    if not width or not _OWN_STROKE.search(body):
        return f"{group}{body}</g>"
    wider = _STROKE_WIDTH.sub(lambda own: f' stroke-width="{number(float(own[1]) + width, 4)}"', body)
    return f"{group}{_OWN_STROKE.sub('', wider)}</g>{body}"


def fit_image(
    picture: Picture,
    name: str,
    box: Rect,
    aspect: str,
    scale: float,
    color: str = "#000000",
    art_of: Callable[[Picture, float, float, str, str], _PictureArt] = picture_art,
) -> SlotContent:
    """A picture in a box, with a warning if it would print blurred.

    `scale` is the mm in one of the box's units. The art is made at its printed size, and so shared at that size.
    """
    width, height = round(box.width * scale, 3), round(box.height * scale, 3)
    if min(width, height) <= 0:
        return SlotContent()
    art, dpi, problems = art_of(picture, width, height, aspect, color)
    problems += picture.problems if isinstance(picture, SvgImage) else ()
    if dpi < LEAST_DPI - 0.5:
        message = f"{quoted(name)} would print at {dpi:.0f} dpi, and look blurred below {LEAST_DPI}"
        hint = f"use a picture with {LEAST_DPI / max(dpi, 0.01):.1f} times as many pixels each way, or print it smaller"
        problems += (Problem(warning("low-resolution", message, hint, None), name),)
    place = translation(box.x, box.y) @ scaling(box.width / width, box.height / height)
    return SlotContent(arts=(ArtLayer(art, place),), problems=problems)


def placeholder(label: str, box: Rect, scale: float, typesetter: Typesetter, problem: Problem | None) -> SlotContent:
    """A gray box that says what should have been there."""
    width, height = max(box.width * scale, 0.001), max(box.height * scale, 0.001)
    size = f'width="{number(width)}" height="{number(height)}"'
    art = Art(f'<rect {size} fill="#eeeeee" stroke="#999999" stroke-width="0.5"/>', Rect(0, 0, width, height))
    layer = ArtLayer(art, translation(box.x, box.y) @ scaling(box.width / width, box.height / height))
    room = box.grown(-min(box.width, box.height) / 12)
    pieces = [StyledText(label[:200], Style(paint=Paint.solid((70, 70, 70))))]
    block = typesetter.block(pieces, min(3 / (scale or 1), box.height / 4) or 1, room.width).split(room.height)[0]
    runs, _ = block.place(room.x, room.y + (room.height - block.height) / 2, room.width, "center")
    return SlotContent(tuple(runs), (layer,), (problem,) if problem else ())
