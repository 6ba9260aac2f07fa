"""RayRacers' `settings`: how many play, and where each color's start arrows are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cardgen.diagnostics import Diagnostic, Fault, Span, counted, error, nearest, quoted, suggest, warning
from cardgen.games.rayracers.arena import EAST, HEADINGS, NORTH, SOUTH, WEST, Arena
from cardgen.games.rayracers.setup import Seat
from cardgen.model.cells import parse_whole
from cardgen.model.node import Node
from cardgen.model.table import Card
from cardgen.rules.settings import known_entries, noting

FEWEST_PLAYERS = 2
_SEATING = (NORTH, SOUTH, EAST, WEST)


@dataclass(frozen=True, slots=True)
class Settings:
    players: range
    seats: tuple[Seat, ...]
    """The colors whose arrows could be read, in the order that they are taken."""
    spans: Mapping[str, Span]
    """Where each of those colors' arrows are written."""
    whole: bool
    """Whether the player counts are sound, and every color has a seat."""


def read_settings(node: Node, colors: Sequence[Card], arena: Arena | None, found: list[Diagnostic]) -> Settings:
    """With no `colors` or no `arena`, which are faults of their own, what depends on them is not judged."""
    entries = known_entries(node, ("players", "arrows"), found)
    players = _players(entries.get("players"), len(colors), found)
    seats, spans = [], {}
    if colors and (isinstance(node.value, Mapping) or not node.value):
        for color, arrows in _by_color(entries.get("arrows"), node.key or node.span, colors, found):
            with noting(found):
                seats.append(_seat(color, arrows, arena, found))
                spans[color.id] = arrows.key or arrows.span
    whole = players is not None and arena is not None and len(seats) == len(colors) > 0
    settings = Settings(players or range(0), _in_seating_order(seats), spans, whole)
    if whole:
        found += _spare_colors(settings, colors)
    return settings


def _players(node: Node | None, colors: int, found: list[Diagnostic]) -> range | None:
    entries = known_entries(node, ("min", "max"), found) if node else {}
    with noting(found):
        fewest = entries["min"].whole(FEWEST_PLAYERS) if "min" in entries else FEWEST_PLAYERS
        most = entries["max"].whole(fewest) if "max" in entries else max(fewest, colors)
        if 0 < colors < most:
            key = "max" if "max" in entries else "min"
            message = f"{most} players need {most} colors, but the deck has {counted(colors, 'variant')}"
            hint = f"lower {key} to {colors}, or add variants with their arrows"
            raise Fault(error("too-few-colors", message, hint, entries[key].span))
        return range(fewest, most + 1)
    return None


def _by_color(node: Node | None, at: Span, colors: Sequence[Card], found: list[Diagnostic]) -> list[tuple[Card, Node]]:
    """Each color's entry under `arrows`, in the variants' order."""
    try:
        written = node.entries() if node else {}
    except Fault as fault:
        found.append(fault.diagnostic)
        return []
    named = {word.casefold(): color for color in colors for word in (color.name, color.id)}
    entries: dict[str, Node] = {}
    for name, entry in sorted(written.items(), key=lambda item: item[0].casefold() not in named):
        color = named.get(name.casefold())
        if color is None:
            unplaced = [other.name for other in colors if other.id not in entries]
            hint = suggest(name, unplaced) if unplaced else "remove it, or add a variant of that name to the deck"
            found.append(error("unknown-kind", f"there is no color {quoted(name)}", hint, entry.key or entry.span))
            meant = unplaced[0] if len(unplaced) == 1 else nearest(name, unplaced)
            color = named[meant.casefold()] if meant else None
        if color and entries.setdefault(color.id, entry) is not entry:
            found.append(entry.bad("is listed twice", "remove one; upper and lower case are the same").diagnostic)
    if not written:
        hint = f"add under settings: arrows: {{{colors[0].name}: {{edge: north, at: [2, 4, 7]}}}}, and so for each"
        found.append(error("no-arrow", "no color has a start arrow", hint, node.key or node.span if node else at))
    elif node:
        found += [_no_arrow(color, node.key or node.span) for color in colors if color.id not in entries]
    return [(color, entries[color.id]) for color in colors if color.id in entries]


def _no_arrow(color: Card, at: Span) -> Diagnostic:
    hint = f"give it an edge and at least one place under arrows, like {color.name}: {{edge: north, at: [2, 4, 7]}}"
    return error("no-arrow", f"{quoted(color.name)} has no start arrow, so none of its cards can be laid", hint, at)


def _seat(color: Card, node: Node, arena: Arena | None, found: list[Diagnostic]) -> Seat:
    node.entries()
    entries = known_entries(node, ("edge", "at"), found)
    if "at" not in entries or not entries["at"].items():
        raise Fault(_no_arrow(color, node.key or node.span))
    if "edge" not in entries:
        message = f"the arrows of {quoted(color.name)} have no edge"
        raise Fault(error("missing-key", message, "add edge: north, east, south or west", node.key or node.span))
    word = entries["edge"].text()
    if word.lower() not in HEADINGS:
        raise entries["edge"].bad(f"cannot be {quoted(word)}", suggest(word, HEADINGS))
    edge = HEADINGS.index(word.lower())
    places: list[int] = []
    faults: list[Diagnostic] = []
    for item in entries["at"].items():
        with noting(faults):
            places.append(_place(color, item, edge, arena))
            if places.count(places[-1]) > 1:
                raise item.bad(f"lists {places[-1]} twice", "remove one, or move that arrow")
    if faults:
        found += faults[:-1]
        raise Fault(faults[-1])
    return Seat(color.id, edge, tuple(sorted(places)))


def _place(color: Card, node: Node, edge: int, arena: Arena | None) -> int:
    text = node.text().strip()
    place = -1 if text.startswith("-") and parse_whole(text[1:]) else node.whole()
    if arena and not 0 <= place < arena.span(edge):
        line = "row" if edge & 1 else "column"
        message = f"{quoted(color.name)} has an arrow at {line} {text}, which is off the board"
        hint = f"{line}s count from 0, so use 0 to {arena.span(edge) - 1}, or enlarge the grid"
        raise Fault(error("arrow-off-board", message, hint, node.span))
    return place


def _in_seating_order(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    """North, south, east, west, and round again if colors share an edge."""

    def turn(seat: Seat) -> tuple[int, int]:
        return [other for other in seats if other.edge == seat.edge].index(seat), _SEATING.index(seat.edge)

    return tuple(sorted(seats, key=turn))


def _spare_colors(settings: Settings, colors: Sequence[Card]) -> Iterator[Diagnostic]:
    most = settings.players[-1]
    spare = {seat.color for seat in settings.seats[most:]}
    for color in colors:
        if color.id in spare:
            message = f"{quoted(color.name)} is printed but never takes a seat, since at most {most} play"
            yield warning("spare-color", message, "raise players' max, or remove it and its arrows", color.span)
