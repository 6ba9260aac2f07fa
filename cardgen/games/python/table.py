"""The table and the cards that rules in Python are given. Both are public: docs/python-rules.md describes them."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from cardgen.diagnostics import listed, quoted, suggest
from cardgen.model.game import Deck
from cardgen.model.node import Plain
from cardgen.rules.position import ShownCard

_SEEN = ("all", "none", "owner", "contents")
_WHOLE = re.compile(r"\s*([-+]?[0-9]{1,18})(\.0)?\s*")


class RulesCard:
    """A card, with an attribute for each column. All copies of it are one object, which cannot be changed."""

    name: str
    __iter__ = None

    def __init__(self, shown: ShownCard, name: str, cells: Mapping[str, object]) -> None:
        vars(self).update({"variant": shown.variant, **cells, "id": shown.card, "name": name, "_shown": shown})

    def __getitem__(self, column: str) -> object:
        return getattr(self, column)

    def __getattr__(self, column: str) -> Any:
        known = [key for key in vars(self) if not key.startswith("_")]
        raise AttributeError(f"a card has no column {quoted(column)} ({suggest(column, known)})")

    def __setattr__(self, column: str, value: object) -> None:
        raise AttributeError("a card cannot be changed: keep what changes on the table, or move the card to a zone")

    def __deepcopy__(self, memo: object) -> "RulesCard":
        return self

    def __repr__(self) -> str:
        return self.name


class Zone(NamedTuple):
    """One list of cards on the table. `seat` is whose it is, and `seen` is who sees its cards."""

    name: str
    seat: int | None
    seen: str
    cards: list[RulesCard]

    def is_seen_by(self, seat: int | None) -> bool:
        return self.seen == "all" or (self.seen == "owner" and seat == self.seat)


class RulesTable:
    """All that a game in progress is. The rules add zones and attributes of their own."""

    def __init__(
        self, decks: Mapping[str, Sequence[RulesCard]], deck: str, settings: object, players: int, seed: int
    ) -> None:
        self.players, self.seat, self.settings, self.random = players, 0, settings, Random(seed)
        self.scores = [0] * players
        self.ending = ""
        self._decks = decks
        self._in_use: tuple[str, ...] = ()
        self._zones: dict[str, tuple[bool, str]] = {}
        """By name, whether each seat has one, and who sees it. The cards are in the attribute of that name."""
        self.stock: list[RulesCard] = self.zone("stock", seen="none", deck=deck)
        self.hands = self.zones("hands", seen="owner")

    def zone(self, name: str, seen: str = "all", deck: str | None = None) -> list[RulesCard]:
        """Add a list of cards as the attribute `name`. With `deck`, it holds that deck, shuffled."""
        spare = [deck for deck in self._decks if deck not in self._in_use]
        if deck is not None and deck not in spare:
            raise ValueError(f"there is no deck {quoted(deck)} to add. Not yet in a zone: {listed(spare) or 'none'}")
        cards = list(self._decks[deck]) if deck else []
        self.random.shuffle(cards)
        self._in_use += (deck,) if deck else ()
        self._add(name, False, seen, cards)
        return cards

    def zones(self, name: str, seen: str = "all") -> list[list[RulesCard]]:
        """Add a list of cards for each seat, as the attribute `name`."""
        lists: list[list[RulesCard]] = [[] for _ in range(self.players)]
        self._add(name, True, seen, lists)
        return lists

    def draw(self, to: list[RulesCard], count: int = 1, source: list[RulesCard] | None = None) -> None:
        """Move cards from the top of the stock or of `source`, for as long as it has any. The top is the last."""
        source = self.stock if source is None else source
        for _ in range(min(count, len(source))):
            to.append(source.pop())

    def _add(self, name: str, for_each_seat: bool, seen: str, cards: object) -> None:
        allowed = _SEEN if for_each_seat else _SEEN[:2]
        if seen not in allowed:
            raise ValueError(
                f"seen cannot be {seen!r} here: write {listed([repr(choice) for choice in allowed], 'or')}"
            )
        if hasattr(self, name):
            raise ValueError(f"the table already has {quoted(name)}: choose another name")
        self._zones = {**self._zones, name: (for_each_seat, seen)}
        setattr(self, name, cards)


def shown_card(card: RulesCard) -> ShownCard:
    shown: ShownCard = card._shown
    return shown


def zones_of(table: RulesTable) -> Iterator[Zone]:
    """Each zone as it is now, since the rules may put another list in its attribute."""
    for name, (for_each_seat, seen) in table._zones.items():
        held = getattr(table, name)
        for seat, cards in enumerate(held) if for_each_seat else [(None, held)]:
            yield Zone(name, seat, seen, cards)


def cards_in_use(table: RulesTable) -> Iterator[RulesCard]:
    """Every copy that should be in some zone."""
    return (card for deck in table._in_use for card in table._decks[deck])


def copy_table(table: RulesTable) -> RulesTable:
    """A table to play ahead on. It shares the first one's `random`."""
    other, memo = object.__new__(RulesTable), dict[int, object]()
    state = vars(other)
    state.update(vars(table))
    for name, (for_each_seat, _) in table._zones.items():
        held = state[name]
        state[name] = [cards.copy() for cards in held] if for_each_seat else held.copy()
        # An attribute of the rules' own may be a second name for a zone.
        memo[id(held)] = state[name]
        memo.update(zip(map(id, held), state[name], strict=True) if for_each_seat else ())
    for name, value in vars(table).items():
        shared = name in table._zones or name in ("settings", "random", "_decks", "_zones", "_in_use")
        if not (shared or value is None or isinstance(value, int | str)):
            state[name] = copy.deepcopy(value, memo)
    return other


def deck_cards(deck: Deck) -> list[RulesCard]:
    """Every copy in every variant. A column of whole numbers is read as numbers, with 0 for a blank."""
    rows = deck.in_play
    columns = {key: [card.fields[key].strip() for card in rows] for key in (rows[0].fields if rows else ())}
    numbers = {key for key, cells in columns.items() if any(cells) and all(map(_WHOLE.fullmatch, filter(None, cells)))}
    cards = []
    for index, card in enumerate(rows):
        cells = {
            key: with_numbers(column[index] or "0") if key in numbers else column[index]
            for key, column in columns.items()
        }
        for variant in deck.variants or (None,):
            shown = ShownCard(deck.name, card.id, variant.id if variant else None)
            cards += [RulesCard(shown, card.name, cells)] * card.count
    return cards


def with_numbers(value: Plain) -> object:
    """A value from game.yaml, with its whole numbers as numbers, and `true` and `false` as such."""
    if isinstance(value, str):
        return int(match[1]) if (match := _WHOLE.fullmatch(value)) else {"true": True, "false": False}.get(value, value)
    if isinstance(value, list):
        return [with_numbers(item) for item in value]
    return {key: with_numbers(item) for key, item in value.items()}
