"""The columns that run on, one after another, in a card's main text box."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cardgen.render.default import vocabulary
from cardgen.render.default.columns import Column, ems, text_height

Manner = Literal["plain", "bold", "italic", "labeled"]
_MOST_SAMPLES = 200
_SEPARATOR_EMS = 1.5


class Passage(NamedTuple):
    column: Column
    manner: Manner

    @property
    def label(self) -> str:
        header = self.column.header
        return "" if self.manner != "labeled" else header if header.endswith((":", "?", "：", "？")) else f"{header}:"


@dataclass(frozen=True, slots=True)
class Flow:
    """Paragraphs, each of one passage or of several side by side."""

    paragraphs: tuple[tuple[Passage, ...], ...] = ()

    @property
    def passages(self) -> list[Passage]:
        return [passage for paragraph in self.paragraphs for passage in paragraph]

    def height(self, points: float, room: float, share: float, spaced: bool = False) -> float:
        """The height in mm that is enough for a `share` of the cards."""
        cards = len(self.passages[0].column.cells) if self.paragraphs else 1
        sample = range(0, cards, max(1, cards // _MOST_SAMPLES))
        heights = sorted(text_height(list(self._widths(card, spaced)), points, room) for card in sample)
        return heights[int(share * (len(heights) - 1))]

    def _widths(self, card: int, spaced: bool) -> Iterator[float]:
        texts = [[it.label + it.column.cells[card] for it in row if it.column.cells[card]] for row in self.paragraphs]
        for place, parts in enumerate(filter(None, texts)):
            if spaced and place:
                yield 0
            yield from (ems(line) + _SEPARATOR_EMS * (len(parts) - 1) for line in "".join(parts).split("\n"))


def flow_of(
    *,
    title: Column | None = None,
    kinds: Sequence[Column] = (),
    facts: Sequence[Column] = (),
    prose: Sequence[Column] = (),
    flavor: Column | None = None,
    credits: Sequence[Column] = (),
) -> Flow:
    """What matters most comes first, since it is the end that a full card loses."""
    # The rules need no label, unless it tells them from other rules.
    general = [column for column in prose if column.says_only(vocabulary.RULES)]
    unlabeled = prose if len(prose) == 1 else general if len(general) == 1 else ()
    paragraphs = (
        (Passage(title, "bold"),) if title else (),
        tuple(Passage(column, "plain") for column in kinds),
        tuple(Passage(column, "labeled") for column in facts),
        *((Passage(column, "plain" if column in unlabeled else "labeled"),) for column in prose),
        (Passage(flavor, "italic"),) if flavor else (),
        tuple(Passage(column, "labeled") for column in credits),
    )
    return Flow(tuple(filter(None, paragraphs)))
