"""Plays the bundled games and the examples, and prints the tables of docs/simulations.md.

Time it on a quiet machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from cardgen import bundled
from cardgen.pipeline.validate import validate_game
from cardgen.playtest.comparison import compare
from cardgen.playtest.intervals import RISK, Estimate
from cardgen.playtest.simulate import Plan, Simulation, play_all
from cardgen.playtest.statistics import Results, compute_results
from cardgen.processes import Pool, usable_cores

GAMES = {"rayracers": "RayRacers", "line": "Line"}
SMART_TARGETS = {"block dominoes": 0.6, "grand-tour": 0, "brookside": 0.95, "thin-ice": 0.68, "bunting": 0}
PLAYERS = (2, 3, 4)
Row = Sequence[str]


class Run(NamedTuple):
    results: dict[str, Any]
    wall: float
    cpu: float


@cache
def playtest(game: str, games: int, bots: tuple[str, ...], seed: int = 1) -> Run:
    """The whole command, as a user runs it: validation and the report are timed too."""
    with tempfile.TemporaryDirectory() as folder:
        flags = [
            *(["--games", str(games)] if games else []),
            "--bots",
            ",".join(bots),
            "--seed",
            str(seed),
            "--json",
            "-q",
            "--trust",
        ]
        before, start = os.times(), time.perf_counter()
        command = [sys.executable, "-m", "cardgen", "playtest", game, *flags]
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True)
        wall, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(json.loads(done.stdout), wall, cpu)


def bold_if_missed(text: str, met: bool) -> str:
    return text if met else f"**{text}, missed**"


def speed(games: int) -> Iterator[Row]:
    yield "Game", "Bots", f"Target for {games:,} games", f"Time on {usable_cores()} cores", "CPU time"
    for game, name in GAMES.items():
        for bot, seconds in (("smart", 60), ("random", 15)):
            run, target = playtest(game, games, (bot,) * 4), seconds * games / 10_000
            yield (
                name,
                f"`{bot}`",
                f"{target:g} s",
                bold_if_missed(f"{run.wall:.1f} s", run.wall <= target),
                f"{run.cpu:.1f} s",
            )


def strength(games: int) -> Iterator[Row]:
    yield "Game", "Target", "`smart` in seat 1", "`smart` in seat 2", "Both"
    for game, name in GAMES.items():
        orders = enumerate((("smart", "random"), ("random", "smart")))
        runs = [playtest(game, games // 2, bots, seed=1 + seat).results["seats"] for seat, bots in orders]
        wins = [seats[seat]["wins"] for seat, seats in enumerate(runs)]
        decided = [sum(seat["wins"] for seat in seats) for seats in runs]
        both = sum(wins) / sum(decided)
        apart = (f"{won / total:.1%}" for won, total in zip(wins, decided, strict=True))
        yield name, "85% or more", *apart, bold_if_missed(f"{both:.1%}", both >= 0.85)


def examples(games: int) -> Iterator[Row]:
    """Each example's default playtest, and `smart` against `random` in both seats."""
    yield "Game", "Default playtest (target: 60 s)", "`smart` wins", "Target"
    with tempfile.TemporaryDirectory() as folder:
        bones = [{"left": low, "right": high, "pips": low + high} for high in range(7) for low in range(high + 1)]
        dominoes = {
            "rules": "chain",
            "settings": {"points": "pips"},
            "decks": {"bones": {"cards": [{"name": f"{it['left']}-{it['right']}", **it} for it in bones]}},
            "connectors": {"pips": {"kinds": [*range(7)], "sides": ["left", "right"]}},
        }
        Path(folder, "game.yaml").write_text(json.dumps(dominoes))
        for name, target in SMART_TARGETS.items():
            game = str(bundled.examples().get(name, folder))
            wall = playtest(game, 0, ("smart",)).wall
            orders = enumerate((("smart", "random"), ("random", "smart")))
            won = sum(playtest(game, games // 2, bots).results["seats"][seat]["wins"] for seat, bots in orders) / games
            yield name, f"{wall:.0f} s", bold_if_missed(f"{won:.1%}", won >= target), f"{target:.0%}" if target else ""


def balance(game: str, games: int) -> Iterator[Row]:
    runs = [playtest(game, games, ("smart",) * players).results for players in PLAYERS]
    yield GAMES[game], "Target", *(f"{players} players" for players in PLAYERS)
    shares = [[seat["win_share"]["value"] for seat in run["seats"]] for run in runs]
    yield "Shares of the wins, in seat order", "", *(", ".join(f"{share:.1%}" for share in seats) for seats in shares)
    gaps = [max(abs(share - 1 / len(seats)) for share in seats) for seats in shares]
    yield (
        "Furthest from equal, in points",
        "3 or less",
        *(bold_if_missed(f"{100 * gap:.1f}", gap <= 0.03) for gap in gaps),
    )

    def rate(key: str, target: str, low: float, high: float) -> Row:
        values = [run["rates"][key]["share"]["value"] for run in runs]
        return (
            runs[0]["rates"][key]["label"],
            target,
            *(bold_if_missed(f"{it:.1%}", low <= it <= high) for it in values),
        )

    if game == "line":
        yield rate("face_down", "15% or less", 0, 0.15)
        least = [min(card["shares"]["picked"]["value"] for card in run["cards"]) for run in runs]
        yield (
            "Offers in which the least picked trick is picked",
            "10% or more",
            *(bold_if_missed(f"{it:.1%}", it >= 0.1) for it in least),
        )
        yield rate("replaced", "", 0, 1)
        yield "Median winning score", "", *(str(run["winning_score"]["median"]) for run in runs)
    else:
        yield rate("out_of_cards", "under 10%", 0, 0.099999)
        yield rate("draws", "under 10%", 0, 0.099999)
        yield rate("breakthru_used", "over 50%", 0.500001, 1)
        yield "Median length, in rounds", "", *(str(run["length"]["median"]) for run in runs)
    yield "Cards called out", "", *(str(sum(bool(card["verdicts"]) for card in run["cards"])) for run in runs)


def noise(runs: int, games: int) -> Iterator[Row]:
    """Many small runs, judged by the figures of all their games together."""
    kinds = ("Seats", "Endings and rates", "Cards' shares", "Cards' effects")
    yield "Game", *kinds, "Runs in which a widened effect misses", "Comparisons with a false difference"
    for name, title in GAMES.items():
        small, pooled = play_runs(name, runs, games)
        held: dict[str, list[bool]] = {kind: [] for kind in kinds}
        missed = 0
        for results in small:
            for kind, found, truths in zip(kinds, estimates(results), estimates(pooled), strict=True):
                held[kind] += covers_truth(found, truths, RISK)
            missed += not all(covers_truth(estimates(results)[-1], estimates(pooled)[-1], RISK / len(results.cards)))
        alarms = sum(bool(compare(new, old).significant) for new, old in zip(small[::2], small[1::2], strict=False))
        coverage = (f"{sum(held[kind]) / len(held[kind]):.1%}" for kind in kinds)
        yield title, *coverage, f"{missed} of {runs}", f"{alarms} of {runs // 2}"


def play_runs(name: str, runs: int, games: int) -> tuple[list[Results], Results]:
    validation = validate_game(name, draw=False)
    assert validation.game and validation.rules
    game, simulator = validation.game, validation.rules.simulator()
    small, totals = [], []
    for seed in range(runs):
        plan = Plan(games, ("random",) * 4, seed)
        first, *rest = batches = play_all(Simulation.of(game, [simulator], plan), Pool())
        small.append(compute_results(game, simulator, plan, batches))
        for batch in rest:
            first.merge(batch)
        totals.append(first)
    return small, compute_results(game, simulator, Plan(runs * games, plan.bots, 0), totals)


def estimates(results: Results) -> tuple[list[Estimate | None], ...]:
    return (
        [seat.share for seat in results.seats],
        [count.share for count in chain(results.endings.values(), results.rates.values())],
        [share for card in results.cards for share in card.shares.values()],
        [card.effect for card in results.cards],
    )


def covers_truth(found: Iterable[Estimate | None], truths: Iterable[Estimate | None], risk: float) -> Iterator[bool]:
    """What never happens, or always does, is left out: any interval would hold it."""
    for estimate, truth in zip(found, truths, strict=True):
        if estimate and truth and truth.error and (interval := estimate.interval(risk)):
            yield interval.low <= truth.value <= interval.high


def print_table(rows: Iterable[Row]) -> None:
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000, help="games for each figure (default 10000)")
    parser.add_argument("--runs", type=int, default=200, help="runs of 300 games for the noise table (default 200)")
    parser.add_argument(
        "--only", action="append", choices=(*GAMES, "strength", "speed", "noise", "examples"), help="one table"
    )
    given = parser.parse_args()
    tables = {game: balance(game, given.games) for game in GAMES}
    tables |= {"strength": strength(given.games), "speed": speed(given.games), "noise": noise(given.runs, 300)}
    tables["examples"] = examples(given.games // 5)
    for name in given.only or tables:
        print_table(tables[name])


if __name__ == "__main__":
    main()
