"""Deals slugs out over pages and columns."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from cardgen.export.rulebook.slugs import Slug, blank, height_of

_BAND_GAP = 5.0
_SHORTEST_BAND = 24.0
_UNEVEN = 25.0
_PRECISION = 0.5


class Band(NamedTuple):
    """Slugs that run through `columns` columns. The next band starts under all of them."""

    slugs: Sequence[Slug]
    columns: int
    new_page: bool = False


class Placed(NamedTuple):
    slug: Slug
    column: int
    y: float


class _Filled(NamedTuple):
    placed: list[Placed]
    end: int
    """The first unit that found no room."""

    @property
    def bottom(self) -> float:
        return max((each.y + each.slug.height for each in self.placed), default=0)


def paginate(bands: Sequence[Band], height: float) -> list[list[Placed]]:
    """At least one page. Columns are of even length where a band ends."""
    pages: list[list[Placed]] = [[]]
    y = 0.0
    for band, following in zip_longest(bands, bands[1:]):
        held = _room_for(following, band, height)
        units, start = list(_units([*band.slugs, *held], height)), 0
        turn = band.new_page
        while start < len(units):
            if turn and pages[-1]:
                pages.append([])
            y = y + max(_BAND_GAP, units[start][0].gap) if pages[-1] else 0
            filled = _fill(units, start, band.columns, height - y, tight=True, force=not pages[-1])
            turn = True
            if filled.end == len(units):
                filled = _evened(units[start:], band.columns, height - y) or filled
                filled = _Filled(filled.placed[: len(filled.placed) - len(held)], len(units))
            elif height - y < _SHORTEST_BAND and pages[-1]:
                continue
            pages[-1] += [each._replace(y=y + each.y) for each in filled.placed]
            y, start = y + filled.bottom, filled.end
    return [page for page in pages if page] or [[]]


def _room_for(following: Band | None, band: Band, height: float) -> list[Slug]:
    """A band that ends in a heading holds room under it for the start of the next."""
    if following is None or following.new_page or band.columns > 1 or not (band.slugs and band.slugs[-1].keep):
        return []
    first = next(_units(following.slugs, height), [])
    gap = max([_BAND_GAP, *(slug.gap for slug in first[:1])])
    return [blank(gap + max(_SHORTEST_BAND, height_of(first)))]


def _units(slugs: Sequence[Slug], height: float) -> Iterator[list[Slug]]:
    """Slugs that stay together, as far as one column can hold them."""
    unit: list[Slug] = []
    for slug in slugs:
        if unit and (not unit[-1].keep or height_of([*unit, slug]) > height):
            yield unit
            unit = []
        unit.append(slug)
    if unit:
        yield unit


def _fill(
    units: Sequence[list[Slug]], start: int, columns: int, room: float, tight: bool = False, force: bool = False
) -> _Filled:
    """If `tight`, a picture may be reduced to fit. With `force`, a column takes at least one unit."""
    placed: list[Placed] = []
    for column in range(columns):
        y = None
        while start < len(units):
            header = units[start][0].header
            unit = [header, *units[start]] if y is None and header else units[start]
            top = 0 if y is None else y + unit[0].gap
            if tight and top + height_of(unit) > room:
                unit = [slug.reduced() for slug in unit]
            if top + height_of(unit) > room and not (force and y is None):
                break
            y = top - unit[0].gap
            for slug in unit:
                placed.append(Placed(slug, column, y + slug.gap))
                y += slug.gap + slug.height
            start += 1
    return _Filled(placed, start)


def _evened(units: Sequence[list[Slug]], columns: int, room: float) -> _Filled | None:
    """Columns of one length. They are left a little uneven if that starts each at a heading."""
    even = _shortest(units, columns, room) if columns > 1 else None
    sections: list[list[Slug]] = []
    for unit in units if even else ():
        if unit[0].starts_section or not sections:
            sections.append([])
        sections[-1] += unit
    return even and (_shortest(sections, columns, min(room, even.bottom + _UNEVEN)) or even)


def _shortest(units: Sequence[list[Slug]], columns: int, room: float) -> _Filled | None:
    best, too_short = None, 0.0
    trial = room
    while room - too_short > _PRECISION:
        if (filled := _fill(units, 0, columns, trial)).end == len(units):
            best, room = filled, trial
        else:
            too_short = trial
        trial = (too_short + room) / 2
    return best
