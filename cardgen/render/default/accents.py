"""The color that tells a deck's kinds of card apart."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardgen.render.default import vocabulary
from cardgen.render.default.columns import Column
from cardgen.render.svg.values import css_color, parse_color
from cardgen.render.type.symbols import SYMBOL_ICONS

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


def holds_codes(column: Column) -> bool:
    """Whether every cell is a color's code, which is for showing and not for reading."""
    pattern = _BARE_CODE if column.says(vocabulary.COLOR) else None
    return all((_CODE.fullmatch(it) or (pattern and pattern.fullmatch(it))) and _color(it) for it in column.values)


def stated_accent(owner: str, columns: Sequence[Column]) -> Accent | None:
    """From a column of colors. A cell that names none stays plain: any color given to it might be the wrong one."""
    for column in columns:
        if column.says(vocabulary.COLOR) or holds_codes(column):
            colors = {value: color for value in column.values if (color := _color(value))}
            if colors:
                return Accent(owner, column, colors)
    return None


def chosen_accent(owner: str, columns: Sequence[Column]) -> Accent | None:
    """A color for each value of the first column that has few enough."""
    for column in columns:
        # By the alphabet, so that sorting the table changes no card.
        kinds = sorted({value.casefold() for value in column.values})
        if 1 < len(kinds) <= len(_PALETTE) and not column.says(vocabulary.COLOR):
            named = {kind: _named(kind) for kind in kinds}
            spare = (color for color in _PALETTE if color not in named.values())
            colors = {kind: color or next(spare) for kind, color in named.items()}
            return Accent(owner, column, {value: colors[value.casefold()] for value in column.values})
    return None


def _named(text: str) -> str | None:
    suit = SYMBOL_ICONS.get(text.rstrip("\ufe0f"))
    return vocabulary.NAMED_COLORS.get(f"{suit}s" if suit else " ".join(vocabulary.words_of(text)))


def _color(text: str) -> str | None:
    found = parse_color(_named(text) or (f"#{text.lstrip('#')}" if _BARE_CODE.fullmatch(text) else text))
    if found is None:
        return None
    # Nearly white lines would vanish on the paper.
    red, green, blue = (round(level * min(1, _PALEST / (min(found[0]) or 1))) for level in found[0])
    return css_color((red, green, blue))
