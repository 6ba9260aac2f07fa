"""A build's options as a printer, and as words for the person at the print dialog."""

from cardgen.export.options import Options
from cardgen.sheets.printer import Printer, is_landscape
from cardgen.units import Size


def printer_of(options: Options) -> Printer:
    return Printer(
        paper=options.paper,
        margin=options.margin,
        bleed=Printer().bleed if options.bleed is None else options.bleed,
        backs=options.backs,
        flip=options.flip,
        back_offset=options.back_offset,
    )


def how_to_print(page: Size, flip: str | None = None, then: str = "") -> str:
    """With a `flip` it is printed on both sides. `then` is what to do with it."""
    sides = f"two-sided, flip on the {flip} edge" if flip else "one-sided"
    return f"{sides}{', landscape' if is_landscape(page) else ''}{f'; {then}' if then else ''}"
