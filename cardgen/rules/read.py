"""Reads what many rules have: players, colors, and the decks and columns that they need.

Problems are added to a list, `found`, and reading goes on, so that one run reports every problem, and each only once.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from cardgen.diagnostics import Diagnostic, Fault, error, listed, nearest, quoted
from cardgen.model.game import Deck, Game
from cardgen.model.node import Node
from cardgen.model.table import Card

FEWEST_PLAYERS = 2
PLAYER_KEYS = ("min", "max")
_USUAL_MOST_PLAYERS = 4
_MOST_PLAYERS = 20
_HEX = re.compile(r"#(?:[0-9a-f]{3}){1,2}")


@contextmanager
def collect_fault(found: list[Diagnostic]) -> Iterator[None]:
    """Catch a Fault, which ends the block, and add its diagnostic to `found`."""
    try:
        yield
    except Fault as fault:
        found.append(fault.diagnostic)


def known_entries(node: Node | None, keys: tuple[str, ...], found: list[Diagnostic]) -> Mapping[str, Node]:
    """A mapping's entries, with an error in `found` for each one that is not among `keys`.

    A mistyped key is then read as the one that was meant, so that it causes no further errors.
    """
    if node is None:
        return {}
    with collect_fault(found):
        found += node.unknown_keys(keys)
        return {nearest(key, keys) or key: value for key, value in node.entries().items()} | dict(node.entries())
    return {}


def player_range(entries: Mapping[str, Node], usual_most: int, least: int = FEWEST_PLAYERS) -> range:
    """The player counts that the entries of `players` allow, with `usual_most` for a missing `max`. Raises Fault."""
    fewest = entries["min"].whole(least) if "min" in entries else least
    most = entries["max"].whole(fewest) if "max" in entries else max(fewest, usual_most)
    return range(fewest if "min" in entries else min(FEWEST_PLAYERS, most), most + 1)


def read_players(node: Node | None, found: list[Diagnostic]) -> range:
    """`players` for rules that allow any table, solo too: one number, or a `min` and a `max`. 2 to 4 without it."""
    with collect_fault(found):
        if node and node.value and isinstance(node.value, str):
            players = range(node.whole(1), node.whole(1) + 1)
        else:
            players = player_range(known_entries(node, PLAYER_KEYS, found), _USUAL_MOST_PLAYERS, least=1)
        if node and players[-1] > _MOST_PLAYERS:
            message = f"the game is for more players than the limit of {_MOST_PLAYERS}"
            raise Fault(error("over-limit", message, "lower `players`", node.span))
        return players
    return range(FEWEST_PLAYERS, FEWEST_PLAYERS + 1)


def hex_color(text: str, named: Mapping[str, str]) -> str | None:
    """A color as `#rrggbb`, from that, from `#rgb` or from one of the `named`, in any case. Else None."""
    color = named.get(text.lower(), text.lower())
    if not _HEX.fullmatch(color):
        return None
    return color if len(color) == len("#rrggbb") else "#" + "".join(digit * 2 for digit in color[1:])


def color_hint(example: str, named: Mapping[str, str]) -> str:
    """How to write a color that `hex_color` accepts."""
    return f'write it in quotes, like "{named[example]}", or use {listed(list(named), "or")}'


def fill_blanks(given: Sequence[str | None], choices: Sequence[str]) -> list[str]:
    """The values, with each blank one taken from the choices that no other has. When those run out, choices repeat."""
    spare = [choice for choice in reversed(choices) if choice not in given]
    return [value or (spare.pop() if spare else choices[place % len(choices)]) for place, value in enumerate(given)]


def repeats(values: Sequence[str | None]) -> Iterator[tuple[int, int]]:
    """The index of each value that an earlier one has too, with that one's index. Blanks are left out."""
    firsts: dict[str, int] = {}
    for index, value in enumerate(values):
        if value and firsts.setdefault(value, index) != index:
            yield index, firsts[value]


def cell_error(code: str, message: str, hint: str, deck: str, card: Card, column: str) -> Diagnostic:
    """An error at one of a card's cells."""
    return error(code, message, hint, card.at(column), deck=deck, card=card.id)


def missing_deck_or_board(game: Game, rules: str, noun: str, name: str, misnamed: str | None) -> Diagnostic:
    """The error for a deck or board that the `rules` need. `misnamed` is the one that was probably meant."""
    hint = f"rename the {noun} {quoted(misnamed)} to {name}" if misnamed else f"add {name} under {noun}s"
    at = game.rules.span if game.rules else game.span
    return error("missing-key", f"{rules} needs a {noun} named {quoted(name)}", hint, at)


def missing_column(deck: Deck, cards: str, column: str, misnamed: str | None) -> Diagnostic:
    """The error for a column that the rules need. `cards` is what the message calls the deck's cards."""
    hint = f"rename the column {quoted(misnamed)} to {column}" if misnamed else f"add a column headed {column}"
    return error(
        "missing-column", f"the {cards} have no column {quoted(column)}", hint, deck.table.span, deck=deck.name
    )
