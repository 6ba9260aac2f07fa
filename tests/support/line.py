"""Variations on the bundled Line, written to a folder and read as a user's would be."""

import csv
import io

from cardgen.bundled import DECKS
from cardgen.games.line.engine import LineEngine
from tests.support.games import read, write_game

BUNDLED = {path.name: path.read_text(encoding="utf-8") for path in (DECKS / "line").iterdir()}
TRICKS, OBSTACLES = BUNDLED["tricks.csv"], BUNDLED["obstacles.csv"]
ALL = "red, green, blue"


def table(header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(), *rows])
    return text.getvalue()


def tricks(*rows):
    return table("name count points start end environment", rows)


def obstacles(*rows):
    return table("name count environment", rows)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def kinds(cell):
    return {word.strip() for word in cell.split(",")} - {""}


def write_line(folder, tricks=TRICKS, obstacles=OBSTACLES, edits=()):
    """`edits` are (old, new) in game.yaml."""
    spec = BUNDLED["game.yaml"]
    for old, new in edits:
        assert old in spec, old
        spec = spec.replace(old, new)
    return write_game(folder, BUNDLED | {"game.yaml": spec, "tricks.csv": tricks, "obstacles.csv": obstacles})


def engine(game="line"):
    reading = read(game)
    assert not reading.diagnostics, reading.diagnostics
    return LineEngine(reading.game)


YELLOW = ("pattern: checks}\n", 'pattern: checks}\n    yellow: {color: "#f5b800", pattern: zigzag}\n')
PURPLE = ("terrain: rail}\n", 'terrain: rail}\n    purple: {color: "#8a3fc7", terrain: bowl}\n')


def write_prototype(folder, edits=()):
    """Line with a fourth skateboard color and a fourth environment."""
    more = 'Carve,4,2,"red, yellow","yellow, blue",purple\nInvert,4,3,yellow,yellow,"green, purple"\n'
    return write_line(folder, TRICKS + more, OBSTACLES + "Deep End,3,purple\n", [YELLOW, PURPLE, *edits])
