"""Figures in plain words, for the terminal and the report alike."""

from collections.abc import Mapping, Sequence

from cardgen.diagnostics import counted, listed
from cardgen.model.table import Card
from cardgen.playtest.comparison import Comparison, Unit, edits
from cardgen.playtest.estimates import ENOUGH, Estimate, Interval
from cardgen.playtest.figures import Figures
from cardgen.playtest.plan import Plan
from cardgen.playtest.verdicts import Callout, Verdict, uneven_seats

TITLES: Mapping[Verdict, str] = {
    "dominant": "dominant",
    "weak": "weak",
    "rarely_picked": "nearly dead",
    "rarely_played": "nearly dead",
}


def shown(value: float | None, unit: Unit = "share") -> str:
    if value is None:
        return "n/a"
    return f"{value:.1%}" if unit == "share" else signed(value, unit) if unit == "effect" else f"{value:,.2f}"


def roughly(share: float) -> str:
    """In whole percents, without passing off "seldom" as "never"."""
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def event(name: str) -> str:
    return name.replace("_", " ")


def copies(card: Card) -> str:
    return counted(card.count, "copy", "copies")


def signed(change: float, unit: Unit) -> str:
    """A change in a share or a chance is in percentage points."""
    return f"{round(change, 2) + 0.0:+,.2f}" if unit == "number" else f"{round(100 * change, 1) + 0.0:+.1f}"


def value(estimate: Estimate | None, unit: Unit = "share") -> str:
    return shown(estimate.value if estimate else None, unit)


def bounds(estimate: Estimate | None, unit: Unit = "share") -> str:
    """Its 95% interval, if it has one."""
    interval = estimate and estimate.interval()
    return f"{shown(interval.low, unit)} to {shown(interval.high, unit)}" if interval else ""


def change_bounds(interval: Interval | None, unit: Unit) -> str:
    return f"{signed(interval.low, unit)} to {signed(interval.high, unit)}" if interval else ""


def run(plan: Plan) -> str:
    bots = f"{listed(plan.bots)} bots" if plan.mixed else f"{plan.players} {plan.bots[0]} bots"
    return f"{counted(plan.games, 'simulated game')} between {bots}, seed {plan.seed}"


def fairness(figures: Figures) -> str:
    plan, uneven = figures.plan, uneven_seats(figures)
    if not figures.seats_judged:
        return "Too few games were won to compare the seats."
    if not uneven:
        return "No seat wins more or less than luck explains."
    shares = listed([f"{seat.name} takes {value(seat.share)}" for seat in uneven])
    cause = "The seats have different bots." if plan.mixed else "The gap is more than luck."
    return f"A fair share of the wins is {shown(1 / plan.players)}, but {shares}. {cause}"


def length(figures: Figures) -> str:
    spread, unit = figures.lengths, figures.profile.length_unit
    if spread.least == spread.most:
        return f"Every game lasted {spread.least} {unit}."
    return f"Games last {spread.mean:.1f} {unit} on average, from {spread.least} to {spread.most}."


def reason(callout: Callout, drafted: bool) -> str:
    """Why a card is called out, as a sentence."""
    figure = callout.figure.value
    typical = f"(a typical card: {roughly(callout.typical)})"
    if not figure:
        return f"It is never {callout.verdict.removeprefix('rarely_')} {typical}."
    if callout.verdict == "rarely_picked":
        return f"It is picked in only {roughly(figure)} of the drafts that offer it {typical}."
    if callout.verdict == "rarely_played":
        return f"It is played only {roughly(figure)} of the times it is {'picked' if drafted else 'drawn'} {typical}."
    games = f"{abs(100 * figure):.0f} {'more' if figure > 0 else 'fewer'} games in 100"
    if drafted:
        return f"Players who pick it win {games} than their seat usually does."
    return f"Players who draw it in place of another card win {games}."


def called_out(callouts: Sequence[Callout]) -> str:
    names: dict[str, dict[str, str]] = {}
    for callout in callouts:
        names.setdefault(TITLES[callout.verdict], {})[callout.card.card.id] = callout.card.card.name
    return " ".join(f"{title.capitalize()}: {listed(list(cards.values()), most=3)}." for title, cards in names.items())


def no_callouts(figures: Figures) -> str:
    if not figures.judged:
        return "Too few games were played to judge the cards."
    return "No card is clearly dominant, weak or nearly dead."


def verdict_on(comparison: Comparison) -> str:
    found, compared = len(comparison.significant), len(comparison.differences)
    if not comparison.old.judged:
        return f"Too few games to tell a difference from noise: play at least {ENOUGH}."
    if not found:
        return f"No difference is more than noise, in {counted(compared, 'figure')}."
    return f"{found:,} of {counted(compared, 'figure')} {'differs' if found == 1 else 'differ'} by more than noise."


def other(figures: Figures, comparison: Comparison) -> str:
    """What to call the other version, without giving away where its folder is."""
    slug = comparison.old.game.slug
    return "the other version" if slug == figures.game.slug else slug


def edited(new: Card, old: Card) -> str:
    cells = edits(new, old).items()
    return "; ".join(f"{column} from {before or 'blank'} to {after or 'blank'}" for column, (before, after) in cells)
