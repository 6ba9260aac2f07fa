"""`--to pdf`: card sheets, board tiles, and the guide to printing them."""

from cardgen.export.home.advice import notes_on, notes_on_names, warnings_on
from cardgen.export.home.board_sheets import plan_board, write_board
from cardgen.export.home.card_sheets import plan_batches, write_batch
from cardgen.export.home.guide.booklet import write_guide
from cardgen.export.home.settings import printer_of
from cardgen.export.job import Exported, Job
from cardgen.export.options import Options
from cardgen.render.kit import Bleeds
from cardgen.sheets.cards import BACK_REACH


def bleeds(options: Options) -> Bleeds:
    bleed = printer_of(options).bleed
    return Bleeds(front=bleed, back=max(bleed, BACK_REACH), board=bleed)


def export(job: Job) -> Exported:
    # All is planned first, so that a piece that cannot fit is refused before any time is spent on the others.
    batches = plan_batches(job)
    boards = [(drawn, plan_board(job, drawn)) for drawn in job.kit.boards]
    job.press.prepare(job.kit.faces())
    written = [file for batch in batches for file in write_batch(job, batch)]
    written += [write_board(job, drawn, plan) for drawn, plan in boards]
    if job.whole is None:
        # These speak for the whole game, so --only leaves them as they are.
        if rulebook := job.kit.game.rulebook:
            from cardgen.export.rulebook.book import write_rulebook

            written.append(write_rulebook(job, rulebook))
        written.append(write_guide(job, written, batches, boards))
    return Exported(
        tuple(written),
        tuple(found for batch in batches for found in warnings_on(batch)),
        (*(note for batch in batches for note in notes_on(batch, job.options.backs)), *notes_on_names(job.kit)),
    )
