"""`cardgen playtest`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.exceptions import Exit

from cardgen import limits
from cardgen.cli.console import Console, diagnostics_json, problem_count
from cardgen.cli.shared_options import complete_game, game_argument, json_option, output_option
from cardgen.diagnostics import CardgenError, Fault, quoted
from cardgen.files import shown

if TYPE_CHECKING:
    from cardgen.pipeline.validate import Validation


def _whole_number(least: int, most: int) -> Callable[[click.Context, click.Parameter, str | None], int | None]:
    """Reads a number as people write it: `10000`, `10,000` or `10_000`."""

    def read(context: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
        if text is None:
            return None
        grouped = re.fullmatch(r"\s*[0-9]{1,3}(,[0-9]{3})+\s*", text)
        with suppress(ValueError):
            if least <= (number := int(text.replace(",", "") if grouped else text)) <= most:
                return number
        hint = f"give a whole number from {least:,} to {most:,}"
        raise CardgenError(f"{parameter.opts[0]} cannot be {quoted(text)}", hint)

    return read


@click.command("playtest")
@game_argument
@click.option(
    "--games",
    metavar="N",
    callback=_whole_number(1, limits.PLAYTEST_GAMES),
    help="How many to play. Rules other than rayracers and line play fewer.  [default: 2000]",
)
@click.option(
    "--players", metavar="N", type=int, help="How many play.  [default: one for each of --bots, or else a full table]"
)
@click.option(
    "--bots", metavar="NAME,...", help="smart or random: one for all the seats, or one for each.  [default: smart]"
)
@click.option("--seed", default=1, metavar="N", type=int, help="The same seed plays the same games.  [default: 1]")
@click.option(
    "--jobs",
    metavar="N",
    callback=_whole_number(1, limits.PLAYTEST_JOBS),
    help="Processes to play in.  [default: one a core]",
)
@click.option(
    "--against", metavar="GAME", shell_complete=complete_game, help="Compare with another version, on the same seeds."
)
@click.option(
    "--record",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="Write every move of every game, as a line of JSON a game.",
)
@json_option
@output_option
@click.pass_obj
def command(console: Console, /, game: str, against: str | None, bots: str | None, as_json: bool, **flags: Any) -> None:
    """Have bots play whole games, and report on the seats, the endings and every card.

    It validates first, prints a summary, and writes DIR/<game>/playtest.html. GAME is a folder, a game.yaml or a
    bundled game's name, and must name its `rules`.
    """
    from cardgen.cli.playtest_summary import print_summary
    from cardgen.pipeline.playtest import PlaytestRequest, playtest, require_rules
    from cardgen.pipeline.validate import validate_game
    from cardgen.playtest.json_report import playtest_json
    from cardgen.spec.find_game import locate

    request = PlaytestRequest(bots=() if bots is None else bots.split(","), **flags)
    sources = [locate(name) for name in (game, against) if name is not None]
    with console.progress() as progress:
        versions = [validate_game(source, console.root, trust=console.trust, progress=progress) for source in sources]
    for validation in versions:
        require_rules(validation)
    exit_on_errors(console, versions, as_json, "nothing was played")
    with exit_on_fault(console, as_json), console.progress() as progress:
        result = playtest(versions[0], versions[1] if against is not None else None, request, progress)
    if as_json:
        console.json(playtest_json(result.results, result.comparison))
    else:
        print_summary(console, result.results, result.comparison, against)
    console.tell(f"Report: {shown(result.report)}")
    if request.record:
        console.tell(f"Record: {shown(request.record)}")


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
