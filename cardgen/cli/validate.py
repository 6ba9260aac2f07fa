"""`cardgen validate`."""

from collections.abc import Iterable

import click
from click.exceptions import Exit

from cardgen.cli.console import Console, diagnostics_json, problem_count
from cardgen.cli.shared_options import games_argument, json_option
from cardgen.codes.catalog import catalog
from cardgen.diagnostics import Diagnostic


@click.command("validate")
@games_argument
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too, but for mere questions.")
@json_option
@click.pass_obj
def command(console: Console, games: tuple[str, ...], strict: bool, as_json: bool) -> None:
    """Check that every card can be drawn, and that its connectors can be played. It writes nothing.

    GAME is a folder, a game.yaml, a table, or a bundled game's name. The default is the current folder.
    """
    from cardgen.pipeline.validate import locate_all, validate_game

    sources = locate_all(games or (".",))
    with console.progress() as progress:
        reports = [
            validate_game(source, console.root, trust=console.trust, progress=progress, every_language=True).report()
            for source in sources
        ]
    diagnostics = [found for report in reports for found in report.diagnostics]
    for report in reports:
        console.notes(report.notes)
        if not as_json:
            console.diagnostics(report.diagnostics)
            refused = (
                ", which --strict does not allow" if strict and report.ok and _fail_strict(report.diagnostics) else ""
            )
            console.tell(f"{report.name}: {problem_count(report.diagnostics)}{refused}", bold=True)
            for line in report.proved:
                console.tell(f"  {line}")
    if as_json:
        console.json(diagnostics_json(diagnostics))
    if not all(report.ok for report in reports) or (strict and _fail_strict(diagnostics)):
        raise Exit(1)


def _fail_strict(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(catalog()[found.code].fails_strict for found in diagnostics)
