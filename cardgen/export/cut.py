"""`--to cut`: the outlines on each printed sheet of fronts, as SVG and DXF for a cutting machine or a die maker."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from cardgen.diagnostics import counted
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job, Written
from cardgen.export.printable.batches import CardBatch, plan_batches, plan_board, registration_notes
from cardgen.model.outline import Outline
from cardgen.render.rendered import Bleeds
from cardgen.sheets.card_sheets import PageLayout
from cardgen.sheets.geometry import quarter_arcs, union
from cardgen.sheets.printer import SLACK
from cardgen.svg.matrix import number
from cardgen.units import Rect, Size

_SIGNATURE = "Made by cardgen"
_HAIRLINE = 0.025
"""In mm. Laser drivers cut only lines of about a thousandth of an inch, and engrave wider ones."""
_QUARTER_BULGE = math.tan(math.pi / 8)
"""How DXF says that a polyline's side is a quarter of a circle."""


def bleeds(options: Options) -> Bleeds:
    # No art is used, so any bleed will do.
    return Bleeds(0, 0, 0)


def export(job: Job) -> Exported:
    batches, written = plan_batches(job), []
    registered = job.options.printer.marks == "silhouette"
    boards = [(drawn.board, plan_board(job, drawn)) for drawn in job.rendered.boards if not registered]

    @lru_cache(maxsize=1)
    def files_of(page: Size, layout: PageLayout) -> dict[str, bytes]:
        return cut_files(page, [at.cut for at in layout.placements if at.side == "front"])

    for batch in batches:
        fronts = [page.layout for page in batch.plan.pages if page.layout.side != "back"]
        written.append(_write(job, batch.stem, (files_of(batch.plan.page, layout) for layout in fronts), len(fronts)))
    for board, plan in boards:
        tiles = [cut_files(plan.page, [Outline("rectangle", tile.piece)]) for tile in plan.tiles] * board.count
        written.append(_write(job, board.name, iter(tiles), len(tiles)))
    notes = [*registration_notes(job, batches)]
    notes += [f"the outlines of {batch.stem}.pdf, {outline_places(batch)}" for batch in batches]
    if registered and job.rendered.boards:
        notes.append("with --marks silhouette, boards keep their crop marks and have no cut files: cut them by hand")
    if "pdf" not in job.options.formats:
        notes.append("cut files fit only sheets that were built with the same options: --to pdf,cut makes both")
    if any(batch.plan.printer.backs == "fold" for batch in batches):
        notes.append(
            "with --backs fold, the cut files hold the fronts: lay each folded sheet where that half would lie"
        )
    if not job.options.printer.bleed and any(drawn.deck.outline.kind != "circle" for drawn in job.rendered.decks):
        notes.append("with --bleed 0, a machine cuts twice where two pieces touch, which may scorch them in a laser")
    return Exported(tuple(written), notes=tuple(notes))


def outline_places(batch: CardBatch) -> str:
    """What a cutter's software needs typed in: the overall size of each sheet's outlines, and where they lie."""
    fronts, sheets = [page for page in batch.plan.pages if page.layout.side != "back"], []
    for (x, y, width, height), alike in groupby(fronts, lambda page: _extent(page.layout)):
        first, *rest = (page.sheet for page in alike)
        which = f"sheets {first} to {rest[-1]}" if rest else f"sheet {first}"
        sheets.append(f"{width:g} x {height:g} mm at X {x:g}, Y {y:g} on {which}")
    return f"from the top left of a page of {batch.plan.page}: {'; '.join(sheets)}"


def _extent(layout: PageLayout) -> Rect:
    return Rect(*(round(value, 2) for value in union(at.trim for at in layout.placements if at.side == "front")))


def _write(job: Job, pdf_stem: str, sheets: Iterator[dict[str, bytes]], count: int) -> Written:
    """Write the files for each of the `count` sheets of one PDF file."""
    stem = f"cut/{pdf_stem.rpartition('/')[2]}"
    for sheet, files in enumerate(sheets, 1):
        job.progress("Writing cut files", sheet, count)
        for kind, data in files.items():
            job.create(f"{stem}-{sheet}.{kind}").write_bytes(data)
    how = f"on {pdf_stem}.pdf; also as .dxf" + f", and so on to -{count}" * (count > 1)
    return Written(f"{stem}-1.svg", f"outlines for {counted(count, 'sheet')}", None, how)


def cut_files(page: Size, outlines: Sequence[Outline]) -> dict[str, bytes]:
    """The files for one page, by their extension."""
    return {"svg": _svg(page, outlines).encode(), "dxf": _dxf(page, outlines).encode()}


def _svg(page: Size, outlines: Sequence[Outline]) -> str:
    import svgwrite

    width, height = (number(side, 4) for side in page)
    drawing = svgwrite.Drawing(size=(f"{width}mm", f"{height}mm"), viewBox=f"0 0 {width} {height}", debug=False)
    for outline in outlines:
        drawing.add(drawing.path(outline.path, fill="none", stroke="#ff0000", stroke_width=_HAIRLINE))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {_SIGNATURE} -->\n{drawing.tostring()}\n'


def _dxf(page: Size, outlines: Sequence[Outline]) -> str:
    """Release 12, which every cutter's software reads. It is in mm, from the paper's bottom left with y upward."""
    tags: list[tuple[int, str | float]] = [(999, _SIGNATURE), (0, "SECTION"), (2, "HEADER")]
    tags += [(9, "$ACADVER"), (1, "AC1009"), (9, "$INSUNITS"), (70, 4), (9, "$MEASUREMENT"), (70, 1)]
    tags += [(9, "$LIMMIN"), (10, 0), (20, 0), (9, "$LIMMAX"), (10, page.width), (20, page.height)]
    tags += [(0, "ENDSEC"), (0, "SECTION"), (2, "ENTITIES")]
    for outline in outlines:
        tags += [(0, "POLYLINE"), (8, "0"), (62, 1), (66, 1), (10, 0), (20, 0), (30, 0), (70, 1)]
        for x, y, bulge in _vertices(outline):
            tags += [(0, "VERTEX"), (8, "0"), (10, x), (20, page.height - y), *[(42, bulge)] * bool(bulge)]
        tags += [(0, "SEQEND"), (8, "0")]
    tags += [(0, "ENDSEC"), (0, "EOF")]
    return "".join(f"{code}\n{value if isinstance(value, str) else number(value, 6)}\n" for code, value in tags)


def _vertices(outline: Outline) -> Iterator[tuple[float, float, float]]:
    """An outline's corners on the page, each with the bulge of the side that it starts."""
    if not outline.radius:
        yield from ((x, y, 0) for x, y in outline.polygon)
        return
    arcs = quarter_arcs(outline.box, outline.radius)
    for (start, _, end), following in zip(arcs, (*arcs[1:], arcs[0]), strict=True):
        yield *start, -_QUARTER_BULGE
        if math.dist(end, following[0]) > SLACK:
            yield *end, 0
