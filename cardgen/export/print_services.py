"""`--to gamecrafter` and `--to makeplayingcards`: pictures to upload to a print service, at its exact sizes.

docs/exporting.md says where the sizes come from.
"""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, counted, listed, quoted
from cardgen.export.bleed_check import white_edges
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.export.png import write_pngs
from cardgen.export.sides import card_bleeds, card_count, deck_stem, sides_of
from cardgen.pdf.rasterize import RasterRequest
from cardgen.render.result import Bleeds, RenderedDeck
from cardgen.sheets.printer import is_landscape
from cardgen.units import CARD_SIZES, MM_PER_INCH, Size, size_name

_DPI = 300


class Product(NamedTuple):
    """What the service calls a deck of one size, and the pixels of an upright card with its bleed."""

    name: str
    width: int
    height: int

    @property
    def frame(self) -> Size:
        return Size(self.width / _DPI * MM_PER_INCH, self.height / _DPI * MM_PER_INCH)


@dataclass(frozen=True, slots=True)
class PrintService:
    """The exporter for one print service. `products` goes by our names for card sizes."""

    folder: str
    name: str
    products: Mapping[str, Product]

    @property
    def bleed(self) -> float:
        """The largest bleed of any of its products."""
        sides = (zip(product.frame, CARD_SIZES[size], strict=True) for size, product in self.products.items())
        return round(max(whole - trim for own in sides for whole, trim in own) / 2, 3)

    def bleeds(self, options: Options) -> Bleeds:
        return card_bleeds(self.bleed)

    def export(self, job: Job) -> Exported:
        decks = job.rendered.filled_decks
        products = [self._product(drawn, job) for drawn in decks]
        # The service's resolution is fixed, so a --dpi that is meant for another format must not thin the photographs.
        converter = job.converter.at(_DPI)
        files, written = [], []
        for drawn, product in zip(decks, products, strict=True):
            folder = f"{self.folder}/{deck_stem(drawn)}"
            files += [(f"{folder}/{name}", request) for name, request in _requests(drawn, product)]
            job.create(f"{folder}/counts.csv").write_bytes(_counts_csv(drawn))
            how = f"upload as {product.name}, {product.width} x {product.height} px"
            written.append(Written(folder, card_count(drawn), None, how))
        write_pngs(job, files, _DPI, converter)
        return Exported(tuple(written), white_edges(job.rendered, self.bleed, converter), tuple(self._notes(job)))

    def _product(self, drawn: RenderedDeck, job: Job) -> Product:
        deck = drawn.deck
        others = ", or leave the deck out with --only" if len(job.rendered.filled_decks) > 1 else ""
        if deck.outline.kind != "rectangle" or deck.piece != "card":
            raise CardgenError(
                f"--to {self.folder} makes only rectangular cards, "
                f"and the deck {quoted(deck.name)} has {deck.piece}s ({deck.outline})",
                f"use --to png --bleed 0.125in, and fit the pictures to {self.name}'s own template{others}",
            )
        if product := self.products.get(size_name(deck.size, CARD_SIZES) or ""):
            return product
        offered = listed([f"{size} ({CARD_SIZES[size]})" for size in self.products])
        raise CardgenError(
            f"{self.name} does not offer {deck.size}, the size of the deck "
            f"{quoted(deck.name)}; the sizes for it are {offered}",
            f"a card is never stretched: set the deck's `size` to one of these{others}",
        )

    def _notes(self, job: Job) -> Iterator[str]:
        for drawn in job.rendered.filled_decks:
            if backless := sum(design.card.count for design in drawn.designs if design.back is None):
                yield f"{drawn.deck.name} has {counted(backless, 'card')} with no back; {self.name} will ask for one"
            if drawn.deck.outline.corner:
                yield f"{self.name} cuts its own corners, whatever the `corner` of {drawn.deck.name}"
        if boards := [drawn.board.name for drawn in job.rendered.boards]:
            yield f"--to {self.folder} holds cards only: print {listed(boards)} with --to pdf"


def _requests(drawn: RenderedDeck, product: Product) -> Iterator[tuple[str, RasterRequest]]:
    """The pictures of a deck, by file name.

    A landscape front is turned clockwise and its back the other way, so that their tops share one edge.
    """
    landscape = is_landscape(drawn.deck.size)
    for design in drawn.designs:
        for (name, face), turn in zip(sides_of(design, "png").items(), (90, 270), strict=False):
            yield name, RasterRequest(face, product.frame, product.width, product.height, turn if landscape else 0)


def _counts_csv(drawn: RenderedDeck) -> bytes:
    """The table of copies. Ids start with a letter, a digit or `_`, so no cell is taken for a formula."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(("front", "back", "count"))
    for design in drawn.designs:
        front, back, *_ = *sides_of(design, "png"), ""
        table.writerow((front, back, design.card.count))
    # Excel reads other alphabets rightly only after a byte order mark, which simple readers trip over.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


GAME_CRAFTER = PrintService(
    "gamecrafter",
    "The Game Crafter",
    {
        "poker": Product("Poker Deck", 825, 1125),
        "tcg": Product("Euro Poker Deck", 825, 1125),
        "bridge": Product("Bridge Deck", 750, 1125),
        "tarot": Product("Tarot Deck", 900, 1500),
        "mini": Product("Mini Deck", 600, 825),
        "square": Product("Square Deck", 1125, 1125),
        "small-square": Product("Small Square Deck", 825, 825),
    },
)


MAKE_PLAYING_CARDS = PrintService(
    "makeplayingcards",
    "MakePlayingCards",
    {
        "poker": Product("2.5 x 3.5 in poker cards", 822, 1122),
        "tcg": Product("63 x 88 mm cards", 816, 1110),
        "bridge": Product("bridge cards", 747, 1122),
        "tarot": Product("tarot cards", 897, 1497),
        "mini": Product("mini cards", 597, 822),
        "small-square": Product("2.5 in square cards", 822, 822),
    },
)
