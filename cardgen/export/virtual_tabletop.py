"""`--to vtt`: the ZIP file that VirtualTabletop loads, with the widgets in `0.json` and their pictures in `assets/`.

Lengths on its table are pixels, at one scale for all pieces. Ids are ours, so no user's text gets into a routine.
"""

import io
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cardgen.diagnostics import CardgenError
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job, Written
from cardgen.export.pieces import DeckVariant, board_copies, card_bleeds, deck_variants, game_stem, piece_counts
from cardgen.model.game import Deck
from cardgen.pdf.rasterize import RasterRequest, images
from cardgen.render.face import Art, ArtLayer, Face
from cardgen.render.rendered import Bleeds, Design, RenderedGame
from cardgen.svg.matrix import IDENTITY
from cardgen.svg.tree import SvgNode, box_attributes
from cardgen.units import MM_PER_INCH, Rect, Size

_VERSION = 16
"""Of the file's format. A server updates an older file, and refuses a newer one."""
_MOST_JSON_BYTES = 20 * 2**20
_MOST_PIXELS = 2800
"""A side. Even noise then stays under the 10 MiB that the server takes for a picture."""
_QUALITY = 90

_TABLE = Size(1600, 1000)
_RIM = 4
"""Around the pieces in a holder."""
_LABEL, _BUTTON = 20, 28
"""The heights of what stands above a stack and below it."""
_LEAST_WIDTH = 100
"""Of a label or a button."""
_GAP = 16
_LARGEST_SCALE, _SMALLEST_SCALE = 1.8, 0.05
"""At the largest, a poker card is as tall as the site's own."""
_FACE_DOWN, _FACE_UP = {"activeFace": 0}, {"activeFace": 1}
_UNDER_HOLDERS = -4
_ENLARGED_PIXELS = 500
_CARDS_IN_HAND = 16
"""Cards in the hand overlap if fewer than this would fit side by side."""

_Widget = dict[str, Any]


class _TableLayout(NamedTuple):
    """Pixels to a millimeter, and the places of the boards, of the stacks' holders and of the hand."""

    scale: float
    boards: list[Rect]
    stacks: list[Rect]
    hand: Rect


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
        state = {widget["id"]: widget for widget in _widgets(rendered, pictures, blanks)} | {"_meta": meta}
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


def _widgets(rendered: RenderedGame, pictures: Mapping[Face, str], blanks: Mapping[str, Face]) -> Iterator[_Widget]:
    """`pictures` has each face's address, and `blanks` a blank back for each deck, by its name."""
    boards = board_copies(rendered)
    stacks = list(deck_variants(rendered))
    sizes = [stack.deck.size for stack in stacks]
    held = [stack.deck.size for stack in stacks if stack.deck.piece != "token"] or sizes
    discard = [Size(*map(max, zip(*held, strict=True)))] if held else []
    scale, board_places, places, hand = _lay_out([drawn.board.size for drawn in boards], sizes + discard)
    for number, (drawn, at) in enumerate(zip(boards, board_places, strict=True), 1):
        yield _widget(f"board-{number}", at, image=pictures[drawn.face], movable=False, layer=_UNDER_HOLDERS)
    for number, (stack, at) in enumerate(zip(stacks, places, strict=False), 1):
        sides = {
            design.stem: (design.front, _shown_back(stack.deck, design) or blanks[stack.deck.name])
            for design in stack.designs
        }
        types = {stem: {"front": pictures[front], "back": pictures[back]} for stem, (front, back) in sides.items()}
        yield from _stack(f"stack-{number}", stack, types, at, scale)
    if stacks:
        yield from _holder("discard", "Discard", places[-1], onEnter=_FACE_UP)
        step = round(min(size.width for size in held) * scale) + _RIM
        most = max(1, round(hand.width / _CARDS_IN_HAND))
        private = {"childrenPerOwner": True, "stackOffsetX": min(step, most)}
        yield from _holder("hand", "Your hand: only you see it", hand, onEnter=_FACE_UP, onLeave=_FACE_DOWN, **private)


def _stack(holder: str, stack: DeckVariant, types: Mapping[str, _Widget], at: Rect, scale: float) -> Iterator[_Widget]:
    """A holder with the deck's copies in it, the first on top, and a button that gathers and shuffles them."""
    size = {"width": round(stack.deck.size.width * scale, 2), "height": round(stack.deck.size.height * scale, 2)}
    lying = _FACE_UP if stack.deck.piece == "token" else _FACE_DOWN
    yield from _holder(holder, stack.name, at, onEnter=lying)
    routine: list[_Widget] = [{"func": "RECALL"}, {"func": "FLIP", "face": lying["activeFace"]}, {"func": "SHUFFLE"}]
    below = _beside(at, at.bottom, _BUTTON)
    yield _widget(
        f"{holder}-button",
        below,
        type="button",
        text="Gather, shuffle",
        clickRoutine=[step | {"holder": holder} for step in routine],
    )
    faces = [_face("back", size, 0), *(_face("front", size, turn) for turn in _turns(stack.deck))]
    defaults = size | {"enlarge": round(_ENLARGED_PIXELS / max(size.values()), 2)}
    deck = f"{holder}-deck"
    yield {
        "id": deck,
        "type": "deck",
        "parent": holder,
        "cardTypes": types,
        "cardDefaults": defaults,
        "faceTemplates": faces,
    }
    stems = [design.stem for design in stack.designs for _ in range(design.card.count)]
    place: _Widget = {"parent": holder, "x": _RIM, "y": _RIM}
    if len(stems) > 1:
        yield {"id": f"{holder}-pile", "type": "pile"} | place | size
        place = {"parent": f"{holder}-pile"}
    for index, stem in enumerate(stems):
        card = {"id": f"{holder}-{index + 1}", "type": "card", "deck": deck, "cardType": stem, "z": len(stems) - index}
        yield card | place | lying


def _turns(deck: Deck) -> range:
    """A click shows a card's next face. So a tile has a face for each way that it can lie."""
    is_square = deck.outline.kind == "rectangle" and deck.size.width == deck.size.height
    if deck.piece == "token" or not (is_square or deck.outline.is_hexagon):
        return range(1)
    return range(0, 360, 90 if is_square else 60)


def _face(side: str, size: _Widget, turn: int) -> _Widget:
    picture = {"type": "image", "x": 0, "y": 0, "color": "transparent", "dynamicProperties": {"value": side}}
    return {"objects": [picture | size | {"rotation": turn}]}


def _holder(name: str, label: str, at: Rect, **more: Any) -> Iterator[_Widget]:
    yield _widget(name, at, type="holder", **more)
    yield _widget(f"{name}-label", _beside(at, at.y - _LABEL, _LABEL), type="label", text=" ".join(label.split()))


def _beside(holder: Rect, y: float, height: float) -> Rect:
    width = max(holder.width, _LEAST_WIDTH)
    return Rect(holder.x + (holder.width - width) / 2, y, width, height)


def _widget(name: str, at: Rect, **more: Any) -> _Widget:
    return {"id": name} | {key: round(value, 2) for key, value in at._asdict().items()} | more


def _lay_out(boards: Sequence[Size], stacks: Sequence[Size]) -> _TableLayout:
    """Fill columns from the left, above the hand, at the largest scale that fits. Raises CardgenError if none does."""
    scale = _LARGEST_SCALE
    while scale > _SMALLEST_SCALE:
        if layout := _at_scale(round(scale, 3), boards, stacks):
            return layout
        scale *= 0.98
    message = f"{len(boards) + len(stacks):,} stacks and boards do not fit on VirtualTabletop's table"
    raise CardgenError(message, "choose fewer with --only")


def _at_scale(scale: float, boards: Sequence[Size], stacks: Sequence[Size]) -> _TableLayout | None:
    holders = [Size(size.width * scale, size.height * scale).grown(_RIM) for size in stacks]
    height = max((size.height for size in holders), default=0)
    hand = Rect(_GAP, _TABLE.height - _GAP - height, _TABLE.width - 2 * _GAP, height)
    sizes = [Size(size.width * scale, size.height * scale) for size in boards]
    sizes += [Size(max(size.width, _LEAST_WIDTH), _LABEL + size.height + _BUTTON) for size in holders]
    places: list[Rect] = []
    x = y = right = 0.0
    for size in sizes:
        if y + size.height + _GAP > hand.y - _LABEL:
            x, y = right, 0
        places.append(place := Rect(x + _GAP, y + _GAP, *size))
        y, right = place.bottom, max(right, place.right)
        if place.bottom > hand.y - _LABEL or right > _TABLE.width - _GAP:
            return None
    own = zip(places[len(boards) :], holders, strict=True)
    stack_places = [Rect(at.x + (at.width - size.width) / 2, at.y + _LABEL, *size) for at, size in own]
    return _TableLayout(scale, places[: len(boards)], stack_places, hand)
