"""Gives each column a role on the card. Roles come from the whole table, so that all of a deck's cards look alike."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardgen.model.game import Deck, Game, Pictures
from cardgen.model.outline import Outline
from cardgen.render.default_face.colors import Accent, accent_by_name, chosen_accent, holds_codes, stated_accent
from cardgen.render.default_face.columns import (
    ANSWER,
    BACK,
    COLOR,
    COST,
    CREDIT,
    FLAVOR,
    KIND,
    QUESTION,
    RULES,
    TITLE,
    WORTH,
    Column,
    ems,
    words_of,
)
from cardgen.render.images.icons import icon_names
from cardgen.render.text.markup import SYMBOL_ICONS
from cardgen.render.text.wrap import MIN_POINTS
from cardgen.units import MM_PER_POINT, Rect

_PICTURE = re.compile(r".+\.(png|jpe?g|svg|webp|gif|tiff?|bmp|avif|heic)", re.IGNORECASE)
_NUMBER = re.compile(r".*\d.*|[A-Z]|\W+")
_MOST_PICTURES = 4
_MOST_KINDS = 3
_MOST_TOKEN_NAMES = 200
# The widest that a cell or header may be for a role, in ems.
_STAT_EMS = 3.2
_STAT_LABEL_EMS = 8.5
_FACT_EMS = 13
_LINE_EMS = 26

_TURNS = {"top": 0, "north": 0, "right": 90, "east": 90, "bottom": 180, "south": 180, "left": 270, "west": 270}
_LEAST_ROOM_MM = 29
_HEX_TURNS = {
    "hex": {"ne": 30, "e": 90, "se": 150, "sw": 210, "w": 270, "nw": 330},
    "flat-hex": {"n": 0, "ne": 60, "se": 120, "s": 180, "sw": 240, "nw": 300},
}
_COMPASS = re.compile(r"(?:(n)orth|(s)outh)?_?(?:(e)ast|(w)est)?")


class Edges(NamedTuple):
    """The columns that print as tabs, by their edge's turn clockwise from the top. A kind has one color on any edge."""

    columns: Mapping[int, Column]
    colors: Mapping[str, str]

    def within(self, room: Rect, depth: float) -> Rect:
        """What their tabs leave of `room`."""
        top, right, bottom, left = (depth * (turn in self.columns) for turn in (0, 90, 180, 270))
        return Rect(room.x + left, room.y + top, room.width - left - right, room.height - top - bottom)


class Emblem(NamedTuple):
    """One of the kinds, such as a suit, that has an icon for each of its texts."""

    column: Column
    icons: Mapping[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Roles:
    """A deck's columns, by role. Each column that has anything to print has one role."""

    order: tuple[str, ...] = ()
    """The columns' keys, as in the table."""
    title: Column | None = None
    badge: Column | None = None
    kinds: tuple[Column, ...] = ()
    pictures: tuple[Column, ...] = ()
    emblem: Emblem | None = None
    edges: Edges | None = None
    stats: tuple[Column, ...] = ()
    facts: tuple[Column, ...] = ()
    prose: tuple[Column, ...] = ()
    flavor: Column | None = None
    credits: tuple[Column, ...] = ()
    variant: tuple[Column, ...] = ()
    """Of the variants' table."""
    accent: Accent | None = None
    meant_for_back: Column | None = None
    """One of the columns above, whose header says that it belongs on the other side."""


class _Unassigned:
    """The columns that have no role yet."""

    def __init__(self, columns: list[Column]) -> None:
        self.left = columns

    def take(self, suits: Callable[[Column], object], most: int | None = None) -> tuple[Column, ...]:
        taken = tuple(filter(suits, self.left))[:most]
        self.left = [column for column in self.left if all(column is not it for it in taken)]
        return taken

    def one(self, *choices: Callable[[Column], object]) -> Column | None:
        """The first column that suits the earliest of the choices."""
        return next((column for suits in choices for column in self.take(suits, 1)), None)


def find_roles(game: Game, deck: Deck) -> Roles:
    """Sorts a deck's columns into roles, by their headers and cells."""
    rows = deck.in_play or deck.cards
    unprinted = ("count", deck.back.column if isinstance(deck.back, Pictures) else None, *rows[0].hidden)
    headers = deck.table.headers.items()
    every = (Column.of(key, header, rows, game.translate) for key, header in headers if key not in unprinted)
    columns = [column for column in every if column.values]
    pool = _Unassigned(columns)
    title = pool.one(lambda it: it.key == "name")
    pictures = pool.take(lambda it: it.key != "id" and _names_pictures(it), _MOST_PICTURES)
    credits = pool.take(lambda it: (it.key == "id" or it.header_has(CREDIT)) and it.widest <= _LINE_EMS)
    pool.take(holds_codes)
    edges = _find_edges(pool.left, game, deck)
    pool.take(lambda it: edges and it in edges.columns.values())
    title = title or pool.one(lambda it: it.header_has(TITLE) and it.widest <= _LINE_EMS)
    flavor = pool.one(lambda it: it.header_has(FLAVOR) and it.widest > _FACT_EMS)
    kinds = pool.take(lambda it: _is_kind(it) and len(columns) > 1, _MOST_KINDS)
    quiz = any(it.header_has(QUESTION) for it in pool.left)
    title = title or pool.one(
        lambda it: _is_title(it) and not (quiz and _is_answer(it)), lambda it: len(pool.left) == 1 and not flavor
    )
    # With no title, a quiz card starts with its question: a badge or a row of facts would put the answer above it.
    asked = pool.take(lambda it: quiz and not title and (it.header_has(QUESTION) or _is_answer(it)))
    badge = pool.one(
        lambda it: _is_stat(it) and it.header_has(COST),
        lambda it: _is_stat(it) and it.header_has(WORTH),
        lambda it: _is_stat(it) and sum(map(_is_stat, pool.left)) == 1,
    )
    stats = pool.take(_is_stat)
    prose = tuple(sorted((*asked, *pool.take(_is_prose)), key=columns.index))
    if not (title or badge or kinds or pictures or stats or prose or flavor or edges or pool.left):
        title = Column("name", "name", tuple(row.name for row in rows))
    variant = _variant_columns(deck)
    return Roles(
        order=tuple(deck.table.headers),
        title=title,
        badge=badge,
        kinds=kinds,
        pictures=pictures,
        emblem=None if pictures else _emblem(kinds, game),
        edges=edges,
        stats=stats,
        facts=tuple(pool.left),
        prose=prose,
        flavor=flavor,
        credits=credits,
        variant=tuple(column for column in variant if column.key == "name" or not holds_codes(column)),
        accent=stated_accent("card", [column for column in columns if column.key not in ("name", "id")])
        or stated_accent("variant", variant)
        or chosen_accent("variant", variant)
        or chosen_accent("card", [*kinds, *filter(_repeats, pool.left)]),
        meant_for_back=_meant_for_back(columns, pictures),
    )


def with_own_looks(roles: Roles, game: Game) -> Roles:
    """For tokens, which are told apart at a glance: their names give a color and an icon, where nothing else does."""
    if roles.title is None or len(roles.title.values) > _MOST_TOKEN_NAMES:
        return roles
    return replace(
        roles,
        accent=roles.accent or (None if roles.edges else accent_by_name(roles.title)),
        emblem=roles.emblem or (None if roles.pictures else _emblem((roles.title,), game)),
    )


def tab_width(outline: Outline) -> float:
    """The width of an edge's tab."""
    return min(outline.size) * (0.5 if outline.kind == "rectangle" else 0.36)


def _variant_columns(deck: Deck) -> list[Column]:
    rows = deck.variants
    keys = [key for key in rows[0].fields if key not in ("name", "count", "id", *rows[0].hidden)] if rows else []
    names = Column("name", "name", tuple(row.name for row in rows))
    # A column that is known under two keys is printed once.
    columns = {it.cells: it for it in reversed([names, *(Column.of(key, key, rows) for key in keys)]) if it.values}
    return list(reversed(columns.values()))


def _names_pictures(column: Column) -> bool:
    return 2 * sum(bool(_PICTURE.fullmatch(value)) for value in column.values) >= len(column.values)


def _meant_for_back(columns: Sequence[Column], pictures: Sequence[Column]) -> Column | None:
    """A column called Back. One of text counts only beside a Front, since it could as well be a piece of armor."""
    paired = any(column.header_has({"front"}) for column in columns)
    return next((column for column in (columns if paired else pictures) if column.header_has(BACK)), None)


def _is_answer(column: Column) -> bool:
    return column.header_has(ANSWER) or column.key in ("a", "b", "c", "d")


def _is_number(column: Column) -> bool:
    """Numbers, and what stands for them: X, 2RR, +1, 3/4, a dash."""
    return column.widest <= _STAT_EMS and all(_NUMBER.fullmatch(value) for value in column.values)


def _is_stat(column: Column) -> bool:
    return _is_number(column) and ems(column.header) <= _STAT_LABEL_EMS


def _is_kind(column: Column) -> bool:
    """Its words make sense without their header."""
    named = column.header_has(KIND | COLOR) or column.header_has_only({"icon", "symbol"})
    plain = len(words_of(column.header)) == 1 or column.header_has({"card", "line", "carta", "carte"})
    signs = all(value[0] in SYMBOL_ICONS for value in column.values)
    return named and plain and column.widest <= _LINE_EMS and (signs or not _is_number(column))


def _is_title(column: Column) -> bool:
    has_words = any(letter.isalpha() for value in column.values for letter in value)
    named = column.filled > 0.9 and not _repeats(column) and not column.header_has(RULES - {"card"})
    return named and has_words and column.widest <= _LINE_EMS * 0.75 and not _is_number(column)


def _is_prose(column: Column) -> bool:
    is_rules = column.header_has(RULES) and column.header_has_only(RULES) and not _is_number(column)
    return is_rules or column.widest > _FACT_EMS


def _repeats(column: Column) -> bool:
    return 2 * len(column.values) <= len(column.cells) * column.filled


def _emblem(kinds: tuple[Column, ...], game: Game) -> Emblem | None:
    known = icon_names(game.icons) if kinds else ()
    for column in kinds:
        words = {
            value: SYMBOL_ICONS.get(value.rstrip("\ufe0f")) or "-".join(value.lower().split())
            for value in column.values
        }
        icons = {value: word if word in known else word.removesuffix("s") for value, word in words.items()}
        if all(name in known for name in icons.values()):
            return Emblem(column, icons)
    return None


def _find_edges(columns: Sequence[Column], game: Game, deck: Deck) -> Edges | None:
    """The columns named for edges, if two are opposite: a lone "top" or "right" more likely means something else."""
    longest = (tab_width(deck.outline) - 2) / (MIN_POINTS * MM_PER_POINT)
    turns = _edge_turns(columns, game, deck)
    found = {turns[column.key]: column for column in reversed(columns) if column.key in turns}
    opposite = any((turn + 180) % 360 in found for turn in found)
    cramped = min(deck.size) - 2 * deck.safe < _LEAST_ROOM_MM
    if not opposite or cramped or any(it.widest > longest for it in found.values()):
        return None
    accent = chosen_accent("card", [Column("", "", tuple(cell for it in found.values() for cell in it.values))])
    return Edges(dict(sorted(found.items())), accent.colors if accent else {})


def _edge_turns(columns: Sequence[Column], game: Game, deck: Deck) -> Mapping[str, int]:
    """The turn clockwise from the top of the edge that each key would name."""
    if not deck.outline.is_hexagon:
        return {} if deck.outline.kind == "custom" else _TURNS
    turns = _HEX_TURNS[deck.outline.kind]
    for connector in game.connectors:
        if connector.tile and [side.deck for side in connector.sides] == [deck.name] * len(turns):
            return dict(zip((side.column for side in connector.sides), turns.values(), strict=True))
    spelled = {it.key: "".join(found.groups("")) for it in columns if (found := _COMPASS.fullmatch(it.key))}
    return {**turns, **{key: turns[short] for key, short in spelled.items() if short in turns}}
