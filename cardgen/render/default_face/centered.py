"""Where each role goes on a token, a circle, a hexagon or a free outline: in one centered stack of rows.

Each row is as wide as the outline lets it be at its height. Type sizes go down in coarse steps until all rows fit.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

from cardgen.model.game import Deck
from cardgen.model.outline import Outline, edges_of
from cardgen.render.default_face.layout import BodyText, FaceLayout, FaceLine, body_text, chip_width
from cardgen.render.default_face.roles import Column, Roles, ems
from cardgen.render.text.line_breaking import MIN_POINTS
from cardgen.units import MM_PER_POINT, Rect

_LARGEST_TOKEN_MM = 35
_SHRINKS = (1, 0.9, 0.8, 0.7, 0.6, 0.5)
_LONGEST_TEXT_SHRINKS = 0.75
"""The longest cell may be set this much smaller than the others."""
_MOST_SHORT_LINES = 3
_SCANLINES = 96
_LEAST_ROW_MM = 2.0
_LEADING = 1.25
_CHIP_GAP_MM = 1.0
_ROOMY_MM = 22
"""A safe zone of this width has room for a number's header, and for the deck's name."""


class _Row(NamedTuple):
    """One role's place in the stack, and the least width that it needs."""

    role: str
    height: float
    least: float
    points: float = 0


class _Widths:
    """How wide a row can be at each height within an outline, about one upright axis."""

    def __init__(self, zone: Outline) -> None:
        self.box, self._step = zone.box, zone.box.height / _SCANLINES
        edges = [edge for ring in zone.polygons for edge in edges_of(ring)]
        lines = []
        for index in range(_SCANLINES + 1):
            y = min(max(zone.box.y + index * self._step, zone.box.y + 1e-6), zone.box.bottom - 1e-6)
            xs = sorted(ax + (y - ay) * (bx - ax) / (by - ay) for ax, ay, bx, by in edges if (ay > y) != (by > y))
            lines.append(list(zip(xs[::2], xs[1::2], strict=True)))

        def halves(axis: float) -> list[float]:
            return [max([0, *(min(axis - left, right - axis) for left, right in line)]) for line in lines]

        axes = (zone.box.x + zone.box.width * n / 16 for n in sorted(range(1, 16), key=lambda n: abs(n - 8)))
        self._axis = max(axes, key=lambda axis: round(sum(half**2 for half in halves(axis)), 3))
        self._halves = halves(self._axis)

    def row(self, top: float, height: float) -> Rect:
        """The widest box from `top` down."""
        first, last = (top - self.box.y) / self._step, (top + height - self.box.y) / self._step
        inside = first >= 0 and last <= _SCANLINES
        half = min(self._halves[math.floor(first) : math.ceil(last) + 1]) if inside else 0
        return Rect(self._axis - half, top, 2 * half, height)

    def stacks(self, heights: Sequence[float]) -> Iterator[list[Rect]]:
        """Rows of these heights, one under another, at each height in turn from the middle outward."""
        spare = self.box.height - sum(heights)
        for step in sorted(range(17), key=lambda n: abs(n - 8)) if spare >= 0 else ():
            top = self.box.y + spare * step / 16
            yield [self.row(top + sum(heights[:index]), height) for index, height in enumerate(heights)]


def is_centered(deck: Deck) -> bool:
    """Whether a deck gets this layout, and not a card's."""
    return deck.outline.kind != "rectangle" or (deck.piece != "card" and min(deck.size) <= _LARGEST_TOKEN_MM)


def has_room_for_labels(deck: Deck) -> bool:
    return min(deck.size) - 2 * deck.safe >= _ROOMY_MM


def lay_out_centered(roles: Roles, deck: Deck, footer_ems: float) -> FaceLayout:
    """The first arrangement in which all rows fit. The last is one text, in the largest box that the outline holds."""
    blank = FaceLayout(roles, max(0.66, min(deck.size) / 58), centered=True)
    zone = deck.outline.grown(-deck.safe - 0.05 - (blank.tab + 0.8 if roles.edges else 0))
    widths = _Widths(zone if min(zone.size) > 0 else deck.outline)
    for arranged, shrink, lines in product(_arrangements(roles), _SHRINKS, (1, 2)):
        text = _short_lines(body_text(facts=arranged.facts, prose=arranged.prose, flavor=arranged.flavor))
        layout = replace(blank, roles=arranged, text=text)
        unit = min(widths.box[2:]) * shrink
        rows = list(_rows(layout, unit, lines, has_room_for_labels(deck), footer_ems))
        if placed := _place(rows, widths, text, min(max(unit * 0.24, 7), 11 * max(1, blank.scale))):
            return _filled(layout, placed)
    return _as_text(blank, widths)


def _arrangements(roles: Roles) -> Iterator[Roles]:
    """A `badge` is one large number, and `stats` are chips. What has no room for either runs into the text."""
    numbers = sorted(filter(None, (roles.badge, *roles.stats)), key=lambda it: roles.order.index(it.key))
    alone = len(numbers) == 1
    for emblem in dict.fromkeys((bool(roles.emblem), False)):
        own = replace(roles, badge=None, stats=(), emblem=roles.emblem if emblem else None)
        yield replace(own, badge=numbers[0]) if alone else replace(own, stats=tuple(numbers))
    if numbers:
        yield replace(own, facts=(*numbers, *roles.facts))


def _short_lines(text: BodyText) -> BodyText:
    """A few facts get a line each, since two seldom fit side by side."""
    return BodyText(tuple((it,) for it in text.passages)) if len(text.passages) <= _MOST_SHORT_LINES else text


def _rows(layout: FaceLayout, unit: float, lines: int, labeled: bool, footer_ems: float) -> Iterator[_Row]:
    """The stack, for a safe zone that is `unit` mm across. The title takes `lines` lines."""
    roles, has_text = layout.roles, bool(layout.text.paragraphs)
    has_art = bool(roles.pictures or roles.emblem)
    crowded = has_text or bool(roles.stats) or (has_art and bool(roles.badge))
    if has_art:
        side = unit * (0.26 if crowded else 0.5 if roles.title or roles.kinds or roles.badge else 0.7)
        yield _Row("pictures", side, side * (len(roles.pictures) or 1) * (1 if roles.pictures else 0.8))
    if roles.title:
        alone = not (crowded or has_art or roles.badge or roles.edges)
        large = unit * (1.7 if roles.title.is_tiny else 0.8) if alone else 5 + unit * (0.22 if crowded else 0.3)
        yield _text_row("title", roles.title, large, lines, 1.1)
    if roles.kinds:
        points = max(MIN_POINTS, 4 + unit * 0.11)
        yield _Row("kinds", _line(points), _least_width(sum(it.widest + 1 for it in roles.kinds) - 1, points), points)
    if roles.badge:
        points = unit * (0.55 if has_text else 0.8 if has_art else 1.3 if roles.title else 1.7)
        yield _text_row("number", roles.badge, points, 1, 1.0)
        if labeled:
            points = max(MIN_POINTS, unit * 0.15)
            yield _Row("label", _line(points), _least_width(ems(roles.badge.label), points), points)
    if has_text:
        yield _Row("body", 0, 0)
    if roles.stats:
        across = len(roles.stats) * (max(map(chip_width, roles.stats)) + _CHIP_GAP_MM) - _CHIP_GAP_MM
        yield _Row("stats", max(9 * layout.scale, 7.5) + _CHIP_GAP_MM, across)
    if footer_ems:
        yield _Row(
            "footer",
            _line(MIN_POINTS) + (1 if roles.stats else 0),
            _least_width(footer_ems - 1.5, MIN_POINTS),
            MIN_POINTS,
        )


def _text_row(role: str, column: Column, points: float, lines: int, leading: float) -> _Row:
    points = max(MIN_POINTS, round(points * 2) / 2)
    word = max((ems(word) for value in column.values for word in value.split()), default=0)
    widest = column.widest if lines == 1 else max(word, column.widest * 0.6)
    return _Row(role, points * MM_PER_POINT * (lines * leading + 0.15), _least_width(widest * 1.05, points), points)


def _line(points: float) -> float:
    return points * MM_PER_POINT * _LEADING


def _least_width(width_ems: float, points: float) -> float:
    return width_ems * max(MIN_POINTS, points * _LONGEST_TEXT_SHRINKS) * MM_PER_POINT


def _place(rows: Sequence[_Row], widths: _Widths, text: BodyText, points: float) -> list[tuple[_Row, Rect]] | None:
    """Each row with its box, or None if they do not fit. The text is set at about `points`, with air if possible."""

    @cache
    def needed(width: int) -> float:
        return max(text.height(points, width, 0.85), text.height(MIN_POINTS, width, 1)) if width else math.inf

    heights = [widths.box.height * n / 16 for n in range(1, 16)]
    for air, height in product((_line(points), 0), heights) if text.paragraphs else [(0, 0)]:
        own = [row._replace(height=height, points=points) if row.role == "body" else row for row in rows]
        for boxes in widths.stacks([row.height for row in own]):
            placed = list(zip(own, boxes, strict=True))
            if all(box.width >= max(row.least, _LEAST_ROW_MM) for row, box in placed) and all(
                needed(int(box.width)) + air <= box.height for row, box in placed if row.role == "body"
            ):
                return placed
    return None


def _filled(layout: FaceLayout, placed: Sequence[tuple[_Row, Rect]]) -> FaceLayout:
    roles = layout.roles
    for row, box in placed:
        if row.role == "pictures":
            layout.pictures = _side_by_side(box, len(roles.pictures) or 1, box.width)
        elif row.role == "stats":
            chips = box._replace(y=box.y + _CHIP_GAP_MM, height=box.height - _CHIP_GAP_MM)
            widest = max(14 * layout.scale, *map(chip_width, roles.stats))
            layout.stats = _side_by_side(chips, len(roles.stats), widest)
        else:
            layout.lines[row.role] = FaceLine(box, round(row.points * 2) / 2)
    if footer := layout.lines.pop("footer", None):
        layout.footer = footer.box
    return layout


def _side_by_side(row: Rect, count: int, widest: float) -> list[Rect]:
    step = min((row.width + _CHIP_GAP_MM) / count, widest + _CHIP_GAP_MM)
    left = row.x + (row.width + _CHIP_GAP_MM - step * count) / 2
    return [row._replace(x=left + step * n, width=max(step - _CHIP_GAP_MM, step / 2)) for n in range(count)]


def _as_text(layout: FaceLayout, widths: _Widths) -> FaceLayout:
    roles = layout.roles
    text = body_text(
        title=roles.title,
        kinds=roles.kinds,
        facts=(*filter(None, [roles.badge]), *roles.stats, *roles.facts),
        prose=roles.prose,
        flavor=roles.flavor,
        credits=roles.credits,
    )
    layout.text = _short_lines(text)
    boxes = (box for n in range(1, 24) for (box,) in widths.stacks([widths.box.height * n / 24]))
    box = max(boxes, key=lambda it: round(it.width**1.3 * it.height, 3))
    box = box if box.width else widths.box
    if roles.pictures:
        picture = box._replace(height=box.height * (0.35 if layout.text.paragraphs else 1))
        layout.pictures = _side_by_side(picture, len(roles.pictures), box.width)
        box = box._replace(y=picture.bottom, height=box.height - picture.height)
    if layout.text.paragraphs or (roles.variant and box.height):
        layout.lines["body"] = FaceLine(box, 9)
    return layout
