"""What a user should know about a deck's sheets before they cost paper."""

import math
from collections.abc import Iterator
from dataclasses import replace

from cardgen.diagnostics import Diagnostic, counted, quoted, warning
from cardgen.export.home.card_sheets import Batch
from cardgen.sheets.printer import is_landscape
from cardgen.sheets.slots import best_slots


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


def notes_on(batch: Batch) -> Iterator[str]:
    plan, printer = batch.plan, batch.plan.printer
    touching = best_slots(plan.slots.card, replace(printer, bleed=0))
    if touching and (fewer := math.ceil(plan.cards / len(touching))) < plan.sheets:
        yield (
            f"--bleed 0 would put {batch.stem}.pdf on {counted(fewer, 'sheet')}, not {plan.sheets:,} "
            f"({len(touching)} cards a sheet, not {len(plan.slots)}), but each cut must then be exact"
        )
    if any(printer.back_offset) and printer.backs in ("duplex", "separate") and is_landscape(plan.slots.page):
        yield (
            f"{batch.stem}.pdf has landscape pages, which a printer turns to fit its paper: "
            "measure their --back-offset with cardgen calibrate --landscape"
        )
