"""The net of a tuck box, seen from its printed side.

                                 tuck
       dust             dust     lid
       left    front    right    back    tab
       tab     base     tab
               tab

Any of the hinges between its six faces can be cut instead, and glued with a tab, which parts the net.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cardgen.sheets.plane import Point, Segment, around, corners
from cardgen.units import Rect

Kind = Literal["face", "flap", "tab"]

_TAB = 10.0
_TUCK = 18.0
_DUST = 16.0
_ARC_STEPS = 12


class Box(NamedTuple):
    """Inside measures."""

    width: float
    height: float
    depth: float

    @property
    def notch(self) -> float:
        """The radius of the thumb notch at the top of the front."""
        return min(8.0, self.width / 8, self.height / 8)


@dataclass(frozen=True, slots=True)
class Panel:
    """`outline` runs clockwise. The panel folds on `hinge`, one of its edges, away from `parent`, which shares that
    edge. A tab is glued to the inside of the face `onto`."""

    name: str
    kind: Kind
    outline: tuple[Point, ...]
    parent: str | None = None
    hinge: Segment | None = None
    onto: str | None = None

    @property
    def bounds(self) -> Rect:
        return around(self.outline)


@dataclass(frozen=True, slots=True)
class Part:
    """What is cut out in one piece. Its first panel is a face, and each other panel comes after its parent."""

    panels: tuple[Panel, ...]

    @property
    def bounds(self) -> Rect:
        return around(point for panel in self.panels for point in panel.outline)

    @property
    def folds(self) -> list[Segment]:
        return [panel.hinge for panel in self.panels[1:] if panel.hinge]

    @property
    def cuts(self) -> list[Segment]:
        folds = {frozenset(fold) for fold in self.folds}
        return [edge for panel in self.panels for edge in _edges(panel.outline) if frozenset(edge) not in folds]


def tuck_box(box: Box, loose: Collection[str] = ()) -> tuple[Part, ...]:
    """The net, in one more part for each face in `loose`, which is glued on rather than folded."""
    parts: list[list[Panel]] = []
    part_of: dict[str, list[Panel]] = {}
    for panel in _panels(box):
        if panel.parent and panel.name not in loose:
            part = part_of[panel.parent]
        else:
            parts.append(part := [])
            if panel.parent and panel.hinge:
                part_of[panel.parent].append(_tab(panel.parent, panel.hinge, panel.name, box))
        part.append(panel)
        part_of[panel.name] = part
    return tuple(Part(tuple(panels)) for panels in parts)


class _Sides(NamedTuple):
    """A face's edges, each running clockwise around it."""

    top: Segment
    right: Segment
    bottom: Segment
    left: Segment


def _panels(box: Box) -> Iterator[Panel]:
    width, height, depth = box
    left = _face("left", corners(Rect(0, 0, depth, height)))
    front = _beyond("front", left, _sides(left).right, width)
    right = _beyond("right", front, _sides(front).right, depth)
    back = _beyond("back", right, _sides(right).right, width)
    lid = _beyond("lid", back, _sides(back).top, depth)
    base = _beyond("base", front, _sides(front).bottom, depth)
    yield from (left, _notched(front, box.notch), right, back, lid, base)
    yield _tuck(_sides(lid).top, min(_TUCK, height / 4))
    yield _tab("back", _sides(back).right, "left", box)
    yield _tab("base", _sides(base).bottom, "back", box)
    for side in left, right:
        edge = _sides(side).top
        yield Panel(f"{side.name} flap", "flap", _tapered(edge, min(_DUST, width * 0.4)), side.name, edge)
        yield _tab(side.name, _sides(side).bottom, "base", box)


def _face(name: str, outline: tuple[Point, ...], parent: str | None = None, hinge: Segment | None = None) -> Panel:
    return Panel(name, "face", outline, parent, hinge)


def _sides(face: Panel) -> _Sides:
    start = face.outline.index(min(face.outline))
    return _Sides(*_edges(face.outline[start:] + face.outline[:start]))


def _edges(outline: tuple[Point, ...]) -> list[Segment]:
    return [Segment(start, end) for start, end in zip(outline, outline[1:] + outline[:1], strict=True)]


def _outside(edge: Segment, along: float, out: float) -> Point:
    """The point `along` an edge and `out` from the face that it runs around."""
    (x, y), length = edge.start, math.dist(*edge)
    dx, dy = round((edge.end.x - x) / length), round((edge.end.y - y) / length)
    return Point(round(x + along * dx + out * dy, 9), round(y + along * dy - out * dx, 9))


def _beyond(name: str, parent: Panel, edge: Segment, reach: float) -> Panel:
    far = _outside(edge, 0, reach), _outside(edge, math.dist(*edge), reach)
    return _face(name, (edge.start, *far, edge.end), parent.name, edge)


def _tapered(edge: Segment, reach: float) -> tuple[Point, ...]:
    """Its sides slope, so that it clears its neighbors as it folds."""
    length = math.dist(*edge)
    taper = min(3.0, length / 6)
    return edge.start, _outside(edge, taper, reach), _outside(edge, length - taper, reach), edge.end


def _tab(parent: str, edge: Segment, onto: str, box: Box) -> Panel:
    # It must not be wider than the face that it is glued to.
    sides = {"left": (box.depth, box.height), "front": (box.width, box.height), "lid": (box.width, box.depth)}
    first, second = sides[{"right": "left", "back": "front", "base": "lid"}.get(onto, onto)]
    room = second if math.isclose(math.dist(*edge), first, abs_tol=1e-6) else first
    return Panel(f"{parent} to {onto}", "tab", _tapered(edge, min(_TAB, room * 0.9)), parent, edge, onto)


def _tuck(edge: Segment, reach: float) -> Panel:
    length = math.dist(*edge)
    inset = min(0.5, length / 20)
    radius = min(reach * 0.7, length / 3)
    arc = [(inset + radius * (1 - cos), reach - radius * (1 - sin)) for cos, sin in _arc(math.pi / 2)]
    points = [*arc, *((length - along, out) for along, out in reversed(arc))]
    return Panel("tuck", "flap", (edge.start, *(_outside(edge, *point) for point in points), edge.end), "lid", edge)


def _notched(front: Panel, radius: float) -> Panel:
    top, _, bottom, _ = _sides(front)
    notch = [_outside(top, math.dist(*top) / 2 - radius * cos, -radius * sin) for cos, sin in _arc(math.pi)]
    return _face(front.name, (top.start, *notch, top.end, *bottom), front.parent, front.hinge)


def _arc(sweep: float) -> list[tuple[float, float]]:
    steps = round(_ARC_STEPS * sweep / (math.pi / 2))
    return [(math.cos(sweep * step / steps), math.sin(sweep * step / steps)) for step in range(steps + 1)]
