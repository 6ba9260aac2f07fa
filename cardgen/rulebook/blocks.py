"""The blocks that a rulebook is made of, once it is read and checked."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Literal, NamedTuple

from cardgen.model.scene import Scene
from cardgen.render.face import Face
from cardgen.render.images.loader import Picture, SvgImage
from cardgen.render.images.raster import Raster
from cardgen.render.text.line_breaking import Align

Spread = Literal["wide", "narrow", "auto"]
"""Whether a diagram lies across the page, or stays in its column."""


class Phrase(NamedTuple):
    """A run of text in one style, or with `icon` a picture within the text."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: bool = False
    icon: Picture | None = None
    tags: tuple[str, ...] = ()
    """The names of the styles that it stands in."""


Words = tuple[Phrase, ...]


def plain_text(words: Words) -> str:
    """The text alone, without styles or icons."""
    return "".join(phrase.text for phrase in words if phrase.icon is None)


@dataclass(frozen=True, slots=True)
class Heading:
    """A heading, of level 1 to 6."""

    level: int
    words: Words


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A paragraph of text."""

    words: Words

    @property
    def introduces(self) -> bool:
        """Whether it leads up to what follows, and so must stay with that."""
        return plain_text(self.words).rstrip().endswith((":", "："))


@dataclass(frozen=True, slots=True)
class CodeBlock:
    """Text that keeps its lines and spaces."""

    text: str


@dataclass(frozen=True, slots=True)
class ListBlock:
    """A list, each item of which is some blocks. It is numbered if it has a `start`."""

    items: tuple[tuple["Block", ...], ...]
    start: int | None


@dataclass(frozen=True, slots=True)
class Quote:
    """A block quote, which prints as a tinted panel."""

    parts: tuple["Block", ...]


@dataclass(frozen=True, slots=True)
class TableBlock:
    """A table, with an alignment for each column. The first row is its header."""

    rows: tuple[tuple[Words, ...], ...]
    aligns: tuple[Align, ...]


@dataclass(frozen=True, slots=True)
class Illustration:
    """A picture on a line of its own. `width` is in mm, if the author gave one."""

    picture: Picture
    caption: str
    width: float | None


class CardFigure(NamedTuple):
    """One side of a card in a `cards` diagram, with its caption."""

    face: Face
    caption: str


@dataclass(frozen=True, slots=True)
class CardsBlock:
    """A `cards` diagram: rows of the game's cards."""

    rows: tuple[tuple[CardFigure, ...], ...]
    spread: Spread


@dataclass(frozen=True, slots=True)
class PlayBlock:
    """A `play` diagram: a position from the game's engine. `faces` has what each of the scene's cards shows."""

    scene: Scene
    board: Face | None
    faces: tuple[Face, ...]
    notes: tuple[str, ...]
    spread: Spread


@dataclass(frozen=True, slots=True)
class Gap:
    """A placeholder, in a draft, for a picture or diagram that could not be drawn."""

    label: str


@dataclass(frozen=True, slots=True)
class Break:
    """A new page; within a list or a quote, a line across."""


Block = (
    Heading
    | Paragraph
    | CodeBlock
    | ListBlock
    | Quote
    | TableBlock
    | Illustration
    | CardsBlock
    | PlayBlock
    | Gap
    | Break
)


def fingerprint_of_blocks(blocks: Iterable[Block]) -> str:
    """Changes with what a rulebook says and with its own pictures, but not with the looks of the cards in it."""
    return hashlib.sha256("\0".join(_contents(tuple(blocks))).encode(errors="replace")).hexdigest()[:24]


def _contents(part: object) -> Iterator[str]:
    if isinstance(part, Raster | SvgImage):
        yield part.digest
    elif isinstance(part, str | int | float):
        yield str(part)
    elif isinstance(part, tuple):
        yield from (text for inner in part for text in _contents(inner))
    elif is_dataclass(part) and not isinstance(part, Face):
        yield from _contents(tuple(getattr(part, field.name) for field in fields(part)))
