"""The record of the last printed version: how each of its cards and boards looks, and since when."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from cardgen import limits
from cardgen.model.table import Card
from cardgen.render.fingerprint import PREFIX, fingerprint
from cardgen.render.rendered import Bleeds, RenderedGame

_FORMAT = 3
"""Versions 1 and 2 have no `printing`, and their designs no `revision` or `cells`. Version 1 has the fingerprints of
`fingerprint_v1`, and later ones may hold both kinds."""
RECORD_FILE = "printed.json"


class PrintedDesign(NamedTuple):
    """Copies of one design. `front` and `back` are fingerprints; with no back, `back` is empty.

    They are of the faces as drawn with a `revision` of 1 and no stamp, so that the mark is no change itself.
    """

    stem: str
    label: str
    copies: int
    front: str
    back: str
    revision: int = 1
    cells: Mapping[str, str] | None = None
    """Its card's cells as typed, by column key. A record may not say."""


class PrintedPiece(NamedTuple):
    """One deck or board as it was built on `day`. It is `confirmed` if that build had --printed.

    A bleed alters a face's fingerprint but not the cut card, so later builds are compared as drawn with `bleeds`.
    """

    day: date
    confirmed: bool
    low_ink: bool
    bleeds: Bleeds
    designs: tuple[PrintedDesign, ...]


@dataclass(frozen=True, slots=True)
class PrintRecord:
    """What has been printed, by deck or board. Until it is `complete`, --only has kept one from ever being built."""

    pieces: Mapping[str, PrintedPiece] = field(default_factory=dict)
    complete: bool = False
    rules: str | None = None
    """The rulebook's fingerprint, which is empty if there was none. A record may not say."""
    printing: int = 1
    """How many different versions have been printed."""


class NewerRecordError(ValueError):
    """A later version of cardgen wrote the record."""


def printed_designs(rendered: RenderedGame) -> dict[str, tuple[PrintedDesign, ...]]:
    """Every design of a rendered game as the record holds it, by deck or board."""
    look = cache(lambda face: "" if face is None else fingerprint(face))
    cells = {(drawn.deck.name, card.id): _cells(card) for drawn in rendered.decks for card in drawn.deck.in_play}
    pieces = {
        drawn.deck.name: tuple(
            PrintedDesign(
                design.stem,
                f"{design.card.name or design.card.id}{f' ({design.variant.name})' if design.variant else ''}",
                design.card.count,
                look(design.front),
                look(design.back),
                cells=cells[drawn.deck.name, design.card.id],
            )
            for design in drawn.designs
        )
        for drawn in rendered.decks
    }
    return pieces | {
        drawn.board.name: (PrintedDesign("", drawn.board.name, drawn.board.count, look(drawn.face), ""),)
        for drawn in rendered.boards_and_pages
    }


def _cells(card: Card) -> dict[str, str]:
    """Without the count, which `copies` has, the columns of translations, and those that a workbook hides."""
    left_out = {"count", *card.hidden, *(key for columns in card.translations.values() for key in columns.values())}
    return {key: cell for key, cell in card.fields.items() if cell and key not in left_out}


def with_current_fingerprints(printed: Sequence[PrintedDesign], game: RenderedGame, piece: str) -> list[PrintedDesign]:
    """The same designs, with today's fingerprint for each version 1 fingerprint that a face of `piece` still has."""
    old = {look for design in printed for look in (design.front, design.back) if look and not look.startswith(PREFIX)}
    if not old:
        return list(printed)
    from cardgen.render.fingerprint_v1 import fingerprint_v1

    deck, board = game.deck(piece), game.board(piece)
    sides = (face for design in (deck.designs if deck else ()) for face in (design.front, design.back) if face)
    faces = dict.fromkeys([board.face] if board else sides)
    new = {look: fingerprint(face) for face in faces if (look := fingerprint_v1(face)) in old}
    return [
        design._replace(front=new.get(design.front, design.front), back=new.get(design.back, design.back))
        for design in printed
    ]


def with_part(earlier: PrintedPiece, part: PrintedPiece) -> PrintedPiece:
    """A deck after some of its cards were printed again."""
    fresh = {design.stem for design in part.designs}
    kept = [design for design in earlier.designs if design.stem not in fresh]
    return part._replace(designs=(*kept, *part.designs))


def record_bytes(record: PrintRecord) -> bytes:
    pieces = {
        name: {
            "date": each.day.isoformat(),
            "printed": each.confirmed,
            "low_ink": each.low_ink,
            "bleeds": each.bleeds,
            "designs": each.designs,
        }
        for name, each in record.pieces.items()
    }
    about = {"format": _FORMAT, "printing": record.printing, "complete": record.complete, "rules": record.rules}
    return json.dumps({**about, "pieces": pieces}).encode()


def read_record(data: bytes) -> PrintRecord:
    """Read a record of any version up to ours. Raises ValueError for a damaged one."""
    try:
        stored = json.loads(data)
        if stored["format"] not in (1, 2, _FORMAT):
            raise NewerRecordError if stored["format"] > _FORMAT else ValueError
        pieces = {name: _read_piece(each) for name, each in stored["pieces"].items()}
        if type(printing := stored.get("printing", 1)) is not int or printing < 1:
            raise ValueError("damaged number")
        return PrintRecord(pieces, stored["complete"] is True, stored.get("rules"), printing)
    except (LookupError, TypeError, AttributeError, RecursionError) as problem:
        raise ValueError("damaged record") from problem


def _read_piece(stored: Any) -> PrintedPiece:
    designs = tuple(PrintedDesign(*design) for design in stored["designs"])
    for design in designs:
        well_typed = tuple(map(type, design[:-1])) == (str, str, int, str, str, int)
        if not well_typed or design.copies < 1 or {*map(type, (design.cells or {}).values())} - {str}:
            raise ValueError("damaged design")
    # They keep their types: a template may write 0 and 0.0 differently.
    bleeds = Bleeds(*stored["bleeds"])
    if not all(0 <= bleed <= limits.BLEED_MM for bleed in bleeds):
        raise ValueError("damaged bleeds")
    day = date.fromisoformat(stored["date"])
    return PrintedPiece(day, stored["printed"] is True, stored["low_ink"] is True, bleeds, designs)
