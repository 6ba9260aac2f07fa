"""Writes the report: one HTML page that needs no other file and runs no script."""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cardgen import limits
from cardgen.diagnostics import counted
from cardgen.model.scene import Scene
from cardgen.playtest import wording
from cardgen.playtest.comparison import Comparison
from cardgen.playtest.findings import DEAD_SHARE, LARGE_EFFECT, affects_winning, callouts, uneven_seats
from cardgen.playtest.report import charts
from cardgen.playtest.report.face_images import FaceImages
from cardgen.playtest.statistics import CardResults, Results
from cardgen.render.rendered import RenderedGame
from cardgen.rules.position import Outcome
from cardgen.rules.simulator import Simulator


class PlayedVersion(NamedTuple):
    """The version of a game that a report is about."""

    results: Results
    rendered: RenderedGame
    simulator: Simulator[Any]


class _Extreme(NamedTuple):
    """A most or least used card, to show when no card stands out."""

    title: str
    card: CardResults
    sentence: str


class _Sample(NamedTuple):
    """A finished game to show. `number` counts from 1, like the lines of the record."""

    title: str
    number: int
    summary: str
    scene: Scene


def report_page(version: PlayedVersion, comparison: Comparison | None, old_rendered: RenderedGame | None) -> str:
    """The page's HTML. `old_rendered` has the faces of the cards that only the compared version has."""
    results, rendered, simulator = version
    pictures, deck = FaceImages(), results.profile.deck
    cards = sorted(results.cards, key=_rank)
    rows = _first_and_last(cards, limits.REPORT_ROWS)
    page = _environment().get_template("page.jinja")
    return page.render(
        results=results,
        plan=results.plan,
        comparison=comparison,
        uneven=uneven_seats(results),
        callouts=callouts(results),
        extremes=_extremes(results),
        rows=rows,
        affecting={found.card.id for found in rows if affects_winning(found, results)},
        heat=charts.heat_map(results, rendered, pictures),
        samples=_samples(results, simulator),
        face=partial(pictures.card, rendered, deck),
        old_face=partial(pictures.card, old_rendered or rendered, deck),
        scene=partial(pictures.scene, rendered),
        pictures=pictures,
    )


def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(
        wording=wording, charts=charts, DEAD_SHARE=DEAD_SHARE, LARGE_EFFECT=LARGE_EFFECT, MOST_ROWS=limits.REPORT_ROWS
    )
    environment.filters.update(percent=lambda share: f"{100 * min(max(share, 0), 1):.1f}%", grouped="{:,}".format)
    return environment


def _rank(found: CardResults) -> float:
    return -found.effect.value if found.effect and found.effect.trusted else 0


def _first_and_last(cards: list[CardResults], most: int) -> list[CardResults]:
    return cards if len(cards) <= most else cards[: most // 2] + cards[-most // 2 :]


def _extremes(results: Results) -> list[_Extreme]:
    held = "picked" if results.drafted else "drawn"
    use, chances = ("picked", "offered") if results.drafted else ("played", held)
    return [
        *_extreme(results, "most", use, chances),
        *_extreme(results, "least", use, chances),
        *_extreme(results, "most", "stuck", held),
    ]


def _extreme(results: Results, end: str, event: str, chances: str) -> Iterator[_Extreme]:
    shares = [(share.value, card) for card in results.cards if (share := card.shares[event]) and share.trusted]
    if shares:
        value, card = (max if end == "most" else min)(shares, key=itemgetter(0))
        what = "ends the game in hand" if event == "stuck" else f"is {event}"
        yield _Extreme(
            f"{end} {event}", card, f"It {what} {wording.format_percent(value)} of the times it is {chances}."
        )


def _samples(results: Results, simulator: Simulator[Any]) -> list[_Sample]:
    """Plays a typical game and the two extreme ones again, to get their final positions."""
    spread = results.winning_scores or results.lengths
    low, high = (
        ("The lowest winning score", "The highest score")
        if results.winning_scores
        else ("The shortest game", "The longest game")
    )
    titles: dict[int, str] = {}
    for value, title in ((spread.quantile(0.5), "A typical game"), (spread.least, low), (spread.most, high)):
        titles.setdefault(results.first_game_with["score" if results.winning_scores else "length", value], title)
    found = []
    for game, title in titles.items():
        outcome = simulator.play(results.plan.seed_of(game), results.plan.bots, scene=True)
        if outcome.scene and outcome.scene.cards:
            found.append(_Sample(title, game + 1, _describe_outcome(results, outcome), outcome.scene))
    return found


def _describe_outcome(results: Results, outcome: Outcome) -> str:
    result = outcome.who_wins([seat.name for seat in results.seats])
    result = result[0].upper() + result[1:]
    if results.winning_scores:
        return f"{result} with {outcome.winning_score} points."
    unit = results.profile.length_unit
    lasted = counted(outcome.length, unit.removesuffix("s"), unit)
    return f"{result} after {lasted}. {results.endings[outcome.ending].label}."
