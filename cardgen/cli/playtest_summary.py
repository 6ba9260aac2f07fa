"""A playtest's short summary, for the terminal."""

from cardgen.cli.console import Console, table
from cardgen.diagnostics import listed
from cardgen.playtest import wording
from cardgen.playtest.comparison import Comparison
from cardgen.playtest.findings import callouts
from cardgen.playtest.intervals import Estimate
from cardgen.playtest.results import Results

_MOST_ROWS = 8


def print_summary(console: Console, results: Results, comparison: Comparison | None, against: str | None) -> None:
    """Prints the seats, endings and cards. `against` is the other version as the user named it."""
    console.tell(f"{results.game.name}: {wording.describe_plan(results.plan)}", bold=True)
    if comparison:
        _print_comparison(console, comparison, against, results.drafted)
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
    called = [
        [callout.card.card.name, wording.TITLES[callout.verdict], wording.describe_callout(callout, results)]
        for callout in callouts(results)
    ]
    nothing = "" if called else wording.no_callouts(results)
    _print_section(console, "Cards", called, nothing, wording.describe_weakest(results))
    console.tell()


def _print_comparison(console: Console, comparison: Comparison, against: str | None, drafted: bool) -> None:
    edited = [
        [
            f"{'Changed' if before else 'Added'}: {now.card.name}",
            wording.describe_card(now, drafted, before),
            f"({wording.describe_edits(now.card, before.card)})" if before else "",
        ]
        for now, before in comparison.edited
    ]
    removed = f"Removed: {listed([card.name for card in comparison.removed])}" if comparison.removed else ""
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
