"""Slugs: the strips of a column that a page may break between, like the lines that a casting machine sets."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Draw = Callable[[float, float], None]
"""Draws from a top-left corner."""


class Slug(NamedTuple):
    """`gap` lies above it, except at the top of a column. With `keep`, it stays with the next one.

    `header` is set above it if it starts a column. `smaller` stands in for it if that saves going to the next.
    """

    height: float
    draw: Draw
    gap: float = 0.0
    keep: bool = False
    header: "Slug | None" = None
    smaller: "Slug | None" = None
    starts_section: bool = False

    def reduced(self) -> "Slug":
        return self._replace(height=self.smaller.height, draw=self.smaller.draw) if self.smaller else self


def blank(height: float, keep: bool = False) -> Slug:
    return Slug(height, lambda x, y: None, keep=keep)


def height_of(slugs: Sequence[Slug]) -> float:
    return sum(slug.gap + slug.height for slug in slugs) - (slugs[0].gap if slugs else 0)


def spaced(slugs: Sequence[Slug], gap: float) -> list[Slug]:
    return [slug._replace(gap=gap) if index == 0 else slug for index, slug in enumerate(slugs)]


def kept(slugs: Sequence[Slug], first: int, last: int) -> list[Slug]:
    """The `first` slugs stay together, and so do the `last`."""
    count = len(slugs)
    tied = (index < count - 1 and (index < first - 1 or index >= count - last) for index in range(count))
    return [slug._replace(keep=slug.keep or tie) for slug, tie in zip(slugs, tied, strict=True)]


def leading_in(slugs: Sequence[Slug]) -> list[Slug]:
    """The last stays with whatever follows."""
    return [*slugs[:-1], *(slug._replace(keep=True) for slug in slugs[-1:])]


def over(slug: Slug, ground: Draw) -> Slug:
    """The slug, with something drawn first."""

    def draw(x: float, y: float) -> None:
        ground(x, y)
        slug.draw(x, y)

    return slug._replace(draw=draw, smaller=None)


def shifted(slug: Slug, right: float, down: float = 0) -> Slug:
    header = slug.header and shifted(slug.header, right)
    return Slug(slug.height + down, lambda x, y: slug.draw(x + right, y + down), slug.gap, slug.keep, header)
