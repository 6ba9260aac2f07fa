"""What a rulebook is made of, once it is read and checked."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from cardgen.model.scene import Scene
from cardgen.render.face import Face
from cardgen.render.gallery import Picture
from cardgen.render.type.lines import Align

Spread = Literal["wide", "narrow", "auto"]
"""Whether a diagram lies across the page, or stays in its column."""


class Phrase(NamedTuple):
    """Words in one manner, or with `icon` a picture that stands among them."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: bool = False
    icon: Picture | None = None


Words = tuple[Phrase, ...]


def plain(words: Words) -> str:
    return "".join(phrase.text for phrase in words if phrase.icon is None)


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    words: Words


@dataclass(frozen=True, slots=True)
class Paragraph:
    words: Words

    @property
    def introduces(self) -> bool:
        """Whether it leads up to what follows, and so must stay with that."""
        return plain(self.words).rstrip().endswith((":", "："))


@dataclass(frozen=True, slots=True)
class Code:
    text: str


@dataclass(frozen=True, slots=True)
class Listing:
    """With a `start`, its items are numbered."""

    items: tuple[tuple["Part", ...], ...]
    start: int | None


@dataclass(frozen=True, slots=True)
class Quote:
    parts: tuple["Part", ...]


@dataclass(frozen=True, slots=True)
class Table:
    """The first row is its header."""

    rows: tuple[tuple[Words, ...], ...]
    aligns: tuple[Align, ...]


@dataclass(frozen=True, slots=True)
class Illustration:
    """`width` is in mm, if the author gave one."""

    picture: Picture
    caption: str
    width: float | None


class Exhibit(NamedTuple):
    face: Face
    caption: str


@dataclass(frozen=True, slots=True)
class Cards:
    rows: tuple[tuple[Exhibit, ...], ...]
    spread: Spread


@dataclass(frozen=True, slots=True)
class Play:
    """`faces` has what each of the scene's cards shows."""

    scene: Scene
    board: Face | None
    faces: tuple[Face, ...]
    notes: tuple[str, ...]
    spread: Spread


@dataclass(frozen=True, slots=True)
class Gap:
    """Stands in a draft for what could not be drawn."""

    label: str


@dataclass(frozen=True, slots=True)
class Break:
    """A new page; within a list or a quote, a line across."""


Part = Heading | Paragraph | Code | Listing | Quote | Table | Illustration | Cards | Play | Gap | Break
