"""Fits a picture or icon into its box, as art."""

import hashlib
import re
from collections.abc import Callable, Mapping

from cardgen.diagnostics import Problem, quoted, warning
from cardgen.render.face import Art, ArtLayer, SlotContent
from cardgen.render.images.loader import Picture, SvgImage
from cardgen.render.images.raster import Raster
from cardgen.render.text.line_breaking import Typesetter
from cardgen.render.text.style import Paint, Style, StyledText
from cardgen.svg.matrix import IDENTITY, number, scaling, translation
from cardgen.svg.tree import Nodes, SvgNode, box_attributes, rewritten, transformed, walk, without, write
from cardgen.svg.values import fitted
from cardgen.svg.viewport import with_defaults_in_view
from cardgen.units import MM_PER_INCH, Rect

ASPECTS = {"contain": "xMidYMid meet", "cover": "xMidYMid slice", "stretch": "none"}
LEAST_DPI = 150
# A picture takes nothing from the group that it stands in but its color.
RESET_STYLE = {
    "stroke": "none",
    "stroke-width": "1",
    "stroke-dasharray": "none",
    "fill-opacity": "1",
    "stroke-opacity": "1",
    "fill-rule": "nonzero",
}
_LETTER_PAINT = ("stroke", "stroke-linejoin", "stroke-opacity", "fill-opacity", "paint-order")
_PLAIN_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")

PictureArt = Callable[[Picture, float, float, str, str, Paint | None], tuple[Art, float, tuple[Problem, ...]]]
"""`picture_art`, or the same with a cache."""


def view_of(picture: Picture) -> Rect:
    """A picture's rectangle in its own units, which are pixels for a raster."""
    return picture.view if isinstance(picture, SvgImage) else Rect(0, 0, picture.width, picture.height)


def picture_art(
    picture: Picture, width: float, height: float, aspect: str, color: str, letters: Paint | None
) -> tuple[Art, float, tuple[Problem, ...]]:
    """A picture as art of this size in mm, the lowest resolution in it, and its problems at this size.

    An icon among `letters`, whose stroke is in mm, is outlined and see-through as they are.
    """
    box, view = Rect(0, 0, width, height), view_of(picture)
    matrix = fitted(view, box, aspect)
    zoom = max(matrix.a, matrix.d)
    if isinstance(picture, Raster):
        size = {"width": str(picture.width), "height": str(picture.height), "preserveAspectRatio": "none"}
        drawing = SvgNode("image", size | {"href": picture.digest})
        rasters: tuple[tuple[Raster, float], ...] = ((picture, picture.width * zoom),)
    else:
        nodes = with_id_prefix(with_defaults_in_view(picture.nodes, view, matrix), f"{picture.digest}.")
        if letters:
            nodes = _painted_as(letters, nodes, letters.stroke_width / zoom)
        drawing = SvgNode("g", {"fill": color, "color": color, **RESET_STYLE}, nodes)
        rasters = tuple((raster, across * zoom) for raster, across in picture.rasters)
    shown = box if "slice" in aspect else matrix.bounds(view)
    if letters:
        shown, box = shown.grown(letters.stroke_width), box.grown(letters.stroke_width)
    frame = SvgNode("rect", box_attributes(shown))
    clip = SvgNode("clipPath", {"id": f"frame.{hashlib.sha256(write([frame]).encode()).hexdigest()[:8]}"}, (frame,))
    clipped = SvgNode("g", {"clip-path": f"url(#{clip.get('id')})"}, (transformed((drawing,), matrix),))
    dpi = min((raster.width / printed * MM_PER_INCH for raster, printed in rasters if printed), default=LEAST_DPI)
    art, problems = Art.reviewed((clip, clipped), box, rasters)
    return art, dpi, problems


def with_id_prefix(nodes: Nodes, prefix: str) -> Nodes:
    """A picture whose ids differ from those of any art that it is drawn into."""

    def renamed(name: str, value: str) -> str:
        if name == "href" and value.startswith("#"):
            return f"#{prefix}{value[1:]}"
        return prefix + value if name == "id" else value.replace("url(#", f"url(#{prefix}")

    if not any(node.tag == "defs" or node.tag == "clipPath" for node in walk(nodes)):
        return nodes
    return rewritten(nodes, lambda node: node.updated({key: renamed(key, node.get(key)) for key in node.attributes}))


def _painted_as(letters: Paint, nodes: Nodes, width: float) -> Nodes:
    """An icon's art with the letters' paint. Its own strokes would hide their outline, so a wider copy lies below."""
    paint = {name: value for name, value in letters.attributes if name in _LETTER_PAINT and not value.startswith("url")}
    paint["stroke-width"] = number(width, 4)
    if not width or not any(node.get("stroke") for node in walk(nodes)):
        return (SvgNode("g", paint, nodes),)

    def wider(node: SvgNode) -> SvgNode:
        attributes = without(node.attributes, ("stroke",))
        if _PLAIN_NUMBER.fullmatch(own := node.get("stroke-width")):
            attributes["stroke-width"] = number(float(own) + width, 4)
        return SvgNode(node.tag, attributes, node.children)

    return SvgNode("g", paint, rewritten(nodes, wider)), *nodes


def fit_image(
    picture: Picture,
    name: str,
    box: Rect,
    aspect: str,
    scale: float,
    color: str = "#000000",
    letters: Paint | None = None,
    art_of: PictureArt = picture_art,
) -> SlotContent:
    """A picture in a box, with a warning if it would print blurred.

    `scale` is the mm in one of the box's units. The art is made at its printed size, and so shared at that size.
    """
    width, height = round(box.width * scale, 3), round(box.height * scale, 3)
    if min(width, height) <= 0:
        return SlotContent()
    art, dpi, problems = art_of(picture, width, height, aspect, color, letters)
    problems += picture.problems if isinstance(picture, SvgImage) else ()
    if dpi < LEAST_DPI - 0.5:
        message = f"{quoted(name)} would print at {dpi:.0f} dpi, and look blurred below {LEAST_DPI}"
        hint = f"use a picture with {LEAST_DPI / max(dpi, 0.01):.1f} times as many pixels each way, or print it smaller"
        problems += (Problem(warning("low-resolution", message, hint, None), name),)
    place = translation(box.x, box.y) @ scaling(box.width / width, box.height / height)
    return SlotContent(arts=(ArtLayer(art, place),), problems=problems)


def painted_over(picture: SvgImage, box: Rect, aspect: str, paint: Mapping[str, str]) -> ArtLayer:
    """A gradient or pattern of the template over `box`, which shows where an icon has no color of its own.

    The icon is a mask, since its units are not the template's, in which the paint is laid out.
    """
    in_masks = {inner for node in walk(picture.nodes) if node.tag == "mask" for inner in walk((node,))}

    def blackened(node: SvgNode) -> SvgNode:
        own = (name for name in ("fill", "stroke", "color") if node.get(name, "none") not in ("none", "currentColor"))
        black = SvgNode("g", {}) if node.tag == "image" else node.updated(dict.fromkeys(own, "#000000"))
        return node if node in in_masks else black

    stencil = picture._replace(digest=f"{picture.digest}m", nodes=rewritten(picture.nodes, blackened), rasters=())
    shapes = (transformed(picture_art(stencil, *box[2:], aspect, "#ffffff", None)[0].nodes, translation(*box[:2])),)
    name, area = f"paint.{hashlib.sha256(write(shapes).encode()).hexdigest()[:8]}", box_attributes(box)
    mask = SvgNode("mask", {"id": name, "maskUnits": "userSpaceOnUse", **area}, shapes)
    painted = SvgNode("rect", {**area, **paint, "stroke": "none", "mask": f"url(#{name})"})
    return ArtLayer(Art((mask, painted), box), IDENTITY)


def has_outer_paint(art: Art) -> bool:
    """Whether it is from `painted_over`, and so needs the template's definitions."""
    return art.nodes[0].tag == "mask"


def placeholder(label: str, box: Rect, scale: float, typesetter: Typesetter, problem: Problem | None) -> SlotContent:
    """A gray box that says what should have been there."""
    width, height = max(box.width * scale, 0.001), max(box.height * scale, 0.001)
    gray = {"fill": "#eeeeee", "stroke": "#999999", "stroke-width": "0.5"}
    art = Art((SvgNode("rect", {"width": number(width), "height": number(height), **gray}),), Rect(0, 0, width, height))
    layer = ArtLayer(art, translation(box.x, box.y) @ scaling(box.width / width, box.height / height))
    room = box.grown(-min(box.width, box.height) / 12)
    pieces = [StyledText(label[:200], Style(paint=Paint.solid((70, 70, 70))))]
    block = typesetter.block(pieces, min(3 / (scale or 1), box.height / 4) or 1, room.width).split(room.height)[0]
    runs, _ = block.place(room.x, room.y + (room.height - block.height) / 2, room.width, "center")
    return SlotContent(tuple(runs), (layer,), (problem,) if problem else ())
