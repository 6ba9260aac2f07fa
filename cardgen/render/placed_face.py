"""A card's face as a part of another face, for `face()`."""

import hashlib

from cardgen.render.face import CONTENT, Art, ArtLayer, Face, GroupLayer, Layer, TextLayer, content_image
from cardgen.render.images.fit import with_id_prefix
from cardgen.render.text.outlines import outlined
from cardgen.svg.matrix import IDENTITY, scaling, translation
from cardgen.svg.tree import SvgNode, rewritten, transformed
from cardgen.units import Rect


def placed_face(face: Face, at: Rect) -> GroupLayer:
    """The face on white paper, cut along its outline, and scaled to lie `at` a box of its own proportions."""
    box, cut = Rect(0, 0, *face.size).grown(1), SvgNode("path", {"d": face.outline.path})
    paper = ArtLayer(Art((cut.updated({"fill": "#ffffff"}),), box), IDENTITY)
    clip = SvgNode("clipPath", {"id": "cut"}, (cut,)), SvgNode("g", {"clip-path": "url(#cut)"}, (content_image(box),))
    scale = at.width / face.size.width
    return GroupLayer(
        Art(clip, box), (paper, *face.layers), translation(at.x, at.y) @ scaling(scale, scale), is_card=True
    )


def as_node(layer: Layer) -> SvgNode:
    """A layer as plain art, with its text as outlines, for where it cannot stay a layer: under a filter, say."""
    if isinstance(layer, TextLayer):
        return transformed(outlined(layer.runs) if layer.visible else (), layer.matrix)
    nodes = with_id_prefix(layer.art.nodes, f"{hashlib.sha256(layer.art.body.encode()).hexdigest()[:12]}.")
    if isinstance(layer, GroupLayer):
        content = SvgNode("g", {}, tuple(map(as_node, layer.layers)))
        nodes = rewritten(nodes, lambda node: content if node.get("href") == CONTENT else node)
    return transformed(nodes, layer.matrix)
