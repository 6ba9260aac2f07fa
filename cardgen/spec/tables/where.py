"""Keeps the rows of a table that meet its `where`, and says which rows no `where` keeps."""

from cardgen.diagnostics import Fault, Span, counted, error, listed, quoted
from cardgen.model.condition import BadCondition, Condition, parse_condition
from cardgen.model.node import Node
from cardgen.model.table import Card, Table
from cardgen.spec.collector import DiagnosticCollector
from cardgen.spec.tables.columns import make_table
from cardgen.spec.tables.row_types import Records, TableOptions


class RowFilter:
    """Applies each `where` of one game."""

    def __init__(self) -> None:
        self._left_out: dict[tuple[Span, str], dict[int, Card]] = {}
        """For each table, by its header and sheet: the rows that nothing has taken yet, by their places in it."""

    def kept(self, records: Records, options: TableOptions) -> Records:
        """The records that meet the table's condition, or all if it has none. Raises Fault if there are none."""
        source = records.span, options.sheet.text().strip().casefold() if options.sheet else ""
        if options.where is None:
            self._left_out[source] = {}
            return records
        # Faults in rows that are left out are not this deck's.
        whole = make_table(records)
        condition = _read_condition(options.where, whole)
        meets = [condition.holds(card) for card in whole.rows]
        if not any(meets):
            column = condition.comparisons[0]
            values = listed([quoted(value) for value in dict.fromkeys(map(column.cell, whole.rows))])
            message = f"no row of {records.span.file} meets {quoted(options.where.text())}"
            raise Fault(error("empty-table", message, f"its {column.column} has {values}", options.where.span))
        before = self._left_out.get(source, dict(enumerate(whole.rows)))
        self._left_out[source] = {place: card for place, card in before.items() if card.count and not meets[place]}
        return records._replace(rows=[row for row, kept in zip(records.rows, meets, strict=True) if kept])

    def note_left_out(self, collector: DiagnosticCollector) -> None:
        """Name the rows that are in no deck, since a mistyped cell would else lose its card without a word."""
        for rows in self._left_out.values():
            if cards := list(rows.values()):
                names = listed([quoted(card.name) for card in cards], most=5)
                collector.note(f"no `where` keeps {counted(len(cards), 'row')}: {names}", cards[0].span)


def _read_condition(node: Node, table: Table) -> Condition:
    try:
        return parse_condition(node.text(), table)
    except BadCondition as bad:
        problem, hint = bad.args
        raise node.bad(f"is no condition on this table: {problem}", hint) from None
