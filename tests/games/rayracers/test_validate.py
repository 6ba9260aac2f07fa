"""The engine as `validate` meets it, on games written as files."""

import pytest

from cardgen.games.rayracers.read import read_game_data
from cardgen.games.rayracers.validate import check_game
from tests.support.cli import run
from tests.support.games import codes, read
from tests.support.rayracers import CARDS, cards_csv, load_game, write_rayracers

TWO_COLORS = {
    "[blue, green, yellow, red]": "[blue, green]",
    "max: 4": "max: 2",
    "    yellow: {edge: east, at: [2, 4, 7]}\n    red: {edge: west, at: [2, 5, 7]}\n": "",
}


def square(side, at):
    return {"columns: 10, rows: 10": f"columns: {side}, rows: {side}", "[2, 4, 7]": at, "[2, 5, 7]": at}


def check(folder, changes=None, cards=CARDS):
    return load_game(write_rayracers(folder, changes, cards))[1].check()


def test_the_bundled_game_is_proved():
    result = load_game()[1].check()
    assert result.diagnostics == ()
    assert result.proved[0].startswith("all 40 racer cards (7 designs) can be laid by each of blue, green, yellow and")
    assert "replayed 40 legal sequences" in result.proved[-1]
    assert run("validate", "rayracers", "--strict").code == 0


@pytest.mark.parametrize(
    ("changes", "code", "place", "words"),
    [
        ({",forward,no": ",foward,no"}, "unknown-kind", ("cards.csv", 2), 'did you mean "forward"'),
        ({"8,left,no": "8,jump,no"}, "unknown-kind", ("cards.csv", 3), '"Left Turn" has the unknown move "jump"'),
        ({"Breakthru,4,breakthru": "Bridge,4,"}, "unknown-kind", ("cards.csv", 8), '"Bridge" has no move'),
        ({"2,left,yes": "2,left,maybe"}, "bad-value", ("cards.csv", 6), "write yes or no"),
        ({"breakthru,no": "breakthru,yes"}, "bad-value", ("cards.csv", 8), "cannot carry the Reverse icon"),
        ({"count,move": "count,moves"}, "missing-column", ("cards.csv", 1), 'rename the column "moves"'),
        ({"move,reverse": "move,shift"}, "missing-column", ("cards.csv", 1), "add a column headed reverse"),
        ({"Breakthru,4": "Breakthru,0"}, "no-breakthru", ("cards.csv", 8), "a count of 1 or more"),
        ({"Breakthru,4,breakthru,no\n": ""}, "no-breakthru", ("cards.csv", 1), "add a card"),
        (
            {"Forward,14": "Forward,0", "Reverse,2,f": "Reverse,0,f"},
            "unplayable",
            ("cards.csv", 8),
            "the deck has none",
        ),
        ({"40 x 40 mm": "poker"}, "card-not-square", ("game.yaml", 7), "42 x 42 mm"),
        ({"40 x 40 mm": "43 x 43 mm"}, "card-exceeds-cell", ("game.yaml", 7), "at least 43mm"),
        ({"columns: 10": "columns: 11"}, "bad-value", ("game.yaml", 14), "462 x 420 mm"),
        ({"    grid: {columns: 10, rows: 10, cell: 42mm}\n": ""}, "missing-key", ("game.yaml", 12), "no grid"),
        ({"  racer:": "  racers:"}, "missing-key", ("game.yaml", 3), 'rename the deck "racers"'),
        ({"  arena:": "  table:"}, "missing-key", ("game.yaml", 3), 'rename the board "table"'),
        ({"    red: {edge: west, at: [2, 5, 7]}\n": ""}, "no-arrow", ("game.yaml", 18), '"red" has no start arrow'),
        ({"west, at: [2, 5, 7]": "west, at: []"}, "no-arrow", ("game.yaml", 22), '"red" has no start arrow'),
        ({"west, at: [2, 5, 7]": "west, at: [2, 5, 10]"}, "arrow-off-board", ("game.yaml", 22), "row 10"),
        ({"north, at: [2,": "north, at: [-1,"}, "arrow-off-board", ("game.yaml", 19), "use 0 to 9"),
        ({"north, at: [2,": "north, at: [4,"}, "bad-value", ("game.yaml", 19), "lists 4 twice"),
        ({"edge: east": "edge: eats"}, "bad-value", ("game.yaml", 21), 'did you mean "east"'),
        ({"edge: east, ": ""}, "missing-key", ("game.yaml", 21), "have no edge"),
        ({"{edge: east, at: [2, 4, 7]}": "east"}, "bad-value", ("game.yaml", 21), "must hold keys"),
        ({"    yellow: {": "    yelow: {"}, "unknown-kind", ("game.yaml", 21), 'did you mean "yellow"'),
        ({"    yellow: {": "    purple: {"}, "unknown-kind", ("game.yaml", 21), 'no color "purple"'),
        ({"  arrows:": "  arows:"}, "unknown-key", ("game.yaml", 18), 'did you mean "arrows"'),
        ({"min: 2": "min: 1"}, "bad-value", ("game.yaml", 17), "2 or more"),
        ({"max: 4": "max: 5"}, "too-few-colors", ("game.yaml", 17), "5 players need 5 colors"),
        ({"[blue, green, yellow, red]": "[blue]"}, "too-few-colors", ("game.yaml", 10), "1 variant"),
        ({"[blue,": "[{name: blue, color: '#12'},"}, "bad-value", ("game.yaml", 10), "#1e9bff"),
        ({"[blue,": "[{name: blue, emblem: sqare},"}, "bad-value", ("game.yaml", 10), 'did you mean "square"'),
        (square(1, "[0]"), "no-safe-start", ("game.yaml", 22), "blue, green, yellow and red can lay no card"),
    ],
)
def test_a_fault_is_one_error_with_its_place_and_fix(tmp_path, changes, code, place, words):
    result = run("validate", write_rayracers(tmp_path, changes), "--json")
    (found,) = result.json["diagnostics"]
    assert (result.code, found["code"], found["line"]) == (1, code, place[1])
    assert found["file"].endswith(place[0])
    assert words in f"{found['message']} {found['hint']}"


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ({"Left Turn,8": "Left Turn,7"}, "unequal-turns", "9 left turns but 10 right turns"),
        ({"[2, 4, 7]": "[0, 4, 9]", "[2, 5, 7]": "[4]"}, "shared-start", '"blue" and "yellow" both point at [9, 0]'),
        ({"east, at: [2, 4, 7]": "east, at: [2, 7]"}, "unequal-seats", '"yellow" has arrows at [2, 7]'),
        ({"north, at: [2, 4, 7]": "north, at: [1, 4, 7]"}, "unequal-seats", '"blue" has arrows at [1, 4, 7]'),
        ({"rows: 10": "rows: 9"}, "unequal-seats", "an edge of 9 cells"),
        ({"max: 4": "max: 3"}, "spare-color", '"red" is printed but never takes a seat'),
        ({"[blue, green,": "[{name: blue, emblem: star}, {name: green, emblem: star},"}, "same-emblem", "the star"),
    ],
)
def test_a_doubtful_game_gets_one_warning_and_is_still_proved(tmp_path, changes, code, words):
    result = check(tmp_path, changes)
    (found,) = result.diagnostics
    assert (found.code, found.severity) == (code, "warning")
    assert words in found.message
    assert result.proved[0].startswith("all ")


@pytest.mark.parametrize(
    ("changes", "cards"),
    [
        ({}, cards_csv(forward=36, breakthru=4)),
        ({}, cards_csv(forward=1, left=3, right=3, breakthru=1)),
        ({}, cards_csv(forward_shift=4, left_shift=4, right_shift=4, breakthru=9)),
        ({}, cards_csv(forward=20_000, left=1, right=1, breakthru=1)),
        ({}, "Name,Qty,MOVE\nGo,12, Forward\nBridge,1,BREAKTHRU\nTunnel,2,breakthru\nIdea,0,warp\n"),
        (square(3, "[1]"), CARDS),
        (square(4, "[1, 2]"), CARDS),
        (TWO_COLORS | {"rows: 10": "rows: 3"}, CARDS),
        ({"min: 2": "min: 4"}, CARDS),
        ({"  players: {min: 2, max: 4}\n": ""}, CARDS),
        ({"blue": "Deep Teal", "edge: east": "edge: East", "    red:": "    RED:"}, CARDS),
        ({"40 x 40 mm": "42 x 42 mm", "456 x 456": "420 x 420"}, CARDS),
        ({"40 x 40 mm": "25 x 25 mm", "42mm": "26mm", "456 x 456": "280 x 400"}, CARDS),
    ],
)
def test_an_odd_but_valid_game_passes(tmp_path, changes, cards):
    result = run("validate", write_rayracers(tmp_path, changes, cards), "--strict", "--json")
    assert (result.code, result.json["diagnostics"]) == (0, [])


def test_six_colors_can_share_the_edges(tmp_path):
    more = {
        "yellow, red]": "yellow, red, pink, cyan]",
        "max: 4": "max: 6",
        "[2, 4, 7]": "[2]",
        "[2, 5, 7]": "[7]",
        "  arrows:\n": "  arrows:\n    pink: {edge: north, at: 7}\n    cyan: {edge: south, at: 2}\n",
    }
    _, engine = load_game(write_rayracers(tmp_path, more))
    assert codes(engine.check()) == []
    assert engine.simulator().seats(6) == ("blue", "green", "yellow", "red", "pink", "cyan")


@pytest.mark.parametrize(
    ("changes", "cards", "faults"),
    [
        (TWO_COLORS, cards_csv(forward=36, breakthru=4), [("breakthru", "all lines run side by side")]),
        (TWO_COLORS | square(2, "[0]"), CARDS, [("breakthru", "three cells in a row")]),
        ({}, cards_csv(forward=2, breakthru=1), [("breakthru", "no legal sequence")]),
        ({}, cards_csv(breakthru=4), [("breakthru", "the deck has none")]),
        ({}, cards_csv(forward_shift=1, breakthru=1), [("forward_shift", "as a cover"), ("breakthru", "too few")]),
    ],
)
def test_an_unplayable_card_is_named_with_the_reason(tmp_path, changes, cards, faults):
    found = check(tmp_path, changes, cards).diagnostics
    assert [(each.code, each.card.replace("-", "_")) for each in found] == [("unplayable", card) for card, _ in faults]
    assert all(words in each.message for each, (_, words) in zip(found, faults, strict=True))


def test_a_card_that_only_some_colors_can_lay_names_the_others(tmp_path):
    changes = {"north, at: [2, 4, 7]": "north, at: [9]", "east, at: [2, 4, 7]": "east, at: [1]", "[2, 5, 7]": "[5]"}
    result = check(tmp_path, changes, cards_csv(forward=3, breakthru=1))
    assert "by green, yellow or red:" in result.diagnostics[0].message
    assert result.proved[0].startswith("3 of 4 racer cards")


def test_a_search_out_of_budget_warns_and_claims_nothing():
    data = read_game_data(load_game()[0])
    result = check_game(data, budget=30)
    assert ("unproven", "warning", "breakthru") in [
        (each.code, each.severity, each.card) for each in result.diagnostics
    ]
    assert "Breakthru" not in " ".join(result.proved)


def test_one_run_reports_every_fault_with_errors_first(tmp_path):
    changes = {"40 x 40 mm": "40 x 30 mm", "west, at: [2,": "west, at: [12,", "Left Turn,8": "Left Turn,7"}
    changes |= {"Forward,14": "Forward,0", "Reverse,2,f": "Reverse,0,f"}
    # This warning is found before the last two errors.
    changes["[blue, green,"] = "[{name: blue, emblem: star}, {name: green, emblem: star},"
    found = [
        problem["code"] for problem in run("validate", write_rayracers(tmp_path, changes), "--json").json["diagnostics"]
    ]
    assert found == ["card-not-square", "arrow-off-board", "unplayable", "same-emblem", "unequal-turns"]


def test_39_cards_are_an_error(tmp_path):
    folder = write_rayracers(
        tmp_path, {"cards: cards.csv": "cards: cards.csv\n    total: 40", "Forward,14": "Forward,13"}
    )
    result = run("validate", folder, "--json")
    (found,) = result.json["diagnostics"]
    assert (result.code, found["severity"]) == (1, "error")
    assert "39" in found["message"]


@pytest.mark.parametrize(
    "changes", [{"Forward,14": "Forward,two"}, {"cell: 42mm": "cell: 42"}, {": cards.csv": ": x.csv"}]
)
def test_what_the_reader_reported_causes_no_further_errors(tmp_path, changes):
    folder = write_rayracers(tmp_path, changes)
    assert len(read(folder).diagnostics) == 1
    assert codes(load_game(folder)[1].check()) == []
