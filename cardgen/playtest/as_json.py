"""The figures as `--json` gives them. docs/playtesting.md describes each field, and they are promised for good."""

from collections import defaultdict
from collections.abc import Mapping

from cardgen.playtest.comparison import Comparison, Difference
from cardgen.playtest.estimates import Estimate, Interval
from cardgen.playtest.figures import Count, Figures, Spread
from cardgen.playtest.verdicts import callouts, uneven_seats

Json = dict[str, object]


def playtest_json(figures: Figures, comparison: Comparison | None) -> Json:
    plan = figures.plan
    run = {"games": plan.games, "players": plan.players, "bots": list(plan.bots), "seed": plan.seed}
    return {"format": 1, **run, **_figures(figures), "against": comparison and _comparison(comparison)}


def _figures(figures: Figures) -> Json:
    uneven = uneven_seats(figures)
    seats = [
        {
            "name": seat.name,
            "bot": seat.bot,
            "wins": _rounded(seat.wins),
            "win_share": _estimate(seat.share),
            "uneven": seat in uneven,
            "score": _estimate(seat.score),
        }
        for seat in figures.seats
    ]
    return {
        "name": figures.game.name,
        "seats": seats,
        "length": {"unit": figures.profile.length_unit, "mean": _estimate(figures.length), **_spread(figures.lengths)},
        "winning_score": figures.winning_scores and _spread(figures.winning_scores),
        "endings": _counts(figures.endings),
        "rates": _counts(figures.rates),
        "cards": _cards(figures),
        "board": _board(figures),
    }


def _cards(figures: Figures) -> list[Json]:
    verdicts = defaultdict(list)
    for callout in callouts(figures):
        verdicts[callout.card.card.id].append(callout.verdict)
    return [
        {
            "id": found.card.id,
            "name": found.card.name,
            "count": found.card.count,
            "times": dict(found.times),
            "per_game": _estimate(found.per_game),
            "shares": {event: _estimate(estimate) for event, estimate in found.shares.items()},
            "win_effect": _estimate(found.effect),
            "verdicts": verdicts[found.card.id],
        }
        for found in figures.cards
    ]


def _board(figures: Figures) -> Json | None:
    board = figures.game.board(figures.profile.board or "")
    if board is None or board.grid is None:
        return None
    columns, rows = range(board.grid.columns), range(board.grid.rows)
    return {"name": board.name, "cells": [[figures.cells.get((column, row), 0) for column in columns] for row in rows]}


def _comparison(comparison: Comparison) -> Json:
    return {
        **_figures(comparison.old),
        "added": [card.id for card in comparison.added],
        "removed": [card.id for card in comparison.removed],
        "changed": [card.id for card, _ in comparison.changed],
        "compared": len(comparison.differences),
        "differences": [_difference(found) for found in comparison.significant],
    }


def _difference(found: Difference) -> Json:
    return {
        "figure": found.key,
        "card": found.card and found.card.id,
        "label": found.label,
        "value": _rounded(found.new),
        "against": _rounded(found.old),
        "change": _bounded(found.change, found.interval),
    }


def _counts(counts: Mapping[str, Count]) -> Json:
    return {
        key: {"label": count.label, "times": count.times, "out_of": count.chances, "share": _estimate(count.share)}
        for key, count in counts.items()
    }


def _spread(spread: Spread) -> Json:
    games = {str(value): games for value, games in spread.games.items()}
    return {"min": spread.least, "median": spread.quantile(0.5), "max": spread.most, "games": games}


def _estimate(estimate: Estimate | None) -> Json | None:
    return _bounded(estimate.value, estimate.interval()) if estimate else None


def _bounded(value: float, interval: Interval | None) -> Json:
    low, high = map(_rounded, interval) if interval else (None, None)
    return {"value": _rounded(value), "low": low, "high": high}


def _rounded(value: float) -> float:
    """Short enough to hide the last digits, in which systems' sines differ. Adding 0 turns -0.0 into 0.0."""
    return round(value, 6) + 0.0
