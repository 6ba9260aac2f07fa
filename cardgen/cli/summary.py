"""A playtest's short summary, for the terminal."""

from cardgen.cli.console import Console
from cardgen.cli.reports import table
from cardgen.diagnostics import listed
from cardgen.playtest import wording
from cardgen.playtest.comparison import Comparison
from cardgen.playtest.estimates import Estimate
from cardgen.playtest.figures import Figures
from cardgen.playtest.verdicts import callouts

_MOST_ROWS = 8


def summarize(console: Console, figures: Figures, comparison: Comparison | None, against: str | None) -> None:
    console.tell(f"{figures.game.name}: {wording.run(figures.plan)}", bold=True)
    seats = [
        [
            seat.name,
            seat.bot if figures.plan.mixed else "",
            *_share(seat.share),
            f"average score {seat.score.value:.1f}" if seat.score else "",
        ]
        for seat in figures.seats
    ]
    _section(console, "Share of the wins, with 95% intervals", seats, wording.fairness(figures))
    endings = [[count.label, *_share(count.share)] for count in figures.endings.values()]
    _section(console, "How games end", endings, wording.length(figures))
    _section(console, "Along the way", [[count.label, *_share(count.share)] for count in figures.rates.values()])
    called = [
        [callout.card.card.name, wording.TITLES[callout.verdict], wording.reason(callout, figures.drafted)]
        for callout in callouts(figures)
    ]
    _section(console, "Cards", called, "" if called else wording.no_callouts(figures))
    if comparison:
        _compare(console, comparison, f"What changed from {against} to this version")
    console.tell()


def _compare(console: Console, comparison: Comparison, title: str) -> None:
    rows = [
        [
            found.label,
            f"from {wording.shown(found.old, found.unit)} to {wording.shown(found.new, found.unit)}",
            f"({wording.change_bounds(found.interval, found.unit)})",
        ]
        for found in comparison.significant
    ]
    cards = {
        "Added": comparison.added,
        "Removed": comparison.removed,
        "Changed": [new for new, _ in comparison.changed],
    }
    lines = [f"{how}: {listed([card.name for card in which])}" for how, which in cards.items() if which]
    _section(console, title, rows, wording.verdict_on(comparison), *lines)


def _section(console: Console, title: str, rows: list[list[str]], *sentences: str) -> None:
    console.tell()
    console.tell(title, bold=True)
    if rows:
        console.tell(table(rows[:_MOST_ROWS]))
    more = f"... and {len(rows) - _MOST_ROWS:,} more in the report" if len(rows) > _MOST_ROWS else ""
    for sentence in filter(None, (more, *sentences)):
        console.tell(table([[sentence]]))


def _share(estimate: Estimate | None) -> list[str]:
    return [wording.value(estimate).rjust(6), f"({wording.bounds(estimate)})" if estimate else ""]
