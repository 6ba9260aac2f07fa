"""Writes a ready layout as a template for one deck, with its columns bound by their roles."""

import re
from dataclasses import replace
from functools import partial

from cardgen.model.game import Deck, Game
from cardgen.render.default_face.layout import BodyText, OutlineWidths, body_text
from cardgen.render.default_face.roles import (
    PLAIN,
    QUESTION,
    Column,
    Roles,
    ems,
    find_emblem,
    find_roles,
    is_answer,
    with_own_looks,
)
from cardgen.render.default_face.template import generator, is_styled, small_print
from cardgen.render.images.loader import icon_names
from cardgen.units import Rect

_TAB_MM, _LEAST_WIDTH_FOR_TABS = 5, 60
_ICON_HEADERS = ("icon", "symbol", "picture", "art", "image")
_ICON_MARK = re.compile(r"\{([^{}.]*)\}")
_BOLD_MARK = re.compile(r"\*\*\w[^*]*\*\*")
_BLANK_LINES_IN_SVG = re.compile(r"\n\n+(?=  |</svg>)")


def look_template(look: str, game: Game, deck: Deck) -> str:
    """The source of an ordinary template. `look` is one of `bundled.LOOKS`."""
    roles = _roles(game, deck, look)
    columns = (*roles.stats, *roles.facts, *roles.prose, *filter(None, (roles.title, roles.badge)))
    is_quiz = any(column.header_has(QUESTION) for column in columns)
    answers = [column for column in columns if is_quiz and is_answer(column) and not column.header_has(QUESTION)]
    source = generator(f"looks/{look}.jinja").render(
        roles=with_own_looks(roles, game) if look == "token" else roles,
        answers=sorted(answers, key=lambda column: roles.order.index(column.key)),
        rest=partial(_rest, roles),
        footer=small_print(game, deck, roles),
        styled=is_styled(game, deck),
        marked_up=_is_marked_up(roles, game),
        plain=PLAIN,
        deck=deck,
        room=roles.edges.within(_room(deck), _TAB_MM) if roles.edges else _room(deck),
        tab=_TAB_MM,
        ems=ems,
    )
    return _BLANK_LINES_IN_SVG.sub("\n", source)


def _roles(game: Game, deck: Deck, look: str) -> Roles:
    """A left and a right alone are tabs; other edges are facts. A column of icons' names stands in for pictures."""
    roles = find_roles(game, deck)
    icons = None if roles.pictures else find_emblem(tuple(f for f in roles.facts if f.header_has(_ICON_HEADERS)), game)
    edges = roles.edges.columns if roles.edges else {}
    has_room = look != "token" and deck.outline.kind == "rectangle" and deck.size.width >= _LEAST_WIDTH_FOR_TABS
    tabs = roles.edges if has_room and edges.keys() == {90, 270} else None
    facts = (*roles.facts, *(() if tabs else edges.values()))
    facts = tuple(column for column in facts if not (icons and column is icons.column))
    return replace(roles, edges=tabs, facts=facts, emblem=icons or roles.emblem)


def _rest(roles: Roles, *placed: Column | None) -> BodyText:
    """The running text, which has every column that a look has not placed, so that none is lost."""

    def left(*columns: Column | None) -> list[Column]:
        found = (column for column in columns if column and column not in placed)
        return sorted(found, key=lambda column: roles.order.index(column.key) if column.key in roles.order else 0)

    facts = left(roles.badge, *roles.stats, *roles.facts)
    questions = [column for column in facts if column.header_has(QUESTION)]
    return body_text(
        title=next(iter(left(roles.title)), None),
        kinds=left(*roles.kinds),
        facts=[column for column in facts if column not in questions],
        prose=left(*questions, *roles.prose),
        flavor=roles.flavor,
    )


def _is_marked_up(roles: Roles, game: Game) -> bool:
    """Whether the text plainly uses our markup. Another game's symbols, like {T}, must print as they are typed."""
    text = "\n".join(value for column in roles.prose for value in column.values)
    named = set(_ICON_MARK.findall(text))
    return named <= set(icon_names(game.icons)) if named else bool(_BOLD_MARK.search(text))


def _room(deck: Deck) -> Rect:
    """The largest box in the safe zone."""
    zone = deck.outline.grown(-deck.safe)
    if min(zone.size) <= 0:
        return Rect(0, 0, *deck.size)
    return zone.box if deck.outline.kind == "rectangle" else OutlineWidths(zone).largest(0.9)
