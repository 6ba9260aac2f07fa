"""What to do with the printed sheets, in words, for the options that they were built with."""

from cardgen.diagnostics import counted
from cardgen.sheets.boxes import BoxPlan
from cardgen.sheets.cards import SheetPlan
from cardgen.sheets.printer import Printer, is_landscape
from cardgen.sheets.tiles import TilePlan


def card_steps(plan: SheetPlan) -> list[str]:
    return [*_backing(plan.printer, is_landscape(plan.slots.page)), *_cutting(plan.printer.bleed)]


def _backing(printer: Printer, landscape: bool) -> list[str]:
    command = "cardgen calibrate" + " --landscape" * landscape
    drift = f"If the backs are over 1 mm off, run **{command}** and build again with the offset that it gives."
    match printer.backs:
        case "duplex":
            return [
                "**Try one sheet first** (pages 1 and 2) and hold it to the light. If the backs are upside down, the "
                f"print dialog is not set to flip on the {printer.flip} edge. {drift}"
            ]
        case "separate":
            return [
                f"**Print the fronts,** turn each sheet over on its **{printer.flip} edge**, and print that page of "
                f"the backs' file on the other side. Try one sheet first. {drift}",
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


def _cutting(bleed: float) -> list[str]:
    if not bleed:
        return [
            "**Cut from the front,** from mark to mark. The cards touch, so one cut parts two of them.",
            "**Use a knife and a steel ruler,** and stop each cut just past the last card. The sheet then holds "
            "together, and keeps its marks to the end. **With scissors,** first join the marks with a ruler and a "
            "fine pencil.",
        ]
    return [
        f"**Cut from the front,** from mark to mark. There are two cuts between cards: the {2 * bleed:g} mm strip "
        "between them is waste, and hides a cut that strays.",
        "**With a knife and a steel ruler,** stop each cut just past the last card, so that the sheet holds together. "
        "**With scissors or a trimmer,** cut it into rows first: what is left of the marks between the cards "
        "shows where to part them.",
    ]


def board_steps(plan: TilePlan) -> list[str]:
    mount = "**For a board that lies flat,** glue it onto stiff cardboard."
    if len(plan.tiles) == 1:
        return ["**Cut it out** from mark to mark.", mount]
    first = plan.tiles[0]
    return [
        f"**Lay out the {counted(len(plan.tiles), 'tile')}** as on the map. Each sheet names its tile at the edge.",
        "**Cut out each tile** from mark to mark, **keeping its gray glue flaps.** Take most care over top and left "
        "edges: they are the ones that show.",
        f"**Glue the flap** of {first.name} that names {first.flaps[0].other}, and lay {first.flaps[0].other} on it "
        "with its edge at the arrows' tips and the picture running on across the seam.",
        *["**Go on in reading order,** each tile on top of those before it."] * (len(plan.tiles) > 2),
        mount,
    ]


def box_steps(plans: list[BoxPlan]) -> list[str]:
    parted = any(len(plan.parts) > 1 for plan in plans)
    return [
        "**Score the dashed lines** with a blunt knife and a ruler, then **cut along the solid lines.**",
        "**Fold** every dashed line away from you, so that the print is outside.",
        *["**Join the parts** of a box that comes in several. Each tab says where it goes."] * parted,
        "**Glue the long tab** inside the far side to make a tube. Fold in the two small tabs at its foot, and glue "
        "the base onto them, with its own tab inside the back.",
        "**Leave the top unglued:** fold in the two flaps, and tuck in the lid.",
    ]
