"""Where each role goes on the card.

The choices are few and coarse on purpose: an edit to one cell should seldom move anything on the other cards, which
would then have to be printed again.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cardgen.render.default.columns import Column, ems, text_height
from cardgen.render.default.facts import FactList, list_facts
from cardgen.render.default.flow import Flow, flow_of
from cardgen.render.default.roles import Roles
from cardgen.render.type.lines import MIN_POINTS
from cardgen.units import CARD_SIZES, MM_PER_POINT, Rect, Size

_POKER = CARD_SIZES["poker"]
_SMALL_POINTS = 6.5
_FAIR_POINTS = 8.5
_PICTURE_SHARES = (0.65, 0.55, 0.45, 0.35, 0.25)
_TAB_MM = 5
_LEAST_HEADED_MM = 25
_MOST = 0.85
"""The share of a deck that its layout suits. The other cards shrink their text further."""


@dataclass(slots=True)
class Layout:
    """Boxes in mm, for the roles that have one. Lengths and type sizes are those of a poker card times `scale`."""

    roles: Roles
    scale: float
    flow: Flow = field(default_factory=Flow)
    band: float = 0
    """How far down the colored head of the card reaches."""
    title: Rect | None = None
    poster: Rect | None = None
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

    @property
    def tab(self) -> float:
        """How far an edge's tab reaches into the safe zone."""
        return _TAB_MM * self.scale


def lay_out(roles: Roles, size: Size, safe: float, footer_ems: float) -> Layout:
    """The first arrangement that leaves the text enough room. The last is little but a text box, and suits any card."""
    scale = max(0.66, min(math.sqrt(size.width * size.height / (_POKER.width * _POKER.height)), min(size) / 58))
    inner = Rect(0, 0, *size).grown(-max(safe, min(max(safe + scale, 3 * scale), min(size) / 8)))
    if roles.edges:
        inner = roles.edges.within(inner, _TAB_MM * scale + 1)
    for arranged, listed in _arrangements(roles):
        if layout := _Sheet(arranged, scale, inner).filled(listed, footer_ems):
            return layout
    return _Sheet(roles, scale, inner).crammed()


def _arrangements(roles: Roles) -> Iterator[tuple[Roles, bool]]:
    """Each with whether its facts are listed in rows, and not run into the text."""
    facts = sorted((*roles.facts, *roles.stats), key=lambda column: roles.order.index(column.key))
    as_facts = replace(roles, stats=(), facts=tuple(facts))
    if len(roles.stats) < 3 or roles.prose:
        yield roles, True
    yield as_facts, True
    yield roles, False
    yield as_facts, False


class _Sheet:
    """A card, as its free room is given away from the edges inward."""

    def __init__(self, roles: Roles, scale: float, inner: Rect) -> None:
        self._roles, self._scale, self._free = roles, scale, inner
        self._layout = Layout(roles, scale)

    def filled(self, listed: bool, footer_ems: float) -> Layout | None:
        roles, layout, whole = self._roles, self._layout, self._free
        has_art = roles.pictures or roles.emblem
        is_poster = not (has_art or roles.prose or roles.facts or roles.flavor)
        layout.flow = flow_of(facts=() if listed else roles.facts, prose=roles.prose, flavor=roles.flavor)
        if whole.width < 18 * self._scale and (roles.badge or roles.kinds or not is_poster):
            return None
        self._head(None if is_poster else roles.title, roles.kinds, roles.badge)
        if footer_ems:
            layout.footer = self._bottom(text_height([footer_ems], 6, whole.width) + 0.2, gap=1)
        if not self._stats() or self._free.height < whole.height * 0.3:
            return None
        if is_poster:
            layout.poster = self._free if roles.title else None
            return layout
        rows = len(roles.facts) if listed else 0
        if has_art:
            self._pictures(rows)
        if rows and not self._facts():
            return None
        if (rows or roles.stats) and layout.flow.height(_SMALL_POINTS, self._free.width, _MOST) > self._free.height:
            return None
        if layout.flow.paragraphs:
            self._body(listed)
        return layout

    def crammed(self) -> Layout:
        roles, layout = self._roles, self._layout
        facts = (*filter(None, [roles.badge]), *roles.stats, *roles.facts)
        layout.band = self._free.y / 2
        if roles.title and min(self._free[2:]) > _LEAST_HEADED_MM and roles.title.widest < self._free.width:
            self._head(roles.title)
        layout.flow = flow_of(
            title=None if layout.title else roles.title,
            kinds=roles.kinds,
            facts=facts,
            prose=roles.prose,
            flavor=roles.flavor,
            credits=roles.credits,
        )
        if roles.pictures:
            self._pictures(0)
        layout.body = self._free if layout.flow.paragraphs or roles.variant else None
        return layout

    def _head(self, title: Column | None, kinds: Sequence[Column] = (), badge: Column | None = None) -> None:
        layout, scale, free = self._layout, self._scale, self._free
        side = max(11 * scale, 8.6) if badge else 0
        if badge:
            across = min(max(side, _chip_width(badge)), free.width * 0.4)
            layout.badge = Rect(free.right - across, free.y, across, side)
        width = free.width - (layout.badge.width + 1.5 * scale if layout.badge else 0)
        kinds_ems = sum(column.widest + 1 for column in kinds)
        below = max(4 * scale, text_height([kinds_ems], _SMALL_POINTS, width)) if kinds else 0
        line = (10 if title and title.is_mark else 7) * scale
        above = max(line, text_height([title.widest * 1.08], 7.5, width)) if title else 0
        above = min(max(above, side - below), free.height * 0.4) if title else 0
        height = max(above + below, side)
        layout.title = Rect(free.x, free.y, width, above) if title else None
        layout.kinds = Rect(free.x, free.y + above, width, below if title else height) if kinds else None
        layout.band = free.y + (height + 1.6 * scale if height else 0.5 * scale)
        self._top(layout.band - free.y, gap=3)

    def _stats(self) -> bool:
        """A row of chips. False if they are too many for one."""
        stats, gap = self._roles.stats, 1.2 * self._scale
        if not stats:
            return True
        row = self._bottom(max(10.5 * self._scale, 8), gap=2)
        least = max(map(_chip_width, stats))
        width = min((row.width + gap) / len(stats) - gap, max(17 * self._scale, least))
        left = row.x + (row.width + gap - (width + gap) * len(stats)) / 2
        self._layout.stats = [Rect(left + (width + gap) * n, row.y, width, row.height) for n in range(len(stats))]
        return width >= least

    def _pictures(self, rows: int) -> None:
        flow, free, scale = self._layout.flow, self._free, self._scale
        if not (rows or flow.paragraphs):
            frame = free
        elif free.width > 1.5 * free.height:
            frame = free._replace(width=free.width * 0.38)
            self._free = free._replace(x=frame.right + 2.5 * scale, width=free.width * 0.62 - 2.5 * scale)
        else:
            text = max(flow.height(8 * max(scale, 0.85), free.width, _MOST), flow.height(MIN_POINTS, free.width, 1))
            needed = text + (rows * 4.2 + 2.5) * scale
            share = next((it for it in _PICTURE_SHARES if free.height * (1 - it) >= needed), _PICTURE_SHARES[-1])
            frame = self._top(free.height * share, gap=min(2.5, free.height / 10 / scale))
        count = len(self._roles.pictures) or 1
        step = frame.width * 1.02 / count
        self._layout.pictures = [
            frame._replace(x=frame.x + step * n, width=step - frame.width * 0.02) for n in range(count)
        ]

    def _facts(self) -> bool:
        """False if they do not fit beside the text."""
        flow, free, scale = self._layout.flow, self._free, self._scale
        room = free.height - (flow.height(_FAIR_POINTS, free.width, _MOST) + 2 * scale if flow.paragraphs else 0)
        beside_text = max(4.6 * scale, min(7 * scale, room * 0.5 / len(self._roles.facts)))
        tallest = beside_text if flow.paragraphs else 11 * scale
        self._layout.facts = facts = list_facts(self._roles.facts, free._replace(height=room), tallest, scale)
        if facts:
            self._top(max(box.bottom for box in facts.boxes) - free.y, gap=2)
        return facts is not None

    def _body(self, listed: bool) -> None:
        roles, layout, scale, free = self._roles, self._layout, self._scale, self._free
        rest = flow_of(facts=() if listed else roles.facts, prose=roles.prose)
        if roles.flavor and rest.paragraphs:
            needed = flow_of(flavor=roles.flavor).height(7, free.width, 1)
            height = next((it * scale for it in (8, 12, 16) if it * scale >= needed), math.inf)
            if rest.height(7.5, free.width, 1) + height + 2 * scale <= free.height:
                layout.flavor, layout.flow = self._bottom(height, gap=2), rest
        body = layout.body = self._free
        layout.sparse = layout.flow.height(12 * scale, body.width, _MOST, spaced=True) <= body.height * 0.75
        layout.spaced = layout.flow.height(_FAIR_POINTS, body.width, 1, spaced=True) <= body.height

    def _top(self, height: float, gap: float) -> Rect:
        free, step = self._free, height + gap * self._scale
        self._free = free._replace(y=free.y + step, height=free.height - step)
        return free._replace(height=height)

    def _bottom(self, height: float, gap: float) -> Rect:
        free = self._free
        self._free = free._replace(height=free.height - height - gap * self._scale)
        return free._replace(y=free.bottom - height, height=height)


def _chip_width(column: Column) -> float:
    return max(ems(column.header) * MIN_POINTS, column.widest * 9, 18) * MM_PER_POINT + 2
