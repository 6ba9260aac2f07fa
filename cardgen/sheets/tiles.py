"""A board at its true size, split into tiles that each fit a sheet.

A tile has a glue flap on its right and at its foot, wherever another tile follows. That one is cut along the seam and
laid on the flap, so the flaps and their marks end up hidden.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardgen import limits
from cardgen.diagnostics import CardgenError
from cardgen.model.game import Grid
from cardgen.sheets.captions import STRIP_HEIGHT, Strip, find_captions
from cardgen.sheets.marks import MARK_ROOM, crop_marks
from cardgen.sheets.mends import mends
from cardgen.sheets.plane import Segment, between, centered, intersection, overhang
from cardgen.sheets.printer import SLACK, Printer
from cardgen.units import Rect, Size

OVERLAP = 10.0
ART_ON_FLAP = 3.0
"""The art runs this far onto a flap, so that a seam that gapes a little shows no white."""
_EDGE = 2.0
"""Room for marks on each side of a tile."""
_SMALLEST_TILE = 20.0


class Join(NamedTuple):
    """A strip of the page along a tile's seam with the tile `other`, which lies beside it or else above or below."""

    box: Rect
    beside: bool
    other: str


@dataclass(frozen=True, slots=True)
class Tile:
    """`part` is what it shows of the finished board, from the board's corner. All else is on the page."""

    name: str
    part: Rect
    board: Rect
    """Where the whole board would lie."""
    clip: Rect
    piece: Rect
    """What is cut out: its part of the board, and its flaps."""
    flaps: tuple[Join, ...]
    laps: tuple[Join, ...]
    """Room in the waste along the edges that lie on other tiles' flaps, where the sheet has it."""
    marks: tuple[Segment, ...]
    label: Strip | None
    scale: Strip | None


@dataclass(frozen=True, slots=True)
class TilePlan:
    """Tiles row by row. A1 is at the top left, and A2 is to its right."""

    page: Size
    columns: int
    rows: int
    tiles: tuple[Tile, ...]


class _Split(NamedTuple):
    page: Size
    xs: Sequence[float]
    ys: Sequence[float]

    @property
    def sheets(self) -> int:
        return (len(self.xs) - 1) * (len(self.ys) - 1)


def plan_tiles(board: Size, grid: Grid | None, printer: Printer, name: str = "the board") -> TilePlan:
    """Raises CardgenError, which speaks of `name`, if the paper has no room for a tile, or is far too small."""
    split = _best_split(board, grid, printer)
    if split is None:
        raise CardgenError(
            f"{printer.paper_name} paper with a {printer.margin:g} mm margin has no room for a tile of {name}",
            mends(printer, lambda other: _best_split(board, grid, other) is not None),
        )
    if split.sheets > limits.BOARD_SHEETS:
        raise CardgenError(
            f"{name} would take {split.sheets:,} sheets of {printer.paper_name} paper, "
            f"and the limit is {limits.BOARD_SHEETS:,}",
            "pass a larger --paper, or check the board's size",
        )
    columns, rows = len(split.xs) - 1, len(split.ys) - 1
    tiles = tuple(_tile(split, row, column, printer) for row in range(rows) for column in range(columns))
    return TilePlan(split.page, columns, rows, tiles)


def tile_name(row: int, column: int) -> str:
    letters = ""
    while row >= 0:
        row, letter = row // 26 - 1, row % 26
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{column + 1}"


def _best_split(board: Size, grid: Grid | None, printer: Printer) -> _Split | None:
    across: list[float] = []
    down: list[float] = []
    if grid:
        x, y = grid.origin(board)
        across = [x + column * grid.cell for column in range(grid.columns + 1)]
        down = [y + row * grid.cell for row in range(grid.rows + 1)]
    splits = []
    for page in printer.pages:
        printable = printer.printable(page)
        if not overhang(centered(board, printable).grown(MARK_ROOM if printer.margin else 0), printable):
            return _Split(page, (0, board.width), (0, board.height))
        room = printable.grown(-_EDGE)
        # Tiles must be told apart, so room for the label comes first: at the foot and the head alike, or at the sides.
        for width, height in (room.width, room.height - 2 * STRIP_HEIGHT), (room.width - 2 * STRIP_HEIGHT, room.height):
            if min(width, height) >= _SMALLEST_TILE + OVERLAP:
                splits.append(_Split(page, _seams(board.width, across, width), _seams(board.height, down, height)))
    return min(splits, key=lambda split: split.sheets, default=None)


def _seams(length: float, lines: Sequence[float], room: float) -> list[float]:
    """Where to split `length`, both ends included: into the fewest pieces, and those as even as they can be."""
    fewest = _greedy_seams(length, lines, room, room)
    too_small, enough = OVERLAP + length / len(fewest) / 2, room
    while enough - too_small > 1e-3:
        middle = (too_small + enough) / 2
        seams = _greedy_seams(length, lines, middle, room)
        if 0 < len(seams) <= len(fewest):
            fewest, enough = seams, middle
        else:
            too_small = middle
    return fewest


def _greedy_seams(length: float, lines: Sequence[float], longest: float, room: float) -> list[float]:
    """Pieces of at most `longest`, flap included, or none if there are no such. A seam keeps to the grid's `lines`
    wherever it crosses the grid, unless a cell is too large for the sheet's `room`."""
    on_lines = bool(lines) and lines[1] - lines[0] <= room - OVERLAP + SLACK
    seams = [0.0]
    while length - seams[-1] > longest + SLACK:
        seam = seams[-1] + longest - OVERLAP
        if on_lines and lines[0] < seam < lines[-1]:
            seam = lines[bisect_right(lines, seam + SLACK) - 1]
        if seam <= seams[-1] + SLACK:
            return []
        seams.append(seam)
    return [*seams, length]


def _tile(split: _Split, row: int, column: int, printer: Printer) -> Tile:
    part = between(split.xs[column], split.ys[row], split.xs[column + 1], split.ys[row + 1])
    beside, below = column + 2 < len(split.xs), row + 2 < len(split.ys)
    printable = printer.printable(split.page)
    piece = centered(Size(part.width + OVERLAP * beside, part.height + OVERLAP * below), printable)
    right, bottom = piece.x + part.width, piece.y + part.height
    flaps = []
    if beside:
        flaps.append(Join(Rect(right, piece.y, OVERLAP, part.height), True, tile_name(row, column + 1)))
    if below:
        flaps.append(Join(Rect(piece.x, bottom, part.width, OVERLAP), False, tile_name(row + 1, column)))
    label, scale, rest = find_captions(piece.grown(_EDGE), printable)
    bleed = printer.bleed
    right += ART_ON_FLAP if beside else bleed
    bottom += ART_ON_FLAP if below else bleed
    clip = intersection(between(piece.x - bleed, piece.y - bleed, right, bottom), rest)
    board = Rect(piece.x - part.x, piece.y - part.y, split.xs[-1], split.ys[-1])
    marks = crop_marks([piece], rest, bleed)
    laps = tuple(lap for lap in _laps(piece, part, row, column, bleed) if not overhang(lap.box, rest))
    return Tile(tile_name(row, column), part, board, clip, piece, tuple(flaps), laps, marks, label, scale)


def _laps(piece: Rect, part: Rect, row: int, column: int, bleed: float) -> Iterator[Join]:
    away = bleed + STRIP_HEIGHT + 0.5
    if column:
        yield Join(Rect(piece.x - away, piece.y, STRIP_HEIGHT, part.height), True, tile_name(row, column - 1))
    if row:
        yield Join(Rect(piece.x, piece.y - away, part.width, STRIP_HEIGHT), False, tile_name(row - 1, column))
