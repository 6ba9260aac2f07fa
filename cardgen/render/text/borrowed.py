"""Finds a letter that is set in another font than the rest of its word."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from cardgen.diagnostics import quoted, warning
from cardgen.render.problems import Problem
from cardgen.render.text.wrap import Run


def borrowed_letter(text: str, runs: Sequence[Run]) -> tuple[Problem, ...]:
    """A warning for the first such letter in the runs of `text`, if there is one.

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
