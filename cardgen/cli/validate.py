"""`cardgen validate`."""

import click
from click.exceptions import Exit

from cardgen.cli.console import Console
from cardgen.cli.flags import games_argument, json_option
from cardgen.cli.reports import diagnostics_json, tally


@click.command("validate")
@games_argument
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@json_option
@click.pass_obj
def command(console: Console, games: tuple[str, ...], strict: bool, as_json: bool) -> None:
    """Check that every card can be drawn, and that its connectors can be played. It writes nothing.

    GAME is a folder, a game.yaml, a table, or a bundled game's name. The default is the current folder.
    """
    from cardgen.pipeline.checking import check_game, locate_all

    sources = locate_all(games or (".",))
    with console.progress() as progress:
        reports = [check_game(source, console.root, progress=progress).report() for source in sources]
    diagnostics = [found for report in reports for found in report.diagnostics]
    for report in reports:
        console.notes(report.notes)
        if not as_json:
            console.diagnostics(report.diagnostics)
            refused = ", which --strict does not allow" if strict and report.ok and report.diagnostics else ""
            console.tell(f"{report.name}: {tally(report.diagnostics)}{refused}", bold=True)
            for line in report.proved:
                console.tell(f"  {line}")
    if as_json:
        console.json(diagnostics_json(diagnostics))
    if not all(report.ok for report in reports) or (strict and diagnostics):
        raise Exit(1)
