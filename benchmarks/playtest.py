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
from contextlib import contextmanager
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
EXAMPLES = (
    *("block dominoes", "grand-tour", "brookside", "thin-ice", "bunting"),
    *("higher-still", "pots-and-spades", "puffin-rocks"),
)
PLANNED_GAMES = Path(__file__).with_name("games")
PLAYERS = (2, 3, 4)
Row = Sequence[str]


class Run(NamedTuple):
    results: dict[str, Any]
    wall: float
    cpu: float


@cache
def playtest(game: str, games: int, bots: tuple[str, ...], seed: int = 1) -> Run:
    """The whole command, as a user runs it: validation and the report are timed too."""
    return timed(
        "playtest", game, *(["--games", str(games)] if games else []), "--bots", ",".join(bots), f"--seed={seed}"
    )


def timed(*arguments: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        before, start = os.times(), time.perf_counter()
        command = [sys.executable, "-m", "cardgen", *arguments, "--json", "-q", "--trust"]
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=arguments[0] != "tune")
        wall, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(json.loads(done.stdout), wall, cpu)


def speed(games: int) -> Iterator[Row]:
    yield "Game", "Bots", f"Time on {usable_cores()} cores", "CPU time"
    for game, name in GAMES.items():
        for bot in ("smart", "random"):
            run = playtest(game, games, (bot,) * 4)
            yield name, f"`{bot}`", f"{run.wall:.1f} s", f"{run.cpu:.1f} s"


def strength(games: int) -> Iterator[Row]:
    yield "Game", "`smart` in seat 1", "`smart` in seat 2", "Both"
    for game, name in GAMES.items():
        orders = enumerate((("smart", "random"), ("random", "smart")))
        runs = [playtest(game, games // 2, bots, seed=1 + seat).results["seats"] for seat, bots in orders]
        wins = [seats[seat]["wins"] for seat, seats in enumerate(runs)]
        decided = [sum(seat["wins"] for seat in seats) for seats in runs]
        apart = (f"{won / total:.1%}" for won, total in zip(wins, decided, strict=True))
        yield name, *apart, f"{sum(wins) / sum(decided):.1%}"


@contextmanager
def learned_games(names: Sequence[str]) -> Iterator[dict[str, Path]]:
    """The folders of the games that `smart` has to learn: those that are named, or all."""
    with tempfile.TemporaryDirectory() as folder:
        pairs = [(low, high) for high in range(7) for low in range(high + 1)]
        bones = [{"name": f"{low}-{high}", "left": low, "right": high, "pips": low + high} for low, high in pairs]
        dominoes = {
            "rules": "chain",
            "settings": {"points": "pips"},
            "decks": {"bones": {"cards": bones}},
            "connectors": {"pips": {"kinds": [*range(7)], "sides": ["left", "right"]}},
        }
        Path(folder, "game.yaml").write_text(json.dumps(dominoes))
        games = {game.name: game for game in sorted(PLANNED_GAMES.iterdir())}
        games |= {name: bundled.examples().get(name, Path(folder)) for name in EXAMPLES}
        yield {name: games[name] for name in names or games}


def learning(names: Sequence[str], games: int) -> Iterator[Row]:
    """`smart` in each seat of two, against the game's own bot or else `random`."""
    yield "Game", "Against", "`smart` wins", "Loses", "Looks ahead by", "CPU time to learn"
    with learned_games(names) as folders:
        for name, folder in folders.items():
            rules = validate_game(str(folder), trust=True, draw=False).rules
            assert rules
            start = time.process_time()
            taught: Any = rules.simulator().taught(2, seed=1)
            seconds, rival = time.process_time() - start, taught.profile.bots[-1]
            count, shares = min(games, taught.profile.games), []
            for game in range(count):
                winners = taught.play(game, [rival, "smart"] if game % 2 else ["smart", rival]).winners
                shares.append(1 / len(winners) if game % 2 in winners else 0)
            style = "a solution" if taught.strategy.solution else taught.strategy.style
            won = f"{sum(shares) / count:.0%} of {count:,}"
            yield name, f"`{rival}`", won, f"{shares.count(0) / count:.0%}", style, f"{seconds:.0f} s"


def defaults(names: Sequence[str]) -> Iterator[Row]:
    yield "Game", "Games in a default playtest", f"Time on {usable_cores()} cores", "CPU time"
    with learned_games(names) as folders:
        for name, folder in folders.items():
            run = playtest(str(folder), 0, ("smart",))
            yield name, f"{run.results['games']:,}", f"{run.wall:.0f} s", f"{run.cpu:.0f} s"


def tuning() -> Iterator[Row]:
    """Line meets its own aims, so its last search has one that no version meets, and spends the whole budget."""
    yield "Game", "Options", "Answer", "Games", f"Time on {usable_cores()} cores", "CPU time"
    for game, options in (
        (str(PLANNED_GAMES / "duel"), "--vary cards/ash-drake.cost=1..7"),
        (str(PLANNED_GAMES / "duel"), "--vary cards/ash-drake.cost=1..7 --aim cards"),
        ("line", "--vary tricks/*.points=1..3"),
        ("line", "--vary tricks/*.points=1..3 --aim cards --aim seats.3.win_share=27%.."),
    ):
        found, wall, cpu = timed("tune", game, *options.split())
        changes = ", ".join(f"{change['target']} to {change['to']}" for change in found["changes"]) or "no change"
        answer = f"{'Met' if found['met'] else 'Not met'}: {changes}"
        yield Path(game).name, f"`{options}`", answer, f"{found['games']:,}", f"{wall:.0f} s", f"{cpu:.0f} s"


def balance(game: str, games: int) -> Iterator[Row]:
    runs = [playtest(game, games, ("smart",) * players).results for players in PLAYERS]
    yield GAMES[game], *(f"{players} players" for players in PLAYERS)
    shares = [[seat["win_share"]["value"] for seat in run["seats"]] for run in runs]
    yield "Shares of the wins, in seat order", *(", ".join(f"{share:.1%}" for share in seats) for seats in shares)
    gaps = [max(abs(share - 1 / len(seats)) for share in seats) for seats in shares]
    yield "Furthest from equal, in points", *(f"{100 * gap:.1f}" for gap in gaps)

    def rate(key: str) -> Row:
        return runs[0]["rates"][key]["label"], *(f"{run['rates'][key]['share']['value']:.1%}" for run in runs)

    if game == "line":
        yield rate("face_down")
        least = [min(card["shares"]["picked"]["value"] for card in run["cards"]) for run in runs]
        yield "Offers in which the least picked trick is picked", *(f"{share:.1%}" for share in least)
        yield rate("replaced")
        yield "Median winning score", *(str(run["winning_score"]["median"]) for run in runs)
    else:
        yield from map(rate, ("out_of_cards", "draws", "breakthru_used"))
        yield "Median length, in rounds", *(str(run["length"]["median"]) for run in runs)
    yield "Cards called out", *(str(sum(bool(card["verdicts"]) for card in run["cards"])) for run in runs)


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
        # Line's effects come from experiments, which verdicts.py measures.
        coverage = [f"{sum(held[kind]) / len(held[kind]):.1%}" if held[kind] else "" for kind in kinds]
        yield title, *coverage, f"{missed} of {runs}" if coverage[-1] else "", f"{alarms} of {runs // 2}"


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
        "--only",
        action="append",
        choices=(*GAMES, "strength", "speed", "noise", "learning", "defaults", "tuning"),
        help="one table",
    )
    parser.add_argument("--game", action="append", default=[], help="one game, for `learning` and `defaults`")
    given = parser.parse_args()
    tables = {game: balance(game, given.games) for game in GAMES}
    tables |= {"strength": strength(given.games), "speed": speed(given.games), "noise": noise(given.runs, 300)}
    tables |= {"learning": learning(given.game, given.games // 5), "defaults": defaults(given.game)}
    tables["tuning"] = tuning()
    for name in given.only or tables:
        print_table(tables[name])


if __name__ == "__main__":
    main()
