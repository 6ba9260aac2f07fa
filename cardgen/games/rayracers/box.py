"""All that a game's files give RayRacers, with the faults that can be seen without playing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from cardgen.diagnostics import Diagnostic, counted, error, nearest, quoted
from cardgen.games.rayracers.arena import Arena
from cardgen.games.rayracers.cards import Cards, read_cards
from cardgen.games.rayracers.liveries import Livery, read_liveries
from cardgen.games.rayracers.pieces import BREAKTHRU
from cardgen.games.rayracers.settings import FEWEST_PLAYERS, Settings, read_settings
from cardgen.games.rayracers.setup import BOARD, DECK, Setup
from cardgen.model.game import Board, Deck, Game
from cardgen.model.table import Card
from cardgen.units import Size

_SLACK = 0.005
"""Lengths in inches and in millimeters that differ by less than this, in mm, are meant to be equal."""


@dataclass(frozen=True, slots=True)
class Box:
    deck: Deck | None
    board: Board | None
    arena: Arena | None
    colors: Mapping[str, Card]
    """The deck's variants, by id."""
    liveries: Mapping[str, Livery]
    cards: Cards
    settings: Settings
    diagnostics: tuple[Diagnostic, ...]

    def setup(self) -> Setup | None:
        """None unless enough could be read to start a race."""
        if not (self.deck and self.arena and self.cards.whole and self.settings.whole):
            return None
        pieces = tuple(replace(self.cards.designs[card.id]) for card in self.deck.in_play for _ in range(card.count))
        if all(piece.move != BREAKTHRU for piece in pieces):
            return None
        return Setup(self.arena, pieces, self.settings.seats, self.settings.players)


def open_box(game: Game) -> Box:
    deck, board = game.deck(DECK), game.board(BOARD)
    found = [*_missing_pieces(game), *_misfits(game)]
    cards = read_cards(deck, found) if deck else Cards({})
    if DECK in game.damaged:
        cards = replace(cards, whole=False)
    if deck and cards.whole and all(piece.move != BREAKTHRU for piece in cards.designs.values()):
        found.append(_no_breakthru(deck))
    colors = [variant for variant in deck.variants if variant.count] if deck else []
    liveries = read_liveries(colors, found)
    enough = len(colors) >= FEWEST_PLAYERS
    if deck and not enough and DECK not in game.damaged:
        message = f"a race needs {FEWEST_PLAYERS} colors, but the deck has {counted(len(colors), 'variant')}"
        hint = "give the deck one variant for each color, like variants: [blue, green, yellow, red]"
        found.append(error("too-few-colors", message, hint, deck.at("variants")))
    arena = Arena(board.grid.columns, board.grid.rows) if board and board.grid else None
    settings = read_settings(game.settings, colors if enough else (), arena, found)
    return Box(deck, board, arena, {color.id: color for color in colors}, liveries, cards, settings, tuple(found))


def is_square(size: Size) -> bool:
    return abs(size.width - size.height) <= _SLACK


def _missing_pieces(game: Game) -> Iterator[Diagnostic]:
    for noun, name, pieces in (("deck", DECK, game.decks), ("board", BOARD, game.boards)):
        names = [piece.name for piece in pieces]
        if name not in names and name not in game.damaged:
            twin = names[0] if len(names) == 1 else nearest(name, names)
            hint = f"rename the {noun} {quoted(twin)} to {name}" if twin else f"add {name} under {noun}s"
            at = game.rules.span if game.rules else game.span
            yield error("missing-key", f"RayRacers needs a {noun} named {quoted(name)}", hint, at)


def _misfits(game: Game) -> Iterator[Diagnostic]:
    deck = None if DECK in game.damaged else game.deck(DECK)
    board = None if BOARD in game.damaged else game.board(BOARD)
    grid = board.grid if board else None
    if deck and not is_square(deck.size):
        side = min(*deck.size, grid.cell) if grid else min(deck.size)
        message = f"the cards are {deck.size}, but they must be square to be turned to fit"
        yield error("card-not-square", message, f"make their size {Size(side, side)}", deck.at("size"), deck=DECK)
    elif deck and grid and deck.size.width > grid.cell + _SLACK:
        message = f"the cards are {deck.size}, larger than the board's {grid.cell:g} mm cells"
        hint = f"make the grid's cell at least {deck.size.width:g}mm and the board to match, or the cards smaller"
        yield error("card-exceeds-cell", message, hint, deck.at("size"), deck=DECK)
    if board and grid is None:
        hint = "add grid: {columns: 10, rows: 10, cell: 42mm}"
        yield error("missing-key", f"the board {quoted(BOARD)} has no grid", hint, board.span, deck=BOARD)


def _no_breakthru(deck: Deck) -> Diagnostic:
    message = "the setup takes one Breakthru from each deck, but there is none"
    for card in deck.cards:
        if card.fields["move"].strip().casefold() == BREAKTHRU:
            hint = f"give {quoted(card.name)} a count of 1 or more"
            return error("no-breakthru", message, hint, card.at("count"), deck=DECK, card=card.id)
    return error("no-breakthru", message, "add a card whose move is breakthru", deck.table.span, deck=DECK)
