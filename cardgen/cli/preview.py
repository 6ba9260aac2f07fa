"""`cardgen preview`."""

import click
from click.exceptions import Exit

from cardgen.cli.console import Console
from cardgen.cli.shared_options import game_argument
from cardgen.preview.server import USUAL_PORT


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
    from cardgen.cli.console import problem_count
    from cardgen.cli.defaults import SETTINGS, read_saved, with_saved
    from cardgen.pipeline.options import make_options
    from cardgen.preview.server import listen, open_browser, url_of
    from cardgen.spec.find_game import locate

    source = locate(game)
    read_saved()  # Damaged defaults stop the command before it gives out an address.
    try:
        with listen(port) as listener:
            # The browser's request waits at the socket while the renderer is imported.
            console.say(url_of(listener))
            options = make_options((), **with_saved(console, **dict.fromkeys(SETTINGS)))
            console.tell("Save a file to see it there. Ctrl-C stops the preview.")
            if not no_open:
                open_browser(url_of(listener))
            from cardgen.preview.reload import snapshots
            from cardgen.preview.server import serving

            with serving(listener) as state:
                said = None
                for snapshot in snapshots(source, console.root, options, console.trust):
                    state.publish(snapshot)
                    report = snapshot.report
                    # The page has the details, and a line for every save would only bury the address.
                    if said != (said := f"{report.name}: {snapshot.failure or problem_count(report.diagnostics)}"):
                        console.tell(said)
    except KeyboardInterrupt:
        raise Exit(130) from None
