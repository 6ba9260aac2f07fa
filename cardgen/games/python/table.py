"""The table that rules in Python are given, and its cards and settings. docs/python-rules.md describes it."""

import copy
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import repeat
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from cardgen.connectors.placing import TilePlacer
from cardgen.connectors.tile_map import TileMap
from cardgen.connectors.tiles import TileSet
from cardgen.diagnostics import listed, quoted
from cardgen.games.families.settings import read_points
from cardgen.games.python.cards import CardCopy, RulesCard, State
from cardgen.games.python.map import MapCell, MapPiece, MapPlace, MapRegion, RulesMap, take_card
from cardgen.model.game import Board, Deck
from cardgen.model.node import Plain
from cardgen.model.table import are_flags, exact_number, parse_flag
from cardgen.rules.position import ShownCard
from cardgen.rules.zones import Zone

OWN_ATTRIBUTES = frozenset(("players", "seat", "settings", "random", "scores", "ending"))
_SHARED = frozenset(("_pieces", "_in_use", "_zones", "_layout", "_explained", "_said", "_copies", "random"))
"""What a copy of the table need not copy, or is given anew."""
_UNCHANGING = frozenset((int, bool, float, str, type(None), RulesCard, MapCell, MapPlace, MapPiece, MapRegion))
_SEEN = ("all", "none", "owner", "contents")
_WHOLE = re.compile(r"\s*([-+]?[0-9]{1,18})(\.0)?\s*")


class GamePieces(NamedTuple):
    """What every table of a game is set up from, by name."""

    decks: Mapping[str, Sequence[RulesCard]]
    tiles: Mapping[str, TileSet]
    boards: Mapping[str, Board]


class ZoneName(NamedTuple):
    """A Zone, without its cards."""

    name: str
    seat: int | None
    seen: str

    @property
    def is_pile(self) -> bool:
        """Whether nobody can see where its cards lie."""
        return self.seen in ("none", "contents")


class _Explained(NamedTuple):
    goal: str = ""
    score: str = ""
    counters: Sequence[str] | None = None
    prompt: "str | Callable[[RulesTable, int], str | None]" = ""


class RulesTable:
    """All that a game in progress is. The rules add zones and attributes of their own."""

    map: RulesMap
    """There once `add_map` has been called."""

    def __init__(self, pieces: GamePieces, deck: str, settings: Any, players: int, seed: int) -> None:
        self.players, self.seat, self.settings, self.random = players, 0, settings, Random(seed)
        self.scores = [0] * players
        self.ending = ""
        self._pieces, self._explained = pieces, _Explained()
        self._in_use: tuple[str, ...] = ()
        self._zones: dict[str, bool] = {}
        """By name, whether each seat has one. The cards are in the attribute of that name."""
        self._layout: tuple[ZoneName, ...] = ()
        """The stock, the hands, and then the other zones, as in `zone_lists`."""
        self._copies: dict[int, CardCopy] = {}
        """Those that hold state, by their serial numbers."""
        self._serial = 0
        self._said: list[tuple[str, int | None]] = []
        self.stock: list[RulesCard] = self.zone("stock", seen="none", deck=deck)
        self.hands = self.zones("hands", seen="owner")

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

        def __setattr__(self, name: str, value: Any) -> None: ...

    def zone(self, name: str, seen: str = "all", deck: str | None = None) -> list[RulesCard]:
        """Add a list of cards as the attribute `name`. With `deck`, it holds that deck, shuffled."""
        spare = [deck for deck in self._pieces.decks if deck not in self._in_use]
        if deck is not None and deck not in spare:
            raise ValueError(f"there is no deck {quoted(deck)} to add. Not yet in a zone: {listed(spare) or 'none'}")
        cards = list(self._pieces.decks[deck]) if deck else []
        self.random.shuffle(cards)
        self._in_use += (deck,) if deck else ()
        self._add(name, False, seen, cards)
        return cards

    def zones(self, name: str, seen: str = "all") -> list[list[RulesCard]]:
        """Add a list of cards for each seat, as the attribute `name`."""
        lists: list[list[RulesCard]] = [[] for _ in range(self.players)]
        self._add(name, True, seen, lists)
        return lists

    def add_map(self, connector: str | None = None, board: str | None = None) -> RulesMap:
        """Add the zone `map`, for the tiles of a connector. The grid of a `board` bounds it."""
        sets, boards = self._pieces.tiles, self._pieces.boards
        tiles = sets.get(connector or (next(iter(sets)) if len(sets) == 1 else ""))
        if tiles is None:
            hint = f"name {listed([*sets], 'or')}" if sets else "add one to game.yaml"
            raise ValueError(f"a map needs one connector that has a `tile`: {hint}")
        if card := tiles.card_with_several_kinds():
            raise ValueError(f"a map needs one kind on a side, and {quoted(tiles.cards[card].name)} has more")
        mat = boards.get(board or "")
        if board and not (mat and mat.grid and mat.grid.shape == tiles.connector.tile):
            raise ValueError(f"the game has no board {quoted(board)} with a grid of {tiles.connector.tile} cells")
        points = {kind.name: read_points(kind, "points", 1) for kind in tiles.connector.kinds}
        layout = TileMap(tiles, mat.grid if mat else None)
        self._add("map", False, "all", RulesMap(layout, TilePlacer(tiles, mat), points, self.players))
        return self.map

    def draw(self, to: list[RulesCard], count: int = 1, source: list[RulesCard] | None = None) -> None:
        """Move cards from the top of the stock or of `source`, for as long as it has any. The top is the last."""
        source = self.stock if source is None else source
        for _ in range(min(count, len(source))):
            to.append(source.pop())

    def put(self, card: RulesCard, source: list[RulesCard], to: list[RulesCard], /, **state: State) -> RulesCard:
        """Move a card to the top of another zone, where it holds just this state. Returns it as it is there."""
        if type(to) is not list or (to and isinstance(to[0], list)):
            raise TypeError("a card goes to one zone, such as table.hands[seat]. For the map, use table.map.lay")
        take_card(card, source)
        if type(card) is CardCopy:
            self._copies.pop(card._serial, None)
        card = card._card
        if state:
            self._serial += 1
            card = self._copies[self._serial] = CardCopy(card, state, self._serial)
        to.append(card)
        return card

    def say(self, line: str, to: int | None = None) -> None:
        """Tell the players what has happened, or with `to` that seat alone."""
        if not isinstance(line, str) or not (to is None or to in range(self.players)):
            raise TypeError("table.say takes one string, and perhaps a seat as `to`")
        self._said.append((line, to))

    def explain(
        self,
        *,
        goal: str = "",
        score: str = "",
        counters: Sequence[str] | None = None,
        prompt: "str | Callable[[RulesTable, int], str | None]" = "",
    ) -> None:
        """Say how to win, what the scores count, which attributes to show, and what to ask the seat that is to move."""
        if not (isinstance(goal, str) and isinstance(score, str) and (isinstance(prompt, str) or callable(prompt))):
            raise TypeError("goal and score must be strings, and prompt a string or a function of (table, seat)")
        if not (counters is None or (isinstance(counters, list | tuple) and {*map(type, counters)} <= {str})):
            raise TypeError('counters must be a list of the names of attributes, like ["mana"]')
        self._explained = _Explained(goal, score, counters, prompt)

    def _add(self, name: str, for_each_seat: bool, seen: str, cards: object) -> None:
        allowed = _SEEN if for_each_seat else _SEEN[:2]
        if seen not in allowed:
            choices = listed([repr(choice) for choice in allowed], "or")
            raise ValueError(f"seen cannot be {seen!r} here: write {choices}")
        if name in vars(self) or name in ("zone", "zones", "draw"):
            raise ValueError(f"the table already has {quoted(name)}: choose another name")
        self._zones = {**self._zones, name: for_each_seat}
        self._layout += tuple(ZoneName(name, seat, seen) for seat in (range(self.players) if for_each_seat else [None]))
        setattr(self, name, cards)


def zone_lists(table: RulesTable) -> list[list[RulesCard]]:
    """The cards of each zone as they are now, since the rules may put another list in its attribute."""
    lists, held = [], vars(table)
    for name, for_each_seat in table._zones.items():
        if for_each_seat:
            lists += held[name]
        else:
            lists.append(held[name])
    return lists


def zones_of(table: RulesTable) -> list[Zone]:
    return [tuple.__new__(Zone, (*name, cards)) for name, cards in zip(table._layout, zone_lists(table), strict=True)]


def copy_table(table: RulesTable, rng: Random) -> RulesTable:
    """A table to play ahead on, with `rng` as its `random`. An attribute that is a second name for a zone stays one."""
    other, held = object.__new__(RulesTable), vars(table)
    state = other.__dict__ = held.copy()
    state["random"], state["_said"], state["_copies"] = rng, [], {}
    memo: dict[int, Any] = {id(table): other, id(table.random): rng}
    for serial, card in table._copies.items():
        other._copies[serial] = memo[id(card)] = card.__deepcopy__(memo)
    for name, for_each_seat in table._zones.items():
        new = state[name] = memo[id(held[name])] = [*held[name]] if for_each_seat else held[name].copy()
        if for_each_seat:
            for seat, cards in enumerate(new):
                new[seat] = memo[id(cards)] = cards.copy()
    for cards in zone_lists(other) if table._copies else ():
        if CardCopy in map(type, cards):
            cards[:] = map(memo.get, map(id, cards), cards)
    for name, value in held.items():
        if state[name] is value and name not in _SHARED and type(value) not in _UNCHANGING:
            state[name] = _copied(value, memo)
    return other


def _copied(value: Any, memo: dict[int, Any]) -> Any:
    """As `deepcopy` does, but many times as fast for lists and dicts."""
    kind = type(value)
    if kind in _UNCHANGING or id(value) in memo:
        return memo.get(id(value), value)
    if kind is list:
        new = memo[id(value)] = value.copy()
        if not _UNCHANGING.issuperset(map(type, value)):
            new[:] = map(_copied, value, repeat(memo))
    elif kind is dict and _UNCHANGING.issuperset(map(type, value)):
        new = memo[id(value)] = value.copy()
        if not _UNCHANGING.issuperset(map(type, value.values())):
            new.update({key: _copied(item, memo) for key, item in value.items()})
    else:
        new = value if kind is tuple and _UNCHANGING.issuperset(map(type, value)) else copy.deepcopy(value, memo)
    return new


def deck_cards(deck: Deck) -> list[RulesCard]:
    """Every copy in every variant."""
    rows = deck.in_play
    columns = {
        key: _read_column([card.fields[key].strip() for card in rows]) for key in (rows[0].fields if rows else ())
    }
    cards = []
    for index, card in enumerate(rows):
        cells = {key: column[index] for key, column in columns.items()}
        for variant in deck.variants or (None,):
            shown = ShownCard(deck.name, card.id, variant.id if variant else None)
            cards += [RulesCard(shown, card.name, cells)] * card.count
    return cards


class _No(str):
    """A flag that says no. It is still its text, and equal to it, but false to `if`."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return False


class _Blank(str):
    """A cell of a column that is all blank, and so may be one of numbers or of text. It is 0 beside a number.

    Otherwise rules that add up a column would break when the last card that uses it is changed.
    """

    __slots__ = ()
    __hash__ = str.__hash__  # That of "" is that of 0.

    def __index__(self) -> int:
        return 0

    __neg__ = __abs__ = __index__


def _blank_method(operation: Callable[[Any, Any], object]) -> Callable[[_Blank, object], object]:
    def method(blank: _Blank, other: object) -> object:
        if type(other) is not _Blank:
            return operation("" if isinstance(other, str) else 0, other)
        return blank if type(result := operation(0, 0)) is int else result

    return method


def _swapped(operation: Callable[[Any, Any], object]) -> Callable[[Any, Any], object]:
    return lambda first, second: operation(second, first)


for _name in ("add", "sub", "mul", "truediv", "floordiv", "eq", "ne", "lt", "le", "gt", "ge"):
    setattr(_Blank, f"__{_name}__", _blank_method(getattr(operator, _name)))
    if hasattr(int, f"__r{_name}__"):
        setattr(_Blank, f"__r{_name}__", _blank_method(_swapped(getattr(operator, _name))))


def _read_column(cells: list[str]) -> Sequence[object]:
    """A column of numbers as numbers, with 0 for a blank, and any other as text."""
    if not any(cells):
        return [_Blank()] * len(cells)
    numbers = [exact_number(cell or "0") for cell in cells]
    if None not in numbers:
        return numbers
    return [cell if parse_flag(cell) else _No(cell) for cell in cells] if are_flags(cells) else cells


def with_numbers(value: Plain) -> object:
    """A value from game.yaml, with its whole numbers as numbers, and `true` and `false` as such."""
    if isinstance(value, str):
        return int(match[1]) if (match := _WHOLE.fullmatch(value)) else {"true": True, "false": False}.get(value, value)
    if isinstance(value, list):
        return [with_numbers(item) for item in value]
    return {key: with_numbers(item) for key, item in value.items()}
