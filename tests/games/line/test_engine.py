"""The joins that the engine gives for each card."""

from cardgen.games.line.engine import LineEngine
from tests.support.games import read
from tests.support.line import obstacles, tricks, write_line

FILLER = ("Filler", 55, 1, "red", "red", "red")
LOT = ("Lot", 9, "red")


def test_joins_lists_only_cards_that_can_lie_together(tmp_path):
    rows = [FILLER, ("Out", 1, 1, "red", "red", "blue"), ("In", 1, 1, "red", "red", "blue")]
    game = read(write_line(tmp_path, tricks(*rows), obstacles(LOT, ("Rail", 1, "blue")))).game

    def joins(deck, row):
        found = LineEngine(game).joins(game.deck(deck), game.deck(deck).cards[row])
        return [(join.side, join.kind, [card for _, card in join.partners]) for join in found]

    assert joins("tricks", 0)[0] == ("start", "red", ["filler", "out", "in"])
    assert joins("tricks", 1) == [
        ("start", "red", ["filler"]),
        ("end", "red", ["filler"]),
        ("environment", "blue", ["rail"]),
    ]
    assert joins("obstacles", 1) == [("environment", "blue", ["out", "in"])]
    assert joins("identity", 0) == []
