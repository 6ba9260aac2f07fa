"""`--to cut`: the outlines on each printed sheet of fronts, as SVG and DXF for a cutting machine."""

from collections.abc import Iterator
from functools import lru_cache

from cardgen.diagnostics import counted
from cardgen.export.cut_files import cut_files
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.export.printable.batches import plan_batches
from cardgen.export.printable.boards import plan_board
from cardgen.model.outline import Outline
from cardgen.render.result import Bleeds
from cardgen.sheets.pages import PageLayout
from cardgen.units import Size


def bleeds(options: Options) -> Bleeds:
    # No art is used, so any bleed will do.
    return Bleeds(0, 0, 0)


def export(job: Job) -> Exported:
    batches, written = plan_batches(job), []
    boards = [(drawn.board, plan_board(job, drawn)) for drawn in job.rendered.boards]

    @lru_cache(maxsize=1)
    def files_of(page: Size, layout: PageLayout) -> dict[str, bytes]:
        return cut_files(page, [at.cut for at in layout.placements if at.side == "front"])

    for batch in batches:
        fronts = [page.layout for page in batch.plan.pages if page.layout.side != "back"]
        written.append(_write(job, batch.stem, (files_of(batch.plan.page, it) for it in fronts), len(fronts)))
    for board, plan in boards:
        tiles = [cut_files(plan.page, [Outline("rectangle", tile.piece)]) for tile in plan.tiles] * board.count
        written.append(_write(job, board.name, iter(tiles), len(tiles)))
    notes = []
    if "pdf" not in job.options.formats:
        notes.append("cut files fit only sheets that were built with the same options: --to pdf,cut makes both")
    if any(batch.plan.printer.backs == "fold" for batch in batches):
        notes.append(
            "with --backs fold, the cut files hold the fronts: lay each folded sheet where that half would lie"
        )
    if not job.options.printer.bleed and any(drawn.deck.outline.kind != "circle" for drawn in job.rendered.decks):
        notes.append("with --bleed 0, a machine cuts twice where two pieces touch, which may scorch them in a laser")
    return Exported(tuple(written), notes=tuple(notes))


def _write(job: Job, pdf_stem: str, sheets: Iterator[dict[str, bytes]], count: int) -> Written:
    """Write the files for each of the `count` sheets of one PDF file."""
    stem = f"cut/{pdf_stem.rpartition('/')[2]}"
    for sheet, files in enumerate(sheets, 1):
        job.progress("Writing cut files", sheet, count)
        for kind, data in files.items():
            job.create(f"{stem}-{sheet}.{kind}").write_bytes(data)
    how = f"on {pdf_stem}.pdf; also as .dxf" + f", and so on to -{count}" * (count > 1)
    return Written(f"{stem}-1.svg", f"outlines for {counted(count, 'sheet')}", None, how)
