"""Lays out the default face of a tile: a wedge for the kind on each side, and its paths."""

import math
from typing import NamedTuple

from cardgen.model.game import Connector, Deck, Game
from cardgen.render.default_face.roles import ems, kind_colors
from cardgen.render.images.loader import icon_names
from cardgen.render.text.line_breaking import MIN_POINTS
from cardgen.svg.values import parse_color
from cardgen.units import MM_PER_POINT, Size

_SYMBOLS = ("diamond", "star", "plus", "moon", "heart", "gear", "bolt", "club", "sun", "cross", "spade")
_ICONS = {
    "house": "town city village house",
    "leaf": "forest wood woods tree grass meadow field",
    "drop": "water river sea lake brook",
    "flame": "fire lava",
}
_LABEL_HEIGHT = 3.2
_SMALLEST_EM = MIN_POINTS * MM_PER_POINT * 1.1
"""In mm, with room for bold letters."""
_PALE = 150
"""A color brighter than this gets dark ink. A change would make printed tiles count as changed."""


class KindLook(NamedTuple):
    """How a kind is drawn. Its icon, or with none its short name, tells it apart without color."""

    color: str
    ink: str
    icon: str
    named: bool
    label: str


class TileLayout(NamedTuple):
    """What the tile's template needs. Lengths are in mm, and `middle` has the keys of the columns shown there."""

    looks: dict[str, KindLook]
    columns: list[str]
    ports: int
    symbol: float
    label: Size
    road: float
    radius: float
    middle: list[str]


def tile_connector(game: Game, deck: Deck) -> Connector | None:
    """The connector that makes this deck's cards tiles, if they have its shape."""
    tiles = (connector for connector in game.connectors if connector.tile and connector.columns[0].deck == deck.name)
    return next((tile for tile in tiles if tile.suits(deck.outline)), None)


def lay_out_tile(game: Game, deck: Deck, connector: Connector) -> TileLayout:
    depth = min(deck.size) / 2
    side = 2 * depth * math.tan(math.pi / connector.side_count)
    label = Size(side * (1 - (deck.safe + _LABEL_HEIGHT) / depth), _LABEL_HEIGHT)
    radius, symbol = depth * 0.38, depth * 0.28
    has_room = deck.safe + _LABEL_HEIGHT + symbol < depth - radius and not connector.ports
    colors, icons, looks = kind_colors(connector.kinds), _kind_icons(game, connector), {}
    named = has_room and all(ems(game.translate(kind.name)) * _SMALLEST_EM < label.width for kind in connector.kinds)
    for name, color in colors.items():
        red, green, blue = (parse_color(color) or ((0, 0, 0), 1))[0]
        ink = "#23283a" if 0.3 * red + 0.6 * green + 0.1 * blue > _PALE else "#ffffff"
        looks[name] = KindLook(color, ink, icons[name], named and bool(icons[name]), game.translate(name))
    drawn = {"id", "name", "count", *(side.column for side in (*connector.columns, connector.regions) if side)}
    middle = [
        key for key in deck.table.headers if key not in drawn and not any(key in card.hidden for card in deck.cards)
    ]
    # A name is no part of the game, so it is left off where it would be cut or hide a path.
    if "name" in deck.table.headers and not connector.ports and all(_fits(card.name, radius) for card in deck.in_play):
        middle.insert(0, "name")
    road = side / (connector.ports + 1) / 5.5
    return TileLayout(
        looks, [side.column for side in connector.sides], connector.ports, symbol, label, road, radius, middle
    )


def _fits(name: str, radius: float) -> bool:
    widths = [ems(word) * _SMALLEST_EM for word in name.split()]
    lines = 1 if ems(name) * _SMALLEST_EM < 1.7 * radius else len(widths)
    return max(widths, default=0) < 1.7 * radius and lines * _SMALLEST_EM < 1.2 * radius


def _kind_icons(game: Game, connector: Connector) -> dict[str, str]:
    """Each kind's own `icon`, or one that its name brings to mind, or else a spare one. Short names need none."""
    known, icons = icon_names(game.icons), dict[str, str]()
    for kind in connector.kinds:
        word = kind.name.casefold()
        near = [word] * (word in known) + [icon for icon, words in _ICONS.items() if word in words.split()]
        own = kind.fields.get("icon", "").strip() or next((icon for icon in near if icon not in icons.values()), "")
        if own or len(word) <= 2:
            icons[kind.name] = own
    spare = [icon for icon in _SYMBOLS if icon not in icons.values()] or list(_SYMBOLS)
    rest = [kind.name for kind in connector.kinds if kind.name not in icons]
    return icons | {name: spare[index % len(spare)] for index, name in enumerate(rest)}
