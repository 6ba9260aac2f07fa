"""Writes `print-guide.pdf`: what the game holds, which files to print and how, and the steps to cut and assemble it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from cardgen.diagnostics import counted, listed
from cardgen.export.job import Job, Written
from cardgen.export.page_parts import draw_banner, draw_row, samples
from cardgen.export.printable.batches import CardBatch, piece_counts, piece_word
from cardgen.export.printable.captions import headline, title
from cardgen.export.printable.guide_layout import BODY, SMALL, GuideLayout, draw_map, draw_net, draw_sheet
from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.model.game import Deck
from cardgen.model.outline import Outline
from cardgen.pdf.document import Document
from cardgen.pdf.drawing import GRAY, INK, PALE, RULE, PageDrawer, TextStyle
from cardgen.render.result import RenderedBoard, RenderedDeck, RenderedGame
from cardgen.sheets.board_tiles import TilePlan
from cardgen.sheets.cards import SheetPage
from cardgen.sheets.geometry import between, centered, fitted, segment
from cardgen.sheets.printer import Printer, is_landscape
from cardgen.units import MM_PER_INCH, Rect, Size

if TYPE_CHECKING:
    from cardgen.sheets.tuck_box import BoxPlan

_Way = Literal["groups", "marks", "corners", "hexagons in line", "hexagons", "line"]


class CuttingSection(NamedTuple):
    """Steps under a heading, and the page that is pictured beside them."""

    heading: str
    steps: list[str]
    batch: CardBatch
    page: SheetPage


def _cutting_sections(batches: Sequence[CardBatch]) -> Iterator[CuttingSection]:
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


_NAME = "print-guide.pdf"
_MARGIN = 14.0
_SMALLEST_AREA = Size(150, 200)
_WIDEST = 190.0

_BANNER_HEIGHT = 48.0
"""Lower than a rulebook's, so that the ruler is on the first page of Letter too."""
_PIECE_HEIGHT = 48.0
_GAP = 4.0

_COLUMNS = (("FILE", 0.27), ("WHAT", 0.24), ("SHEETS", 0.11), ("HOW", 0.38))
_CELL = TextStyle(9.5)
_HEAD = TextStyle(7.5, 700, GRAY, spacing=0.08)
_PADDING = 1.3
_RULER_MM = 100
_RULER_INCHES = 4
_MOST_TAKEN_OUT = 500


def write_guide(
    job: Job, written: Sequence[Written], batches: Sequence[CardBatch], boards: Sequence[tuple[RenderedBoard, TilePlan]]
) -> Written:
    """Write the guide to the files in `written`, and to the boxes if this build makes them."""
    printer, footer = job.options.printer, title(job, "print guide")
    reprints = {name for batch in batches if batch.ending == "-changed" for name in batch.files}
    files = [file for file in written if file.name not in reprints]
    boxes = []
    if "box" in job.options.formats:
        from cardgen.export.printable.tuck_box import box_file, plan_deck_boxes

        boxes = plan_deck_boxes(job)
        files += [box_file(*each) for each in boxes]
    with Document(job.create(_NAME), job.converter, title=footer, typesetter=job.rendered.typesetter) as doc:
        drawer = PageDrawer(doc)
        layout = GuideLayout(drawer, *_page(printer), footer)
        _draw_opening(layout, job)
        _draw_files(layout, printer, files, [file for file in written if file.name in reprints])
        _draw_changes(layout, job)
        for index, (heading, steps, batch, page) in enumerate(_cutting_sections(batches)):
            landscape = is_landscape(batch.plan.page)
            steps = steps if index else _back_steps(batch.plan.printer, landscape) + steps
            layout.steps(heading, steps, partial(draw_sheet, drawer, batch, page), Size(64, 46 if landscape else 72))
        for drawn, plan in boards:
            heading = "Make the board" + "s" * (drawn.board.count > 1) + f": {drawn.board.name}" * (len(boards) > 1)
            size = Size(64, min(80, max(25, 64 * drawn.board.size.height / drawn.board.size.width)))
            layout.steps(heading, _board_steps(plan, drawn.board.count), partial(draw_map, drawer, drawn, plan), size)
        if plans := [plan for _, plan in boxes]:
            layout.steps("Make the boxes", _box_steps(plans), partial(draw_net, drawer, plans[0].box), Size(64, 54))
    return Written(_NAME, counted(doc.pages, "page"), None, "read this first")


def _page(printer: Printer) -> tuple[Size, Rect]:
    """The page's size and its text area. It is the paper in use, unless that is too small to read from."""
    page = printer.pages[0]
    area = page.grown(-max(_MARGIN, printer.margin))
    if area.width < _SMALLEST_AREA.width or area.height < _SMALLEST_AREA.height:
        page = page if page.width >= PAPERS["a4"].width else PAPERS["a4"]
        area = page.grown(-_MARGIN)
    return page, centered(Size(min(area.width, _WIDEST), area.height), Rect(0, 0, *page))


def _draw_opening(layout: GuideLayout, job: Job) -> None:
    """Draw the banner, and a picture of each deck and board."""
    draw_banner(
        layout.drawer, layout.take(_BANNER_HEIGHT), job, "PRINT GUIDE", job.rendered.game.name, _summary(job.rendered)
    )
    pieces: list[RenderedDeck | RenderedBoard] = [*job.rendered.filled_decks, *job.rendered.boards]
    columns = 2 if len(pieces) == 4 else max(1, min(3, len(pieces)))
    width = (layout.width + _GAP) / columns - _GAP
    for start in range(0, len(pieces), columns):
        row = layout.take(_PIECE_HEIGHT, _GAP if start else 0, "" if start else "In the kit")
        for column, piece in enumerate(pieces[start : start + columns]):
            box = Rect(row.x + column * (width + _GAP), row.y, width, row.height)
            layout.drawer.box(box, None if job.options.low_ink else PALE, RULE, 0.2, radius=2)
            _draw_piece(layout.drawer, piece, box.grown(-3))


def _draw_piece(drawer: PageDrawer, piece: RenderedDeck | RenderedBoard, box: Rect) -> None:
    picture = box._replace(height=box.height - 13)
    if isinstance(piece, RenderedBoard):
        what = "Board" if piece.board.count == 1 else counted(piece.board.count, "board")
        faces, name, facts = [piece.face], piece.board.name, f"{what}, {piece.board.size}"
    else:
        backs = [design.back for design in piece.designs[-1:] if design.back]
        across = round(box.width / fitted(piece.deck.size, picture).width + 0.3)
        faces = [design.front for design in samples(piece.designs, max(2, min(6, across)) - len(backs))] + backs
        name, facts = piece.deck.name, f"{counted(piece.count, piece.deck.piece)}, {_measures(piece.deck.outline)}"
        if variants := [variant.name for variant in piece.deck.variants]:
            facts += f": {piece.deck.count:,} each of {listed(variants, most=6)}"
    draw_row(drawer, faces, picture)
    drawer.text(
        headline(name), Rect(box.x, box.bottom - 11.5, box.width, 5), TextStyle(11.5, 700, smallest=8), "center"
    )
    drawer.text(facts, Rect(box.x, box.bottom - 6.5, box.width, 7.5), SMALL._replace(smallest=7), "center", down=0)


def _measures(outline: Outline) -> str:
    if outline.kind == "circle" or outline.is_hexagon:
        return f"{round(min(outline.size), 2):g} mm across" + " the flats" * outline.is_hexagon
    return str(outline.size)


def _summary(rendered: RenderedGame) -> str:
    boards = sum(drawn.board.count for drawn in rendered.boards)
    return "Print and play: " + listed(piece_counts(rendered.decks) + [counted(boards, "board")] * bool(boards))


def _draw_files(layout: GuideLayout, printer: Printer, files: Sequence[Written], extra: Sequence[Written]) -> None:
    """Draw the table of files and the ruler. `extra` files replace others, so the total leaves them out."""
    layout.paragraph(
        f"Print on **{printer.paper_name}** at **100%** (“Actual size”, never “Fit to page”). Card stock of 200 to "
        "300 g/m² makes the best cards; plain paper will do if you sleeve them.",
        0,
        "Print",
    )
    _draw_table_row(layout, [heading for heading, _ in _COLUMNS], [_HEAD] * 4, gap=2)
    bold = _CELL._replace(weight=600)
    for file in *files, *extra:
        sheets = "" if file.sheets is None else f"{file.sheets:,}" if file in files else f"({file.sheets:,})"
        _draw_table_row(layout, [file.name, file.contents, sheets, file.how], [bold, _CELL, bold, _CELL])
    total = sum(file.sheets or 0 for file in files)
    layout.paragraph(f"In all, **{counted(total, 'sheet')}**. {_printer_remarks(printer)}", 2)
    box = layout.take(17, 6)
    ruler = box._replace(width=_RULER_INCHES * MM_PER_INCH)
    _draw_ruler(layout.drawer, ruler)
    check = (
        f"**Check the scale first.** Print this page and measure: the ruler must be {_RULER_MM} mm along the top and "
        f"{_RULER_INCHES} in along the foot."
    )
    layout.drawer.text(
        check, between(ruler.right + 8, box.y, box.right, box.bottom), BODY._replace(size=10, smallest=6)
    )


def _printer_remarks(printer: Printer) -> str:
    remarks = f"Your printer must reach to {printer.margin:g} mm from the paper's edge."
    if printer.moves_backs:
        right, down = printer.back_offset
        moves = [f"{abs(right):g} mm {'right' if right > 0 else 'left'}"] * bool(right)
        moves += [f"{abs(down):g} mm {'down' if down > 0 else 'up'}"] * bool(down)
        remarks += f" The backs are moved **{' and '.join(moves)}** to suit one printer."
    return remarks


def _draw_table_row(layout: GuideLayout, cells: Sequence[str], styles: Sequence[TextStyle], gap: float = 0) -> None:
    drawer, widths = layout.drawer, [share * layout.width for _, share in _COLUMNS]
    blocks = [drawer.measure(cell, width - 3, style) for cell, width, style in zip(cells, widths, styles, strict=True)]
    box = layout.take(max(block.height for block in blocks) + 2 * _PADDING, gap)
    for index, block in enumerate(blocks):
        drawer.put(block, box.x + sum(widths[:index]), box.y + _PADDING, widths[index])
    drawer.lines([segment(box.x, box.bottom, box.right, box.bottom)], INK if gap else RULE)


def _draw_ruler(drawer: PageDrawer, box: Rect) -> None:
    ticks = [segment(box.x, box.y, box.x + _RULER_MM, box.y), segment(box.x, box.bottom, box.right, box.bottom)]
    for mm in range(_RULER_MM + 1):
        ticks.append(segment(box.x + mm, box.y, box.x + mm, box.y + (1.6 if mm % 5 else 2.6 if mm % 10 else 4)))
    for eighth in range(_RULER_INCHES * 8 + 1):
        x, length = box.x + eighth * MM_PER_INCH / 8, 1.6 if eighth % 4 else 2.6 if eighth % 8 else 4
        ticks.append(segment(x, box.bottom, x, box.bottom - length))
    drawer.lines(ticks, INK, 0.15)
    scales = (
        (range(0, _RULER_MM + 1, 10), 1.0, "mm", box.y + 4.3),
        (range(_RULER_INCHES + 1), MM_PER_INCH, "in", box.bottom - 8),
    )
    for numbers, step, unit, y in scales:
        for number in numbers:
            words = f"{number} {unit}" if number == numbers[-1] else str(number)
            drawer.text(words, Rect(box.x + number * step - 6, y, 12, 3.7), SMALL._replace(size=7), "center")


def _draw_changes(layout: GuideLayout, job: Job) -> None:
    if not job.changes:
        return
    intro = "To bring an earlier copy's cards up to date, print only the files whose sheets are in brackets above."
    layout.paragraph(intro, 0, "Update your copy")
    for name, changes in job.changes.items():
        lines, plain = changes.take_out, BODY._replace(markup=False)
        layout.paragraph(f"Take out of {name}:{'' if lines else ' nothing'}", 2, style=plain._replace(weight=700))
        for line in lines[:_MOST_TAKEN_OUT]:
            layout.paragraph(line[:200], 0, style=plain)
        if len(lines) > _MOST_TAKEN_OUT:
            layout.paragraph(f"and {len(lines) - _MOST_TAKEN_OUT:,} more, which the build listed", 0, style=plain)


def _back_steps(printer: Printer, landscape: bool) -> list[str]:
    command = "cardgen calibrate" + " --landscape" * landscape
    drift = "**If the backs are over 1 mm off,** push the tray's guides up to the paper, and feed one sheet at a time."
    offset = f"If you have cardgen, **{command}** measures a steady drift, which the next build can take out."
    match printer.backs:
        case "duplex":
            return [
                "**Try one sheet first** (pages 1 and 2) and hold it to the light. If the backs are upside down, the "
                f"print dialog is not set to flip on the {printer.flip} edge.",
                "**If your printer prints on one side only,** print the odd pages, which are the fronts. Turn each "
                f"sheet over on its {printer.flip} edge, feed it in again, and print the next even page on it.",
                f"{drift} If that fails, print every page on a sheet of its own, line each pair up back to back "
                "against a window, and glue them before you cut. Or print only the fronts, and use sleeves with "
                f"opaque backs. {offset}",
            ]
        case "separate":
            return [
                f"**Print the fronts,** turn each sheet over on its **{printer.flip} edge**, and print that page of "
                f"the backs' file on the other side. Try one sheet first.",
                f"{drift} {offset}",
                "**Or print the backs on sheets of their own,** cut them by their own marks, and sleeve or glue each "
                "behind its front.",
            ]
        case "fold":
            return [
                "**Score the dashed line** with a blunt knife and a ruler, and fold the sheet with the print outside.",
                "**Glue the halves together** all over, and let them dry flat under a book.",
            ]
        case "none":
            return ["**There are no backs to print.** In a sleeve, an ordinary playing card makes a stiff back."]


def _board_steps(plan: TilePlan, copies: int) -> list[str]:
    mount = "**For a board that lies flat,** glue it onto stiff cardboard."
    if len(plan.tiles) == 1:
        return [f"**Cut {'it' if copies == 1 else f'all {copies:,}'} out** from mark to mark.", mount]
    first = plan.tiles[0]
    return [
        *[f"**The file holds {copies:,} copies,** one after another. Make each like this."] * (copies > 1),
        f"**Lay out the {counted(len(plan.tiles), 'tile')}** as on the map. Each sheet names its tile at the edge.",
        "**Cut out each tile** from mark to mark, **keeping its gray glue flaps.** Take most care over top and left "
        "edges: they are the ones that show.",
        f"**Glue the flap** of {first.name} that names {first.flaps[0].other}, and lay {first.flaps[0].other} on it "
        "with its edge at the arrows' tips and the picture running on across the seam.",
        *["**Go on in reading order,** each tile on top of those before it."] * (len(plan.tiles) > 2),
        mount,
    ]


def _box_steps(plans: list[BoxPlan]) -> list[str]:
    in_parts = any(len(plan.parts) > 1 for plan in plans)
    return [
        "**Score the dashed lines** with a blunt knife and a ruler, then **cut along the solid lines.**",
        "**Fold** every dashed line away from you, so that the print is outside.",
        *["**Join the parts** of a box that comes in several. Each tab says where it goes."] * in_parts,
        "**Glue the long tab** inside the far side to make a tube. Fold in the two small tabs at its foot, and glue "
        "the base onto them, with its own tab inside the back.",
        "**Leave the top unglued:** fold in the two flaps, and tuck in the lid.",
    ]
