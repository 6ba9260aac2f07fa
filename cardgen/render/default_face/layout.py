"""Where each role goes on the card.

The choices are few and coarse on purpose: an edit to one cell should seldom move anything on the other cards, which
would then have to be printed again.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from cardgen.model.card_and_paper_sizes import CARD_SIZES
from cardgen.render.default_face.roles import RULES, Column, Roles, ems, text_height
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
        texts = [[it.label + it.column.cells[card] for it in row if it.column.cells[card]] for row in self.paragraphs]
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

    @property
    def tab(self) -> float:
        """How far an edge's tab reaches into the safe zone."""
        return _TAB_MM * self.scale


def lay_out(roles: Roles, size: Size, safe: float, footer_ems: float) -> FaceLayout:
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
        facts = (*filter(None, [roles.badge]), *roles.stats, *roles.facts)
        layout.band = self._free.y / 2
        if roles.title and min(self._free[2:]) > _LEAST_HEADED_MM and roles.title.widest < self._free.width:
            self._place_head(roles.title)
        layout.text = body_text(
            title=None if layout.title else roles.title,
            kinds=roles.kinds,
            facts=facts,
            prose=roles.prose,
            flavor=roles.flavor,
            credits=roles.credits,
        )
        if roles.pictures:
            self._place_pictures(0)
        layout.body = self._free if layout.text.paragraphs or roles.variant else None
        return layout

    def _place_head(self, title: Column | None, kinds: Sequence[Column] = (), badge: Column | None = None) -> None:
        layout, scale, free = self._layout, self._scale, self._free
        side = max(11 * scale, 8.6) if badge else 0
        if badge:
            across = min(max(side, chip_width(badge)), free.width * 0.4)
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
        least = max(map(chip_width, stats))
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
            share = next((it for it in _PICTURE_SHARES if free.height * (1 - it) >= needed), _PICTURE_SHARES[-1])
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
            height = next((it * scale for it in (8, 12, 16) if it * scale >= needed), math.inf)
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


def _list_facts(facts: Sequence[Column], room: Rect, tallest: float, scale: float) -> FactList | None:
    """Lays facts out in one list, or more side by side. None if they do not fit, or would be mostly blank."""
    label, value = max(ems(it.label) for it in facts) + 0.5, max(it.widest for it in facts) * 1.1
    gap = 3 * scale
    most = int((room.width + gap) / ((label + value) * MIN_POINTS * MM_PER_POINT + gap))
    if not most or sum(it.filled for it in facts) < len(facts) * _LEAST_FILLED:
        return None
    lists = next((n for n in range(1, most) if room.height / math.ceil(len(facts) / n) >= 4.2 * scale), most)
    rows, step = math.ceil(len(facts) / lists), (room.width + gap) / lists
    heights = (*(height * scale for height in _ROW_HEIGHTS), *_TIGHT_ROWS_MM)
    heights = tuple(it for it in heights if min(_TIGHT_ROWS_MM) <= it <= min(tallest, room.height / rows))
    if not heights:
        return None
    height, width = max(heights), step - gap
    boxes = (Rect(room.x + n // rows * step, room.y + n % rows * height, width, height) for n in range(len(facts)))
    points = min(height * 1.9, 13 * scale, width / (label * 0.85 + value) / MM_PER_POINT)
    share = min(max(round(label * 0.85 / (label * 0.85 + value), 1), 0.2), 0.8)
    return FactList(tuple(boxes), share, max(int(points), 7))


def chip_width(column: Column) -> float:
    return max(ems(column.label) * MIN_POINTS, column.widest * 9, 18) * MM_PER_POINT + 2
