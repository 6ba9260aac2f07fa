"""Finds text that cannot be told from what lies under it, by reading a face's art and without drawing it.

The color under a text is known as a range. What cannot be told cheaply, such as a pattern, may be any color, and a text
is reported only if the whole range is too near its own. Outlined, translucent and shadowed text is taken as meant.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cardgen.diagnostics import CardgenError, Problem, quoted, warning
from cardgen.model.outline import Outline, edges_of
from cardgen.render.face import Art, ArtLayer, GroupLayer, Layer, TextLayer, content_image
from cardgen.render.images.raster import Raster, open_image
from cardgen.render.slots import FilledSlot
from cardgen.render.text.outlines import glyph_boxes
from cardgen.render.visibility import WATERMARK_OPACITY, bounds, is_backing, text_box
from cardgen.svg.matrix import IDENTITY
from cardgen.svg.shapes import control_box
from cardgen.svg.tree import PlacedNode, Placements
from cardgen.svg.values import RGB, hex_color, measure, parse_color
from cardgen.units import MM_PER_POINT, Rect, Size

if TYPE_CHECKING:
    from PIL.Image import Image

_Tints = Sequence[tuple[RGB, float]]
"""The colors that something may have, each with its opacity."""
_Under = tuple[tuple[ArtLayer, tuple[ArtLayer, ...]], ...]
"""Layers of art, bottom first, each with the art of the groups that hold it."""

_LEAST_CONTRAST = 1.8
_LARGE_MM, _LEAST_CONTRAST_IF_LARGE = 24 * MM_PER_POINT, 1.4
_FLARE = 0.1
"""Added to both luminances, as in WCAG's ratio. It is twice a screen's, since ink is never quite black."""
_FAINT_SHARE = 0.3
_MOST_SAMPLES = 24
_THUMBNAIL_PIXELS = 64
_THIN_STROKE_MM = 0.8
_STEPS_A_CURVE = 3
_MOST_LAYERS = 400
_MOST_NODES = 500
_MOST_PATH_CHARACTERS = 20_000
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)
_CLEAR: _Tints = ((_WHITE, 0),)
_SOLID: _Tints = ((_BLACK, 1), (_WHITE, 1))
_ANY: _Tints = (*_SOLID, *_CLEAR)


class _Area:
    """The place of a shape or picture in its art. A path is read only once something asks for it."""

    def __init__(self, placed: PlacedNode) -> None:
        self.placed = placed

    @cached_property
    def _outline(self) -> Outline:
        rings = self.placed.outlines(_STEPS_A_CURVE)
        return Outline.custom(*(tuple([self.placed.matrix.apply(*point) for point in ring]) for ring in rings))

    @cached_property
    def box(self) -> Rect:
        """Holds it all, and may be larger."""
        around = control_box(self.placed.node.get("d"))
        return self.placed.matrix.bounds(around) if around else self._outline.box

    def is_crossed(self, box: Rect) -> bool:
        return self._outline.box.meets(box) and self._outline.touches(box) and not self._outline.holds(box)

    def holds(self, box: Rect) -> bool | None:
        """Whether it holds a box, or None if its edge runs through it."""
        if not self._outline.box.meets(box):
            return False
        if box.width and self.is_crossed(box):
            return None
        x, y = box.center
        level = (edge for ring in self._outline.rings for edge in edges_of(ring) if (edge[1] > y) != (edge[3] > y))
        turns = sum(1 if by > ay else -1 for ax, ay, bx, by in level if ax + (y - ay) * (bx - ax) / (by - ay) > x)
        return bool(turns % 2 if self.placed.properties.get("fill-rule") == "evenodd" else turns)


class _Coat(NamedTuple):
    """A shape's fill, a stroke that has this `reach` to each side, or a `picture`. It shows within all its `clips`."""

    area: _Area
    tints: _Tints = ()
    opacity: float = 1
    clips: tuple[tuple[_Area, ...], ...] = ()
    reach: float = 0
    picture: Raster | None = None

    def tints_in(self, box: Rect) -> _Tints:
        """No tints if it does not touch the box. A box with no size is a point."""
        if not self.area.box.meets(box.grown(self.reach) if self.reach else box):
            return ()
        inside = (self.area.is_crossed(box.grown(self.reach)) and None) if self.reach else self.area.holds(box)
        clips = [{part.holds(box) for part in clip} for clip in self.clips if inside is not False]
        if inside is False or any(parts <= {False} for parts in clips):
            return ()
        tints = _pixel(self.picture, self.area.placed, box) if self.picture and not box.width else self.tints
        is_whole = inside and all(True in parts for parts in clips)
        return [*((color, alpha * self.opacity) for color, alpha in tints), *(() if is_whole else _CLEAR)]


class ContrastCheck:
    """Checks the faces of one side. Most texts are cleared by their box alone, which card after card shares."""

    def __init__(self) -> None:
        self._coats = lru_cache(maxsize=2 * _MOST_LAYERS)(_coats)
        self._needs_a_look = lru_cache(maxsize=1024)(self._may_be_faint)
        self._known_range = lru_cache(maxsize=1024)(self._range)

    def problems(self, layers: Sequence[Layer], slots: Sequence[FilledSlot]) -> Iterator[tuple[FilledSlot, Problem]]:
        texts = {id(filled.content.runs[0]): filled for filled in slots if filled.content.runs}
        under: _Under = ()
        for layer, groups in _flattened(layers, ())[:_MOST_LAYERS]:
            if type(layer) is ArtLayer:
                under += ((layer, groups),)
            elif type(layer) is TextLayer and layer.visible and (filled := texts.get(id(layer.runs[0]))):
                for color in {run.paint.color: None for run in layer.runs}:
                    if color and self._needs_a_look(under, text_box(filled), color):
                        ground = self._faint_on(_near(under, text_box(filled)), groups, layer, color)
                        if ground and not any(is_backing(other, filled) for other in texts.values()):
                            yield filled, _low_contrast(filled.content.text, color, ground)

    def _may_be_faint(self, under: _Under, box: Rect, color: RGB) -> bool:
        darkest, lightest = self._known_range(_near(under, box), box)
        between = _luminance(darkest) < _luminance(color) < _luminance(lightest)
        return between or min(_contrast(color, darkest), _contrast(color, lightest)) < _LEAST_CONTRAST

    def _faint_on(self, under: _Under, groups: Sequence[ArtLayer], text: TextLayer, color: RGB) -> RGB | None:
        """The color on which the letters of this color are lost, if a good share of them are."""
        letters = list(glyph_boxes([run for run in text.runs if run.paint.color == color]))
        points = [Rect(*text.matrix.apply(*box.center), 0, 0) for box in letters[:: len(letters) // _MOST_SAMPLES + 1]]
        ranges = [self._range(under, at) for at in points if min(self._opacities(groups, at)) > WATERMARK_OPACITY]
        least = _LEAST_CONTRAST if text.runs[0].size * text.matrix.scale < _LARGE_MM else _LEAST_CONTRAST_IF_LARGE
        faint = [ends[0] for ends in ranges if all(_contrast(color, end) < least for end in ends)]
        return faint[len(faint) // 2] if len(faint) > len(points) * _FAINT_SHARE else None

    def _range(self, under: _Under, box: Rect) -> tuple[RGB, RGB]:
        """The darkest and the lightest that a box may be."""
        stack: list[_Tints] = []
        for tints, groups in ((tints, groups) for art, groups in reversed(under) for tints in self._tints(art, box)):
            stack.append([(color, alpha * share) for share in self._opacities(groups, box) for color, alpha in tints])
            if all(alpha == 1 for _, alpha in stack[-1]):
                break
        darkest = lightest = _WHITE
        for tints in reversed(stack):
            darkest = min((_mixed(color, darkest, alpha) for color, alpha in tints), key=_luminance)
            lightest = max((_mixed(color, lightest, alpha) for color, alpha in tints), key=_luminance)
        return darkest, lightest

    def _tints(self, layer: ArtLayer, box: Rect) -> Iterator[_Tints]:
        """What a layer lays on a box of the face, from the top down."""
        if layer.matrix.scale and bounds(layer.matrix, layer.art.box).meets(box):
            box = layer.matrix.inverse().bounds(box)
            yield from filter(None, (coat.tints_in(box) for coat in self._coats(layer.art)))

    def _opacities(self, groups: Sequence[ArtLayer], box: Rect) -> set[float]:
        """How much of what lies in these groups may show in a box."""
        shares = {1.0}
        for group in groups:
            shares = {share * alpha for share in shares for _, alpha in next(self._tints(group, box), _CLEAR)}
        return shares


def _near(under: _Under, box: Rect) -> _Under:
    return tuple([(layer, groups) for layer, groups in under if bounds(layer.matrix, layer.art.box).meets(box)])


def _flattened(layers: Sequence[Layer], groups: tuple[ArtLayer, ...]) -> list[tuple[Layer, tuple[ArtLayer, ...]]]:
    found: list[tuple[Layer, tuple[ArtLayer, ...]]] = []
    for layer in layers:
        if type(layer) is GroupLayer and layer.is_card:
            # A card that face() placed counts as a picture of unknown colors.
            found.append((ArtLayer(layer.art, layer.matrix), groups))
        elif type(layer) is GroupLayer:
            found += _flattened(layer.layers, (*groups, ArtLayer(layer.art, layer.matrix)))
        else:
            found.append((layer, groups))
    return found


def _coats(art: Art) -> list[_Coat]:
    """From the top down. Art that is too intricate ends in a coat that may be anything."""
    placements = Placements(art.nodes, Size(*art.box[2:]))
    pictures = {raster.digest: raster for raster, _ in art.rasters}
    top = PlacedNode(placements.root, IDENTITY, {}, placements.size)
    coats: list[_Coat] = []
    waiting, characters = [_Coat(_Area(top))], 0
    for _ in range(_MOST_NODES):
        if not waiting:
            return coats
        coat = _with_effects(waiting.pop(), placements)
        placed, node = coat.area.placed, coat.area.placed.node
        if (characters := characters + len(node.get("d") or node.get("points"))) > _MOST_PATH_CHARACTERS:
            break
        if node.children or node.tag in ("g", "use"):
            waiting += [coat._replace(area=_Area(child)) for child in placements.children(placed)]
        elif placed.properties.get("visibility", "visible") != "visible":
            continue
        elif node.tag == "image":
            picture = None if coat.tints else pictures.get(node.get("href"))
            tints = coat.tints or (_ANY if picture and not picture.opaque else _SOLID)
            coats.append(coat._replace(tints=tints, picture=picture))
        else:
            width = placed.stroke_width * placed.matrix.scale
            for name, reach in [("stroke", width / 2)] * (width > _THIN_STROKE_MM) + [("fill", 0)]:
                if placed.properties.get(name) != "none":
                    coats.append(coat._replace(tints=coat.tints or _paint(placements, placed, name), reach=reach))
    return [*coats, _Coat(_Area(top._replace(node=content_image(art.box))), _ANY)]


def _with_effects(coat: _Coat, placements: Placements) -> _Coat:
    """The coat with its node's opacity and clip. Under a filter, a mask or a blend, it may be anything."""
    placed, node = coat.area.placed, coat.area.placed.node
    coat = coat._replace(opacity=coat.opacity * measure(node.get("opacity", "1")))
    is_known = node.tag != "svg" and all(node.get(name, "none") == "none" for name in ("filter", "mask", "style"))
    if clip := placements.linked(node.get("clip-path")):
        parts = tuple(map(_Area, placements.children(placements.content(clip, placed))))
        if clip.get("clipPathUnits") == "objectBoundingBox" or any(part.placed.node.tag == "use" for part in parts):
            return coat._replace(tints=_ANY)
        coat = coat._replace(clips=(*coat.clips, parts))
    return coat if is_known else coat._replace(tints=_ANY)


def _paint(placements: Placements, shape: PlacedNode, name: str) -> _Tints:
    """The tints of a shape's fill or stroke. A gradient may have the color of any of its stops."""
    paint, opacity = shape.properties.get(name, "#000000"), measure(shape.properties.get(f"{name}-opacity", "1"))
    stops = [(shape.properties.get("color", "#000000") if paint == "currentColor" else paint, "1")]
    if paint.startswith("url") and (server := placements.linked(paint)) and "Gradient" in server.tag:
        nodes = placements.with_inherited(server).children
        stops = [(stop.get("stop-color", "#000000"), stop.get("stop-opacity", "1")) for stop in nodes]
    colors = [(parse_color(text), measure(alpha)) for text, alpha in stops if text.startswith(("#", "rgb"))]
    tints = [(color[0], color[1] * alpha * opacity) for color, alpha in colors if color]
    return tints if len(tints) == len(stops) > 0 else _ANY


def _pixel(picture: Raster, placed: PlacedNode, point: Rect) -> _Tints:
    with suppress(CardgenError):
        thumbnail, (x, y) = _thumbnail(picture), placed.matrix.inverse().apply(point.x, point.y)
        across, down = int(x / picture.width * thumbnail.width), int(y / picture.height * thumbnail.height)
        red, green, blue, alpha = thumbnail.crop((across, down, across + 1, down + 1)).tobytes()
        return [((red, green, blue), alpha / 255)]
    return _ANY


@lru_cache(maxsize=64)
def _thumbnail(picture: Raster) -> "Image":
    colors, opacity = picture.for_pdf(min(_THUMBNAIL_PIXELS, picture.width))
    with open_image(colors) as image:
        thumbnail = image.convert("RGBA")
    if opacity:
        with open_image(opacity) as image:
            thumbnail.putalpha(image.convert("L"))
    return thumbnail


def _mixed(top: RGB, under: RGB, opacity: float) -> RGB:
    red, green, blue = (round(over * opacity + below * (1 - opacity)) for over, below in zip(top, under, strict=True))
    return red, green, blue


@lru_cache(maxsize=1024)
def _luminance(color: RGB) -> float:
    red, green, blue = (float((max(level, 0) / 255) ** 2.2) for level in color)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _contrast(color: RGB, ground: RGB) -> float:
    darker, lighter = sorted((_luminance(color), _luminance(ground)))
    return (lighter + _FLARE) / (darker + _FLARE)


def _low_contrast(text: str, color: RGB, ground: RGB) -> Problem:
    message = f"the text {quoted(text, 40)} is hard to read: it is {hex_color(color)} on {hex_color(ground)}"
    hint = "change one of the colors, or give the text an outline or a panel"
    return Problem(warning("low-contrast", message, hint, None), text)
