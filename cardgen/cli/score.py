"""`cardgen score`."""

import click
from click.exceptions import Exit

from cardgen.cli.console import Console
from cardgen.cli.flags import complete_game, json_option
from cardgen.cli.playtest import refuse_faulty
from cardgen.cli.reports import diagnostics_json
from cardgen.diagnostics import CardgenError, Fault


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
    from cardgen.pipeline.checking import check_game
    from cardgen.pipeline.playtest import scorer

    checked = check_game(game, console.root, draw=False)
    # At the table, a warning about the deck's design is of no use.
    if not checked.ok:
        refuse_faulty(console, [checked], as_json, "nothing was scored")
    console.notes(checked.notes)
    engine = scorer(checked)
    if not cards:
        raise CardgenError("there are no cards to score", "name them from left to right, after the game")
    try:
        score = engine.score(cards, easy)
    except Fault as fault:
        console.diagnostics([fault.diagnostic])
        if as_json:
            console.json(diagnostics_json([fault.diagnostic]))
        raise Exit(1) from None
    if as_json:
        console.json({"format": 1, "total": score.total, "chains": list(score.chains)})
        return
    for line in score.lines:
        console.tell(line)
    console.say(f"Total: {score.total}", bold=True)
