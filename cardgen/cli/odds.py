"""`cardgen odds`."""

from collections.abc import Iterator, Mapping, Sequence

import click

from cardgen import limits
from cardgen.cli.console import Console, table
from cardgen.cli.list import read_or_exit
from cardgen.cli.shared_options import game_argument, json_option
from cardgen.diagnostics import CardgenError, counted, listed, quoted, suggest
from cardgen.model.game import Deck, Game
from cardgen.model.table import comma_hint
from cardgen.odds import Counts, Want, charted_columns, column_counts, hand_odds, kind_counts, percent, read_want

_HAND = 7
_BAR_WIDTH = 30


@click.command("odds")
@game_argument
@click.option("--deck", "deck_name", metavar="NAME", help="The deck, if the game has several.")
@click.option("--hand", metavar="N", type=click.IntRange(1, limits.ODDS_HAND), help=f"Cards drawn.  [default: {_HAND}]")
@click.option(
    "--want",
    "wants",
    multiple=True,
    metavar="[N of] CONDITION",
    help="What the hand needs, or `no CONDITION`. May be repeated.",
)
@json_option
@click.pass_obj
def command(
    console: Console, game: str, deck_name: str | None, hand: int | None, wants: tuple[str, ...], as_json: bool
) -> None:
    """Show what GAME's decks are made of, or with --want the exact chance of a hand.

    \b
    Try:
      cardgen odds rayracers
      cardgen odds deck.xlsx --hand 5 --want "2 of type = land" --want "cost <= 2"
    """
    found = read_or_exit(console, game, as_json)
    decks = _chosen_decks(found, deck_name)
    if not wants:
        console.notes(["--hand has no effect without --want"] if hand else [])
        _show_makeup(console, found, decks, as_json)
    elif len(decks) > 1:
        names = listed([deck.name for deck in decks], "or")
        raise CardgenError("a hand is drawn from one deck", f"add --deck {names}")
    else:
        _show_chance(console, decks[0], hand or _HAND, [read_want(text, decks[0], "--want") for text in wants], as_json)


def _chosen_decks(game: Game, name: str | None) -> list[Deck]:
    decks = [deck for deck in game.decks if name is None or deck.name.casefold() == name.casefold()]
    if not game.decks:
        raise CardgenError(f"{quoted(game.name)} has no decks", "add one under `decks` in game.yaml")
    if not decks:
        hint = suggest(name or "", (deck.name for deck in game.decks))
        raise CardgenError(f"there is no deck {quoted(name or '')}", hint)
    return decks


def _show_chance(console: Console, deck: Deck, hand: int, wants: Sequence[Want], as_json: bool) -> None:
    if hand > deck.count:
        message = f"{deck.name} has {counted(deck.count, 'card')}, too few for a hand of {hand}"
        raise CardgenError(message, "give a smaller --hand")
    chance, each, notes = hand_odds(deck, hand, wants)
    console.notes(notes)
    if as_json:
        rows = [
            {"condition": want.text, "least": want.least, "most": want.most, "cards": n, "chance": float(own)}
            for want, n, own in each
        ]
        about = {"format": 1, "deck": deck.name, "cards": deck.count, "hand": hand}
        console.json({**about, "wants": rows, "chance": float(chance)})
        return
    console.tell(f"{deck.name}: a hand of {hand} from {counted(deck.count, 'card')}", bold=True)
    lines = [(want.in_words, counted(n, "card"), percent(own)) for want, n, own in each]
    console.tell(table(lines))
    console.say(f"Chance{' of all together' if len(wants) > 1 else ''}: {percent(chance)}", bold=True)


def _notes_on_commas(deck: Deck, columns: Mapping[str, Counts]) -> Iterator[str]:
    for key, header in deck.table.headers.items():
        cells = (card.fields[key] for card in deck.in_play if header in columns)
        if cell := next(filter(comma_hint, cells), None):
            yield f"in {header}, {quoted(cell)} counts as a list: {comma_hint(cell)}"


def _show_makeup(console: Console, game: Game, decks: Sequence[Deck], as_json: bool) -> None:
    charts = [(deck, column_counts(deck), kind_counts(game, deck)) for deck in decks]
    console.notes(note for deck, columns, _ in charts for note in _notes_on_commas(deck, columns))
    if as_json:
        rows = [
            {"name": deck.name, "cards": deck.count, "columns": own, "connectors": kinds} for deck, own, kinds in charts
        ]
        console.json({"format": 1, "decks": rows})
        return
    for deck, _, connectors in charts:
        columns = charted_columns(game, deck)
        gap, variants = "" if deck is decks[0] else "\n", " in each variant" if deck.variants else ""
        console.say(f"{gap}{deck.name}: {counted(deck.count, 'card')}{variants}", bold=True)
        for header, counts in columns.items():
            console.say(f"\n{table([[header]])}\n{_bar_chart(counts, deck.count)}")
        for name, counts in connectors.items():
            console.say(f"\n{table([[f'sides of the connector {name}']])}\n{_bar_chart(counts, sum(counts.values()))}")
        console.notes([] if columns or connectors else [f"no column of {deck.name} has few enough values to chart"])


def _bar_chart(counts: Counts, whole: int) -> str:
    most = max(counts.values())
    rows = [
        (value or "(blank)", f"{n:>{len(f'{most:,}')},}", f"{n / whole:4.0%}", "#" * -(-n * _BAR_WIDTH // most))
        for value, n in counts.items()
    ]
    return table(rows, indent="    ")
