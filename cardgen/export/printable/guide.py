"""Writes `print-guide.pdf`: what the game holds, which files to print and how, and the steps to cut and assemble it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from cardgen.diagnostics import counted, listed, shortened
from cardgen.export.cut import outline_places
from cardgen.export.formats import GUIDE_FILE
from cardgen.export.job import Job, Written
from cardgen.export.pieces import piece_counts
from cardgen.export.printable.batches import CardBatch, piece_word
from cardgen.export.printable.guide_figures import (
    RULER_INCHES,
    RULER_MM,
    SMALL,
    draw_map,
    draw_net,
    draw_ruler,
    draw_sheet,
)
from cardgen.export.printable.page_parts import draw_banner, draw_footer, draw_row, headline, open_pdf, samples, title
from cardgen.export.printable.paginate import Band, Strip, paginate
from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.model.game import Deck
from cardgen.model.outline import Outline
from cardgen.pdf.drawing import ACCENT, DISPLAY_FAMILY, GRAY, INK, PALE, RULE, WHITE, PageDrawer, TextStyle
from cardgen.render.rendered import RenderedBoard, RenderedDeck
from cardgen.sheets.board_tiles import TilePlan
from cardgen.sheets.card_sheets import SheetPage
from cardgen.sheets.geometry import between, centered, fitted, segment
from cardgen.sheets.printer import Printer, is_landscape
from cardgen.svg.values import RGB
from cardgen.units import MM_PER_INCH, Rect, Size

if TYPE_CHECKING:
    from cardgen.sheets.tuck_box import BoxPlan


_MARGIN = 14.0
_SMALLEST_AREA = Size(150, 200)
_WIDEST = 190.0

_BANNER_HEIGHT = 48.0
"""Lower than a rulebook's, so that the ruler is on the first page of Letter too."""
_PIECE_HEIGHT = 48.0
_GAP = 4.0

_COLUMNS = (("FILE", 0.27), ("WHAT", 0.24), ("SHEETS", 0.11), ("HOW", 0.38))
_HEADING = TextStyle(14, color=INK, family=DISPLAY_FAMILY, smallest=9)
_CELL = TextStyle(9.5)
_TABLE_HEAD = TextStyle(7.5, 700, GRAY, spacing=0.08)
_PADDING = 1.3
_MOST_TAKEN_OUT = 500
_BODY = TextStyle(10.5, leading=1.35, markup=True)
_FOOT = 8.0
_HEADING_GAP, _HEADING_HEIGHT = 8.0, 10.0
_STEP_INDENT = 8.0
_STEP_GAP = 2.8

_CutMethod = Literal["groups", "marks", "corners", "hexagons in line", "hexagons", "line", "machine"]


class _CuttingSection(NamedTuple):
    """Steps under a heading, and the page that is pictured beside them."""

    heading: str
    steps: list[str]
    batch: CardBatch
    page: SheetPage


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
    with open_pdf(job, GUIDE_FILE, footer) as doc:
        drawer = PageDrawer(doc)
        paper, area = _page(printer)
        flow = _Flow(drawer, area.width)
        _add_opening(flow, job)
        _add_files(flow, printer, files, [file for file in written if file.name in reprints])
        _add_changes(flow, job)
        for index, (heading, steps, batch, page) in enumerate(_cutting_sections(batches)):
            landscape = is_landscape(batch.plan.page)
            steps = steps if index else _back_steps(batch.plan.printer, landscape) + steps
            flow.steps(heading, steps, partial(draw_sheet, drawer, batch, page), Size(64, 46 if landscape else 72))
        if batches and (batches[0].registration or "cut" in job.options.formats):
            _add_outlines(flow, batches)
        for drawn, plan in boards:
            heading = "Make the board" + "s" * (drawn.board.count > 1) + f": {drawn.board.name}" * (len(boards) > 1)
            size = Size(64, min(80, max(25, 64 * drawn.board.size.height / drawn.board.size.width)))
            flow.steps(heading, _board_steps(plan, drawn.board.count), partial(draw_map, drawer, drawn, plan), size)
        if plans := [plan for _, plan in boxes]:
            flow.steps("Make the boxes", _box_steps(plans), partial(draw_net, drawer, plans[0].box), Size(64, 54))
        for number, placed in enumerate(paginate([Band(flow.strips, 1)], area.height - _FOOT), 1):
            doc.page(paper)
            draw_footer(drawer, area, footer, number)
            for strip, _, y in placed:
                strip.draw(area.x, area.y + y)
    return Written(GUIDE_FILE, counted(doc.pages, "page"), None, "read this first")


class _Flow:
    """Collects the guide's blocks, one under another, as `strips` of one `width`."""

    def __init__(self, drawer: PageDrawer, width: float) -> None:
        self.drawer, self.width = drawer, width
        self.strips: list[Strip] = []

    def add(self, height: float, draw: Callable[[Rect], None], gap: float = 0, keep: bool = False) -> None:
        self.strips.append(Strip(height, lambda x, y: draw(Rect(x, y, self.width, height)), gap, keep))

    def heading(self, text: str) -> None:
        def draw(box: Rect) -> None:
            self.drawer.text(text, box._replace(height=7), _HEADING)
            start = box.x + self.drawer.measure(text, box.width, _HEADING).width + 3
            if start < box.right:
                self.drawer.lines([segment(start, box.y + 3.5, box.right, box.y + 3.5)], ACCENT, 0.5)

        self.add(_HEADING_HEIGHT, draw, _HEADING_GAP, keep=True)

    def paragraph(self, text: str, gap: float = 0, style: TextStyle = _BODY) -> None:
        block = self.drawer.measure(_keep_units(text), self.width, style)
        self.add(block.height, lambda box: self.drawer.put(block, box.x, box.y, box.width), gap)

    def table_row(self, cells: Sequence[str], styles: Sequence[TextStyle], rule: RGB, gap: float = 0) -> None:
        widths = [share * self.width for _, share in _COLUMNS]
        columns = zip(cells, widths, styles, strict=True)
        blocks = [self.drawer.measure(cell, width - 3, style) for cell, width, style in columns]

        def draw(box: Rect) -> None:
            for index, block in enumerate(blocks):
                self.drawer.put(block, box.x + sum(widths[:index]), box.y + _PADDING, widths[index])
            self.drawer.lines([segment(box.x, box.bottom, box.right, box.bottom)], rule)

        self.add(max(block.height for block in blocks) + 2 * _PADDING, draw, gap)

    def steps(self, heading: str, steps: Sequence[str], draw_figure: Callable[[Rect], None], size: Size) -> None:
        """Add numbered steps, with a figure of at most `size` to their right."""
        drawer, width = self.drawer, self.width - size.width - 8 - _STEP_INDENT
        blocks = [drawer.measure(_keep_units(step), width, _BODY) for step in steps]

        def draw(box: Rect) -> None:
            draw_figure(Rect(box.right - size.width, box.y, *size))
            y = box.y
            for number, block in enumerate(blocks, 1):
                badge = centered(Size(5, 5), Rect(box.x, y, 5, block.height / len(block.lines)))
                drawer.box(badge, ACCENT, radius=2.5)
                drawer.text(str(number), badge, TextStyle(8.5, 700, WHITE), "center")
                drawer.put(block, box.x + _STEP_INDENT, y, width)
                y += block.height + _STEP_GAP

        self.heading(heading)
        self.add(max(size.height, sum(block.height + _STEP_GAP for block in blocks) - _STEP_GAP), draw)


def _keep_units(text: str) -> str:
    """Join each number to its unit, so that no line breaks between them."""
    return re.sub(r"(?<=\d) (?=mm\b|g/)", "\N{NO-BREAK SPACE}", text)


def _page(printer: Printer) -> tuple[Size, Rect]:
    """The page's size and its text area. It is the paper in use, unless that is too small to read from."""
    page = printer.pages[0]
    area = page.grown(-max(_MARGIN, printer.margin))
    if area.width < _SMALLEST_AREA.width or area.height < _SMALLEST_AREA.height:
        page = page if page.width >= PAPERS["a4"].width else PAPERS["a4"]
        area = page.grown(-_MARGIN)
    return page, centered(Size(min(area.width, _WIDEST), area.height), Rect(0, 0, *page))


def _add_opening(flow: _Flow, job: Job) -> None:
    """Add the banner, and a picture of each deck, board and page."""
    summary = f"Print and play: {piece_counts(job.rendered.decks, job.rendered.boards_and_pages)}"
    name = job.rendered.game.name
    flow.add(_BANNER_HEIGHT, lambda box: draw_banner(flow.drawer, box, job, "PRINT GUIDE", name, summary))
    pieces: list[RenderedDeck | RenderedBoard] = [*job.rendered.filled_decks, *job.rendered.boards_and_pages]
    columns = 2 if len(pieces) == 4 else max(1, min(3, len(pieces)))
    width = (flow.width + _GAP) / columns - _GAP

    def draw(start: int, row: Rect) -> None:
        for column, piece in enumerate(pieces[start : start + columns]):
            box = Rect(row.x + column * (width + _GAP), row.y, width, row.height)
            flow.drawer.box(box, None if job.options.low_ink else PALE, RULE, 0.2, radius=2)
            _draw_piece(flow.drawer, piece, box.grown(-3))

    if pieces:
        flow.heading("In the kit")
    for start in range(0, len(pieces), columns):
        flow.add(_PIECE_HEIGHT, partial(draw, start), _GAP if start else 0)


def _draw_piece(drawer: PageDrawer, piece: RenderedDeck | RenderedBoard, box: Rect) -> None:
    picture = box._replace(height=box.height - 13)
    if isinstance(piece, RenderedBoard):
        what = piece.board.kind.title() if piece.board.count == 1 else counted(piece.board.count, piece.board.kind)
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


def _add_files(flow: _Flow, printer: Printer, files: Sequence[Written], extra: Sequence[Written]) -> None:
    """Add the table of files and the ruler. `extra` files replace others, so the total leaves them out."""
    flow.heading("Print")
    flow.paragraph(
        f"Print on **{printer.paper_name}** at **100%** (“Actual size”, never “Fit to page”). Card stock of 200 to "
        "300 g/m² makes the best cards; plain paper will do if you sleeve them."
    )
    flow.table_row([heading for heading, _ in _COLUMNS], [_TABLE_HEAD] * 4, INK, gap=2)
    bold = _CELL._replace(weight=600)
    for file in *files, *extra:
        sheets = "" if file.sheets is None else f"{file.sheets:,}" if file in files else f"({file.sheets:,})"
        flow.table_row([file.name, file.contents, sheets, file.how], [bold, _CELL, bold, _CELL], RULE)
    total = sum(file.sheets or 0 for file in files)
    flow.paragraph(f"In all, **{counted(total, 'sheet')}**. {_printer_remarks(printer)}", 2)
    flow.add(17, partial(_draw_scale_check, flow.drawer), gap=6)


def _draw_scale_check(drawer: PageDrawer, box: Rect) -> None:
    ruler = box._replace(width=RULER_INCHES * MM_PER_INCH)
    draw_ruler(drawer, ruler)
    check = (
        f"**Check the scale first.** Print this page and measure: the ruler must be {RULER_MM} mm along the top and "
        f"{RULER_INCHES} in along the foot."
    )
    drawer.text(check, between(ruler.right + 8, box.y, box.right, box.bottom), _BODY._replace(size=10, smallest=6))


def _printer_remarks(printer: Printer) -> str:
    remarks = f"Your printer must reach to {printer.margin:g} mm from the paper's edge."
    if printer.moves_backs:
        right, down = printer.back_offset
        moves = [f"{abs(right):g} mm {'right' if right > 0 else 'left'}"] * bool(right)
        moves += [f"{abs(down):g} mm {'down' if down > 0 else 'up'}"] * bool(down)
        remarks += f" The backs are moved **{' and '.join(moves)}** to suit one printer."
    return remarks


def _add_changes(flow: _Flow, job: Job) -> None:
    if not job.changes:
        return
    intro = "To bring an earlier copy's cards up to date, print only the files whose sheets are in brackets above."
    flow.heading("Update your copy")
    flow.paragraph(intro)
    for name, changes in job.changes.items():
        lines, plain = [*changes.take_out, *(f"Add {line}" for line in changes.added)], _BODY._replace(markup=False)
        flow.paragraph(
            f"Take out of {name}:{'' if changes.take_out else ' nothing'}", 2, style=plain._replace(weight=700)
        )
        for line in lines[:_MOST_TAKEN_OUT]:
            flow.paragraph(shortened(line, 400), style=plain)
        if len(lines) > _MOST_TAKEN_OUT:
            flow.paragraph(f"and {len(lines) - _MOST_TAKEN_OUT:,} more, which the build listed", style=plain)


def _add_outlines(flow: _Flow, batches: Sequence[CardBatch]) -> None:
    flow.heading("For a cutting machine")
    if marks := batches[0].registration:
        flow.paragraph(f"Silhouette's registration marks: **{marks}**.")
    flow.paragraph("Each sheet has its own file of outlines, in the folder **cut**. Their overall size and place:")
    for batch in batches:
        flow.paragraph(f"{batch.stem}.pdf, {outline_places(batch)}.", 2, _CELL)


def _cutting_sections(batches: Sequence[CardBatch]) -> Iterator[_CuttingSection]:
    """A section for each sheet that needs a way of cutting which no earlier one did. The first has backs if any has."""
    pages = []
    decks: dict[_CutMethod, dict[str, Deck]] = {}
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
        steps = [
            step
            for way in new
            for step in _cutting_steps(way, piece_word(decks[way].values()), batch.plan.printer.bleed)
        ]
        if not index and len(pages) > 1:
            steps.append("**Other sheets are cut in other ways,** which follow.")
        yield _CuttingSection(heading, steps, batch, page)


def _ways(batch: CardBatch, page: SheetPage) -> Iterator[tuple[_CutMethod, Deck]]:
    for laid in page.layout.blocks:
        outline, ways = laid.block.outline, list[_CutMethod](["groups"] if page.layout.dividers else [])
        if page.layout.registration:
            ways.append("machine")
        elif outline.is_hexagon:
            ways.append("hexagons in line" if laid.block.grid.straight else "hexagons")
        elif outline.kind == "rectangle":
            ways += ["marks", "corners"] if outline.corner else ["marks"]
        else:
            ways.append("line")
        decks = {deck.name: deck for deck in (batch.deck_of(page.numbers[at.slot]) for at in laid.placements)}
        yield from ((way, deck) for way in ways for deck in decks.values())


def _cutting_steps(way: _CutMethod, piece: str, bleed: float) -> list[str]:
    match way:
        case "machine":
            return [
                "**In Silhouette Studio,** set up the page and its marks as given below. Open the sheet's DXF file at "
                "its own size, and move the outlines to their place.",
                "**Lay the sheet on the mat** front up, with the black square at the top left. Cut one sheet first.",
            ]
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
