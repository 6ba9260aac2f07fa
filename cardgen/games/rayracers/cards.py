"""The `racer` deck's table, read into the pieces that the rules play with."""

from collections.abc import Mapping
from dataclasses import dataclass

from cardgen.diagnostics import Diagnostic, error, listed, nearest, quoted
from cardgen.games.rayracers.pieces import BREAKTHRU, MOVES, Piece
from cardgen.model.cells import parse_flag
from cardgen.model.game import Deck
from cardgen.model.table import Card


@dataclass(frozen=True, slots=True)
class Cards:
    """A mistyped move is read as the one that was meant, so that it is reported only once."""

    designs: Mapping[str, Piece]
    """The rows in play whose move is known or could be guessed, by id."""
    misread: frozenset[str] = frozenset()
    """The ids of rows with a faulty cell."""
    whole: bool = False
    """Whether `designs` has every row in play."""


def read_cards(deck: Deck, found: list[Diagnostic]) -> Cards:
    if missing := _missing_columns(deck):
        found += missing
        return Cards({})
    designs, misread = {}, set()
    for card in deck.in_play:
        before = len(found)
        move, reverse = _move(deck, card, found), _reverse(deck, card, found)
        if move == BREAKTHRU and reverse:
            message = f"{quoted(card.name)} is a Breakthru, which cannot carry the Reverse icon"
            hint = "set its reverse to no, or its move to forward, left or right"
            found.append(error("bad-value", message, hint, card.at("reverse"), deck=deck.name, card=card.id))
        if move:
            designs[card.id] = Piece(card.id, move, reverse and move != BREAKTHRU)
        if len(found) > before:
            misread.add(card.id)
    return Cards(designs, frozenset(misread), len(designs) == len(deck.in_play))


def _missing_columns(deck: Deck) -> list[Diagnostic]:
    if not deck.cards:
        return []
    others = [header for key, header in deck.table.headers.items() if key not in ("name", "count", "move", "reverse")]
    found = []
    for column in ("move", "reverse"):
        twin = nearest(column, others)
        # A deck with no gear shifts needs no column for them.
        needed = column == "move" or twin or any(column in card.name.casefold() for card in deck.in_play)
        if needed and column not in deck.cards[0].fields:
            hint = f"rename the column {quoted(twin)} to {column}" if twin else f"add a column headed {column}"
            message = f"the {deck.name} cards have no column {quoted(column)}"
            found.append(error("missing-column", message, hint, deck.table.span, deck=deck.name))
    return found


def _move(deck: Deck, card: Card, found: list[Diagnostic]) -> str | None:
    text = card.fields["move"].strip()
    if text.casefold() in MOVES:
        return text.casefold()
    meant = nearest(text, MOVES)
    message = f"{quoted(card.name)} has " + (f"the unknown move {quoted(text)}" if text else "no move")
    hint = f'did you mean "{meant}"?' if meant else f"use {listed(MOVES, 'or')}"
    found.append(error("unknown-kind", message, hint, card.at("move"), deck=deck.name, card=card.id))
    return meant or next((move for move in MOVES if move in card.name.casefold()), None)


def _reverse(deck: Deck, card: Card, found: list[Diagnostic]) -> bool:
    text = card.fields.get("reverse", "")
    flag = parse_flag(text)
    if flag is None:
        message = f"the reverse of {quoted(card.name)} cannot be {quoted(text)}"
        found.append(error("bad-value", message, "write yes or no", card.at("reverse"), deck=deck.name, card=card.id))
    return bool(flag)
