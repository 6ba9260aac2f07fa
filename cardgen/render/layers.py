"""Splits a resolved SVG into layers, so that the art which cards share is converted and stored once.

A `<text>` under a clip path goes this way. `split` makes the clipped group an `_Effect`, whose parts are the art before
the text, the text's slot, and the art after it. For each card, `LayerBuilder` has the slot filled (`slots.py`, then
`text/svg_element.py`), which gives a TextLayer within a GroupLayer. That layer's own art is only the clip, around a
stand-in picture (`content_image`), which `pdf/svg_converter.py` finds again in the converted art. `pdf/document.py`
puts the group's layers where the stand-in was, so the text is still text in the PDF.

Where the clip cannot be applied afterward (`is_separable`), or the template blends (`side.py`), the text is drawn into
the art as outlines, with invisible text over it for searching.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from cardgen.diagnostics import Span
from cardgen.render.face import Art, ArtLayer, GroupLayer, Layer, TextLayer, content_image
from cardgen.render.images.fit import has_outer_paint
from cardgen.render.slots import FaceSlots, FilledSlot, SlotFiller, rasters_in
from cardgen.render.template.functions import DrawCall
from cardgen.render.text.line_breaking import Run
from cardgen.render.text.outlines import outlined
from cardgen.svg import allowlist
from cardgen.svg.matrix import IDENTITY, Matrix
from cardgen.svg.resolve import GroupNode, ResolvedSvg, Slot, draws_anything
from cardgen.svg.tree import Nodes, SvgNode, references, transformed, without
from cardgen.svg.viewport import with_defaults_in_view, with_paints_in_view, with_percentages_in_view
from cardgen.units import Rect

_SEPARABLE_EFFECTS = ("clip-path", "mask", "opacity")


class _Effect(NamedTuple):
    """Parts that are drawn first, and then put into `art`, which is a group's clip, mask and opacity."""

    art: SvgNode
    parts: "tuple[Part, ...]"


Part = SvgNode | _Effect | None
"""A Slot gets layers of its own. Any other node is art, into which any slots within it are drawn. None only separates
the art before it from the art after it."""
IsSeparable = Callable[[ResolvedSvg, GroupNode], bool]


def split(svg: ResolvedSvg, box: Rect, separable: IsSeparable) -> list[Part]:
    """The SVG as parts, in drawing order. A group with an effect is only split if that is `separable`."""

    def parts_of(node: SvgNode) -> Iterable[Part]:
        if not isinstance(node, GroupNode) or _uses_a_frame(node):
            return [node]
        content = (part for child in node.children for part in parts_of(child))
        if not node.given.has_effect:
            return _grouped(node.attributes, content)
        if separable(svg, node):
            parts = _grouped(without(node.attributes, _SEPARABLE_EFFECTS), content)
            return [_Effect(_effect_art(node, svg.style.matrix, box), tuple(parts))]
        # A photograph under a filter gets a layer of its own, so that it is converted once however the cards differ.
        return [node] if next(node.element.iter("image"), None) is None else [None, node, None]

    return [part for page in svg.nodes for part in parts_of(page)]


def is_separable(svg: ResolvedSvg, group: GroupNode) -> bool:
    """Whether a group's effect can be laid over its content afterward, and there is art to share in that."""
    if group.get("filter", "none") != "none" or group.style.matrix.scale < 1e-3 or group.element.tag == "text":
        return False
    names = references((name, group.get(name)) for name in ("clip-path", "mask"))
    if any(name not in svg.by_id or _needs_bounds(svg.attributes(svg.by_id[name]).values) for name in names):
        return False
    return any(element.tag in allowlist.SLOT_ELEMENTS for element in group.element.iter())


def _grouped(attributes: Mapping[str, str], parts: Iterable[Part]) -> list[Part]:
    """The parts, with each stretch of art among them in a group that has these attributes."""
    grouped: list[Part] = []
    art: list[SvgNode] = []
    for part in parts:
        if isinstance(part, SvgNode) and not isinstance(part, Slot):
            art.append(part)
            continue
        inner = _Effect(part.art, tuple(_grouped(attributes, part.parts))) if isinstance(part, _Effect) else part
        grouped += [SvgNode("g", attributes, tuple(art)), inner]
        art = []
    return [*grouped, SvgNode("g", attributes, tuple(art))]


def _uses_a_frame(group: GroupNode) -> bool:
    used = group.children if group.element.tag == "use" else ()
    return any(isinstance(child, GroupNode) and child.element.tag in allowlist.VIEWPORTS for child in used)


def _needs_bounds(effect: Mapping[str, str]) -> bool:
    """Whether a clip or mask with these attributes may be sized by the box around what it applies to."""
    sized = effect.get("maskUnits") != "userSpaceOnUse" and effect.keys() & {"x", "y", "width", "height"}
    by_box = "objectBoundingBox" in (effect.get("clipPathUnits"), effect.get("maskContentUnits"))
    return bool(sized or by_box or effect.keys() & {"clip-path", "mask"})


def _effect_art(group: GroupNode, page: Matrix, box: Rect) -> SvgNode:
    """The group's effect in its own units, around the stand-in for its content, which is in the face's."""
    content = SvgNode("g", {"transform": f"matrix({group.style.matrix.inverse().exact})"}, (content_image(box),))
    effect = {name: value for name, value in group.attributes.items() if name in _SEPARABLE_EFFECTS}
    return SvgNode("g", {"transform": f"matrix({(page.inverse() @ group.style.matrix).exact})", **effect}, (content,))


class LayerBuilder:
    """Makes the layers of card after card from the parts of one SVG. Raises RenderError past a limit.

    `view` is the SVG's viewBox, and only `box` of the face will show.
    """

    def __init__(self, filler: SlotFiller, parts: Sequence[Part], view: Rect, box: Rect, origin: Span) -> None:
        self.svg, self._filler, self._view, self._box, self._origin = filler.svg, filler, view, box, origin
        self._parts = _drawn(parts)
        self._constant: dict[SvgNode, ArtLayer] = {}
        self.svg.check_size(tuple(_nodes_in(self._parts)))

    def build(self, calls: Sequence[DrawCall]) -> tuple[tuple[Layer, ...], list[FilledSlot]]:
        """The layers for one card's calls, bottom first, and the slots that went into them."""
        slots = FaceSlots(self._filler, calls)
        return self._layers(self._parts, slots), slots.filled

    def _layers(self, parts: Sequence[Part], slots: FaceSlots) -> tuple[Layer, ...]:
        layers: list[Layer] = []
        for part in parts:
            if isinstance(part, Slot):
                layers += self._slot_layers(part, slots)
            elif isinstance(part, _Effect):
                layers.append(GroupLayer(self._art_layers(part.art, slots)[0].art, self._layers(part.parts, slots)))
            elif part:
                art, texts = self._art_layers(part, slots)
                layers += [art, *texts]
        return tuple(layers)

    def _slot_layers(self, slot: Slot, slots: FaceSlots) -> list[Layer]:
        content, matrix = slots.fill(slot).content, slot.style.matrix
        if content.card:
            return [content.card._replace(matrix=matrix @ content.card.matrix)]
        layers: list[Layer] = [
            self._painted_layer(art.nodes, slot, slots) if has_outer_paint(art) else ArtLayer(art, matrix @ place)
            for art, place in content.arts
        ]
        for plain, group in groupby(content.runs, lambda run: _is_plain(run) and not content.shapes):
            runs = tuple(group)
            if not plain:
                layers.append(self._painted_layer(content.shapes or outlined(runs), slot, slots))
            layers.append(TextLayer(runs, matrix, plain))
        return layers

    def _painted_layer(self, shapes: Nodes, slot: Slot, slots: FaceSlots) -> ArtLayer:
        """A layer of shapes in a slot's units, with the template's gradients and patterns that paint them."""
        nodes, inside = slots.completed((transformed(shapes, slot.style.matrix),))
        return self._face_layer(with_paints_in_view(nodes, slot.style.viewport), IDENTITY, inside)

    def _art_layers(self, art: SvgNode, slots: FaceSlots) -> tuple[ArtLayer, Sequence[TextLayer]]:
        """A part of art, and the text that was drawn into it, unseen, to be searched."""
        if art in self._constant:
            return self._constant[art], ()
        nodes, inside = slots.completed((art,))
        layer = self._face_layer(with_percentages_in_view(nodes, self._view), self.svg.style.matrix, inside)
        slots.count([layer])
        if not inside:
            self._constant[art] = layer
        texts = (filled for filled in inside if filled.slot.shown and filled.content.runs)
        return layer, [TextLayer(text.content.runs, text.slot.style.matrix, visible=False) for text in texts]

    def _face_layer(self, nodes: Nodes, matrix: Matrix, inside: Sequence[FilledSlot]) -> ArtLayer:
        """A layer of a face, from art whose units `matrix` turns into mm, and the slots that were drawn into it."""
        nodes = with_defaults_in_view(nodes, self._view, matrix)
        nodes = nodes if matrix == IDENTITY else (transformed(nodes, matrix),)
        art, problems = Art.reviewed(nodes, self._box, rasters_in(inside), self._origin)
        self.svg.problems += [problem for problem in problems if problem not in self.svg.problems]
        return ArtLayer(art, IDENTITY)


def _drawn(parts: Iterable[Part]) -> tuple[Part, ...]:
    """Without the art that is only empty groups."""
    kept = (part for part in parts if isinstance(part, _Effect) or (part and draws_anything((part,))))
    return tuple(_Effect(part.art, _drawn(part.parts)) if isinstance(part, _Effect) else part for part in kept)


def _nodes_in(parts: Iterable[Part]) -> Iterator[SvgNode]:
    for part in filter(None, parts):
        yield from (part.art, *_nodes_in(part.parts)) if isinstance(part, _Effect) else (part,)


def _is_plain(run: Run) -> bool:
    """Whether a PDF can draw it as text."""
    return run.paint.color is not None and not run.font.in_color
