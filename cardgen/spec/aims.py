"""Reads aims, from game.yaml or from `--aim`. What only the rules can tell is checked in playtest/aims.py."""

import re
from collections.abc import Sequence
from math import inf

from cardgen.diagnostics import CardgenError, Fault, Span, error, nearest, quoted, suggest
from cardgen.model.game import Aim, Deck
from cardgen.model.node import Node
from cardgen.model.table import parse_list, parse_number
from cardgen.spec.overrides import find_cards

_EXCEPT = re.compile(r"cards\s+except\s+(.+)")
_FORMS = "write seats, cards, cards except ID, or a range like length.mean=20..30"
_PATHS = (
    "length.mean",
    "forced_turns.share",
    "seats.{}.win_share",
    "seats.{}.score",
    "endings.{}.share",
    "rates.{}.share",
    *(f"cards.{{}}.{figure}" for figure in ("win_effect", "per_game", "taken", "loss_if_forced")),
    *(f"cards.{{}}.shares.{event}" for event in ("picked", "played", "face_down", "discarded", "stuck")),
)


def read_aims(node: Node, decks: Sequence[Deck]) -> tuple[Aim, ...]:
    """Raises Fault."""
    items: list[tuple[str, Span]] = []
    for item in node.items():
        text = item.text().strip()
        # In a list in brackets, the commas of `cards except a, b` end the item.
        if items and _EXCEPT.fullmatch(items[-1][0]) and text != "seats" and "=" not in text:
            items[-1] = f"{items[-1][0]}, {text}", items[-1][1]
        else:
            items.append((text, item.span))
    aims = []
    for text, span in items:
        try:
            aims.append(parse_aim(text, decks)._replace(span=span))
        except CardgenError as problem:
            raise Fault(error("bad-value", f"in `aims`, {problem.message}", problem.hint, span)) from None
    return tuple(aims)


def parse_aim(text: str, decks: Sequence[Deck]) -> Aim:
    """Raises CardgenError."""
    if (text := text.strip()) in ("seats", "cards"):
        return Aim(text, text)
    if match := _EXCEPT.fullmatch(text):
        spared = (found for name in parse_list(match[1]) for found in find_cards(name, decks))
        return Aim(text, "cards", cards=frozenset((deck, card.id) for deck, card in spared))
    path, equals, ends = (part.strip() for part in text.partition("="))
    if not equals:
        hint = suggest(text, ("seats", "cards")) if nearest(text, ("seats", "cards")) else _FORMS
        raise CardgenError(f"there is no aim {quoted(text)}", hint)
    topic, _, rest = (path := path.removesuffix(".value")).partition(".")
    key = rest.rpartition(".shares." if ".shares." in rest else ".")[0]
    if path not in (paths := [form.format(key or "KEY") for form in _PATHS]):
        raise CardgenError(f"there is no estimate {quoted(path)}", suggest(path, paths))
    low, high = _parse_range(ends)
    if not path.endswith(("mean", "score", "per_game")) and any(1 < abs(end) < inf for end in (low, high)):
        raise CardgenError(f"{path} is a fraction of 1, so {quoted(ends)} is too large", "write 0.05 or 5%")
    if (path.endswith(("share", "taken")) or ".shares." in path) and (high <= 0 or low >= 1):
        message = f"no number of games can show that {path} is exactly {int(low >= 1)}"
        raise CardgenError(message, "allow a little, like 0..1% or 99%..100%")
    cards = frozenset((deck, card.id) for deck, card in (find_cards(key, decks) if topic == "cards" else ()))
    return Aim(text, topic, key, rest.removeprefix(f"{key}."), low, high, cards)


def _parse_range(text: str) -> tuple[float, float]:
    first, dots, last = (part.strip() for part in text.partition(".."))
    low, high = _parse_end(first) if first else -inf, _parse_end(last) if last else inf
    if not (dots and (first or last)) or low is None or high is None or low >= high:
        raise CardgenError(f"{quoted(text)} is no range", "write LOW..HIGH, like 20..30 or 0..5%")
    return low, high


def _parse_end(text: str) -> float | None:
    number = parse_number(text.removesuffix("%"))
    return number / 100 if number and text.endswith("%") else number
