"""`--to vtt`: the ZIP file that VirtualTabletop loads, with the widgets in `0.json` and their pictures in `assets/`.

Lengths on its table are pixels, at one scale for all pieces. Ids are ours, so no user's text gets into a routine.
"""

import io
import json
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import product
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cardgen.diagnostics import CardgenError, shortened
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job, Written
from cardgen.export.pieces import DeckVariant, board_copies, card_bleeds, deck_variants, game_stem, piece_counts
from cardgen.export.table_layout import CAPTION, GAP, RIM, TableLayout, TableNeeds, caption, lay_out
from cardgen.model.game import Board, Connector, Deck, Game, Grid
from cardgen.pdf.rasterize import RasterRequest, images
from cardgen.render.face import Art, ArtLayer, Face
from cardgen.render.rendered import Bleeds, Design
from cardgen.svg.matrix import IDENTITY
from cardgen.svg.tree import SvgNode, box_attributes
from cardgen.units import MM_PER_INCH, Point, Rect, Size

_VERSION = 16
"""Of the file's format. A server updates an older file, and refuses a newer one."""
_MOST_JSON_BYTES = 20 * 2**20
_MOST_PIXELS = 2800
"""A side. Even noise then stays under the 10 MiB that the server takes for a picture."""
_QUALITY = 90

_FACE_DOWN, _FACE_UP = {"activeFace": 0}, {"activeFace": 1}
_UNDER_HOLDERS, _OVER_CARDS = -4, 1
_ENLARGED_PIXELS, _MOST_ENLARGED = 460, 3.5
_LETTER_WIDTH = 5.8
"""In a label, on average."""
_CARDS_IN_HAND = 9
"""Cards in the hand overlap if fewer than this would fit side by side, unless their edges matter."""
_TOKENS_IN_ROW, _MOST_TOKEN_HOLDERS = 3, 12
"""More kinds of token than this are one stack, like a deck."""
_CELL_SHARES = 0.7, 1.05
"""A piece snaps to a board's cells if its width is between these shares of theirs."""
_ROOM_FOR_TILE, _ROOM_FOR_CARD = 3.5, 1.4
"""Times its own area. A map of tiles is ragged, and may grow in any direction."""
_MOST_JOINED, _MOST_UNJOINED = 100, 20
"""Cards that lie on the table at once. Those that join stay there, and others come and go."""

_Widget = dict[str, Any]


def bleeds(options: Options) -> Bleeds:
    return card_bleeds(0)


def export(job: Job) -> Exported:
    rendered = job.rendered
    if not (faces := rendered.faces()):
        return Exported()
    contents = piece_counts(rendered.decks, rendered.boards)
    backless = (
        drawn.deck for drawn in rendered.decks if not all(_shown_back(drawn.deck, design) for design in drawn.designs)
    )
    blanks = {deck.name: _plain_back(deck) for deck in backless}
    name = f"vtt/{game_stem(job)}.vtt"
    with ZipFile(job.create(name), "w") as archive:
        archive.comment = b"Made by cardgen"
        pictures = _add_pictures(job, list(dict.fromkeys([*faces, *blanks.values()])), archive)
        meta = {"version": _VERSION, "info": {"name": rendered.game.name, "image": pictures[faces[0]]}}
        state = {widget["id"]: widget for widget in _widgets(job, pictures, blanks)} | {"_meta": meta}
        if len(text := json.dumps(state, separators=(",", ":"))) >= _MOST_JSON_BYTES:
            message = f"{contents} are more than VirtualTabletop loads: its limit is 20 MiB of JSON"
            raise CardgenError(message, "choose fewer with --only")
        archive.writestr(ZipInfo("0.json"), text, ZIP_DEFLATED)
    return Exported((Written(name, contents, None, "add it to a room's games at VirtualTabletop.io"),))


def _plain_back(deck: Deck) -> Face:
    """It is gray, since a white one would not show in a holder."""
    box = Rect(0, 0, *deck.size).grown(1)
    ground = Art((SvgNode("rect", box_attributes(box) | {"fill": "#5c6270"}),), box)
    return Face(deck.size, 0, (ArtLayer(ground, IDENTITY),), deck.shape and deck.shape.mirrored())


def _add_pictures(job: Job, faces: list[Face], archive: ZipFile) -> dict[Face, str]:
    """The address of each face's picture. The server names it by its CRC-32, as a signed number, and its length."""
    requests, addresses, stored = [], {}, set()
    for face in faces:
        dpi = min(job.options.dpi, _MOST_PIXELS / max(face.size) * MM_PER_INCH)
        requests.append(RasterRequest.of(face, dpi)._replace(cut=face.shape))
    for face, image in zip(faces, images(requests, job.converter), strict=True):
        image.save(file := io.BytesIO(), "webp", quality=_QUALITY, method=2)
        data = file.getvalue()
        name = f"assets/{int.from_bytes(zlib.crc32(data).to_bytes(4), signed=True)}_{len(data)}"
        if name not in stored:
            stored.add(name)
            archive.writestr(ZipInfo(name), data)
        addresses[face] = f"/{name}"
        job.progress("Drawing pictures", len(addresses), len(faces))
    return addresses


def _shown_back(deck: Deck, design: Design) -> Face | None:
    """A token with no back is alike on both sides. None is a blank back."""
    return design.back or (design.front if deck.piece == "token" else None)


def _widgets(job: Job, pictures: Mapping[Face, str], blanks: Mapping[str, Face]) -> Iterator[_Widget]:
    """`pictures` has each face's address, and `blanks` a blank back for each deck, by its name."""
    game, boards = job.rendered.game, board_copies(job.rendered)
    rows = [row for stack in deck_variants(job.rendered) for row in _rows(stack)]
    decks = [drawn.deck for drawn in job.rendered.filled_decks]
    dealt = [deck for deck in decks if deck.piece != "token"]
    held = Size(*(max((deck.size[side] for deck in dealt or decks), default=0) for side in (0, 1)))
    sizes = [[row[0].deck.size] * (2 if _is_dealt(row[0]) else len(row)) for row in rows]
    # Nothing says how such cards are played. They may rest sideways, or be bought into a deck of one's own.
    loose = [deck for deck in dealt if not any(_goes_on(deck, drawn.board) for drawn in boards)]
    unjoined = [deck for deck in loose if not job.engine and not _connector(game, deck)]
    own_piles = any(not deck.variants for deck in unjoined)
    free = _free_area(job, loose, unjoined)
    layout = lay_out(TableNeeds([drawn.board.size for drawn in boards], sizes + [[held] * 2] * own_piles, held, free))
    for number, (drawn, at) in enumerate(zip(boards, layout.boards, strict=True), 1):
        yield _widget(f"board-{number}", at, image=pictures[drawn.face], movable=False, layer=_UNDER_HOLDERS)
    holders: dict[str, DeckVariant] = {}
    for row, places in zip(rows, layout.rows, strict=False):
        for stack, at in zip(row, places, strict=False):
            holders[holder := f"stack-{len(holders) + 1}"], deck = stack, stack.deck
            sides = {each.stem: (each.front, _shown_back(deck, each) or blanks[deck.name]) for each in stack.designs}
            types = {stem: {"front": pictures[front], "back": pictures[back]} for stem, (front, back) in sides.items()}
            defaults = _defaults(holder, deck, layout.scale) | {"grid": [*_grids(job, deck, layout)]}
            yield from _stack(holder, stack, at, types, defaults, _turns(game, deck, deck in unjoined))
            if _is_dealt(stack):
                yield from _discards(holder, at, places[1], deck.piece == "token")
    if own_piles:
        yield from _own_piles(*layout.rows[-1])
    if decks:
        width = min(deck.size.width for deck in dealt or decks) * layout.scale
        step = min(width + RIM, layout.hand.width / _CARDS_IN_HAND) if unjoined else width + RIM
        private = {"childrenPerOwner": True, "stackOffsetX": round(step)}
        yield from _holder("hand", "Your hand: only you see it", layout.hand, onEnter=_FACE_UP, **private)
    yield from _controls(layout.controls, holders)


def _is_dealt(stack: DeckVariant) -> bool:
    """Whether it is shuffled and has a discard pile, or else is the supply of one kind of token."""
    return stack.deck.piece != "token" or len(stack.designs) > 1


def _rows(stack: DeckVariant) -> list[list[DeckVariant]]:
    """The stacks of each row of holders: the deck itself, or each kind of its tokens."""
    if stack.deck.piece != "token" or len(stack.designs) > _MOST_TOKEN_HOLDERS:
        return [[stack]]
    kinds = [stack._replace(name=design.card.name, designs=[design]) for design in stack.designs]
    each = math.ceil(len(kinds) / math.ceil(len(kinds) / _TOKENS_IN_ROW))
    return [kinds[first : first + each] for first in range(0, len(kinds), each)]


def _connector(game: Game, deck: Deck) -> Connector | None:
    """The connector by which a deck's pieces lie together."""
    return next((each for each in game.connectors if each.has_tiles and each.columns[0].deck == deck.name), None)


def _goes_on(deck: Deck, board: Board) -> bool:
    least, most = _CELL_SHARES
    cell = board.grid and board.grid.cell_outline.size
    return bool(cell and all(least <= own / side <= most for own, side in zip(deck.size, cell, strict=True)))


def _free_area(job: Job, loose: Sequence[Deck], unjoined: Sequence[Deck]) -> float:
    """The room to play the `loose` pieces, which have no cell on a board, in square mm."""
    joined: list[float] = []
    others: list[float] = []
    for drawn in job.rendered.filled_decks:
        deck, connector = drawn.deck, _connector(job.rendered.game, drawn.deck)
        if deck in loose:
            room = math.prod(deck.size) * (_ROOM_FOR_TILE if connector and connector.tile else _ROOM_FOR_CARD)
            (others if deck in unjoined else joined).extend([room] * drawn.count)
    return sum(nlargest(_MOST_JOINED, joined)) + sum(nlargest(_MOST_UNJOINED, others))


def _grids(job: Job, deck: Deck, layout: TableLayout) -> Iterator[_Widget]:
    """Its pieces snap to the cells of each board that they fit, or else of their connector in the free room."""
    boards = zip(board_copies(job.rendered), layout.boards, strict=True)
    grids = [(drawn.board.grid, at) for drawn, at in boards if drawn.board.grid and _goes_on(deck, drawn.board)]
    scale, connector = layout.scale, _connector(job.rendered.game, deck)
    if not grids and connector and connector.tile and deck.size == Grid(1, 1, min(deck.size), connector.tile).extent:
        most = range(1, math.ceil(max(layout.free[2:]) / scale / min(deck.size) / 0.75) + 1)
        grid = Grid(2, 2, min(deck.size), connector.tile)
        columns = sum(replace(grid, columns=count).extent.width * scale <= layout.free.width for count in most)
        rows = sum(replace(grid, rows=count).extent.height * scale <= layout.free.height for count in most)
        grids = [(replace(grid, columns=columns, rows=rows), layout.free)]
    for grid, at in grids:
        yield from _lattices(grid, at, deck.size, scale)


def _lattices(grid: Grid, at: Rect, piece: Size, scale: float) -> Iterator[_Widget]:
    """The site snaps a piece's top left corner to rectangular lattices. Hexagons lie on two."""

    def corner(column: int, row: int) -> Point:
        x, y = grid.center(Size(at.width / scale, at.height / scale), column, row)
        return at.x + (x - piece.width / 2) * scale, at.y + (y - piece.height / 2) * scale

    across, down, reach = 1 + (grid.shape == "flat-hex"), 1 + (grid.shape == "hex"), grid.cell * scale / 2
    for column, row in product(range(min(across, grid.columns)), range(min(down, grid.rows))):
        (x, y), (next_x, next_y) = corner(column, row), corner(column + across, row + down)
        right, bottom = corner(range(column, grid.columns, across)[-1], range(row, grid.rows, down)[-1])
        lattice = {"x": next_x - x, "y": next_y - y, "offsetX": x, "offsetY": y}
        bounds = {"minX": x - reach, "minY": y - reach, "maxX": right + reach * 0.99, "maxY": bottom + reach * 0.99}
        yield {key: round(value, 3) for key, value in (lattice | bounds).items()}


def _defaults(holder: str, deck: Deck, scale: float) -> _Widget:
    """Pieces that are dropped on one another become a pile only if their `onPileCreation` is the same."""
    size = {"width": round(deck.size.width * scale, 2), "height": round(deck.size.height * scale, 2)}
    enlarge = round(min(_MOST_ENLARGED, _ENLARGED_PIXELS / max(size.values())), 2)
    if deck.piece == "token":
        return size | {"enlarge": enlarge, "layer": _OVER_CARDS, "onPileCreation": {"kind": holder}}
    return size | {"enlarge": enlarge, "onPileCreation": {"kind": str(deck.size)}}


def _turns(game: Game, deck: Deck, unjoined: bool) -> Sequence[int]:
    """A click shows a card's next face. So a piece has a face for each way that it can lie."""
    connector, is_square = _connector(game, deck), deck.size.width == deck.size.height
    if deck.piece == "token" or (connector and not connector.turns):
        return [0]
    if deck.outline.is_hexagon:
        return range(0, 360, 60)
    if is_square or deck.piece == "tile":
        return range(0, 360, 90)
    return [0, 180] if connector else [0, 90] if unjoined else [0]


def _stack(
    holder: str, stack: DeckVariant, at: Rect, types: _Widget, defaults: _Widget, turns: Sequence[int]
) -> Iterator[_Widget]:
    """A holder with the deck's copies in it, the first on top. It takes no other pieces."""
    deck, size = f"{holder}-deck", {side: defaults[side] for side in ("width", "height")}
    lying = _FACE_UP if stack.deck.piece == "token" else _FACE_DOWN
    yield from _holder(holder, stack.name, at, onEnter=lying, dropTarget={"type": "card", "deck": deck})
    faces = [_face("back", size, 0), *(_face("front", size, turn) for turn in turns)]
    yield {
        "id": deck,
        "type": "deck",
        "parent": holder,
        "cardTypes": types,
        "cardDefaults": defaults,
        "faceTemplates": faces,
    }
    stems = [design.stem for design in stack.designs for _ in range(design.card.count)]
    place: _Widget = {"parent": holder, "x": RIM, "y": RIM}
    if len(stems) > 1:
        yield {"id": f"{holder}-pile", "type": "pile"} | place | size
        place = {"parent": f"{holder}-pile"}
    for index, stem in enumerate(stems):
        card = {"id": f"{holder}-{index + 1}", "type": "card", "deck": deck, "cardType": stem, "z": len(stems) - index}
        yield card | place | lying


def _discards(holder: str, stack: Rect, at: Rect, face_up: bool) -> Iterator[_Widget]:
    """A stack's discard pile, and the buttons to search the one and to shuffle the other into it."""
    name, own = f"{holder}-discards", {"type": "card", "deck": f"{holder}-deck"}
    yield from _holder(name, "Discards", at, onEnter=_FACE_UP, dropTarget=own)
    choice = {"type": "choose", "variable": "chosen", "max": 999, "propertyOverride": _FACE_UP}
    # They are shown sorted, so that the search does not tell their order.
    search: list[_Widget] = [
        {"func": "SELECT", "type": "card", "property": "_ancestor", "value": holder, "sortBy": "cardType"},
        {"func": "INPUT", "header": "Choose what to take", "fields": [choice], "confirmButtonText": "Take into hand"},
        {"func": "MOVE", "to": "hand"},
    ]
    yield _button(f"{holder}-search", "Search", caption(stack, stack.bottom), search)
    back = {"func": "MOVE", "from": name, "to": holder, "count": "all", "face": int(face_up)}
    yield _button(f"{name}-button", "Reshuffle", caption(at, at.bottom), [back, {"func": "SHUFFLE", "holder": holder}])


def _own_piles(pile: Rect, discards: Rect) -> Iterator[_Widget]:
    """A pile and discards in which each player finds only their own cards, as in the hand."""
    yield from _holder("own", "Your pile", pile, onEnter=_FACE_DOWN, childrenPerOwner=True)
    yield from _holder("own-discards", "Your discards", discards, onEnter=_FACE_UP, childrenPerOwner=True)
    routine: list[_Widget] = [
        {"func": "SELECT", "type": "card", "property": "_ancestor", "relation": "in", "value": ["own", "own-discards"]},
        {"func": "SELECT", "source": "DEFAULT", "property": "owner", "value": "${playerName}"},
        {"func": "MOVE", "to": "own", "face": 0},
        {"func": "SHUFFLE"},
    ]
    yield _button("own-button", "Reshuffle", caption(discards, discards.bottom), routine)


def _controls(at: Rect, holders: Mapping[str, DeckVariant]) -> Iterator[_Widget]:
    """A pad that all can write on, and the button that starts again. Loading the game shuffles too."""
    pad, pad_style = at._replace(height=at.height - CAPTION - GAP), "background: white; text-align: left"
    yield _widget("notes", pad, type="label", editable=True, placeholderText="Scores and notes", css=pad_style)
    shuffle: _Widget = {"func": "SHUFFLE", "holder": [*holders]}
    question = {"type": "text", "text": "Every piece leaves the table and all hands, and the decks are shuffled."}
    routine: list[_Widget] = [
        {"func": "INPUT", "header": "Start again?", "fields": [question], "confirmButtonText": "Start again"},
        {"func": "RECALL", "holder": [*holders]},
        *({"func": "FLIP", "holder": name, "face": int(own.deck.piece == "token")} for name, own in holders.items()),
        shuffle,
    ]
    yield _button("restart", "Start again", caption(at, at.bottom - CAPTION), routine) | {"gameStartRoutine": [shuffle]}


def _face(side: str, size: _Widget, turn: int) -> _Widget:
    picture = {"type": "image", "x": 0, "y": 0, "color": "transparent", "dynamicProperties": {"value": side}}
    return {"objects": [picture | size], "properties": {"rotation": turn}}


def _holder(name: str, label: str, at: Rect, **more: Any) -> Iterator[_Widget]:
    yield _widget(name, at, type="holder", **more)
    place = caption(at, at.y - CAPTION)
    text = shortened(" ".join(label.split()), int(place.width / _LETTER_WIDTH))
    yield _widget(f"{name}-label", place, type="label", text=text, css="font-size: 13px")


def _button(name: str, text: str, at: Rect, routine: list[_Widget]) -> _Widget:
    style = "font-size: 13px; border-width: 1px"
    return _widget(name, at, type="button", text=text, clickRoutine=routine, borderRadius=6, css=style)


def _widget(name: str, at: Rect, **more: Any) -> _Widget:
    return {"id": name} | {key: round(value, 2) for key, value in at._asdict().items()} | more
