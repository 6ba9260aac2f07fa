"""Carries the bold and italic words of a workbook's cells from its reader to the cards."""

from collections.abc import Sequence
from dataclasses import replace

from cardgen.model.table import Card
from cardgen.model.text_style import CellPart


class EmphasizedText(str):
    """A cell's text while its table is read, with its `parts`. As text, it follows its cell wherever that is moved."""

    parts: tuple[CellPart, ...]


def cell_text(parts: Sequence[CellPart]) -> str:
    """A cell's trimmed text. What is bold or italic all through it is the sheet's look, and is not kept."""
    text = "".join(part.text for part in parts).strip()
    words = [part for part in parts if part.text.strip()]
    bold, italic = len({part.bold for part in words}) > 1, len({part.italic for part in words}) > 1
    if not (bold or italic):
        return text
    inner = list(parts[parts.index(words[0]) :])
    while not inner[-1].text.strip():
        inner.pop()
    inner[0] = inner[0]._replace(text=inner[0].text.lstrip())
    inner[-1] = inner[-1]._replace(text=inner[-1].text.rstrip())
    emphasized = EmphasizedText(text)
    emphasized.parts = tuple(CellPart(part.text, bold and part.bold, italic and part.italic) for part in inner)
    return emphasized


def with_emphasis(card: Card) -> Card:
    """The card with plain text in its fields, and their emphasis beside them."""
    emphasis = {key: text.parts for key, text in card.fields.items() if isinstance(text, EmphasizedText)}
    if not emphasis:
        return card
    fields = {key: str(text) for key, text in card.fields.items()}
    return replace(card, name=str(card.name), fields=fields, emphasis=emphasis)
