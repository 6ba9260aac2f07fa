"""Atoms into lines, and lines into a box."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from cardgen.render.type import bidi
from cardgen.render.type.font import Font, Word
from cardgen.render.type.shaping import ICON_ADVANCE_EM, ICON_EM, Atom, Paragraph, Part, Shaper
from cardgen.render.type.style import Paint, Piece
from cardgen.units import Rect

Align = Literal["left", "center", "right", "start", "end"]
MIN_POINTS = 6.0
"""How far text shrinks, unless it is told otherwise."""
_SLACK = 1e-6
_ICON_DROP_EM = 0.16


class Run(NamedTuple):
    """Words side by side in one font, from (x, y) on their baseline."""

    font: Font
    size: float
    paint: Paint
    x: float
    y: float
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)


class InlineIcon(NamedTuple):
    name: str
    box: Rect
    paint: Paint


class Line(NamedTuple):
    """Its measures are in em of the text's size."""

    atoms: list[Atom]
    width: float
    height: float
    baseline: float
    right_to_left: bool


class Block(NamedTuple):
    """Lines at one size. `size` is in the units of the box that they go into."""

    lines: list[Line]
    size: float

    @property
    def height(self) -> float:
        return sum(line.height for line in self.lines) * self.size

    @property
    def width(self) -> float:
        return max((line.width for line in self.lines), default=0) * self.size

    @property
    def missing(self) -> str:
        """The characters that no font has, once each."""
        return "".join(dict.fromkeys("".join([atom.missing for line in self.lines for atom in line.atoms])))

    def fits(self, width: float, height: float) -> bool:
        return self.width <= width + _SLACK and self.height <= height + _SLACK

    def split(self, height: float) -> tuple["Block", "Block"]:
        """The lines that fit in `height`, and the rest."""
        count, used = 0, 0.0
        for line in self.lines:
            used += line.height * self.size
            count += used <= height + _SLACK
        return Block(self.lines[:count], self.size), Block(self.lines[count:], self.size)

    def place(self, x: float, y: float, width: float, align: Align = "start") -> tuple[list[Run], list[InlineIcon]]:
        """Set the lines down from the top-left corner (x, y)."""
        runs: list[Run] = []
        icons: list[InlineIcon] = []
        for line in self.lines:
            share = {"left": 0, "center": 0.5, "right": 1, "start": line.right_to_left, "end": not line.right_to_left}
            left = x + (width - line.width * self.size) * share[align]
            set_parts(_visual_parts(line), left, y + line.baseline * self.size, self.size, runs, icons)
            y += line.height * self.size
        return runs, icons


def set_parts(parts: Sequence[Part], x: float, y: float, size: float, runs: list[Run], icons: list[InlineIcon]) -> None:
    """Add parts, which are in left-to-right order, to `runs` and `icons` along one baseline."""
    index = 0
    while index < len(parts):
        content, style, _, width = parts[index]
        index += 1
        em = size * style.scale
        if isinstance(content, str):
            box = Rect(x + (ICON_ADVANCE_EM - ICON_EM) / 2 * em, y - (ICON_EM - _ICON_DROP_EM) * em, em, em)
            icons.append(InlineIcon(content, box, style.paint))
        else:
            words = [content]
            for word, other, _, more in parts[index:]:
                if isinstance(word, str) or word.font is not content.font or other != style:
                    break
                words.append(word)
                width += more
            index += len(words) - 1
            runs.append(Run(content.font, em, style.paint, x, y, tuple(words)))
        x += width * size


def _visual_parts(line: Line) -> list[Part]:
    if not line.atoms:
        return []
    parts = [part for atom in line.atoms[:-1] for part in atom.inside]
    parts += line.atoms[-1].last
    levels = [part.level for part in parts]
    return bidi.reorder(parts, levels) if any(levels) else parts


class Typesetter:
    def __init__(self, shaper: Shaper) -> None:
        self.shaper = shaper

    def block(self, pieces: Sequence[Piece], size: float, width: float = math.inf, line_height: float = 1.2) -> Block:
        """Text at one size in as many lines as it takes. A word wider than `width` is broken."""
        return self.wrap(self.shaper.paragraphs(pieces), size, width, line_height, break_words=True)

    def fit(
        self, pieces: Sequence[Piece], sizes: Sequence[float], width: float, height: float, leading: float
    ) -> Block:
        """Text at the first of the falling `sizes` at which it fits with its words whole, or else at the last."""
        paragraphs = self.shaper.paragraphs(pieces)
        best = self.wrap(paragraphs, sizes[0], width, leading)
        if best.fits(width, height):
            return best
        too_large, enough = 0, len(sizes) - 1
        best = self.wrap(paragraphs, sizes[enough], width, leading)
        while enough - too_large > 1 and best.fits(width, height):
            middle = (too_large + enough) // 2
            block = self.wrap(paragraphs, sizes[middle], width, leading)
            if block.fits(width, height):
                best, enough = block, middle
            else:
                too_large = middle
        return best

    def cut(self, block: Block, width: float, height: float) -> tuple[Block, str]:
        """As much of a block as fits, ended by an ellipsis, and the text that is left out."""
        kept, rest = block.split(height)
        lost = [atom for line in rest.lines for atom in line.atoms]
        if kept.lines and lost:
            line = kept.lines[-1]
            style = (line.atoms or lost)[0].inside[0].style
            dots = self.shaper.paragraphs([Piece("…", style)])[0].atoms[0]
            atoms = list(line.atoms)
            while atoms and (sum(atom.width for atom in atoms) + dots.width) * block.size > width:
                lost.insert(0, atoms.pop())
            kept.lines[-1] = line._replace(atoms=[*atoms, dots], width=sum(atom.width for atom in atoms) + dots.width)
        return kept, atoms_text(lost)

    def wrap(
        self, paragraphs: list[Paragraph], size: float, width: float, leading: float, break_words: bool = False
    ) -> Block:
        room = (width + _SLACK) / size
        lines = []
        for atoms, right_to_left, style in paragraphs:
            if break_words:
                atoms = [a for atom in atoms for a in (self.shaper.letters(atom) if atom.last_width > room else [atom])]
            font = self.shaper.font(style)
            baseline = (leading + font.ascent - font.descent) / 2
            for row, used in _fill(atoms, room):
                # Only a drawing program's flowed text mixes sizes, and it marks each of its pieces with a scale.
                scale = max(atom.inside[0].style.scale for atom in row) if row else style.scale
                lines.append(Line(row, used, leading * scale, baseline * scale, right_to_left))
        return Block(lines, size)


def atoms_text(atoms: Sequence[Atom]) -> str:
    return "".join(part.content.text for atom in atoms for part in atom.inside if isinstance(part.content, Word))


def _fill(atoms: list[Atom], room: float) -> list[tuple[list[Atom], float]]:
    """Greedy line breaking: each line's atoms and width."""
    rows = []
    row: list[Atom] = []
    pen = used = 0.0
    for atom in atoms:
        if row and pen + atom.last_width > room:
            rows.append((row, used))
            row, pen = [], 0.0
        row.append(atom)
        used = pen + atom.last_width
        pen += atom.width
    return [*rows, (row, used)]
