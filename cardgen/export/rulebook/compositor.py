"""Sets each part of a rulebook as slugs of a given width."""

from collections.abc import Sequence
from functools import partial

from cardgen.export.home.pen import ACCENT, DISPLAY, GRAY, INK, PALE, RULE, Pen, Type
from cardgen.export.rulebook import figures, parts
from cardgen.export.rulebook.parts import Part, plain
from cardgen.export.rulebook.prose import BODY, CODE_FAMILY, Prose
from cardgen.export.rulebook.slugs import Slug, blank, height_of, kept, leading_in, over, shifted, spaced
from cardgen.export.rulebook.tables import TableSetter
from cardgen.render.type.style import RGB, Style
from cardgen.sheets.plane import segment
from cardgen.units import MM_PER_POINT, Rect

_HEADINGS = (
    (Type(18, family=DISPLAY, leading=1.15), 9.0),
    (Type(12.5, family=DISPLAY, leading=1.15), 7.0),
    (Type(11, 700, ACCENT, leading=1.2), 4.2),
    (Type(10, 700, INK), 3.5),
    (Type(9, 700, GRAY, spacing=0.04), 3.5),
)
"""By level: the type, and the room above."""
_CODE = Type(8.5, 500, family=CODE_FAMILY, leading=1.35)
_CREAM: RGB = (255, 244, 232)
_TEXT_GAP, _ITEM_GAP, _FIGURE_GAP, _HEADING_GAP = 2.2, 1.3, 3.6, 1.6
_LINE = BODY.size * BODY.leading * MM_PER_POINT
_SHORT = 3 * _LINE + 0.01
_PANEL_SIDE, _PANEL_TOP = 3.5, 2.2
_LEAD_IN_LINES = 5
_KEPT_PANEL = 50.0
_NARROWEST = 30.0
_TEXTUAL = (parts.Paragraph, parts.Listing)


class Compositor:
    def __init__(self, pen: Pen, tallest: float, low_ink: bool) -> None:
        self._prose = Prose(pen)
        self._pen, self._low_ink = pen, low_ink
        self._figures = figures.Figures(self._prose, tallest)

    def is_wide(self, part: Part, column: float) -> bool:
        """Whether it lies across the page."""
        match part:
            case parts.Heading():
                return part.level == 1
            case parts.Table():
                return TableSetter(self._prose, part, self._low_ink).is_wide(column)
            case parts.Illustration() | parts.Cards() | parts.Play():
                return figures.is_wide(part, column)
        return False

    def slugs(self, given: Sequence[Part], width: float, depth: int = 0) -> list[Slug]:
        """`depth` counts the lists that they stand in."""
        slugs: list[Slug] = []
        before = None
        for part in given:
            slugs += spaced(self._part(part, width, depth), _gap(before, part, depth))
            before = part
        return slugs

    def _display(self, text: str, type: Type) -> Type:
        """The display face has few alphabets, and a heading should not change its face in the middle of a word."""
        covered = self._pen.doc.typesetter.shaper.font(Style(type.family)).covers(text)
        return type if covered else type._replace(family=BODY.family, weight=800)

    def _part(self, part: Part, width: float, depth: int) -> list[Slug]:
        match part:
            case parts.Heading():
                return self._heading(part, width)
            case parts.Paragraph():
                lines = self._prose.lines(part.words, width, BODY)
                return leading_in(kept(lines, 2, _LEAD_IN_LINES)) if part.introduces else lines
            case parts.Listing():
                return self._listing(part, width, depth)
            case parts.Quote():
                side = _PANEL_SIDE if width > _NARROWEST else 0
                return self._panel(self.slugs(part.parts, width - 2 * side, depth), side, width, _CREAM, ACCENT)
            case parts.Code():
                lines = self._prose.lines(part.text, width - 2 * _PANEL_SIDE, _CODE, "left")
                return self._panel(lines, _PANEL_SIDE, width, PALE, RULE)
            case parts.Table():
                return TableSetter(self._prose, part, self._low_ink).slugs(width)
            case parts.Illustration():
                return self._figures.illustration(part, width)
            case parts.Cards():
                return self._figures.cards(part, width)
            case parts.Play():
                return self._figures.play(part, width)
            case parts.Gap():
                return self._figures.gap(part, width)
            case parts.Break():
                return [Slug(0.2, lambda x, y: self._pen.lines([segment(x, y, x + width, y)], RULE))]

    def _heading(self, heading: parts.Heading, width: float) -> list[Slug]:
        type = self._display(plain(heading.words), _HEADINGS[min(heading.level, len(_HEADINGS)) - 1][0])
        lines = self._prose.lines(heading.words, width, type)
        if heading.level <= 2:
            lines.append(Slug(1.2, partial(self._draw_underline, width), 0.7))
        return [line._replace(keep=True, starts_section=index == 0) for index, line in enumerate(lines)]

    def _draw_underline(self, width: float, x: float, y: float) -> None:
        self._pen.lines([segment(x, y + 0.4, x + width, y + 0.4)], RULE, 0.25)
        self._pen.box(Rect(x, y, min(12, width), 0.8), ACCENT)

    def _listing(self, listing: parts.Listing, width: float, depth: int) -> list[Slug]:
        digits = 0 if listing.start is None else len(str(listing.start + len(listing.items) - 1))
        indent = 4.8 + 1.8 * digits
        # Past a point, deeper lists stop moving in, so that their text keeps room.
        inner = max(width - indent, min(width, _NARROWEST))
        slugs: list[Slug] = []
        for index, item in enumerate(listing.items):
            own = [shifted(slug, width - inner) for slug in self.slugs(item, inner, depth + 1)] or [blank(_LINE)]
            number = None if listing.start is None else listing.start + index
            own[0] = over(own[0], partial(self._draw_marker, number, width - inner - indent, indent, depth))
            slugs += spaced(kept(own, len(own), 0) if height_of(own) <= _SHORT else own, _ITEM_GAP)
        return slugs

    def _draw_marker(self, number: int | None, left: float, indent: float, depth: int, x: float, y: float) -> None:
        pen = self._pen
        if number is None:
            dot = Rect(x + left + 1, y + _LINE / 2 - 0.6, 1.4, 1.4)
            pen.box(dot, None if depth % 2 else ACCENT, ACCENT, radius=0.7)
        else:
            type = BODY._replace(weight=700, color=ACCENT)
            self._prose.put(self._prose.block(f"{number}.", 100, type), indent - 1.8, "right", x + left, y)

    def _panel(self, inside: list[Slug], side: float, width: float, ground: RGB, bar: RGB) -> list[Slug]:
        """Each slug paints its own share of the ground, so that a panel can go on in the next column."""

        def paint(height: float, x: float, y: float) -> None:
            # Shares overlap a little, or viewers would show a seam between them.
            box = Rect(x, y - 0.15, width, height + 0.15)
            if not self._low_ink:
                self._pen.box(box, ground)
            self._pen.box(box._replace(width=0.8), bar)

        closed = [shifted(slug, side, slug.gap)._replace(gap=0) for slug in spaced(inside, 0)]
        slugs = [blank(_PANEL_TOP, keep=True), *leading_in(closed), blank(_PANEL_TOP)]
        slugs = kept(slugs, len(slugs), 0) if height_of(slugs) <= _KEPT_PANEL else slugs
        return [over(slug, partial(paint, slug.height)) for slug in slugs]


def _gap(before: Part | None, part: Part, depth: int) -> float:
    if isinstance(part, parts.Heading):
        above = _HEADINGS[min(part.level, len(_HEADINGS)) - 1][1]
        return _TEXT_GAP if isinstance(before, parts.Heading) else above
    if isinstance(before, parts.Heading):
        return _HEADING_GAP if isinstance(part, _TEXTUAL) else _TEXT_GAP
    if isinstance(part, _TEXTUAL) and isinstance(before, _TEXTUAL):
        return _ITEM_GAP if depth or isinstance(part, parts.Listing) else _TEXT_GAP
    return _FIGURE_GAP
