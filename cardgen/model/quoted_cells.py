"""Fills in `{card.damage}`, by which a cell quotes another cell of its card. It is a lookup, and no template."""

import re
from collections.abc import Callable
from dataclasses import replace

from cardgen import limits
from cardgen.diagnostics import Diagnostic, error, quoted, suggest
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card, column_key

QUOTE = re.compile(r"(\\?)(\{(?=\{ ))?\{ *card\.(?!(?:svg|png) *\})([^{}\n]{1,200})\}(?(2)\})", re.IGNORECASE)
"""It may be written as in a template, `{{ card.damage }}`. `{card.svg}` names the file of an icon."""
_DEEPEST = 20


def with_quotes_filled(game: Game) -> Game:
    """The game as its rules read it. A faulty quote stays as typed, and is reported when the card is drawn."""
    decks = tuple(fill_quotes(deck)[0] for deck in game.decks)
    return game if all(new is old for new, old in zip(decks, game.decks, strict=True)) else replace(game, decks=decks)


def fill_quotes(deck: Deck) -> tuple[Deck, list[Diagnostic]]:
    """The deck with its quotes filled in, and an error at each cell with a faulty one. Do it only once to a deck."""
    errors: list[Diagnostic] = []

    def filled(card: Card) -> Card:
        if not QUOTE.search("\n".join(card.fields.values())):
            return card
        return _CardQuotes(card, deck, errors.append if card.count else lambda _: None).filled()

    rows, variants = tuple(map(filled, deck.cards)), tuple(map(filled, deck.variants))
    if (rows, variants) == (deck.cards, deck.variants) and not errors:
        return deck, []
    # In a translation, a column and the one that translates it are the same cell.
    once = {(found.code, found.file, found.line, found.column): found for found in errors}
    return replace(deck, table=replace(deck.table, rows=rows), variants=variants), list(once.values())


class _CardQuotes:
    """Fills in the quotes of one row, each cell once."""

    def __init__(self, card: Card, deck: Deck, report: Callable[[Diagnostic], None]) -> None:
        self._card, self._deck, self._report = card, deck, report
        self._typed = {"id": card.id, **card.fields, "name": card.name, "count": str(card.count)}
        self._done: dict[str, str] = {}

    def filled(self) -> Card:
        card = self._card
        fields = {key: self._cell((key,)) if QUOTE.search(cell) else cell for key, cell in card.fields.items()}
        emphasis = {
            key: tuple(part._replace(text=self._fill(part.text, (key,))) for part in parts)
            for key, parts in card.emphasis.items()
        }
        return replace(card, name=self._cell(("name",)), fields=fields, emphasis=emphasis)

    def _cell(self, path: tuple[str, ...]) -> str:
        """The last cell of `path`, in which each is quoted by the one before."""
        if (key := path[-1]) not in self._done:
            self._done[key] = self._fill(self._typed[key], path)
        return self._done[key]

    def _fill(self, text: str, path: tuple[str, ...]) -> str:
        room = limits.TEXT_CHARACTERS

        def look_up(quote: re.Match[str]) -> str:
            nonlocal room
            key = column_key(quote[3])
            if quote[1]:
                return quote[0][1:]
            if key not in self._typed:
                hint = f"{suggest(key, self._typed)} (\\{quote[0]} prints the braces)"
                self._fail(path[-1], "unknown-column", f"{quote[0]} quotes a column that the table does not have", hint)
            elif key in path:
                circle = " quotes ".join((*path[path.index(key) :], key))
                self._fail(path[-1], "circular-quote", f"its quotes go in a circle: {circle}", "write one of them out")
            elif len(path) > _DEEPEST or (room := room - len(self._cell((*path, key)))) < 0:
                message = f"its quotes pass the limit of {_DEEPEST} levels or {limits.TEXT_CHARACTERS:,} characters"
                self._fail(path[-1], "over-limit", message, "quote less")
            else:
                return self._done[key]
            return quote[0]

        return QUOTE.sub(look_up, text)

    def _fail(self, key: str, code: str, message: str, hint: str) -> None:
        card, deck = self._card, self._deck
        where = f"{quoted(card.name)}, column {quoted(deck.table.headers.get(key, key))}"
        self._report(replace(error(code, f"{where}: {message}", hint, card.at(key)), deck=deck.name, card=card.id))
