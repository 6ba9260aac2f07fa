"""`--to press`: one side of one card a page, with bleed, for a print shop to impose."""

from cardgen.diagnostics import counted, listed
from cardgen.export.away.sides import card_count, deck_stem, reaching
from cardgen.export.away.white_edges import white_edges
from cardgen.export.document import Document
from cardgen.export.home.captions import title
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.render.kit import Bleeds, DrawnDeck
from cardgen.sheets.printer import Flip, is_landscape
from cardgen.units import MM_PER_INCH, Rect

_BLEED = MM_PER_INCH / 8


def bleeds(options: Options) -> Bleeds:
    return reaching(_bleed(options))


def export(job: Job) -> Exported:
    written = tuple(_write(job, drawn) for drawn in job.kit.filled_decks)
    boards = [drawn.board.name for drawn in job.kit.boards]
    notes = (f"--to press holds cards only: print {listed(boards)} with --to pdf",) if boards else ()
    return Exported(written, white_edges(job.kit, _bleed(job.options), job.press), notes)


def _bleed(options: Options) -> float:
    return _BLEED if options.bleed is None else options.bleed


def _write(job: Job, drawn: DrawnDeck) -> Written:
    """In a deck with backs, a card that has none gets a blank page, so that the rest stay in step."""
    name, bleed, size = f"press/{deck_stem(drawn)}.pdf", _bleed(job.options), drawn.deck.size
    trim, page = Rect(bleed, bleed, *size), Rect(0, 0, *size.grown(bleed))
    backs, copies = any(design.back for design in drawn.designs), drawn.copies()
    # The card is turned left to right, which on a landscape page is about the short edge.
    duplex: Flip | None = None if not backs else "short" if is_landscape(size) else "long"
    with Document(job.create(name), job.press, title(job, drawn.deck.name), job.kit.typesetter, duplex) as doc:
        for done, design in enumerate(copies, 1):
            for face in (design.front, design.back) if backs else (design.front,):
                doc.page(size.grown(bleed), trim, page)
                if face:
                    doc.place(face, trim, clip=page)
            job.progress(f"Writing {name}", done, len(copies))
    order = "each front, then its back" if backs else "fronts only"
    return Written(name, card_count(drawn), None, f"{counted(doc.pages, 'page')}: {order}; {bleed:g} mm bleed, RGB")
