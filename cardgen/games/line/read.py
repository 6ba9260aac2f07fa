"""Reads a game's settings and three decks into GameData, with the problems that can be seen without playing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypedDict

from cardgen.connectors.matching import kind_key
from cardgen.diagnostics import Diagnostic, Fault, Span, error, nearest, quoted, suggest, warning
from cardgen.games.line.cards import IDENTITY, OBSTACLES, TRICKS, Kinds, Obstacle, Skater, Trick, deck_of, indexes
from cardgen.model.game import Deck, Game
from cardgen.model.node import Node
from cardgen.model.table import Card, parse_list, parse_whole
from cardgen.rules.read import (
    FEWEST_PLAYERS,
    PLAYER_KEYS,
    cell_error,
    collect_fault,
    color_hint,
    fill_blanks,
    hex_color,
    known_entries,
    missing_column,
    missing_deck_or_board,
    player_range,
    repeats,
)

PATTERNS = ("stripes", "dots", "checks", "zigzag", "plain", "crosses", "bars", "stars")
TERRAINS = ("flat", "ramp", "rail", "bowl", "stairs", "ledge", "bank", "gap")
_COLORS: Mapping[str, str] = {
    "red": "#e5322d",
    "green": "#1fa84f",
    "blue": "#1760d0",
    "yellow": "#f5b800",
    "purple": "#8a3fc7",
    "orange": "#f57c1f",
    "pink": "#f06eaa",
    "teal": "#12a5a5",
    "brown": "#8a5a33",
    "gray": "#85858f",
    "black": "#26262e",
    "white": "#ffffff",
}
RULEBOOK_KINDS = ("red", "green", "blue")
TRICK_KINDS = ("flip", "grind", "slide", "grab", "air", "manual")
_RULEBOOK_MOST_PLAYERS = 4
# For each list of kinds: the key that tells its kinds apart without color, and that key's choices.
_SHAPES = {"skateboards": ("pattern", PATTERNS), "environments": ("terrain", TERRAINS)}

_COLUMNS = {TRICKS: ("points", "start", "end", "environment"), OBSTACLES: ("environment",), IDENTITY: ()}
_PlayerKey = tuple[str | None, str]
"""What makes identity cards one player's: their variant's id and their name."""


@dataclass(frozen=True, slots=True)
class KindList:
    """The skateboard colors, or the environments, in their order along a card's edge."""

    key: str
    names: tuple[str, ...]
    looks: tuple[Mapping[str, str], ...]
    spans: tuple[Span, ...]
    readable: bool = True
    """False if the list could not be read, so that a card's kinds cannot be checked."""

    def names_of(self, kinds: Kinds) -> list[str]:
        return [self.names[index] for index in indexes(kinds)]

    def index(self, word: str) -> int | None:
        """The index of the kind that a word names, whatever its case and spacing."""
        names, word = (self.names, word) if word in self.names else (tuple(map(kind_key, self.names)), kind_key(word))
        return names.index(word) if word in names else None


@dataclass(frozen=True, slots=True)
class Settings:
    """The `settings` of game.yaml."""

    players: range
    skateboards: KindList
    environments: KindList


class _CellLocation(TypedDict):
    """The keyword arguments of `error` and `warning` that say where a problem is."""

    at: Span
    deck: str
    card: str


@dataclass(frozen=True, slots=True)
class GameData:
    """All that a game's files give the rules.

    A mistyped kind is read as its nearest spelling, so that it is reported only once.
    """

    settings: Settings
    decks: Mapping[str, Deck]
    """Those of the three that have their columns."""
    designs: Mapping[tuple[str, str], Trick | Obstacle]
    """Every row by deck and id, shelved ones included."""
    tricks: tuple[Trick, ...]
    """Those in play, as are the `obstacles`."""
    obstacles: tuple[Obstacle, ...]
    skaters: tuple[Skater, ...]
    player_numbers: Mapping[_PlayerKey, int]
    rows: Mapping[Trick | Obstacle, Card]
    """The table row that each design was read from."""
    misread: frozenset[Trick | Obstacle]
    """Cards with a cell that could not be read."""
    complete: frozenset[str]
    """The decks of which every card and count is known."""
    diagnostics: tuple[Diagnostic, ...]

    def locate(self, piece: Trick | Obstacle, column: str) -> _CellLocation:
        """The arguments that put a diagnostic on one of a card's cells."""
        return _CellLocation(at=self.rows[piece].at(column), deck=deck_of(piece), card=piece.id)

    def player_number(self, card: Card, variant: Card | None) -> int:
        """The number, from 1, of the player whose identity card this is. A shelved card has 0."""
        return self.player_numbers.get((variant.id if variant else None, card.name.casefold()), 0)


def read_game_data(game: Game) -> GameData:
    """Read as much of any game as can be read. What is wrong with it is in `diagnostics`."""
    found: list[Diagnostic] = []
    settings = _read_settings(game.settings, found)
    decks = {name: deck for name in _COLUMNS if (deck := _find_deck(game, name, found))}
    kinds_known = settings.skateboards.readable and settings.environments.readable
    designs: dict[tuple[str, str], Trick | Obstacle] = {}
    rows: dict[Trick | Obstacle, Card] = {}
    misread = set()
    for deck in (decks[name] for name in (TRICKS, OBSTACLES) if name in decks and kinds_known):
        for card in deck.cards:
            faults: list[Diagnostic] = []
            piece = designs[deck.name, card.id] = _read_piece(deck, card, settings, faults)
            rows[piece] = card
            if faults:
                misread.add(piece)
                # A shelved row may be an unfinished idea.
                found += faults if card.count else []
    skaters = _read_skaters(decks[IDENTITY]) if IDENTITY in decks else {}
    return GameData(
        settings,
        decks,
        designs,
        tuple(piece for piece in rows if isinstance(piece, Trick) and piece.count),
        tuple(piece for piece in rows if isinstance(piece, Obstacle) and piece.count),
        tuple(skaters.values()),
        {owner: number for number, owner in enumerate(skaters, 1)},
        rows,
        frozenset(misread),
        frozenset(name for name in decks if name not in game.damaged and (kinds_known or name == IDENTITY)),
        tuple(found),
    )


def trick_kind(card: Card) -> str:
    """A trick's optional `kind` cell, in lower case. It need not be one of TRICK_KINDS."""
    return card.fields.get("kind", "").strip().lower()


def _read_settings(node: Node, found: list[Diagnostic]) -> Settings:
    """Read the settings, with a default in place of each faulty value so that the other checks still run."""
    entries = known_entries(node, ("players", *_SHAPES), found)
    return Settings(
        _read_players(entries.get("players"), found),
        _read_kind_list("skateboards", entries.get("skateboards"), node.span, found),
        _read_kind_list("environments", entries.get("environments"), node.span, found),
    )


def _read_players(node: Node | None, found: list[Diagnostic]) -> range:
    with collect_fault(found):
        return player_range(known_entries(node, PLAYER_KEYS, found), _RULEBOOK_MOST_PLAYERS)
    return range(FEWEST_PLAYERS, FEWEST_PLAYERS + 1)


def _read_kind_list(key: str, node: Node | None, at: Span, found: list[Diagnostic]) -> KindList:
    """Read one list of kinds. What a kind's look leaves out is taken from the choices that no other kind has."""
    kinds = {name: Node("", at, name) for name in RULEBOOK_KINDS}
    readable = node is None
    if node is not None:
        with collect_fault(found):
            kinds, readable = _declared_kinds(node), True
    names, (shape_key, shapes) = tuple(kinds), _SHAPES[key]
    looks = [_read_look(name, kind, shape_key, shapes, found) for name, kind in kinds.items()]
    for part, choices in (("color", tuple(_COLORS.values())), (shape_key, shapes)):
        given = [look.get(part) for look in looks]
        for later, first in repeats(given):
            message = f"{quoted(names[later])} and {quoted(names[first])} have the same {part}, {given[first]}"
            hint = f"give one of them another {part}, so that players can tell them apart"
            found.append(warning("same-look", message, hint, kinds[names[later]].span))
        for look, value in zip(looks, fill_blanks(given, choices), strict=True):
            look[part] = value
    return KindList(key, names, tuple(looks), tuple(kind.key or kind.span for kind in kinds.values()), readable)


def _declared_kinds(node: Node) -> dict[str, Node]:
    """The kinds by name, from a mapping of looks or a bare list."""
    if isinstance(node.value, Mapping):
        named = list(node.value.items())
    else:
        named = [(item.text(), Node("", item.span, item.text())) for item in node.items()]
    if not named:
        raise node.bad("is empty", "list at least one, or remove the key to get red, green and blue")
    if len(named) > len(PATTERNS):
        message = f"{quoted(node.label)} lists {len(named)} kinds, but a card's edge has room for {len(PATTERNS)}"
        raise Fault(error("over-limit", message, "remove some of them", node.key or node.span))
    seen = set()
    for name, kind in named:
        if "," in name or not name.strip():
            raise kind.bad("cannot be typed in a cell", "give it a name, without a comma")
        if kind_key(name) in seen:
            raise kind.bad("is listed twice", "remove one, or rename it; upper and lower case are the same")
        seen.add(kind_key(name))
    return {name.strip(): kind for name, kind in named}


def _read_look(
    name: str, node: Node, shape_key: str, shapes: tuple[str, ...], found: list[Diagnostic]
) -> dict[str, str]:
    """The parts of a look that are written, or that the name implies."""
    look = {"color": _COLORS[name.lower()]} if name.lower() in _COLORS else {}
    if name.lower() in shapes:
        look[shape_key] = name.lower()
    short = isinstance(node.value, str) and node.value
    for key, value in ({"color": node} if short else known_entries(node, ("color", shape_key), found)).items():
        with collect_fault(found):
            if key == "color":
                if not (color := hex_color(value.text(), _COLORS)):
                    raise value.bad(f"cannot be {quoted(value.text())}", color_hint("yellow", _COLORS))
                look[key] = color
            elif key == shape_key:
                if (word := value.text().lower()) not in shapes:
                    raise value.bad(f"cannot be {quoted(value.text())}", suggest(word, shapes))
                look[key] = word
    return look


def _find_deck(game: Game, name: str, found: list[Diagnostic]) -> Deck | None:
    """The deck of this name, unless it is missing or lacks a column."""
    deck = game.deck(name)
    if deck is None:
        if name not in game.damaged:
            misnamed = nearest(name, (other.name for other in game.decks if other.name not in _COLUMNS))
            found.append(missing_deck_or_board(game, "Line", "deck", name, misnamed))
        return None
    known = deck.cards[0].fields if deck.cards else deck.table.headers
    missing = [column for column in _COLUMNS[name] if column not in known]
    if missing and not deck.cards:
        # A table without rows need have no columns, and is reported as too few cards.
        return deck
    others = [header for key, header in deck.table.headers.items() if key not in _COLUMNS[name]]
    found += [missing_column(deck, name, column, nearest(column, others)) for column in missing]
    return None if missing else deck


def _read_skaters(deck: Deck) -> dict[_PlayerKey, Skater]:
    """Each player's identity cards. Rows of one name are one player's, and each variant is another player's."""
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


def _read_piece(deck: Deck, card: Card, settings: Settings, found: list[Diagnostic]) -> Trick | Obstacle:
    count = card.count * max(1, len(deck.variants))
    if deck.name == OBSTACLES:
        return Obstacle(card.id, card.name, _read_kinds(deck, card, "environment", settings.environments, found), count)
    text = card.fields["points"]
    if (points := parse_whole(text)) is None:
        problem = f"cannot be worth {quoted(text)} points" if text.strip() else "has no points"
        message, hint = f"{quoted(card.name)} {problem}", "write a whole number, 0 or more"
        found.append(cell_error("bad-value", message, hint, TRICKS, card, "points"))
    start, end = (_read_kinds(deck, card, side, settings.skateboards, found) for side in ("start", "end"))
    environment = _read_kinds(deck, card, "environment", settings.environments, found)
    return Trick(card.id, card.name, points or 0, start, end, environment, count)


def _read_kinds(deck: Deck, card: Card, column: str, kind_list: KindList, found: list[Diagnostic]) -> Kinds:
    kinds = 0
    for word in dict.fromkeys(parse_list(card.fields[column])):
        meant = [word]
        if kind_list.index(word) is None:
            meant, hint = _guess_kinds(word, kind_list)
            noun = "environment" if column == "environment" else f"{column} color"
            message = f"{quoted(card.name)} has the unknown {noun} {quoted(word)}"
            found.append(cell_error("unknown-kind", message, hint, deck.name, card, column))
        for index in map(kind_list.index, meant):
            kinds |= 0 if index is None else 1 << index
    return kinds


def _guess_kinds(word: str, kind_list: KindList) -> tuple[list[str], str]:
    """The kinds that an unknown word most likely stands for, and the fix."""
    parts = "".join(letter if letter.isalnum() else " " for letter in word).split()
    if len(parts) > 1 and all(kind_list.index(part) is not None for part in parts):
        return parts, f"separate them with commas: {', '.join(parts)}"
    if meant := nearest(word, kind_list.names):
        return [meant], suggest(word, kind_list.names)
    return [], f"{suggest(word, kind_list.names)}, or declare it under {kind_list.key} in game.yaml's settings"
