"""Chooses the color that tints each card, from a column of colors or of kinds."""

import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from cardgen.model.table import Card
from cardgen.render.default_face.columns import COLOR, Column, words_of
from cardgen.render.svg.values import css_color, parse_color
from cardgen.render.text.markup import SYMBOL_ICONS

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
_NAMED_COLORS: Mapping[str, str] = {word: color for color, words in _COLORS.items() for word in words_of(words)}
"""Colors for words that bring a color to mind. CSS's own red and yellow are too harsh to print."""


class Accent(NamedTuple):
    """The color for each text of a column, which is the `card`'s or the `variant`'s."""

    owner: str
    column: Column
    colors: Mapping[str, str]

    @property
    def in_hex(self) -> bool:
        """Whether the cells can be used as they are, which also serves for colors that are typed later."""
        return all(_BARE_CODE.fullmatch(value) for value in self.column.values) and holds_codes(self.column)

    @property
    def adjusted(self) -> Mapping[str, str]:
        """The colors that differ from their code."""
        return {code: color for code, color in self.colors.items() if color[1:] != code.lstrip("#").lower()}


def stated_accent(owner: str, columns: Sequence[Column]) -> Accent | None:
    """The colors that a column states. A cell that names none stays plain, since any guess might be wrong."""
    for column in columns:
        if column.header_has(COLOR) or holds_codes(column):
            colors = {value: color for value in column.values if (color := _color(value))}
            if colors:
                return Accent(owner, column, colors)
    return None


def chosen_accent(owner: str, columns: Sequence[Column]) -> Accent | None:
    """A color for each value of the first column that has few enough."""
    for column in columns:
        # By the alphabet, so that sorting the table changes no card.
        kinds = sorted({value.casefold() for value in column.values})
        if 1 < len(kinds) <= len(_PALETTE) and not column.header_has(COLOR):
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


def accent_by_name(column: Column) -> Accent:
    """A color for each name that depends on that name alone, so that a new token recolors no other."""

    def color(name: str) -> str:
        word = name.casefold()
        own = _METALS.get(word) or _color_named(word) or _color_named(f"{word}s")
        return own or _PALETTE[zlib.crc32(word.encode(errors="replace")) % len(_PALETTE)]

    return Accent("card", column, {name: color(name) for name in column.values})


def holds_codes(column: Column) -> bool:
    """Whether every cell is a color's code, which is for showing and not for reading."""
    pattern = _BARE_CODE if column.header_has(COLOR) else None
    return all((_CODE.fullmatch(it) or (pattern and pattern.fullmatch(it))) and _color(it) for it in column.values)


def _color_named(text: str) -> str | None:
    suit = SYMBOL_ICONS.get(text.rstrip("\ufe0f"))
    return _NAMED_COLORS.get(f"{suit}s" if suit else " ".join(words_of(text)))


def _color(text: str) -> str | None:
    found = parse_color(_color_named(text) or (f"#{text.lstrip('#')}" if _BARE_CODE.fullmatch(text) else text))
    if found is None:
        return None
    # Nearly white lines would vanish on the paper.
    red, green, blue = (round(level * min(1, _PALEST / (min(found[0]) or 1))) for level in found[0])
    return css_color((red, green, blue))
