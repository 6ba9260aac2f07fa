"""A board at its true size, split into tiles that each fit a sheet.

A tile has a glue flap on its right and at its foot, wherever another tile follows. That one is cut along the seam and
laid on the flap, so the flaps and their marks end up hidden.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import CardgenError
from cardgen.model.game import Grid
from cardgen.sheets.cut_marks import CAPTION_HEIGHT, MARK_ROOM, CaptionArea, crop_marks, find_captions
from cardgen.sheets.geometry import Segment, between, centered, fitted, intersection, overhang
from cardgen.sheets.printer import SLACK, Printer, fit_hint
from cardgen.units import Rect, Size, column_letters

ART_ON_FLAP = 3.0
"""The art runs this far onto a flap, so that a seam that gapes a little shows no white."""
_FLAP_WIDTH = 10.0
_EDGE = 2.0
"""Room for marks on each side of a tile."""
_SMALLEST_TILE = 20.0


class Seam(NamedTuple):
    """A strip of the page along a tile's seam with the tile `other`, which lies beside it or else above or below."""

    box: Rect
    beside: bool
    other: str


class Tile(NamedTuple):
    """The page of one tile.

    `part` is what it shows of the finished board, from the board's corner. All else is measured on the page.
    """

    name: str
    part: Rect
    board: Rect
    """Where the whole board would lie."""
    clip: Rect
    piece: Rect
    """What is cut out: its part of the board, and its flaps."""
    flaps: tuple[Seam, ...]
    cut_edges: tuple[Seam, ...]
    """Room in the waste along the edges that lie on other tiles' flaps, where the sheet has it."""
    marks: tuple[Segment, ...]
    label: CaptionArea | None
    scale: CaptionArea | None


class TilePlan(NamedTuple):
    """A board's tiles, row by row. A1 is at the top left, and A2 is to its right."""

    page: Size
    columns: int
    rows: int
    tiles: tuple[Tile, ...]


class _Tiling(NamedTuple):
    """One way to split a board: where its seams lie, with the board's own edges."""

    page: Size
    xs: Sequence[float]
    ys: Sequence[float]

    @property
    def sheets(self) -> int:
        return (len(self.xs) - 1) * (len(self.ys) - 1)


def plan_tiles(board: Size, grid: Grid | None, printer: Printer, name: str = "the board", copies: int = 1) -> TilePlan:
    """Split a board, of which there are `copies`, into the fewest tiles.

    Raises CardgenError, which speaks of `name`, if the paper has no room for a tile, or is far too small.
    """
    tiling = _best_tiling(board, grid, printer)
    if tiling is None:
        raise CardgenError(
            f"{printer.paper_name} paper with a {printer.margin:g} mm margin has no room for a tile of {name}",
            fit_hint(printer, lambda other: _best_tiling(board, grid, other) is not None),
        )
    if (sheets := tiling.sheets * copies) > limits.BOARD_SHEETS:
        raise CardgenError(
            f"{name} would take {sheets:,} sheets of {printer.paper_name} paper, "
            f"and the limit is {limits.BOARD_SHEETS:,}",
            "pass a larger --paper, or check the board's size" + " and count" * (copies > 1),
        )
    columns, rows = len(tiling.xs) - 1, len(tiling.ys) - 1
    tiles = tuple(_tile(tiling, row, column, printer) for row in range(rows) for column in range(columns))
    return TilePlan(tiling.page, columns, rows, tiles)


def plan_page(size: Size, printer: Printer, name: str) -> TilePlan:
    """A page, whole on one sheet. It has cut marks if there is room for them, and is shrunk if it must be."""
    if (tiling := _best_tiling(size, None, printer)) and tiling.sheets == 1:
        return plan_tiles(size, None, printer)
    sheet = printer.pages[size.width > size.height]
    room = printer.printable(sheet)
    if min(room.width, room.height) < _SMALLEST_TILE:
        message = f"{printer.paper_name} paper with a {printer.margin:g} mm margin has no room for {name}"
        raise CardgenError(message, "pass a larger --paper, or a smaller --margin")
    at = fitted(size, room) if overhang(centered(size, room), room) else centered(size, room)
    return TilePlan(sheet, 1, 1, (Tile("A1", Rect(0, 0, *size), at, at, at, (), (), (), None, None),))


def tile_name(row: int, column: int) -> str:
    """A name like `B3`: letters for the row and a number for the column, which are given from 0."""
    return f"{column_letters(row)}{column + 1}"


def _best_tiling(board: Size, grid: Grid | None, printer: Printer) -> _Tiling | None:
    across, down = _grid_lines(board, grid) if grid else ([], [])
    tilings = []
    for page in printer.pages:
        printable = printer.printable(page)
        if not overhang(centered(board, printable).grown(MARK_ROOM if printer.margin else 0), printable):
            return _Tiling(page, (0, board.width), (0, board.height))
        room = printable.grown(-_EDGE)
        # Tiles must be told apart, so room for the label comes first: at the foot and the head alike, or at the sides.
        for width, height in (
            (room.width, room.height - 2 * CAPTION_HEIGHT),
            (room.width - 2 * CAPTION_HEIGHT, room.height),
        ):
            if min(width, height) >= _SMALLEST_TILE + _FLAP_WIDTH:
                tilings.append(_Tiling(page, _seams(board.width, across, width), _seams(board.height, down, height)))
    return min(tilings, key=lambda tiling: tiling.sheets, default=None)


def _grid_lines(board: Size, grid: Grid) -> tuple[list[float], list[float]]:
    """Where seams that run down, and those that run across, do least harm to the cells.

    No straight line keeps to the edges of hexagons. Along their flat sides, a seam runs on the edges of every second
    row. The other way it runs through the middle of the zigzag between two rows, and takes only the cells' tips.
    """
    (x, y), (width, height) = grid.origin(board), grid.cell_outline.size

    def lines(start: float, cell: float, count: int, zigzag: bool) -> list[float]:
        return [start + cell * (0.125 + 0.75 * index if zigzag else index) for index in range(count + 1)]

    return lines(x, width, grid.columns, grid.shape == "flat-hex"), lines(y, height, grid.rows, grid.shape == "hex")


def _seams(length: float, lines: Sequence[float], room: float) -> list[float]:
    """Where to split `length`, both ends included: into the fewest pieces, and those as even as they can be."""
    fewest = _greedy_seams(length, lines, room, room)
    too_small, enough = _FLAP_WIDTH + length / len(fewest) / 2, room
    while enough - too_small > 1e-3:
        middle = (too_small + enough) / 2
        seams = _greedy_seams(length, lines, middle, room)
        if 0 < len(seams) <= len(fewest):
            fewest, enough = seams, middle
        else:
            too_small = middle
    return fewest


def _greedy_seams(length: float, lines: Sequence[float], longest: float, room: float) -> list[float]:
    """Split `length` into pieces of at most `longest`, flap included. The list is empty if that cannot be done.

    A seam keeps to the grid's `lines` wherever it crosses the grid, unless a cell is too large for the sheet's `room`.
    """
    on_lines = bool(lines) and lines[1] - lines[0] <= room - _FLAP_WIDTH + SLACK
    seams = [0.0]
    while length - seams[-1] > longest + SLACK:
        seam = seams[-1] + longest - _FLAP_WIDTH
        if on_lines and lines[0] < seam < lines[-1]:
            seam = lines[bisect_right(lines, seam + SLACK) - 1]
        if seam <= seams[-1] + SLACK:
            return []
        seams.append(seam)
    return [*seams, length]


def _tile(tiling: _Tiling, row: int, column: int, printer: Printer) -> Tile:
    part = between(tiling.xs[column], tiling.ys[row], tiling.xs[column + 1], tiling.ys[row + 1])
    beside, below = column + 2 < len(tiling.xs), row + 2 < len(tiling.ys)
    printable = printer.printable(tiling.page)
    piece = centered(Size(part.width + _FLAP_WIDTH * beside, part.height + _FLAP_WIDTH * below), printable)
    right, bottom = piece.x + part.width, piece.y + part.height
    flaps = []
    if beside:
        flaps.append(Seam(Rect(right, piece.y, _FLAP_WIDTH, part.height), True, tile_name(row, column + 1)))
    if below:
        flaps.append(Seam(Rect(piece.x, bottom, part.width, _FLAP_WIDTH), False, tile_name(row + 1, column)))
    label, scale, rest = find_captions(piece.grown(_EDGE), printable)
    bleed = printer.bleed
    right += ART_ON_FLAP if beside else bleed
    bottom += ART_ON_FLAP if below else bleed
    clip = intersection(between(piece.x - bleed, piece.y - bleed, right, bottom), rest)
    board = Rect(piece.x - part.x, piece.y - part.y, tiling.xs[-1], tiling.ys[-1])
    marks = crop_marks([piece], rest, bleed)
    cut_edges = tuple(edge for edge in _cut_edges(piece, part, row, column, bleed) if not overhang(edge.box, rest))
    return Tile(tile_name(row, column), part, board, clip, piece, tuple(flaps), cut_edges, marks, label, scale)


def _cut_edges(piece: Rect, part: Rect, row: int, column: int, bleed: float) -> Iterator[Seam]:
    away = bleed + CAPTION_HEIGHT + 0.5
    if column:
        yield Seam(Rect(piece.x - away, piece.y, CAPTION_HEIGHT, part.height), True, tile_name(row, column - 1))
    if row:
        yield Seam(Rect(piece.x, piece.y - away, part.width, CAPTION_HEIGHT), False, tile_name(row - 1, column))
