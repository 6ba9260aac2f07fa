"""Gives each column a role on the card, by its header and its values, and chooses the color that tints each card.

Roles come from the whole table, so that all of a deck's cards look alike.
"""

import math
import re
import unicodedata
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

from cardgen.model.game import Deck, Game, Pictures
from cardgen.model.outline import Outline
from cardgen.model.table import Card
from cardgen.render.images.loader import icon_names
from cardgen.render.text.line_breaking import MIN_POINTS
from cardgen.render.text.markup import SYMBOL_ICONS
from cardgen.svg.values import css_color, parse_color
from cardgen.units import MM_PER_POINT, Rect


def _words_of(text: str) -> list[str]:
    """A text's words, in lower case and without accents."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())


def _words(text: str) -> frozenset[str]:
    return frozenset(_words_of(text))


_LEADING = 1.2
_LINE_BREAK_EMS = 20
_FILLED = 0.9
"""How much of a line wrapped text fills."""

_TITLE = _words("name title nombre nom nome naam namn navn nazwa titel titre título titolo название имя 名前 名称 이름")
_COST = _words("cost mana price coste costo custo coût kosten koszt precio prix preis цена стоимость コスト 费用 비용")
_WORTH = _words("points pts vp value rank puntos pontos punti punkte valor valeur wert очки")
_KIND = _words(
    "type types subtype supertype kind class category faction suit rarity element tribe school tags traits "
    "tipo clase categoría facción palo rareza classe catégorie rareté typ klasse kategorie fraktion seltenheit "
    "тип класс масть タイプ 種類 类型 종류"
)
_COLOR = _words("color colour colors colours couleur farbe colore cor kleur färg kolor цвет 色 颜色 색상")
RULES = _words(
    "text rules rule description desc effect ability body card main oracle texto efecto descripción reglas texte "
    "effet testo effetto efeito descrição beschreibung effekt tekst текст описание эффект テキスト 効果 效果 효과"
)
_FLAVOR = _words("flavor flavour flavortext fluff lore quote ambientación cita ambiance citation zitat フレーバー")
_CREDIT = _words("artist illustrator credit credits copyright version edition expansion artista ilustrador artiste")
QUESTION = _words("question questions q clue pregunta pergunta frage domanda vraag pytanie вопрос 問題 问题")
_ANSWER = _words(
    "answer answers solution correct option choice respuesta resposta réponse antwort lösung risposta antwoord "
    "odpowiedź ответ 答え 答案"
)
_BACK = _words("back backs cardback backside reverse reverso dorso verso rückseite retro achterkant рубашка 裏面 背面")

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

PLAIN = "#46607f"
_PALETTE = (
    "#2470bf",
    "#cf3b30",
    "#2e8b4c",
    "#e5791a",
    "#7f4bb3",
    "#14939b",
    "#db5c9a",
    "#8a5a33",
    "#e6b400",
    "#858b94",
)
_CODE = re.compile(r"#[0-9a-f]{6}|(rgb|hsl)a?\(.*\)", re.IGNORECASE)
_BARE_CODE = re.compile(r"#[0-9a-f]{3}|#?[0-9a-f]{6}", re.IGNORECASE)
_PALEST = 215

_COLORS = {
    "#cf3b30": "red rojo roja rouge rot rosso vermelho rood красный 赤 fire flame fuego feu feuer hearts diamonds",
    "#2470bf": "blue azul bleu blau blu blauw синий 青 water agua eau wasser sea river",
    "#2e8b4c": "green verde vert grün groen зелёный 緑 nature forest wood grass leaf",
    "#e6b400": "yellow amarillo amarilla jaune gelb giallo amarelo geel жёлтый 黄 gold light lightning electric",
    "#e5791a": "orange naranja arancione laranja oranje оранжевый",
    "#7f4bb3": "purple violet morado violeta lila viola roxo paars фиолетовый 紫",
    "#db5c9a": "pink rosa rose roze розовый",
    "#8a5a33": "brown marrón marron braun marrone bruin коричневый earth land tierra terre erde",
    "#24272e": "black negro negra noir schwarz nero preto zwart чёрный 黒 dark shadow spades clubs",
    "#858b94": "gray grey gris grau grigio cinza grijs серый neutral colorless",
    "#cfc8b4": "white blanco blanca blanc weiß bianco branco wit белый 白",
    "#93b53a": "meadow field plain plains",
    "#4aaec9": "air wind ice aire luft",
}
_METALS = {"silver": "#858b94", "iron": "#555c68", "copper": "#b8622f", "bronze": "#8a5a33"}
_NAMED_COLORS: Mapping[str, str] = {word: color for color, words in _COLORS.items() for word in _words_of(words)}
"""Colors for words that bring a color to mind. CSS's own red and yellow are too harsh to print."""


@dataclass(frozen=True)
class Column:
    """One column of a table. `cells` has one for each card, blank or not."""

    key: str
    header: str
    cells: tuple[str, ...]
    label: str = ""
    """Its header as it prints, in the edition's language."""

    @staticmethod
    def of(key: str, header: str, rows: Sequence[Card], translate: Callable[[str], str] = str) -> "Column":
        header = " ".join(header.split())
        return Column(key, header, tuple(row.fields.get(key, "").strip() for row in rows), translate(header))

    @cached_property
    def values(self) -> tuple[str, ...]:
        """Each text once, in the table's order."""
        return tuple(filter(None, dict.fromkeys(self.cells)))

    @cached_property
    def filled(self) -> float:
        """The share of its cells that are not blank."""
        return 1 - self.cells.count("") / len(self.cells)

    @cached_property
    def widest(self) -> float:
        """Its widest cell, in ems. One of several lines counts as long, since only running text has room for it."""
        return max((ems(value) + _LINE_BREAK_EMS * value.count("\n") for value in self.values), default=0)

    @property
    def is_tiny(self) -> bool:
        """Whether its cells are as short as a playing card's rank."""
        return self.widest < 2.5

    def header_has(self, words: Collection[str]) -> bool:
        """Whether its header has one of these words."""
        return any(word in words for word in _words_of(self.header))

    def header_has_only(self, words: Collection[str]) -> bool:
        return all(word in words for word in _words_of(self.header))


class Accent(NamedTuple):
    """The color for each text of a column, which is the `card`'s or the `variant`'s."""

    owner: str
    column: Column
    colors: Mapping[str, str]

    @property
    def in_hex(self) -> bool:
        """Whether the cells can be used as they are, which also serves for colors that are typed later."""
        return all(_BARE_CODE.fullmatch(value) for value in self.column.values) and _holds_codes(self.column)

    @property
    def adjusted(self) -> Mapping[str, str]:
        """The colors that differ from their code."""
        return {code: color for code, color in self.colors.items() if color[1:] != code.lstrip("#").lower()}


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
        self.left = [column for column in self.left if all(column is not other for other in taken)]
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
    title = pool.one(lambda column: column.key == "name")
    pictures = pool.take(lambda column: column.key != "id" and _names_pictures(column), _MOST_PICTURES)
    credits = pool.take(
        lambda column: (column.key == "id" or column.header_has(_CREDIT)) and column.widest <= _LINE_EMS
    )
    pool.take(_holds_codes)
    edges = _find_edges(pool.left, game, deck)
    pool.take(lambda column: edges and column in edges.columns.values())
    title = title or pool.one(lambda column: column.header_has(_TITLE) and column.widest <= _LINE_EMS)
    flavor = pool.one(lambda column: column.header_has(_FLAVOR) and column.widest > _FACT_EMS)
    kinds = pool.take(lambda column: _is_kind(column) and len(columns) > 1, _MOST_KINDS)
    quiz = any(column.header_has(QUESTION) for column in pool.left)
    title = title or pool.one(
        lambda column: _is_title(column) and not (quiz and is_answer(column)),
        lambda column: len(pool.left) == 1 and not flavor,
    )
    # With no title, a quiz card starts with its question: a badge or a row of facts would put the answer above it.
    asked = pool.take(lambda column: quiz and not title and (column.header_has(QUESTION) or is_answer(column)))
    badge = pool.one(
        lambda column: _is_stat(column) and column.header_has(_COST),
        lambda column: _is_stat(column) and column.header_has(_WORTH),
        lambda column: _is_stat(column) and sum(map(_is_stat, pool.left)) == 1,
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
        emblem=None if pictures else find_emblem(kinds, game),
        edges=edges,
        stats=stats,
        facts=tuple(pool.left),
        prose=prose,
        flavor=flavor,
        credits=credits,
        variant=tuple(column for column in variant if column.key == "name" or not _holds_codes(column)),
        accent=_stated_accent("card", [column for column in columns if column.key not in ("name", "id")])
        or _stated_accent("variant", variant)
        or _chosen_accent("variant", variant)
        or _chosen_accent("card", [*kinds, *filter(_repeats, pool.left)]),
        meant_for_back=_meant_for_back(columns, pictures),
    )


def with_own_looks(roles: Roles, game: Game) -> Roles:
    """For tokens, which are told apart at a glance: their names give a color and an icon, where nothing else does."""
    if roles.title is None or len(roles.title.values) > _MOST_TOKEN_NAMES:
        return roles
    return replace(
        roles,
        accent=roles.accent or (None if roles.edges else _accent_by_name(roles.title)),
        emblem=roles.emblem or (None if roles.pictures else find_emblem((roles.title,), game)),
    )


def ems(text: str) -> float:
    """About how wide a text is, erring on the wide side. The layout needs no more, since every box shrinks its text."""
    if text.isascii():
        return len(text) * (0.62 if len(text) < 6 or text.isupper() else 0.53)
    return sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.57 for letter in text)


def text_height(widths: Sequence[float], points: float, room: float) -> float:
    """The height in mm of paragraphs that are `widths` ems long, when wrapped to `room` mm."""
    em = points * MM_PER_POINT
    return sum(math.ceil(width * em / (room * _FILLED)) or 1 for width in widths) * em * _LEADING


def tab_width(outline: Outline) -> float:
    """The width of an edge's tab."""
    return min(outline.size) * (0.5 if outline.kind == "rectangle" else 0.36)


def _variant_columns(deck: Deck) -> list[Column]:
    rows = deck.variants
    keys = [key for key in rows[0].fields if key not in ("name", "count", "id", *rows[0].hidden)] if rows else []
    names = Column("name", "name", tuple(row.name for row in rows))
    # A column that is known under two keys is printed once.
    every = [names, *(Column.of(key, key, rows) for key in keys)]
    columns = {column.cells: column for column in reversed(every) if column.values}
    return list(reversed(columns.values()))


def _names_pictures(column: Column) -> bool:
    return 2 * sum(bool(_PICTURE.fullmatch(value)) for value in column.values) >= len(column.values)


def _meant_for_back(columns: Sequence[Column], pictures: Sequence[Column]) -> Column | None:
    """A column called Back. One of text counts only beside a Front, since it could as well be a piece of armor."""
    paired = any(column.header_has({"front"}) for column in columns)
    return next((column for column in (columns if paired else pictures) if column.header_has(_BACK)), None)


def is_answer(column: Column) -> bool:
    return column.header_has(_ANSWER) or column.key in ("a", "b", "c", "d")


def _is_number(column: Column) -> bool:
    """Numbers, and what stands for them: X, 2RR, +1, 3/4, a dash."""
    return column.widest <= _STAT_EMS and all(_NUMBER.fullmatch(value) for value in column.values)


def _is_stat(column: Column) -> bool:
    return _is_number(column) and ems(column.header) <= _STAT_LABEL_EMS


def _is_kind(column: Column) -> bool:
    """Its words make sense without their header."""
    named = column.header_has(_KIND | _COLOR) or column.header_has_only({"icon", "symbol"})
    plain = len(_words_of(column.header)) == 1 or column.header_has({"card", "line", "carta", "carte"})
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


def find_emblem(kinds: tuple[Column, ...], game: Game) -> Emblem | None:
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
    if not opposite or cramped or any(column.widest > longest for column in found.values()):
        return None
    accent = _chosen_accent(
        "card", [Column("", "", tuple(cell for column in found.values() for cell in column.values))]
    )
    return Edges(dict(sorted(found.items())), accent.colors if accent else {})


def _edge_turns(columns: Sequence[Column], game: Game, deck: Deck) -> Mapping[str, int]:
    """The turn clockwise from the top of the edge that each key would name."""
    if not deck.outline.is_hexagon:
        return {} if deck.outline.kind == "custom" else _TURNS
    turns = _HEX_TURNS[deck.outline.kind]
    for connector in game.connectors:
        if connector.tile and [side.deck for side in connector.sides] == [deck.name] * len(turns):
            return dict(zip((side.column for side in connector.sides), turns.values(), strict=True))
    spelled = {column.key: "".join(found.groups("")) for column in columns if (found := _COMPASS.fullmatch(column.key))}
    return {**turns, **{key: turns[short] for key, short in spelled.items() if short in turns}}


def _stated_accent(owner: str, columns: Sequence[Column]) -> Accent | None:
    """The colors that a column states. A cell that names none stays plain, since any guess might be wrong."""
    for column in columns:
        if column.header_has(_COLOR) or _holds_codes(column):
            colors = {value: color for value in column.values if (color := _color(value))}
            if colors:
                return Accent(owner, column, colors)
    return None


def _chosen_accent(owner: str, columns: Sequence[Column]) -> Accent | None:
    """A color for each value of the first column that has few enough."""
    for column in columns:
        # By the alphabet, so that sorting the table changes no card.
        kinds = sorted({value.casefold() for value in column.values})
        if 1 < len(kinds) <= len(_PALETTE) and not column.header_has(_COLOR):
            named = {kind: _color_named(kind) for kind in kinds}
            spare = (color for color in _PALETTE if color not in named.values())
            colors = {kind: color or next(spare) for kind, color in named.items()}
            return Accent(owner, column, {value: colors[value.casefold()] for value in column.values})
    return None


def kind_colors(kinds: Sequence[Card]) -> dict[str, str]:
    """A color for each of a connector's kinds: its own `color`, one that its name brings to mind, or a spare one."""
    colors: dict[str, str] = {}
    for kind in kinds:
        named = _color_named(kind.name.casefold())
        if color := _color(kind.fields.get("color", "").strip()) or (named not in colors.values() and named):
            colors[kind.name] = color
    spare = cycle([color for color in _PALETTE if color not in colors.values()] or _PALETTE)
    return {kind.name: colors.get(kind.name) or next(spare) for kind in kinds}


def _accent_by_name(column: Column) -> Accent:
    """A color for each name that depends on that name alone, so that a new token recolors no other."""

    def color(name: str) -> str:
        word = name.casefold()
        own = _METALS.get(word) or _color_named(word) or _color_named(f"{word}s")
        return own or _PALETTE[zlib.crc32(word.encode(errors="replace")) % len(_PALETTE)]

    return Accent("card", column, {name: color(name) for name in column.values})


def _holds_codes(column: Column) -> bool:
    """Whether every cell is a color's code, which is for showing and not for reading."""
    pattern = _BARE_CODE if column.header_has(_COLOR) else None
    return all(
        (_CODE.fullmatch(cell) or (pattern and pattern.fullmatch(cell))) and _color(cell) for cell in column.values
    )


def _color_named(text: str) -> str | None:
    suit = SYMBOL_ICONS.get(text.rstrip("\ufe0f"))
    return _NAMED_COLORS.get(f"{suit}s" if suit else " ".join(_words_of(text)))


def _color(text: str) -> str | None:
    found = parse_color(_color_named(text) or (f"#{text.lstrip('#')}" if _BARE_CODE.fullmatch(text) else text))
    if found is None:
        return None
    # Nearly white lines would vanish on the paper.
    red, green, blue = (round(level * min(1, _PALEST / (min(found[0]) or 1))) for level in found[0])
    return css_color((red, green, blue))
