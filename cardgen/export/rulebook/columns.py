"""Deals slugs out over pages and columns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardgen.export.rulebook.slugs import Slug, height_of

_BAND_GAP = 5.0
_SHORTEST_BAND = 24.0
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
    for band in bands:
        units, start = list(_units(band.slugs, height)), 0
        turn = band.new_page
        while start < len(units):
            if turn and pages[-1]:
                pages.append([])
            y = y + max(_BAND_GAP, units[start][0].gap) if pages[-1] else 0
            filled = _fill(units, start, band.columns, height - y, tight=True, force=not pages[-1])
            turn = True
            if filled.end == len(units):
                filled = _balanced(units, start, band.columns, filled)
            elif height - y < _SHORTEST_BAND and pages[-1]:
                continue
            pages[-1] += [each._replace(y=y + each.y) for each in filled.placed]
            y, start = y + filled.bottom, filled.end
    return pages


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


def _balanced(units: Sequence[list[Slug]], start: int, columns: int, best: _Filled) -> _Filled:
    too_short, enough = 0.0, best.bottom
    while columns > 1 and enough - too_short > _PRECISION:
        room = (too_short + enough) / 2
        if (filled := _fill(units, start, columns, room)).end == len(units):
            best, enough = filled, room
        else:
            too_short = room
    return best
