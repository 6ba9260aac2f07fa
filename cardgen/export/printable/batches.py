"""Which pieces go into which PDF file, and advice on those files. The sheets and the cut files share it."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from cardgen.diagnostics import Diagnostic, counted, quoted, warning
from cardgen.export.formats import PACKED_STEM
from cardgen.export.job import Job
from cardgen.export.pieces import piece_counts
from cardgen.model.game import Deck, Page
from cardgen.render.rendered import Design, RenderedBoard, RenderedDeck
from cardgen.sheets.board_tiles import TilePlan, plan_page, plan_tiles
from cardgen.sheets.card_sheets import DeckToPrint, SheetPlan, fill_sheets, plan_sheets
from cardgen.sheets.printer import Backs, Printer, is_landscape
from cardgen.sheets.registration import Registration

_THINNEST_MARGIN = 3
"""Few home printers reach nearer to the paper's edge, in mm."""


@dataclass(frozen=True)
class CardBatch:
    """Decks that go into one file, `<stem>.pdf`, and into a second if their backs are separate."""

    decks: Sequence[RenderedDeck]
    ending: str
    plan: SheetPlan
    packed: bool = False
    take_out: tuple[str, ...] = ()
    """Lines that name the pieces to remove from an earlier print, and say what changed."""
    added: tuple[str, ...] = ()
    """The same for the pieces that replace none."""

    @property
    def stem(self) -> str:
        return (PACKED_STEM if self.packed else self.decks[0].deck.name) + self.ending

    @property
    def files(self) -> tuple[str, ...]:
        return (f"{self.stem}.pdf", f"{self.stem}-backs.pdf") if self.plan.back_pages else (f"{self.stem}.pdf",)

    @property
    def registration(self) -> Registration | None:
        return self.plan.pages[0].layout.registration

    @cached_property
    def copies(self) -> list[Design]:
        """A design for each piece, by the numbers that the plan uses."""
        return [design for drawn in self.decks for design in drawn.copies()]

    def deck_of(self, number: int) -> Deck:
        return self.decks[bisect_right(self._ends, number)].deck

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(drawn.count for drawn in self.decks))


def piece_word(decks: Iterable[Deck]) -> str:
    """What the pieces of these decks are called together."""
    words = {deck.piece for deck in decks}
    return words.pop() if len(words) == 1 else "piece"


def plan_batches(job: Job) -> list[CardBatch]:
    """Each deck, or with --pack all of them, or the part that was chosen, followed by its changed pieces."""
    printer, pack, batches = job.options.printer, job.options.pack, []
    filled = job.rendered.filled_decks
    for decks in [filled] if pack else [[drawn] for drawn in filled]:
        partial = job.some_decks_left_out if pack else decks[0].partial
        if decks:
            batches.append(plan_batch(decks, printer, "-only" * partial, pack))
        # A deck that is now empty has no file of its own, but a packed file says what to take out of it too.
        names = [drawn.deck.name for drawn in (job.rendered.decks if pack else decks)]
        changes = {name: job.changes[name] for name in names if name in job.changes}
        if reprints := [each.reprint for each in changes.values() if each.reprint.designs]:
            take_out = _joined_lines({name: each.take_out for name, each in changes.items()}, pack)
            added = _joined_lines({name: each.added for name, each in changes.items()}, pack)
            batches.append(replace(plan_batch(reprints, printer, "-changed", pack), take_out=take_out, added=added))
    return batches


def plan_batch(decks: Sequence[RenderedDeck], printer: Printer, ending: str = "", pack: bool = False) -> CardBatch:
    """Lay out all the copies of one deck, or with `pack` of any number. None may be empty."""
    return CardBatch(decks, ending, plan_sheets(_to_print(decks), printer, pack), pack)


def plan_board(job: Job, drawn: RenderedBoard) -> TilePlan:
    """Split a board into tiles for the job's paper. A page is one tile."""
    board = drawn.board
    if isinstance(board, Page):
        return plan_page(board.size, job.options.printer, quoted(board.name))
    return plan_tiles(board.size, board.grid, job.options.printer, quoted(board.name), board.count)


def batch_warnings(batch: CardBatch) -> Iterator[Diagnostic]:
    """A warning if the back offset pushes pieces into the margin."""
    if overhang := batch.plan.back_overhang:
        yield warning(
            "backs-in-margin",
            f"--back-offset pushes backs in {quoted(batch.stem + '.pdf')} {math.ceil(round(overhang * 10, 3)) / 10:g} "
            f"mm into the {batch.plan.printer.margin:g} mm margin, where the printer may cut them off",
            "print one sheet and look at its back; if it is cut off, pass a larger --margin until the cards move in",
            None,
            deck=None if batch.packed else batch.decks[0].deck.name,
        )


def batch_notes(batch: CardBatch, asked: Backs) -> Iterator[str]:
    """Notes on options that had no effect, or need another calibration."""
    plan, printer, piece = batch.plan, batch.plan.printer, piece_word(drawn.deck for drawn in batch.decks)
    if asked in ("fold", "separate") and printer.backs == "none":
        yield f"--backs {asked} has no effect on {batch.stem}.pdf: its {piece}s have no backs"
    if printer.moves_backs and is_landscape(plan.page):
        yield (
            f"{batch.stem}.pdf has landscape pages, which a printer turns to fit its paper: "
            "measure their --back-offset with cardgen calibrate --landscape"
        )


def registration_notes(job: Job, batches: Sequence[CardBatch]) -> Iterator[str]:
    if batches and (marks := batches[0].registration):
        yield f"set Silhouette Studio's registration marks to {marks}"
        if "cut" not in job.options.formats:
            yield "the cutter also needs each sheet's outlines: --to pdf,cut makes both"


def paper_advice(batch: CardBatch) -> Iterator[str]:
    """A note for each option that would save a sheet of this file."""
    plan, printer, piece = batch.plan, batch.plan.printer, piece_word(drawn.deck for drawn in batch.decks)
    savings = [("--bleed 0", replace(printer, bleed=0), "but each cut must then be exact")]
    if (margin := math.ceil(printer.margin) - 1) >= _THINNEST_MARGIN:
        savings.append((f"--margin {margin}mm", replace(printer, margin=margin), "if your printer reaches that far"))
    for option, other, drawback in savings if plan.sheets > 1 else ():
        sheets = fill_sheets(_to_print(batch.decks), other, batch.packed)
        if len(sheets) < plan.sheets:
            each = "" if batch.packed else f" ({len(sheets[0].rows[0][0].grid)} {piece}s a sheet)"
            yield (
                f"{option} would put {batch.stem}.pdf on {counted(len(sheets), 'sheet')}, not {plan.sheets:,}{each}, "
                f"{drawback}"
            )


def packing_advice(batches: Sequence[CardBatch], printer: Printer) -> Iterator[str]:
    """A note if --pack would save a sheet of the decks, and another if it would of their changed pieces."""
    for changed in False, True:
        files = [batch for batch in batches if not batch.packed and (batch.ending == "-changed") == changed]
        if len(files) > 1:
            decks, apart = [batch.decks[0] for batch in files], sum(batch.plan.sheets for batch in files)
            if (together := len(fill_sheets(_to_print(decks), printer, pack=True))) < apart:
                pieces = piece_counts(decks) + " that changed" * changed
                yield f"--pack would put the {pieces} on {counted(together, 'sheet')}, not {apart:,}"


def _to_print(decks: Sequence[RenderedDeck]) -> list[DeckToPrint]:
    return [
        DeckToPrint(
            drawn.deck.outline,
            drawn.count,
            any(design.back for design in drawn.designs),
            f"the {drawn.deck.piece}s of {quoted(drawn.deck.name)}",
        )
        for drawn in decks
    ]


def _joined_lines(by_deck: Mapping[str, Sequence[str]], named: bool) -> tuple[str, ...]:
    return tuple(f"{name}: {line}" if named else line for name, lines in by_deck.items() for line in lines)
