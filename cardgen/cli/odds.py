"""`cardgen odds`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

import click

from cardgen import limits
from cardgen.cli.console import Console, table
from cardgen.cli.list import read_or_exit
from cardgen.cli.shared_options import game_argument, json_option
from cardgen.diagnostics import CardgenError, counted, listed, quoted, suggest
from cardgen.model.condition import BadCondition, comparable, parse_condition
from cardgen.model.game import Deck, Game
from cardgen.model.table import comma_hint
from cardgen.odds import Counts, Want, column_counts, hand_chance, kind_counts

_HAND = 7
_BAR_WIDTH = 30
_HOW_MANY = re.compile(
    r"\s*(?:(?:(?P<bound>at\s+least|at\s+most|exactly)\s+)?(?P<number>[0-9]{1,9})\s+of\s+|no\s+(?![\s=<>!]|has\s))",
    re.IGNORECASE,
)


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
        _show_chance(console, decks[0], hand or _HAND, [_read_want(text, decks[0]) for text in wants], as_json)


def _chosen_decks(game: Game, name: str | None) -> list[Deck]:
    decks = [deck for deck in game.decks if name is None or deck.name.casefold() == name.casefold()]
    if not game.decks:
        raise CardgenError(f"{quoted(game.name)} has no decks", "add one under `decks` in game.yaml")
    if not decks:
        hint = suggest(name or "", (deck.name for deck in game.decks))
        raise CardgenError(f"there is no deck {quoted(name or '')}", hint)
    return decks


def _read_want(text: str, deck: Deck) -> Want:
    start = _HOW_MANY.match(text)
    if start and not start["number"]:
        with suppress(BadCondition):  # The table may have a column such as "No of players".
            return Want(1, parse_condition(text, deck.table), text.strip())
    condition = text[start.end() if start else 0 :].strip()
    number = int(start["number"] or 0) if start else 1
    bound = (start["bound"] or "").lower() if start else ""
    if start and start["number"] and not number and not bound:
        message = f"--want {quoted(text)}: does it mean none, or at least 0, which every hand has?"
        raise CardgenError(message, f'for none, write "no {condition}"; or else leave it out')
    most = number if bound.endswith(("most", "exactly")) or not (bound or number) else None
    try:
        return Want(0 if bound.endswith("most") else number, parse_condition(condition, deck.table), condition, most)
    except BadCondition as problem:
        raise CardgenError(f"--want {quoted(text)}: {problem.args[0]}", problem.args[1]) from None


def _show_chance(console: Console, deck: Deck, hand: int, wants: Sequence[Want], as_json: bool) -> None:
    if hand > deck.count:
        message = f"{deck.name} has {counted(deck.count, 'card')}, too few for a hand of {hand}"
        raise CardgenError(message, "give a smaller --hand")
    chance = hand_chance(deck.in_play, hand, wants)
    matching = [sum(card.count for card in deck.in_play if want.condition.holds(card)) for want in wants]
    each = [(want, n, hand_chance(deck.in_play, hand, [want])) for want, n in zip(wants, matching, strict=True)]
    for want, cards, _ in each:
        absent = [f"{message}; {hint}" for message, hint in want.condition.absent_values(deck.in_play)]
        console.notes(absent or ([] if cards else [f"no card has {want.text}"]))
    console.notes(dict.fromkeys(_notes_on_numbers(deck, wants)))
    if as_json:
        rows = [
            {"condition": want.text, "least": want.least, "most": want.most, "cards": n, "chance": float(own)}
            for want, n, own in each
        ]
        about = {"format": 1, "deck": deck.name, "cards": deck.count, "hand": hand}
        console.json({**about, "wants": rows, "chance": float(chance)})
        return
    console.tell(f"{deck.name}: a hand of {hand} from {counted(deck.count, 'card')}", bold=True)
    lines = [(f"{_how_many(want)} {want.text}", counted(n, "card"), _percent(own)) for want, n, own in each]
    console.tell(table(lines))
    console.say(f"Chance{' of all together' if len(wants) > 1 else ''}: {_percent(chance)}", bold=True)


def _how_many(want: Want) -> str:
    if want.most is None:
        return f"at least {want.least} of"
    return f"{'exactly' if want.least else 'at most'} {want.most} of" if want.most else "no"


def _notes_on_commas(deck: Deck, columns: Mapping[str, Counts]) -> Iterator[str]:
    for key, header in deck.table.headers.items():
        cells = (card.fields[key] for card in deck.in_play if header in columns)
        if cell := next(filter(comma_hint, cells), None):
            yield f"in {header}, {quoted(cell)} counts as a list: {comma_hint(cell)}"


def _notes_on_numbers(deck: Deck, wants: Sequence[Want]) -> Iterator[str]:
    for comparison in (test for want in wants for test in want.condition.comparisons if test.needs_number):
        cells = dict.fromkeys(map(comparison.cell, deck.in_play))
        if words := [quoted(cell) for cell in cells if cell and isinstance(comparable(cell), str)]:
            yield f"in {comparison.column}, what is no number fails {comparison.sign}: {listed(words, most=5)}"


def _percent(chance: Fraction) -> str:
    """Only what is impossible or certain is shown as 0% or 100%."""
    if chance in (0, 1):
        return f"{int(chance):.0%}"
    return "under 0.01%" if chance < 0.0001 else "over 99.99%" if chance > 0.9999 else f"{float(chance):.2%}"


def _show_makeup(console: Console, game: Game, decks: Sequence[Deck], as_json: bool) -> None:
    charts = [(deck, column_counts(deck), kind_counts(game, deck)) for deck in decks]
    console.notes(note for deck, columns, _ in charts for note in _notes_on_commas(deck, columns))
    if as_json:
        rows = [
            {"name": deck.name, "cards": deck.count, "columns": own, "connectors": kinds} for deck, own, kinds in charts
        ]
        console.json({"format": 1, "decks": rows})
        return
    for deck, columns, connectors in charts:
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
