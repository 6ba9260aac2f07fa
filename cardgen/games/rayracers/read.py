"""Reads a game's settings, deck and board into GameData, with the problems that can be seen without playing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cardgen.diagnostics import Diagnostic, Fault, Span, counted, error, listed, nearest, quoted, suggest, warning
from cardgen.games.rayracers.cards import (
    BOARD,
    BREAKTHRU,
    DECK,
    EAST,
    HEADINGS,
    MOVES,
    NORTH,
    SOUTH,
    WEST,
    Arena,
    RacerCard,
    Seat,
    Setup,
)
from cardgen.model.game import Board, Deck, Game
from cardgen.model.node import Node
from cardgen.model.table import Card, parse_flag, parse_whole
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
from cardgen.units import Size

EMBLEMS = ("circle", "square", "star", "bolt", "hexagon", "diamond", "hourglass", "ring")
_COLORS: Mapping[str, str] = {
    "blue": "#1e9bff",
    "green": "#19d66b",
    "yellow": "#ffc61a",
    "red": "#ff3355",
    "purple": "#b061ff",
    "orange": "#ff8324",
    "pink": "#ff6ad5",
    "cyan": "#22e0e0",
    "white": "#b9c3dc",
}
_SEATING = (NORTH, SOUTH, EAST, WEST)
"""The order in which the edges are taken."""

_TOLERANCE = 0.005
"""Lengths in inches and in millimeters that differ by less than this, in mm, are meant to be equal."""


@dataclass(frozen=True, slots=True)
class PlayerColor:
    """How one player's cards look. The fields are keys of `facts`."""

    color: str
    emblem: str


@dataclass(frozen=True, slots=True)
class RacerDeck:
    """The deck's rows as cards. A mistyped move is read as the one that was meant, so that it is reported only once."""

    designs: Mapping[str, RacerCard]
    """The rows in play whose move is known or could be guessed, by id."""
    misread: frozenset[str] = frozenset()
    """The ids of rows with a faulty cell."""
    complete: bool = False
    """Whether `designs` has every row in play."""


@dataclass(frozen=True, slots=True)
class Settings:
    """The `settings` of game.yaml."""

    players: range
    seats: tuple[Seat, ...]
    """The colors whose arrows could be read, in the order that they are taken."""
    spans: Mapping[str, Span]
    """Where each of those colors' arrows are written."""
    complete: bool
    """Whether the player counts are valid, and every color has a seat."""


@dataclass(frozen=True, slots=True)
class GameData:
    """All that a game's files give the rules."""

    deck: Deck | None
    board: Board | None
    arena: Arena | None
    colors: Mapping[str, Card]
    """The deck's variants, by id."""
    player_colors: Mapping[str, PlayerColor]
    cards: RacerDeck
    settings: Settings
    setup: Setup | None
    """None unless enough could be read to start a race."""
    diagnostics: tuple[Diagnostic, ...]


def read_game_data(game: Game) -> GameData:
    """Read as much of any game as can be read. What is wrong with it is in `diagnostics`."""
    deck, board = game.deck(DECK), game.board(BOARD)
    found = [*_missing_deck_and_board(game), *_check_sizes(game)]
    cards = _read_cards(deck, found) if deck else RacerDeck({})
    if DECK in game.damaged:
        cards = replace(cards, complete=False)
    if deck and cards.complete and all(piece.move != BREAKTHRU for piece in cards.designs.values()):
        found.append(_no_breakthru(deck))
    colors = [variant for variant in deck.variants if variant.count] if deck else []
    player_colors = _read_player_colors(colors, found)
    enough = len(colors) >= FEWEST_PLAYERS
    if deck and not enough and DECK not in game.damaged:
        message = f"a race needs {FEWEST_PLAYERS} colors, but the deck has {counted(len(colors), 'variant')}"
        hint = "give the deck one variant for each color, like variants: [blue, green, yellow, red]"
        found.append(error("too-few-colors", message, hint, deck.at("variants")))
    arena = Arena(board.grid.columns, board.grid.rows) if board and board.grid else None
    settings = _read_settings(game.settings, colors if enough else (), arena, found)
    setup = _make_setup(deck, arena, cards, settings) if deck and arena else None
    by_id = {color.id: color for color in colors}
    return GameData(deck, board, arena, by_id, player_colors, cards, settings, setup, tuple(found))


def is_square(size: Size) -> bool:
    return abs(size.width - size.height) <= _TOLERANCE


def _make_setup(deck: Deck, arena: Arena, cards: RacerDeck, settings: Settings) -> Setup | None:
    if not (cards.complete and settings.complete) or all(piece.move != BREAKTHRU for piece in cards.designs.values()):
        return None
    pieces = tuple(replace(cards.designs[card.id]) for card in deck.in_play for _ in range(card.count))
    return Setup(arena, pieces, settings.seats, settings.players)


def _read_settings(node: Node, colors: Sequence[Card], arena: Arena | None, found: list[Diagnostic]) -> Settings:
    """Read the settings. No `colors` or no `arena` is an error of its own, so what depends on them is not checked."""
    entries = known_entries(node, ("players", "arrows"), found)
    players = _read_players(entries.get("players"), len(colors), found)
    seats, spans = [], {}
    if colors and (isinstance(node.value, Mapping) or not node.value):
        for color, arrows in _arrows_by_color(entries.get("arrows"), node.key or node.span, colors, found):
            with collect_fault(found):
                seats.append(_read_seat(color, arrows, arena, found))
                spans[color.id] = arrows.key or arrows.span
    complete = players is not None and arena is not None and len(seats) == len(colors) > 0
    settings = Settings(players or range(0), _in_seating_order(seats), spans, complete)
    if complete:
        found += _check_spare_colors(settings, colors)
    return settings


def _read_players(node: Node | None, colors: int, found: list[Diagnostic]) -> range | None:
    entries = known_entries(node, PLAYER_KEYS, found)
    with collect_fault(found):
        players = player_range(entries, colors)
        if 0 < colors < (most := players[-1]):
            key = "max" if "max" in entries else "min"
            message = f"{most} players need {most} colors, but the deck has {counted(colors, 'variant')}"
            hint = f"lower {key} to {colors}, or add variants with their arrows"
            raise Fault(error("too-few-colors", message, hint, entries[key].span))
        return players
    return None


def _arrows_by_color(
    node: Node | None, at: Span, colors: Sequence[Card], found: list[Diagnostic]
) -> list[tuple[Card, Node]]:
    """Each color's entry under `arrows`, in the variants' order."""
    try:
        written = node.entries() if node else {}
    except Fault as fault:
        found.append(fault.diagnostic)
        return []
    named = {word.casefold(): color for color in colors for word in (color.name, color.id)}
    entries: dict[str, Node] = {}
    for name, entry in sorted(written.items(), key=lambda item: item[0].casefold() not in named):
        color = named.get(name.casefold())
        if color is None:
            unplaced = [other.name for other in colors if other.id not in entries]
            hint = suggest(name, unplaced) if unplaced else "remove it, or add a variant of that name to the deck"
            found.append(error("unknown-kind", f"there is no color {quoted(name)}", hint, entry.key or entry.span))
            meant = unplaced[0] if len(unplaced) == 1 else nearest(name, unplaced)
            color = named[meant.casefold()] if meant else None
        if color and entries.setdefault(color.id, entry) is not entry:
            found.append(entry.bad("is listed twice", "remove one; upper and lower case are the same").diagnostic)
    if not written:
        hint = f"add under settings: arrows: {{{colors[0].name}: {{edge: north, at: [2, 4, 7]}}}}, and so for each"
        found.append(error("no-arrow", "no color has a start arrow", hint, node.key or node.span if node else at))
    elif node:
        found += [_no_arrow(color, node.key or node.span) for color in colors if color.id not in entries]
    return [(color, entries[color.id]) for color in colors if color.id in entries]


def _no_arrow(color: Card, at: Span) -> Diagnostic:
    hint = f"give it an edge and at least one place under arrows, like {color.name}: {{edge: north, at: [2, 4, 7]}}"
    return error("no-arrow", f"{quoted(color.name)} has no start arrow, so none of its cards can be laid", hint, at)


def _read_seat(color: Card, node: Node, arena: Arena | None, found: list[Diagnostic]) -> Seat:
    node.entries()  # Raises Fault unless it is a mapping.
    entries = known_entries(node, ("edge", "at"), found)
    if "at" not in entries or not entries["at"].items():
        raise Fault(_no_arrow(color, node.key or node.span))
    if "edge" not in entries:
        message = f"the arrows of {quoted(color.name)} have no edge"
        raise Fault(error("missing-key", message, "add edge: north, east, south or west", node.key or node.span))
    word = entries["edge"].text()
    if word.lower() not in HEADINGS:
        raise entries["edge"].bad(f"cannot be {quoted(word)}", suggest(word, HEADINGS))
    edge = HEADINGS.index(word.lower())
    arrows: list[int] = []
    faults: list[Diagnostic] = []
    for item in entries["at"].items():
        with collect_fault(faults):
            arrows.append(_read_arrow(color, item, edge, arena))
            if arrows.count(arrows[-1]) > 1:
                raise item.bad(f"lists {arrows[-1]} twice", "remove one, or move that arrow")
    if faults:
        found += faults[:-1]
        raise Fault(faults[-1])
    return Seat(color.id, edge, tuple(sorted(arrows)))


def _read_arrow(color: Card, node: Node, edge: int, arena: Arena | None) -> int:
    text = node.text().strip()
    place = -1 if text.startswith("-") and parse_whole(text[1:]) else node.whole()
    if arena and not 0 <= place < arena.edge_length(edge):
        line = "row" if edge & 1 else "column"
        message = f"{quoted(color.name)} has an arrow at {line} {text}, which is off the board"
        hint = f"{line}s count from 0, so use 0 to {arena.edge_length(edge) - 1}, or enlarge the grid"
        raise Fault(error("arrow-off-board", message, hint, node.span))
    return place


def _in_seating_order(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    """Sort seats north, south, east, west, and round again if colors share an edge."""

    def rank(seat: Seat) -> tuple[int, int]:
        return [other for other in seats if other.edge == seat.edge].index(seat), _SEATING.index(seat.edge)

    return tuple(sorted(seats, key=rank))


def _check_spare_colors(settings: Settings, colors: Sequence[Card]) -> Iterator[Diagnostic]:
    most = settings.players[-1]
    spare = {seat.color for seat in settings.seats[most:]}
    for color in colors:
        if color.id in spare:
            message = f"{quoted(color.name)} is printed but never takes a seat, since at most {most} play"
            yield warning("spare-color", message, "raise players' max, or remove it and its arrows", color.span)


def _missing_deck_and_board(game: Game) -> Iterator[Diagnostic]:
    for noun, name, pieces in (("deck", DECK, game.decks), ("board", BOARD, game.boards)):
        names = [piece.name for piece in pieces]
        if name not in names and name not in game.damaged:
            misnamed = names[0] if len(names) == 1 else nearest(name, names)
            yield missing_deck_or_board(game, "RayRacers", noun, name, misnamed)


def _check_sizes(game: Game) -> Iterator[Diagnostic]:
    deck = None if DECK in game.damaged else game.deck(DECK)
    board = None if BOARD in game.damaged else game.board(BOARD)
    grid = board.grid if board else None
    if deck and not is_square(deck.size):
        side = min(*deck.size, grid.cell) if grid else min(deck.size)
        message = f"the cards are {deck.size}, but they must be square to be turned to fit"
        yield error("card-not-square", message, f"make their size {Size(side, side)}", deck.at("size"), deck=DECK)
    elif deck and grid and deck.size.width > grid.cell + _TOLERANCE:
        message = f"the cards are {deck.size}, larger than the board's {grid.cell:g} mm cells"
        hint = f"make the grid's cell at least {deck.size.width:g}mm and the board to match, or the cards smaller"
        yield error("card-exceeds-cell", message, hint, deck.at("size"), deck=DECK)
    if board and grid is None:
        hint = "add grid: {columns: 10, rows: 10, cell: 42mm}"
        yield error("missing-key", f"the board {quoted(BOARD)} has no grid", hint, board.span, deck=BOARD)


def _read_cards(deck: Deck, found: list[Diagnostic]) -> RacerDeck:
    if missing := _missing_columns(deck):
        found += missing
        return RacerDeck({})
    designs, misread = {}, set()
    for card in deck.in_play:
        before = len(found)
        move, reverse = _read_move(deck, card, found), _read_reverse(deck, card, found)
        if move == BREAKTHRU and reverse:
            message = f"{quoted(card.name)} is a Breakthru, which cannot carry the Reverse icon"
            hint = "set its reverse to no, or its move to forward, left or right"
            found.append(cell_error("bad-value", message, hint, deck.name, card, "reverse"))
        if move:
            designs[card.id] = RacerCard(card.id, move, reverse and move != BREAKTHRU)
        if len(found) > before:
            misread.add(card.id)
    return RacerDeck(designs, frozenset(misread), len(designs) == len(deck.in_play))


def _missing_columns(deck: Deck) -> list[Diagnostic]:
    if not deck.cards:
        return []
    others = [header for key, header in deck.table.headers.items() if key not in ("name", "count", "move", "reverse")]
    found = []
    for column in ("move", "reverse"):
        misnamed = nearest(column, others)
        # A deck with no gear shifts needs no column for them.
        needed = column == "move" or misnamed or any(column in card.name.casefold() for card in deck.in_play)
        if needed and column not in deck.cards[0].fields:
            found.append(missing_column(deck, f"{deck.name} cards", column, misnamed))
    return found


def _read_move(deck: Deck, card: Card, found: list[Diagnostic]) -> str | None:
    text = card.fields["move"].strip()
    if text.casefold() in MOVES:
        return text.casefold()
    meant = nearest(text, MOVES)
    message = f"{quoted(card.name)} has " + (f"the unknown move {quoted(text)}" if text else "no move")
    hint = f'did you mean "{meant}"?' if meant else f"use {listed(MOVES, 'or')}"
    found.append(cell_error("unknown-kind", message, hint, deck.name, card, "move"))
    return meant or next((move for move in MOVES if move in card.name.casefold()), None)


def _read_reverse(deck: Deck, card: Card, found: list[Diagnostic]) -> bool:
    text = card.fields.get("reverse", "")
    flag = parse_flag(text)
    if flag is None:
        message = f"the reverse of {quoted(card.name)} cannot be {quoted(text)}"
        found.append(cell_error("bad-value", message, "write yes or no", deck.name, card, "reverse"))
    return bool(flag)


def _no_breakthru(deck: Deck) -> Diagnostic:
    message = "the setup takes one Breakthru from each deck, but there is none"
    for card in deck.cards:
        if card.fields["move"].strip().casefold() == BREAKTHRU:
            hint = f"give {quoted(card.name)} a count of 1 or more"
            return cell_error("no-breakthru", message, hint, DECK, card, "count")
    return error("no-breakthru", message, "add a card whose move is breakthru", deck.table.span, deck=DECK)


def _read_player_colors(variants: Sequence[Card], found: list[Diagnostic]) -> dict[str, PlayerColor]:
    """Each variant's look, by its id. What a variant leaves out is taken from the choices that no other has."""
    colors = fill_blanks([_read_color(variant, found) for variant in variants], tuple(_COLORS.values()))
    emblems = fill_blanks([_read_emblem(variant, found) for variant in variants], EMBLEMS)
    for later, first in repeats(emblems):
        variant, owner = variants[later], variants[first]
        message = f"{quoted(variant.name)} and {quoted(owner.name)} have the same emblem, the {emblems[first]}"
        hint = "give one of them another emblem, so that they differ on a gray printer too"
        found.append(warning("same-emblem", message, hint, variant.at("emblem")))
    return {variant.id: PlayerColor(*look) for variant, *look in zip(variants, colors, emblems, strict=True)}


def _read_color(variant: Card, found: list[Diagnostic]) -> str | None:
    text = variant.fields.get("color", "").strip()
    if color := hex_color(text, _COLORS):
        return color
    if text:
        message = f"the color of {quoted(variant.name)} cannot be {quoted(text)}"
        found.append(error("bad-value", message, color_hint("blue", _COLORS), variant.at("color")))
    return _COLORS.get(variant.name.lower())


def _read_emblem(variant: Card, found: list[Diagnostic]) -> str | None:
    text = variant.fields.get("emblem", "").strip()
    if text.lower() in EMBLEMS:
        return text.lower()
    if text:
        message = f"the emblem of {quoted(variant.name)} cannot be {quoted(text)}"
        found.append(error("bad-value", message, suggest(text, EMBLEMS), variant.at("emblem")))
    return None
