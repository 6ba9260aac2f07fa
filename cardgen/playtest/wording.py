"""Puts results into plain words, for the terminal and the report alike."""

from collections.abc import Mapping, Sequence

from cardgen.diagnostics import counted, listed
from cardgen.model.table import Card
from cardgen.playtest.comparison import Comparison, Unit, changed_cells
from cardgen.playtest.findings import (
    Callout,
    Verdict,
    affects_winning,
    callouts,
    doubts,
    hidden_seat_gap,
    strongest_card,
    uneven_seats,
    weakest_card,
)
from cardgen.playtest.intervals import MIN_CASES, Estimate, Interval
from cardgen.playtest.simulate import Plan
from cardgen.playtest.statistics import CardResults, Results

TITLES: Mapping[Verdict, str] = {
    "dominant": "dominant",
    "weak": "weak",
    "rarely_picked": "never worth taking",
    "rarely_played": "nearly dead",
}


def format_number(value: float | None, unit: Unit = "share") -> str:
    if value is None:
        return "n/a"
    return f"{value:.1%}" if unit == "share" else format_change(value, unit) if unit == "effect" else f"{value:,.2f}"


def format_percent(share: float) -> str:
    """In whole percents, without passing off "seldom" as "never"."""
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def event_label(name: str) -> str:
    return name.replace("_", " ")


def amount(number: int, unit: str) -> str:
    """With a unit that is given in the plural."""
    return counted(number, unit.removesuffix("s"), unit)


def copies(card: Card) -> str:
    return counted(card.count, "copy", "copies")


def format_change(change: float, unit: Unit) -> str:
    """With its sign. A change in a share or a chance is in percentage points."""
    return f"{round(change, 2) + 0.0:+,.2f}" if unit == "number" else f"{round(100 * change, 1) + 0.0:+.1f}"


def format_estimate(estimate: Estimate | None, unit: Unit = "share") -> str:
    return format_number(estimate.value if estimate else None, unit)


def format_interval(estimate: Estimate | None, unit: Unit = "share") -> str:
    """An estimate's 95% interval, or nothing if it has none."""
    interval = estimate and estimate.interval()
    return f"{format_number(interval.low, unit)} to {format_number(interval.high, unit)}" if interval else ""


def format_change_interval(interval: Interval | None, unit: Unit) -> str:
    return f"{format_change(interval.low, unit)} to {format_change(interval.high, unit)}" if interval else ""


def describe_plan(plan: Plan) -> str:
    how = f"learned {plan.learners} times, " * (plan.learners > 1) + f"seed {plan.seed}"
    if plan.players == 1:
        return f"{counted(plan.games, 'simulated solo game')} by a {plan.bots[0]} bot, {how}"
    bots = f"{listed(plan.bots)} bots" if plan.mixed else f"{plan.players} {plan.bots[0]} bots"
    return f"{counted(plan.games, 'simulated game')} between {bots}, {how}"


def describe_seats(results: Results) -> str:
    plan, uneven = results.plan, uneven_seats(results)
    if plan.competitors == 1:
        who = "The team" if plan.team else "Playing alone, the bot"
        return f"{who} wins {format_estimate(results.seats[0].share)} of its games."
    if results.won_by_all and results.enough_games:
        return "The seats always win together. If they are a team, add `cooperative: true` to `settings`."
    if not results.enough_wins:
        return "Too few games were won to compare the seats."
    if not uneven:
        quirks = any(seat.share and seat.share.depends_on_learning for seat in results.seats)
        remedy = "it depends on what the bots learn" if quirks else "four times as many games would about halve that"
        return (
            "No seat wins more or less than luck explains. A seat could still be up to "
            f"{100 * hidden_seat_gap(results):.1f} percentage points from a fair {format_number(1 / plan.players)}: "
            f"{remedy}."
        )
    shares = listed([f"{seat.name} takes {format_estimate(seat.share)}" for seat in uneven])
    cause = "The seats have different bots." if plan.mixed else "The gap is more than luck."
    return f"A fair share of the wins is {format_number(1 / plan.players)}, but {shares}. {cause}"


def describe_length(results: Results) -> str:
    spread, unit = results.lengths, results.profile.length_unit
    if spread.least == spread.most:
        return f"Every game lasted {amount(spread.least, unit)}."
    return f"Games last {spread.mean:.1f} {unit} on average, from {spread.least} to {spread.most}."


def describe_callout(callout: Callout, results: Results) -> str:
    """Why a card is called out: what was measured."""
    figure, loss = callout.figure.value, callout.card.loss_if_forced
    if callout.verdict == "rarely_picked" and loss:
        taken = f"take it at {format_percent(figure)} of their chances" if figure else "never take it"
        return f"The bots {taken}, and do as well without it. A player who always takes it {_wins(loss, results)}."
    if callout.verdict == "rarely_played":
        typical = f"(a typical card: {format_percent(callout.typical)})"
        held = "picked" if results.drafted else "drawn"
        how = f"played {format_percent(figure)} of the times it is {held}" if figure else "never played"
        return f"It is {how} {typical}."
    return describe_effect(callout.card, results)


def describe_effect(card: CardResults, results: Results) -> str:
    """A judged card's measurement, as a sentence."""
    assert card.effect
    if card.measured_by == "ban":
        return f"A player who may not take it {_wins(card.effect, results)}."
    change = round(100 * card.effect.value)
    games = f"{abs(change)} {'fewer' if change < 0 else 'more'} {'game' if abs(change) == 1 else 'games'} in 100"
    return f"Players who draw it in place of another card win {games}."


def _wins(loss: Estimate, results: Results) -> str:
    usual, left = round(100 * results.usual_wins), round(100 * min(1, max(0, results.usual_wins - loss.value)))
    return f"wins {counted(left, 'game')} in 100, {'as usual' if left == usual else f'in place of {usual}'}"


def list_callouts(found: Sequence[Callout], most: int = 3) -> str:
    """The names of the cards that stand out, in a sentence for each verdict."""
    names: dict[str, dict[str, str]] = {}
    for callout in found:
        names.setdefault(TITLES[callout.verdict], {})[callout.card.key] = callout.card.card.name
    return " ".join(f"{title.capitalize()}: {listed([*cards.values()], most=most)}." for title, cards in names.items())


def no_callouts(results: Results) -> str:
    """What to say when no card stands out."""
    if not any(card.per_game and card.per_game.value for card in results.cards):
        return "No card was judged, since none came into a seat's own zones or was named in a move."
    if not results.enough_games:
        return "Too few games were played to judge the cards."
    if not any(card.effect and card.effect.trusted for card in results.cards):
        return "No card's effect could be measured. That takes more games, or cards that are drawn or chosen."
    return "No card is clearly dominant, weak, never worth taking or nearly dead."


def describe_extremes(results: Results) -> list[tuple[str, CardResults, str]]:
    """The strongest card and the weakest, each with that word and its measurement. None with too few games."""
    found, unwanted = [], {each.card.key: each for each in callouts(results) if each.verdict == "rarely_picked"}
    for title, card in (("strongest", strongest_card(results)), ("weakest", weakest_card(results))):
        if card and card.key in unwanted:
            found.append((title, card, describe_callout(unwanted[card.key], results)))
        elif card:
            effect = f"{format_estimate(card.effect, 'effect')} ({format_interval(card.effect, 'effect')})"
            doubt = (
                "" if affects_winning(card, results) else f", which among {len(results.cards):,} cards could be luck"
            )
            found.append((title, card, f"{describe_effect(card, results)} Its effect is {effect}{doubt}."))
    return found


def describe_favorites(results: Results) -> list[str]:
    """What the bots take early and what late, or in a game with nothing to take, what they play."""
    names, sentences = {card.key: card.card.name for card in results.cards}, []
    for (when, verb), shares in results.favorites.items():
        cards = [f"{names[key]} ({format_percent(share)})" for key, share in shares.items() if key in names]
        sentences.append(f"{when.capitalize()} in a game they mostly {verb} {listed(cards)}.")
    return sentences


def describe_skill(results: Results) -> str:
    """How `smart` does beside `random` and beside each of the author's bots, or nothing if that was not measured."""
    sentences = []
    for skill in results.skills:
        where = f"Among {skill.bot} bots, a" if results.plan.competitors > 1 else "A"
        smart, other = format_percent(skill.smart.value), format_percent(skill.other.value)
        games = counted(skill.games, "game")
        sentences.append(f"{where} smart bot wins {smart} of {games}, and a {skill.bot} one {other}.")
    return " ".join(sentences)


def describe_doubts(results: Results) -> str:
    """Says that the verdicts are weak evidence, and why, or is empty."""
    reasons = [
        f"{'hardly beats' if skill.bot == 'random' else 'loses to'} {skill.bot} "
        f"({format_percent(skill.smart.value)} of the wins where {skill.bot} takes {format_percent(skill.other.value)})"
        for skill in doubts(results)
    ]
    if not reasons:
        return ""
    return f"The verdicts are weak evidence: smart {listed(reasons)}. Better players may find other cards strong."


def describe_card(card: CardResults, drafted: bool, before: CardResults | None = None) -> str:
    """A card's own figures, each beside what it was in the other version."""

    def figure(new: Estimate | None, old: Estimate | None, unit: Unit, more: str = "") -> str:
        extras = "; ".join(filter(None, [more, f"was {format_estimate(old, unit)}" if before else ""]))
        return format_estimate(new, unit) + f" ({extras})" * bool(extras)

    uses = [
        f"{event_label(event)} {figure(card.shares[event], before.shares[event] if before else None, 'share')}"
        for event in (("picked", "played") if drafted else ("played",))
        if card.measured_by == "draw" or card.times[event]
    ]
    effect = figure(card.effect, before.effect if before else None, "effect", format_interval(card.effect, "effect"))
    return ", ".join([*uses, f"effect on winning {effect}"])


def describe_comparison(comparison: Comparison) -> str:
    found, compared = len(comparison.significant), len(comparison.differences)
    if not comparison.old.enough_games:
        return f"Too few games to tell a difference from noise: play at least {MIN_CASES}."
    if not found:
        return f"No difference is more than noise, in {counted(compared, 'figure')}."
    return f"{found:,} of {counted(compared, 'figure')} {'differs' if found == 1 else 'differ'} by more than noise."


def other_version_name(results: Results, comparison: Comparison) -> str:
    """What to call the other version, without giving away where its folder is."""
    slug = comparison.old.game.slug
    return "the other version" if slug == results.game.slug else slug


def describe_edits(new: Card, old: Card) -> str:
    cells = changed_cells(new, old).items()
    return "; ".join(f"{column} from {before or 'blank'} to {after or 'blank'}" for column, (before, after) in cells)
