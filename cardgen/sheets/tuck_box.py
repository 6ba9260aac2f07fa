"""Tuck boxes for a deck: their size, their net, and its parts packed on sheets.

The net, seen from its printed side:

                                 tuck
       dust             dust     lid
       left    front    right    back    tab
       tab     base     tab
               tab

Any of the hinges between its six faces can be cut instead, and glued with a tab, which splits the net into parts.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from cardgen.diagnostics import CardgenError
from cardgen.sheets.geometry import Segment, centered, moved, union
from cardgen.sheets.printer import SLACK, Printer, fit_hint
from cardgen.units import Point, Rect, Size

BOX_BLEED = 1.5
_TAB = 10.0
_TUCK = 18.0
_DUST = 16.0
_ARC_STEPS = 12

_CLEARANCE = 1.5
"""Room for the cards to slide, and for the tabs that are glued inside."""
_THINNEST = 6.0
"""Card stock cannot be folded twice within less."""
_LONGEST_STACK = 200.0
"""A longer box would sag under its cards."""
_KEY_HEIGHT = 10.0
_GAP = 2.0
_LOOSE_FACES = (
    (),
    ("right",),
    ("right", "lid", "base"),
    ("front", "right", "back"),
    ("front", "right", "back", "lid", "base"),
)
"""Ways to split a net, the least gluing first."""

_PanelKind = Literal["face", "flap", "tab"]


class BoxSize(NamedTuple):
    """The inside measures of a box."""

    width: float
    height: float
    depth: float

    @property
    def notch(self) -> float:
        """The radius of the thumb notch at the top of the front."""
        return min(8.0, self.width / 8, self.height / 8)


class Panel(NamedTuple):
    """One face, flap or tab of a net.

    `outline` runs clockwise. The panel folds on `hinge`, one of its edges, away from `parent`, which shares that edge.
    A tab is glued to the inside of the face `onto`.
    """

    name: str
    kind: _PanelKind
    outline: tuple[Point, ...]
    parent: str | None = None
    hinge: Segment | None = None
    onto: str | None = None

    @property
    def bounds(self) -> Rect:
        return Rect.around(self.outline)


class BoxPart(NamedTuple):
    """What is cut out in one piece. Its first panel is a face, and each other panel comes after its parent."""

    panels: tuple[Panel, ...]

    @property
    def bounds(self) -> Rect:
        return Rect.around(point for panel in self.panels for point in panel.outline)

    @property
    def folds(self) -> list[Segment]:
        return [panel.hinge for panel in self.panels[1:] if panel.hinge]

    @property
    def cuts(self) -> list[Segment]:
        folds = {frozenset(fold) for fold in self.folds}
        return [edge for panel in self.panels for edge in _edges(panel.outline) if frozenset(edge) not in folds]


class PlacedPart(NamedTuple):
    """Part number `part` of box number `box`, both from 0, turned clockwise so that its bounds lie on `at`."""

    box: int
    part: int
    at: Rect
    turn: int


class BoxPlan(NamedTuple):
    """A deck's boxes, and their parts on each sheet.

    Each stack of cards is shared among `per_stack` boxes of one size, which is 1 unless the stack is very long.
    """

    box: BoxSize
    parts: tuple[BoxPart, ...]
    per_stack: int
    page: Size
    sheets: tuple[tuple[PlacedPart, ...], ...]
    key: Rect
    """Room on each sheet for its label and the key to its lines."""


class _FaceEdges(NamedTuple):
    """A face's edges, each running clockwise around it."""

    top: Segment
    right: Segment
    bottom: Segment
    left: Segment


def plan_boxes(
    card: Size, count: int, thickness: float, stacks: int, printer: Printer, name: str = "the deck"
) -> BoxPlan:
    """Boxes for `stacks` stacks of `count` cards. Raises CardgenError if even one card's box cannot fit the paper."""

    def parts_for(cards: int, printer: Printer = printer) -> tuple[BoxPart, ...] | None:
        return _fitting_parts(
            _size_for(card, cards, thickness), _area(printer.pages[0], printer), _area(printer.pages[1], printer)
        )

    most = min(count, max(1, math.floor(_LONGEST_STACK / thickness)))
    while (parts := parts_for(most)) is None and most > 1:
        most = most * 4 // 5
    if parts is None:
        raise CardgenError(
            f"a box for the {card} cards of {name} is too large for {printer.paper_name} paper, even in parts",
            fit_hint(printer, lambda other: parts_for(1, other) is not None),
        )
    per_stack = math.ceil(count / most)
    each = math.ceil(count / per_stack)
    parts = parts_for(each) or parts
    packings = [(page, _pack(parts, stacks * per_stack, _area(page, printer))) for page in printer.pages]
    page, sheets = min(((page, sheets) for page, sheets in packings if sheets), key=lambda packing: _cost(packing[1]))
    printable = printer.printable(page)
    key = Rect(printable.x, printable.bottom - _KEY_HEIGHT, printable.width, _KEY_HEIGHT)
    return BoxPlan(_size_for(card, each, thickness), parts, per_stack, page, sheets, key)


def box_net(box: BoxSize, loose: Collection[str] = ()) -> tuple[BoxPart, ...]:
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
    return tuple(BoxPart(tuple(panels)) for panels in parts)


def _size_for(card: Size, count: int, thickness: float) -> BoxSize:
    """The box for a stack. The lid is hinged on its longer side, so a stack deeper than wide lies along the front."""
    width, depth = card.width + _CLEARANCE, max(count * thickness + _CLEARANCE, _THINNEST)
    return BoxSize(round(max(width, depth), 4), round(card.height + _CLEARANCE, 4), round(min(width, depth), 4))


def _area(page: Size, printer: Printer) -> Rect:
    printable = printer.printable(page)
    return printable._replace(height=printable.height - _KEY_HEIGHT).grown(-BOX_BLEED)


def _fitting_parts(box: BoxSize, *areas: Rect) -> tuple[BoxPart, ...] | None:
    nets = (box_net(box, loose) for loose in _LOOSE_FACES)
    return next((parts for parts in nets if any(_pack(parts, 1, area) for area in areas)), None)


def _cost(sheets: Sequence[Sequence[PlacedPart]]) -> tuple[int, int]:
    return len(sheets), sum(placed.turn for sheet in sheets for placed in sheet)


def _pack(parts: Sequence[BoxPart], boxes: int, area: Rect) -> tuple[tuple[PlacedPart, ...], ...]:
    """Place the parts in order, in rows from the top down. There are no sheets if a part does not fit."""
    sizes = [Size(part.bounds.width, part.bounds.height) for part in parts]
    turns = [next((turn for turn in (0, 90) if _fits(size.turned() if turn else size, area)), None) for size in sizes]
    gap = 2 * BOX_BLEED + _GAP
    sheets: list[list[PlacedPart]] = [[]]
    x = y = row_height = 0.0
    for box in range(boxes):
        for part, (size, turn) in enumerate(zip(sizes, turns, strict=True)):
            if turn is None:
                return ()
            width, height = size.turned() if turn else size
            if x + width > area.width + SLACK:
                x, y, row_height = 0, y + row_height, 0
            if y + height > area.height + SLACK:
                sheets.append([])
                x = y = row_height = 0
            sheets[-1].append(PlacedPart(box, part, Rect(x, y, width, height), turn))
            x, row_height = x + width + gap, max(row_height, height + gap)
    return tuple(_center_parts(sheet, area) for sheet in sheets)


def _fits(size: Size, area: Rect) -> bool:
    return size.width <= area.width + SLACK and size.height <= area.height + SLACK


def _center_parts(sheet: Sequence[PlacedPart], area: Rect) -> tuple[PlacedPart, ...]:
    used = union(placed.at for placed in sheet)
    target = centered(Size(used.width, used.height), area)
    return tuple(placed._replace(at=moved(placed.at, target.x, target.y)) for placed in sheet)


def _panels(box: BoxSize) -> Iterator[Panel]:
    width, height, depth = box
    left = _face("left", Rect(0, 0, depth, height).corners)
    front = _hinged_face("front", left, _sides(left).right, width)
    right = _hinged_face("right", front, _sides(front).right, depth)
    back = _hinged_face("back", right, _sides(right).right, width)
    lid = _hinged_face("lid", back, _sides(back).top, depth)
    base = _hinged_face("base", front, _sides(front).bottom, depth)
    yield from (left, _with_notch(front, box.notch), right, back, lid, base)
    yield _tuck(_sides(lid).top, min(_TUCK, height / 4))
    yield _tab("back", _sides(back).right, "left", box)
    yield _tab("base", _sides(base).bottom, "back", box)
    for side in left, right:
        edge = _sides(side).top
        yield Panel(f"{side.name} flap", "flap", _tapered_outline(edge, min(_DUST, width * 0.4)), side.name, edge)
        yield _tab(side.name, _sides(side).bottom, "base", box)


def _face(name: str, outline: tuple[Point, ...], parent: str | None = None, hinge: Segment | None = None) -> Panel:
    return Panel(name, "face", outline, parent, hinge)


def _sides(face: Panel) -> _FaceEdges:
    start = face.outline.index(min(face.outline))
    return _FaceEdges(*_edges(face.outline[start:] + face.outline[:start]))


def _edges(outline: tuple[Point, ...]) -> list[Segment]:
    return [Segment(start, end) for start, end in zip(outline, outline[1:] + outline[:1], strict=True)]


def _outside(edge: Segment, along: float, out: float) -> Point:
    """The point `along` an edge and `out` from the face that it runs around."""
    (x, y), (end_x, end_y), length = *edge, math.dist(*edge)
    dx, dy = round((end_x - x) / length), round((end_y - y) / length)
    return (round(x + along * dx + out * dy, 9), round(y + along * dy - out * dx, 9))


def _hinged_face(name: str, parent: Panel, edge: Segment, reach: float) -> Panel:
    far = _outside(edge, 0, reach), _outside(edge, math.dist(*edge), reach)
    return _face(name, (edge.start, *far, edge.end), parent.name, edge)


def _tapered_outline(edge: Segment, reach: float) -> tuple[Point, ...]:
    """The outline of a tab or flap. Its sides slope, so that it clears its neighbors as it folds."""
    length = math.dist(*edge)
    taper = min(3.0, length / 6)
    return edge.start, _outside(edge, taper, reach), _outside(edge, length - taper, reach), edge.end


def _tab(parent: str, edge: Segment, onto: str, box: BoxSize) -> Panel:
    # It must not be wider than the face that it is glued to.
    sides = {"left": (box.depth, box.height), "front": (box.width, box.height), "lid": (box.width, box.depth)}
    first, second = sides[{"right": "left", "back": "front", "base": "lid"}.get(onto, onto)]
    room = second if math.isclose(math.dist(*edge), first, abs_tol=1e-6) else first
    return Panel(f"{parent} to {onto}", "tab", _tapered_outline(edge, min(_TAB, room * 0.9)), parent, edge, onto)


def _tuck(edge: Segment, reach: float) -> Panel:
    length = math.dist(*edge)
    inset = min(0.5, length / 20)
    radius = min(reach * 0.7, length / 3)
    arc = [(inset + radius * (1 - cos), reach - radius * (1 - sin)) for cos, sin in _arc(math.pi / 2)]
    points = [*arc, *((length - along, out) for along, out in reversed(arc))]
    return Panel("tuck", "flap", (edge.start, *(_outside(edge, *point) for point in points), edge.end), "lid", edge)


def _with_notch(front: Panel, radius: float) -> Panel:
    top, _, bottom, _ = _sides(front)
    notch = [_outside(top, math.dist(*top) / 2 - radius * cos, -radius * sin) for cos, sin in _arc(math.pi)]
    return _face(front.name, (top.start, *notch, top.end, *bottom), front.parent, front.hinge)


def _arc(sweep: float) -> list[tuple[float, float]]:
    steps = round(_ARC_STEPS * sweep / (math.pi / 2))
    return [(math.cos(sweep * step / steps), math.sin(sweep * step / steps)) for step in range(steps + 1)]
