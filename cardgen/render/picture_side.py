"""Draws one side of a deck from finished pictures, which a column names, with no template."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from cardgen.diagnostics import Fault, Problem, error, quoted, warning
from cardgen.model.game import Pictures
from cardgen.model.table import Card
from cardgen.render.face import ArtLayer, Face, Layer, SlotContent, TextLayer
from cardgen.render.images.fit import ASPECTS, fit_image, placeholder, view_of
from cardgen.render.images.loader import Picture
from cardgen.render.images.raster import Raster
from cardgen.render.resources import Resources
from cardgen.svg.matrix import IDENTITY, rotation, translation
from cardgen.svg.values import fitted
from cardgen.units import Rect, Size

_TOLERANCE = 0.03
_EXACT = 0.004
_USUAL_BLEEDS = (0, 3.175, 3)
"""In mm. A bleed changes a card's proportions by less than the tolerance."""


class PictureSide:
    """The front or back of a deck, as one picture for each card. A blank cell leaves an `optional` side out."""

    def __init__(self, resources: Resources, source: Pictures, size: Size, bleed: float, optional: bool) -> None:
        self._resources, self._source, self._optional = resources, source, optional
        self._size, self._bleed = size, bleed
        self._faces: dict[str, tuple[Face, list[Problem]]] = {}

    def draw(self, card: Card, _variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        column = self._source.column
        name = card.fields.get(column, "").strip()
        if not name and (self._optional or column not in card.fields):
            return None, []
        if not name:
            message = f"{quoted(card.name)} names no picture in the column {quoted(column)}"
            return None, [Problem(error("missing-file", message, "fill the cell in", card.at(column)))]
        if name not in self._faces:
            self._faces[name] = _picture_face(self._resources, name, self._size, self._source, self._bleed)
        return self._faces[name]


def placeholder_face(resources: Resources, label: str, size: Size, bleed: float) -> Face:
    """A gray face with a label, for a card that cannot be drawn."""
    return _face(size, bleed, [placeholder(label, Rect(0, 0, *size), 1, resources.typesetter, None)])


def _picture_face(
    resources: Resources, name: str, size: Size, source: Pictures, bleed: float
) -> tuple[Face, list[Problem]]:
    """The face of a picture that reaches its source's bleed past the trim. Its edge is extended for any more bleed."""
    try:
        picture = resources.images.picture(name)
    except Fault as fault:
        return placeholder_face(resources, name, size, bleed), [Problem.of_picture(fault, name)]
    view, own_bleed = view_of(picture), source.bleed
    sideways = (view.width - view.height) * (size.width - size.height) < 0
    turn = source.turn if sideways else 0
    trim = Rect(0, 0, *(size.turned() if turn else size))
    box = trim.grown(own_bleed)
    content = fit_image(picture, name, box, ASPECTS["cover"], 1)
    problems = list(content.problems)
    if _misfit(view, box) > _TOLERANCE:
        wanted = f"{size} with {own_bleed:g} mm of bleed" if own_bleed else str(size)
        message = f"{quoted(name)} is {view.width:g} x {view.height:g}, which has other proportions than {wanted}"
        hint = "crop it, or correct the deck's `size` or the `bleed` that its pictures carry"
        if sideways and not turn:
            hint = f"to turn it, add `turn: left` or `turn: right` beside `picture`; or {hint}"
        problems.append(Problem(warning("cropped-picture", message + ", so it is cropped", hint, None), name))
    elif _misfit(view, box) > 2 * _EXACT:
        for carried in (usual for usual in _USUAL_BLEEDS if _misfit(view, trim.grown(usual)) < _EXACT):
            looks = f"{carried:g} mm of bleed" if carried else "no bleed"
            message = f"{quoted(name)} has the proportions of {size} with {looks}, so it prints at the wrong size"
            hint = f"write `bleed: {carried:g}mm` beside `picture`"
            problems.append(Problem(warning("assumed-bleed", message, hint, None), name))
            break
    contents = [content] if bleed <= own_bleed else _extend_edges(picture, content, box, bleed - own_bleed)
    if turn:
        place = (
            translation(size.width / 2, size.height / 2)
            @ rotation(turn)
            @ translation(-trim.width / 2, -trim.height / 2)
        )
        contents = [SlotContent(arts=tuple(ArtLayer(art, place @ own) for art, own in part.arts)) for part in contents]
    return _face(size, bleed, contents), problems


def _misfit(view: Rect, box: Rect) -> float:
    return abs(view.width / view.height * box.height / box.width - 1)


def _extend_edges(picture: Picture, plain: SlotContent, box: Rect, more: float) -> list[SlotContent]:
    if not isinstance(picture, Raster):
        return [fit_image(picture, "", box.grown(more), ASPECTS["cover"], 1), plain]
    matrix = fitted(view_of(picture), box, ASPECTS["cover"])
    pixels = math.ceil(more / matrix.a)
    whole = matrix.bounds(view_of(picture).grown(pixels))
    return [fit_image(picture.extended(pixels, pixels), "", whole, ASPECTS["stretch"], 1)]


def _face(size: Size, bleed: float, contents: Iterable[SlotContent]) -> Face:
    layers: list[Layer] = []
    for content in contents:
        layers += [*content.arts, TextLayer(content.runs, IDENTITY)] if content.runs else content.arts
    return Face(size, bleed, tuple(layers))
