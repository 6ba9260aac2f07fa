"""How one deck differs from the printed one. Cards are told apart by their looks, as they are on a table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardgen.pipeline.record import Item


class Difference(NamedTuple):
    reprint: Mapping[str, int]
    """Copies to print, by stem."""
    take_out: tuple[Item, ...]


def difference(printed: Sequence[Item], wanted: Sequence[Item], *, backs: bool) -> Difference:
    """With `backs` false, only the fronts are compared."""

    def look(item: Item) -> tuple[str, str]:
        return item.front, item.back if backs else ""

    spare = [item.copies for item in printed]
    short = {item.stem: item.copies for item in wanted}
    # A design first keeps its own copies. What is left then serves any design that looks the same, so that changing
    # an id, or moving copies between twin rows, costs no paper.
    for key in (lambda item: (item.stem, look(item)), look):
        piles = defaultdict(list)
        for index, item in enumerate(printed):
            piles[key(item)].append(index)
        for item in wanted:
            pile = piles[key(item)]
            while pile and short[item.stem]:
                taken = min(spare[pile[-1]], short[item.stem])
                spare[pile[-1]] -= taken
                short[item.stem] -= taken
                if not spare[pile[-1]]:
                    pile.pop()
    return Difference(
        {stem: copies for stem, copies in short.items() if copies},
        tuple(item._replace(copies=copies) for item, copies in zip(printed, spare, strict=True) if copies),
    )
