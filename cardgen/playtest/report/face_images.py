"""Cards and finished games as inline SVG for the report."""

from dataclasses import replace

from markupsafe import Markup, escape

from cardgen import limits
from cardgen.model.scene import Pawn, PlacedCard, Scene, seat_color
from cardgen.render.face import Face
from cardgen.render.face_svg import face_markup
from cardgen.render.rendered import RenderedGame
from cardgen.svg.matrix import number
from cardgen.units import Rect

_DPI = 48
"""Pictures are kept at up to twice this, which is a screen's."""
_FROM_START = ' class="start"'
_CORNER = 0.045
"""Of a card's width."""


class FaceImages:
    """Draws faces for one page, on which each layer is defined only once.

    Once the definitions take `room` bytes, further faces are drawn blank, and counted in `left_out`.
    """

    def __init__(self, room: int = limits.REPORT_FACE_BYTES) -> None:
        self._room = room
        self._layers: dict[str, str] = {}
        self._faces: dict[Face, str] = {}
        self._definitions: list[str] = []
        self.left_out = 0

    def card(self, rendered: RenderedGame, deck: str, card: str) -> Markup:
        """A card's front, or nothing if it was not drawn."""
        design = rendered.design(deck, card)
        if design is None:
            return Markup()
        kind = "face shaped" if design.front.shape else "face"
        return _svg(kind, Rect(0, 0, *design.front.size), design.card.name, self._use(design.front))

    def scene(self, rendered: RenderedGame, scene: Scene, label: str, overlay: str = "") -> Markup:
        """Cards as they lie on the table, under the SVG in `overlay`."""
        board = rendered.board(scene.board) if scene.board else None
        body = [self._use(board.face, corner=0)] if board else []
        body += [self._laid_card(rendered, laid) for laid in scene.cards]
        body += [
            f'<text x="{number(label.x)}" y="{number(label.y)}" font-size="{number(label.size)}"'
            f"{'' if label.centered else _FROM_START}>{escape(label.text)}</text>"
            for label in scene.labels
        ]
        body += map(_piece, scene.pieces)
        return _svg("scene", scene.view, label, "".join(body) + overlay)

    def definitions(self) -> Markup:
        """For the end of the page, once every picture has been asked for."""
        return Markup(f'<svg class="definitions" aria-hidden="true"><defs>{"".join(self._definitions)}</defs></svg>')

    def _laid_card(self, rendered: RenderedGame, laid: PlacedCard) -> str:
        design = rendered.design(laid.deck, laid.card, laid.variant)
        if design is None:
            return ""
        width, height = design.front.size
        shift = f"translate({number(-width / 2)} {number(-height / 2)})"
        place = f"translate({number(laid.x)} {number(laid.y)}) rotate({number(laid.turn)}) {shift}"
        # A card with no back is plain paper there.
        shape = design.front.shape
        shown = self._use(rendered.face(laid) or replace(design.front, layers=(), shape=shape and shape.mirrored()))
        state = "".join(_badge(words, width, line) for line, words in enumerate(laid.state))
        return f'<g transform="{place}">{shown}{state}</g>'

    def _use(self, face: Face, corner: float = _CORNER) -> str:
        if face not in self._faces:
            name = self._faces[face] = f"face{len(self._faces)}"
            width, height = face.size
            box = f'rect width="{number(width)}" height="{number(height)}" rx="{number(corner * width)}"'
            shape = f'path d="{face.shape.path}"' if face.shape else box
            layers = "".join(f'<use href="#{layer}"/>' for layer in self._layers_of(face))
            self._definitions.append(
                f'<clipPath id="{name}-trim"><{shape}/></clipPath>'
                f'<g id="{name}" clip-path="url(#{name}-trim)"><{shape} fill="#fff"/>{layers}</g>'
            )
        return f'<use href="#{self._faces[face]}"/>'

    def _layers_of(self, face: Face) -> list[str]:
        alone = [replace(face, layers=(layer,)) for layer in face.layers]
        layers = [face_markup(part, "", _DPI) for part in alone]
        fresh = [markup for markup in dict.fromkeys(layers) if markup not in self._layers]
        if sum(map(len, fresh)) > self._room:
            self.left_out += 1
            return []
        for markup in fresh:
            name = self._layers[markup] = f"layer{len(self._layers)}"
            own = face_markup(alone[layers.index(markup)], f"{name}-", _DPI) if ' id="' in markup else markup
            self._definitions.append(f'<g id="{name}">{own}</g>')
            self._room -= len(markup)
        return [self._layers[markup] for markup in layers]


def _piece(piece: Pawn) -> str:
    x, y = number(piece.x), number(piece.y)
    title = escape(f"Player {piece.seat + 1} {piece.name}".strip())
    return (
        f'<circle cx="{x}" cy="{y}" r="{number(piece.size / 2)}" fill="{seat_color(piece.seat)}" stroke="#fff"'
        f' stroke-width="{number(piece.size / 10)}"><title>{title}</title></circle>'
        f'<text class="light" x="{x}" y="{y}" font-size="{number(0.6 * piece.size)}">{piece.seat + 1}</text>'
    )


def _badge(words: str, width: float, line: int) -> str:
    """One line of a card's state, on a dark band across the card."""
    size = width / max(7, 0.6 * len(words))
    top = width * (0.3 + line / 5)
    return (
        f'<rect y="{number(top)}" width="{number(width)}" height="{number(width / 5)}" fill-opacity=".75"/>'
        f'<text x="{number(width / 2)}" y="{number(top + width / 7)}" font-size="{number(size)}" fill="#fff"'
        f' text-anchor="middle">{escape(words)}</text>'
    )


def _svg(kind: str, view: Rect, label: str, body: str) -> Markup:
    box = " ".join(map(number, view))
    return Markup(f'<svg class="{kind}" viewBox="{box}" role="img" aria-label="{escape(label)}">{body}</svg>')
