"""The text of a new game.yaml. It is edited as text, so that comments and layout are kept."""

import json
import re
from collections.abc import Iterator

from cardgen import bundled
from cardgen.model.game import Game, Template
from cardgen.spec.keys import SCHEMA

FRONT_FILE = "front.svg"
SCHEMA_MARK = "# yaml-language-server: $schema="
_PLAIN = re.compile(r"[^\W_]([\w .-]*\w)?")
_FOR_TABLE = """\
format: 1
name: {name}

decks:
  cards:
    cards: {table}
    # To choose a sheet, or the columns that hold the name and the number of copies:
    # cards: {{file: {table}, sheet: SHEET, columns: {{name: HEADER, count: HEADER}}}}
    size: poker
    front: {front}
    # back: back.svg

# To have cardgen check that every card can join another, name the columns that must match:
# connectors:
#   path: {{kinds: [road, river], sides: [left, right]}}
"""


def for_table(game: Game) -> str:
    return _FOR_TABLE.format(name=_scalar(game.name), table=_scalar(game.source.name), front=FRONT_FILE)


def renamed(text: str, name: str) -> str:
    return re.sub("(?m)^name: .*", lambda _: f"name: {_scalar(name)}", text, count=1)


def with_schema(text: str) -> str:
    """With the line that makes editors complete and check the file, unless it has one."""
    return text if SCHEMA_MARK in text else f"{SCHEMA_MARK}{SCHEMA.name}\n{text}"


def with_own_templates(text: str, game: Game, folder: str) -> str:
    """With each `builtin:` name pointing at its copy in `folder`."""
    starts = [0, *(match.end() for match in re.finditer("[\n\x85\u2028\u2029]", text))]
    names = {path: name for name, path in bundled.templates().items()}
    # An alias has the place of its anchor, so a set edits each once; from the end, so that the places hold.
    places = {
        (starts[(it.span.line or 1) - 1] + (it.span.column or 1) - 1, names[it.path])
        for it in _templates(game)
        if it.path in names
    }
    for start, name in sorted(places, reverse=True):
        text = text[:start] + text[start:].replace(bundled.BUILTIN + name, f"{folder}/{name}.svg", 1)
    return text


def _templates(game: Game) -> Iterator[Template]:
    faces = [*(face for deck in game.decks for face in (deck.front, deck.back)), *(it.front for it in game.boards)]
    return (face for face in faces if isinstance(face, Template))


def _scalar(text: str) -> str:
    if _PLAIN.fullmatch(text) and text != "null":
        return text
    return json.dumps("".join(letter for letter in text if letter.isprintable()), ensure_ascii=False)
