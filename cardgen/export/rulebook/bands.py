"""Chooses which parts of a rulebook run in columns, and which lie across the page."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from cardgen.export.rulebook.columns import Band
from cardgen.export.rulebook.compositor import Compositor
from cardgen.export.rulebook.parts import Break, Heading, Paragraph, Part
from cardgen.export.rulebook.slugs import height_of

GUTTER = 7.0
_NARROWEST_COLUMN = 78.0
_TOO_SHORT_TO_SPLIT = 22.0
_LEAD_IN = 36.0


class Measure(NamedTuple):
    """The width of a page's text."""

    width: float

    @property
    def columns(self) -> int:
        return max(1, int((self.width + GUTTER) / (_NARROWEST_COLUMN + GUTTER)))

    @property
    def column(self) -> float:
        return (self.width + GUTTER) / self.columns - GUTTER


def banded(parts: Sequence[Part], compositor: Compositor, measure: Measure) -> Iterator[Band]:
    pages = (list(own) for is_break, own in groupby(parts, lambda part: isinstance(part, Break)) if not is_break)
    for number, page in enumerate(pages):
        wides = _wides(page, compositor, measure)
        for index, (wide, group) in enumerate(groupby(zip(page, wides, strict=True), lambda each: each[1])):
            slugs = compositor.slugs([part for part, _ in group], measure.width if wide else measure.column)
            yield Band(slugs, 1 if wide else measure.columns, new_page=number > 0 and index == 0)


def _wides(parts: Sequence[Part], compositor: Compositor, measure: Measure) -> list[bool]:
    """Headings and the few lines that introduce a wide part are wide with it. So is text too short to split."""
    wides = [measure.columns == 1 or compositor.is_wide(part, measure.column) for part in parts]

    def short(start: int, end: int, most: float) -> bool:
        textual = all(isinstance(part, Heading | Paragraph) for part in parts[start:end])
        return textual and height_of(compositor.slugs(parts[start:end], measure.column)) <= most

    for start, end in _runs(wides):
        stop = end
        if end < len(parts) and not isinstance(parts[end], Heading):
            heading = next((at for at in reversed(range(start, end)) if isinstance(parts[at], Heading)), end)
            stop = heading if short(heading, end, _LEAD_IN) else end
            stop -= stop == end and isinstance(last := parts[end - 1], Paragraph) and last.introduces
        while start < stop < len(parts) and isinstance(parts[stop - 1], Heading):
            stop -= 1
        if short(start, stop, _TOO_SHORT_TO_SPLIT):
            stop = start
        wides[stop:end] = [True] * (end - stop)
    return wides


def _runs(wides: Sequence[bool]) -> list[tuple[int, int]]:
    """Where each run of narrow parts starts and ends."""
    groups = (list(own) for wide, own in groupby(range(len(wides)), wides.__getitem__) if not wide)
    return [(own[0], own[-1] + 1) for own in groups]
