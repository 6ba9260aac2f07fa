"""How a game in Python is shown: its moves in words and in records, its counters, its scene, and what a move did."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardgen.diagnostics import counted, listed
from cardgen.games.python.cards import CardCopy, RulesCard, state_of
from cardgen.games.python.changes import Change
from cardgen.games.python.map import MapCell, MapPiece, MapPlace, MapRegion, RulesMap
from cardgen.games.python.table import OWN_ATTRIBUTES, RulesTable, zones_of
from cardgen.model.scene import Label, Pawn, PlacedCard, Scene
from cardgen.rules.position import ShownCard, ShownCounter, Spot
from cardgen.rules.zones import Zone
from cardgen.units import Rect, Size

_FEWEST_ACROSS, _MOST_ACROSS = 5, 10
_STAGE_PROPORTIONS = 1.6
"""The width of Play's table over its height, on a phone and on a laptop."""
_ON_MAP = (MapCell, MapPlace, MapPiece, MapRegion)


def parts_of(move: object) -> list[Any]:
    """The words, cards and places of a move, in a row."""
    if not isinstance(move, tuple) or isinstance(move, _ON_MAP):
        return [move]
    return [part for inner in move for part in (parts_of(inner) if isinstance(inner, tuple) else (inner,))]


def shown_card(card: RulesCard, zone: Zone, seat: int | None) -> ShownCard:
    """A card where it lies, as a seat sees it. A move can name a hidden copy that holds state, so that has a handle."""
    where, state = f"{zone.name}/{zone.seat}", state_of(card)
    if not zone.is_seen_by(seat):
        return ShownCard(card._shown.deck, None, handle=f"{where}/{zone.cards.index(card)}" if state else "")
    words = tuple(name.replace("_", " ") + f" {value}" * (value is not True) for name, value in state.items() if value)
    return card._shown._replace(state=words, handle=f"{where}/{card._order}/{state or ''}")


def card_id(card: RulesCard) -> str:
    """Its id, followed by a slash and its variant's if it has one."""
    return f"{card.id}/{card._shown.variant}" if card._shown.variant else card.id


def in_record(table: RulesTable, move: object, seat: int | None = None) -> Any:
    """As JSON has it. With `seat`, a copy that the seat cannot see is given only by where it lies."""
    if isinstance(move, CardCopy) and (zone := _zone_of(table, move)):
        where = {"zone": zone.name, "seat": zone.seat}
        if seat is not None and not zone.is_seen_by(seat):
            return where | {"index": zone.cards.index(move)}
        return {"card": card_id(move), **where, "state": state_of(move)}
    if isinstance(move, RulesCard):
        return card_id(move)
    if isinstance(move, MapRegion):
        return move.cells[0]._asdict() | {"side": move.side}
    if isinstance(move, MapCell | MapPlace | MapPiece):
        fields = move._asdict()
        return (fields.pop("cell")._asdict() if "cell" in fields else {}) | fields
    if isinstance(move, tuple | list):
        return [in_record(table, part, seat) for part in move]
    return move if move is None or isinstance(move, int | str) else str(move)


def in_words(table: RulesTable, move: object, seat: int, secret: Container[RulesCard] = ()) -> str:
    """A seat's move, with no name for the cards that are `secret`."""
    words = []
    for part in parts_of(move):
        if isinstance(part, RulesCard) and part in secret:
            words.append("a card")
        elif isinstance(part, CardCopy) and (zone := _zone_of(table, part)):
            whose = "" if zone.seat in (None, seat) else f"{_player(zone.seat)}'s "
            name = part.name if zone.is_seen_by(seat) else f"hidden card {zone.cards.index(part) + 1}"
            state = ", ".join(shown_card(part, zone, seat).state)
            words.append(f"{whose}{name}{f' ({state})' if state else ''}")
        else:
            words.append(_place_in_words(table.map, part) if isinstance(part, _ON_MAP) else str(part))
    return " ".join(words)


def _place_in_words(tiles: RulesMap, part: MapCell | MapPlace | MapPiece | MapRegion) -> str:
    (cell, side), placer = _cell_and_side(part), tiles._placer
    if tile := tiles.tile(cell):
        where = tile.name if side is None else f"the {placer.direction(side)} side of {tile.name}"
    else:
        beside = ((side, tiles.tile(other)) for side, other in enumerate(placer.tiles.neighbors(cell)))
        near = (f"{placer.direction(placer.tiles.opposite(side))} of {tile.name}" for side, tile in beside if tile)
        where = next(near, f"at column {cell[0]}, row {cell[1]}")
    if isinstance(part, MapPlace):
        return where + f", turned {part.turn * 360 // placer.tiles.side_count}°" * bool(part.turn)
    if isinstance(part, MapPiece):
        return f"{_player(part.seat)}'s {part.name or 'piece'} on {where}"
    return f"the {part.kind} on {where}" if isinstance(part, MapRegion) else where


def _cell_and_side(part: MapCell | MapPlace | MapPiece | MapRegion) -> tuple[MapCell, int | None]:
    if isinstance(part, MapCell | MapRegion):
        return (part, None) if isinstance(part, MapCell) else (part.cells[0], part.side)
    return part.cell, part.side if isinstance(part, MapPiece) else None


def places_named(table: RulesTable, move: object) -> tuple[PlacedCard | None, Spot | None]:
    """Where a move lays its tile on the map, or else the last spot there that it names."""
    parts = parts_of(move)
    if not (named := [part for part in parts if isinstance(part, _ON_MAP)]):
        return None, None
    placer = table.map._placer
    tile = next((part for part in parts if isinstance(part, RulesCard)), None)
    if tile and isinstance(named[-1], MapPlace):
        return replace(placer.place(tile.id, *named[-1]), variant=tile._shown.variant), None
    return None, Spot(*placer.spot(*_cell_and_side(named[-1])), placer.grid.cell / 3)


def counters(table: RulesTable) -> Iterator[ShownCounter]:
    """The attributes that the rules name. If they do not say, those that are whole numbers."""
    named = table._explained.counters
    own = (name for name in vars(table) if name not in OWN_ATTRIBUTES and not name.startswith("_"))
    for name in own if named is None else named:
        value = getattr(table, name)
        by_seat = named and isinstance(value, list) and len(value) == table.players
        for seat, each in enumerate(value) if by_seat else [(None, value)]:
            if type(each) is int or (named is not None and each is not None):
                text = ("no", "yes")[each] if isinstance(each, bool) else str(each)
                yield ShownCounter(name.replace("_", " "), text, seat)


def changes_in_words(
    table: RulesTable, changes: Sequence[Change], scores: Sequence[int], seat: int | None
) -> list[str]:
    """What a seat can tell of a move from the zones, and from the `scores` before it."""
    lines = []
    for zone, gone, came in changes:
        if isinstance(getattr(table, zone.name), RulesMap):
            continue  # The move itself says where its tile went.
        name = "hand" if zone.name == "hands" else zone.name.replace("_", " ")
        name = f"the {name}" if zone.seat is None else f"{_player(zone.seat)}'s {name}"
        if not Zone(*zone, []).is_seen_by(seat):
            count = len(came) - len(gone)
            cards = counted(count, "card")
        else:
            new = Counter(card.name for card in came) - Counter(card.name for card in gone)
            count = new.total()
            cards = listed([f"{copies} × {card}" if copies > 1 else card for card, copies in new.items()], most=6)
        if count > 0:  # The cards are the subject, since a zone's name may be singular or plural.
            lines.append(f"{cards} {'goes' if count == 1 else 'go'} to {name}.")
    for owner, (old, now) in enumerate(zip(scores, table.scores, strict=True)):
        unit = table._explained.score
        amount = f"{abs(now - old)} {unit}" if unit else counted(abs(now - old), "point")
        lines += [f"{_player(owner)} {'gains' if now > old else 'loses'} {amount}."] * (now != old)
    return lines


def states_in_words(
    table: RulesTable, changes: Sequence[Change], before: Mapping[int, Mapping[str, object]], seat: int | None
) -> Iterator[str]:
    """How a move changed the copies that stayed in a seat's sight. `before` has their attributes, by serial number."""
    moved = {card for _, gone, came in changes for card in came if card not in gone}
    for serial, card in table._copies.items():
        if serial not in before or card in moved or not ((zone := _zone_of(table, card)) and zone.is_seen_by(seat)):
            continue
        news = {name.replace("_", " "): now for name, now in state_of(card).items() if now != before[serial].get(name)}
        words = [
            f"is {'now' if now else 'no longer'} {name}" if type(now) is bool else f"now has {name} {now or 'none'}"
            for name, now in news.items()
        ]
        if words:
            whose = "" if zone.seat is None else f"{_player(zone.seat)}'s "
            yield f"{whose}{card.name} {listed(words)}"


def table_scene(table: RulesTable, sizes: Mapping[str, Size]) -> Scene:
    """The map, if there is one, and under it the other open zones, in rows of the length that shows cards largest."""
    zones = [zone for zone in zones_of(table) if zone.seen == "all"]
    widest = max(size.width for size in sizes.values())
    maps = (_map_scene(zone.cards, zone) for zone in zones if isinstance(zone.cards, RulesMap))
    above = next(maps, Scene(Rect(0, 0, _FEWEST_ACROSS * widest, 0), ()))
    rows = {
        zone.name.replace("_", " ") + ("" if zone.seat is None else f": {_player(zone.seat)}"): _stacked(
            [shown_card(card, zone, None) for card in zone.cards]
        )
        for zone in zones
        if zone.cards and not isinstance(zone.cards, RulesMap)
    }
    scenes = (_with_zones(above, rows, sizes, across * widest) for across in range(_FEWEST_ACROSS, _MOST_ACROSS + 1))
    return min(scenes, key=lambda scene: max(scene.view.width, scene.view.height * _STAGE_PROPORTIONS))


def _with_zones(above: Scene, zones: Mapping[str, list[ShownCard]], sizes: Mapping[str, Size], room: float) -> Scene:
    """Each zone's cards under its name. A zone lies beside the one before if all of it fits in `room`."""
    cards, labels, letters = [*above.cards], [], max(size.width for size in sizes.values()) / 5
    start, right, bottom = above.view.x, above.view.right, above.view.bottom
    top, left, end = bottom, start, start + room + letters / 2
    for name, shown in zones.items():
        name_width = 0.6 * letters * len(name)
        if left + max(name_width, sum(sizes[card.deck].width for card in shown)) > end:
            top, left = bottom, start
        labels.append(Label(name, left, top + letters, letters, centered=False))
        name_end, row = left + name_width, top + 2 * letters
        for deck, card, variant, state, handle in shown:
            size = sizes[deck]
            if left + size.width > end:
                row, left = bottom, start
            x, y = left + size.width / 2, row + size.height / 2
            cards.append(PlacedCard(deck, card or "", x, y, variant, state=state, handle=handle))
            left += size.width
            right, bottom = max(right, left, name_end), max(bottom, row + 1.05 * size.height)
        left = max(left, name_end) + 2 * letters if row == top + 2 * letters else end
    view = Rect(start, above.view.y, right - start, bottom - above.view.y or letters)
    return replace(above, view=view, cards=tuple(cards), labels=tuple(labels))


def _stacked(cards: list[ShownCard]) -> list[ShownCard]:
    """A zone that is longer than a row shows each card once, with its count. The top card is still the last."""
    if len(cards) <= _MOST_ACROSS:
        return cards
    stacks = reversed(Counter(reversed(cards)).items())
    return [card._replace(state=(*card.state, f"× {copies}")) if copies > 1 else card for card, copies in stacks]


def _map_scene(tiles: RulesMap, zone: Zone) -> Scene:
    placer, layout = tiles._placer, tiles._layout
    scene = placer.scene(layout.laid, [layout.middle, *layout.holes, *(piece.cell for piece in tiles.pieces())])
    cards = (
        replace(placed, variant=card.variant, state=card.state, handle=card.handle)
        for placed, card in zip(scene.cards, (shown_card(tile, zone, None) for tile in tiles), strict=True)
    )
    size, pieces, crowd = placer.grid.cell / 4, [], Counter[object]()
    for seat, cell, side, name in tiles.pieces():
        x, y = placer.spot(cell, side)
        pieces.append(Pawn(seat, x + crowd[cell, side] * size / 2, y, size, name))
        crowd[cell, side] += 1
    return replace(scene, cards=tuple(cards), pieces=tuple(pieces))


def _zone_of(table: RulesTable, copy: CardCopy) -> Zone | None:
    return next((zone for zone in zones_of(table) if copy in zone.cards), None)


def _player(seat: int | None) -> str:
    return f"Player {(seat or 0) + 1}"
