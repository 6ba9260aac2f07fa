"""What the print services sell, and which of it fits a piece. docs/exporting.md says where the sizes come from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cardgen.model.game import Board, Deck
from cardgen.model.outline import HEX_LENGTH, Outline, OutlineKind
from cardgen.units import CARD_SIZES, MM_PER_INCH, Rect, Size, inches, size_name

DPI = 300
_TRIMMED_PIXELS = 75
_TOLERANCE_MM = 0.11
"""So that a size in inches may be written in tenths of a millimeter."""


class Product(NamedTuple):
    """What a service calls it, the `piece` that it is, our outline for it, and its pixels with their bleed."""

    name: str
    piece: str
    outline: Outline
    width: int
    height: int

    @property
    def frame(self) -> Size:
        return inches(self.width / DPI, self.height / DPI)

    def fits(self, outline: Outline) -> bool:
        """Their hexagons are not quite regular. Ours may touch their corners or their sides, or lie between."""
        if not _same_shape(outline, self.outline):
            return False
        if outline.is_hexagon:
            width, height = self.frame.grown(-_TRIMMED_PIXELS / 2 / DPI * MM_PER_INCH)
            return width / HEX_LENGTH - _TOLERANCE_MM <= min(outline.size) <= height + _TOLERANCE_MM
        return math.dist(sorted(outline.size), sorted(self.outline.size)) < _TOLERANCE_MM * math.sqrt(2)

    def size_for(self, piece: Deck | Board) -> str:
        """The `size` that would make `piece` fit it, as game.yaml has it."""
        size = self.outline.size
        if self.outline.kind != "rectangle":
            return f"{round(min(size) / MM_PER_INCH, 3):g}in"
        if (piece.size.width - piece.size.height) * (size.width - size.height) < 0:
            size = size.turned()  # One is landscape, and the other portrait.
        name = size_name(size, CARD_SIZES)
        if name and size == CARD_SIZES[name]:
            return name
        return str(size) if name == "tcg" else "{:g} x {:g} in".format(*(round(it / MM_PER_INCH, 3) for it in size))


def fitting(piece: Deck | Board, products: Sequence[Product]) -> Product | None:
    """The product of a piece's shape and size. Of a card and a tile that both fit, its `piece` decides."""
    found = (it for it in _offered(piece, products) if it.fits(piece.outline))
    return min(found, key=lambda it: _other_kind(piece, it), default=None)


def nearest_product(piece: Deck | Board, products: Sequence[Product]) -> Product | None:
    """The product of its shape that would change it least: in its proportions above all, and then in size."""

    def change(product: Product) -> float:
        short, long = (math.log(a / b) for a, b in zip(sorted(piece.size), sorted(product.outline.size), strict=True))
        return abs(short) + abs(long) + 4 * abs(short - long) + _other_kind(piece, product) / 2

    offered = (it for it in _offered(piece, products) if _same_shape(it.outline, piece.outline))
    return min(offered, key=change, default=None)


def _offered(piece: Deck | Board, products: Sequence[Product]) -> list[Product]:
    kinds = ("mat", "board") if isinstance(piece, Board) else ("card", "token", "tile", "mat")
    return [it for it in products if it.piece in kinds]


def _other_kind(piece: Deck | Board, product: Product) -> bool:
    return (isinstance(piece, Deck) and piece.piece == "card") != (product.piece == "card")


def _same_shape(ours: Outline, theirs: Outline) -> bool:
    return ours.kind == theirs.kind or (ours.is_hexagon and theirs.is_hexagon)


def _card(name: str, size: str, width: int, height: int) -> Product:
    return Product(name, "card", Outline.rectangle(CARD_SIZES[size]), width, height)


def _trimmed(name: str, piece: str, width: int, height: int, kind: OutlineKind = "rectangle") -> Product:
    size = inches((width - _TRIMMED_PIXELS) / DPI, (height - _TRIMMED_PIXELS) / DPI)
    return Product(name, piece, Outline(kind, Rect(0, 0, *size)), width, height)


def _hexagon(name: str, piece: str, width: int, height: int, inches_across: float) -> Product:
    return Product(name, piece, Outline.regular("flat-hex", inches_across * MM_PER_INCH), width, height)


_CHITS = {"Small": 225, "Medium": 300, "Large": 375}
_SQUARE_TILES = {"Mini": 450, "Small": 675, "Medium": 825, "Large": 1125}
_MATS = {"Small Square Mat": 1275, "5 in square mat": 1575, "Square Mat": 2475, "Large Square Mat": 3075}

GAME_CRAFTER_PRODUCTS = (
    _card("Poker Deck", "poker", 825, 1125),
    _card("Euro Poker Deck", "tcg", 825, 1125),
    _card("Bridge Deck", "bridge", 750, 1125),
    _card("Tarot Deck", "tarot", 900, 1500),
    _card("Mini Deck", "mini", 600, 825),
    _card("Square Deck", "square", 1125, 1125),
    _card("Small Square Deck", "small-square", 825, 825),
    _trimmed("Euro Square Deck", "card", 900, 900),
    _trimmed("Jumbo Deck", "card", 1125, 1725),
    _trimmed("Micro Deck", "card", 450, 600),
    _trimmed("Domino Deck", "card", 600, 1125),
    _trimmed("Circle Deck", "card", 1125, 1125, "circle"),
    _hexagon("Hex Deck", "card", 1200, 1050, 3.25),
    *(_trimmed(f"{name} Circle Chit", "token", side, side, "circle") for name, side in _CHITS.items()),
    *(_trimmed(f"{name} Square Chit", "token", side, side) for name, side in _CHITS.items()),
    *(_trimmed(f"{name} Square Tile", "tile", side, side) for name, side in _SQUARE_TILES.items()),
    _hexagon("Small Hex Tile", "tile", 675, 600, 1.75),
    _hexagon("Medium Hex Tile", "tile", 825, 750, 2.2),
    _hexagon("Large Hex Tile", "tile", 1200, 1050, 3.25),
    *(_trimmed(name, "mat", side, side) for name, side in _MATS.items()),
    _trimmed("Bi-Fold Game Board", "board", 2775, 5475),
    _trimmed("Quad-Fold Game Board", "board", 5475, 5475),
    _trimmed("Large Quad-Fold Game Board", "board", 6075, 6075),
    _trimmed("Six-Fold Game Board", "board", 8175, 5475),
)

MAKE_PLAYING_CARDS_PRODUCTS = (
    _card("2.5 x 3.5 in poker cards", "poker", 822, 1122),
    _card("63 x 88 mm cards", "tcg", 816, 1110),
    _card("bridge cards", "bridge", 747, 1122),
    _card("tarot cards", "tarot", 897, 1497),
    _card("mini cards", "mini", 597, 822),
    _card("2.5 in square cards", "small-square", 822, 822),
)
