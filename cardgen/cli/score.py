"""`cardgen score`."""

import click

from cardgen.cli.console import Console
from cardgen.cli.shared_options import complete_game, json_option
from cardgen.cli.validate import exit_on_errors, exit_on_fault
from cardgen.diagnostics import CardgenError, quoted


@click.command("score")
@click.argument("game", shell_complete=complete_game)
@click.argument("cards", metavar="CARD...", nargs=-1)
@click.option("--easy", is_flag=True, help="Score the cards' points, plus one for each completed skateboard.")
@json_option
@click.pass_obj
def command(console: Console, game: str, cards: tuple[str, ...], easy: bool, as_json: bool) -> None:
    """Score one player's line, and show each chain.

    Give the cards from left to right, by name or id, with - for one that lies face down:

    \b
      cardgen score line "Kick Flip" nollie melon - board-slide
    """
    from cardgen.pipeline.validate import validate_game
    from cardgen.rules.engine import Scorer

    validation = validate_game(game, console.root, draw=False)
    # At the table, a warning about the deck's design is of no use.
    if not validation.ok:
        exit_on_errors(console, [validation], as_json, "nothing was scored")
    console.notes(validation.notes)
    engine = validation.engine
    if not isinstance(engine, Scorer):
        why = "has no points" if validation.rules else "has no rules"
        message = f"{quoted(validation.name)} {why}, so there is nothing to score"
        raise CardgenError(message, "`score` is for `rules: line`")
    if not cards:
        raise CardgenError("there are no cards to score", "name them from left to right, after the game")
    with exit_on_fault(console, as_json):
        score = engine.score(cards, easy)
    if as_json:
        console.json({"format": 1, "total": score.total, "chains": list(score.chains)})
        return
    for line in score.lines:
        console.tell(line)
    console.say(f"Total: {score.total}", bold=True)
