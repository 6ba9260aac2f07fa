"""Reads markup and checks what a text asks of its fonts, for `text()` and for SVG's own text alike."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from cardgen.diagnostics import Problem, error, quoted, warning
from cardgen.render.text.line_breaking import Run
from cardgen.render.text.markup import Emphasis, MarkupReader
from cardgen.render.text.shaping import NEVER_HYPHENATED, Shaper, hyphenator
from cardgen.render.text.style import Style, StyledText

# A font that lacks one of these usually behaves that way by default.
_OFTEN_THE_DEFAULT = frozenset(("lnum", "pnum", "tnum", "kern", "liga", "clig", "calt"))


def read_markup(
    reader: MarkupReader, text: str, style: Style, emphasis: Sequence[Emphasis], problems: list[Problem]
) -> list[StyledText]:
    """The text's styled pieces, or the text as it is typed if its markup has a fault, which is added to `problems`."""
    try:
        return reader.read(text, style, emphasis) or [StyledText("", style)]
    except ValueError as fault:
        hint = "correct it, or put a backslash before a mark that should print as it is"
        problems.append(Problem(error("bad-markup", f"{quoted(text, 40)} {fault}", hint, None), text))
        return [StyledText(text, style)]


def missing_features(styles: Iterable[Style], shaper: Shaper) -> Iterator[Problem]:
    """A warning for each feature that is turned on in a font that lacks it."""
    for style in dict.fromkeys(style for style in styles if style.features):
        font = shaper.font(style)
        for tag, value in dict(style.features).items():
            if value and tag not in font.features and tag not in _OFTEN_THE_DEFAULT:
                message = f"the font {font.name} has no feature {quoted(tag)}, so the text is set without it"
                hint = f"remove it, or use a font that has it; this one has {' '.join(sorted(font.features)) or 'none'}"
                yield Problem(warning("missing-feature", message, hint, None))


def can_hyphenate(language: str, problems: list[Problem]) -> bool:
    """Whether there is a dictionary for this language. If one is missing, that is added to `problems`."""
    try:
        if hyphenator(language):
            return True
    except ImportError:
        message = "hyphenation needs its dictionaries, which are not installed"
        problems.append(Problem(error("missing-extra", message, 'run pip install "cardgen[hyphenation]"', None)))
        return False
    if language[:2].lower() not in NEVER_HYPHENATED:
        message = f"there is no hyphenation dictionary for {quoted(language)}, so its words stay whole"
        hint = "check the language's code, or put soft hyphens (U+00AD) into its long words"
        problems.append(Problem(warning("no-hyphenation", message, hint, None)))
    return False


def borrowed_letter(text: str, runs: Sequence[Run]) -> tuple[Problem, ...]:
    """A warning for the first letter within a word that is set in a fallback font, if there is one.

    A change of font between two scripts, or for a symbol, is what fallback fonts are for.
    """
    for left, right in pairwise(runs):
        if left.font is right.font or left.y != right.y:
            continue
        before, after = left.text[-1:], right.text[:1]
        if not (before.isalpha() and after.isalpha() and _script(before) == _script(after)):
            continue
        for letter, has, lacks in ((after, right.font, left.font), (before, left.font, right.font)):
            if not lacks.covers(letter):
                message = f"the font {lacks.name} has no {quoted(letter)}, so it is set in {has.name} within a word"
                hint = "use a font that has all the letters of this language"
                return (Problem(warning("mixed-fonts", message, hint, None), text, character=letter),)
    return ()


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
