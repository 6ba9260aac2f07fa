"""A rulebook's words, set in lines."""

from functools import partial

from cardgen.export.home.pen import ACCENT, GRAY, Pen, Type
from cardgen.export.rulebook.parts import Phrase, Words
from cardgen.export.rulebook.slugs import Slug, kept
from cardgen.render.face import Face
from cardgen.render.gallery import Picture
from cardgen.render.hanging import ASPECTS, hang
from cardgen.render.type.lines import Align, Block
from cardgen.render.type.style import Paint, Piece, Style
from cardgen.units import MM_PER_POINT, Rect, Size

BODY = Type(10, leading=1.36)
CAPTION = Type(8.5, 500, GRAY, leading=1.22)
CODE_FAMILY = "Chakra Petch"
_BOLD = 600


class Prose:
    def __init__(self, pen: Pen) -> None:
        self.pen = pen
        self._icons: dict[str, Picture] = {}

    def block(self, words: Words | str, width: float, type: Type) -> Block:
        phrases = (Phrase(words),) if isinstance(words, str) else words
        pieces = [self._piece(phrase, type) for phrase in phrases]
        return self.pen.doc.typesetter.block(pieces, type.size * MM_PER_POINT, width, type.leading)

    def put(self, block: Block, width: float, align: Align, x: float, y: float) -> None:
        runs, icons = block.place(x, y, width, align)
        self.pen.doc.write(runs)
        for icon in icons:
            self.picture(self._icons[icon.name], icon.box)

    def lines(self, words: Words | str, width: float, type: Type, align: Align = "start") -> list[Slug]:
        """A slug for each line. No line is left alone at the foot or the top of a column."""
        block = self.block(words, width, type)
        singles = (Block([line], block.size) for line in block.lines)
        return kept([Slug(single.height, partial(self.put, single, width, align)) for single in singles], 2, 2)

    def picture(self, picture: Picture, box: Rect) -> None:
        size = Size(box.width, box.height)
        self.pen.doc.place(Face(size, 0, hang(picture, "", Rect(0, 0, *size), ASPECTS["contain"], 1).stamps), box)

    def _piece(self, phrase: Phrase, type: Type) -> Piece:
        weight = max(type.weight, _BOLD if phrase.bold else 500 if phrase.code else 0)
        paint = Paint.solid(ACCENT if phrase.link else type.color)
        style = Style(CODE_FAMILY if phrase.code else type.family, weight, phrase.italic, paint, spacing=type.spacing)
        if phrase.icon is None:
            return Piece(phrase.text, style)
        self._icons[phrase.icon.digest] = phrase.icon
        return Piece(phrase.icon.digest, style, icon=True)
