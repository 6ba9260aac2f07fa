"""Finds the cards that a user names, for `cardgen score` and for a rulebook's examples."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from cardgen.diagnostics import CardgenError, Fault, Span, counted, error, listed, nearest, quoted
from cardgen.games.line.cards import SLOTS, LineSlot, Obstacle, Trick
from cardgen.games.line.read import GameData
from cardgen.games.line.rules import links

FACE_DOWN = "-"
_Piece = TypeVar("_Piece", Trick, Obstacle)


def find_line(data: GameData, words: Sequence[str]) -> list[LineSlot]:
    """The tricks that the words name, with None for each face-down card. Raises CardgenError."""
    return [None if word.strip() == FACE_DOWN else find_trick(data, word) for word in words]


def check_line(data: GameData, line: Sequence[LineSlot], at: Span | None) -> None:
    """Raise Fault if the cards cannot lie in one line."""
    if len(line) > SLOTS:
        message = f"a line has room for {SLOTS} cards, not {len(line)}"
        raise Fault(error("broken-line", message, "give one player's line at a time", at))
    names_of = data.settings.skateboards.names_of
    for before, after in pairwise(line):
        if before and after and not links(before, after):
            ends, starts = listed(names_of(before.end)) or "nothing", listed(names_of(after.start)) or "nothing"
            message = (
                f"{quoted(before.name)} and {quoted(after.name)} share no color: "
                f"the first ends on {ends}, and the second starts on {starts}"
            )
            hint = "give the cards from left to right, with - for each one that lies face down"
            raise Fault(error("broken-line", message, hint, at))


def missing_copies(line: Sequence[LineSlot]) -> Iterator[str]:
    """In words, each trick that a line has more often than the deck does."""
    for trick, times in Counter(filter(None, line)).items():
        if times > trick.count:
            yield f"the deck has {counted(trick.count, 'copy', 'copies')} of {quoted(trick.name)}, not {times}"


def find_trick(data: GameData, word: str) -> Trick:
    """The trick that a word names, even a shelved one. Raises CardgenError."""
    return _find(
        word, [piece for piece in data.rows if isinstance(piece, Trick) and piece not in data.misread], "trick"
    )


def find_obstacle(data: GameData, word: str) -> Obstacle:
    """The obstacle in play that a word names. Raises CardgenError."""
    return _find(word, data.obstacles, "obstacle")


def _find(word: str, pieces: Sequence[_Piece], noun: str) -> _Piece:
    """Find a piece by id or name, in any case, with or without its spaces."""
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
    meant = begun[0] if len(begun) == 1 else nearest(word, names)
    hint = f"did you mean {quoted(meant)}?" if meant else f"`cardgen list` shows every {noun}'s name and id"
    raise CardgenError(f"there is no {noun} {quoted(word)}", hint)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
