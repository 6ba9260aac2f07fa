"""One of each kind of card in the deck, with its count, for a rulebook."""

from collections import Counter

from cardgen.games.rayracers.setup import DECK, Setup
from cardgen.model.scene import Label, Laid, Scene
from cardgen.units import Rect

_ACROSS = 4
_COLUMN, _ROW, _LABEL = 1.08, 1.36, 0.66
"""In cards: the steps from one to the next, and from a card's middle down to its count."""


def sampler(setup: Setup, side: float) -> Scene:
    """The colors take turns, and a back comes last. `side` is a card's, in mm."""
    counts = Counter(piece.kind for piece in setup.pieces)
    models = {piece.kind: piece for piece in setup.pieces}
    shown = [(piece, True, f"× {counts[kind]:,}") for kind, piece in models.items()]
    cards, labels = [], []
    for place, (piece, face_up, caption) in enumerate([*shown, (setup.pieces[0], False, "Back")]):
        row, column = divmod(place, _ACROSS)
        x, y = (column * _COLUMN + 0.5) * side, (row * _ROW + 0.5) * side
        cards.append(Laid(DECK, piece.id, x, y, setup.seats[place % len(setup.seats)].color, face_up=face_up))
        labels.append(Label(caption, x, y + _LABEL * side, side / 5))
    width, height = max(card.x for card in cards) + side / 2, labels[-1].y + labels[-1].size
    return Scene(Rect(0, 0, width, height), tuple(cards), labels=tuple(labels))
