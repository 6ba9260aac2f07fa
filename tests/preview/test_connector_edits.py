"""Making a chain of a deck, and adding kinds, as the page asks for them."""

from types import SimpleNamespace

import pytest

from cardgen.diagnostics import CardgenError
from cardgen.pipeline.atomic_write import write_changes
from cardgen.pipeline.validate import validate_game
from cardgen.preview.connector_edits import add_chain, add_kinds
from cardgen.spec.editing.editor import GameEditor
from tests.support.games import write_game

GAME = "decks:\n  main:\n    cards: cards.csv\n    # back: back.svg\n"
CARDS = 'Name,Qty,West End,East End,Blank\nA,20,no,"Road, a: b",\nB,20,road,a: b,\n'
CHAIN = {"deck": "main", "left": "West End", "right": "East End", "points": "", "turns": True}
JOINED = GAME + "connectors:\n  way:\n    sides: [west_end, east_end]\n    kinds:"


def edited(folder, game, edit, request, times=1):
    write_game(folder, {"game.yaml": game, "cards.csv": CARDS, "kinds.csv": "name\nroad\n"})
    snapshot = SimpleNamespace(validation=validate_game(folder))
    for _ in range(times):
        write_changes(edit(GameEditor(folder / "game.yaml"), request, snapshot).changes)
    return (folder / "game.yaml").read_text()


def test_a_chain_has_each_kind_once_and_can_be_dealt(tmp_path):
    assert edited(tmp_path, GAME, add_chain, CHAIN, times=2) == GAME + (
        'connectors: {ends: {kinds: [no, Road, "a: b"], sides: [west_end, east_end]}}\n'
        "rules: chain\nsettings: {players: {max: 4}, hand: 5, stuck: draw-one}\n"
    )
    assert validate_game(tmp_path).report().ok


def test_a_chain_names_its_deck_among_several_and_keeps_the_rules(tmp_path):
    game = GAME + "  other: {cards: [A]}\nrules: tiles\n"
    text = edited(tmp_path, game, add_chain, CHAIN | {"turns": False})
    assert text.startswith(game)
    assert text.endswith("sides: [main.east_end], meets: [main.west_end]}}\n")


@pytest.mark.parametrize("right", ["", "West End", "Gone"])
def test_a_chain_needs_two_columns(tmp_path, right):
    with pytest.raises(CardgenError, match="two columns"):
        edited(tmp_path, GAME, add_chain, CHAIN | {"right": right})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (" [road]  # ours\n", " [road, sea, air]  # ours\n"),
        ("\n      - road  # ours\n", "\n      - road  # ours\n      - sea\n      - air\n"),
    ],
)
def test_kinds_are_added_once_in_the_manner_of_the_list(tmp_path, before, after):
    request = {"deck": "main", "column": "east_end", "cell": "ROAD, sea, air"}
    assert edited(tmp_path, JOINED + before, add_kinds, request, times=2) == JOINED + after


@pytest.mark.parametrize("kinds", ["kinds.csv", "[{name: road, points: 2}]"])
def test_a_table_of_kinds_is_left_alone(tmp_path, kinds):
    with pytest.raises(CardgenError, match="not a plain list"):
        edited(tmp_path, f"{JOINED} {kinds}\n", add_kinds, {"deck": "main", "column": "east_end", "cell": "sea"})
