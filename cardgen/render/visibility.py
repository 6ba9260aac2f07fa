"""Finds the texts, icons and pictures that are cut off or hidden on the finished face."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cardgen.diagnostics import Fault, error, quoted, warning
from cardgen.model.outline import Outline, Point
from cardgen.render.images.fit import ASPECTS, view_of
from cardgen.render.images.raster import Raster
from cardgen.render.layers import FilledSlot, PictureCache
from cardgen.render.problems import Problem
from cardgen.render.svg import allowlist
from cardgen.render.svg.areas import Window, area_of, corners, covered_area, holds, lets_through, windows
from cardgen.render.svg.split import PlacedElement, Slot, SvgSplitter
from cardgen.render.svg.values import fitted
from cardgen.render.template.functions import DrawCall, ImageCall, TextCall
from cardgen.render.template.runner import TemplateOutput
from cardgen.render.text.outlines import glyph_boxes, ink_box
from cardgen.units import Rect

_SMALLEST_MM = 0.2
_SLACK_MM = 0.05
_ICON_INK = 0.9
"""The share of its box that an icon is taken to fill, as a disk."""
_BACKGROUND_GAP = 0.1
"""Icons that come this near to all four edges, as a share of the width or height, are a background."""
_MOST_COVERS = 50
_VIEWPORTS = ("svg", "symbol")
_MOST_REMEMBERED = 2_000
_NO_CHILDREN = (
    allowlist.SHAPES | allowlist.PARTS | allowlist.NOT_DRAWN | {"use", "filter", "linearGradient", "radialGradient"}
)


class _Cover(NamedTuple):
    """Opaque art: a shape with its place in the splitter's `shapes`, or a picture with its place among the slots."""

    area: Outline
    order: int
    within: PlacedElement | None
    """A group with a clip or an effect, outside which it is not known to cover anything."""
    picture: str = ""

    def lies_over(self, slot: Slot, box: Rect) -> bool:
        return _meet(self.area.box, box) and (self.within is None or any(it is self.within for it in slot.groups))


class _Loss(NamedTuple):
    """What takes a part of a call's content away, and whether it takes all of it."""

    window: Window | None
    whole: bool


class VisibilityCheck:
    """Checks the calls in one SVG, card after card. `outline` is where the piece is cut.

    Text at that edge is left to the check of the safe zone, if the piece `has_safe_zone`.
    """

    def __init__(self, splitter: SvgSplitter, outline: Outline, has_safe_zone: bool, pictures: PictureCache) -> None:
        self._splitter, self._pictures, self._has_safe_zone = splitter, pictures, has_safe_zone
        self._edge = Window("", (outline,))
        self._order = {id(slot): index for index, slot in enumerate(splitter.slots)}
        self._windows: dict[int, list[Window]] = {}
        self._losses: dict[tuple[int, DrawCall], _Loss | None] = {}
        self._near: dict[object, tuple[list[Window], list[Outline]]] = {}

    def problems(self, slots: Sequence[FilledSlot], output: TemplateOutput) -> Iterator[tuple[int | None, Problem]]:
        """The problems of one face, each with the number of its call, or else with its line of the SVG."""
        yield from (found for found in self._never_drawn if found[0] < len(output.calls))
        shown = [(it, it.call, output.calls[it.call]) for it in slots if it.call is not None and it.slot.shown]
        pictures = _largest([cover for it, _, call in shown if (cover := self._picture_cover(it, call))])
        for filled in (it for it in slots if it.call is None and it.slot.shown):
            if problem := self._element_problem(filled, pictures):
                yield None, problem
        if len(self._losses) + len(self._near) > _MOST_REMEMBERED:
            self._losses, self._near = {}, {}
        backgrounds: dict[object, Rect] = {}
        for filled, number, call in shown:
            name = call.text.strip() if isinstance(call, TextCall) else call.name
            if not name or filled.slot.inherited.hidden or (filled.content.problems and not _has_ink(filled)):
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
        return problem._replace(diagnostic=found, line=self._splitter.tree.lines[filled.slot.element])

    @cached_property
    def _never_drawn(self) -> list[tuple[int, Problem]]:
        """The calls that stand in an element whose children are not drawn."""
        found = []
        waiting: list[tuple[Element, str]] = [(self._splitter.tree.root, "")]
        while waiting:
            element, barrier = waiting.pop()
            written = element.get("n", "")
            if element.tag == allowlist.SLOT and barrier and written.isdecimal() and len(written) < 9:
                message = f"this call stands inside a <{barrier}>, where nothing is drawn"
                hint = f"close the <{barrier}> first, and put the call after it"
                found.append((int(written), Problem(error("bad-svg", message, hint, None))))
            if barrier == "defs" and "id" in element.attrib:
                barrier = ""
            elif not barrier and (element.tag in _NO_CHILDREN or element.tag == "defs"):
                barrier = element.tag
            waiting += [(child, barrier) for child in reversed(element)]
        return found

    @cached_property
    def _shape_covers(self) -> list[_Cover]:
        shapes = enumerate(self._splitter.shapes)
        return _largest([_Cover(area, at, _limiting(it.groups)) for at, it in shapes if (area := covered_area(it))])

    def _loss(self, filled: FilledSlot, call: DrawCall) -> _Loss | None:
        """What the piece's edge, the clips around a call and the shapes over it take from it."""
        is_text = isinstance(call, TextCall)
        skip_edge = is_text and self._has_safe_zone and not filled.content.arts
        if (place := (id(filled.slot), call.box, is_text, skip_edge)) not in self._near:
            self._near[place] = self._in_the_way(filled.slot, call.box, is_text, skip_edge)
        around, covers = self._near[place]
        if not around and not covers:
            return None
        if (key := (id(filled.slot), call)) not in self._losses:
            self._losses[key] = self._taken_by(around, covers, filled, call)
        return self._losses[key]

    def _in_the_way(
        self, slot: Slot, frame: Rect, is_text: bool, skip_edge: bool
    ) -> tuple[list[Window], list[Outline]]:
        """The clips and the shapes that could take anything from a box. With `skip_edge`, the edge does not count."""
        box = slot.inherited.matrix.bounds(frame)
        around = [it for group in slot.groups for it in self._windows_of(group)]
        around += [] if skip_edge else [self._edge]
        # Letters may stand a little outside their box.
        reach = corners(box.grown(1) if is_text else box)
        around = [it for it in around if not any(_holds_all(part, reach) and part.is_box for part in it.parts)]
        later = (it for it in self._shape_covers if it.order >= slot.shapes_under)
        return around, [it.area for it in later if it.lies_over(slot, box)]

    def _taken_by(
        self, around: list[Window], covers: list[Outline], filled: FilledSlot, call: DrawCall
    ) -> _Loss | None:
        marks, is_text = self._marks(filled, call), isinstance(call, TextCall)
        for window in around if marks else ():
            if not any(_meet(part.box, Rect.around(mark)) for mark in marks for part in window.parts):
                return _Loss(window, True)
        for window in around if is_text or (isinstance(call, ImageCall) and call.icon) else ():
            if not all(window.shows(point) for mark in marks for point in mark):
                return _Loss(window, False)
        covered = [any(_holds_all(area, mark) for area in covers) for mark in marks]
        return _Loss(None, all(covered)) if any(covered) else None

    def _windows_of(self, group: PlacedElement) -> list[Window]:
        if id(group) not in self._windows:
            self._windows[id(group)] = list(windows(group, self._splitter))
        return self._windows[id(group)]

    def _marks(self, filled: FilledSlot, call: DrawCall) -> list[list[Point]]:
        """Points around each letter, icon or picture of a call, on the face."""
        matrix, content = filled.slot.inherited.matrix, filled.content
        slack = _SLACK_MM / matrix.scale
        if isinstance(call, TextCall):
            marks = [
                corners(box.grown(-min(slack, box.width / 2, box.height / 2))) for box in glyph_boxes(content.runs)
            ]
            marks += [_disk(place.bounds(art.box)) for art, place in content.arts]
        else:
            marks = [_disk(call.box) if call.icon else corners(self._picture_box(call).grown(-slack))]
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
                area = area_of(corners(self._picture_box(call)), filled.slot.inherited.matrix)
                return _Cover(area, self._place_of(filled.slot), _limiting(filled.slot.groups), call.name)
        return None

    def _under_picture(self, filled: FilledSlot, call: DrawCall, pictures: list[_Cover]) -> Problem | None:
        later = [it for it in pictures if it.order > self._place_of(filled.slot)]
        box = filled.slot.inherited.matrix.bounds(call.box) if later else call.box
        for cover in (it for it in later if it.lies_over(filled.slot, box)):
            covered = [_holds_all(cover.area, mark) for mark in self._marks(filled, call)]
            if any(covered):
                how = f"is {'' if all(covered) else 'partly '}covered by the picture {quoted(cover.picture)}"
                hint = "what is written later lies on top: put this call after the picture's, or move it"
                # One picture may be meant to replace another.
                return _hidden(call, how, hint, doubtful=isinstance(call, ImageCall) and not call.icon)
        return None

    def _place_of(self, slot: Slot) -> int:
        return self._order[id(slot)]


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
    return (runs[0].size if runs else max(call.box[2:])) * filled.slot.inherited.matrix.scale < _SMALLEST_MM


def _limiting(groups: Sequence[PlacedElement]) -> PlacedElement | None:
    """The innermost of these groups that may not draw what it holds whole and opaque."""
    found = (it for it in reversed(groups) if lets_through(it.attributes) or (it.tag in _VIEWPORTS and it.groups))
    return next(found, None)


def _icon_spreads(shown: Sequence[tuple[FilledSlot, int, DrawCall]], output: TemplateOutput) -> dict[object, Rect]:
    """The rectangle around all the icons of one size that one line of the template draws."""
    points: dict[object, list[Point]] = defaultdict(list)
    for filled, number, call in shown:
        if isinstance(call, ImageCall) and call.icon:
            points[output.places[number], call.box.width] += corners(filled.slot.inherited.matrix.bounds(call.box))
    return {key: Rect.around(own) for key, own in points.items()}


def _fills(spread: Rect, window: Window) -> bool:
    if not window.parts:
        return False
    box = Rect.around(point for part in window.parts for point in corners(part.box))
    return _holds_all(Outline("rectangle", spread), corners(box.grown(-_BACKGROUND_GAP * min(box[2:]))))


def _largest(covers: list[_Cover]) -> list[_Cover]:
    return covers and heapq.nlargest(_MOST_COVERS, covers, lambda it: it.area.box.width * it.area.box.height)


def _disk(box: Rect) -> list[Point]:
    x, y, radius = box.x + box.width / 2, box.y + box.height / 2, box.width / 2 * _ICON_INK
    return [(x + radius * math.cos(n * math.tau / 8), y + radius * math.sin(n * math.tau / 8)) for n in range(8)]


def _holds_all(area: Outline, points: Sequence[Point]) -> bool:
    return all(holds(area, point) for point in points)


def _meet(one: Rect, other: Rect) -> bool:
    return one.x < other.right and other.x < one.right and one.y < other.bottom and other.y < one.bottom
