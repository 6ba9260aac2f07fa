"""`--to press`: one side of one card a page, with bleed, for a print shop to impose."""

from cardgen.diagnostics import Diagnostic, counted, listed, quoted, warning
from cardgen.export.bleed_check import white_edges
from cardgen.export.job import Exported, Job, Written
from cardgen.export.options import Options
from cardgen.export.printable.captions import title
from cardgen.export.sides import card_bleeds, card_count, deck_stem
from cardgen.model.game import Deck
from cardgen.pdf.document import Document
from cardgen.render.result import Bleeds, RenderedDeck
from cardgen.sheets.printer import Flip, is_landscape
from cardgen.units import MM_PER_INCH, Rect

_BLEED = MM_PER_INCH / 8


def bleeds(options: Options) -> Bleeds:
    return card_bleeds(_bleed(options))


def export(job: Job) -> Exported:
    written = tuple(_write(job, drawn) for drawn in job.rendered.filled_decks)
    boards = [drawn.board.name for drawn in job.rendered.boards]
    notes = [f"--to press holds cards only: print {listed(boards)} with --to pdf"] if boards else []
    decks = [drawn.deck for drawn in job.rendered.filled_decks]
    notes += [f"ask the shop to round {it.name} by {it.outline.corner:g} mm" for it in decks if it.outline.corner]
    uncut = [_shape_not_cut(deck) for deck in decks if deck.outline.kind != "rectangle"]
    return Exported(written, (*uncut, *white_edges(job.rendered, _bleed(job.options), job.converter)), tuple(notes))


def _shape_not_cut(deck: Deck) -> Diagnostic:
    message = f"each {deck.piece} of {quoted(deck.name)} is a {deck.outline}, but its press file's trim is a rectangle"
    hint = "order a die cut, and send the shop the outline too: --to svg draws it"
    return warning("shape-not-cut", message, hint, deck.at("shape"), deck=deck.name)


def _bleed(options: Options) -> float:
    return _BLEED if options.bleed is None else options.bleed


def _write(job: Job, drawn: RenderedDeck) -> Written:
    """Write one deck. In a deck with backs, a card with none gets a blank page, so that the rest stay in step."""
    name, bleed, size = f"press/{deck_stem(drawn)}.pdf", _bleed(job.options), drawn.deck.size
    trim, page = Rect(bleed, bleed, *size), Rect(0, 0, *size.grown(bleed))
    backs, copies = any(design.back for design in drawn.designs), drawn.copies()
    # The card is turned left to right, which on a landscape page is about the short edge.
    duplex: Flip | None = None if not backs else "short" if is_landscape(size) else "long"
    with Document(job.create(name), job.converter, title(job, drawn.deck.name), job.rendered.typesetter, duplex) as doc:
        for done, design in enumerate(copies, 1):
            for face in (design.front, design.back) if backs else (design.front,):
                doc.page(size.grown(bleed), trim, page)
                if face:
                    doc.place(face, trim, clip=page)
            job.progress(f"Writing {name}", done, len(copies))
    order = "each front, then its back" if backs else "fronts only"
    return Written(name, card_count(drawn), None, f"{counted(doc.pages, 'page')}: {order}; {bleed:g} mm bleed, RGB")
