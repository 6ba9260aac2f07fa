"""What the words in a rulebook's example stand for."""

from cardgen.diagnostics import listed, quoted, suggest
from cardgen.games.rayracers.pieces import BREAKTHRU, Piece
from cardgen.games.rayracers.setup import Setup

_RULEBOOK_SEATS = ("blue", "green", "yellow", "red")


class Refusal(Exception):
    """What is wrong with a line of an example, and the mend."""


class Names:
    """If it may `adapt`, a color, arrow or card that the game lacks stands for the nearest one that it has."""

    def __init__(self, setup: Setup, adapt: bool) -> None:
        self.moved = False
        """Whether a line starts elsewhere than was written."""
        self._seats, self._adapt = setup.seats, adapt
        self._cards = {piece.id.casefold(): piece for piece in setup.pieces if piece.move != BREAKTHRU}

    def seat(self, word: str) -> int:
        colors = [seat.color.casefold() for seat in self._seats]
        if word in colors:
            return colors.index(word)
        if self._adapt and word in _RULEBOOK_SEATS[: len(colors)]:
            return _RULEBOOK_SEATS.index(word)
        raise Refusal(f"there is no color {quoted(word)}", suggest(word, colors))

    def arrow(self, seat: int, word: str | None) -> int:
        """Its place among the seat's arrows."""
        color, arrows = self._seats[seat].color, self._seats[seat].arrows
        if word is None or not (self._adapt or int(word) in arrows):
            hint = f'write "{color} at N:", where N is {listed([str(at) for at in arrows], "or")}'
            raise Refusal(f"{color} must start at one of its arrows", hint)
        self.moved |= int(word) not in arrows
        return arrows.index(min(arrows, key=lambda at: abs(at - int(word))))

    def card(self, word: str) -> Piece:
        if word in self._cards:
            return self._cards[word]
        alike = [piece for piece in self._cards.values() if piece.move in word and piece.reverse >= ("reverse" in word)]
        if self._adapt and alike:
            return min(alike, key=lambda piece: piece.reverse)
        hint = f"{suggest(word, self._cards)} (Breakthrus are laid as they are needed)"
        raise Refusal(f"there is no card {quoted(word)} to lay", hint)
