"""Breaks the print guide and the rulebook into columns and pages.

Their content comes as strips: slices such as a line of text or a row of a table, between which a page may break.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

_BAND_GAP = 5.0
_SHORTEST_BAND = 24.0
_MOST_UNEVEN = 25.0
_PRECISION = 0.5

_Draw = Callable[[float, float], None]
"""Draws from a top-left corner."""


class Strip(NamedTuple):
    """A slice of a column that is never split: its height, and how to draw it.

    `gap` lies above it, except at the top of a column. With `keep`, it stays with the next one. `header` is drawn above
    it if it starts a column. `smaller` replaces it if that saves going to the next column.
    """

    height: float
    draw: _Draw
    gap: float = 0.0
    keep: bool = False
    header: "Strip | None" = None
    smaller: "Strip | None" = None
    starts_section: bool = False

    def reduced(self) -> "Strip":
        return self._replace(height=self.smaller.height, draw=self.smaller.draw) if self.smaller else self


class Band(NamedTuple):
    """A stretch of a document whose strips run through `columns` columns. The next band starts under all of them."""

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


def blank(height: float, keep: bool = False) -> Strip:
    """A strip that only takes room."""
    return Strip(height, lambda x, y: None, keep=keep)


def height_of(strips: Sequence[Strip]) -> float:
    """The height of strips in one column, with the gaps between them."""
    return sum(strip.gap + strip.height for strip in strips) - (strips[0].gap if strips else 0)


def with_gap(strips: Sequence[Strip], gap: float) -> list[Strip]:
    """The strips, with `gap` above the first."""
    return [strip._replace(gap=gap) if index == 0 else strip for index, strip in enumerate(strips)]


def keep_together(strips: Sequence[Strip], first: int, last: int) -> list[Strip]:
    """The strips, with no break allowed among the `first` of them, nor among the `last`."""
    count = len(strips)
    keeps = (index < count - 1 and (index < first - 1 or index >= count - last) for index in range(count))
    return [strip._replace(keep=strip.keep or keep) for strip, keep in zip(strips, keeps, strict=True)]


def keep_with_next(strips: Sequence[Strip]) -> list[Strip]:
    """The strips, with no break allowed after the last."""
    return [*strips[:-1], *(strip._replace(keep=True) for strip in strips[-1:])]


def with_background(strip: Strip, background: _Draw) -> Strip:
    """The strip, with something drawn behind it."""

    def draw(x: float, y: float) -> None:
        background(x, y)
        strip.draw(x, y)

    return strip._replace(draw=draw, smaller=None)


def shifted(strip: Strip, right: float, down: float = 0) -> Strip:
    """The strip, moved right and down. It grows taller by `down`."""
    header = strip.header and shifted(strip.header, right)
    return Strip(strip.height + down, lambda x, y: strip.draw(x + right, y + down), strip.gap, strip.keep, header)


def paginate(bands: Sequence[Band], height: float, from_right: bool = False) -> list[list[PlacedStrip]]:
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
            for strip, column, top in filled.placed:
                pages[-1].append(PlacedStrip(strip, band.columns - 1 - column if from_right else column, y + top))
            y, start = y + filled.bottom, filled.end
    return [page for page in pages if page] or [[]]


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
