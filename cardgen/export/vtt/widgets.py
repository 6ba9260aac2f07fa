"""A game as VirtualTabletop's widgets. Their ids are ours, so that no user's text gets into a routine."""

from collections.abc import Iterator, Mapping
from typing import Any

from cardgen.export.virtual_table import DeckVariant, board_copies, deck_variants
from cardgen.export.vtt.table_layout import BUTTON, LABEL, LEAST_WIDTH, RIM, lay_out
from cardgen.model.game import Deck
from cardgen.render.face import Face
from cardgen.render.result import Design, RenderedGame
from cardgen.units import Rect, Size

Widget = dict[str, Any]

_FACE_DOWN, _FACE_UP = {"activeFace": 0}, {"activeFace": 1}
_UNDER_HOLDERS = -4
_ENLARGED_PIXELS = 500
_CARDS_IN_HAND = 16
"""Cards in the hand overlap if fewer than this would fit side by side."""


def shown_back(deck: Deck, design: Design) -> Face | None:
    """A token with no back is alike on both sides. None is a blank back."""
    return design.back or (design.front if deck.piece == "token" else None)


def widgets(rendered: RenderedGame, pictures: Mapping[Face, str], blanks: Mapping[str, Face]) -> Iterator[Widget]:
    """`pictures` has each face's address, and `blanks` a blank back for each deck, by its name."""
    boards = board_copies(rendered)
    stacks = list(deck_variants(rendered))
    sizes = [it.deck.size for it in stacks]
    held = [it.deck.size for it in stacks if it.deck.piece != "token"] or sizes
    discard = [Size(*map(max, zip(*held, strict=True)))] if held else []
    scale, board_places, places, hand = lay_out([it.board.size for it in boards], sizes + discard)
    for number, (drawn, at) in enumerate(zip(boards, board_places, strict=True), 1):
        yield _widget(f"board-{number}", at, image=pictures[drawn.face], movable=False, layer=_UNDER_HOLDERS)
    for number, (stack, at) in enumerate(zip(stacks, places, strict=False), 1):
        sides = {it.stem: (it.front, shown_back(stack.deck, it) or blanks[stack.deck.name]) for it in stack.designs}
        types = {stem: {"front": pictures[front], "back": pictures[back]} for stem, (front, back) in sides.items()}
        yield from _stack(f"stack-{number}", stack, types, at, scale)
    if stacks:
        yield from _holder("discard", "Discard", places[-1], onEnter=_FACE_UP)
        step = round(min(size.width for size in held) * scale) + RIM
        most = max(1, round(hand.width / _CARDS_IN_HAND))
        private = {"childrenPerOwner": True, "stackOffsetX": min(step, most)}
        yield from _holder("hand", "Your hand: only you see it", hand, onEnter=_FACE_UP, onLeave=_FACE_DOWN, **private)


def _stack(holder: str, stack: DeckVariant, types: Mapping[str, Widget], at: Rect, scale: float) -> Iterator[Widget]:
    """A holder with the deck's copies in it, the first on top, and a button that gathers and shuffles them."""
    size = {"width": round(stack.deck.size.width * scale, 2), "height": round(stack.deck.size.height * scale, 2)}
    lying = _FACE_UP if stack.deck.piece == "token" else _FACE_DOWN
    yield from _holder(holder, stack.name, at, onEnter=lying)
    routine: list[Widget] = [{"func": "RECALL"}, {"func": "FLIP", "face": lying["activeFace"]}, {"func": "SHUFFLE"}]
    below = _beside(at, at.bottom, BUTTON)
    yield _widget(
        f"{holder}-button",
        below,
        type="button",
        text="Gather, shuffle",
        clickRoutine=[it | {"holder": holder} for it in routine],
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
    stems = [it.stem for it in stack.designs for _ in range(it.card.count)]
    place: Widget = {"parent": holder, "x": RIM, "y": RIM}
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


def _face(side: str, size: Widget, turn: int) -> Widget:
    picture = {"type": "image", "x": 0, "y": 0, "color": "transparent", "dynamicProperties": {"value": side}}
    return {"objects": [picture | size | {"rotation": turn}]}


def _holder(name: str, label: str, at: Rect, **more: Any) -> Iterator[Widget]:
    yield _widget(name, at, type="holder", **more)
    yield _widget(f"{name}-label", _beside(at, at.y - LABEL, LABEL), type="label", text=" ".join(label.split()))


def _beside(holder: Rect, y: float, height: float) -> Rect:
    width = max(holder.width, LEAST_WIDTH)
    return Rect(holder.x + (holder.width - width) / 2, y, width, height)


def _widget(name: str, at: Rect, **more: Any) -> Widget:
    return {"id": name} | {key: round(value, 2) for key, value in at._asdict().items()} | more
