"""`cardgen preview`."""

import click
from click.exceptions import Exit

from cardgen.cli.console import Console
from cardgen.cli.flags import game_argument
from cardgen.preview.address import USUAL_PORT


@click.command("preview")
@game_argument
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"The port to serve on; 0 takes any free one.  [default: {USUAL_PORT}, or the next that is free]",
)
@click.option("--no-open", is_flag=True, help="Print the address, and start no browser.")
@click.pass_obj
def command(console: Console, game: str, port: int | None, no_open: bool) -> None:
    """Show every card, board and print sheet on a local page that follows each save. It writes nothing.

    GAME is a folder, a game.yaml, a table, or a bundled game's name. The default is the current folder.
    """
    from cardgen.cli.reports import tally
    from cardgen.cli.saved import SETTINGS, read_saved, with_saved
    from cardgen.pipeline.request import make_options
    from cardgen.preview.address import address_of, listen, open_browser
    from cardgen.spec.locate import locate

    source = locate(game)
    read_saved()  # Damaged defaults stop the command before it gives out an address.
    try:
        with listen(port) as listener:
            # The browser's request waits at the socket while the renderer is imported.
            console.say(address_of(listener))
            options = make_options((), **with_saved(console, **dict.fromkeys(SETTINGS)))
            console.tell("Save a file to see it there. Ctrl-C stops the preview.")
            if not no_open:
                open_browser(address_of(listener))
            from cardgen.preview.following import follow
            from cardgen.preview.server import serving

            with serving(listener) as stand:
                said = None
                for edition in follow(source, console.root, options):
                    stand.publish(edition)
                    report = edition.report
                    # The page has the details, and a line for every save would only bury the address.
                    if said != (said := f"{report.name}: {edition.failure or tally(report.diagnostics)}"):
                        console.tell(said)
    except KeyboardInterrupt:
        raise Exit(130) from None
