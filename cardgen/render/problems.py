"""The problems that are found while drawing, and the cell or template line that each belongs to."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Problem, Span, counted, error, listed, quoted, warning
from cardgen.files import shown
from cardgen.model.game import Deck
from cardgen.model.table import Card, column_key
from cardgen.render.template.variables import Variables
from cardgen.render.text.fonts import is_emoji

if TYPE_CHECKING:
    from cardgen.render.template.runner import TemplateOutput

_LEAST_SHARE, _LEAST_LETTERS = 5, 3
_MOST_SUSPECTS = 4
_MARK = "\ue0f1"
_TAG = re.compile("<[^<>]*>")
_LEGIBILITY_CODES = ("overlapping-text", "low-contrast")
# These come from where the template puts a text, and not from the cell that it shows.
LAYOUT_CODES = frozenset(("unsafe-text", "hidden-content", "obscured-art", *_LEGIBILITY_CODES))
_FREE_FONTS = {
    "\u3040-\u30ff\uff66-\uff9f": "Noto Sans JP",
    "\u1100-\u11ff\u3130-\u318f\uac00-\ud7af": "Noto Sans KR",
    "\u3000-\u303f\u3400-\u9fff\uff00-\uff65": "Noto Sans SC (TC for traditional Chinese, JP for Japanese)",
    "\u2316\u2318\u23f1-\u244a\u25a0-\u2609\u260e-\u2612\u2616-\u2623\u2630-\u2637\u263c\u2654-\u2668\u2680-\u268f"
    "\u269e-\u26a0\u26c0-\u26cd\u26cf-\u26e1\u2700-\u2704\u2706-\u2709\u270c-\u271c\u2722-\u2727\u2729-\u274b"
    "\u274f-\u2752\u2756-\u2775\u2794\u2798-\u27af\u27b1-\u27be\u2b00-\u2b0d\u2b12-\u2b2f\u2b56-\u2b73"
    "\U0001f000-\U0001f02b\U0001f030-\U0001f093\U0001f0a0-\U0001f0f5\U0001f321-\U0001f32c\U0001f3d4-\U0001f3df"
    "\U0001f441\U0001f568-\U0001f579\U0001f5a5-\U0001f5fa\U0001f6e0-\U0001f6ea": "Noto Sans Symbols 2",
    "\u2160-\u2183\u2460-\u24ff\u2624-\u262f\u2638-\u263b\u263d-\u2653\u2669-\u267e\u2690-\u269d\u26a2-\u26a9"
    "\u26ad-\u26bc\u26e2-\u26ff\u271d-\u2721\u2776-\u2793": "Noto Sans Symbols",
    "\u2190-\u21ae\u21b0-\u21e5\u21f4-\u22ff\u27c0-\u27ff\u2900-\u2aff": "Noto Sans Math",
}
"""By ranges of characters, which were checked against the fonts."""
_SCRIPTS = "Arabic Armenian Bengali Devanagari Georgian Gujarati Hebrew Khmer Lao Myanmar Runic Tamil Telugu Thai"


def nothing_drawn(template: Path) -> Problem:
    return Problem(error("bad-svg", "the template gives no SVG", "write an <svg> element in it", Span(shown(template))))


def overflow(text: str, room: str, points: float | None = None) -> Problem:
    message = f"{quoted(text, 40)} does not fit {room}" + (f", even at {points:.3g} pt" if points else "")
    hint = "shorten the text, or give it more room"
    if re.search("[\u0e80-\u0eff\u1000-\u109f\u1780-\u17ff]{12}", text):
        hint = "Lao, Burmese and Khmer wrap only at spaces: put a zero-width space (U+200B) between the words"
    return Problem(error("text-overflow", message, hint, None), text)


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
    """The error for `characters` of a text that no font has."""
    names = [f"{char} (U+{ord(char):04X} {unicodedata.name(char, 'unnamed')})" for char in dict.fromkeys(characters)]
    fonts = list(dict.fromkeys(filter(None, (_free_font(char, text) for char in dict.fromkeys(characters)))))
    files = ", ".join(f"{font.split(' (')[0].replace(' ', '')}.ttf" for font in fonts) or "FILE.ttf"
    hint = f"put a font that has it{f', such as the free {listed(fonts)},' if fonts else ''} in the game's folder, "
    hint += f"and list it in game.yaml: fonts: [{files}]"
    return Problem(
        error("missing-glyph", f"no font has {listed(names, 'or', 5)}", hint, None), text, None, characters[0]
    )


def _free_font(character: str, text: str) -> str | None:
    """A font under the Open Font License that has this character of a text, if we know one."""
    after = text.partition(character)[2][:1]
    if is_emoji(character + after * (after in "\ufe0e\ufe0f")):
        return "Noto Color Emoji"
    if (script := unicodedata.name(character, "").partition(" ")[0].title()) in _SCRIPTS.split():
        return f"Noto Sans {script}"
    font = next((font for letters, font in _FREE_FONTS.items() if re.match(f"[{letters}]", character)), None)
    # Kana show that the ideographs beside them are Japanese.
    return "Noto Sans JP" if font and " SC " in font and re.search("[\u3040-\u30ff]", text) else font


@dataclass(slots=True)
class _TemplateProblem:
    """One problem of a template, and the cards that have it."""

    first: Problem
    cards: dict[str, Card] = field(default_factory=dict)


class ProblemLocator:
    """Gathers one deck's problems, and reports each at the cell that caused it, or else once at the template."""

    def __init__(self, deck: Deck, language: str, has_unknown_kind: Callable[[Card], bool]) -> None:
        self._deck, self._language, self._has_unknown_kind = deck, language, has_unknown_kind
        self._at_cells: dict[Diagnostic, None] = {}
        self._at_templates: dict[object, _TemplateProblem] = {}

    def add(self, problems: Iterable[Problem], card: Card, variant: Card | None) -> None:
        """Take the problems of one face."""
        for problem in problems:
            found = replace(problem.diagnostic, deck=self._deck.name)
            found = _with_quote_hint(found, problem.text, card) if found.code == "unknown-icon" else found
            cell = None if found.code in LAYOUT_CODES else _cell_at_fault(problem, card, variant)
            if cell is None:
                # A mistyped kind has its own error, and a template that cannot draw it is not at fault.
                if found.severity == "error" and self._has_unknown_kind(card):
                    continue
                key = (found.code, found.file, found.line) if found.code in LAYOUT_CODES else found
                shared = self._at_templates.setdefault(key, _TemplateProblem(problem._replace(diagnostic=found)))
                shared.cards[card.id] = card
                continue
            row, column = cell
            translated = row.translations.get(self._language, {}).get(column)
            column = translated if translated and row.fields[translated] else column
            header = self._deck.table.headers.get(column, column) if row is card else column
            message = f"{quoted(row.name)}, column {quoted(header)}: {found.message}"
            found = replace(found, message=message, card=card.id if row is card else None)
            self._at_cells[found.at(row.at(column))] = None

    def diagnostics(self) -> list[Diagnostic]:
        """All that was added. Those of the templates come first, since they are root causes."""
        return [*map(self._summarize, self._at_templates.values()), *self._at_cells]

    def _summarize(self, shared: _TemplateProblem) -> Diagnostic:
        found = shared.first.diagnostic
        first, *others = shared.cards.values()
        if len(shared.cards) == len(self._deck.in_play) and not shared.first.text:
            return found
        more = f" and {counted(len(others), 'other card')}" if others else ""
        where = quoted(first.name)
        if found.code in _LEGIBILITY_CODES and (cell := _cell_at_fault(shared.first, first, None)):
            header, at = self._deck.table.headers.get(cell[1], cell[1]), first.at(cell[1])
            where += f", column {quoted(header)}, {at.file}:{at.line}{',' if others else ''}"
        return replace(found, message=f"{found.message} (on {where}{more})", card=first.id)


def _with_quote_hint(found: Diagnostic, text: str, card: Card) -> Diagnostic:
    """`{damage}` names no icon, and if it names a column, that was meant."""
    for word in re.findall(r"\{([^{}\n]+)\}", text):
        if column_key(word) in card.fields and quoted(word.strip()) in found.message:
            return replace(found, hint=f"to print this card's {word.strip()}, write {{card.{column_key(word)}}}")
    return found


def _cell_at_fault(problem: Problem, card: Card, variant: Card | None) -> tuple[Card, str] | None:
    """The longest of the cells that may be at fault, and that the text was made from."""
    rows = (card, variant) if variant else (card,)
    suspects = _suspects((cell for row in rows for cell in row.fields.values()), problem) if problem.text else ()
    best, longest = None, 0.0
    for row in rows:
        for column, cell in row.fields.items():
            if cell in suspects and (problem.sources is None or cell in problem.sources or cell is problem.text):
                length = len(_bare_letters(cell)) + (0.5 if cell is problem.text else 0)
                if length > longest:
                    best, longest = (row, column), length
    return best


def _suspects(cells: Iterable[str], problem: Problem) -> list[str]:
    """The cells that are within the text at fault, and hold the faulty character or else are a good part of it."""
    whole, character = _bare_letters(problem.text), _bare_letters(problem.character)

    def is_suspect(letters: str) -> bool:
        good_part = letters == whole or len(letters) >= max(len(whole) / _LEAST_SHARE, _LEAST_LETTERS)
        return bool(letters) and letters in whole and (character in letters if problem.character else good_part)

    return [cell for cell in dict.fromkeys(cells) if is_suspect(_bare_letters(cell))]


def _bare_letters(text: str) -> str:
    """What is left of a cell when a template has changed its case or spacing, or escaped its marks."""
    return "".join(unicodedata.normalize("NFC", text).replace("\\", "").split()).casefold()


def source_cells(
    problem: Problem, variables: Mapping[str, Any], run: Callable[[Mapping[str, Any]], "TemplateOutput"]
) -> frozenset[str]:
    """The texts of the cells that went into the problem's text.

    A template's own words may equal a cell, so it is run again with a mark after each suspect in turn.
    """
    rows = {name: row for name in ("card", "variant") if isinstance(row := variables.get(name), Variables)}
    cells = [cell for row in rows.values() for cell in row.fields.values() if isinstance(cell, str)]
    if any(cell is problem.text for cell in cells):
        return frozenset([problem.text])
    for cell in sorted(_suspects(cells, problem), key=len, reverse=True)[:_MOST_SUSPECTS]:
        marked = {
            name: Variables(
                name, {key: cell.rstrip() + _MARK if text == cell else text for key, text in row.fields.items()}
            )
            for name, row in rows.items()
        }
        if _is_marked(_bare_letters(problem.text), _bare_letters(cell), run({**variables, **marked})):
            return frozenset([cell])
    return frozenset()


def _is_marked(whole: str, cell: str, output: "TemplateOutput") -> bool:
    """Whether a run gave the text `whole` with a mark in it."""
    svg = output.svg or ""
    texts = [call[0] for call in output.calls] + [call.fill for call in output.calls]
    texts += [problem.text for problem in output.problems]
    texts += [html.unescape(svg), html.unescape(_TAG.sub("", svg))] if _MARK in svg else []
    for text in (_bare_letters(text) for text in texts if _MARK in text):
        start = text.replace(_MARK, "").find(whole)
        unmarked = 0
        for piece in text.split(_MARK)[:-1] if start >= 0 else ():
            unmarked += len(piece)
            if start + len(cell) <= unmarked <= start + len(whole):
                return True
    return False
