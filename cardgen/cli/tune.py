"""`cardgen tune`, with its answer for the terminal and as JSON."""

from typing import Any

import click
from click.exceptions import Exit

from cardgen import limits
from cardgen.cli.console import Console, table
from cardgen.cli.playtest import bot_options, whole_number
from cardgen.cli.shared_options import game_argument, json_option, output_option
from cardgen.cli.validate import exit_on_errors, exit_on_fault
from cardgen.diagnostics import counted, listed
from cardgen.files import shown
from cardgen.pipeline.playtest import require_rules
from cardgen.pipeline.tune import Tuner, TuneRequest, TuneResult
from cardgen.pipeline.validate import validate_game
from cardgen.playtest import wording
from cardgen.playtest.json_report import playtest_json
from cardgen.playtest.report.tune_page import headline, remarks


@click.command("tune")
@game_argument
@click.option(
    "--vary",
    metavar="TARGET=VALUES",
    multiple=True,
    help="What may change: cards/ash-drake.cost=1..7, cards/*.count=2..4 or settings.stuck=pass,draw.  "
    "[default: each count by up to 2]",
)
@click.option(
    "--aim",
    "aims",
    metavar="AIM",
    multiple=True,
    help="seats, cards, or a range like length.mean=20..30.  [default: the game's `aims`, or seats and cards]",
)
@click.option(
    "--budget",
    default="60000",
    metavar="GAMES",
    callback=whole_number(limits.TUNE_LEAST_GAMES, limits.PLAYTEST_GAMES),
    help="The most games to play.  [default: 60000]",
)
@click.option("--write", is_flag=True, help="Make the changes in the game's files, if they meet the aims.")
@bot_options
@json_option
@output_option
@click.pass_obj
def command(console: Console, /, game: str, bots: str | None, as_json: bool, **flags: Any) -> None:
    """Find the smallest change to a game's cells and settings that meets its aims.

    It confirms the answer on fresh seeds, and writes DIR/<game>/tune.html. It exits with 1 if the aims are not met.
    """
    request = TuneRequest(bots=() if bots is None else bots.split(","), trust=console.trust, **flags)
    with console.progress() as progress:
        saved = validate_game(game, console.root, trust=console.trust, progress=progress, every_language=True)
    require_rules(saved)
    exit_on_errors(console, [saved], as_json, "nothing was played")
    tuner = Tuner(saved, request)
    with exit_on_fault(console, as_json), console.progress() as progress:
        result = tuner.run(progress, lambda best: console.tell(f"Best so far: {listed(sorted(map(str, best)))}"))
    met = result.tuning.after is not None and result.tuning.after.met
    _print_answer(console, result)
    writes = request.write and met and result.changes and not result.interrupted
    to_type = tuner.write(result.changes) if writes else []
    if to_type:
        console.say("Nothing was written, since a workbook or a pulled table is edited elsewhere. Type these:")
        console.say(table([[cell] for cell in to_type]))
    elif writes:
        console.tell(f"Wrote {counted(len(result.changes), 'change')}.")
    elif result.changes:
        console.tell("No file was changed." + " --write makes the changes." * (met and not request.write))
    if as_json:
        console.json(
            {"format": 1, "met": met, **_json(result), "written": bool(writes and not to_type), "to_type": to_type}
        )
    if result.interrupted or not met:
        raise Exit(130 if result.interrupted else 1)


def _print_answer(console: Console, result: TuneResult) -> None:
    found = result.tuning
    console.tell(headline(found), bold=True)
    for change in result.changes:
        console.say(table([[str(change)]]))
    for title, trial in (("As saved", found.before), ("With the changes", found.after if result.changes else None)):
        if trial:
            console.tell(f"\n{title}: {wording.describe_plan(trial.results.plan)}", bold=True)
            console.tell(table([[each.aim.text, each.verdict, each.summary] for each in trial.aims]))
    console.tell("\n".join(["", *remarks(found), f"Report: {shown(result.report)}"]))


def _json(result: TuneResult) -> dict[str, object]:
    before, after = result.tuning.before, result.tuning.after
    assert before
    return {
        "changes": [{"target": target.name, "from": target.saved, "to": text} for target, text in result.changes],
        "aims": [
            {"aim": old.aim.text, "met_before": old.verdict == "met", "met": bool(after and new.verdict == "met")}
            for old, new in zip(before.aims, (after or before).aims, strict=True)
        ],
        "before": playtest_json(before.results, None, before.aims),
        "after": after and playtest_json(after.results, None, after.aims),
        "games": result.tuning.games,
        "unsettled": result.tuning.untried,
    }
