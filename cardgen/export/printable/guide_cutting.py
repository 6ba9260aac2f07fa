"""The print guide's steps for cutting: each way that the sheets need, told once beside a sheet that shows it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from cardgen.diagnostics import listed
from cardgen.export.printable.batches import CardBatch, piece_word
from cardgen.model.game import Deck
from cardgen.sheets.cards import SheetPage

_Way = Literal["groups", "marks", "corners", "hexagons in line", "hexagons", "line"]


class CuttingSection(NamedTuple):
    """Steps under a heading, and the page that is pictured beside them."""

    heading: str
    steps: list[str]
    batch: CardBatch
    page: SheetPage


def cutting_sections(batches: Sequence[CardBatch]) -> Iterator[CuttingSection]:
    """A section for each sheet that needs a way of cutting which no earlier one did. The first has backs if any has."""
    pages = []
    decks: dict[_Way, dict[str, Deck]] = {}
    for batch in sorted(batches, key=lambda batch: batch.plan.printer.backs == "none"):
        for page in (page for page in batch.plan.pages if page.layout.side != "back"):
            ways = list(_ways(batch, page))
            if new := [*dict.fromkeys(way for way, _ in ways if way not in decks)]:
                pages.append((batch, page, new))
            for way, deck in ways:
                decks.setdefault(way, {})[deck.name] = deck
    for index, (batch, page, new) in enumerate(pages):
        # The first section also says how to print, which holds for every deck.
        own = {name: deck for way in (new if index else decks) for name, deck in decks[way].items()}
        pieces = listed([*dict.fromkeys(f"{deck.piece}s" for deck in own.values())])
        heading = f"Cut out: {listed([*own], most=3)}" if index else f"Make the {pieces}"
        steps = [step for way in new for step in _steps(way, piece_word(decks[way].values()), batch.plan.printer.bleed)]
        if not index and len(pages) > 1:
            steps.append("**Other sheets are cut in other ways,** which follow.")
        yield CuttingSection(heading, steps, batch, page)


def _ways(batch: CardBatch, page: SheetPage) -> Iterator[tuple[_Way, Deck]]:
    for laid in page.layout.blocks:
        outline, ways = laid.block.outline, list[_Way](["groups"] if page.layout.dividers else [])
        if outline.is_hexagon:
            ways.append("hexagons in line" if laid.block.grid.straight else "hexagons")
        elif outline.kind == "rectangle":
            ways += ["marks", "corners"] if outline.corner else ["marks"]
        else:
            ways.append("line")
        decks = {deck.name: deck for deck in (batch.deck_of(page.numbers[at.slot]) for at in laid.placements)}
        yield from ((way, deck) for way in ways for deck in decks.values())


def _steps(way: _Way, piece: str, bleed: float) -> list[str]:
    match way:
        case "groups":
            return [
                "**Where a sheet has dotted lines, cut along them first,** starting with any that cross the whole "
                "sheet. A mark holds only for the group that it stands beside."
            ]
        case "marks" if bleed:
            return [
                f"**Cut from the front,** from mark to mark. There are two cuts between {piece}s: the {2 * bleed:g} mm "
                "strip between them is waste, and hides a cut that strays.",
                f"**With a knife and a steel ruler,** stop each cut just past the last {piece}, so that the sheet "
                "holds together. **With scissors or a trimmer,** cut it into rows first: what is left of the marks "
                f"between the {piece}s shows where to part them.",
            ]
        case "marks":
            return [
                f"**Cut from the front,** from mark to mark. The {piece}s touch, so one cut parts two of them.",
                f"**Use a knife and a steel ruler,** and stop each cut just past the last {piece}. The sheet then "
                "holds together, and keeps its marks to the end. **With scissors,** first join the marks with a ruler "
                "and a fine pencil.",
            ]
        case "corners":
            return [f"**Round the corners last,** where a {piece} has curved lines, with scissors or a corner punch."]
        case "hexagons in line":
            return [
                "**Cut hexagons that lie corner to corner** from the front, with a knife and a steel ruler. Their "
                f"marks run in three directions, and each cut goes straight past a whole line of {piece}s.",
                f"**Stop each cut just past the last {piece},** so that the sheet holds together. The triangles "
                "between them are waste.",
            ]
        case "hexagons":
            return [
                "**Cut hexagons that have a fine line** from the front, one side at a time, along the inside of the "
                f"line. Stop at each corner: a cut that runs on may enter the next {piece}."
            ]
        case "line":
            return [
                f"**Cut roughly between the {piece}s** that have a fine line, from the front. Then cut along the "
                "inside of each line with small scissors, turning the paper and not the scissors.",
                f"**For thick {piece}s,** glue the sheet onto cardboard first. A craft punch of the same size cuts "
                "circles fastest.",
            ]
