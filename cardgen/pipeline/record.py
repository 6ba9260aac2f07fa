"""The record of the copy on the table: how each of its cards and boards looks, and since when."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from cardgen import limits
from cardgen.render.fingerprint import fingerprint
from cardgen.render.kit import Bleeds, Kit

FORMAT = 1
RECORD_FILE = "printed.json"


class Item(NamedTuple):
    """Copies of one design. `front` and `back` are fingerprints; with no back, `back` is empty."""

    stem: str
    label: str
    copies: int
    front: str
    back: str


@dataclass(frozen=True, slots=True)
class Printing:
    """One deck or board as it was built on `day`. It is `confirmed` if that build had --printed.

    A bleed alters a face's fingerprint but not the cut card, so later builds are compared as drawn with `bleeds`.
    """

    day: date
    confirmed: bool
    low_ink: bool
    bleeds: Bleeds
    items: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Record:
    """Until it is `complete`, --only has kept some deck or board from ever being built."""

    pieces: Mapping[str, Printing] = field(default_factory=dict)
    complete: bool = False


class NewerRecord(ValueError):
    """A later version of cardgen wrote the record."""


def looks(kit: Kit) -> dict[str, tuple[Item, ...]]:
    """Every design of a kit, by deck or board."""
    look = cache(lambda face: "" if face is None else fingerprint(face))
    pieces = {
        drawn.deck.name: tuple(
            Item(
                design.stem,
                f"{design.card.name or design.card.id}{f' ({design.variant.name})' if design.variant else ''}",
                design.card.count,
                look(design.front),
                look(design.back),
            )
            for design in drawn.designs
        )
        for drawn in kit.decks
    }
    return pieces | {each.board.name: (Item("", each.board.name, 1, look(each.face), ""),) for each in kit.boards}


def with_part(earlier: Printing, part: Printing) -> Printing:
    """A deck after some of its cards were printed again."""
    fresh = {item.stem for item in part.items}
    kept = [item for item in earlier.items if item.stem not in fresh]
    return replace(part, items=(*kept, *part.items))


def record_bytes(record: Record) -> bytes:
    pieces = {
        name: {
            "date": each.day.isoformat(),
            "printed": each.confirmed,
            "low_ink": each.low_ink,
            "bleeds": each.bleeds,
            "designs": each.items,
        }
        for name, each in record.pieces.items()
    }
    return json.dumps({"format": FORMAT, "complete": record.complete, "pieces": pieces}).encode()


def read_record(data: bytes) -> Record:
    """Raises ValueError for a damaged one."""
    try:
        stored = json.loads(data)
        if stored["format"] != FORMAT:
            raise NewerRecord if stored["format"] > FORMAT else ValueError
        return Record({name: _printing(each) for name, each in stored["pieces"].items()}, stored["complete"] is True)
    except (LookupError, TypeError, AttributeError, RecursionError) as problem:
        raise ValueError("damaged record") from problem


def _printing(stored: Any) -> Printing:
    items = tuple(Item(*design) for design in stored["designs"])
    if not all(tuple(map(type, item)) == (str, str, int, str, str) and item.copies > 0 for item in items):
        raise ValueError("damaged design")
    # They keep their types: a template may write 0 and 0.0 differently.
    bleeds = Bleeds(*stored["bleeds"])
    if not all(0 <= bleed <= limits.BLEED_MM for bleed in bleeds):
        raise ValueError("damaged bleeds")
    day = date.fromisoformat(stored["date"])
    return Printing(day, stored["printed"] is True, stored["low_ink"] is True, bleeds, items)
