"""Decks, cards and boards as Tabletop Simulator saves them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cardgen.export.away.tabletop.atlas import Sheet
from cardgen.model.game import Board
from cardgen.sheets.printer import is_landscape
from cardgen.units import Size

Object = dict[str, Any]

CARD_LENGTH = 3.06
"""An upright card at scale 1 is this many of the table's units tall, and as wide as its picture makes it."""
_TILE_LENGTH = 2.0
_TABLE_TOP, _DROP = 1.0, 1.6
_FACING_THE_HOST = 180
_WHITE = {"r": 1.0, "g": 1.0, "b": 1.0}
_BB_CODE = re.compile(
    r"\[(?=(?:/?(?:[biusc]|su[bp]|url[^\]]*)|-|[0-9a-f]{2}|[0-9a-f]{6}|[0-9a-f]{8})\])", re.IGNORECASE
)


class Spot(NamedTuple):
    """A place on the table. z runs away from the host's seat."""

    x: float
    z: float


class Slot(NamedTuple):
    """A card's name, and where its picture is: the number of its sheet, and its place there."""

    name: str
    sheet: int
    place: int

    @property
    def id(self) -> int:
        return self.sheet * 100 + self.place


def stack(name: str, cards: Sequence[Slot], sheets: Mapping[int, Sheet], size: Size, per_mm: float, at: Spot) -> Object:
    """A face-down deck with its first card on top, or a lone card. `per_mm` is the table's units in a millimeter."""
    scale, sideways = max(size) * per_mm / CARD_LENGTH, is_landscape(size)
    transform = _transform(at, _DROP, scale, turn=90 * sideways, face_down=len(cards) > 1)

    def piece(kind: str, nickname: str, own: Sequence[Slot]) -> Object:
        used = {str(number): _custom_deck(sheets[number]) for number in dict.fromkeys(card.sheet for card in own)}
        return _object(kind, nickname, transform) | {"SidewaysCard": sideways, "CustomDeck": used}

    loose = [piece("Card", card.name, [card]) | {"CardID": card.id, "Hands": True} for card in cards]
    if len(loose) == 1:
        return loose[0]
    return piece("Deck", name, cards) | {"DeckIDs": [card.id for card in cards], "ContainedObjects": loose}


def tile(board: Board, address: str, per_mm: float, at: Spot) -> Object:
    """A locked tile, which has no rim as the game's own boards do, with a snap point in each cell of its grid."""
    transform = _transform(at, _TABLE_TOP, board.size.height * per_mm / _TILE_LENGTH)
    shape = {"Type": 0, "Thickness": 0.1, "Stackable": False, "Stretch": True}
    image = {"ImageURL": address, "ImageSecondaryURL": "", "WidthScale": 0.0, "CustomTile": shape}
    more = {"Locked": True, "Tooltip": False, "CustomImage": image, "AttachedSnapPoints": _snap_points(board)}
    return _object("Custom_Tile", board.name, transform) | more


def _snap_points(board: Board) -> list[Object]:
    """In the tile's own units, from its middle. They leave a card turned as its player holds it."""
    if (grid := board.grid) is None:
        return []
    cell = grid.cell * _TILE_LENGTH / board.size.height
    xs, zs = ([round((at - (count - 1) / 2) * cell, 5) for at in range(count)] for count in (grid.columns, grid.rows))
    return [{"Position": {"x": x, "y": 0.1, "z": z}} for z in zs for x in xs]


def _object(kind: str, nickname: str, transform: Object) -> Object:
    # A zero-width space keeps a name like "[b]" from being taken for the game's markup.
    name = _BB_CODE.sub("[\u200b", " ".join(nickname.split()))
    return {"Name": kind, "Nickname": name, "Transform": transform, "ColorDiffuse": _WHITE}


def _custom_deck(sheet: Sheet) -> Object:
    return {
        "FaceURL": sheet.faces,
        "BackURL": sheet.backs,
        "NumWidth": sheet.columns,
        "NumHeight": sheet.rows,
        "BackIsHidden": True,
        "UniqueBack": sheet.unique_backs,
        "Type": 0,
    }


def _transform(at: Spot, height: float, scale: float, turn: int = 0, face_down: bool = False) -> Object:
    place = {"posX": round(at.x, 3), "posY": height, "posZ": round(at.z, 3)}
    rotation = {"rotX": 0, "rotY": _FACING_THE_HOST + turn, "rotZ": 180 * face_down}
    return place | rotation | {"scaleX": round(scale, 5), "scaleY": 1.0, "scaleZ": round(scale, 5)}
