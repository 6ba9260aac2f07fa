"""Where each role goes on the default face.

A card is filled from its edges inward (`_FaceArranger`). A token, a circle, a hexagon or a free outline gets one
centered stack of rows, each as wide as the outline allows at its height (`_lay_out_centered`).

The choices are few and coarse on purpose: an edit to one cell should seldom move anything on the other cards, which
would then have to be printed again.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

from cardgen.model.card_and_paper_sizes import CARD_SIZES
from cardgen.model.game import Deck, Game
from cardgen.model.outline import Outline, edges_of
from cardgen.render.default_face.roles import RULES, Column, Roles, ems, text_height, with_own_looks
from cardgen.render.text.line_breaking import MIN_POINTS
from cardgen.units import MM_PER_POINT, Rect, Size

PassageStyle = Literal["plain", "bold", "italic", "labeled"]

_ROW_HEIGHTS = (11, 9, 7, 5.5, 4.6, 4.2)
_TIGHT_ROWS_MM = (3.6, 3.1)
_LEAST_FILLED = 0.4

_MOST_SAMPLES = 200
_SEPARATOR_EMS = 1.5

_POKER = CARD_SIZES["poker"]
_SMALL_POINTS = 6.5
_FAIR_POINTS = 8.5
_PICTURE_SHARES = (0.65, 0.55, 0.45, 0.35, 0.25)
_TAB_MM = 5
_LEAST_HEADED_MM = 25
_SUITED_SHARE = 0.85
"""The share of a deck that its layout suits. The other cards shrink their text further."""

_LARGEST_TOKEN_MM = 35
_LARGEST_COUNTER_MM = 20
"""A piece this small is laid out as a token, whatever it is called."""
_COUNTER_POINTS = (12, 10, 9, 8, 7, 6, 5)
_SHRINKS = (1, 0.9, 0.8, 0.7, 0.6, 0.5)
_LONGEST_TEXT_SHRINKS = 0.75
"""The longest cell may be set this much smaller than the others."""
_MOST_SHORT_LINES = 3
_SCANLINES = 96
_LEAST_ROW_MM = 2.0
_LEADING = 1.25
_CHIP_GAP_MM = 1.0
_SPACE_EMS = 0.25
_ROOMY_MM = 22
"""A safe zone of this width has room for a number's header, and for the deck's name."""


class FactList(NamedTuple):
    """The boxes of rows that each have a label and a value.

    `label_share` is the part of each box's width that its label takes. The value is `points` high.
    """

    boxes: tuple[Rect, ...]
    label_share: float
    points: float


class FaceLine(NamedTuple):
    """The box of a centered row of text, and its size in points."""

    box: Rect
    points: float


class Passage(NamedTuple):
    """A column within the body's text, and how it is set."""

    column: Column
    style: PassageStyle

    @property
    def label(self) -> str:
        header = self.column.label
        return "" if self.style != "labeled" else header if header.endswith((":", "?", "：", "？")) else f"{header}:"


@dataclass(frozen=True, slots=True)
class BodyText:
    """The card's running text: paragraphs, each of one passage or of several side by side."""

    paragraphs: tuple[tuple[Passage, ...], ...] = ()

    @property
    def passages(self) -> list[Passage]:
        return [passage for paragraph in self.paragraphs for passage in paragraph]

    def height(self, points: float, room: float, share: float, spaced: bool = False) -> float:
        """The height in mm that is enough for a `share` of the cards."""
        cards = len(self.passages[0].column.cells) if self.paragraphs else 1
        sample = range(0, cards, max(1, cards // _MOST_SAMPLES))
        heights = sorted(text_height(list(self._widths(card, spaced)), points, room) for card in sample)
        return heights[int(share * (len(heights) - 1))]

    def _widths(self, card: int, spaced: bool) -> Iterator[float]:
        texts = [
            [passage.label + passage.column.cells[card] for passage in row if passage.column.cells[card]]
            for row in self.paragraphs
        ]
        for place, parts in enumerate(filter(None, texts)):
            if spaced and place:
                yield 0
            yield from (ems(line) + _SEPARATOR_EMS * (len(parts) - 1) for line in "".join(parts).split("\n"))


@dataclass(slots=True)
class FaceLayout:
    """Boxes in mm, for the roles that have one. Lengths and type sizes are those of a poker card times `scale`."""

    roles: Roles
    scale: float
    text: BodyText = field(default_factory=BodyText)
    band: float = 0
    """How far down the colored head of the card reaches."""
    title: Rect | None = None
    large_title: Rect | None = None
    """The title's box on a card that has little else."""
    badge: Rect | None = None
    kinds: Rect | None = None
    pictures: Sequence[Rect] = ()
    facts: FactList | None = None
    body: Rect | None = None
    sparse: bool = False
    """The body's text is short, and is set large and in the middle."""
    spaced: bool = False
    """The body has room for a blank line between paragraphs."""
    flavor: Rect | None = None
    stats: Sequence[Rect] = ()
    footer: Rect | None = None
    centered: bool = False
    """It has a rim in place of a band, and `lines` in place of the boxes for its title, kinds, badge and body."""
    lines: dict[str, FaceLine] = field(default_factory=dict)
    numbers: Sequence[Column] = ()
    """The columns in a counter's line of bare numbers."""

    @property
    def tab(self) -> float:
        """How far an edge's tab reaches into the safe zone."""
        return _TAB_MM * self.scale


def lay_out(roles: Roles, game: Game, deck: Deck, footer_ems: float) -> FaceLayout:
    """The layout of a deck's face, with room for a footer that is `footer_ems` wide."""
    if _is_centered(deck):
        return _lay_out_centered(with_own_looks(roles, game), deck, footer_ems)
    # A box's corner must stay inside the safe zone's rounded one.
    margin = deck.safe + max(0, deck.outline.corner - deck.safe) * (1 - math.sqrt(0.5))
    return _lay_out_card(roles, deck.size, margin, footer_ems)


def has_room_for_name(deck: Deck) -> bool:
    """Whether the footer can hold the deck's name."""
    return not _is_centered(deck) or (deck.piece == "card" and _has_room_for_labels(deck))


def _is_centered(deck: Deck) -> bool:
    """Whether a deck gets the centered layout."""
    is_token = deck.piece != "card" and min(deck.size) <= _LARGEST_TOKEN_MM
    return deck.outline.kind != "rectangle" or is_token or max(deck.size) <= _LARGEST_COUNTER_MM


def _has_room_for_labels(deck: Deck) -> bool:
    return min(deck.size) - 2 * deck.safe >= _ROOMY_MM


def _lay_out_card(roles: Roles, size: Size, safe: float, footer_ems: float) -> FaceLayout:
    """The first arrangement that leaves the text enough room. The last is little but a text box, and suits any card."""
    scale = max(0.66, min(math.sqrt(size.width * size.height / (_POKER.width * _POKER.height)), min(size) / 58))
    inner = Rect(0, 0, *size).grown(-max(safe, min(max(safe + scale, 3 * scale), min(size) / 8)))
    if roles.edges:
        inner = roles.edges.within(inner, _TAB_MM * scale + 1)
    for arranged, listed in _arrangements(roles):
        if layout := _FaceArranger(arranged, scale, inner).arrange(listed, footer_ems):
            return layout
    return _FaceArranger(roles, scale, inner).arrange_as_text()


def _arrangements(roles: Roles) -> Iterator[tuple[Roles, bool]]:
    """Each with whether its facts are listed in rows, and not run into the text."""
    facts = sorted((*roles.facts, *roles.stats), key=lambda column: roles.order.index(column.key))
    as_facts = replace(roles, stats=(), facts=tuple(facts))
    if len(roles.stats) < 3 or roles.prose:
        yield roles, True
    yield as_facts, True
    yield roles, False
    yield as_facts, False


class _FaceArranger:
    """Places the roles on one card, taking its free room from the edges inward."""

    def __init__(self, roles: Roles, scale: float, inner: Rect) -> None:
        self._roles, self._scale, self._free = roles, scale, inner
        self._layout = FaceLayout(roles, scale)

    def arrange(self, listed: bool, footer_ems: float) -> FaceLayout | None:
        """Gives each role a box of its own, or None if they do not fit. Facts get rows if `listed`."""
        roles, layout, whole = self._roles, self._layout, self._free
        has_art = roles.pictures or roles.emblem
        title_only = not (has_art or roles.prose or roles.facts or roles.flavor)
        layout.text = body_text(facts=() if listed else roles.facts, prose=roles.prose, flavor=roles.flavor)
        if whole.width < 18 * self._scale and (roles.badge or roles.kinds or not title_only):
            return None
        self._place_head(None if title_only else roles.title, roles.kinds, roles.badge)
        if footer_ems:
            layout.footer = self._take_bottom(text_height([footer_ems], 6, whole.width) + 0.2, gap=1)
        if not self._place_stats() or self._free.height < whole.height * 0.3:
            return None
        if title_only:
            layout.large_title = self._free if roles.title else None
            return layout
        rows = len(roles.facts) if listed else 0
        if has_art:
            self._place_pictures(rows)
        if rows and not self._place_facts():
            return None
        if (rows or roles.stats) and layout.text.height(
            _SMALL_POINTS, self._free.width, _SUITED_SHARE
        ) > self._free.height:
            return None
        if layout.text.paragraphs:
            self._place_body(listed)
        return layout

    def arrange_as_text(self) -> FaceLayout:
        """Runs nearly every column into one text, which fits any card."""
        roles, layout = self._roles, self._layout
        layout.band = self._free.y / 2
        if roles.title and min(self._free[2:]) > _LEAST_HEADED_MM and roles.title.widest < self._free.width:
            self._place_head(roles.title)
        layout.text = _all_as_text(roles, None if layout.title else roles.title)
        if roles.pictures:
            self._place_pictures(0)
        layout.body = self._free if layout.text.paragraphs or roles.variant else None
        return layout

    def _place_head(self, title: Column | None, kinds: Sequence[Column] = (), badge: Column | None = None) -> None:
        layout, scale, free = self._layout, self._scale, self._free
        side = max(11 * scale, 8.6) if badge else 0
        if badge:
            across = min(max(side, _chip_width(badge)), free.width * 0.4)
            layout.badge = Rect(free.right - across, free.y, across, side)
        width = free.width - (layout.badge.width + 1.5 * scale if layout.badge else 0)
        kinds_ems = sum(column.widest + 1 for column in kinds)
        below = max(4 * scale, text_height([kinds_ems], _SMALL_POINTS, width)) if kinds else 0
        line = (10 if title and title.is_tiny else 7) * scale
        above = max(line, text_height([title.widest * 1.08], 7.5, width)) if title else 0
        above = min(max(above, side - below), free.height * 0.4) if title else 0
        height = max(above + below, side)
        layout.title = Rect(free.x, free.y, width, above) if title else None
        layout.kinds = Rect(free.x, free.y + above, width, below if title else height) if kinds else None
        layout.band = free.y + (height + 1.6 * scale if height else 0.5 * scale)
        self._take_top(layout.band - free.y, gap=3)

    def _place_stats(self) -> bool:
        """Places a row of chips. False if they are too many for one."""
        stats, gap = self._roles.stats, 1.2 * self._scale
        if not stats:
            return True
        row = self._take_bottom(max(10.5 * self._scale, 8), gap=2)
        least = max(map(_chip_width, stats))
        width = min((row.width + gap) / len(stats) - gap, max(17 * self._scale, least))
        left = row.x + (row.width + gap - (width + gap) * len(stats)) / 2
        self._layout.stats = [Rect(left + (width + gap) * n, row.y, width, row.height) for n in range(len(stats))]
        return width >= least

    def _place_pictures(self, rows: int) -> None:
        text, free, scale = self._layout.text, self._free, self._scale
        if not (rows or text.paragraphs):
            frame = free
        elif free.width > 1.5 * free.height:
            frame = free._replace(width=free.width * 0.38)
            self._free = free._replace(x=frame.right + 2.5 * scale, width=free.width * 0.62 - 2.5 * scale)
        else:
            height = max(
                text.height(8 * max(scale, 0.85), free.width, _SUITED_SHARE), text.height(MIN_POINTS, free.width, 1)
            )
            needed = height + (rows * 4.2 + 2.5) * scale
            share = next((part for part in _PICTURE_SHARES if free.height * (1 - part) >= needed), _PICTURE_SHARES[-1])
            frame = self._take_top(free.height * share, gap=min(2.5, free.height / 10 / scale))
        count = len(self._roles.pictures) or 1
        step = frame.width * 1.02 / count
        self._layout.pictures = [
            frame._replace(x=frame.x + step * n, width=step - frame.width * 0.02) for n in range(count)
        ]

    def _place_facts(self) -> bool:
        """Places the rows of facts. False if they do not fit beside the text."""
        text, free, scale = self._layout.text, self._free, self._scale
        room = free.height - (
            text.height(_FAIR_POINTS, free.width, _SUITED_SHARE) + 2 * scale if text.paragraphs else 0
        )
        beside_text = max(4.6 * scale, min(7 * scale, room * 0.5 / len(self._roles.facts)))
        tallest = beside_text if text.paragraphs else 11 * scale
        self._layout.facts = facts = _list_facts(self._roles.facts, free._replace(height=room), tallest, scale)
        if facts:
            self._take_top(max(box.bottom for box in facts.boxes) - free.y, gap=2)
        return facts is not None

    def _place_body(self, listed: bool) -> None:
        roles, layout, scale, free = self._roles, self._layout, self._scale, self._free
        rest = body_text(facts=() if listed else roles.facts, prose=roles.prose)
        if roles.flavor and rest.paragraphs:
            needed = body_text(flavor=roles.flavor).height(7, free.width, 1)
            height = next((step * scale for step in (8, 12, 16) if step * scale >= needed), math.inf)
            if rest.height(7.5, free.width, 1) + height + 2 * scale <= free.height:
                layout.flavor, layout.text = self._take_bottom(height, gap=2), rest
        body = layout.body = self._free
        layout.sparse = layout.text.height(12 * scale, body.width, _SUITED_SHARE, spaced=True) <= body.height * 0.75
        layout.spaced = layout.text.height(_FAIR_POINTS, body.width, 1, spaced=True) <= body.height

    def _take_top(self, height: float, gap: float) -> Rect:
        free, step = self._free, height + gap * self._scale
        self._free = free._replace(y=free.y + step, height=free.height - step)
        return free._replace(height=height)

    def _take_bottom(self, height: float, gap: float) -> Rect:
        free = self._free
        self._free = free._replace(height=free.height - height - gap * self._scale)
        return free._replace(y=free.bottom - height, height=height)


def body_text(
    *,
    title: Column | None = None,
    kinds: Sequence[Column] = (),
    facts: Sequence[Column] = (),
    prose: Sequence[Column] = (),
    flavor: Column | None = None,
    credits: Sequence[Column] = (),
) -> BodyText:
    """Orders columns into paragraphs. What matters most comes first, since a full card loses the end."""
    # The rules need no label, unless it tells them from other rules.
    general = [column for column in prose if column.header_has_only(RULES)]
    unlabeled = prose if len(prose) == 1 else general if len(general) == 1 else ()
    paragraphs = (
        (Passage(title, "bold"),) if title else (),
        tuple(Passage(column, "plain") for column in kinds),
        tuple(Passage(column, "labeled") for column in facts),
        *((Passage(column, "plain" if column in unlabeled else "labeled"),) for column in prose),
        (Passage(flavor, "italic"),) if flavor else (),
        tuple(Passage(column, "labeled") for column in credits),
    )
    return BodyText(tuple(filter(None, paragraphs)))


def _all_as_text(roles: Roles, title: Column | None) -> BodyText:
    facts = (*filter(None, [roles.badge]), *roles.stats, *roles.facts)
    return body_text(
        title=title, kinds=roles.kinds, facts=facts, prose=roles.prose, flavor=roles.flavor, credits=roles.credits
    )


def _list_facts(facts: Sequence[Column], room: Rect, tallest: float, scale: float) -> FactList | None:
    """Lays facts out in one list, or more side by side. None if they do not fit, or would be mostly blank."""
    label, value = max(ems(fact.label) for fact in facts) + 0.5, max(fact.widest for fact in facts) * 1.1
    gap = 3 * scale
    most = int((room.width + gap) / ((label + value) * MIN_POINTS * MM_PER_POINT + gap))
    if not most or sum(fact.filled for fact in facts) < len(facts) * _LEAST_FILLED:
        return None
    lists = next((n for n in range(1, most) if room.height / math.ceil(len(facts) / n) >= 4.2 * scale), most)
    rows, step = math.ceil(len(facts) / lists), (room.width + gap) / lists
    heights = (*(height * scale for height in _ROW_HEIGHTS), *_TIGHT_ROWS_MM)
    heights = tuple(height for height in heights if min(_TIGHT_ROWS_MM) <= height <= min(tallest, room.height / rows))
    if not heights:
        return None
    height, width = max(heights), step - gap
    boxes = (Rect(room.x + n // rows * step, room.y + n % rows * height, width, height) for n in range(len(facts)))
    points = min(height * 1.9, 13 * scale, width / (label * 0.85 + value) / MM_PER_POINT)
    share = min(max(round(label * 0.85 / (label * 0.85 + value), 1), 0.2), 0.8)
    return FactList(tuple(boxes), share, max(int(points), 7))


def _chip_width(column: Column) -> float:
    return max(ems(column.label) * MIN_POINTS, column.widest * 9, 18) * MM_PER_POINT + 2


class _Row(NamedTuple):
    """One role's place in the stack, and the least width that it needs."""

    role: str
    height: float
    least: float
    points: float = 0


class OutlineWidths:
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

    def largest(self, breadth: float) -> Rect:
        """The largest box within the outline. A `breadth` above 1 favors a wide one, which holds more text."""
        boxes = (box for n in range(1, 24) for (box,) in self.stacks([self.box.height * n / 24]))
        box = max(boxes, key=lambda box: round(box.width**breadth * box.height, 3))
        return box if box.width else self.box


def _lay_out_centered(roles: Roles, deck: Deck, footer_ems: float) -> FaceLayout:
    """The first arrangement in which all rows fit. The last is one text, in the largest box that the outline holds."""
    blank = FaceLayout(roles, max(0.66, min(deck.size) / 58), centered=True)
    zone = deck.outline.grown(-deck.safe - 0.05 - (blank.tab + 0.8 if roles.edges else 0))
    widths = OutlineWidths(zone if min(zone.size) > 0 else deck.outline)
    for arranged, shrink, lines in product(_centered_arrangements(roles), _SHRINKS, (1, 2)):
        text = _short_lines(body_text(facts=arranged.facts, prose=arranged.prose, flavor=arranged.flavor))
        layout = replace(blank, roles=arranged, text=text)
        unit = min(widths.box[2:]) * shrink
        rows = list(_rows(layout, unit, lines, _has_room_for_labels(deck), footer_ems))
        if placed := _place(rows, widths, text, min(max(unit * 0.24, 7), 11 * max(1, blank.scale))):
            return _filled(layout, placed)
    return _centered_as_text(blank, widths)


def _numbers(roles: Roles) -> list[Column]:
    return sorted(filter(None, (roles.badge, *roles.stats)), key=lambda column: roles.order.index(column.key))


def _centered_arrangements(roles: Roles) -> Iterator[Roles]:
    """A `badge` is one large number, and `stats` are chips. What has no room for either runs into the text."""
    numbers = _numbers(roles)
    alone = len(numbers) == 1
    for emblem in dict.fromkeys((bool(roles.emblem), False)):
        own = replace(roles, badge=None, stats=(), emblem=roles.emblem if emblem else None)
        yield replace(own, badge=numbers[0]) if alone else replace(own, stats=tuple(numbers))
    if numbers:
        yield replace(own, facts=(*numbers, *roles.facts))


def _short_lines(text: BodyText) -> BodyText:
    """A few facts get a line each, since two seldom fit side by side."""
    return BodyText(tuple((passage,) for passage in text.passages)) if len(text.passages) <= _MOST_SHORT_LINES else text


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
        yield _Row(
            "kinds", _line(points), _least_width(sum(kind.widest + 1 for kind in roles.kinds) - 1, points), points
        )
    if roles.badge:
        points = unit * (0.55 if has_text else 0.8 if has_art else 1.3 if roles.title else 1.7)
        yield _text_row("number", roles.badge, points, 1, 1.0)
        if labeled:
            points = max(MIN_POINTS, unit * 0.15)
            yield _Row("label", _line(points), _least_width(ems(roles.badge.label), points), points)
    if has_text:
        yield _Row("body", 0, 0)
    if roles.stats:
        across = len(roles.stats) * (max(map(_chip_width, roles.stats)) + _CHIP_GAP_MM) - _CHIP_GAP_MM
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


def _place(
    rows: Sequence[_Row], widths: OutlineWidths, text: BodyText, points: float
) -> list[tuple[_Row, Rect]] | None:
    """Each row with its box, or None if they do not fit. The text is set at about `points`, padded if possible."""

    @cache
    def needed(width: int) -> float:
        return max(text.height(points, width, 0.85), text.height(MIN_POINTS, width, 1)) if width else math.inf

    heights = [widths.box.height * n / 16 for n in range(1, 16)]
    for padding, height in product((_line(points), 0), heights) if text.paragraphs else [(0, 0)]:
        own = [row._replace(height=height, points=points) if row.role == "body" else row for row in rows]
        for boxes in widths.stacks([row.height for row in own]):
            placed = list(zip(own, boxes, strict=True))
            if all(box.width >= max(row.least, _LEAST_ROW_MM) for row, box in placed) and all(
                needed(int(box.width)) + padding <= box.height for row, box in placed if row.role == "body"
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
            widest = max(14 * layout.scale, *map(_chip_width, roles.stats))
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


def _place_counter(layout: FaceLayout, box: Rect) -> Rect:
    """Puts the numbers, with no headers, at the bottom of `box`, and gives the room that they leave for the rest."""
    roles = layout.roles
    layout.numbers = _numbers(roles)
    layout.text = _short_lines(_all_as_text(replace(roles, badge=None, stats=()), roles.title))
    rows = zip(*(column.cells for column in layout.numbers), strict=True)
    widest = max((sum(ems(cell or "–") + _SPACE_EMS for cell in row) for row in rows), default=1) - _SPACE_EMS
    fitting = (points for points in _COUNTER_POINTS if widest * points * MM_PER_POINT <= box.width)
    points = next((points for points in fitting if _line(points) <= box.height / 2), _COUNTER_POINTS[-1])
    em = points * MM_PER_POINT
    lines = 1 if widest * em <= box.width else math.ceil(widest * em / box.width * 1.2)
    height = min(box.height * 0.95, lines * em * 1.05)
    layout.lines["numbers"] = FaceLine(box._replace(y=box.bottom - height, height=height), points)
    return box._replace(height=box.height - height)


def _centered_as_text(layout: FaceLayout, widths: OutlineWidths) -> FaceLayout:
    roles = layout.roles
    layout.text = _short_lines(_all_as_text(roles, roles.title))
    box = widths.largest(1.3)
    up_to_numbers = _all_as_text(replace(roles, facts=(), prose=(), flavor=None, credits=()), roles.title)
    room = box.height * (0.65 if roles.pictures else 1)
    if _numbers(roles) and _short_lines(up_to_numbers).height(MIN_POINTS, box.width, 1) > room:
        box = _place_counter(layout, box)
    if roles.pictures:
        picture = box._replace(height=box.height * (0.35 if layout.text.paragraphs else 1))
        layout.pictures = _side_by_side(picture, len(roles.pictures), box.width)
        box = box._replace(y=picture.bottom, height=box.height - picture.height)
    if layout.text.paragraphs or (roles.variant and box.height):
        layout.lines["body"] = FaceLine(box, MIN_POINTS if layout.numbers else 9)
    return layout
