"""Reads the settings that all families have (`players`, `hand` and `connector`), and helps each to read its own."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from cardgen.connectors.tiles import TileSet
from cardgen.connectors.verdicts import CheckResult
from cardgen.diagnostics import Diagnostic, Fault, Span, counted, error, listed, quoted, suggest
from cardgen.model.game import Board, Connector, Game
from cardgen.model.node import Node
from cardgen.model.table import Card, column_key, parse_whole
from cardgen.rules.engine import LoadedRules
from cardgen.rules.read import collect_fault, known_entries, read_players
from cardgen.rules.simulator import Simulator

_Value = TypeVar("_Value")
_SHARED_KEYS = ("players", "hand", "connector")


class FamilySettings:
    """The `settings` of a game whose rules are a family's. A faulty one is added to `found`, and takes its default."""

    def __init__(self, game: Game, keys: tuple[str, ...], hand: int) -> None:
        self.game = game
        self.found: list[Diagnostic] = []
        self._defaults: dict[str, str] = {}
        self._entries = known_entries(game.settings, (*_SHARED_KEYS, *keys), self.found)
        self.players = read_players(self._entries.get("players"), self.found)
        self.hand = self.get("hand", lambda node: node.whole(1), hand)

    def loaded(self, simulator: Simulator[Any] | None) -> LoadedRules:
        """The rules, once the simulator has read its own settings."""
        return LoadedRules(CheckResult(tuple(self.found)), lambda: simulator, defaults=self._defaults)

    def at(self, *keys: str) -> Span:
        """Where the first of these settings that is given is written, or else `rules`."""
        given = [self._entries[key] for key in keys if key in self._entries]
        return (given[0] if given else self.game.rules or self.game).span

    def get(self, key: str, read: Callable[[Node], _Value], default: _Value) -> _Value:
        """A setting, through a function that may raise Fault."""
        if isinstance(default, int | str):
            self._defaults[key] = str(default)
        with collect_fault(self.found):
            if key in self._entries:
                return read(self._entries[key])
        return default

    def choice(self, key: str, choices: Sequence[str]) -> str:
        """A setting that is one of some words. The first is the default."""

        def read(node: Node) -> str:
            if (word := node.text().strip().lower()) not in choices:
                raise node.bad(f"cannot be {quoted(node.text())}", suggest(word, choices))
            return word

        return self.get(key, read, choices[0])

    def column(self, key: str, tiles: TileSet) -> str | None:
        """The key of the column that a setting names, if it names one."""
        known = tiles.deck.cards[0].fields

        def read(node: Node) -> str | None:
            if (column := column_key(node.text())) not in known:
                message = f"the deck {quoted(tiles.deck.name)} has no column {quoted(node.text())}"
                raise Fault(error("missing-column", message, suggest(column, known), node.span))
            return column

        return self.get(key, read, None)

    def board(self, tiles: TileSet, *, needed: bool = False) -> Board | None:
        """The board that `board` names, whose grid has cells of the tiles' shape."""

        def read(node: Node) -> Board | None:
            board, shape = self.game.board(name := node.text()), tiles.connector.tile
            if board is None and name not in self.game.damaged:
                known = [other.name for other in self.game.boards]
                hint = suggest(name, known) if known else "add it under `boards`, with a `grid`"
                raise node.bad(f"names {quoted(name)}, which is not among the boards", hint)
            if board and (board.grid is None or board.grid.shape != shape):
                raise node.bad(f"needs a grid of {shape} cells, like the tiles", f"give {quoted(name)} such a `grid`")
            return board

        if needed and "board" not in self._entries:
            hint = "add `board` under `settings`, with the name of a board that has a `grid`"
            self.found.append(error("missing-key", "these rules are played on a board", hint, self.at()))
        return self.get("board", read, None)

    def tiles(self, suits: Callable[[Connector], bool], needed: str) -> TileSet | None:
        """The cards to play with, or None after an error. `needed` says in words what `suits` asks of a connector."""
        game = self.game
        with collect_fault(self.found):
            connector = self._connector(needed)
            if connector is None or any(side.deck in game.damaged for side in connector.columns):
                return None
            if not (connector.has_tiles and suits(connector)):
                message = f"these rules cannot be played on the connector {quoted(connector.name)}"
                raise Fault(error("bad-value", message, f"they need {needed}, in one deck", connector.span))
            return TileSet(game, connector)
        return None

    def check_deal(self, tiles: TileSet, set_aside: int = 0) -> None:
        """Add an error unless there are cards for a full table's hands, and `set_aside` more."""
        seats, cards = self.players[-1], sum(tiles.copies.values())
        if cards < (needed := seats * self.hand + set_aside) and not self.found:
            message = (
                f"dealing {self.hand:,} each to {counted(seats, 'player')} takes {needed:,} cards, "
                f"but {quoted(tiles.deck.name)} has {cards:,}"
            )
            hint = "add cards, or lower `hand` or `players: {max: ...}` under `settings`"
            self.found.append(error("short-deck", message, hint, self.at("hand", "players"), deck=tiles.deck.name))

    def _connector(self, needed: str) -> Connector | None:
        """None if it is among those that could not be read, whose errors are reported."""
        connectors = {connector.name: connector for connector in self.game.connectors}
        unread = self.game.connectors_damaged
        if node := self._entries.get("connector"):
            if (name := node.text()) not in connectors and not unread:
                raise node.bad(f"names {quoted(name)}, which is not among the connectors", suggest(name, connectors))
            return connectors.get(name)
        if len(connectors) > 1:
            hint = f"add `connector` under `settings`: {listed(list(connectors), 'or')}"
            raise Fault(error("missing-key", "these rules play on one connector, of several", hint, self.at()))
        if not (connectors or unread):
            hint = f"add one under `connectors`, with {needed}"
            raise Fault(error("missing-key", "these rules play on a connector, and the game has none", hint, self.at()))
        return None if unread else self.game.connectors[0]


def read_points(row: Card, column: str, blank: int, deck: str | None = None) -> int:
    """What a card or a kind is worth. Raises Fault."""
    if (points := parse_whole(row.fields.get(column, "").strip() or str(blank))) is None:
        raise bad_cell(row, column, "write a whole number, 0 or more", deck)
    return points


def bad_cell(row: Card, column: str, hint: str, deck: str | None) -> Fault:
    message = f"{quoted(row.name)} cannot have {quoted(row.fields[column])} under {quoted(column)}"
    return Fault(error("bad-value", message, hint, row.at(column), deck=deck, card=deck and row.id))
