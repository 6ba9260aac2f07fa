"""Fills in a rulebook's `{{ decks.NAME.count }}` and `{{ settings.KEY }}`, so that its text follows the game."""

import re
from collections.abc import Iterator, Mapping

from markdown_it.token import Token

from cardgen import limits
from cardgen.diagnostics import Fault, error, listed, quoted, suggest
from cardgen.rulebook.context import RulebookContext

_PLACEHOLDER = re.compile(r"\{\{ ?(?:decks\.(?P<deck>[^{}]{1,100}?)\.count|settings\.(?P<key>[\w-]{1,100})) ?\}\}")


class PlaceholderFiller:
    """Fills in the text of Markdown's tokens. What it puts in is never read as Markdown, and code stays as typed."""

    def __init__(self, context: RulebookContext) -> None:
        self._context, self._game = context, context.rendered.game
        self._room = limits.RULEBOOK_CHARACTERS
        self._known: dict[str, tuple[str, ...]] = {}

    def fill(self, tokens: list[Token]) -> Iterator[Token]:
        """The tokens, filled in. A row in a table's body is repeated for each item of its first setting."""
        rest, in_body = iter(tokens), False
        for token in rest:
            in_body = token.type == "tbody_open" or (in_body and token.type != "tbody_close")
            if in_body and token.type == "tr_open":
                row = [token]
                while row[-1].type != "tr_close":
                    row.append(next(rest))
                yield from self._repeat(row)
            else:
                yield self._filled(token, {})

    def _repeat(self, row: list[Token]) -> Iterator[Token]:
        texts = (child.content for token in row for child in token.children or () if child.type == "text")
        first = next((found for text in texts for found in _PLACEHOLDER.finditer(text) if found["key"]), None)
        if first is None:
            yield from (self._filled(token, {}) for token in row)
            return
        for word in self._words(first, _line(row[0])):
            self._spend(sum(len(token.content) + 1 for token in row), _line(row[0]))
            yield from (self._filled(token, {first["key"]: word}) for token in row)

    def _filled(self, token: Token, chosen: Mapping[str, str]) -> Token:
        """A copy of the token with its text filled in. `chosen` has the one word that a setting stands for here."""
        if not token.children or "{{" not in token.content:
            return token
        line, children = _line(token), []

        def text(found: re.Match[str]) -> str:
            words = [chosen[found["key"]]] if found["key"] in chosen else self._words(found, line)
            self._spend(sum(len(word) + 2 for word in words), line)
            return listed([*map(self._game.translate, words)], self._game.translate("and"), most=len(words))

        for child in token.children:
            line += child.type in ("softbreak", "hardbreak")
            children.append(
                child.copy(content=_PLACEHOLDER.sub(text, child.content)) if child.type == "text" else child
            )
        return token.copy(children=children)

    def _words(self, found: re.Match[str], line: int) -> tuple[str, ...]:
        """What a placeholder stands for. One with an error is reported once, and stays as typed."""
        if found[0] not in self._known:
            words = self._count(found["deck"], line) if found["deck"] else self._setting(found["key"], line)
            self._known[found[0]] = words or (found[0],)
        return self._known[found[0]]

    def _count(self, name: str, line: int) -> tuple[str, ...]:
        if deck := self._game.deck(name):
            return (f"{deck.count:,}",)
        if name not in self._game.damaged:
            hint = suggest(name, (deck.name for deck in self._game.decks))
            self._context.add_error("bad-placeholder", f"there is no deck {quoted(name)} to count", hint, line)
        return ()

    def _setting(self, key: str, line: int) -> tuple[str, ...]:
        """The items of a setting's list, or the keys of its mapping."""
        if node := self._game.settings.entries().get(key):
            items = node.value if isinstance(node.value, Mapping) else (item.value for item in node.items())
            if words := tuple(item for item in items if isinstance(item, str)):
                return words
        hint = f"list them in game.yaml as settings: {{{key}: [first, second]}}, or write them out here"
        self._context.add_error("bad-placeholder", f"the settings list no {quoted(key)}", hint, line)
        return ()

    def _spend(self, characters: int, line: int) -> None:
        self._room -= characters
        if self._room < 0:
            message = f"what is filled in is longer than the limit of {limits.RULEBOOK_CHARACTERS:,} characters"
            raise Fault(error("over-limit", message, "fill in less", self._context.at(line)))


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1
