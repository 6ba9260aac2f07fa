"""Finds the cells and settings that `--set` and `--vary` name, and changes them while a game is read.

A change goes in before a row becomes a card, so all that follows from it is as if it were typed in the file.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, listed, quoted, suggest
from cardgen.model.game import Deck, Game
from cardgen.model.node import Node
from cardgen.model.table import Card, column_key
from cardgen.spec.tables.row_types import Records

_FORMS = "write it like cards/ash-drake.cost=4 or settings.hand=5"


@dataclass(frozen=True, slots=True)
class Target:
    """A cell, or with no `card` a setting. `key` is its column, or its keys under `settings` with dots between."""

    name: str
    key: str
    saved: str
    deck: str = ""
    card: Card | None = field(default=None, compare=False)
    sheet: str | None = None

    @property
    def label(self) -> str:
        return f"{self.card.name if self.card else 'Settings'}: {self.key}"


class Override(NamedTuple):
    """Other text for a target."""

    target: Target
    text: str

    def __str__(self) -> str:
        return f"{self.target.label} {self.target.saved or 'blank'} to {self.text or 'blank'}"


def read_assignment(typed: str, game: Game) -> tuple[list[Target], str]:
    """The targets and the value of `TARGET=VALUE`. Raises CardgenError."""
    name, equals, value = (part.strip() for part in typed.partition("="))
    if equals and name.startswith("settings."):
        return [_find_setting(name.removeprefix("settings."), game)], value
    deck_name, _, cell = name.partition("/")
    card_name, _, column = cell.rpartition(".")
    if not (equals and card_name and column):
        raise CardgenError(f"{quoted(typed)} is not DECK/CARD.COLUMN=VALUE or settings.KEY=VALUE", _FORMS)
    if (deck := game.deck(deck_name)) is None:
        raise CardgenError(f"there is no deck {quoted(deck_name)}", suggest(deck_name, (d.name for d in game.decks)))
    cards = deck.in_play if card_name == "*" else [card for _, card in find_cards(card_name, [deck])]
    if card_name != "*" and len(cards) > 1:
        hint = f"use the id {listed([card.id for card in cards], 'or')}"
        raise CardgenError(f"{len(cards)} cards are named {quoted(card_name)}", hint)
    if (key := column_key(column)) not in (columns := {**deck.cards[0].fields, "count": ""}):
        raise CardgenError(f"the deck {quoted(deck.name)} has no column {quoted(column)}", suggest(key, columns))
    return [cell_target(deck, card, key) for card in cards], value


def cell_target(deck: Deck, card: Card, key: str) -> Target:
    key = "count" if "count" in _keys_of(card.cells, key) else key
    saved = str(card.count) if key == "count" else card.fields[key]
    return Target(f"{deck.name}/{card.id}.{key}", key, saved, deck.name, card, deck.table.sheet)


def find_cards(name: str, decks: Sequence[Deck]) -> list[tuple[str, Card]]:
    """The cards with that id, `DECK/ID` or else name, each with its deck's name. Raises CardgenError for none."""
    cards, folded = [(deck.name, card) for deck in decks for card in deck.cards], name.casefold()
    by_id = [(deck, card) for deck, card in cards if folded in (card.id.casefold(), f"{deck}/{card.id}".casefold())]
    if found := by_id or [(deck, card) for deck, card in cards if card.name.casefold() == folded]:
        return found
    raise CardgenError(f"there is no card {quoted(name)}", suggest(name, (card.id for _, card in cards)))


def override_cells(records: Records, sheet: str | None, overrides: Sequence[Override]) -> Records:
    """A table's records, with those of the overrides that are in it."""
    headers, rows = dict(records.headers), list(records.rows)
    for target, text in overrides:
        for place, row in enumerate(records.rows) if (card := target.card) and target.sheet == sheet else ():
            # Rows of JSON can share a line.
            if card and row.span == card.span and (sheet or row.fields.get("name") == card.fields.get("name")):
                if target.key not in rows[place].fields:
                    headers[target.key] = target.key
                    rows = [each._replace(fields=each.fields | {target.key: ""}) for each in rows]
                changed = dict.fromkeys(_keys_of(row.cells, target.key), text)
                rows[place] = row._replace(fields=rows[place].fields | changed)
    return Records(headers, rows, records.span)


def override_settings(top: Node, overrides: Sequence[Override]) -> Node:
    """All of game.yaml, with those of the overrides that are settings."""
    for target, text in overrides:
        if target.card is None:
            top = _with_value(top, ["settings", *target.key.split(".")], text)
    return top


def _with_value(node: Node, keys: Sequence[str], text: str) -> Node:
    if not keys:
        return node._replace(value=text)
    inner = node.entries().get(keys[0], Node("", node.span, keys[0]))
    return node._replace(value={**node.entries(), keys[0]: _with_value(inner, keys[1:], text)})


def _keys_of(cells: Mapping[str, tuple[int, int]], key: str) -> list[str]:
    """A column can go by two keys, as `qty` is `count` too."""
    return [key, *(other for other, place in cells.items() if place == cells.get(key))]


def _find_setting(path: str, game: Game) -> Target:
    """Rules of ours have defaults, and refuse a key that they do not know. Rules in Python would just ignore it."""
    if path.partition(".")[0] == "players":
        raise CardgenError("the setting players only says how many may play", "choose how many with --players")
    node, in_python = game.settings, game.rules is not None and game.rules.text().lower().endswith(".py")
    for key in path.split("."):
        entries = node.value if isinstance(node.value, dict) else {}
        if key not in entries and (in_python or not key or (node.value and not entries)):
            hint = suggest(key, entries) if entries else "add it under `settings` in game.yaml"
            raise CardgenError(f"there is no setting {quoted(path)}", hint)
        node = entries.get(key, Node("", node.span))
    if not isinstance(node.value, str):
        hint = f"name one, like settings.{path}.{next(iter(node.value), 'KEY')}" if isinstance(node.value, dict) else ""
        raise CardgenError(f"the setting {quoted(path)} holds several values", hint or "edit the list in game.yaml")
    return Target(f"settings.{path}", path, node.value)
