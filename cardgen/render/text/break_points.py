"""Where a line may break: between words, by Unicode's rules and a typesetter's, and within a word by a dictionary."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from unicode_segmentation_rs import line_break_units

ICON_PLACE = "\ufffc"
"""Stands for an icon in a line's text."""

_LETTER = r"[^\W\d_]"
_MAY_NEED_JOINING = re.compile(f"[-/–—…%‰€£$¥°×+=§№#«»‹›„{ICON_PLACE}]")
_NO_BREAK = re.compile(
    "|".join(
        (
            rf"(?<=[^\s/]/)(?!(?<={_LETTER}{{3}}/){_LETTER}{{3}})",  # +1/+1 and and/or, but not attack/defense
            r"(?:(?<=^[-–])|(?<=[\s/(][-–]))(?=\S)",  # -X
            r"(?<=\d–)(?=\d)",  # 1–3
            r"(?<=\S )(?=[-–—…»›×=+](?:[\s.,;:!?)]|$))",  # A sign that stands alone does not start a line.
            r"(?:(?<=^[«‹„§№#] )|(?<=[\s(][«‹„§№#] ))",  # Nor does one that opens something end it.
            rf"(?<=\d )(?=[%‰€£$¥°](?!\d)|{ICON_PLACE})",  # 50 % and 2 {coin}
        )
    )
)
_WORD = re.compile(f"{_LETTER}{{6,60}}")
_LEAST_LETTERS = 3
"""On either side of a hyphen."""
NEVER_HYPHENATED = ("ar", "fa", "he", "ja", "ko", "ur", "vi", "zh")


def split_words(text: str, careful: bool = True) -> list[str]:
    """The text, cut wherever a line may break. Unless `careful`, that is wherever Unicode allows it."""
    # To Unicode an icon is then a letter, so that "2{coin}" stays together.
    words: list[str] = line_break_units(text.replace(ICON_PLACE, "x"))
    if len(words) < 2 or not careful or not _MAY_NEED_JOINING.search(text):
        return words
    joined: list[str] = []
    for word, start in zip(words, accumulate(map(len, words), initial=0), strict=False):
        if start and _NO_BREAK.match(text, start):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def hyphen_places(text: str, language: str) -> list[int]:
    """Where the words of a text may take a hyphen. One with a soft hyphen of its own takes no other."""
    places = hyphenator(language)
    if places is None or "\xad" in text:
        return []
    return [word.start() + int(place) for word in _WORD.finditer(text) for place in places(word[0])]


@lru_cache(maxsize=64)
def hyphenator(language: str) -> Callable[[str], list[int]] | None:
    """What finds a word's places for a hyphen, or None if the language has no dictionary. Raises ImportError."""
    import pyphen

    known = pyphen.language_fallback("en_US" if language.lower() in ("", "en") else language)
    if known is None:
        return None
    positions = pyphen.Pyphen(lang=known, left=_LEAST_LETTERS, right=_LEAST_LETTERS).positions
    # A break with `data` would change the word's spelling.
    return lambda word: [place for place in positions(word) if not place.data]
