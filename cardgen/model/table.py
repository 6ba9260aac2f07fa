"""Tables and their rows. Cards, variants and connector kinds are all rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cardgen.diagnostics import Span


@dataclass(frozen=True, slots=True)
class Card:
    """A row of a table. `id` is unique in its table whatever the case, and is safe as a file name.

    `fields` has the text of every column of the table, by column key. `name` and `count` are among them if the
    table has such a column, under whatever header.
    """

    id: str
    name: str
    count: int
    fields: Mapping[str, str]
    span: Span
    cells: Mapping[str, tuple[int, int]] = field(default_factory=dict, repr=False)
    """Line and column by column key. A line of 0 is the row's own, so the rows of a sheet share one mapping."""

    def at(self, column: str) -> Span:
        """Where one of this row's cells is written."""
        line, position = self.cells.get(column, (0, None))
        return Span(self.span.file, line or self.span.line, position)


@dataclass(frozen=True, slots=True)
class Table:
    """Rows in their written order, shelved ones (count 0) included. `span` is the header."""

    rows: tuple[Card, ...]
    headers: Mapping[str, str]
    """Each column's header as typed, by column key, in order. A column found under two keys is listed once."""
    span: Span
