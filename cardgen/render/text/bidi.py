"""The Unicode bidirectional algorithm (UAX #9), without explicit embeddings and isolates.

The maintained Python implementations are under the LGPL, and do not give the levels that line breaking needs.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]")
_RIGHT_TO_LEFT_LANGUAGE = re.compile(
    r"(?!.*[-_](latn|cyrl|deva))(ar|arc|ckb|dv|fa|he|iw|ks|prs|ps|sd|syr|ug|ur|yi|.*[-_](arab|hebr))([-_].*)?", re.I
)
_CLOSERS = dict(zip("([{（［｛「『", ")]}）］｝」』", strict=True))
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and _RIGHT_TO_LEFT.search(text) is not None


def is_right_to_left(language: str) -> bool:
    return _RIGHT_TO_LEFT_LANGUAGE.fullmatch(language) is not None


def levels(text: str, language: str = "") -> tuple[int, list[int]]:
    """A paragraph's own level and each character's. Odd levels run from right to left."""
    kinds = [unicodedata.bidirectional(letter) or "L" for letter in text]
    base = int(_runs_right_to_left(text, [kind != "L" for kind in kinds if kind in ("L", "R", "AL")], language))
    outer = "LR"[base]
    _resolve_weak(kinds, outer)
    _resolve_brackets(text, kinds, outer)
    for start, end in _true_ranges([kind not in _STRONG for kind in kinds]):
        before = _STRONG[kinds[start - 1]] if start else outer
        after = _STRONG[kinds[end]] if end < len(kinds) else outer
        kinds[start:end] = [before if before == after else outer] * (end - start)
    return base, [1 if kind == "R" else 0 if kind == "L" and not base else 2 for kind in kinds]


def reorder(items: Sequence[T], item_levels: Sequence[int]) -> list[T]:
    """One line's items from left to right (rule L2)."""
    order = list(zip(items, item_levels, strict=True))
    for level in (2, 1):
        for start, end in _true_ranges([own >= level for _, own in order]):
            order[start:end] = reversed(order[start:end])
    return [item for item, _ in order]


def _runs_right_to_left(text: str, letters: list[bool], language: str) -> bool:
    """A paragraph's direction, given that of each of its letters.

    It is the language's, unless the paragraph is plainly in another script. With no language, or after a direction
    mark, the first letter decides (rule P2).
    """
    if not language or text.startswith(("\u200e", "\u200f")):
        return any(letters[:1])
    if is_right_to_left(language):
        return any(letters) or not letters
    return any(letters[:1]) and 2 * sum(letters) > len(letters)


def _resolve_weak(kinds: list[str], outer: str) -> None:
    """Rules W1 to W7."""
    strong = outer
    for index, kind in enumerate(kinds):
        if kind in ("NSM", "BN"):
            kinds[index] = kinds[index - 1] if index else outer
        elif kind in ("L", "R", "AL"):
            strong, kinds[index] = kind, kind.replace("AL", "R")
        elif kind == "EN" and strong == "AL":
            kinds[index] = "AN"
    for index in range(1, len(kinds) - 1):
        around = kinds[index - 1] if kinds[index - 1] == kinds[index + 1] else ""
        if (kinds[index], around) in (("ES", "EN"), ("CS", "EN"), ("CS", "AN")):
            kinds[index] = around
    for start, end in _true_ranges([kind == "ET" for kind in kinds]):
        if "EN" in kinds[max(start - 1, 0) : end + 1]:
            kinds[start:end] = ["EN"] * (end - start)
    strong = outer
    for index, kind in enumerate(kinds):
        if kind in ("L", "R"):
            strong = kind
        elif kind == "EN" and strong == "L":
            kinds[index] = "L"


def _resolve_brackets(text: str, kinds: list[str], outer: str) -> None:
    """Rule N0: both brackets of a pair face the same way."""
    pairs: list[tuple[int, int]] = []
    opened: list[int] = []
    for index, letter in enumerate(text):
        if letter in _CLOSERS and len(opened) < 63:
            opened.append(index)
        elif opened and letter == _CLOSERS[text[opened[-1]]]:
            pairs.append((opened.pop(), index))
    for start, end in sorted(pairs):
        inside = {_STRONG[kind] for kind in kinds[start:end] if kind in _STRONG}
        if inside:
            before = next((_STRONG[kinds[at]] for at in reversed(range(start)) if kinds[at] in _STRONG), outer)
            kinds[start] = kinds[end] = outer if outer in inside else before


def _true_ranges(flags: Sequence[bool]) -> list[tuple[int, int]]:
    """The start and end of each unbroken run of true flags."""
    found, start = [], 0
    for flag, group in groupby(flags):
        end = start + len(list(group))
        if flag:
            found.append((start, end))
        start = end
    return found
