"""`cardgen playtest`, with its short summary for the terminal."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from click.exceptions import Exit

from cardgen import limits
from cardgen.cli.console import Console, table
from cardgen.cli.shared_options import complete_game, game_argument, json_option, output_option
from cardgen.cli.validate import exit_on_errors, exit_on_fault
from cardgen.diagnostics import CardgenError, error, listed, quoted
from cardgen.files import shown
from cardgen.playtest import wording
from cardgen.playtest.comparison import Comparison
from cardgen.playtest.findings import callouts
from cardgen.playtest.intervals import Estimate
from cardgen.playtest.statistics import Results

_MOST_ROWS = 8


def whole_number(least: int, most: int) -> Callable[[click.Context, click.Parameter, str | None], int | None]:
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


def _effort(context: click.Context, parameter: click.Parameter, text: str) -> float:
    with suppress(ValueError):
        if 1 / limits.PLAYTEST_EFFORT <= float(text) <= limits.PLAYTEST_EFFORT:
            return float(text)
    hint = f"give a number from {1 / limits.PLAYTEST_EFFORT} to {limits.PLAYTEST_EFFORT}"
    raise CardgenError(f"--effort cannot be {quoted(text)}", hint)


_BOT_OPTIONS = (
    click.option(
        "--players",
        metavar="N",
        type=int,
        help="How many play.  [default: one for each of --bots, or else a full table]",
    ),
    click.option(
        "--bots",
        metavar="NAME,...",
        help="smart, random or a bot of the rules: one for all the seats, or one for each.  [default: smart]",
    ),
    click.option(
        "--effort",
        default="1",
        metavar="N",
        callback=_effort,
        help="Multiplies what smart spends on learning and thinking.  [default: 1]",
    ),
    click.option("--seed", default=1, metavar="N", type=int, help="The same seed plays the same games.  [default: 1]"),
    click.option(
        "--jobs",
        metavar="N",
        callback=whole_number(1, limits.PLAYTEST_JOBS),
        help="Processes to play in.  [default: one a core]",
    ),
)


def bot_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that `tune` takes too."""
    for option in reversed(_BOT_OPTIONS):
        function = option(function)
    return function


@click.command("playtest")
@game_argument
@click.option(
    "--games",
    metavar="N",
    callback=whole_number(1, limits.PLAYTEST_GAMES),
    help="How many to play. Fewer are played where the bots must think long.  [default: 2000]",
)
@bot_options
@click.option(
    "--against", metavar="GAME", shell_complete=complete_game, help="Compare with another version, on the same seeds."
)
@click.option(
    "--set",
    "assignments",
    metavar="TARGET=VALUE",
    multiple=True,
    help="Try cards/ash-drake.cost=4 or settings.hand=5, against the game as saved. It changes no file.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 if one of the game's `aims` is missed by more than noise.")
@click.option(
    "--record",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="Write every move of every game, as a line of JSON a game.",
)
@json_option
@output_option
@click.pass_obj
def command(
    console: Console,
    /,
    game: str,
    against: str | None,
    bots: str | None,
    as_json: bool,
    assignments: tuple[str, ...],
    strict: bool,
    **flags: Any,
) -> None:
    """Have bots play whole games, and report on the seats, the endings and every card.

    It validates first, prints a summary, and writes DIR/<game>/playtest.html. GAME is a folder, a game.yaml or a
    bundled game's name, and must name its `rules`.
    """
    from cardgen.pipeline.playtest import PlaytestRequest, playtest, require_rules
    from cardgen.pipeline.validate import validate_game
    from cardgen.pipeline.versions import read_overrides, validate_version
    from cardgen.playtest.json_report import playtest_json
    from cardgen.spec.find_game import locate

    sources = [locate(name) for name in (game, against) if name is not None]
    with console.progress() as progress:
        versions = [validate_game(source, console.root, trust=console.trust, progress=progress) for source in sources]
    for validation in versions:
        require_rules(validation)
    exit_on_errors(console, versions, as_json, "nothing was played")
    saved = versions[0].game
    assert saved
    if strict and not saved.aims:
        raise CardgenError(f"{saved.name} has no aims for --strict to hold", "add aims: [seats, cards] to game.yaml")
    if overrides := read_overrides(assignments, saved):
        versions = [validate_version(saved.source, overrides, console.root, console.trust), versions[-1]]
        if not versions[0].ok:
            exit_on_errors(console, versions[:1], as_json, "with --set nothing was played")
        against = against or "the saved game"
    request = PlaytestRequest(bots=() if bots is None else bots.split(","), changes=[*map(str, overrides)], **flags)
    with exit_on_fault(console, as_json), console.progress() as progress:
        result = playtest(versions[0], versions[1] if against is not None else None, request, progress)
    if as_json:
        console.json(playtest_json(result.results, result.comparison, result.aims))
    else:
        _print_summary(console, result.results, result.comparison, against)
        if result.aims:
            console.tell("Aims", bold=True)
            console.tell(table([[each.aim.text, each.verdict, each.summary] for each in result.aims]) + "\n")
    console.tell(f"Report: {shown(result.report)}")
    if request.record:
        console.tell(f"Record: {shown(request.record)}")
    if missed := [each for each in result.aims if strict and each.verdict == "missed"]:
        for each in missed:
            message = f"the aim {quoted(each.aim.text)} is missed: {each.summary}"
            console.diagnostics([error("aim-missed", message, "look for a fix with cardgen tune", each.aim.span)])
        raise Exit(1)


def _print_summary(console: Console, results: Results, comparison: Comparison | None, against: str | None) -> None:
    """Prints the cards, seats and endings. `against` is the other version as the user named it."""
    console.tell(f"{results.game.name}: {wording.describe_plan(results.plan)}", bold=True)
    if doubts := wording.describe_doubts(results):
        console.tell(table([[doubts]]))
    if comparison:
        _print_comparison(console, comparison, against, results.drafted)
    _print_cards(console, results)
    seats = [
        [
            seat.name,
            seat.bot if results.plan.mixed else "",
            *_share_cells(seat.share),
            f"average score {seat.score.value:.1f}" if seat.score else "",
        ]
        for seat in results.seats
    ]
    _print_section(console, "Share of the wins, with 95% intervals", seats, wording.describe_seats(results))
    endings = [[count.label, *_share_cells(count.share)] for count in results.endings.values()]
    _print_section(console, "How games end", endings, wording.describe_length(results))
    rates = [[count.label, *_share_cells(count.share)] for count in (*results.rates.values(), results.forced_turns)]
    _print_section(console, "Along the way", rates, wording.describe_skill(results))
    console.tell()


def _print_cards(console: Console, results: Results) -> None:
    found = callouts(results)
    called = [
        [callout.card.card.name, wording.TITLES[callout.verdict], wording.describe_callout(callout, results)]
        for callout in found
    ]
    ends = [f"The {end} card is {card.card.name}. {words}" for end, card, words in wording.describe_extremes(results)]
    learned = wording.describe_favorites(results) if "smart" in results.plan.bots else []
    names = wording.list_callouts(found, most=12) if len(found) > _MOST_ROWS else ""
    _print_section(console, "Cards", called, names if found else wording.no_callouts(results), *ends, *learned)


def _print_comparison(console: Console, comparison: Comparison, against: str | None, drafted: bool) -> None:
    edited = [
        [
            f"{'Changed' if before else 'Added'}: {now.card.name}",
            wording.describe_card(now, drafted, before),
            f"({wording.describe_edits(now.card, before.card)})" if before else "",
        ]
        for now, before in comparison.edited
    ]
    removed = f"Removed: {listed([found.card.name for found in comparison.removed])}" if comparison.removed else ""
    if edited or removed:
        _print_section(console, "The edited cards", edited, removed)
    rows = [
        [
            found.label,
            f"from {wording.format_number(found.old, found.unit)} to {wording.format_number(found.new, found.unit)}",
            f"({wording.format_change_interval(found.interval, found.unit)})",
        ]
        for found in comparison.significant
    ]
    _print_section(
        console, f"What changed from {against} to this version", rows, wording.describe_comparison(comparison)
    )


def _print_section(console: Console, title: str, rows: list[list[str]], *sentences: str) -> None:
    console.tell()
    console.tell(title, bold=True)
    if rows:
        console.tell(table(rows[:_MOST_ROWS]))
    more = f"... and {len(rows) - _MOST_ROWS:,} more in the report" if len(rows) > _MOST_ROWS else ""
    for sentence in filter(None, (more, *sentences)):
        console.tell(table([[sentence]]))


def _share_cells(estimate: Estimate | None) -> list[str]:
    return [wording.format_estimate(estimate).rjust(6), f"({wording.format_interval(estimate)})" if estimate else ""]
