"""`--only`: the decks, variants, cards, boards and pages that a build keeps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cardgen.connectors.matching import kind_key
from cardgen.diagnostics import CardgenError, listed, nearest, quoted, suggest
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card
from cardgen.render.rendered import Design, RenderedDeck, RenderedGame


class Choice(NamedTuple):
    """A deck or board, narrowed to some variants or cards by their ids. None stands for all."""

    piece: str
    variants: frozenset[str] | None = None
    cards: frozenset[str] | None = None

    def takes(self, design: Design) -> bool:
        in_variant = self.variants is None or (design.variant is not None and design.variant.id in self.variants)
        return in_variant and (self.cards is None or design.card.id in self.cards)


def choose(only: Sequence[str], games: Sequence[Game]) -> list[list[Choice]]:
    """What `only` names in each game. Raises CardgenError unless each name is found in at least one."""
    choices: list[list[Choice]] = [[] for _ in games]
    for wanted in only:
        name, _, rest = (part.strip() for part in wanted.partition("/"))
        errors = []
        for game, chosen in zip(games, choices, strict=True):
            try:
                chosen.extend(_in_game(game, name, rest))
            except CardgenError as problem:
                errors.append(problem)
        having_piece = [game for game in games if name.casefold() in map(str.casefold, _piece_names(game))]
        if not having_piece:
            raise _unknown_piece(name, games)
        if len(errors) == len(having_piece):
            raise errors[0]
    return choices


def narrowed(rendered: RenderedGame, choices: Sequence[Choice]) -> RenderedGame:
    """The part of a rendered game that was chosen, in the table's order."""
    decks = []
    for drawn in rendered.decks:
        own = [choice for choice in choices if choice.piece == drawn.deck.name]
        if designs := tuple(design for design in drawn.designs if any(choice.takes(design) for choice in own)):
            decks.append(RenderedDeck(drawn.deck, designs, partial=len(designs) < len(drawn.designs)))
    boards = tuple(drawn for drawn in rendered.boards if Choice(drawn.board.name) in choices)
    pages = tuple(drawn for drawn in rendered.pages if Choice(drawn.board.name) in choices)
    return replace(rendered, decks=tuple(decks), boards=boards, pages=pages)


def _piece_names(game: Game) -> list[str]:
    return [piece.name for piece in game.pieces]


def _in_game(game: Game, name: str, rest: str) -> list[Choice]:
    for deck in game.decks:
        if deck.name.casefold() == name.casefold():
            return [_in_deck(deck, rest) if rest else Choice(deck.name)]
    for board in (*game.boards, *game.pages):
        if board.name.casefold() == name.casefold():
            if rest:
                raise CardgenError(
                    f"--only: the {board.kind} {quoted(name)} has no parts", f"write --only {board.name}"
                )
            return [Choice(board.name)]
    return []


def _in_deck(deck: Deck, rest: str) -> Choice:
    if variants := _ids_named(deck.variants, rest):
        return Choice(deck.name, variants=variants)
    first, _, card = rest.partition("/")
    # A card's own name may hold a slash.
    if not _ids_named(deck.cards, rest) and (variants := _ids_named(deck.variants, first)):
        return Choice(deck.name, variants, _cards(deck, card) if card else None)
    return Choice(deck.name, cards=_cards(deck, rest))


def _cards(deck: Deck, word: str) -> frozenset[str]:
    ids = _ids_named(deck.cards, word)
    if not ids:
        kinds = "variant or card" if deck.variants else "card"
        known = dict.fromkeys(row.id for row in (*deck.variants, *deck.cards))
        match = nearest(word, [*(row.name for row in deck.cards), *known])
        raise CardgenError(
            f"--only: the deck {quoted(deck.name)} has no {kinds} {quoted(word)}",
            suggest(word, [match] if match else known),
        )
    if not any(card.id in ids for card in deck.in_play):
        raise CardgenError(f"--only: {quoted(word)} has a count of 0", "give it a count of 1 or more to print it")
    return ids


def _ids_named(rows: Sequence[Card], word: str) -> frozenset[str]:
    """The row with this very id; or else every row that has this name or id, in any case."""
    word = word.strip()
    exact = frozenset(row.id for row in rows if row.id == word)
    folded = kind_key(word)
    return exact or frozenset(row.id for row in rows if folded in map(kind_key, (row.id, *row.names)))


def _unknown_piece(name: str, games: Sequence[Game]) -> CardgenError:
    decks = [deck for game in games for deck in game.decks]
    spellings = [f"--only {deck.name}/{name}" for deck in decks if _ids_named((*deck.variants, *deck.cards), name)]
    pieces = dict.fromkeys(piece for game in games for piece in _piece_names(game))
    hint = f"name its deck too: {listed(spellings, 'or')}" if spellings else suggest(name, pieces)
    return CardgenError(f"--only: there is no deck, board or page {quoted(name)}", hint)
