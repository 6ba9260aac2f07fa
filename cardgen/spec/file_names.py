"""Makes the ids of rows, and checks the names of decks and boards, so that all are safe and distinct file names."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from cardgen.diagnostics import Diagnostic, Span, error, quoted

# A variant's id, a card's id and a suffix share one file name, of at most 255 bytes.
_MOST_BYTES = 80
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³])(?=\.|$)", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*.]|^[-=+@~\s]|\s$')
_PLAIN_ID = re.compile(r"[A-Za-z0-9_]+(?:[-.][A-Za-z0-9_]+)*")
_NOT_ASCII_WORD = re.compile(r"[^A-Za-z0-9]+")
_DECK_SUFFIXES = ("backs", "changed", "only", "box")


def fold_name(name: str) -> str:
    """A name in a form for comparing: equal for two names that some file system takes for the same."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFKC", name.upper().casefold())


def safe_id(text: str) -> str:
    """An id as typed if it is safe as a file name, or else its words. Blank if it has none."""
    return _fit_file_name(text) if _PLAIN_ID.fullmatch(text) else _join_words(text)


def id_from_name(name: str) -> str:
    """An id from a card's name: `Dragon's Café` is `dragons-cafe`.

    Other scripts stay as they are. It is blank if the name has no letter or digit.
    """
    return _join_words(name.lower())


def distinct_ids(wanted: Sequence[str], first: Iterable[int] = (), joiner: str = "-") -> list[str]:
    """The ids with a number after each repeat. The rows in `first` have the first claim to theirs."""
    keys = [fold_name(word) for word in wanted]
    owners: dict[str, int] = {}
    for row in (*first, *range(len(wanted))):
        owners.setdefault(keys[row], row)
    ids = list(wanted)
    numbers: dict[str, int] = {}
    for row, key in enumerate(keys):
        if owners[key] != row:
            number = numbers.get(key, 2)
            while f"{key}{joiner}{number}" in owners:
                number += 1
            numbers[key] = number + 1
            ids[row] = f"{wanted[row]}{joiner}{number}"
    return ids


def variant_ids(variants: Sequence[str], cards: Iterable[str]) -> Sequence[str]:
    """The variants' ids, with `_` for `-` if two pairs of `<variant>-<card>` would otherwise spell the same."""
    ours, theirs = {fold_name(word) for word in variants}, {fold_name(word) for word in cards}
    tails = {tail for word in ours for head, tail in _splits(word) if head in ours}
    if tails and any(head in tails and tail in theirs for word in theirs for head, tail in _splits(word)):
        return distinct_ids([word.replace("-", "_") for word in variants], joiner="_")
    return variants


def check_piece_names(
    decks: Mapping[str, Span], boards: Mapping[str, Span], pages: Mapping[str, Span], has_rulebook: bool
) -> dict[tuple[str, str], Diagnostic]:
    """The error of each piece whose name cannot be that of its files, by ("deck", "board" or "page", name)."""
    taken = {"print-guide": "the print guide"} | ({"rules": "the rulebook"} if has_rulebook else {})
    for name in decks:
        taken |= {fold_name(f"{name}-{suffix}"): f"a file of the deck {quoted(name)}" for suffix in _DECK_SUFFIXES}
    problems = {}
    for kind, pieces in (("deck", decks), ("board", boards), ("page", pages)):
        for name, at in pieces.items():
            if reason := _why_unsafe(name):
                message = f"the {kind} name {quoted(name)} names its files, so it {reason}"
                problems[kind, name] = error("bad-name", message, f'call it "{_join_words(name) or kind}"', at)
            elif owner := taken.get(fold_name(name)):
                message = f"the {kind} {quoted(name)} would be written over {owner}"
                problems[kind, name] = error("bad-name", message, f"give the {kind} another name", at)
            else:
                taken[fold_name(name)] = f"the {kind} {quoted(name)}"
    return problems


def _join_words(text: str) -> str:
    text = text[: _MOST_BYTES * 4].replace("'", "").replace("’", "")
    if text.isascii():
        return _fit_file_name(_NOT_ASCII_WORD.sub("-", text).strip("-"))
    kept = ["-"]
    for letter in unicodedata.normalize("NFKD", text):
        kind = unicodedata.category(letter)[0]
        if kind in "LN" or (kind == "M" and not kept[-1].isascii() and not "\ufe00" <= letter <= "\ufe0f"):
            kept.append(letter)
        elif kind != "M" and kept[-1] != "-":
            kept.append("-")
    return _fit_file_name(unicodedata.normalize("NFC", "".join(kept)).strip("-"))


def _fit_file_name(word: str) -> str:
    if device := _DEVICE.match(word):
        word = f"{device[0]}_{word[device.end() :]}"
    return word.encode()[:_MOST_BYTES].decode(errors="ignore").rstrip("-.")


def _splits(word: str) -> list[tuple[str, str]]:
    return [(word[:place], word[place + 1 :]) for place, letter in enumerate(word) if letter == "-"]


def _why_unsafe(name: str) -> str | None:
    if not name.strip():
        return "cannot be blank"
    if odd := next((letter for letter in name if not letter.isprintable()), None):
        return f"cannot hold the invisible character U+{ord(odd):04X}"
    if sign := _FORBIDDEN.search(name):
        return f'cannot have "{sign[0]}" there'
    if _DEVICE.match(name):
        return "cannot be a word that Windows keeps for a device"
    return f"cannot be longer than {_MOST_BYTES} bytes" if len(name.encode()) > _MOST_BYTES else None
