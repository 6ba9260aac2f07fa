"""Faces that are finished pictures, and faces that stand in for what could not be drawn."""

import math
from collections.abc import Iterable

from cardgen.diagnostics import Fault, quoted, warning
from cardgen.render.face import Face, Layer, Lettering
from cardgen.render.figure import Figure
from cardgen.render.gallery import Picture
from cardgen.render.hanging import ASPECTS, hang, placeholder, view_of
from cardgen.render.matrix import IDENTITY
from cardgen.render.problem import Problem
from cardgen.render.raster import Raster
from cardgen.render.svg.values import fitted
from cardgen.render.workshop import Workshop
from cardgen.units import Rect, Size

_TOLERANCE = 0.03


def finished_face(
    workshop: Workshop, name: str, size: Size, carried: float, bleed: float
) -> tuple[Face, list[Problem]]:
    """A picture that reaches `carried` mm past the trim. Its edge is extended to make up any more bleed."""
    try:
        picture = workshop.gallery.picture(name)
    except Fault as fault:
        return stand_in(workshop, name, size, bleed), [Problem.of_picture(fault, name)]
    box, view = Rect(0, 0, *size).grown(carried), view_of(picture)
    figure = hang(picture, name, box, ASPECTS["cover"], 1)
    problems = list(figure.problems)
    if abs(view.width / view.height * box.height / box.width - 1) > _TOLERANCE:
        wanted = f"{size} with {carried:g} mm of bleed" if carried else str(size)
        message = f"{quoted(name)} is {view.width:g} x {view.height:g}, which has other proportions than {wanted}"
        hint = "crop it, or correct the deck's `size` or the `bleed` that its pictures carry"
        problems.append(Problem(warning("cropped-picture", message + ", so it is cropped", hint, None), name))
    figures = [figure] if bleed <= carried else _extended(picture, figure, box, bleed - carried)
    return _face(size, bleed, figures), problems


def _extended(picture: Picture, plain: Figure, box: Rect, more: float) -> list[Figure]:
    if not isinstance(picture, Raster):
        return [hang(picture, "", box.grown(more), ASPECTS["cover"], 1), plain]
    matrix = fitted(view_of(picture), box, ASPECTS["cover"])
    pixels = math.ceil(more / matrix.a)
    whole = matrix.bounds(view_of(picture).grown(pixels))
    return [hang(picture.extended(pixels, pixels), "", whole, ASPECTS["stretch"], 1)]


def stand_in(workshop: Workshop, label: str, size: Size, bleed: float) -> Face:
    return _face(size, bleed, [placeholder(label, Rect(0, 0, *size), 1, workshop.typesetter, None)])


def _face(size: Size, bleed: float, figures: Iterable[Figure]) -> Face:
    layers: list[Layer] = []
    for figure in figures:
        layers += [*figure.stamps, Lettering(figure.runs, IDENTITY)] if figure.runs else figure.stamps
    return Face(size, bleed, tuple(layers))
