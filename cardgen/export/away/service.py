"""Pictures for a print service to upload, at its exact sizes."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, counted, listed, quoted
from cardgen.export.away.darkroom import write_pngs
from cardgen.export.away.sides import card_count, deck_stem, reaching, sides_of
from cardgen.export.away.white_edges import white_edges
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.export.pixels import Shot
from cardgen.export.press import Press
from cardgen.render.kit import Bleeds, DrawnDeck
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
class Service:
    """An exporter. `products` goes by our names for card sizes."""

    folder: str
    name: str
    products: Mapping[str, Product]

    @property
    def bleed(self) -> float:
        """The most that any of its products has."""
        sides = (zip(product.frame, CARD_SIZES[size], strict=True) for size, product in self.products.items())
        return round(max(whole - trim for own in sides for whole, trim in own) / 2, 3)

    def bleeds(self, options: Options) -> Bleeds:
        return reaching(self.bleed)

    def export(self, job: Job) -> Exported:
        decks = job.kit.filled_decks
        products = [self._product(drawn, job) for drawn in decks]
        # The service's resolution is fixed, so a --dpi that is meant for another format must not thin the photographs.
        press = job.press if job.press.dpi == _DPI else Press(_DPI)
        files, written = [], []
        for drawn, product in zip(decks, products, strict=True):
            folder = f"{self.folder}/{deck_stem(drawn)}"
            files += [(f"{folder}/{name}", shot) for name, shot in _shots(drawn, product)]
            job.create(f"{folder}/counts.csv").write_bytes(_counts(drawn))
            how = f"upload as {product.name}, {product.width} x {product.height} px"
            written.append(Written(folder, card_count(drawn), None, how))
        write_pngs(job, files, _DPI, press)
        return Exported(tuple(written), white_edges(job.kit, self.bleed, press), tuple(self._notes(job)))

    def _product(self, drawn: DrawnDeck, job: Job) -> Product:
        deck = drawn.deck
        if product := self.products.get(size_name(deck.size, CARD_SIZES) or ""):
            return product
        offered = listed([f"{size} ({CARD_SIZES[size]})" for size in self.products])
        others = ", or leave the deck out with --only" if len(job.kit.filled_decks) > 1 else ""
        raise CardgenError(
            f"{self.name} does not offer {deck.size}, the size of the deck "
            f"{quoted(deck.name)}; the sizes for it are {offered}",
            f"a card is never stretched: set the deck's `size` to one of these{others}",
        )

    def _notes(self, job: Job) -> Iterator[str]:
        for drawn in job.kit.filled_decks:
            if bare := sum(design.card.count for design in drawn.designs if design.back is None):
                yield f"{drawn.deck.name} has {counted(bare, 'card')} with no back; {self.name} will ask for one"
        if boards := [drawn.board.name for drawn in job.kit.boards]:
            yield f"--to {self.folder} holds cards only: print {listed(boards)} with --to pdf"


def _shots(drawn: DrawnDeck, product: Product) -> Iterator[tuple[str, Shot]]:
    """A landscape front is turned clockwise and its back the other way, so that their tops share one edge."""
    landscape = is_landscape(drawn.deck.size)
    for design in drawn.designs:
        for (name, face), turn in zip(sides_of(design, "png").items(), (90, 270), strict=False):
            yield name, Shot(face, product.frame, product.width, product.height, turn if landscape else 0)


def _counts(drawn: DrawnDeck) -> bytes:
    """Ids start with a letter, a digit or `_`, so a spreadsheet takes no cell for a formula."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(("front", "back", "count"))
    for design in drawn.designs:
        front, back, *_ = *sides_of(design, "png"), ""
        table.writerow((front, back, design.card.count))
    # Excel reads other alphabets rightly only after a byte order mark, which simple readers trip over.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
