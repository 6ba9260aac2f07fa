"""RayRacers games for tests: as files that a designer would write, and as bare setups."""

from cardgen import bundled
from cardgen.games.rayracers.cards import HEADINGS, Arena, RacerCard, Seat, Setup
from cardgen.games.rayracers.engine import RayRacersEngine
from tests.support.games import read, write_game

EDGES = {"blue": "north", "green": "south", "yellow": "east", "red": "west"}
KINDS = {
    "forward": ("forward", False),
    "left": ("left", False),
    "right": ("right", False),
    "forward_shift": ("forward", True),
    "left_shift": ("left", True),
    "right_shift": ("right", True),
    "breakthru": ("breakthru", False),
}
CARDS = """\
name,count,move,reverse
Forward,14,forward,no
Left Turn,8,left,no
Right Turn,8,right,no
Forward Reverse,2,forward,yes
Left Turn Reverse,2,left,yes
Right Turn Reverse,2,right,yes
Breakthru,4,breakthru,no
"""
GAME = """\
format: 1
name: Racers
rules: rayracers
decks:
  racer:
    cards: cards.csv
    size: 40 x 40 mm
    front: builtin:rayracers/card
    back: builtin:rayracers/back
    variants: [blue, green, yellow, red]
boards:
  arena:
    size: 456 x 456 mm
    grid: {columns: 10, rows: 10, cell: 42mm}
    front: builtin:rayracers/board
settings:
  players: {min: 2, max: 4}
  arrows:
    blue: {edge: north, at: [2, 4, 7]}
    green: {edge: south, at: [2, 5, 7]}
    yellow: {edge: east, at: [2, 4, 7]}
    red: {edge: west, at: [2, 5, 7]}
"""


def write_rayracers(folder, changes=None, cards=CARDS):
    """A valid game, written to `folder` with each key of `changes` replaced by its value in whichever file has it."""
    files = {"game.yaml": GAME, "cards.csv": cards}
    for old, new in (changes or {}).items():
        assert any(old in text for text in files.values()), old
        files = {name: text.replace(old, new) for name, text in files.items()}
    return write_game(folder, files)


def cards_csv(**counts):
    """cards.csv with so many of each of KINDS."""
    rows = (f"{name},{count},{KINDS[name][0]},{KINDS[name][1]}\n" for name, count in counts.items())
    return "name,count,move,reverse\n" + "".join(rows)


def load_game(folder=bundled.DECKS / "rayracers"):
    """A game and its engine."""
    game = read(folder).game
    return game, RayRacersEngine(game)


def setup_of(counts, columns, rows, arrows, fewest=2):
    """`arrows` has each seat's columns or rows."""
    pieces = tuple(RacerCard(name, *KINDS[name]) for name, count in counts.items() for _ in range(count))
    seats = tuple(
        Seat(color, HEADINGS.index(EDGES[color]), tuple(at)) for color, at in zip(EDGES, arrows, strict=False)
    )
    return Setup(Arena(columns, rows), pieces, seats, range(fewest, len(seats) + 1))


def random_setup(rng, most_cards, longest_side, most_players):
    """A small deck on a small board, chosen at random."""
    names = rng.choices(list(KINDS), weights=(5, 2, 2, 1, 1, 1, 1), k=rng.randint(1, most_cards))
    counts = {name: names.count(name) + (name == "breakthru") for name in KINDS}
    columns, rows = (max(rng.randint(1, longest_side) for _ in range(2)) for _ in range(2))
    spans = (columns, columns, rows, rows)[: rng.randint(2, most_players)]
    arrows = [sorted({rng.randrange(span) for _ in range(rng.randint(1, 2))}) for span in spans]
    return setup_of(counts, columns, rows, arrows, rng.randint(2, len(arrows)))


def card_list(setup):
    """A setup's cards as the referee takes them."""
    ids = [piece.id for piece in setup.pieces]
    return {piece.id: (piece.move, piece.reverse, ids.count(piece.id)) for piece in setup.pieces}
