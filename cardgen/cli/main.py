"""The `cardgen` command: its table of commands, and the exit code for whatever goes wrong."""

import copy
import os
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

import click

from cardgen.cli.console import Console
from cardgen.cli.shared_options import shared_options
from cardgen.diagnostics import CardgenError, nearest, quoted, suggest, unexpected

COMMANDS: Mapping[str, str] = {
    "build": "Check games, and write them out to print.",
    "validate": "Check that games can be drawn and played.",
    "list": "Show a game's cards, or name the bundled games.",
    "preview": "Show a game's cards in your browser, and redraw them at each save.",
    "playtest": "Have bots play a game, and report on its seats and cards.",
    "tune": "Find the smallest change that makes a game meet its aims.",
    "prove": "Check a tile set's claims, and list its duplicate and missing tiles.",
    "odds": "Show what a deck is made of, or the exact chance of a hand.",
    "score": "Score a line of cards, chain by chain.",
    "new": "Start a game of your own, or copy one to change.",
    "pull": "Download a game's tables from Google Sheets or the web.",
    "calibrate": "Write a sheet that measures your printer's drift.",
    "defaults": "Save, show or clear your printer's settings.",
    "explain": "Say what a diagnostic code means.",
}
"""Each is `command` in the module of its name, which is imported only when it is run."""

_HELP = """Print-and-play games from tables and templates, checked before they cost paper.

\b
Try:
  cardgen build rayracers line
  cardgen build my-deck.xlsx --paper letter
"""
_DEBUG = "CARDGEN_DEBUG"


class _Commands(click.Group):
    """The group of commands. It imports a command only to run it, so that `--help` is quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            hint = suggest(cmd_name, COMMANDS) if nearest(cmd_name, COMMANDS) else "see cardgen --help"
            raise CardgenError(f"there is no command {quoted(cmd_name)}", hint)
        command: click.Command = copy.copy(import_module(f"cardgen.cli.{cmd_name}").command)
        command.params = [*command.params, *shared_options()]
        command.short_help = COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    console = Console(wants_json="--json" in (sys.argv[1:] if arguments is None else arguments))
    try:
        return _run(arguments, console)
    except KeyboardInterrupt:
        console.fail("interrupted")
        return 130
    except click.exceptions.NoArgsIsHelpError as usage:
        console.say(usage.format_message())
        return 0
    except click.ClickException as problem:
        context = problem.ctx if isinstance(problem, click.UsageError) else None
        console.fail(problem.format_message(), f"see {context.command_path if context else 'cardgen'} --help")
    except CardgenError as problem:
        console.fail(problem.message, problem.hint)
    except MemoryError:
        console.fail("there is not enough memory for this job", "close other programs, or build a part with --only")
    except SystemExit:
        raise
    # A panic in a library written in Rust is no Exception.
    except BaseException as problem:
        if os.environ.get(_DEBUG):
            raise
        bug = unexpected(problem, f"set {_DEBUG}=1 to see the details for a report")
        console.fail(bug.message, bug.hint)
    return 2


def _run(arguments: Sequence[str] | None, console: Console) -> int:
    try:
        Path.cwd()
    except FileNotFoundError:
        raise CardgenError("the current folder has been removed", "change to one that exists") from None
    # Click's own help would exit with 1 on a closed pipe, so `shared_options` brings another.
    settings = {"help_option_names": [], "max_content_width": 100}
    commands = _Commands("cardgen", help=_HELP, params=shared_options(), context_settings=settings)
    try:
        return commands.main(arguments, prog_name="cardgen", standalone_mode=False, obj=console) or 0
    except click.Abort as abort:
        # Click takes any EOFError for Ctrl-D at a prompt. A real Ctrl-D comes with no cause, and ends the run.
        raise abort.__cause__ or KeyboardInterrupt from None
