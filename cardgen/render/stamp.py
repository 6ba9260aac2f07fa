"""`--stamp`: each design's revision, small in a corner of its front."""

from dataclasses import replace
from functools import cache

from cardgen.model.outline import Outline
from cardgen.render.face import Art, ArtLayer, Face, Layer, TextLayer
from cardgen.render.rendered import RenderedDeck, RenderedGame, Revisions
from cardgen.render.text.style import StyledText
from cardgen.svg.matrix import IDENTITY
from cardgen.svg.tree import SvgNode, box_attributes
from cardgen.units import MM_PER_POINT, Rect

_SIZE = 5 * MM_PER_POINT
_HEIGHT, _PADDING = 2.0, 0.6
_FROM_THE_EDGE = 1.0
"""So the stamp lies in the usual safe margin, where no text is."""
_FROM_THE_CORNER = 4.0
_STEPS = 50


def stamped(rendered: RenderedGame, revisions: Revisions) -> RenderedGame:
    """The game with a stamp on each front, board and page. Backs have none: it would tell the cards apart."""

    @cache
    def layers(outline: Outline, revision: int) -> tuple[Layer, ...]:
        block = rendered.typesetter.block([StyledText(f"rev {revision}")], _SIZE)
        box = _place(outline, block.width + 2 * _PADDING)
        ground = SvgNode("rect", {**box_attributes(box), "rx": str(_PADDING), "fill": "#ffffff"})
        runs, _ = block.place(box.x, box.center[1] - block.height / 2, box.width, "center")
        return ArtLayer(Art((ground,), box), IDENTITY), TextLayer(tuple(runs), IDENTITY)

    def stamp(face: Face, piece: str, stem: str = "") -> Face:
        return replace(face, layers=face.layers + layers(face.outline, revisions.get((piece, stem), 1)))

    def deck(drawn: RenderedDeck) -> RenderedDeck:
        designs = (each._replace(front=stamp(each.front, drawn.deck.name, each.stem)) for each in drawn.designs)
        return replace(drawn, designs=tuple(designs))

    boards, pages = (
        tuple(drawn._replace(face=stamp(drawn.face, drawn.board.name)) for drawn in pieces)
        for pieces in (rendered.boards, rendered.pages)
    )
    return replace(rendered, decks=tuple(map(deck, rendered.decks)), boards=boards, pages=pages)


def _place(outline: Outline, width: float) -> Rect:
    """At the bottom right, or else as low in the middle as a shaped piece allows."""
    (across, down), inside = outline.size, outline.grown(0.01 - _FROM_THE_EDGE)
    corner = Rect(across - _FROM_THE_CORNER - width, down - _FROM_THE_EDGE - _HEIGHT, width, _HEIGHT)
    middle = [corner._replace(x=(across - width) / 2, y=corner.y * (1 - step / _STEPS)) for step in range(_STEPS)]
    return next((box for box in (corner, *middle) if inside.holds(box.corners)), middle[_STEPS // 2])
