"""Reads a connector's `prove`, and checks that each claim suits the connector."""

import re
from collections.abc import Callable, Mapping

from cardgen import limits
from cardgen.connectors.matching import kind_key
from cardgen.diagnostics import Fault, error, listed, nearest, quoted, suggest
from cardgen.model.game import Board, Claim, Connector, Deck
from cardgen.model.node import Node
from cardgen.model.table import parse_list
from cardgen.spec import keys
from cardgen.spec.collector import DiagnosticCollector, Reported
from cardgen.spec.keys import Section

_GRID = re.compile(r"([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})")
_CHAIN = "cards of one deck with two sides", "write sides: [left, right], or sides: [right], meets: [left]"
_TILE = "a tile", "add tile: square or tile: hex to the connector"
_EITHER = "a tile, or cards of one deck with two sides", _TILE[1]
_KINDS = "kinds on a tile's sides, or on two sides of one deck's cards", "add kinds, sides and tile to the connector"

CLAIMS: Mapping[str, tuple[Callable[[Connector], bool], tuple[str, str]]] = {
    "line": (lambda connector: connector.has_tiles and not connector.tile, _CHAIN),
    "ring": (lambda connector: connector.has_tiles and not connector.tile, _CHAIN),
    "distinct": (lambda connector: connector.has_tiles, _EITHER),
    "complete": (lambda connector: connector.has_tiles, _EITHER),
    "drawn": (lambda connector: connector.has_tiles and bool(connector.kinds), _KINDS),
    "fill": (lambda connector: connector.tile is not None, _TILE),
}
"""For each claim: whether it suits a connector, and in words what it needs and how to give it that."""


def read_claims(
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
    if isinstance(node.value, dict) and (plain := [key for key in node.value if key in CLAIMS and key != "fill"]):
        raise node.bad(f"gives {plain[0]} a value, and it takes none", f"write it like prove: [{plain[0]}]")
    if isinstance(node.value, str) and name.startswith("fill"):
        raise node.bad("must say what to fill", "write it like prove: [{fill: 6 x 4}]")
    if name not in CLAIMS:
        raise node.bad(f"has {quoted(name)}, which is no claim", suggest(name, CLAIMS))
    suits, (needs, hint) = CLAIMS[name]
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
