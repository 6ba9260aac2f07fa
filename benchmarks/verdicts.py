"""Measures how often a playtest calls out one of equal cards, and how often it finds planted ones.

It prints the table of verdicts in docs/simulations.md.
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cardgen.pipeline.validate import validate_game
from cardgen.playtest.experiments import measure
from cardgen.playtest.findings import callouts, strongest_card, weakest_card
from cardgen.playtest.simulate import Plan, teach
from cardgen.playtest.statistics import Results
from cardgen.processes import Pool, open_pool
from cardgen.progress import no_progress

# Each seat scores three cards and a roll of dice. The first seat has an edge, which no card must get the credit for.
RULES = """
def setup(table):
    table.zone("row")
    table.zones("kept")
    table.scores[0] = 2
    for cards in [table.row] if table.settings["chosen"] else table.hands:
        table.draw(cards, 4 if table.settings["chosen"] else 3)

def moves(table, seat):
    return [("Keep", card) for card in table.row or table.hands[seat]]

def play(table, seat, move):
    source = table.row or table.hands[seat]
    table.put(move[1], source, table.kept[seat])
    table.scores[seat] += move[1].points + table.random.randint(1, 6)
    if source is table.row:
        table.draw(table.row)

def result(table):
    if len(table.kept[1]) == 3:
        return [seat for seat in (0, 1) if table.scores[seat] == max(table.scores)]
"""
EQUAL = [5] * 10
PLANTED = [9, 0, 4, 4, 5, 5, 5, 5, 6, 6]


def play(folder: Path, games: int, effort: float, seed: int) -> Results:
    validation = validate_game(folder, trust=True, draw=False)
    assert validation.game and validation.rules
    plan = Plan(games, ("smart", "smart"), seed)
    return measure(
        validation.game, teach(validation.rules.simulator(), plan, effort, Pool(), no_progress), plan, Pool()
    )


def write_game(folder: Path, chosen: bool, points: list[int]) -> Path:
    folder.mkdir()
    settings = f"settings: {{players: 2, chosen: {str(chosen).lower()}}}"
    (folder / "game.yaml").write_text(f"rules: rules.py\n{settings}\ndecks: {{cards: {{cards: cards.csv}}}}\n")
    (folder / "rules.py").write_text(RULES)
    rows = (f"c{number},4,{worth}\n" for number, worth in enumerate(points))
    (folder / "cards.csv").write_text("name,count,points\n" + "".join(rows))
    return folder


def false_alarm(run: Callable[[int], Results], seed: int) -> list[bool]:
    return [bool(callouts(run(seed)))]


def found(run: Callable[[int], Results], seed: int) -> list[bool]:
    results = run(seed)
    strong, useless = results.cards[:2]
    unwanted = any(each.card is useless and each.verdict == "rarely_picked" for each in callouts(results))
    return [strongest_card(results) is strong, unwanted or weakest_card(results) is useless]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="playtests of equal cards; a quarter as many of planted")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    print("| Cards are | Equal cards: one is called out | The strong card is found | The useless card is found |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, open_pool(given.jobs) as pool:
        for name, chosen in (("Chosen", True), ("Dealt", False)):
            cells = [name]
            for judge, points, runs in ((false_alarm, EQUAL, given.runs), (found, PLANTED, given.runs // 4)):
                game = write_game(Path(folder, name + judge.__name__), chosen, points)
                answers = pool.map(partial(judge, partial(play, game, given.games, given.effort)), range(runs))
                cells += [f"{sum(column)} of {runs}" for column in zip(*answers, strict=True)]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
