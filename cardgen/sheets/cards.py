"""Plans the file of a deck, or of several that share their sheets: its pages, and which piece lies where on each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cardgen.diagnostics import CardgenError
from cardgen.model.outline import Outline
from cardgen.sheets.geometry import overhang
from cardgen.sheets.packing import BlockRows, FilledSheet, Lot, Paper, own_sheets, shared_sheets
from cardgen.sheets.pages import PageLayout, page_layouts
from cardgen.sheets.printer import Printer, fit_hint
from cardgen.units import Size


class DeckToPrint(NamedTuple):
    """So many pieces of one outline. A message calls them `name`, like `the cards of maps`."""

    outline: Outline
    copies: int
    has_backs: bool = True
    name: str = "the cards"


class SheetPage(NamedTuple):
    """One page of a file. `sheet` counts from 1.

    A placement shows the piece `numbers[slot]`, counted from 0 through all the decks in their order.
    """

    sheet: int
    numbers: Sequence[int]
    layout: PageLayout


class SheetPlan(NamedTuple):
    """All the pages of a file, which take `sheets` of paper.

    `printer.backs` is "none" if no piece has a back. Separate backs are in `back_pages`.
    """

    printer: Printer
    page: Size
    sheets: int
    pages: tuple[SheetPage, ...]
    back_pages: tuple[SheetPage, ...]

    @property
    def layouts(self) -> list[PageLayout]:
        """Each distinct layout, in the order of the pages."""
        return list(dict.fromkeys(page.layout for page in self.pages + self.back_pages))

    @property
    def back_overhang(self) -> float:
        """How far the back offset pushes a piece into the margin."""
        printable, layouts = self.printer.printable(self.page), self.layouts if self.printer.moves_backs else []
        return max((overhang(at.trim, printable) for layout in layouts for at in layout.placements), default=0.0)


def plan_sheets(decks: Sequence[DeckToPrint], printer: Printer, pack: bool = False) -> SheetPlan:
    """Lay out one deck, or with `pack` any number. Raises CardgenError if a piece does not fit the paper."""
    printer = printer if any(deck.has_backs for deck in decks) else replace(printer, backs="none")
    sheets = fill_sheets(decks, printer, pack)
    layouts: dict[tuple[Paper, BlockRows], tuple[PageLayout, ...]] = {}
    pages: list[SheetPage] = []
    for number, (paper, rows, numbers) in enumerate(sheets, 1):
        if (paper, rows) not in layouts:
            layouts[paper, rows] = tuple(page_layouts(paper, rows, printer))
        pages += (SheetPage(number, numbers, layout) for layout in layouts[paper, rows])
    fronts, backs = (pages[::2], pages[1::2]) if printer.backs == "separate" else (pages, [])
    return SheetPlan(printer, sheets[0].paper.page, len(sheets), tuple(fronts), tuple(backs))


def fill_sheets(decks: Sequence[DeckToPrint], printer: Printer, pack: bool = False) -> list[FilledSheet]:
    """Only which pieces go on which sheet, which is enough to count them. Raises CardgenError as `plan_sheets` does."""
    lots, first = [], 0
    for deck in decks:
        _refuse_too_large(deck, printer)
        lots.append(Lot(deck.outline, range(first, first + deck.copies), deck.has_backs))
        first += deck.copies
    return shared_sheets(lots, printer) if pack else own_sheets(lots[0], printer) or []


def _refuse_too_large(deck: DeckToPrint, printer: Printer) -> None:
    def fits(other: Printer) -> bool:
        return own_sheets(Lot(deck.outline, [0], deck.has_backs), other) is not None

    if not fits(printer):
        folded = printer.backs == "fold" and deck.has_backs
        where = f"half a sheet of {printer.paper_name}" if folded else f"{printer.paper_name} paper"
        raise CardgenError(
            f"{deck.name} are {deck.outline.size}, too large for {where} with a {printer.margin:g} mm margin, "
            f"{printer.bleed:g} mm of bleed and crop marks",
            fit_hint(printer, fits) + "; cards are never scaled to fit",
        )
