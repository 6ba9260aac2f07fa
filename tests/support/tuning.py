"""A game of one move whose balance can be worked out by hand, for the tests of aims, `--set` and `tune`."""

from copy import copy
from random import Random

from cardgen.games.python.simulator import PythonSimulator
from tests.support.cli import run

RULES = """
def setup(table):
    for hand in table.hands:
        table.draw(hand, 1)
    table.done = False

def moves(table, seat):
    return ["Show"]

def play(table, seat, move):
    first, second = (hand[0].power for hand in table.hands)
    won = table.random.random() * 100 < 50 + table.settings["edge"] + first - second
    table.scores[:] = [int(won), int(not won)]
    table.ending, table.done = "tie" if first == second else "lead", True

def result(table):
    return [table.scores.index(1)] if table.done else None
"""
"""The first seat wins 50 games in 100, and `edge` more. A point of power is one more."""
EVEN = "name,count,power,weight\nAnt,3,0,1\nBee,3,0,1\nCat,3,0,1\nDog,3,0,1\n"


def showdown(folder, cards=EVEN, edge=0, more="", deck="cards: cards.csv", rules=RULES):
    folder.mkdir(exist_ok=True)
    (folder / "rules.py").write_text(rules)
    (folder / "cards.csv").write_bytes(cards.encode())
    settings = f"settings:\n  players: 2\n  edge: {edge}  # for the first seat\n"
    (folder / "game.yaml").write_text(f"rules: rules.py\ndecks:\n  cards: {{{deck}}}\n{settings}{more}")
    return folder


def quickly(command, folder, *flags):
    return run(command, folder, "--trust", "--bots", "random", "--jobs", 1, "-o", folder.parent / "output", *flags)


def with_quirks(monkeypatch, size):
    """Has each `smart` that learns the game give the first seat up to `size` wins in 100 more, or fewer."""

    def taught(self, players, seed, effort=1, jobs=1, progress=None, earlier=None):
        other = copy(self)
        other.quirk = earlier.quirk if earlier else Random(f"{seed} {self._settings}").uniform(-size, size)
        other._settings = self._settings | {"edge": str(round(float(self._settings["edge"]) + other.quirk))}
        return other

    monkeypatch.setattr(PythonSimulator, "taught", taught)
    return "--bots", "smart"
