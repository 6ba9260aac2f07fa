"""A table and a move of rules in Python as named numbers, for `smart` to learn from. The rules need say nothing."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, islice
from math import fsum
from operator import attrgetter
from typing import Any

from cardgen.games.python.cards import CardCopy, RulesCard, state_of
from cardgen.games.python.map import MapCell, MapPiece, MapPlace, MapRegion, RulesMap
from cardgen.games.python.table import OWN_ATTRIBUTES, RulesTable

_MOST_CARDS = 16
"""Of a shared pile, only the top counts."""
_MOST_ITEMS = 100
_DEEPEST = 3
_plain_card = attrgetter("_card")

Numbers = dict[Hashable, float]


class FeatureReader:
    """Reads the tables of one game, which has these cards."""

    def __init__(self, cards: Iterable[RulesCard]) -> None:
        cells = {card: _cells(card) for card in dict.fromkeys(cards)}
        values = {
            name: [found.get(name, 0) for found in cells.values()] for name in dict.fromkeys(chain(*cells.values()))
        }
        # A word that few cards have, such as a name or a line of text, says nothing about the others.
        shared = {name: column for name, column in values.items() if "=" not in name or 2 < sum(column) < len(column)}
        self._columns = sorted(shared, key=lambda name: ("=" in name, -sum(map(bool, shared[name]))))[:16]
        self._largest = [max(map(abs, shared[name])) or 1 for name in self._columns]
        self._numbers = {card: (1, *(found.get(name, 0) for name in self._columns)) for card, found in cells.items()}
        self._names: dict[str, list[str]] = {}

    def of_table(self, table: RulesTable, seat: int) -> Numbers:
        """What the seat can see of itself, of the rival with the most points, and of what they share."""
        scores, players, state = table.scores, table.players, vars(table)
        rival = max([*range(seat + 1, players), *range(seat)] or [seat], key=scores.__getitem__)
        found: Numbers = {"to move": table.seat == seat, "own score": scores[seat], "rival score": scores[rival]}
        found["highest score"] = max(scores)
        sides = {seat: "own ", rival: "rival "}
        # In a deck-builder it is what a seat has that counts, and not where it lies just now.
        builds = any(zone.seen == "contents" for zone in table._layout)
        owned: dict[int, list[RulesCard]] = {seat: [], rival: []}
        for name, owner, seen in table._layout:
            if owner is None:
                if seen == "all":
                    self._add_cards(found, name, state[name][-_MOST_CARDS:])
                found[name] = len(state[name])
            elif owner in sides:
                name, cards = sides[owner] + name, state[name][owner]
                found[name] = len(cards)
                if (seen == "owner" and owner == seat) or (seen == "all" and (not builds or table._copies)):
                    self._add_cards(found, name, cards)
                if builds:
                    owned[owner] += cards
        for owner, cards in owned.items():
            self._add_cards(found, sides[owner] + "cards", cards, with_state=False)
        if isinstance(tiles := state.get("map"), RulesMap):
            _add_pieces(found, tiles, sides)
        for name, value in state.items():
            if name not in table._zones and name not in OWN_ATTRIBUTES and name[0] != "_":
                if type(value) in (list, tuple) and len(value) == players:
                    for owner, side in sides.items():
                        _add_value(found, side + name, value[owner])
                else:
                    _add_value(found, name, value)
        return found

    def _add_cards(self, found: Numbers, zone: str, cards: Sequence[RulesCard], with_state: bool = True) -> None:
        """Their count, and the sum of each column and of each number that they hold."""
        if not cards:
            return
        if zone not in self._names:
            self._names[zone] = [zone, *(f"{zone}: {column}" for column in self._columns)]
        rows = map(self._numbers.__getitem__, map(_plain_card, cards))
        found.update(zip(self._names[zone], map(fsum, zip(*rows, strict=True)), strict=True))
        for card in cards if with_state and CardCopy in map(type, cards) else ():
            for name, value in state_of(card).items():
                key, amount = ((zone, name), value) if isinstance(value, int | float) else ((zone, name, value), 1)
                found[key] = found.get(key, 0) + amount

    def of_move(self, kind: object, times: int) -> Numbers:
        """The move itself, how many `times` the seat has made it, its shape, its parts, and its cards' columns."""
        parts = kind if type(kind) is tuple else (kind,)
        names = [_name(part) for part in parts]
        shape = tuple(part if isinstance(part, str) else type(part).__name__ for part in parts)
        found: Numbers = {("move", *names): 1, ("shape", *shape): 1}
        if times:
            # A second copy of a card is seldom worth what the first is.
            found[("again", *names)] = times
        for place, part in enumerate(parts):
            if len(parts) > 2:
                found[shape[0], place, names[place]] = 1
            if isinstance(part, RulesCard):
                for column, amount, largest in zip(self._columns, self._numbers[part][1:], self._largest, strict=True):
                    if amount:
                        found[shape[0], place, "column", column] = (0.4 if "=" in column else 0.7) * amount / largest
        return found


def kind_of(move: Any, table: RulesTable) -> Hashable:
    """A move without what belongs to one game alone: which copy of a card it names, and where on the map."""
    kind = type(move)
    if kind is tuple:
        return tuple([kind_of(part, table) for part in move])
    if kind is MapPlace or kind is MapCell:
        around = table.map._layout.tiles.neighbors(move if kind is MapCell else move.cell)
        return f"beside {sum(map(table.map._index.__contains__, around))}"
    if kind is MapRegion:
        return f"{'closed' if move.closed else 'open'} {move.kind} of {min(len(move.cells), 4)}"
    return move._card if kind is CardCopy else move.name if kind is MapPiece else move  # type: ignore[no-any-return]


def _cells(card: RulesCard) -> dict[str, float]:
    """Its numbers, and a 1 for `column=word`."""
    cells = {
        name: value for name, value in vars(card).items() if name[0] != "_" and name not in ("count", "id", "name")
    }
    numbers: dict[str, float] = {name: value for name, value in cells.items() if type(value) in (int, float)}
    return numbers | {f"{name}={value}": 1 for name, value in cells.items() if value and type(value) is str}


def _name(value: object) -> str:
    """The same in every process and version. An object of the rules' own may print its address."""
    if isinstance(value, RulesCard):
        return str(value._order)
    return type(value).__name__ if " at 0x" in (name := str(value)) else name


def _add_pieces(found: Numbers, tiles: RulesMap, sides: dict[int, str]) -> None:
    """How many pieces each side has in regions of each kind, and how large those are."""
    for piece in tiles._pieces:
        if piece.seat in sides:
            kinds = () if piece.side is None else tiles._layout.filled[piece.cell].sides[piece.side]
            region = tiles._layout.region(piece.cell, piece.side or 0) if kinds else None
            name = sides[piece.seat], kinds
            found[name] = found.get(name, 0) + 1
            found[name, "tiles"] = found.get((name, "tiles"), 0) + (len(region.cells) if region else 0)


def _add_value(found: Numbers, name: Hashable, value: object, depth: int = 0) -> None:
    if isinstance(value, int | float):
        # No weight could make up for infinity.
        found[name] = value if -1e9 < value < 1e9 else 0
    elif value is None or isinstance(value, str | RulesCard):
        found[name, str(value)] = 1
    elif depth < _DEEPEST:
        items = value if isinstance(value, list | tuple | dict | set | frozenset) else getattr(value, "__dict__", ())
        found[name] = len(items)
        pairs = items.items() if isinstance(items, dict) else enumerate(items)
        for key, item in islice(
            ((member, True) for member in items) if isinstance(items, set | frozenset) else pairs, _MOST_ITEMS
        ):
            key = key if type(key) in (int, str) else _name(key)
            if type(item) is int and -1 <= item <= 2 and type(items) is list:
                # A small number in a list may well say whose a cell is.
                found[name, key, item] = 1
            elif not isinstance(item, RulesCard):
                # A list of cards may be a second name for a hidden zone.
                _add_value(found, (name, key), item, depth + 1)
