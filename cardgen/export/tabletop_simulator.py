"""`--to tts`: the saved object that Tabletop Simulator loads, and its pictures of cards and boards."""

import hashlib
import io
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple
from urllib.parse import quote

from PIL import Image

from cardgen.diagnostics import counted, listed
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job, Written
from cardgen.export.pieces import DeckVariant, board_copies, card_bleeds, deck_variants, game_stem, piece_counts
from cardgen.export.png import write_png
from cardgen.model.game import Board
from cardgen.model.outline import Outline
from cardgen.pdf.rasterize import RasterRequest, images
from cardgen.render.face import Face
from cardgen.render.rendered import Bleeds
from cardgen.sheets.printer import is_landscape
from cardgen.units import MM_PER_INCH, Size

_FOLDER = "tts"
_MOST_PIXELS = 4096
_MOST_COLUMNS, _MOST_ROWS = 10, 7
_LARGEST_PNG = 6_000_000
_SIDEWAYS = 90
"""Clockwise, as working mods store them. The simulator's enlarged view turns them back."""

_CARD_LENGTH = 3.06
"""An upright card at scale 1 is this many of the table's units tall, and as wide as its picture makes it."""
_CARD_TYPES = {"hex": 3, "flat-hex": 3, "circle": 4}
"""The simulator's numbers for its shapes of card. 0 is a rectangle with rounded corners."""
_TILE_LENGTH = 2.0
_TABLE_TOP, _DROP_HEIGHT = 1.0, 1.6
_FACING_THE_HOST = 180
_WHITE = {"r": 1.0, "g": 1.0, "b": 1.0}
_BB_CODE = re.compile(
    r"\[(?=(?:/?(?:[biusc]|su[bp]|url[^\]]*)|-|[0-9a-f]{2}|[0-9a-f]{6}|[0-9a-f]{8})\])", re.IGNORECASE
)
_LARGEST_BOARD = 28.0
_GAP = 1.0

_Object = dict[str, Any]

_Sides = tuple[Face, Face]
"""A front and its back."""


class _SpriteSheet(NamedTuple):
    """A grid of cards in one picture, with the addresses of its `faces` and `backs`.

    `slots` lie row by row. With `unique_backs`, `backs` is a grid like `faces`, and else one picture.
    """

    slots: Sequence[_Sides]
    columns: int
    rows: int
    faces: str
    backs: str
    unique_backs: bool


class _TablePosition(NamedTuple):
    """A place on the table. z runs away from the host's seat."""

    x: float
    z: float


class _SpriteSlot(NamedTuple):
    """A card's name, and where its picture is: the number of its sheet, and its place there."""

    name: str
    sheet: int
    place: int

    @property
    def id(self) -> int:
        return self.sheet * 100 + self.place


def bleeds(options: Options) -> Bleeds:
    return card_bleeds(0)


def export(job: Job) -> Exported:
    rendered, sprites, decks = job.rendered, _SpriteSheets(job), list(deck_variants(job.rendered))
    if not decks and not rendered.boards:
        return Exported()
    name = f"{_FOLDER}/{game_stem(job)}.json"
    saved = {"SaveName": rendered.game.name, "Note": "Made by cardgen", "ObjectStates": _objects(job, sprites, decks)}
    job.create(name).write_bytes(json.dumps(saved, indent=1).encode() + b"\n")
    pictures, base = f"the {counted(len(sprites.written), 'picture')} beside it", job.options.base_url
    if base:
        note = f"upload {pictures} to {base}"
    else:
        note = f"it points at {pictures}, which other players cannot see: host them, and pass --base-url"
    notes = [f"{name}: {note}"]
    if free := [drawn.deck.name for drawn in rendered.filled_decks if drawn.deck.outline.kind == "custom"]:
        notes.append(f"{name}: the simulator's cards have no free outlines, so those of {listed(free)} are rectangles")
    saved_object = Written(name, piece_counts(rendered.decks, rendered.boards), None, "copy to Saves/Saved Objects")
    return Exported((saved_object, *sprites.written), notes=tuple(notes))


def _objects(job: Job, sprites: "_SpriteSheets", decks: list[DeckVariant]) -> list[_Object]:
    boards = board_copies(job.rendered)
    sizes, board_sizes = [variant.deck.size for variant in decks], [drawn.board.size for drawn in boards]
    # Otherwise each sprite sheet would start the converter again.
    job.converter.prepare(job.rendered.faces())
    per_mm = _units_per_mm(sizes, board_sizes)
    places = iter(_arrange(board_sizes, sizes, per_mm))
    addresses = {drawn.board.name: sprites.board(drawn.board.name, drawn.face) for drawn in job.rendered.boards}
    objects = [_board_object(drawn.board, addresses[drawn.board.name], per_mm, next(places)) for drawn in boards]
    sheets: dict[int, _SpriteSheet] = {}
    for done, variant in enumerate(decks, 1):
        slots = _slots(variant, sprites, sheets)
        objects.append(_deck_object(variant.name, slots, sheets, variant.deck.outline, per_mm, next(places)))
        job.progress("Drawing sheets", done, len(decks))
    return objects


def _units_per_mm(cards: Sequence[Size], boards: Sequence[Size]) -> float:
    """One scale for all pieces: the largest card is of the usual size, unless a board would then not fit."""
    return min([_CARD_LENGTH / max(size) for size in cards] + [_LARGEST_BOARD / max(size) for size in boards])


def _arrange(boards: Sequence[Size], stacks: Sequence[Size], per_mm: float) -> list[_TablePosition]:
    """Position the boards in a row, and then the stacks in a block beside them. The whole is centered."""
    places, left = [], 0.0
    for size in boards:
        places.append(_TablePosition(left + size.width * per_mm / 2, 0))
        left += size.width * per_mm + _GAP
    if stacks:
        across, down = (max(sides) * per_mm + _GAP for sides in zip(*stacks, strict=True))
        rows = min(len(stacks), int(_LARGEST_BOARD / down)) if boards else math.ceil(len(stacks) / 8)
        columns = math.ceil(len(stacks) / rows)
        for index in range(len(stacks)):
            row, column = divmod(index, columns)
            places.append(_TablePosition(left + (column + 0.5) * across - _GAP / 2, ((rows - 1) / 2 - row) * down))
        left += columns * across
    return [_TablePosition(x - (left - _GAP) / 2, z) for x, z in places]


def _slots(variant: DeckVariant, sprites: "_SpriteSheets", sheets: dict[int, _SpriteSheet]) -> list[_SpriteSlot]:
    """Draw a deck's sprite sheets, and return a slot for each physical card.

    The sheets are added to `sheets`, under numbers that no other deck has.
    """
    blank = Face(variant.deck.size, 0, ())
    sides = [(design.front, design.back or blank) for design in variant.designs]
    places: dict[_Sides, tuple[int, int]] = {}
    for number, sheet in enumerate(sprites.sheets(variant.stem, sides), len(sheets) + 1):
        sheets[number] = sheet
        places |= {own: (number, index) for index, own in enumerate(sheet.slots)}
    return [
        _SpriteSlot(design.card.name, *places[own])
        for design, own in zip(variant.designs, sides, strict=True)
        for _ in range(design.card.count)
    ]


def _deck_object(
    name: str,
    cards: Sequence[_SpriteSlot],
    sheets: Mapping[int, _SpriteSheet],
    outline: Outline,
    per_mm: float,
    at: _TablePosition,
) -> _Object:
    """A face-down deck with its first card on top, or a lone card. `per_mm` is the table's units in a millimeter."""
    sideways, shape = _is_sideways(outline), _CARD_TYPES.get(outline.kind, 0)
    scale = (outline.size.width if sideways else outline.size.height) * per_mm / _CARD_LENGTH
    transform = _transform(at, _DROP_HEIGHT, scale, turn=-90 * sideways, face_down=len(cards) > 1)

    def piece(kind: str, nickname: str, own: Sequence[_SpriteSlot]) -> _Object:
        used = {str(sheet): _custom_deck(sheets[sheet], shape) for sheet in dict.fromkeys(card.sheet for card in own)}
        return _base_object(kind, nickname, transform) | {"SidewaysCard": sideways, "CustomDeck": used}

    loose = [piece("Card", card.name, [card]) | {"CardID": card.id, "Hands": True} for card in cards]
    if len(loose) == 1:
        return loose[0]
    return piece("Deck", name, cards) | {"DeckIDs": [card.id for card in cards], "ContainedObjects": loose}


def _board_object(board: Board, address: str, per_mm: float, at: _TablePosition) -> _Object:
    """A locked tile, which has no rim as the simulator's own boards do, with a snap point in each cell of its grid."""
    transform = _transform(at, _TABLE_TOP, board.size.height * per_mm / _TILE_LENGTH)
    shape = {"Type": 0, "Thickness": 0.1, "Stackable": False, "Stretch": True}
    image = {"ImageURL": address, "ImageSecondaryURL": "", "WidthScale": 0.0, "CustomTile": shape}
    more = {"Locked": True, "Tooltip": False, "CustomImage": image, "AttachedSnapPoints": _snap_points(board)}
    return _base_object("Custom_Tile", board.name, transform) | more


def _snap_points(board: Board) -> list[_Object]:
    """The cells' centers, in the tile's own units from its middle. They do not turn the card that snaps."""
    if (grid := board.grid) is None:
        return []
    (middle_x, middle_y), scale = board.outline.center, _TILE_LENGTH / board.size.height
    centers = (grid.center(board.size, *cell) for cell in product(range(grid.columns), range(grid.rows)))
    # A tile that faces the host is turned half round: its own x runs to its picture's left, and its z to the bottom.
    places = sorted(
        (round((y - middle_y) * scale, 5) + 0.0, round((middle_x - x) * scale, 5) + 0.0) for x, y in centers
    )
    return [{"Position": {"x": x, "y": 0.1, "z": z}} for z, x in places]


def _base_object(kind: str, nickname: str, transform: _Object) -> _Object:
    # A zero-width space keeps a name like "[b]" from being taken for the simulator's markup.
    name = _BB_CODE.sub("[\u200b", " ".join(nickname.split()))
    return {"Name": kind, "Nickname": name, "Transform": transform, "ColorDiffuse": _WHITE}


def _custom_deck(sheet: _SpriteSheet, shape: int) -> _Object:
    return {
        "FaceURL": sheet.faces,
        "BackURL": sheet.backs,
        "NumWidth": sheet.columns,
        "NumHeight": sheet.rows,
        "BackIsHidden": True,
        "UniqueBack": sheet.unique_backs,
        "Type": shape,
    }


def _transform(at: _TablePosition, height: float, scale: float, turn: int = 0, face_down: bool = False) -> _Object:
    place = {"posX": round(at.x, 3), "posY": height, "posZ": round(at.z, 3)}
    rotation = {"rotX": 0, "rotY": _FACING_THE_HOST + turn, "rotZ": 180 * face_down}
    return place | rotation | {"scaleX": round(scale, 5), "scaleY": 1.0, "scaleZ": round(scale, 5)}


class _SpriteSheets:
    """Writes the pictures of one saved object, each once, and returns their addresses."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._addresses: dict[str, str] = {}
        self.written: list[Written] = []

    def board(self, stem: str, face: Face) -> str:
        """Write a board's picture, and return its address."""
        dpi = self._dpi(face.size, 1)
        return self._write_grid(stem, [RasterRequest.of(face, dpi)], 1, 1, dpi)

    def sheets(self, stem: str, cards: Sequence[_Sides]) -> Iterator[_SpriteSheet]:
        """Write as many sheets as cards of one size need. Each distinct pair of sides has one slot."""
        slots, size = list(dict.fromkeys(cards)), cards[0][0].size
        dpi, turn = self._dpi(size, 2), _SIDEWAYS if _is_sideways(cards[0][0].outline) else 0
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
            yield _SpriteSheet(own, columns, rows, faces, back_address, unique)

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
            self._job.create(f"{_FOLDER}/{name}").write_bytes(data)
            self._addresses[digest] = self._address(name)
            grid = f"{counted(columns, 'column')} x {counted(rows, 'row')}"
            self.written.append(Written(f"{_FOLDER}/{name}", counted(len(requests), "picture"), None, grid))
        return self._addresses[digest]

    def _address(self, name: str) -> str:
        """The simulator writes a local path as it is, with no escapes."""
        if base := self._job.options.base_url:
            return f"{base.rstrip('/')}/{quote(name)}"
        return "file:///" + str(self._job.folder / _FOLDER / name).removeprefix("/")


def _is_sideways(outline: Outline) -> bool:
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
    write_png(file, sheet.size, dpi, [sheet.tobytes()])
    if file.tell() <= _LARGEST_PNG:
        return file.getvalue(), "png"
    file = io.BytesIO()
    sheet.save(file, "jpeg", quality=92, subsampling=0, comment="cardgen")
    return file.getvalue(), "jpg"
