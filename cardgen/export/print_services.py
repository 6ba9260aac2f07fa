"""`--to gamecrafter` and `--to makeplayingcards`: pictures at the exact sizes of a print service's products.

docs/exporting.md says where the sizes come from.
"""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, counted, quoted
from cardgen.export.bleed_check import white_edges
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job, Written
from cardgen.export.pieces import card_bleeds, deck_stem, piece_counts, sides_of
from cardgen.export.png import write_pngs
from cardgen.model.card_and_paper_sizes import CARD_SIZES, size_name
from cardgen.model.game import Board, Deck
from cardgen.model.outline import HEX_LENGTH, Outline, OutlineKind
from cardgen.pdf.rasterize import RasterRequest
from cardgen.render.face import Face
from cardgen.render.rendered import Bleeds, Design, RenderedDeck
from cardgen.sheets.printer import is_landscape
from cardgen.units import MM_PER_INCH, Rect, Size, inches

_DPI = 300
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
        return inches(self.width / _DPI, self.height / _DPI)

    def fits(self, outline: Outline) -> bool:
        """Their hexagons are not quite regular. Ours may touch their corners or their sides, or lie between."""
        if not _same_shape(outline, self.outline):
            return False
        if outline.is_hexagon:
            width, height = self.frame.grown(-_TRIMMED_PIXELS / 2 / _DPI * MM_PER_INCH)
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
        return str(size) if name == "tcg" else "{:g} x {:g} in".format(*(round(side / MM_PER_INCH, 3) for side in size))


def _card(name: str, size: str, width: int, height: int) -> Product:
    return Product(name, "card", Outline.rectangle(CARD_SIZES[size]), width, height)


def _trimmed(name: str, piece: str, width: int, height: int, kind: OutlineKind = "rectangle") -> Product:
    size = inches((width - _TRIMMED_PIXELS) / _DPI, (height - _TRIMMED_PIXELS) / _DPI)
    return Product(name, piece, Outline(kind, Rect(0, 0, *size)), width, height)


def _hexagon(name: str, piece: str, width: int, height: int, inches_across: float) -> Product:
    return Product(name, piece, Outline.regular("flat-hex", inches_across * MM_PER_INCH), width, height)


_CHITS = {"Small": 225, "Medium": 300, "Large": 375}
_SQUARE_TILES = {"Mini": 450, "Small": 675, "Medium": 825, "Large": 1125}
_MATS = {"Small Square Mat": 1275, "Quarter Board": 1575, "Square Mat": 2475, "Large Square Mat": 3075}

_GAME_CRAFTER_PRODUCTS = (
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

_MAKE_PLAYING_CARDS_PRODUCTS = (
    _card("2.5 x 3.5 in poker cards", "poker", 822, 1122),
    _card("63 x 88 mm cards", "tcg", 816, 1110),
    _card("bridge cards", "bridge", 747, 1122),
    _card("tarot cards", "tarot", 897, 1497),
    _card("mini cards", "mini", 597, 822),
    _card("2.5 in square cards", "small-square", 822, 822),
)


@dataclass(frozen=True, slots=True)
class PrintService:
    """The exporter for one print service."""

    folder: str
    name: str
    products: Sequence[Product]
    has_bulk_upload: bool = False

    @property
    def bleed(self) -> float:
        """The largest bleed of its rectangles. A hexagon's picture may have a little more, far outside the cut."""
        sides = (
            zip(product.frame, product.outline.size, strict=True)
            for product in self.products
            if not product.outline.is_hexagon
        )
        return round(max(whole - trim for own in sides for whole, trim in own) / 2, 3)

    def bleeds(self, options: Options) -> Bleeds:
        return card_bleeds(self.bleed)

    def export(self, job: Job) -> Exported:
        decks = [(drawn, self._deck_product(drawn.deck, job)) for drawn in job.rendered.filled_decks]
        boards = [
            (drawn, product) for drawn in job.rendered.boards if (product := _fitting(drawn.board, self.products))
        ]
        files: list[tuple[str, RasterRequest]] = []
        written = []
        for drawn, product in decks:
            folder = f"{self.folder}/{deck_stem(drawn)}"
            sides = _file_names(drawn, self.has_bulk_upload and job.options.bulk_names)
            requests = {
                f"{folder}/{name}": _request(face, product, turn)
                for own in sides
                for (name, face), turn in zip(own.items(), (90, 270), strict=False)
            }
            files += requests.items()
            job.create(f"{folder}/counts.csv").write_bytes(_counts_csv(drawn.designs, sides))
            written.append(Written(folder, piece_counts([drawn]), None, _how(product)))
        for (board, face, _), product in boards:
            files.append((name := f"{self.folder}/{board.name}.png", _request(face, product, 90)))
            written.append(Written(name, counted(board.count, "board"), None, _how(product)))
        # The service's resolution is fixed, so a --dpi that is meant for another format must not thin the photographs.
        converter = job.converter.at(_DPI)
        write_pngs(job, files, _DPI, converter)
        sent = replace(job.rendered, boards=tuple(drawn for drawn, _ in boards))
        return Exported(tuple(written), white_edges(sent, self.bleed, converter), tuple(self._notes(job)))

    def _deck_product(self, deck: Deck, job: Job) -> Product:
        if product := _fitting(deck, self.products):
            return product
        others = ", or leave the deck out with --only" if len(job.rendered.filled_decks) > 1 else ""
        own = f"use --to png --bleed 0.125in, and fit the pictures to {self.name}'s own template"
        raise CardgenError(
            f"--to {self.folder} knows no {deck.piece} of {deck.outline}, the size of the deck {quoted(deck.name)}",
            (self._nearest(deck) or own) + others,
        )

    def _nearest(self, piece: Deck | Board) -> str | None:
        if (product := _nearest_product(piece, self.products)) is None:
            return None
        at = piece.at("size")
        place = f"{at.file}:{at.line}" if at.line else at.file
        return f"the nearest is {product.name} ({product.outline}): at {place}, write `size: {product.size_for(piece)}`"

    def _notes(self, job: Job) -> Iterator[str]:
        for drawn in job.rendered.filled_decks:
            if backless := sum(design.card.count for design in drawn.designs if design.back is None):
                pieces = counted(backless, drawn.deck.piece)
                yield f"{drawn.deck.name} has {pieces} with no back; {self.name} will ask for one"
            if drawn.deck.outline.corner:
                yield f"{self.name} cuts its own corners, whatever the `corner` of {drawn.deck.name}"
        for board in (drawn.board for drawn in job.rendered.boards if not _fitting(drawn.board, self.products)):
            if nearest := self._nearest(board):
                yield f"{board.name} is left out, as {self.name} has no board of {board.outline}; {nearest}"
            else:
                yield f"--to {self.folder} holds no such board: print {board.name} with --to pdf"


def _fitting(piece: Deck | Board, products: Sequence[Product]) -> Product | None:
    """The product of a piece's shape and size. Of a card and a tile that both fit, its `piece` decides."""
    found = (product for product in _offered(piece, products) if product.fits(piece.outline))
    return min(found, key=lambda product: _other_kind(piece, product), default=None)


def _nearest_product(piece: Deck | Board, products: Sequence[Product]) -> Product | None:
    """The product of its shape that would change it least: in its proportions above all, and then in size."""

    def change(product: Product) -> float:
        short, long = (math.log(a / b) for a, b in zip(sorted(piece.size), sorted(product.outline.size), strict=True))
        return abs(short) + abs(long) + 4 * abs(short - long) + _other_kind(piece, product) / 2

    offered = (product for product in _offered(piece, products) if _same_shape(product.outline, piece.outline))
    return min(offered, key=change, default=None)


def _offered(piece: Deck | Board, products: Sequence[Product]) -> list[Product]:
    kinds = ("mat", "board") if isinstance(piece, Board) else ("card", "token", "tile", "mat")
    return [product for product in products if product.piece in kinds]


def _other_kind(piece: Deck | Board, product: Product) -> bool:
    return (isinstance(piece, Deck) and piece.piece == "card") != (product.piece == "card")


def _same_shape(ours: Outline, theirs: Outline) -> bool:
    return ours.kind == theirs.kind or (ours.is_hexagon and theirs.is_hexagon)


def _how(product: Product) -> str:
    return f"upload as {product.name}, {product.width} x {product.height} px"


def _request(face: Face, product: Product, turn: int) -> RasterRequest:
    """A face in the middle of its picture, at its true size. It is turned if it lies across the product.

    A front is turned clockwise and its back the other way, so that their tops share one edge.
    """
    across = product.width != product.height and is_landscape(face.size) != is_landscape(product.frame)
    return RasterRequest(face, product.frame, product.width, product.height, turn if across else 0)


def _file_names(drawn: RenderedDeck, bulk: bool) -> list[dict[str, Face]]:
    """For each design, its front and then its back, by file name."""
    if not bulk:
        return [sides_of(design, "png") for design in drawn.designs]
    shared = len({design.back for design in drawn.designs}) == 1 and len(drawn.designs) > 1
    return [
        {f"{design.stem}[face,{design.card.count}].png": design.front}
        | ({"back.png" if shared else f"{design.stem}[back].png": design.back} if design.back else {})
        for design in drawn.designs
    ]


def _counts_csv(designs: Sequence[Design], sides: Sequence[dict[str, Face]]) -> bytes:
    """The table of copies. Ids start with a letter, a digit or `_`, so no cell is taken for a formula."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(("front", "back", "count"))
    for design, names in zip(designs, sides, strict=True):
        front, back, *_ = *names, ""
        table.writerow((front, back, design.card.count))
    # Excel reads other alphabets rightly only after a byte order mark, which simple readers trip over.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


GAME_CRAFTER = PrintService("gamecrafter", "The Game Crafter", _GAME_CRAFTER_PRODUCTS, has_bulk_upload=True)
MAKE_PLAYING_CARDS = PrintService("makeplayingcards", "MakePlayingCards", _MAKE_PLAYING_CARDS_PRODUCTS)
