"""The preview's images, each drawn when the browser asks for it: faces as SVG, and print sheets as PNG."""

import hashlib
import io
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from cardgen.diagnostics import CardgenError, Diagnostic, Fault, counted
from cardgen.export.job import Job
from cardgen.export.printable.batches import batch_warnings, plan_batch, plan_board
from cardgen.export.printable.draw_sheets import SIDE_NAMES, board_contents, draw_pages, draw_tile
from cardgen.export.printable.page_parts import how_to_print
from cardgen.model.outline import Outline
from cardgen.pdf.document import Document
from cardgen.pdf.drawing import PageDrawer
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.preview.json_views import BOARD_SAFE, Json
from cardgen.preview.snapshot import Snapshot, key_of
from cardgen.render.face import Face, arts_of
from cardgen.render.face_svg import face_svg
from cardgen.render.images.raster import Raster
from cardgen.render.rendered import RenderedBoard, RenderedDeck
from cardgen.sheets.board_tiles import Tile
from cardgen.sheets.card_sheets import PageLayout
from cardgen.sheets.geometry import intersection
from cardgen.units import MM_PER_INCH, Rect, Size

# Faces embed their pictures at twice these.
SMALL_DPI = 90
LARGE_DPI = 200
_KEPT_CHARACTERS = 48_000_000

_SHEET_DPI = 130
_MOST_PIXELS_A_SIDE = 3000


class PictureChanged(Exception):
    """A picture's file is no longer the one that the face was drawn with."""


class _Guides(NamedTuple):
    """The lines of all pieces on a page, as SVG paths. `bleed` is the outer edge, and the cut lies within."""

    cut: str
    bleed: str
    safe: str


@dataclass(frozen=True, slots=True)
class _PreviewPage:
    """A page of a PDF file that can be drawn on its own. `key` changes whenever its look does."""

    key: str
    caption: str
    faces: tuple[Face, ...]
    draw: Callable[[PageDrawer], None]
    guides: _Guides


class _PlannedFile(NamedTuple):
    """The pages of one deck or board, with a line about them."""

    about: str
    size: Size
    pages: list[_PreviewPage]
    warnings: tuple[Diagnostic, ...] = ()


class FaceSvgs:
    """Draws faces as SVG for a screen. Use it from one thread at a time.

    Scaling a photograph is slow, so the latest are kept for other cards and later saves.
    """

    def __init__(self) -> None:
        self._pictures: OrderedDict[tuple[str, float, float], str] = OrderedDict()

    def svg(self, face: Face, bleed: float, dpi: float) -> bytes:
        """A face's SVG file, with `bleed` mm around it. Raises PictureChanged."""
        return face_svg(face, bleed, dpi, searchable=False, link=self._data_uri).encode(errors="replace")

    def _data_uri(self, raster: Raster, width: float, dpi: float) -> str:
        key, pictures = (raster.digest, width, dpi), self._pictures
        if key not in pictures:
            data = read_unchanged(raster)
            pictures[key] = replace(raster, read=lambda: data).data_uri(width, dpi)
            while len(pictures) > 1 and sum(map(len, pictures.values())) > _KEPT_CHARACTERS:
                pictures.popitem(last=False)
        pictures.move_to_end(key)
        return pictures[key]


class SheetImages:
    """Lists the print sheets of one snapshot in `files`, and draws them. Use it from one thread at a time."""

    def __init__(self, snapshot: Snapshot, converter: SvgConverter) -> None:
        self._snapshot = snapshot
        self._pages: dict[str, _PreviewPage] = {}
        self.files: list[Json] = []
        if rendered := snapshot.rendered:
            self._job = Job(
                rendered=rendered, options=snapshot.options, converter=converter, stage=Path(), folder=Path()
            )
            self.files += [self._file(drawn.deck.name, partial(self._deck, drawn)) for drawn in rendered.filled_decks]
            self.files += [
                self._file(drawn.board.name, partial(self._board, drawn)) for drawn in rendered.boards_and_pages
            ]

    def png(self, key: str) -> bytes | None:
        """Draw the page with that key, if there is one.

        Raises PictureChanged, and CardgenError for art that cannot be converted.
        """
        from cardgen.pdf.rasterize import first_page_image

        if (page := self._pages.get(key)) is None:
            return None
        for raster in {raster for art in arts_of(page.faces) for raster, _ in art.rasters}:
            read_unchanged(raster)
        pdf, png = io.BytesIO(), io.BytesIO()
        with Document(pdf, self._job.converter, typesetter=self._job.rendered.typesetter) as document:
            page.draw(PageDrawer(document))
        dpi = min(_SHEET_DPI, _MOST_PIXELS_A_SIDE / max(document.size) * MM_PER_INCH)
        first_page_image(pdf.getvalue(), document.size, dpi).save(png, "PNG", compress_level=1)
        return png.getvalue()

    def _file(self, name: str, plan: Callable[[], _PlannedFile]) -> Json:
        try:
            about, size, pages, warnings = plan()
        except CardgenError as problem:
            return {"name": name, "pages": [], "problems": [{"message": problem.message, "hint": problem.hint}]}
        self._pages.update((page.key, page) for page in pages)
        guides = {lines: index for index, lines in enumerate(dict.fromkeys(page.guides for page in pages))}
        listed = {
            "pages": [(page.key, page.caption, guides[page.guides]) for page in pages],
            "guides": [lines._asdict() for lines in guides],
        }
        shown = self._snapshot.decks.get(name) or self._snapshot.boards[name]
        return {
            "name": name,
            "about": about,
            "size": size,
            "stale": bool(shown.stale),
            **listed,
            "problems": list(map(asdict, warnings)),
        }

    def _deck(self, drawn: RenderedDeck) -> _PlannedFile:
        batch = plan_batch([drawn], self._job.options.printer)
        plan, deck = batch.plan, drawn.deck
        guides = cache(lambda layout: _card_guides(layout, deck.safe))

        def pages() -> Iterator[_PreviewPage]:
            for page in plan.pages:
                placed = ((batch.copies[page.numbers[at.slot]], at.side) for at in page.layout.placements)
                faces = [design.front if side == "front" else design.back for design, side in placed]
                caption = f"Sheet {page.sheet}, {SIDE_NAMES[page.layout.side]}"
                draw = partial(draw_pages, self._job, batch=batch, pages=[page], name=deck.name)
                # How many pieces there are decides their pattern.
                corners = [at.trim[:2] for at in page.layout.placements[:2]], plan.page
                yield self._page(
                    caption, faces, draw, guides(page.layout), deck.name, plan.sheets, plan.printer.backs, corners
                )

        how = how_to_print(plan.page, plan.printer.flip if plan.printer.backs == "duplex" else None)
        about = self._about(counted(drawn.count, deck.piece), plan.sheets, how)
        return _PlannedFile(about, plan.page, list(pages()), tuple(batch_warnings(batch)))

    def _board(self, drawn: RenderedBoard) -> _PlannedFile:
        plan, pages = plan_board(self._job, drawn), []
        board = drawn.board
        for number, tile in enumerate(plan.tiles * board.count, 1):
            draw = partial(draw_tile, self._job, drawn=drawn, plan=plan, number=number)
            caption = f"Copy {(number - 1) // len(plan.tiles) + 1}, tile" if board.count > 1 else "Tile"
            caption = f"Sheet {number}" if board.kind == "page" else f"{caption} {tile.name}"
            key_parts = board.name, board.grid, board.count
            pages.append(self._page(caption, [drawn.face], draw, _tile_guides(tile), *key_parts))
        return _PlannedFile(self._about(board_contents(board), len(pages), how_to_print(plan.page)), plan.page, pages)

    def _page(
        self, caption: str, faces: list[Face | None], draw: Callable[[PageDrawer], None], guides: _Guides, *more: object
    ) -> _PreviewPage:
        """A page, with a key made from its faces and from `more`, which is whatever else decides its look."""
        keys = [face and self._snapshot.keys[face] for face in faces]
        key = key_of(self._snapshot.run, self._job.rendered.game.name, caption, keys, *more)
        return _PreviewPage(key, caption, tuple(filter(None, faces)), draw, guides)

    def _about(self, what: str, sheets: int, how: str) -> str:
        return f"{what} on {counted(sheets, 'sheet')} of {self._job.options.printer.paper_name}, {how}"


def _card_guides(layout: PageLayout, safe: float) -> _Guides:
    cuts = [(at.cut, at) for at in layout.placements]
    cut = "".join(outline.path for outline, _ in cuts)
    # Beside a neighbor, a piece has less bleed than it has room for at the sheet's edge.
    bleeds = (_box(at.clip) if outline.is_box else outline.grown(at.reach).path for outline, at in cuts)
    return _Guides(cut, "".join(bleeds), "".join(outline.grown(-safe).path for outline, _ in cuts))


def _tile_guides(tile: Tile) -> _Guides:
    cut = tile.piece
    safe = intersection(cut, tile.board.grown(-BOARD_SAFE))
    whole = Rect.around((*cut.corners, *tile.clip.corners))
    return _Guides(_box(cut), _box(whole), _box(safe))


def _box(box: Rect) -> str:
    return Outline("rectangle", box).path


def read_unchanged(raster: Raster) -> bytes:
    """Read a picture's file, or raise PictureChanged if it has changed.

    The browser keeps a face for good, so it must never get another picture under the old name.
    """
    try:
        data = raster.read()
    except Fault:
        raise PictureChanged from None
    if not hashlib.sha256(data).hexdigest().startswith(raster.digest.partition("+")[0]):
        raise PictureChanged
    return data
