"""What a user should know about the sheets before they cost paper."""

import math
from collections.abc import Iterator
from dataclasses import replace

from cardgen.diagnostics import Diagnostic, counted, quoted, warning
from cardgen.export.home.card_sheets import Batch
from cardgen.render.kit import Kit
from cardgen.render.type.style import Piece
from cardgen.render.wording import missing_glyphs
from cardgen.sheets.printer import Backs, is_landscape
from cardgen.sheets.slots import best_slots

_THINNEST_MARGIN = 3
"""Few home printers reach nearer to the paper's edge, in mm."""


def warnings_on(batch: Batch) -> Iterator[Diagnostic]:
    if batch.plan.back_overhang:
        deck, reach = batch.drawn.deck, math.ceil(round(batch.plan.back_overhang * 10, 3)) / 10
        yield warning(
            "backs-in-margin",
            f"--back-offset pushes backs in {quoted(batch.stem + '.pdf')} {reach:g} mm into the "
            f"{batch.plan.printer.margin:g} mm margin, where the printer may cut them off",
            "print one sheet and look at its back; if it is cut off, pass a larger --margin until the cards move in",
            None,
            deck=deck.name,
        )


def notes_on_names(kit: Kit) -> Iterator[str]:
    """Labels, the guide and the boxes print names that no template may have checked."""
    pieces = [*(drawn.deck for drawn in kit.decks), *(drawn.board for drawn in kit.boards)]
    variants = [variant for drawn in kit.decks for variant in drawn.deck.variants]
    names = " ".join([kit.game.name, *(piece.name for piece in pieces), *(variant.name for variant in variants)])
    if missing := kit.typesetter.block([Piece(names)], 1).missing:
        found = missing_glyphs(names, missing).diagnostic
        yield f"{found.message}, so names have gaps on labels and covers: {found.hint}"


def notes_on(batch: Batch, asked: Backs) -> Iterator[str]:
    plan, printer = batch.plan, batch.plan.printer
    if asked in ("fold", "separate") and printer.backs == "none":
        yield f"--backs {asked} has no effect on {batch.stem}.pdf: its cards have no backs"
    savings = [("--bleed 0", replace(printer, bleed=0), "but each cut must then be exact")]
    if (margin := math.ceil(printer.margin) - 1) >= _THINNEST_MARGIN:
        savings.append((f"--margin {margin}mm", replace(printer, margin=margin), "if your printer reaches that far"))
    for option, other, catch in savings:
        slots = best_slots(plan.slots.card, other)
        if slots and (fewer := math.ceil(plan.cards / len(slots))) < plan.sheets:
            yield (
                f"{option} would put {batch.stem}.pdf on {counted(fewer, 'sheet')}, not {plan.sheets:,} "
                f"({len(slots)} cards a sheet), {catch}"
            )
    if printer.moves_backs and is_landscape(plan.slots.page):
        yield (
            f"{batch.stem}.pdf has landscape pages, which a printer turns to fit its paper: "
            "measure their --back-offset with cardgen calibrate --landscape"
        )
