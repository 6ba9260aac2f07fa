"""`cardgen list`."""

import click
from click.exceptions import Exit

from cardgen import bundled
from cardgen.cli.console import Console
from cardgen.cli.flags import complete_game, json_option
from cardgen.cli.reports import diagnostics_json, table, tally
from cardgen.diagnostics import counted, has_errors, listed
from cardgen.model.game import Deck, Game
from cardgen.pipeline.results import GameError

_CELL_CHARACTERS = 30
_MOST_COLUMNS = 8


@click.command("list")
@click.argument("game", required=False, shell_complete=complete_game)
@json_option
@click.pass_obj
def command(console: Console, game: str | None, as_json: bool) -> None:
    """Show GAME's decks, cards and boards as cardgen reads them. Without GAME, name the bundled games."""
    from cardgen.pipeline.library import whole_game
    from cardgen.spec.locate import locate
    from cardgen.spec.reader import read_game

    if game is None:
        _show_bundled(console, as_json)
        return
    reading = read_game(locate(game), console.root)
    console.notes(reading.notes)
    try:
        found = whole_game(reading)
    except GameError as problem:
        if as_json:
            console.json(diagnostics_json(problem.diagnostics))
        else:
            console.diagnostics(problem.diagnostics)
        raise Exit(1) from None
    if as_json:
        console.json(_game_json(found))
    else:
        _show_game(console, found)
    if has_errors(reading.diagnostics):
        console.notes([f"reading the game met {tally(reading.diagnostics)}; cardgen validate says more"])


def _show_bundled(console: Console, as_json: bool) -> None:
    from cardgen.pipeline.library import load

    if as_json:
        console.json({"format": 1, "games": [*bundled.games()]})
        return
    games = {name: load(folder) for name, folder in bundled.games().items()}
    console.say(table([(name, game.name, _contents(game)) for name, game in games.items()], indent=""))


def _contents(game: Game) -> str:
    cards = counted(sum(deck.count * max(len(deck.variants), 1) for deck in game.decks), "card")
    return f"{cards} and {counted(len(game.boards), 'board')}" if game.boards else cards


def _game_json(game: Game) -> dict[str, object]:
    decks = [
        {
            "name": deck.name,
            "size_mm": deck.size,
            "variants": [variant.name for variant in deck.variants],
            "cards": [
                {"id": card.id, "name": card.name, "count": card.count, "fields": dict(card.fields)}
                for card in deck.cards
            ],
        }
        for deck in game.decks
    ]
    boards = [{"name": board.name, "size_mm": board.size} for board in game.boards]
    return {"format": 1, "name": game.name, "decks": decks, "boards": boards}


def _show_game(console: Console, game: Game) -> None:
    console.say(f"{game.name}: {_contents(game)}", bold=True)
    for deck in game.decks:
        variants = f" in each of {listed([variant.name for variant in deck.variants])}" if deck.variants else ""
        console.say(f"\ndeck {deck.name}: {deck.size}, {counted(deck.count, 'card')}{variants}", bold=True)
        _show_cards(console, deck)
    for board in game.boards:
        grid = f", {board.grid.columns} x {board.grid.rows} cells" if board.grid else ""
        console.say(f"\nboard {board.name}: {board.size}{grid}", bold=True)


def _show_cards(console: Console, deck: Deck) -> None:
    others = [key for key in deck.table.headers if key not in ("id", "name", "count")]
    columns, hidden = others[:_MOST_COLUMNS], others[_MOST_COLUMNS:]
    rows = [
        (card.id, str(card.count), *(_short(text) for text in (card.name, *(card.fields[key] for key in columns))))
        for card in deck.cards
    ]
    console.say(table([("id", "count", "name", *columns), *rows]))
    if hidden:
        console.notes([f"--json also gives {listed(hidden)}"])


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _CELL_CHARACTERS else line[: _CELL_CHARACTERS - 3] + "..."
