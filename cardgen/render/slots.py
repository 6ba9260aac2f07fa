"""Fills an SVG's slots with text, icons and pictures, and draws into the art those that get no layers of their own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn, Protocol

from cardgen import limits
from cardgen.diagnostics import Fault, Problem, RenderError, error
from cardgen.render.face import ArtCount, ArtLayer, Rasters, SlotContent, arts_in
from cardgen.render.images.fit import ASPECTS, RESET_STYLE, PictureArt, fit_image, painted_over, placeholder, view_of
from cardgen.render.images.loader import Picture, SvgImage
from cardgen.render.images.raster import Raster
from cardgen.render.placed_face import as_node, placed_face
from cardgen.render.template.functions import DrawCall, ImageCall, TextCall
from cardgen.render.text.box import TextBox
from cardgen.render.text.checks import borrowed_letter
from cardgen.render.text.line_breaking import InlineIcon, Typesetter
from cardgen.render.text.outlines import outlined
from cardgen.render.text.style import Paint
from cardgen.render.text.svg_element import text_content
from cardgen.svg.allowlist import MARKERS
from cardgen.svg.attributes import bad_color, checked_paint, unsupported
from cardgen.svg.parse import refuse_size
from cardgen.svg.resolve import InheritedStyle, ResolvedSvg, Slot
from cardgen.svg.tree import Nodes, SvgNode, attributes_in, references, transformed, walk
from cardgen.svg.values import css_color
from cardgen.units import Rect

_MOST_CACHED_SLOTS = 2_000
_CLEAR = css_color((0, 0, 0), 0)
_HARD_PIXELS = ("pixelated", "crisp-edges", "optimizespeed")
_RESET_FOR_TEXT = {"fill-opacity": "1", "visibility": "visible", **dict.fromkeys(MARKERS, "none")}
"""What the outlines of a text must not take from the groups around them."""
_RESET_FOR_CARD = {**_RESET_FOR_TEXT, **RESET_STYLE, "fill": "#000000", "color": "#000000"}


class PictureSource(Protocol):
    """Where slots get their pictures, as from `picture_cache.py`. Finding one raises Fault."""

    def picture(self, name: str) -> Picture: ...
    def linked(self, link: str, base: Path) -> Picture: ...
    def icon(self, name: str) -> Picture: ...

    art: PictureArt


class FilledSlot(NamedTuple):
    """A slot and its content. `call` is the number of the template's call that asked for it, if one did."""

    content: SlotContent
    slot: Slot
    call: int | None


class SlotFiller:
    """Makes the content of one SVG's slots, and keeps it for other cards. Links start from the folder `base`."""

    def __init__(self, svg: ResolvedSvg, pictures: PictureSource, typesetter: Typesetter, base: Path) -> None:
        self.svg, self._pictures, self._typesetter, self._base = svg, pictures, typesetter, base
        self._known: dict[tuple[Slot, DrawCall | None], SlotContent] = {}
        self._boxes: dict[object, TextBox] = {}

    def content(self, slot: Slot, call: DrawCall | None) -> SlotContent:
        if (content := self._known.get((slot, call))) is None:
            if len(self._known) > _MOST_CACHED_SLOTS:
                self._known.clear()
                self._boxes.clear()
            if isinstance(call, TextCall):
                content = self._with_icons(*self._box_for(slot, call).set(call), slot.style)
            elif call:
                content = self._image_call(call, slot.style)
            elif slot.tag == "image":
                content = self._image_element(slot)
            else:
                content = self._with_icons(*text_content(slot, self.svg, self._typesetter), slot.style)
            if borrowed := borrowed_letter(content.text, content.runs):
                content = content._replace(problems=content.problems + borrowed)
            content = self._known[slot, call] = _as_clip(content, slot.style) if slot.style.clip else content
        return content

    def _box_for(self, slot: Slot, call: TextCall) -> TextBox:
        if (key := (slot, call.look)) not in self._boxes:
            self._boxes[key] = TextBox(call, slot.style, self.svg.style.matrix.scale, self._typesetter)
        return self._boxes[key]

    def _with_icons(self, content: SlotContent, inline: Sequence[InlineIcon], style: InheritedStyle) -> SlotContent:
        """A text with the icons in its lines, each painted as the letters around it."""
        icons = []
        for name, box, paint in inline:
            fill = (
                css_color(paint.color)
                if paint.color
                else paint.fill
                if paint.fill[:1] in ("#", "r", "u")
                else "#000000"
            )
            letters = None if paint.color else paint._replace(stroke_width=paint.stroke_width * style.matrix.scale)
            icons.append(self._image_call(ImageCall(name, box, "contain", True, fill), style, letters))
        if not icons:
            return content
        problems = tuple(problem._replace(text=content.text) for icon in icons for problem in icon.problems)
        arts = tuple(art for icon in icons for art in icon.arts)
        return content._replace(arts=arts, problems=content.problems + problems)

    def _image_call(self, call: ImageCall, style: InheritedStyle, letters: Paint | None = None) -> SlotContent:
        if not call.name or style.hidden:
            return SlotContent()
        if call.face:
            return SlotContent(card=placed_face(call.face, call.box))
        try:
            paint = checked_paint("fill", call.fill.strip()) if call.fill.strip() else ""
        except ValueError:
            return SlotContent(problems=(bad_color(call.fill),))
        if not self.svg.by_id.keys() >= set(references([("fill", paint)])):
            return SlotContent(problems=(bad_color(call.fill),))
        paint = paint or (style.properties.get("fill", "") if call.icon else "")
        color = paint if paint.startswith(("#", "rgba")) else style.properties.get("color", "#000000")
        try:
            picture = self._pictures.icon(call.name) if call.icon else self._pictures.picture(call.name)
        except Fault as fault:
            return self._placeholder(fault, call.name, call.box, style)
        aspect, is_painted = ASPECTS[call.fit], paint.startswith("url")
        content = self._fit(picture, call.name, call.box, aspect, style, _CLEAR if is_painted else color, letters)
        if not (is_painted and content.arts and isinstance(picture, SvgImage)):
            return content
        art, place = content.arts[0]
        box = call.box if letters else place.bounds(art.box)
        opacity = dict(letters.attributes if letters else ()).get("fill-opacity", "1")
        over = painted_over(picture, box, aspect, {"fill": paint, "fill-opacity": opacity})
        return content._replace(arts=(*content.arts, over))

    def _image_element(self, slot: Slot) -> SlotContent:
        given, style = self.svg.attributes(slot.element).values, slot.style
        link = given.get("href", "")
        if not link or style.hidden:
            return SlotContent()
        box = style.box({"width": "0", "height": "0", **given})
        name = "an embedded picture" if link.startswith("data:") else link
        try:
            picture = self._pictures.linked(link, self._base)
        except Fault as fault:
            return self._placeholder(fault, name, box, style)
        return self._fit(picture, name, box, given.get("preserveAspectRatio", ""), style, "#000000")

    def _placeholder(self, fault: Fault, name: str, box: Rect, style: InheritedStyle) -> SlotContent:
        return placeholder(name, box, style.matrix.scale, self._typesetter, Problem.of_picture(fault, name))

    def _fit(
        self,
        picture: Picture,
        name: str,
        box: Rect,
        aspect: str,
        style: InheritedStyle,
        color: str,
        letters: Paint | None = None,
    ) -> SlotContent:
        if not (box.width and box.height):
            _, _, width, height = view_of(picture)
            zoom = box.width / width or box.height / height or 1
            box = box._replace(width=width * zoom, height=height * zoom)
        if isinstance(picture, Raster) and style.properties.get("image-rendering", "").lower() in _HARD_PIXELS:
            picture = replace(picture, pixelated=True)
        fit = partial(fit_image, picture, name, box, aspect, color=color, letters=letters, art_of=self._pictures.art)
        if not style.page_length:
            return fit(style.matrix.scale)
        # It may be drawn as large as the page, so it keeps pixels enough for that, and too few are not reported.
        content = fit(style.page_length / (max(box.width, box.height) or 1))
        return content._replace(problems=without_low_resolution(content.problems))


class FaceSlots:
    """Fills the slots of one face with what its `calls` ask for. Raises RenderError past a limit on text or art."""

    def __init__(self, filler: SlotFiller, calls: Sequence[DrawCall]) -> None:
        self._filler, self._calls = filler, calls
        self.filled: list[FilledSlot] = []
        self._letters, self._art = 0, ArtCount()

    def fill(self, slot: Slot) -> FilledSlot:
        number = slot.call if slot.call is not None and slot.call < len(self._calls) else None
        content = self._filler.content(slot, None if number is None else self._calls[number])
        self._letters += len(content.text)
        if self._letters > limits.FACE_TEXT_CHARACTERS:
            _refuse(f"{limits.FACE_TEXT_CHARACTERS:,} characters of text")
        if content.arts:
            self.count(content.arts)
        self.filled.append(filled := FilledSlot(content, slot, number))
        return filled

    def count(self, layers: Iterable[ArtLayer]) -> None:
        self._art.add(layers)
        if self._art.characters > limits.TEMPLATE_OUTPUT_CHARACTERS:
            _refuse(f"{limits.TEMPLATE_OUTPUT_CHARACTERS:,} characters of SVG")

    def completed(self, nodes: Nodes) -> tuple[Nodes, list[FilledSlot]]:
        """The nodes as art that stands alone, with its slots drawn in and its definitions added, and those slots."""
        start, characters = len(self.filled), 0
        drawn: dict[Slot, Nodes] = {}
        pieces, needed = [nodes], set()
        for index, piece in enumerate(pieces):
            for slot in [node for node in walk(piece) if isinstance(node, Slot)]:
                content = self.fill(slot).content
                drawn[slot] = _as_art(content, slot.style)
                characters += sum(len(layer.art.body) for layer in content.arts)
                characters += sum(len(node.get("d")) for node in walk(content.shapes or drawn[slot]))
                if characters > limits.TEMPLATE_OUTPUT_CHARACTERS:
                    refuse_size(None)
            pieces[index] = _with_slots_drawn(piece, drawn)
            for name in references(attributes_in(pieces[index])):
                if name not in needed:
                    needed.add(name)
                    pieces.append(self._filler.svg.definition(name))
        definitions = SvgNode("defs", {}, tuple(node for piece in pieces[1:] for node in piece))
        return (definitions, *pieces[0]) if needed else pieces[0], self.filled[start:]


def rasters_in(slots: Iterable[FilledSlot]) -> Rasters:
    """Each pixel picture in these slots, at the largest width that it has there."""
    widths: dict[Raster, float] = {}
    layers = (layer for slot in slots for layer in (*slot.content.arts, slot.content.card) if layer)
    for raster, width in (raster for art in arts_in(layers) for raster in art.rasters):
        widths[raster] = max(width, widths.get(raster, 0))
    return tuple(widths.items())


def without_low_resolution(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    return tuple(problem for problem in problems if problem.diagnostic.code != "low-resolution")


def _as_art(content: SlotContent, style: InheritedStyle) -> Nodes:
    if style.clip:
        return content.shapes
    if content.card:
        return (SvgNode("g", _RESET_FOR_CARD, (as_node(content.card),)),)
    pictures = (transformed(art.nodes, place) for art, place in content.arts)
    return (SvgNode("g", _RESET_FOR_TEXT, (*pictures, *(content.shapes or outlined(content.runs)))),)


def _with_slots_drawn(nodes: Nodes, drawn: Mapping[Slot, Nodes]) -> Nodes:
    """A copy of plain nodes, which holds on to nothing of the file, and in which an icon drawn twice is there twice."""
    copies: list[SvgNode] = []
    for node in nodes:
        if isinstance(node, Slot):
            copies += _with_slots_drawn(drawn[node], drawn)
        else:
            copies.append(SvgNode(node.tag, node.attributes, node.children and _with_slots_drawn(node.children, drawn)))
    return tuple(copies)


def _as_clip(content: SlotContent, style: InheritedStyle) -> SlotContent:
    """The content as outlines for a clip path. That can hold no group, so each has its own transform."""
    if content.arts or content.shapes or content.card:
        return SlotContent(problems=(unsupported("a picture or text on a path in a clip path", "use a mask"),))
    place = {"transform": f"matrix({style.clip})"}
    shapes = (SvgNode(shape.tag, {**place, **shape.attributes}) for shape in outlined(content.runs))
    return content._replace(shapes=tuple(shapes))


def _refuse(limit: str) -> NoReturn:
    raise RenderError(error("over-limit", f"one face has more than the limit of {limit}", "draw less on it", None))
