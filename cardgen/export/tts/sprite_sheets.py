"""Pictures for Tabletop Simulator: sheets of cards, and boards."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from PIL import Image

from cardgen.diagnostics import counted
from cardgen.export.job import Job, Written
from cardgen.export.png_stream import PngStream
from cardgen.model.outline import Outline
from cardgen.pdf.rasterize import RasterRequest, images
from cardgen.render.face import Face
from cardgen.sheets.printer import is_landscape
from cardgen.units import MM_PER_INCH, Size

FOLDER = "tts"
_MOST_PIXELS = 4096
_MOST_COLUMNS, _MOST_ROWS = 10, 7
_LARGEST_PNG = 6_000_000
_SIDEWAYS = 90
"""Clockwise, as working mods store them. The simulator's enlarged view turns them back."""

Sides = tuple[Face, Face]
"""A front and its back."""


class SpriteSheet(NamedTuple):
    """A grid of cards in one picture, with the addresses of its `faces` and `backs`.

    `slots` lie row by row. With `unique_backs`, `backs` is a grid like `faces`, and else one picture.
    """

    slots: Sequence[Sides]
    columns: int
    rows: int
    faces: str
    backs: str
    unique_backs: bool


class SpriteSheets:
    """Writes the pictures of one saved object, each once, and returns their addresses."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._addresses: dict[str, str] = {}
        self.written: list[Written] = []

    def board(self, stem: str, face: Face) -> str:
        """Write a board's picture, and return its address."""
        dpi = self._dpi(face.size, 1)
        return self._write_grid(stem, [RasterRequest.of(face, dpi)], 1, 1, dpi)

    def sheets(self, stem: str, cards: Sequence[Sides]) -> Iterator[SpriteSheet]:
        """Write as many sheets as cards of one size need. Each distinct pair of sides has one slot."""
        slots, size = list(dict.fromkeys(cards)), cards[0][0].size
        dpi, turn = self._dpi(size, 2), _SIDEWAYS if is_sideways(cards[0][0].outline) else 0
        cell = RasterRequest.of(slots[0][0], dpi, turn=turn)
        most_columns = min(_MOST_COLUMNS, _MOST_PIXELS // cell.width)
        most_rows = min(_MOST_ROWS, _MOST_PIXELS // cell.height)
        for number, start in enumerate(range(0, len(slots), most_columns * most_rows), 1):
            own = slots[start : start + most_columns * most_rows]
            columns, rows = _grid_shape(len(own), most_columns, most_rows)
            fronts, backs = ([cell._replace(face=sides[side]) for sides in own] for side in (0, 1))
            faces = self._write_grid(f"{stem}-{number}", fronts, columns, rows, dpi)
            if unique := len(set(backs)) > 1:
                back_address = self._write_grid(f"{stem}-{number}-backs", backs, columns, rows, dpi)
            else:
                back_address = self._write_grid(f"{stem}-back", backs[:1], 1, 1, dpi)
            yield SpriteSheet(own, columns, rows, faces, back_address, unique)

    def _dpi(self, size: Size, across: int) -> float:
        """The resolution that was asked for, or less if `across` pieces would be too large for one picture."""
        return min(self._job.options.dpi, _MOST_PIXELS // across / max(size) * MM_PER_INCH)

    def _write_grid(self, stem: str, requests: Sequence[RasterRequest], columns: int, rows: int, dpi: float) -> str:
        width, height = requests[0].width, requests[0].height
        sheet = Image.new("RGB", (columns * width, rows * height), "white")
        for slot, image in enumerate(images(requests, self._job.converter)):
            sheet.paste(image, (slot % columns * width, slot // columns * height))
        data, kind = _encode(sheet, dpi)
        # The simulator caches a picture for good by its address, so a changed one needs a new name.
        digest = hashlib.sha256(data).hexdigest()
        if digest not in self._addresses:
            name = f"{stem}-{digest[:8]}.{kind}"
            self._job.create(f"{FOLDER}/{name}").write_bytes(data)
            self._addresses[digest] = self._address(name)
            grid = f"{counted(columns, 'column')} x {counted(rows, 'row')}"
            self.written.append(Written(f"{FOLDER}/{name}", counted(len(requests), "picture"), None, grid))
        return self._addresses[digest]

    def _address(self, name: str) -> str:
        """The simulator writes a local path as it is, with no escapes."""
        if base := self._job.options.base_url:
            return f"{base.rstrip('/')}/{quote(name)}"
        return "file:///" + str(self._job.folder / FOLDER / name).removeprefix("/")


def is_sideways(outline: Outline) -> bool:
    """Whether a piece is turned in its picture: the simulator's cards are upright, and its hexagons flat at the top."""
    return outline.kind == "hex" if outline.is_hexagon else is_landscape(outline.size)


def _grid_shape(count: int, most_columns: int, most_rows: int) -> tuple[int, int]:
    """The columns and rows with the fewest empty slots.

    The simulator's own dialog takes no sheet under 2 x 2, except for a single card.
    """
    if count == 1:
        return 1, 1
    shapes = ((max(2, -(-count // rows)), rows) for rows in range(2, most_rows + 1))
    return min((shape for shape in shapes if shape[0] <= most_columns), key=lambda shape: shape[0] * shape[1])


def _encode(sheet: Image.Image, dpi: float) -> tuple[bytes, str]:
    """A picture's bytes and extension: PNG, unless photographs would make that a long download for every player."""
    file = io.BytesIO()
    PngStream(file, *sheet.size, dpi).add(sheet.tobytes())
    if file.tell() <= _LARGEST_PNG:
        return file.getvalue(), "png"
    file = io.BytesIO()
    sheet.save(file, "jpeg", quality=92, subsampling=0, comment="cardgen")
    return file.getvalue(), "jpg"
