"""Finds the texts, icons and pictures that are cut off or hidden on the finished face, and text on other text.

Whatever cannot be told cheaply is taken to hide nothing, so an answer of "hidden" is always true. Areas are in mm.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cardgen.diagnostics import Fault, Problem, error, quoted, warning
from cardgen.model.outline import Outline
from cardgen.render.images.fit import ASPECTS, view_of
from cardgen.render.images.raster import Raster
from cardgen.render.slots import FilledSlot, PictureSource
from cardgen.render.template.functions import DrawCall, ImageCall, TextCall
from cardgen.render.template.runner import TemplateOutput
from cardgen.render.text.line_breaking import Run
from cardgen.render.text.outlines import glyph_boxes, ink_box
from cardgen.svg import allowlist
from cardgen.svg.attributes import Attributes
from cardgen.svg.matrix import IDENTITY, Matrix
from cardgen.svg.resolve import GroupNode, InheritedStyle, ResolvedSvg, ShapeNode, Slot, call_number
from cardgen.svg.tree import Nodes, SvgNode, references, walk
from cardgen.svg.values import fitted, measure, parse_transform
from cardgen.units import Point, Rect

WATERMARK_OPACITY = 0.5
"""Text that is no more opaque than this is not there to be read."""
_SHADOW_EM = 0.5
_TOUCH_EM = 0.04
_MOST_TEXTS = 500
_SMALLEST_MM = 0.2
_SLACK_MM = 0.05
_ICON_INK = 0.9
"""The share of its box that an icon is taken to fill, as a disk."""
_BACKGROUND_GAP = 0.1
"""Icons that come this near to all four edges, as a share of the width or height, are a background."""
_MOST_COVERS = 50
_MOST_PARTS = 20
_MOST_POINTS = 400
_LONGEST_PATH = 2_000
_MOST_REMEMBERED = 2_000
_NO_CHILDREN = (
    allowlist.SHAPES | allowlist.PARTS | allowlist.NOT_DRAWN | {"use", "filter", "linearGradient", "radialGradient"}
)


class _Window(NamedTuple):
    """What shows only the things within its `parts`. `name` is for a message; the piece's own outline has none."""

    name: str
    parts: tuple[Outline, ...]

    def shows(self, point: Point) -> bool:
        return any(_holds(part, point) for part in self.parts)


class _Stacking(NamedTuple):
    """When a shape or slot is drawn, and the groups that hold it, outermost first."""

    order: int
    groups: tuple[GroupNode, ...]


class _Cover(NamedTuple):
    """Opaque art: a shape, or the picture of this name."""

    area: Outline
    stacking: _Stacking
    picture: str = ""

    def lies_over(self, other: _Stacking, box: Rect) -> bool:
        if self.stacking.order <= other.order or not self.area.box.meets(box):
            return False
        # Outside a group with a clip or an effect, it is not known to cover anything.
        return all(
            group in other.groups for group in self.stacking.groups if group.is_frame or _lets_through(group.given)
        )


class _Loss(NamedTuple):
    """What takes a part of a call's content away, and whether it takes all of it."""

    window: _Window | None
    whole: bool


class VisibilityCheck:
    """Checks the calls in one SVG, card after card. `outline` is where the piece is cut.

    Text at that edge is left to the check of the safe zone, if the piece `has_safe_zone`.
    """

    def __init__(self, svg: ResolvedSvg, outline: Outline, has_safe_zone: bool, pictures: PictureSource) -> None:
        self._svg, self._pictures, self._has_safe_zone = svg, pictures, has_safe_zone
        self._edge = _Window("", (outline,))
        self._stacking: dict[SvgNode, _Stacking] = {}
        self._add_stacking(svg.nodes, ())
        self._windows: dict[GroupNode, list[_Window]] = {}
        self._losses: dict[tuple[Slot, DrawCall], _Loss | None] = {}
        self._near: dict[object, tuple[list[_Window], list[Outline]]] = {}

    def _add_stacking(self, nodes: Nodes, groups: tuple[GroupNode, ...]) -> None:
        for node in nodes:
            if node.children:
                self._add_stacking(node.children, (*groups, node) if isinstance(node, GroupNode) else groups)
            # The shapes before the first slot can cover none.
            elif isinstance(node, Slot) or (self._stacking and isinstance(node, ShapeNode)):
                self._stacking[node] = _Stacking(len(self._stacking), groups)

    def problems(self, slots: Sequence[FilledSlot], output: TemplateOutput) -> Iterator[tuple[int | None, Problem]]:
        """The problems of one face, each with the number of its call, or else with its line of the SVG."""
        yield from (found for found in self._never_drawn if found[0] < len(output.calls))
        slots = [filled for filled in slots if filled.slot.shown]
        shown = [(filled, filled.call, output.calls[filled.call]) for filled in slots if filled.call is not None]
        pictures = _largest([cover for filled, _, call in shown if (cover := self._picture_cover(filled, call))])
        for filled in (filled for filled in slots if filled.call is None):
            if problem := self._element_problem(filled, pictures):
                yield None, problem
        if len(self._losses) + len(self._near) > _MOST_REMEMBERED:
            self._losses, self._near = {}, {}
        backgrounds: dict[object, Rect] = {}
        for filled, number, call in shown:
            name = call.text.strip() if isinstance(call, TextCall) else call.name
            if not name or filled.slot.style.hidden or (filled.content.problems and not _has_ink(filled)):
                continue
            if _is_tiny(filled, call):
                yield number, _hidden(call, "is too small to see", "enlarge it, or correct the scale of its groups")
                continue
            if loss := self._loss(filled, call):
                if isinstance(call, ImageCall) and call.icon and loss.window:
                    backgrounds = backgrounds or _icon_spreads(shown, output)
                    if _fills(backgrounds[output.places[number], call.box.width], loss.window):
                        continue
                yield number, _problem(call, loss)
            elif pictures and (problem := self._under_picture(filled, call, pictures)):
                yield number, problem

    def overlaps(self, slots: Sequence[FilledSlot]) -> Iterator[tuple[FilledSlot, Problem]]:
        """Texts whose letters lie on another's. Of each two, the longer has most likely outgrown its place."""
        texts = [filled for filled in slots if filled.content.runs and not filled.content.shapes][:_MOST_TEXTS]
        for at, earlier in _meeting(tuple(map(text_box, texts))):
            others = (texts[before] for before in earlier if not is_backing(texts[before], texts[at]))
            touched = (other for other in others if _letters_touch(other, texts[at]) and self._is_writing(other))
            if (other := next(touched, None)) and self._is_writing(texts[at]):
                short, long = sorted((other, texts[at]), key=lambda filled: len(filled.content.text))
                message = f"the text {quoted(long.content.text, 40)} runs into {quoted(short.content.text, 40)}"
                hint = "move one of them, or give text() a box that ends before the other, so that it shrinks"
                yield long, Problem(warning("overlapping-text", message, hint, None), long.content.text)

    def _is_writing(self, text: FilledSlot) -> bool:
        """Whether it is there to be read, and is no ornament or watermark."""
        if not text.slot.shown or not any(map(str.isalnum, text.content.text)):
            return False
        opacities = [group.get("opacity", "1") for group in self._stacking[text.slot].groups]
        opacities.append(dict(text.content.runs[0].paint.attributes).get("fill-opacity", "1"))
        return math.prod(map(measure, opacities)) > WATERMARK_OPACITY

    def _element_problem(self, filled: FilledSlot, pictures: list[_Cover]) -> Problem | None:
        """What hides a `<text>` or `<image>`. It is a question, since drawings hold shadows and leftovers too."""
        content = filled.content
        call: DrawCall | None = None
        if content.text and not content.shapes and (ink := ink_box(content.runs)):
            call = TextCall(content.text.strip(), ink, 0, 0)
        elif content.arts and not content.text and not content.problems:
            art, place = content.arts[0]
            call = ImageCall(filled.slot.element.get("href", "")[:200].partition(",")[0], place.bounds(art.box), "")
        if call is None:
            return None
        loss = self._loss(filled, call)
        if loss and loss.window is self._edge:
            return None
        problem = _problem(call, loss) if loss else self._under_picture(filled, call, pictures)
        if problem is None:
            return None
        found = warning("obscured-art", problem.diagnostic.message, "move it, or raise it above what hides it", None)
        return problem._replace(diagnostic=found, line=self._svg.lines[filled.slot.element])

    @cached_property
    def _never_drawn(self) -> list[tuple[int, Problem]]:
        """The calls that stand in an element whose children are not drawn."""
        found = []
        waiting: list[tuple[Element, str]] = [(self._svg.source, "")]
        while waiting:
            element, barrier = waiting.pop()
            if barrier and (call := call_number(element)) is not None:
                message = f"this call stands inside a <{barrier}>, where nothing is drawn"
                hint = f"close the <{barrier}> first, and put the call after it"
                found.append((call, Problem(error("bad-svg", message, hint, None))))
            if barrier == "defs" and "id" in element.attrib:
                barrier = ""
            elif not barrier and (element.tag in _NO_CHILDREN or element.tag == "defs"):
                barrier = element.tag
            waiting += [(child, barrier) for child in reversed(element)]
        return found

    @cached_property
    def _shape_covers(self) -> list[_Cover]:
        shapes = (node for node in self._stacking if isinstance(node, ShapeNode))
        return _largest([_Cover(area, self._stacking[shape]) for shape in shapes if (area := _covered_area(shape))])

    def _loss(self, filled: FilledSlot, call: DrawCall) -> _Loss | None:
        """What the piece's edge, the clips around a call and the shapes over it take from it."""
        is_text = isinstance(call, TextCall)
        skip_edge = is_text and self._has_safe_zone and not filled.content.arts
        if (place := (filled.slot, call.box, is_text, skip_edge)) not in self._near:
            self._near[place] = self._in_the_way(filled.slot, call.box, is_text, skip_edge)
        around, covers = self._near[place]
        if not around and not covers:
            return None
        if (key := (filled.slot, call)) not in self._losses:
            self._losses[key] = self._taken_by(around, covers, filled, call)
        return self._losses[key]

    def _in_the_way(
        self, slot: Slot, frame: Rect, is_text: bool, skip_edge: bool
    ) -> tuple[list[_Window], list[Outline]]:
        """The clips and the shapes that could take anything from a box. With `skip_edge`, the edge does not count."""
        box, stacking = slot.style.matrix.bounds(frame), self._stacking[slot]
        around = [window for group in stacking.groups for window in self._windows_of(group)]
        around += [] if skip_edge else [self._edge]
        # Letters may stand a little outside their box.
        reach = (box.grown(1) if is_text else box).corners
        near = [
            window for window in around if not any(part.is_box and _holds_all(part, reach) for part in window.parts)
        ]
        return near, [cover.area for cover in self._shape_covers if cover.lies_over(stacking, box)]

    def _taken_by(
        self, around: list[_Window], covers: list[Outline], filled: FilledSlot, call: DrawCall
    ) -> _Loss | None:
        marks, is_text = self._marks(filled, call), isinstance(call, TextCall)
        for window in around if marks else ():
            if not any(part.box.meets(Rect.around(mark)) for mark in marks for part in window.parts):
                return _Loss(window, True)
        for window in around if is_text or (isinstance(call, ImageCall) and call.icon) else ():
            if not all(window.shows(point) for mark in marks for point in mark):
                return _Loss(window, False)
        covered = [any(_holds_all(area, mark) for area in covers) for mark in marks]
        return _Loss(None, all(covered)) if any(covered) else None

    def _windows_of(self, group: GroupNode) -> list[_Window]:
        if group not in self._windows:
            self._windows[group] = list(_windows(group, self._svg))
        return self._windows[group]

    def _marks(self, filled: FilledSlot, call: DrawCall) -> list[Sequence[Point]]:
        """Points around each letter, icon or picture of a call, on the face."""
        matrix, content = filled.slot.style.matrix, filled.content
        slack = _SLACK_MM / matrix.scale
        if isinstance(call, TextCall):
            marks: list[Sequence[Point]] = [
                box.grown(-min(slack, box.width / 2, box.height / 2)).corners for box in glyph_boxes(content.runs)
            ]
            marks += [_disk(place.bounds(art.box)) for art, place in content.arts]
        else:
            marks = [_disk(call.box) if call.icon else self._picture_box(call).grown(-slack).corners]
        return [[matrix.apply(*point) for point in mark] for mark in marks]

    def _picture_box(self, call: ImageCall) -> Rect:
        """The part of its box that a picture fills."""
        with suppress(Fault):
            if call.fit == "contain":
                view = view_of(self._pictures.picture(call.name))
                return fitted(view, call.box, ASPECTS[call.fit]).bounds(view)
        return call.box

    def _picture_cover(self, filled: FilledSlot, call: DrawCall) -> _Cover | None:
        if isinstance(call, TextCall) or call.icon or not filled.content.arts:
            return None
        with suppress(Fault):
            if isinstance(picture := self._pictures.picture(call.name), Raster) and picture.opaque:
                area = _area_of(self._picture_box(call).corners, filled.slot.style.matrix)
                return _Cover(area, self._stacking[filled.slot], call.name)
        return None

    def _under_picture(self, filled: FilledSlot, call: DrawCall, pictures: list[_Cover]) -> Problem | None:
        box = filled.slot.style.matrix.bounds(call.box)
        for cover in (picture for picture in pictures if picture.lies_over(self._stacking[filled.slot], box)):
            covered = [_holds_all(cover.area, mark) for mark in self._marks(filled, call)]
            if any(covered):
                how = f"is {'' if all(covered) else 'partly '}covered by the picture {quoted(cover.picture)}"
                hint = "what is written later lies on top: put this call after the picture's, or move it"
                # One picture may be meant to replace another.
                return _hidden(call, how, hint, doubtful=isinstance(call, ImageCall) and not call.icon)
        return None


bounds = lru_cache(maxsize=1024)(Matrix.bounds)


def text_box(text: FilledSlot) -> Rect:
    """A box on the face that holds a text. That of a call is the same from card to card."""
    return bounds(text.slot.style.matrix, text.content.frame or _line_box(text.content.runs))


def is_backing(other: FilledSlot, text: FilledSlot) -> bool:
    """Whether another text is this one's shadow or halo, or a sign such as ♥ that it stands on."""
    if other is text or not text_box(other).meets(text_box(text)):
        return False
    if other.content.text.strip() != text.content.text.strip():
        return not any(map(str.isalnum, other.content.text))
    here, there = (copy.slot.style.matrix.apply(*_line_box(copy.content.runs).center) for copy in (text, other))
    return math.dist(here, there) <= _SHADOW_EM * text.content.runs[0].size * text.slot.style.matrix.scale


def _line_box(runs: Sequence[Run]) -> Rect:
    ends = (((run.x, run.y - run.size), (run.x + run.width, run.y + run.size / 3)) for run in runs)
    return Rect.around(corner for corners in ends for corner in corners)


@lru_cache(maxsize=64)
def _meeting(boxes: Sequence[Rect]) -> list[tuple[int, list[int]]]:
    """The number of each box that meets earlier ones, with theirs."""
    met = ([before for before in range(at) if box.meets(boxes[before])] for at, box in enumerate(boxes))
    return [(at, earlier) for at, earlier in enumerate(met) if earlier]


def _letters_touch(lower: FilledSlot, upper: FilledSlot) -> bool:
    if not lower.slot.style.matrix.scale:
        return False
    to_lower = lower.slot.style.matrix.inverse() @ upper.slot.style.matrix
    lines = [(run, _line_box([run])) for run in lower.content.runs]
    for run in upper.content.runs:
        line = to_lower.bounds(_line_box([run]))
        if below := list(glyph_boxes([other for other, box in lines if box.meets(line)])):
            above = (to_lower.bounds(box.grown(-_TOUCH_EM * run.size)) for box in glyph_boxes([run]))
            if any(box.meets(other) for box in above for other in below):
                return True
    return False


def _problem(call: DrawCall, loss: _Loss) -> Problem:
    if loss.window is None:
        hint = "what is written later lies on top: put this call after the shape, or move it"
        return _hidden(call, f"is {'' if loss.whole else 'partly '}covered by a shape", hint)
    if loss.window.name:
        how = f"is {'hidden' if loss.whole else 'cut'} by {loss.window.name}"
        hint = "move it, or take it out of the group that hides it"
    else:
        how = "lies beyond the edge, and does not print" if loss.whole else "runs over the edge, and is cut"
        hint = "move it inward, make it smaller, or draw fewer in a row"
    return _hidden(call, how, hint, doubtful=isinstance(call, ImageCall) and not loss.whole)


def _hidden(call: DrawCall, how: str, hint: str, doubtful: bool = False) -> Problem:
    name = call.text if isinstance(call, TextCall) else call.name
    kind = "text" if isinstance(call, TextCall) else "icon" if call.icon else "picture"
    message = f"the {kind} {quoted(name, 40)} {how}"
    return Problem(warning("obscured-art" if doubtful else "hidden-content", message, hint, None), name)


def _has_ink(filled: FilledSlot) -> bool:
    return bool(filled.content.runs or filled.content.arts)


def _is_tiny(filled: FilledSlot, call: DrawCall) -> bool:
    runs = filled.content.runs if isinstance(call, TextCall) else ()
    return (runs[0].size if runs else max(call.box[2:])) * filled.slot.style.matrix.scale < _SMALLEST_MM


def _icon_spreads(shown: Sequence[tuple[FilledSlot, int, DrawCall]], output: TemplateOutput) -> dict[object, Rect]:
    """The rectangle around all the icons of one size that one line of the template draws."""
    points: dict[object, list[Point]] = defaultdict(list)
    for filled, number, call in shown:
        if isinstance(call, ImageCall) and call.icon:
            points[output.places[number], call.box.width] += filled.slot.style.matrix.bounds(call.box).corners
    return {key: Rect.around(own) for key, own in points.items()}


def _fills(spread: Rect, window: _Window) -> bool:
    if not window.parts:
        return False
    box = Rect.around(point for part in window.parts for point in part.box.corners)
    return _holds_all(Outline("rectangle", spread), box.grown(-_BACKGROUND_GAP * min(box[2:])).corners)


def _largest(covers: list[_Cover]) -> list[_Cover]:
    return covers and heapq.nlargest(_MOST_COVERS, covers, lambda cover: math.prod(cover.area.box[2:]))


def _disk(box: Rect) -> list[Point]:
    x, y, radius = box.x + box.width / 2, box.y + box.height / 2, box.width / 2 * _ICON_INK
    return [(x + radius * math.cos(n * math.tau / 8), y + radius * math.sin(n * math.tau / 8)) for n in range(8)]


def _holds_all(area: Outline, points: Sequence[Point]) -> bool:
    return all(_holds(area, point) for point in points)


def _holds(area: Outline, point: Point) -> bool:
    (x, y), box = point, area.box
    return box.x <= x <= box.right and box.y <= y <= box.bottom and (area.is_box or area.contains(x, y))


def _area_of(points: Sequence[Point], matrix: Matrix) -> Outline:
    """The area within these points once they are transformed."""
    ring = tuple(dict.fromkeys(matrix.apply(*point) for point in points))
    box = Rect.around(ring)
    upright = len(ring) == 4 and not (matrix.b or matrix.c) and set(points) == set(Rect.around(points).corners)
    return Outline("rectangle", box) if upright else Outline.custom(ring)


def _windows(group: GroupNode, svg: ResolvedSvg) -> Iterator[_Window]:
    """The clip path and mask of a group, and its edge if it is an inner `<svg>`."""
    for name, tag, units in (("clip-path", "clipPath", "clipPathUnits"), ("mask", "mask", "maskContentUnits")):
        linked = (node for link in references([(name, group.get(name))])[:1] for node in walk(svg.definition(link)))
        clip = next((node for node in linked if node.tag == tag), None)
        if clip and clip.get(units) != "objectBoundingBox" and (parts := _clip_parts(clip, group.style)) is not None:
            yield _Window("a mask" if tag == "mask" else "a clip path", parts)
    if group.is_frame and group.given.values.get("overflow") not in ("visible", "auto"):
        edge = _area_of(group.style.box(group.given.values).corners, group.style.matrix)
        yield _Window(f"the edge of an inner <{group.element.tag}>", (edge,))


def _covered_area(shape: ShapeNode) -> Outline | None:
    """The area that a rectangle, circle, ellipse or polygon paints over wholly, unless its groups have an effect."""
    if shape.tag not in ("rect", "circle", "ellipse", "polygon") or _lets_through(shape.given):
        return None
    inside, given = shape.outer.within(shape.given), shape.given.values
    if inside.hidden or inside.properties.get("fill-opacity", "1") != "1":
        return None
    if not inside.properties.get("fill", "#").startswith("#"):
        return None
    points = _outline_points(shape, inside)
    if points and shape.tag == "rect" and (radius := max(inside.length(given.get(name), 1e9) for name in ("rx", "ry"))):
        x, y, width, height = box = Rect.around(points)
        if shape.given.matrix.b or shape.given.matrix.c:
            return None
        radius *= max(abs(shape.given.matrix.a), abs(shape.given.matrix.d))
        across, down = min(radius, width / 2), min(radius, height / 2)
        upper = [(x, y + down), (x + across, y), (box.right - across, y), (box.right, y + down)]
        points = upper + [(at, y + box.bottom - level) for at, level in reversed(upper)]
    return _area_of(points, shape.outer.matrix) if 0 < len(points) <= _MOST_POINTS else None


def _lets_through(attributes: Attributes) -> bool:
    """Whether what lies under an element may show through it, however it is filled."""
    return attributes.has_effect or attributes.values.get("mix-blend-mode", "normal") != "normal"


def _clip_parts(clip: SvgNode, user: InheritedStyle) -> tuple[Outline, ...] | None:
    """Areas that hold all that a clip path or mask shows, or None if it has more than plain shapes."""
    if len(clip.children) > _MOST_PARTS:
        return None
    matrix, parts = user.matrix @ parse_transform(clip.get("transform")) if clip.tag == "clipPath" else user.matrix, []
    for child in clip.children:
        if not isinstance(child, ShapeNode) or child.tag == "use" or child.outer.clip not in (None, IDENTITY):
            return None
        given = child.given.values
        if clip.tag == "mask":
            paint = child.outer.within(child.given).properties
            if paint.get("stroke", "none") != "none" or "filter" in given:
                return None
            if paint.get("fill", "#000000") == "#000000" and "mask-type:alpha" not in clip.get("style"):
                continue
        if points := _outline_points(child, user):
            area = _area_of(points, matrix)
            # Where an outline crosses itself or starts again, what is inside depends on its rule and direction.
            simple = given.get("d", "").lower().count("m") <= 1 and len(points) <= _MOST_POINTS and _is_convex(points)
            parts.append(area if simple else Outline("rectangle", area.box))
        elif child.tag in ("path", "polygon", "polyline"):
            return None
    return tuple(parts)


def _is_convex(points: list[Point]) -> bool:
    ring = list(dict.fromkeys(points))
    steps = [(bx - ax, by - ay) for (ax, ay), (bx, by) in zip(ring, [*ring[1:], ring[0]], strict=True)]
    turns = [ax * by - ay * bx for (ax, ay), (bx, by) in zip(steps, [*steps[1:], steps[0]], strict=True)]
    rightward = [across > 0 for across, _ in steps if abs(across) > 1e-9]
    reversals = sum(a != b for a, b in zip(rightward, rightward[1:] + rightward[:1], strict=True))
    return reversals <= 2 and (min(turns) > -1e-9 or max(turns) < 1e-9)


def _outline_points(shape: ShapeNode, style: InheritedStyle) -> list[Point]:
    """A shape's outline in its parent's units: none if it is empty, or too long to follow quickly."""
    return [] if len(shape.get("d") or shape.get("points")) > _LONGEST_PATH else style.outline(shape.tag, shape.given)
