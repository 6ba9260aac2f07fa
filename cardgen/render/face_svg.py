"""A face as one SVG file that needs no font and no other file."""

from dataclasses import replace
from html import escape

from cardgen.render.face import Face, GroupLayer, TextLayer, content_image, svg_document
from cardgen.render.matrix import number
from cardgen.render.svg.opacities import without_rgba
from cardgen.render.text.line_breaking import Run
from cardgen.render.text.outlines import outlined
from cardgen.units import Rect


def face_svg(face: Face, bleed: float = 0, dpi: float = 300, searchable: bool = True) -> str:
    """A face as an SVG file that shows `bleed` mm past the trim."""
    return svg_document(face_markup(face, "f", dpi, searchable), Rect(0, 0, *face.size).grown(bleed))


def face_markup(face: Face, prefix: str, dpi: float = 300, searchable: bool = True) -> str:
    """A face's elements, in mm and not clipped. All its ids start with `prefix`."""
    elements = []
    for index, layer in enumerate(face.layers):
        if isinstance(layer, TextLayer):
            body = "".join(map(outlined, layer.runs)) if layer.visible else ""
            body += "".join(map(_searchable, layer.runs)) if searchable else ""
        else:
            body = without_rgba(layer.art).markup(f"{prefix}{index}-", dpi)
        if isinstance(layer, GroupLayer):
            content = face_markup(replace(face, layers=layer.layers), f"{prefix}{index}g", dpi, searchable)
            body = body.replace(content_image(layer.art.box), content)
        elements.append(f'<g transform="matrix({layer.matrix})">{body}</g>\n')
    return "".join(elements)


def _searchable(run: Run) -> str:
    """The words, unseen over their outlines, for searching, copying and screen readers."""
    place = f'x="{number(run.x)}" y="{number(run.y)}" font-size="{number(run.size)}" textLength="{number(run.width)}"'
    return f'<text {place} font-family="sans-serif" fill-opacity="0">{escape(run.text, quote=False)}</text>'
