"""`cardgen list`."""

from collections import Counter

import click
from click.exceptions import Exit

from cardgen import bundled
from cardgen.cli.console import Console, diagnostics_json, problem_count, table
from cardgen.cli.shared_options import complete_game, json_option
from cardgen.diagnostics import counted, listed, shortened
from cardgen.model.game import Board, Deck, Game
from cardgen.pipeline.results import GameError

_CELL_CHARACTERS = 30
_MOST_COLUMNS = 8


@click.command("list")
@click.argument("game", required=False, shell_complete=complete_game)
@json_option
@click.pass_obj
def command(console: Console, game: str | None, as_json: bool) -> None:
    """Show GAME's decks, cards and boards as cardgen reads them. Without GAME, name the bundled games."""
    if game is None:
        _show_bundled(console, as_json)
    elif as_json:
        console.json(_game_json(read_or_exit(console, game, as_json)))
    else:
        _show_game(console, read_or_exit(console, game, as_json))


def read_or_exit(console: Console, game: str, as_json: bool) -> Game:
    """Read a game without judging it. If a deck or board cannot be read, show why and exit with 1."""
    from cardgen.pipeline.api import whole_game
    from cardgen.spec.find_game import locate
    from cardgen.spec.game_yaml import read_game

    result = read_game(locate(game), console.root)
    console.notes(result.notes)
    try:
        found = whole_game(result)
    except GameError as problem:
        if as_json:
            console.json(diagnostics_json(problem.diagnostics))
        else:
            console.diagnostics(problem.diagnostics)
        raise Exit(1) from None
    if result.diagnostics:
        console.notes([f"reading the game met {problem_count(result.diagnostics)}; cardgen validate says more"])
    return found


def _show_bundled(console: Console, as_json: bool) -> None:
    from cardgen.pipeline.api import load

    if as_json:
        console.json({"format": 1, "games": [*bundled.games()], "examples": [*bundled.examples()]})
        return
    games = {name: load(folder) for name, folder in bundled.games().items()}
    console.say(table([(name, game.name, _contents(game)) for name, game in games.items()], indent=""))
    console.messages_to_stderr = True
    console.notes([f"cardgen new DIR --from NAME also copies an example: {listed([*bundled.examples()], 'or')}"])


def _contents(game: Game) -> str:
    counts = Counter({} if game.decks else {"card": 0})
    for deck in game.decks:
        counts[deck.piece] += deck.count * max(len(deck.variants), 1)
    for board in (*game.boards, *game.pages):
        counts[board.kind] += board.count
    return listed([counted(count, piece) for piece, count in counts.items()])


def _game_json(game: Game) -> dict[str, object]:
    decks = [
        {
            "name": deck.name,
            "size_mm": deck.size,
            **({"shape": deck.shape.kind} if deck.shape else {}),
            **({"corner_mm": deck.outline.corner} if deck.outline.corner else {}),
            **({"piece": deck.piece} if deck.piece != "card" else {}),
            "variants": [variant.name for variant in deck.variants],
            "cards": [
                {"id": card.id, "name": card.name, "count": card.count, "fields": dict(card.fields)}
                for card in deck.cards
            ],
        }
        for deck in game.decks
    ]
    pages = {"pages": [*map(_board_json, game.pages)]} if game.pages else {}
    return {"format": 1, "name": game.name, "decks": decks, "boards": [*map(_board_json, game.boards)], **pages}


def _board_json(board: Board) -> dict[str, object]:
    return {"name": board.name, "size_mm": board.size, **({"count": board.count} if board.count > 1 else {})}


def _show_game(console: Console, game: Game) -> None:
    console.say(f"{game.name}: {_contents(game)}", bold=True)
    for deck in game.decks:
        variants = f" in each of {listed([variant.name for variant in deck.variants])}" if deck.variants else ""
        console.say(f"\ndeck {deck.name}: {deck.outline}, {counted(deck.count, deck.piece)}{variants}", bold=True)
        _show_cards(console, deck)
    for board in (*game.boards, *game.pages):
        cells = "hexagons" if board.grid and board.grid.shape != "square" else "cells"
        grid = f", {board.grid.columns} x {board.grid.rows} {cells}" if board.grid else ""
        copies = f", {board.count:,} copies" if board.count > 1 else ""
        console.say(f"\n{board.kind} {board.name}: {board.size}{grid}{copies}", bold=True)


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
    return shortened(line, _CELL_CHARACTERS, "...")
