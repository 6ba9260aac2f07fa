"""The options that several commands take. `pipeline.options` reads their values."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from cardgen import bundled
from cardgen.cli.console import Console
from cardgen.model.card_and_paper_sizes import PAPERS
from cardgen.sheets.printer import Flip

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def completing(words: Callable[[], Iterable[str]]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Shell completion from a list of words."""
    return lambda context, parameter, start: [word for word in words() if word.startswith(start)]


def complete_game(context: click.Context, parameter: click.Parameter, start: str) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    # A shell offers either words or files, so a bundled name is offered once it is begun.
    names = [CompletionItem(name) for name in bundled.games() if start and name.startswith(start)]
    local = any(path.name.startswith(start) for path in Path().iterdir())
    return names if names and not local else [CompletionItem(start, type="file")]


game_argument = click.argument("game", default=".", shell_complete=complete_game)
games_argument = click.argument("games", metavar="[GAME]...", nargs=-1, shell_complete=complete_game)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, to stdout.")
output_option = click.option(
    "-o",
    "--output",
    default="output",
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    help="The folder to write under.  [default: output]",
)
paper_option = click.option(
    "--paper",
    metavar="NAME|SIZE",
    shell_complete=completing(lambda: PAPERS),
    help=f'{", ".join(PAPERS)}, or a size like "200 x 280 mm".  [default: a4]',
)
flip_option = click.option(
    "--flip",
    metavar="long|short",
    shell_complete=completing(lambda: get_args(Flip)),
    help="The edge that your printer turns a sheet on.  [default: long]",
)
offset_option = click.option(
    "--back-offset",
    metavar="X,Y",
    help="Move the backs right and down, like 1.5mm,-0.5mm. `cardgen calibrate` measures it.",
)


def shared_options() -> list[click.Parameter]:
    """The options that may stand before or after any command. They act on the console, and reach no function."""
    option = partial(click.Option, expose_value=False)
    return [
        option(["--root"], metavar="DIR", type=click.Path(), callback=_set_root, help="Let games use files under DIR."),
        option(["--trust"], is_flag=True, callback=_set_trust, help="Let a game's rules in Python run."),
        option(["-q", "--quiet"], is_flag=True, callback=_set_quiet, help="Print no progress, notes or summary."),
        option(["--version"], is_flag=True, is_eager=True, callback=_show_version, help="Show the version."),
        option(["-h", "--help"], is_flag=True, is_eager=True, callback=_show_help, help="Show this help."),
    ]


def _set_root(context: click.Context, parameter: click.Parameter, root: str | None) -> None:
    if root is not None and (console := context.find_object(Console)):
        from cardgen.pipeline.options import root_folder

        console.root = root_folder(root)


def _set_trust(context: click.Context, parameter: click.Parameter, trust: bool) -> None:
    if trust and (console := context.find_object(Console)):
        console.trust = True


def _set_quiet(context: click.Context, parameter: click.Parameter, quiet: bool) -> None:
    if quiet and (console := context.find_object(Console)):
        console.quiet = True


def _show_version(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted and (console := context.find_object(Console)):
        from importlib.metadata import version

        console.say(f"cardgen {version('cardgen')}")
        context.exit()


def _show_help(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted and (console := context.find_object(Console)):
        console.say(context.get_help())
        context.exit()
