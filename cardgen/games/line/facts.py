"""What templates are told of a card: the very connectors that were validated, each with its look."""

import zlib
from collections.abc import Iterator, Mapping

from cardgen.diagnostics import Diagnostic, quoted, suggest, warning
from cardgen.games.line.components import Components
from cardgen.games.line.pieces import IDENTITY, OBSTACLES, TRICKS, Kinds, Trick, places
from cardgen.games.line.settings import Family
from cardgen.model.game import Deck
from cardgen.model.table import Card
from cardgen.rules.engine import Facts

TRICK_KINDS = ("flip", "grind", "slide", "grab", "air", "manual")


def game_facts(box: Components) -> dict[str, object]:
    families = (box.settings.skateboards, box.settings.environments)
    return {family.key: _looks(family, (1 << len(family.names)) - 1) for family in families}


def card_facts(box: Components, deck: Deck, card: Card, variant: Card | None) -> Facts | None:
    # Templates have no random numbers, and a picture that follows the name stays put when other rows move.
    facts = game_facts(box) | {"seed": zlib.crc32(card.name.encode(errors="replace"))}
    if deck.name == IDENTITY:
        return facts | {"player": box.player(card, variant)}
    if deck.name not in (TRICKS, OBSTACLES):
        return facts
    piece = box.designs.get((deck.name, card.id))
    if piece is None or piece in box.misread:
        return None
    facts["environment"] = _looks(box.settings.environments, piece.environment)
    if isinstance(piece, Trick):
        facts["points"] = piece.points
        facts["start"] = _looks(box.settings.skateboards, piece.start)
        facts["end"] = _looks(box.settings.skateboards, piece.end)
        facts["kind"] = kind if (kind := _written_kind(card)) in TRICK_KINDS else ""
    return facts


def check_trick_kinds(box: Components) -> Iterator[Diagnostic]:
    for trick in box.tricks:
        if (kind := _written_kind(box.rows[trick])) and kind not in TRICK_KINDS:
            message = f"{quoted(trick.name)} is of the kind {quoted(kind)}, which has no pictures"
            yield warning("unknown-trick-kind", message, suggest(kind, TRICK_KINDS), **box.place(trick, "kind"))


def _written_kind(card: Card) -> str:
    return card.fields.get("kind", "").strip().lower()


def _looks(family: Family, kinds: Kinds) -> tuple[Mapping[str, object], ...]:
    return tuple({"name": family.names[place], "place": place, **family.looks[place]} for place in places(kinds))
