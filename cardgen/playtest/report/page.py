"""Writes the report: one HTML page that needs no other file and runs no script."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cardgen import limits
from cardgen.model.scene import Scene
from cardgen.playtest import wording
from cardgen.playtest.aims import AimResult
from cardgen.playtest.comparison import Comparison
from cardgen.playtest.findings import DEAD_SHARE, callouts, is_fallback, large_effect, uneven_seats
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
    simulators: Sequence[Simulator[Any]]
    aims: Sequence[AimResult] = ()
    changes: Sequence[str] = ()
    """What `--set` changed, in words."""


class _FeaturedCard(NamedTuple):
    """A card to look at, with its labels, each a CSS class and a title, and what was measured."""

    card: CardResults
    tags: list[tuple[str, str]]
    sentences: list[str]


class _Sample(NamedTuple):
    """A finished game to show. `number` counts from 1, like the lines of the record."""

    title: str
    number: int
    summary: str
    scene: Scene


def report_page(version: PlayedVersion, comparison: Comparison | None, old_rendered: RenderedGame | None) -> str:
    """The page's HTML. `old_rendered` has the faces of the cards that only the compared version has."""
    results, rendered, simulators, aims, changes = version
    pictures, called = FaceImages(), callouts(results)
    cards = sorted(results.cards, key=_rank)
    rows = _first_and_last(cards, limits.REPORT_ROWS)
    page = page_environment().get_template("page.jinja")
    return page.render(
        results=results,
        plan=results.plan,
        aims=aims,
        changes=changes,
        comparison=comparison,
        uneven=uneven_seats(results),
        callouts=called,
        extremes=wording.describe_extremes(results),
        tiles=_tiles(results),
        large=large_effect(results),
        rows=rows,
        is_fallback=lambda found: is_fallback(found, results),
        tones={callout.card.key: callout.verdict for callout in reversed(called)},
        heat=charts.heat_map(results, rendered, pictures),
        samples=_samples(results, simulators),
        face=lambda found: pictures.card(rendered, found.deck, found.card.id),
        old_face=lambda found: pictures.card(old_rendered or rendered, found.deck, found.card.id),
        scene=partial(pictures.scene, rendered),
        pictures=pictures,
    )


def page_environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(wording=wording, charts=charts, DEAD_SHARE=DEAD_SHARE, MOST_ROWS=limits.REPORT_ROWS)
    environment.filters.update(percent=lambda share: f"{100 * min(max(share, 0), 1):.1f}%", grouped="{:,}".format)
    return environment


def _rank(found: CardResults) -> float:
    return -found.effect.value if found.effect and found.effect.trusted else 0


def _first_and_last(cards: list[CardResults], most: int) -> list[CardResults]:
    return cards if len(cards) <= most else cards[: most // 2] + cards[-most // 2 :]


def _tiles(results: Results) -> list[_FeaturedCard]:
    """The strongest card, the weakest, and then each other that is called out."""
    tiles = {
        card.key: _FeaturedCard(card, [("", title)], [words])
        for title, card, words in wording.describe_extremes(results)
    }
    for callout in callouts(results):
        tile = tiles.setdefault(callout.card.key, _FeaturedCard(callout.card, [], []))
        tile.tags.append((callout.verdict, wording.TITLES[callout.verdict]))
        words = wording.describe_callout(callout, results)
        if not any(words in sentence for sentence in tile.sentences):
            tile.sentences.append(words)
    return list(tiles.values())


def _samples(results: Results, simulators: Sequence[Simulator[Any]]) -> list[_Sample]:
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
        simulator = simulators[results.plan.learner_of(game)]
        outcome = simulator.play(results.plan.seed_of(game), results.plan.bots, scene=True)
        if outcome.scene and outcome.scene.cards:
            found.append(_Sample(title, game + 1, _describe_outcome(results, outcome), outcome.scene))
    return found


def _describe_outcome(results: Results, outcome: Outcome) -> str:
    result = outcome.who_wins([seat.name for seat in results.seats])
    result = result[0].upper() + result[1:]
    if results.winning_scores:
        return f"{result} with a score of {outcome.winning_score}."
    lasted = wording.amount(outcome.length, results.profile.length_unit)
    return f"{result} after {lasted}. {results.endings[outcome.ending].label}."
