"""Finding a card by what a person typed."""

from collections.abc import Sequence
from typing import TypeVar

from cardgen.diagnostics import CardgenError, listed, nearest, quoted
from cardgen.games.line.components import Components
from cardgen.games.line.pieces import Obstacle, Slot, Trick

FACE_DOWN = "-"
_Piece = TypeVar("_Piece", Trick, Obstacle)


def find_line(box: Components, words: Sequence[str]) -> list[Slot]:
    return [None if word.strip() == FACE_DOWN else find_trick(box, word) for word in words]


def find_trick(box: Components, word: str) -> Trick:
    return _find(word, [piece for piece in box.rows if isinstance(piece, Trick) and piece not in box.misread], "trick")


def find_obstacle(box: Components, word: str) -> Obstacle:
    return _find(word, box.obstacles, "obstacle")


def _find(word: str, pieces: Sequence[_Piece], noun: str) -> _Piece:
    """By id or name, in any case, with or without its spaces. Raises CardgenError."""
    typed, letters = word.strip().casefold(), _letters(word)
    matches = (
        [piece for piece in pieces if piece.id == word]
        or [piece for piece in pieces if typed in (piece.name.casefold(), piece.id.casefold())]
        or [piece for piece in pieces if letters and letters in (_letters(piece.name), _letters(piece.id))]
    )
    matches = [piece for piece in matches if piece.count] or matches
    if len(matches) > 1:
        ids = listed([piece.id for piece in matches], "or")
        raise CardgenError(f"{quoted(word)} could be any of {len(matches)} {noun}s", f"use its id: {ids}")
    if matches:
        return matches[0]
    names = [piece.name for piece in pieces]
    begun = [name for name in names if typed and name.casefold().startswith(typed)]
    twin = begun[0] if len(begun) == 1 else nearest(word, names)
    hint = f"did you mean {quoted(twin)}?" if twin else f"`cardgen list` shows every {noun}'s name and id"
    raise CardgenError(f"there is no {noun} {quoted(word)}", hint)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
