"""`--to gamecrafter` and `--to makeplayingcards`: pictures to upload to a print service, at its exact sizes."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cardgen.diagnostics import CardgenError, counted, quoted
from cardgen.export.bleed_check import white_edges
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.export.png import write_pngs
from cardgen.export.products import (
    DPI,
    GAME_CRAFTER_PRODUCTS,
    MAKE_PLAYING_CARDS_PRODUCTS,
    Product,
    fitting,
    nearest_product,
)
from cardgen.export.sides import card_bleeds, card_count, deck_stem, sides_of
from cardgen.model.game import Board, Deck
from cardgen.pdf.rasterize import RasterRequest
from cardgen.render.face import Face
from cardgen.render.result import Bleeds, Design, RenderedDeck
from cardgen.sheets.printer import is_landscape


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
        sides = (zip(it.frame, it.outline.size, strict=True) for it in self.products if not it.outline.is_hexagon)
        return round(max(whole - trim for own in sides for whole, trim in own) / 2, 3)

    def bleeds(self, options: Options) -> Bleeds:
        return card_bleeds(self.bleed)

    def export(self, job: Job) -> Exported:
        decks = [(drawn, self._deck_product(drawn.deck, job)) for drawn in job.rendered.filled_decks]
        boards = [(drawn, product) for drawn in job.rendered.boards if (product := fitting(drawn.board, self.products))]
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
            written.append(Written(folder, card_count(drawn), None, _how(product)))
        for it, product in boards:
            files.append((name := f"{self.folder}/{it.board.name}.png", _request(it.face, product, 90)))
            written.append(Written(name, counted(it.board.count, "board"), None, _how(product)))
        # The service's resolution is fixed, so a --dpi that is meant for another format must not thin the photographs.
        converter = job.converter.at(DPI)
        write_pngs(job, files, DPI, converter)
        sent = replace(job.rendered, boards=tuple(drawn for drawn, _ in boards))
        return Exported(tuple(written), white_edges(sent, self.bleed, converter), tuple(self._notes(job)))

    def _deck_product(self, deck: Deck, job: Job) -> Product:
        if product := fitting(deck, self.products):
            return product
        others = ", or leave the deck out with --only" if len(job.rendered.filled_decks) > 1 else ""
        own = f"use --to png --bleed 0.125in, and fit the pictures to {self.name}'s own template"
        raise CardgenError(
            f"--to {self.folder} knows no {deck.piece} of {deck.outline}, the size of the deck {quoted(deck.name)}",
            (self._nearest(deck) or own) + others,
        )

    def _nearest(self, piece: Deck | Board) -> str | None:
        if (product := nearest_product(piece, self.products)) is None:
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
        for board in (it.board for it in job.rendered.boards if not fitting(it.board, self.products)):
            if nearest := self._nearest(board):
                yield f"{board.name} is left out, as {self.name} has no board of {board.outline}; {nearest}"
            else:
                yield f"--to {self.folder} holds no such board: print {board.name} with --to pdf"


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
        {f"{it.stem}[face,{it.card.count}].png": it.front}
        | ({"back.png" if shared else f"{it.stem}[back].png": it.back} if it.back else {})
        for it in drawn.designs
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


GAME_CRAFTER = PrintService("gamecrafter", "The Game Crafter", GAME_CRAFTER_PRODUCTS, has_bulk_upload=True)
MAKE_PLAYING_CARDS = PrintService("makeplayingcards", "MakePlayingCards", MAKE_PLAYING_CARDS_PRODUCTS)
