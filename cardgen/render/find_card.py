"""Finds the card that a template or a rulebook names as `DECK/[VARIANT/]CARD`."""

from collections.abc import Iterable, Sequence

from cardgen.diagnostics import Fault, Span, error, quoted, suggest
from cardgen.model.table import Card
from cardgen.render.rendered import Design, RenderedGame


def find_design(rendered: RenderedGame, path: str, at: Span | None) -> Design | None:
    """None if the card has an error, which is reported where it is defined. Raises Fault if there is no such card."""
    game = rendered.game
    deck_name, _, name = (word.strip() for word in path.partition("/"))
    if deck_name.casefold() in (damaged.casefold() for damaged in game.damaged):
        return None
    deck = next((deck for deck in game.decks if deck.name.casefold() == deck_name.casefold()), None)
    if deck is None:
        raise _unknown(f"there is no deck {quoted(deck_name)}", deck_name, (deck.name for deck in game.decks), at)
    variant = None
    if deck.variants and "/" in name and not _find_row(deck.cards, name):
        word, _, name = name.partition("/")
        if (variant := _find_row(deck.variants, word)) is None:
            raise _unknown(f"{deck.name} has no variant {quoted(word)}", word, (row.id for row in deck.variants), at)
    card = _find_row(deck.in_play, name)
    if card is None and _find_row(deck.cards, name):
        message = f"{quoted(name)} has a count of 0, and is not in the game"
        raise Fault(error("unknown-card", message, f"show another {deck.piece}, or raise its count", at))
    if card is None:
        raise _unknown(f"{deck.name} has no {deck.piece} {quoted(name)}", name, (row.id for row in deck.in_play), at)
    return rendered.design(deck.name, card.id, variant.id if variant else None)


def _find_row(rows: Sequence[Card], word: str) -> Card | None:
    """The row with this id, or else with this name."""
    wanted = word.strip().casefold()
    by_id = next((row for row in rows if row.id.casefold() == wanted), None)
    return by_id or next((row for row in rows if wanted in map(str.casefold, row.names)), None)


def _unknown(message: str, word: str, choices: Iterable[str], at: Span | None) -> Fault:
    return Fault(error("unknown-card", message, suggest(word, choices), at))
