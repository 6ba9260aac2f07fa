"""`--to pdf`: card sheets, board tiles, pages, and the guide to printing them."""

from dataclasses import replace

from cardgen.diagnostics import Diagnostic
from cardgen.export.formats import Options
from cardgen.export.job import Exported, Job
from cardgen.export.printable.batches import (
    batch_notes,
    batch_warnings,
    packing_advice,
    paper_advice,
    plan_batches,
    plan_board,
    registration_notes,
)
from cardgen.export.printable.draw_sheets import write_batch, write_board
from cardgen.export.printable.guide import write_guide
from cardgen.export.printable.page_parts import notes_on_names
from cardgen.model.game import Template
from cardgen.render.rendered import Bleeds
from cardgen.sheets.card_sheets import BACK_REACH


def bleeds(options: Options) -> Bleeds:
    bleed = options.printer.bleed
    return Bleeds(front=bleed, back=max(bleed, BACK_REACH), board=bleed)


def export(job: Job) -> Exported:
    # All is planned first, so that a piece that cannot fit is refused before any time is spent on the others.
    batches = plan_batches(job)
    boards = [(drawn, plan_board(job, drawn)) for drawn in job.rendered.boards]
    pages = [(drawn, plan_board(job, drawn)) for drawn in job.rendered.pages]
    job.converter.prepare(job.rendered.faces())
    written = [file for batch in batches for file in write_batch(job, batch)]
    written += [write_board(job, drawn, plan) for drawn, plan in (*boards, *pages)]
    if job.whole is None:
        # These speak for the whole game, so --only leaves them as they are.
        if rulebook := job.rendered.game.rulebook:
            from cardgen.export.printable.rulebook import write_rulebook

            written.append(write_rulebook(job, rulebook))
        written.append(write_guide(job, written, batches, boards))
    notes = [note for batch in batches for note in batch_notes(batch, job.options.backs)]
    return Exported(
        tuple(written),
        (*(found for batch in batches for found in batch_warnings(batch)), *_white_edges(job)),
        (*notes, *registration_notes(job, batches), *notes_on_names(job.rendered)),
        (*(note for batch in batches for note in paper_advice(batch)), *packing_advice(batches, job.options.printer)),
    )


def _white_edges(job: Job) -> tuple[Diagnostic, ...]:
    """Only templates are looked at, since that takes time: the default face and finished pictures fill their bleed."""
    decks = [drawn for drawn in job.rendered.decks if Template in (type(drawn.deck.front), type(drawn.deck.back))]
    if not decks:
        return ()
    from cardgen.export.bleed_check import white_edges

    return white_edges(replace(job.rendered, decks=tuple(decks), boards=()), job.options.printer.bleed, job.converter)
