"""What each column is to a card. Roles come from the whole table, so that all of a deck's cards look alike."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from cardgen.diagnostics import Fault
from cardgen.files import GameFiles
from cardgen.model.game import Deck, Game, Pictures
from cardgen.render.default import vocabulary
from cardgen.render.default.accents import Accent, chosen_accent, holds_codes, stated_accent
from cardgen.render.default.columns import Column, ems
from cardgen.render.default.edges import Edges, find_edges
from cardgen.render.gallery import icon_names
from cardgen.render.type.symbols import SYMBOL_ICONS

_PICTURE = re.compile(r".+\.(png|jpe?g|svg|webp|gif)", re.IGNORECASE)
_FIGURE = re.compile(r".*\d.*|[A-Z]|\W+")
_MOST_PICTURES = 4
_MOST_KINDS = 3
# The widest that a cell or header may be for a role, in ems.
_STAT_EMS = 3.2
_STAT_LABEL_EMS = 8.5
_FACT_EMS = 13
_LINE_EMS = 26


class Emblem(NamedTuple):
    """One of the kinds, such as a suit, that has an icon for each of its texts."""

    column: Column
    icons: Mapping[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Roles:
    """Each column that has anything to print has one role."""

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


class _Pool:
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


def find_roles(game: Game, deck: Deck, files: GameFiles) -> Roles:
    unprinted = ("count", deck.back.column if isinstance(deck.back, Pictures) else None)
    rows = deck.in_play or deck.cards
    every = (Column.of(key, header, rows) for key, header in deck.table.headers.items() if key not in unprinted)
    columns = [column for column in every if column.values]
    pool = _Pool(columns)
    title = pool.one(lambda it: it.key == "name")
    pictures = pool.take(lambda it: it.key != "id" and _names_pictures(it, files), _MOST_PICTURES)
    credits = pool.take(lambda it: (it.key == "id" or it.says(vocabulary.CREDIT)) and it.widest <= _LINE_EMS)
    pool.take(holds_codes)
    edges = find_edges(pool.left, deck.size, deck.safe)
    pool.take(lambda it: edges and it in edges.columns.values())
    title = title or pool.one(lambda it: it.says(vocabulary.TITLE) and it.widest <= _LINE_EMS)
    flavor = pool.one(lambda it: it.says(vocabulary.FLAVOR) and it.widest > _FACT_EMS)
    kinds = pool.take(lambda it: _is_kind(it) and len(columns) > 1, _MOST_KINDS)
    title = title or pool.one(_is_title, lambda it: len(pool.left) == 1 and not flavor)
    badge = pool.one(
        lambda it: _is_stat(it) and it.says(vocabulary.COST),
        lambda it: _is_stat(it) and it.says(vocabulary.WORTH),
        lambda it: _is_stat(it) and sum(map(_is_stat, pool.left)) == 1,
    )
    stats = pool.take(_is_stat)
    prose = pool.take(_is_prose)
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
    )


def _variant_columns(deck: Deck) -> list[Column]:
    rows = deck.variants
    keys = [key for key in rows[0].fields if key not in ("name", "count", "id")] if rows else []
    names = Column("name", "name", tuple(row.name for row in rows))
    # A column that is known under two keys is printed once.
    columns = {it.cells: it for it in reversed([names, *(Column.of(key, key, rows) for key in keys)]) if it.values}
    return list(reversed(columns.values()))


def _names_pictures(column: Column, files: GameFiles) -> bool:
    names = [value for value in column.values if _PICTURE.fullmatch(value)]
    for name in names if 2 * len(names) >= len(column.values) else ():
        with suppress(Fault):
            return bool(files.find(name, None))
    return False


def _is_figure(column: Column) -> bool:
    """Numbers, and what stands for them: X, 2RR, +1, 3/4, a dash."""
    return column.widest <= _STAT_EMS and all(_FIGURE.fullmatch(value) for value in column.values)


def _is_stat(column: Column) -> bool:
    return _is_figure(column) and ems(column.header) <= _STAT_LABEL_EMS


def _is_kind(column: Column) -> bool:
    """Its words make sense without their header."""
    named = column.says(vocabulary.KIND | vocabulary.COLOR) or column.says_only({"icon", "symbol"})
    plain = len(vocabulary.words_of(column.header)) == 1 or column.says({"card", "line", "carta", "carte"})
    signs = all(value[0] in SYMBOL_ICONS for value in column.values)
    return named and plain and column.widest <= _LINE_EMS and (signs or not _is_figure(column))


def _is_title(column: Column) -> bool:
    has_words = any(letter.isalpha() for value in column.values for letter in value)
    named = column.filled > 0.9 and not _repeats(column) and not column.says(vocabulary.RULES - {"card"})
    return named and has_words and column.widest <= _LINE_EMS * 0.75 and not _is_figure(column)


def _is_prose(column: Column) -> bool:
    is_rules = column.says(vocabulary.RULES) and column.says_only(vocabulary.RULES) and not _is_figure(column)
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
