"""Splits the typeset strips of a rulebook into columns and pages."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from cardgen.export.rulebook.strips import Strip, blank, height_of
from cardgen.export.rulebook.typeset import BlockTypesetter
from cardgen.rulebook.blocks import Block, Break, Heading, Paragraph

GUTTER = 7.0
_NARROWEST_COLUMN = 78.0
_BAND_GAP = 5.0
_SHORTEST_BAND = 24.0
_MOST_UNEVEN = 25.0
_PRECISION = 0.5
_TOO_SHORT_TO_SPLIT = 22.0
_TALLEST_INTRO = 36.0


class ColumnGrid(NamedTuple):
    """The columns that fit a page's text, which is `width` mm wide."""

    width: float

    @property
    def columns(self) -> int:
        return max(1, int((self.width + GUTTER) / (_NARROWEST_COLUMN + GUTTER)))

    @property
    def column_width(self) -> float:
        return (self.width + GUTTER) / self.columns - GUTTER


class Band(NamedTuple):
    """A stretch of the book whose strips run through `columns` columns. The next band starts under all of them."""

    strips: Sequence[Strip]
    columns: int
    new_page: bool = False


class PlacedStrip(NamedTuple):
    """A strip with its place on a page."""

    strip: Strip
    column: int
    y: float


class _FilledColumns(NamedTuple):
    """The strips that found room in one set of columns."""

    placed: list[PlacedStrip]
    end: int
    """The first group that found no room."""

    @property
    def bottom(self) -> float:
        return max((each.y + each.strip.height for each in self.placed), default=0)


def make_bands(blocks: Sequence[Block], typesetter: BlockTypesetter, grid: ColumnGrid) -> Iterator[Band]:
    """Typeset the blocks, in bands that are either in columns or as wide as the page."""
    pages = (list(own) for is_break, own in groupby(blocks, lambda block: isinstance(block, Break)) if not is_break)
    for number, page in enumerate(pages):
        is_wide = _choose_wide(page, typesetter, grid)
        for index, (wide, group) in enumerate(groupby(zip(page, is_wide, strict=True), lambda each: each[1])):
            strips = typesetter.strips([block for block, _ in group], grid.width if wide else grid.column_width)
            yield Band(strips, 1 if wide else grid.columns, new_page=number > 0 and index == 0)


def paginate(bands: Sequence[Band], height: float) -> list[list[PlacedStrip]]:
    """Place the bands on at least one page of this height. Columns are of even length where a band ends."""
    pages: list[list[PlacedStrip]] = [[]]
    y = 0.0
    for band, following in zip_longest(bands, bands[1:]):
        reserved = _reserve_for(following, band, height)
        groups, start = list(_groups([*band.strips, *reserved], height)), 0
        new_page = band.new_page
        while start < len(groups):
            if new_page and pages[-1]:
                pages.append([])
            y = y + max(_BAND_GAP, groups[start][0].gap) if pages[-1] else 0
            filled = _fill(groups, start, band.columns, height - y, tight=True, force=not pages[-1])
            new_page = True
            if filled.end == len(groups):
                filled = _balance(groups[start:], band.columns, height - y) or filled
                filled = _FilledColumns(filled.placed[: len(filled.placed) - len(reserved)], len(groups))
            elif height - y < _SHORTEST_BAND and pages[-1]:
                continue
            pages[-1] += [each._replace(y=y + each.y) for each in filled.placed]
            y, start = y + filled.bottom, filled.end
    return [page for page in pages if page] or [[]]


def _choose_wide(blocks: Sequence[Block], typesetter: BlockTypesetter, grid: ColumnGrid) -> list[bool]:
    """For each block, whether it takes the page's whole width.

    Headings and the few lines that introduce a wide block are wide with it. So is text too short to split.
    """
    is_wide = [grid.columns == 1 or typesetter.is_wide(block, grid.column_width) for block in blocks]

    def short(start: int, end: int, most: float) -> bool:
        textual = all(isinstance(block, Heading | Paragraph) for block in blocks[start:end])
        return textual and height_of(typesetter.strips(blocks[start:end], grid.column_width)) <= most

    for start, end in _narrow_runs(is_wide):
        stop = end
        if end < len(blocks) and not isinstance(blocks[end], Heading):
            heading = next((at for at in reversed(range(start, end)) if isinstance(blocks[at], Heading)), end)
            stop = heading if short(heading, end, _TALLEST_INTRO) else end
            stop -= stop == end and isinstance(last := blocks[end - 1], Paragraph) and last.introduces
        while start < stop < len(blocks) and isinstance(blocks[stop - 1], Heading):
            stop -= 1
        if short(start, stop, _TOO_SHORT_TO_SPLIT):
            stop = start
        is_wide[stop:end] = [True] * (end - stop)
    return is_wide


def _narrow_runs(is_wide: Sequence[bool]) -> list[tuple[int, int]]:
    """Where each run of narrow blocks starts and ends."""
    groups = (list(own) for wide, own in groupby(range(len(is_wide)), is_wide.__getitem__) if not wide)
    return [(own[0], own[-1] + 1) for own in groups]


def _reserve_for(following: Band | None, band: Band, height: float) -> list[Strip]:
    """A blank strip under a band that ends in a heading, to keep room for the start of the next band."""
    if following is None or following.new_page or band.columns > 1 or not (band.strips and band.strips[-1].keep):
        return []
    first = next(_groups(following.strips, height), [])
    gap = max([_BAND_GAP, *(strip.gap for strip in first[:1])])
    return [blank(gap + max(_SHORTEST_BAND, height_of(first)))]


def _groups(strips: Sequence[Strip], height: float) -> Iterator[list[Strip]]:
    """Group the strips that stay together, as far as one column can hold them."""
    group: list[Strip] = []
    for strip in strips:
        if group and (not group[-1].keep or height_of([*group, strip]) > height):
            yield group
            group = []
        group.append(strip)
    if group:
        yield group


def _fill(
    groups: Sequence[list[Strip]], start: int, columns: int, room: float, tight: bool = False, force: bool = False
) -> _FilledColumns:
    """Place groups from `start` into columns that are `room` tall, until one does not fit.

    If `tight`, a picture may be reduced to fit. With `force`, a column takes at least one group.
    """
    placed: list[PlacedStrip] = []
    for column in range(columns):
        y = None
        while start < len(groups):
            header = groups[start][0].header
            group = [header, *groups[start]] if y is None and header else groups[start]
            top = 0 if y is None else y + group[0].gap
            if tight and top + height_of(group) > room:
                group = [strip.reduced() for strip in group]
            if top + height_of(group) > room and not (force and y is None):
                break
            y = top - group[0].gap
            for strip in group:
                placed.append(PlacedStrip(strip, column, y + strip.gap))
                y += strip.gap + strip.height
            start += 1
    return _FilledColumns(placed, start)


def _balance(groups: Sequence[list[Strip]], columns: int, room: float) -> _FilledColumns | None:
    """Fill columns to one length. They are left a little uneven if that starts each at a heading."""
    even = _shortest_fill(groups, columns, room) if columns > 1 else None
    sections: list[list[Strip]] = []
    for group in groups if even else ():
        if group[0].starts_section or not sections:
            sections.append([])
        sections[-1] += group
    return even and (_shortest_fill(sections, columns, min(room, even.bottom + _MOST_UNEVEN)) or even)


def _shortest_fill(groups: Sequence[list[Strip]], columns: int, room: float) -> _FilledColumns | None:
    """Search for the shortest columns that hold all the groups, if any within `room` do."""
    best, too_short = None, 0.0
    trial = room
    while room - too_short > _PRECISION:
        if (filled := _fill(groups, 0, columns, trial)).end == len(groups):
            best, room = filled, trial
        else:
            too_short = trial
        trial = (too_short + room) / 2
    return best
