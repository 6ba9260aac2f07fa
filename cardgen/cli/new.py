"""`cardgen new`."""

import os
import shlex
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click
from click.exceptions import Exit

from cardgen.bundled import LOOKS
from cardgen.cli.console import Console, problem_count, table
from cardgen.cli.shared_options import complete_game
from cardgen.diagnostics import counted

_NEXT_STEPS = {
    "preview": "see the cards change as you edit",
    "validate": "check that they can be drawn and played",
    "build": "write the PDFs to print",
}


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--from",
    "original",
    metavar="GAME",
    shell_complete=complete_game,
    help="Copy this game or example with its templates, or start from this table.",
)
@click.option("--look", type=click.Choice(LOOKS, case_sensitive=False), help="Give the table this ready layout.")
@click.pass_obj
def command(console: Console, folder: Path, original: str | None, look: str | None) -> None:
    """Make a small working game in DIR, for you to edit. It never overwrites.

    \b
    Try:
      cardgen new my-game
      cardgen new my-racers --from rayracers
      cardgen new my-tiles --from brookside
      cardgen new my-deck --from deck.xlsx
      cardgen new my-deck --from deck.xlsx --look creature
    """
    from cardgen.pipeline.new_game import new_game
    from cardgen.pipeline.results import GameError

    try:
        made = new_game(folder, original, console.root, look)
    except GameError as problem:
        console.diagnostics(problem.diagnostics)
        console.tell(f"{original} cannot be read whole, so nothing was made")
        raise Exit(1) from None
    console.tell(f"Made {made.report.name} in {folder}{os.sep}", bold=True)
    for entry in _entries(made.files):
        console.tell(f"  {entry}")
    console.notes((*made.notes, *made.report.notes))
    if made.report.diagnostics:
        console.diagnostics(made.report.diagnostics)
        console.notes([f"the new game has {problem_count(made.report.diagnostics)} to fix"])
    console.tell("Next:", bold=True)
    console.tell(table([(f"cardgen {name}{_argument(folder)}", why) for name, why in _NEXT_STEPS.items()]))


def _entries(files: Iterable[Path]) -> list[str]:
    places = list(files)
    folders = Counter(place.parent for place in places if place.parent.name)
    return [
        *(place.name for place in places if not place.parent.name),
        *(f"{folder}{os.sep} ({counted(number, 'file')})" for folder, number in folders.items()),
    ]


def _argument(folder: Path) -> str:
    """The folder as it is typed after a command."""
    if folder == Path():
        return ""
    name = f".{os.sep}{folder}" if str(folder).startswith("-") else str(folder)
    return f' "{name}"' if os.name == "nt" else f" {shlex.quote(name)}"
