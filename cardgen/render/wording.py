"""What can be wrong with a text, however it was asked for."""

import unicodedata

from cardgen import limits
from cardgen.diagnostics import error, listed, quoted, warning
from cardgen.render.problem import Problem


def overflow(text: str, room: str, points: float | None = None) -> Problem:
    message = f"{quoted(text, 40)} does not fit {room}" + (f", even at {points:.3g} pt" if points else "")
    return Problem(error("text-overflow", message, "shorten the text, or give it more room", None), text)


def off_the_card(text: str) -> Problem:
    hint = "shorten the text, or let it wrap and shrink: use text(), or flow it into a frame"
    return Problem(error("text-overflow", f"{quoted(text, 40)} runs off the card", hint, None), text)


def left_out(text: str, lost: str) -> Problem:
    message = f"the text is too long for its box, so {quoted(lost, 40)} is left out"
    return Problem(warning("text-cut", message, "shorten the text, or give it more room", None), text, lost=lost)


def outside_safe_zone(text: str, safe: float) -> Problem:
    message = f"{quoted(text, 40)} is less than {safe:g} mm from the card's edge, where a cut may take it"
    return Problem(warning("unsafe-text", message, "move it inward, or lower the deck's `safe`", None), text)


def beside_the_card(text: str) -> Problem:
    message = f"{quoted(text, 40)} lies off the card, and does not print"
    return Problem(warning("unsafe-text", message, "move it onto the card, or hide it if it is a note", None), text)


def too_long(text: str) -> Problem:
    message = f"the text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters"
    return Problem(error("over-limit", message, "shorten it", None), text)


def missing_glyphs(text: str, characters: str) -> Problem:
    names = [f"{it} (U+{ord(it):04X} {unicodedata.name(it, 'unnamed')})" for it in dict.fromkeys(characters)]
    hint = "put a font that has it in the game's folder, and list it in game.yaml: fonts: [NotoSans.ttf]"
    return Problem(
        error("missing-glyph", f"no font has {listed(names, 'or', 5)}", hint, None), text, None, characters[0]
    )
