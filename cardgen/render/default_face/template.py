"""Writes a deck's default face as a template, and draws cards with it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, pass_context
from jinja2.runtime import Context

from cardgen import bundled
from cardgen.diagnostics import Diagnostic, Problem, listed, quoted, warning
from cardgen.files import shown
from cardgen.model.game import Deck, Game
from cardgen.model.table import Card, parse_whole
from cardgen.render.default_face.layout import Passage, has_room_for_name, lay_out
from cardgen.render.default_face.roles import PLAIN, Column, Roles, ems, find_roles, tab_width
from cardgen.render.default_face.tile import lay_out_tile, tile_connector
from cardgen.render.face import Face
from cardgen.render.resources import Resources
from cardgen.render.side import SideRenderer
from cardgen.render.text.line_breaking import MIN_POINTS
from cardgen.render.text.markup import SYMBOL_ICONS
from cardgen.units import Rect, Size

_NAME = re.compile(r"[a-z][a-z0-9_]*")
_HTML = re.compile(r"</(?:b|strong|i|em|u)>|<br ?/?>|&(?:amp|nbsp|lt|gt|quot|#\d+);", re.IGNORECASE)

_UNCOUNTED = frozenset({"·", "\ufe0e", "\ufe0f", *SYMBOL_ICONS})
"""The template puts the dot between passages, and lost text leaves out the symbols that are drawn as icons."""
_CUT_HINT = "shorten the text, or choose a larger card or your own layout: cardgen new DIR --from TABLE"


@dataclass(frozen=True, slots=True)
class DefaultFace:
    """A deck's default template, and the columns in its body.

    `source` uses nothing that other templates lack, so `cardgen new` can hand it over to be edited.
    """

    source: str
    passages: Sequence[Passage]
    warnings: tuple[Diagnostic, ...]


class DefaultFaceRenderer:
    """Draws fronts with the default face, and points its problems at the table."""

    def __init__(self, resources: Resources, game: Game, deck: Deck, bleed: float) -> None:
        face, path = default_face(game, deck), bundled.TEMPLATES / "default" / f"{deck.name}.svg"
        self.source = face.source
        self._deck_problems = [Problem(found) for found in face.warnings]
        resources.runner.supply(path, face.source)
        self._side = SideRenderer(resources, path, deck.outline, bleed, deck.safe)
        self._deck, self._bleed, self._passages, self._file = deck, bleed, face.passages, shown(path)

    def draw(self, card: Card, variables: Mapping[str, Any]) -> tuple[Face | None, list[Problem]]:
        face, problems = self._side.draw({**variables, "bleed": self._bleed})
        placed = (self._move_to_cell(self._move_to_table(problem), card) for problem in problems)
        return face, [*self._deck_problems, *placed]

    def _move_to_table(self, problem: Problem) -> Problem:
        """Points a problem in the template at the table, since the template is in no file that the user could open."""
        found = problem.diagnostic
        return problem._replace(diagnostic=found.at(self._deck.table.span)) if found.file == self._file else problem

    def _move_to_cell(self, problem: Problem, card: Card) -> Problem:
        """Points a cut in the body at the cell that it runs through, and names the cells after it."""
        if not problem.lost:
            return problem
        found, letters = (
            replace(problem.diagnostic, code="text-overflow", severity="error", hint=_CUT_HINT),
            _letters(problem.text),
        )
        present = [passage for passage in self._passages if card.fields.get(passage.column.key, "").strip()]
        if not present or not all(_letters(card.fields[passage.column.key]) in letters for passage in present):
            return problem._replace(diagnostic=found)
        cut, *gone = _last_passages(present, card, _printed_length(problem.lost))
        if gone:
            headers = listed([quoted(passage.column.header) for passage in gone], most=30)
            found = replace(found, message=f"{found.message}, with all of {headers}")
        return problem._replace(diagnostic=found, text=card.fields[cut.column.key])


def default_face(game: Game, deck: Deck) -> DefaultFace:
    """Lays a deck's columns out, and writes the template that draws them."""
    styled = is_styled(game, deck)
    if connector := tile_connector(game, deck):
        tile = lay_out_tile(game, deck, connector)
        middle = [_tile_line(game, deck, key) for key in tile.middle]
        return DefaultFace(generator("default/tile.jinja").render(tile._asdict(), middle=middle, styled=styled), (), ())
    roles = find_roles(game, deck)
    footer = small_print(game, deck, roles)
    layout = lay_out(roles, game, deck, sum(footer.values()))
    source = generator("default/face.jinja").render(
        layout=layout,
        roles=layout.roles,
        footer=list(footer),
        styled=styled,
        plain=PLAIN,
        size=deck.size,
        tab_width=tab_width(deck.outline),
        outline=deck.outline,
        rim=min(deck.safe * 0.7, min(deck.size) / 11),
        points=lambda points, least=MIN_POINTS: max(round(points * layout.scale * 2) / 2, least),
    )
    back = roles.meant_for_back
    return DefaultFace(
        source, layout.text.passages, (_back_on_front(deck, back, back in roles.pictures),) if back else ()
    )


def is_styled(game: Game, deck: Deck) -> bool:
    """Whether cells are set with their tags: the game has styles, or a cell has bold words or HTML."""
    cells = (cell for row in (*deck.in_play, *deck.variants) for cell in row.fields.values())
    return bool(game.styles) or any(card.emphasis for card in deck.in_play) or any(map(_HTML.search, cells))


def _tile_line(game: Game, deck: Deck, key: str) -> str:
    """The expression for one column in the middle of a tile. A bare number gets its header."""
    cell = f"card[{_literal(key)}]"
    if key != "name" and all(parse_whole(card.fields[key] or "0") is not None for card in deck.in_play):
        return f'{_literal(game.translate(deck.table.headers[key]) + " ")} ~ {cell} if {cell} != "" else ""'
    return cell


def _back_on_front(deck: Deck, column: Column, is_picture: bool) -> Diagnostic:
    message = f"the column {quoted(column.header)} prints on the front of each {deck.piece}"
    hint = "to print it on the back, give the deck templates for `front` and `back`: cardgen new DIR --from TABLE"
    if is_picture and not deck.back:
        back = f"back: {{picture: {quoted(column.header)}}}"
        hint = f"to print it on the back, write in game.yaml: decks: {{{deck.name}: {{cards: FILE, {back}}}}}"
    at = replace(deck.table.span, column=deck.cards[0].at(column.key).column)
    return warning("back-on-front", message, hint, at)


@cache
def generator(name: str) -> Template:
    """A bundled template that writes a deck's template."""
    # The generator has delimiters of its own, so that the Jinja that it writes can stand in it as it is.
    environment = Environment("<%", "%>", "<<", ">>", "<#", "#>", undefined=StrictUndefined, finalize=_round)
    environment.trim_blocks = environment.lstrip_blocks = environment.keep_trailing_newline = True
    environment.filters.update(cell=_cell, literal=_literal, box=_box)
    environment.loader = FileSystemLoader(bundled.TEMPLATES)
    return environment.get_template(name)


def small_print(game: Game, deck: Deck, roles: Roles) -> dict[str, float]:
    """The width in ems of each expression in the small print. Cards with no backs are sorted into decks by it."""
    named = len(game.decks) > 1 and has_room_for_name(deck)
    name = game.translate(deck.name)
    parts = {"deck.name" if name == deck.name else _literal(name): ems(name)} if named else {}
    parts |= {_cell(column, "variant"): column.widest for column in roles.variant}
    parts |= {_cell(column): column.widest for column in roles.credits}
    return {expression: width + 1.5 for expression, width in parts.items()}


def _cell(column: Column, owner: str = "card") -> str:
    return f"{owner}.{column.key}" if _NAME.fullmatch(column.key) else f"{owner}[{_literal(column.key)}]"


def _literal(text: str) -> str:
    """A Jinja string that nothing in the text can end, or turn into code."""
    plain = (char if char.isprintable() and char not in '"\\{}<>' else f"\\U{ord(char):08x}" for char in text)
    return f'"{"".join(plain)}"'


@pass_context
def _box(context: Context, box: Rect, *anchors: str) -> str:
    """A box as arguments. It keeps to the edges named in `anchors`, and so follows a change of the card's size."""
    card: Size = context["size"]
    x = f"width - {_round(card.width - box.x)}" if "right" in anchors else _round(box.x)
    y = f"height - {_round(card.height - box.y)}" if "bottom" in anchors else _round(box.y)
    width = f"width - {_round(card.width - box.width)}" if "wide" in anchors else _round(box.width)
    height = f"height - {_round(card.height - box.height)}" if "tall" in anchors else _round(box.height)
    return f"x={x}, y={y}, width={width}, height={height}"


def _round(value: object) -> object:
    return f"{round(value, 2):g}" if isinstance(value, float) else value


def _last_passages(passages: list[Passage], card: Card, length: int) -> list[Passage]:
    """As many of the last passages as it takes to hold this many printed characters."""
    for first in reversed(range(len(passages))):
        length -= _printed_length(passages[first].label + card.fields[passages[first].column.key])
        if length <= 0:
            break
    return passages[first:]


def _printed_length(text: str) -> int:
    """How many characters it has that count alike in a cell and in the text that a cut has lost."""
    return sum(not (letter.isspace() or letter in _UNCOUNTED) for letter in text)


def _letters(text: str) -> str:
    """A text's letters and digits, which neither escaping nor line breaking changes."""
    return "".join(filter(str.isalnum, text))
