"""A game's three tables, read into the pieces that the rules play with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypedDict

from cardgen.diagnostics import Diagnostic, Span, error, nearest, quoted, suggest
from cardgen.games.line.pieces import IDENTITY, OBSTACLES, TRICKS, Kinds, Obstacle, Skater, Trick, deck_of
from cardgen.games.line.settings import Family, Settings, read_settings
from cardgen.model.cells import parse_list, parse_whole
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card

_COLUMNS = {TRICKS: ("points", "start", "end", "environment"), OBSTACLES: ("environment",), IDENTITY: ()}
_Owner = tuple[str | None, str]
"""What makes identity cards one player's: their variant's id and their name."""


class Place(TypedDict):
    at: Span
    deck: str
    card: str


@dataclass(frozen=True, slots=True)
class Components:
    """Everything in the box. A mistyped kind is read as its nearest spelling, so that it is reported only once."""

    settings: Settings
    decks: Mapping[str, Deck]
    """Those of the three that have their columns."""
    designs: Mapping[tuple[str, str], Trick | Obstacle]
    """Every row by deck and id, shelved ones included."""
    tricks: tuple[Trick, ...]
    obstacles: tuple[Obstacle, ...]
    skaters: tuple[Skater, ...]
    numbers: Mapping[_Owner, int]
    rows: Mapping[Trick | Obstacle, Card]
    misread: frozenset[Trick | Obstacle]
    """Cards with a cell that could not be read."""
    whole: frozenset[str]
    """The decks of which every card and count is known."""
    diagnostics: tuple[Diagnostic, ...]

    def place(self, piece: Trick | Obstacle, column: str) -> Place:
        """The arguments that put a diagnostic on one of a card's cells."""
        return Place(at=self.rows[piece].at(column), deck=deck_of(piece), card=piece.id)

    def player(self, card: Card, variant: Card | None) -> int:
        """The number, from 1, of the player whose identity card this is. A shelved card has 0."""
        return self.numbers.get((variant.id if variant else None, card.name.casefold()), 0)


def read_components(game: Game) -> Components:
    found: list[Diagnostic] = []
    settings = read_settings(game.settings, found)
    decks = {name: deck for name in _COLUMNS if (deck := _deck(game, name, found))}
    judged = settings.skateboards.sound and settings.environments.sound
    designs: dict[tuple[str, str], Trick | Obstacle] = {}
    rows: dict[Trick | Obstacle, Card] = {}
    misread = set()
    for deck in (decks[name] for name in (TRICKS, OBSTACLES) if name in decks and judged):
        for card in deck.cards:
            cells = _Cells(deck, card)
            piece = designs[deck.name, card.id] = cells.piece(settings)
            rows[piece] = card
            if cells.found:
                misread.add(piece)
                # A shelved row may be an unfinished idea.
                found += cells.found if card.count else []
    skaters = _skaters(decks[IDENTITY]) if IDENTITY in decks else {}
    return Components(
        settings,
        decks,
        designs,
        tuple(piece for piece in rows if isinstance(piece, Trick) and piece.count),
        tuple(piece for piece in rows if isinstance(piece, Obstacle) and piece.count),
        tuple(skaters.values()),
        {owner: number for number, owner in enumerate(skaters, 1)},
        rows,
        frozenset(misread),
        frozenset(name for name in decks if name not in game.damaged and (judged or name == IDENTITY)),
        tuple(found),
    )


def _deck(game: Game, name: str, found: list[Diagnostic]) -> Deck | None:
    deck = game.deck(name)
    if deck is None:
        if name not in game.damaged:
            twin = nearest(name, (other.name for other in game.decks if other.name not in _COLUMNS))
            hint = f"rename the deck {quoted(twin)} to {name}" if twin else f"add {name} under decks"
            at = game.rules.span if game.rules else game.span
            found.append(error("missing-key", f"Line needs a deck named {quoted(name)}", hint, at))
        return None
    known = deck.cards[0].fields if deck.cards else deck.table.headers
    missing = [column for column in _COLUMNS[name] if column not in known]
    if missing and not deck.cards:
        # A table without rows need have no columns, and is reported as too few cards.
        return deck
    for column in missing:
        twin = nearest(column, (header for key, header in deck.table.headers.items() if key not in _COLUMNS[name]))
        hint = f"rename the column {quoted(twin)} to {column}" if twin else f"add a column headed {column}"
        message = f"the {name} have no column {quoted(column)}"
        found.append(error("missing-column", message, hint, deck.table.span, deck=name))
    return None if missing else deck


def _skaters(deck: Deck) -> dict[_Owner, Skater]:
    """Rows of one name are one player's cards, and each variant is another player's."""
    skaters = {}
    for variant in deck.variants or (None,):
        by_name: dict[str, list[Card]] = {}
        for card in deck.in_play:
            by_name.setdefault(card.name.casefold(), []).append(card)
        for key, cards in by_name.items():
            name = f"{variant.name} {cards[0].name}" if variant else cards[0].name
            variant_id = variant.id if variant else None
            skaters[variant_id, key] = Skater(cards[0].id, variant_id, name, sum(card.count for card in cards))
    return skaters


class _Cells:
    """Reads one row, and collects what is wrong with it."""

    def __init__(self, deck: Deck, card: Card) -> None:
        self._deck = deck
        self._card = card
        self.found: list[Diagnostic] = []

    def piece(self, settings: Settings) -> Trick | Obstacle:
        card = self._card
        count = card.count * max(1, len(self._deck.variants))
        if self._deck.name == OBSTACLES:
            return Obstacle(card.id, card.name, self._kinds("environment", settings.environments), count)
        points = self._points()
        start, end = self._kinds("start", settings.skateboards), self._kinds("end", settings.skateboards)
        return Trick(card.id, card.name, points, start, end, self._kinds("environment", settings.environments), count)

    def _points(self) -> int:
        card, text = self._card, self._card.fields["points"]
        points = parse_whole(text)
        if points is None:
            problem = f"cannot be worth {quoted(text)} points" if text.strip() else "has no points"
            message, hint = f"{quoted(card.name)} {problem}", "write a whole number, 0 or more"
            self.found.append(error("bad-value", message, hint, card.at("points"), deck=TRICKS, card=card.id))
        return points or 0

    def _kinds(self, column: str, family: Family) -> Kinds:
        card, kinds = self._card, 0
        for word in dict.fromkeys(parse_list(card.fields[column])):
            meant = [word]
            if family.place(word) is None:
                meant, hint = _meaning(word, family)
                noun = "environment" if column == "environment" else f"{column} color"
                message = f"{quoted(card.name)} has the unknown {noun} {quoted(word)}"
                at = card.at(column)
                self.found.append(error("unknown-kind", message, hint, at, deck=self._deck.name, card=card.id))
            for place in map(family.place, meant):
                kinds |= 0 if place is None else 1 << place
        return kinds


def _meaning(word: str, family: Family) -> tuple[list[str], str]:
    """The kinds that an unknown word most likely stands for, and the mend."""
    parts = "".join(letter if letter.isalnum() else " " for letter in word).split()
    if len(parts) > 1 and all(family.place(part) is not None for part in parts):
        return parts, f"separate them with commas: {', '.join(parts)}"
    if twin := nearest(word, family.names):
        return [twin], suggest(word, family.names)
    return [], f"{suggest(word, family.names)}, or declare it under {family.key} in game.yaml's settings"
