"""The results as `--json` prints them. docs/playtesting.md describes each field, and they are promised for good."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cardgen.playtest.aims import AimResult
from cardgen.playtest.comparison import Comparison, Difference
from cardgen.playtest.findings import callouts, doubts, strongest_card, uneven_seats, weakest_card
from cardgen.playtest.intervals import Estimate, Interval
from cardgen.playtest.simulate import Skill
from cardgen.playtest.statistics import Count, Results, Spread

Json = dict[str, object]


def playtest_json(results: Results, comparison: Comparison | None, aims: Sequence[AimResult] = ()) -> Json:
    plan = results.plan
    run = {"games": plan.games, "players": plan.players, "bots": list(plan.bots), "seed": plan.seed}
    run["learners"] = plan.learners
    skills = {skill.bot: skill for skill in results.skills}
    random = skills.pop("random", None)
    bots = {
        "skill": random and _skill(random, "random"),
        "rivals": [{"name": name, **_skill(skill, "rival")} for name, skill in skills.items()],
        "weak_evidence": bool(doubts(results)),
    }
    judged = [{"aim": each.aim.text, "met": each.verdict != "missed", "verdict": each.verdict} for each in aims]
    against = comparison and _comparison(comparison)
    return {"format": 1, **run, **_results(results), **bots, "aims": judged, "against": against}


def _skill(skill: Skill, other: str) -> Json:
    return {"games": skill.games, "smart": _estimate(skill.smart), other: _estimate(skill.other)}


def _results(results: Results) -> Json:
    uneven = uneven_seats(results)
    seats = [
        {
            "name": seat.name,
            "bot": seat.bot,
            "wins": _round(seat.wins),
            "win_share": _estimate(seat.share),
            "uneven": seat in uneven,
            "score": _estimate(seat.score),
        }
        for seat in results.seats
    ]
    return {
        "name": results.game.name,
        "seats": seats,
        "length": {"unit": results.profile.length_unit, "mean": _estimate(results.length), **_spread(results.lengths)},
        "winning_score": results.winning_scores and _spread(results.winning_scores),
        "endings": _counts(results.endings),
        "rates": _counts(results.rates),
        **_counts({"forced_turns": results.forced_turns}),
        "cards": _cards(results),
        "strongest": strongest.card.id if (strongest := strongest_card(results)) else None,
        "weakest": weakest.card.id if (weakest := weakest_card(results)) else None,
        "board": _board(results),
    }


def _cards(results: Results) -> list[Json]:
    verdicts = defaultdict(list)
    for callout in callouts(results):
        verdicts[callout.card.key].append(callout.verdict)
    return [
        {
            "id": found.card.id,
            "deck": found.deck,
            "name": found.card.name,
            "count": found.card.count,
            "times": dict(found.times),
            "times_by_move": dict(found.times_by_move),
            "per_game": _estimate(found.per_game),
            "shares": {event: _estimate(estimate) for event, estimate in found.shares.items()},
            "win_effect": _estimate(found.effect),
            "measured_by": found.measured_by,
            "taken": _estimate(found.taken),
            "loss_if_forced": _estimate(found.loss_if_forced),
            "verdicts": verdicts[found.key],
        }
        for found in results.cards
    ]


def _board(results: Results) -> Json | None:
    board = results.game.board(results.profile.board or "")
    if board is None or board.grid is None:
        return None
    columns, rows = range(board.grid.columns), range(board.grid.rows)
    return {"name": board.name, "cells": [[results.cells.get((column, row), 0) for column in columns] for row in rows]}


def _comparison(comparison: Comparison) -> Json:
    return {
        **_results(comparison.old),
        "added": [card.id for card in comparison.added],
        "removed": [found.card.id for found in comparison.removed],
        "changed": [card.id for card in comparison.changed],
        "compared": len(comparison.differences),
        "differences": [_difference(found) for found in comparison.significant],
    }


def _difference(found: Difference) -> Json:
    return {
        "figure": found.key,
        "card": found.card and found.card.card.id,
        "label": found.label,
        "value": _round(found.new),
        "against": _round(found.old),
        "change": _with_interval(found.change, found.interval),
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
    return _with_interval(estimate.value, estimate.interval()) if estimate else None


def _with_interval(value: float, interval: Interval | None) -> Json:
    low, high = map(_round, interval) if interval else (None, None)
    return {"value": _round(value), "low": low, "high": high}


def _round(value: float) -> float:
    """Short enough to hide the last digits, in which systems' sines differ. Adding 0 turns -0.0 into 0.0."""
    return round(value, 6) + 0.0
