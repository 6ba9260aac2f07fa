"""Reads `connectors` in game.yaml, with the claims under each `prove`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from cardgen import limits
from cardgen.connectors.matching import kind_key
from cardgen.diagnostics import DiagnosticCollector, Fault, Reported, error, listed, nearest, quoted, suggest
from cardgen.model.game import Board, CellShape, Claim, Connector, Deck, Side
from cardgen.model.node import Node
from cardgen.model.table import Card, parse_list
from cardgen.spec import keys
from cardgen.spec.keys import Section
from cardgen.spec.tables.columns import find_column
from cardgen.spec.tables.reader import TableReader

_GRID = re.compile(r"([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})")
_CHAIN = "cards of one deck with two sides", "write sides: [left, right], or sides: [right], meets: [left]"
_TILE = "a tile", "add tile: square or tile: hex to the connector"
_EITHER = "a tile, or cards of one deck with two sides", _TILE[1]
_KINDS = "kinds on a tile's sides, or on two sides of one deck's cards", "add kinds, sides and tile to the connector"

_CLAIMS: Mapping[str, tuple[Callable[[Connector], bool], tuple[str, str]]] = {
    "line": (lambda connector: connector.has_tiles and not connector.tile, _CHAIN),
    "ring": (lambda connector: connector.has_tiles and not connector.tile, _CHAIN),
    "distinct": (lambda connector: connector.has_tiles, _EITHER),
    "complete": (lambda connector: connector.has_tiles, _EITHER),
    "drawn": (lambda connector: connector.has_tiles and bool(connector.kinds), _KINDS),
    "fill": (lambda connector: connector.tile is not None, _TILE),
}
"""For each claim: whether it suits a connector, and in words what it needs and how to give it that."""


def read_connectors(
    node: Node,
    decks: Mapping[str, Deck | None],
    boards: Mapping[str, Board | None],
    tables: TableReader,
    collector: DiagnosticCollector,
) -> tuple[Connector, ...]:
    """The connectors that can be read whole, since half of one would report good cards as unable to join.

    In `decks` and `boards`, one that could not be read is None.
    """
    if {"kinds", "sides"} <= node.entries().keys() or {"tile", "ports", "paths"} <= node.entries().keys():
        raise node.bad("must give each connector a name", "write it like terrain: {kinds: [...], sides: [...]}")
    connectors = []
    for name, entry in node.entries().items():
        if not tables.budget.exhausted:
            with collector.attempt():
                connectors.append(_read_connector(name, entry, decks, boards, tables, collector))
    found = tuple(filter(None, connectors))
    _check_size(found, decks, node)
    return found


def _check_size(connectors: tuple[Connector, ...], decks: Mapping[str, Deck | None], node: Node) -> None:
    total = 0
    for side in (side for connector in connectors for side in (*connector.sides, *connector.meets)):
        if deck := decks[side.deck]:
            total += sum(card.fields[side.column].count(",") + 1 for card in deck.cards)
        if total > limits.CONNECTORS:
            message = f"the cards' sides hold more kinds than the limit of {limits.CONNECTORS:,} in all"
            raise Fault(error("over-limit", message, "split the game", node.span))


def _read_connector(
    name: str,
    node: Node,
    decks: Mapping[str, Deck | None],
    boards: Mapping[str, Board | None],
    tables: TableReader,
    collector: DiagnosticCollector,
) -> Connector | None:
    errors = collector.errors
    section = Section(node, keys.CONNECTOR, collector)
    given = section.entries.keys()
    has_paths = bool(given & {"ports", "paths"})
    kinds: tuple[Card, ...] | None = ()
    sides: tuple[Side, ...] | None = ()
    if not has_paths or given & {"kinds", "sides", "meets", "pairs"}:
        kinds = section.need("kinds", lambda table: _read_kinds(table, tables, collector), "[road, river]") or None
        sides = section.need("sides", lambda columns: _read_sides(columns, decks, collector), "[left, right]")
    meets = section.get("meets", lambda columns: _read_sides(columns, decks, collector))
    pairs = section.get("pairs", lambda items: _read_pairs(items, kinds, collector)) if kinds else None
    tile = section.need("tile", _read_tile, "square") if has_paths else section.get("tile", _read_tile)
    ports = section.need("ports", _read_ports, "2") if has_paths else None
    paths = section.need("paths", lambda column: _read_side(column, decks), "COLUMN") if has_paths else None
    turns = section.get("turns", _read_turns)
    unread = kinds is None or sides is None or (meets is None and "meets" in given) or (has_paths and paths is None)
    if collector.errors > errors or unread:
        return None
    connector = Connector(name, kinds or (), sides or (), meets or (), pairs or (), section.span)
    connector = replace(connector, tile=tile, turns=not meets and turns is not False, ports=ports or 0, paths=paths)
    deck = decks[connector.columns[0].deck]
    assert deck is not None
    if tile:
        connector = replace(connector, tile=_cell_shape(connector, deck, section))
    if turns is not None and not connector.has_tiles:
        raise section.entries["turns"].bad("needs a tile, or two sides of one deck", "add tile: square, or remove it")
    if turns and meets:
        raise section.entries["turns"].bad("cannot be true with meets", "list both columns under sides, or remove it")
    if regions := section.get("regions", lambda column: _read_side(column, {deck.name: deck})):
        if not (tile and sides):
            raise section.entries["regions"].bad("needs a tile and its sides", "add tile: square, or remove it")
        connector = replace(connector, regions=regions)
    claims = section.get("prove", lambda items: _read_claims(items, connector, deck, boards, collector))
    return replace(connector, claims=claims or ())


def _read_tile(node: Node) -> CellShape:
    word = node.text().strip().lower()
    if word not in ("square", "hex"):
        hint = "write tile: hex, and give the deck shape: flat-hex" if word == "flat-hex" else "use square or hex"
        raise node.invalid(hint)
    return "square" if word == "square" else "hex"


def _read_turns(node: Node) -> bool:
    if not node.text().strip():
        raise node.invalid("write true or false")
    return node.flag()


def _read_ports(node: Node) -> int:
    if node.whole(least=1) > limits.SIDE_PORTS:
        message = f"a side has more ports than the limit of {limits.SIDE_PORTS}"
        raise Fault(error("over-limit", message, "give the number on one side, not on the whole tile", node.span))
    return node.whole()


def _cell_shape(connector: Connector, deck: Deck, section: Section) -> CellShape:
    """The grid that a connector's tiles lie in. Raises Fault if its columns or its deck do not make such a tile."""
    tile, count = section.entries["tile"], connector.side_count
    if connector.meets:
        raise tile.bad("cannot go with meets", "list every side under sides, and add turns: false")
    if other := next((side for side in connector.columns if side.deck != deck.name), None):
        raise tile.bad(f"needs the columns of one deck, not of {deck.name} and {other.deck}", "put them in one deck")
    if len(connector.sides) not in (0, count):
        problem = f"is {connector.tile}, which has {count} sides, but sides names {len(connector.sides)}"
        raise tile.bad(problem, f"list {count} different columns under sides, clockwise")
    if connector.tile == "square":
        if deck.outline.is_hexagon:
            raise tile.bad(f"is square, but {deck.name} has six sides", "write tile: hex, or change the deck's shape")
        return "square"
    return "hex" if deck.outline.kind == "hex" else "flat-hex"


def _read_kinds(node: Node, tables: TableReader, collector: DiagnosticCollector) -> tuple[Card, ...]:
    table = tables.read(node)
    if "name" not in table.headers:
        hint = "add a name column, or say which it is with columns: {name: HEADER}"
        raise Fault(error("missing-column", "the table of kinds has no name column", hint, table.span))
    seen = set()
    for kind in table.rows:
        if kind_key(kind.name) in seen:
            collector.add(
                error("bad-value", f"the kind {quoted(kind.name)} is listed twice", "remove one", kind.at("name"))
            )
        elif "," in kind.name:
            message = f"the kind {quoted(kind.name)} holds a comma, which separates the kinds in a cell"
            collector.add(error("bad-value", message, "make it two kinds, or rename it", kind.at("name")))
        seen.add(kind_key(kind.name))
    return table.rows


def _read_sides(
    node: Node, decks: Mapping[str, Deck | None], collector: DiagnosticCollector
) -> tuple[Side, ...] | None:
    items = node.items()
    if not items:
        raise node.bad("names no column", "list the columns that hold the kinds, like [left, right]")
    sides = []
    for item in items:
        with collector.attempt():
            if side := _read_side(item, decks):
                sides.append(side)
    return tuple(dict.fromkeys(sides)) if len(sides) == len(items) else None


def _read_side(node: Node, decks: Mapping[str, Deck | None]) -> Side | None:
    text = node.text().strip()
    name, dot, header = text.rpartition(".") if text.count(".") < 2 else text.partition(".")
    if not decks:
        return None
    if name not in decks:
        only = next(iter(decks.values())) if len(decks) == 1 else None
        if dot and not (only and text.lower() in map(str.lower, only.table.headers.values())):
            raise node.bad(f"names the deck {quoted(name)}, which the game does not have", suggest(name, decks))
        if len(decks) > 1:
            problem = f"must say which deck has the column {quoted(text)}"
            raise node.bad(problem, f"write it like {next(iter(decks))}.{text}")
        name, header = next(iter(decks)), text
    deck = decks[name]
    return None if deck is None else Side(name, find_column(header, deck.table, node.span), node.span)


def _read_pairs(node: Node, kinds: tuple[Card, ...], collector: DiagnosticCollector) -> tuple[tuple[str, str], ...]:
    names = {kind_key(kind.name): kind.name for kind in kinds}
    pairs = []
    for pair in node.items():
        if len(pair.items()) != 2:
            raise pair.bad("must be a list of pairs, each of two kinds", "write it like pairs: [[plug, socket]]")
        first, second = (end.text() for end in pair.items())
        for end in pair.items():
            if kind_key(end.text()) not in names:
                message = f"{quoted(end.text())} is in a pair, but not among the kinds"
                collector.add(error("unknown-kind", message, suggest(end.text(), names.values()), end.span))
        pairs.append((names.get(kind_key(first), first), names.get(kind_key(second), second)))
    return tuple(pairs)


def _read_claims(
    node: Node, connector: Connector, deck: Deck, boards: Mapping[str, Board | None], collector: DiagnosticCollector
) -> tuple[Claim, ...]:
    """The claims that can be read. In `boards`, one that could not be read is None."""
    items = (node,) if isinstance(node.value, dict) else node.items()
    if len(items) > limits.CLAIMS:
        message = f"{connector.name} has more claims than the limit of {limits.CLAIMS}"
        raise Fault(error("over-limit", message, "keep the ones that matter", node.span))
    claims = []
    for item in items:
        with collector.attempt():
            name = _claim_name(item, connector)
            if name == "complete":
                _check_one_kind(item, connector, deck)
            if name == "drawn" and not connector.suits(deck.outline):
                problem = f"has drawn, but a {deck.outline} has no edge for each of the {connector.side_count} sides"
                raise item.bad(problem, "give the deck the shape of its tile, or remove the claim")
            claims.append(_read_fill(item, connector, boards, collector) if name == "fill" else Claim(name, item.span))
    return tuple(claims)


def _claim_name(node: Node, connector: Connector) -> str:
    name = "fill" if isinstance(node.value, dict) else node.text().strip().lower()
    if isinstance(node.value, dict) and (plain := [key for key in node.value if key in _CLAIMS and key != "fill"]):
        raise node.bad(f"gives {plain[0]} a value, and it takes none", f"write it like prove: [{plain[0]}]")
    if isinstance(node.value, str) and name.startswith("fill"):
        raise node.bad("must say what to fill", "write it like prove: [{fill: 6 x 4}]")
    if name not in _CLAIMS:
        raise node.bad(f"has {quoted(name)}, which is no claim", suggest(name, _CLAIMS))
    suits, (needs, hint) = _CLAIMS[name]
    if not suits(connector):
        message = f"the claim {name} does not suit {connector.name}: it needs {needs}"
        raise Fault(error("bad-value", message, f"{hint}, or remove the claim", node.span))
    return name


def _check_one_kind(node: Node, connector: Connector, deck: Deck) -> None:
    for card in deck.in_play:
        for side in (*connector.meets, *connector.sides):
            if len(set(map(kind_key, parse_list(card.fields[side.column])))) > 1:
                several = f"{quoted(card.name)} has several on {side.column}"
                message = f"the claim complete needs at most one kind on a side, and {several}"
                raise Fault(error("bad-value", message, "give that side one kind, or remove the claim", node.span))


def _read_fill(
    node: Node, connector: Connector, boards: Mapping[str, Board | None], collector: DiagnosticCollector
) -> Claim:
    section = Section(node, keys.FILL, collector)
    grid = section.need("fill", lambda value: _read_grid(value, connector, boards), "6 x 4")
    border = section.get("border", lambda value: _read_border(value, connector))
    if grid is None or section.failed:
        raise Reported
    return Claim("fill", node.span, *grid, border)


def _read_grid(node: Node, connector: Connector, boards: Mapping[str, Board | None]) -> tuple[int, int] | None:
    text = node.text().strip()
    if text in boards:
        return _board_grid(node, connector, board) if (board := boards[text]) else None
    if not (match := _GRID.fullmatch(text)) or not (int(match[1]) and int(match[2])):
        named = f", or name the board {listed(list(boards), 'or')}" if boards else ""
        hint = suggest(text, boards) if nearest(text, boards) else f"write COLUMNS x ROWS, like 6 x 4{named}"
        raise node.bad(f"cannot be {quoted(text)}", hint)
    if max(int(match[1]), int(match[2])) > limits.GRID_SIDE_CELLS:
        message = f"{text} has more cells on a side than the limit of {limits.GRID_SIDE_CELLS}"
        raise Fault(error("over-limit", message, "claim a smaller grid", node.span))
    return int(match[1]), int(match[2])


def _board_grid(node: Node, connector: Connector, board: Board) -> tuple[int, int]:
    if board.grid is None:
        raise node.bad(f"names the board {board.name}, which has no grid", "give it one, or write it like 6 x 4")
    if board.grid.shape != connector.tile:
        problem = f"names a board of {board.grid.shape} cells, but the tiles of {connector.name} are {connector.tile}"
        raise node.bad(problem, "give the deck and the board's grid the same shape")
    return board.grid.columns, board.grid.rows


def _read_border(node: Node, connector: Connector) -> str:
    names = {kind_key(kind.name): kind.name for kind in connector.kinds}
    if kind_key(node.text()) not in names:
        message = f"the border {quoted(node.text())} is no kind of {connector.name}"
        raise Fault(error("unknown-kind", message, suggest(node.text(), names.values()), node.span))
    return names[kind_key(node.text())]
