"""`connectors` in game.yaml."""

from collections.abc import Mapping

from cardgen import limits
from cardgen.connectors.matching import kind_key
from cardgen.diagnostics import Fault, error, quoted, suggest
from cardgen.model.game import Connector, Deck, Side
from cardgen.model.node import Node
from cardgen.model.table import Card
from cardgen.spec import keys
from cardgen.spec.keys import Section
from cardgen.spec.pieces import find_column
from cardgen.spec.report import Report
from cardgen.spec.tables.reader import TableReader


def read_connectors(
    node: Node, decks: Mapping[str, Deck | None], tables: TableReader, report: Report
) -> tuple[Connector, ...]:
    """Those that can be read whole: half a connector would call sound cards dead. An unread deck is None."""
    if {"kinds", "sides"} <= node.entries().keys():
        raise node.bad("must give each connector a name", "write it like terrain: {kinds: [...], sides: [...]}")
    connectors = []
    for name, entry in node.entries().items():
        if not tables.budget.exhausted:
            with report.attempt():
                connectors.append(_connector(name, entry, decks, tables, report))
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


def _connector(
    name: str, node: Node, decks: Mapping[str, Deck | None], tables: TableReader, report: Report
) -> Connector | None:
    errors = report.errors
    section = Section(node, keys.CONNECTOR, report)
    kinds = section.need("kinds", lambda table: _kinds(table, tables, report), "[road, river]")
    sides = section.need("sides", lambda columns: _sides(columns, decks, report), "[left, right]")
    meets = section.get("meets", lambda columns: _sides(columns, decks, report))
    pairs = section.get("pairs", lambda items: _pairs(items, kinds, report)) if kinds else None
    if report.errors > errors or not kinds or not sides or (meets is None and "meets" in section.entries):
        return None
    return Connector(name, kinds, sides, meets or (), pairs or (), section.span)


def _kinds(node: Node, tables: TableReader, report: Report) -> tuple[Card, ...]:
    table = tables.read(node)
    if "name" not in table.headers:
        hint = "add a name column, or say which it is with columns: {name: HEADER}"
        raise Fault(error("missing-column", "the table of kinds has no name column", hint, table.span))
    seen = set()
    for kind in table.rows:
        if kind_key(kind.name) in seen:
            report.add(
                error("bad-value", f"the kind {quoted(kind.name)} is listed twice", "remove one", kind.at("name"))
            )
        elif "," in kind.name:
            message = f"the kind {quoted(kind.name)} holds a comma, which separates the kinds in a cell"
            report.add(error("bad-value", message, "make it two kinds, or rename it", kind.at("name")))
        seen.add(kind_key(kind.name))
    return table.rows


def _sides(node: Node, decks: Mapping[str, Deck | None], report: Report) -> tuple[Side, ...] | None:
    items = node.items()
    if not items:
        raise node.bad("names no column", "list the columns that hold the kinds, like [left, right]")
    sides = []
    for item in items:
        with report.attempt():
            if side := _side(item, decks):
                sides.append(side)
    return tuple(dict.fromkeys(sides)) if len(sides) == len(items) else None


def _side(node: Node, decks: Mapping[str, Deck | None]) -> Side | None:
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


def _pairs(node: Node, kinds: tuple[Card, ...], report: Report) -> tuple[tuple[str, str], ...]:
    names = {kind_key(kind.name): kind.name for kind in kinds}
    pairs = []
    for pair in node.items():
        if len(pair.items()) != 2:
            raise pair.bad("must be a list of pairs, each of two kinds", "write it like pairs: [[plug, socket]]")
        first, second = (end.text() for end in pair.items())
        for end in pair.items():
            if kind_key(end.text()) not in names:
                message = f"{quoted(end.text())} is in a pair, but not among the kinds"
                report.add(error("unknown-kind", message, suggest(end.text(), names.values()), end.span))
        pairs.append((names.get(kind_key(first), first), names.get(kind_key(second), second)))
    return tuple(pairs)
