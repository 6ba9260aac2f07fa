"""Reads a game's `languages` and `translations`, and finds what nobody translated."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from cardgen import limits
from cardgen.diagnostics import Diagnostic, Fault, Span, error, quoted, suggest, warning
from cardgen.files import GameFiles, shown
from cardgen.model.edition import LANGUAGE, LANGUAGE_HINT, language_suffix, rulebook_name
from cardgen.model.game import Game
from cardgen.model.node import Node
from cardgen.model.table import Card


def read_languages(node: Node) -> tuple[str, ...]:
    """The languages' codes, each once. Raises Fault."""
    codes: dict[str, str] = {}
    for item in node.items():
        if not LANGUAGE.fullmatch(code := item.text().strip()):
            raise item.bad(f"cannot hold {quoted(code)}", LANGUAGE_HINT)
        codes.setdefault(language_suffix(code), code)
    if len(codes) > limits.LANGUAGES:
        message = f"there are more languages than the limit of {limits.LANGUAGES}"
        raise Fault(error("over-limit", message, "list fewer", node.span))
    return tuple(codes.values())


def find_language(word: str, languages: Sequence[str]) -> str | None:
    """The one of `languages` that a word names, in any case."""
    return next((code for code in languages if language_suffix(code) == language_suffix(word.strip())), None)


def read_translations(node: Node, languages: Sequence[str]) -> dict[str, dict[str, str]]:
    """By language, the translation of each phrase. Raises Fault."""
    translations = {}
    for word, phrases in node.entries().items():
        if (language := find_language(word, languages)) is None:
            hint = suggest(word, languages) if languages else f"add languages: [en, {word}], with the table's own first"
            raise Fault(error("bad-value", f"{quoted(word)} is not among the languages", hint, phrases.key))
        translations[language] = {phrase: text.text().strip() for phrase, text in phrases.entries().items()}
    return translations


def find_rulebooks(rulebook: Path, languages: Sequence[str], files: GameFiles) -> dict[str, Path]:
    """The translated rulebooks that lie beside the first language's. Raises Fault."""
    paths = {code: files.locate(rulebook_name(rulebook, code), None, rulebook.parent) for code in languages[1:]}
    return {code: path for code, path in paths.items() if os.path.isfile(path)}  # noqa: PTH113


def find_untranslated(game: Game, language: str) -> Iterator[Diagnostic]:
    """A warning for each cell, and for the rulebook, that will be in the first language in this edition."""
    first, rows = game.languages[0], [(deck, row) for deck in game.decks for row in (*deck.in_play, *deck.variants)]
    for deck, row in rows:
        for key in _blank_translations(row, language):
            message = f"{quoted(row.name)}, column {quoted(key)}: it is blank, so the {first} text is printed"
            hint = "translate it; if it is the same in both languages, type it again"
            yield warning("untranslated", message, hint, row.at(key), deck=deck.name, card=row.id)
    if language not in game.translations and not any(row.translations.get(language) for _, row in rows):
        message = f"no column is translated into {language}, so its cards are those of {first}"
        hint = f"add a column like text{language_suffix(language)} beside each column that has words"
        yield warning("untranslated", message, hint, rows[0][0].table.span if rows else game.span)
    if game.rulebook and language not in game.rulebooks:
        message = f"the rulebook is not translated into {language}, so the {first} one is printed"
        hint = f"put {rulebook_name(game.rulebook, language)} beside it"
        yield warning("untranslated", message, hint, Span(shown(game.rulebook)))


def _blank_translations(row: Card, language: str) -> list[str]:
    columns = row.translations.get(language, {}).items()
    return list(dict.fromkeys(other for key, other in columns if row.fields[key] and not row.fields[other]))
