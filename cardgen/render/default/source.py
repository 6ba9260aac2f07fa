"""A layout, written out as a template."""

import re
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, StrictUndefined, Template, pass_context
from jinja2.runtime import Context

from cardgen import bundled
from cardgen.files import GameFiles
from cardgen.model.game import Deck, Game
from cardgen.render.default import accents
from cardgen.render.default.columns import Column, ems
from cardgen.render.default.edges import TAB_SHARE
from cardgen.render.default.flow import Flow
from cardgen.render.default.layout import lay_out
from cardgen.render.default.roles import Roles, find_roles
from cardgen.render.type.lines import MIN_POINTS
from cardgen.units import Rect, Size

_PATTERN = bundled.TEMPLATES / "default" / "face.jinja"
_NAME = re.compile(r"[a-z][a-z0-9_]*")


@dataclass(frozen=True, slots=True)
class DefaultFace:
    """`source` uses nothing that other templates lack, so `cardgen new` can hand it over to be edited."""

    source: str
    flow: Flow


def default_face(game: Game, deck: Deck, files: GameFiles) -> DefaultFace:
    roles = find_roles(game, deck, files)
    footer = _footer(game, deck, roles)
    layout = lay_out(roles, deck.size, deck.safe, sum(footer.values()))
    source = _pattern().render(
        layout=layout,
        roles=layout.roles,
        footer=list(footer),
        plain=accents.PLAIN,
        size=deck.size,
        tab_width=min(deck.size) * TAB_SHARE,
        points=lambda points, least=MIN_POINTS: max(round(points * layout.scale * 2) / 2, least),
    )
    return DefaultFace(source, layout.flow)


@cache
def _pattern() -> Template:
    # The pattern has delimiters of its own, so that the Jinja that it writes can stand in it as it is.
    environment = Environment("<%", "%>", "<<", ">>", "<#", "#>", undefined=StrictUndefined, finalize=_rounded)
    environment.trim_blocks = environment.lstrip_blocks = environment.keep_trailing_newline = True
    environment.filters.update(cell=_cell, literal=_literal, box=_box)
    return environment.from_string(_PATTERN.read_text("utf-8"))


def _footer(game: Game, deck: Deck, roles: Roles) -> dict[str, float]:
    """The width in ems of each expression in the small print. Cards with no backs are sorted into decks by it."""
    parts = {"deck.name": ems(deck.name)} if len(game.decks) > 1 else {}
    parts |= {_cell(column, "variant"): column.widest for column in roles.variant}
    parts |= {_cell(column): column.widest for column in roles.credits}
    return {expression: width + 1.5 for expression, width in parts.items()}


def _cell(column: Column, owner: str = "card") -> str:
    return f"{owner}.{column.key}" if _NAME.fullmatch(column.key) else f"{owner}[{_literal(column.key)}]"


def _literal(text: str) -> str:
    """A Jinja string that nothing in the text can end, or turn into code."""
    plain = (it if it.isprintable() and it not in '"\\{}<>' else f"\\U{ord(it):08x}" for it in text)
    return f'"{"".join(plain)}"'


@pass_context
def _box(context: Context, box: Rect, *ties: str) -> str:
    """A box as arguments. It keeps to the edges named in `ties`, and so follows a change of the card's size."""
    card: Size = context["size"]
    x = f"width - {_rounded(card.width - box.x)}" if "right" in ties else _rounded(box.x)
    y = f"height - {_rounded(card.height - box.y)}" if "bottom" in ties else _rounded(box.y)
    width = f"width - {_rounded(card.width - box.width)}" if "wide" in ties else _rounded(box.width)
    height = f"height - {_rounded(card.height - box.height)}" if "tall" in ties else _rounded(box.height)
    return f"x={x}, y={y}, width={width}, height={height}"


def _rounded(value: object) -> object:
    return f"{round(value, 2):g}" if isinstance(value, float) else value
