"""A face as one SVG file that needs no font and no other file."""

from dataclasses import replace
from html import escape

from cardgen.render.face import Art, Face, GroupLayer, PictureLink, TextLayer, content_image, svg_document
from cardgen.render.images.raster import Raster
from cardgen.render.text.line_breaking import Run
from cardgen.render.text.outlines import outlined
from cardgen.svg import allowlist
from cardgen.svg.matrix import number
from cardgen.svg.tree import Placements, SvgNode, rewritten, write
from cardgen.svg.values import hex_color, parse_color
from cardgen.units import Rect, Size

_OWN_OPACITY = {"stop-color": "stop-opacity", "flood-color": "flood-opacity"}


def face_svg(
    face: Face, bleed: float = 0, dpi: float = 300, searchable: bool = True, link: PictureLink = Raster.data_uri
) -> str:
    """A face as an SVG file that shows `bleed` mm past the trim."""
    return svg_document(face_markup(face, "f", dpi, searchable, link), Rect(0, 0, *face.size).grown(bleed))


def face_markup(
    face: Face, prefix: str, dpi: float = 300, searchable: bool = True, link: PictureLink = Raster.data_uri
) -> str:
    """A face's elements, in mm and not clipped. All its ids start with `prefix`."""
    elements = []
    for index, layer in enumerate(face.layers):
        if isinstance(layer, TextLayer):
            body = write(outlined(layer.runs)) if layer.visible else ""
            body += "".join(map(_searchable, layer.runs)) if searchable else ""
        else:
            body = _without_rgba(layer.art).markup(f"{prefix}{index}-", dpi, link)
        if isinstance(layer, GroupLayer):
            content = face_markup(replace(face, layers=layer.layers), f"{prefix}{index}g", dpi, searchable, link)
            body = body.replace(write([content_image(layer.art.box)]), content)
        elements.append(f'<g transform="matrix({layer.matrix})">{body}</g>\n')
    return "".join(elements)


def _searchable(run: Run) -> str:
    """The words, unseen over their outlines, for searching, copying and screen readers."""
    place = f'x="{number(run.x)}" y="{number(run.y)}" font-size="{number(run.size)}" textLength="{number(run.width)}"'
    return f'<text {place} font-family="sans-serif" fill-opacity="0">{escape(run.text, quote=False)}</text>'


def _without_rgba(art: Art) -> Art:
    """The art with a plain color and an opacity for each `rgba()`, which Inkscape 1.2 and others would draw black."""
    if '="rgba' not in art.body:
        return art
    places = Placements(art.nodes, Size(*art.box[2:])).places

    def plain(node: SvgNode) -> SvgNode:
        changes = {}
        # A color and an opacity are inherited apart, so whatever sets either one must state their product.
        for name in ("fill", "stroke") if node in places else ():
            if node.attributes.keys() & {name, f"{name}-opacity", "color"} or node.tag in allowlist.DEFINITIONS:
                given = places[node][0].properties
                paint = given.get("color", "") if given.get(name) == "currentColor" else given.get(name, "")
                changes[f"{name}-opacity"] = _opacity(paint, given.get(f"{name}-opacity", "1"))
        for name, value in node.attributes.items():
            if name in allowlist.COLORS and value.startswith("rgba") and (color := parse_color(value)):
                changes[name] = hex_color(color[0])
                if opacity := _OWN_OPACITY.get(name):
                    changes[opacity] = _opacity(value, node.get(opacity, "1"))
        return node.updated(changes)

    return art.with_nodes(rewritten(art.nodes, plain))


def _opacity(paint: str, opacity: str) -> str:
    color = parse_color(paint) if paint.startswith("rgba") else None
    return number(color[1] * float(opacity), 4) if color and opacity != "inherit" else opacity
