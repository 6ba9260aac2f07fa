"""`cardgen calibrate`."""

from pathlib import Path

import click

from cardgen.cli.console import Console
from cardgen.cli.shared_options import flip_option, output_option, paper_option


@click.command("calibrate")
@paper_option
@flip_option
@click.option("--landscape", is_flag=True, help="Measure for files with landscape pages, which a printer turns.")
@output_option
@click.pass_obj
def command(console: Console, /, landscape: bool, output: Path, **given: str | None) -> None:
    """Write one two-sided sheet that shows how far your printer's backs drift.

    Hold it to the light and read off the --back-offset to type.
    """
    from cardgen.cli.defaults import with_saved
    from cardgen.export.printable.calibration import calibration_pdf
    from cardgen.export.printable.page_parts import how_to_print
    from cardgen.files import shown
    from cardgen.pipeline.options import make_options
    from cardgen.pipeline.output_folder import save_file

    printer = make_options((), **with_saved(console, **given)).printer
    page = printer.pages[landscape]
    path = save_file(output, "", "calibration.pdf", calibration_pdf(page, printer.flip))
    console.say(shown(path))
    console.tell(f"Print it on one sheet of {printer.paper_name} at 100%: {how_to_print(page, printer.flip)}.")
    console.tell("Hold it to the light, back toward you, and read X and Y where the front's lines meet the scales.")
    if landscape:
        console.tell("Pass them when a file has landscape pages: cardgen build --back-offset 1.5mm,-0.5mm")
    else:
        console.tell(f"Then save your own, like: cardgen defaults --flip {printer.flip} --back-offset 1.5mm,-0.5mm")
