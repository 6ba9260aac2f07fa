"""The print sheets: the very pages that a build writes, drawn one at a time and turned into pixels."""

import io
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pypdfium2

from cardgen.diagnostics import CardgenError, Diagnostic, counted
from cardgen.export.document import Document
from cardgen.export.home.advice import warnings_on
from cardgen.export.home.board_sheets import draw_tile, plan_board
from cardgen.export.home.card_sheets import SIDES, draw_pages, plan_batch
from cardgen.export.home.pen import Pen
from cardgen.export.home.settings import how_to_print, printer_of
from cardgen.export.job import Job
from cardgen.export.press import Press
from cardgen.preview.as_json import Json
from cardgen.preview.edition import Edition, key_of
from cardgen.preview.faces import unchanged_data
from cardgen.render.face import Face, Stamp
from cardgen.render.kit import DrawnBoard, DrawnDeck
from cardgen.units import Size

_DPI = 130
_POINTS_PER_INCH = 72
_MOST_PIXELS_A_SIDE = 3000


@dataclass(frozen=True, slots=True)
class _Page:
    key: str
    caption: str
    faces: tuple[Face, ...]
    draw: Callable[[Pen], None]


class _Planned(NamedTuple):
    about: str
    size: Size
    pages: list[_Page]
    warnings: tuple[Diagnostic, ...] = ()


class Sheets:
    """One edition's. pdfium allows one thread at a time."""

    def __init__(self, edition: Edition, press: Press) -> None:
        self._edition = edition
        self._pages: dict[str, _Page] = {}
        self.files: list[Json] = []
        if kit := edition.kit:
            self._job = Job(kit=kit, options=edition.options, press=press, stage=Path(), folder=Path())
            self.files += [self._file(it.deck.name, partial(self._deck, it)) for it in kit.filled_decks]
            self.files += [self._file(it.board.name, partial(self._board, it)) for it in kit.boards]

    def png(self, key: str) -> bytes | None:
        """None if no page has that key. Raises Outdated, and CardgenError for art that cannot be converted."""
        if (page := self._pages.get(key)) is None:
            return None
        arts = {layer.art for face in page.faces for layer in face.layers if isinstance(layer, Stamp)}
        for raster in {raster for art in arts if art not in self._job.press.forms for raster, _ in art.rasters}:
            unchanged_data(raster)
        pdf, png = io.BytesIO(), io.BytesIO()
        with Document(pdf, self._job.press, typesetter=self._job.kit.typesetter) as document:
            page.draw(Pen(document))
        with pypdfium2.PdfDocument(pdf.getvalue()) as opened, closing(opened[0]) as first:
            scale = min(_DPI / _POINTS_PER_INCH, _MOST_PIXELS_A_SIDE / max(first.get_size()))
            with closing(first.render(scale)) as bitmap:
                bitmap.to_pil().save(png, "PNG", compress_level=1)
        return png.getvalue()

    def _file(self, name: str, plan: Callable[[], _Planned]) -> Json:
        try:
            about, size, pages, warnings = plan()
        except CardgenError as problem:
            return {"name": name, "pages": [], "problems": [{"message": problem.message, "hint": problem.hint}]}
        self._pages.update((page.key, page) for page in pages)
        listed = [(page.key, page.caption) for page in pages]
        return {"name": name, "about": about, "size": size, "pages": listed, "problems": list(map(asdict, warnings))}

    def _deck(self, drawn: DrawnDeck) -> _Planned:
        batch = plan_batch(drawn, printer_of(self._job.options))
        plan, deck = batch.plan, drawn.deck

        def pages() -> Iterator[_Page]:
            for page in plan.pages:
                placed = ((batch.copies[page.first + at.slot], at.side) for at in page.layout.placements)
                faces = [design.front if side == "front" else design.back for design, side in placed]
                caption = f"Sheet {page.sheet}, {SIDES[page.layout.side]}"
                draw = partial(draw_pages, self._job, batch=batch, pages=[page], name=deck.name)
                yield self._page(caption, faces, draw, deck.name, plan.sheets, plan.printer.backs)

        how = how_to_print(plan.slots.page, plan.printer.flip if plan.printer.backs == "duplex" else None)
        about = self._about(counted(plan.cards, "card"), plan.sheets, how)
        return _Planned(about, plan.slots.page, list(pages()), tuple(warnings_on(batch)))

    def _board(self, drawn: DrawnBoard) -> _Planned:
        plan, pages = plan_board(self._job, drawn), []
        for number, tile in enumerate(plan.tiles, 1):
            draw = partial(draw_tile, self._job, drawn=drawn, plan=plan, number=number)
            pages.append(self._page(f"Tile {tile.name}", [drawn.face], draw, drawn.board.name, drawn.board.grid))
        return _Planned(self._about("a board", len(pages), how_to_print(plan.page)), plan.page, pages)

    def _page(self, caption: str, faces: list[Face | None], draw: Callable[[Pen], None], *more: object) -> _Page:
        """`more` is whatever else decides the page's look."""
        keys = [face and self._edition.keys[face] for face in faces]
        key = key_of(self._edition.run, self._job.kit.game.name, caption, keys, *more)
        return _Page(key, caption, tuple(filter(None, faces)), draw)

    def _about(self, what: str, sheets: int, how: str) -> str:
        return f"{what} on {counted(sheets, 'sheet')} of {printer_of(self._job.options).paper_name}, {how}"
