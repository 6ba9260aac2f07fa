"""`cardgen validate`, and how other commands exit on a game's errors."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from click.exceptions import Exit

from cardgen.cli.console import Console, diagnostics_json, problem_count
from cardgen.cli.shared_options import games_argument, json_option
from cardgen.diagnostics import Diagnostic, Fault

if TYPE_CHECKING:
    from cardgen.pipeline.validate import Validation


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
            refused = strict and report.ok and _fail_strict(report.diagnostics)
            why = ", which --strict does not allow" if refused else ""
            console.tell(f"{report.name}: {problem_count(report.diagnostics)}{why}", bold=True)
            for line in report.proved:
                console.tell(f"  {line}")
    if as_json:
        console.json(diagnostics_json(diagnostics))
    if not all(report.ok for report in reports) or (strict and _fail_strict(diagnostics)):
        raise Exit(1)


def exit_on_errors(console: Console, games: "Sequence[Validation]", as_json: bool, outcome: str) -> None:
    """Shows what validation found, and exits with 1 if there is an error. `outcome` says what was then not done."""
    diagnostics = list(dict.fromkeys(found for validation in games for found in validation.diagnostics))
    console.notes(dict.fromkeys(note for validation in games for note in validation.notes))
    console.diagnostics(diagnostics)
    if faulty := [validation for validation in games if not validation.ok]:
        console.tell(f"{faulty[0].name}: {problem_count(diagnostics)}, so {outcome}", bold=True)
        if as_json:
            console.json(diagnostics_json(diagnostics))
        raise Exit(1)


@contextmanager
def exit_on_fault(console: Console, as_json: bool) -> Iterator[None]:
    """Shows a Fault that ends the block, and exits with 1."""
    try:
        yield
    except Fault as fault:
        console.diagnostics([fault.diagnostic])
        if as_json:
            console.json(diagnostics_json([fault.diagnostic]))
        raise Exit(1) from None


def _fail_strict(diagnostics: Iterable[Diagnostic]) -> bool:
    from cardgen.codes.catalog import catalog

    return any(catalog()[found.code].fails_strict for found in diagnostics)
