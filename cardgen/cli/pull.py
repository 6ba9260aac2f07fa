"""`cardgen pull`."""

import sys
from pathlib import Path

import click
from click.exceptions import Exit

from cardgen.cli.console import Console, printable
from cardgen.cli.shared_options import game_argument
from cardgen.diagnostics import has_errors
from cardgen.files import shown


@click.command("pull")
@game_argument
@click.option("--force", is_flag=True, help="Replace a table that was edited here, without asking.")
@click.pass_obj
def command(console: Console, game: str, force: bool) -> None:
    """Download each table that has a `url` into its `file`. No other command uses the network.

    GAME is a folder or a game.yaml. The default is the current folder.
    """
    from cardgen.pipeline.pull import pull_game

    def may_overwrite(path: Path) -> bool:
        question = f"{printable(shown(path))} is not as it was last pulled. Replace it, and lose the edits in it?"
        return force or (sys.stdin is not None and sys.stdin.isatty() and click.confirm(question))

    pulled = pull_game(game, console.root, lambda address: console.say(f"Fetching {address}"), may_overwrite)
    console.diagnostics(pulled.diagnostics)
    if has_errors(pulled.diagnostics):
        console.tell("Nothing was written.")
        raise Exit(1)
    for line in pulled.lines:
        console.tell(line)
